//! A change of logical type, or of Connect type, in words.

use super::CauseView;
use crate::finding::{Advice, Rule, rules};
use crate::schema::{Annotation, Logical, Meaning, MeaningChange, Type};
use crate::source::words::grouped;

pub(super) fn describe(view: &CauseView<'_>) -> (&'static Rule, Advice) {
    let annotation = view.annotation();
    let change = MeaningChange {
        annotation,
        written: view.writer.meaning(annotation),
        read: view.reader.meaning(annotation),
    };
    let (rule, mut effect) = match change.logical_types() {
        (Some(written @ Logical::Decimal { .. }), Some(read @ Logical::Decimal { .. }))
            if written != read =>
        {
            between_decimals(view, written, read)
        }
        _ => (&rules::LOGICAL_TYPE_CHANGED, between_others(view, &change)),
    };
    let mut action = view.new_beside_old();
    if change.is_restated() {
        effect += ". By its `connect.name` the values mean the same, so only the class that Java gives them changes";
        action = "Check consumers that convert logical types, and regenerate code.".into();
    } else if rule == &rules::DECIMAL_WIDENED || change.written.is_none() || change.read.is_none() {
        action +=
            " If the values already mean the same, the logical-type policy `warn` lets it pass.";
    }
    let shown = |ty: Type<'_>| match annotation {
        Annotation::LogicalType => ty.to_string(),
        Annotation::ConnectName => ty.with_connect_name(),
    };
    let (old, new) = view.by_age(shown(view.writer), shown(view.reader));
    let change = format!("{} changes from `{old}` to `{new}`", view.holder());
    (rule, Advice::of_change(&change, &effect, action))
}

fn between_decimals(
    view: &CauseView<'_>,
    written: Logical,
    read: Logical,
) -> (&'static Rule, String) {
    let consumers = view.consumers();
    let data = view.data();
    match (written, read) {
        (Logical::Decimal { scale: written, .. }, Logical::Decimal { scale: read, .. })
            if written != read =>
        {
            let factor = power_of_ten(written.abs_diff(read));
            let way = if read > written { "small" } else { "large" };
            (
                &rules::DECIMAL_CHANGED,
                format!("{consumers} get values from {data} that are {factor} times too {way}"),
            )
        }
        (Logical::Decimal { precision: written, .. }, Logical::Decimal { precision: read, .. })
            if read < written =>
        {
            (
                &rules::DECIMAL_CHANGED,
                format!("{data} may have more digits than {consumers} allow for"),
            )
        }
        _ => (
            &rules::DECIMAL_WIDENED,
            format!(
                "{consumers} read {data} well in Java, but the specification calls it a mismatch"
            ),
        ),
    }
}

fn between_others(view: &CauseView<'_>, change: &MeaningChange<'_>) -> String {
    use Logical::{LocalTimestamp, Time, Timestamp};
    let consumers = view.consumers();
    let data = view.data();
    let own = |ty: Type<'_>| ty.logical().map(Meaning::Logical);
    let (written, read) = if change.is_restated() {
        (own(view.writer), own(view.reader))
    } else {
        (change.written.clone(), change.read.clone())
    };
    let was_on_field =
        view.site.is_some_and(|(written, _)| written.properties().contains_key("logicalType"));
    match (written, read) {
        (Some(Meaning::Elapsed(written)), Some(Meaning::Elapsed(read)))
        | (Some(Meaning::Logical(Time(written))), Some(Meaning::Logical(Time(read))))
        | (Some(Meaning::Logical(Timestamp(written))), Some(Meaning::Logical(Timestamp(read))))
        | (
            Some(Meaning::Logical(LocalTimestamp(written))),
            Some(Meaning::Logical(LocalTimestamp(read))),
        ) => {
            format!("{consumers} take the {} in {data} for {}", written.plural(), read.plural())
        }
        (
            Some(Meaning::Logical(Timestamp(written))),
            Some(Meaning::Logical(LocalTimestamp(read))),
        ) if written == read => {
            format!("{consumers} take instants in {data} for local times")
        }
        (
            Some(Meaning::Logical(LocalTimestamp(written))),
            Some(Meaning::Logical(Timestamp(read))),
        ) if written == read => {
            format!("{consumers} take local times in {data} for UTC")
        }
        (None, _) if was_on_field => {
            format!(
                "{consumers} get converted values from {data}, whose `logicalType` was ignored on the field"
            )
        }
        (None, _) => format!("{consumers} give {data} a meaning that it was not written with"),
        (_, None) => format!("{consumers} get only the bare value from {data}"),
        _ => format!("{consumers} take values in {data} for something else"),
    }
}

fn power_of_ten(exponent: u32) -> String {
    if exponent <= 9 { grouped(10_u64.pow(exponent)) } else { format!("10^{exponent}") }
}
