//! Finding the files in a folder: the same that git would have.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use super::paths::repository_root;

/// Hidden ones too, and not those that git ignores.
pub(super) fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    // Outside a repository, only the folder's own ignore files count.
    let is_in_repository = repository_root(folder).is_some();
    for above in folder.ancestors().take(if is_in_repository { usize::MAX } else { 1 }) {
        avrovet_git::check_ignore_file(above).map_err(io::Error::other)?;
    }
    let tracked = || is_in_repository.then(|| avrovet_git::tracked_but_ignored(folder));
    let (files, tracked) = rayon::join(|| walk(folder, &mut Vec::new()), tracked);
    let tracked = tracked.transpose().map_err(io::Error::other)?.into_iter().flatten();
    let tracked = tracked.map(|key| folder.join(key)).filter(|path| path.is_file());
    Ok(files?.into_iter().chain(tracked).collect())
}

/// A link to a folder is followed, unless that is in one of those `searched`.
fn walk(folder: &Path, searched: &mut Vec<PathBuf>) -> io::Result<Vec<PathBuf>> {
    searched.extend(folder.canonicalize().ok());
    let mut files = Vec::new();
    for entry in entries(folder)? {
        if entry.depth() > 0 && entry.path_is_symlink() && entry.path().is_dir() {
            let target = entry.path().canonicalize()?;
            if !searched.iter().any(|known| target.starts_with(known) || known.starts_with(&target))
            {
                avrovet_git::check_ignore_file(&target).map_err(io::Error::other)?;
                files.extend(self::walk(entry.path(), searched)?);
            }
        } else if is_ordinary(&entry) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Only the parallel walker asks its filter before it opens a folder's `.gitignore`.
fn entries(folder: &Path) -> io::Result<Vec<ignore::DirEntry>> {
    let is_in_repository = repository_root(folder).is_some();
    let (found, entries) = mpsc::channel();
    let refused = found.clone();
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.hidden(false).ignore(false).require_git(is_in_repository).parents(is_in_repository);
    walk.threads(1).filter_entry(move |entry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let endless =
            is_folder.then(|| avrovet_git::check_ignore_file(entry.path()).err()).flatten();
        let is_refused = endless.map(|error| refused.send(Err(io::Error::other(error)))).is_some();
        entry.file_name() != ".git" && !is_refused
    });
    walk.build_parallel().run(|| {
        Box::new(|entry| {
            _ = found.send(entry.map_err(io::Error::other));
            ignore::WalkState::Continue
        })
    });
    entries.try_iter().collect()
}

/// A pipe or a device may never end. A broken link counts, so that reading it names it.
fn is_ordinary(entry: &ignore::DirEntry) -> bool {
    let path = entry.path();
    entry.file_type().is_some_and(|kind| kind.is_file())
        || (entry.path_is_symlink() && (path.is_file() || !path.exists()))
}
