//! Folders as the released versions of another.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use super::source::{Past, Stamp, Step};
use crate::error::{Error, Result};
use crate::files::{File, Files, Kind, is_schema_path};

/// Each folder is one release of the proposal's folder. Their versions are numbered from 1.
pub struct Folders {
    files: Arc<dyn Files>,
    proposal: PathBuf,
    /// Oldest first: those that are yet to be visited.
    older: Vec<PathBuf>,
    in_hand: PathBuf,
}

impl Folders {
    /// `released` are oldest first.
    pub fn new(files: Arc<dyn Files>, proposal: PathBuf, released: Vec<PathBuf>) -> Self {
        Self { files, in_hand: proposal.clone(), proposal, older: released }
    }

    /// What lies as far from the released folder as `path` does from the proposal's.
    fn released(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(&self.proposal) {
            Ok(inside) => self.in_hand.join(inside),
            Err(_) => pathdiff::diff_paths(path, &self.proposal)
                .map_or(path.into(), |way| self.in_hand.join(way).clean()),
        }
    }
}

impl Past for Folders {
    fn step_back(&mut self, is_wanted: &dyn Fn(&Path) -> bool) -> Result<Option<Step>> {
        let stamp = Stamp { label: self.older.len().to_string(), date: None };
        let Some(folder) = self.older.pop() else { return Ok(None) };
        self.in_hand = folder;
        // Every subject would be new, though it is far likelier that the folder is the wrong one.
        if !self.list(&self.proposal)?.iter().any(|path| is_schema_path(path) || is_wanted(path)) {
            return Err(Error::NoSchemaInFolders(self.files.name(&self.in_hand)));
        }
        Ok(Some(Step { stamp, undone: None, unlisted: Vec::new() }))
    }

    fn files(&self) -> &dyn Files {
        self
    }

    fn has_commits(&self) -> bool {
        false
    }
}

impl Files for Folders {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        if self.covers(path) { self.files.read(&self.released(path)) } else { Ok(None) }
    }

    fn kind(&self, path: &Path) -> Kind {
        if self.covers(path) { self.files.kind(&self.released(path)) } else { Kind::Absent }
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        if self.kind(folder) != Kind::Folder {
            return Ok(Vec::new());
        }
        let released = self.released(folder);
        let listed = self.files.list(&released)?;
        let mut paths: Vec<PathBuf> = listed
            .iter()
            .filter_map(|path| Some(folder.join(path.strip_prefix(&released).ok()?)))
            .collect();
        paths.sort_unstable();
        // Git may well ignore a copy of the released files.
        let mut unlisted = self.files.list(folder)?;
        unlisted.retain(|path| paths.binary_search(path).is_err() && self.kind(path) == Kind::File);
        paths.extend(unlisted);
        Ok(paths)
    }

    fn name(&self, path: &Path) -> String {
        self.files.name(&self.released(path))
    }

    /// Outside the folder, a path counts only if it leads each side to a file of its own.
    fn covers(&self, path: &Path) -> bool {
        path.starts_with(&self.proposal) || {
            let released = self.released(path);
            self.files.kind(&released) != Kind::Absent && !self.files.is_same_file(path, &released)
        }
    }
}

impl std::fmt::Debug for Folders {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Folders").field(&self.in_hand).finish()
    }
}
