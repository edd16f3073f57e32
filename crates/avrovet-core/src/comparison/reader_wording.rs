//! What the readers other than Java's do, in words. Where one does as Java does, Java's words stand.

use super::CauseView;
use super::hazard_wording::wrong_branch;
use crate::finding::{Advice, Rule, Severity, advice, rules};
use crate::readers::{Effect, Failure, Interpretation, Promotion, Quirk};
use crate::schema::{Field, Kind};
use crate::source::words::names;

/// For an effect with Java's rule and words, this reader's own.
pub(super) fn describe(
    view: &CauseView<'_>,
    effect: Effect,
    by_java: impl FnOnce() -> (&'static Rule, Advice),
) -> (&'static Rule, Advice) {
    let is_as_written = !view.comparison.consumer.has_reader_schema;
    match effect {
        Effect::Fails(failure) if is_as_written => unexpected(view, failure),
        Effect::Fails(Failure::BadDefault(_)) => by_java(),
        Effect::Fails(failure) => throws(view, failure),
        Effect::WrongBranch(branch) => (
            &rules::WRONG_BRANCH,
            wrong_branch(view, branch, |written, taken| {
                format!(
                    "Put `{written}` ahead of `{taken}` in the union, or keep the two apart by name: the first branch that can take a value gets it."
                )
            }),
        ),
        Effect::WrongField { meant, field } => {
            let (meant, field) = (view.writer_field(meant).name(), view.reader_field(field).name());
            let message = format!(
                "{} do not get the value of `{meant}` in `{field}`, because another field has that name or alias",
                view.consumers()
            );
            (
                &rules::MISAPPLIED_ALIAS,
                advice(
                    message,
                    "Let only one field have that alias, and only if no field still has the name.",
                ),
            )
        }
        Effect::BareDefault(field) => {
            (&rules::BARE_DEFAULT, bare_default(view, view.reader_field(field)))
        }
        _ => {
            let (rule, advice) = by_java();
            (
                rule,
                own_effect(view, effect)
                    .map_or(advice.clone(), |effect| advice.with_effect(&effect)),
            )
        }
    }
}

/// `None` where it is Java's.
fn own_effect(view: &CauseView<'_>, effect: Effect) -> Option<String> {
    let CauseView { writer, reader, .. } = *view;
    let (consumers, data, holder) = (view.consumers(), view.data(), view.holder());
    let consumer = view.comparison.consumer;
    Some(match effect {
        Effect::LogicalChange => match consumer.interpretation(writer, reader) {
            Interpretation::ByReader => return None,
            Interpretation::ByWriter => format!(
                "{consumers} follow the writer's logical type, and read {data} as it was written"
            ),
            Interpretation::OtherClass(gets, expects) => {
                format!("{consumers} get {gets} from {data}, where they expect {expects}")
            }
            Interpretation::BareAndMistaken => format!(
                "{consumers} get the bare value from {data}, and their code takes it in the wrong unit or scale"
            ),
            Interpretation::Bare => {
                format!("{consumers} get the same bare value from {data} as before")
            }
        },
        Effect::LossyPromotion => match consumer.promotion(writer, reader) {
            Promotion::Throws => {
                format!("{consumers} throw on `bytes` in {holder} that are not UTF-8")
            }
            Promotion::Omitted => format!(
                "{consumers} get `{}` in {holder}, where they expect `{}`",
                writer.kind().word(),
                reader.kind().word()
            ),
            Promotion::Rounds(_) if reader.is(Kind::Float) => format!(
                "{consumers} read the `{writer}` in {holder} as a double, which rounds numbers above 2^53"
            ),
            _ => return None,
        },
        Effect::SymbolFallback if !consumer.has_reader_schema => {
            format!(
                "{consumers} get {} as written, and not the default of the enum `{}`",
                names(writer.symbols_missing_from(reader)),
                reader.short_name()
            )
        }
        Effect::LikelyRename { defaulted, .. } if !consumer.has_reader_schema => {
            format!("{consumers} find no `{}` in {data}", view.reader_field(defaulted).name())
        }
        _ => return None,
    })
}

/// How much this reader's story matters, where that is not its rule's severity.
pub(super) fn severity(view: &CauseView<'_>, effect: Effect) -> Option<Severity> {
    let CauseView { writer, reader, .. } = *view;
    let consumer = view.comparison.consumer;
    match effect {
        Effect::Fails(_) => Some(Severity::High),
        Effect::SymbolFallback | Effect::LikelyRename { .. } if !consumer.has_reader_schema => {
            Some(Severity::High)
        }
        Effect::LossyPromotion => {
            matches!(consumer.promotion(writer, reader), Promotion::Throws | Promotion::Omitted)
                .then_some(Severity::High)
        }
        Effect::LogicalChange => match consumer.interpretation(writer, reader) {
            Interpretation::ByWriter => Some(Severity::Info),
            Interpretation::Bare if writer.logical().is_some() && reader.logical().is_some() => {
                Some(Severity::Info)
            }
            Interpretation::Bare => Some(Severity::Medium),
            _ => None,
        },
        // A number is still the same number.
        Effect::WrongBranch(_) if matches!(writer.kind(), Kind::Int | Kind::Long | Kind::Float) => {
            Some(Severity::Medium)
        }
        _ => None,
    }
}

/// For a consumer without a reader schema, on which nothing throws.
fn unexpected(view: &CauseView<'_>, failure: Failure) -> (&'static Rule, Advice) {
    let (consumers, data) = (view.consumers(), view.data());
    let Failure::MissingField(field) = failure else {
        let message = format!(
            "{consumers} get {} in {}, which their code does not expect",
            view.writer.in_full(),
            view.holder()
        );
        return (
            &rules::WRONG_BRANCH,
            advice(message, "Give those consumers a reader schema, or let their code handle it."),
        );
    };
    let field = view.reader_field(field);
    let name = field.name();
    let why = match crate::schema::matching::source_field(view.writer, field) {
        Some(old) => format!("no alias applies, so it is still called `{}`", old.name()),
        None => "no default is filled in".into(),
    };
    let action = if view.is_backward() {
        format!(
            "Give those consumers a reader schema, or let their code do without `{name}` {}.",
            view.while_old_data_lasts()
        )
    } else {
        format!(
            "Keep writing `{name}` until no consumer's code uses it, or give those consumers a reader schema."
        )
    };
    (
        &rules::MISSING_FIELD,
        advice(format!("{consumers} find no `{name}` in {data}: {why}"), action),
    )
}

fn throws(view: &CauseView<'_>, failure: Failure) -> (&'static Rule, Advice) {
    let CauseView { writer, reader, .. } = *view;
    let (consumers, data, holder) = (view.consumers(), view.data(), view.holder());
    let throw = if view.comparison.throws_up_front() {
        format!("{consumers} throw on all {data}")
    } else {
        format!("{consumers} throw on {} in {holder}", writer.in_full())
    };
    let (rule, why, action): (_, String, String) = match failure {
        Failure::Quirk(Quirk::Unparsable) => {
            let why = view.comparison.objection().unwrap_or_default();
            let message = format!("{consumers} throw on all {data}, since their library refuses the old schema: {why}");
            let action = "Check that no such consumer needs that version, and then accept the break.";
            return (&rules::READER_REFUSES, advice(message, action));
        }
        _ if view.is_namespace_move() => {
            let alias = "Give each moved type its old full name as an alias".to_owned();
            let action = if view.is_backward() { alias + "." } else { format!("Keep the namespace, or upgrade {}. An alias helps only the new schema.", view.readers_first()) };
            let change = super::hazard_wording::namespaces(view);
            return (&rules::NAMESPACE_MOVE, Advice::of_change(&change, &format!("{throw}, since full names must match"), action));
        }
        Failure::Quirk(Quirk::StaleResolver) => (
            &rules::READ_FAILS,
            format!("the library has tried `{}` on a record that cannot read it, elsewhere in the schema, and now takes that failed attempt for a match", writer.full_name()),
            "Use the union of records in one place only, such as a record that holds it.".into(),
        ),
        Failure::Quirk(Quirk::DefinedOnOneSide) => (
            &rules::READ_FAILS,
            format!("`{}` is defined here in one schema and only named here in the other, which the library cannot resolve into a union", writer.full_name()),
            "Keep the type's definition in the field that has it now, or make this field a union in a release of its own.".into(),
        ),
        Failure::Quirk(Quirk::TwoSources(field)) => (
            &rules::MISAPPLIED_ALIAS,
            format!("by name and alias, two fields of the data match `{}`", view.reader_field(field).name()),
            "Remove the alias, or keep only one of those fields.".into(),
        ),
        Failure::MissingField(field) => (
            &rules::READ_FAILS,
            format!("they read `{}` as `{}`, and no field feeds `{}`", writer.full_name(), reader.full_name(), view.reader_field(field).name()),
            "Give the field a default, or give namesakes and aliases distinct names.".into(),
        ),
        Failure::NoBranch => (
            &rules::UNMATCHED_BRANCH,
            format!("the library finds no branch for {} in {}", writer.in_full(), reader.in_full()),
            "Keep the released type in the union, under its full name.".into(),
        ),
        _ => (
            &rules::READ_FAILS,
            format!("the library cannot read {} as {}", writer.in_full(), reader.in_full()),
            "Keep the released type, give it its old full name as an alias, or move it ahead of its namesakes in the union.".into(),
        ),
    };
    (rule, advice(format!("{throw}: {why}"), action))
}

fn bare_default(view: &CauseView<'_>, field: Field<'_>) -> Advice {
    advice(
        format!(
            "{} fill `{}` from its default without its logical type, and so get a bare value where other records have a converted one",
            view.consumers(),
            field.name()
        ),
        "Make the field nullable with the default `null`, or let consumers handle both.",
    )
}

/// What this reader does with a change that the registry refuses.
pub(super) fn of_refusal(view: &CauseView<'_>, fails: bool) -> &'static str {
    match (view.comparison.consumer.has_reader_schema, fails) {
        (false, true) => "nothing throws, and the code gets the record as it was written",
        (_, true) if view.comparison.throws_up_front() => "every record throws, whatever it holds",
        (_, true) => "such a record throws",
        (_, false) => "nothing throws",
    }
}
