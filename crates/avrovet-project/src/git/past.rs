//! Undoes one commit after another, and tells each timeline of those that concern it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use avrovet_core::SharedTypes;

use super::archive::Archive;
use super::listing::{GITLINK, Listing, unseen_submodule};
use super::log::Commit;
use super::revision::Revision;
use super::timeline::{Reach, Stamp, Timeline};
use super::type_index::TypeIndex;
use crate::files::{self, FileSchema, SchemaFile};

/// The revision in hand, of which no more is read than is needed.
pub(super) struct Past<'a> {
    archive: &'a Archive<'a>,
    revision: Revision,
    /// The narrow one and the wide one, each made when it is first needed.
    indexes: [Option<TypeIndex>; 2],
    /// The positions of the timelines that an edit to a file can change, or once could.
    by_file: HashMap<PathBuf, BTreeSet<usize>>,
    /// The same for an edit to a file that defines a type.
    by_type: HashMap<String, BTreeSet<usize>>,
}

/// What undoing one commit did.
#[derive(Default)]
struct Undone {
    /// From the key that the commit gave a file to the one before, if it had one.
    earlier_keys: HashMap<PathBuf, Option<PathBuf>>,
    deleted_keys: Vec<PathBuf>,
    /// The schema files among those that the commit deleted, and the types around them.
    deleted: Option<(Vec<SchemaFile>, SharedTypes)>,
}

impl<'a> Past<'a> {
    pub(super) fn new(archive: &'a Archive<'a>, revision: Revision) -> Self {
        Self {
            archive,
            revision,
            indexes: [None, None],
            by_file: HashMap::new(),
            by_type: HashMap::new(),
        }
    }

    /// `log` is newest first, and `cut` is what is left when all of it is undone.
    pub(super) fn follow(
        mut self,
        log: &[Commit],
        cut: Option<&Stamp>,
        timelines: &mut [&mut Timeline],
    ) -> Result<()> {
        for (position, timeline) in timelines.iter().enumerate() {
            self.watch(position, &timeline.file.key);
            if timeline.is_present {
                self.resolve(position, &timeline.file, &timeline.file_schema)?;
            }
        }
        if timelines.iter().any(|timeline| timeline.reach != Reach::Newest) {
            self.read_ahead(log)?;
        }
        let stamp = |commit: &Commit| Stamp {
            label: Revision::label_of(&commit.id),
            date: commit.date.clone(),
        };
        let root = Stamp { label: String::new(), date: None };
        let mut open = timelines.len();
        for (position, commit) in log.iter().enumerate() {
            let own = stamp(commit);
            let older = log.get(position + 1).map_or_else(|| cut.unwrap_or(&root).clone(), stamp);
            let mut undone = self.undo(commit)?;
            self.revision.label.clone_from(&older.label);
            if commit.changes_submodules {
                self.refuse_unseen_submodule(timelines, &own)?;
            }
            for touched in self.touched_by(&undone)? {
                let timeline = &mut *timelines[touched];
                if timeline.is_open() {
                    timeline.reaches_back_to(&own);
                    let file = self.file_before(&timeline.file, &mut undone)?;
                    self.visit(touched, timeline, file, [&own, &older])?;
                    open -= usize::from(!timeline.is_open());
                }
            }
            let is_absent = |timeline: &Timeline| timeline.is_open() && !timeline.is_present;
            if !undone.deleted_keys.is_empty()
                && timelines.iter().any(|timeline| is_absent(timeline))
            {
                let deleted = self.deleted_subjects(&undone)?;
                for (absent, timeline) in
                    timelines.iter_mut().enumerate().filter(|(_, timeline)| is_absent(timeline))
                {
                    if let Some(file) = deleted.get(&timeline.subject) {
                        self.visit(absent, timeline, Some(file.clone()), [&own, &older])?;
                        open -= usize::from(!timeline.is_open());
                    }
                }
            }
            if open == 0 {
                break;
            }
        }
        if let Some(cut) = cut {
            for timeline in timelines.iter_mut().filter(|timeline| timeline.is_open()) {
                timeline.reaches_back_to(cut);
            }
        }
        Ok(())
    }

    fn read_ahead(&self, log: &[Commit]) -> Result<()> {
        let is_indexed = self.indexes[0].is_some();
        let entries =
            log.iter().flat_map(|commit| &commit.edits).filter_map(|edit| edit.before.as_ref());
        let wanted = entries.filter(|entry| {
            entry.mode != GITLINK
                && (self.by_file.contains_key(&entry.path)
                    || (is_indexed && self.archive.is_in_scope(&entry.path)))
        });
        self.archive.repository.read_ahead(&wanted.map(|entry| &*entry.id).collect::<Vec<_>>())
    }

    /// Makes the listing that of the commit's first parent.
    fn undo(&mut self, commit: &Commit) -> Result<Undone> {
        let repository = &self.archive.repository;
        let listing = &mut self.revision.listing;
        let mut undone = Undone::default();
        for edit in &commit.edits {
            undone.add(edit.before.as_ref().map(|entry| entry.path.clone()), edit.after.clone());
            if let Some(key) = &edit.after {
                listing.remove(key);
            }
        }
        for entry in commit
            .edits
            .iter()
            .filter_map(|edit| edit.before.as_ref())
            .filter(|entry| entry.mode != GITLINK)
        {
            listing.add(repository, entry);
        }
        if !commit.changes_submodules {
            return Ok(undone);
        }
        // Git's log does not look into submodules, so the two listings are compared.
        let parent = repository.git.find(&format!("{}^", commit.id));
        let older =
            parent.map(|parent| Listing::of(repository, &parent)).transpose()?.unwrap_or_default();
        let submodules: BTreeSet<&PathBuf> =
            listing.submodules.keys().chain(older.submodules.keys()).collect();
        let keys: BTreeSet<&PathBuf> = submodules
            .iter()
            .flat_map(|path| listing.under(path).chain(older.under(path)))
            .collect();
        for key in keys.into_iter().filter(|key| older.id(key) != listing.id(key)) {
            let key_in = |side: &Listing| side.id(key).map(|_| key.clone());
            undone.add(key_in(&older), key_in(listing));
        }
        *listing = older;
        Ok(undone)
    }

    fn refuse_unseen_submodule(&self, timelines: &[&mut Timeline], commit: &Stamp) -> Result<()> {
        let is_needed = |submodule: &&Path| {
            timelines.iter().any(|timeline| timeline.is_open() && timeline.draws_on(submodule))
        };
        match self.revision.listing.unlisted().find(is_needed) {
            Some(submodule) => {
                bail!(unseen_submodule(submodule, &format!("before {}", commit.label)))
            }
            None => Ok(()),
        }
    }

    /// Also brings the indexes up to date.
    fn touched_by(&mut self, undone: &Undone) -> Result<BTreeSet<usize>> {
        let kept = undone
            .earlier_keys
            .iter()
            .flat_map(|(after, before)| std::iter::once(after).chain(before));
        let keys: Vec<&PathBuf> = kept.chain(&undone.deleted_keys).collect();
        let mut touched: BTreeSet<usize> =
            keys.iter().filter_map(|key| self.by_file.get(*key)).flatten().copied().collect();
        for index in self.indexes.iter_mut().flatten() {
            let names: HashSet<String> =
                index.update(self.archive, &self.revision, &keys)?.into_iter().collect();
            touched.extend(names.iter().filter_map(|name| self.by_type.get(name)).flatten());
        }
        Ok(touched)
    }

    fn watch(&mut self, position: usize, key: &Path) {
        for part in self.archive.parts(key) {
            self.by_file.entry(part).or_default().insert(position);
        }
    }

    /// `file` is what the subject's file was before `commit`, in the `older` revision.
    fn visit(
        &mut self,
        position: usize,
        timeline: &mut Timeline,
        file: Option<SchemaFile>,
        [commit, older]: [&Stamp; 2],
    ) -> Result<()> {
        let Some(file) = file else {
            timeline.visit(None, older);
            return Ok(());
        };
        let file_schema = self.resolve(position, &file, &timeline.file_schema)?;
        let config = &self.archive.project.config;
        if let Some(former) = file_schema.as_ref().filter(|former| {
            timeline.is_present && config.is_another_subject(former, &timeline.file_schema)
        }) {
            let ends = timeline.reach != Reach::Changes && config.names_subject_of(&former.path);
            let outcome = if ends {
                "another subject, whose versions are left out"
            } else {
                "whose versions count too"
            };
            timeline.notes.push(format!(
                "Before {}, `{}` was `{}`, {outcome}.",
                commit.label,
                timeline.subject,
                config.subject_name(former)
            ));
            if ends {
                timeline.visit(None, older);
                return Ok(());
            }
        }
        self.watch(position, &file.key);
        timeline.file = file;
        timeline.visit(file_schema, older);
        Ok(())
    }

    /// The subject `newer` in this version of its file, with the types that it then had.
    fn resolve(
        &mut self,
        position: usize,
        file: &SchemaFile,
        newer: &FileSchema,
    ) -> Result<Option<FileSchema>> {
        let with = |shared: &SharedTypes| {
            file.declarations
                .counterpart(&newer.declared, shared)
                .map(|declared| file.file_schema(declared))
        };
        let mut file_schema = with(&SharedTypes::default());
        let wanted = if file.declarations.is_idl_or_protocol() {
            Vec::new()
        } else {
            file.declarations.missing_names()
        };
        for is_wide in [false, true].into_iter().filter(|_| !wanted.is_empty()) {
            let index = match &mut self.indexes[usize::from(is_wide)] {
                Some(index) => index,
                empty => empty.insert(TypeIndex::new(self.archive, &self.revision, is_wide)?),
            };
            let types = index.types_for(&wanted);
            for name in types.names {
                self.by_type.entry(name).or_default().insert(position);
            }
            file_schema = with(&types.shared);
            if !types.may_lack_some
                || self.archive.covers_all()
                || !file_schema.as_ref().is_some_and(FileSchema::lacks_types)
            {
                break;
            }
        }
        Ok(file_schema)
    }

    fn deleted_files(&self, undone: &Undone) -> Result<Vec<SchemaFile>> {
        let schemas = undone
            .deleted_keys
            .iter()
            .filter(|key| files::is_schema_path(key) || self.archive.is_selected(key));
        schemas.filter_map(|key| self.archive.file(&self.revision, key).transpose()).collect()
    }

    /// The files that the commit deleted, by the names of their subjects.
    fn deleted_subjects(&self, undone: &Undone) -> Result<HashMap<String, SchemaFile>> {
        let mut by_subject = HashMap::new();
        for file in
            self.deleted_files(undone)?.iter().filter(|file| self.archive.is_selected(&file.key))
        {
            for file_schema in file.file_schemas(None, &SharedTypes::default()) {
                by_subject
                    .insert(self.archive.project.config.subject_name(&file_schema), file.clone());
            }
        }
        Ok(by_subject)
    }

    /// The file under the path that it had before the commit.
    fn file_before(&self, file: &SchemaFile, undone: &mut Undone) -> Result<Option<SchemaFile>> {
        match undone.earlier_keys.get(&file.key) {
            None => return self.archive.file(&self.revision, &file.key),
            Some(Some(before)) => return self.archive.file(&self.revision, before),
            Some(None) => {}
        }
        let (gone, shared) = match undone.deleted.take() {
            Some(known) => undone.deleted.insert(known),
            None => {
                let gone = self.deleted_files(undone)?;
                let shared = if gone.is_empty() {
                    SharedTypes::default()
                } else {
                    self.archive.tree(&self.revision, true)?.shared
                };
                undone.deleted.insert((gone, shared))
            }
        };
        let moves = files::find_moves(
            (&gone.iter().collect::<Vec<_>>(), shared),
            (&[file], shared),
            &HashMap::new(),
        );
        Ok(moves.first().map(|(before, _)| (*before).clone()))
    }
}

impl Undone {
    fn add(&mut self, before: Option<PathBuf>, after: Option<PathBuf>) {
        match after {
            Some(after) => _ = self.earlier_keys.insert(after, before),
            None => self.deleted_keys.extend(before),
        }
    }
}
