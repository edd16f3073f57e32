//! Asking git what it ignores. It waits for ever on a `.gitignore` that is a named pipe.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::process::{Git, path_from, refusal};

/// A listing that takes longer is worth a search for such a file.
const PATIENCE: Duration = Duration::from_secs(1);

/// As paths from this folder, the files in it that git tracks although a pattern would ignore them.
/// None if git cannot tell.
///
/// # Errors
/// If a `.gitignore` in it is no ordinary file.
pub fn tracked_but_ignored(folder: &Path) -> Result<Vec<PathBuf>> {
    match (Git { root: folder.into(), git_dir: None }).files(&["--cached", "--ignored"]) {
        Err(error @ Error::EndlessIgnoreFile(_)) => Err(error),
        listed => Ok(listed.unwrap_or_default()),
    }
}

/// # Errors
/// If this folder's `.gitignore` is a pipe or a device, which may never end.
pub fn check_ignore_file(folder: &Path) -> Result<()> {
    let path = folder.join(".gitignore");
    match path.metadata() {
        Ok(found) if !found.is_file() && !found.is_dir() => Err(Error::EndlessIgnoreFile(path)),
        _ => Ok(()),
    }
}

fn check_all_below(folder: &Path) -> Result<()> {
    check_ignore_file(folder)?;
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    folders.try_for_each(|entry| check_all_below(&entry.path()))
}

impl Git {
    /// The files that `ls-files` chooses by these options and the usual ignore files.
    pub(crate) fn files(&self, options: &[&str]) -> Result<Vec<PathBuf>> {
        let mut complaints = tempfile::tempfile()?;
        let mut command = self.command();
        command.args(["ls-files", "-z", "--exclude-standard"]).args(options);
        command.stdout(Stdio::piped()).stderr(complaints.try_clone()?);
        let mut process = command.spawn().map_err(Error::NotRun)?;
        let mut answer = process.stdout.take().ok_or_else(|| io::Error::other("it has no pipe"))?;
        let (finish, finished) = mpsc::channel::<()>();
        let mut listed = Vec::new();
        std::thread::scope(|scope| {
            let watcher = scope.spawn(|| {
                let finished = finished;
                let is_slow =
                    finished.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout);
                let checked = if is_slow { check_all_below(&self.root) } else { Ok(()) };
                checked.inspect_err(|_| _ = process.kill())
            });
            let read = answer.read_to_end(&mut listed);
            drop(finish);
            watcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            Result::Ok(read?)
        })
        .inspect_err(|_| _ = process.wait())?;
        if !process.wait()?.success() {
            io::Seek::rewind(&mut complaints)?;
            return Err(refusal(io::read_to_string(complaints).unwrap_or_default().as_bytes()));
        }
        Ok(listed.split(|byte| *byte == 0).filter(|path| !path.is_empty()).map(path_from).collect())
    }
}
