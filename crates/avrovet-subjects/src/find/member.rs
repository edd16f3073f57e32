//! One schema of a file, which is or may become a subject.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use avrovet_core::{Declared, Policy, SharedTypes, Subject};

use super::schema_file::{Family, SchemaFile};
use super::types::Types;
use crate::settings::{PolicyOverrides, VersionNumber};

/// All of a file in JSON, or a type or the messages of IDL or a protocol. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Member {
    pub(crate) file: Arc<SchemaFile>,
    pub(crate) declared: Declared,
    /// Of its subject.
    pub(crate) name: Arc<str>,
    /// Whether the settings give it that name. Otherwise the name is a guess.
    pub(crate) is_named: bool,
    /// If not, it is a type that another in its file uses, or an empty list of messages.
    pub(crate) is_subject: bool,
    /// Whether it is a subject only because the settings list it.
    is_added: bool,
    own_names: Arc<OnceLock<Vec<String>>>,
}

impl Member {
    /// The subjects of a file that takes its types from these others.
    pub fn subjects_of<'a>(
        file: &'a Arc<SchemaFile>,
        others: impl IntoIterator<Item = &'a SchemaFile>,
    ) -> Vec<Self> {
        let mut members = Self::all_of(
            file,
            &Types::new(file, others.into_iter().chain([&**file])).seen_by(file),
        );
        members.retain(|member| member.is_subject);
        members
    }

    /// Its subjects, then its other types, then its messages.
    pub(crate) fn all_of(file: &Arc<SchemaFile>, shared: &SharedTypes) -> Vec<Self> {
        let declarations = &file.declarations;
        let subjects = declarations.subjects(shared);
        let mut others = declarations.own_types();
        others.extend(file.wanted.iter().flat_map(|wanted| declarations.called(wanted, shared)));
        if !others.is_empty() {
            let mut names: foldhash::HashSet<String> =
                subjects.iter().filter_map(Declared::type_name).map(String::from).collect();
            others.retain(|other| other.type_name().is_some_and(|name| names.insert(name.into())));
        }
        let messages =
            declarations.message_list().map(|list| (list, declarations.messages().is_some()));
        let all = subjects
            .into_iter()
            .map(|own| (own, true))
            .chain(others.into_iter().map(|own| (own, false)))
            .chain(messages);
        let member = |(declared, is_subject): (Declared, bool)| {
            let added =
                declared.type_name().filter(|name| !is_subject && file.config.makes_subject(name));
            // The file's name stays that of the subject which it had.
            let stem = added.map_or_else(|| file.stem(), String::from);
            let is_added = added.is_some();
            Self { is_added, ..Self::new(file, declared, &stem, is_subject || is_added) }
        };
        all.map(member).collect()
    }

    fn new(file: &Arc<SchemaFile>, declared: Declared, stem: &str, is_subject: bool) -> Self {
        let by_settings = file.config.subject_name(&file.path, stem, &declared);
        Self {
            is_named: by_settings.is_some(),
            name: by_settings.unwrap_or_else(|| declared.subject_name(stem)).into(),
            file: Arc::clone(file),
            declared,
            is_subject,
            is_added: false,
            own_names: Arc::default(),
        }
    }

    /// The same, with other types around it.
    pub(crate) fn with_shared(&self, shared: &SharedTypes) -> Self {
        Self { declared: self.declared.clone().with_shared(shared), ..self.clone() }
    }

    /// The same, with its text held as what differs from that of its newer self, if that can be done.
    pub(crate) fn packed_beside(&self, newer: &Self) -> Option<Self> {
        let declared = self.declared.packed_beside(&newer.declared)?;
        let file = SchemaFile {
            declarations: declared.declarations().clone(),
            ..SchemaFile::clone(&self.file)
        };
        Some(Self { file: Arc::new(file), declared, ..self.clone() })
    }

    /// Its file.
    pub fn file(&self) -> &SchemaFile {
        &self.file
    }

    /// Its schema, as a part of its file.
    pub fn declared(&self) -> &Declared {
        &self.declared
    }

    /// Under the name that the settings or its file give it.
    pub fn subject(&self) -> Subject {
        Subject::of(&*self.name, self.declared.clone())
    }

    /// What its settings ask of it.
    pub fn policy(&self) -> Policy {
        self.file.config.policy(self.path(), &self.name, &PolicyOverrides::default())
    }

    pub(crate) fn path(&self) -> &Path {
        &self.file.path
    }

    pub(crate) fn is_messages(&self) -> bool {
        self.declared.is_messages()
    }

    pub(crate) fn is_json(&self) -> bool {
        !self.file.declarations.is_idl_or_protocol()
    }

    /// Whether it is the one subject of its file, messages apart.
    pub(crate) fn is_alone(&self) -> bool {
        self.is_subject && !self.is_added && self.declared.part_name().is_none()
    }

    /// The full name of the type that it defines.
    pub(crate) fn type_name(&self) -> Option<&str> {
        if self.is_json() {
            self.own_names().first().map(String::as_str)
        } else {
            self.declared.type_name()
        }
    }

    pub(crate) fn short_name(&self) -> Option<&str> {
        self.type_name()?.rsplit('.').next()
    }

    /// Whether its type has this full name, or this short name.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.type_name() == Some(name) || self.short_name() == Some(name)
    }

    /// The full name of its type, and then its aliases.
    pub(crate) fn own_names(&self) -> &[String] {
        self.own_names
            .get_or_init(|| if self.is_messages() { Vec::new() } else { self.declared.own_names() })
    }

    pub(crate) fn number(&self) -> Option<&VersionNumber> {
        self.file.version.as_ref().map(|version| &version.number)
    }

    /// `None` unless its file is one version of a subject.
    pub(crate) fn family(&self) -> Option<Family> {
        self.file.family()
    }

    /// What tells it from all other members of its snapshot.
    pub(crate) fn key(&self) -> (&Path, Option<&str>) {
        (self.path(), if self.is_messages() { Some("") } else { self.declared.type_name() })
    }
}
