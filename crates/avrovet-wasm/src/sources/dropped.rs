//! Dropped folders as files. The page lists them all, and reads one only when it is wanted.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use avrovet_core::Source;
use avrovet_subjects::{
    Error, File, Files, Kind, Raw, Result, SETTINGS_FILE, display_name, is_schema_path,
};
use base64::Engine;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

/// What findings put before the files of the old folder.
const OLD_PREFIX: &str = "old:";
const IGNORE_FILE: &str = ".gitignore";

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FolderFile {
    /// In its folder.
    path: String,
    /// Without it, the page has not read the file yet.
    #[cfg_attr(test, ts(optional))]
    content: Option<Content>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) enum Content {
    Text(String),
    /// Of a file that is no text.
    Base64(String),
    /// Why the page cannot read it.
    Fault(String),
}

pub(crate) struct DroppedFolders {
    files: BTreeMap<PathBuf, Option<Content>>,
    /// By their folders.
    ignores: BTreeMap<PathBuf, Gitignore>,
    wanted: Mutex<BTreeSet<String>>,
}

impl DroppedFolders {
    pub(crate) const PROPOSAL: &str = "/proposal/folder";
    pub(crate) const RELEASED: &str = "/released/folder";

    pub(crate) fn new(proposal: Vec<FolderFile>, released: Vec<FolderFile>) -> Self {
        let under = |root: &'static str| {
            move |file: FolderFile| (Path::new(root).join(file.path), file.content)
        };
        let proposal = proposal.into_iter().map(under(Self::PROPOSAL));
        let files = proposal.chain(released.into_iter().map(under(Self::RELEASED))).collect();
        let mut folders = Self { files, ignores: BTreeMap::new(), wanted: Mutex::default() };
        let lists = folders.files.keys().filter(|path| path.ends_with(IGNORE_FILE));
        folders.ignores = lists.filter_map(|path| folders.ignore_list(path)).collect();
        // To ask for these one by one would take a round for each folder.
        if folders.wanted().is_empty() {
            let unread = folders.files.iter().filter(|(_, content)| content.is_none());
            let likely = unread.map(|(path, _)| path).filter(|path| {
                (is_schema_path(path) || path.ends_with(SETTINGS_FILE)) && !folders.is_ignored(path)
            });
            folders.wanted = Mutex::new(likely.map(|path| folders.name(path)).collect());
        }
        folders
    }

    /// The names of the files that were needed, and that the page has yet to read.
    pub(crate) fn wanted(&self) -> Vec<String> {
        self.wanted.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    /// The names of the schema files that no search meets.
    pub(crate) fn ignored(&self) -> Vec<String> {
        let ignored =
            self.files.keys().filter(|path| is_schema_path(path) && self.is_ignored(path));
        ignored.map(|path| self.name(path)).collect()
    }

    fn ignore_list(&self, path: &Path) -> Option<(PathBuf, Gitignore)> {
        let File { name, raw, .. } = self.read(path).ok()??;
        let mut list = GitignoreBuilder::new(path.parent()?);
        for line in raw.into_text(&name).ok()?.lines() {
            // Git passes over a line that is no pattern, too.
            drop(list.add_line(None, line));
        }
        Some((path.parent()?.into(), list.build().ok()?))
    }

    /// The nearest list that speaks of it, or of a folder above it, decides.
    fn is_ignored(&self, file: &Path) -> bool {
        let is_named = |path: &Path| {
            let lists = path.ancestors().skip(1).filter_map(|folder| self.ignores.get(folder));
            let mut matches = lists.map(|list| list.matched(path, path != file));
            matches.find(|matched| !matched.is_none()).is_some_and(|matched| matched.is_ignore())
        };
        !self.ignores.is_empty() && file.ancestors().any(is_named)
    }

    fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let from = self.files.range(folder.to_path_buf()..).map(|(path, _)| path);
        from.take_while(move |path| path.starts_with(folder))
    }
}

impl Files for DroppedFolders {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        let Some(content) = self.files.get(path) else { return Ok(None) };
        let name = self.name(path);
        let cannot_read =
            |cause: &str| Error::unreadable(&name, io::Error::other(cause.to_owned()));
        let raw = match content {
            Some(Content::Text(text)) => Raw::Text(Source::new(&name, text)),
            Some(Content::Base64(text)) => {
                let bytes = base64::prelude::BASE64_STANDARD.decode(text);
                let bytes = bytes.map_err(|error| cannot_read(&error.to_string()))?;
                Raw::read(&bytes[..], bytes.len() as u64, &name)?
            }
            Some(Content::Fault(fault)) => return Err(cannot_read(fault)),
            None => {
                self.wanted.lock().unwrap_or_else(PoisonError::into_inner).insert(name.clone());
                return Err(cannot_read("the page has not read it yet"));
            }
        };
        Ok(Some(File::new(name, raw)))
    }

    fn kind(&self, path: &Path) -> Kind {
        match self.under(path).next() {
            Some(first) if first == path => Kind::File,
            Some(_) => Kind::Folder,
            None => Kind::Absent,
        }
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        Ok(self.under(folder).filter(|path| !self.is_ignored(path)).cloned().collect())
    }

    fn name(&self, path: &Path) -> String {
        let (root, prefix) = if path.starts_with("/released") {
            (Self::RELEASED, OLD_PREFIX)
        } else {
            (Self::PROPOSAL, "")
        };
        match pathdiff::diff_paths(path, root).map(|inside| display_name(&inside)) {
            Some(inside) if !inside.is_empty() => format!("{prefix}{inside}"),
            _ if prefix.is_empty() => "the folder".into(),
            _ => "the old folder".into(),
        }
    }
}
