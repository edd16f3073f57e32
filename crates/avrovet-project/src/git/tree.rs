//! A commit or the index as a source of files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_git::{Content, Listing, Repository};
use avrovet_subjects::{File, Files, Kind, Raw, Result, display_name};

use crate::error::of_source;

/// The repository that holds `path`, which need not exist.
pub(crate) fn repository_around(
    path: &Path,
) -> std::result::Result<Arc<Repository>, avrovet_git::Error> {
    // One byte more shows that a text is past the limit.
    Repository::around(path, avrovet_core::limits::TEXT_BYTES as u64 + 1)
}

pub(crate) struct Tree {
    pub(crate) repository: Arc<Repository>,
    pub(crate) listing: Listing,
    /// Its files are named `LABEL:KEY`.
    pub(crate) label: String,
}

impl Tree {
    /// `None` stands for the empty tree before the first commit.
    pub(crate) fn at(
        repository: &Arc<Repository>,
        commit: Option<&str>,
    ) -> std::result::Result<Self, avrovet_git::Error> {
        let listing =
            commit.map(|commit| Listing::of(repository, commit)).transpose()?.unwrap_or_default();
        Ok(Self {
            repository: Arc::clone(repository),
            listing,
            label: label_of(commit.unwrap_or("HEAD")),
        })
    }

    pub(crate) fn key<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.strip_prefix(self.repository.root()).ok()
    }

    pub(crate) fn path(&self, key: &Path) -> PathBuf {
        self.repository.root().join(key)
    }
}

pub(super) fn label_of(commit: &str) -> String {
    commit.chars().take(7).collect()
}

/// The file at `key`, behind any links.
pub(super) fn read(
    listing: &Listing,
    root: &Path,
    key: &Path,
    label: &str,
) -> Result<Option<File>> {
    let Some(stored) = listing.file(key, label).map_err(of_source)? else { return Ok(None) };
    let Content { bytes, size } = stored.content().map_err(of_source)?;
    let raw = Raw::read(&bytes[..], size, &stored.name)?;
    let target = (!stored.links.is_empty()).then(|| stored.key());
    let via =
        stored.links.iter().map(PathBuf::as_path).chain(target).map(|key| root.join(key)).collect();
    Ok(Some(File { name: stored.name, raw, via }))
}

impl Files for Tree {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        self.key(path)
            .map_or(Ok(None), |key| read(&self.listing, self.repository.root(), key, &self.label))
    }

    fn kind(&self, path: &Path) -> Kind {
        let Some(key) = self.key(path) else { return Kind::Absent };
        match self.listing.behind_links(key) {
            Ok((target, _)) if !target.has_root() && !target.starts_with("..") => {
                match self.listing.under(&target).next() {
                    Some(first) if *first == target => Kind::File,
                    Some(_) => Kind::Folder,
                    None => Kind::Absent,
                }
            }
            // Reading it says what is wrong with the link. A folder behind it holds nothing of git's.
            _ if path.is_dir() => Kind::Absent,
            _ => Kind::File,
        }
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let Some(key) = self.key(folder) else { return Ok(Vec::new()) };
        let (target, _) = self.listing.behind_links(key).map_err(of_source)?;
        let inside = self.listing.under(&target).filter_map(|file| file.strip_prefix(&target).ok());
        Ok(inside
            .filter(|inside| !inside.as_os_str().is_empty())
            .map(|inside| folder.join(inside))
            .collect())
    }

    fn name(&self, path: &Path) -> String {
        format!("{}:{}", self.label, display_name(self.key(path).unwrap_or(path)))
    }

    fn covers(&self, path: &Path) -> bool {
        self.key(path).is_some()
    }

    fn is_top(&self, folder: &Path) -> bool {
        folder == self.repository.root()
    }

    fn read_ahead(&self, paths: &[&Path]) {
        self.listing.read_ahead(&self.repository, paths.iter().filter_map(|path| self.key(path)));
    }

    fn confirm_damage(&self, path: &Path) -> Result<()> {
        let Some(key) = self.key(path) else { return Ok(()) };
        let stored = self.listing.file(key, &self.label).map_err(of_source)?;
        stored.map_or(Ok(()), |stored| stored.refuse_if_filtered().map_err(of_source))
    }
}

/// A tree, with some files that git does not hold taken from the disk.
pub(crate) struct Mixed {
    pub(crate) tree: Tree,
    pub(crate) disk: Arc<dyn Files>,
    /// Asked about a path at which the tree has nothing.
    pub(crate) is_on_disk: Box<dyn Fn(&Path) -> bool + Send + Sync>,
    /// Whether the tree's files are named as those on the disk are.
    pub(crate) is_proposal: bool,
}

impl Mixed {
    fn source_of(&self, path: &Path) -> &dyn Files {
        if self.covers(path) { &self.tree } else { &*self.disk }
    }
}

impl Files for Mixed {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        let file = self.source_of(path).read(path)?;
        Ok(file.map(
            |file| if self.is_proposal { File { name: self.name(path), ..file } } else { file },
        ))
    }

    fn kind(&self, path: &Path) -> Kind {
        self.source_of(path).kind(path)
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        self.source_of(folder).list(folder)
    }

    fn name(&self, path: &Path) -> String {
        if self.is_proposal { self.disk.name(path) } else { self.source_of(path).name(path) }
    }

    fn covers(&self, path: &Path) -> bool {
        self.tree.covers(path) && (self.tree.kind(path) != Kind::Absent || !(self.is_on_disk)(path))
    }

    fn is_top(&self, folder: &Path) -> bool {
        self.disk.is_top(folder)
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        self.disk.is_same_file(first, second)
    }

    fn read_ahead(&self, paths: &[&Path]) {
        self.tree.read_ahead(paths);
    }
}
