//! The keywords of a call, as the libraries' requests.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use avrovet_core::{AliasPolicy, ArrayReading, LogicalPolicy, Mode, Reader, Severity, Target};
use avrovet_project::{CheckRequest, ConfigFile, Data, Event, Options, Released, Revisions};
use avrovet_registry::CheckOptions;
use serde::Deserialize;

use crate::credentials::Credentials;
use crate::failure::Failure;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Request {
    pub(crate) schema: PathBuf,
    /// The schemas that were given as values, under the names that stand for them.
    texts: BTreeMap<PathBuf, String>,
    pub(crate) against: Option<Vec<PathBuf>>,
    history: Option<PathBuf>,
    git: Option<String>,
    registry: Option<String>,
    pub(crate) credentials: Credentials,
    subject: Option<String>,
    mode: Option<Mode>,
    pub(crate) target: Option<Target>,
    pub(crate) readers: Option<Vec<Reader>>,
    consumers: BTreeMap<String, PathBuf>,
    renames: Vec<String>,
    aliases: Option<AliasPolicy>,
    logical_types: Option<LogicalPolicy>,
    fail_on: Option<Severity>,
    refs: Vec<PathBuf>,
    old_refs: Vec<PathBuf>,
    type_name: Option<String>,
    config: Option<Config>,
    data: Option<Vec<PathBuf>>,
    show_values: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`config` is a path, or False")]
enum Config {
    IsUsed(bool),
    At(PathBuf),
}

impl Request {
    pub(crate) fn parse(json: &str) -> Result<Self, Failure> {
        // By way of a value, since a line and a column in this JSON would mean nothing to the caller.
        let request: Self = serde_json::from_str(json)
            .and_then(serde_json::from_value)
            .map_err(|error| Failure::usage(error.to_string()))?;
        if request.readers.as_ref().is_some_and(Vec::is_empty) {
            return Err(Failure::usage("`readers` is empty; name at least one, such as `java`"));
        }
        Ok(request)
    }

    pub(crate) fn options(&self, notes: Sender<String>) -> Options {
        let mut options = Options::default();
        options.config = match &self.config {
            Some(Config::At(path)) => ConfigFile::At(path.clone()),
            Some(Config::IsUsed(false)) => ConfigFile::None,
            Some(Config::IsUsed(true)) | None => ConfigFile::Nearest,
        };
        options.refs.clone_from(&self.refs);
        options.type_name.clone_from(&self.type_name);
        options.unsaved.clone_from(&self.texts);
        options.listener = Some(Arc::new(move |event| {
            if let Event::Note { text, .. } = event {
                drop(notes.send(text));
            }
        }));
        options
    }

    pub(crate) fn check(&self) -> Result<CheckRequest, Failure> {
        let mut request = CheckRequest::new([&self.schema], self.released()?);
        request.subject.clone_from(&self.subject);
        request.released_refs.clone_from(&self.old_refs);
        request.policy.mode = self.mode;
        request.policy.target = self.target;
        request.policy.readers.clone_from(&self.readers);
        request.consumers = self.consumers.clone().into_iter().collect();
        request.policy.renames = self
            .renames
            .iter()
            .map(|text| text.parse())
            .collect::<Result<_, avrovet_core::Error>>()?;
        request.policy.aliases = self.aliases;
        request.policy.logical_types = self.logical_types;
        request.policy.fail_on = self.fail_on;
        request.data = self.data.clone().map(Data::Files);
        request.shows_values = self.show_values;
        Ok(request)
    }

    fn released(&self) -> Result<Released, Failure> {
        let given = [
            self.against.clone().map(Released::Files),
            self.history.clone().map(|file| Released::History(file, ArrayReading::default())),
            self.git.as_ref().map(|revision| Released::Git(Revisions::new(revision))),
            self.registry
                .as_deref()
                .map(|url| self.credentials.clone().access(url))
                .map(|access| Released::Registry(Box::new(access), CheckOptions::default())),
        ];
        let mut given = given.into_iter().flatten();
        match (given.next(), given.next()) {
            (released, None) => Ok(released.unwrap_or(Released::VersionedFiles)),
            _ => Err(Failure::usage("give only one of `against`, `history`, `git` and `registry`")),
        }
    }
}
