//! The one way in which files are read.

use std::path::{Path, PathBuf};

use super::text::Raw;
use crate::error::{Error, Result};

/// A set of files at one moment: the disk, a commit, git's index, or an editor's texts.
pub trait Files: Send + Sync {
    /// `Ok(None)` only if the file is known to be absent.
    ///
    /// # Errors
    /// For whatever cannot be told, so that it is never taken for a new subject.
    fn read(&self, path: &Path) -> Result<Option<File>>;

    /// What is at this path, behind any links. It reads nothing.
    fn kind(&self, path: &Path) -> Kind;

    /// Every file at any depth under this folder, hidden ones too, apart from those that git ignores.
    ///
    /// # Errors
    /// If a part of the folder cannot be listed.
    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>>;

    /// What findings call the file at this path, whether or not there is one.
    fn name(&self, path: &Path) -> String;

    /// Whether this source keeps track of the path. Git does not, if it ignores the path or that is outside.
    fn covers(&self, _path: &Path) -> bool {
        true
    }

    /// Whether the folder is the top of a repository, above which no settings count.
    fn is_top(&self, _folder: &Path) -> bool {
        false
    }

    /// Whether links make the two paths one file.
    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        first == second
    }

    /// Says that these files are about to be read.
    fn read_ahead(&self, _paths: &[&Path]) {}

    /// Asked about a file that is no schema.
    ///
    /// # Errors
    /// If the source may be to blame, as when git stores the file encrypted.
    fn confirm_damage(&self, _path: &Path) -> Result<()> {
        Ok(())
    }

    /// For a file that must be there.
    ///
    /// # Errors
    /// As for [`Self::read`], or if it is absent.
    fn require(&self, path: &Path) -> Result<File> {
        self.read(path)?.ok_or_else(|| Error::NoSuchFile(self.name(path)))
    }
}

/// One file of a source.
#[derive(Clone, Debug)]
pub struct File {
    /// What findings call it.
    pub name: String,
    /// Its content.
    pub raw: Raw,
    /// For a source with a past: the links on the way to it and their target, whose edits change it.
    pub via: Vec<PathBuf>,
}

impl File {
    /// One that is behind no link.
    pub fn new(name: impl Into<String>, raw: Raw) -> Self {
        Self { name: name.into(), raw, via: Vec::new() }
    }
}

/// What is at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Nothing.
    Absent,
    /// An ordinary file.
    File,
    /// A folder.
    Folder,
    /// A pipe or a device, which can be read only once and may never end.
    Stream,
}
