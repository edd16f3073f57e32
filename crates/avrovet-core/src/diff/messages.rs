//! What changed in the messages of a protocol.

use foldhash::HashMap;

use super::{Change, ChangeKind, Impact, MATCHING, assign_causes, structure};
use crate::comparison::calls::{changed_payloads, failing_calls};
use crate::comparison::limit_between;
use crate::error::Result;
use crate::finding::{Direction, Location, Severity, rules};
use crate::schema::Schema;
use crate::schema::matching::renames::Kinship;

/// Also returns the directions in which a call fails, or misreads or loses a value.
pub(super) fn changes(old: &Schema, new: &Schema) -> Result<(Vec<Change>, Vec<Direction>)> {
    let mut changes = Vec::new();
    let mut harmed = Vec::new();
    let old_places: HashMap<String, Location> =
        old.messages().map(|message| (message.name(), Location(message.0.span()))).collect();
    for &direction in Direction::ALL {
        for call in failing_calls(old, new, direction) {
            let (kind, verb) = match direction {
                _ if call.rule == &rules::ONE_WAY_CHANGED => {
                    (ChangeKind::OneWayChanged, "changes whether it is one-way")
                }
                Direction::Backward => (ChangeKind::MessageRemoved, "is removed"),
                Direction::Forward => (ChangeKind::MessageAdded, "is added"),
            };
            let old_place = old_places.get(&call.message).cloned();
            let text = format!("the message `{}` {verb}", call.message);
            let mut change =
                Change::new(kind, call.message, text, old_place, Some(Location(call.span)));
            change.effects.push(call.advice.effect().into());
            if call.severity == Severity::Critical {
                change.impact = Impact::Breaking;
                change.breaks.push(direction);
            }
            changes.push(change);
            harmed.push(direction);
        }
    }
    for message in new.messages() {
        if let Some(before) =
            old.message_like(message).filter(|before| before.0.doc() != message.0.doc())
        {
            let [old_place, new_place] =
                [before, message].map(|message| Some(Location(message.0.span_at("doc"))));
            changes.push(Change::new(
                ChangeKind::DocChanged,
                message.name(),
                "the doc is rewritten".into(),
                old_place,
                new_place,
            ));
        }
    }
    for payload in changed_payloads(old, new) {
        let kinship = Kinship::default();
        let found = structure::changes(&payload.old, &payload.new, Some(payload.field), &kinship);
        let mut found = found.map_err(|limit| limit_between(limit, old, new))?;
        for &direction in Direction::ALL {
            if assign_causes::to_changes(&payload.compare(direction, MATCHING)?, &mut found) {
                harmed.push(direction);
            }
        }
        changes.extend(found.changes);
    }
    Ok((changes, harmed))
}

/// Adds changes to those that are known. One that is already there only gains its effects on calls.
pub(super) fn join(known: &mut Vec<Change>, changes: impl IntoIterator<Item = Change>) {
    let identity =
        |change: &Change| (change.location().map(Location::to_string), change.message.clone());
    let mut positions: HashMap<_, usize> = known.iter().map(identity).zip(0..).collect();
    for change in changes {
        let position = *positions.entry(identity(&change)).or_insert(known.len());
        let Some(first) = known.get_mut(position) else {
            known.push(change);
            continue;
        };
        first.impact = first.impact.max(change.impact);
        first.breaks.extend(change.breaks);
        first.breaks.sort();
        first.breaks.dedup();
        for effect in change.effects {
            if !first.effects.contains(&effect) {
                first.effects.push(effect);
            }
        }
    }
}
