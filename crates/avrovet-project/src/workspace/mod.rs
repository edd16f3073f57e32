//! A project that is kept open while its files are edited, so that a check costs only what has changed.

mod diagnosis;
mod index;
mod members;
mod navigation;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use avrovet_core::Review;
use avrovet_subjects::{Area, ConfigFile, Kind, Role, SETTINGS_FILE, Scope};
use rayon::prelude::*;

pub use diagnosis::Diagnosis;
pub use members::{FieldMention, FileEdit};

use crate::disk;
use crate::error::Result;
use crate::options::Options;
use crate::project::Project;
use index::{Entry, Index, Standing};

/// The schemas under one folder, as an editor has them. All paths are absolute.
///
/// It reads the released versions of a file once. They are read again, with all else, by
/// [`Self::reload`], and when the settings or git's branches change on the disk.
pub struct Workspace {
    root: PathBuf,
    /// `None` for the default branch.
    baseline: Option<String>,
    project: Project,
    /// What each file is to the project. `None` only if nothing can be read at all.
    scope: Option<Scope>,
    /// Why the settings are not in use.
    settings_fault: Option<String>,
    /// The files that a search of the disk finds: under the root, in its repository and among the refs.
    listed: BTreeSet<PathBuf>,
    index: Index,
    /// By file, a review of each subject that holds its history, or why there is none.
    released: HashMap<PathBuf, std::result::Result<Vec<Review>, String>>,
    stamps: Vec<Option<SystemTime>>,
}

impl Workspace {
    /// The folder whose workspace a file belongs to: that of its settings, or else of its
    /// repository, or else its own.
    pub fn root_of(path: &Path) -> PathBuf {
        let settings = nearest_settings(path);
        let folder =
            settings.as_deref().and_then(Path::parent).or_else(|| disk::repository_root(path));
        folder.or(path.parent()).unwrap_or(path).into()
    }

    /// Reads every schema under `root`. The released versions are those at the merge base with
    /// `baseline`, or else with the default branch. What cannot be read is told by [`Self::diagnose`].
    pub fn open(root: &Path, baseline: Option<String>) -> Self {
        let mut workspace = Self {
            root: root.into(),
            baseline,
            project: Project { options: Options::default() },
            scope: None,
            settings_fault: None,
            listed: BTreeSet::new(),
            index: Index::default(),
            released: HashMap::new(),
            stamps: Vec::new(),
        };
        workspace.reload();
        workspace
    }

    /// Reads everything again. Unsaved texts are kept.
    pub fn reload(&mut self) {
        self.stamps = self.current_stamps();
        self.project.options.config = ConfigFile::Nearest;
        self.settings_fault = self
            .new_scope()
            .err()
            .map(|error| format!("the project's settings are not in use: {error}"));
        if self.settings_fault.is_some() {
            self.project.options.config = ConfigFile::None;
        }
        self.scope = self.new_scope().ok();
        self.list();
        let unsaved =
            self.project.options.unsaved.keys().filter(|path| !path.ends_with(SETTINGS_FILE));
        let is_read = |path: &&PathBuf| !matches!(self.role(path), Role::None | Role::LeftOut(_));
        let paths: BTreeSet<&PathBuf> = self.listed.iter().filter(is_read).chain(unsaved).collect();
        let read = |path: &PathBuf| Some((self.read(path).ok()?, path.clone()));
        let entries: Vec<_> = paths.into_par_iter().filter_map(read).collect();
        self.index = Index::default();
        for (entry, path) in entries {
            self.index.insert(&path, entry);
        }
        self.released.clear();
    }

    /// With the unsaved texts as they are now.
    fn new_scope(&self) -> Result<Scope> {
        let top = disk::repository_root(&self.root).unwrap_or(&self.root).to_path_buf();
        let view = self.project.view([&top]);
        let files = view.files();
        // The editor's own folder is nothing to the project.
        let settings = avrovet_subjects::Settings::new(
            Arc::clone(&files),
            &self.project.options.config,
            &self.root,
        )?;
        Ok(Scope::new(
            files,
            Arc::new(settings),
            view.search(vec![self.root.clone()], Area::Folders(vec![top.clone()])),
        )?)
    }

    fn list(&mut self) {
        let Some(scope) = &self.scope else { return };
        let top = disk::repository_root(&self.root).filter(|top| *top != self.root);
        // Each on its own, since the repository may ignore the root, or be unreadable elsewhere.
        let folders =
            top.into_iter().chain([&*self.root]).chain(scope.refs().iter().map(PathBuf::as_path));
        let files = scope.files();
        let at = |path: &Path| {
            if files.kind(path) == Kind::File {
                vec![path.into()]
            } else {
                files.list(path).unwrap_or_default()
            }
        };
        self.listed = folders.flat_map(at).collect();
    }

    fn role(&self, path: &Path) -> Role {
        self.scope.as_ref().and_then(|scope| scope.role(path).ok()).unwrap_or(Role::None)
    }

    fn read(&self, path: &Path) -> Result<Entry> {
        let standing = match self.role(path) {
            Role::Ref(_) => Standing::Member,
            _ if !self.listed.contains(path) && path.exists() => Standing::Stranger,
            Role::Asked => Standing::Member,
            Role::Neighbour => Standing::Neighbour,
            Role::LeftOut(_) | Role::None => Standing::Stranger,
        };
        let file = self.scope.as_ref().map(|scope| scope.read(path)).transpose()?.flatten();
        let file = file.ok_or_else(|| {
            avrovet_subjects::Error::NoSuchFile(avrovet_subjects::display_name(path))
        })?;
        Ok(Entry::new(file, standing))
    }

    /// Reloads if the settings have changed on the disk, or git has moved to another commit.
    /// Returns whether it did.
    pub fn reload_if_stale(&mut self) -> bool {
        let is_stale = self.stamps != self.current_stamps();
        if is_stale {
            self.reload();
        }
        is_stale
    }

    fn current_stamps(&self) -> Vec<Option<SystemTime>> {
        let git = disk::repository_root(&self.root).unwrap_or(&self.root).join(".git");
        let paths = ["HEAD", "logs/HEAD", "FETCH_HEAD"].map(|name| git.join(name));
        let paths = paths.into_iter().chain(nearest_settings(&self.root));
        paths.map(|path| path.metadata().and_then(|metadata| metadata.modified()).ok()).collect()
    }

    /// Gives a file an unsaved text, or with `None` the text on the disk. Returns the other files
    /// whose diagnosis may have changed.
    pub fn edit(&mut self, path: &Path, text: Option<String>) -> BTreeSet<PathBuf> {
        match text {
            Some(text) => self.project.options.unsaved.insert(path.into(), text),
            None => self.project.options.unsaved.remove(path),
        };
        if path.ends_with(SETTINGS_FILE) {
            self.reload();
            return self.project.options.unsaved.keys().cloned().collect();
        }
        if let Some(scope) = &mut self.scope {
            scope.set_files(
                self.project
                    .view([&disk::repository_root(&self.root).unwrap_or(&self.root).to_path_buf()])
                    .files(),
            );
        }
        if !self.index.entries.contains_key(path) {
            // It may have been made since the search.
            self.list();
        }
        let mut dependents = self.index.dependents(path);
        // Any review may hold this file as the schema of a consumer.
        if self.scope.as_ref().is_some_and(|scope| scope.is_of_consumer(path)) {
            dependents.extend(self.released.drain().map(|(other, _)| other));
        }
        for path in [path.to_path_buf()].into_iter().chain(self.index.importers(path)) {
            match self.read(&path) {
                Ok(entry) => self.index.insert(&path, entry),
                Err(_) => _ = self.index.remove(&path),
            }
        }
        dependents.extend(self.index.dependents(path));
        // Their reviews hold this file's copy of the type.
        for other in self.index.with_copies(path) {
            dependents.extend(self.released.remove(&other).map(|_| other));
        }
        dependents
    }

    /// The text that positions in a file's findings and mentions refer to.
    pub fn text(&self, path: &Path) -> Option<&str> {
        Some(self.index.entries.get(path)?.file.declarations().file().text())
    }

    /// The file that a finding's location names.
    pub fn path_of(file: &str) -> PathBuf {
        disk::absolute(Path::new(file))
    }
}

/// Within the repository, if there is one.
fn nearest_settings(start: &Path) -> Option<PathBuf> {
    let top = disk::repository_root(start);
    let within =
        start.ancestors().take_while(|folder| top.is_none_or(|top| folder.starts_with(top)));
    within.map(|folder| folder.join(SETTINGS_FILE)).find(|path| path.is_file())
}

impl std::fmt::Debug for Workspace {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Workspace").field("root", &self.root).finish_non_exhaustive()
    }
}
