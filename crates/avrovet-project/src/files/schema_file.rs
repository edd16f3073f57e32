//! A schema file, and the schemas in it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use avrovet_core::{Declarations, Declared, Schema, SharedTypes, Source, Subject};

use super::imports::read_with_imports;
use super::{File, FileVersion, Files, STDIN, absolute, display_name, relative};
use crate::error::{Hint, advised};

/// One file, as it is now or was at a revision. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct SchemaFile {
    /// Absolute.
    pub(crate) path: PathBuf,
    /// What pairs it with its other self: its path from the folder or repository that it is in.
    pub(crate) key: PathBuf,
    pub(crate) declarations: Declarations,
    pub(crate) version: Option<FileVersion>,
    /// For a version, the types that it sees in place of those of its tree.
    pub(super) own_types: Option<SharedTypes>,
}

/// One schema of a file.
#[derive(Clone)]
pub(crate) struct FileSchema {
    pub(crate) path: PathBuf,
    pub(crate) declared: Declared,
    pub(crate) version: Option<FileVersion>,
}

impl SchemaFile {
    /// `None` if there is no such file.
    pub(crate) fn read(
        files: &dyn Files,
        given: &Path,
        key: PathBuf,
        import_folders: &[PathBuf],
        version_of: impl Fn(&Path) -> Option<FileVersion>,
    ) -> Result<Option<Self>> {
        let Some(File { name, raw }) = files.read(given)? else { return Ok(None) };
        let declarations =
            read_with_imports(&raw.into_source(&name), given, files, import_folders)?;
        let path = absolute(given);
        Ok(Some(Self { version: version_of(&path), path, key, declarations, own_types: None }))
    }

    pub(crate) fn sharing_text_with(self, other: Option<&Self>) -> Self {
        let Some(other) = other.filter(|_| !self.declarations.is_idl_or_protocol()) else {
            return self;
        };
        let file = self.declarations.file().clone().sharing_text_with(other.declarations.file());
        Self { declarations: Declarations::of_json(file), ..self }
    }

    /// The texts in which it offers types to other files.
    pub(crate) fn exports(&self) -> Vec<Source> {
        self.declarations.exports()
    }

    pub(crate) fn file_schema(&self, declared: Declared) -> FileSchema {
        FileSchema { path: self.path.clone(), declared, version: self.version.clone() }
    }

    /// The types that it sees, in a tree that shares these.
    pub(crate) fn types<'a>(&'a self, shared: &'a SharedTypes) -> &'a SharedTypes {
        self.own_types.as_ref().unwrap_or(shared)
    }

    /// Its subjects, without its messages. With `wanted`, an IDL file gives that type or nothing.
    pub(crate) fn file_schemas(
        &self,
        wanted: Option<&str>,
        shared: &SharedTypes,
    ) -> Vec<FileSchema> {
        let shared = self.types(shared);
        let found = match wanted {
            Some(name) => self.declarations.called(name, shared),
            None => self.declarations.subjects(shared),
        };
        found.into_iter().map(|declared| self.file_schema(declared)).collect()
    }

    pub(crate) fn messages(&self) -> Option<FileSchema> {
        self.declarations.messages().map(|messages| self.file_schema(messages))
    }

    /// The same subject as `other`, in this version of the file.
    pub(crate) fn counterpart(
        &self,
        other: &FileSchema,
        shared: &SharedTypes,
    ) -> Option<FileSchema> {
        self.declarations
            .counterpart(&other.declared, self.types(shared))
            .map(|declared| self.file_schema(declared))
    }

    /// Its one schema, where a command takes just one.
    pub(crate) fn only_schema(
        &self,
        wanted: Option<&str>,
        shared: &SharedTypes,
    ) -> Result<FileSchema> {
        let mut file_schemas = self.file_schemas(wanted, shared);
        let name = display_name(&relative(&self.path));
        let names = |file_schemas: &[FileSchema]| {
            let names =
                file_schemas.iter().filter_map(|file_schema| file_schema.declared.type_name());
            names.take(12).map(String::from).collect::<Vec<_>>()
        };
        match (file_schemas.len(), wanted) {
            (1, _) => Ok(file_schemas.remove(0)),
            (0, None) => bail!("{name} declares no type"),
            (0, Some(wanted)) => bail!(
                "{name} has no type `{wanted}`; its subjects are {}",
                names(&self.file_schemas(None, shared)).join(", ")
            ),
            (count, _) => Err(advised(
                format!("{name} has {count} schemas"),
                Hint::ChooseType(names(&file_schemas)),
            )),
        }
    }
}

impl FileSchema {
    pub(crate) fn stem(&self) -> String {
        if let Some(version) = &self.version {
            return version.subject.clone();
        }
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        if stem == STDIN { "stdin".into() } else { stem.into() }
    }

    /// The text of its file.
    pub(crate) fn source(&self) -> &Source {
        self.declared.declarations().file()
    }

    /// The same for one subject of one file, however it was found.
    pub(crate) fn identity(&self) -> (&Path, Option<&str>, bool) {
        (&self.path, self.declared.type_name(), self.declared.is_messages())
    }

    /// Of its top-level type, if that has one and can be parsed.
    pub(crate) fn full_name(&self) -> Option<String> {
        self.declared
            .type_name()
            .map(String::from)
            .or_else(|| self.schema().ok()?.name().map(String::from))
    }

    /// Whether it is a named type of such a file.
    pub(crate) fn is_from_idl_or_protocol(&self) -> bool {
        self.declared.type_name().is_some()
    }

    pub(crate) fn schema(&self) -> Result<Schema, avrovet_core::Error> {
        self.declared.schema()
    }

    /// How often it uses a name that no file at hand defines, and that another file could.
    pub(crate) fn unresolved_names(&self) -> usize {
        if self.declared.declarations().is_idl_or_protocol() {
            return 0;
        }
        let Err(error) = self.schema() else { return 0 };
        error.findings().iter().filter(|finding| finding.rule().id() == "unresolved-name").count()
    }

    /// Whether it cannot be parsed for lack of a type that another file may have.
    pub(crate) fn lacks_types(&self) -> bool {
        self.unresolved_names() > 0
    }

    pub(crate) fn subject(&self, name: impl Into<String>) -> Subject {
        Subject::of(name, self.declared.clone())
    }
}
