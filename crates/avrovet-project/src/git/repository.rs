//! One repository or submodule, and its objects. Nothing here changes it.

use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

use super::filters::Filters;
use super::process::{Batch, Git};
use crate::files::{self, Raw};

pub(super) struct Repository {
    pub(super) git: Git,
    /// For a submodule, its path from the top of the outermost repository.
    pub(super) prefix: PathBuf,
    pub(super) filters: Filters,
    objects: Mutex<Batch>,
    submodules: Mutex<HashMap<PathBuf, Option<Arc<Self>>>>,
}

/// What the lock guards is a cache or a process, and a panic elsewhere ends the run anyway.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Repository {
    /// The repository that holds `path`, which need not exist.
    pub(super) fn around(path: &Path) -> Result<Arc<Self>> {
        Self::open(Git::around(path)?, PathBuf::new())
    }

    fn open(git: Git, prefix: PathBuf) -> Result<Arc<Self>> {
        let objects = Mutex::new(Batch::start(git.command().args(["cat-file", "--batch"]))?);
        Ok(Arc::new(Self {
            filters: Filters::new(&git),
            git,
            prefix,
            objects,
            submodules: Mutex::default(),
        }))
    }

    pub(super) fn root(&self) -> &Path {
        &self.git.root
    }

    /// The submodule at this path from its own top, if it is checked out or git has kept it.
    pub(super) fn submodule(&self, path: &Path) -> Option<Arc<Self>> {
        let find = || {
            let root = self.root().join(path);
            if root.join(".git").exists() {
                return Some(Git { root, git_dir: None });
            }
            let kept = self
                .root()
                .join(self.git.line(["rev-parse", "--git-path", "modules"]).ok()?)
                .join(path);
            kept.join("HEAD")
                .is_file()
                .then(|| Git { root: self.root().into(), git_dir: Some(kept) })
        };
        let open = || Self::open(find()?, self.prefix.join(path)).ok();
        lock(&self.submodules).entry(path.into()).or_insert_with(open).clone()
    }

    /// An object as git stores it. `name` is for messages.
    pub(super) fn object(&self, id: &str, name: &str) -> Result<Raw> {
        let mut objects = lock(&self.objects);
        let answer = objects.ask(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        answer.read_line(&mut header)?;
        let size = header.trim().rsplit(' ').next().and_then(|size| size.parse().ok());
        let size = size.with_context(|| {
            format!("git lacks the content of {name}; run `git fetch --refetch`")
        })?;
        let mut content = answer.by_ref().take(size);
        let raw = files::read_from(&mut content, size, name);
        std::io::copy(&mut content, &mut std::io::sink())?;
        answer.read_exact(&mut [0])?;
        raw
    }
}
