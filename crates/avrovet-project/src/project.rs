//! A project, and the view of its files that one request has.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_subjects::{
    Area, ConfigFile, File, Files, Raw, Scope, Search, Settings, Snapshot, Texts,
};

use crate::disk::{self, Disk, STDIN};
use crate::error::{Error, Result};
use crate::options::{Event, Options};

/// The schemas of a folder or a repository. Each request reads the files and the settings anew.
#[derive(Debug)]
pub struct Project {
    pub(crate) options: Options,
}

impl Project {
    /// # Errors
    /// If the settings file that the options choose cannot be read, or is not valid.
    pub fn open(options: Options) -> std::result::Result<Self, Error> {
        let project = Self { options };
        if matches!(project.options.config, ConfigFile::At(_)) {
            let view = project.view([]);
            view.settings(&view.files())?;
        }
        Ok(project)
    }

    pub(crate) fn tell(&self, event: Event) {
        if let Some(listener) = &self.options.listener {
            listener(event);
        }
    }

    pub(crate) fn note(&self, text: String) {
        self.tell(Event::Note { text, hint: None });
    }

    /// Files are named as the `given` paths are: absolute, or from the current folder.
    pub(crate) fn view<'a>(&'a self, given: impl IntoIterator<Item = &'a PathBuf>) -> View<'a> {
        let options = &self.options;
        let disk = Disk::new(given.into_iter().chain(&options.refs), options.names_files_from_top);
        let mut view = View {
            project: self,
            disk: Arc::new(disk),
            texts: BTreeMap::new(),
            of_consumers: Vec::new(),
        };
        for (path, text) in &options.unsaved {
            view.replace(&view.disk.absolute(path), text.clone());
        }
        view
    }
}

/// The disk, with the texts that stand in for some of its files.
pub(crate) struct View<'a> {
    pub(crate) project: &'a Project,
    pub(crate) disk: Arc<Disk>,
    pub(crate) texts: BTreeMap<PathBuf, File>,
    /// The schemas of the request's own consumers, which are no subjects.
    pub(crate) of_consumers: Vec<PathBuf>,
}

impl View<'_> {
    pub(crate) fn replace(&mut self, path: &Path, text: String) {
        self.texts.insert(path.into(), File::new(self.disk.name(path), Raw::Bytes(text.into())));
    }

    pub(crate) fn files(&self) -> Arc<dyn Files> {
        self.over(self.disk.clone())
    }

    /// Its texts over other files than the disk's.
    pub(crate) fn over(&self, saved: Arc<dyn Files>) -> Arc<dyn Files> {
        if self.texts.is_empty() { saved } else { Arc::new(Texts::over(saved, self.texts.clone())) }
    }

    /// Whether it stands for a schema that has no file: standard input, or a text such as `<new>`.
    pub(crate) fn is_mere_text(&self, path: &Path) -> bool {
        path == self.disk.here.join(STDIN)
            || (self.texts.contains_key(path) && path.extension().is_none() && !path.exists())
    }

    pub(crate) fn settings(&self, files: &Arc<dyn Files>) -> Result<Arc<Settings>> {
        let choice = match &self.project.options.config {
            ConfigFile::At(path) => ConfigFile::At(self.disk.absolute(path)),
            other => other.clone(),
        };
        Ok(Arc::new(Settings::new(Arc::clone(files), &choice, &self.disk.here)?))
    }

    /// For these absolute paths, with the project's options.
    pub(crate) fn search(&self, paths: Vec<PathBuf>, area: Area) -> Search {
        let options = &self.project.options;
        let mut search = Search::default();
        search.paths = paths;
        search.area = area;
        search.type_name.clone_from(&options.type_name);
        search.refs = self.disk.all_absolute(&options.refs);
        search.exclude =
            [self.disk.all_absolute(&options.exclude), self.of_consumers.clone()].concat();
        search
    }

    pub(crate) fn scope(&self, files: Arc<dyn Files>, search: Search) -> Result<Scope> {
        let settings = self.settings(&files)?;
        Ok(Scope::new(files, settings, search)?)
    }

    pub(crate) fn snapshot(&self, files: Arc<dyn Files>, search: Search) -> Result<Snapshot> {
        Ok(Snapshot::find(self.scope(files, search)?)?)
    }

    /// Of these paths and the other versions of their files.
    pub(crate) fn snapshot_of(&self, paths: &[PathBuf]) -> Result<Snapshot> {
        self.snapshot(self.files(), self.search(paths.to_vec(), Area::Versions))
    }

    /// The same. A type that a named file lacks is looked for in its folder, and then in its whole project.
    pub(crate) fn snapshot_with_types_around(&self, paths: &[PathBuf]) -> Result<Snapshot> {
        let mut snapshot = self.snapshot_of(paths)?;
        let is_file = |path: &&PathBuf| {
            path.is_file() || (self.texts.contains_key(*path) && !self.is_mere_text(path))
        };
        let folders: Vec<PathBuf> =
            paths.iter().filter(is_file).filter_map(|path| Some(path.parent()?.into())).collect();
        if folders.is_empty() || !snapshot.named_file_lacks_types() {
            return Ok(snapshot);
        }
        let settings = self.settings(&self.files())?;
        let root_of = |folder: &PathBuf| {
            settings
                .root_of(folder)
                .ok()
                .flatten()
                .filter(|root| folder.starts_with(root))
                .or(disk::repository_root(folder).map(Path::to_path_buf))
        };
        let roots = folders.iter().filter_map(root_of).chain(folders.iter().cloned()).collect();
        for area in [folders, roots] {
            if snapshot.named_file_lacks_types() {
                snapshot =
                    self.snapshot(self.files(), self.search(paths.to_vec(), Area::Folders(area)))?;
            }
        }
        Ok(snapshot)
    }
}
