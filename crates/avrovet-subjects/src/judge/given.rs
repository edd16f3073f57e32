//! A run against released versions that are given by hand: files, or one history file.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_core::{ArrayReading, Gap, History, Schema, SharedTypes, Source};

use super::history::stand_ins_of;
use super::ledger::Ending;
use super::outcome::Outcome;
use super::run::Run;
use crate::error::{Error, Result};
use crate::files::{Hiding, Kind, in_order, is_idl_or_protocol};
use crate::find::{Catalog, Member, Reader, SchemaFile, Standing, Substitutes, only_one};
use crate::identity::{Between, identify};

/// One released file.
enum Given<'a> {
    /// One schema, read when it is compared, so that a long history is never in memory at once.
    Deferred(&'a Path),
    Read(Arc<SchemaFile>, Vec<Member>),
}

/// What one member was in each released file.
type Selves = Vec<Option<Member>>;

/// What the released files say of the proposal's.
struct Histories<'m> {
    subjects: Vec<(&'m Member, History)>,
    /// The subjects of the newest that it no longer has.
    removed: Vec<Member>,
}

/// The shared types of versions that are given by hand.
pub(super) struct Surrounding {
    catalog: Catalog,
    substitutes: Substitutes,
    pub(super) shared: SharedTypes,
    stand_ins: Vec<Source>,
}

impl Surrounding {
    pub(super) fn vouched(&self) -> impl Iterator<Item = Source> {
        let files =
            self.catalog.substitutes.iter().filter(|file| file.standing == Standing::Vouched);
        files.flat_map(|file| file.declarations.exports())
    }

    /// `imported` are the stand-ins that its files import.
    pub(super) fn add_gaps<'a>(
        &'a self,
        history: &mut History,
        imported: impl IntoIterator<Item = &'a Source>,
    ) {
        let mut files: Vec<&Source> = self.stand_ins.iter().chain(imported).collect();
        files.sort_by_key(|file| file.name());
        files.dedup_by_key(|file| file.name());
        let schemas: Vec<Schema> = if files.is_empty() {
            Vec::new()
        } else {
            history.versions().filter_map(|(_, schema)| schema.ok()).collect()
        };
        files.retain(|file| {
            schemas.iter().any(|schema| stand_ins_of(schema, [*file]).next().is_some())
        });
        for file in files {
            history.push_gap(Gap::StandIn(file.clone()));
        }
    }
}

impl Run<'_> {
    /// Judges the subjects of one file against its released selves, oldest first.
    ///
    /// # Errors
    /// If a version cannot be read or parsed, if the proposal is several files, or at a limit.
    pub fn against_files(&self, paths: &[PathBuf]) -> Result<Outcome> {
        let chosen = self.chosen()?;
        let Histories { subjects, removed } = self.histories(&chosen, paths)?;
        let review = |(member, history): &(&Member, History)| {
            let mut review = self.review(member, history)?;
            if paths.iter().any(|path| self.snapshot.scope.files.is_same_file(path, member.path()))
            {
                review.mark_released();
            }
            Ok(review)
        };
        let mut ledger = self.ledger(&chosen);
        for ((member, _), review) in subjects.iter().zip(in_order(&subjects, review)?) {
            ledger.settle([*member], Ending::Judged((member.path(), review)));
        }
        for gone in &removed {
            ledger.settle([], Ending::Judged((chosen[0].path(), self.removal(gone, &[]))));
        }
        self.conclude(ledger)
    }

    /// The name of each subject of one file, and its versions in these files, oldest first.
    ///
    /// # Errors
    /// As for [`Self::against_files`].
    pub fn versions_in_given(&self, paths: &[PathBuf]) -> Result<Vec<(String, History)>> {
        let chosen = self.chosen()?;
        let subjects = self.histories(&chosen, paths)?.subjects.into_iter();
        Ok(subjects
            .map(|(member, history)| (self.subject(member).name().into(), history))
            .collect())
    }

    fn histories<'m>(&'m self, chosen: &'m [Member], paths: &[PathBuf]) -> Result<Histories<'m>> {
        if self.snapshot.scope.search.paths.len() > 1 {
            return Err(Error::FilesForSeveral);
        }
        let proposal = &chosen[0].file;
        let around = self.surrounding(proposal)?;
        let types = chosen.iter().filter(|member| !member.is_messages()).count();
        let versions = self.read_given(proposal, paths, &around, types)?;
        let is_whole_file = self.snapshot.type_name().is_none();
        let members: Vec<&Member> =
            if is_whole_file { self.snapshot.asked().collect() } else { chosen.iter().collect() };
        let (pasts, mut removed) = self.follow(&members, &versions, proposal)?;
        removed.retain(|_| is_whole_file && !proposal.declarations.is_unreadable());

        let is_subject = |(member, past): &(&Member, Selves)| {
            !is_whole_file || member.is_subject || past.iter().flatten().any(|old| old.is_subject)
        };
        let subjects: Vec<_> = members.into_iter().zip(pasts).filter(is_subject).collect();
        let with_history = |&(member, ref past): &(&'m Member, Selves)| {
            let mut history = History::new();
            for (number, (version, old)) in (1_usize..).zip(versions.iter().zip(past)) {
                match (version, old) {
                    (_, Some(old)) => history.push(number.to_string(), old.declared.schema()?),
                    (Given::Deferred(path), None)
                        if member.is_alone() || (!is_whole_file && !member.is_messages()) =>
                    {
                        self.defer(&mut history, number, path, &around.shared);
                    }
                    // It has no such type, or no messages.
                    (Given::Deferred(_) | Given::Read(..), None) => {}
                }
            }
            around
                .add_gaps(&mut history, past.iter().flatten().flat_map(|old| &old.file.stand_ins));
            Ok((member, history))
        };
        Ok(Histories { subjects: in_order(&subjects, with_history)?, removed })
    }

    fn read_given<'p>(
        &self,
        proposal: &SchemaFile,
        paths: &'p [PathBuf],
        around: &Surrounding,
        subjects: usize,
    ) -> Result<Vec<Given<'p>>> {
        let scope = &self.snapshot.scope;
        // What the proposal reads too is today's.
        let is_hidden = |path: &Path| {
            proposal.parts.iter().any(|part| part == path)
                || scope.refs.iter().any(|own| path.starts_with(own))
        };
        let files = Hiding { files: &*scope.files, is_hidden: &is_hidden };
        let reader = Reader { scope, files: &files, substitutes: Some(&around.substitutes) };
        let read = |&(position, path): &(usize, &'p PathBuf)| {
            // A pipe can be read only once.
            let can_wait = position + 1 < paths.len()
                && scope.files.kind(path) == Kind::File
                && !is_idl_or_protocol(path);
            if can_wait && subjects == 1 && around.stand_ins.is_empty() {
                return Ok(Given::Deferred(path));
            }
            let file = reader.read_version_of(proposal, path)?;
            let members = Member::all_of(&file, &around.shared);
            match members
                .first()
                .filter(|_| file.declarations.is_unreadable())
                .map(|whole| whole.declared.schema())
            {
                Some(Err(error)) => Err(error.into()),
                _ => Ok(Given::Read(file, members)),
            }
        };
        in_order(&paths.iter().enumerate().collect::<Vec<_>>(), read)
    }

    /// For each member, what it was in each version. Also the subjects of the newest that are nobody's past.
    fn follow(
        &self,
        members: &[&Member],
        versions: &[Given<'_>],
        proposal: &SchemaFile,
    ) -> Result<(Vec<Selves>, Vec<Member>)> {
        let wanted = self.snapshot.type_name();
        let is_type =
            |member: &Member| !member.is_messages() && (member.is_subject || wanted.is_some());
        let types: Vec<usize> =
            (0..members.len()).filter(|&position| is_type(members[position])).collect();
        let mut pasts = vec![vec![None; versions.len()]; members.len()];
        let mut oldest: Vec<Member> = members.iter().copied().cloned().collect();
        let mut removed = Vec::new();
        for (position, version) in versions.iter().enumerate().rev() {
            let Given::Read(file, older) = version else { continue };
            let links = identify(
                &Vec::from_iter(older),
                &Vec::from_iter(&oldest),
                Between::VersionsOfOneFile,
            );
            let mut found: Vec<Option<Member>> =
                links.iter().map(|link| Some(older[link.as_ref()?.older].clone())).collect();
            match types[..] {
                // The user says that the one is a version of the other.
                [only]
                    if found[only].is_none()
                        && older.iter().any(|old| old.is_subject && !old.is_messages())
                        && !proposal.declarations.is_unreadable() =>
                {
                    found[only] = Some(only_one(file, older, wanted)?);
                }
                [_, _, ..]
                    if !file.declarations.is_idl_or_protocol()
                        && found.iter().all(Option::is_none) =>
                {
                    return Err(Error::OneAgainstSeveral {
                        released: file.name().into(),
                        proposal: proposal.name().into(),
                        count: types.len(),
                    });
                }
                _ => {}
            }
            if position + 1 == versions.len() {
                let is_gone = |old: &&Member| {
                    old.is_subject && !found.iter().flatten().any(|kept| kept.key() == old.key())
                };
                removed.extend(older.iter().filter(is_gone).cloned());
            }
            for (member, old) in
                found.into_iter().enumerate().filter_map(|(member, old)| Some((member, old?)))
            {
                oldest[member] = old.clone();
                pasts[member][position] = Some(old);
            }
        }
        Ok((pasts, removed))
    }

    fn defer(&self, history: &mut History, number: usize, path: &Path, shared: &SharedTypes) {
        let (files, path, shared) =
            (Arc::clone(&self.snapshot.scope.files), path.to_owned(), shared.clone());
        history.push_deferred(number.to_string(), files.name(&path), move || {
            let file = files.require(&path).map_err(io::Error::other)?;
            Schema::parse_with(&file.raw.into_source(&file.name), &shared)
        });
    }

    /// The copies that the user vouches for, or else today's refs as stand-ins.
    pub(super) fn surrounding(&self, proposal: &SchemaFile) -> Result<Surrounding> {
        let unheld = self.snapshot.scope.refs.iter().cloned().collect();
        let substitutes = Substitutes { vouched: self.request.released_refs.clone(), unheld };
        let mut catalog = Catalog::default();
        catalog.substitutes = self.snapshot.substitutes(&substitutes)?;
        catalog
            .substitutes
            .retain(|file| file.path != proposal.path || file.standing == Standing::Vouched);
        Ok(Surrounding {
            shared: catalog.types_for(proposal).shared.clone(),
            stand_ins: catalog.stand_ins(),
            catalog,
            substitutes,
        })
    }

    /// Judges one schema against the versions in one file.
    ///
    /// # Errors
    /// If the history cannot be read or parsed, if the proposal is several schemas, or at a limit.
    pub fn against_history(&self, path: &Path, arrays: ArrayReading) -> Result<Outcome> {
        if is_idl_or_protocol(path) {
            return self.against_files(&[path.into()]);
        }
        self.against_registered(|members| {
            let [member] = members else { return Err(Error::HistoryForSeveral) };
            let around = self.surrounding(&member.file)?;
            let file = self.snapshot.scope.files.require(path)?;
            let mut history = History::new();
            history.add_references(around.vouched());
            history.read(
                &file.raw.into_source(&file.name),
                &around.shared,
                arrays.for_proposal(member.file.declarations.file()),
            )?;
            around.add_gaps(&mut history, []);
            let mut review = self.review(member, &history)?;
            if let Some(saved) = history.mode() {
                let used = review.policy().mode;
                let outcome = if used == saved {
                    "and so is this check".into()
                } else {
                    format!("and so is the registry's answer, but this check is under {used}")
                };
                review.note(format!(
                    "When this history was saved, its subject was under {saved}, {outcome}."
                ));
            }
            Ok(vec![review])
        })
    }
}
