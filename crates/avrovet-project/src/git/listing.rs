//! The files of a commit, with those of its submodules.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use path_clean::PathClean;

use super::process::path_from;
use super::repository::Repository;
use crate::files::Raw;

/// Git's mode for a submodule.
pub(super) const GITLINK: &str = "160000";
pub(super) const SYMLINK: &str = "120000";
const ATTRIBUTES_FILE: &str = ".gitattributes";
/// As in Linux.
const LINKS_IN_A_PATH: usize = 40;

/// Keys are paths from the top of the outermost repository.
#[derive(Clone, Default)]
pub(super) struct Listing {
    pub(super) blobs: BTreeMap<PathBuf, Blob>,
    /// The blobs that say which files pass through a filter.
    pub(super) attributes: BTreeMap<PathBuf, Blob>,
    pub(super) submodules: BTreeMap<PathBuf, Submodule>,
}

#[derive(Clone)]
pub(super) struct Blob {
    pub(super) id: String,
    pub(super) repository: Arc<Repository>,
    is_link: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Submodule {
    commit: String,
    /// If not, nothing is known of its files.
    pub(super) is_listed: bool,
}

/// A line of git's about one file.
pub(super) struct Entry {
    /// From the top of its own repository.
    pub(super) path: PathBuf,
    pub(super) mode: String,
    pub(super) id: String,
}

impl Listing {
    pub(super) fn of(repository: &Arc<Repository>, commit: &str) -> Result<Self> {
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

    pub(super) fn add(&mut self, repository: &Arc<Repository>, entry: &Entry) {
        let key = repository.prefix.join(&entry.path);
        if entry.mode == GITLINK {
            let submodule = repository.submodule(&entry.path);
            let is_listed =
                submodule.is_some_and(|submodule| self.add_commit(&submodule, &entry.id).is_ok());
            self.submodules.insert(key, Submodule { commit: entry.id.clone(), is_listed });
            return;
        }
        let blob = Blob {
            id: entry.id.clone(),
            repository: Arc::clone(repository),
            is_link: entry.mode == SYMLINK,
        };
        if key.ends_with(ATTRIBUTES_FILE)
            && key.components().all(|part| matches!(part, Component::Normal(_)))
        {
            self.attributes.insert(key.clone(), blob.clone());
        }
        self.blobs.insert(key, blob);
    }

    pub(super) fn remove(&mut self, key: &Path) {
        self.blobs.remove(key);
        self.attributes.remove(key);
    }

    pub(super) fn id(&self, key: &Path) -> Option<&String> {
        self.blobs.get(key).map(|blob| &blob.id)
    }

    /// Whether there is a file or a folder at `key`.
    pub(super) fn has(&self, key: &Path) -> bool {
        self.under(key).next().is_some()
    }

    pub(super) fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let from_folder = self.blobs.range(folder.to_path_buf()..);
        from_folder.map(|(key, _)| key).take_while(move |key| key.starts_with(folder))
    }

    /// The submodules whose files are not known.
    pub(super) fn unlisted(&self) -> impl Iterator<Item = &Path> {
        self.submodules
            .iter()
            .filter(|(_, submodule)| !submodule.is_listed)
            .map(|(path, _)| path.as_path())
    }

    /// Where `key` leads once the links in it are followed, as they are at this commit.
    pub(super) fn behind_links(&self, key: &Path) -> Result<PathBuf> {
        let mut key = key.to_path_buf();
        for _ in 0..LINKS_IN_A_PATH {
            let nearest = key.ancestors().find_map(|part| Some((part, self.blobs.get(part)?)));
            let Some((link, blob)) = nearest.filter(|(_, blob)| blob.is_link) else {
                return Ok(key);
            };
            let Raw::Bytes(target) = blob.repository.object(&blob.id, &link.to_string_lossy())?
            else {
                break;
            };
            let folder = link.parent().unwrap_or(link);
            key = folder.join(path_from(&target)).join(key.strip_prefix(link)?).clean();
        }
        bail!("{} is a link that leads to no file", key.display())
    }
}

/// Reads lines like `100644 blob ID<tab>PATH`, each ended by a zero byte.
pub(super) fn columns_and_paths(lines: &[u8]) -> impl Iterator<Item = (Vec<&str>, PathBuf)> {
    lines.split(|byte| *byte == 0).filter_map(|line| {
        let tab = line.iter().position(|byte| *byte == b'\t')?;
        Some((
            std::str::from_utf8(&line[..tab]).ok()?.split(' ').collect(),
            path_from(&line[tab + 1..]),
        ))
    })
}

pub(super) fn unseen_submodule(path: &Path, when: &str) -> anyhow::Error {
    anyhow::anyhow!(
        "git cannot list the submodule {0} {when}, so its schemas cannot be checked; run `git submodule update --init --recursive`, then `git fetch` in {0} (with `--unshallow` if it is shallow), or `exclude` it in avrovet.toml",
        path.display()
    )
}
