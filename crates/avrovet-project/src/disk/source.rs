//! The disk as a source of files.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use avrovet_subjects::{Error, File, Files, Kind, Raw, Result, display_name};
use path_clean::PathClean;

use super::paths::{STDIN, absolute, repository_root};
use super::search;

pub(crate) struct Disk {
    /// The current folder.
    pub(crate) here: PathBuf,
    /// If it is set, a file under it is named from there.
    top: Option<PathBuf>,
    /// The folders that the user has named or named a file in, the deepest first, each with whether
    /// its path was absolute. Files are named as those were.
    given: Vec<(PathBuf, bool)>,
    stdin: PathBuf,
    /// What was read from standard input and from pipes, which give it only once.
    streams: Mutex<HashMap<PathBuf, Result<Raw>>>,
}

impl Disk {
    pub(crate) fn new<'a>(
        given: impl IntoIterator<Item = &'a PathBuf>,
        names_from_top: bool,
    ) -> Self {
        let here = absolute(Path::new("."));
        let folder_of = |path: &PathBuf| {
            let full = here.join(path).clean();
            let folder = full.parent().filter(|_| !full.is_dir()).unwrap_or(&full).to_path_buf();
            (folder, path.is_absolute())
        };
        let mut given: Vec<(PathBuf, bool)> = given.into_iter().map(folder_of).collect();
        given.sort_by(|(left, is_absolute), (right, other)| {
            right.cmp(left).then(is_absolute.cmp(other))
        });
        given.dedup();
        let top = repository_root(&here).filter(|_| names_from_top).map(Path::to_path_buf);
        Self { stdin: here.join(STDIN), here, top, given, streams: Mutex::default() }
    }

    pub(crate) fn absolute(&self, path: &Path) -> PathBuf {
        self.here.join(path).clean()
    }

    pub(crate) fn all_absolute(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        paths.iter().map(|path| self.absolute(path)).collect()
    }

    fn read_stream(&self, path: &Path, name: &str) -> Result<Raw> {
        let read = || {
            if path == self.stdin {
                return Raw::read(io::stdin(), 0, name);
            }
            Raw::read(
                std::fs::File::open(path).map_err(|cause| Error::unreadable(name, cause))?,
                0,
                name,
            )
        };
        self.streams
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(path.into())
            .or_insert_with(read)
            .clone()
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        let name = self.name(path);
        let raw = match path.metadata() {
            _ if path == self.stdin => self.read_stream(path, &name)?,
            Err(error) if is_absence(&error) => return Ok(None),
            Ok(metadata) if !metadata.is_file() && !metadata.is_dir() => {
                self.read_stream(path, &name)?
            }
            metadata => {
                let file =
                    std::fs::File::open(path).map_err(|cause| Error::unreadable(&name, cause))?;
                Raw::read(&file, metadata.map_or(0, |metadata| metadata.len()), &name)?
            }
        };
        Ok(Some(File::new(name, raw)))
    }

    fn kind(&self, path: &Path) -> Kind {
        match path.metadata() {
            _ if path == self.stdin => Kind::Stream,
            Ok(metadata) if metadata.is_dir() => Kind::Folder,
            Ok(metadata) if !metadata.is_file() => Kind::Stream,
            Err(error) if is_absence(&error) => Kind::Absent,
            // Reading it says what is wrong.
            Ok(_) | Err(_) => Kind::File,
        }
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        if self.kind(folder) == Kind::Absent {
            return Err(Error::NoSuchFile(self.name(folder)));
        }
        search::files_in(folder).map_err(|cause| Error::unreadable(self.name(folder), cause))
    }

    fn name(&self, path: &Path) -> String {
        let from_top = self
            .top
            .as_ref()
            .filter(|_| path != self.stdin)
            .and_then(|top| path.strip_prefix(top).ok());
        if let Some(from_top) = from_top {
            return display_name(from_top);
        }
        let is_absolute = path != self.stdin
            && self
                .given
                .iter()
                .find(|(folder, _)| path.starts_with(folder))
                .is_some_and(|(_, is_absolute)| *is_absolute);
        match path.strip_prefix(&self.here) {
            _ if is_absolute => display_name(path),
            Ok(inside) if !inside.as_os_str().is_empty() => display_name(inside),
            _ => display_name(
                &pathdiff::diff_paths(path, &self.here).unwrap_or_else(|| path.into()).clean(),
            ),
        }
    }

    fn is_top(&self, folder: &Path) -> bool {
        folder.join(".git").exists()
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        first == second
            || first
                .canonicalize()
                .is_ok_and(|first| second.canonicalize().is_ok_and(|second| first == second))
    }
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
