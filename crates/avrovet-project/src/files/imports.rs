//! Finds the files that IDL imports.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use avrovet_core::{Declarations, Source};
use path_clean::PathClean;

use super::{Files, absolute, relative};

/// An import is looked for beside its file, and then in `folders`, as on Java's class path. It is
/// named as `given` is: absolute, or from the current folder.
pub(super) fn read_with_imports(
    source: &Source,
    given: &Path,
    files: &dyn Files,
    folders: &[PathBuf],
) -> Result<Declarations> {
    let mut paths = HashMap::<String, PathBuf>::new();
    let mut find = |importer: &Source, import: &str| -> Result<Option<Source>> {
        let importer = paths.get(importer.name()).cloned().unwrap_or_else(|| absolute(given));
        let import = import.strip_prefix("classpath:/").unwrap_or(import);
        for folder in importer.parent().into_iter().chain(folders.iter().map(PathBuf::as_path)) {
            let path = folder.join(import).clean();
            // A pipe or a device may never end.
            if path.exists() && !path.is_file() && !path.is_dir() {
                bail!("cannot import {import}: it is no ordinary file");
            }
            if path.is_dir() {
                continue;
            }
            if let Some(file) =
                files.read(&if given.is_absolute() { path.clone() } else { relative(&path) })?
            {
                let is_itself = path == absolute(given);
                let found =
                    if is_itself { source.clone() } else { file.raw.into_source(&file.name) };
                paths.entry(found.name().into()).or_insert(path);
                return Ok(Some(found));
            }
        }
        Ok(None)
    };
    let mut imports = |importer: &Source, import: &str| {
        find(importer, import).map_err(|error| io::Error::other(format!("{error:#}")))
    };
    Ok(Declarations::read(source, &mut imports)?)
}
