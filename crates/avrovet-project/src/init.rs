//! Settings for a folder that has none.

use std::io::Write;
use std::path::{Path, PathBuf};

use avrovet_subjects::{Kind, SETTINGS_FILE, Survey};

use crate::error::Error;
use crate::git::repository_around;
use crate::project::Project;

/// What a folder holds, and how to check it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Setup {
    /// Its schemas, and the settings that suit them.
    pub survey: Survey,
    /// Where those settings belong.
    pub file: PathBuf,
    /// The revision to check against, if the folder is in git.
    pub released: Option<&'static str>,
}

impl Project {
    /// Looks at a folder, and writes nothing.
    ///
    /// # Errors
    /// If it is no folder, or has no schema.
    pub fn survey(&self, folder: &Path) -> Result<Setup, Error> {
        let given = folder.to_path_buf();
        let view = self.view([&given]);
        let (files, root) = (view.files(), view.disk.absolute(folder));
        if files.kind(&root) != Kind::Folder {
            return Err(Error::NoFolder(files.name(&root)));
        }
        let released =
            repository_around(&root).ok().map(|git| git.default_branch().unwrap_or("HEAD"));
        let file = if folder == Path::new(".") {
            SETTINGS_FILE.into()
        } else {
            folder.join(SETTINGS_FILE)
        };
        Ok(Setup { survey: Survey::of(&files, &root)?, file, released })
    }
}

impl Setup {
    /// Writes the settings in one step.
    ///
    /// # Errors
    /// If there is a file in their place, or the folder cannot be written.
    pub fn write(&self) -> Result<(), Error> {
        let folder = self.file.parent().unwrap_or(Path::new(""));
        let write = || {
            // Unlike a temporary file's, the permissions of a file made this way follow the umask.
            let mut draft =
                tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
            draft.write_all(self.survey.settings().as_bytes())?;
            draft.persist_noclobber(&self.file).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|cause| match cause.kind() {
            std::io::ErrorKind::AlreadyExists => Error::SettingsExist(self.file.clone()),
            _ => Error::Unwritable { path: self.file.clone(), cause },
        })
    }
}
