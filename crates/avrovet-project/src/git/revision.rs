//! A commit as a source of files.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::filters::Checkout;
use super::listing::Listing;
use crate::error::{Hint, advised};
use crate::files::{self, Disk, File, Files};

#[derive(Clone)]
pub(super) struct Revision {
    /// The top of the repository.
    pub(super) root: PathBuf,
    pub(super) label: String,
    pub(super) listing: Listing,
}

impl Revision {
    pub(super) fn label_of(commit: &str) -> String {
        commit.chars().take(7).collect()
    }

    /// The path from the repository's top of a text that was read from a revision.
    pub(super) fn key_of(source_name: &str) -> Option<PathBuf> {
        source_name.split_once(':').map(|(_, key)| key.into())
    }

    /// Calls `work` on the file at `key`, behind any links. `None` if there is no such file.
    pub(super) fn with_file<T>(
        &self,
        key: &Path,
        work: impl FnOnce(&Checkout<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let target = self.listing.behind_links(key)?;
        if target.is_absolute() || target.starts_with("..") {
            let message = format!(
                "at {}, {} is a link that leaves the repository, so git has no released text for it",
                self.label,
                key.display()
            );
            return Err(advised(message, Hint::CheckAgainstFiles));
        }
        let Some(blob) = self.listing.blobs.get(&target) else { return Ok(None) };
        let name = format!("{}:{}", self.label, files::display_name(&target));
        work(&Checkout { listing: &self.listing, key: &target, blob, name: &name }).map(Some)
    }
}

impl Files for Revision {
    /// A file outside the repository is taken as it is now.
    fn read(&self, path: &Path) -> Result<Option<File>> {
        match files::absolute(path).strip_prefix(&self.root) {
            Ok(key) => self
                .with_file(key, |file| Ok(File { name: file.name.into(), raw: file.content()? })),
            Err(_) => Disk::default().read(path),
        }
    }
}
