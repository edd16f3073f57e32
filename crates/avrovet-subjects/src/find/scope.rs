//! What each path is to a run. Today's settings answer for every snapshot, so every route finds the same files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use avrovet_core::{LeftOut, Reason};
use foldhash::{HashMap, HashSet};

use crate::error::Result;
use crate::files::{Files, Kind, is_schema_path};
use crate::settings::{Config, SETTINGS_FILE, Settings};

/// What to look for. Start from [`Search::default`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Search {
    /// The files and folders whose subjects are asked about.
    pub paths: Vec<PathBuf>,
    /// The one type to take from them.
    pub type_name: Option<String>,
    /// What else is read.
    pub area: Area,
    /// Files and folders that define shared types or that IDL imports from, and that are no subjects.
    pub refs: Vec<PathBuf>,
    /// Files and folders to leave out when folders are searched.
    pub exclude: Vec<PathBuf>,
    /// Folders that hold released versions, and so no proposal.
    pub released: Vec<PathBuf>,
}

/// The files that are read beside those that are asked about.
#[derive(Clone, Debug, Default)]
pub enum Area {
    /// None.
    #[default]
    Paths,
    /// The other versions of versioned files.
    Versions,
    /// All in these folders.
    Folders(Vec<PathBuf>),
}

/// What a file is to a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its subjects are judged.
    Asked,
    /// It has subjects, which are not asked about. It offers its types.
    Neighbour,
    /// It only offers its types. If it lies among the files that are asked about, it is left out as such.
    Ref(Option<LeftOut>),
    /// It is a schema among those that are asked about, and is not read.
    LeftOut(LeftOut),
    /// It is no schema, or of no concern.
    None,
}

/// A search, with the settings that decide on each file.
pub struct Scope {
    /// The proposal's.
    pub(crate) files: Arc<dyn Files>,
    pub(crate) settings: Arc<Settings>,
    pub(crate) search: Search,
    /// The files that are named one by one, which are always taken.
    pub(crate) named: HashSet<PathBuf>,
    /// The folders that are asked about, and then those of the area.
    pub(crate) folders: Vec<PathBuf>,
    /// Those of the search, and those of all the settings that govern a file.
    pub(crate) refs: Vec<PathBuf>,
    places: Mutex<HashMap<PathBuf, Result<Arc<Place>>>>,
}

/// What holds for all the files in one folder.
struct Place {
    /// The settings of the folder where the search began, and then each nearer file.
    configs: Vec<Arc<Config>>,
    left_out: Option<LeftOut>,
}

impl Scope {
    /// # Errors
    /// If the settings of one of the paths cannot be read, or are not valid.
    pub fn new(files: Arc<dyn Files>, settings: Arc<Settings>, mut search: Search) -> Result<Self> {
        search.paths.sort();
        search.paths.dedup();
        let is_named = |path: &PathBuf| matches!(files.kind(path), Kind::File | Kind::Stream);
        let (named, mut folders): (Vec<PathBuf>, Vec<PathBuf>) =
            search.paths.iter().cloned().partition(is_named);
        let mut refs = search.refs.clone();
        let mut area =
            if let Area::Folders(area) = &search.area { area.clone() } else { Vec::new() };
        for path in &search.paths {
            let is_named = is_named(path);
            let config = settings.governing(if is_named { parent(path) } else { path })?;
            refs.extend(config.refs.iter().cloned());
            if matches!(search.area, Area::Versions)
                && (!is_named || config.version_of(path).is_some())
            {
                area.extend(config.version_folders().filter(|folder| path.starts_with(folder)));
            }
        }
        area.sort();
        area.dedup();
        area.retain(|folder| !folders.contains(folder));
        folders.extend(area);
        refs.sort();
        refs.dedup();
        Ok(Self {
            files,
            settings,
            search,
            named: named.into_iter().collect(),
            folders,
            refs,
            places: Mutex::default(),
        })
    }

    /// Adds the refs of the settings that govern these files.
    pub(super) fn add_refs_of(&mut self, paths: &[PathBuf]) {
        let governed = paths
            .iter()
            .filter(|path| matches!(self.role(path), Ok(Role::Asked | Role::Neighbour)));
        let configs: Vec<Arc<Config>> =
            governed.filter_map(|path| self.config_of(path).ok()).collect();
        for path in configs.iter().flat_map(|config| &config.refs) {
            if !self.refs.contains(path) {
                self.refs.push(path.clone());
            }
        }
    }

    /// The proposal's.
    pub fn files(&self) -> &dyn Files {
        &*self.files
    }

    /// For an editor whose texts have changed. The settings stay as they were read.
    pub fn set_files(&mut self, files: Arc<dyn Files>) {
        self.files = files;
    }

    /// The files and folders that only offer types.
    pub fn refs(&self) -> &[PathBuf] {
        &self.refs
    }

    /// Whether it is one of the paths of the search, or in one.
    pub(crate) fn is_asked(&self, path: &Path) -> bool {
        self.named.contains(path) || self.asked_folders().any(|folder| path.starts_with(folder))
    }

    /// Whether this very folder is listed by the search.
    pub fn is_folder_of_search(&self, folder: &Path) -> bool {
        self.folders.iter().any(|own| own == folder)
    }

    pub(crate) fn asked_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.folders[..self.search.paths.len() - self.named.len()].iter()
    }

    /// # Errors
    /// If it may be a schema, and its settings cannot be read or are not valid.
    pub fn role(&self, path: &Path) -> Result<Role> {
        if self.named.contains(path) {
            return Ok(Role::Asked);
        }
        let is_ref = self
            .refs
            .iter()
            .any(|own| path == own || (is_schema_path(path) && path.starts_with(own)));
        let otherwise = |left_out: Option<LeftOut>| match left_out.filter(|_| self.is_asked(path)) {
            left_out if is_ref => Role::Ref(left_out),
            Some(left_out) => Role::LeftOut(left_out),
            None => Role::None,
        };
        if !self.folders.iter().any(|folder| path.starts_with(folder)) {
            return Ok(otherwise(None));
        }
        let place = match self.place(parent(path)) {
            Ok(place) => place,
            Err(error) if is_schema_path(path) || path.ends_with(SETTINGS_FILE) => {
                return Err(error);
            }
            Err(_) => return Ok(otherwise(None)),
        };
        if !place.nearest().is_schema(path) {
            return Ok(otherwise(None));
        }
        Ok(match self.why_left_out(path, &place) {
            None if self.is_asked(path) => Role::Asked,
            None => Role::Neighbour,
            left_out => otherwise(left_out),
        })
    }

    fn why_left_out(&self, path: &Path, place: &Place) -> Option<LeftOut> {
        let config = place.nearest();
        let excluded =
            || Some(LeftOut::new(self.files.name(path), self.why_excluded(path, &place.configs)?));
        // Of a ref and a path that is asked for, the more particular counts.
        let is_no_subject = |own: &&PathBuf| {
            path.starts_with(own)
                && !config.includes_within(own, path)
                && !self
                    .asked_folders()
                    .any(|folder| folder.starts_with(own) && path.starts_with(folder))
        };
        let shared = || {
            let own = self
                .search
                .refs
                .iter()
                .chain(place.configs.iter().flat_map(|config| &config.refs))
                .find(is_no_subject)?;
            Some(LeftOut::new(self.name_of(own, path), Reason::SharedTypes))
        };
        let not_included = || {
            let unreached =
                parent(path).ancestors().take_while(|folder| !config.may_include_in(folder)).last();
            LeftOut::new(
                self.name_of(unreached.unwrap_or(path), path),
                Reason::NotIncluded(config.name().into()),
            )
        };
        place
            .left_out
            .clone()
            .or_else(excluded)
            .or_else(shared)
            .or_else(|| (!config.includes(path)).then(not_included))
    }

    /// `own` is the file at `path`, or a folder above it.
    fn name_of(&self, own: &Path, path: &Path) -> String {
        self.files.name(own) + if own == path { "" } else { "/" }
    }

    /// An `exclude` also holds for a folder that has settings of its own.
    fn why_excluded(&self, path: &Path, configs: &[Arc<Config>]) -> Option<Reason> {
        if self.search.exclude.iter().any(|excluded| path.starts_with(excluded)) {
            return Some(Reason::NotAskedFor);
        }
        if self.search.released.iter().any(|released| path.starts_with(released)) {
            return Some(Reason::Released);
        }
        if let Some(name) = configs.iter().find_map(|config| config.consumer_with(path)) {
            return Some(Reason::OfConsumer(name.into()));
        }
        configs
            .iter()
            .find(|config| config.excludes(path))
            .map(|config| Reason::Excluded(config.name().into()))
    }

    fn place(&self, folder: &Path) -> Result<Arc<Place>> {
        let places = || self.places.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = places().get(folder) {
            return known.clone();
        }
        let place = self.new_place(folder);
        places().insert(folder.into(), place.clone());
        place
    }

    fn new_place(&self, folder: &Path) -> Result<Arc<Place>> {
        let Some(above) =
            folder.parent().filter(|_| !self.folders.iter().any(|start| start == folder))
        else {
            return Ok(Arc::new(Place {
                configs: vec![self.settings.governing(folder)?],
                left_out: None,
            }));
        };
        let above = self.place(above)?;
        if above.left_out.is_some() {
            return Ok(above);
        }
        if let Some(why) = self.why_excluded(folder, &above.configs) {
            let left_out = LeftOut::new(self.files.name(folder) + "/", why);
            return Ok(Arc::new(Place {
                configs: above.configs.clone(),
                left_out: Some(left_out),
            }));
        }
        Ok(match self.settings.in_folder(folder)? {
            Some(own) => {
                Arc::new(Place { configs: [&above.configs[..], &[own]].concat(), left_out: None })
            }
            None => above,
        })
    }

    /// Whether its settings make this file the schema of a consumer.
    pub fn is_of_consumer(&self, path: &Path) -> bool {
        self.config_of(path).is_ok_and(|config| config.consumer_with(path).is_some())
    }

    /// Whether its settings make this file one version of a subject.
    pub fn is_version(&self, path: &Path) -> bool {
        self.config_of(path).is_ok_and(|config| config.version_of(path).is_some())
    }

    /// The settings that govern a file.
    pub(crate) fn config_of(&self, path: &Path) -> Result<Arc<Config>> {
        if self.folders.iter().any(|folder| path.starts_with(folder)) && !self.named.contains(path)
        {
            return Ok(Arc::clone(self.place(parent(path))?.nearest()));
        }
        self.settings.governing(parent(path))
    }

    /// The settings of the paths that are asked about, and the nearer ones among the files that were `met` there.
    pub(crate) fn configs(&self, met: &[PathBuf]) -> Result<Vec<Arc<Config>>> {
        let mut configs = Vec::new();
        for path in &self.search.paths {
            configs.push(self.settings.governing(if self.named.contains(path) {
                parent(path)
            } else {
                path
            })?);
        }
        for path in met.iter().filter(|path| {
            path.ends_with(SETTINGS_FILE) && self.is_asked(path) && !self.named.contains(*path)
        }) {
            configs.push(self.config_of(path)?);
        }
        configs.sort_by(|left, right| left.root.cmp(&right.root));
        configs.dedup_by(|left, right| Arc::ptr_eq(left, right));
        Ok(configs)
    }

    /// Whether this folder can hold a subject that is asked about, or a ref.
    pub fn looks_into(&self, folder: &Path) -> bool {
        let overlaps = |other: &PathBuf| other.starts_with(folder) || folder.starts_with(other);
        let may_hold_subjects = || {
            self.place(folder).map_or(true, |place| {
                place.left_out.is_none() && place.nearest().may_include_in(folder)
            })
        };
        (self.search.paths.iter().any(overlaps) && may_hold_subjects())
            || self.refs.iter().any(overlaps)
    }
}

impl Place {
    fn nearest(&self) -> &Arc<Config> {
        &self.configs[self.configs.len() - 1]
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

impl std::fmt::Debug for Scope {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Scope").field(&self.search).finish()
    }
}
