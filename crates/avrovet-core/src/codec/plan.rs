//! A reader's decisions, made once for a pair of schemas and then followed for each datum.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use compact_str::CompactString;
use foldhash::HashMap;

use super::datum;
use super::json_text::{self, Literal};
use crate::error::Result;
use crate::read::{Failure, Resolver};
use crate::schema::{Annotation, Field, Kind, Logical, Schema, Type, TypeId};
use crate::source::LimitPassed;
use crate::value::{DefaultValue, JsonStyle, Misfit, default_value};

/// How values are printed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    pub(crate) wraps_unions: bool,
    pub(crate) logical: Conversion,
    /// The one that counts where a type has both.
    pub(crate) annotation: Annotation,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Conversion {
    Off,
    /// As text, or as the underlying value where that is none of the logical type.
    Readable,
    /// Likewise, with decimals outside quotes, for people rather than parsers.
    ForPeople,
    /// Fails where Java's conversions throw.
    Strict,
}

impl From<JsonStyle> for Look {
    fn from(style: JsonStyle) -> Self {
        let logical =
            if style == JsonStyle::Plain { Conversion::Readable } else { Conversion::Off };
        Self {
            wraps_unions: style == JsonStyle::Avro,
            logical,
            annotation: Annotation::LogicalType,
        }
    }
}

pub(crate) type OpId = usize;

pub(super) enum Op {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    String,
    /// Any other scalar: bytes, a promotion, or a logical type to convert.
    Scalar(Scalar),
    /// For each of the writer's symbols, its JSON or why it has none.
    Enum(Vec<std::result::Result<Literal, String>>),
    Array(OpId),
    Map(OpId),
    /// Fields that all arrive, in the reader's order.
    Record(Vec<FieldOp>),
    Rearranged(Box<Rearranged>),
    Union(Vec<OpId>),
    /// Puts `{"name":` before a value and `}` after it.
    Wrap(Literal, OpId),
    /// A value that the writer put in no union, on a branch of the reader's.
    Branch(OpId),
    Fail(String),
}

#[derive(Clone, Copy)]
pub(super) struct Scalar {
    pub(super) written: Kind,
    pub(super) read: Kind,
    pub(super) size: usize,
    /// The logical type to print it as.
    pub(super) shown_as: Option<Logical>,
    /// A logical type whose conversion throws in Java on some values, and the warning for those.
    pub(super) conversion: Option<(Logical, WarningId)>,
}

pub(super) type WarningId = usize;

pub(super) struct FieldOp {
    pub(super) name: CompactString,
    /// `{"name":` or `,"name":`.
    pub(super) prefix: Literal,
    pub(super) op: OpId,
}

pub(super) struct Rearranged {
    /// In the writer's order.
    pub(super) written: Vec<FieldOp>,
    /// In the reader's order: the key with any default, and otherwise which of `written` follows it.
    pub(super) read: Vec<(Vec<u8>, Option<usize>)>,
    /// About the defaults that it needs.
    pub(super) warnings: Vec<WarningId>,
}

pub(crate) struct Plan {
    pub(super) ops: Vec<Op>,
    pub(super) look: Look,
    writer: Schema,
    reader: Schema,
    resolver: Resolver,
    known: HashMap<Request, OpId>,
    pending: Vec<(OpId, Request)>,
    has_reader: bool,
    /// What a consumer may meet in data that decodes.
    warnings: Vec<String>,
    /// Those that some datum has called for.
    raised: Mutex<BTreeSet<WarningId>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Request {
    Resolve(TypeId, TypeId),
    /// As the writer's own type, to get past it.
    Skip(TypeId),
    /// As the reader's own type, to print a default.
    Default(TypeId),
}

impl Plan {
    /// Without a reader, the writer's schema reads its own data.
    pub(crate) fn new(writer: &Schema, reader: Option<&Schema>, look: Look) -> Result<Self> {
        let resolver = reader
            .map_or_else(|| Ok(Resolver::plain(writer)), |reader| Resolver::new(writer, reader))?;
        let has_reader = reader.is_some();
        let (writer, reader) = (writer.clone(), reader.unwrap_or(writer).clone());
        Ok(Self {
            has_reader,
            warnings: Vec::new(),
            raised: Mutex::default(),
            ops: Vec::new(),
            look,
            writer,
            reader,
            resolver,
            known: HashMap::default(),
            pending: Vec::new(),
        })
    }

    /// Where to start for a whole datum.
    pub(crate) fn root(&mut self) -> Result<OpId> {
        match self.resolver.clash {
            Some(clash) => {
                Ok(self.push(Op::Fail(clash.describe(&self.writer, &self.resolver.renames))))
            }
            None => self.entry(self.writer.root().id, self.reader.root().id),
        }
    }

    /// Where to start for a value of one of the writer's types, read as one of the reader's.
    pub(crate) fn entry(&mut self, writer: TypeId, reader: TypeId) -> Result<OpId> {
        let id = self.request(Request::Resolve(writer, reader));
        self.compile_pending()?;
        Ok(id)
    }

    pub(super) fn raised(&self) -> MutexGuard<'_, BTreeSet<WarningId>> {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// About the data that has been decoded so far.
    pub(super) fn warnings(&self) -> Vec<String> {
        self.raised().iter().map(|&id| self.warnings[id].clone()).collect()
    }

    fn warning(&mut self, text: String) -> WarningId {
        self.warnings.push(text);
        self.warnings.len() - 1
    }

    fn compile_pending(&mut self) -> std::result::Result<(), LimitPassed> {
        let (writer, reader) = (self.writer.clone(), self.reader.clone());
        while let Some((id, request)) = self.pending.pop() {
            self.ops[id] = match request {
                Request::Resolve(written, read) => {
                    self.resolve(writer.get(written), reader.get(read))?
                }
                Request::Skip(written) => self.own(writer.get(written), Request::Skip, false),
                Request::Default(read) => self.own(reader.get(read), Request::Default, true),
            };
        }
        Ok(())
    }

    fn push(&mut self, op: Op) -> OpId {
        self.ops.push(op);
        self.ops.len() - 1
    }

    fn request(&mut self, request: Request) -> OpId {
        *self.known.entry(request).or_insert_with(|| {
            self.pending.push((self.ops.len(), request));
            self.ops.push(Op::Null);
            self.ops.len() - 1
        })
    }

    /// A type read as itself.
    fn own(&mut self, ty: Type<'_>, request: fn(TypeId) -> Request, is_shown: bool) -> Op {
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
            _ => self.scalar(ty, ty, is_shown),
        }
    }

    fn wrapped(&mut self, branch: Type<'_>, request: Request) -> OpId {
        let inner = self.request(request);
        if !self.look.wraps_unions || branch.is(Kind::Null) {
            return inner;
        }
        self.push(Op::Wrap(Literal::new(&key(0, branch.full_name())), inner))
    }

    fn resolve(
        &mut self,
        writer: Type<'_>,
        reader: Type<'_>,
    ) -> std::result::Result<Op, LimitPassed> {
        self.resolver.budget.spend_on(writer, reader)?;
        if writer.is(Kind::Union) {
            let by_position = self.resolver.pairs_by_position(writer, reader)?;
            let branches =
                writer.branches().enumerate().map(|(position, branch)| match reader.kind() {
                    _ if by_position => Ok(self.wrapped(
                        reader.child(position),
                        Request::Resolve(branch.id, reader.child(position).id),
                    )),
                    Kind::Union => self.landing(branch, reader),
                    _ => Ok(self.request(Request::Resolve(branch.id, reader.id))),
                });
            return Ok(Op::Union(branches.collect::<std::result::Result<_, _>>()?));
        }
        if reader.is(Kind::Union) {
            return Ok(Op::Branch(self.landing(writer, reader)?));
        }
        Ok(match (self.resolver.mismatch(writer, reader), writer.kind()) {
            (Some(Failure::SizeMismatch), _) => {
                Op::Fail(format!("found {} bytes, expected {}", writer.size(), reader.size()))
            }
            (Some(Failure::NameMismatch), _) => Op::Fail(format!(
                "found `{}`, expected `{}`",
                self.resolver.renames.full_name(writer),
                reader.full_name()
            )),
            (Some(_), _) => Op::Fail(format!("found `{writer}`, expected `{reader}`")),
            (_, Kind::Record) => self.record(writer, reader)?,
            (_, Kind::Array) => {
                Op::Array(self.request(Request::Resolve(writer.item().id, reader.item().id)))
            }
            (_, Kind::Map) => {
                Op::Map(self.request(Request::Resolve(writer.item().id, reader.item().id)))
            }
            (_, Kind::Enum) => symbols(writer, reader),
            _ => self.scalar(writer, reader, true),
        })
    }

    fn landing(
        &mut self,
        writer: Type<'_>,
        union: Type<'_>,
    ) -> std::result::Result<OpId, LimitPassed> {
        Ok(match self.resolver.branch(writer, union)? {
            Some(branch) => self.wrapped(branch, Request::Resolve(writer.id, branch.id)),
            None => self.push(Op::Fail(format!(
                "no branch of {} takes {}",
                union.in_full(),
                writer.in_full()
            ))),
        })
    }

    fn scalar(&mut self, writer: Type<'_>, reader: Type<'_>, is_shown: bool) -> Op {
        let converts = is_shown && self.look.logical != Conversion::Off;
        let shown_as = if converts { reader.shown_as(self.look.annotation) } else { None };
        let can_throw = |logical: &Logical| {
            matches!(logical, Logical::Decimal { .. } | Logical::BigDecimal | Logical::Time(_))
                || (*logical == Logical::Uuid && reader.is(Kind::String))
        };
        let conversion = reader.logical().filter(|_| is_shown && self.has_reader).filter(can_throw).map(|logical| {
            let text = format!(
                "`{}` holds a value that is no `{logical}`: Java throws on it when its logical conversions are on, and reads it when they are off",
                reader.path()
            );
            (logical, self.warning(text))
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
                Op::Scalar(Scalar { written, read, size: writer.size(), shown_as, conversion })
            }
        }
    }

    fn record(
        &mut self,
        writer: Type<'_>,
        reader: Type<'_>,
    ) -> std::result::Result<Op, LimitPassed> {
        let sources = self.resolver.sources(writer, reader);
        let is_in_order = writer.fields().len() == sources.len()
            && sources.iter().enumerate().all(|(at, from)| from.map(Field::position) == Some(at));
        if is_in_order {
            return Ok(Op::Record(self.written_fields(writer, reader)));
        }
        let mut read = Vec::new();
        for (field, source) in reader.fields().zip(&sources) {
            let mut text = key(field.position(), field.name());
            if source.is_none()
                && let Err(reason) = self.print_default(field, &mut text)?
            {
                self.raised().clear();
                return Ok(Op::Fail(reason));
            }
            read.push((text, source.map(Field::position)));
        }
        // Printing the defaults raised these, but they hold only for data that needs this record.
        let warnings = std::mem::take(&mut *self.raised()).into_iter().collect();
        let written = self.written_fields(writer, reader);
        Ok(Op::Rearranged(Box::new(Rearranged { written, read, warnings })))
    }

    fn written_fields(&mut self, writer: Type<'_>, reader: Type<'_>) -> Vec<FieldOp> {
        let written = writer.fields().map(|field| match self.resolver.target(field, reader) {
            Some(target) => {
                FieldOp::new(target, self.request(Request::Resolve(field.ty().id, target.ty().id)))
            }
            None => FieldOp::new(field, self.request(Request::Skip(field.ty().id))),
        });
        written.collect()
    }

    /// The inner error says why the reader has no value for this field.
    fn print_default(
        &mut self,
        field: Field<'_>,
        out: &mut Vec<u8>,
    ) -> std::result::Result<std::result::Result<(), String>, LimitPassed> {
        let name = field.name();
        let unfit = |misfit: &Misfit<'_>| {
            format!("the reader's default for `{name}` is no value of its type: {misfit}")
        };
        let bytes = match default_value(field) {
            None => {
                return Ok(Err(format!(
                    "the data has no field `{name}`, and the reader has no default for it"
                )));
            }
            Some(Err(misfit)) => return Ok(Err(unfit(&misfit))),
            Some(Ok(DefaultValue { bent: Some(misfit), bytes })) => {
                let id = self.warning(format!(
                    "{}. Java reads it as another value, which is the one shown",
                    unfit(&misfit)
                ));
                self.raised().insert(id);
                bytes
            }
            Some(Ok(value)) => value.bytes,
        };
        // Only the default's own type is compiled now; other work waits, so that this never nests.
        let waiting = std::mem::take(&mut self.pending);
        let op = self.request(Request::Default(field.ty().id));
        self.compile_pending()?;
        self.pending = waiting;
        self.resolver.budget.spend(bytes.len() / 8)?;
        let printed = datum::decode(self, op, &bytes, out);
        Ok(printed.map(drop).map_err(|fault| {
            format!("the reader's default for `{name}` is unusable: {}", fault.problem)
        }))
    }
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
    let read = |(symbol, is_shared): (&str, bool)| {
        let Some(known) = is_shared.then_some(symbol).or(reader.default_symbol()) else {
            return Err(format!("the reader's `{}` has no symbol `{symbol}`", reader.short_name()));
        };
        text.clear();
        json_text::string(&mut text, known.as_bytes());
        Ok(Literal::new(&text))
    };
    Op::Enum(writer.symbols_in(reader).map(read).collect())
}
