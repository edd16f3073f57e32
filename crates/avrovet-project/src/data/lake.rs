//! Container files on the disk, among whatever else a data lake keeps.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use avrovet_core::{Decoder, Scan, Tally};
use avrovet_subjects::display_name;

use crate::disk::STDIN;
use crate::error::{Error, Result};
use crate::options::Event;
use crate::project::Project;

/// Progress is told once for so many bytes.
const PROGRESS_BYTES: u64 = 4 << 20;

pub(super) fn scan(project: &Project, scan: &Scan, paths: &[PathBuf]) -> Result<Tally> {
    if paths.is_empty() {
        return Err(Error::NoData);
    }
    let mut files = find(project, paths)?;
    files.sort_by_cached_key(|path| display_name(path));
    let total = files.iter().filter_map(|path| Some(path.metadata().ok()?.len())).sum();
    let progress = Progress { project, done: AtomicU64::new(0), total };
    let opened = files.iter().map(|path| {
        (display_name(path), open(path).map(|input| Watched { input, progress: &progress }))
    });
    let tally = scan.containers(opened, rayon::current_num_threads());
    project.tell(Event::Scanned { done: total, total });
    Ok(tally?)
}

fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new(STDIN) {
        Box::new(io::stdin())
    } else {
        Box::new(std::fs::File::open(path)?)
    })
}

/// Each file once, however many of the paths lead to it.
fn find(project: &Project, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut others = Vec::new();
    for path in paths {
        let cannot_read = |cause| avrovet_subjects::Error::unreadable(display_name(path), cause);
        if path == Path::new(STDIN) || !path.metadata().map_err(cannot_read)?.is_dir() {
            // A shell's `lake/*` names the markers too.
            let is_marker = Scan::passes_over(&name_of(path))
                && start_of(path).is_some_and(|start| !Decoder::is_container(&start));
            files.extend((!is_marker).then(|| path.clone()));
            continue;
        }
        let mut walk = ignore::WalkBuilder::new(path);
        walk.standard_filters(false).follow_links(true).sort_by_file_name(Ord::cmp);
        for entry in walk.filter_entry(|entry| !Scan::passes_over(&name_of(entry.path()))).build() {
            // The scan names what it cannot open, such as a broken link, and goes on.
            if let Some(unreadable) = entry.as_ref().err().and_then(path_in) {
                files.extend((!Scan::passes_over(&name_of(unreadable))).then(|| unreadable.into()));
                continue;
            }
            let entry = entry.map_err(io::Error::other).map_err(cannot_read)?;
            if entry.file_type().is_some_and(|kind| kind.is_file()) {
                if is_data(entry.path()) { &mut files } else { &mut others }
                    .push(entry.into_path());
            }
        }
    }
    let mut seen = HashSet::new();
    files.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    let example = others.first().map(|other| display_name(other));
    if files.is_empty() {
        let names: Vec<String> = paths.iter().map(|path| display_name(path)).collect();
        return Err(Error::NoContainer { paths: names.join(", "), other: example });
    }
    if let Some(other) = example {
        let text = format!(
            "files that are no Avro containers were left out: {}, such as {other}",
            others.len()
        );
        project.note(text);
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

fn name_of(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// Also true of a file that cannot be read, which the scan then names.
fn is_data(path: &Path) -> bool {
    start_of(path).is_none_or(|start| Scan::is_data(&name_of(path), &start))
}

fn start_of(path: &Path) -> Option<Vec<u8>> {
    let mut start = Vec::new();
    open(path).and_then(|file| file.take(4).read_to_end(&mut start)).ok()?;
    Some(start)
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
