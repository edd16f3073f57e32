//! A subject as a history file, which needs no registry to be read.

use serde_json::json;

use crate::client::Registry;
use crate::error::{Error, Hint, Result};

/// All the live versions of one subject.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The text of a history file. `None` if the subject has no Avro version.
    pub history: Option<String>,
    /// What was left out, or could not be parsed.
    pub notes: Vec<String>,
}

impl Registry {
    /// One export for each subject, in order. `progress` is told how many are done.
    ///
    /// # Errors
    /// If the registry cannot be read, or lacks a subject.
    pub fn export(
        &self,
        subjects: &[String],
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Export>> {
        let exports = self.each(subjects, progress, |subject| self.export_one(subject))?;
        let unknown: Vec<&str> = subjects
            .iter()
            .zip(&exports)
            .filter(|(_, export)| export.is_none())
            .map(|(subject, _)| &**subject)
            .collect();
        if !unknown.is_empty() {
            return Err(self.unknown_subjects(&unknown, Hint::ExportAll));
        }
        Ok(exports.into_iter().flatten().collect())
    }

    /// Each version has the types of its references written into it, so that the file stands alone.
    fn export_one(&self, subject: &str) -> Result<Option<Export>> {
        let Some(numbers) = self.numbers(subject)? else { return Ok(None) };
        let mut versions = Vec::new();
        let mut notes = Vec::new();
        for stored in self.versions(subject, &numbers)? {
            if let Some(other) = stored.foreign_type() {
                notes.push(format!(
                    "version {} of `{subject}` has the schema type {other}, and is left out",
                    stored.version
                ));
                continue;
            }
            let mut version = json!({"version": stored.version, "id": stored.id});
            if let Some(timestamp) = stored.ts {
                version["ts"] = timestamp.into();
            }
            match self.schema(&stored, subject) {
                Ok(schema) => version["schema"] = schema.bundle().into(),
                // Kept as it is, so that a check of this file cannot pass without it.
                Err(Error::Core(error)) => {
                    notes.push(format!("{error}; it is saved as it is"));
                    version["schema"] = stored.schema.clone().into();
                    version["references"] = json!(stored.references);
                }
                Err(error) => return Err(error),
            }
            versions.push(version);
        }
        let saved = json!({"subject": subject, "compatibilityLevel": self.level(subject), "versions": versions});
        Ok(Some(Export { history: (!versions.is_empty()).then(|| format!("{saved:#}\n")), notes }))
    }
}
