//! The versions of one subject along the first-parent history.

use std::path::Path;

use anyhow::Result;
use avrovet_core::{ErrorKind, History, Schema};

use super::revision::Revision;
use crate::files::{FileSchema, SchemaFile};

/// How much of a subject's past is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// The newest version that can be parsed.
    Newest,
    /// Each distinct version that it has had under its own name.
    Subject,
    /// Every change, under whatever name.
    Changes,
}

/// A commit, as a version is called after it.
#[derive(Clone)]
pub(super) struct Stamp {
    pub(super) label: String,
    pub(super) date: Option<String>,
}

/// One subject, followed back in time.
pub(crate) struct Timeline {
    /// Its name by the settings, under which it may have had another file.
    pub(super) subject: String,
    pub(super) file: SchemaFile,
    /// As it was in the oldest revision so far that could be read, or else as it is proposed.
    pub(super) file_schema: FileSchema,
    /// Whether it exists at the revision in hand.
    pub(super) is_present: bool,
    pub(super) reach: Reach,
    pub(super) notes: Vec<String>,
    /// Newest first. They are parsed later, on all cores, and neighbours may turn out to be the same.
    states: Vec<(Stamp, FileSchema)>,
    is_complete: bool,
    /// What the baseline has of it, until that is taken in.
    released: Option<FileSchema>,
}

impl Timeline {
    /// `released` is what the baseline has of the subject, in `file`. If that is nothing, it may
    /// have been deleted before.
    pub(crate) fn new(
        subject: String,
        file: &SchemaFile,
        proposal: &FileSchema,
        released: Option<&FileSchema>,
        reach: Reach,
    ) -> Self {
        Self {
            subject,
            file: file.clone(),
            file_schema: proposal.clone(),
            is_present: released.is_some(),
            reach,
            notes: Vec::new(),
            states: Vec::new(),
            is_complete: false,
            released: released.cloned(),
        }
    }

    /// Takes in what the subject is at the baseline.
    pub(super) fn start(&mut self, baseline: &Stamp) {
        let released = self.released.take();
        self.visit(released, baseline);
    }

    pub(super) fn is_open(&self) -> bool {
        !self.is_complete
    }

    /// Whether it is made, at the revision in hand, from a file in this folder of the repository.
    pub(super) fn draws_on(&self, folder: &Path) -> bool {
        let schema = self.file_schema.schema().ok().filter(|_| self.is_present);
        let mut sources = schema.iter().flat_map(Schema::sources);
        self.file.key.starts_with(folder)
            || sources.any(|source| {
                Revision::key_of(source.name()).is_some_and(|key| key.starts_with(folder))
            })
    }

    /// Takes in what the subject was at a revision.
    pub(super) fn visit(&mut self, file_schema: Option<FileSchema>, revision: &Stamp) {
        let was_present = std::mem::replace(&mut self.is_present, file_schema.is_some());
        let Some(file_schema) = file_schema else { return };
        if !was_present && self.states.is_empty() {
            self.notes.push(format!("`{}` is not new: it was deleted after {}, and its data and versions are still there.", self.subject, revision.label));
        }
        self.is_complete = self.reach == Reach::Newest && file_schema.schema().is_ok();
        if !file_schema.declared.declarations().is_idl_or_protocol()
            || !file_schema.declared.declarations().is_unreadable()
        {
            self.file_schema = file_schema.clone();
        }
        self.states.push((revision.clone(), file_schema));
    }

    /// Says that the subject has been as it is at the revision in hand since this commit, or longer.
    pub(super) fn reaches_back_to(&mut self, commit: &Stamp) {
        if let Some((stamp, _)) = self.states.last_mut().filter(|_| self.is_present) {
            *stamp = commit.clone();
        }
    }

    /// A version is called after the commit that brought it.
    pub(crate) fn history(&self) -> Result<History> {
        let mut history = History::new();
        let mut previous: Option<Schema> = None;
        let mut unparsable: Option<&FileSchema> = None;
        let schemas: Vec<_> =
            self.states.iter().map(|(_, file_schema)| file_schema.schema()).collect();
        // A team whose newest version has such a fault has tools that take it, and so data.
        let newest = schemas.iter().find_map(|schema| schema.as_ref().ok());
        let skips_refused =
            self.reach == Reach::Subject && !newest.is_some_and(Schema::is_refused_by_all);
        for ((stamp, file_schema), schema) in self.states.iter().zip(schemas).rev() {
            match schema {
                Ok(schema) if skips_refused && schema.is_refused_by_all() => {
                    history.note(format!(
                        "Skipped a revision that Java and the registry refuse: {}.",
                        file_schema.source().name()
                    ));
                }
                Ok(schema)
                    if previous.as_ref().is_some_and(|previous| previous.is_identical(&schema)) => {
                }
                Ok(schema) => {
                    history.push(&stamp.label, schema.clone());
                    if let Some(date) = &stamp.date {
                        history.set_date(date);
                    }
                    previous = Some(schema);
                }
                Err(error) if error.kind() == ErrorKind::Schema => {
                    if unparsable
                        .replace(file_schema)
                        .is_none_or(|older| !older.declared.has_texts_of(&file_schema.declared))
                    {
                        history.note(format!("Skipped a revision that never parsed: {error}."));
                    }
                }
                Err(error) => return Err(error.into()),
            }
        }
        for note in &self.notes {
            history.note(note);
        }
        if self.is_complete {
            history.mark_partial();
        }
        Ok(history)
    }
}
