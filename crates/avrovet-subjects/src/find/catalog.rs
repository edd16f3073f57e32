//! The schema files of one snapshot, each read or with the reason why it is not.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use aho_corasick::AhoCorasick;
use avrovet_core::{SharedTypes, Source};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::member::Member;
use super::reader::Reader;
use super::schema_file::{SchemaFile, Standing};
use super::scope::Role;
use super::types::Types;
use crate::error::Error;

/// Waking another thread for so few costs more than it saves. Most commits have fewer.
pub(crate) const FEW_FILES: usize = 16;

#[derive(Default)]
pub(crate) struct Catalog {
    pub(crate) files: BTreeMap<PathBuf, Arc<SchemaFile>>,
    /// Whether that matters depends on who needs the file.
    pub(crate) unread: BTreeMap<PathBuf, Error>,
    /// In a released snapshot, the shared types that come from elsewhere.
    pub(crate) substitutes: Vec<Arc<SchemaFile>>,
    /// By the folder of the settings that they are for.
    types: Mutex<HashMap<Option<PathBuf>, Arc<Types>>>,
}

impl Role {
    /// `None` if the file is not read.
    pub(crate) fn standing(&self) -> Option<Standing> {
        match self {
            Self::Asked => Some(Standing::Asked),
            Self::Neighbour => Some(Standing::Neighbour),
            Self::Ref(_) => Some(Standing::Ref),
            Self::LeftOut(_) | Self::None => None,
        }
    }
}

impl Catalog {
    /// Reads those of these paths that have a role, in place of what it has of them. A file that
    /// equals its twin in `beside` shares that text.
    pub(crate) fn read(&mut self, reader: Reader<'_>, paths: &[PathBuf], beside: Option<&Self>) {
        let mut wanted = Vec::new();
        for path in paths {
            self.files.remove(path);
            self.unread.remove(path);
            match reader.scope.role(path) {
                Ok(role) => {
                    let former = || reader.is_former_schema(path).then_some(Standing::Neighbour);
                    let standing = role.standing().or_else(former);
                    wanted.extend(standing.map(|standing| (path.as_path(), standing)));
                }
                Err(error) => _ = self.unread.insert(path.clone(), error),
            }
        }
        reader.files.read_ahead(&wanted.iter().map(|(path, _)| *path).collect::<Vec<_>>());
        let read = |&(path, standing): &(&Path, Standing)| {
            let twin = beside.and_then(|beside| beside.files.get(path));
            reader.read(path, standing, twin.map(Arc::as_ref))
        };
        let files: Vec<_> = wanted.par_iter().with_min_len(FEW_FILES).map(read).collect();
        for ((path, _), file) in wanted.into_iter().zip(files) {
            match file {
                Ok(file) => self.files.extend(file.map(|file| (path.into(), file))),
                Err(error) => _ = self.unread.insert(path.into(), error),
            }
        }
        self.types = Mutex::default();
    }

    /// The same files, to be changed on their own.
    pub(crate) fn fork(&self) -> Self {
        Self {
            files: self.files.clone(),
            unread: self.unread.clone(),
            substitutes: self.substitutes.clone(),
            types: Mutex::default(),
        }
    }

    /// Every file that offers types.
    pub(crate) fn offered(&self) -> impl Iterator<Item = &Arc<SchemaFile>> {
        self.files.values().chain(&self.substitutes)
    }

    pub(crate) fn types_for(&self, user: &SchemaFile) -> Arc<Types> {
        let mut types = self.types.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || Arc::new(Types::new(user, self.offered().map(Arc::as_ref)));
        Arc::clone(types.entry(user.config.root.clone()).or_insert_with(new))
    }

    pub(crate) fn seen_by(&self, file: &SchemaFile) -> SharedTypes {
        self.types_for(file).seen_by(file)
    }

    pub(crate) fn members_of(&self, file: &Arc<SchemaFile>) -> Vec<Member> {
        Member::all_of(file, &self.seen_by(file))
    }

    /// In the order of their files.
    pub(crate) fn members(&self) -> Vec<Member> {
        let files: Vec<&Arc<SchemaFile>> =
            self.files.values().filter(|file| file.has_subjects()).collect();
        files.par_iter().flat_map_iter(|file| self.members_of(file)).collect()
    }

    /// The files of today that stand in for released ones.
    pub(crate) fn stand_ins(&self) -> Vec<Source> {
        self.substitutes.iter().flat_map(|file| &file.stand_ins).cloned().collect()
    }

    /// The files that may define one of these full names. The others need not be parsed.
    pub(crate) fn mentioning<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Vec<&Arc<SchemaFile>> {
        let short_names: HashSet<&str> =
            names.into_iter().filter_map(|name| name.rsplit('.').next()).collect();
        if short_names.is_empty() {
            return Vec::new();
        }
        // JSON may spell a name with escapes.
        let search = AhoCorasick::new(short_names.iter().chain(&["\\u"])).ok();
        let may_define = |file: &&Arc<SchemaFile>| match file.declarations.known_names() {
            Some(known) => known
                .filter_map(|name| name.rsplit('.').next())
                .any(|name| short_names.contains(name)),
            None => search.as_ref().is_none_or(|search| search.is_match(file.text())),
        };
        let files: Vec<&Arc<SchemaFile>> = self.offered().collect();
        files.into_par_iter().filter(may_define).collect()
    }

    /// By each of these full names, the files that define it, in the order of their paths.
    pub(crate) fn definers(&self, names: &HashSet<&str>) -> HashMap<String, Vec<&Arc<SchemaFile>>> {
        let files = self.mentioning(names.iter().copied());
        let defined: Vec<Vec<String>> =
            files.par_iter().map(|file| file.declarations.defined_names()).collect();
        let mut definers: HashMap<String, Vec<&Arc<SchemaFile>>> = HashMap::default();
        for (file, defined) in files.into_iter().zip(defined) {
            for name in defined.into_iter().filter(|name| names.contains(name.as_str())) {
                definers.entry(name).or_default().push(file);
            }
        }
        definers
    }
}
