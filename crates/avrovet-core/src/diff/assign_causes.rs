//! Gives each cause of a comparison to the change that brought it about.

use super::anchors::{Anchor, AnchoredChanges};
use super::{Change, ChangeKind, Impact};
use crate::comparison::{Cause, CauseKind, CauseView, Comparison};
use crate::compat::Refusal;
use crate::finding::{Location, Severity, rules};
use crate::readers::{Clash, Effect, Failure};
use crate::schema::{Field, Type};

/// The effects that one change keeps. More would repeat them for other places.
const EFFECTS: usize = 4;

/// Returns whether consumers throw, misread or lose values in this direction, or the registry refuses it.
pub(super) fn to_changes(comparison: &Comparison, found: &mut AnchoredChanges) -> bool {
    let mut is_harmed = false;
    for cause in &comparison.causes {
        if matches!(
            cause.kind,
            CauseKind::Happens(Effect::Promotion | Effect::FieldSkipped(_) | Effect::NamespaceMove)
        ) {
            continue;
        }
        if comparison.view(cause).only_loses_label() {
            continue;
        }
        let mut responsible_changes = responsible_changes(comparison, cause, found);
        if let CauseKind::Happens(Effect::DefaultUsed(_)) = cause.kind {
            // Only after a rename does the default stand in for a value that was written.
            responsible_changes.retain(|&change| {
                found.changes[change].kind == ChangeKind::FieldRenamed
                    && found.changes[change].effects.is_empty()
            });
            if responsible_changes.is_empty() {
                continue;
            }
        }
        let (rule, advice) = comparison.describe(cause);
        let effect = advice.effect();
        let is_refusal = !matches!(cause.kind, CauseKind::Happens(_));
        let is_restated =
            comparison.view(cause).meaning_change().is_some_and(|change| change.is_restated());
        let loses_values = matches!(
            cause.kind,
            CauseKind::Happens(
                Effect::LikelyRename { .. } | Effect::SymbolFallback | Effect::LossyPromotion
            )
        );
        is_harmed |= loses_values
            || (rule.severity() >= Severity::High
                && rule != &rules::DECIMAL_WIDENED
                && !is_restated);
        if responsible_changes.is_empty() {
            let (path, span) = comparison.view(cause).locate();
            let kind = if is_refusal { ChangeKind::CheckerQuirk } else { ChangeKind::ReaderQuirk };
            found.changes.push(Change::new(
                kind,
                path,
                advice.message.clone(),
                None,
                Some(Location(span)),
            ));
            responsible_changes.push(found.changes.len() - 1);
        }
        for index in responsible_changes {
            let change = &mut found.changes[index];
            change.impact =
                change.impact.max(if is_refusal { Impact::Breaking } else { Impact::Unsafe });
            if is_refusal && !change.breaks.contains(&comparison.asked_direction()) {
                change.breaks.push(comparison.asked_direction());
            }

            if change.effects.len() < EFFECTS
                && change.message != advice.message
                && !change.effects.iter().any(|known| known == effect)
            {
                change.effects.push(effect.into());
            }
        }
    }
    is_harmed
}

fn responsible_changes(
    comparison: &Comparison,
    cause: &Cause,
    found: &AnchoredChanges,
) -> Vec<usize> {
    let view = comparison.view(cause);
    let at = |anchor: Anchor| found.anchors.get(&anchor).cloned();
    let own: Vec<usize> = own_anchors(&view).into_iter().filter_map(at).flatten().collect();
    if !own.is_empty() {
        return own;
    }
    // The walks went where the diff did not pair anything. What led them there is further up.
    for step in comparison.ascend(cause) {
        let (old, new) = view.by_age(step.writer, step.reader);
        let site = step.site.map(|(written, read)| view.by_age(written, read));
        let by_field = || {
            let (written, read) = step.site?;
            let written = view.writer_field(written);
            let read = view.reader_field(read);
            let fields = [
                field_anchor(&view, read, written.record(), false),
                field_anchor(&view, written, read.record(), true),
            ];
            (written.ty().id == step.writer && written.name() != read.name())
                .then(|| fields.into_iter().find_map(at))?
        };
        if let Some(changes) = at(Anchor::Pair(old, new, site))
            .or_else(|| at(Anchor::TypeAliases(old, new)))
            .or_else(by_field)
        {
            return changes;
        }
        if found.paired.contains(&(old, new))
            && (step.writer, step.reader) != (view.writer.id, view.reader.id)
        {
            break;
        }
    }
    Vec::new()
}

/// `other` is the record on the other side.
fn field_anchor(
    view: &CauseView<'_>,
    field: Field<'_>,
    other: Type<'_>,
    is_writers: bool,
) -> Anchor {
    if is_writers == view.is_backward() {
        Anchor::OldField(field.id, other.id)
    } else {
        Anchor::NewField(other.id, field.id)
    }
}

fn own_anchors(view: &CauseView<'_>) -> Vec<Anchor> {
    let (old, new) = view.by_age(view.writer.id, view.reader.id);
    let of_writer = |field| field_anchor(view, field, view.reader, true);
    let (written, read) = view.members();
    let mut anchors: Vec<Anchor> = written
        .map(of_writer)
        .into_iter()
        .chain(read.map(|field| field_anchor(view, field, view.writer, false)))
        .collect();
    match view.kind {
        CauseKind::Refused(Refusal::MatchesTwice(field), _) => {
            let field = view.reader_field(field);
            let matched = field.aliases().iter().map(|alias| alias.as_str()).chain([field.name()]);
            anchors.extend(matched.filter_map(|name| view.writer.field(name)).map(of_writer));
        }
        CauseKind::Refused(Refusal::NameMismatch, _)
        | CauseKind::Happens(Effect::Fails(Failure::NameMismatch)) => {
            anchors.push(Anchor::Name(old, new))
        }
        CauseKind::Refused(Refusal::UnknownSymbols, _)
        | CauseKind::Happens(Effect::SymbolFallback | Effect::Fails(Failure::UnknownSymbols)) => {
            anchors.push(Anchor::Symbols(old, new, view.is_backward()));
        }
        CauseKind::Refused(Refusal::SizeMismatch, _)
        | CauseKind::Happens(Effect::LogicalChange | Effect::Fails(Failure::SizeMismatch)) => {
            anchors.push(Anchor::Content(old, new));
        }
        CauseKind::Happens(Effect::Fails(Failure::Clash(Clash::Fields(first, second)))) => {
            let fields = [first, second].map(|field| view.writer_field(field));
            let record = view.comparison.reader.named(fields[0].record().full_name());
            anchors.extend(
                record
                    .into_iter()
                    .flat_map(|record| fields.map(|field| field_anchor(view, field, record, true))),
            );
        }
        _ => {}
    }
    anchors.dedup();
    anchors
}
