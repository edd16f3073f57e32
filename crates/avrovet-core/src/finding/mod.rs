//! The words in which all rules report.

mod key;
mod patch;
pub(crate) mod rules;
pub(crate) mod words;

use serde::Serialize;
use serde::ser::SerializeStruct;
use serde_json::value::RawValue;

pub(crate) use key::Key;
pub(crate) use patch::Doubt;
pub use patch::{Patch, Safety};
pub use rules::Rule;
pub use words::{Direction, Outcome, Severity};

use crate::source::{Position, Span};

/// One cause, where it is, and what to do about it.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub(crate) rule: &'static Rule,
    pub(crate) key: Key,
    pub(crate) severity: Severity,
    pub(crate) direction: Option<Direction>,
    pub(crate) versions: Vec<String>,
    pub(crate) subjects: Vec<String>,
    pub(crate) path: String,
    pub(crate) location: Location,
    pub(crate) message: String,
    pub(crate) action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) witness: Option<Box<Witness>>,
    /// Why there is no witness, where one would be expected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) no_witness: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) fix: Option<Box<Patch>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) accepted: Option<Box<Acceptance>>,
    /// For a blocker, the entry of `avrovet.toml` that would accept it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) accept: Option<String>,
    /// Whether its rule is not about names, though its cause is a rename.
    #[serde(skip)]
    pub(crate) is_rename: bool,
}

impl Finding {
    pub(crate) fn new(
        rule: &'static Rule,
        key: Key,
        span: Span,
        path: String,
        advice: Advice,
    ) -> Self {
        Self {
            rule,
            key,
            accept: None,
            is_rename: false,
            severity: rule.severity(),
            direction: None,
            versions: Vec::new(),
            subjects: Vec::new(),
            path,
            location: Location(span),
            message: advice.message,
            action: advice.action,
            witness: None,
            no_witness: None,
            fix: None,
            accepted: None,
        }
    }

    /// The rule that was broken.
    pub fn rule(&self) -> &'static Rule {
        self.rule
    }

    /// A short text that stands for its cause, and stays the same when lines move or wording changes.
    pub fn key(&self) -> String {
        self.key.to_string()
    }

    /// How much it matters here. Target, policy and history can move it from the rule's own.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// `None` for a finding about one schema.
    pub fn direction(&self) -> Option<Direction> {
        self.direction
    }

    /// The released versions that it concerns, oldest first.
    pub fn versions(&self) -> &[String] {
        &self.versions
    }

    /// The subjects that it concerns: several for a fault in a shared type.
    pub fn subjects(&self) -> &[String] {
        &self.subjects
    }

    /// The names that lead to the place, such as `Customer.address.zip`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Where it is in the text.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// What is wrong, and for whom.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn action(&self) -> &str {
        &self.action
    }

    /// A datum that shows it.
    pub fn witness(&self) -> Option<&Witness> {
        self.witness.as_deref()
    }

    /// Edits that clear it.
    pub fn fix(&self) -> Option<&Patch> {
        self.fix.as_deref()
    }
}

/// What any change to the schema of a key does.
pub(crate) const KEY_EFFECT: &str = "the registry gives this key's schema another id, which is part of every key's bytes: the same key goes to another partition, and compaction no longer matches it with its older records";

/// What is wrong, and what to do.
#[derive(Clone, Debug)]
pub(crate) struct Advice {
    pub(crate) message: String,
    pub(crate) action: String,
}

pub(crate) fn advice(message: impl Into<String>, action: impl Into<String>) -> Advice {
    Advice { message: message.into(), action: action.into() }
}

/// A place in a file.
#[derive(Clone, Debug)]
pub struct Location(pub(crate) Span);

impl Location {
    /// The file's name.
    pub fn file(&self) -> &str {
        self.0.source.name()
    }

    /// The line, from 1. `None` in a [generated](crate::Source::generated) schema.
    pub fn line(&self) -> Option<usize> {
        self.positions().map(|(start, _)| start.line)
    }

    /// The column in characters, from 1. `None` in a [generated](crate::Source::generated) schema.
    pub fn column(&self) -> Option<usize> {
        self.positions().map(|(start, _)| start.column)
    }

    /// Where it starts, and the first position after it.
    pub(crate) fn positions(&self) -> Option<(Position, Position)> {
        let Span { source, range } = self.0.in_file()?;
        Some((source.position(range.start), source.position(range.end)))
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Serialize for Location {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (start, end) = self.positions().unzip();
        let mut object = serializer.serialize_struct("Location", 5)?;
        object.serialize_field("file", self.file())?;
        object.serialize_field("line", &start.map(|start| start.line))?;
        object.serialize_field("column", &start.map(|start| start.column))?;
        object.serialize_field("end_line", &end.map(|end| end.line))?;
        object.serialize_field("end_column", &end.map(|end| end.column))?;
        object.end()
    }
}

/// A whole datum of the writer's schema on which the reader fails, or which it misreads.
#[derive(Clone, Debug, Serialize)]
pub struct Witness {
    pub(crate) value: Box<RawValue>,
    pub(crate) hex: String,
    pub(crate) outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) read_as: Option<Box<RawValue>>,
    /// Whether Java throws on it only with its logical conversions on.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) only_with_conversions: bool,
    /// The released version that it was tried with.
    pub(crate) version: String,
    pub(crate) summary: String,
}

impl Witness {
    /// The datum in Avro's JSON encoding.
    pub fn value(&self) -> &str {
        self.value.get()
    }

    /// The datum in Avro's binary encoding, as hex digits.
    pub fn hex(&self) -> &str {
        &self.hex
    }

    /// What Java's reader does with it.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The released version that it was tried with.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// One line, cut down to the path that matters.
    pub fn summary(&self) -> &str {
        &self.summary
    }
}

/// A team's decision to let a finding pass.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Acceptance {
    pub(crate) reason: String,
    /// What the finding's severity would otherwise be.
    pub(crate) severity: Severity,
}
