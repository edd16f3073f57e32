//! From a key in a listing to the file that a checkout would write.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::filters::read_filter;
use crate::listing::{Blob, Listing};
use crate::process::{output, with_prefix};
use crate::repository::Content;

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// One file of a listing.
pub struct Stored<'a> {
    listing: &'a Listing,
    blob: &'a Blob,
    /// Behind any links.
    key: PathBuf,
    /// Each link that leads to it.
    pub links: Vec<PathBuf>,
    /// `LABEL:KEY`.
    pub name: String,
}

impl Listing {
    /// The file at `key`, behind any links. `label` is what messages call this listing.
    ///
    /// # Errors
    /// If a link leads nowhere, or out of the repository.
    pub fn file(&self, key: &Path, label: &str) -> Result<Option<Stored<'_>>> {
        let (target, links) = self.behind_links(key)?;
        if target.has_root() || target.starts_with("..") {
            return Err(Error::LinkLeaves { label: label.into(), key: key.into() });
        }
        let Some(blob) = self.blobs.get(&target) else { return Ok(None) };
        let name =
            format!("{label}:{}", target.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
        Ok(Some(Stored { listing: self, blob, key: target, links, name }))
    }
}

impl Stored<'_> {
    /// Behind any links.
    pub fn key(&self) -> &Path {
        &self.key
    }

    /// Through the filter that it was stored with.
    ///
    /// # Errors
    /// If git lacks it, or the filter cannot be undone.
    pub fn content(&self) -> Result<Content> {
        let repository = &self.blob.repository;
        let smudging = &repository.filters.smudging;
        let filter = if smudging.is_empty() { None } else { self.filter_then()? };
        let content = match filter.filter(|filter| smudging.contains(filter)) {
            Some(filter) => self.smudged(&filter)?,
            None => repository.object(&self.blob.id, &self.name)?,
        };
        if content.bytes.starts_with(LFS_POINTER) {
            Err(Error::LfsPointer(self.name.clone()))
        } else {
            Ok(content)
        }
    }

    /// For content that makes no sense.
    ///
    /// # Errors
    /// If it may be behind a filter that was not undone.
    pub fn refuse_if_filtered(&self) -> Result<()> {
        let then = self.filter_then()?;
        if then
            .as_ref()
            .is_some_and(|filter| self.blob.repository.filters.smudging.contains(filter))
        {
            return Ok(());
        }
        then.or(self.filter_now()?).map_or(Ok(()), |filter| {
            Err(Error::FilterNotUndone { file: self.name.clone(), filter })
        })
    }

    fn path(&self) -> &Path {
        self.key.strip_prefix(&self.blob.repository.prefix).unwrap_or(&self.key)
    }

    fn smudged(&self, filter: &str) -> Result<Content> {
        if let Some(now) = self.filter_now()?.filter(|now| now != filter) {
            return Err(Error::FilterChanged { file: self.name.clone(), then: filter.into(), now });
        }
        let mut command = self.blob.repository.git.command();
        // Otherwise git gives the stored form if the filter fails.
        command.args(["-c", &format!("filter.{filter}.required=true")]);
        // The working tree may no longer have the attributes that name the filter.
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("attributes");
        std::fs::write(&file, format!("* filter={filter}\n"))?;
        command.arg("-c").arg(with_prefix("core.attributesFile=", &file));
        command
            .args(["cat-file", "--filters"])
            .arg(with_prefix("--path=", self.path()))
            .arg(&self.blob.id);
        let failure = |cause| Error::FilterFailed {
            file: self.name.clone(),
            filter: filter.into(),
            cause: Box::new(cause),
        };
        let bytes = output(&mut command).map_err(failure)?;
        Ok(Content { size: bytes.len() as u64, bytes })
    }

    /// By the attributes of the working tree.
    fn filter_now(&self) -> Result<Option<String>> {
        let mut command = self.blob.repository.git.command();
        read_filter(
            &mut &output(command.args(["check-attr", "-z", "filter", "--"]).arg(self.path()))?[..],
        )
    }

    /// By the attributes of its own commit.
    fn filter_then(&self) -> Result<Option<String>> {
        let repository = &self.blob.repository;
        let own = self
            .listing
            .attributes
            .iter()
            .filter(|(_, blob)| blob.repository.prefix == repository.prefix);
        let files = own
            .map(|(key, blob)| {
                (key.strip_prefix(&repository.prefix).unwrap_or(key).into(), blob.id.clone())
            })
            .collect();
        let read = |id: &str| Ok(repository.object(id, ".gitattributes")?.bytes);
        repository.filters.filter_of(&repository.git, files, read, self.path())
    }
}

impl std::fmt::Debug for Stored<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Stored").field(&self.name).finish()
    }
}
