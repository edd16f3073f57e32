//! Gives each cause of a comparison to the change that brought it about.

use super::walk::{Anchor, Found};
use super::{Change, ChangeKind, Impact};
use crate::compat::Refusal;
use crate::finding::{Location, Severity, rules};
use crate::pair::{Cause, Comparison, View, What};
use crate::read::{Clash, Effect, Failure};
use crate::schema::{Field, Type};

/// The effects that one change keeps. More would repeat them for other places.
const EFFECTS: usize = 4;

/// Returns whether consumers throw, misread or lose values in this direction, or the registry refuses it.
pub(super) fn assign(comparison: &Comparison, found: &mut Found) -> bool {
    let mut is_harmed = false;
    for cause in &comparison.causes {
        if matches!(
            cause.what,
            What::Happens(Effect::Promotion | Effect::FieldSkipped(_) | Effect::NamespaceMove)
        ) {
            continue;
        }
        let mut culprits = culprits(comparison, cause, found);
        if let What::Happens(Effect::DefaultUsed(_)) = cause.what {
            // Only after a rename does the default stand in for a value that was written.
            culprits.retain(|&change| {
                found.changes[change].kind == ChangeKind::FieldRenamed
                    && found.changes[change].effects.is_empty()
            });
            if culprits.is_empty() {
                continue;
            }
        }
        let (rule, advice) = comparison.describe(cause);
        let is_refusal = !matches!(cause.what, What::Happens(_));
        let is_restated =
            comparison.view(cause).meaning_change().is_some_and(|change| change.is_restated());
        let loses_values = matches!(
            cause.what,
            What::Happens(
                Effect::LikelyRename { .. } | Effect::SymbolFallback | Effect::LossyPromotion
            )
        );
        is_harmed |= loses_values
            || (rule.severity() >= Severity::High
                && rule != &rules::DECIMAL_WIDENED
                && !is_restated);
        if culprits.is_empty() {
            let (path, span) = comparison.view(cause).locate();
            let kind = if is_refusal { ChangeKind::CheckerQuirk } else { ChangeKind::ReaderQuirk };
            found.changes.push(Change::new(
                kind,
                path,
                advice.message.clone(),
                None,
                Some(Location(span)),
            ));
            culprits.push(found.changes.len() - 1);
        }
        for index in culprits {
            let change = &mut found.changes[index];
            change.impact =
                change.impact.max(if is_refusal { Impact::Breaking } else { Impact::Unsafe });
            if is_refusal && !change.breaks.contains(&comparison.direction) {
                change.breaks.push(comparison.direction);
            }
            // Some messages first say what changed, as the change itself does.
            let effect = advice
                .message
                .find(": consumers")
                .map_or(&*advice.message, |at| &advice.message[at + 2..]);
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

fn culprits(comparison: &Comparison, cause: &Cause, found: &Found) -> Vec<usize> {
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
            let (written, read) = (view.writer_field(written), view.reader_field(read));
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
fn field_anchor(view: &View<'_>, field: Field<'_>, other: Type<'_>, is_writers: bool) -> Anchor {
    if is_writers == view.is_backward() {
        Anchor::OldField(field.id, other.id)
    } else {
        Anchor::NewField(other.id, field.id)
    }
}

fn own_anchors(view: &View<'_>) -> Vec<Anchor> {
    let (old, new) = view.by_age(view.writer.id, view.reader.id);
    let of_writer = |field| field_anchor(view, field, view.reader, true);
    let (written, read) = view.members();
    let mut anchors: Vec<Anchor> = written
        .map(of_writer)
        .into_iter()
        .chain(read.map(|field| field_anchor(view, field, view.writer, false)))
        .collect();
    match view.what {
        What::Refused(Refusal::MatchesTwice(field), _) => {
            let field = view.reader_field(field);
            let matched = field.aliases().iter().map(|alias| alias.as_str()).chain([field.name()]);
            anchors.extend(matched.filter_map(|name| view.writer.field(name)).map(of_writer));
        }
        What::Refused(Refusal::NameMismatch, _)
        | What::Happens(Effect::Fails(Failure::NameMismatch)) => {
            anchors.push(Anchor::Name(old, new))
        }
        What::Refused(Refusal::UnknownSymbols, _)
        | What::Happens(Effect::SymbolFallback | Effect::Fails(Failure::UnknownSymbols)) => {
            anchors.push(Anchor::Symbols(old, new, view.is_backward()));
        }
        What::Refused(Refusal::SizeMismatch, _)
        | What::Happens(Effect::LogicalChange | Effect::Fails(Failure::SizeMismatch)) => {
            anchors.push(Anchor::Content(old, new));
        }
        What::Happens(Effect::Fails(Failure::Clash(Clash::Fields(first, second)))) => {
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
