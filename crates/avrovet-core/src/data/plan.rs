//! A reader's decisions, made once for a pair of schemas and then followed for each datum.

use foldhash::HashMap;

use super::datum;
use super::fault::{Fault, Problem};
use super::json_text::{self, Literal};
use super::program::{
    Conversion, FieldOp, JsonOptions, Op, OpId, Program, Rearranged, Scalar, WarningId,
};
use crate::error::Result;
use crate::readers::{
    Choices, DefaultUse, Failure, Java, Landing, Library, LogicalTypes, Promotion, Quirk,
    Resolution, resolve,
};
use crate::schema::{Field, Kind, Logical, Schema, Type, TypeId};
use crate::source::LimitPassed;
use crate::value::Misfit;

type Limited<T> = std::result::Result<T, LimitPassed>;

/// What a library throws that resolves two schemas whole before it reads.
const NO_RESOLVER: &str = "the library cannot make a resolver for the two schemas";
/// Each stop repeats the datum from its start, so there must not be many.
const STOPS: usize = 32;
/// Up to this many, the JSON of each symbol is made ahead.
const FEW_SYMBOLS: usize = 1_000;

pub(crate) struct Plan {
    pub(crate) program: Program,
    writer: Schema,
    reader: Schema,
    consumer: &'static Library,
    library: Box<dyn Choices>,
    known: HashMap<Request, OpId>,
    pending: Vec<(OpId, Request)>,
    has_reader: bool,
    /// Records that no datum has reached yet.
    deferred: HashMap<OpId, Request>,
    /// How often a datum may still stop at one of those, before all are compiled.
    stops_left: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Request {
    Resolve(TypeId, TypeId),
    /// As the reader's own type, to print a default.
    Default(TypeId),
    /// As the writer's own type.
    AsWritten(TypeId),
}

impl Plan {
    /// Without a reader, the writer's schema reads its own data.
    pub(crate) fn new(
        writer: &Schema,
        reader: Option<&Schema>,
        options: JsonOptions,
    ) -> Result<Self> {
        let library = match reader {
            Some(reader) => Java::new(writer, reader)?,
            None => Java::plain(writer),
        };
        Ok(Self {
            program: Program::new(options),
            writer: writer.clone(),
            reader: reader.unwrap_or(writer).clone(),
            has_reader: reader.is_some(),
            consumer: Library::reference(),
            library: Box::new(library),
            known: HashMap::default(),
            pending: Vec::new(),
            deferred: HashMap::default(),
            stops_left: 0,
        })
    }

    /// For a few small data, which reach little of a large schema. Follow it with [`Self::decode`].
    pub(crate) fn on_demand(self) -> Self {
        Self { stops_left: STOPS, ..self }
    }

    /// As [`datum::decode`], which starts again after each step that had been put off.
    pub(crate) fn decode(
        &mut self,
        op: OpId,
        bytes: &[u8],
    ) -> Result<std::result::Result<Vec<u8>, Box<Fault>>> {
        loop {
            let mut json = Vec::new();
            let Err(fault) = datum::decode(&self.program, op, bytes, &mut json) else {
                return Ok(Ok(json));
            };
            let Problem::Deferred(id) = fault.problem else { return Ok(Err(fault)) };
            let Some(request) = self.deferred.remove(&id) else { return Ok(Err(fault)) };
            self.stops_left = self.stops_left.saturating_sub(1);
            self.program.ops[id] = self.compile(request)?;
            if self.stops_left == 0 {
                let mut rest: Vec<_> = self.deferred.drain().collect();
                rest.sort_unstable_by_key(|(id, _)| *id);
                self.pending.extend(rest);
            }
            self.compile_pending()?;
        }
    }

    /// As another library than Java's reads.
    pub(crate) fn of(
        consumer: &'static Library,
        writer: &Schema,
        reader: &Schema,
        options: JsonOptions,
    ) -> Result<Self> {
        let library = (consumer.choices)(writer, reader)?;
        let mut plan =
            Self { consumer, library, reader: reader.clone(), ..Self::new(writer, None, options)? };
        // A library's choice for one pair of types can depend on those above it.
        plan.entry(writer.root().id, reader.root().id)?;
        Ok(plan)
    }

    /// Where to start for a whole datum.
    pub(crate) fn root(&mut self) -> Result<OpId> {
        let is_refused = |schema| !self.consumer.objections(schema).is_empty();
        if is_refused(&self.writer) || is_refused(&self.reader) {
            return Ok(self.program.push(Op::Fail(Quirk::Unparsable.describe().into())));
        }
        if self.library.throws_up_front() {
            return Ok(self.program.push(Op::Fail(NO_RESOLVER.into())));
        }
        match self.library.clash() {
            Some(clash) => Ok(self
                .program
                .push(Op::Fail(clash.describe(&self.writer, self.library.renames())))),
            None => self.entry(self.writer.root().id, self.reader.root().id),
        }
    }

    /// Where to start for a value of one of the writer's types, read as one of the reader's.
    pub(crate) fn entry(&mut self, writer: TypeId, reader: TypeId) -> Result<OpId> {
        let id = self.request(Request::Resolve(writer, reader));
        self.compile_pending()?;
        Ok(id)
    }

    fn compile_pending(&mut self) -> Limited<()> {
        while let Some((id, request)) = self.pending.pop() {
            let can_wait = self.stops_left > 0
                && matches!(request, Request::Resolve(written, _) if self.writer.get(written).is(Kind::Record));
            self.program.ops[id] = if can_wait {
                self.deferred.insert(id, request);
                Op::Deferred(id)
            } else {
                self.compile(request)?
            };
        }
        Ok(())
    }

    fn compile(&mut self, request: Request) -> Limited<Op> {
        let (writer, reader) = (self.writer.clone(), self.reader.clone());
        Ok(match request {
            Request::Resolve(written, read) => {
                self.resolve(writer.get(written), reader.get(read))?
            }
            Request::Default(read) => self.own(reader.get(read), Request::Default),
            Request::AsWritten(written) => self.own(writer.get(written), Request::AsWritten),
        })
    }

    fn request(&mut self, request: Request) -> OpId {
        *self.known.entry(request).or_insert_with(|| {
            self.pending.push((self.program.ops.len(), request));
            self.program.ops.push(Op::Null);
            self.program.ops.len() - 1
        })
    }

    /// A type read as itself.
    fn own(&mut self, ty: Type<'_>, request: fn(TypeId) -> Request) -> Op {
        match ty.kind() {
            Kind::Record => Op::Record(
                ty.fields()
                    .map(|field| FieldOp::new(field, self.request(request(field.ty().id))))
                    .collect(),
            ),
            Kind::Array => Op::Array(self.request(request(ty.item().id))),
            Kind::Map => Op::Map(self.request(request(ty.item().id))),
            Kind::Union => Op::Union(
                ty.branches().map(|branch| self.wrapped(branch, request(branch.id))).collect(),
            ),
            Kind::Enum => symbols(ty, ty),
            // fastavro converts no default.
            _ => match self.scalar(ty, ty) {
                Op::Scalar(scalar) if self.consumer.logical_types != LogicalTypes::OfReader => {
                    Op::Scalar(Scalar { shown_as: None, ..scalar })
                }
                other => other,
            },
        }
    }

    fn wrapped(&mut self, branch: Type<'_>, request: Request) -> OpId {
        let inner = self.request(request);
        if !self.program.options.wraps_unions || branch.is(Kind::Null) {
            return inner;
        }
        self.program.push(Op::Wrap(Literal::new(&key(0, branch.full_name())), inner))
    }

    fn resolve(&mut self, writer: Type<'_>, reader: Type<'_>) -> Limited<Op> {
        let items = || Request::Resolve(writer.item().id, reader.item().id);
        Ok(match resolve(&mut *self.library, writer, reader)? {
            Resolution::EachBranch => {
                let mut branches = Vec::new();
                for branch in writer.branches() {
                    branches.push(self.written_branch(branch, reader)?);
                }
                Op::Union(branches)
            }
            Resolution::BranchesByPosition => {
                let pairs = writer.branches().zip(reader.branches());
                Op::Union(
                    pairs
                        .map(|(written, read)| {
                            self.wrapped(read, Request::Resolve(written.id, read.id))
                        })
                        .collect(),
                )
            }
            Resolution::IntoUnion(landing) => Op::Branch(self.land(writer, reader, landing)),
            Resolution::Fails(failure) => Op::Fail(self.describe(failure, writer, reader)),
            Resolution::AsWritten => self.own(writer, Request::AsWritten),
            Resolution::Fields(sources) => self.record(writer, reader, &sources)?,
            Resolution::Items if writer.is(Kind::Array) => Op::Array(self.request(items())),
            Resolution::Items => Op::Map(self.request(items())),
            Resolution::Symbols if writer.symbols().len() > FEW_SYMBOLS => {
                Op::LargeEnum(Box::new([
                    (self.writer.clone(), writer.id),
                    (self.reader.clone(), reader.id),
                ]))
            }
            Resolution::Symbols => symbols(writer, reader),
            Resolution::Scalar => self.scalar(writer, reader),
        })
    }

    /// From one union straight into another, which spares each datum a step.
    fn written_branch(&mut self, branch: Type<'_>, reader: Type<'_>) -> Limited<OpId> {
        if !reader.is(Kind::Union) {
            return Ok(self.request(Request::Resolve(branch.id, reader.id)));
        }
        let landing = self.library.branch(branch, reader)?;
        Ok(self.land(branch, reader, landing))
    }

    fn land(&mut self, writer: Type<'_>, union: Type<'_>, landing: Landing<'_>) -> OpId {
        let branch = match landing {
            Landing::Branch(branch) => branch,
            // Reading that record fails on the default, and says so.
            Landing::ThrowsOnDefault(field) => field.record(),
            Landing::Fails(quirk) => return self.program.push(Op::Fail(quirk.describe().into())),
            Landing::Nowhere => {
                let reason = format!("no branch of {} takes {}", union.in_full(), writer.in_full());
                return self.program.push(Op::Fail(reason));
            }
        };
        self.wrapped(branch, Request::Resolve(writer.id, branch.id))
    }

    fn describe(&self, failure: Failure, writer: Type<'_>, reader: Type<'_>) -> String {
        match failure {
            Failure::SizeMismatch => {
                format!("found {} bytes, expected {}", writer.size(), reader.size())
            }
            Failure::NameMismatch => {
                let found = self.library.renames().full_name(writer);
                format!("found `{found}`, expected `{}`", reader.full_name())
            }
            Failure::Quirk(quirk) => quirk.describe().into(),
            _ => format!("found `{writer}`, expected `{reader}`"),
        }
    }

    fn scalar(&mut self, writer: Type<'_>, reader: Type<'_>) -> Op {
        if self.consumer.logical_types != LogicalTypes::OfReader
            && !matches!(writer.kind(), Kind::Null | Kind::Boolean | Kind::Float | Kind::Double)
        {
            return self.foreign_scalar(writer, reader);
        }
        let converts = self.program.options.logical != Conversion::Off;
        let shown_as =
            if converts { reader.shown_as(self.program.options.annotation) } else { None };
        let can_throw = |logical: &Logical| {
            matches!(logical, Logical::Decimal { .. } | Logical::BigDecimal | Logical::Time(_))
                || (*logical == Logical::Uuid && reader.is(Kind::String))
        };
        let is_watched =
            |logical: &Logical| self.has_reader || matches!(logical, Logical::Decimal { .. });
        let conversion = reader.logical().filter(is_watched).filter(can_throw).map(|logical| {
            let text = format!(
                "`{}` holds a value that is no `{logical}`: Java throws on it when its logical conversions are on, and reads it when they are off",
                reader.path()
            );
            (logical, self.program.add_warning(text))
        });
        match (writer.kind(), reader.kind(), shown_as.or(conversion.map(|(logical, _)| logical))) {
            (Kind::Null, ..) => Op::Null,
            (Kind::Boolean, ..) => Op::Boolean,
            (Kind::Int, Kind::Int | Kind::Long, None) => Op::Int,
            (Kind::Long, Kind::Long, None) => Op::Long,
            (Kind::Float, Kind::Float, _) => Op::Float,
            (Kind::Double, ..) => Op::Double,
            (_, Kind::String, None) => Op::String,
            (written, read, _) => {
                let size = writer.size();
                let precision = self.precision(reader);
                Op::Scalar(Scalar {
                    written,
                    read,
                    size,
                    shown_as,
                    conversion,
                    precision,
                    needs_utf8: false,
                })
            }
        }
    }

    /// Python and JavaScript have only doubles, and neither applies the reader's logical type.
    fn foreign_scalar(&self, writer: Type<'_>, reader: Type<'_>) -> Op {
        let converted = self.consumer.conversion(writer);
        let read = match reader.kind() {
            _ if converted.is_some() => writer.kind(),
            Kind::Float => Kind::Double,
            other => other,
        };
        Op::Scalar(Scalar {
            written: writer.kind(),
            read,
            size: writer.size(),
            shown_as: converted.filter(|_| self.program.options.logical != Conversion::Off),
            conversion: None,
            precision: None,
            needs_utf8: writer.kind() != read
                && self.consumer.promotion(writer, reader) == Promotion::Throws,
        })
    }

    fn precision(&mut self, reader: Type<'_>) -> Option<(u32, WarningId)> {
        let Logical::Decimal { precision, .. } =
            reader.shown_as(self.program.options.annotation)?
        else {
            return None;
        };
        let text = format!(
            "`{}` holds a decimal with more than the {precision} digits of its precision; Java reads it, but throws when it is written with this schema",
            reader.path()
        );
        Some((precision, self.program.add_warning(text)))
    }

    fn record(
        &mut self,
        writer: Type<'_>,
        reader: Type<'_>,
        sources: &[Option<Field<'_>>],
    ) -> Limited<Op> {
        let is_in_order = writer.fields().len() == sources.len()
            && sources.iter().enumerate().all(|(at, from)| from.map(Field::position) == Some(at));
        if is_in_order {
            let fields = self.written_fields(writer, reader, sources);
            let is_decimal = self.program.options.logical == Conversion::Readable
                && self.consumer.logical_types == LogicalTypes::OfReader
                && [writer, reader].into_iter().all(Type::is_variable_scale_decimal);
            return Ok(if is_decimal {
                Op::VariableScaleDecimal(fields)
            } else {
                Op::Record(fields)
            });
        }
        let mut read = Vec::new();
        for (field, source) in reader.fields().zip(sources) {
            let mut text = key(field.position(), field.name());
            if source.is_none()
                && let Err(reason) = self.print_default(field, &mut text)?
            {
                self.program.raised().clear();
                return Ok(Op::Fail(reason));
            }
            read.push((text, source.map(Field::position)));
        }
        // Printing the defaults raised these, but they hold only for data that needs this record.
        let warnings = std::mem::take(&mut *self.program.raised()).into_iter().collect();
        let written = self.written_fields(writer, reader, sources);
        Ok(Op::Rearranged(Box::new(Rearranged { written, read, warnings })))
    }

    fn written_fields(
        &mut self,
        writer: Type<'_>,
        reader: Type<'_>,
        sources: &[Option<Field<'_>>],
    ) -> Vec<FieldOp> {
        let mut targets = vec![None; writer.fields().len()];
        for (field, source) in reader.fields().zip(sources) {
            if let Some(source) = source {
                targets[source.position()] = Some(field);
            }
        }
        let written = writer.fields().map(|field| match targets[field.position()] {
            Some(target) => {
                FieldOp::new(target, self.request(Request::Resolve(field.ty().id, target.ty().id)))
            }
            None => {
                let step = self.program.walk.skip(&self.writer, field.ty());
                FieldOp::new(field, self.program.push(Op::Skip(step)))
            }
        });
        written.collect()
    }

    /// The inner error says why the reader has no value for this field.
    fn print_default(
        &mut self,
        field: Field<'_>,
        out: &mut Vec<u8>,
    ) -> Limited<std::result::Result<(), String>> {
        let name = field.name();
        let unfit = |misfit: &Misfit<'_>| {
            format!("the reader's default for `{name}` is no value of its type: {misfit}")
        };
        let bytes = match self.library.default_use(field) {
            DefaultUse::Missing => return Ok(Err(missing_field(field))),
            DefaultUse::Throws(misfit) | DefaultUse::TooLarge(misfit) => {
                return Ok(Err(unfit(&misfit)));
            }
            DefaultUse::Altered(bytes, misfit) => {
                let id = self.program.add_warning(format!(
                    "{}. Java reads it as another value, which is the one shown",
                    unfit(&misfit)
                ));
                self.program.raised().insert(id);
                bytes
            }
            DefaultUse::Verbatim(json) => {
                out.extend(json.bytes());
                return Ok(Ok(()));
            }
            DefaultUse::Value(bytes) => bytes,
        };
        // Only the default's own type is compiled now; other work waits, so that this never nests.
        let waiting = std::mem::take(&mut self.pending);
        let op = self.request(Request::Default(field.ty().id));
        self.compile_pending()?;
        self.pending = waiting;
        self.library.budget().spend(bytes.len() / 8)?;
        let printed = datum::decode(&self.program, op, &bytes, out);
        Ok(printed.map(drop).map_err(|fault| {
            format!("the reader's default for `{name}` is unusable: {}", fault.problem)
        }))
    }
}

/// What a reader throws for lack of this field.
pub(crate) fn missing_field(field: Field<'_>) -> String {
    format!("the data has no field `{}`, and the reader has no default for it", field.name())
}

impl FieldOp {
    fn new(field: Field<'_>, op: OpId) -> Self {
        let prefix = Literal::new(&key(field.position(), field.name()));
        Self { name: field.name().into(), prefix, op }
    }
}

fn key(position: usize, name: &str) -> Vec<u8> {
    let mut text = Vec::with_capacity(name.len() + r#","":"#.len());
    text.push(if position == 0 { b'{' } else { b',' });
    json_text::string(&mut text, name.as_bytes());
    text.push(b':');
    text
}

fn symbols(writer: Type<'_>, reader: Type<'_>) -> Op {
    let mut text = Vec::new();
    let read = |(symbol, read_as): (&str, Option<&str>)| {
        let known = read_as.ok_or_else(|| datum::unknown_symbol(reader, symbol))?;
        text.clear();
        json_text::string(&mut text, known.as_bytes());
        Ok(Literal::new(&text))
    };
    Op::Enum(writer.symbols_read_by(reader).map(read).collect())
}
