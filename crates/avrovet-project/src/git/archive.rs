//! Schema files as they were at commits.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use rayon::prelude::*;

use super::repository::{Repository, lock};
use super::revision::Revision;
use crate::Project;
use crate::files::{self, File, FileSchema, Files, SchemaFile, Tree};

/// Reads from commits, and keeps what it has read: most files are the same from one to the next.
pub(super) struct Archive<'a> {
    pub(super) repository: Arc<Repository>,
    pub(super) project: &'a Project,
    /// Absolute: the files and folders that hold the subjects.
    pub(super) scope: Vec<PathBuf>,
    /// Absolute: the project's refs.
    refs: Vec<PathBuf>,
    known: Mutex<HashMap<PathBuf, Known>>,
}

struct Known {
    file: SchemaFile,
    parts: Parts,
}

/// A file and all that it imports or links to, with the object that each was read from.
type Parts = Vec<(PathBuf, Option<String>)>;

/// Notes which files of a revision are read.
struct Recording<'a> {
    revision: &'a Revision,
    parts: Mutex<Parts>,
}

impl Files for Recording<'_> {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        let listing = &self.revision.listing;
        if let Ok(key) = path.strip_prefix(&self.revision.root) {
            let target = listing.behind_links(key)?;
            lock(&self.parts)
                .extend([key, &target].map(|key| (key.into(), listing.id(key).cloned())));
        }
        self.revision.read(path)
    }
}

impl<'a> Archive<'a> {
    pub(super) fn new(
        repository: Arc<Repository>,
        project: &'a Project,
        scope: Vec<PathBuf>,
    ) -> Self {
        let refs = project.refs.iter().map(|path| files::absolute(path)).collect();
        Self { repository, project, scope, refs, known: Mutex::default() }
    }

    pub(super) fn path(&self, key: &Path) -> PathBuf {
        self.repository.root().join(key)
    }

    pub(super) fn is_in_scope(&self, key: &Path) -> bool {
        let path = self.path(key);
        self.scope.contains(&path)
            || (self.scope.iter().any(|scope| path.starts_with(scope)) && self.is_selected(key))
    }

    pub(super) fn is_selected(&self, key: &Path) -> bool {
        self.project.config.selects(&self.path(key))
    }

    pub(super) fn covers_all(&self) -> bool {
        self.scope.iter().any(|scope| scope == self.repository.root())
    }

    /// Whether this folder can hold a subject, or a type that was asked for.
    pub(super) fn looks_into(&self, folder: &Path) -> bool {
        let path = self.path(folder);
        let overlaps = |other: &Path| other.starts_with(&path) || path.starts_with(other);
        (self.scope.iter().any(|scope| overlaps(scope)) && self.project.config.may_select_in(&path))
            || self.refs.iter().any(|path| overlaps(path))
    }

    pub(super) fn file(&self, revision: &Revision, key: &Path) -> Result<Option<SchemaFile>> {
        let is_current = |known: &&Known| {
            known.parts.iter().all(|(key, id)| revision.listing.id(key) == id.as_ref())
        };
        if let Some(known) = lock(&self.known).get(key).filter(is_current) {
            return Ok(Some(known.file.clone()));
        }
        let recording = Recording { revision, parts: Mutex::default() };
        let Some(file) = SchemaFile::read(
            &recording,
            &self.path(key),
            key.into(),
            &self.project.import_folders,
            |path| self.project.config.version_of(path),
        )?
        else {
            return Ok(None);
        };
        if file.declarations.is_unreadable() {
            revision.with_file(key, |stored| stored.refuse_if_filtered())?;
        }
        let parts = std::mem::take(&mut *lock(&recording.parts));
        lock(&self.known).insert(key.into(), Known { file: file.clone(), parts });
        Ok(Some(file))
    }

    /// The files whose edits can change this one as it was last read: itself, and all that it
    /// imports or links to, or would if that were there.
    pub(super) fn parts(&self, key: &Path) -> Vec<PathBuf> {
        let known = lock(&self.known);
        let parts = known.get(key).into_iter().flat_map(|known| &known.parts);
        parts
            .map(|(part, _)| &**part)
            .filter(|part| *part != key)
            .chain([key])
            .map(Path::to_path_buf)
            .collect()
    }

    pub(super) fn files(
        &self,
        revision: &Revision,
        is_wanted: impl Fn(&Path) -> bool,
    ) -> Result<Vec<SchemaFile>> {
        let keys: Vec<&PathBuf> =
            revision.listing.blobs.keys().filter(|key| is_wanted(key)).collect();
        let unread = keys
            .iter()
            .filter(|key| !lock(&self.known).contains_key(**key))
            .map(|key| &revision.listing.blobs[*key]);
        let own = unread.filter(|blob| Arc::ptr_eq(&blob.repository, &self.repository));
        self.repository.read_ahead(&own.map(|blob| &*blob.id).collect::<Vec<_>>())?;
        let loaded: Vec<_> = keys.par_iter().map(|key| self.file(revision, key)).collect();
        loaded.into_iter().filter_map(Result::transpose).collect()
    }

    /// The files in scope. They see each other's types and those of the refs, all at this revision;
    /// with `is_wide`, those of the whole repository too.
    pub(super) fn tree(&self, revision: &Revision, is_wide: bool) -> Result<Tree> {
        let ref_files = self.files(revision, |key| self.offers_types(key, is_wide))?;
        let files = self.files(revision, |key| self.is_in_scope(key))?;
        Ok(Tree::new(files, ref_files.iter().chain(self.refs_outside_git(&ref_files))))
    }

    /// Whether it offers its types, in scope or not.
    pub(super) fn offers_types(&self, key: &Path, is_wide: bool) -> bool {
        let is_in = |path: &PathBuf| {
            self.path(key) == *path
                || (self.path(key).starts_with(path) && files::is_schema_path(key))
        };
        self.refs.iter().any(is_in) || (is_wide && self.is_selected(key))
    }

    /// Types that git does not hold, such as vendored or generated ones, are taken as they are now.
    pub(super) fn refs_outside_git(&self, held: &[SchemaFile]) -> Vec<&SchemaFile> {
        let in_git: Vec<&PathBuf> = self
            .refs
            .iter()
            .filter(|path| held.iter().any(|held| held.path.starts_with(path)))
            .collect();
        let is_outside =
            |file: &&SchemaFile| !in_git.iter().any(|path| file.path.starts_with(path));
        self.project.ref_files().iter().filter(is_outside).collect()
    }

    /// Like [`Self::tree`], and as wide as its files need.
    pub(super) fn sufficient_tree(&self, revision: &Revision) -> Result<Tree> {
        let narrow = self.tree(revision, false)?;
        if self.covers_all() || !lacks_types(&narrow) {
            Ok(narrow)
        } else {
            self.tree(revision, true)
        }
    }
}

pub(super) fn lacks_types(tree: &Tree) -> bool {
    tree.files
        .par_iter()
        .any(|file| file.file_schemas(None, &tree.shared).iter().any(FileSchema::lacks_types))
}
