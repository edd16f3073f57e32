//! One repository or submodule, and its objects. Nothing here changes it.

use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow};

use super::filters::Filters;
use super::process::{Batch, Git};
use crate::files::{self, Raw};

pub(super) struct Repository {
    pub(super) git: Git,
    /// For a submodule, its path from the top of the outermost repository.
    pub(super) prefix: PathBuf,
    pub(super) filters: Filters,
    objects: Mutex<Batch>,
    /// By id, the objects that were read ahead and not yet asked for.
    ahead: Mutex<HashMap<String, Raw>>,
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
            ahead: Mutex::default(),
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
        if let Some(raw) = lock(&self.ahead).remove(id) {
            return Ok(raw);
        }
        read_object(lock(&self.objects).ask(format!("{id}\n").as_bytes())?, name)?
    }

    /// Reads these objects in one go, which costs far less than waiting for each. One that cannot be
    /// read is left for [`Self::object`] to report.
    pub(super) fn read_ahead(&self, ids: &[&str]) -> Result<()> {
        const FEWEST: usize = 20;
        if ids.len() < FEWEST {
            return Ok(());
        }
        let batch = Batch::start(self.git.command().args(["cat-file", "--batch", "--buffer"]))?;
        let mut ahead = lock(&self.ahead);
        batch.ask_last((ids.join("\n") + "\n").as_bytes(), |answers| {
            for id in ids {
                if let Ok(raw) = read_object(answers, id)? {
                    ahead.insert((*id).into(), raw);
                }
            }
            Ok(())
        })
    }
}

/// After the inner error, the next answer can still be read.
fn read_object(answer: &mut impl BufRead, name: &str) -> Result<Result<Raw>> {
    let mut header = String::new();
    answer.read_line(&mut header)?;
    let Some(size) = header.trim().rsplit(' ').next().and_then(|size| size.parse().ok()) else {
        return Ok(Err(anyhow!("git lacks the content of {name}; run `git fetch --refetch`")));
    };
    let mut content = answer.by_ref().take(size);
    let raw = files::read_from(&mut content, size, name);
    if content.limit() > 0 {
        std::io::copy(&mut content, &mut std::io::sink())?;
    }
    answer.read_exact(&mut [0])?;
    Ok(raw)
}
