//! Diffing, with files, folders, git revisions and registry versions on either side.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use avrovet_core::{Diff, Schema};
use avrovet_registry::{Access, Registry};

use crate::error::Error;
use crate::files::{self, Tree};
use crate::{Event, Project, git};

/// What to compare. Start from [`DiffRequest::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DiffRequest {
    /// A file, a folder, `REV:PATH` for either at a git revision, or `registry:SUBJECT[@VERSION]`.
    pub old: PathBuf,
    /// The same.
    pub new: PathBuf,
    /// The registry, if a side is in one.
    pub access: Access,
}

impl DiffRequest {
    /// Without a registry.
    pub fn new(old: impl Into<PathBuf>, new: impl Into<PathBuf>) -> Self {
        Self { old: old.into(), new: new.into(), access: Access::default() }
    }
}

enum Side {
    Schema(Schema),
    File(Tree),
    Folder(Tree),
}

impl Project {
    /// Lists what changed between two schemas, or two folders of them.
    ///
    /// # Errors
    /// If a side cannot be read or parsed.
    pub fn diff(&self, request: &DiffRequest) -> Result<Diff, Error> {
        self.diff_sides(request).map_err(Error::from_chain)
    }

    fn diff_sides(&self, request: &DiffRequest) -> Result<Diff> {
        let mut registry = None;
        let old = self.side(&request.old, request, &mut registry)?;
        let new = self.side(&request.new, request, &mut registry)?;
        let wanted = self.type_name();
        let are_idl =
            files::is_idl_or_protocol(&request.old) && files::is_idl_or_protocol(&request.new);
        match (old, new) {
            (Side::Folder(old), Side::Folder(new)) => self.diff_trees(&old, &new, request),
            (Side::Folder(_), _) | (_, Side::Folder(_)) => {
                bail!("one side is a folder and the other is not; compare two files or two folders")
            }
            (Side::File(old), Side::File(new))
                if are_idl && wanted.is_none() && old.files.len() == 1 && new.files.len() == 1 =>
            {
                let (before, after) = (&old.files[0], &new.files[0]);
                Ok(Diff::of_files(
                    (&before.declarations, &old.shared),
                    (&after.declarations, &new.shared),
                )?)
            }
            (old, new) => {
                let old = old.schema(wanted)?;
                self.note_shared_refs([&old]);
                Ok(Diff::new(&old, &new.schema(wanted)?)?)
            }
        }
    }

    fn note_shared_refs<'a>(&self, old: impl IntoIterator<Item = &'a Schema>) {
        let notes: BTreeSet<String> =
            old.into_iter().filter_map(|old| self.note_on_shared_refs(old)).collect();
        for text in notes {
            self.tell(Event::Note { text, hint: None });
        }
    }

    fn side(
        &self,
        path: &Path,
        request: &DiffRequest,
        registry: &mut Option<Registry>,
    ) -> Result<Side> {
        let is_spelled = !path.exists() && !path.is_absolute();
        let has_revision = [&request.old, &request.new]
            .iter()
            .any(|path| !path.exists() && !files::is_idl_or_protocol(path));
        match path.to_str().and_then(|text| text.split_once(':')).filter(|_| is_spelled) {
            Some(("registry", version)) => {
                let registry = match registry {
                    Some(registry) => registry,
                    None => registry.insert(Registry::new(&request.access)?),
                };
                registered(registry, version).map(Side::Schema)
            }
            Some((revision, path)) if !path.starts_with("//") => {
                let (tree, is_folder) = git::tree_at(self, revision, Path::new(path))?;
                Ok(if is_folder { Side::Folder(tree) } else { Side::File(tree) })
            }
            _ if path.is_dir() => self.nonempty_tree(&[path.into()]).map(Side::Folder),
            // A revision's file sees the types of its whole repository, so its counterpart must too.
            _ if has_revision && let Ok((_, schema)) = self.one_schema(path) => {
                Ok(Side::Schema(schema))
            }
            _ => self.tree(&[path.into()]).map(Side::File),
        }
    }

    fn diff_trees(&self, old: &Tree, new: &Tree, request: &DiffRequest) -> Result<Diff> {
        let mut paired = Vec::new();
        for pair in files::pair(old, new, self.type_name(), &HashMap::new())? {
            let Some((file, _)) = pair.new.as_ref().or(pair.old.as_ref()) else { continue };
            let [before, after] =
                [&pair.old, &pair.new].map(|side| side.as_ref().map(|(_, found)| &found.declared));
            paired.extend(Diff::parse_pair(&files::display_name(&file.key), before, after)?);
        }
        self.note_shared_refs(paired.iter().filter_map(|(_, old, _)| old.as_ref()));
        let mut diff =
            Diff::of_folders(files::display_name(&request.old), files::display_name(&request.new));
        diff.add(paired)?;
        Ok(diff)
    }
}

impl Side {
    fn schema(self, wanted: Option<&str>) -> Result<Schema> {
        match self {
            Self::Schema(schema) => Ok(schema),
            Self::File(tree) | Self::Folder(tree) => Ok(tree
                .files
                .first()
                .context("there is no such file")?
                .only_schema(wanted, &tree.shared)?
                .schema()?),
        }
    }
}

/// `SUBJECT`, `SUBJECT@latest` or `SUBJECT@3`.
fn registered(registry: &Registry, version: &str) -> Result<Schema> {
    let (subject, wanted) = match version.rsplit_once('@') {
        Some((subject, "latest")) => (subject, None),
        Some((subject, number)) if number.parse::<i64>().is_ok() => (subject, number.parse().ok()),
        _ => (version, None),
    };
    if let Some(number) = wanted.filter(|number: &i64| *number < 1) {
        bail!(
            "there is no version {number} of `{subject}`; versions count from 1, and `@latest` is the newest"
        );
    }
    Ok(registry.schema_of(subject, wanted)?)
}
