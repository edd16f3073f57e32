//! Why a command did not get to its result, whichever library said so.

use std::fmt;

use avrovet_core::{ErrorKind, printable};

use crate::output::{self, Status};
use crate::wording;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// Its advice is already in terms of flags.
#[derive(Debug)]
pub(crate) enum Failure {
    Core(avrovet_core::Error),
    Registry(String),
    Io(String),
    /// The request, a file, the settings or git are not as the job needs them.
    Other(String),
}

impl Failure {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::Other(message.into())
    }

    /// What JSON calls it.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Core(error) => match error.kind() {
                ErrorKind::Limit => "limit",
                ErrorKind::Schema => "schema",
                ErrorKind::Data => "data",
                ErrorKind::Io(_) => "io",
                _ => "usage",
            },
            Self::Registry(_) => "registry",
            Self::Io(_) => "io",
            Self::Other(_) => "project",
        }
    }

    pub(crate) fn print(&self) {
        let (findings, message) = match self {
            Self::Core(error) => (error.render_findings(), error.summary()),
            Self::Registry(message) | Self::Io(message) | Self::Other(message) => {
                (String::new(), message.as_str())
            }
        };
        output::tell(&format!("{findings}error: {}\n", printable(message)));
        if let Self::Core(error) = self {
            for other in error.others() {
                output::tell(&format!("error: {}\n", printable(other.summary())));
            }
        }
    }
}

/// Turns an error of this kind into the exit status 1. It is the answer, not a failure to give one.
pub(crate) fn verdict_on(kind: ErrorKind, result: Result<Status>) -> Result<Status> {
    match &result {
        Err(failure @ Failure::Core(error)) if error.kind() == kind => {
            failure.print();
            Ok(Status::Failed)
        }
        _ => result,
    }
}

impl From<avrovet_core::Error> for Failure {
    fn from(error: avrovet_core::Error) -> Self {
        Self::Core(error.worded(wording::of_core))
    }
}

impl From<avrovet_project::Error> for Failure {
    fn from(error: avrovet_project::Error) -> Self {
        use avrovet_project::Error;
        match error {
            Error::Core(error) => error.into(),
            Error::Registry(error) => error.into(),
            other => Self::Other(wording::of_project(&other.to_string(), other.hint().as_ref())),
        }
    }
}

impl From<avrovet_registry::Error> for Failure {
    fn from(error: avrovet_registry::Error) -> Self {
        use avrovet_registry::Error;
        match error {
            Error::Core(error) => error.into(),
            Error::Registry { message, hint, .. } => {
                Self::Registry(wording::of_registry(&message, hint.as_ref()))
            }
            other => Self::Other(other.to_string()),
        }
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Core(error) => error.fmt(formatter),
            Self::Registry(message) | Self::Io(message) | Self::Other(message) => {
                formatter.write_str(message)
            }
        }
    }
}
