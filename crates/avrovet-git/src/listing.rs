//! The files of a commit, with those of its submodules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use crate::error::{Error, Result};
use crate::process::path_from;
use crate::repository::Repository;

/// Git's mode for a submodule.
pub(crate) const GITLINK: &str = "160000";
pub(crate) const SYMLINK: &str = "120000";
const ATTRIBUTES_FILE: &str = ".gitattributes";
/// As in Linux.
const LINKS_IN_A_PATH: usize = 40;

/// The files of a commit or of the index, by their keys.
#[derive(Debug, Default)]
pub struct Listing {
    pub(crate) blobs: BTreeMap<PathBuf, Blob>,
    /// The blobs that say which files pass through a filter.
    pub(crate) attributes: BTreeMap<PathBuf, Blob>,
    pub(crate) submodules: BTreeMap<PathBuf, Submodule>,
    links: BTreeSet<PathBuf>,
}

#[derive(Clone, Debug)]
pub(crate) struct Blob {
    pub(crate) id: String,
    pub(crate) repository: Arc<Repository>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Submodule {
    commit: String,
    /// If not, nothing is known of its files.
    pub(crate) is_listed: bool,
}

/// A line of git's about one file.
pub(crate) struct Entry {
    /// From the top of its own repository.
    pub(crate) path: PathBuf,
    pub(crate) mode: String,
    pub(crate) id: String,
}

impl Listing {
    /// # Errors
    /// If git cannot list that commit.
    pub fn of(repository: &Arc<Repository>, commit: &str) -> Result<Self> {
        let mut listing = Self::default();
        listing.add_commit(repository, commit)?;
        Ok(listing)
    }

    fn add_commit(&mut self, repository: &Arc<Repository>, commit: &str) -> Result<()> {
        let lines = repository.git.bytes(["ls-tree", "-r", "-z", "--full-tree", commit])?;
        for (columns, path) in columns_and_paths(&lines) {
            if let [mode, _, id] = columns[..] {
                self.add(repository, &Entry { path, mode: mode.into(), id: id.into() });
            }
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, repository: &Arc<Repository>, entry: &Entry) {
        let key = repository.prefix.join(&entry.path);
        if entry.mode == GITLINK {
            let submodule = repository.submodule(&entry.path);
            let is_listed =
                submodule.is_some_and(|submodule| self.add_commit(&submodule, &entry.id).is_ok());
            self.submodules.insert(key, Submodule { commit: entry.id.clone(), is_listed });
            return;
        }
        let blob = Blob { id: entry.id.clone(), repository: Arc::clone(repository) };
        if entry.mode == SYMLINK {
            self.links.insert(key.clone());
        }
        if key.ends_with(ATTRIBUTES_FILE)
            && key.components().all(|part| matches!(part, Component::Normal(_)))
        {
            self.attributes.insert(key.clone(), blob.clone());
        }
        self.blobs.insert(key, blob);
    }

    pub(crate) fn remove(&mut self, key: &Path) {
        self.blobs.remove(key);
        self.attributes.remove(key);
        self.links.remove(key);
    }

    pub(crate) fn id(&self, key: &Path) -> Option<&String> {
        self.blobs.get(key).map(|blob| &blob.id)
    }

    /// Whether there is a file or a folder at `key`.
    pub fn has(&self, key: &Path) -> bool {
        self.under(key).next().is_some()
    }

    /// The keys at or under this one.
    pub fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let from_folder = self.blobs.range(folder.to_path_buf()..);
        from_folder.map(|(key, _)| key).take_while(move |key| key.starts_with(folder))
    }

    /// The submodules whose files are not known.
    pub fn unlisted(&self) -> impl Iterator<Item = &Path> {
        self.submodules
            .iter()
            .filter(|(_, submodule)| !submodule.is_listed)
            .map(|(path, _)| path.as_path())
    }

    /// Whether both have the same commit of a submodule at this key, or neither has one.
    pub fn has_same_submodule(&self, other: &Self, key: &Path) -> bool {
        self.submodules.get(key) == other.submodules.get(key)
    }

    /// Whether there is a submodule at this key.
    pub fn has_submodule(&self, key: &Path) -> bool {
        self.submodules.contains_key(key)
    }

    /// Says that these files are about to be read.
    pub fn read_ahead<'a>(
        &self,
        repository: &Arc<Repository>,
        keys: impl Iterator<Item = &'a Path>,
    ) {
        let own = keys
            .filter_map(|key| self.blobs.get(key))
            .filter(|blob| Arc::ptr_eq(&blob.repository, repository));
        repository.read_ahead(&own.map(|blob| &*blob.id).collect::<Vec<_>>());
    }

    /// Where `key` leads once the links in it are followed, as they are here, and those links.
    ///
    /// # Errors
    /// If they lead nowhere.
    pub fn behind_links(&self, key: &Path) -> Result<(PathBuf, Vec<PathBuf>)> {
        let mut key = key.to_path_buf();
        let mut links = Vec::new();
        while let Some(link) = key.ancestors().find_map(|part| self.links.get(part)) {
            let Some(blob) = self.blobs.get(link).filter(|_| links.len() < LINKS_IN_A_PATH) else {
                return Err(Error::EndlessLink(key));
            };
            let target =
                path_from(&blob.repository.object(&blob.id, &link.to_string_lossy())?.bytes);
            key = link
                .parent()
                .unwrap_or(link)
                .join(target)
                .join(key.strip_prefix(link).unwrap_or(&key))
                .clean();
            links.push(link.clone());
        }
        Ok((key, links))
    }
}

/// Reads lines like `100644 blob ID<tab>PATH`, each ended by a zero byte.
pub(crate) fn columns_and_paths(lines: &[u8]) -> impl Iterator<Item = (Vec<&str>, PathBuf)> {
    lines.split(|byte| *byte == 0).filter_map(|line| {
        let tab = line.iter().position(|byte| *byte == b'\t')?;
        Some((
            std::str::from_utf8(&line[..tab]).ok()?.split(' ').collect(),
            path_from(&line[tab + 1..]),
        ))
    })
}
