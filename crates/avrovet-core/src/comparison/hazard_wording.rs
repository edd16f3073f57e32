//! What a real reader does, in words.

use super::{CauseView, meaning_wording, refusal_wording};
use crate::finding::{Advice, Rule, advice, rules};
use crate::lint;
use crate::readers::{Clash, Effect, Failure};
use crate::schema::matching::renames::Rename;
use crate::schema::matching::source_field;
use crate::schema::{Field, FieldId, Kind, TypeId};
use crate::source::Syntax;
use crate::source::words::names;
use crate::value::{Misfit, default_value};

pub(super) fn describe(view: &CauseView<'_>, effect: Effect) -> (&'static Rule, Advice) {
    let consumers = view.consumers();
    let audit = |message: String| advice(message, "None needed.");
    match effect {
        Effect::Fails(failure) => failure_advice(view, failure),
        Effect::WrongBranch(branch) => (
            &rules::WRONG_BRANCH,
            wrong_branch(view, branch, |written, _| {
                format!(
                    "Keep `{written}` in the union, under its full name and in its place, and let no other branch have it as an alias."
                )
            }),
        ),
        Effect::WrongField { meant, field } => {
            (&rules::MISAPPLIED_ALIAS, wrong_field(view, meant, field))
        }
        Effect::BentDefault(field) => (
            &rules::UNFIT_DEFAULT,
            unfit_default(view, view.reader_field(field), "get another value than the default of"),
        ),
        Effect::LogicalDefault(field) | Effect::BareDefault(field) => {
            (&rules::UNFIT_DEFAULT, logical_default(view, view.reader_field(field)))
        }
        Effect::UnjudgedDefault(field) => {
            let (field, data) = (view.reader_field(field).name(), view.data());
            let message = format!(
                "the default of `{field}` is past a limit of avrovet, so it is not checked whether {consumers} can read {data}"
            );
            (
                &rules::UNJUDGED_DEFAULT,
                advice(message, "Give the field a smaller default, such as `null`."),
            )
        }
        Effect::LogicalChange => meaning_wording::describe(view),
        Effect::LossyPromotion => (&rules::LOSSY_PROMOTION, lossy_promotion(view)),
        Effect::SymbolFallback => (&rules::SYMBOL_FALLS_BACK, symbol_fallback(view)),
        Effect::LikelyRename { skipped, defaulted } => {
            (&rules::LIKELY_RENAME, likely_rename(view, skipped, defaulted))
        }
        Effect::NamespaceMove => (&rules::NAMESPACE_MOVE, namespace_move(view)),
        Effect::FastReaderDefault(field) => {
            (&rules::FAST_READER_DEFECT, fast_reader_default(view, field))
        }
        Effect::OverstatedItems(bytes) => {
            (&rules::COLLECTION_SIZE_DEFECT, overstated_items(view, bytes))
        }
        Effect::Promotion => {
            let CauseView { writer, reader, .. } = view;
            let holder = view.holder();
            (
                &rules::PROMOTION,
                audit(format!(
                    "{consumers} read the `{writer}` in {holder} as `{reader}`, without loss"
                )),
            )
        }
        Effect::DefaultUsed(field) => {
            let name = view.reader_field(field).name();
            (
                &rules::DEFAULT_USED,
                audit([consumers, " fill `", name, "` from its default"].concat()),
            )
        }
        Effect::FieldSkipped(field) => {
            let name = view.writer_field(field).name();
            (
                &rules::FIELD_SKIPPED,
                audit([consumers, " skip `", name, "` in ", view.data()].concat()),
            )
        }
    }
}

/// The `action` gets the name of the written type, and of the branch that takes its values.
pub(super) fn wrong_branch(
    view: &CauseView<'_>,
    branch: TypeId,
    action: impl FnOnce(&str, &str) -> String,
) -> Advice {
    let written = view.writer.full_name();
    let taken = view.comparison.reader.get(branch).full_name();
    advice(
        format!(
            "{} take a `{written}` in {} for a `{taken}`, with no error",
            view.consumers(),
            view.data()
        ),
        action(written, taken),
    )
}

fn wrong_field(view: &CauseView<'_>, meant: FieldId, field: FieldId) -> Advice {
    let meant = view.writer_field(meant).name();
    let field = view.reader_field(field).name();
    let why = alias_trouble(view, meant);
    advice(
        format!(
            "{} do not get the value of `{meant}` in `{field}`, because {why}",
            view.consumers()
        ),
        alias_action(view),
    )
}

fn logical_default(view: &CauseView<'_>, field: Field<'_>) -> Advice {
    let name = field.name();
    let own = lint::logical_default(field).unwrap_or_else(|| advice("", ""));
    let action =
        if view.is_backward() { own.action } else { format!("Keep writing `{name}`.").into() };
    advice(
        format!("{} fill `{name}` from its default, but {}", view.consumers(), own.message),
        action,
    )
}

fn lossy_promotion(view: &CauseView<'_>) -> Advice {
    let CauseView { writer, reader, .. } = view;
    let loss = match (writer.kind(), reader.kind()) {
        (Kind::Bytes, _) => "replaces bytes that are not UTF-8",
        (_, Kind::Float) => "rounds numbers above 16,777,216",
        _ => "rounds numbers above 2^53",
    };
    let (old, _) = view.by_age(writer, reader);
    advice(
        format!(
            "{} read the `{writer}` in {} as `{reader}`, which {loss}",
            view.consumers(),
            view.holder()
        ),
        format!(
            "Check that no such values exist, or keep `{old}`. In a union, the first branch that can take a value gets it."
        ),
    )
}

fn symbol_fallback(view: &CauseView<'_>) -> Advice {
    let symbols = names(view.writer.symbols_missing_from(view.reader));
    let default = view.reader.default_symbol().unwrap_or_default();
    let name = view.reader.short_name();
    advice(
        format!(
            "{} read {symbols} as `{default}`, the default of the enum `{name}`",
            view.consumers()
        ),
        format!("Check that they handle `{default}` as \"unknown\", and do not write it back."),
    )
}

fn likely_rename(view: &CauseView<'_>, skipped: FieldId, defaulted: FieldId) -> Advice {
    let keeps_values =
        view.likely_source(view.reader_field(defaulted)).is_none_or(Rename::keeps_values);
    let defaulted = view.reader_field(defaulted).name();
    let (old, new) = view.by_age(view.writer_field(skipped).name(), defaulted);
    let action = if !keeps_values {
        format!("Its type changes too, so no alias helps. Keep `{old}`, and add `{new}` beside it.")
    } else if view.forbids_renames() {
        format!(
            "Keep the name `{old}`, since the alias policy forbids a rename. If `{new}` is another field, accept this finding."
        )
    } else if view.is_backward() {
        match view.syntax() {
            Syntax::Json => {
                format!("If it is a rename, add {} to `{new}`.", Syntax::Json.alias(old))
            }
            Syntax::Idl => format!(
                "If it is a rename, add {} before the name `{new}`.",
                Syntax::Idl.alias(old)
            ),
        }
    } else {
        format!(
            "If it is a rename, write both `{old}` and `{new}` until every {} is upgraded.",
            view.roles().0
        )
    };
    let effect = format!(
        "{} drop the value in {} and get the default of `{defaulted}`",
        view.consumers(),
        view.data()
    );
    if view.is_mere_swap() {
        let change = format!("`{new}` takes the place of `{old}`. Is it a rename? If so, ");
        return Advice::after(change, &effect, action);
    }
    Advice::of_change(&format!("`{old}` looks renamed to `{new}`"), &effect, action)
}

pub(super) fn namespaces(view: &CauseView<'_>) -> String {
    let shown = |namespace: &str| {
        if namespace.is_empty() { "no namespace".into() } else { format!("`{namespace}`") }
    };
    let (old, new) = view.by_age(shown(view.writer.namespace()), shown(view.reader.namespace()));
    format!("types move from {old} to {new}")
}

fn namespace_move(view: &CauseView<'_>) -> Advice {
    let (old, new) = view.by_age(view.writer, view.reader);
    let action = if new.has_alias(old.full_name()) {
        "Regenerate code, and check subjects named after the record."
    } else {
        "Give each moved type its old full name as an alias, regenerate code, and check subjects named after the record."
    };
    Advice::after(
        namespaces(view) + "; ",
        "the registry passes it, but generated classes, the fingerprint and pinned full names change",
        action.into(),
    )
}

fn fast_reader_default(view: &CauseView<'_>, field: FieldId) -> Advice {
    let consumers = view.consumers();
    let name = view.reader_field(field).name();
    advice(
        format!(
            "{consumers} throw on the default `[]` of the union field `{name}` if they use Java Avro 1.12.1 with its default, the fast reader; 1.12.2 and the classic reader are fine"
        ),
        format!(
            "Use a plain array, or put {} first with the default `null`, or run with `-Dorg.apache.avro.fastread=false`.",
            view.syntax().null_type()
        ),
    )
}

fn overstated_items(view: &CauseView<'_>, bytes: usize) -> Advice {
    advice(
        format!(
            "{} can throw on {} if they use Java Avro 1.12.2: it demands {bytes} bytes for each item here, and smaller items near the end of a message look cut off to it",
            view.consumers(),
            view.data()
        ),
        "Keep those consumers on another release of Avro, such as 1.12.1, which Confluent 8's clients use.",
    )
}

fn failure_advice(view: &CauseView<'_>, failure: Failure) -> (&'static Rule, Advice) {
    let renamed = view.comparison.hazards.renames.full_name(view.writer);
    match failure {
        Failure::Clash(clash) => (&rules::ALIAS_CLASH, alias_clash(view, clash)),
        Failure::BadDefault(field) => (
            &rules::UNFIT_DEFAULT,
            unfit_default(view, view.reader_field(field), "throw on the default of"),
        ),
        Failure::MissingField(field) => missing_field(view, view.reader_field(field)),
        Failure::NoBranch => (&rules::UNMATCHED_BRANCH, no_branch(view)),
        Failure::NameMismatch if renamed != view.writer.full_name() => {
            (&rules::MISAPPLIED_ALIAS, renamed_everywhere(view, renamed))
        }
        Failure::NameMismatch => despite_the_checker(&refusal_wording::name_mismatch(view).message),
        Failure::TypeMismatch | Failure::Quirk(_) => {
            despite_the_checker(&refusal_wording::type_mismatch(view).message)
        }
        Failure::SizeMismatch => despite_the_checker(&refusal_wording::size_mismatch(view).message),
        Failure::UnknownSymbols => {
            despite_the_checker(&refusal_wording::unknown_symbols(view).message)
        }
    }
}

fn despite_the_checker(failure: &str) -> (&'static Rule, Advice) {
    let message = format!(
        "{failure}. The checker passes it by way of another branch or alias than Java's reader takes"
    );
    let action = "Make the type that the reader picks able to read the data, or give namesakes and aliases distinct names.";
    (&rules::READ_FAILS, advice(message, action))
}

fn alias_clash(view: &CauseView<'_>, clash: Clash) -> Advice {
    let why = clash.describe(&view.comparison.writer, &view.comparison.hazards.renames);
    let action = match (clash, view.is_backward()) {
        (Clash::Default(_), true) => {
            "Release the change without any alias: Java then leaves the old schema's defaults alone."
        }
        (Clash::Default(_), false) => {
            "Change or remove that default, so that it fits under the released aliases."
        }
        (_, true) => "Remove the alias, and keep the two apart.",
        (_, false) => "Keep only one of the two: the released schema takes them for the same.",
    };
    advice(format!("{} throw on all {}: {why}", view.consumers(), view.data()), action)
}

fn missing_field(view: &CauseView<'_>, field: Field<'_>) -> (&'static Rule, Advice) {
    let consumers = view.consumers();
    let name = field.name();
    let Some(meant) = source_field(view.writer, field) else {
        let written = view.writer.full_name();
        let read = view.reader.full_name();
        return despite_the_checker(&format!(
            "{consumers} read `{written}` as `{read}`, and throw for lack of `{name}`"
        ));
    };
    let message = format!(
        "{consumers} throw for lack of `{name}`, because {}",
        alias_trouble(view, meant.name())
    );
    (&rules::MISAPPLIED_ALIAS, advice(message, alias_action(view)))
}

fn no_branch(view: &CauseView<'_>) -> Advice {
    let message = format!(
        "{} throw on {} in {}: Java's reader finds no branch for it in {}, though the checker does",
        view.consumers(),
        view.writer.in_full(),
        view.data(),
        view.reader.in_full()
    );
    let action = if view.is_backward() {
        format!(
            "Give the branch that should take it the alias `{}`, and no other type that alias.",
            view.writer.full_name()
        )
    } else {
        format!("Keep the released full name, or upgrade {}.", view.readers_first())
    };
    advice(message, action)
}

fn renamed_everywhere(view: &CauseView<'_>, renamed: &str) -> Advice {
    let message = format!(
        "{} throw on `{}`: an alias renames it to `{renamed}` everywhere, but `{}` is expected here",
        view.consumers(),
        view.writer.full_name(),
        view.reader.full_name()
    );
    advice(message, "Let only one type have that alias, and only if no type still has the name.")
}

/// Why the writer's field `meant` does not arrive where the rules send it.
fn alias_trouble(view: &CauseView<'_>, meant: &str) -> String {
    let renames = &view.comparison.hazards.renames;
    match view.writer.field(meant).map(|field| renames.field_name(field)) {
        Some(renamed) if renamed != meant => format!("an alias renames `{meant}` to `{renamed}`"),
        _ => format!(
            "Java applies a field's alias only if the record keeps its full name, and `{}` is read as `{}`",
            view.writer.full_name(),
            view.reader.full_name()
        ),
    }
}

fn alias_action(view: &CauseView<'_>) -> String {
    let is_moved =
        view.comparison.hazards.renames.full_name(view.writer) != view.reader.full_name();
    match (view.is_backward(), is_moved) {
        (true, true) => format!("Add {} to the record.", view.syntax().alias(view.writer.full_name())),
        (true, false) => "Let only one field have that alias, and only if no field still has the name.".into(),
        (false, _) => "Use the names that the released schema has, not its aliases, or upgrade every consumer first.".into(),
    }
}

fn unfit_default(view: &CauseView<'_>, field: Field<'_>, outcome: &str) -> Advice {
    let misfit = default_value(field).and_then(|read| read.map_or_else(Some, |value| value.bent));
    let first_branch =
        || Some(Misfit::of_kind(field.ty().alternatives().next()?, field.default()?));
    let misfit = misfit.or_else(first_branch);
    let reason = misfit.map_or(String::new(), |misfit| format!(": {misfit}"));
    let action = if view.is_backward() {
        "Give it a default that is a value of its type, and of the first branch if that is a union."
            .into()
    } else {
        format!(
            "Keep writing `{}` until every consumer has a schema with a sound default.",
            field.name()
        )
    };
    advice(
        format!(
            "{} {outcome} `{}`, which {} lacks{reason}",
            view.consumers(),
            field.name(),
            view.data()
        ),
        action,
    )
}
