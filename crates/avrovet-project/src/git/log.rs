//! What commits did to schema files.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::listing::{Entry, GITLINK};
use super::process::{Git, path_from};

/// Small schemas share much boilerplate, so git's usual 50% would take strangers for one file.
const RENAME_THRESHOLD: &str = "-M70%";
/// Each of these undoes a setting that a user may have.
const RAW_OPTIONS: [&str; 6] =
    ["--raw", "--no-abbrev", "-z", "--no-color", "--ignore-submodules=none", RENAME_THRESHOLD];

pub(super) struct Commit {
    pub(super) id: String,
    /// The day on which it was committed, such as `2024-03-01`.
    pub(super) date: Option<String>,
    pub(super) edits: Vec<Edit>,
    /// Whether it adds, moves or removes a submodule.
    pub(super) changes_submodules: bool,
}

/// What a commit did to one file. An added file has no `before`.
pub(super) struct Edit {
    pub(super) before: Option<Entry>,
    pub(super) after: Option<PathBuf>,
}

impl Git {
    /// From the paths in the index to those in `commit`.
    pub(super) fn renames_since(
        &self,
        commit: &str,
        pathspecs: &[OsString],
    ) -> Result<HashMap<PathBuf, PathBuf>> {
        let options =
            [&["diff-index", "--cached", "--diff-filter=R"], &RAW_OPTIONS[..], &[commit, "--"]]
                .concat();
        let raw =
            self.bytes(options.iter().map(OsString::from).chain(pathspecs.iter().cloned()))?;
        let edits = commits(&[commit.as_bytes(), b"\0", &raw].concat())
            .into_iter()
            .flat_map(|commit| commit.edits);
        Ok(edits.filter_map(|edit| Some((edit.after?, edit.before?.path))).collect())
    }

    pub(super) fn date(&self, commit: &str) -> Option<String> {
        self.line(["log", "-1", "--no-show-signature", "--format=%cs", commit, "--"]).ok()
    }

    /// The first-parent commits that touch these paths, newest first.
    pub(super) fn log(
        &self,
        newest: &str,
        cut: Option<&str>,
        pathspecs: &[OsString],
    ) -> Result<Vec<Commit>> {
        let range = cut.map_or(newest.into(), |cut| format!("{cut}..{newest}"));
        let walk = ["log", "--first-parent", "--diff-merges=first-parent", "--root"];
        let format = ["--no-show-signature", "--encoding=UTF-8", "--format=%H %cs"];
        let options = [&walk[..], &format, &RAW_OPTIONS, &[&range, "--"]].concat();
        Ok(commits(
            &self.bytes(options.iter().map(OsString::from).chain(pathspecs.iter().cloned()))?,
        ))
    }
}

/// Reads commit ids with their dates, each followed by entries like `:100644 100644 OLD NEW R90` and their paths.
fn commits(raw: &[u8]) -> Vec<Commit> {
    let mut commits: Vec<Commit> = Vec::new();
    let mut fields = raw.split(|byte| *byte == 0);
    while let Some(field) = fields.next() {
        let field = String::from_utf8_lossy(field);
        let columns: Vec<&str> = field.trim().trim_start_matches(':').split(' ').collect();
        match (&columns[..], commits.last_mut()) {
            ([""], _) => {}
            (&[old_mode, new_mode, old_id, _, status], Some(commit)) => {
                let mut next_path = || path_from(fields.next().unwrap_or_default());
                let path = next_path();
                let after = if status.starts_with('R') {
                    Some(next_path())
                } else {
                    (status != "D").then(|| path.clone())
                };
                commit.changes_submodules |=
                    old_mode == GITLINK || new_mode == GITLINK || path.as_os_str() == ".gitmodules";
                let before = (status != "A").then(|| Entry {
                    path,
                    mode: old_mode.into(),
                    id: old_id.into(),
                });
                commit.edits.push(Edit { before, after });
            }
            _ => commits.push(Commit {
                id: columns[0].into(),
                date: columns.get(1).map(|date| (*date).into()),
                edits: Vec::new(),
                changes_submodules: false,
            }),
        }
    }
    commits
}
