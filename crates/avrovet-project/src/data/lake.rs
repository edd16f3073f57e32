//! Container files on the disk, among whatever else a data lake keeps.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use avrovet_core::{Decoder, LakeFile, Scan, Schema, Tally};
use avrovet_subjects::display_name;

use crate::disk::STDIN;
use crate::error::{Error, Result};
use crate::options::Event;
use crate::project::Project;

/// Progress is told once for so many bytes.
const PROGRESS_BYTES: u64 = 4 << 20;

/// All the files in some folders, by their names. The scan says which of them are data.
#[derive(Default)]
pub(super) struct Lake(Vec<Found>);

struct Found {
    path: PathBuf,
    /// Unless it was named itself.
    in_folder: Option<String>,
}

impl Lake {
    /// Each file once, however many of the paths lead to it.
    pub(super) fn find(paths: &[PathBuf]) -> Result<Self> {
        if paths.is_empty() {
            return Err(Error::NoData);
        }
        let mut files = Vec::new();
        for path in paths {
            let cannot_read =
                |cause| avrovet_subjects::Error::unreadable(display_name(path), cause);
            if path == Path::new(STDIN) || !path.metadata().map_err(cannot_read)?.is_dir() {
                files.push(Found { path: path.clone(), in_folder: None });
                continue;
            }
            let inside = files_in(path).map_err(cannot_read)?;
            files.extend(inside.into_iter().map(|file| Found {
                in_folder: Some(display_name(file.strip_prefix(path).unwrap_or(&file))),
                path: file,
            }));
        }
        let mut seen = HashSet::new();
        files.retain(|Found { path, .. }| {
            seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone()))
        });
        files.sort_by_cached_key(|file| display_name(&file.path));
        Ok(Self(files))
    }

    /// The schemas in the containers' headers. A pipe cannot be read twice, so it is not asked.
    pub(super) fn writers(&self) -> impl Iterator<Item = Schema> {
        self.0.iter().filter(|file| file.path.is_file()).filter_map(|file| {
            Schema::parse(&Decoder::container_schema("", open(&file.path).ok()?).ok()?).ok()
        })
    }

    pub(super) fn scan(&self, project: &Project, scan: &Scan) -> Result<Tally> {
        let total = self.0.iter().filter_map(|file| Some(file.path.metadata().ok()?.len())).sum();
        let progress = Progress { project, done: AtomicU64::new(0), total };
        let opened = self.0.iter().map(|Found { path, in_folder }| LakeFile {
            name: display_name(path),
            in_folder: in_folder.clone(),
            input: open(path).map(|input| Watched { input, progress: &progress }),
        });
        let tally = scan.lake(opened, rayon::current_num_threads());
        project.tell(Event::Scanned { done: total, total });
        Ok(tally?)
    }
}

fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new(STDIN) {
        Box::new(io::stdin())
    } else {
        Box::new(std::fs::File::open(path)?)
    })
}

/// With what cannot be opened, such as a broken link, so that the scan names it.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).follow_links(true).sort_by_file_name(Ord::cmp);
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.file_name() != ".git").build() {
        if let Some(unreadable) = entry.as_ref().err().and_then(path_in) {
            files.push(unreadable.into());
            continue;
        }
        let entry = entry.map_err(io::Error::other)?;
        if entry.file_type().is_some_and(|kind| kind.is_file()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn path_in(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_in(err),
        _ => None,
    }
}

struct Progress<'a> {
    project: &'a Project,
    done: AtomicU64,
    total: u64,
}

struct Watched<'a> {
    input: Box<dyn Read + Send>,
    progress: &'a Progress<'a>,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        let Progress { project, done, total } = self.progress;
        let before = done.fetch_add(length as u64, Ordering::Relaxed);
        let done = before + length as u64;
        if before / PROGRESS_BYTES != done / PROGRESS_BYTES && done < *total {
            project.tell(Event::Scanned { done, total: *total });
        }
        Ok(length)
    }
}
