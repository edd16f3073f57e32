//! Where files come from.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Raw, absolute, report_name};

/// A set of files: the disk, a commit, or either with some texts replaced.
pub(crate) trait Files: Sync {
    /// `Ok(None)` only if the file is known to be absent. Whatever cannot be told is an error, so
    /// that it is never taken for a new subject.
    fn read(&self, path: &Path) -> Result<Option<File>>;
}

#[derive(Clone)]
pub(crate) struct File {
    /// What findings call it.
    pub(crate) name: String,
    pub(crate) raw: Raw,
}

pub(crate) struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        let name = report_name(path);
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

/// The disk, with one file's text replaced.
pub(crate) struct Unsaved {
    /// Absolute.
    pub(crate) path: PathBuf,
    pub(crate) file: File,
}

impl Files for Unsaved {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        if absolute(path) == self.path { Ok(Some(self.file.clone())) } else { Disk.read(path) }
    }
}
