//! The server's own answer, by the routes that predict registering without doing it.

use avrovet_core::Subject;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::NO_SUBJECT;
use crate::error::Result;
use crate::http::Question;
use crate::released::Released;
use crate::stored::{Stored, context_of};

const NO_VERSION: u64 = 40402;
const NO_SCHEMA: u64 = 40403;

#[derive(Deserialize)]
struct Verdict {
    is_compatible: bool,
    messages: Option<Vec<String>>,
}

impl Released<'_> {
    /// Whether it would accept the proposal, and what it says against it.
    pub(crate) fn confirm(&self, proposal: &Subject) -> Result<(bool, Vec<String>)> {
        let http = &self.registry.http;
        let text = proposal
            .schema()
            .ok()
            .filter(|schema| schema.sources().len() > 1)
            .map_or_else(|| proposal.source().text().into(), |schema| schema.bundle());
        let mut body = json!({"schema": text});
        // The check routes know nothing of the shortcut for a schema that is already registered.
        let lookup = http.ask(Question::Lookup(&self.subject), &body)?;
        if lookup.status != 422 && !lookup.is_not_found(&[NO_SUBJECT, NO_SCHEMA]) {
            let found = lookup.parse::<Stored>()?.subject;
            let is_in_url_context = http.base().contains("/contexts/")
                && found[context_of(&found).len()..] == self.subject;
            if found == self.subject || is_in_url_context {
                return Ok((true, Vec::new()));
            }
        }
        // Nor do they know of a read-only mode, or inherit metadata.
        if let Some((message, _)) = self.read_only() {
            return Ok((false, vec![message]));
        }
        if !self.metadata.is_empty() {
            body["metadata"] = json!(self.metadata);
            body["metadata"]
                .get_mut("properties")
                .and_then(Value::as_object_mut)
                .map(|properties| properties.remove("confluent:version"));
        }
        let mut reply = http.ask(Question::CheckByMode(&self.subject), &body)?;
        // Karapace and Redpanda lack that route, but apply a transitive mode on this one.
        if matches!(reply.status, 404 | 405) {
            reply = http.ask(Question::CheckLatest(&self.subject), &body)?;
        }
        match reply.status {
            422 if reply.json.is_some() => Ok((false, vec![reply.message])),
            _ if !self.exists() && reply.is_not_found(&[NO_SUBJECT, NO_VERSION]) => {
                Ok((true, Vec::new()))
            }
            _ => reply.parse().map(|Verdict { is_compatible, messages }| {
                (
                    is_compatible,
                    messages.iter().flatten().map(|message| http.redact(message)).collect(),
                )
            }),
        }
    }
}
