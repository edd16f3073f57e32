//! Which file defines which type, kept up to date while commits are undone. A commit then costs as
//! much as the files that it touches, however many others there are.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use avrovet_core::SharedTypes;

use super::archive::Archive;
use super::revision::Revision;
use crate::files::{SchemaFile, Tree};

pub(super) struct TypeIndex {
    /// Whether it has the whole repository, or only the files in scope and the refs.
    is_wide: bool,
    /// By absolute path, each with the names that it defines.
    files: HashMap<PathBuf, (SchemaFile, Vec<String>)>,
    /// By full name, absolute paths.
    definers: HashMap<String, BTreeSet<PathBuf>>,
    /// From a file to those that link to it or import it.
    users: HashMap<PathBuf, BTreeSet<PathBuf>>,
    /// By the names that were asked for.
    known: HashMap<Vec<String>, Types>,
    /// From a name to the entries of `known` that rest on it.
    dependents: HashMap<String, Vec<Vec<String>>>,
}

/// What it takes to parse a file that uses other files' types.
#[derive(Clone)]
pub(super) struct Types {
    pub(super) shared: SharedTypes,
    /// Every name that was looked up on the way. They change only if a file with one of these does.
    pub(super) names: Vec<String>,
    pub(super) may_lack_some: bool,
}

impl TypeIndex {
    pub(super) fn new(archive: &Archive<'_>, revision: &Revision, is_wide: bool) -> Result<Self> {
        let mut index = Self {
            is_wide,
            files: HashMap::new(),
            definers: HashMap::new(),
            users: HashMap::new(),
            known: HashMap::new(),
            dependents: HashMap::new(),
        };
        let held = archive.files(revision, |key| index.covers(archive, key))?;
        for outside in archive.refs_outside_git(&held) {
            index.insert(outside.clone());
        }
        for file in held {
            index.note_parts(archive, &file.key);
            index.insert(file);
        }
        Ok(index)
    }

    fn covers(&self, archive: &Archive<'_>, key: &Path) -> bool {
        archive.is_in_scope(key) || archive.offers_types(key, self.is_wide)
    }

    fn note_parts(&mut self, archive: &Archive<'_>, key: &Path) {
        for part in archive.parts(key).into_iter().filter(|part| part != key) {
            self.users.entry(part).or_default().insert(key.into());
        }
    }

    /// Returns the names that it defines.
    fn insert(&mut self, file: SchemaFile) -> Vec<String> {
        let names = file.declarations.defined_names();
        for name in &names {
            self.definers.entry(name.clone()).or_default().insert(file.path.clone());
        }
        self.files.insert(file.path.clone(), (file, names.clone()));
        names
    }

    /// Takes in that these files are now as `revision` has them. Returns the names that they
    /// define, or did.
    pub(super) fn update(
        &mut self,
        archive: &Archive<'_>,
        revision: &Revision,
        edited: &[&PathBuf],
    ) -> Result<Vec<String>> {
        let users = edited.iter().filter_map(|key| self.users.get(*key)).flatten();
        let keys = edited.iter().copied().chain(users).filter(|key| self.covers(archive, key));
        let mut changed = Vec::new();
        for key in keys.cloned().collect::<BTreeSet<PathBuf>>() {
            let path = archive.path(&key);
            for name in self.files.remove(&path).map(|(_, names)| names).unwrap_or_default() {
                if let Some(definers) = self.definers.get_mut(&name) {
                    definers.remove(&path);
                }
                changed.push(name);
            }
            if let Some(file) = archive.file(revision, &key)? {
                self.note_parts(archive, &key);
                changed.extend(self.insert(file));
            }
        }
        for wanted in changed.iter().filter_map(|name| self.dependents.remove(name)).flatten() {
            self.known.remove(&wanted);
        }
        Ok(changed)
    }

    /// The files that define these names, and those that they need in turn.
    pub(super) fn types_for(&mut self, wanted: &[String]) -> Types {
        if let Some(known) = self.known.get(wanted) {
            return known.clone();
        }
        let mut names = HashSet::new();
        let mut files: BTreeMap<&PathBuf, &SchemaFile> = BTreeMap::new();
        let mut may_lack_some = false;
        let mut pending = wanted.to_vec();
        while let Some(name) = pending.pop() {
            if !names.insert(name.clone()) {
                continue;
            }
            let Some(definers) = self.definers.get(&name).filter(|definers| !definers.is_empty())
            else {
                may_lack_some = true;
                pending.extend(name.rsplit_once('.').map(|(_, short_name)| short_name.to_owned()));
                continue;
            };
            for path in definers {
                let (file, _) = &self.files[path];
                if files.insert(path, file).is_none() {
                    pending.extend(file.declarations.missing_names());
                }
            }
        }
        let types = Types {
            shared: Tree::new(Vec::new(), files.into_values()).shared,
            names: names.into_iter().collect(),
            may_lack_some,
        };
        for name in &types.names {
            self.dependents.entry(name.clone()).or_default().push(wanted.to_vec());
        }
        self.known.insert(wanted.to_vec(), types.clone());
        types
    }
}
