//! A step as an edit of the user's own file.

use crate::declarations::Declared;
use crate::schema::editor::{Newcomers, editor_for};
use crate::schema::{Field, Kind, Schema, Type};
use crate::source::edit::Edit;

/// The goal's file, edited so that its schema is `step`. `None` if no edit of that one file does it.
pub(super) fn text_of(step: &Schema, declared: &Declared) -> Option<String> {
    let goal = declared.schema().ok()?;
    let file = declared.declarations().file();
    let is_own = |ty: &Type<'_>| ty.is_named() && ty.source().file().is(file);
    let is_elsewhere = |name: &str| goal.named(name).is_some_and(|ty| !is_own(&ty));
    let mut edits: Vec<Edit> = Vec::new();
    for ty in goal.types().filter(is_own) {
        let Some(wanted) = step.named(ty.full_name()).filter(|wanted| wanted.kind() == ty.kind())
        else {
            continue;
        };
        let editor = editor_for(ty.source());
        if ty.is(Kind::Record) {
            let is_kept = |field: Field<'_>| {
                ty.field(field.name()).is_some_and(|own| {
                    is_written_alike(own, field, editor.defines_in_place(), &is_elsewhere)
                })
            };
            edits.extend(editor.set_fields(
                ty,
                &Newcomers { wanted, is_kept: &is_kept, is_elsewhere: &is_elsewhere },
            )?);
        } else if (ty.symbols(), ty.default_symbol()) != (wanted.symbols(), wanted.default_symbol())
        {
            edits.extend(editor.set_symbols(ty, wanted)?);
        }
        for alias in wanted.aliases().iter().filter(|alias| !ty.has_alias(alias)) {
            edits.extend(editor.add_type_alias(ty, alias)?);
        }
    }
    let missing: Vec<Type<'_>> =
        step.types().filter(|ty| ty.is_named() && goal.named(ty.full_name()).is_none()).collect();
    edits.extend(editor_for(goal.root().source()).declare(goal.root(), &missing)?);
    let edited = declared.declarations().edited(&outermost(edits)).ok()?;
    let schema = declared.in_edited(&edited)?.schema().ok()?;
    (schema.is_identical(step) && schema.faults().len() <= step.faults().len())
        .then(|| edited.file().whole_text())
}

/// A field that is written anew holds the types that it defines.
fn outermost(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|edit| {
        (edit.range.start, !edit.range.is_empty(), std::cmp::Reverse(edit.range.end))
    });
    let mut end = 0;
    edits.retain(|edit| {
        let is_outside = edit.range.start >= end;
        end = end.max(edit.range.end);
        is_outside
    });
    edits
}

/// Apart from what is inside the named types that they use.
fn is_written_alike(
    own: Field<'_>,
    wanted: Field<'_>,
    defines_in_place: bool,
    is_elsewhere: &dyn Fn(&str) -> bool,
) -> bool {
    let default = |field: Field<'_>| field.default().map(|default| default.compact());
    let outline = |field: Field<'_>| field.ty().to_json(|_| true);
    let defined = |field: Field<'_>| -> Vec<String> {
        let here = |ty: &Type<'_>| {
            ty.parent().is_some_and(|parent| parent.id == field.id) && !is_elsewhere(ty.full_name())
        };
        named_in(field.ty())
            .into_iter()
            .filter(here)
            .map(|ty| format!("{} {}", ty.full_name(), ty.size()))
            .collect()
    };
    own.aliases() == wanted.aliases()
        && default(own) == default(wanted)
        && (outline(own) == outline(wanted) || own.ty().signature() == wanted.ty().signature())
        && (!defines_in_place || defined(own) == defined(wanted))
}

fn named_in(ty: Type<'_>) -> Vec<Type<'_>> {
    if ty.is_named() { vec![ty] } else { ty.inner().flat_map(named_in).collect() }
}
