//! Files that git stores in another form, as LFS and git-crypt do.

use std::collections::HashSet;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::TempDir;

use crate::error::Result;
use crate::process::{Batch, Git, lock};

/// The content filters of one repository.
pub(crate) struct Filters {
    /// Those that this machine can undo.
    pub(crate) smudging: HashSet<String>,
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
    pub(crate) fn new(git: &Git) -> Self {
        let settings =
            git.line(["config", "--name-only", "--get-regexp", r"^filter\..*\.(smudge|process)$"]);
        let name =
            |setting: &str| Some(setting.strip_prefix("filter.")?.rsplit_once('.')?.0.to_owned());
        Self {
            smudging: settings.unwrap_or_default().lines().filter_map(name).collect(),
            attributes: Mutex::default(),
        }
    }

    /// The filter of `path` under these `.gitattributes`, each a path and the id that `read` takes.
    pub(crate) fn filter_of(
        &self,
        git: &Git,
        files: Vec<(PathBuf, String)>,
        read: impl Fn(&str) -> Result<Vec<u8>>,
        path: &Path,
    ) -> Result<Option<String>> {
        let mut known = lock(&self.attributes);
        let attributes = match known.take().filter(|known| known.files == files) {
            Some(same) => known.insert(same),
            None => known.insert(Attributes::lay_out(git, files, read)?),
        };
        let request = [path.as_os_str().as_encoded_bytes(), b"\0"].concat();
        read_filter(attributes.process.ask(&request)?)
    }
}

impl Attributes {
    fn lay_out(
        git: &Git,
        files: Vec<(PathBuf, String)>,
        read: impl Fn(&str) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        for (path, id) in &files {
            let copy = folder.path().join(path);
            std::fs::create_dir_all(copy.parent().unwrap_or(folder.path()))?;
            std::fs::write(copy, read(id)?)?;
        }
        let git_dir = git.line(["rev-parse", "--absolute-git-dir"])?;
        let mut command =
            Git { root: folder.path().into(), git_dir: Some(git_dir.into()) }.command();
        command.env("GIT_INDEX_FILE", folder.path().join("no-index"));
        let process = Batch::start(command.args(["check-attr", "-z", "--stdin", "filter"]))?;
        Ok(Self { files, process, _folder: folder })
    }
}

/// `check-attr` answers with the path, the attribute and its value.
pub(crate) fn read_filter(answer: &mut impl BufRead) -> Result<Option<String>> {
    let value = answer
        .split(0)
        .nth(2)
        .ok_or_else(|| io::Error::other("it did not say which filter a file has"))??;
    let value = String::from_utf8_lossy(&value).into_owned();
    Ok(Some(value).filter(|value| !matches!(value.as_str(), "unspecified" | "unset" | "set")))
}
