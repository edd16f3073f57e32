//! Diffing, with files, folders, git revisions and registry versions on either side.

use std::path::{Path, PathBuf};

use avrovet_core::{Diff, Schema};
use avrovet_registry::{Access, Registry};
use avrovet_subjects::{Area, Files, Kind, Snapshot, display_name};

use crate::disk;
use crate::error::{Error, Result};
use crate::git::{Tree, repository_around};
use crate::project::{Project, View};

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
    Registered(Schema),
    File(Snapshot),
    Folder(Snapshot),
}

impl Project {
    /// Lists what changed between two schemas, or two folders of them.
    ///
    /// # Errors
    /// If a side cannot be read or parsed.
    pub fn diff(&self, request: &DiffRequest) -> std::result::Result<Diff, Error> {
        let view = self.view([&request.old, &request.new]);
        let mut registry = None;
        let (old, new) = (
            view.side(&request.old, request, &mut registry)?,
            view.side(&request.new, request, &mut registry)?,
        );
        let names = [&request.old, &request.new].map(|path| display_name(path));
        let side =
            |snapshot, position: usize| avrovet_subjects::Side { snapshot, name: &names[position] };
        let (diff, old_schemas) = match (&old, &new) {
            (Side::Folder(old), Side::Folder(new)) => side(old, 0).diff_folders(side(new, 1))?,
            (Side::Folder(_), _) | (_, Side::Folder(_)) => return Err(Error::MixedSides),
            (Side::File(old), Side::File(new)) => side(old, 0).diff_files(side(new, 1))?,
            _ => {
                let old = old.schema()?;
                (Diff::new(&old, &new.schema()?)?, vec![old])
            }
        };
        if let Side::File(new) | Side::Folder(new) = &new {
            for file in side(new, 1).shared_with(&old_schemas) {
                self.note(format!(
                    "Both sides take types from {file}, so a change to that file is not seen."
                ));
            }
        }
        Ok(diff)
    }
}

impl View<'_> {
    fn side(
        &self,
        path: &Path,
        request: &DiffRequest,
        registry: &mut Option<Registry>,
    ) -> Result<Side> {
        let spelled = |path: &Path| {
            let (before, after) =
                path.to_str()?.split_once(':').filter(|_| !path.exists() && !path.is_absolute())?;
            (!after.starts_with("//")).then(|| (before.to_owned(), after.to_owned()))
        };
        let full = [self.disk.absolute(path)];
        match spelled(path) {
            Some((source, version)) if source == "registry" => {
                let registry = match registry {
                    Some(registry) => registry,
                    None => registry.insert(Registry::new(&request.access)?),
                };
                registered(registry, &version).map(Side::Registered)
            }
            Some((revision, path)) => self.side_at(&revision, Path::new(&path)),
            None if path.is_dir() => {
                self.snapshot(self.files(), self.search(full.into(), Area::Paths)).map(Side::Folder)
            }
            // A revision's file sees the types of its whole repository, so its counterpart must too.
            None if [&request.old, &request.new].iter().any(|side| spelled(side).is_some()) => {
                self.snapshot_with_types_around(&full).map(Side::File)
            }
            None => self.snapshot_of(&full).map(Side::File),
        }
    }

    /// As in git, the path is from the top of the repository, unless it starts with `./` or `../`, or
    /// is only found from the current folder.
    fn side_at(&self, revision: &str, path: &Path) -> Result<Side> {
        let repository = repository_around(&self.disk.here)?;
        let tree = Tree::at(&repository, Some(&repository.commit(revision)?))?;
        let from_top = (!path.starts_with(".") && !path.starts_with(".."))
            .then(|| disk::absolute(&tree.path(path)));
        let found = from_top
            .into_iter()
            .chain([self.disk.absolute(path)])
            .find(|path| tree.kind(path) != Kind::Absent);
        let found = found.ok_or_else(|| Error::NotAtRevision {
            path: display_name(path),
            revision: revision.into(),
        })?;
        let is_folder = tree.kind(&found) == Kind::Folder;
        let unlisted: Vec<PathBuf> = tree.listing.unlisted().map(Path::to_path_buf).collect();
        let snapshot = self.snapshot_at(tree, &found)?;
        if let Some(key) =
            unlisted.iter().find(|key| snapshot.scope().looks_into(&repository.root().join(key)))
        {
            return Err(avrovet_git::Error::UnlistedSubmodule(
                display_name(key),
                format!("at `{revision}`"),
            )
            .into());
        }
        Ok(if is_folder { Side::Folder(snapshot) } else { Side::File(snapshot) })
    }
}

impl Side {
    fn schema(&self) -> Result<Schema> {
        match self {
            Self::Registered(schema) => Ok(schema.clone()),
            Self::File(snapshot) | Self::Folder(snapshot) => {
                Ok(snapshot.only_schema()?.declared().schema()?)
            }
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
        return Err(Error::NoSuchVersion { subject: subject.into(), number });
    }
    Ok(registry.schema_of(subject, wanted)?)
}
