//! The versions of some subjects along the first-parent history.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use avrovet_core::{ErrorKind, History, Schema, SharedTypes};

use super::archive::Archive;
use super::listing::{GITLINK, Listing, unseen_submodule};
use super::log::Commit;
use super::revision::Revision;
use crate::files::{self, FileSchema, SchemaFile, Tree};

/// One subject, followed back in time.
pub(crate) struct Timeline {
    /// Its name by the settings, under which it may have had another file.
    pub(super) subject: String,
    file: SchemaFile,
    /// As it was in the oldest revision so far that could be parsed, or else as it is proposed.
    file_schema: FileSchema,
    /// As it was in the revision in hand, whether or not that can be parsed.
    in_hand: Option<FileSchema>,
    /// Whether it exists at the revision in hand.
    is_present: bool,
    pub(super) wants_all: bool,
    /// Newest first.
    versions: Vec<(String, Schema)>,
    notes: Vec<String>,
    /// The files whose edits can change it. `None` where it cannot be parsed, and any edit may matter.
    drawn_from: Option<Vec<PathBuf>>,
    /// Whether the last version in the list is what the file held at the revision in hand.
    is_current: bool,
}

impl Timeline {
    /// `released` is what the baseline has of the subject, in `file`. If that is nothing, it may
    /// have been deleted before.
    pub(crate) fn new(
        subject: String,
        file: &SchemaFile,
        proposal: &FileSchema,
        released: Option<&FileSchema>,
        wants_all: bool,
    ) -> Self {
        Self {
            subject,
            is_present: released.is_some(),
            file: file.clone(),
            file_schema: proposal.clone(),
            in_hand: released.cloned(),
            wants_all,
            versions: Vec::new(),
            notes: Vec::new(),
            drawn_from: None,
            is_current: false,
        }
    }

    /// Takes in what the subject is at the baseline.
    pub(super) fn start(&mut self, label: &str) -> Result<()> {
        let released = self.in_hand.take();
        self.visit(released, label)
    }

    pub(crate) fn history(&self) -> History {
        let mut history = History::new();
        for (label, schema) in self.versions.iter().rev() {
            history.push(label, schema.clone());
        }
        for note in &self.notes {
            history.note(note);
        }
        if !self.is_open() {
            history.mark_partial();
        }
        history
    }

    pub(super) fn is_open(&self) -> bool {
        self.wants_all || self.versions.is_empty()
    }

    /// Takes in what the subject was at a revision.
    fn visit(&mut self, file_schema: Option<FileSchema>, label: &str) -> Result<()> {
        let newer = std::mem::replace(&mut self.in_hand, file_schema.clone());
        let unreadable = newer.filter(|_| self.drawn_from.is_none());
        self.drawn_from = Some(vec![self.file.key.clone()]);
        self.is_current = false;
        let was_absent = !std::mem::replace(&mut self.is_present, file_schema.is_some());
        let Some(file_schema) = file_schema else { return Ok(()) };
        if was_absent && self.versions.is_empty() {
            self.notes.push(format!("`{}` is not new: it was deleted after {label}, and its data and versions are still there.", self.subject));
        }
        match file_schema.schema() {
            Ok(schema) => {
                if let Some(keys) = &mut self.drawn_from {
                    keys.extend(
                        schema
                            .sources()
                            .iter()
                            .filter_map(|source| Revision::key_of(source.name())),
                    );
                }
                let known = self.versions.iter().position(|(_, newer)| newer.is_identical(&schema));
                self.is_current = known.is_none_or(|position| position + 1 == self.versions.len());
                if known.is_none() {
                    self.versions.push((label.into(), schema));
                }
                self.file_schema = file_schema;
            }
            Err(error) if error.kind() == ErrorKind::Schema => {
                let is_same_text = unreadable
                    .is_some_and(|newer| newer.declared.has_texts_of(&file_schema.declared));
                if !is_same_text {
                    self.notes.push(format!("Skipped a revision that never parsed: {error}."));
                }
                self.drawn_from = None;
            }
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    fn is_touched_by(&self, edits: &[Edit]) -> bool {
        let touches = |key: &PathBuf| {
            edits
                .iter()
                .any(|edit| edit.after.as_ref() == Some(key) || edit.before.as_ref() == Some(key))
        };
        self.drawn_from.as_ref().is_none_or(|keys| keys.iter().any(touches))
    }

    fn draws_on(&self, folder: &Path) -> bool {
        self.drawn_from.iter().flatten().any(|key| key.starts_with(folder))
    }
}

/// The keys of a file before and after a commit.
struct Edit {
    before: Option<PathBuf>,
    after: Option<PathBuf>,
}

/// Makes `listing` that of the commit's first parent.
fn undo(archive: &Archive<'_>, commit: &Commit, listing: &mut Listing) -> Result<Vec<Edit>> {
    let repository = &archive.repository;
    let mut edits = Vec::new();
    for edit in &commit.edits {
        edits.push(Edit {
            before: edit.before.as_ref().map(|entry| entry.path.clone()),
            after: edit.after.clone(),
        });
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
        return Ok(edits);
    }
    // Git's log does not look into submodules, so the two listings are compared.
    let parent = repository.git.find(&format!("{}^", commit.id));
    let older =
        parent.map(|parent| Listing::of(repository, &parent)).transpose()?.unwrap_or_default();
    let submodules: BTreeSet<&PathBuf> =
        listing.submodules.keys().chain(older.submodules.keys()).collect();
    let keys: BTreeSet<&PathBuf> =
        submodules.iter().flat_map(|path| listing.under(path).chain(older.under(path))).collect();
    for key in keys.into_iter().filter(|key| older.id(key) != listing.id(key)) {
        let key_in = |side: &Listing| side.id(key).map(|_| key.clone());
        edits.push(Edit { before: key_in(&older), after: key_in(listing) });
    }
    *listing = older;
    Ok(edits)
}

/// Undoes one commit after another. `cut` labels what is left when all are undone.
pub(super) fn follow(
    archive: &Archive<'_>,
    mut revision: Revision,
    log: &[Commit],
    cut: &str,
    timelines: &mut [&mut Timeline],
) -> Result<()> {
    for (position, commit) in log.iter().enumerate() {
        // A version is called after the commit that brought it.
        let label = Revision::label_of(&commit.id);
        for timeline in
            timelines.iter_mut().filter(|timeline| timeline.is_current && timeline.wants_all)
        {
            if let Some((own, _)) = timeline.versions.last_mut() {
                own.clone_from(&label);
            }
        }
        let edits = undo(archive, commit, &mut revision.listing)?;
        revision.label = Revision::label_of(log.get(position + 1).map_or(cut, |older| &older.id));
        let is_needed = |submodule: &&Path| {
            timelines.iter().any(|timeline| timeline.is_open() && timeline.draws_on(submodule))
        };
        if let Some(submodule) = revision.listing.unlisted().find(is_needed) {
            bail!(unseen_submodule(submodule, &format!("before {label}")));
        }
        let mut past = Past { archive, revision: &revision, trees: [None, None] };
        for timeline in timelines
            .iter_mut()
            .filter(|timeline| timeline.is_open() && timeline.is_touched_by(&edits))
        {
            let file = past.file_before(&timeline.file, &edits)?;
            past.visit(timeline, file)?;
        }
        if timelines.iter().any(|timeline| timeline.is_open() && !timeline.is_present) {
            let deleted = past.deleted_subjects(&edits)?;
            for timeline in
                timelines.iter_mut().filter(|timeline| timeline.is_open() && !timeline.is_present)
            {
                if let Some(file) = deleted.get(&timeline.subject) {
                    past.visit(timeline, Some(file.clone()))?;
                }
            }
        }
        if !timelines.iter().any(|timeline| timeline.is_open()) {
            break;
        }
    }
    Ok(())
}

/// One revision, of which no more is read than is needed.
struct Past<'a> {
    archive: &'a Archive<'a>,
    revision: &'a Revision,
    /// The narrow one and the wide one.
    trees: [Option<Tree>; 2],
}

impl Past<'_> {
    fn visit(&mut self, timeline: &mut Timeline, file: Option<SchemaFile>) -> Result<()> {
        let file_schema = file
            .as_ref()
            .map(|file| self.file_schema(file, &timeline.file_schema))
            .transpose()?
            .flatten();
        if let Some(file) = file {
            timeline.file = file;
        }
        timeline.visit(file_schema, &self.revision.label)
    }

    fn deleted_files(&self, edits: &[Edit]) -> Result<Vec<SchemaFile>> {
        let deleted = edits
            .iter()
            .filter(|edit| edit.after.is_none())
            .filter_map(|edit| edit.before.as_ref());
        let schemas =
            deleted.filter(|key| files::is_schema_path(key) || self.archive.is_selected(key));
        schemas.filter_map(|key| self.archive.file(self.revision, key).transpose()).collect()
    }

    /// The files that these edits deleted, by the names of their subjects.
    fn deleted_subjects(&self, edits: &[Edit]) -> Result<HashMap<String, SchemaFile>> {
        let mut by_subject = HashMap::new();
        for file in
            self.deleted_files(edits)?.iter().filter(|file| self.archive.is_selected(&file.key))
        {
            for file_schema in file.file_schemas(None, &SharedTypes::default()) {
                by_subject
                    .insert(self.archive.project.config.subject_name(&file_schema), file.clone());
            }
        }
        Ok(by_subject)
    }

    /// The file under the path that it had before these edits.
    fn file_before(&self, file: &SchemaFile, edits: &[Edit]) -> Result<Option<SchemaFile>> {
        let Some(edit) = edits.iter().find(|edit| edit.after.as_ref() == Some(&file.key)) else {
            return self.archive.file(self.revision, &file.key);
        };
        if let Some(before) = &edit.before {
            return self.archive.file(self.revision, before);
        }
        let gone = self.deleted_files(edits)?;
        let shared = if gone.is_empty() {
            SharedTypes::default()
        } else {
            self.archive.tree(self.revision, true)?.shared
        };
        let moves = files::find_moves(
            (&gone.iter().collect::<Vec<_>>(), &shared),
            (&[file], &shared),
            &HashMap::new(),
        );
        Ok(moves.first().map(|(before, _)| (*before).clone()))
    }

    fn file_schema(&mut self, file: &SchemaFile, newer: &FileSchema) -> Result<Option<FileSchema>> {
        let mut file_schema = file.counterpart(newer, &SharedTypes::default());
        for (is_wide, tree) in [false, true].into_iter().zip(&mut self.trees) {
            if file_schema.as_ref().is_some_and(FileSchema::lacks_types) {
                let tree = match tree {
                    Some(tree) => tree,
                    None => tree.insert(self.archive.tree(self.revision, is_wide)?),
                };
                file_schema = file.counterpart(newer, &tree.shared);
            }
        }
        Ok(file_schema)
    }
}
