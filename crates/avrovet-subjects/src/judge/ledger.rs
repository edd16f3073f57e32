//! The three ways in which anything that a run meets can end.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use avrovet_core::{Gap, LeftOut, Review, Surroundings};

use crate::find::{Member, Snapshot};

/// There is no fourth.
#[must_use]
pub(crate) enum Ending<T> {
    Judged(T),
    /// The user said so, or it can hide no break.
    LeftOut(LeftOut),
    Gap(Gap),
}

impl<T> Ending<T> {
    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Ending<U> {
        match self {
            Self::Judged(judged) => Ending::Judged(change(judged)),
            Self::LeftOut(left_out) => Ending::LeftOut(left_out),
            Self::Gap(gap) => Ending::Gap(gap),
        }
    }
}

/// The subjects of the files that are asked about. One that is never given an ending is a gap.
pub(super) struct Ledger<'a> {
    /// By each member's key, the name of its file.
    open: BTreeMap<(&'a Path, Option<&'a str>), &'a str>,
    reviewed: Vec<(PathBuf, Review)>,
    surroundings: Surroundings,
}

impl<'a> Ledger<'a> {
    pub(super) fn open(snapshot: &'a Snapshot) -> Self {
        let mut surroundings = Surroundings::default();
        surroundings.left_out.clone_from(&snapshot.left_out);
        let open = snapshot.subjects().map(|member| (member.key(), member.file.name())).collect();
        Self { open, reviewed: Vec::new(), surroundings }
    }

    /// `members` are those that it answers for. A review comes with the file that it is about.
    pub(super) fn settle(
        &mut self,
        members: impl IntoIterator<Item = &'a Member>,
        ending: Ending<(&Path, Review)>,
    ) {
        for member in members {
            self.open.remove(&member.key());
        }
        match ending {
            Ending::Judged((path, review)) => self.reviewed.push((path.into(), review)),
            Ending::LeftOut(left_out) => self.surroundings.left_out.push(left_out),
            Ending::Gap(gap) => self.surroundings.gaps.push(gap),
        }
    }

    pub(super) fn close(mut self) -> (Vec<(PathBuf, Review)>, Surroundings) {
        let mut files: Vec<&str> = self.open.into_values().collect();
        files.dedup();
        self.surroundings.gaps.extend(files.into_iter().map(|file| Gap::Unaccounted(file.into())));
        (self.reviewed, self.surroundings)
    }
}
