//! The working tree as a source of files: the disk, and the index for what is not checked out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_git::{Listing, Repository, WorkingTree};
use avrovet_subjects::{File, Files, Kind, Result};
use rayon::prelude::*;

use super::tree;

pub(crate) struct Checkout {
    root: PathBuf,
    disk: Arc<dyn Files>,
    working: WorkingTree,
}

impl Checkout {
    pub(crate) fn new(
        repository: &Arc<Repository>,
        disk: Arc<dyn Files>,
    ) -> std::result::Result<Self, avrovet_git::Error> {
        Ok(Self { root: repository.root().into(), disk, working: WorkingTree::new(repository)? })
    }

    /// Files outside a sparse checkout, and submodules that are not checked out.
    pub(crate) fn off_disk(&self) -> &Listing {
        &self.working.off_disk
    }

    fn key<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.strip_prefix(&self.root).ok()
    }

    fn holds(&self, key: &Path) -> bool {
        self.working.on_disk(key).next().is_some() || self.off_disk().has(key)
    }

    /// Where a path leads through the links that are plain files here. `None` if it meets none.
    fn behind_plain_links(&self, path: &Path) -> Option<PathBuf> {
        let links = Some(&self.working.plain_links).filter(|links| links.has(Path::new("")))?;
        let (target, passed) = links.behind_links(self.key(path)?).ok()?;
        (!passed.is_empty()).then(|| self.root.join(target))
    }

    fn on_disk(&self, path: &Path) -> PathBuf {
        self.behind_plain_links(path).unwrap_or_else(|| path.into())
    }

    /// Where a path that exists leads in the repository, once all links are followed.
    fn behind_links(&self, path: &Path) -> Option<PathBuf> {
        Some(
            self.root.join(
                self.on_disk(path)
                    .canonicalize()
                    .ok()?
                    .strip_prefix(self.root.canonicalize().ok()?)
                    .ok()?,
            ),
        )
    }

    /// Git has each file under one path. So a folder that is behind a link stands for its target,
    /// and the targets of links in a folder are added. Also returns the links that leave the repository.
    pub(crate) fn follow_links(&self, paths: Vec<PathBuf>) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let target_or_self = |path: PathBuf| {
            self.on_disk(&path).is_dir().then(|| self.behind_links(&path)).flatten().unwrap_or(path)
        };
        let mut paths: Vec<PathBuf> = paths.into_iter().map(target_or_self).collect();
        let links = self.working.possible_links().iter().map(|key| self.root.join(key));
        let leads_to_folder = |link: &PathBuf| match self.behind_plain_links(link) {
            Some(target) => target.is_dir(),
            None => link.is_symlink() && link.is_dir(),
        };
        let mut links: Vec<PathBuf> = links.filter(leads_to_folder).collect();
        let mut leaving = Vec::new();
        while let Some(position) =
            links.iter().position(|link| paths.iter().any(|folder| link.starts_with(folder)))
        {
            let link = links.remove(position);
            match self.behind_links(&link) {
                Some(target) if paths.iter().any(|known| target.starts_with(known)) => {}
                Some(target) => paths.push(target),
                None => leaving.push(link),
            }
        }
        (paths, leaving)
    }
}

impl Files for Checkout {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        if let Some(target) = self.behind_plain_links(path) {
            let linked =
                |file: File| File { name: self.name(path), via: vec![target.clone()], ..file };
            return Ok(self.disk.read(&target)?.map(linked));
        }
        if let Some(file) = self.disk.read(path)? {
            return Ok(Some(file));
        }
        let Some(key) = self.key(path) else { return Ok(None) };
        Ok(tree::read(self.off_disk(), &self.root, key, "index")?
            .map(|file| File::new(self.name(path), file.raw)))
    }

    fn kind(&self, path: &Path) -> Kind {
        let off_disk =
            self.key(path).and_then(|key| Some((key, self.off_disk().under(key).next()?)));
        match (self.disk.kind(&self.on_disk(path)), off_disk) {
            (Kind::Absent, Some((key, first))) if key == first => Kind::File,
            (Kind::Absent, Some(_)) => Kind::Folder,
            (kind, _) => kind,
        }
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        if let Some(target) = self.behind_plain_links(folder) {
            let inside = self.list(&target)?;
            let inside = inside.iter().filter_map(|path| path.strip_prefix(&target).ok());
            return Ok(inside.map(|inside| folder.join(inside)).collect());
        }
        let Some(key) = self.key(folder).filter(|key| self.holds(key) && !folder.is_symlink())
        else {
            return if folder.is_dir() { self.disk.list(folder) } else { Ok(Vec::new()) };
        };
        let expected: Vec<PathBuf> =
            self.working.on_disk(key).map(|key| self.root.join(key)).collect();
        let mut paths: Vec<PathBuf> =
            expected.into_par_iter().filter(|path| self.on_disk(path).is_file()).collect();
        paths.extend(self.off_disk().under(key).map(|key| self.root.join(key)));
        Ok(paths)
    }

    fn name(&self, path: &Path) -> String {
        self.disk.name(path)
    }

    /// What is on the disk and not in git's lists is ignored.
    fn covers(&self, path: &Path) -> bool {
        let is_held = |path: &Path| self.key(path).is_some_and(|key| self.holds(key));
        is_held(path)
            || (self.key(path).is_some() && !path.exists())
            || self.behind_links(path).is_some_and(|target| is_held(&target) || target == self.root)
    }

    fn is_top(&self, folder: &Path) -> bool {
        folder == self.root || self.disk.is_top(folder)
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        self.disk.is_same_file(&self.on_disk(first), &self.on_disk(second))
    }
}
