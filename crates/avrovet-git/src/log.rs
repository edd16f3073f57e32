//! What each commit did to the files.

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};

use crate::error::{Error, Result};
use crate::listing::{Entry, GITLINK};
use crate::process::{Git, path_from, refusal};

/// No path is left out, since a schema may import a file of any name. Each option after the first
/// line undoes a setting that a user may have.
const OPTIONS: [&str; 14] = [
    "log",
    "--first-parent",
    "--diff-merges=first-parent",
    "--root",
    "--raw",
    "-z",
    "--format=%H %cs",
    "--no-abbrev",
    "--no-renames",
    "--no-color",
    "--ignore-submodules=none",
    "--no-show-signature",
    "--encoding=UTF-8",
    "--no-relative",
];

pub(crate) struct Commit {
    pub(crate) id: String,
    pub(crate) date: Option<String>,
    pub(crate) edits: Vec<Edit>,
    /// Whether it adds, moves or removes a submodule.
    pub(crate) changes_submodules: bool,
}

/// What a commit did to one file. An added file has no `before`.
pub(crate) struct Edit {
    pub(crate) key: PathBuf,
    pub(crate) before: Option<Entry>,
}

/// A `git log` that is read as far as it is needed.
pub(crate) struct Log {
    process: Child,
    lines: BufReader<ChildStdout>,
    /// The commit whose entries come next.
    open: Option<Commit>,
    /// A file, so that git never waits for its complaints to be read.
    complaints: std::fs::File,
}

impl Log {
    pub(crate) fn start(git: &Git, newest: &str, cut: Option<&str>) -> Result<Self> {
        let range = cut.map_or(newest.into(), |cut| format!("{cut}..{newest}"));
        let complaints = tempfile::tempfile()?;
        let mut command = git.command();
        // Git would otherwise flush after each commit.
        command
            .env("GIT_FLUSH", "0")
            .args(OPTIONS)
            .args([&range, "--"])
            .stdout(Stdio::piped())
            .stderr(complaints.try_clone()?);
        let mut process = command.spawn().map_err(Error::NotRun)?;
        let lines = process.stdout.take().ok_or_else(|| std::io::Error::other("it has no pipe"))?;
        Ok(Self {
            process,
            lines: BufReader::with_capacity(1 << 16, lines),
            open: None,
            complaints,
        })
    }

    /// Reads an id with its date, and then entries like `:100644 100644 OLD NEW M`, each with its path.
    pub(crate) fn next_commit(&mut self) -> Result<Option<Commit>> {
        while let Some(field) = self.next_field()? {
            let field = String::from_utf8_lossy(&field);
            let columns: Vec<&str> = field.trim().trim_start_matches(':').split(' ').collect();
            match columns[..] {
                [""] => {}
                [old_mode, new_mode, old_id, _, status] => {
                    let key = path_from(&self.next_field()?.unwrap_or_default());
                    let before = (status != "A").then(|| Entry {
                        path: key.clone(),
                        mode: old_mode.into(),
                        id: old_id.into(),
                    });
                    if let Some(commit) = &mut self.open {
                        commit.changes_submodules |= old_mode == GITLINK || new_mode == GITLINK;
                        commit.edits.push(Edit { key, before });
                    }
                }
                _ => {
                    let next = Commit {
                        id: columns[0].into(),
                        date: columns.get(1).map(|date| (*date).into()),
                        edits: Vec::new(),
                        changes_submodules: false,
                    };
                    if let Some(whole) = self.open.replace(next) {
                        return Ok(Some(whole));
                    }
                }
            }
        }
        // A history that ends early must not pass for a short one.
        if !self.process.wait()?.success() {
            let mut complaint = Vec::new();
            std::io::Seek::rewind(&mut self.complaints)?;
            self.complaints.read_to_end(&mut complaint)?;
            return Err(refusal(&complaint));
        }
        Ok(self.open.take())
    }

    fn next_field(&mut self) -> Result<Option<Vec<u8>>> {
        let mut field = Vec::new();
        if self.lines.read_until(0, &mut field)? == 0 {
            return Ok(None);
        }
        field.pop_if(|byte| *byte == 0);
        Ok(Some(field))
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        // It only reads, and may already be gone.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
