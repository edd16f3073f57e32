//! Follows a program over the bytes of one datum, and writes JSON as it goes.

use std::sync::atomic::Ordering;

use super::fault::{Fault, Problem};
use super::input::{Input, Read};
use super::json_text;
use super::program::{Conversion, FieldOp, Op, OpId, Program, Rearranged, Scalar};
use crate::limits;
use crate::schema::{Kind, Logical, Schema, Type, TypeId};
use crate::source::LimitPassed;
use crate::value::calendar;
use crate::value::logical_text;

/// Returns the bytes that the datum took. After a fault, `out` holds part of a line.
pub(crate) fn decode(
    program: &Program,
    op: OpId,
    bytes: &[u8],
    out: &mut Vec<u8>,
) -> Result<usize, Box<Fault>> {
    // Its line break counts too, as it does when the line is read again.
    let out_limit = out.len() + limits::DATUM_JSON_BYTES - 1;
    let mut reader = DatumReader {
        program,
        input: Input::new(bytes),
        out,
        out_limit,
        depth: 0,
        empty_items: 0,
        holder: None,
    };
    reader.value(op)?;
    reader.check_size()?;
    if reader.empty_items > 0 {
        program.empty_items.fetch_add(reader.empty_items, Ordering::Relaxed);
    }
    Ok(reader.input.offset())
}

struct DatumReader<'a> {
    program: &'a Program,
    input: Input<'a>,
    out: &'a mut Vec<u8>,
    out_limit: usize,
    depth: usize,
    empty_items: u64,
    /// The field that is being read, for warnings.
    holder: Option<&'a FieldOp>,
}

impl<'a> DatumReader<'a> {
    /// Scalars, and unions of them, are handled in the caller's loop, without a call.
    #[inline(always)]
    fn value(&mut self, op: OpId) -> Read<()> {
        let mut op = &self.program.ops[op];
        if let Op::Union(branches) = op {
            op = &self.program.ops[self.branch(branches)?];
        }
        match op {
            Op::Null => self.out.extend_from_slice(b"null"),
            Op::Int => json_text::integer(self.out, self.input.int()?),
            Op::Long => json_text::integer(self.out, self.input.long()?),
            Op::String => _ = self.string()?,
            other => return self.composite(other),
        }
        Ok(())
    }

    #[inline(always)]
    fn string(&mut self) -> Read<&'a [u8]> {
        let before = self.input.rest;
        let text = self.input.sized()?;
        let from_text = &before[before.len() - self.input.rest.len() - text.len()..];
        if !json_text::leading_string(self.out, from_text, text.len()) {
            self.warn_of_encoding();
        }
        Ok(text)
    }

    #[cold]
    fn warn_of_encoding(&self) {
        let name = self.holder.map(|field| field.name.clone());
        self.program.not_utf8().insert(name.unwrap_or_default());
    }

    fn composite(&mut self, op: &'a Op) -> Read<()> {
        let start = self.input.offset();
        match op {
            Op::Boolean if self.input.boolean()? => self.out.extend_from_slice(b"true"),
            Op::Boolean => self.out.extend_from_slice(b"false"),
            Op::Skip(step) => self.program.walk.run(step, &mut self.input, &mut ())?,
            Op::Float => json_text::real(self.out, f32::from_le_bytes(self.input.array()?)),
            Op::Double => json_text::real(self.out, f64::from_le_bytes(self.input.array()?)),
            Op::Enum(symbols) => {
                match &symbols[self.input.index(symbols.len(), "symbols of the enum")?] {
                    Ok(text) => text.write(self.out),
                    Err(reason) => {
                        return Err(self.input.fault(start, Problem::Unreadable(reason.clone())));
                    }
                }
            }
            Op::LargeEnum(enums) => self.large_enum(enums)?,
            Op::Union(branches) => {
                let branch = self.branch(branches)?;
                self.value(branch)?;
            }
            Op::Wrap(prefix, inner) => {
                prefix.write(self.out);
                self.value(*inner)?;
                self.out.push(b'}');
            }
            Op::Branch(inner) => self.value(*inner)?,
            Op::Record(fields) => self.nested(|reader| reader.record(fields))?,
            Op::VariableScaleDecimal(fields) => self.variable_scale_decimal(fields)?,
            Op::Rearranged(record) => self.nested(|reader| reader.rearranged(record))?,
            Op::Array(item) => self.nested(|reader| reader.collection(*item, *b"[]"))?,
            Op::Map(value) => self.nested(|reader| reader.collection(*value, *b"{}"))?,
            Op::Scalar(scalar) => self.scalar(scalar)?,
            Op::Fail(reason) => {
                return Err(self.input.fault(start, Problem::Unreadable(reason.clone())));
            }
            Op::Deferred(id) => return Err(self.input.fault(start, Problem::Deferred(*id))),
            Op::Null | Op::Int | Op::Long | Op::String => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn branch(&mut self, branches: &[OpId]) -> Read<OpId> {
        Ok(branches[self.input.index(branches.len(), "branches of the union")?])
    }

    #[inline(never)]
    fn large_enum(&mut self, enums: &[(Schema, TypeId); 2]) -> Read<()> {
        let [writer, reader] = enums.each_ref().map(|(schema, id)| schema.get(*id));
        let start = self.input.offset();
        let symbols = writer.symbols();
        let symbol = &symbols[self.input.index(symbols.len(), "symbols of the enum")?];
        let read_as = reader.reads_symbol(symbol).ok_or_else(|| {
            self.input.fault(start, Problem::Unreadable(unknown_symbol(reader, symbol)))
        })?;
        json_text::string(self.out, read_as.as_bytes());
        Ok(())
    }

    #[inline]
    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Read<()>) -> Read<()> {
        self.depth += 1;
        self.within(LimitPassed::check(
            self.depth,
            limits::DATUM_DEPTH,
            "levels of nesting in one datum",
        ))?;
        read(self)?;
        self.depth -= 1;
        self.check_size()
    }

    #[inline]
    fn check_size(&self) -> Read<()> {
        if self.out.len() > self.out_limit {
            self.within(Err(LimitPassed::new(
                limits::DATUM_JSON_BYTES,
                "bytes of JSON for one datum",
            )))
        } else {
            Ok(())
        }
    }

    #[inline]
    fn within(&self, limit: Result<(), LimitPassed>) -> Read<()> {
        limit.map_err(|limit| self.input.fault(self.input.offset(), Problem::Limit(limit)))
    }

    #[inline(always)]
    fn field(&mut self, field: &'a FieldOp) -> Read<()> {
        self.holder = Some(field);
        self.value(field.op).map_err(|fault| fault.inside(format_args!(".{}", field.name)))
    }

    fn record(&mut self, fields: &'a [FieldOp]) -> Read<()> {
        for field in fields {
            field.prefix.write(self.out);
            self.field(field)?;
        }
        self.close_record(fields.len());
        Ok(())
    }

    #[inline(never)]
    fn variable_scale_decimal(&mut self, fields: &'a [FieldOp]) -> Read<()> {
        let mut ahead = Input::new(self.input.rest);
        let scale = ahead.int().ok();
        match scale
            .zip(ahead.sized().ok())
            .and_then(|(scale, digits)| logical_text::decimal(digits, scale))
        {
            Some(text) => {
                self.input.rest = ahead.rest;
                json_text::string(self.out, text.as_bytes());
                Ok(())
            }
            None => self.nested(|reader| reader.record(fields)),
        }
    }

    fn close_record(&mut self, fields: usize) {
        if fields == 0 {
            self.out.push(b'{');
        }
        self.out.push(b'}');
    }

    /// Prints the values in the writer's order, copies them into the reader's, and drops the first set.
    #[inline(never)]
    fn rearranged(&mut self, record: &'a Rearranged) -> Read<()> {
        let mut bounds = Vec::with_capacity(record.written.len() + 1);
        bounds.push(self.out.len());
        for field in &record.written {
            self.field(field)?;
            bounds.push(self.out.len());
        }
        let start = bounds[0];
        let end = self.out.len();
        for (text, source) in &record.read {
            self.out.extend_from_slice(text);
            let value = source.map_or(0..0, |position| bounds[position]..bounds[position + 1]);
            self.out.extend_from_within(value);
        }
        if !record.warnings.is_empty() {
            self.program.raised().extend(&record.warnings);
        }
        self.close_record(record.read.len());
        self.out.drain(start..end);
        Ok(())
    }

    fn collection(&mut self, item: OpId, [open, close]: [u8; 2]) -> Read<()> {
        self.out.push(open);
        let holder = self.holder;
        let mut index = 0_u64;
        while let items @ 1.. = self.input.block()? {
            for in_block in 0..items {
                let start = self.input.offset();
                if index > 0 {
                    self.out.push(b',');
                }
                if open == b'{' {
                    self.holder = holder;
                    let key = self.string()?;
                    self.out.push(b':');
                    self.value(item).map_err(|fault| {
                        fault.inside(format_args!(
                            "[{:?}]",
                            String::from_utf8_lossy(&key[..key.len().min(80)])
                        ))
                    })?;
                } else {
                    self.value(item).map_err(|fault| fault.inside(format_args!("[{index}]")))?;
                }
                if in_block == 0 && self.input.offset() == start {
                    self.empty_items = self.empty_items.saturating_add(items);
                    self.within(check_empty_items(self.empty_items))?;
                }
                self.check_size()?;
                index += 1;
            }
        }
        self.out.push(close);
        Ok(())
    }

    #[inline(never)]
    fn scalar(
        &mut self,
        &Scalar { written, read, size, shown_as, conversion, precision, needs_utf8 }: &Scalar,
    ) -> Read<()> {
        let start = self.input.offset();
        let (number, bytes) = match written {
            Kind::Int => (self.input.int()?, None),
            Kind::Long => (self.input.long()?, None),
            Kind::Float => {
                return self
                    .input
                    .array()
                    .map(|bytes| json_text::real(self.out, f64::from(f32::from_le_bytes(bytes))));
            }
            Kind::Fixed => (0, Some(self.input.take(size, start)?)),
            _ => (0, Some(self.input.sized()?)),
        };
        if needs_utf8 && bytes.is_some_and(|bytes| str::from_utf8(bytes).is_err()) {
            return Err(self
                .input
                .fault(start, Problem::Unreadable("the bytes are not UTF-8".into())));
        }
        let as_text = |logical| match bytes {
            Some(bytes) => logical_text::from_bytes(logical, read, bytes),
            None => calendar::from_number(logical, number),
        };
        if let Some((logical, warning)) = conversion {
            // Java's decimals reach further than those that are shown as digits here.
            let throws = match logical {
                Logical::Decimal { .. } => bytes.is_some_and(<[u8]>::is_empty),
                _ => as_text(logical).is_none(),
            };
            if throws && self.program.options.logical == Conversion::Strict {
                return Err(self
                    .input
                    .fault(start, Problem::Unreadable(format!("the value is no `{logical}`"))));
            }
            if throws {
                self.program.raised().insert(warning);
            }
        }
        if let (Some((digits, warning)), Some(bytes)) = (precision, bytes)
            && logical_text::exceeds_precision(bytes, digits)
        {
            self.program.raised().insert(warning);
        }
        match (shown_as.and_then(as_text), shown_as, bytes) {
            (Some(digits), Some(Logical::Decimal { .. } | Logical::BigDecimal), _)
                if self.program.options.logical == Conversion::ForPeople =>
            {
                self.out.extend(digits.bytes())
            }
            (Some(text), ..) => _ = json_text::string(self.out, text.as_bytes()),
            (.., Some(bytes)) if read == Kind::String => {
                if !json_text::string(self.out, bytes) {
                    self.warn_of_encoding();
                }
            }
            // Unescaped, a decimal's bytes "19" would pass for the number.
            (.., Some(bytes))
                if conversion.is_some()
                    && str::from_utf8(bytes).is_ok_and(logical_text::is_digits) =>
            {
                self.out.extend(format!("\"{}\"", logical_text::escaped(bytes)).bytes())
            }
            (.., Some(bytes)) => json_text::bytes(self.out, bytes),
            _ if read == Kind::Float => json_text::real(self.out, number as f32),
            _ if read == Kind::Double => json_text::real(self.out, number as f64),
            _ => json_text::integer(self.out, number),
        }
        Ok(())
    }
}

pub(super) fn unknown_symbol(reader: Type<'_>, symbol: &str) -> String {
    format!("the reader's `{}` has no symbol `{symbol}`", reader.short_name())
}

fn check_empty_items(items: u64) -> Result<(), LimitPassed> {
    if items > limits::EMPTY_ITEMS {
        Err(LimitPassed::new(limits::EMPTY_ITEMS, "items that take no bytes, in one datum"))
    } else {
        Ok(())
    }
}
