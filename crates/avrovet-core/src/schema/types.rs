//! A type and a field, each as a reference into its schema that is cheap to copy.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use compact_str::CompactString;

use super::graph::{FieldData, Graph, NamedData, Shape, TypeData};
use super::{FieldId, Kind, Logical, TypeId, name};
use crate::source::words::list;
use crate::source::{Node, Source, Span};

#[derive(Clone, Copy)]
pub(crate) struct Type<'a> {
    graph: &'a Graph,
    data: &'a TypeData,
    pub(crate) id: TypeId,
}

pub(crate) type Properties<'a> = BTreeMap<Cow<'a, str>, Node<'a>>;

impl<'a> Type<'a> {
    pub(super) fn new(graph: &'a Graph, id: TypeId) -> Self {
        Self { graph, data: &graph.types[id.index()], id }
    }

    fn named(self) -> &'a NamedData {
        &self.graph.named[self.data.named as usize]
    }

    pub(crate) fn kind(self) -> Kind {
        self.data.kind
    }

    pub(crate) fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    pub(crate) fn is_named(self) -> bool {
        self.kind().is_named()
    }

    /// `None` also where Java ignores the annotation.
    pub(crate) fn logical(self) -> Option<Logical> {
        self.data.logical
    }

    /// For a type without a name, its kind: what a union calls the branch.
    pub(crate) fn full_name(self) -> &'a str {
        if self.is_named() { &self.named().full_name } else { self.kind().word() }
    }

    pub(crate) fn short_name(self) -> &'a str {
        &self.full_name()[self.named().short_name_start..]
    }

    pub(crate) fn namespace(self) -> &'a str {
        name::split(self.full_name()).0
    }

    /// Full names.
    pub(crate) fn aliases(self) -> &'a [CompactString] {
        &self.named().aliases
    }

    pub(crate) fn has_alias(self, full_name: &str) -> bool {
        self.aliases().iter().any(|alias| alias == full_name)
    }

    pub(crate) fn size(self) -> usize {
        self.named().size
    }

    pub(crate) fn symbols(self) -> &'a [CompactString] {
        &self.named().symbols
    }

    pub(crate) fn symbol_position(self, symbol: &str) -> Option<usize> {
        let symbols = self.symbols();
        self.named().members.find(symbol, symbols.len(), |at| &symbols[at])
    }

    pub(crate) fn default_symbol(self) -> Option<&'a str> {
        self.named().default_symbol.map(|at| self.symbols()[at].as_str())
    }

    pub(crate) fn fields(
        self,
    ) -> impl ExactSizeIterator<Item = Field<'a>> + DoubleEndedIterator + Clone {
        let count = if self.is(Kind::Record) { self.data.count } else { 0 };
        (0..count as usize).map(move |position| self.field_at(position))
    }

    pub(super) fn first_field(self) -> u32 {
        self.data.first
    }

    pub(crate) fn field_at(self, position: usize) -> Field<'a> {
        Field::new(self.graph, FieldId(self.data.first + position as u32))
    }

    pub(crate) fn field(self, name: &str) -> Option<Field<'a>> {
        if !self.is(Kind::Record) {
            return None;
        }
        let found =
            self.named().members.find(name, self.fields().len(), |at| self.field_at(at).name());
        found.map(|position| self.field_at(position))
    }

    /// Like [`Self::field`], but tries the position first: most fields do not move.
    #[inline]
    pub(crate) fn field_near(self, name: &str, position: usize) -> Option<Field<'a>> {
        let same_place = (position < self.fields().len()).then(|| self.field_at(position));
        same_place.filter(|field| field.name() == name).or_else(|| self.field(name))
    }

    pub(crate) fn child(self, position: usize) -> Self {
        Self::new(self.graph, self.graph.children[self.data.first as usize + position])
    }

    /// The items of an array, or the values of a map.
    pub(crate) fn item(self) -> Self {
        self.child(0)
    }

    pub(crate) fn branches(
        self,
    ) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        let count = if self.is(Kind::Union) { self.data.count } else { 0 };
        (0..count as usize).map(move |position| self.child(position))
    }

    /// The branches of a union; any other type counts as its own only branch.
    pub(crate) fn alternatives(self) -> impl Iterator<Item = Self> + Clone {
        self.branches().chain((!self.is(Kind::Union)).then_some(self))
    }

    /// The types directly inside this one.
    pub(crate) fn inner(self) -> impl DoubleEndedIterator<Item = Self> {
        let count = if self.is(Kind::Record) { 0 } else { self.data.count as usize };
        self.fields().map(Field::ty).chain((0..count).map(move |position| self.child(position)))
    }

    /// The branches, in order, that may have `name` as full name, short name or alias; `""` stands
    /// for those without a name. Others may be among them, but never many.
    pub(crate) fn branches_called(
        self,
        name: &str,
    ) -> impl DoubleEndedIterator<Item = (usize, Self)> + use<'a> {
        let index = self.graph.wide_unions.get(&self.id);
        let listed =
            index.and_then(|index| index.get(name)).into_iter().flatten().map(|&at| at as usize);
        let all = 0..if index.is_some() { 0 } else { self.branches().len() };
        listed.chain(all).map(move |position| (position, self.child(position)))
    }

    /// The branch of this kind and full name.
    pub(crate) fn branch(self, kind: Kind, full_name: &str) -> Option<(usize, Self)> {
        let key = if kind.is_named() { full_name } else { "" };
        self.branches_called(key).find(|(_, branch)| {
            branch.is(kind) && (!kind.is_named() || branch.full_name() == full_name)
        })
    }

    pub(crate) fn null_position(self) -> Option<usize> {
        self.branch(Kind::Null, "").map(|(position, _)| position)
    }

    pub(crate) fn source(self) -> &'a Source {
        &self.graph.sources[self.data.source as usize]
    }

    pub(crate) fn node(self) -> Node<'a> {
        self.source().node(self.data.node)
    }

    pub(crate) fn span_of(self, node: Node<'_>) -> Span {
        self.source().span(node.range())
    }

    /// Of the member `key`, or else of the name, or else of the whole type.
    pub(crate) fn span_at(self, key: &str) -> Span {
        let name = || self.node().get("name").filter(|_| self.is_named());
        self.span_of(self.node().get(key).or_else(name).unwrap_or(self.node()))
    }

    pub(crate) fn span(self) -> Span {
        self.span_at("")
    }

    pub(crate) fn doc(self) -> Option<Cow<'a, str>> {
        self.node().get_str("doc").filter(|_| self.is_named())
    }

    pub(super) fn shape(self) -> Shape {
        self.data.shape
    }

    pub(super) fn is_among_type_aliases(self) -> bool {
        self.graph.has_type_aliases
    }

    pub(super) fn has_connect_name(self) -> bool {
        self.data.has_connect_name
    }

    pub(crate) fn has_properties(self) -> bool {
        self.data.has_properties
    }

    pub(crate) fn properties(self) -> Properties<'a> {
        if !self.has_properties() {
            return Properties::new();
        }
        self.node().members().filter(|(key, _)| !self.kind().reserves(key)).collect()
    }

    /// The field in whose type this one is written.
    pub(crate) fn parent(self) -> Option<Field<'a>> {
        self.data.parent.map(|id| Field::new(self.graph, id))
    }

    /// The names that lead to its definition.
    pub(crate) fn path(self) -> String {
        let mut names = Vec::new();
        let mut current = self;
        // In a protocol, as in IDL, it does not count where a type happens to be defined.
        let starts_path = |ty: Self| {
            ty.is_named() && ty.source().declaration_kind().is_some() && !ty.is_message_record()
        };
        while let Some(field) = current.parent().filter(|_| !starts_path(current)) {
            if current.data.has_rivals {
                names.push(current.short_name());
            }
            names.push(field.name());
            current = field.record();
        }
        names.push(current.short_name().trim_end_matches(if current.is_message_record() {
            &['(', ')'][..]
        } else {
            &[]
        }));
        names.reverse();
        names.join(".")
    }

    /// As [`fmt::Display`] does, in backticks and with full names.
    pub(crate) fn in_full(self) -> String {
        format!("`{self:#}`")
    }
}

/// The type in a few words: `null or string`, `array of Item`, `long (timestamp-millis)`.
impl fmt::Display for Type<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 5;
        let in_full = formatter.alternate();
        let inner =
            |inner: Type<'_>| if in_full { format!("{inner:#}") } else { inner.to_string() };
        match self.kind() {
            Kind::Array | Kind::Map if self.item().is(Kind::Union) => {
                write!(formatter, "{} of ({})", self.kind().word(), inner(self.item()))
            }
            Kind::Array | Kind::Map => {
                write!(formatter, "{} of {}", self.kind().word(), inner(self.item()))
            }
            Kind::Union if self.branches().len() < 2 => {
                write!(formatter, "[{}]", list(self.branches().map(inner), "or"))
            }
            Kind::Union => {
                let more = self.branches().len().saturating_sub(SHOWN);
                let rest = (more > 0).then(|| format!("{more} more"));
                formatter.write_str(&list(self.branches().take(SHOWN).map(inner).chain(rest), "or"))
            }
            kind => {
                if kind.is_named() {
                    write!(formatter, "{} ", kind.word())?;
                }
                formatter.write_str(if in_full { self.full_name() } else { self.short_name() })?;
                self.logical().map_or(Ok(()), |logical| write!(formatter, " ({logical})"))
            }
        }
    }
}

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
