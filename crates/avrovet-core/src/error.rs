//! The one error type of the library.

use std::fmt;
use std::ops::Range;

use crate::finding::Finding;
use crate::hint::{Hint, HintedText, Wording};
use crate::source::LimitPassed;

/// Why a job could not be done. A schema that is merely invalid or incompatible is a finding.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: HintedText,
    findings: Vec<Finding>,
    /// Boxed, since every `Result` of the library pays for an error's size.
    in_json: Option<Box<InJson>>,
}

/// What only an error about a JSON value has.
#[derive(Clone, Debug)]
struct InJson {
    positions: Range<(usize, usize)>,
    others: Vec<Error>,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is past one of the [limits](crate::limits).
    Limit,
    /// A schema that the job rests on cannot be parsed. [`Error::findings`] says why.
    Schema,
    /// Data does not fit its schema.
    Data,
    /// An argument or a history file is not of a form that the job takes.
    Usage,
    /// Reading or writing a stream failed. Holds what the stream reported.
    Io(std::io::ErrorKind),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<HintedText>) -> Self {
        Self { kind, message: message.into(), findings: Vec::new(), in_json: None }
    }

    pub(crate) fn usage(message: impl Into<HintedText>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn data(message: impl Into<HintedText>) -> Self {
        Self::new(ErrorKind::Data, message)
    }

    /// For a schema with these faults, of which there is at least one.
    pub(crate) fn unparsable(findings: Vec<Finding>) -> Self {
        let message = format!("{}: this schema cannot be parsed", findings[0].location);
        Self { findings, ..Self::new(ErrorKind::Schema, message) }
    }

    pub(crate) fn between(mut self, positions: Range<(usize, usize)>) -> Self {
        self.in_json = Some(Box::new(InJson { positions, others: Vec::new() }));
        self
    }

    /// For an error that has its [positions](Self::between).
    pub(crate) fn beside(mut self, others: Vec<Self>) -> Self {
        if let Some(in_json) = &mut self.in_json {
            in_json.others = others;
        }
        self
    }

    /// For JSON that an [`Encoder`](crate::Encoder) refuses, the other faults of the same record.
    pub fn others(&self) -> &[Self] {
        self.in_json.as_ref().map_or(&[], |in_json| &in_json.others)
    }

    fn with_others(mut self, change: impl Fn(Self) -> Self) -> Self {
        if let Some(in_json) = &mut self.in_json {
            in_json.others = in_json.others.drain(..).map(change).collect();
        }
        self
    }

    /// For JSON that an [`Encoder`](crate::Encoder) refuses, the line and column at which the value
    /// at fault starts, and those of the first character after it.
    pub fn positions(&self) -> Option<Range<(usize, usize)>> {
        self.in_json.as_ref().map(|in_json| in_json.positions.clone())
    }

    pub(crate) fn followed_by(mut self, more: HintedText) -> Self {
        self.message += more;
        self
    }

    /// Says where the error arose, ahead of its message.
    #[must_use]
    pub fn at(mut self, location: impl fmt::Display) -> Self {
        let location = location.to_string();
        self.message = HintedText::from(format!("{location}: ")) + self.message;
        self.with_others(|other| other.at(location.as_str()))
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The message alone. `Display` goes on with the first of [`Self::findings`], if there is one.
    pub fn summary(&self) -> &str {
        &self.message
    }

    /// The advice in its message that depends on the front end.
    pub fn hints(&self) -> impl Iterator<Item = Hint> {
        self.message.hints()
    }

    /// With its advice in the words of a front end.
    #[must_use]
    pub fn worded(mut self, wording: Wording) -> Self {
        self.message.reword(wording);
        for finding in &mut self.findings {
            finding.action.reword(wording);
        }
        self.with_others(|other| other.worded(wording))
    }

    /// The faults of a schema that cannot be parsed. Empty for other errors.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.findings.first() {
            Some(first) => write!(formatter, "{}: {}", self.message, first.message),
            None => formatter.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

impl From<LimitPassed> for Error {
    fn from(limit: LimitPassed) -> Self {
        Self::new(ErrorKind::Limit, limit.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error.to_string())
    }
}
