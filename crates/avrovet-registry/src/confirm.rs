//! The server's own answer, by the routes that predict registering without doing it.

use avrovet_core::{Mode, Subject};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::NO_SUBJECT;
use crate::error::{Error, Hint, Result};
use crate::http::{Question, Reply};
use crate::released::Released;
use crate::stored::{Stored, context_of};

const NO_VERSION: u64 = 40402;
const NO_SCHEMA: u64 = 40403;

pub(crate) enum Confirmation {
    Answer {
        accepts: bool,
        /// What it says against the proposal.
        messages: Vec<String>,
    },
    /// Why the server cannot say.
    None(&'static str),
}

const ACCEPTS: Confirmation = Confirmation::Answer { accepts: true, messages: Vec::new() };

#[derive(Deserialize)]
struct Verdict {
    is_compatible: bool,
    messages: Option<Vec<String>>,
}

impl Released<'_> {
    /// For a subject that seems to be new. `will_confirm` says that the server's check comes next.
    pub(crate) fn refuse_if_hidden(&self, will_confirm: bool) -> Result<()> {
        if !will_confirm && self.registry.may_hide_subjects() {
            let message = format!(
                "it is not known whether `{}` is new: Karapace answers alike for a subject that it lacks and one that these credentials may not read",
                self.subject
            );
            return Err(Error::advised(message, Hint::ConfirmNewSubject));
        }
        Ok(())
    }

    pub(crate) fn confirm(&self, proposal: &Subject) -> Result<Confirmation> {
        let mut body = self.body_for(proposal)?;
        // The check routes know nothing of the shortcut for a schema that is already registered.
        if self.holds(&body)? || self.holds_with_contract(proposal)? {
            return Ok(ACCEPTS);
        }
        // Nor do they know of the access mode, or inherit metadata and rules.
        if let Some((message, _)) = self.access_mode.refusal() {
            return Ok(Confirmation::Answer { accepts: false, messages: vec![message] });
        }
        if let (Value::Object(members), Value::Object(inherited)) =
            (&mut body, json!(self.contract))
        {
            members.extend(inherited);
        }
        if self.registry.is_apicurio() {
            return self.ask_each_version(&body);
        }
        let http = &self.registry.http;
        let mut reply = http.ask(Question::CheckByMode(&self.subject), &body)?;
        // Karapace and Redpanda lack that route, but apply a transitive mode on this one.
        if matches!(reply.status, 404 | 405) {
            reply = http.ask(Question::CheckVersion(&self.subject, "latest"), &body)?;
        }
        self.confirmation(&reply)
    }

    /// A version that was registered with references is known to the server only in that form.
    fn body_for(&self, proposal: &Subject) -> Result<Value> {
        let Ok(schema) = proposal.schema() else {
            return Ok(json!({"schema": proposal.source().text()}));
        };
        let is_bundled =
            schema.sources().len() > 1 || proposal.declared().declarations().is_idl_or_protocol();
        for stored in self.all_versions()?.iter().filter(|stored| {
            stored.references.as_ref().is_some_and(|references| !references.is_empty())
        }) {
            if self
                .registry
                .schema(stored, &self.subject)
                .is_ok_and(|released| released.is_identical(&schema))
            {
                return Ok(json!({"schema": stored.schema, "references": stored.references}));
            }
        }
        Ok(
            json!({"schema": if is_bundled { schema.bundle() } else { proposal.source().text().into() }}),
        )
    }

    /// Whether registering would give the id of a version that the subject has.
    fn holds(&self, body: &Value) -> Result<bool> {
        let http = &self.registry.http;
        let lookup = http.ask(Question::Lookup(&self.subject), body)?;
        if lookup.status == 422 || lookup.is_not_found(&[NO_SUBJECT, NO_SCHEMA]) {
            return Ok(false);
        }
        let found: Stored = lookup.parse()?;
        let is_in_url_context = http.base().contains("/contexts/")
            && found.subject[context_of(&found.subject).len()..] == self.subject;
        // Karapace's lookup compares schemas, but its registration compares their JSON.
        let json = |text: &str| serde_json::from_str::<Value>(text).ok();
        let is_same_json = json(&found.schema) == body["schema"].as_str().and_then(json);
        Ok((found.subject == self.subject || is_in_url_context)
            && (is_same_json || !self.registry.is_karapace())
            && self.recognises(&*self.registry.version(&self.subject, found.version)?))
    }

    /// No lookup finds a version by the metadata and rules that the proposal would inherit.
    fn holds_with_contract(&self, proposal: &Subject) -> Result<bool> {
        let Some(schema) = proposal.schema().ok().filter(|_| !self.contract.is_empty()) else {
            return Ok(false);
        };
        let recognised = self.recognised(&self.all_versions()?)?;
        Ok(recognised.iter().any(|(_, released)| released.is_identical(&schema)))
    }

    /// Apicurio's route without a version needs leave to write, and ignores the mode's reach.
    fn ask_each_version(&self, body: &Value) -> Result<Confirmation> {
        let Some(mode) = self.mode().ok().filter(|mode| *mode != Mode::None && self.exists())
        else {
            return Ok(Confirmation::None(
                "Apicurio's check predicts a registration only for a subject that has versions and a mode",
            ));
        };
        for stored in self.all_versions()?.iter().rev().take(if mode.is_transitive() {
            usize::MAX
        } else {
            1
        }) {
            let reply = self
                .registry
                .http
                .ask(Question::CheckVersion(&self.subject, &stored.version.to_string()), body)?;
            let confirmation = self.confirmation(&reply)?;
            if !matches!(confirmation, Confirmation::Answer { accepts: true, .. }) {
                return Ok(confirmation);
            }
        }
        Ok(ACCEPTS)
    }

    fn confirmation(&self, reply: &Reply) -> Result<Confirmation> {
        if !self.exists() {
            // Karapace looks for a version only in a subject that may be read.
            if reply.is_not_found(&[NO_VERSION]) {
                return Ok(ACCEPTS);
            }
            let may_hide = || self.registry.http.has_credentials() || self.registry.is_karapace();
            if reply.status == 403 || (reply.is_not_found(&[NO_SUBJECT]) && may_hide()) {
                return Err(Error::new(format!(
                    "the server answers as if these credentials may not read `{}`, so it is not known whether that subject is new; use some that may",
                    self.subject
                )));
            }
            if reply.is_not_found(&[NO_SUBJECT]) {
                return Ok(Confirmation::None(
                    "it checks nothing for a subject that it cannot find",
                ));
            }
        }
        if reply.status == 422 && reply.json.is_some() {
            return Ok(Confirmation::Answer {
                accepts: false,
                messages: vec![reply.message.clone()],
            });
        }
        let Verdict { is_compatible, messages } = reply.parse()?;
        let messages = messages.iter().flatten().map(|message| self.registry.http.redact(message));
        Ok(Confirmation::Answer { accepts: is_compatible, messages: messages.collect() })
    }
}
