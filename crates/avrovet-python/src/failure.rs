//! From the libraries' errors to `AvrovetError`, with advice in terms of Python's keywords.

use avrovet_project::{Error, Hint};
use pyo3::prelude::*;

pyo3::import_exception!(avrovet._errors, AvrovetError);

pub(crate) struct Failure {
    message: String,
    kind: &'static str,
}

/// Without the GIL, and with room on the stack for the deepest input.
pub(crate) fn detached<T: Send>(
    py: Python<'_>,
    job: impl FnOnce() -> Result<T, Failure> + Send,
) -> PyResult<T> {
    let result = py.detach(|| avrovet::on_all_cores(job))?;
    result.map_err(|Failure { message, kind }| AvrovetError::new_err((message, kind)))
}

impl Failure {
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self { message: message.into(), kind: "usage" }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let advice = match &error {
            Error::Registry(avrovet_registry::Error::Registry { hint: Some(hint), .. }) => {
                registry_advice(hint).into()
            }
            other => other.hint().as_ref().map(advice).unwrap_or_default(),
        };
        let message = format!("{error}{advice}");
        Self { message, kind: avrovet::kind_of(error) }
    }
}

impl From<avrovet_core::Error> for Failure {
    fn from(error: avrovet_core::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<avrovet_registry::Error> for Failure {
    fn from(error: avrovet_registry::Error) -> Self {
        Error::from(error).into()
    }
}

fn advice(hint: &Hint) -> String {
    match hint {
        Hint::UseRefs => {
            "; name other files and folders that it takes types from with `refs`".into()
        }
        Hint::ChooseType(names) if !names.is_empty() => {
            format!("; choose one with `type_name`: {}", names.join(", "))
        }
        Hint::ChooseType(_) | Hint::GiveOneSchema | Hint::GiveOneSubject => {
            "; give one file, and choose a type with `type_name` if it has several".into()
        }
        Hint::NameSubject => "; name its subject with `subject`".into(),
        Hint::NameReleased | Hint::CheckAgainstFiles => {
            "; name the released versions with `against`, `history`, `git` or `registry`".into()
        }
        _ => String::new(),
    }
}

fn registry_advice(hint: &avrovet_registry::Hint) -> &'static str {
    use avrovet_registry::Hint;
    match hint {
        Hint::CheckCredentials => {
            "; check the credentials: `basic_auth`, `bearer_token`, the `oauth` keywords or their variables"
        }
        Hint::GiveAuthority => "; name its certificate authority with `ca_cert`",
        Hint::GiveClientCertificate => "; give a client certificate with `client_cert`",
        Hint::ChooseMode => "; choose one with `mode`",
        Hint::ChooseIdKind => "; say which the producers write with `id_kind`: content or global",
        Hint::NameWritersSubject => "; name the messages' subject with `subject`",
        _ => "",
    }
}
