//! Avro IDL, through the `avdl` crate. That reads only UTF-8 files on disk, so it is given copies.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use avrovet_core::{Hint, Source};
use path_clean::PathClean;
use regex::Regex;

use super::declared_types::{Declared, DeclaredTypes, Repeat};
use super::text;

/// The compiler recurses without a limit of its own, and takes quadratic time over many types.
const NESTING: usize = 200;
const DECLARATIONS: usize = 2_000;
const IDL_BYTES: usize = 4 << 20;
/// Each second definition costs another compilation.
const REPEATS: usize = 20;

/// Where the files that an IDL file imports come from.
pub(super) struct Imports<'a> {
    /// Absolute. They are tried after the importing file's own folder.
    pub(super) folders: &'a [PathBuf],
    pub(super) read: &'a ReadImport<'a>,
}

/// Gives the name and the bytes of the file at an absolute path.
type ReadImport<'a> = dyn Fn(&Path) -> Result<Option<(String, Vec<u8>)>> + 'a;

struct File {
    path: PathBuf,
    name: String,
    text: String,
}

/// The inner error is a text whose review says why it does not compile.
pub(super) fn compile(
    path: &Path,
    name: &str,
    text: String,
    imports: &Imports<'_>,
) -> Result<Result<DeclaredTypes, Source>> {
    let mut files = vec![File { path: path.into(), name: name.into(), text }];
    let mut declared_in = HashMap::new();
    let mut next = 0;
    while let Some(file) = files.get(next) {
        let outline = Outline::of(file)?;
        for short_name in outline.declared {
            declared_in.entry(short_name).or_insert(next);
        }
        let folder = file.path.parent().unwrap_or(path).to_path_buf();
        for import in outline.imports {
            let candidates = std::iter::once(&folder)
                .chain(imports.folders)
                .map(|folder| folder.join(&import).clean());
            let mut found =
                candidates.filter_map(|path| Some(((imports.read)(&path).transpose()?, path)));
            let Some((read, path)) = found.next() else { continue };
            let (name, bytes) = read?;
            if files.iter().all(|file| file.path != path) {
                match text::decode(&bytes, &name) {
                    Ok(text) => files.push(File { path, name, text: text::without_mark(text) }),
                    Err(unreadable) => return Ok(Err(unreadable)),
                }
            }
        }
        next += 1;
    }
    if declared_in.len() > DECLARATIONS {
        bail!(
            "{name}: past avrovet's limit of {DECLARATIONS} named types in one IDL file and its imports"
        );
    }
    let mut repeats = Vec::new();
    let declared = loop {
        let stage = Stage::new(&files).context("cannot copy IDL files to a temporary folder")?;
        let compiled = std::panic::catch_unwind(|| stage.compile(path, imports.folders.to_vec()));
        let Ok(compiled) = compiled else {
            bail!("{name}: the IDL compiler failed on this file; check it with `avro-tools idl`")
        };
        let complaint = match compiled {
            Ok(declared) => break declared,
            Err(report) => stage.complaint(&report, &files),
        };
        match complaint
            .set_aside_repeat(&mut files, repeats.len())
            .filter(|_| repeats.len() < REPEATS)
        {
            Some(repeat) => repeats.push(repeat),
            None => return Ok(Err(complaint.into_source(&files))),
        }
    };
    let imported_from = |short_name: &str| match declared_in.get(short_name) {
        Some(0) => None,
        Some(&index) => Some(files[index].name.clone()),
        None => files[1..]
            .iter()
            .find(|file| file.text.contains(short_name))
            .map(|file| file.name.clone()),
    };
    Ok(Ok(DeclaredTypes::new(name, declared, repeats, imported_from)))
}

/// What the compiler objects to, and where.
struct Complaint {
    file: usize,
    bytes: Range<usize>,
    message: String,
    /// `None` for an import that was not found.
    action: Option<String>,
}

impl Complaint {
    fn into_source(self, files: &[File]) -> Source {
        let file = &files[self.file];
        let is_missing_import = self.action.is_none();
        let source = Source::unreadable(
            &file.name,
            &file.text,
            self.bytes,
            self.message,
            self.action.unwrap_or_default(),
        );
        if is_missing_import { source.with_hint(Hint::ShareImport) } else { source }
    }

    /// The compiler refuses any second definition of a name, though Java takes an equal one. So
    /// that is given a name of its own, to be compared with the first afterwards.
    fn set_aside_repeat(&self, files: &mut [File], number: usize) -> Option<Repeat> {
        let full_name = self.message.strip_prefix("duplicate schema name: ")?;
        let file =
            files.get_mut(self.file).filter(|file| super::has_extension(&file.path, "avdl"))?;
        let short_name = full_name.rsplit('.').next()?;
        let start = self.bytes.end + file.text.get(self.bytes.end..)?.find(short_name)?;
        let message = format!(
            "`{full_name}` is defined a second time, and differently; Java 1.12 refuses the file"
        );
        let refusal = Source::unreadable(
            &file.name,
            &file.text,
            start..start + short_name.len(),
            message,
            "Remove or rename one of the two.",
        );
        let suffix = format!("_avrovet_repeat_{number}_");
        file.text.insert_str(start + short_name.len(), &suffix);
        Some(Repeat { suffix, refusal })
    }
}

/// What can be told of a file without compiling it.
#[derive(Default)]
struct Outline {
    imports: Vec<String>,
    /// Short names.
    declared: Vec<String>,
}

impl Outline {
    fn of(file: &File) -> Result<Self> {
        // Comments and strings are matched only so that nothing inside them is.
        const PATTERN: &str = r#"(?s)/\*.*?\*/|//[^\n]*|\bimport\s+\w+\s*"(?<import>[^"]*)"|"(?:[^"\\]|\\.)*"|\b(?:record|error|enum|fixed)\s+(?<name>[\w.`-]+)|(?<open>[<{\[(])|(?<close>[>}\])])"#;
        static TOKENS: LazyLock<Result<Regex, regex::Error>> =
            LazyLock::new(|| Regex::new(PATTERN));
        if file.text.len() > IDL_BYTES {
            bail!("{}: past avrovet's limit of {} MiB in one IDL file", file.name, IDL_BYTES >> 20);
        }
        let mut outline = Self::default();
        let mut depth = 0_usize;
        for token in TOKENS.as_ref().map_err(Clone::clone)?.captures_iter(&file.text) {
            outline.imports.extend(token.name("import").map(|import| import.as_str().into()));
            outline.declared.extend(
                token
                    .name("name")
                    .and_then(|name| Some(name.as_str().rsplit('.').next()?.replace('`', ""))),
            );
            depth = (depth + usize::from(token.name("open").is_some()))
                .saturating_sub(token.name("close").is_some().into());
            if depth > NESTING {
                bail!("{}: past avrovet's limit of {NESTING} levels of brackets in IDL", file.name);
            }
        }
        Ok(outline)
    }
}

/// A temporary folder that mirrors the files' absolute paths.
struct Stage {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Stage {
    fn new(files: &[File]) -> std::io::Result<Self> {
        let folder = tempfile::tempdir()?;
        let stage = Self { root: folder.path().canonicalize()?, _folder: folder };
        for file in files {
            let copy = stage.copy_of(&file.path);
            std::fs::create_dir_all(copy.parent().unwrap_or(&stage.root))?;
            std::fs::write(copy, &file.text)?;
        }
        Ok(stage)
    }

    fn copy_of(&self, path: &Path) -> PathBuf {
        self.root.join(
            path.components()
                .filter(|component| matches!(component, Component::Normal(_)))
                .collect::<PathBuf>(),
        )
    }

    fn compile(&self, path: &Path, folders: Vec<PathBuf>) -> miette::Result<Declared> {
        let mut whole = avdl::Idl::new();
        let mut by_type = avdl::Idl2Schemata::new();
        for folder in folders {
            whole.import_dir(self.copy_of(&folder));
            by_type.import_dir(self.copy_of(&folder));
        }
        match whole.convert(self.copy_of(path)) {
            Ok(output)
                if output.json["protocol"].is_string() && output.json.get("type").is_none() =>
            {
                Ok(Declared::protocol(output.json))
            }
            Ok(output) => Ok(Declared::Main(output.json)),
            // Only the second compiler takes a file of types that has neither protocol nor main schema.
            Err(_) => Ok(Declared::Types(
                by_type
                    .extract(self.copy_of(path))?
                    .schemas
                    .into_iter()
                    .map(|named| named.schema)
                    .collect(),
                String::new(),
            )),
        }
    }

    fn complaint(&self, report: &miette::Report, files: &[File]) -> Complaint {
        let root = self.root.to_string_lossy();
        let own_names = |text: String| {
            let named = files.iter().fold(text, |text, file| {
                text.replace(&*self.copy_of(&file.path).to_string_lossy(), &file.name)
            });
            named.replace(&*root, "").split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let place = || {
            let label = report.labels()?.next()?;
            let staged =
                report.source_code()?.read_span(label.inner(), 0, 0).ok()?.name()?.to_owned();
            Some((
                files.iter().position(|file| self.copy_of(&file.path) == Path::new(&staged))?,
                label.offset()..label.offset() + label.len(),
            ))
        };
        // Without a place, the chain of causes is what says where.
        let message = match place() {
            // The parser puts its own place in front, with columns from 0.
            Some(_) => match report.root_cause().to_string() {
                cause if cause.starts_with("line ") => {
                    cause.splitn(3, ' ').last().unwrap_or_default().into()
                }
                cause => cause,
            },
            None => report.chain().map(ToString::to_string).collect::<Vec<_>>().join(": "),
        };
        let remedy = (!message.contains("import not found")).then(|| "Correct the IDL.".into());
        let (file, bytes) = place().unwrap_or((0, 0..0));
        Complaint {
            file,
            bytes,
            message: own_names(message),
            action: report.help().map(|help| own_names(help.to_string())).or(remedy),
        }
    }
}
