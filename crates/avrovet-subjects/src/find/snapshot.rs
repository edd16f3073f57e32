//! The proposal: the schemas that a search finds, and an account of those that it leaves out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_core::{LeftOut, Reason, Schema, Source};
use foldhash::HashSet;

use super::catalog::Catalog;
use super::member::Member;
use super::reader::{Reader, Substitutes};
use super::schema_file::{SchemaFile, Standing};
use super::scope::{Role, Scope};
use crate::error::{Error, Result};
use crate::files::{Files, Kind, has_extension, is_schema_path};
use crate::settings::Config;

/// The schema files of one source, under their settings.
pub struct Snapshot {
    pub(crate) scope: Scope,
    pub(crate) catalog: Catalog,
    /// Of all its files, in order.
    pub(crate) members: Vec<Member>,
    pub(crate) left_out: Vec<LeftOut>,
    /// Every file that the search has met, schema or not.
    pub(crate) met: Vec<PathBuf>,
    configs: Vec<Arc<Config>>,
}

impl Snapshot {
    /// # Errors
    /// If a file that is asked about or among the refs cannot be read, or its settings are not valid.
    pub fn find(mut scope: Scope) -> Result<Self> {
        let met = scope.reader().search()?;
        scope.add_refs_of(&met);
        let mut paths = met.clone();
        for own in &scope.refs {
            if scope.files.kind(own) == Kind::Absent {
                return Err(Error::NoSuchFile(scope.files.name(own)));
            }
            paths.extend(
                scope.reader().at(own)?.into_iter().filter(|path| met.binary_search(path).is_err()),
            );
        }
        let mut catalog = Catalog::default();
        catalog.read(scope.reader(), &paths, None);
        let mut left_out = Vec::new();
        for path in &paths {
            let role = match scope.role(path) {
                Err(error) if scope.is_asked(path) => return Err(error),
                Err(_) => continue,
                Ok(role) => role,
            };
            if matches!(role, Role::Asked | Role::Ref(_)) && !catalog.files.contains_key(path) {
                return Err(catalog
                    .unread
                    .remove(path)
                    .unwrap_or_else(|| Error::NoSuchFile(scope.files.name(path))));
            }
            if let Role::Ref(Some(own)) | Role::LeftOut(own) = role {
                left_out.push(own);
            }
        }
        let members = catalog.members();
        let with_subjects: HashSet<&Path> =
            members.iter().filter(|member| member.is_subject).map(Member::path).collect();
        let is_empty = |file: &&Arc<SchemaFile>| {
            file.standing == Standing::Asked && !with_subjects.contains(&*file.path)
        };
        left_out.extend(
            catalog
                .files
                .values()
                .filter(is_empty)
                .map(|file| LeftOut::new(file.name(), Reason::NoType)),
        );
        left_out.dedup();
        Ok(Self { configs: scope.configs(&met)?, scope, catalog, members, left_out, met })
    }

    /// What each path is to it.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// The subjects of the files that are asked about, with their protocols' messages.
    pub fn subjects(&self) -> impl Iterator<Item = &Member> {
        self.asked().filter(|member| member.is_subject)
    }

    pub(crate) fn asked(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.file.standing == Standing::Asked)
    }

    /// Whether a file that is asked about is one version of a subject.
    pub fn has_versions(&self) -> bool {
        self.subjects().any(|member| member.file.is_version())
    }

    /// Whether a schema in JSON that is named uses a type that no file at hand defines.
    pub fn named_file_lacks_types(&self) -> bool {
        let uses_unknown = |member: &Member| {
            let error = member.declared.schema().err();
            error
                .iter()
                .flat_map(avrovet_core::Error::findings)
                .any(|finding| finding.rule().id() == "unresolved-name")
        };
        self.subjects().any(|member| {
            self.scope.named.contains(member.path()) && member.is_json() && uses_unknown(member)
        })
    }

    /// Says which files that were not asked about give this schema a type, if any does.
    pub fn note_on_neighbours(&self, schema: impl FnOnce() -> Option<Schema>) -> Option<String> {
        let mut neighbours = self
            .catalog
            .files
            .values()
            .filter(|file| file.standing == Standing::Neighbour)
            .peekable();
        neighbours.peek()?;
        let schema = schema()?;
        let others: Vec<&str> = schema.sources()[1..].iter().map(Source::name).collect();
        neighbours.any(|file| others.contains(&file.name())).then(|| {
            format!(
                "{} takes types from other files: {}",
                schema.source().name(),
                others.join(", ")
            )
        })
    }

    /// Those that a request for this type chooses, or else all subjects.
    ///
    /// # Errors
    /// If there is none, or if one file has several types of that short name.
    pub(crate) fn chosen(&self) -> Result<Vec<Member>> {
        let type_name = self.type_name();
        let files: Vec<&Arc<SchemaFile>> =
            self.catalog.files.values().filter(|file| file.standing == Standing::Asked).collect();
        let chosen: Vec<Member> = match (type_name, &files[..]) {
            (None, _) => self.subjects().cloned().collect(),
            (Some(_), [only]) => vec![only_one(only, &self.catalog.members_of(only), type_name)?],
            (Some(wanted), _) => {
                // A file that cannot be read may have it.
                let is_chosen = |member: &&Member| {
                    member.is_called(wanted) || member.file.declarations.is_unreadable()
                };
                self.asked().filter(is_chosen).cloned().collect()
            }
        };
        match type_name {
            _ if !chosen.is_empty() => Ok(chosen),
            Some(wanted) if !files.is_empty() => Err(Error::NoFileHasType(wanted.into())),
            _ => Err(self.no_schema()),
        }
    }

    /// # Errors
    /// If nothing that is asked about is a schema.
    pub fn expect_schema(&self) -> Result<()> {
        self.chosen().map(drop)
    }

    /// The one schema that is asked about, for a job that takes just one.
    ///
    /// # Errors
    /// If there is none, or there are several.
    pub fn only_schema(&self) -> Result<Member> {
        let mut chosen = self.chosen()?;
        chosen.retain(|member| !member.is_messages());
        match <[Member; 1]>::try_from(chosen) {
            Ok([only]) => Ok(only),
            Err(none) if none.is_empty() => Err(self.no_schema()),
            Err(all) => Err(several(self.asked_names(), all.iter())),
        }
    }

    /// The settings that govern something that is asked about, each once.
    pub(crate) fn configs(&self) -> &[Arc<Config>] {
        &self.configs
    }

    pub(crate) fn type_name(&self) -> Option<&str> {
        self.scope.search.type_name.as_deref()
    }

    pub(crate) fn asked_names(&self) -> String {
        self.scope
            .search
            .paths
            .iter()
            .map(|path| self.scope.files.name(path))
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub(crate) fn no_schema(&self) -> Error {
        match self.scope.asked_folders().next() {
            Some(_) => Error::NoSchemaInFolders(self.asked_names()),
            None => Error::NoSchemaInFiles(self.asked_names()),
        }
    }

    /// The same search in a released snapshot. `vouched` are the released copies of shared types that the user gives.
    pub(crate) fn release(
        &self,
        files: &dyn Files,
        vouched: &[PathBuf],
    ) -> Result<(Catalog, Substitutes)> {
        let mut substitutes = Substitutes { vouched: vouched.to_vec(), unheld: HashSet::default() };
        let reader =
            Reader { scope: &self.scope, files, substitutes: Some(&Substitutes::default()) };
        let mut paths = reader.search()?;
        for own in &self.scope.refs {
            let held = reader.at(own)?;
            if !held.iter().any(|path| path == own || is_schema_path(path)) {
                substitutes.unheld.insert(own.clone());
            }
            paths.extend(held);
        }
        substitutes.unheld.extend(
            self.catalog
                .files
                .keys()
                .filter(|path| !files.covers(path) || !self.scope.files.covers(path))
                .cloned(),
        );
        paths.sort_unstable();
        paths.dedup();
        let mut catalog = Catalog::default();
        catalog.substitutes = self.substitutes(&substitutes)?;
        catalog.read(
            Reader { substitutes: Some(&substitutes), ..reader },
            &paths,
            Some(&self.catalog),
        );
        Ok((catalog, substitutes))
    }

    /// The files that the user vouches for, or else today's refs as stand-ins.
    pub(crate) fn substitutes(
        &self,
        Substitutes { vouched, unheld }: &Substitutes,
    ) -> Result<Vec<Arc<SchemaFile>>> {
        let reader = self.scope.reader();
        let mut files = Vec::new();
        for own in vouched {
            if reader.files.kind(own) == Kind::Absent {
                return Err(Error::NoSuchFile(reader.files.name(own)));
            }
            // A registry's answers are JSON.
            for path in reader
                .at(own)?
                .iter()
                .filter(|path| *path == own || is_schema_path(path) || has_extension(path, "json"))
            {
                files.extend(reader.read(path, Standing::Vouched, None)?);
            }
        }
        let is_needed = |file: &&Arc<SchemaFile>| {
            vouched.is_empty() && file.path.ancestors().any(|own| unheld.contains(own))
        };
        files.extend(
            self.catalog.files.values().filter(is_needed).map(|file| Arc::new(file.as_stand_in())),
        );
        Ok(files)
    }
}

/// The one schema among the members of a file. With `wanted`, IDL or a protocol gives that type.
pub(crate) fn only_one(
    file: &Arc<SchemaFile>,
    members: &[Member],
    wanted: Option<&str>,
) -> Result<Member> {
    let subjects = || members.iter().filter(|member| member.is_subject && !member.is_messages());
    let has_types = file.declarations.is_idl_or_protocol() && !file.declarations.is_unreadable();
    let found: Vec<Member> = match wanted.filter(|_| has_types) {
        Some(wanted) => {
            let exact = members.iter().find(|member| member.type_name() == Some(wanted));
            exact.map_or_else(
                || members.iter().filter(|member| member.is_called(wanted)).cloned().collect(),
                |exact| vec![exact.clone()],
            )
        }
        None => subjects().cloned().collect(),
    };
    match (&found[..], wanted) {
        ([only], _) => Ok(only.clone()),
        ([], None) => Err(Error::NoSchemaInFiles(file.name().into())),
        ([], Some(wanted)) => Err(Error::NoSuchType {
            file: file.name().into(),
            wanted: wanted.into(),
            subjects: type_names(subjects()),
        }),
        (all, _) => Err(several(file.name().into(), all.iter())),
    }
}

fn several<'a>(place: String, members: impl ExactSizeIterator<Item = &'a Member>) -> Error {
    Error::SeveralSchemas { place, count: members.len(), names: type_names(members) }
}

fn type_names<'a>(members: impl Iterator<Item = &'a Member>) -> Vec<String> {
    const LISTED: usize = 12;
    members.filter_map(Member::type_name).take(LISTED).map(String::from).collect()
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Snapshot").field(&self.scope).finish()
    }
}
