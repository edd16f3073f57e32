//! From a cause to an edit of the proposal that should clear it. No edit invents a value.

mod alias;

use crate::comparison::{CauseKind, CauseView, RefusedBy};
use crate::compat::Refusal;
use crate::finding::{Doubt, Patch};
use crate::readers::{Effect, Failure};
use crate::schema::editor::{Addition, editor_for};
use crate::schema::matching::renames::{Likeness, Rename, likeness_of_types};
use crate::schema::{Field, Kind, Type};
use crate::source::JsonKind;
use crate::source::edit::Edit;
use crate::source::words::names;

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
        CauseKind::Happens(Effect::Fails(_)) if view.is_namespace_move() => {
            moved_type_aliases(view)
        }
        CauseKind::Refused(Refusal::NameMismatch, _)
        | CauseKind::Happens(
            Effect::WrongField { .. }
            | Effect::Fails(Failure::MissingField(_) | Failure::NameMismatch),
        ) => type_alias(reader, writer),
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
    let otherwise = Some(format!(
        "An alias would bring a new break, so keep `{old}`, and add `{new}` beside it with a default."
    ));
    let alias = patch(title, added.record(), added.editor().add_field_alias(added, old)?);
    on_evidence(Patch { otherwise, ..alias }, likeness, old, new)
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
    let patch = patch(title, new, editor_for(new.source()).add_type_alias(new, &alias)?);
    let otherwise =
        Some(format!("An alias would bring a new break, so keep the name `{}`.", old.full_name()));
    on_evidence(
        Patch { otherwise, ..patch },
        likeness_of_types(old, new),
        old.short_name(),
        new.short_name(),
    )
}

/// One for each type that has made the same move.
fn moved_type_aliases(view: &CauseView<'_>) -> Option<Patch> {
    let (from, to) = (view.writer.namespace(), view.reader.namespace());
    let (old, new) = (&view.comparison.writer, &view.comparison.reader);
    let moved = old.types().filter(|ty| {
        ty.is_named() && ty.namespace() == from && new.named(ty.full_name()).is_none()
    });
    let mut aliases = moved.filter_map(|old| {
        let name = if to.is_empty() {
            old.short_name().into()
        } else {
            format!("{to}.{}", old.short_name())
        };
        type_alias(new.named(&name)?, old)
    });
    let mut all = aliases.next()?;
    let source = all.source.clone();
    for alias in aliases.filter(|alias| alias.source.is(&source)) {
        all.title = "Give each moved type its old full name as an alias".into();
        all.edits.extend(alias.edits);
        all.doubt = all.doubt.or(alias.doubt);
    }
    Some(Patch { doubt: all.doubt, ..Patch::new(all.title, &source, all.edits) })
}

fn null_default(field: Field<'_>) -> Option<Patch> {
    if field.ty().alternatives().all(|ty| !ty.is(Kind::Null)) {
        return None;
    }
    let title = format!("Give `{}` the default `null`", field.name());
    Some(patch(title, field.record(), field.null_default_edits()?))
}

/// Each goes back behind the symbol that it used to follow, so that old positions return.
fn restore_symbols(old: Type<'_>, new: Type<'_>) -> Option<Patch> {
    let mut edits = Vec::new();
    for run in old.symbols().chunk_by(|_, next| new.symbol_position(next).is_none()) {
        let kept = new.symbol_position(&run[0]);
        let missing: Vec<&str> =
            run[usize::from(kept.is_some())..].iter().map(|symbol| symbol.as_str()).collect();
        if !missing.is_empty() {
            edits.extend(editor_for(new.source()).insert_symbols(new, kept, &missing)?);
        }
    }
    Some(patch(format!("Restore {}", names(old.symbols_missing_from(new))), new, edits))
}

fn restore_branch(view: &CauseView<'_>) -> Option<Patch> {
    let branch = view.writer;
    let reader = view.reader;
    // A named type's own JSON is its definition, which may stand elsewhere.
    let field = view.site.map(|(_, field)| field);
    let (owner, node) = match field {
        Some(field) if field.ty().id == reader.id => (field.record(), field.node().get("type")?),
        None if reader.is_named()
            && reader.node().is(JsonKind::Object)
            && reader.node().index == 0 =>
        {
            (reader, reader.node())
        }
        _ if reader.is_named() => return None,
        _ => (reader, reader.node()),
    };
    // A default belongs to the first branch; without one, `null` goes first as is the custom.
    let is_first = branch.is(Kind::Null) && !field.is_some_and(Field::has_default);
    let is_defined = &|name: &str| view.comparison.reader.named(name).is_some();
    let addition = Addition { branch, is_first, source: owner.source(), node, field, is_defined };
    Some(patch(
        format!("Restore the branch `{branch}`"),
        owner,
        editor_for(owner.source()).add_branch(&addition)?,
    ))
}
