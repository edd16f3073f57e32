//! Every schema file of a project, and which of them need each other.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_core::TypeMention;
use avrovet_subjects::SchemaFile;

/// Whether other files take types from a file. The nearest that define a name count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// One of the project's schemas or refs.
    Member,
    /// Elsewhere in the repository, where a check looks for a type that is still missing.
    Neighbour,
    /// Ignored or excluded, and here only because it is open.
    Stranger,
}

pub(super) struct Entry {
    pub(super) standing: Standing,
    pub(super) file: Arc<SchemaFile>,
    pub(super) mentions: Vec<TypeMention>,
    /// While the text is half typed, those of the last one that could be read.
    pub(super) defined: Vec<String>,
    /// Full names and short ones, since either may be meant.
    wanted: Vec<String>,
    /// Absolute: all that it imports, or has looked for.
    pub(super) imports: Vec<PathBuf>,
}

impl Entry {
    pub(super) fn new(file: Arc<SchemaFile>, standing: Standing) -> Self {
        let missing = file.declarations().missing_names();
        let short_names = missing.iter().map(|name| short_name(name).to_owned());
        Self {
            standing,
            mentions: file.declarations().mentions(),
            defined: file.declarations().defined_names(),
            wanted: short_names.chain(missing.iter().cloned()).collect(),
            imports: file.parts().to_vec(),
            file,
        }
    }
}

pub(super) fn short_name(full_name: &str) -> &str {
    full_name.rsplit('.').next().unwrap_or(full_name)
}

type ByName = HashMap<String, BTreeSet<PathBuf>>;

/// All paths are absolute.
#[derive(Default)]
pub(super) struct Index {
    pub(super) entries: HashMap<PathBuf, Entry>,
    definers: ByName,
    users: ByName,
    importers: HashMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Index {
    pub(super) fn insert(&mut self, path: &Path, mut entry: Entry) {
        if let Some(old) = self.remove(path).filter(|_| entry.file.declarations().is_unreadable()) {
            entry.defined = old.defined;
        }
        for name in entry.defined.iter().filter(|_| entry.standing != Standing::Stranger) {
            self.definers.entry(name.clone()).or_default().insert(path.into());
        }
        for name in &entry.wanted {
            self.users.entry(name.clone()).or_default().insert(path.into());
        }
        for import in &entry.imports {
            self.importers.entry(import.clone()).or_default().insert(path.into());
        }
        self.entries.insert(path.into(), entry);
    }

    pub(super) fn remove(&mut self, path: &Path) -> Option<Entry> {
        fn unlink<K: Eq + std::hash::Hash>(
            links: &mut HashMap<K, BTreeSet<PathBuf>>,
            keys: &[K],
            path: &Path,
        ) {
            for key in keys {
                // Each half-typed name would otherwise stay for good.
                if links.get_mut(key).is_some_and(|paths| paths.remove(path) && paths.is_empty()) {
                    links.remove(key);
                }
            }
        }
        let entry = self.entries.remove(path)?;
        unlink(&mut self.definers, &entry.defined, path);
        unlink(&mut self.users, &entry.wanted, path);
        unlink(&mut self.importers, &entry.imports, path);
        Some(entry)
    }

    pub(super) fn definers(&self, full_name: &str) -> impl Iterator<Item = &PathBuf> {
        let all = || self.definers.get(full_name).into_iter().flatten();
        let standing = |path: &PathBuf| self.entries.get(path).map(|entry| entry.standing);
        let nearest = all().filter_map(standing).min();
        all().filter(move |path| standing(path) == nearest)
    }

    /// The other files that define a name which this one does.
    pub(super) fn with_copies(&self, path: &Path) -> BTreeSet<PathBuf> {
        let names = self.entries.get(path).into_iter().flat_map(|entry| &entry.defined);
        names
            .filter_map(|name| self.definers.get(name))
            .flatten()
            .filter(|other| *other != path)
            .cloned()
            .collect()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.definers.keys()
    }

    pub(super) fn importers(&self, path: &Path) -> Vec<PathBuf> {
        self.importers.get(path).into_iter().flatten().cloned().collect()
    }

    /// The files that take a type from this one, at any remove.
    pub(super) fn dependents(&self, path: &Path) -> BTreeSet<PathBuf> {
        let direct = |path: &Path, entry: &Entry| {
            let by_name = entry.defined.iter().filter_map(|name| self.users.get(name)).flatten();
            by_name.cloned().chain(self.importers(path)).collect()
        };
        self.reach(path, direct)
    }

    /// The files that this one takes a type from, at any remove.
    pub(super) fn dependencies(&self, path: &Path) -> BTreeSet<PathBuf> {
        self.reach(path, |_, entry| {
            entry.wanted.iter().flat_map(|name| self.definers(name)).cloned().collect()
        })
    }

    fn reach(
        &self,
        start: &Path,
        next: impl Fn(&Path, &Entry) -> Vec<PathBuf>,
    ) -> BTreeSet<PathBuf> {
        let mut reached = BTreeSet::new();
        let mut pending = vec![start.to_path_buf()];
        while let Some(path) = pending.pop() {
            let found = self.entries.get(&path).map(|entry| next(&path, entry)).unwrap_or_default();
            pending.extend(
                found.into_iter().filter(|other| other != start && reached.insert(other.clone())),
            );
        }
        reached
    }
}
