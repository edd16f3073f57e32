//! Which file defines which type, kept up to date while commits are undone. A commit then costs as
//! much as the files that it touches, however many others there are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::find::{Catalog, SchemaFile, Types};

#[derive(Default)]
pub(super) struct TypeIndex {
    /// Each with the names that it defines.
    files: HashMap<PathBuf, (Arc<SchemaFile>, Vec<String>)>,
    /// By full name.
    definers: HashMap<String, BTreeSet<PathBuf>>,
    /// The files that are no schemas, and may be meant to define any name.
    damaged: BTreeSet<PathBuf>,
    /// They stay as they are.
    substitutes: Vec<Arc<SchemaFile>>,
    known: HashMap<Request, Arc<Found>>,
    /// From a name to the entries of `known` that rest on it.
    dependents: HashMap<String, Vec<Request>>,
}

/// The folder of a file's settings, and the names that the file lacks.
type Request = (Option<PathBuf>, Vec<String>);

/// What it takes to parse a file that uses other files' types.
pub(super) struct Found {
    pub(super) types: Types,
    /// Every name that was looked up on the way. The types change only if a file with one of these does.
    pub(super) names: Vec<String>,
}

/// Stands among the names for the files that are no schemas.
const DAMAGE: &str = "";

impl TypeIndex {
    pub(super) fn new(catalog: &Catalog) -> Self {
        let mut index = Self { substitutes: catalog.substitutes.clone(), ..Self::default() };
        let files: Vec<&Arc<SchemaFile>> = catalog.files.values().collect();
        for (file, names) in files
            .par_iter()
            .map(|file| (*file, file.declarations.defined_names()))
            .collect::<Vec<_>>()
        {
            index.insert(file, names);
        }
        index
    }

    fn insert(&mut self, file: &Arc<SchemaFile>, mut names: Vec<String>) {
        for name in &names {
            self.definers.entry(name.clone()).or_default().insert(file.path.clone());
        }
        if file.declarations.is_unreadable() {
            self.damaged.insert(file.path.clone());
            names.push(DAMAGE.into());
        }
        self.files.insert(file.path.clone(), (Arc::clone(file), names));
    }

    /// Takes in that these files are now as the catalog has them. Returns the names that they define, or did.
    pub(super) fn update(&mut self, catalog: &Catalog, edited: &[PathBuf]) -> HashSet<String> {
        let mut changed = HashSet::default();
        for path in edited {
            self.damaged.remove(path);
            for name in self.files.remove(path).map(|(_, names)| names).unwrap_or_default() {
                if let Some(definers) = self.definers.get_mut(&name) {
                    definers.remove(path);
                }
                changed.insert(name);
            }
            if let Some(file) = catalog.files.get(path) {
                self.insert(file, file.declarations.defined_names());
                changed.extend(self.files[path].1.iter().cloned());
            }
        }
        for request in changed.iter().filter_map(|name| self.dependents.remove(name)).flatten() {
            self.known.remove(&request);
        }
        changed
    }

    /// The files that define the names that `user` lacks, and those that they need in turn.
    pub(super) fn types_for(&mut self, user: &SchemaFile, wanted: Vec<String>) -> Arc<Found> {
        let request = (user.config.root.clone(), wanted);
        if let Some(known) = self.known.get(&request) {
            return Arc::clone(known);
        }
        let mut names = HashSet::default();
        let mut files: BTreeMap<&Path, &SchemaFile> = BTreeMap::new();
        let mut pending = request.1.clone();
        let mut substitutes =
            self.substitutes.iter().flat_map(|file| file.declarations.missing_names());
        while let Some(name) = pending.pop() {
            if !names.insert(name.clone()) {
                continue;
            }
            let definers = match self.definers.get(&name).filter(|definers| !definers.is_empty()) {
                Some(definers) => definers,
                None => {
                    pending
                        .extend(name.rsplit_once('.').map(|(_, short_name)| short_name.to_owned()));
                    // A substitute may have it, and need others.
                    pending.extend(substitutes.by_ref());
                    names.insert(DAMAGE.into());
                    &self.damaged
                }
            };
            for path in definers {
                let (file, _) = &self.files[path];
                if files.insert(path, file).is_none() {
                    pending.extend(file.declarations.missing_names());
                }
            }
        }
        let offered = files.into_values().chain(self.substitutes.iter().map(Arc::as_ref));
        let found = Arc::new(Found {
            types: Types::new(user, offered),
            names: names.into_iter().collect(),
        });
        for name in &found.names {
            self.dependents.entry(name.clone()).or_default().push(request.clone());
        }
        self.known.insert(request, Arc::clone(&found));
        found
    }
}
