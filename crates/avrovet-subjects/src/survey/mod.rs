//! A first look at a repository, and the settings that suit it.

mod left_out;
mod names;
mod settings_text;
mod shared;
mod sinks;
mod versions;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use avrovet_core::Reader;

use crate::error::Result;
use crate::files::{File, Files, Raw, Texts, display_name, is_schema_path};
use crate::find::{Scope, Search, Snapshot};
use crate::settings::{ConfigFile, SETTINGS_FILE, Settings};

pub use left_out::Excluded;
pub use names::Naming;
pub use versions::VersionedFiles;

/// What was found in a folder. Every path in it starts at that folder, and has slashes.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Survey {
    /// The outermost folders that hold schemas, each with how many files.
    pub folders: BTreeMap<String, usize>,
    /// Build output and test fixtures.
    pub excluded: Vec<Excluded>,
    /// The folders whose types are all used by schemas elsewhere.
    pub shared: Vec<String>,
    /// Files that are the versions of one subject.
    pub versions: Vec<VersionedFiles>,
    /// For files that would otherwise be one subject.
    pub namings: Vec<Naming>,
    /// Records of IDL that other records use, and that so are no subjects.
    pub inner_records: Vec<String>,
    /// The files that configure a sink connector for Avro, each with the reader that stands for that sink.
    pub sinks: Vec<(String, Reader)>,
    /// How many subjects there are under these settings.
    pub subjects: usize,
}

impl Survey {
    /// Any settings that the folder has are passed over.
    ///
    /// # Errors
    /// If it has no schema, or one cannot be read.
    pub fn of(files: &Arc<dyn Files>, root: &Path) -> Result<Self> {
        let all = files.list(root)?;
        let inside = all.iter().filter_map(|path| path.strip_prefix(root).ok());
        let (schemas, others): (Vec<&Path>, Vec<&Path>) =
            inside.partition(|path| is_schema_path(path));
        let [schemas, others] =
            [schemas, others].map(|paths| Vec::from_iter(paths.into_iter().map(display_name)));
        let mut survey = Self { excluded: left_out::among(&schemas, &others), ..Self::default() };
        // Each choice is made on the snapshot that the earlier ones give.
        let snapshot = survey.snapshot(files, root)?;
        snapshot.expect_schema()?;
        let found = Found::all_in(&snapshot, root);
        survey.folders = outermost(&found);
        survey.sinks = sinks::among(&**files, root, &others);
        survey.versions = versions::among(&found);
        survey.shared = shared::among(&found, &survey.versions);
        survey.inner_records = shared::inner_records(&snapshot);
        survey.namings = names::for_clashes(&survey.snapshot(files, root)?, root);
        survey.subjects = names::count(&survey.snapshot(files, root)?);
        Ok(survey)
    }

    fn snapshot(&self, files: &Arc<dyn Files>, root: &Path) -> Result<Snapshot> {
        let settings = File::new(SETTINGS_FILE, Raw::Bytes(self.settings().into()));
        let files: Arc<dyn Files> =
            Arc::new(Texts::over(Arc::clone(files), [(root.join(SETTINGS_FILE), settings)].into()));
        let settings = Settings::new(Arc::clone(&files), &ConfigFile::Nearest, root)?;
        let search = Search { paths: vec![root.into()], ..Search::default() };
        Snapshot::find(Scope::new(files, settings.into(), search)?)
    }
}

/// A schema file that the new settings will govern.
struct Found<'a> {
    path: String,
    file: &'a crate::find::SchemaFile,
    /// The short name of its type, if it is JSON.
    type_name: Option<&'a str>,
}

impl<'a> Found<'a> {
    fn all_in(snapshot: &'a Snapshot, root: &Path) -> Vec<Self> {
        let governed =
            snapshot.asked().filter(|member| member.file.config.root.as_deref() == Some(root));
        let mut found: Vec<Self> = governed
            .map(|member| Self {
                path: from(root, member.path()),
                file: &member.file,
                type_name: member.short_name().filter(|_| member.is_json()),
            })
            .collect();
        found.dedup_by(|later, earlier| later.path == earlier.path);
        found
    }
}

fn from(root: &Path, path: &Path) -> String {
    display_name(path.strip_prefix(root).unwrap_or(path))
}

/// Empty for a file at the top.
fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The outermost first, and not the top.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

fn is_in(folder: &str, path: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// For each folder at the top, the deepest one that still holds all of its schemas.
fn outermost(found: &[Found<'_>]) -> BTreeMap<String, usize> {
    let mut by_top: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for Found { path, .. } in found {
        by_top.entry(folders_above(path).next().unwrap_or(".")).or_default().push(path);
    }
    let deepest = |(top, paths): (&str, Vec<&str>)| {
        let shared =
            folders_above(paths[0]).filter(|folder| paths.iter().all(|path| is_in(folder, path)));
        (shared.last().unwrap_or(top).into(), paths.len())
    };
    by_top.into_iter().map(deepest).collect()
}
