//! One schema of a file.

use super::Declarations;
use crate::error::{Error, ErrorKind, Result};
use crate::finding::{Finding, Severity, rules};
use crate::schema::{Dialect, Schema, SharedTypes, Target};
use crate::source::Source;

/// One schema of a file: all of it if that is JSON, or else a type or the messages. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Declared {
    declarations: Declarations,
    /// The JSON that it is parsed from.
    json: Source,
    shared: SharedTypes,
    role: Role,
}

#[derive(Clone, Debug)]
pub(super) enum Role {
    Whole,
    Type { name: Box<str>, has_siblings: bool },
    Messages,
}

impl Declarations {
    pub(super) fn declared(&self, json: Source, role: Role) -> Declared {
        let shared = self.compiled.as_ref().map(|compiled| compiled.shared.clone());
        Declared { declarations: self.clone(), json, shared: shared.unwrap_or_default(), role }
    }
}

impl Declared {
    pub(crate) fn of_json(file: Source) -> Self {
        Declarations::of_json(file.clone()).declared(file, Role::Whole)
    }

    /// The file that it is in.
    pub fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    /// A schema in JSON then takes the names that it does not define from `shared`.
    #[must_use]
    pub fn with_shared(self, shared: &SharedTypes) -> Self {
        if self.declarations.is_idl_or_protocol() {
            self
        } else {
            Self { shared: shared.clone(), ..self }
        }
    }

    /// Its full name, if it is a type of IDL or a protocol.
    pub fn type_name(&self) -> Option<&str> {
        match &self.role {
            Role::Type { name, .. } => Some(name),
            Role::Whole | Role::Messages => None,
        }
    }

    /// The full name of the type that it defines at its top, and then the aliases of that type. It
    /// needs no other file for this.
    pub fn own_names(&self) -> Vec<String> {
        let alone = if self.declarations.is_idl_or_protocol() {
            self.parse(Dialect::Avro12)
        } else {
            Schema::with_faults(&self.json.unparsed(), &SharedTypes::default(), Dialect::Avro12)
        };
        let names = |schema: &Schema| {
            let aliases = schema.view().aliases().filter(|_| !self.is_messages());
            Some(std::iter::once(schema.name()?).chain(aliases).map(String::from).collect())
        };
        alone
            .ok()
            .as_ref()
            .and_then(names)
            .unwrap_or_else(|| self.type_name().map(String::from).into_iter().collect())
    }

    /// Whether it cannot be parsed for lack of a type or an import that is in no file at hand.
    pub fn lacks_types(&self) -> bool {
        let is_unresolved = |finding: &Finding| finding.rule == &rules::UNRESOLVED_NAME;
        self.declarations.lacks_import()
            || self.schema().is_err_and(|error| {
                error.findings().iter().all(is_unresolved) && error.kind() == ErrorKind::Schema
            })
    }

    /// What tells it from the other subjects of its file: its full name, or `messages`. `None` for a
    /// file's one subject.
    pub fn part_name(&self) -> Option<&str> {
        if self.is_messages() {
            Some("messages")
        } else {
            self.type_name().filter(|_| self.has_siblings())
        }
    }

    /// The name of its subject, unless settings give it another. `stem` is what its file is called.
    pub fn subject_name(&self, stem: &str) -> String {
        match self.part_name() {
            Some(part) if self.is_messages() => format!("{stem}#{part}"),
            part => part.unwrap_or(stem).into(),
        }
    }

    /// Whether it is a type that is not the one subject of its file.
    pub(super) fn has_siblings(&self) -> bool {
        matches!(self.role, Role::Type { has_siblings: true, .. })
    }

    /// Whether it stands for the messages of a protocol.
    pub fn is_messages(&self) -> bool {
        matches!(self.role, Role::Messages)
    }

    /// Parses it leniently, as [`Schema::parse_with`] does.
    ///
    /// # Errors
    /// If no parser would accept it, or if it is past a limit.
    pub fn schema(&self) -> Result<Schema> {
        if !self.is_in_unreadable_file() {
            return Schema::parse_with(&self.json, &self.shared);
        }
        let mut findings = self.file_findings(Target::Avro1_12, false)?;
        findings.retain(|finding| finding.severity == Severity::Critical);
        Err(Error::unparsable(findings))
    }

    /// Whatever can be made of it.
    pub(crate) fn parse(&self, dialect: Dialect) -> Result<Schema> {
        Schema::with_faults(&self.json, &self.shared, dialect)
    }

    /// The same, without what has been parsed of it.
    pub(crate) fn unparsed(&self) -> Self {
        if self.declarations.is_idl_or_protocol() {
            return self.clone();
        }
        Self::of_json(self.json.unparsed()).with_shared(&self.shared)
    }

    /// The same, with its text held as what differs from a newer version of its file. That saves
    /// memory in a long history. `None` unless it is a whole file of JSON.
    pub fn packed_beside(&self, newer: &Self) -> Option<Self> {
        let is_plain = !self.declarations.is_idl_or_protocol() && self.json.is_editable();
        let pack = || Self::of_json(self.json.packed_beside(newer.declarations.file()));
        is_plain.then(|| pack().with_shared(&self.shared))
    }

    /// Keeps the names of its types with both files, so that neither is parsed again for them.
    /// `schema` needs no other file, and `twin` has the same text.
    pub(crate) fn note_definitions(&self, schema: &Schema, twin: &Self) {
        let named = schema.types().filter(|ty| ty.is_named());
        let names = named.map(|ty| ty.full_name().into()).collect();
        for own in [self, twin].into_iter().filter(|own| !own.declarations.is_idl_or_protocol()) {
            own.json.note_definitions(&names);
        }
    }

    /// Whether it is IDL whose schemas cannot be told. Its faults are then all those of the file.
    pub(crate) fn is_in_unreadable_file(&self) -> bool {
        self.declarations.is_idl_or_protocol() && self.json.is_unreadable()
    }

    /// What Java objects to anywhere in its IDL file or protocol, which it compiles as a whole.
    pub(crate) fn file_findings(&self, target: Target, wants_lints: bool) -> Result<Vec<Finding>> {
        self.declarations
            .compiled
            .as_ref()
            .map_or(Ok(Vec::new()), |compiled| compiled.findings(target, wants_lints))
    }

    /// Whether the two files are the same, and so are all that they import.
    pub fn has_texts_of(&self, other: &Self) -> bool {
        self.texts().eq(other.texts())
    }

    /// That of its file, and those of its imports.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        let imported = self.declarations.compiled.iter().flat_map(|compiled| &compiled.files[1..]);
        std::iter::once(self.declarations.file.text())
            .chain(imported.map(|file| file.source.text()))
    }

    /// The same subject in an edited copy of its file.
    pub(crate) fn in_edited(&self, edited: &Declarations) -> Option<Self> {
        edited.counterpart(self, &self.shared)
    }
}
