//! The changelog of one subject.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use avrovet_core::{History, Log};
use avrovet_registry::Registry;

use super::Released;
use super::versioned::{self, Scope};
use crate::Project;
use crate::error::{Error, Hint, advised};
use crate::files::{self, File, Pair};
use crate::git::{Baseline, Reach, Revisions, Timeline};

/// Whose changes to list. Start from [`LogRequest::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LogRequest {
    /// The subject's file. A registry or a history file needs none.
    pub file: Option<PathBuf>,
    /// The subject's name, in place of the one that the settings or its file give it.
    pub subject: Option<String>,
    /// Where its versions are: in git, a registry, a history file or versioned files.
    pub released: Released,
    /// The one field or type to follow, such as `Order.total`.
    pub path: Option<String>,
}

impl LogRequest {
    /// For all changes. It needs a file or a subject too, unless the versions are in a history file.
    pub fn new(released: Released) -> Self {
        Self { file: None, subject: None, released, path: None }
    }
}

impl Project {
    /// Lists what each released version of a subject changed.
    ///
    /// # Errors
    /// If its versions cannot be read, it has none, or none has the path.
    pub fn log(&self, request: &LogRequest) -> Result<Log, Error> {
        let (name, history) = self.history_to_log(request).map_err(Error::from_chain)?;
        Ok(Log::new(request.subject.clone().unwrap_or(name), &history, request.path.as_deref())?)
    }

    fn history_to_log(&self, request: &LogRequest) -> Result<(String, History)> {
        let file =
            || request.file.as_deref().context("there is nothing to list; name a schema's file");
        let (name, history) = match &request.released {
            Released::Registry(access, _) => {
                let name = match (&request.subject, &request.file) {
                    (Some(subject), _) => subject.clone(),
                    (None, Some(file)) => self.config.subject_name(&self.one_schema(file)?.0),
                    (None, None) => {
                        return Err(advised("a registry has many subjects", Hint::NameSubject));
                    }
                };
                let history = Registry::new(access)?.history(&name)?;
                (name, history)
            }
            Released::History(path, arrays) => {
                let File { name, raw } = self.files.require(path)?;
                let mut history = History::new();
                history.read(&raw.into_source(&name), &self.shared(), *arrays)?;
                (
                    request
                        .file
                        .as_ref()
                        .unwrap_or(path)
                        .file_stem()
                        .unwrap_or_default()
                        .to_string_lossy()
                        .into(),
                    history,
                )
            }
            Released::Git(revisions) => self.history_in_git(file()?, revisions)?,
            Released::VersionedFiles => {
                let path = self.versioned_file(file()?)?;
                let tree = self.nonempty_tree(&Scope::new(self, &[path.into()]).paths)?;
                versioned::whole_history(self, path, None, &tree, BTreeMap::new())?
            }
            Released::Nothing | Released::Files(_) => {
                return Err(advised("a log needs a history", Hint::NameReleased));
            }
        };
        if history.is_empty() {
            bail!("`{name}` has no released version that can be parsed");
        }
        Ok((name, history))
    }

    fn versioned_file<'a>(&self, path: &'a Path) -> Result<&'a Path> {
        if self.config.version_of(&files::absolute(path)).is_none() {
            return Err(advised(
                format!("it is not known where the versions of {} are", path.display()),
                Hint::NameReleased,
            ));
        }
        Ok(path)
    }

    fn history_in_git(&self, path: &Path, revisions: &Revisions) -> Result<(String, History)> {
        if path.is_dir() {
            bail!("{} is a folder; a log is that of one schema's file", path.display());
        }
        if self.versioned_file(path).is_ok() {
            let baseline = Baseline::new(
                self,
                &*self.files,
                &Scope::new(self, &[path.into()]).paths,
                revisions,
            )?;
            let (old, new) = baseline.trees()?;
            return versioned::whole_history(self, path, Some(&old), &new, baseline.file_pasts()?);
        }
        let baseline = Baseline::new(self, &*self.files, &[path.into()], revisions)?;
        let (old, new) = baseline.trees()?;
        let mut pairs = files::pair(&old, &new, self.type_name(), &baseline.renames()?)?;
        if pairs.iter().any(|pair| !pair.is_messages()) {
            pairs.retain(|pair| !pair.is_messages());
        }
        let [Pair { old, new, .. }] = &pairs[..] else {
            let names = pairs
                .iter()
                .filter_map(|pair| pair.new.as_ref()?.1.declared.type_name().map(String::from));
            return Err(advised(
                format!("{} has {} schemas", path.display(), pairs.len()),
                Hint::ChooseType(names.take(12).collect()),
            ));
        };
        let (file, released) = old.as_ref().or(new.as_ref()).context("the file has no schema")?;
        let name = self.config.subject_name(new.as_ref().map_or(released, |(_, now)| now));
        let mut timeline = Timeline::new(
            name.clone(),
            file,
            released,
            old.as_ref().map(|_| released),
            Reach::Changes,
        );
        baseline.follow(vec![&mut timeline])?;
        let mut history = timeline.history()?;
        if old
            .as_ref()
            .zip(new.as_ref())
            .is_some_and(|((_, old), (_, new))| !old.declared.has_texts_of(&new.declared))
        {
            history.note(format!(
                "{} has changed since `{}`, and that is not listed.",
                path.display(),
                revisions.revision
            ));
        }
        Ok((name, history))
    }
}
