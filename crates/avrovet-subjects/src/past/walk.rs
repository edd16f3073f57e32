//! Goes back through a source's snapshots, and reads no more of each than has changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_core::SharedTypes;
use foldhash::HashMap;
use rayon::prelude::*;

use super::lineage::{Lineage, Reach, Version};
use super::source::{Need, Past, Stamp, Step, Unlisted};
use super::timeline::{Content, Older, Timeline, Track};
use super::type_index::TypeIndex;
use crate::error::Result;
use crate::find::{Catalog, FEW_FILES, Member, Reader, SchemaFile, Snapshot, Substitutes};

pub(crate) struct Walk<'a> {
    proposal: &'a Snapshot,
    past: &'a mut dyn Past,
    pub(crate) timeline: Timeline,
    /// The newest released snapshot.
    pub(crate) release: Catalog,
    /// The folders that neither it nor the proposal lists, and that are the same in both.
    pub(crate) unlisted: Vec<PathBuf>,
    substitutes: Substitutes,
}

/// The commit in hand, and who depends on what in it.
struct Commits {
    catalog: Catalog,
    /// From a path to the files that import it or link to it, or once did.
    users: HashMap<PathBuf, BTreeSet<PathBuf>>,
    /// Made when a subject first takes a type from another file.
    index: Option<TypeIndex>,
    /// From a name to the tracks that use it, or once did.
    by_type: HashMap<String, BTreeSet<usize>>,
}

impl<'a> Walk<'a> {
    /// Takes the first step, from the proposal to the newest release.
    pub(crate) fn start(
        proposal: &'a Snapshot,
        timeline: Timeline,
        past: &'a mut dyn Past,
        vouched: &[PathBuf],
    ) -> Result<Self> {
        let substitutes = Substitutes { vouched: vouched.to_vec(), ..Substitutes::default() };
        let mut walk = Self {
            proposal,
            past,
            timeline,
            release: Catalog::default(),
            unlisted: Vec::new(),
            substitutes,
        };
        let Some(step) = walk.past.step_back(&|path| has_role(proposal, path))? else {
            return Ok(walk);
        };
        walk.release = walk.step_to_any(&step.stamp, true)?;
        for unlisted in step.unlisted {
            walk.take_unlisted(unlisted)?;
        }
        Ok(walk)
    }

    /// A folder that cannot be listed does no harm if it has not changed, or if nothing is wanted of it.
    fn take_unlisted(
        &mut self,
        Unlisted { folder, has_changed, is_removed, error }: Unlisted,
    ) -> Result<()> {
        let is_searched = self.proposal.scope.looks_into(&folder);
        if !has_changed {
            self.unlisted.extend(is_searched.then_some(folder));
            return Ok(());
        }
        let asked = || self.timeline.lineages.iter().filter(|lineage| lineage.is_asked());
        // The files of one that is removed matter only if they have come back elsewhere.
        let holds_subjects =
            is_searched && (!is_removed || asked().any(|lineage| lineage.states.is_empty()));
        let lacks_types = |lineage: &Lineage| {
            let mut versions =
                lineage.now.iter().chain(lineage.states.iter().map(|state| &state.version));
            versions.any(|version| version.member.declared.lacks_types())
        };
        if holds_subjects || asked().any(lacks_types) { Err(error) } else { Ok(()) }
    }

    /// Goes on for as long as a lineage's reach asks for it.
    pub(crate) fn finish(&mut self) -> Result<()> {
        let lineages = &self.timeline.lineages;
        let mut open: Vec<usize> = (0..lineages.len())
            .into_par_iter()
            .filter(|&position| lineages[position].is_open())
            .collect();
        let needs_whole = open.iter().any(|&position| lineages[position].reach == Reach::Whole);
        if needs_whole {
            self.past.confirm_whole(Need::AllVersions)?;
        }
        let mut commits =
            (!open.is_empty() && self.past.has_commits()).then(|| self.watch_release());
        while !open.is_empty() {
            let is_imported = |path: &Path| {
                commits.as_ref().is_some_and(|commits| commits.users.contains_key(path))
            };
            let Some(Step { stamp, undone, unlisted }) =
                self.past.step_back(&|path| is_imported(path) || has_role(self.proposal, path))?
            else {
                break;
            };
            for Unlisted { folder, error, .. } in
                unlisted.into_iter().filter(|unlisted| unlisted.has_changed)
            {
                if self
                    .open_tracks()
                    .any(|track| self.timeline.tracks[track].member.path().starts_with(&folder))
                {
                    return Err(error);
                }
            }
            match commits.as_mut().zip(undone) {
                Some((commits, (commit, changed))) => {
                    self.undo(commits, &stamp, &commit, changed)?
                }
                None => _ = self.step_to_any(&stamp, false)?,
            }
            // Only the first needs to be known, since the walk goes on while there is one.
            while open.last().is_some_and(|&position| !self.timeline.lineages[position].is_open()) {
                open.pop();
            }
        }
        let cut = self.past.cut();
        for track in self.open_tracks().collect::<Vec<_>>() {
            self.timeline.end_state(track, cut.as_ref());
        }
        let lineages = open.iter().map(|&position| &self.timeline.lineages[position]);
        let unproven = lineages
            .filter(|lineage| !needs_whole && lineage.now.len() == 1 && !lineage.has_parsed_state())
            .find_map(Lineage::latest);
        unproven.map_or(Ok(()), |member| self.past.confirm_whole(Need::ProofOfNew(&member.name)))
    }

    fn open_tracks(&self) -> impl Iterator<Item = usize> {
        let Timeline { tracks, lineages, .. } = &self.timeline;
        (0..tracks.len()).filter(|&track| lineages[tracks[track].lineage].is_open())
    }

    /// To a snapshot in which any file may differ.
    fn step_to_any(&mut self, stamp: &Stamp, is_newest_release: bool) -> Result<Catalog> {
        let (catalog, substitutes) =
            self.proposal.release(self.past.files(), &self.substitutes.vouched)?;
        self.substitutes = substitutes;
        let mut paths: Vec<PathBuf> =
            catalog.files.keys().chain(catalog.unread.keys()).cloned().collect();
        paths.extend(
            self.timeline
                .paths_in_hand()
                .filter(|path| !catalog.files.contains_key(*path))
                .cloned(),
        );
        paths.sort_unstable();
        paths.dedup();
        let files =
            self.contents(&catalog, &paths, is_newest_release, |file| catalog.seen_by(file))?;
        self.step(&catalog, &Older { stamp, undone: None, is_newest_release, files })?;
        Ok(catalog)
    }

    fn contents<'p>(
        &self,
        catalog: &Catalog,
        paths: &'p [PathBuf],
        is_newest_release: bool,
        types_of: impl Fn(&SchemaFile) -> SharedTypes + Sync + Send,
    ) -> Result<Vec<(&'p Path, Option<Content>)>> {
        let (source, timeline) = (self.past.files(), &self.timeline);
        let content = |path: &PathBuf| {
            let Some(file) = catalog.files.get(path).filter(|file| file.has_subjects()) else {
                return Ok(None);
            };
            let mut members = Member::all_of(file, &types_of(file));
            // What the change does not touch is not even parsed here.
            let is_untouched = is_newest_release
                && timeline.file_in_hand(path).is_some_and(|now| now.is_twin_of(file));
            if is_untouched || !file.declarations.is_unreadable() {
                return Ok(Some(Content::Members(Arc::clone(file), members)));
            }
            source.confirm_damage(path)?;
            Ok(members.pop().map(Content::Damaged))
        };
        let contents: Vec<Result<_>> =
            paths.par_iter().with_min_len(FEW_FILES).map(content).collect();
        paths.iter().zip(contents).map(|(path, content)| Ok((path.as_path(), content?))).collect()
    }

    /// Returns the tracks that have a new state.
    fn step(&mut self, catalog: &Catalog, older: &Older<'_>) -> Result<Vec<usize>> {
        let renewed = self.timeline.step(older);
        let Timeline { tracks, lineages, .. } = &self.timeline;
        for (path, error) in
            older.files.iter().filter_map(|(path, _)| catalog.unread.get_key_value(*path))
        {
            // A subject is new only if every released file was read.
            let is_concerned = |track: &Track| {
                let lineage = &lineages[track.lineage];
                let is_wanted =
                    if older.is_newest_release { lineage.is_asked() } else { lineage.is_open() };
                is_wanted
                    && !track.is_present
                    && (track.member.path() == path || lineage.states.is_empty())
            };
            if tracks.iter().any(is_concerned)
                || (older.is_newest_release && self.proposal.scope.is_asked(path))
            {
                return Err(error.clone());
            }
        }
        Ok(renewed)
    }

    fn watch_release(&mut self) -> Commits {
        let mut commits = Commits {
            catalog: self.release.fork(),
            users: HashMap::default(),
            index: None,
            by_type: HashMap::default(),
        };
        for file in self.release.files.values() {
            commits.note_parts(file);
        }
        for track in self.open_tracks().filter(|&track| self.timeline.tracks[track].is_present) {
            commits.types_for(track, &self.timeline.tracks[track].member.file);
        }
        commits
    }

    /// To the snapshot before `commit`.
    fn undo(
        &mut self,
        commits: &mut Commits,
        stamp: &Stamp,
        commit: &Stamp,
        mut paths: Vec<PathBuf>,
    ) -> Result<()> {
        let users: Vec<PathBuf> =
            paths.iter().filter_map(|path| commits.users.get(path)).flatten().cloned().collect();
        paths.extend(users);
        paths.sort_unstable();
        paths.dedup();
        let reader = Reader {
            scope: &self.proposal.scope,
            files: self.past.files(),
            substitutes: Some(&self.substitutes),
        };
        commits.catalog.read(reader, &paths, None);
        for file in paths
            .iter()
            .filter_map(|path| commits.catalog.files.get(path))
            .cloned()
            .collect::<Vec<_>>()
        {
            commits.note_parts(&file);
            file.declarations.parse_ahead();
        }
        let names = commits
            .index
            .as_mut()
            .map(|index| index.update(&commits.catalog, &paths))
            .unwrap_or_default();
        let mut woken: BTreeSet<usize> =
            names.iter().filter_map(|name| commits.by_type.get(name)).flatten().copied().collect();

        let files = self.contents(&commits.catalog, &paths, false, |_| SharedTypes::default())?;
        let older = Older { stamp, undone: Some(commit), is_newest_release: false, files };
        let mut renewed = self.step(&commits.catalog, &older)?;
        for track in &renewed {
            woken.remove(track);
        }
        for track in woken {
            let member = self.timeline.tracks[track].member.clone();
            if self.timeline.tracks[track].is_present {
                self.timeline.end_state(track, Some(commit));
                renewed.extend(self.timeline.record(track, &member, &older).then_some(track));
            }
        }
        for position in renewed {
            let track = &self.timeline.tracks[position];
            if let Some((state, shared)) =
                track.state.zip(commits.types_for(position, &track.member.file))
            {
                self.timeline.lineages[track.lineage].states[state].version =
                    Version::new(track.member.with_shared(&shared));
            }
        }
        Ok(())
    }
}

impl Commits {
    fn note_parts(&mut self, file: &SchemaFile) {
        for part in &file.parts {
            self.users.entry(part.clone()).or_default().insert(file.path.clone());
        }
    }

    /// The types that this track's file takes from others in the commit in hand, if it takes any.
    fn types_for(&mut self, track: usize, file: &SchemaFile) -> Option<SharedTypes> {
        let wanted = if file.declarations.is_idl_or_protocol() {
            Vec::new()
        } else {
            file.declarations.missing_names()
        };
        if wanted.is_empty() {
            return None;
        }
        let found =
            self.index.get_or_insert_with(|| TypeIndex::new(&self.catalog)).types_for(file, wanted);
        for name in &found.names {
            match self.by_type.get_mut(name) {
                Some(tracks) => _ = tracks.insert(track),
                None => _ = self.by_type.insert(name.clone(), BTreeSet::from([track])),
            }
        }
        Some(found.types.seen_by(file))
    }
}

/// A path whose settings cannot be read counts, so that reading it says why.
fn has_role(proposal: &Snapshot, path: &Path) -> bool {
    proposal.scope.role(path).map_or(true, |role| role.standing().is_some())
        || proposal.scope.may_be_former_schema(path)
}
