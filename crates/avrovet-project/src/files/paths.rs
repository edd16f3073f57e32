//! Paths, and the names that reports give files.

use std::path::{Path, PathBuf};

use path_clean::PathClean;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::STDIN;

/// Asked anew each time, since a program that uses the library may change it.
fn current_folder() -> PathBuf {
    std::env::current_dir().unwrap_or_default()
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    if path.is_absolute() { path.clean() } else { current_folder().join(path).clean() }
}

/// From the current folder.
pub(crate) fn relative(path: &Path) -> PathBuf {
    pathdiff::diff_paths(path, current_folder()).unwrap_or_else(|| path.into()).clean()
}

/// What findings call the files on the disk.
#[derive(Clone, Default)]
pub(crate) struct FileNames {
    /// Absolute. If it is set, a file under it is named from there, and otherwise as it was given.
    pub(crate) top: Option<PathBuf>,
}

impl FileNames {
    pub(crate) fn of(&self, path: &Path) -> String {
        let from_top = |top| absolute(path).strip_prefix(top).ok().map(display_name);
        let top = self.top.as_ref().filter(|_| path != Path::new(STDIN));
        top.and_then(from_top).unwrap_or_else(|| display_name(path))
    }
}

/// What messages call a file: with `/` on every system, and `<stdin>` for `-`.
pub fn display_name(path: &Path) -> String {
    if path == Path::new(STDIN) {
        "<stdin>".into()
    } else {
        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}

pub(crate) fn repository_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

pub(crate) const EXTENSIONS: [&str; 3] = ["avsc", "avdl", "avpr"];

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Whether a file in a folder is taken for a schema.
pub(crate) fn is_schema_path(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

/// Whether a file is IDL or a protocol, and so may hold several schemas.
pub(crate) fn is_idl_or_protocol(path: &Path) -> bool {
    has_extension(path, "avdl") || has_extension(path, "avpr")
}

/// Any text as a file name that every system takes, and that stays inside its folder.
pub(crate) fn portable_name(text: &str) -> String {
    const FORBIDDEN: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    let name = utf8_percent_encode(text, FORBIDDEN).to_string();
    name.strip_prefix('.').map_or(name.clone(), |rest| format!("%2E{rest}"))
}
