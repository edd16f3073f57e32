//! Bytes that do not fit their schema, and would fit one that is much like it.

use super::datum;
use super::fault::{Fault, Problem};
use super::plan::Plan;
use crate::hint::{Hint, HintedText, hinted};
use crate::schema::{Kind, Schema, Type};
use crate::value::JsonStyle;

/// A datum in the binary encoding, and the schema that it does not fit.
pub(super) struct Misfit<'a> {
    writer: &'a Schema,
    plan: Plan,
    bytes: &'a [u8],
}

impl<'a> Misfit<'a> {
    pub(super) fn new(writer: &'a Schema, bytes: &'a [u8]) -> Option<Self> {
        Some(Self { writer, plan: Plan::new(writer, None, JsonStyle::Avro.into()).ok()?, bytes })
    }

    /// Whether the bytes fit as far as they go.
    pub(super) fn is_cut_short(&mut self) -> bool {
        let read = self.read(self.writer.root(), self.bytes);
        matches!(read, Some(Err(fault)) if matches!(fault.problem, Problem::Truncated(_)))
    }

    /// What else the bytes fit, as a sentence.
    pub(super) fn explanation(mut self) -> Option<HintedText> {
        self.before_defaults().or_else(|| self.without_index()).or_else(|| self.behind_index())
    }

    fn read(&mut self, ty: Type<'_>, bytes: &[u8]) -> Option<Result<usize, Box<Fault>>> {
        let op = self.plan.entry(ty.id, ty.id).ok()?;
        Some(datum::decode(&self.plan.program, op, bytes, &mut Vec::new()))
    }

    fn fits(&mut self, ty: Type<'_>, bytes: &[u8]) -> bool {
        matches!(self.read(ty, bytes), Some(Ok(length)) if length == bytes.len())
    }

    /// People take a default for a value that may be left out of the bytes.
    fn before_defaults(&mut self) -> Option<HintedText> {
        let mut rest = self.bytes;
        let mut fields = self.writer.root().fields().peekable();
        while !rest.is_empty() {
            rest = &rest[self.read(fields.next()?.ty(), rest)?.ok()?..];
        }
        let first = fields.peek().filter(|_| !self.bytes.is_empty())?.name();
        fields.all(|field| field.has_default()).then(|| {
            let lead = format!(
                "The data ends just before `{first}`, and from there on each field has a default, so an older version may have written it. A default helps only a reader that knows the writer's schema: "
            );
            hinted(lead, Hint::GiveOlderWriter)
        })
    }

    fn without_index(&mut self) -> Option<HintedText> {
        let root = Some(self.writer.root()).filter(|root| root.is(Kind::Union))?;
        let bytes = self.bytes;
        let branch = root.branches().find(|&ty| ty.is(Kind::Record) && self.fits(ty, bytes))?;
        let text = format!(
            "The bytes fit the record `{}` without the union's index: decode them with that record alone",
            branch.short_name()
        );
        Some(text.into())
    }

    fn behind_index(&mut self) -> Option<HintedText> {
        let root = Some(self.writer.root()).filter(|root| root.is(Kind::Record))?;
        let name = root.short_name();
        let (union, rest) = match self.bytes {
            [0, rest @ ..] => (format!("[{name}, null]"), rest),
            [2, rest @ ..] => (format!("[null, {name}]"), rest),
            _ => return None,
        };
        self.fits(root, rest).then(|| {
            format!("After their first byte, the bytes fit the record: they may be of the union `{union}`, as Spark writes a nullable column").into()
        })
    }
}
