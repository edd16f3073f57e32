//! Files that are held in memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::source::{File, Files, Kind};
use crate::error::Result;

/// Other files, with some replaced or added, as an editor has them before they are saved.
pub struct Texts {
    saved: Arc<dyn Files>,
    texts: BTreeMap<PathBuf, File>,
}

impl Texts {
    /// Each text is under its path.
    pub fn over(saved: Arc<dyn Files>, texts: BTreeMap<PathBuf, File>) -> Self {
        Self { saved, texts }
    }
}

impl Files for Texts {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        self.texts.get(path).map_or_else(|| self.saved.read(path), |file| Ok(Some(file.clone())))
    }

    fn kind(&self, path: &Path) -> Kind {
        if self.texts.contains_key(path) { Kind::File } else { self.saved.kind(path) }
    }

    /// A text that stands for an ignored file does not make that one count.
    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = self.saved.list(folder)?;
        let is_added =
            |path: &&PathBuf| path.starts_with(folder) && self.saved.kind(path) == Kind::Absent;
        paths.extend(self.texts.keys().filter(is_added).cloned());
        Ok(paths)
    }

    fn name(&self, path: &Path) -> String {
        self.texts.get(path).map_or_else(|| self.saved.name(path), |file| file.name.clone())
    }

    fn covers(&self, path: &Path) -> bool {
        self.saved.covers(path)
    }

    fn is_top(&self, folder: &Path) -> bool {
        self.saved.is_top(folder)
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        self.saved.is_same_file(first, second)
    }

    fn read_ahead(&self, paths: &[&Path]) {
        self.saved.read_ahead(paths);
    }
}

impl std::fmt::Debug for Texts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.texts.keys()).finish()
    }
}
