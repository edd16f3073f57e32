//! Where files come from.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{FileNames, Raw, absolute};

/// A set of files: the disk, a commit, or either with some texts replaced.
pub(crate) trait Files: Send + Sync {
    /// `Ok(None)` only if the file is known to be absent. Whatever cannot be told is an error, so
    /// that it is never taken for a new subject.
    fn read(&self, path: &Path) -> Result<Option<File>>;

    /// For a file that must be there.
    fn require(&self, path: &Path) -> Result<File> {
        self.read(path)?.with_context(|| no_such_file(path))
    }
}

pub(crate) fn no_such_file(path: &Path) -> String {
    format!("cannot read {}: No such file or directory", path.display())
}

#[derive(Clone)]
pub(crate) struct File {
    /// What findings call it.
    pub(crate) name: String,
    pub(crate) raw: Raw,
}

#[derive(Default)]
pub(crate) struct Disk {
    pub(crate) names: FileNames,
}

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        let name = self.names.of(path);
        let is_absence = |error: &std::io::Error| {
            matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
        };
        match super::read(path, &name) {
            Ok(raw) => Ok(Some(File { name, raw })),
            Err(error) if error.downcast_ref().is_some_and(is_absence) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// Other files, with some texts replaced or added.
pub(crate) struct Unsaved {
    saved: Arc<dyn Files>,
    /// By absolute path.
    texts: HashMap<PathBuf, File>,
}

impl Unsaved {
    pub(crate) fn over(saved: Arc<dyn Files>) -> Self {
        Self { saved, texts: HashMap::new() }
    }

    pub(crate) fn insert(&mut self, path: &Path, file: File) {
        self.texts.insert(absolute(path), file);
    }
}

impl Files for Unsaved {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        if !self.texts.is_empty()
            && let Some(file) = self.texts.get(&absolute(path))
        {
            return Ok(Some(file.clone()));
        }
        self.saved.read(path)
    }
}
