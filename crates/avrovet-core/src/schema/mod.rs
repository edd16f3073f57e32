//! From JSON to a graph of types.

mod bundle;
mod canonical;
pub(crate) mod editor;
pub(crate) mod equality;
pub(crate) mod fault;
mod graph;
mod kind;
mod logical;
pub(crate) mod matching;
mod meaning;
pub(crate) mod messages;
pub(crate) mod name;
mod parse;
mod part;
pub(crate) mod route;
mod shape;
pub(crate) mod shared;
mod signature;
mod types;
mod view;

use std::fmt;
use std::sync::Arc;

pub use canonical::Fingerprints;
pub use fault::Target;
pub(crate) use fault::{Dialect, Fault, Parsers};
pub(crate) use graph::{FieldId, TypeId};
pub(crate) use kind::Kind;
pub(crate) use logical::{LOGICAL_NAMES, Logical, Unit};
pub(crate) use meaning::{Annotation, Meaning, MeaningChange};
pub(crate) use parse::java_double;
pub(crate) use part::Part;
pub use shared::SharedTypes;
pub(crate) use types::{Field, Properties, Type};
pub use view::{FieldView, TypeKind, TypeView};

use crate::error::{Error, Result};
use crate::source::Source;
use graph::{FoundLater, Graph};

/// A parsed schema. Cloning is cheap.
#[derive(Clone)]
pub struct Schema {
    graph: Arc<Graph>,
    /// If it is only a part of the graph, the types in use there.
    part: Option<Arc<Vec<TypeId>>>,
}

impl Schema {
    /// Parses as leniently as a registry parses what it has stored: names and defaults go
    /// unchecked. [`Subject::validate`](crate::Subject::validate) judges a new schema.
    ///
    /// ```
    /// use avrovet_core::{Schema, Source};
    ///
    /// let schema = Schema::parse(&Source::new("id.avsc", r#"{"type": "int", "doc": "An id"}"#))?;
    /// assert_eq!(schema.canonical_form(), r#""int""#);
    /// assert_eq!(schema.fingerprints().crc64(), 0x7275_d51a_3f39_5c8f);
    /// # Ok::<(), avrovet_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no parser would accept it, or if it is past a limit.
    pub fn parse(source: &Source) -> Result<Self> {
        Self::parse_with(source, &SharedTypes::default())
    }

    /// Like [`Self::parse`], with names that the file does not define taken from `shared`.
    ///
    /// # Errors
    /// If no parser would accept it, or if it is past a limit.
    pub fn parse_with(source: &Source, shared: &SharedTypes) -> Result<Self> {
        let schema = Self::with_faults(source, shared, Dialect::Avro12)?;
        if schema.is_usable() {
            return Ok(schema);
        }
        let fatal = schema.faults().iter().filter(|fault| fault.refused_by.has(Parsers::STORED));
        Err(Error::unparsable(
            fatal.map(|fault| fault.finding(&schema, Target::Portable)).collect(),
        ))
    }

    /// Whatever could be made of the text. Fails only at a limit.
    pub(crate) fn with_faults(
        source: &Source,
        shared: &SharedTypes,
        dialect: Dialect,
    ) -> Result<Self> {
        parse::parse(source, shared, dialect)
    }

    /// The same text as the other line of Java releases binds its names.
    pub(crate) fn in_dialect(&self, dialect: Dialect) -> Result<Self> {
        match self.graph.bound_as {
            Some(bound) if bound != dialect => {
                Self::with_faults(self.source(), &self.graph.shared, dialect)
            }
            _ => Ok(self.clone()),
        }
    }

    /// What makes this very schema again, and holds none of it meanwhile.
    pub(crate) fn recipe(&self) -> impl Fn() -> Result<Self> + Send + Sync + 'static {
        let (source, shared) = (self.source().for_parsing(), self.graph.shared.clone());
        let dialect = self.graph.bound_as.unwrap_or(Dialect::Avro12);
        move || Self::with_faults(&source, &shared, dialect)
    }

    /// The same text as this target binds its names. That differs only under `ambiguous-binding`.
    ///
    /// # Errors
    /// If it is then past a limit.
    pub fn as_parsed_by(&self, target: Target) -> Result<Self> {
        self.in_dialect(target.dialect())
    }

    /// The text that it was parsed from.
    pub fn source(&self) -> &Source {
        &self.graph.sources[0]
    }

    /// The full name of the top-level type, if that is a record, enum or fixed.
    pub fn name(&self) -> Option<&str> {
        self.root().is_named().then(|| self.root().full_name())
    }

    /// Its top-level type, from which all the others can be read.
    pub fn view(&self) -> TypeView<'_> {
        TypeView(self.root())
    }

    /// Its own text, then each that it takes a type from.
    pub fn sources(&self) -> &[Source] {
        &self.graph.sources
    }

    /// `None` for a part of a graph, whose faults are not those of the whole.
    pub(crate) fn found_later(&self) -> Option<&FoundLater> {
        self.part.is_none().then_some(&self.graph.found_later)
    }

    pub(crate) fn is_self_contained(&self) -> bool {
        self.graph.sources.len() == 1
    }

    /// The Parsing Canonical Form of the specification.
    pub fn canonical_form(&self) -> String {
        canonical::form(self)
    }

    /// Digests of the canonical form. None of them is a registry's schema id.
    pub fn fingerprints(&self) -> Fingerprints {
        Fingerprints::of(&self.canonical_form())
    }

    /// One line of JSON that needs no other file, with docs, defaults and all other attributes.
    pub fn bundle(&self) -> String {
        bundle::print(self.root(), |_| false)
    }

    /// The same for people to read, with a line break at its end.
    pub fn bundle_indented(&self) -> String {
        // serde_json would round a long number in a default.
        format!(
            "{}\n",
            jsonformat::format(&self.bundle(), jsonformat::Indentation::TwoSpace).trim_end()
        )
    }

    /// Whether a registry takes the two for one and the same schema.
    pub fn is_identical(&self, other: &Self) -> bool {
        self.reachable().len() == other.reachable().len()
            && (self.has_texts_of(other)
                || equality::same(self.root(), other.root(), equality::Sameness::Registry))
    }

    pub(crate) fn has_texts_of(&self, other: &Self) -> bool {
        self.sources().iter().map(Source::text).eq(other.sources().iter().map(Source::text))
    }

    /// Whether it defines or uses a type of this full name.
    pub fn has_type(&self, full_name: &str) -> bool {
        self.named(full_name).is_some()
    }

    /// Whether Java takes the two types of this full name for one. `None` unless both schemas have it.
    pub fn has_same_type(&self, other: &Self, full_name: &str) -> Option<bool> {
        Some(equality::same(
            self.named(full_name)?,
            other.named(full_name)?,
            equality::Sameness::Java,
        ))
    }

    pub(crate) fn is_identical_apart_from_java_string(&self, other: &Self) -> bool {
        let sameness = equality::Sameness::RegistryApartFromJavaString;
        self.reachable().len() == other.reachable().len()
            && equality::same(self.root(), other.root(), sameness)
    }

    /// Whether this top-level type is now defined, as it was, in the file of `after`. `before` is
    /// that schema as it was, if it existed.
    pub fn has_moved_into(&self, before: Option<&Self>, after: &Self) -> bool {
        let Some(name) = self.name() else { return false };
        let is_defined_in = |schema: &Self| {
            schema.named(name).is_some_and(|ty| ty.source().file().is(schema.source().file()))
        };
        let is_same = |ty| equality::same(self.root(), ty, equality::Sameness::Registry);
        is_defined_in(after)
            && !before.is_some_and(is_defined_in)
            && after.named(name).is_some_and(is_same)
    }

    /// Whether its file, or the registry subject that it came from, is named as a key's is.
    pub(crate) fn is_named_as_key(&self) -> bool {
        let file = self.source().name().rsplit('/').next().unwrap_or_default();
        file.rsplit_once(['.', '@']).map_or(file, |(stem, _)| stem).ends_with("-key")
    }

    /// Whether Java 1.11, Java 1.12 and both registries all refuse it as a new schema, even without
    /// looking at its defaults. An illegal name is such a fault.
    pub fn is_refused_by_all(&self) -> bool {
        self.faults().iter().any(|fault| fault.refused_by.has(Parsers::NEW))
    }

    pub(crate) fn is_usable(&self) -> bool {
        !self.faults().iter().any(|fault| fault.refused_by.has(Parsers::STORED))
    }

    pub(crate) fn faults(&self) -> &[Fault] {
        &self.graph.faults
    }

    pub(crate) fn root(&self) -> Type<'_> {
        self.get(self.reachable()[0])
    }

    fn reachable(&self) -> &[TypeId] {
        self.part.as_deref().unwrap_or(&self.graph.reachable)
    }

    /// One of its types as a schema of its own, in which all keep their ids and paths.
    pub(crate) fn rooted_at(&self, root: Type<'_>) -> Self {
        let mut seen = foldhash::HashSet::default();
        let mut reachable = Vec::new();
        let mut pending = vec![root];
        while let Some(ty) = pending.pop() {
            if seen.insert(ty.id) {
                reachable.push(ty.id);
                pending.extend(ty.inner().rev());
            }
        }
        Self { graph: Arc::clone(&self.graph), part: Some(Arc::new(reachable)) }
    }

    pub(crate) fn get(&self, id: TypeId) -> Type<'_> {
        Type::new(&self.graph, id)
    }

    pub(crate) fn field(&self, id: FieldId) -> Field<'_> {
        Field::new(&self.graph, id)
    }

    pub(crate) fn named(&self, full_name: &str) -> Option<Type<'_>> {
        self.graph.by_name.get(full_name).map(|&id| self.get(id))
    }

    /// Every type in use, once, in the order in which a walk from the root first meets them.
    pub(crate) fn types(&self) -> impl Iterator<Item = Type<'_>> {
        self.reachable().iter().map(|&id| self.get(id))
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = Field<'_>> {
        self.types().flat_map(Type::fields)
    }

    /// One more than the highest type id.
    pub(crate) fn type_count(&self) -> usize {
        self.graph.types.len()
    }

    pub(crate) fn is_recursive(&self) -> bool {
        self.graph.is_recursive
    }

    /// Whether it has an enum without symbols or a union without branches.
    pub(crate) fn has_empty_choice(&self) -> bool {
        self.graph.has_empty_choice
    }

    pub(crate) fn has_field_aliases(&self) -> bool {
        !self.graph.field_aliases.is_empty()
    }

    pub(crate) fn has_aliases(&self) -> bool {
        self.has_field_aliases() || self.graph.has_type_aliases
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Schema").field(&self.source().name()).finish()
    }
}
