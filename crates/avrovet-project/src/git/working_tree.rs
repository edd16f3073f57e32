//! The proposal's side of a repository: the disk, and the index for what is not checked out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::listing::{Entry, GITLINK, Listing, columns_and_paths};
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
                self.on_disk.insert(repository.prefix.join(entry.path));
            }
        }
        let untracked =
            repository.git.bytes(["ls-files", "-z", "--others", "--exclude-standard"])?;
        self.on_disk.extend(
            untracked.split(|byte| *byte == 0).map(|path| repository.prefix.join(path_from(path))),
        );
        Ok(())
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
