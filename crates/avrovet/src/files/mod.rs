//! Schema files, and the subjects in them.

mod idl;
mod library;
mod pairing;
mod source;
mod text;
mod tree;
mod write;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Result, bail};
use avrovet_core::{Format, Schema, SharedTypes, Source, Subject};
use path_clean::PathClean;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use idl::Imports;
pub(crate) use pairing::{Pair, find_moves, join_by_name, pair};
pub(crate) use source::{Disk, File, Files, Unsaved};
pub(crate) use text::{Raw, STDIN, open, read, read_from, read_text};
pub(crate) use tree::{Loader, Tree, borrowing_note, no_schema, walk};
pub(crate) use write::{Rewrite, rewrite_all, write_text, write_whole};

use library::Library;

static CURRENT_FOLDER: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::current_dir().unwrap_or_default());

pub(crate) fn absolute(path: &Path) -> PathBuf {
    CURRENT_FOLDER.join(path).clean()
}

/// From the current folder.
pub(crate) fn relative(path: &Path) -> PathBuf {
    pathdiff::diff_paths(path, &*CURRENT_FOLDER).unwrap_or_else(|| path.into()).clean()
}

/// With `/` on every system, as CI formats want it.
pub(crate) fn display_name(path: &Path) -> String {
    if path == Path::new(STDIN) {
        "<stdin>".into()
    } else {
        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}

static REPORT_ROOT: OnceLock<PathBuf> = OnceLock::new();

/// CI systems look for a file from the top of the repository, wherever the command ran.
pub(crate) fn name_files_for(format: Format) {
    if let (Format::Sarif | Format::Github | Format::Gitlab, Some(root)) =
        (format, repository_root(&CURRENT_FOLDER))
    {
        REPORT_ROOT.get_or_init(|| root.into());
    }
}

/// What findings call a file on disk.
pub(crate) fn report_name(path: &Path) -> String {
    let from_root = |root| absolute(path).strip_prefix(root).ok().map(display_name);
    REPORT_ROOT
        .get()
        .filter(|_| path != Path::new(STDIN))
        .and_then(from_root)
        .unwrap_or_else(|| display_name(path))
}

pub(crate) fn repository_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

pub(crate) const EXTENSIONS: [&str; 3] = ["avsc", "avdl", "avpr"];

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Whether a file in a folder is taken for a schema.
pub(crate) fn is_schema_path(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

/// Whether a file is IDL or a protocol, and so may hold several schemas.
pub(crate) fn is_library_path(path: &Path) -> bool {
    has_extension(path, "avdl") || has_extension(path, "avpr")
}

/// Any text as a file name that every system takes, and that stays inside its folder.
pub(crate) fn portable_name(text: &str) -> String {
    const FORBIDDEN: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    let name = utf8_percent_encode(text, FORBIDDEN).to_string();
    name.strip_prefix('.').map_or(name.clone(), |rest| format!("%2E{rest}"))
}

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
    Library(Arc<Library>),
}

/// One schema of a file.
#[derive(Clone)]
pub(crate) struct Unit {
    pub(crate) path: PathBuf,
    pub(crate) source: Source,
    pub(crate) shared: SharedTypes,
    /// Its full name, if it comes from IDL or a protocol.
    type_name: Option<String>,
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
        let (path, name, imports) =
            (absolute(given), name.as_str(), &Imports { folders: import_folders, read: &read });
        let content = match raw {
            Raw::Container(source) => Content::Schema(source),
            Raw::Bytes(bytes) => match text::decode(&bytes, name) {
                Err(unreadable) => Content::Schema(unreadable),
                Ok(text) if has_extension(&path, "avdl") => {
                    idl::compile(&path, name, text::without_mark(text), imports)?.into()
                }
                Ok(text) if has_extension(&path, "avpr") => {
                    Library::of_protocol_text(name, &text::without_mark(text)).into()
                }
                Ok(text) => Content::Schema(Source::new(name, text)),
            },
        };
        Ok(Some(Self { path, key, content }))
    }

    /// Whether its text is no schema, whatever types other files may lend it.
    pub(crate) fn is_malformed(&self) -> bool {
        matches!(&self.content, Content::Schema(source) if !source.is_json())
    }

    fn sharing_text_with(self, other: Option<&Self>) -> Self {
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
            Content::Library(library) => library
                .definitions
                .iter()
                .filter(|definition| definition.is_own)
                .map(|definition| definition.source.clone())
                .collect(),
        }
    }

    fn unit(
        &self,
        source: &Source,
        shared: &SharedTypes,
        type_name: Option<&str>,
        has_siblings: bool,
    ) -> Unit {
        Unit {
            path: self.path.clone(),
            source: source.clone(),
            shared: shared.clone(),
            type_name: type_name.map(String::from),
            has_siblings,
            refusal: if let Content::Library(library) = &self.content {
                library.refusal.clone()
            } else {
                None
            },
        }
    }

    /// Its subjects. With `wanted`, an IDL file gives that type or nothing.
    pub(crate) fn units(&self, wanted: Option<&str>, shared: &SharedTypes) -> Vec<Unit> {
        match &self.content {
            Content::Schema(source) => vec![self.unit(source, shared, None, false)],
            Content::Library(library) => {
                let (subjects, chosen) =
                    (library.subjects(), wanted.map(|name| library.called(name)));
                let has_siblings =
                    |name: Option<&str>| subjects.len() != 1 || subjects[0].0 != name;
                chosen
                    .as_ref()
                    .unwrap_or(&subjects)
                    .iter()
                    .map(|(name, source)| {
                        self.unit(source, &library.shared, *name, has_siblings(*name))
                    })
                    .collect()
            }
        }
    }

    /// The same subject as `other`, in this version of the file.
    pub(crate) fn counterpart(&self, other: &Unit, shared: &SharedTypes) -> Option<Unit> {
        let only = |mut units: Vec<Unit>| units.pop().filter(|_| units.is_empty());
        let named = |name: &str| only(self.units(Some(name), shared));
        let by_name = other
            .type_name
            .as_deref()
            .and_then(|name| named(name).or_else(|| named(name.rsplit('.').next()?)));
        by_name.or_else(|| only(self.units(None, shared)).filter(|_| !other.has_siblings))
    }

    /// Its one schema, where a command takes just one.
    pub(crate) fn only_unit(&self, wanted: Option<&str>, shared: &SharedTypes) -> Result<Unit> {
        let (mut units, name) = (self.units(wanted, shared), display_name(&relative(&self.path)));
        let names = |units: &[Unit]| {
            units
                .iter()
                .take(12)
                .filter_map(|unit| unit.type_name.clone())
                .collect::<Vec<_>>()
                .join(", ")
        };
        match (units.len(), wanted) {
            (1, _) => Ok(units.remove(0)),
            (0, None) => bail!("{name} declares no type"),
            (0, Some(wanted)) => bail!(
                "{name} has no type `{wanted}`; its subjects are {}",
                names(&self.units(None, shared))
            ),
            (count, _) => {
                bail!("{name} has {count} schemas; choose one with `--type`: {}", names(&units))
            }
        }
    }
}

impl From<Result<Library, Source>> for Content {
    fn from(compiled: Result<Library, Source>) -> Self {
        compiled.map_or_else(Self::Schema, |library| Self::Library(Arc::new(library)))
    }
}

impl Unit {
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

    pub(crate) fn is_from_library(&self) -> bool {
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
