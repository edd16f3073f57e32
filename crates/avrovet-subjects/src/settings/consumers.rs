//! The `[[consumer]]` entries of one `avrovet.toml`.

use std::path::{Path, PathBuf};

use avrovet_core::{Consumer, Source};
use globset::{Glob, GlobMatcher};
use path_clean::PathClean;
use toml::Spanned;

use super::file::{self, error_at};
use crate::error::Result;

/// A consumer whose schema is not read yet.
#[derive(Debug)]
pub(crate) struct ConsumerEntry {
    pub(crate) consumer: Consumer,
    /// As it is written.
    pub(crate) subject: String,
    glob: GlobMatcher,
    pub(crate) schema: Option<PathBuf>,
    pub(crate) version: Option<String>,
}

impl ConsumerEntry {
    pub(super) fn all(
        entries: &[Spanned<file::Consumer>],
        source: &Source,
        root: &Path,
    ) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Vec::new();
        for entry in entries.iter().map(Spanned::get_ref) {
            let (name, subject) = (entry.name.get_ref(), entry.subject.get_ref());
            let refusal = |problem: &str| Err(error_at(source, entry.name.span().start, problem));
            if name.trim().is_empty() {
                return refusal("a consumer needs a name, for the report");
            }
            if entry.schema.is_some() && entry.version.is_some() {
                return refusal("this consumer has both `schema` and `version`; keep one");
            }
            if all.iter().any(|known| known.consumer.name() == name && known.subject == *subject) {
                return refusal(
                    "this consumer is declared twice for one subject; give each its own name",
                );
            }
            let glob = Glob::new(subject)
                .map_err(|error| error_at(source, entry.subject.span().start, error))?;
            all.push(Self {
                consumer: Consumer::new(name)
                    .with_reader(entry.reader)
                    .owned_by(entry.owner.clone())
                    .using(entry.uses.clone())
                    .written_at(source, entry.name.span()),
                subject: subject.clone(),
                glob: glob.compile_matcher(),
                schema: entry.schema.as_ref().map(|path| root.join(path).clean()),
                version: entry.version.clone(),
            });
        }
        Ok(all)
    }

    pub(crate) fn reads(&self, subject: &str) -> bool {
        self.subject == subject || self.glob.is_match(subject)
    }
}
