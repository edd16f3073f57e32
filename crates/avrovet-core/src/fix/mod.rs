//! From a cause to an edit of the proposal that should clear it. No edit invents a value.

use crate::comparison::{CauseKind, CauseView, RefusedBy};
use crate::compat::Refusal;
use crate::finding::{Doubt, Patch};
use crate::readers::{Effect, Failure};
use crate::schema::matching::renames::{Likeness, Rename, likeness_of_types};
use crate::schema::{Field, Kind, Type};
use crate::source::edit::{self, Edit};
use crate::source::words::names;
use crate::source::{JsonKind, Node, quote};

/// Only the reader's schema can make up for a change, so only the backward direction has edits.
pub(crate) fn suggest(view: &CauseView<'_>) -> Option<Patch> {
    if !view.is_backward() {
        return None;
    }
    let writer = view.writer;
    let reader = view.reader;
    match view.kind {
        CauseKind::Refused(_, RefusedBy::PolicyAlone) => None,
        CauseKind::Refused(Refusal::MissingDefault(field), _) => {
            let field = view.reader_field(field);
            view.likely_source(field).and_then(field_alias).or_else(|| {
                let doubt =
                    view.dropped_beside(field).map(|dropped| Doubt::HidesLoss(dropped.path()));
                Some(Patch { doubt, ..null_default(field)? })
            })
        }
        CauseKind::Happens(Effect::LikelyRename { defaulted, .. }) => {
            view.likely_source(view.reader_field(defaulted)).and_then(field_alias)
        }
        CauseKind::Refused(Refusal::NameMismatch, _)
        | CauseKind::Happens(Effect::WrongField { .. } | Effect::Fails(Failure::MissingField(_))) => {
            type_alias(reader, writer)
        }
        CauseKind::Happens(Effect::Fails(Failure::NoBranch)) => {
            let is_namesake = |branch: &Type<'_>| {
                branch.is(writer.kind()) && branch.short_name() == writer.short_name()
            };
            type_alias(
                reader
                    .branches_called(writer.short_name())
                    .map(|(_, branch)| branch)
                    .find(is_namesake)?,
                writer,
            )
        }
        CauseKind::Refused(Refusal::UnknownSymbols, _) => restore_symbols(writer, reader),
        CauseKind::Refused(Refusal::MissingBranch, _) => restore_branch(view),
        CauseKind::Refused(Refusal::TypeMismatch, _) if view.is_branch => restore_branch(view),
        _ => None,
    }
}

fn patch(title: String, owner: Type<'_>, edits: Vec<Edit>) -> Patch {
    Patch::new(title, owner.source(), edits)
}

fn add_alias(object: Node<'_>, alias: &str) -> Option<Edit> {
    match object.get("aliases") {
        Some(aliases) => Some(edit::add_items(aliases, &[quote(alias)])),
        None => edit::add_members(object, &[("aliases", &format!("[{}]", quote(alias)))]),
    }
}

/// `None` where nothing speaks for the alias, and a guess unless the evidence is strong.
fn on_evidence(alias: Patch, likeness: Likeness, old: &str, new: &str) -> Option<Patch> {
    match likeness {
        Likeness::Slight => None,
        Likeness::Likely => {
            Some(Patch { doubt: Some(Doubt::MayBeAnother(old.into(), new.into())), ..alias })
        }
        Likeness::Certain => Some(alias),
    }
}

fn field_alias(Rename { removed, added, likeness }: Rename<'_>) -> Option<Patch> {
    let old = removed.name();
    let new = added.name();
    let title = format!("Take `{new}` for `{old}` renamed, and give it that alias");
    on_evidence(
        patch(title, added.record(), vec![add_alias(added.node(), old)?]),
        likeness,
        old,
        new,
    )
}

fn type_alias(new: Type<'_>, old: Type<'_>) -> Option<Patch> {
    if !new.is_named() || new.full_name() == old.full_name() || new.has_alias(old.full_name()) {
        return None;
    }
    let alias = match old.namespace() {
        same if same == new.namespace() => old.short_name().into(),
        "" => format!(".{}", old.short_name()),
        _ => old.full_name().to_owned(),
    };
    let title = format!("Give `{}` the alias `{alias}`", new.short_name());
    let patch = patch(title, new, vec![add_alias(new.node(), &alias)?]);
    on_evidence(patch, likeness_of_types(old, new), old.short_name(), new.short_name())
}

fn null_default(field: Field<'_>) -> Option<Patch> {
    let ty = field.ty();
    let mut edits = match ty.null_position() {
        Some(position @ 1..) => edit::move_to_front(ty.node(), position),
        Some(0) => Vec::new(),
        None => ty.is(Kind::Null).then(Vec::new)?,
    };
    edits.push(edit::add_members(field.node(), &[("default", "null")])?);
    Some(patch(format!("Give `{}` the default `null`", field.name()), field.record(), edits))
}

/// Each goes back behind the symbol that it used to follow, so that old positions return.
fn restore_symbols(old: Type<'_>, new: Type<'_>) -> Option<Patch> {
    let array = new.node().get("symbols")?;
    let items: Vec<Node<'_>> = array.items().collect();
    let runs = old.symbols().chunk_by(|_, next| new.symbol_position(next).is_none());
    let restore = |run: &[compact_str::CompactString]| {
        let kept = new.symbol_position(&run[0]);
        let missing: Vec<String> =
            run[usize::from(kept.is_some())..].iter().map(|symbol| quote(symbol)).collect();
        (!missing.is_empty()).then(|| {
            edit::insert_items(&items, kept, &missing)
                .unwrap_or_else(|| edit::add_items(array, &missing))
        })
    };
    Some(patch(
        format!("Restore {}", names(old.symbols_missing_from(new))),
        new,
        runs.filter_map(restore).collect(),
    ))
}

fn restore_branch(view: &CauseView<'_>) -> Option<Patch> {
    let branch = view.writer;
    let reader = view.reader;
    let json = branch.to_json(|name| view.comparison.reader.named(name).is_some());
    let title = format!("Restore the branch `{branch}`");
    if reader.is(Kind::Union) {
        return Some(patch(title, reader, vec![edit::add_items(reader.node(), &[json])]));
    }
    // A named type's own JSON is its definition, which may stand elsewhere.
    let (owner, node) = match view.site.map(|(_, field)| field) {
        Some(field) if field.ty().id == reader.id => (field.record(), field.node().get("type")?),
        _ => (
            reader,
            Some(reader.node()).filter(|node| {
                !reader.is_named() || node.is(JsonKind::Object) && node.index == 0
            })?,
        ),
    };
    // A default belongs to the first branch; without one, `null` goes first as is the custom.
    let has_default = view.site.is_some_and(|(_, field)| field.has_default());
    let (before, after) = if branch.is(Kind::Null) && !has_default {
        (format!("[{json}, "), "]".into())
    } else {
        ("[".into(), format!(", {json}]"))
    };
    Some(patch(title, owner, vec![Edit::replace(node, [&before, node.raw(), &after].concat())]))
}
