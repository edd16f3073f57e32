//! The schema files under some paths, and the types that they share.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use avrovet_core::{Schema, SharedTypes};

use super::{FileSchema, SchemaFile, no_schema};

pub(crate) struct Tree {
    pub(crate) files: Vec<SchemaFile>,
    pub(crate) shared: SharedTypes,
}

impl Tree {
    /// `ref_files` offer their types, but are no subjects.
    pub(crate) fn new<'a>(
        files: Vec<SchemaFile>,
        ref_files: impl IntoIterator<Item = &'a SchemaFile>,
    ) -> Self {
        let mut known: HashSet<PathBuf> = files.iter().map(|file| file.path.clone()).collect();
        let offered = ref_files
            .into_iter()
            .filter(|ref_file| known.insert(ref_file.path.clone()))
            .flat_map(SchemaFile::exports);
        Self {
            shared: SharedTypes::new(files.iter().flat_map(SchemaFile::exports).chain(offered)),
            files,
        }
    }

    pub(crate) fn nonempty(self, paths: &[PathBuf]) -> Result<Self> {
        if self.files.iter().all(|file| {
            file.file_schemas(None, &self.shared).is_empty() && file.messages().is_none()
        }) {
            bail!(no_schema(paths));
        }
        Ok(self)
    }

    /// With `wanted`, only the types of that name in IDL and protocol files, if there are such files.
    pub(crate) fn file_schemas(
        &self,
        wanted: Option<&str>,
    ) -> Result<Vec<(&SchemaFile, FileSchema)>> {
        if let ([only], Some(_)) = (&self.files[..], wanted) {
            return Ok(vec![(only, only.only_schema(wanted, &self.shared)?)]);
        }
        let is_wanted = |file_schema: &FileSchema| {
            wanted.is_none_or(|wanted| {
                file_schema.is_from_idl_or_protocol()
                    || file_schema.schema().is_ok_and(|schema| is_called(&schema, wanted))
            })
        };
        let file_schemas: Vec<_> = self
            .files
            .iter()
            .flat_map(|file| {
                file.file_schemas(wanted, &self.shared)
                    .into_iter()
                    .filter(is_wanted)
                    .map(move |file_schema| (file, file_schema))
            })
            .collect();
        if let Some(wanted) = wanted.filter(|_| file_schemas.is_empty()) {
            bail!("no file has a type `{wanted}`");
        }
        Ok(file_schemas)
    }
}

pub(crate) fn is_called(schema: &Schema, name: &str) -> bool {
    schema.name().is_some_and(|own| own == name || own.rsplit('.').next() == Some(name))
}
