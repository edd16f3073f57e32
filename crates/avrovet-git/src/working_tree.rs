//! The files that a commit would have: those on the disk, or those in the index.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::listing::{Entry, GITLINK, Listing, SYMLINK, columns_and_paths};
use crate::process::{output, path_from};
use crate::repository::Repository;

/// Which files git has or would add. It reads none of them.
#[derive(Debug, Default)]
pub struct WorkingTree {
    /// Tracked files, and untracked ones that are not ignored. Some may have been deleted.
    on_disk: BTreeSet<PathBuf>,
    /// Those of them that may be symbolic links.
    possible_links: Vec<PathBuf>,
    /// Files outside a sparse checkout, and submodules that are not checked out.
    pub off_disk: Listing,
    /// Links that are checked out as plain files, as under `core.symlinks=false`.
    pub plain_links: Listing,
}

impl WorkingTree {
    /// # Errors
    /// If git cannot list them.
    pub fn new(repository: &Arc<Repository>) -> Result<Self> {
        let mut tree = Self::default();
        tree.add(repository)?;
        Ok(tree)
    }

    fn add(&mut self, repository: &Arc<Repository>) -> Result<()> {
        let tracked = repository.git.bytes(["ls-files", "-z", "-t", "--stage"])?;
        for (columns, path) in columns_and_paths(&tracked) {
            let [tag, mode, id, _] = columns[..] else { continue };
            let entry = Entry { path, mode: mode.into(), id: id.into() };
            let full_path = || repository.root().join(&entry.path);
            if mode == GITLINK
                && full_path().join(".git").exists()
                && let Some(submodule) = repository.submodule(&entry.path)
            {
                self.add(&submodule)?;
            } else if mode == GITLINK
                || entry.path.ends_with(".gitattributes")
                || (tag == "S" && !full_path().exists())
            {
                self.off_disk.add(repository, &entry);
            } else {
                let key = repository.prefix.join(&entry.path);
                if mode == SYMLINK {
                    if holds_only_target(repository, &entry) {
                        self.plain_links.add(repository, &entry);
                    }
                    self.possible_links.push(key.clone());
                }
                self.on_disk.insert(key);
            }
        }
        for path in repository.git.files(&["--others"])? {
            let key = repository.prefix.join(path);
            self.possible_links.push(key.clone());
            self.on_disk.insert(key);
        }
        Ok(())
    }

    /// Its keys at or under this one that are expected on the disk.
    pub fn on_disk<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        self.on_disk.range(folder.to_path_buf()..).take_while(move |key| key.starts_with(folder))
    }

    /// The keys that may be symbolic links.
    pub fn possible_links(&self) -> &[PathBuf] {
        &self.possible_links
    }
}

/// A link that has been replaced by a file of its own has other content.
fn holds_only_target(repository: &Repository, link: &Entry) -> bool {
    let id = || {
        let arguments = ["hash-object", "--no-filters", "--"].map(OsStr::new);
        repository.git.line(arguments.into_iter().chain([link.path.as_os_str()]))
    };
    !repository.root().join(&link.path).is_symlink() && id().is_ok_and(|id| id == link.id)
}

impl Repository {
    /// The index that git is about to commit, if this program runs in one of this repository's hooks for that.
    pub fn index_of_hook(&self) -> Option<PathBuf> {
        // A relative path is from the top, where git starts a hook.
        let index = self.root().join(std::env::var_os("GIT_INDEX_FILE")?).canonicalize().ok()?;
        let own = PathBuf::from(self.git.line(["rev-parse", "--absolute-git-dir"]).ok()?)
            .canonicalize()
            .ok()?;
        (index.parent() == Some(&own)).then_some(index)
    }
}

impl Listing {
    /// What is staged.
    ///
    /// # Errors
    /// If git cannot read the index, or that has a conflict.
    pub fn of_index(repository: &Arc<Repository>) -> Result<Self> {
        let index = repository.index_of_hook();
        let ask = |arguments: &[&str]| {
            let mut command = repository.git.command();
            output(
                command
                    .envs(index.iter().map(|index| (OsStr::new("GIT_INDEX_FILE"), index)))
                    .args(arguments),
            )
        };
        // `git add --intent-to-add` makes an entry that a commit leaves out.
        let intended = ask(&["diff-files", "-z", "--name-only", "--diff-filter=A"])?;
        let intended: HashSet<PathBuf> = intended.split(|byte| *byte == 0).map(path_from).collect();
        let mut listing = Self::default();
        for (columns, path) in columns_and_paths(&ask(&["ls-files", "-z", "--stage"])?) {
            match columns[..] {
                _ if intended.contains(&path) => {}
                [mode, id, "0"] => {
                    listing.add(repository, &Entry { path, mode: mode.into(), id: id.into() })
                }
                _ => return Err(Error::Conflict(path)),
            }
        }
        Ok(listing)
    }
}
