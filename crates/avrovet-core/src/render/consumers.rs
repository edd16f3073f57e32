//! The answer to "who reads this?".

use super::{Format, inert, json, phrases};
use crate::error::{Error, Result};
use crate::review::ConsumerList;
use crate::source::printable;
use crate::source::words::{count, names};

impl ConsumerList {
    /// The list as text or JSON.
    ///
    /// # Errors
    /// For the other formats.
    pub fn render(&self, format: Format) -> Result<String> {
        match format {
            Format::Text => Ok(inert(
                self.lines().iter().map(|line| format!("{}\n", printable(line))).collect(),
            )),
            Format::Json => Ok(inert(json::pretty(&serde_json::json!({
                "format_version": json::FORMAT_VERSION,
                "consumers": self.consumers,
                "gaps": self.gaps,
            })))),
            _ => Err(Error::usage(format!(
                "a list of consumers is written as text or json, not as {format}"
            ))),
        }
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for of_subject in self.consumers.chunk_by(|first, second| first.subject == second.subject) {
            lines.push(format!("`{}`:", of_subject[0].subject));
            for own in of_subject {
                let uses = if self.path.is_some() {
                    String::new()
                } else {
                    format!(", and uses {}", names(&own.fields))
                };
                lines.push(format!(
                    "  {} reads with `{}`{uses}",
                    phrases::consumer(&own.name, own.owner.as_deref()),
                    own.reader
                ));
            }
        }
        lines.extend(self.gaps.iter().map(|gap| format!("not known: {gap}")));
        if !self.undeclared.is_empty() {
            lines.push(format!(
                "not known: no consumer is declared for {}",
                names(&self.undeclared)
            ));
        }
        let number = count(self.consumers.len(), "declared consumer");
        lines.push(match &self.path {
            None if lines.is_empty() => {
                "No consumer is declared. Add a `[[consumer]]` entry to avrovet.toml for each."
                    .into()
            }
            None => number,
            Some(path) if lines.is_empty() => {
                format!("No declared consumer uses `{path}`, so it is free to remove.")
            }
            Some(path) => format!("`{path}` is read by {number}."),
        });
        lines
    }
}
