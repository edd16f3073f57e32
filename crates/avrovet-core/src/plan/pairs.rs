//! Which named type and which field of the released schema becomes which of the goal.

use foldhash::{HashMap, HashSet};

use crate::schema::matching::renames::{Kinship, Likeness, Rename, likely_renames};
use crate::schema::matching::{pair_branches, pair_fields};
use crate::schema::{Field, Kind, MeaningChange, Schema, Type, TypeId};

/// A field under the name that a plan gives it while its own name is taken.
const STAND_IN_SUFFIXES: [&str; 4] = ["_v2", "V2", "_old", "Old"];

/// One value of a record, and the fields that hold it at the two ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot<'a> {
    pub(super) old: Option<Field<'a>>,
    pub(super) goal: Option<Field<'a>>,
    /// A released field that an earlier step of the plan has made for the goal's.
    pub(super) stand_in: Option<Field<'a>>,
    /// For a field that goes, the released one that has been written beside it with the same value.
    pub(super) heir: Option<Field<'a>>,
    /// For a field that comes, one that goes from its place, and may be the same under its old name.
    pub(super) suspect: Option<Field<'a>>,
}

/// A named type at both ends. A step has one form of it, wherever it is used.
pub(super) struct Pair<'a> {
    pub(super) old: Type<'a>,
    pub(super) goal: Type<'a>,
    /// In the order of the goal, with each removed field where it was.
    pub(super) slots: Vec<Slot<'a>>,
}

pub(super) struct Pairs<'a> {
    pub(super) old: &'a Schema,
    pub(super) goal: &'a Schema,
    pub(super) all: Vec<Pair<'a>>,
    by_old: HashMap<TypeId, usize>,
    by_goal: HashMap<TypeId, usize>,
}

impl<'a> Pairs<'a> {
    pub(super) fn new(old: &'a Schema, goal: &'a Schema, kinship: &Kinship) -> Self {
        let mut pairs = Self {
            old,
            goal,
            all: Vec::new(),
            by_old: HashMap::default(),
            by_goal: HashMap::default(),
        };
        for ty in goal.types().filter(|ty| ty.is_named()) {
            if let Some(namesake) = old.named(ty.full_name()) {
                pairs.join(namesake, ty);
            }
        }
        pairs.join_in_place(old.root(), goal.root());
        let mut next = 0;
        while let Some(pair) = pairs.all.get(next) {
            let slots = slots(pair.old, pair.goal, kinship);
            for (old, goal) in slots.iter().filter_map(|slot| slot.old.zip(slot.goal)) {
                pairs.join_in_place(old.ty(), goal.ty());
            }
            pairs.all[next].slots = slots;
            next += 1;
        }
        pairs
    }

    pub(super) fn of_old(&self, ty: Type<'_>) -> Option<usize> {
        self.by_old.get(&ty.id).copied()
    }

    pub(super) fn of_goal(&self, ty: Type<'_>) -> Option<usize> {
        self.by_goal.get(&ty.id).copied()
    }

    /// Whether the released schema has another type under the name of this one of the goal.
    pub(super) fn is_name_taken(&self, ty: Type<'_>) -> bool {
        ty.is_named() && self.of_goal(ty).is_none() && self.old.named(ty.full_name()).is_some()
    }

    /// Apart from what changes inside a pair.
    pub(super) fn is_same_type(&self, old: Type<'_>, goal: Type<'_>) -> bool {
        if old.is_named() || goal.is_named() {
            return self.of_old(old).is_some_and(|pair| Some(pair) == self.of_goal(goal));
        }
        old.kind() == goal.kind()
            && old.logical() == goal.logical()
            && MeaningChange::between(old, goal).is_none()
            && old.inner().count() == goal.inner().count()
            && old.inner().zip(goal.inner()).all(|(old, goal)| self.is_same_type(old, goal))
    }

    fn join(&mut self, old: Type<'a>, goal: Type<'a>) {
        let is_free = self.of_old(old).is_none() && self.of_goal(goal).is_none();
        let keeps_bytes = old.size() == goal.size() && MeaningChange::between(old, goal).is_none();
        if is_free && old.kind() == goal.kind() && keeps_bytes {
            self.by_old.insert(old.id, self.all.len());
            self.by_goal.insert(goal.id, self.all.len());
            self.all.push(Pair { old, goal, slots: Vec::new() });
        }
    }

    /// Joins named types that stand in one place under two names.
    fn join_in_place(&mut self, old: Type<'a>, goal: Type<'a>) {
        if old.is(Kind::Union) || goal.is(Kind::Union) {
            let branches: Vec<Type<'a>> = goal.alternatives().collect();
            for (branch, partner) in old.alternatives().zip(pair_branches(old, goal)) {
                if let Some(partner) = partner {
                    self.join_in_place(branch, branches[partner]);
                }
            }
        } else if old.is_named() && goal.is_named() {
            if self.goal.named(old.full_name()).is_none()
                && self.old.named(goal.full_name()).is_none()
            {
                self.join(old, goal);
            }
        } else if old.kind() == goal.kind() && matches!(old.kind(), Kind::Array | Kind::Map) {
            self.join_in_place(old.item(), goal.item());
        }
    }
}

/// The name of the field that `name` would stand in for.
fn stands_in_for(name: &str) -> Option<&str> {
    STAND_IN_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix))
}

/// A step that writes a value twice puts the new field right behind the old, and gives it a default.
fn heir_of<'a>(field: Field<'a>, goal: Type<'a>, kinship: &Kinship) -> Option<Field<'a>> {
    let record = field.record();
    let by_suffix = stands_in_for(field.name()).and_then(|name| record.field(name));
    let behind = record.fields().nth(field.position() + 1).filter(|next| {
        let rename = Rename { removed: field, added: *next, likeness: Likeness::Likely };
        kinship.is_stated(field, *next) || (next.has_default() && rename.has_like_names())
    });
    by_suffix.or(behind).filter(|heir| goal.field(heir.name()).is_some())
}

fn slots<'a>(old: Type<'a>, goal: Type<'a>, kinship: &Kinship) -> Vec<Slot<'a>> {
    let (sources, _) = pair_fields(old, goal);
    let mut kept: Vec<Slot<'a>> = goal
        .fields()
        .zip(sources)
        .map(|(field, old)| Slot { old, goal: Some(field), ..Slot::default() })
        .collect();
    for field in old.fields().filter(|field| goal.field(field.name()).is_none()) {
        let Some(meant) = stands_in_for(field.name()).and_then(|name| goal.field(name)) else {
            continue;
        };
        let slot = &mut kept[meant.position()];
        let holder = slot.old.filter(|holder| holder.id != field.id);
        // Beside a field that has arrived, a stand-in is only a field to remove.
        if holder.is_none_or(|holder| holder.ty().signature() != meant.ty().signature()) {
            (slot.old, slot.stand_in) = (holder, Some(field));
        }
    }
    let unheld = |kept: &[Slot<'a>]| -> Vec<Field<'a>> {
        let held: HashSet<_> = kept
            .iter()
            .flat_map(|slot| [slot.old, slot.stand_in])
            .flatten()
            .map(|field| field.id)
            .collect();
        old.fields().filter(|field| !held.contains(&field.id)).collect()
    };
    let added: Vec<Field<'a>> = kept
        .iter()
        .filter(|slot| slot.old.or(slot.stand_in).is_none())
        .filter_map(|slot| slot.goal)
        .collect();
    for rename in likely_renames(&unheld(&kept), &added, kinship) {
        let slot = &mut kept[rename.added.position()];
        if rename.likeness == Likeness::Slight {
            slot.suspect = Some(rename.removed);
        } else {
            slot.old = Some(rename.removed);
        }
    }
    let mut removed = unheld(&kept)
        .into_iter()
        .map(|field| Slot {
            old: Some(field),
            heir: heir_of(field, goal, kinship),
            ..Slot::default()
        })
        .peekable();
    let mut slots = Vec::new();
    for slot in kept {
        let position = slot.old.map(Field::position);
        while let Some(earlier) = removed.next_if(|own| own.old.map(Field::position) < position) {
            slots.push(earlier);
        }
        slots.push(slot);
    }
    slots.extend(removed);
    slots
}
