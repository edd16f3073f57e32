//! The open texts, and the workspaces that they belong to.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use avrovet_project::Workspace;
use lsp_types::{Location, TextDocumentContentChangeEvent, Uri};

use super::addresses::uri_of;
use super::text::{Encoding, Lines};

pub(super) struct Document {
    /// As the client spells it.
    uri: Uri,
    pub(super) version: i32,
    text: String,
}

pub(super) struct Documents {
    encoding: Encoding,
    baseline: Option<String>,
    pub(super) open: HashMap<PathBuf, Document>,
    /// By their roots.
    workspaces: HashMap<PathBuf, Workspace>,
}

impl Documents {
    pub(super) fn new(encoding: Encoding, baseline: Option<String>) -> Self {
        Self { encoding, baseline, open: HashMap::new(), workspaces: HashMap::new() }
    }

    pub(super) fn workspace(&self, path: &Path) -> Option<&Workspace> {
        self.workspaces.get(&Workspace::root_of(path))
    }

    pub(super) fn workspace_mut(&mut self, path: &Path) -> &mut Workspace {
        self.workspaces.entry(Workspace::root_of(path)).or_insert_with_key(|root| {
            let mut workspace = Workspace::open(root, self.baseline.clone());
            for (path, document) in &self.open {
                if path.starts_with(root) || workspace.text(path).is_some() {
                    workspace.edit(path, Some(document.text.clone()));
                }
            }
            workspace
        })
    }

    /// Forgets all that was read from the disk and from git.
    pub(super) fn reload(&mut self) {
        self.workspaces.clear();
    }

    /// Returns whether it is another.
    pub(super) fn set_baseline(&mut self, baseline: Option<String>) -> bool {
        std::mem::replace(&mut self.baseline, baseline) != self.baseline
    }

    pub(super) fn add(&mut self, path: &Path, uri: Uri, version: i32, text: String) {
        self.open.insert(path.into(), Document { uri, version, text });
    }

    pub(super) fn change(
        &mut self,
        path: &Path,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) {
        let Some(document) = self.open.get_mut(path) else { return };
        document.version = version;
        for TextDocumentContentChangeEvent { range, text, .. } in changes {
            let lines = Lines::new(&document.text, self.encoding);
            let [start, end] = range.map_or([0, document.text.len()], |range| {
                [range.start, range.end].map(|position| lines.raw_offset(position))
            });
            document.text.replace_range(start..end.max(start), &text);
        }
    }

    /// Tells the workspaces of a file's text, or that it is the disk's again. Returns the other files
    /// that this concerns. A shared type may lie outside the folder of a workspace that uses it.
    pub(super) fn sync(&mut self, path: &Path) -> BTreeSet<PathBuf> {
        let text = self.open.get(path).map(|document| document.text.clone());
        self.workspace_mut(path);
        let own = Workspace::root_of(path);
        let concerned = self
            .workspaces
            .iter_mut()
            .filter(|(root, workspace)| **root == own || workspace.text(path).is_some());
        concerned.flat_map(|(_, workspace)| workspace.edit(path, text.clone())).collect()
    }

    pub(super) fn lines(&self, path: &Path) -> Lines<'_> {
        let saved = || self.workspaces.values().find_map(|workspace| workspace.text(path));
        let text = self.open.get(path).map(|document| &*document.text).or_else(saved);
        Lines::new(text.unwrap_or_default(), self.encoding)
    }

    pub(super) fn uri(&self, path: &Path) -> Option<Uri> {
        self.open.get(path).map(|document| document.uri.clone()).or_else(|| uri_of(path))
    }

    pub(super) fn location(&self, path: &Path, bytes: &Range<usize>) -> Option<Location> {
        Some(Location { uri: self.uri(path)?, range: self.lines(path).range(bytes) })
    }
}
