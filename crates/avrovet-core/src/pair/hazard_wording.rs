//! What a real reader does, in words.

use super::{View, meaning_wording, refusal_wording};
use crate::finding::{Advice, Rule, advice, rules};
use crate::lint;
use crate::read::{Clash, Effect, Failure};
use crate::schema::{Field, Kind};
use crate::source::words::names;
use crate::value::default_value;

const NO_ACTION: &str = "None needed.";

pub(super) fn describe(view: &View<'_>, effect: Effect) -> (&'static Rule, Advice) {
    let (writer, reader, consumers, data) =
        (view.writer, view.reader, view.consumers(), view.data());
    match effect {
        Effect::Fails(failure) => failure_advice(view, failure),
        Effect::WrongBranch(branch) => {
            let (written, branch) =
                (writer.full_name(), view.comparison.reader.get(branch).full_name());
            let message =
                format!("{consumers} take a `{written}` in {data} for a `{branch}`, with no error");
            (
                &rules::WRONG_BRANCH,
                advice(
                    message,
                    format!(
                        "Keep `{written}` in the union, under its full name and in its place, and let no other branch have it as an alias."
                    ),
                ),
            )
        }
        Effect::WrongField { meant, field } => {
            let (meant, field) = (view.writer_field(meant).name(), view.reader_field(field));
            let message = format!(
                "{consumers} do not get the value of `{meant}` in `{}`, because {}",
                field.name(),
                alias_trouble(view, meant)
            );
            (&rules::MISAPPLIED_ALIAS, advice(message, alias_action(view)))
        }
        Effect::BentDefault(field) => (
            &rules::UNFIT_DEFAULT,
            unfit_default(view, view.reader_field(field), "get another value than the default of"),
        ),
        Effect::LogicalDefault(field) => {
            let field = view.reader_field(field);
            let found = field
                .ty()
                .alternatives()
                .next()
                .zip(field.default())
                .and_then(|(ty, default)| lint::logical_default(ty, default));
            let Advice { message, action } =
                found.map_or_else(|| advice("", ""), |(_, advice)| advice);
            let action = if view.is_backward() {
                action
            } else {
                format!("Keep writing `{}`.", field.name())
            };
            (
                &rules::UNFIT_DEFAULT,
                advice(
                    format!("{consumers} fill `{}` from its default, but {message}", field.name()),
                    action,
                ),
            )
        }
        Effect::LogicalChange => meaning_wording::describe(view),
        Effect::LossyPromotion => {
            let loss = match (writer.kind(), reader.kind()) {
                (Kind::Bytes, _) => "replaces bytes that are not UTF-8",
                (_, Kind::Float) => "rounds numbers above 16,777,216",
                _ => "rounds numbers above 2^53",
            };
            let message = format!(
                "{consumers} read the `{writer}` in {} as `{reader}`, which {loss}",
                view.holder()
            );
            (
                &rules::LOSSY_PROMOTION,
                advice(
                    message,
                    format!(
                        "Check that no such values exist, or keep `{}`. In a union, the first branch that can take a value gets it.",
                        view.by_age(writer, reader).0
                    ),
                ),
            )
        }
        Effect::SymbolFallback => {
            let (symbols, default) = (
                names(writer.symbols_missing_from(reader)),
                reader.default_symbol().unwrap_or_default(),
            );
            let message = format!(
                "{consumers} read {symbols} as `{default}`, the default of the enum `{}`",
                reader.short_name()
            );
            (
                &rules::SYMBOL_FALLS_BACK,
                advice(
                    message,
                    format!(
                        "Check that they handle `{default}` as \"unknown\", and do not write it back."
                    ),
                ),
            )
        }
        Effect::LikelyRename { skipped, defaulted } => {
            let (skipped, defaulted) =
                (view.writer_field(skipped).name(), view.reader_field(defaulted).name());
            let (old, new) = view.by_age(skipped, defaulted);
            let action = match view.is_backward() {
                true => format!("If it is a rename, add `\"aliases\": [\"{old}\"]` to `{new}`."),
                false => format!(
                    "If it is a rename, write both `{old}` and `{new}` until every consumer is upgraded."
                ),
            };
            let message = format!(
                "`{old}` looks renamed to `{new}`: {consumers} drop the value in {data} and get the default of `{defaulted}`"
            );
            (&rules::LIKELY_RENAME, advice(message, action))
        }
        Effect::NamespaceMove => {
            let (old, new) = view.by_age(writer, reader);
            let shown = |namespace: &str| {
                if namespace.is_empty() { "no namespace".into() } else { format!("`{namespace}`") }
            };
            let message = format!(
                "types move from {} to {}; the registry passes it, but generated classes, the fingerprint and pinned full names change",
                shown(old.namespace()),
                shown(new.namespace())
            );
            (
                &rules::NAMESPACE_MOVE,
                advice(
                    message,
                    "Give each moved type its old full name as an alias, regenerate code, and check subjects named after the record.",
                ),
            )
        }
        Effect::FastReaderDefault(field) => {
            let message = format!(
                "{consumers} throw on the default `[]` of the union field `{}` if they use Java's fast reader, the default in 1.12; the classic reader is fine",
                view.reader_field(field).name()
            );
            (
                &rules::FAST_READER_DEFECT,
                advice(
                    message,
                    "Use a plain array, or put `\"null\"` first with the default `null`, or run with `-Dorg.apache.avro.fastread=false`.",
                ),
            )
        }
        Effect::Promotion => (
            &rules::PROMOTION,
            advice(
                format!(
                    "{consumers} read the `{writer}` in {} as `{reader}`, without loss",
                    view.holder()
                ),
                NO_ACTION,
            ),
        ),
        Effect::DefaultUsed(field) => (
            &rules::DEFAULT_USED,
            advice(
                [consumers, " fill `", view.reader_field(field).name(), "` from its default"]
                    .concat(),
                NO_ACTION,
            ),
        ),
        Effect::FieldSkipped(field) => (
            &rules::FIELD_SKIPPED,
            advice(
                [consumers, " skip `", view.writer_field(field).name(), "` in ", data].concat(),
                NO_ACTION,
            ),
        ),
    }
}

fn failure_advice(view: &View<'_>, failure: Failure) -> (&'static Rule, Advice) {
    let (writer, reader, consumers, data) =
        (view.writer, view.reader, view.consumers(), view.data());
    let comparison = view.comparison;
    let unexpected = |Advice { message, .. }| {
        let message = format!(
            "{message}. The checker passes it by way of another branch or alias than Java's reader takes"
        );
        (
            &rules::READ_FAILS,
            advice(
                message,
                "Make the type that the reader picks able to read the data, or give namesakes and aliases distinct names.",
            ),
        )
    };
    match failure {
        Failure::Clash(clash) => {
            let message = format!(
                "{consumers} throw on all {data}: {}",
                clash.describe(&comparison.writer, &comparison.hazards.renames)
            );
            let action = match (clash, view.is_backward()) {
                (Clash::Default(_), true) => {
                    "Release the change without any alias: Java then leaves the old schema's defaults alone."
                }
                (Clash::Default(_), false) => {
                    "Change or remove that default, so that it fits under the released aliases."
                }
                (_, true) => "Remove the alias, and keep the two apart.",
                (_, false) => {
                    "Keep only one of the two: the released schema takes them for the same."
                }
            };
            (&rules::ALIAS_CLASH, advice(message, action))
        }
        Failure::BadDefault(field) => (
            &rules::UNFIT_DEFAULT,
            unfit_default(view, view.reader_field(field), "throw on the default of"),
        ),
        Failure::MissingField(field) => {
            let field = view.reader_field(field);
            let Some(meant) = crate::schema::pairing::source_field(writer, field) else {
                return unexpected(advice(
                    format!(
                        "{consumers} read `{}` as `{}`, and throw for lack of `{}`",
                        writer.full_name(),
                        reader.full_name(),
                        field.name()
                    ),
                    "",
                ));
            };
            let message = format!(
                "{consumers} throw for lack of `{}`, because {}",
                field.name(),
                alias_trouble(view, meant.name())
            );
            (&rules::MISAPPLIED_ALIAS, advice(message, alias_action(view)))
        }
        Failure::NoBranch => {
            let message = format!(
                "{consumers} throw on {} in {data}: Java's reader finds no branch for it in {}, though the checker does",
                writer.in_full(),
                reader.in_full()
            );
            let action = match view.is_backward() {
                true => format!(
                    "Give the branch that should take it the alias `{}`, and no other type that alias.",
                    writer.full_name()
                ),
                false => {
                    "Keep the released full name, or upgrade every consumer before any producer."
                        .into()
                }
            };
            (&rules::UNMATCHED_BRANCH, advice(message, action))
        }
        Failure::NameMismatch
            if comparison.hazards.renames.full_name(writer) != writer.full_name() =>
        {
            let taken = comparison.hazards.renames.full_name(writer);
            let message = format!(
                "{consumers} throw on `{}`: an alias renames it to `{taken}` everywhere, but `{}` is expected here",
                writer.full_name(),
                reader.full_name()
            );
            (
                &rules::MISAPPLIED_ALIAS,
                advice(
                    message,
                    "Let only one type have that alias, and only if no type still has the name.",
                ),
            )
        }
        Failure::NameMismatch => unexpected(refusal_wording::name_mismatch(view)),
        Failure::TypeMismatch => unexpected(refusal_wording::type_mismatch(view)),
        Failure::SizeMismatch => unexpected(refusal_wording::size_mismatch(view)),
        Failure::UnknownSymbols => unexpected(refusal_wording::unknown_symbols(view)),
    }
}

/// Why the writer's field `meant` does not arrive where the rules send it.
fn alias_trouble(view: &View<'_>, meant: &str) -> String {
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

fn alias_action(view: &View<'_>) -> String {
    let is_moved =
        view.comparison.hazards.renames.full_name(view.writer) != view.reader.full_name();
    match (view.is_backward(), is_moved) {
        (true, true) => format!("Add `\"aliases\": [\"{}\"]` to the record.", view.writer.full_name()),
        (true, false) => "Let only one field have that alias, and only if no field still has the name.".into(),
        (false, _) => "Use the names that the released schema has, not its aliases, or upgrade every consumer first.".into(),
    }
}

fn unfit_default(view: &View<'_>, field: Field<'_>, outcome: &str) -> Advice {
    let misfit = default_value(field).and_then(|read| read.map_or_else(Some, |value| value.bent));
    let reason = misfit.map_or(String::new(), |misfit| format!(": {misfit}"));
    let action = match view.is_backward() {
        true => "Give it a default that is a value of its type, and of the first branch if that is a union.".into(),
        false => format!("Keep writing `{}` until every consumer has a schema with a sound default.", field.name()),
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
