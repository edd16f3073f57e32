//! What a run has met and not judged, because that can hide no break or because the user said so.

use std::fmt;

use serde::Serialize;

/// How much a report answers for.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Coverage {
    /// How many subjects were judged.
    pub judged: usize,
    /// The files, subjects and versions that were not, each with its reason.
    pub left_out: Vec<LeftOut>,
    /// How many findings say that something could not be checked, apart from accepted ones.
    pub gaps: usize,
}

/// A file, a folder, a subject or a version that is not judged.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LeftOut {
    /// What reports call it. A folder ends in `/`.
    pub what: String,
    /// Why no break can hide in it.
    #[cfg_attr(test, ts(as = "String"))]
    pub why: Reason,
}

/// Every reason for which something may go unjudged. Whatever has none of these is a [`Gap`](crate::Gap).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// `exclude` in these settings matches it.
    Excluded(String),
    /// `include` in these settings does not match it.
    NotIncluded(String),
    /// The request leaves it out, or chooses other subjects or another type.
    NotAskedFor,
    /// It is among the refs.
    SharedTypes,
    /// It is given as a released version.
    Released,
    /// It is IDL or a protocol without a type or a message.
    NoType,
    /// It has this fault, with which nothing can have been registered.
    NeverReleased(String),
    /// It has a fault for which every parser refuses a new schema.
    RefusedByAll,
    /// It cannot be parsed, and the change does not touch it.
    UnparsedAndUnchanged,
    /// It cannot be read, and the mode would not compare with it.
    BeyondMode,
    /// A higher version of its subject is the proposal.
    LowerVersion,
    /// It is a folder whose files are not at hand, and the change does not touch it.
    UnlistedAndUnchanged,
    /// Its file then was this subject, by the settings.
    OtherSubject(String),
    /// It is the schema of this declared consumer.
    OfConsumer(String),
    /// The registry has it as soft-deleted.
    SoftDeleted,
    /// The registry has it under this schema type.
    NotAvro(String),
    /// The registry has it in another compatibility group.
    OtherGroup,
    /// It is a file of a data lake that is still being written, or was never committed.
    InProgress,
    /// It is a table's own account of its files.
    TableMetadata,
    /// It is text, or data in another format.
    OtherFormat,
    /// It is a checksum, a hidden file or a marker such as `_SUCCESS`, and no container.
    Marker,
}

impl LeftOut {
    /// From its two parts.
    pub fn new(what: impl Into<String>, why: Reason) -> Self {
        Self { what: what.into(), why }
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Left out {}: {}.", self.what, self.why)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Excluded(settings) => format!("excluded by {settings}"),
            Self::NotIncluded(settings) => format!("not matched by `include` in {settings}"),
            Self::NotAskedFor => "not asked for".into(),
            Self::SharedTypes => "shared types, judged only in the subjects that use them".into(),
            Self::Released => "given as a released version".into(),
            Self::NoType => "no type or message is declared there".into(),
            Self::NeverReleased(fault) => {
                format!("it never parsed, so it was never released ({fault})")
            }
            Self::RefusedByAll => {
                "Java and the registry refuse it, so it was never released".into()
            }
            Self::UnparsedAndUnchanged => "it cannot be parsed, and it has not changed".into(),
            Self::BeyondMode => "it cannot be read, and the mode does not compare with it".into(),
            Self::LowerVersion => "a higher version is the proposal".into(),
            Self::UnlistedAndUnchanged => "not checked out, and the same on both sides".into(),
            Self::OtherSubject(subject) => format!("its file was `{subject}`, another subject"),
            Self::OfConsumer(name) => format!("the schema of the consumer `{name}`"),
            Self::SoftDeleted => "soft-deleted, and so the registry leaves it out too".into(),
            Self::NotAvro(schema_type) => {
                format!("its schema type is {schema_type}, and avrovet reads only Avro")
            }
            Self::InProgress => "an upload or a job that is not finished".into(),
            Self::TableMetadata => "a table's own metadata".into(),
            Self::OtherFormat => "text or another format, and no Avro container".into(),
            Self::Marker => "a marker, a checksum or a hidden file, and no Avro container".into(),
            Self::OtherGroup => {
                "in another compatibility group, and so the registry leaves it out too".into()
            }
        })
    }
}

impl Serialize for Reason {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
