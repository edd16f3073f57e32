//! The arena that a schema lives in. Docs, defaults and properties stay in the JSON.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use compact_str::CompactString;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::{Dialect, Fault, Kind, Logical, SharedTypes};
use crate::source::Source;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TypeId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FieldId(pub(super) u32);

impl TypeId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Default)]
pub(super) struct Graph {
    /// The schema's own text, then each that lent it a type.
    pub(super) sources: Vec<Source>,
    pub(super) shared: SharedTypes,
    pub(super) root: TypeId,
    pub(super) types: Vec<TypeData>,
    pub(super) fields: Vec<FieldData>,
    pub(super) named: Vec<NamedData>,
    /// The branches of unions, and the items of arrays and maps.
    pub(super) children: Vec<TypeId>,
    pub(super) by_name: HashMap<CompactString, TypeId>,
    pub(super) field_aliases: HashMap<FieldId, Vec<CompactString>>,
    /// For each wide union, the positions of its branches under the names they answer to.
    pub(super) wide_unions: HashMap<TypeId, HashMap<CompactString, Vec<u32>>>,
    pub(super) reachable: Vec<TypeId>,
    pub(super) faults: Vec<Fault>,
    pub(super) found_later: FoundLater,
    pub(super) is_recursive: bool,
    pub(super) has_empty_choice: bool,
    pub(super) has_type_aliases: bool,
    /// Set only if the other dialect would bind some name differently.
    pub(super) bound_as: Option<Dialect>,
}

/// Faults that the parser does not look for. A check and its diff both ask for them.
#[derive(Default)]
pub(crate) struct FoundLater {
    pub(crate) by_lints: OnceLock<Vec<Fault>>,
    pub(crate) of_classes: OnceLock<Vec<Fault>>,
}

pub(super) struct TypeData {
    pub(super) kind: Kind,
    /// Whether its JSON has keys that Avro gives no meaning to.
    pub(super) has_properties: bool,
    pub(super) has_connect_name: bool,
    /// Whether it is defined in a union beside another record, so that a path must name it.
    pub(super) has_rivals: bool,
    pub(super) logical: Option<Logical>,
    pub(super) source: u32,
    pub(super) node: u32,
    /// The field in whose type it is written.
    pub(super) parent: Option<FieldId>,
    /// Its run of `fields` or of `children`.
    pub(super) first: u32,
    pub(super) count: u32,
    pub(super) named: u32,
    pub(super) shape: Shape,
}

/// See `shape.rs`. The lowest bit says that a named type is in it, and zero stands for a type that has no twin.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Shape(pub(super) u64);

#[derive(Clone)]
pub(super) struct FieldData {
    pub(super) name: CompactString,
    pub(super) record: TypeId,
    pub(super) type_id: TypeId,
    pub(super) node: u32,
    /// Zero for none, since a default is never the root of its text.
    pub(super) default: u32,
    pub(super) has_null_default: bool,
    pub(super) has_aliases: bool,
    pub(super) has_properties: bool,
}

#[derive(Default)]
pub(super) struct NamedData {
    pub(super) full_name: CompactString,
    pub(super) short_name_start: usize,
    /// Full names.
    pub(super) aliases: Vec<CompactString>,
    pub(super) symbols: Vec<CompactString>,
    pub(super) default_symbol: Option<usize>,
    pub(super) size: usize,
    /// Of fields or of symbols.
    pub(super) members: NameIndex,
}

/// Up to this many members, a scan is quicker than a table.
pub(super) const FEW: usize = 8;

/// Finds the position of a name in a list that is kept elsewhere.
#[derive(Default)]
pub(super) struct NameIndex {
    table: HashTable<u32>,
    hasher: RandomState,
}

impl NameIndex {
    /// Also returns the positions that repeat an earlier name.
    pub(super) fn new<'a>(count: usize, name_at: impl Fn(usize) -> &'a str) -> (Self, Vec<usize>) {
        if count <= FEW {
            let repeats =
                (1..count).filter(|&at| (0..at).any(|before| name_at(before) == name_at(at)));
            return (Self::default(), repeats.collect());
        }
        let mut table = HashTable::with_capacity(count);
        let hasher = RandomState::default();
        let hash_at = |at: &u32| hasher.hash_one(name_at(*at as usize));
        let mut repeats = Vec::new();
        for at in 0..count {
            let is_same = |other: &u32| name_at(*other as usize) == name_at(at);
            match table.entry(hash_at(&(at as u32)), is_same, hash_at) {
                Entry::Occupied(_) => repeats.push(at),
                Entry::Vacant(slot) => _ = slot.insert(at as u32),
            }
        }
        (Self { table, hasher }, repeats)
    }

    pub(super) fn find<'a>(
        &self,
        name: &str,
        count: usize,
        name_at: impl Fn(usize) -> &'a str,
    ) -> Option<usize> {
        if count <= FEW {
            return (0..count).find(|&at| name_at(at) == name);
        }
        let found = self.table.find(self.hasher.hash_one(name), |&at| name_at(at as usize) == name);
        found.map(|&at| at as usize)
    }
}
