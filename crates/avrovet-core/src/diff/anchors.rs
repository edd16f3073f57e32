//! The changes found so far, each filed under what it is about, so that a cause can find its change.

use foldhash::{HashMap, HashSet};

use super::{Change, ChangeKind};
use crate::finding::Location;
use crate::schema::{FieldId, TypeId};
use crate::source::Span;

/// The old and the new field around a pair of types.
pub(super) type Site = Option<(FieldId, FieldId)>;

/// What a change is about, so that the causes of a comparison can find it. Old comes before new.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Anchor {
    OldField(FieldId, TypeId),
    NewField(TypeId, FieldId),
    Name(TypeId, TypeId),
    TypeAliases(TypeId, TypeId),
    /// Of an enum, the symbols that this side alone has; `true` for the old side.
    Symbols(TypeId, TypeId, bool),
    /// A size or a logical type.
    Content(TypeId, TypeId),
    Pair(TypeId, TypeId, Site),
}

#[derive(Default)]
pub(super) struct AnchoredChanges {
    pub(super) changes: Vec<Change>,
    pub(super) anchors: HashMap<Anchor, Vec<usize>>,
    /// The named types that were taken for one another.
    pub(super) paired: HashSet<(TypeId, TypeId)>,
}

impl AnchoredChanges {
    pub(super) fn add(
        &mut self,
        kind: ChangeKind,
        path: String,
        message: String,
        old: Span,
        new: Span,
    ) -> usize {
        self.changes.push(Change::new(
            kind,
            path,
            message,
            Some(Location(old)),
            Some(Location(new)),
        ));
        self.changes.len() - 1
    }

    pub(super) fn anchor(&mut self, change: usize, anchors: impl IntoIterator<Item = Anchor>) {
        for anchor in anchors {
            self.anchors.entry(anchor).or_default().push(change);
        }
    }
}
