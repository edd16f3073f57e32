//! A protocol's messages as one schema: a union with a record for each, so that they have a history
//! as any schema does.
//!
//! The record of `place` is called `place()`. Its fields are `request`, a record of the parameters,
//! `response` and `errors`.

use std::ops::Range;

use super::{Field, Kind, Schema, Type};
use crate::source::{DeclarationKind, DeclarationWriter, Span, quote};

/// What a client or a server writes in one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Payload {
    Request,
    Response,
    Errors,
}

impl Payload {
    pub(crate) const ALL: [Self; 3] = [Self::Request, Self::Response, Self::Errors];
}

#[derive(Clone, Copy)]
pub(crate) struct Message<'a>(pub(crate) Type<'a>);

impl<'a> Message<'a> {
    pub(crate) fn name(self) -> String {
        self.0.path()
    }

    pub(crate) fn is_one_way(self) -> bool {
        self.0.node().get("one-way").is_some()
    }

    pub(crate) fn one_way_span(self) -> Span {
        self.0.span_at("one-way")
    }

    pub(crate) fn field(self, payload: Payload) -> Field<'a> {
        self.0.field_at(payload as usize)
    }
}

impl Schema {
    pub(crate) fn is_protocol(&self) -> bool {
        self.source().declaration_kind() == Some(DeclarationKind::Protocol)
    }

    pub(crate) fn messages(&self) -> impl Iterator<Item = Message<'_>> {
        self.root().branches().filter(|branch| branch.is_message_record()).map(Message)
    }

    /// This protocol's message of the same name.
    pub(crate) fn message_like(&self, other: Message<'_>) -> Option<Message<'_>> {
        self.root().branch(Kind::Record, other.0.full_name()).map(|(_, record)| Message(record))
    }
}

impl Type<'_> {
    /// Whether it stands for a message or a request, and is no type that anyone has written.
    pub(crate) fn is_message_record(self) -> bool {
        self.is(Kind::Record) && self.source().is_message_record(self.full_name())
    }
}

/// Up to the array of parameters. `name_range` is where the file has the message's name.
pub(crate) fn write_start(out: &mut DeclarationWriter, name: &str, name_range: Range<usize>) {
    // A dot would start a namespace.
    let name = name.replace('.', "·");
    let record = |name: String| format!(r#"{{"type":"record","name":{},"fields":"#, quote(&name));
    let start = record(format!("{name}()")) + r#"[{"name":"request","type":"#;
    out.push_from(&(start + &record(format!("{name}(request)"))), name_range);
}

pub(crate) fn write_after_parameters(out: &mut DeclarationWriter, name_range: Range<usize>) {
    out.push_from(r#"}},{"name":"response","type":"#, name_range);
}

/// Any call can end in an error that is only a string.
pub(crate) fn write_after_response(out: &mut DeclarationWriter, errors_range: Range<usize>) {
    out.push_from(r#"},{"name":"errors","type":["string""#, errors_range);
}

/// The record is left open, for its doc.
pub(crate) fn write_after_errors(out: &mut DeclarationWriter, one_way: Option<Range<usize>>) {
    out.push("]}]");
    if let Some(range) = one_way {
        out.push_from(r#","one-way":true"#, range);
    }
}
