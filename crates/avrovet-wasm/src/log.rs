//! A pasted history as a changelog.

use avrovet_core::{ArrayReading, Declarations, Format, History, Log, Source};
use serde::{Deserialize, Serialize};

use crate::files::Importable;
use crate::problem::{Problem, Within};
use crate::wording::with_references;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct LogRequest {
    /// The name of the subject that is shown, which chooses among those of IDL.
    subject: String,
    history: String,
    references: String,
    #[cfg_attr(test, ts(as = "String"))]
    arrays: ArrayReading,
    /// Empty for all changes.
    path: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct LogAnswer {
    /// The log, as JSON.
    text: String,
}

impl LogRequest {
    pub(crate) fn run(self) -> Result<LogAnswer, Problem> {
        let path = Some(self.path.trim()).filter(|path| !path.is_empty());
        let log = Log::new(&self.subject, &self.history()?, path).within("path")?;
        Ok(LogAnswer { text: log.worded(with_references).render(Format::Json).within("history")? })
    }

    fn history(&self) -> Result<History, Problem> {
        let references = Importable::of_references(&self.references);
        let shared = references.shared().within("references")?;
        let text = Source::new("history", &self.history);
        let files: Vec<Declarations> = text
            .documents()
            .iter()
            .map(|document| references.read(document))
            .collect::<Result<_, _>>()
            .within("history")?;
        let mut history = History::new();
        let Some(newest) =
            files.last().filter(|_| files.iter().any(Declarations::is_idl_or_protocol))
        else {
            history.read(&text, &shared, self.arrays).within("history")?;
            return Ok(history);
        };
        let messages = newest.messages().filter(|messages| {
            messages.part_name().is_some_and(|part| self.subject.ends_with(&format!("#{part}")))
        });
        let mut candidates = messages
            .into_iter()
            .chain(newest.called(&self.subject, &shared))
            .chain(newest.subjects(&shared));
        if let Some(subject) = candidates.next() {
            history.read_files(&files, &subject, &shared).within("history")?;
        }
        Ok(history)
    }
}
