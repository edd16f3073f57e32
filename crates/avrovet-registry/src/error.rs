//! Why a registry could not be read, and what the user can do about it.

use std::fmt;

/// Why a registry could not be read. No message holds a credential.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A stored schema cannot be parsed, or input is past a limit.
    Core(avrovet_core::Error),
    /// The registry cannot be reached, refuses a request, or lacks what was asked for.
    #[non_exhaustive]
    Registry {
        /// What is wrong.
        message: String,
        /// What the user can do about it, for the front end to put into words.
        hint: Option<Hint>,
    },
}

/// Advice that each front end words in its own way, since it is about a flag or an argument.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Set [`Access::urls`](crate::Access::urls).
    NameRegistry,
    /// Name the address that was redirected to, or give credentials if it is a login page.
    FollowRedirect,
    /// Check the credentials.
    CheckCredentials,
    /// Give the same credentials in each URL, or one set beside them.
    GiveOneCredential,
    /// Give all of [`Access::oauth_token_url`](crate::Access::oauth_token_url), the client's id and its secret.
    CompleteOAuth,
    /// Check the registry's URL, with its path.
    CheckUrl,
    /// Set [`CheckOptions::confirm`](crate::CheckOptions::confirm), or use other credentials.
    ConfirmNewSubject,
    /// Set [`Access::ca_cert`](crate::Access::ca_cert).
    GiveAuthority,
    /// Set [`Access::client_cert`](crate::Access::client_cert).
    GiveClientCertificate,
    /// Set [`Access::client_key`](crate::Access::client_key).
    GiveClientKey,
    /// Raise [`Access::timeout`](crate::Access::timeout).
    RaiseTimeout,
    /// Give a mode in place of the registry's.
    ChooseMode,
    /// Name the subjects of these files, or allow new subjects.
    NameSubject(String),
    /// Name another subject to take a version from.
    NameVersion,
    /// Name another subject.
    NameOtherSubject,
    /// Name other subjects to export, or export them all.
    ExportAll,
    /// Check that the message is Avro, and was framed for this registry.
    CheckSchemaId,
    /// Set [`Access::id_kind`](crate::Access::id_kind).
    ChooseIdKind,
    /// Name the subject that the messages were written under.
    NameWritersSubject,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::Registry { message: message.into(), hint: None }
    }

    pub(crate) fn advised(message: impl Into<String>, hint: Hint) -> Self {
        Self::Registry { message: message.into(), hint: Some(hint) }
    }

    /// Whether the registry has answered, and only lacks the schema that was asked for, or has one
    /// that is no Avro or cannot be parsed. Other schemas may well be there.
    pub fn is_about_one_schema(&self) -> bool {
        match self {
            Self::Core(error) => error.kind() != avrovet_core::ErrorKind::Limit,
            Self::Registry { hint, .. } => *hint == Some(Hint::CheckSchemaId),
        }
    }

    pub(crate) fn hint(&self) -> Option<&Hint> {
        match self {
            Self::Core(_) => None,
            Self::Registry { hint, .. } => hint.as_ref(),
        }
    }

    /// Says what was being read, ahead of the message.
    pub(crate) fn at(self, context: impl fmt::Display) -> Self {
        match self {
            Self::Core(error) => Self::Core(error.at(context)),
            Self::Registry { message, hint } => {
                Self::Registry { message: format!("{context}: {message}"), hint }
            }
        }
    }
}

impl From<avrovet_core::Error> for Error {
    fn from(error: avrovet_core::Error) -> Self {
        Self::Core(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Core(error) => error.fmt(formatter),
            Self::Registry { message, .. } => formatter.write_str(message),
        }
    }
}

impl std::error::Error for Error {}
