//! The registry's own check, as a call to paste into a shell.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::Review;
use crate::source::quote;

const PATH_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// Linux takes no single argument over 128 KiB.
const ARGUMENT_BYTES: usize = 100_000;

/// A call that asks a registry for its own check of the proposal.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RegistryRequest {
    /// For a shell, with `curl`.
    #[serde(rename = "request")]
    pub command: String,
    /// The JSON that it sends.
    #[serde(rename = "request_body")]
    pub body: String,
    /// What its answer is worth.
    #[serde(rename = "request_note")]
    pub note: &'static str,
}

impl Review {
    /// The registry's own check, by the one route that honours a transitive mode.
    pub fn request(&self) -> RegistryRequest {
        let source = self.subject.source();
        let is_declared = self.subject.declared.declarations().is_idl_or_protocol();
        let schema = match self.schema().filter(|schema| is_declared || !schema.is_self_contained())
        {
            Some(schema) => schema.bundle(),
            None => source.json().map_or(source.text().into(), |json| json.root().compact()),
        };
        let body = format!("{{\"schema\":{}}}", shell_safe(&quote(&schema)));
        // Without a name, the shell stops and asks for one.
        let subject = match self.subject.name.as_str() {
            "" => "${SUBJECT:?}".into(),
            // Otherwise curl takes these for steps in the path.
            dots @ ("." | "..") => dots.replace('.', "%2E"),
            name => utf8_percent_encode(name, PATH_SEGMENT).to_string(),
        };
        let data = if body.len() < ARGUMENT_BYTES {
            format!("'{body}'")
        } else {
            format!("@- <<'BODY'\n{body}\nBODY")
        };
        let by_version = self
            .checked
            .as_ref()
            .is_some_and(|checked| checked.history.registry.checks_only_by_version);
        let version = if by_version { "/latest" } else { "" };
        let as_is = if subject.starts_with("%2E") { " --path-as-is" } else { "" };
        let command = format!(
            "curl -sS{as_is} -X POST \"$SCHEMA_REGISTRY_URL/compatibility/subjects/{subject}/versions{version}?verbose=true\" \\\n  -H 'Content-Type: application/vnd.schemaregistry.v1+json' \\\n  --data-binary {data}"
        );
        let note = if self.is_blocked() {
            "Clear the blockers first: the registry may say yes to a change that consumers cannot read."
        } else {
            "This asks under the mode that the registry has for the subject, and registers nothing."
        };
        RegistryRequest { command, body, note }
    }
}

/// The same JSON in printable ASCII and without `'`, so that neither shell nor terminal acts on it.
fn shell_safe(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            ' '..='~' if character != '\'' => safe.push(character),
            _ => safe.extend(
                character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")),
            ),
        }
    }
    safe
}
