//! Running `git` on one repository, whatever the caller's environment says about another.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};

/// Git sets the first kind for its hooks, and editors set the second. Both change what our own
/// arguments mean.
const CALLERS_VARIABLES: [&str; 11] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_QUARANTINE_PATH",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

/// Where a repository is.
#[derive(Clone)]
pub(crate) struct Git {
    /// The top of its working tree.
    pub(crate) root: PathBuf,
    /// Set where git would not find it from `root`.
    pub(crate) git_dir: Option<PathBuf>,
}

impl Git {
    /// The repository that holds `path`, which need not exist. For a path in a submodule, that is
    /// the repository that the user stands in, since their revisions are of that one.
    pub(crate) fn around(path: &Path) -> Result<Self> {
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(path);
        let found = Self::discover(folder);
        if let Some(named) =
            Self::named_by_variables().filter(|named| folder.starts_with(&named.root))
        {
            // Without a working tree, GIT_DIR takes the current folder for the top, which a hook may have left.
            let names_its_top = std::env::var_os("GIT_WORK_TREE").is_some();
            if found
                .as_ref()
                .map_or(true, |found| names_its_top && named.root.starts_with(&found.root))
            {
                return Ok(named);
            }
        }
        let innermost = found
            .map_err(|cause| Error::NoRepository { folder: folder.into(), cause: cause.into() })?;
        let here = std::env::current_dir().unwrap_or_default();
        let mut outwards = std::iter::successors(Some(innermost.clone()), Self::superproject);
        Ok(outwards.find(|git| here.starts_with(&git.root)).unwrap_or(innermost))
    }

    fn discover(folder: &Path) -> Result<Self> {
        let up = Self { root: folder.into(), git_dir: None }.line(["rev-parse", "--show-cdup"])?;
        let top = folder.join(up).canonicalize()?;
        // The top is named as the given path names it, whatever links that holds.
        let given =
            folder.ancestors().find(|above| above.canonicalize().is_ok_and(|above| above == top));
        Ok(Self { root: given.map_or(top, Path::to_path_buf), git_dir: None })
    }

    fn named_by_variables() -> Option<Self> {
        std::env::var_os("GIT_DIR").or(std::env::var_os("GIT_WORK_TREE"))?;
        let answer = output(Command::new("git").args([
            "rev-parse",
            "--show-toplevel",
            "--absolute-git-dir",
        ]))
        .ok()?;
        let mut paths = answer.split(|byte| *byte == b'\n').map(path_from);
        Some(Self { root: paths.next()?, git_dir: Some(paths.next()?) })
    }

    fn superproject(&self) -> Option<Self> {
        self.line(["rev-parse", "--show-superproject-working-tree"])
            .ok()
            .filter(|top| !top.is_empty())?;
        Self::discover(self.root.parent()?).ok()
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new("git");
        for variable in CALLERS_VARIABLES {
            command.env_remove(variable);
        }
        if let Some(git_dir) = &self.git_dir {
            command.env("GIT_DIR", git_dir).env("GIT_WORK_TREE", &self.root);
        }
        // A history is read once, in order, so a larger cache would mostly hold what is done with.
        command.args(["-c", "core.deltaBaseCacheLimit=48m"]);
        command.arg("-C").arg(&self.root).arg("--no-optional-locks").stdin(Stdio::null());
        command
    }

    pub(crate) fn bytes(
        &self,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<Vec<u8>> {
        output(self.command().args(arguments))
    }

    pub(crate) fn line(
        &self,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(arguments)?).trim_end_matches(['\n', '\r']).into())
    }
}

pub(crate) fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(Error::NotRun)?;
    if !output.status.success() {
        return Err(refusal(&output.stderr));
    }
    Ok(output.stdout)
}

pub(crate) fn refusal(complaint: &[u8]) -> Error {
    Error::Refused(
        String::from_utf8_lossy(complaint).split_whitespace().collect::<Vec<_>>().join(" "),
    )
}

pub(crate) fn with_prefix(prefix: &str, path: &Path) -> OsString {
    [prefix.as_ref(), path.as_os_str()].into_iter().collect()
}

/// What the lock guards is a cache or a process, and a panic elsewhere ends the run anyway.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// On Unix a file's name need not be UTF-8.
pub(crate) fn path_from(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// A `git` that stays up and answers one request after another.
pub(crate) struct Batch {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Batch {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        let mut process = command
            .env("GIT_FLUSH", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(Error::NotRun)?;
        let answers = process.stdout.take().ok_or_else(no_pipe)?;
        Ok(Self { process, answers: BufReader::with_capacity(1 << 16, answers) })
    }

    /// Like [`Self::ask`], for its last requests, which may be more than a pipe holds.
    pub(crate) fn ask_last(
        mut self,
        all: &[u8],
        read: impl FnOnce(&mut BufReader<ChildStdout>) -> Result<()>,
    ) -> Result<()> {
        let mut requests = self.process.stdin.take().ok_or_else(no_pipe)?;
        std::thread::scope(|scope| {
            scope.spawn(move || requests.write_all(all));
            // Without a reader, git would leave the writer waiting.
            read(&mut self.answers).inspect_err(|_| _ = self.process.kill())
        })
    }

    /// The caller must read the whole answer, and no more.
    pub(crate) fn ask(&mut self, request: &[u8]) -> Result<&mut BufReader<ChildStdout>> {
        let requests = self.process.stdin.as_mut().ok_or_else(no_pipe)?;
        requests.write_all(request)?;
        Ok(&mut self.answers)
    }
}

fn no_pipe() -> io::Error {
    io::Error::other("it has no pipe")
}

impl Drop for Batch {
    fn drop(&mut self) {
        // It only reads, and may already be gone.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
