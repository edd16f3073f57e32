//! A field of a record, as a reference into its schema that is cheap to copy.

use std::borrow::Cow;

use compact_str::CompactString;

use super::graph::{FieldData, Graph};
use super::{FieldId, Properties, Type};
use crate::source::{Node, Span};

#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    graph: &'a Graph,
    data: &'a FieldData,
    pub(crate) id: FieldId,
}

impl<'a> Field<'a> {
    pub(super) fn new(graph: &'a Graph, id: FieldId) -> Self {
        Self { graph, data: &graph.fields[id.0 as usize], id }
    }

    pub(crate) fn name(self) -> &'a str {
        &self.data.name
    }

    pub(crate) fn ty(self) -> Type<'a> {
        Type::new(self.graph, self.data.type_id)
    }

    pub(crate) fn record(self) -> Type<'a> {
        Type::new(self.graph, self.data.record)
    }

    pub(crate) fn position(self) -> usize {
        (self.id.0 - self.record().first_field()) as usize
    }

    /// Each once.
    pub(crate) fn aliases(self) -> &'a [CompactString] {
        if self.data.has_aliases { &self.graph.field_aliases[&self.id] } else { &[] }
    }

    /// Whether both have the same primitive type, or the same union of them: most fields, and quick to tell.
    #[inline]
    pub(crate) fn has_plain_type_of(self, other: Field<'_>) -> bool {
        self.data.plain_type != 0 && self.data.plain_type == other.data.plain_type
    }

    /// Whether its default is `null`, and its first branch too: the one default that is beyond doubt.
    pub(crate) fn has_null_default(self) -> bool {
        self.data.has_null_default
    }

    pub(crate) fn has_default(self) -> bool {
        self.data.default != 0
    }

    pub(crate) fn default(self) -> Option<Node<'a>> {
        self.has_default().then(|| self.record().source().node(self.data.default))
    }

    pub(crate) fn node(self) -> Node<'a> {
        self.record().source().node(self.data.node)
    }

    /// Of the member `key`, or else of the whole field.
    pub(crate) fn span_at(self, key: &str) -> Span {
        self.record().span_of(self.node().get(key).unwrap_or(self.node()))
    }

    pub(crate) fn span(self) -> Span {
        self.span_at("name")
    }

    pub(crate) fn doc(self) -> Option<Cow<'a, str>> {
        self.node().get_str("doc")
    }

    /// In lower case.
    pub(crate) fn order(self) -> String {
        self.node().get_str("order").map_or("ascending".into(), |order| order.to_lowercase())
    }

    pub(crate) fn properties(self) -> Properties<'a> {
        if !self.data.has_properties {
            return Properties::new();
        }
        let is_reserved =
            |key: &str| matches!(key, "name" | "type" | "default" | "doc" | "order" | "aliases");
        self.node().members().filter(|(key, _)| !is_reserved(key)).collect()
    }

    pub(crate) fn path(self) -> String {
        format!("{}.{}", self.record().path(), self.name())
    }
}
