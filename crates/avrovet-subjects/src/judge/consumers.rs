//! The consumers of each subject, with their schemas read.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use avrovet_core::{Consumer, Schema};
use foldhash::HashMap;

use crate::error::{Error, Result};
use crate::files::Files;
use crate::find::{Area, Member, Scope, Search, Snapshot};
use crate::settings::Config;

/// A consumer that a request brings, with the file of its schema. It wins over one of its name in the settings.
#[derive(Clone, Debug)]
pub struct GivenConsumer {
    /// Without its schema.
    pub consumer: Consumer,
    /// An absolute path.
    pub schema: PathBuf,
}

type FilesAt = dyn Fn(&str, &Path) -> Option<Arc<dyn Files>> + Send + Sync;

/// For a revision's name and a file, the files of that file's repository as they were then.
#[derive(Clone)]
pub struct FilesAtRevision(pub Arc<FilesAt>);

impl std::fmt::Debug for FilesAtRevision {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("FilesAtRevision")
    }
}

/// By revision, if any, and by file.
type Read = HashMap<(Option<String>, PathBuf), Result<Vec<Member>>>;

#[derive(Debug)]
pub(super) struct Consumers<'a> {
    snapshot: &'a Snapshot,
    given: &'a [GivenConsumer],
    revisions: Option<&'a FilesAtRevision>,
    read: Mutex<Read>,
}

impl<'a> Consumers<'a> {
    pub(super) fn new(
        snapshot: &'a Snapshot,
        given: &'a [GivenConsumer],
        revisions: Option<&'a FilesAtRevision>,
    ) -> Self {
        Self { snapshot, given, revisions, read: Mutex::default() }
    }

    /// Those that any settings of the run declare for it. `member` is its schema, if a file has that.
    pub(super) fn of(
        &self,
        subject: &str,
        own_settings: &Config,
        member: Option<&Member>,
    ) -> Vec<Consumer> {
        let type_name = || member.and_then(Member::short_name);
        let on_file = |consumer: &Consumer, path: &Path| match self.schema(None, path, type_name())
        {
            Ok(schema) => consumer.clone().on_schema(schema),
            Err(error) => consumer.clone().unread(first_line(&error)),
        };
        let others = self
            .snapshot
            .configs()
            .iter()
            .map(AsRef::as_ref)
            .filter(|other| !std::ptr::eq(*other, own_settings));
        let entries = [own_settings].into_iter().chain(others).flat_map(|config| &config.consumers);
        let is_replaced = |name: &str| self.given.iter().any(|given| given.consumer.name() == name);
        let declared =
            entries.filter(|entry| entry.reads(subject) && !is_replaced(entry.consumer.name()));
        let declared = declared.map(|entry| match (&entry.schema, &entry.version) {
            (Some(path), _) => on_file(&entry.consumer, path),
            (None, Some(version)) => {
                let at_revision = member
                    .and_then(|member| self.schema(Some(version), member.path(), type_name()).ok());
                entry.consumer.clone().on_version(version, at_revision)
            }
            (None, None) => entry.consumer.clone(),
        });
        declared
            .chain(self.given.iter().map(|given| on_file(&given.consumer, &given.schema)))
            .collect()
    }

    /// Of a file with several, the one with the subject's type.
    fn schema(
        &self,
        revision: Option<&str>,
        path: &Path,
        type_name: Option<&str>,
    ) -> Result<Schema> {
        let key = (revision.map(String::from), path.to_path_buf());
        let read = || self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let known = read().get(&key).cloned();
        let members = known.unwrap_or_else(|| self.members(revision, path));
        read().insert(key, members.clone());
        let members = members?;
        let subjects: Vec<&Member> = members.iter().filter(|member| member.is_subject).collect();
        let namesake =
            members.iter().find(|member| type_name.is_some() && member.short_name() == type_name);
        let place = || self.snapshot.scope.files.name(path);
        match (namesake, &subjects[..]) {
            (Some(only), _) | (None, &[only]) => Ok(only.declared.schema()?),
            (None, []) => Err(Error::NoSchemaInFiles(place())),
            (None, all) => {
                Err(Error::SeveralSchemas { place: place(), count: all.len(), names: Vec::new() })
            }
        }
    }

    /// A type that the file lacks is looked for in its folder, and then in the whole project.
    fn members(&self, revision: Option<&str>, path: &Path) -> Result<Vec<Member>> {
        let scope = &self.snapshot.scope;
        let files = match revision {
            Some(revision) => self.revisions.and_then(|files_at| files_at.0(revision, path)),
            None => Some(Arc::clone(&scope.files)),
        };
        let files = files.ok_or_else(|| Error::NoSuchFile(scope.files.name(path)))?;
        files.require(path)?;
        let find = |area: Area| {
            let search = Search {
                paths: vec![path.into()],
                refs: scope.search.refs.clone(),
                area,
                ..Search::default()
            };
            Snapshot::find(Scope::new(Arc::clone(&files), Arc::clone(&scope.settings), search)?)
        };
        let mut snapshot = find(Area::Paths)?;
        for folder in [path.parent().map(Path::to_path_buf), scope.config_of(path)?.root.clone()]
            .into_iter()
            .flatten()
        {
            if snapshot.named_file_lacks_types() {
                snapshot = find(Area::Folders(vec![folder]))?;
            }
        }
        Ok(snapshot.asked().filter(|member| !member.is_messages()).cloned().collect())
    }
}

fn first_line(error: &Error) -> String {
    error.to_string().lines().next().unwrap_or_default().into()
}

/// The consumers of these settings whose subject is none of `names`, and none elsewhere under the settings.
pub(super) fn strays(
    snapshot: &Snapshot,
    config: &Config,
    names: &[&str],
    is_covered: bool,
) -> Result<Vec<(Consumer, String)>> {
    let mut strays: Vec<_> = config
        .consumers
        .iter()
        .filter(|entry| !names.iter().any(|name| entry.reads(name)))
        .collect();
    if let Some(root) = config.root.as_ref().filter(|_| !strays.is_empty() && !is_covered) {
        let scope = &snapshot.scope;
        let search = Search {
            paths: vec![root.clone()],
            refs: scope.search.refs.clone(),
            ..Search::default()
        };
        let whole = Snapshot::find(Scope::new(
            Arc::clone(&scope.files),
            Arc::clone(&scope.settings),
            search,
        )?)?;
        strays.retain(|entry| !whole.subjects().any(|member| entry.reads(&member.name)));
    }
    Ok(strays.into_iter().map(|entry| (entry.consumer.clone(), entry.subject.clone())).collect())
}
