//! Paths on the disk.

use std::path::{Path, PathBuf};

use path_clean::PathClean;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// The path that stands for standard input.
pub(crate) const STDIN: &str = "-";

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

pub(crate) fn repository_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// Any text as a file name that every system takes, and that stays inside its folder.
pub(crate) fn portable_name(text: &str) -> String {
    const FORBIDDEN: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    let name = utf8_percent_encode(text, FORBIDDEN).to_string();
    name.strip_prefix('.').map_or(name.clone(), |rest| format!("%2E{rest}"))
}
