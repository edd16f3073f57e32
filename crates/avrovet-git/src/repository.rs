//! One repository or submodule, and its objects. Nothing here changes it.

use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::error::{Error, Result};
use crate::filters::Filters;
use crate::process::{Batch, Git, lock};

/// A repository, or one of its submodules.
pub struct Repository {
    pub(crate) git: Git,
    /// For a submodule, its path from the top of the outermost repository.
    pub(crate) prefix: PathBuf,
    pub(crate) filters: Filters,
    objects: Mutex<Batch>,
    /// By id, the objects that were read ahead and not yet asked for.
    ahead: Mutex<HashMap<String, Content>>,
    /// No more than this is kept of one object.
    most_bytes: u64,
    submodules: Mutex<HashMap<PathBuf, Option<Arc<Self>>>>,
}

/// A file's content, or its start if it is very large.
#[derive(Debug)]
pub struct Content {
    /// As many as the repository was opened for.
    pub bytes: Vec<u8>,
    /// How many there are in all.
    pub size: u64,
}

impl Repository {
    /// The repository that holds `path`, which need not exist. Of each file it reads at most so many bytes.
    ///
    /// # Errors
    /// If there is none, or git cannot be run.
    pub fn around(path: &Path, most_bytes: u64) -> Result<Arc<Self>> {
        Self::open(Git::around(path)?, PathBuf::new(), most_bytes)
    }

    fn open(git: Git, prefix: PathBuf, most_bytes: u64) -> Result<Arc<Self>> {
        let objects = Mutex::new(Batch::start(git.command().args(["cat-file", "--batch"]))?);
        Ok(Arc::new(Self {
            filters: Filters::new(&git),
            git,
            prefix,
            objects,
            most_bytes,
            ahead: Mutex::default(),
            submodules: Mutex::default(),
        }))
    }

    /// The top of its working tree.
    pub fn root(&self) -> &Path {
        &self.git.root
    }

    /// The submodule at this path from its own top, if it is checked out or git has kept it.
    pub(crate) fn submodule(&self, path: &Path) -> Option<Arc<Self>> {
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
        let open = || Self::open(find()?, self.prefix.join(path), self.most_bytes).ok();
        lock(&self.submodules).entry(path.into()).or_insert_with(open).clone()
    }

    /// An object as git stores it. `name` is for messages.
    pub(crate) fn object(&self, id: &str, name: &str) -> Result<Content> {
        if let Some(content) = lock(&self.ahead).remove(id) {
            return Ok(content);
        }
        let content = self.read_object(lock(&self.objects).ask(format!("{id}\n").as_bytes())?)?;
        content.ok_or_else(|| Error::NoObject(name.into()))
    }

    /// Reads these objects in one go, which costs far less than waiting for each. One that cannot be
    /// read is left for [`Self::object`] to report.
    pub(crate) fn read_ahead(&self, ids: &[&str]) {
        const FEWEST: usize = 20;
        let mut ahead = lock(&self.ahead);
        let ids: Vec<&str> = ids.iter().copied().filter(|id| !ahead.contains_key(*id)).collect();
        if ids.len() < FEWEST {
            return;
        }
        let read_all = |answers: &mut std::io::BufReader<_>| {
            for id in &ids {
                ahead.extend(self.read_object(answers)?.map(|content| ((*id).into(), content)));
            }
            Ok(())
        };
        let batch = Batch::start(self.git.command().args(["cat-file", "--batch", "--buffer"]));
        _ = batch.and_then(|batch| batch.ask_last((ids.join("\n") + "\n").as_bytes(), read_all));
    }

    /// `None` if git lacks it.
    fn read_object(&self, answer: &mut impl BufRead) -> Result<Option<Content>> {
        let mut header = String::new();
        answer.read_line(&mut header)?;
        let Some(size) = header.trim().rsplit(' ').next().and_then(|size| size.parse::<u64>().ok())
        else {
            return Ok(None);
        };
        let mut bytes = vec![0; size.min(self.most_bytes) as usize];
        answer.read_exact(&mut bytes)?;
        // The rest, and the line's end.
        std::io::copy(&mut answer.take(size - bytes.len() as u64 + 1), &mut std::io::sink())?;
        Ok(Some(Content { bytes, size }))
    }
}

impl std::fmt::Debug for Repository {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Repository").field(&self.git.root).finish()
    }
}
