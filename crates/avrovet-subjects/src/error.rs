//! Why a job could not be done, and what the user can do about it.

use std::sync::Arc;

/// Why a job could not be done. A schema that is merely invalid or incompatible is a finding.
///
/// Files are given by the names that reports have for them.
#[derive(Clone, Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum Error {
    #[error(transparent)]
    Core(#[from] avrovet_core::Error),
    /// The source of the files has its own account of it.
    #[error("{cause}")]
    Source { cause: Arc<dyn std::error::Error + Send + Sync>, hint: Option<Hint> },
    #[error("cannot read {file}: {cause}")]
    Unreadable { file: String, cause: Arc<std::io::Error> },
    #[error("cannot read {0}: No such file or directory")]
    NoSuchFile(String),
    #[error("{file}: past avrovet's limit of {mebibytes} MiB in one text")]
    TooLarge { file: String, mebibytes: u64 },
    #[error("{file}:{line}: this is not UTF-8 text; save the file as UTF-8")]
    NotUtf8 { file: String, line: usize },
    #[error("{0} is an Avro container file, not text")]
    NotText(String),
    #[error("cannot import {0}: it is no ordinary file")]
    SpecialImport(String),
    #[error("{file}:{line}:{column}: {problem}")]
    Settings { file: String, line: usize, column: usize, problem: String },
    #[error("the baseline: {0}")]
    Baseline(Box<Self>),
    #[error("there is nothing to check; name a file or a folder")]
    NoPaths,
    #[error(
        "found no schema in {0}; a folder is searched for .avsc, .avdl and .avpr files that are not ignored, excluded or among the refs"
    )]
    NoSchemaInFolders(String),
    #[error("found no schema in {0}; no type is declared there")]
    NoSchemaInFiles(String),
    #[error("{file} has no type `{wanted}`; its subjects are {}", subjects.join(", "))]
    NoSuchType { file: String, wanted: String, subjects: Vec<String> },
    #[error(
        "a consumer reads one subject, and there are {0}; name one file, or declare it in avrovet.toml"
    )]
    ConsumerOfSeveral(usize),
    #[error(
        "`{0}` is no rename here: a released version must have the old field, and the proposal the new one"
    )]
    NoSuchRename(String),
    #[error("no file has a type `{0}`")]
    NoFileHasType(String),
    #[error("{place} has {count} schemas")]
    SeveralSchemas { place: String, count: usize, names: Vec<String> },
    #[error("{released} is one schema, but {proposal} has {count}")]
    OneAgainstSeveral { released: String, proposal: String, count: usize },
    #[error("one subject is named, but there are {0} schemas")]
    OneNameForSeveral(usize),
    #[error("a history holds the versions of one schema")]
    HistoryForSeveral,
    #[error("stored data is read through one schema, but there are {0}")]
    DataForSeveral(usize),
    #[error("released files are the versions of one file")]
    FilesForSeveral,
    #[error(
        "{first} and {second} are both the subject `{subject}`, so neither can be checked on its own; {remedy}"
    )]
    SharedSubject { subject: String, first: String, second: String, remedy: String },
    #[error(
        "{first} and {second} are both version {label} of `{subject}`; make the pattern in `versions` tell them apart, or `exclude` one"
    )]
    SharedVersion { subject: String, label: String, first: String, second: String },
    #[error("there are no released versions to compare with")]
    NoVersions,
    #[error("`{0}` has no released version that can be parsed")]
    NoParsedVersion(String),
    #[error("{0}")]
    Glob(globset::Error),
    #[error("no subject matches `{0}`")]
    NoSubjectMatches(String),
    #[error(
        "past avrovet's limit of {} findings in one run; check fewer subjects at a time",
        avrovet_core::limits::FINDINGS
    )]
    TooManyFindings,
}

/// The result of anything here.
pub type Result<T> = std::result::Result<T, Error>;

/// Advice that each front end words in its own way, since it is about a flag or an argument.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Give the other files or folders as refs.
    UseRefs,
    /// Choose a type, one of these if they are known.
    ChooseType(Vec<String>),
    /// This type was asked for, but only IDL, a protocol or a folder has types to choose from.
    TypeNotChosen(String),
    /// Give one file, and choose a type if it has several.
    GiveOneSchema,
    /// The same, or name the subjects in the settings.
    GiveOneSubject,
    /// Name the subject.
    NameSubject,
    /// Check this file against files, or exclude it.
    CheckAgainstFiles,
    /// Say where the released versions are.
    NameReleased,
    /// Leave out the versions before some revision.
    CutHistory,
    /// Have the settings written by a survey.
    WriteSettings,
    /// Look at those settings without writing them.
    PrintSettings,
    /// Use a build with a Kafka client.
    BuildWithKafka,
    /// Name the brokers.
    NameBrokers,
    /// Check the brokers, and the settings for TLS and SASL.
    CheckBrokers,
    /// Give the registry, or the one writer's schema.
    GiveWriters,
}

impl Error {
    /// For a source of files with errors of its own.
    pub fn of_source(
        cause: impl std::error::Error + Send + Sync + 'static,
        hint: Option<Hint>,
    ) -> Self {
        Self::Source { cause: Arc::new(cause), hint }
    }

    /// For a file or folder that the system does not give.
    pub fn unreadable(file: impl Into<String>, cause: std::io::Error) -> Self {
        Self::Unreadable { file: file.into(), cause: Arc::new(cause) }
    }

    /// What the user can do about it, for the front end to put into words.
    pub fn hint(&self) -> Option<Hint> {
        match self {
            Self::Source { hint, .. } => hint.clone(),
            Self::SeveralSchemas { names, .. } => Some(Hint::ChooseType(names.clone())),
            Self::OneAgainstSeveral { .. } => Some(Hint::ChooseType(Vec::new())),
            Self::OneNameForSeveral(_) => Some(Hint::GiveOneSubject),
            Self::HistoryForSeveral | Self::DataForSeveral(_) => Some(Hint::GiveOneSchema),
            Self::FilesForSeveral => Some(Hint::UseRefs),
            Self::SharedSubject { .. } => Some(Hint::WriteSettings),
            Self::NoVersions => Some(Hint::NameReleased),
            _ => None,
        }
    }
}
