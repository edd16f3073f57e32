//! Why a job could not be done, and what the user can do about it.

use std::io;
use std::path::PathBuf;

use avrovet_subjects::Hint;

/// Why a job could not be done. A schema that is merely invalid or incompatible is a finding.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum Error {
    /// A schema that the job rests on cannot be parsed, or input is past a limit.
    #[error(transparent)]
    Core(#[from] avrovet_core::Error),
    /// A registry could not be read.
    #[error(transparent)]
    Registry(avrovet_registry::Error),
    /// A file or the settings are not as the job needs them.
    #[error(transparent)]
    Subjects(avrovet_subjects::Error),
    #[error(transparent)]
    Git(#[from] avrovet_git::Error),
    #[error(transparent)]
    Kafka(#[from] avrovet_kafka::Error),

    #[error("no released file or folder is named")]
    NoReleased,
    #[error(
        "{folder} is a folder, but {file} is not; check a file against files, or a folder against folders"
    )]
    FolderAndFile { folder: String, file: String },
    #[error("check one folder against its released self")]
    SeveralFolders,
    #[error("{0} is outside the repository")]
    OutsideRepository(String),
    #[error("cannot read {path}: there is no such file, now or at {commit}")]
    NeverThere { path: String, commit: String },
    #[error("there is no {path} at `{revision}`")]
    NotAtRevision { path: String, revision: String },
    #[error(
        "git has no default branch here, such as `main`; name one in the editor's setting `avrovet.baseline`"
    )]
    NoDefaultBranch,
    #[error("put the cursor on the name of a field, or of a type that the project defines")]
    NothingToRename,
    #[error(
        "git has no default branch here, such as `origin/main`; fetch it, or name the released revision"
    )]
    NoBranchToCompare,
    #[error(
        "a transitive mode, an audit or a log needs the whole history, but this clone is shallow; {0}"
    )]
    ShallowHistory(String),
    #[error(
        "only the whole history can tell whether `{subject}` has a released version, but this clone is shallow; {remedy}"
    )]
    ShallowForNew { subject: String, remedy: String },
    #[error("against git, standard input is checked on its own")]
    TextAmongFiles,
    #[error("{0} is IDL or a protocol; against git, give the path of its file")]
    IdlWithoutFile(String),
    #[error(
        "{count} released JSON schemas have {sought}, so it is not known which one {text} replaces"
    )]
    NoFileForText { count: usize, sought: String, text: String },

    #[error("{0} needs released versions")]
    NeedsReleased(&'static str),
    #[error("there is no subject to audit")]
    NothingToAudit,
    #[error("there is no Avro subject to audit, only {0} of other schema types")]
    NoAvroToAudit(usize),
    #[error("there is nothing to list; name a schema's file")]
    NothingToList,
    #[error("a registry has many subjects")]
    SubjectNotNamed,
    #[error("{0} is a folder; a log is that of one schema's file")]
    LogOfFolder(String),
    #[error("one side is a folder and the other is not; compare two files or two folders")]
    MixedSides,
    #[error(
        "there is no version {number} of `{subject}`; versions count from 1, and `@latest` is the newest"
    )]
    NoSuchVersion { subject: String, number: i64 },
    #[error("nothing is saved, since there is no Avro version of {}; avrovet reads only Avro", .0.join(" or "))]
    NotAvro(Vec<String>),

    #[error("no file or folder of data is named")]
    NoData,
    #[error("a message does not carry its schema")]
    NoWriters,

    #[error("{0} is no folder")]
    NoFolder(String),
    #[error("{} is already there, and is left as it is", .0.display())]
    SettingsExist(PathBuf),
    #[error("only a file can be written, not standard input")]
    WritesToInput,
    #[error(
        "a plan is made from schemas, not from stored data; count the records with a check of each step"
    )]
    PlansWithData,
    #[error("{} exists, with another text; remove it, or write the steps to another folder", .0.display())]
    StepExists(PathBuf),
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("{} changed while it was checked", .0.display())]
    ChangedMeanwhile(PathBuf),
    #[error("{file} is not replaced: {cause}")]
    NotReplaced { file: String, cause: Box<Self> },
    #[error("no file was changed: {0}")]
    NoneWritten(Box<Self>),
    #[error("only {} could be written: {cause}", written.join(", "))]
    SomeWritten { written: Vec<String>, cause: Box<Self> },
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// What the user can do about it, for the front end to put into words. A registry's error has its own.
    pub fn hint(&self) -> Option<Hint> {
        use avrovet_kafka::Error as Kafka;
        Some(match self {
            Self::Subjects(error) => return error.hint(),
            Self::Git(avrovet_git::Error::LinkLeaves { .. }) => Hint::CheckAgainstFiles,
            Self::Kafka(Kafka::NoClient(_)) => Hint::BuildWithKafka,
            Self::Kafka(Kafka::NoBrokers) => Hint::NameBrokers,
            Self::Kafka(Kafka::Unreachable { .. }) => Hint::CheckBrokers,
            Self::SeveralFolders => Hint::UseRefs,
            Self::ShallowHistory(_) | Self::ShallowForNew { .. } => Hint::CutHistory,
            Self::NoFileForText { .. } | Self::SubjectNotNamed => Hint::NameSubject,
            Self::NeedsReleased(_) => Hint::NameReleased,
            Self::SettingsExist(_) => Hint::PrintSettings,
            Self::NoWriters => Hint::GiveWriters,
            _ => return None,
        })
    }
}

/// As the error of a source of files.
pub(crate) fn of_source(error: impl Into<Error>) -> avrovet_subjects::Error {
    let error = error.into();
    let hint = error.hint();
    avrovet_subjects::Error::of_source(error, hint)
}

impl From<avrovet_registry::Error> for Error {
    fn from(error: avrovet_registry::Error) -> Self {
        match error {
            avrovet_registry::Error::Core(error) => Self::Core(error),
            other => Self::Registry(other),
        }
    }
}

impl From<avrovet_subjects::Error> for Error {
    fn from(error: avrovet_subjects::Error) -> Self {
        match error {
            avrovet_subjects::Error::Core(error) => Self::Core(error),
            other => Self::Subjects(other),
        }
    }
}
