//! One subject: what it is now, and all that it has been.

use std::sync::OnceLock;

use avrovet_core::Schema;

use super::source::Stamp;
use crate::find::{Member, Standing};
use crate::settings::VersionNumber;

#[derive(Default)]
pub(crate) struct Lineage {
    /// In the proposal: one, or one for each of its version's files, the lowest first. None if it is deleted.
    pub(crate) now: Vec<Version>,
    /// The files of its versions that cannot be read, so that it is not known whether they have it.
    pub(crate) unreadable: Vec<Version>,
    /// Newest first.
    pub(crate) states: Vec<State>,
    /// Newest first.
    pub(crate) turns: Vec<Turn>,
    pub(crate) reach: Reach,
}

/// A member, and what is worth keeping of its parse.
pub(crate) struct Version {
    pub(crate) member: Member,
    /// `None` for a schema that is parsed again when it is needed.
    parsed: OnceLock<Result<Option<Schema>, avrovet_core::Error>>,
}

/// What a subject was in some released snapshots in a row.
pub(crate) struct State {
    pub(crate) version: Version,
    /// The version whose file it is, or became.
    pub(crate) slot: Option<VersionNumber>,
    /// The oldest of those snapshots that has been visited.
    pub(crate) stamp: Stamp,
    pub(crate) is_in_newest_release: bool,
    /// For a file that cannot be read: whether it could be before.
    pub(crate) was_readable: bool,
}

/// Something that happened to a subject, other than a change of its schema.
pub(crate) enum Turn {
    /// It is back, after this snapshot was the last to have it.
    Deleted(Stamp),
    /// Before `commit`, or before the proposal, its file was that of `former`.
    Renamed { former: Member, commit: Option<Stamp>, is_followed: bool },
}

/// How much of a subject's past is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    #[default]
    Nothing,
    /// Back to the newest version that can be parsed.
    Newest,
    /// All that the source has, though the newest would do.
    Available,
    Whole,
}

impl Version {
    pub(crate) fn new(member: Member) -> Self {
        Self { member, parsed: OnceLock::new() }
    }

    /// A schema has its own copy of each type that it borrows, so such a one is not kept.
    pub(crate) fn schema(&self) -> Result<Schema, avrovet_core::Error> {
        self.parse(|schema| schema.sources().len() == 1)
    }

    /// For the last time that it is needed here.
    pub(crate) fn schema_for_history(&self) -> Result<Schema, avrovet_core::Error> {
        self.parse(|_| false)
    }

    pub(crate) fn is_parsed(&self) -> bool {
        self.parsed.get().map_or_else(|| self.schema().is_ok(), Result::is_ok)
    }

    /// The file of a version is always kept, since it is in the history of each one above it.
    fn parse(&self, is_kept: fn(&Schema) -> bool) -> Result<Schema, avrovet_core::Error> {
        if let Some(known) = self.parsed.get().cloned().and_then(Result::transpose) {
            return known;
        }
        let parsed = self.member.declared.schema();
        let keep =
            |schema| Some(schema).filter(|own| self.member.file.is_version() || is_kept(own));
        self.parsed.get_or_init(|| parsed.clone().map(keep));
        parsed
    }
}

impl Lineage {
    /// What the newest release has of it.
    pub(crate) fn released(&self) -> impl Iterator<Item = &State> {
        self.states.iter().take_while(|state| state.is_in_newest_release)
    }

    /// What the newest release has of this one of its files.
    pub(crate) fn released_self(&self, member: &Member) -> Option<&State> {
        let own = self
            .released()
            .filter(|state| member.number().is_none() || state.slot.as_ref() == member.number());
        own.max_by_key(|state| &state.slot)
    }

    /// As it is proposed, or else as it was last released.
    pub(crate) fn latest(&self) -> Option<&Member> {
        let released =
            || self.released().max_by_key(|state| &state.slot).map(|state| &state.version);
        self.now.last().or_else(released).map(|version| &version.member)
    }

    fn members(&self) -> impl Iterator<Item = &Member> {
        self.now
            .iter()
            .chain(self.states.iter().map(|state| &state.version))
            .map(|version| &version.member)
    }

    /// Whether one of its files is asked about, or it has just left one that is.
    pub(crate) fn is_asked(&self) -> bool {
        let versions = self.now.iter().chain(self.released().map(|state| &state.version));
        versions.into_iter().any(|version| version.member.file.standing == Standing::Asked)
    }

    /// A type that another has come to use still has its data, and its place in a registry.
    pub(crate) fn has_been_subject(&self) -> bool {
        // A file that is no schema is a subject, which says nothing of whether it had messages.
        let is_messages = self.members().any(Member::is_messages);
        self.members().any(|member| member.is_subject && member.is_messages() == is_messages)
    }

    /// Of the newest state that can be parsed.
    pub(crate) fn newest_schema(&self) -> Option<Schema> {
        self.states.iter().find_map(|state| state.version.schema().ok())
    }

    pub(crate) fn has_parsed_state(&self) -> bool {
        self.states.iter().any(|state| state.version.is_parsed())
    }

    /// For a state that the walk has left behind. Older texts are nearly the same as the newest.
    pub(super) fn pack(&mut self, position: usize) {
        let (state, is_history) = (&self.states[position], self.reach > Reach::Newest);
        let packed = self
            .now
            .last()
            .filter(|_| is_history)
            .and_then(|newest| state.version.member.packed_beside(&newest.member));
        if let Some(packed) = packed {
            self.states[position].version = Version::new(packed);
        }
    }

    pub(super) fn is_open(&self) -> bool {
        match self.reach {
            Reach::Nothing => false,
            Reach::Newest => !self.has_parsed_state(),
            Reach::Available | Reach::Whole => true,
        }
    }

    /// The released subject whose file it has taken over, if it is new itself.
    pub(crate) fn former(&self) -> Option<&Member> {
        self.turns.iter().filter(|_| self.states.is_empty()).find_map(|turn| match turn {
            Turn::Renamed { former, is_followed: false, .. } => Some(former),
            Turn::Renamed { .. } | Turn::Deleted(_) => None,
        })
    }
}
