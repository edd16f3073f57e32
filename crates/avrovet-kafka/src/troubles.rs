//! What librdkafka says went wrong. Its texts quote settings, whole or in part, so no redaction is safe.

use std::sync::{Mutex, PoisonError};

use rdkafka::ClientContext;
use rdkafka::config::RDKafkaLogLevel;
use rdkafka::consumer::ConsumerContext;
use rdkafka::error::{KafkaError, RDKafkaErrorCode};

/// A phrase of librdkafka's, and what is said in its place. The first that is found counts.
const CAUSES: [(&str, &str); 12] = [
    ("No such file", "a file that it names does not exist"),
    ("Permission denied", "a file that it names may not be read"),
    ("must be set", "a setting that goes with the others is missing"),
    ("No provider for SASL", "this build logs in only with PLAIN or SCRAM"),
    ("Unsupported SASL mechanism", "the broker does not offer this `sasl.mechanism`"),
    (
        "certificate verify failed",
        "the broker's certificate is not trusted, or is for another host; check `ssl.ca.location`",
    ),
    ("Authentication failed", "Authentication failed; check `sasl.username` and `sasl.password`"),
    ("SSL handshake failed", "the TLS handshake failed; check `security.protocol`"),
    ("Failed to resolve", "the name of a broker's host is not known"),
    ("Connection refused", "the connection is refused"),
    ("timed out", "the connection timed out"),
    ("Disconnected", "the broker hung up; check `security.protocol`"),
];

/// librdkafka tells why a connection failed only here, and not to the call that waited for it.
#[derive(Default)]
pub(crate) struct Troubles(Mutex<Option<Trouble>>);

#[derive(Clone)]
pub(crate) struct Trouble {
    /// It names only the error's code.
    pub(crate) kind: String,
    /// It may quote a setting.
    pub(crate) reason: String,
}

impl Troubles {
    pub(crate) fn last(&self) -> Option<Trouble> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl ClientContext for Troubles {
    fn log(&self, _: RDKafkaLogLevel, _: &str, _: &str) {}

    fn error(&self, error: KafkaError, reason: &str) {
        use RDKafkaErrorCode::{AllBrokersDown, GroupAuthorizationFailed, PartitionEOF};
        match error.rdkafka_error_code() {
            Some(AllBrokersDown | GroupAuthorizationFailed | PartitionEOF) | None => {}
            Some(code) => {
                let trouble = Trouble { kind: code.to_string(), reason: reason.into() };
                *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(trouble);
            }
        }
    }
}

impl ConsumerContext for Troubles {}

/// The cause that a text of librdkafka's gives, in words that quote none of it.
pub(crate) fn cause_in(reason: &str) -> Option<&'static str> {
    CAUSES.iter().find(|(phrase, _)| reason.contains(phrase)).map(|(_, cause)| *cause)
}
