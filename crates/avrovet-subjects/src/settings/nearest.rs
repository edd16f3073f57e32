//! Finding the settings of a file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use avrovet_core::Source;
use foldhash::HashMap;

use super::config::Config;
use crate::error::Result;
use crate::files::{File, Files, Kind, is_schema_path};

/// What a file of settings is called.
pub const SETTINGS_FILE: &str = "avrovet.toml";

/// Which `avrovet.toml` counts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum ConfigFile {
    /// For each schema, the nearest above it within its repository.
    #[default]
    Nearest,
    /// This one, for all.
    At(PathBuf),
    /// None.
    None,
}

/// The settings files of one source, each read once.
pub struct Settings {
    files: Arc<dyn Files>,
    here: PathBuf,
    /// The top of the repository around `here`.
    top: Option<PathBuf>,
    /// Set unless each file has its nearest.
    chosen: Option<Arc<Config>>,
    none: Arc<Config>,
    by_folder: Mutex<HashMap<PathBuf, Result<Option<Arc<Config>>>>>,
}

impl Settings {
    /// `here` is the folder that the user stands in.
    ///
    /// # Errors
    /// If a file that is chosen cannot be read, or is not valid.
    pub fn new(files: Arc<dyn Files>, choice: &ConfigFile, here: &Path) -> Result<Self> {
        let none = Arc::<Config>::default();
        let chosen = match choice {
            ConfigFile::Nearest => None,
            ConfigFile::At(path) => Some(read(files.require(path)?, path)?),
            ConfigFile::None => Some(Arc::clone(&none)),
        };
        let top = here.ancestors().find(|folder| files.is_top(folder)).map(Path::to_path_buf);
        Ok(Self { files, here: here.into(), top, chosen, none, by_folder: Mutex::default() })
    }

    /// The folder that all of this one's project is in: that of its settings, or else the top of its repository.
    ///
    /// # Errors
    /// If its settings cannot be read, or are not valid.
    pub fn root_of(&self, folder: &Path) -> Result<Option<PathBuf>> {
        Ok(self
            .governing(folder)?
            .root
            .clone()
            .or_else(|| self.top_of(folder).map(Path::to_path_buf)))
    }

    /// A submodule is a part of the repository that the user stands in.
    fn top_of<'a>(&'a self, folder: &'a Path) -> Option<&'a Path> {
        let around_user = self.top.as_deref().filter(|top| folder.starts_with(top));
        around_user.or_else(|| folder.ancestors().find(|above| self.files.is_top(above)))
    }

    /// Those that govern the files in this folder.
    pub(crate) fn governing(&self, folder: &Path) -> Result<Arc<Config>> {
        if let Some(chosen) = &self.chosen {
            return Ok(Arc::clone(chosen));
        }
        let nearest = match self.nearest(folder)? {
            // A file from elsewhere, such as a generated one, is judged as the user's own are.
            None if self.top.as_ref().is_none_or(|top| !folder.starts_with(top)) => {
                self.nearest(&self.here)?
            }
            found => found,
        };
        Ok(nearest.unwrap_or_else(|| Arc::clone(&self.none)))
    }

    fn nearest(&self, folder: &Path) -> Result<Option<Arc<Config>>> {
        let top = self.top_of(folder);
        let mut within =
            folder.ancestors().take_while(|above| top.is_none_or(|top| above.starts_with(top)));
        within.find_map(|above| self.in_folder(above).transpose()).transpose()
    }

    /// Whether the settings of a released snapshot made this file of it a subject's.
    pub(crate) fn once_took(&self, released: &dyn Files, path: &Path) -> bool {
        if self.chosen.is_some() {
            return false;
        }
        for folder in path.ancestors().skip(1) {
            let place = folder.join(SETTINGS_FILE);
            // Settings that the snapshot does not hold are today's, which have had their say.
            if !released.covers(&place) && self.files.kind(&place) == Kind::File {
                return false;
            }
            if released.kind(&place) == Kind::File {
                let config = released.require(&place).and_then(|file| read(file, &place));
                return config.map_or(is_schema_path(path), |config| config.takes(path));
            }
            if self.files.is_top(folder) && self.top.as_deref().is_none_or(|top| top == folder) {
                break;
            }
        }
        is_schema_path(path)
    }

    /// Those in this very folder.
    pub(crate) fn in_folder(&self, folder: &Path) -> Result<Option<Arc<Config>>> {
        if self.chosen.is_some() {
            return Ok(None);
        }
        let mut by_folder = self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = by_folder.get(folder) {
            return known.clone();
        }
        let path = folder.join(SETTINGS_FILE);
        let found =
            (self.files.kind(&path) == Kind::File).then(|| read(self.files.require(&path)?, &path));
        by_folder.entry(folder.into()).or_insert(found.transpose()).clone()
    }
}

fn read(file: File, path: &Path) -> Result<Arc<Config>> {
    let source = Source::new(&file.name, file.raw.into_text(&file.name)?);
    Config::new(&source, path.parent().unwrap_or(path)).map(Arc::new)
}

impl std::fmt::Debug for Settings {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Settings").field("here", &self.here).finish_non_exhaustive()
    }
}
