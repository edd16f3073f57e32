//! One change, and the words for it.

use serde::Serialize;

use crate::finding::words::vocabulary;
use crate::finding::{Direction, Location};

/// One difference between two schemas.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Change {
    pub(crate) kind: ChangeKind,
    pub(crate) path: String,
    pub(crate) message: String,
    pub(crate) breaks: Vec<Direction>,
    pub(crate) impact: Impact,
    /// What it does to consumers.
    pub(crate) effects: Vec<String>,
    pub(crate) old_location: Option<Location>,
    pub(crate) new_location: Option<Location>,
    /// In a diff of folders, the schema that it was first met in.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(crate) file: Option<String>,
    /// For a symbol that comes or goes, the enum's short name and the symbol.
    #[serde(skip)]
    pub(crate) symbol: Option<Box<(String, String)>>,
}

impl Change {
    pub(super) fn new(
        kind: ChangeKind,
        path: String,
        message: String,
        old: Option<Location>,
        new: Option<Location>,
    ) -> Self {
        let breaks = Vec::new();
        let effects = Vec::new();
        Self {
            kind,
            path,
            message,
            breaks,
            impact: kind.least_impact(),
            effects,
            old_location: old,
            new_location: new,
            file: None,
            symbol: None,
        }
    }

    /// What sort of change it is.
    pub fn kind(&self) -> ChangeKind {
        self.kind
    }

    /// The names that lead to it, such as `Customer.address.zip`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The change in words.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The directions in which the registry refuses it.
    pub fn breaks(&self) -> &[Direction] {
        &self.breaks
    }

    /// How much it matters.
    pub fn impact(&self) -> Impact {
        self.impact
    }

    /// What it does to consumers.
    pub fn effects(&self) -> &[String] {
        &self.effects
    }

    /// Where it is in the old schema.
    pub fn old_location(&self) -> Option<&Location> {
        self.old_location.as_ref()
    }

    /// Where it is in the new schema.
    pub fn new_location(&self) -> Option<&Location> {
        self.new_location.as_ref()
    }

    /// In a diff of folders, the schema that it was first met in.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    pub(crate) fn location(&self) -> Option<&Location> {
        self.new_location.as_ref().or(self.old_location.as_ref())
    }
}

vocabulary! {
    /// How much a change matters. Greater is worse.
    #[derive(PartialOrd, Ord)]
    Impact, "impact" {
        /// Nobody is affected.
        Safe = "safe",
        /// Data is fine, but generated code or a pinned full name is not.
        Code = "code",
        /// The registry passes it, but reads throw, lose a value or change its meaning.
        Unsafe = "unsafe",
        /// The registry refuses it in some direction.
        Breaking = "breaking",
    }
}

vocabulary! {
    /// Who must get the new schema first.
    Deployment, "deployment order" {
        /// Each schema reads the other's data.
        Either = "either",
        /// Only the new schema reads both.
        ConsumersFirst = "consumers-first",
        /// Only the old schema reads both.
        ProducersFirst = "producers-first",
        /// Neither reads the other's data.
        Neither = "neither",
    }
}

vocabulary! {
    /// The sorts of change.
    ChangeKind, "kind of change" {
        /// A record gains a field.
        FieldAdded = "field-added",
        /// A record loses a field.
        FieldRemoved = "field-removed",
        /// A field has a new name, joined to the old one by an alias.
        FieldRenamed = "field-renamed",
        /// A record's fields are in another order.
        FieldsReordered = "fields-reordered",
        /// A type is replaced by another.
        TypeChanged = "type-changed",
        /// A type is replaced by one that it can be promoted to.
        TypePromoted = "type-promoted",
        /// A record, enum or fixed has a new short name.
        TypeRenamed = "type-renamed",
        /// A record, enum or fixed has a new namespace.
        NamespaceMoved = "namespace-moved",
        /// A type becomes a branch of a union.
        UnionWrapped = "union-wrapped",
        /// A union is replaced by one of its branches.
        UnionUnwrapped = "union-unwrapped",
        /// A union gains a branch.
        BranchAdded = "branch-added",
        /// A union loses a branch.
        BranchRemoved = "branch-removed",
        /// A union's branches are in another order.
        BranchesReordered = "branches-reordered",
        /// An enum gains a symbol.
        SymbolAdded = "symbol-added",
        /// An enum loses a symbol.
        SymbolRemoved = "symbol-removed",
        /// An enum's symbols are in another order.
        SymbolsReordered = "symbols-reordered",
        /// A fixed has another size.
        SizeChanged = "size-changed",
        /// A field or an enum gains a default.
        DefaultAdded = "default-added",
        /// A field or an enum loses its default.
        DefaultRemoved = "default-removed",
        /// A field or an enum has another default.
        DefaultChanged = "default-changed",
        /// A logical type is added, removed or replaced.
        LogicalTypeChanged = "logical-type-changed",
        /// Aliases are added or removed.
        AliasesChanged = "aliases-changed",
        /// A field has another sort order.
        OrderChanged = "order-changed",
        /// A doc is added, removed or rewritten.
        DocChanged = "doc-changed",
        /// Any other attribute is added, removed or replaced.
        PropertyChanged = "property-changed",
        /// The registry refuses the pair, though no edit explains why.
        CheckerQuirk = "checker-quirk",
        /// Java's reader goes wrong on the pair, though no edit explains why.
        ReaderQuirk = "reader-quirk",
        /// The generated Java classes no longer work, at a place that has not changed itself.
        ClassBroken = "class-broken",
        /// Only the new folder has this schema.
        SchemaAdded = "schema-added",
        /// Only the old folder has this schema.
        SchemaRemoved = "schema-removed",
        /// The new schema has a fault for which a registry refuses it, and which the old one lacks.
        SchemaInvalid = "schema-invalid",
        /// A protocol gains a message.
        MessageAdded = "message-added",
        /// A protocol loses a message.
        MessageRemoved = "message-removed",
        /// A message becomes one-way, or stops being so.
        OneWayChanged = "one-way-changed",
    }
}

impl ChangeKind {
    /// Its impact if no read is affected.
    fn least_impact(self) -> Impact {
        use ChangeKind::*;
        match self {
            FieldRemoved | FieldRenamed | TypeChanged | TypePromoted | TypeRenamed
            | NamespaceMoved | SymbolRemoved | LogicalTypeChanged | SchemaRemoved | ClassBroken => {
                Impact::Code
            }
            SchemaInvalid => Impact::Breaking,
            _ => Impact::Safe,
        }
    }
}
