//! A change that leaves the data alone can still break the classes that are generated for it.

use foldhash::{HashMap, HashSet};

use super::{Change, ChangeKind, Impact};
use crate::finding::Location;
use crate::readers::classes;
use crate::schema::Schema;

/// Gives each fault that the old schema lacks to the change at its place, or else lists it.
pub(super) fn mark_faults(old: &Schema, new: &Schema, changes: &mut Vec<Change>) {
    let faults = classes::faults(new);
    if faults.is_empty() {
        return;
    }
    let released: HashSet<_> = classes::faults(old).iter().map(|fault| fault.key(old)).collect();
    let positions: HashMap<String, usize> =
        changes.iter().map(|change| change.path.clone()).zip(0..).collect();
    for fault in faults {
        let path = fault.part.path(new);
        if released.contains(&fault.key(new)) {
            continue;
        }
        let mut places = path
            .rmatch_indices('.')
            .map(|(end, _)| &path[..end])
            .filter(|outer| outer.contains('.'));
        match positions.get(&path).or_else(|| places.find_map(|outer| positions.get(outer))) {
            Some(&position) => {
                let change = &mut changes[position];
                change.impact = change.impact.max(Impact::Code);
                change.effects.push(fault.advice.message);
            }
            None => {
                let place = Some(Location(fault.span));
                changes.push(Change::new(
                    ChangeKind::ClassBroken,
                    path,
                    fault.advice.message,
                    None,
                    place,
                ));
            }
        }
    }
}
