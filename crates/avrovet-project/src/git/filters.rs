//! Files that git stores in another form, as LFS and git-crypt do.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::listing::{Blob, Listing};
use super::process::{Batch, Git, output};
use super::repository::lock;
use crate::files::{self, Raw};

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// The content filters of one repository.
pub(super) struct Filters {
    /// Those that this machine can undo.
    smudging: HashSet<String>,
    /// For the `.gitattributes` files that were last asked about.
    attributes: Mutex<Option<Attributes>>,
}

/// Git reads attributes only from a working tree, so those of a commit are laid out as one.
struct Attributes {
    files: Vec<(PathBuf, String)>,
    process: Batch,
    _folder: TempDir,
}

impl Filters {
    pub(super) fn new(git: &Git) -> Self {
        let settings =
            git.line(["config", "--name-only", "--get-regexp", r"^filter\..*\.(smudge|process)$"]);
        let name =
            |setting: &str| Some(setting.strip_prefix("filter.")?.rsplit_once('.')?.0.to_owned());
        Self {
            smudging: settings.unwrap_or_default().lines().filter_map(name).collect(),
            attributes: Mutex::default(),
        }
    }
}

/// One blob of a listing, and the way from it to the file that a checkout would write.
pub(super) struct Checkout<'a> {
    pub(super) listing: &'a Listing,
    pub(super) key: &'a Path,
    pub(super) blob: &'a Blob,
    /// For messages.
    pub(super) name: &'a str,
}

impl Checkout<'_> {
    pub(super) fn content(&self) -> Result<Raw> {
        let repository = &self.blob.repository;
        let smudging = &repository.filters.smudging;
        let filter = if smudging.is_empty() { None } else { self.filter_then()? };
        let raw = match filter.filter(|filter| smudging.contains(filter)) {
            Some(filter) => self.smudged(&filter)?,
            None => repository.object(&self.blob.id, self.name)?,
        };
        if matches!(&raw, Raw::Bytes(bytes) if bytes.starts_with(LFS_POINTER)) {
            bail!(
                "{} is only a pointer to a file in Git LFS; run `git lfs install`, and unset GIT_LFS_SKIP_SMUDGE",
                self.name
            );
        }
        Ok(raw)
    }

    /// For content that is no schema: it may well be one behind a filter that was not undone.
    pub(super) fn refuse_if_filtered(&self) -> Result<()> {
        let then = self.filter_then()?;
        if then
            .as_ref()
            .is_some_and(|filter| self.blob.repository.filters.smudging.contains(filter))
        {
            return Ok(());
        }
        match then.or(self.filter_now()?) {
            None => Ok(()),
            Some(filter) => bail!(
                "{} is no schema as git stores it, and the filter `{filter}` was not undone; set up that filter here, and commit the `.gitattributes` that names it",
                self.name
            ),
        }
    }

    fn path(&self) -> &Path {
        self.key.strip_prefix(&self.blob.repository.prefix).unwrap_or(self.key)
    }

    fn smudged(&self, filter: &str) -> Result<Raw> {
        let mut command = self.blob.repository.git.command();
        // Otherwise git gives the stored form if the filter fails.
        command.args(["-c", &format!("filter.{filter}.required=true")]);
        let folder = tempfile::tempdir()?;
        if let Some(now) = self.filter_now()?.filter(|now| now != filter) {
            bail!(
                "{} was stored through the filter `{filter}`, but git would now read it through `{now}`",
                self.name
            );
        }
        // The working tree may no longer have the attributes that name the filter.
        let file = folder.path().join("attributes");
        std::fs::write(&file, format!("* filter={filter}\n"))?;
        command.arg("-c").arg(with_prefix("core.attributesFile=", &file));
        command
            .args(["cat-file", "--filters"])
            .arg(with_prefix("--path=", self.path()))
            .arg(&self.blob.id);
        let bytes = output(&mut command)
            .with_context(|| format!("cannot read {} through the filter `{filter}`", self.name))?;
        files::read_from(&bytes[..], bytes.len() as u64, self.name)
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
        let files: Vec<(PathBuf, String)> =
            own.map(|(key, blob)| (key.clone(), blob.id.clone())).collect();
        let mut known = lock(&repository.filters.attributes);
        let attributes = match known.take().filter(|known| known.files == files) {
            Some(same) => known.insert(same),
            None => known.insert(self.lay_out(files)?),
        };
        let request = [self.path().as_os_str().as_encoded_bytes(), b"\0"].concat();
        read_filter(attributes.process.ask(&request)?)
    }

    fn lay_out(&self, files: Vec<(PathBuf, String)>) -> Result<Attributes> {
        let repository = &self.blob.repository;
        let folder = tempfile::tempdir()?;
        for (key, id) in &files {
            let copy = folder.path().join(key.strip_prefix(&repository.prefix)?);
            std::fs::create_dir_all(copy.parent().unwrap_or(folder.path()))?;
            if let Raw::Bytes(bytes) = repository.object(id, &key.to_string_lossy())? {
                std::fs::write(copy, bytes)?;
            }
        }
        let git_dir = repository.git.line(["rev-parse", "--absolute-git-dir"])?;
        let mut command =
            Git { root: folder.path().into(), git_dir: Some(git_dir.into()) }.command();
        command.env("GIT_INDEX_FILE", folder.path().join("no-index"));
        let process = Batch::start(command.args(["check-attr", "-z", "--stdin", "filter"]))?;
        Ok(Attributes { files, process, _folder: folder })
    }
}

fn with_prefix(prefix: &str, path: &Path) -> OsString {
    [prefix.as_ref(), path.as_os_str()].into_iter().collect()
}

/// `check-attr` answers with the path, the attribute and its value.
fn read_filter(answer: &mut impl BufRead) -> Result<Option<String>> {
    let mut fields = answer.split(0);
    let value =
        String::from_utf8(fields.nth(2).context("git did not say which filter a file has")??)?;
    Ok(Some(value).filter(|value| !matches!(value.as_str(), "unspecified" | "unset" | "set")))
}
