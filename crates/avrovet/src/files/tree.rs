//! The schema files under some paths, and the types that they share.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use avrovet_core::{Schema, SharedTypes};
use rayon::prelude::*;

use super::{
    Disk, Files, STDIN, SchemaFile, Unit, absolute, display_name, is_schema_path, relative,
};
use crate::arguments::Project;
use crate::config::Config;
use crate::output;

pub(crate) struct Tree {
    pub(crate) files: Vec<SchemaFile>,
    pub(crate) shared: SharedTypes,
}

impl Tree {
    /// `lenders` offer their types, but are no subjects.
    pub(crate) fn new<'a>(
        files: Vec<SchemaFile>,
        lenders: impl IntoIterator<Item = &'a SchemaFile>,
    ) -> Self {
        let mut known: HashSet<PathBuf> = files.iter().map(|file| file.path.clone()).collect();
        let lent = lenders
            .into_iter()
            .filter(|lender| known.insert(lender.path.clone()))
            .flat_map(SchemaFile::exports);
        Self {
            shared: SharedTypes::new(files.iter().flat_map(SchemaFile::exports).chain(lent)),
            files,
        }
    }

    fn nonempty(self, paths: &[PathBuf]) -> Result<Self> {
        if self.files.iter().all(|file| file.units(None, &self.shared).is_empty()) {
            bail!(no_schema(paths));
        }
        Ok(self)
    }

    /// With `wanted`, only the types of that name in IDL and protocol files, if there are such files.
    pub(crate) fn units(&self, wanted: Option<&str>) -> Result<Vec<(&SchemaFile, Unit)>> {
        if let ([only], Some(_)) = (&self.files[..], wanted) {
            return Ok(vec![(only, only.only_unit(wanted, &self.shared)?)]);
        }
        let is_wanted = |unit: &Unit| {
            wanted.is_none_or(|wanted| {
                unit.is_from_library()
                    || unit.schema().is_ok_and(|schema| is_called(&schema, wanted))
            })
        };
        let units: Vec<_> = self
            .files
            .iter()
            .flat_map(|file| {
                file.units(wanted, &self.shared)
                    .into_iter()
                    .filter(is_wanted)
                    .map(move |unit| (file, unit))
            })
            .collect();
        if let Some(wanted) = wanted.filter(|_| units.is_empty()) {
            bail!("no file has a type `{wanted}`");
        }
        Ok(units)
    }
}

fn is_called(schema: &Schema, name: &str) -> bool {
    schema.name().is_some_and(|own| own == name || own.rsplit('.').next() == Some(name))
}

/// Reads files from disk, as the flags and the config say.
pub(crate) struct Loader {
    pub(crate) config: Config,
    /// Files and folders that only lend types.
    pub(crate) refs: Vec<PathBuf>,
    pub(crate) import_folders: Vec<PathBuf>,
    pub(crate) type_name: Option<String>,
    lenders: Vec<SchemaFile>,
    shared: SharedTypes,
    /// For each folder that was searched for a missing type, the types in it.
    searched: Mutex<HashMap<PathBuf, Option<SharedTypes>>>,
}

impl Loader {
    pub(crate) fn new(project: &Project, first_path: Option<&PathBuf>) -> Result<Self> {
        let config = Config::load(project, first_path.map(PathBuf::as_path))?;
        let refs = [&project.refs[..], &config.refs].concat();
        let import_folders =
            refs.iter().filter(|path| path.is_dir()).map(|path| absolute(path)).collect();
        let mut loader = Self {
            config,
            refs,
            import_folders,
            type_name: project.type_name.clone(),
            lenders: Vec::new(),
            shared: SharedTypes::default(),
            searched: Mutex::default(),
        };
        loader.lenders = loader.load(&Disk, find(&loader.refs, is_schema_path)?)?;
        loader.shared = Tree::new(Vec::new(), &loader.lenders).shared;
        Ok(loader)
    }

    pub(crate) fn lenders(&self) -> &[SchemaFile] {
        &self.lenders
    }

    /// It may be empty.
    pub(crate) fn tree(&self, paths: &[PathBuf]) -> Result<Tree> {
        let found = find(paths, |path| self.config.selects(path))?;
        Ok(Tree::new(self.load(&Disk, found)?, &self.lenders))
    }

    pub(crate) fn nonempty_tree(&self, paths: &[PathBuf]) -> Result<Tree> {
        self.tree(paths)?.nonempty(paths)
    }

    /// Another release of `new`, which was read from `new_folder`. The settings choose its files as
    /// if it stood there.
    pub(crate) fn released_tree(
        &self,
        folder: &PathBuf,
        new_folder: &Path,
        new: &Tree,
        lenders: &[SchemaFile],
    ) -> Result<Tree> {
        let (paths, old_root, new_root) =
            (std::slice::from_ref(folder), absolute(folder), absolute(new_folder));
        let found = find(paths, |path| {
            self.config.selects(&new_root.join(path.strip_prefix(&old_root).unwrap_or(path)))
        })?;
        Tree::new(self.load_beside(&Disk, found, &new.files)?, lenders).nonempty(paths)
    }

    /// Files with the released copies of shared types: schemas, or a registry's answers as JSON.
    pub(crate) fn released_lenders(&self, paths: &[PathBuf]) -> Result<Vec<SchemaFile>> {
        self.load(
            &Disk,
            find(paths, |path| is_schema_path(path) || super::has_extension(path, "json"))?,
        )
    }

    /// A file that is one schema, and sees only the `--ref` types.
    pub(crate) fn file(&self, path: &Path) -> Result<(SchemaFile, SharedTypes)> {
        Ok((self.load_one(&Disk, path, path.into())?, self.shared()))
    }

    /// The `--ref` types.
    pub(crate) fn shared(&self) -> SharedTypes {
        self.shared.clone()
    }

    /// The one schema at `path`, for a command that judges nothing. Where it lacks a type, the
    /// project around it is searched.
    pub(crate) fn schema(&self, path: &Path) -> Result<(Unit, Schema)> {
        let unit = match path.is_dir() {
            true => {
                match &mut self.nonempty_tree(&[path.into()])?.units(self.type_name.as_deref())?[..]
                {
                    [(_, only)] => only.clone(),
                    _ => bail!("{} has several schemas; choose one with `--type`", path.display()),
                }
            }
            false => self
                .file(path)
                .and_then(|(file, shared)| file.only_unit(self.type_name.as_deref(), &shared))?,
        };
        let failure = match unit.schema() {
            Ok(schema) => {
                if let Some(wanted) = self
                    .type_name
                    .as_ref()
                    .filter(|wanted| !unit.is_from_library() && !is_called(&schema, wanted))
                {
                    output::note(&format!(
                        "{} is taken whole; `--type {wanted}` chooses only among the types of IDL, a protocol or a folder",
                        unit.source.name()
                    ));
                }
                return Ok((unit, schema));
            }
            Err(failure) => failure,
        };
        let Some(unit) = self.with_types_around(&unit, &[]) else { bail!(failure) };
        let schema = unit.schema()?;
        output::note(&borrowing_note(&schema));
        Ok((unit, schema))
    }

    /// For a file that lacks types: the same with those of its own folder, or else of its project,
    /// if that helps. It also keeps those of `others`.
    pub(crate) fn with_types_around(&self, unit: &Unit, others: &[PathBuf]) -> Option<Unit> {
        let mut unresolved = unit.unresolved_names();
        let project = self.config.root.as_deref().or(super::repository_root(&unit.path));
        let mut best = None;
        for folder in unit.path.parent().into_iter().chain(project) {
            if unresolved == 0 || unit.is_from_library() || unit.path.ends_with(STDIN) {
                break;
            }
            let known =
                self.searched.lock().unwrap_or_else(PoisonError::into_inner).get(folder).cloned();
            let shared = known.unwrap_or_else(|| {
                let found =
                    self.tree(&[others, &[relative(folder)]].concat()).ok().map(|tree| tree.shared);
                self.searched
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(folder.into(), found.clone());
                found
            });
            let Some(shared) = shared else { continue };
            let wider = Unit { shared, ..unit.clone() };
            if wider.unresolved_names() < unresolved {
                unresolved = wider.unresolved_names();
                best = Some(wider);
            }
        }
        best
    }

    /// Each is a path and a key. The order is kept.
    pub(crate) fn load(
        &self,
        files: &dyn Files,
        found: Vec<(PathBuf, PathBuf)>,
    ) -> Result<Vec<SchemaFile>> {
        self.load_beside(files, found, &[])
    }

    /// A file that equals the one of its key in `twins` takes no memory of its own.
    fn load_beside(
        &self,
        files: &dyn Files,
        found: Vec<(PathBuf, PathBuf)>,
        twins: &[SchemaFile],
    ) -> Result<Vec<SchemaFile>> {
        let twins: HashMap<_, _> = twins.iter().map(|twin| (twin.key.as_os_str(), twin)).collect();
        let load = |(path, key): (PathBuf, PathBuf)| {
            let twin = twins.get(key.as_os_str()).copied();
            Ok(self.load_one(files, &path, key)?.sharing_text_with(twin))
        };
        found.into_par_iter().map(load).collect::<Vec<_>>().into_iter().collect()
    }

    fn load_one(&self, files: &dyn Files, path: &Path, key: PathBuf) -> Result<SchemaFile> {
        SchemaFile::read(files, path, key, &self.import_folders)?
            .with_context(|| format!("cannot read {}: No such file or directory", path.display()))
    }
}

/// Says which files that were not asked for lend this schema a type.
pub(crate) fn borrowing_note(schema: &Schema) -> String {
    let others: Vec<&str> = schema.sources()[1..].iter().map(avrovet_core::Source::name).collect();
    format!("{} takes types from other files: {}", schema.source().name(), others.join(", "))
}

/// The files and folders in a folder, apart from hidden and ignored ones.
pub(crate) fn walk(folder: &Path) -> ignore::Walk {
    // Outside a repository, only the folder's own ignore files count.
    let is_in_repository = super::repository_root(&absolute(folder)).is_some();
    ignore::WalkBuilder::new(folder).require_git(is_in_repository).parents(is_in_repository).build()
}

pub(crate) fn no_schema(paths: &[PathBuf]) -> String {
    let names: Vec<String> = paths.iter().map(|path| display_name(path)).collect();
    let why = match paths.iter().any(|path| path.is_dir()) {
        true => {
            "a folder is searched for .avsc, .avdl and .avpr files that are not hidden, ignored or excluded"
        }
        false => "no type is declared there",
    };
    format!("found no schema in {}; {why}", names.join(", "))
}

/// Each file once, with its path from the folder that was given. A file that is named is always taken.
fn find(paths: &[PathBuf], selects: impl Fn(&Path) -> bool) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push((path.clone(), path.file_name().unwrap_or_default().into()));
            continue;
        }
        let first = found.len();
        for entry in walk(path) {
            let (is_folder, entry) = entry.map(|entry| {
                (entry.file_type().is_some_and(|kind| kind.is_dir()), entry.into_path())
            })?;
            if !is_folder && selects(&absolute(&entry)) {
                let key = entry.strip_prefix(path).unwrap_or(&entry).to_path_buf();
                found.push((
                    entry.strip_prefix(".").map_or_else(|_| entry.clone(), Path::to_path_buf),
                    key,
                ));
            }
        }
        found[first..].sort();
    }
    let mut seen = HashSet::new();
    found.retain(|(path, _)| seen.insert(absolute(path)));
    Ok(found)
}
