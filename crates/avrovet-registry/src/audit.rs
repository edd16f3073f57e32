//! Every subject of a registry, against all of its past.

use std::sync::Arc;

use avrovet_core::{History, LeftOut, Reason, Review, SkippedSubject, Source, Subject};
use avrovet_subjects::Judge;

use crate::client::Registry;
use crate::error::{Error, Hint, Result};
use crate::stored::Stored;

/// What an audit made of some subjects.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Audited {
    /// In order. One that could not be read is [said to be so](Review::unread).
    pub reviews: Vec<Review>,
    /// Those whose newest version is not Avro.
    pub skipped: Vec<SkippedSubject>,
}

impl Registry {
    /// Has the newest version of each subject judged against the others. `progress` is told how many are done.
    ///
    /// # Errors
    /// None that concerns only one subject.
    pub fn audit(
        &self,
        subjects: &[(String, Judge)],
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Audited> {
        let outcomes = self.each(subjects, progress, |(subject, judge)| {
            let unread = |error: Error| {
                let remedy = if error.hint() == Some(&Hint::ChooseMode) {
                    "; choose a mode for the audit"
                } else {
                    ""
                };
                Ok(judge.unread(
                    subject,
                    &format!("registry:{subject}"),
                    &format!("{error}{remedy}"),
                ))
            };
            Ok(self.audit_one(subject, judge).unwrap_or_else(unread))
        })?;
        let mut audited = Audited::default();
        for outcome in outcomes {
            match outcome {
                Ok(review) => audited.reviews.push(review),
                Err(skipped) => audited.skipped.push(skipped),
            }
        }
        Ok(audited)
    }

    fn audit_one(
        &self,
        name: &str,
        judge: &Judge,
    ) -> Result<std::result::Result<Review, SkippedSubject>> {
        let numbers = self.numbers(name)?.unwrap_or_default();
        let Some(&number) = numbers.last() else {
            return Err(Error::new("the registry lists it, but gives none of its versions"));
        };
        let newest = self.version(name, number)?;
        if let Some(schema_type) = newest.foreign_type() {
            return Ok(Err(SkippedSubject::new(name, schema_type)));
        }
        let released = self.released_as(name, numbers)?;
        released.expect_mode_for(judge)?;
        let source = Source::generated(format!("registry:{name}@{number}"), &newest.schema);
        let subject =
            Subject::new(name, source).with_shared(&self.referenced_types(&newest, name)?);
        Ok(Ok(judge.review(&subject, &released.whole_history(judge)?)?))
    }

    /// All the live Avro versions of a subject, oldest first.
    ///
    /// # Errors
    /// If the registry cannot be read, or has no Avro version of the subject.
    pub fn history(&self, subject: &str) -> Result<History> {
        let numbers = self.numbers(subject).map_err(|error| self.explained(error))?;
        let numbers =
            numbers.ok_or_else(|| self.unknown_subjects(&[subject], Hint::NameOtherSubject))?;
        let history = self.history_of(subject, &self.versions(subject, &numbers)?)?;
        if history.is_empty() {
            return Err(Error::new(format!(
                "`{subject}` has no Avro version; avrovet reads only Avro"
            )));
        }
        Ok(history)
    }

    pub(crate) fn history_of(&self, subject: &str, versions: &[Arc<Stored>]) -> Result<History> {
        let mut history = History::new();
        for stored in versions {
            if let Some(other) = stored.foreign_type() {
                history.leave_out(LeftOut::new(
                    format!("version {} of `{subject}`", stored.version),
                    Reason::NotAvro(other.into()),
                ));
                continue;
            }
            history.push(stored.version.to_string(), self.schema(stored, subject)?);
            if let Some(timestamp) = stored.ts {
                history.set_timestamp(timestamp);
            }
        }
        Ok(history)
    }
}
