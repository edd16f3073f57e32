//! A schema file, and the schemas in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use avrovet_core::{Schema, SharedTypes, Source, Subject};

use super::declared_types::DeclaredTypes;
use super::idl::{self, Imports};
use super::paths::has_extension;
use super::{File, Files, Raw, STDIN, absolute, display_name, relative, text};
use crate::error::{Hint, advised};

/// One file, as it is now or was at a revision. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct SchemaFile {
    /// Absolute.
    pub(crate) path: PathBuf,
    /// What pairs it with its other self: its path from the folder or repository that it is in.
    pub(crate) key: PathBuf,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Schema(Source),
    DeclaredTypes(Arc<DeclaredTypes>),
}

/// One schema of a file.
#[derive(Clone)]
pub(crate) struct FileSchema {
    pub(crate) path: PathBuf,
    pub(crate) source: Source,
    pub(crate) shared: SharedTypes,
    /// Its full name, if it comes from IDL or a protocol.
    pub(super) type_name: Option<String>,
    has_siblings: bool,
    /// Stands in for it as a proposal, if its file must not be released as it is.
    refusal: Option<Source>,
}

impl SchemaFile {
    /// `None` if there is no such file. Its imports are named as it is: absolute, or from the current folder.
    pub(crate) fn read(
        files: &dyn Files,
        given: &Path,
        key: PathBuf,
        import_folders: &[PathBuf],
    ) -> Result<Option<Self>> {
        let Some(File { name, raw }) = files.read(given)? else { return Ok(None) };
        let read = |import: &Path| {
            let found =
                files.read(&if given.is_absolute() { import.into() } else { relative(import) })?;
            Ok(match found {
                Some(File { name, raw: Raw::Bytes(bytes) }) => Some((name, bytes)),
                _ => None,
            })
        };
        let path = absolute(given);
        let name = name.as_str();
        let imports = &Imports { folders: import_folders, read: &read };
        let content = match raw {
            Raw::Container(source) => Content::Schema(source),
            Raw::Bytes(bytes) => match text::decode(&bytes, name) {
                Err(unreadable) => Content::Schema(unreadable),
                Ok(text) if has_extension(&path, "avdl") => {
                    idl::compile(&path, name, text::without_mark(text), imports)?.into()
                }
                Ok(text) if has_extension(&path, "avpr") => {
                    DeclaredTypes::of_protocol_text(name, &text::without_mark(text)).into()
                }
                Ok(text) => Content::Schema(Source::new(name, text)),
            },
        };
        Ok(Some(Self { path, key, content }))
    }

    /// Whether its text is no schema, whatever types other files may give it.
    pub(crate) fn is_malformed(&self) -> bool {
        matches!(&self.content, Content::Schema(source) if !source.is_json())
    }

    pub(crate) fn sharing_text_with(self, other: Option<&Self>) -> Self {
        let content = match (self.content, other.map(|other| &other.content)) {
            (Content::Schema(own), Some(Content::Schema(other))) => {
                Content::Schema(own.sharing_text_with(other))
            }
            (content, _) => content,
        };
        Self { content, ..self }
    }

    /// The texts in which it offers types to other files.
    pub(crate) fn exports(&self) -> Vec<Source> {
        match &self.content {
            Content::Schema(source) => vec![source.clone()],
            Content::DeclaredTypes(declared_types) => declared_types
                .definitions
                .iter()
                .filter(|definition| definition.is_own)
                .map(|definition| definition.source.clone())
                .collect(),
        }
    }

    fn file_schema(
        &self,
        source: &Source,
        shared: &SharedTypes,
        type_name: Option<&str>,
        has_siblings: bool,
    ) -> FileSchema {
        FileSchema {
            path: self.path.clone(),
            source: source.clone(),
            shared: shared.clone(),
            type_name: type_name.map(String::from),
            has_siblings,
            refusal: if let Content::DeclaredTypes(declared_types) = &self.content {
                declared_types.refusal.clone()
            } else {
                None
            },
        }
    }

    /// Its subjects. With `wanted`, an IDL file gives that type or nothing.
    pub(crate) fn file_schemas(
        &self,
        wanted: Option<&str>,
        shared: &SharedTypes,
    ) -> Vec<FileSchema> {
        match &self.content {
            Content::Schema(source) => vec![self.file_schema(source, shared, None, false)],
            Content::DeclaredTypes(declared_types) => {
                let subjects = declared_types.subjects();
                let chosen = wanted.map(|name| declared_types.called(name));
                let has_siblings =
                    |name: Option<&str>| subjects.len() != 1 || subjects[0].0 != name;
                chosen
                    .as_ref()
                    .unwrap_or(&subjects)
                    .iter()
                    .map(|(name, source)| {
                        self.file_schema(source, &declared_types.shared, *name, has_siblings(*name))
                    })
                    .collect()
            }
        }
    }

    /// The same subject as `other`, in this version of the file.
    pub(crate) fn counterpart(
        &self,
        other: &FileSchema,
        shared: &SharedTypes,
    ) -> Option<FileSchema> {
        let only = |mut file_schemas: Vec<FileSchema>| {
            file_schemas.pop().filter(|_| file_schemas.is_empty())
        };
        let named = |name: &str| only(self.file_schemas(Some(name), shared));
        let by_name = other
            .type_name
            .as_deref()
            .and_then(|name| named(name).or_else(|| named(name.rsplit('.').next()?)));
        by_name.or_else(|| only(self.file_schemas(None, shared)).filter(|_| !other.has_siblings))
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
            file_schemas
                .iter()
                .take(12)
                .filter_map(|file_schema| file_schema.type_name.clone())
                .collect::<Vec<_>>()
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

impl From<Result<DeclaredTypes, Source>> for Content {
    fn from(compiled: Result<DeclaredTypes, Source>) -> Self {
        compiled.map_or_else(Self::Schema, |declared_types| {
            Self::DeclaredTypes(Arc::new(declared_types))
        })
    }
}

impl FileSchema {
    pub(crate) fn stem(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        if stem == STDIN { "stdin".into() } else { stem.into() }
    }

    /// What tells it from the other subjects of its file, if there are any.
    pub(crate) fn sibling_name(&self) -> Option<&str> {
        self.type_name.as_deref().filter(|_| self.has_siblings)
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        self.path == other.path && self.type_name == other.type_name
    }

    /// Of its top-level type, if that has one and can be parsed.
    pub(crate) fn full_name(&self) -> Option<String> {
        self.type_name.clone().or_else(|| self.schema().ok()?.name().map(String::from))
    }

    pub(crate) fn is_from_idl_or_protocol(&self) -> bool {
        self.type_name.is_some()
    }

    pub(crate) fn schema(&self) -> Result<Schema, avrovet_core::Error> {
        Schema::parse_with(&self.source, &self.shared)
    }

    /// How often it uses a name that no file at hand defines.
    pub(crate) fn unresolved_names(&self) -> usize {
        let Err(error) = self.schema() else { return 0 };
        error.findings().iter().filter(|finding| finding.rule().id() == "unresolved-name").count()
    }

    /// Whether it cannot be parsed for lack of a type that another file may have.
    pub(crate) fn lacks_types(&self) -> bool {
        self.unresolved_names() > 0
    }

    pub(crate) fn subject(&self, name: impl Into<String>) -> Subject {
        Subject::new(name, self.refusal.as_ref().unwrap_or(&self.source).clone())
            .with_shared(&self.shared)
    }
}
