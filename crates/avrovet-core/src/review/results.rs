//! Reading what a review has found.

use super::{Answer, Checked, Mode, Policy, Review, SubjectStatus};
use crate::diff::Diff;
use crate::finding::words::vocabulary;
use crate::hint::Wording;
use crate::history::History;
use crate::schema::matching::FieldRename;
use crate::schema::{Fingerprints, Schema};

vocabulary! {
    /// A review or a report in one word.
    Verdict, "verdict" {
        /// A validation without a blocker.
        Valid = "valid",
        /// A validation with one.
        Invalid = "invalid",
        /// A check without a blocker.
        Compatible = "compatible",
        /// A check with one.
        Blocked = "blocked",
    }
}

impl Verdict {
    pub(super) fn new(is_check: bool, is_blocked: bool) -> Self {
        match (is_check, is_blocked) {
            (true, true) => Self::Blocked,
            (true, false) => Self::Compatible,
            (false, true) => Self::Invalid,
            (false, false) => Self::Valid,
        }
    }
}

impl Review {
    /// The review in one word.
    pub fn verdict(&self) -> Verdict {
        Verdict::new(self.checked.is_some(), self.is_blocked())
    }

    /// The mode, the target and the other settings that it was made under.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// How the subject stands to its history. `None` for a validation.
    pub fn status(&self) -> Option<SubjectStatus> {
        self.checked.as_ref().map(|_| self.status)
    }

    /// The versions that it was checked against. `None` for a validation.
    pub fn released(&self) -> Option<&History> {
        self.checked.as_ref().map(|checked| &checked.history)
    }

    /// Whether the registry may have versions or settings that were not seen, so that it only may accept.
    pub fn is_registry_in_doubt(&self) -> bool {
        self.checked.as_ref().is_some_and(Checked::is_in_doubt)
    }

    /// The path that the released file had, if that is another.
    pub fn moved_from(&self) -> Option<&str> {
        self.moved_from.as_deref()
    }

    /// Of the proposal. `None` if it cannot be parsed, and for a protocol's messages.
    pub fn fingerprints(&self) -> Option<Fingerprints> {
        self.schema().filter(|schema| !schema.is_protocol()).map(|schema| schema.fingerprints())
    }

    /// What registering would do. `None` for a validation.
    pub fn registry(&self) -> Option<&Answer> {
        self.checked.as_ref().map(|checked| &checked.answer)
    }

    /// What the proposal changes, against the newest released version. `None` unless the subject has
    /// changed and can be parsed, or if the diff is past a limit.
    pub fn diff(&self) -> Option<Diff> {
        let (old, new) = self.sides()?;
        Diff::in_outline(&old, &new, &self.kinship, &self.with_newest)
            .ok()?
            .completed(&old, &new)
            .ok()
    }

    /// The same, with no more than a check's report shows.
    pub(crate) fn diff_in_outline(&self) -> Option<Diff> {
        let (old, new) = self.sides()?;
        Diff::in_outline(&old, &new, &self.kinship, &self.with_newest).ok()
    }

    fn sides(&self) -> Option<(Schema, Schema)> {
        let newest = self.checked.as_ref()?.history.versions.last()?;
        let proposal = self.schema.as_ref().filter(|_| self.status == SubjectStatus::Changed)?;
        newest.held.glance().ok().zip(proposal.glance().ok())
    }

    /// Whether the proposal has the new field of this rename, and a version that was read has the old one, or
    /// already the new one.
    pub fn has_rename(&self, rename: &FieldRename) -> bool {
        let mut released =
            self.checked.iter().flat_map(|checked| checked.history.versions.iter().rev());
        self.schema().is_some_and(|schema| rename.ends_in(&schema))
            && released.any(|version| {
                version.schema().is_ok_and(|old| rename.starts_in(&old) || rename.ends_in(&old))
            })
    }

    /// How many of its findings block.
    pub fn blocker_count(&self) -> usize {
        self.findings().filter(|finding| self.is_blocker(finding)).count()
    }

    /// Remarks about where the schema and its versions came from, and about what was not checked.
    pub fn notes(&self) -> Vec<&str> {
        let of_history = self.checked.iter().flat_map(|checked| &checked.history.notes);
        let mut notes: Vec<&str> =
            self.notes.iter().chain(of_history).map(|note| &**note).collect();
        if self.policy.mode == Mode::None && self.status == SubjectStatus::Changed {
            notes.push("NONE checks the structure only, and establishes no compatibility.");
        }
        notes
    }

    pub(super) fn reword_notes(&mut self, wording: Wording) {
        let of_history = self.checked.iter_mut().flat_map(|checked| &mut checked.history.notes);
        for note in self.notes.iter_mut().chain(of_history) {
            note.reword(wording);
        }
    }
}
