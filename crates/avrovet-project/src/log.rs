//! The changelog of one subject.

use std::path::PathBuf;

use avrovet_core::{History, Log};
use avrovet_registry::Registry;
use avrovet_subjects::{Baselines, Job, Request, Run};

use crate::against_git::Sides;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::request::Released;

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
    pub fn log(&self, request: &LogRequest) -> std::result::Result<Log, Error> {
        let (name, history) = self.history_to_log(request)?;
        Ok(Log::new(request.subject.clone().unwrap_or(name), &history, request.path.as_deref())?)
    }

    fn history_to_log(&self, request: &LogRequest) -> Result<(String, History)> {
        let view = self.view(&request.file);
        let mut terms = Request::default();
        terms.baselines = Baselines::None;
        let file = || match request.file.as_ref().map(|file| view.disk.absolute(file)) {
            Some(folder) if folder.is_dir() => Err(Error::LogOfFolder(view.files().name(&folder))),
            Some(file) => Ok(vec![file]),
            None => Err(Error::NothingToList),
        };
        match &request.released {
            Released::Registry(access, _) => {
                let name = match (&request.subject, &request.file) {
                    (Some(subject), _) => subject.clone(),
                    (None, Some(file)) => self.one_schema(file)?.0.subject().name().into(),
                    (None, None) => return Err(Error::SubjectNotNamed),
                };
                let history = Registry::new(access)?.history(&name)?;
                Ok((name, history))
            }
            Released::History(path, arrays) => {
                // Only its settings and refs are wanted.
                let path = view.disk.absolute(path);
                let snapshot = view.snapshot_of(std::slice::from_ref(&path))?;
                let history = Run::new(&snapshot, &Job::Check, &terms)?
                    .versions_in_history(view.files().require(&path)?, *arrays)?;
                let stem = request.file.as_ref().unwrap_or(&path).file_stem().unwrap_or_default();
                Ok((stem.to_string_lossy().into(), history))
            }
            Released::Git(revisions) => {
                let Sides { proposal, mut released, .. } =
                    view.sides(file()?, revisions, &terms)?;
                Ok(Run::new(&proposal, &Job::Check, &terms)?
                    .versions_in_snapshots(&mut released)?)
            }
            Released::VersionedFiles => {
                Ok(Run::new(&view.snapshot_of(&file()?)?, &Job::Check, &terms)?
                    .versions_in_files()?)
            }
            Released::Nothing | Released::Files(_) => Err(Error::NeedsReleased("a log")),
        }
    }
}
