//! Today's files in the role of released ones.

use std::path::{Path, PathBuf};

use super::source::{File, Files, Kind};
use crate::error::Result;

/// The same files, apart from those whose released text is not known.
pub(crate) struct Hiding<'a> {
    pub(crate) files: &'a dyn Files,
    pub(crate) is_hidden: &'a (dyn Fn(&Path) -> bool + Sync),
}

impl Files for Hiding<'_> {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        if self.covers(path) { self.files.read(path) } else { Ok(None) }
    }

    fn kind(&self, path: &Path) -> Kind {
        if self.covers(path) { self.files.kind(path) } else { Kind::Absent }
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = self.files.list(folder)?;
        paths.retain(|path| self.covers(path));
        Ok(paths)
    }

    fn name(&self, path: &Path) -> String {
        self.files.name(path)
    }

    fn covers(&self, path: &Path) -> bool {
        !(self.is_hidden)(path)
    }
}
