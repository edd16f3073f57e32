//! Finding the files in a folder: the same that git would have.

use std::io;
use std::path::{Path, PathBuf};

use super::paths::repository_root;

/// Hidden ones too, and not those that git ignores.
pub(super) fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let tracked = || {
        repository_root(folder)
            .map(|_| avrovet_git::tracked_but_ignored(folder))
            .unwrap_or_default()
    };
    let (files, tracked) = rayon::join(|| walk(folder, &mut Vec::new()), tracked);
    let tracked = tracked.into_iter().map(|key| folder.join(key)).filter(|path| path.is_file());
    Ok(files?.into_iter().chain(tracked).collect())
}

/// A link to a folder is followed, unless that is in one of those `searched`.
fn walk(folder: &Path, searched: &mut Vec<PathBuf>) -> io::Result<Vec<PathBuf>> {
    searched.extend(folder.canonicalize().ok());
    // Outside a repository, only the folder's own ignore files count.
    let is_in_repository = repository_root(folder).is_some();
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.hidden(false).ignore(false).require_git(is_in_repository).parents(is_in_repository);
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.file_name() != ".git").build() {
        let entry = entry.map_err(io::Error::other)?;
        if entry.depth() > 0 && entry.path_is_symlink() && entry.path().is_dir() {
            let target = entry.path().canonicalize()?;
            if !searched.iter().any(|known| target.starts_with(known) || known.starts_with(&target))
            {
                files.extend(self::walk(entry.path(), searched)?);
            }
        } else if is_ordinary(&entry) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// A pipe or a device may never end. A broken link counts, so that reading it names it.
fn is_ordinary(entry: &ignore::DirEntry) -> bool {
    let path = entry.path();
    entry.file_type().is_some_and(|kind| kind.is_file())
        || (entry.path_is_symlink() && (path.is_file() || !path.exists()))
}
