//! All the versions of one subject, for a changelog.

use avrovet_core::{ArrayReading, History};

use super::history::{Origin, Wanted, history_of};
use super::run::Run;
use crate::error::{Error, Result};
use crate::files::File;
use crate::find::Member;
use crate::past::{Lineage, Past, Reach, Timeline, Walk};

impl Run<'_> {
    /// The name and the versions of the one subject that is asked about. A file that was renamed is followed.
    ///
    /// # Errors
    /// If there are several subjects, or the versions cannot be read.
    pub fn versions_in_snapshots(&self, past: &mut dyn Past) -> Result<(String, History)> {
        let has_commits = past.has_commits();
        let mut walk = Walk::start(
            self.snapshot,
            Timeline::new(&self.snapshot.members, true),
            past,
            &self.request.released_refs,
        )?;
        let position = self.only_lineage(&walk.timeline.lineages)?;
        walk.timeline.lineages[position].reach = Reach::Whole;
        walk.finish()?;
        let lineage = &walk.timeline.lineages[position];
        let (name, mut history) =
            self.versions(lineage, Origin { has_commits, stand_ins: &walk.release.stand_ins() })?;
        let now = lineage.now.last().map(|version| &version.member);
        if let Some(now) = now.filter(|now| {
            lineage
                .released_self(now)
                .is_some_and(|old| !old.version.member.declared.has_texts_of(&now.declared))
        }) {
            history.note(format!("{} has changed since, and that is not listed.", now.file.name()));
        }
        Ok((name, history))
    }

    /// The same, for a subject whose versions are files.
    ///
    /// # Errors
    /// If the file that is asked about is no version, or has several subjects.
    pub fn versions_in_files(&self) -> Result<(String, History)> {
        if !self.snapshot.has_versions() {
            return Err(Error::NoVersions);
        }
        let (lineages, stand_ins) = self.versioned_lineages(false)?;
        self.versions(
            &lineages[self.only_lineage(&lineages)?],
            Origin { has_commits: false, stand_ins: &stand_ins },
        )
    }

    /// The versions in a history file, which take their types from the refs.
    ///
    /// # Errors
    /// If it cannot be parsed.
    pub fn versions_in_history(
        &self,
        File { name, raw, .. }: File,
        arrays: ArrayReading,
    ) -> Result<History> {
        let refs = self.snapshot.catalog.files.values().filter(|file| !file.has_subjects());
        let shared =
            avrovet_core::SharedTypes::new(refs.flat_map(|file| file.declarations.exports()));
        let mut history = History::new();
        history.read(&raw.into_source(&name), &shared, arrays)?;
        Ok(history)
    }

    fn versions(&self, lineage: &Lineage, origin: Origin<'_>) -> Result<(String, History)> {
        let name =
            lineage.latest().map_or(String::new(), |latest| self.subject(latest).name().into());
        let history =
            history_of(lineage, lineage.now.len().saturating_sub(1), Wanted::Changes, origin)?;
        if history.is_empty() { Err(Error::NoParsedVersion(name)) } else { Ok((name, history)) }
    }

    /// The messages count only where the file has nothing else. A file that is deleted has what it last had.
    fn only_lineage(&self, lineages: &[Lineage]) -> Result<usize> {
        let of = |member: &Member| {
            lineages.iter().position(|lineage| {
                lineage.now.iter().any(|version| version.member.key() == member.key())
            })
        };
        let refusal = match self.snapshot.only_schema() {
            Ok(only) => return of(&only).ok_or_else(|| self.snapshot.no_schema()),
            Err(refusal) => refusal,
        };
        let wanted = self.snapshot.type_name();
        let is_meant = |lineage: &Lineage| {
            lineage.is_asked()
                && lineage.latest().is_some_and(|latest| {
                    wanted.map_or(latest.is_subject, |wanted| latest.is_called(wanted))
                })
        };
        match (0..lineages.len())
            .filter(|&position| is_meant(&lineages[position]))
            .collect::<Vec<_>>()[..]
        {
            [only] => Ok(only),
            _ => Err(refusal),
        }
    }
}
