//! Changes to the attributes of two paired types or fields. A respelling is none.

use std::collections::BTreeSet;

use compact_str::CompactString;

use super::anchors::{Anchor, AnchoredChanges};
use super::{ChangeKind, Impact};
use crate::schema::{Annotation, Field, Logical, MeaningChange, Properties, Type};
use crate::source::words::{differing_excerpts, list, names};
use crate::source::{Node, Span};
use crate::value::default_value;

/// Notes changes to one pair.
struct Notes<'a> {
    found: &'a mut AnchoredChanges,
    path: &'a dyn Fn() -> String,
    spans: &'a dyn Fn(&str) -> (Span, Span),
}

pub(super) fn of_type(old: Type<'_>, new: Type<'_>, found: &mut AnchoredChanges) {
    let mut notes =
        Notes { found, path: &|| new.path(), spans: &|key| (old.span_at(key), new.span_at(key)) };
    let kind = new.kind().word();
    let content = [Anchor::Content(old.id, new.id)];
    if old.full_name() != new.full_name() {
        let from = old.full_name();
        let to = new.full_name();
        let how = if new.has_alias(from) { "with" } else { "without" };
        let change = if old.short_name() == new.short_name() {
            notes.add(ChangeKind::NamespaceMoved, "namespace", format!("the {kind} `{from}` moves to `{to}`, {how} an alias; generated classes, the fingerprint and pinned full names change"))
        } else {
            notes.add(
                ChangeKind::TypeRenamed,
                "name",
                format!("the {kind} `{from}` is renamed to `{to}`, {how} an alias"),
            )
        };
        notes.found.anchor(change, [Anchor::Name(old.id, new.id)]);
    }
    if old.size() != new.size() {
        let change = notes.add(
            ChangeKind::SizeChanged,
            "size",
            format!(
                "the fixed `{}` changes from {} to {} bytes",
                new.short_name(),
                old.size(),
                new.size()
            ),
        );
        notes.found.anchor(change, content);
    }
    let annotation = MeaningChange::between(old, new).map(|change| change.annotation);
    if let Some(annotation) = annotation {
        let (key, message) = match annotation {
            Annotation::LogicalType => {
                let shown = |ty: Type<'_>| ty.logical().map(|logical| logical.to_string());
                ("logicalType", transition("the logical type", shown(old), shown(new)))
            }
            Annotation::ConnectName => {
                let shown = |ty: Type<'_>| Some(ty.with_connect_name());
                ("connect.name", transition("the Connect type", shown(old), shown(new)))
            }
        };
        let change = notes.add(ChangeKind::LogicalTypeChanged, key, message);
        notes.found.anchor(change, content);
    }
    if old.default_symbol() != new.default_symbol() {
        notes.default(
            "the enum's default",
            old.default_symbol().map(String::from),
            new.default_symbol().map(String::from),
        );
    }
    if let Some(change) =
        notes.aliases((old.full_name(), old.aliases()), (new.full_name(), new.aliases()))
    {
        notes.found.anchor(change, [Anchor::TypeAliases(old.id, new.id)]);
    }
    // Java drops a doc on a type without a name, but people and other tools read it.
    notes.doc(old.node().get_str("doc").as_deref(), new.node().get_str("doc").as_deref());
    if old.has_properties() || new.has_properties() {
        let is_decimal = |ty: Type<'_>| matches!(ty.logical(), Some(Logical::Decimal { .. }));
        let is_logical = |key: &str| match key {
            "logicalType" => old.logical().or(new.logical()).is_some(),
            "precision" | "scale" => is_decimal(old) || is_decimal(new),
            "connect.name" | "connect.parameters" => annotation == Some(Annotation::ConnectName),
            _ => false,
        };
        notes.properties(&old.properties(), &new.properties(), is_logical);
    }
}

pub(super) fn of_field(old: Field<'_>, new: Field<'_>, found: &mut AnchoredChanges) {
    if old.node().raw() == new.node().raw() {
        return;
    }
    let mut notes =
        Notes { found, path: &|| new.path(), spans: &|key| (old.span_at(key), new.span_at(key)) };
    let anchors =
        [Anchor::OldField(old.id, new.record().id), Anchor::NewField(old.record().id, new.id)];
    if old.name() != new.name() {
        let whose = if new.aliases().iter().any(|alias| alias == old.name()) {
            "with an alias"
        } else {
            "which only the old schema has as an alias"
        };
        let change = notes.add(
            ChangeKind::FieldRenamed,
            "name",
            format!("the field `{}` is renamed to `{}`, {whose}", old.name(), new.name()),
        );
        notes.found.anchor(change, anchors);
    }
    if let Some(change) = notes
        .aliases((old.name(), old.aliases()), (new.name(), new.aliases()))
        .filter(|_| old.name() == new.name())
    {
        notes.found.anchor(change, anchors);
    }
    if !same_default(old, new) {
        let (from, to) = excerpts(old.default(), new.default());
        notes.default("the default", from, to);
    }
    if old.order() != new.order() {
        notes.add(
            ChangeKind::OrderChanged,
            "order",
            transition("the sort order", Some(old.order()), Some(new.order())),
        );
    }
    notes.doc(old.doc().as_deref(), new.doc().as_deref());
    notes.properties(&old.properties(), &new.properties(), |_| false);
}

fn same_default(old: Field<'_>, new: Field<'_>) -> bool {
    let (Some(ours), Some(theirs)) = (old.default(), new.default()) else {
        return old.has_default() == new.has_default();
    };
    let bytes = |field| {
        default_value(field)?.ok().filter(|value| value.bent.is_none()).map(|value| value.bytes)
    };
    ours.equals(theirs)
        || (old.ty().to_string() == new.ty().to_string()
            && bytes(old).is_some_and(|same| Some(same) == bytes(new)))
}

/// Two long values are shown from where they differ.
fn excerpts(old: Option<Node<'_>>, new: Option<Node<'_>>) -> (Option<String>, Option<String>) {
    let (Some(old), Some(new)) = (old, new) else {
        return (old.map(Node::excerpt), new.map(Node::excerpt));
    };
    let [old, new] = differing_excerpts(&old.on_one_line(), &new.on_one_line());
    (Some(old), Some(new))
}

fn transition(what: &str, old: Option<String>, new: Option<String>) -> String {
    match (old, new) {
        (Some(old), Some(new)) => format!("{what} changes from `{old}` to `{new}`"),
        (Some(old), None) => format!("{what} `{old}` is removed"),
        (None, new) => format!("{what} `{}` is added", new.unwrap_or_default()),
    }
}

impl Notes<'_> {
    fn add(&mut self, kind: ChangeKind, key: &str, message: String) -> usize {
        let (old, new) = (self.spans)(key);
        self.found.add(kind, (self.path)(), message, old, new)
    }

    fn default(&mut self, what: &str, old: Option<String>, new: Option<String>) {
        let kind = match (&old, &new) {
            (None, _) => ChangeKind::DefaultAdded,
            (_, None) => ChangeKind::DefaultRemoved,
            _ => ChangeKind::DefaultChanged,
        };
        self.add(kind, "default", transition(what, old, new));
    }

    /// Each side is a name and its aliases. The alias that goes with a rename is part of that.
    fn aliases(
        &mut self,
        old: (&str, &[CompactString]),
        new: (&str, &[CompactString]),
    ) -> Option<usize> {
        let only = |(name, own): (&str, &[CompactString]),
                    (other_name, others): (&str, &[CompactString]),
                    verb: &str| {
            let others: BTreeSet<&CompactString> = others.iter().collect();
            let only: Vec<_> = own
                .iter()
                .filter(|alias| {
                    !others.contains(alias) && (name == other_name || *alias != other_name)
                })
                .collect();
            (!only.is_empty()).then(|| format!("{verb} {}", names(only)))
        };
        let parts =
            list([only(new, old, "gain"), only(old, new, "lose")].into_iter().flatten(), "and");
        (!parts.is_empty()).then(|| {
            self.add(ChangeKind::AliasesChanged, "aliases", format!("the aliases {parts}"))
        })
    }

    fn doc(&mut self, old: Option<&str>, new: Option<&str>) {
        let verb = match (old, new) {
            _ if old == new => return,
            (None, _) => "added",
            (_, None) => "removed",
            _ => "rewritten",
        };
        self.add(ChangeKind::DocChanged, "doc", format!("the doc is {verb}"));
    }

    fn properties(
        &mut self,
        old: &Properties<'_>,
        new: &Properties<'_>,
        is_covered: impl Fn(&str) -> bool,
    ) {
        for key in old
            .keys()
            .chain(new.keys())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .filter(|key| !is_covered(key))
        {
            let ours = old.get(key);
            let theirs = new.get(key);
            if ours.zip(theirs).is_some_and(|(ours, theirs)| ours.equals(*theirs)) {
                continue;
            }
            let what = format!(
                "the property `{key}`{}",
                if ours.and(theirs).is_some() { "" } else { " =" }
            );
            let (from, to) = excerpts(ours.copied(), theirs.copied());
            let change = self.add(ChangeKind::PropertyChanged, key, transition(&what, from, to));
            // These choose the Java classes of generated fields.
            if key == "avro.java.string" || key.starts_with("java-") {
                self.found.changes[change].impact = Impact::Code;
            }
        }
    }
}
