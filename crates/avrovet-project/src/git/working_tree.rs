//! The proposal's side of a repository: the disk, and the index for what is not checked out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::listing::{Entry, GITLINK, Listing, SYMLINK, columns_and_paths};
use super::process::path_from;
use super::repository::Repository;
use super::revision::Revision;
use crate::files::{File, FileNames, Files};

pub(super) struct WorkingTree<'a> {
    root: PathBuf,
    names: &'a FileNames,
    disk: &'a dyn Files,
    /// Tracked files, and untracked ones that are not ignored. Some may have been deleted.
    on_disk: BTreeSet<PathBuf>,
    /// Those of them that may be symbolic links.
    possible_links: Vec<PathBuf>,
    /// Files outside a sparse checkout, and submodules that are not checked out.
    pub(super) off_disk: Revision,
}

impl<'a> WorkingTree<'a> {
    pub(super) fn new(
        repository: &Arc<Repository>,
        disk: &'a dyn Files,
        names: &'a FileNames,
    ) -> Result<Self> {
        let off_disk = Revision {
            root: repository.root().into(),
            label: "index".into(),
            listing: Listing::default(),
        };
        let mut tree = Self {
            root: repository.root().into(),
            names,
            disk,
            on_disk: BTreeSet::new(),
            possible_links: Vec::new(),
            off_disk,
        };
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
                self.off_disk.listing.add(repository, &entry);
            } else {
                let key = repository.prefix.join(entry.path);
                if mode == SYMLINK {
                    self.possible_links.push(key.clone());
                }
                self.on_disk.insert(key);
            }
        }
        let untracked =
            repository.git.bytes(["ls-files", "-z", "--others", "--exclude-standard"])?;
        for path in untracked.split(|byte| *byte == 0) {
            let key = repository.prefix.join(path_from(path));
            self.possible_links.push(key.clone());
            self.on_disk.insert(key);
        }
        Ok(())
    }

    /// Adds to these absolute paths the folders of the repository that links in them lead to.
    pub(super) fn follow_links(&self, scope: &mut Vec<PathBuf>) {
        let Ok(root) = self.root.canonicalize() else { return };
        let mut next = 0;
        while let Some(folder) = scope.get(next).cloned() {
            let links = self.possible_links.iter().map(|key| self.root.join(key));
            let links = links.filter(|link| link.starts_with(&folder) && link.is_symlink());
            // The folder itself may lie behind a link.
            for link in links.chain([folder.clone()]).filter(|link| link.is_dir()) {
                let target = link
                    .canonicalize()
                    .ok()
                    .and_then(|target| Some(self.root.join(target.strip_prefix(&root).ok()?)));
                scope.extend(
                    target.filter(|target| !scope.iter().any(|known| target.starts_with(known))),
                );
            }
            next += 1;
        }
    }

    /// In order, those of its files that `is_wanted`.
    pub(super) fn keys(&self, is_wanted: impl Fn(&Path) -> bool) -> BTreeSet<PathBuf> {
        let on_disk =
            self.on_disk.iter().filter(|key| is_wanted(key) && self.root.join(key).is_file());
        on_disk
            .chain(self.off_disk.listing.blobs.keys().filter(|key| is_wanted(key)))
            .cloned()
            .collect()
    }

    pub(super) fn has(&self, key: &Path) -> bool {
        self.root.join(key).exists() || self.off_disk.listing.has(key)
    }
}

impl Files for WorkingTree<'_> {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        if let Some(file) = self.disk.read(path)? {
            return Ok(Some(file));
        }
        let stored = self.off_disk.read(path)?;
        Ok(stored.map(|file| File { name: self.names.of(path), ..file }))
    }
}
