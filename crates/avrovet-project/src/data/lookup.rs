//! The schemas that messages name, for a scan, a Spark executor and `decode` alike.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use avrovet_core::{Schema, SchemaId};
use avrovet_registry::{Access, Registry};

use crate::error::Error;
use crate::saved::SchemaCache;

/// Asks a registry once for each id. It tells a schema that is not there, which is the message's
/// fault, from a registry that cannot be asked, which is not.
#[derive(Debug)]
pub struct WriterLookup {
    registry: Registry,
    subject: Option<String>,
    cache: Option<SchemaCache>,
    answers: Mutex<Answers>,
}

#[derive(Debug, Default)]
struct Answers {
    known: HashMap<SchemaId, Result<Schema, String>>,
    failure: Option<Error>,
}

impl WriterLookup {
    /// `subject` is that of the messages. It tells the registry which context their ids belong to.
    ///
    /// # Errors
    /// As for [`Registry::new`].
    pub fn new(access: &Access, subject: Option<&str>) -> Result<Self, Error> {
        Ok(Self {
            registry: Registry::new(access)?,
            subject: subject.map(String::from),
            cache: None,
            answers: Mutex::default(),
        })
    }

    /// Keeps the schemas for later runs too.
    #[must_use]
    pub fn cached(self, cache: Option<SchemaCache>) -> Self {
        Self { cache, ..self }
    }

    /// For a decoder or a scan. Call [`Self::check`] before a message is blamed for an error.
    ///
    /// # Errors
    /// Why there is no schema, in words.
    pub fn schema(&self, id: SchemaId) -> Result<Schema, String> {
        let Answers { known, failure } = &mut *self.answers();
        if let Some(known) = known.get(&id) {
            return known.clone();
        }
        let subject = self.subject.as_deref();
        let answer = match &self.cache {
            Some(cache) => cache.schema_by_id(&self.registry, id, subject),
            None => self.registry.schema_by_id(id, subject).map_err(Error::Registry),
        };
        let problem = |error: &Error| format!("the schema with id {id}: {error}");
        match answer {
            Err(error) if !is_about_one_schema(&error) => Err(problem(failure.insert(error))),
            answer => known.entry(id).or_insert(answer.map_err(|error| problem(&error))).clone(),
        }
    }

    /// # Errors
    /// If, since the last call, the registry could not be asked, or an id could name two schemas.
    pub fn check(&self) -> Result<(), Error> {
        self.answers().failure.take().map_or(Ok(()), Err)
    }

    fn answers(&self) -> MutexGuard<'_, Answers> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_about_one_schema(error: &Error) -> bool {
    matches!(error, Error::Registry(error) if error.is_about_one_schema())
}
