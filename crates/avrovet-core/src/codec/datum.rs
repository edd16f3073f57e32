//! Follows a plan over the bytes of one datum, and writes JSON as it goes.

use std::fmt;

use super::json_text;
use super::plan::{Conversion, FieldOp, Op, OpId, Plan, Rearranged, Scalar};
use crate::limits;
use crate::schema::{Kind, Logical};
use crate::source::LimitPassed;
use crate::source::words::{count, grouped};
use crate::value::binary::{BadNumber, read_long};
use crate::value::calendar;
use crate::value::logical_text;

/// Returns the bytes that the datum took. After a fault, `out` holds part of a line.
pub(crate) fn decode(
    plan: &Plan,
    op: OpId,
    bytes: &[u8],
    out: &mut Vec<u8>,
) -> Result<usize, Box<Fault>> {
    let out_limit = out.len() + limits::DATUM_JSON_BYTES;
    let mut run = Run { plan, input: Input::new(bytes), out, out_limit, depth: 0, empty_items: 0 };
    run.value(op)?;
    Ok(run.input.offset())
}

#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) offset: usize,
    pub(crate) problem: Problem,
    /// From the inside out.
    path: Vec<String>,
}

#[derive(Debug)]
pub(crate) enum Problem {
    /// The bytes end inside a value.
    Truncated(String),
    /// The bytes are no value of the writer's type.
    Invalid(String),
    /// The value is fine, but the reader's schema does not take it.
    Unreadable(String),
    Limit(LimitPassed),
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated(text) | Self::Invalid(text) | Self::Unreadable(text) => {
                formatter.write_str(text)
            }
            Self::Limit(limit) => limit.fmt(formatter),
        }
    }
}

impl Fault {
    #[cold]
    fn inside(mut self: Box<Self>, segment: fmt::Arguments<'_>) -> Box<Self> {
        self.path.push(segment.to_string());
        self
    }

    /// Such as `.lines[2].sku`. The middle of a long one is left out.
    pub(crate) fn path(&self) -> String {
        const KEPT: usize = 8;
        let segments = || self.path.iter().rev().map(String::as_str);
        match self.path.len().checked_sub(2 * KEPT) {
            Some(1..) => segments()
                .take(KEPT)
                .chain([".…"])
                .chain(segments().skip(self.path.len() - KEPT))
                .collect(),
            _ => segments().collect(),
        }
    }
}

type Read<T> = Result<T, Box<Fault>>;

/// Bytes that are being used up.
pub(super) struct Input<'a> {
    rest: &'a [u8],
    length: usize,
}

impl<'a> Input<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, length: bytes.len() }
    }

    pub(super) fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    #[cold]
    fn fault(&self, offset: usize, problem: Problem) -> Box<Fault> {
        Box::new(Fault { offset, problem, path: Vec::new() })
    }

    /// The message is built out of line, so that its parts need not be kept in memory before.
    #[cold]
    #[inline(never)]
    fn invalid(&self, offset: usize, message: impl FnOnce() -> String) -> Box<Fault> {
        self.fault(offset, Problem::Invalid(message()))
    }

    #[inline(always)]
    pub(super) fn long(&mut self) -> Read<i64> {
        if let [byte @ 0..0x80, rest @ ..] = self.rest {
            self.rest = rest;
            return Ok(i64::from(byte >> 1) ^ -i64::from(byte & 1));
        }
        self.longer()
    }

    fn longer(&mut self) -> Read<i64> {
        match read_long(self.rest) {
            Ok((number, length)) => {
                self.rest = &self.rest[length..];
                Ok(number)
            }
            Err(BadNumber::Truncated) => Err(self.fault(
                self.offset(),
                Problem::Truncated("the data ends where a number should be".into()),
            )),
            Err(BadNumber::TooLong) => Err(self.fault(
                self.offset(),
                Problem::Invalid("a number runs on for more than ten bytes".into()),
            )),
        }
    }

    #[inline]
    fn int(&mut self) -> Read<i64> {
        let (start, number) = (self.offset(), self.long()?);
        match i32::try_from(number) {
            Ok(_) => Ok(number),
            Err(_) => {
                Err(self.invalid(start, move || format!("{number} is too large for an `int`")))
            }
        }
    }

    #[inline]
    fn index(&mut self, choices: usize, what: &str) -> Read<usize> {
        let (start, index) = (self.offset(), self.long()?);
        match usize::try_from(index) {
            Ok(index) if index < choices => Ok(index),
            _ => Err(self.invalid(start, move || {
                format!("the index {index} is not among the {choices} {what}")
            })),
        }
    }

    #[inline]
    pub(super) fn take(&mut self, length: usize, start: usize) -> Read<&'a [u8]> {
        self.rest.split_off(..length).ok_or_else(|| self.too_short(length, start))
    }

    #[cold]
    fn too_short(&self, length: usize, start: usize) -> Box<Fault> {
        let text = format!(
            "a value of {} is announced, with only {} left",
            count(length, "byte"),
            grouped(self.rest.len() as u64)
        );
        self.fault(start, Problem::Truncated(text))
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Read<[u8; N]> {
        Ok(self.take(N, self.offset())?.try_into().unwrap_or([0; N]))
    }

    #[inline(always)]
    pub(super) fn sized(&mut self) -> Read<&'a [u8]> {
        let (start, length) = (self.offset(), self.long()?);
        match length {
            0.. => self.take(usize::try_from(length).unwrap_or(usize::MAX), start),
            _ => Err(self.invalid(start, move || format!("a length of {length} is negative"))),
        }
    }

    /// The items in the next block of an array or a map.
    #[inline]
    pub(super) fn block(&mut self) -> Read<u64> {
        let items = self.long()?;
        if items < 0 {
            // The block's size in bytes follows, for readers that want to jump over it.
            self.long()?;
        }
        Ok(items.unsigned_abs())
    }
}

struct Run<'a> {
    plan: &'a Plan,
    input: Input<'a>,
    out: &'a mut Vec<u8>,
    out_limit: usize,
    depth: usize,
    empty_items: u64,
}

impl<'a> Run<'a> {
    /// Scalars are handled in the caller's loop, without a call.
    #[inline(always)]
    fn value(&mut self, op: OpId) -> Read<()> {
        match &self.plan.ops[op] {
            Op::Null => self.out.extend_from_slice(b"null"),
            Op::Int => json_text::integer(self.out, self.input.int()?),
            Op::Long => json_text::integer(self.out, self.input.long()?),
            Op::String => _ = self.string()?,
            other => return self.composite(other),
        }
        Ok(())
    }

    fn string(&mut self) -> Read<&'a [u8]> {
        let before = self.input.rest;
        let text = self.input.sized()?;
        let from_text = &before[before.len() - self.input.rest.len() - text.len()..];
        json_text::leading_string(self.out, from_text, text.len());
        Ok(text)
    }

    fn composite(&mut self, op: &Op) -> Read<()> {
        let start = self.input.offset();
        match op {
            Op::Boolean => match self.input.array()? {
                [0] => self.out.extend_from_slice(b"false"),
                [1] => self.out.extend_from_slice(b"true"),
                [byte] => {
                    return Err(self
                        .input
                        .invalid(start, move || format!("the byte {byte:02x} is no boolean")));
                }
            },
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
            Op::Union(branches) => {
                let branch = branches[self.input.index(branches.len(), "branches of the union")?];
                self.value(branch)?;
            }
            Op::Wrap(prefix, inner) => {
                prefix.write(self.out);
                self.value(*inner)?;
                self.out.push(b'}');
            }
            Op::Branch(inner) => self.value(*inner)?,
            Op::Record(fields) => self.nested(|run| run.record(fields))?,
            Op::Rearranged(record) => self.nested(|run| run.rearranged(record))?,
            Op::Array(item) => self.nested(|run| run.collection(*item, *b"[]"))?,
            Op::Map(value) => self.nested(|run| run.collection(*value, *b"{}"))?,
            Op::Scalar(scalar) => self.scalar(scalar)?,
            Op::Fail(reason) => {
                return Err(self.input.fault(start, Problem::Unreadable(reason.clone())));
            }
            Op::Null | Op::Int | Op::Long | Op::String => {}
        }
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
        match self.out.len() > self.out_limit {
            true => self.within(Err(LimitPassed::new(
                limits::DATUM_JSON_BYTES,
                "bytes of JSON for one datum",
            ))),
            false => Ok(()),
        }
    }

    #[inline]
    fn within(&self, limit: Result<(), LimitPassed>) -> Read<()> {
        limit.map_err(|limit| self.input.fault(self.input.offset(), Problem::Limit(limit)))
    }

    #[inline(always)]
    fn field(&mut self, field: &FieldOp) -> Read<()> {
        self.value(field.op).map_err(|fault| fault.inside(format_args!(".{}", field.name)))
    }

    fn record(&mut self, fields: &[FieldOp]) -> Read<()> {
        for field in fields {
            field.prefix.write(self.out);
            self.field(field)?;
        }
        self.close_record(fields.len());
        Ok(())
    }

    fn close_record(&mut self, fields: usize) {
        if fields == 0 {
            self.out.push(b'{');
        }
        self.out.push(b'}');
    }

    /// Prints the values in the writer's order, copies them into the reader's, and drops the first set.
    #[inline(never)]
    fn rearranged(&mut self, record: &Rearranged) -> Read<()> {
        let mut bounds = Vec::with_capacity(record.written.len() + 1);
        bounds.push(self.out.len());
        for field in &record.written {
            self.field(field)?;
            bounds.push(self.out.len());
        }
        let (start, end) = (bounds[0], self.out.len());
        let mut skipped = end - start;
        for (text, source) in &record.read {
            self.out.extend_from_slice(text);
            let value = source.map_or(0..0, |position| bounds[position]..bounds[position + 1]);
            skipped -= value.len();
            self.out.extend_from_within(value);
        }
        if !record.warnings.is_empty() {
            self.plan.raised().extend(&record.warnings);
        }
        self.close_record(record.read.len());
        self.out.drain(start..end);
        // What was skipped counts too, or a datum could make work without end.
        self.out_limit = self.out_limit.saturating_sub(skipped);
        Ok(())
    }

    fn collection(&mut self, item: OpId, [open, close]: [u8; 2]) -> Read<()> {
        self.out.push(open);
        let mut index = 0_u64;
        while let items @ 1.. = self.input.block()? {
            for in_block in 0..items {
                let start = self.input.offset();
                if index > 0 {
                    self.out.push(b',');
                }
                if open == b'{' {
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
        &Scalar { written, read, size, shown_as, conversion }: &Scalar,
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
            if throws && self.plan.look.logical == Conversion::Strict {
                return Err(self
                    .input
                    .fault(start, Problem::Unreadable(format!("the value is no `{logical}`"))));
            }
            if throws {
                self.plan.raised().insert(warning);
            }
        }
        match (shown_as.and_then(as_text), shown_as, bytes) {
            (Some(digits), Some(Logical::Decimal { .. } | Logical::BigDecimal), _)
                if self.plan.look.logical == Conversion::ForPeople =>
            {
                self.out.extend(digits.bytes())
            }
            (Some(text), ..) => json_text::string(self.out, text.as_bytes()),
            (.., Some(bytes)) if read == Kind::String => json_text::string(self.out, bytes),
            (.., Some(bytes)) => json_text::bytes(self.out, bytes),
            _ if read == Kind::Float => json_text::real(self.out, number as f32),
            _ if read == Kind::Double => json_text::real(self.out, number as f64),
            _ => json_text::integer(self.out, number),
        }
        Ok(())
    }
}

pub(super) fn check_empty_items(items: u64) -> Result<(), LimitPassed> {
    match items > limits::EMPTY_ITEMS {
        true => Err(LimitPassed::new(
            limits::EMPTY_ITEMS,
            "items that take no bytes, in one datum or block",
        )),
        false => Ok(()),
    }
}
