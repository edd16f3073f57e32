//! From the id in a message to the one schema that it names.

use avrovet_core::{IdKind, Schema, SchemaId, Source};

use crate::client::Registry;
use crate::error::{Error, Hint, Result};
use crate::http::segment;
use crate::stored::{Stored, context_of};

const SCHEMA_NOT_FOUND: u64 = 40403;

impl Registry {
    /// The schema that a message names. Ids are numbered anew in each context, and the registry finds
    /// the context by the message's `subject`.
    ///
    /// # Errors
    /// If there is no such schema, if it is no Avro schema, or if the id can name two.
    pub fn schema_by_id(&self, id: SchemaId, subject: Option<&str>) -> Result<Schema> {
        if self.url().contains("/apis/") {
            return self.apicurio_schema(id, subject);
        }
        let own = self.confluent_schema(id, subject);
        match (id, subject) {
            (SchemaId::Guid(_), _) | (_, Some(_)) => own,
            _ => self.unless_in_other_context(id, own),
        }
    }

    /// What the ids in front of messages are taken for, if that was said.
    pub fn id_kind(&self) -> Option<IdKind> {
        self.id_kind
    }

    fn confluent_schema(&self, id: SchemaId, subject: Option<&str>) -> Result<Schema> {
        let path = match (id, subject) {
            (SchemaId::Guid(_), _) => format!("/schemas/guids/{id}"),
            (_, Some(subject)) => format!("/schemas/ids/{id}?subject={}", segment(subject)),
            (_, None) => format!("/schemas/ids/{id}"),
        };
        let reply = self.http.get(&path)?;
        let stored: Stored = reply.parse().map_err(|error| match id {
            _ if reply.is_not_found(&[SCHEMA_NOT_FOUND]) => about_one_schema(error),
            SchemaId::Guid(_) if error.hint() == Some(&Hint::CheckUrl) => {
                let server = if self.is_karapace() { "is Karapace, which has no" } else { "seems to have no" };
                about_one_schema(format!("{error}; this server {server} schema GUIDs, which came with Confluent 8, so another registry may have framed this message"))
            }
            _ => self.explained(error),
        })?;
        // The registry may have found it in another context, and its references are in that one.
        let owner = Some(&*stored.subject).filter(|owner| !owner.is_empty()).or(subject);
        let schema = self.schema(&stored, owner.unwrap_or_default());
        schema.map_err(|error| match stored.foreign_type() {
            Some(_) => about_one_schema(error),
            None => error,
        })
    }

    fn unless_in_other_context(&self, id: SchemaId, own: Result<Schema>) -> Result<Schema> {
        if own.as_ref().is_err_and(|error| !error.is_about_one_schema()) {
            return own;
        }
        for context in self.other_contexts()? {
            let Some(other) = if_there(self.confluent_schema(id, Some(&context)))? else {
                continue;
            };
            if !own.as_ref().is_ok_and(|own| own.is_identical(&other)) {
                let default = if own.is_ok() { "another" } else { "none" };
                let message = format!(
                    "the id {id} names a schema in the context `{context}`, and {default} in the default context"
                );
                return Err(Error::advised(message, Hint::NameWritersSubject));
            }
        }
        own
    }

    /// Such as `:.dev:`. There are none if the URL has chosen one, or if the registry shows none.
    fn other_contexts(&self) -> Result<Vec<String>> {
        if self.url().contains("/contexts/") {
            return Ok(Vec::new());
        }
        self.contexts.get((), || {
            let mut contexts: Vec<String> = match self.http.get("/contexts")?.parse::<Vec<String>>()
            {
                Ok(names) => names.iter().map(|name| format!(":{name}:")).collect(),
                Err(_) => self.http.get("/subjects")?.parse().unwrap_or_default(),
            };
            for name in &mut contexts {
                name.truncate(context_of(name).len());
            }
            contexts.retain(|context| !matches!(context.as_str(), "" | ":.:"));
            contexts.sort_unstable();
            contexts.dedup();
            Ok(contexts)
        })
    }

    /// Its serializers write either kind of id in either width, and only a header says which.
    fn apicurio_schema(&self, id: SchemaId, subject: Option<&str>) -> Result<Schema> {
        let kind = match id {
            SchemaId::Global(_) => Some(IdKind::Global),
            SchemaId::Content(_) | SchemaId::Guid(_) => Some(IdKind::Content),
            _ => self.id_kind,
        };
        let by_content = || self.confluent_schema(id, subject);
        match kind {
            Some(IdKind::Global) => return self.schema_by_global_id(id),
            Some(_) => return by_content(),
            None => {}
        }
        let undecided = |why: String| {
            let message =
                format!("the id {id} can be Apicurio's content id or its global id, and {why}");
            Error::advised(message, Hint::ChooseIdKind)
        };
        let by_content = match by_content() {
            Err(error) if !error.is_about_one_schema() => return Err(error),
            answer => answer,
        };
        let by_global = if_there(self.schema_by_global_id(id))
            .map_err(|error| undecided(format!("the second cannot be looked up: {error}")))?;
        match (by_content, by_global) {
            (Ok(content), Some(global)) if !content.is_identical(&global) => {
                Err(undecided("the two name different schemas".into()))
            }
            (_, Some(global)) => Ok(global),
            (by_content, None) => by_content,
        }
    }

    fn schema_by_global_id(&self, id: SchemaId) -> Result<Schema> {
        let path = format!("/apis/registry/v2/ids/globalIds/{id}?dereference=true");
        let reply = self.http.get_from_top(&path)?;
        // Protobuf's text is no JSON.
        let is_no_avro =
            reply.is_not_found(&[404]) || (reply.status == 200 && reply.json.is_none());
        let schema: serde_json::Value = reply
            .parse()
            .map_err(|error| if is_no_avro { about_one_schema(error) } else { error })?;
        Ok(Schema::parse(&Source::generated(format!("global id {id}"), schema.to_string()))?)
    }
}

/// `None` if the registry has answered, and has no Avro schema there.
fn if_there(answer: Result<Schema>) -> Result<Option<Schema>> {
    match answer {
        Err(error) if error.is_about_one_schema() => Ok(None),
        answer => answer.map(Some),
    }
}

fn about_one_schema(problem: impl ToString) -> Error {
    Error::advised(problem.to_string(), Hint::CheckSchemaId)
}
