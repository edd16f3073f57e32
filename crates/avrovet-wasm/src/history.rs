//! The editor of released versions: one history file, or files of IDL between lines of dashes.

use std::path::PathBuf;
use std::sync::Arc;

use avrovet_core::{ArrayReading, Declarations, Format, History, Log, Source};
use avrovet_subjects::{Error, Files, Job, Outcome, Result, Run};
use serde::{Deserialize, Serialize};

use crate::sources::Editors;
use crate::wording::with_references;

/// Where its text is among the editors' files.
pub(crate) struct Versions {
    whole: PathBuf,
    /// Oldest first.
    documents: Vec<PathBuf>,
    has_idl: bool,
}

impl Versions {
    pub(crate) fn add_to(editors: &mut Editors, text: &str) -> Self {
        let whole = Source::new("history", text);
        let documents = if text.trim().is_empty() { Vec::new() } else { whole.documents() };
        let is_idl = |document: &Source| {
            Declarations::read(document, &mut |_, _| Ok(None))
                .is_ok_and(|file| file.is_idl_or_protocol())
        };
        Self {
            has_idl: documents.iter().any(is_idl),
            documents: documents.into_iter().map(|document| editors.add(document)).collect(),
            whole: editors.add(whole),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.documents.is_empty()
    }

    /// As `--history` does, or else as `--against` does, which also takes IDL and several subjects.
    pub(crate) fn check(&self, run: &Run<'_>, arrays: ArrayReading) -> Result<Outcome> {
        if self.has_idl || self.is_empty() {
            return run.against_files(&self.documents);
        }
        match run.against_history(&self.whole, arrays) {
            Err(Error::HistoryForSeveral) => run.against_files(&self.documents),
            outcome => outcome,
        }
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct LogRequest {
    history: String,
    /// The types that the versions use.
    references: String,
    #[cfg_attr(test, ts(as = "String"))]
    arrays: ArrayReading,
    /// Empty for all changes.
    path: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct LogAnswer {
    /// As JSON, for each subject of the newest version that has the path.
    logs: Vec<String>,
    /// Why there is none, if no subject has the path.
    path_fault: Option<String>,
    versions: usize,
    /// The registry's numbers, if the versions have them. Their order in the text then says nothing.
    numbers: Option<Vec<String>>,
    is_ambiguous: bool,
}

impl LogRequest {
    pub(crate) fn run(self) -> Result<LogAnswer> {
        let histories = self.histories()?;
        let path = Some(self.path.trim()).filter(|path| !path.is_empty());
        let (mut logs, mut path_fault) = (Vec::new(), None);
        for (subject, history) in &histories {
            match Log::new(subject, history, path) {
                Ok(log) => logs.push(log.worded(with_references).render(Format::Json)?),
                Err(error) => path_fault = path_fault.or(Some(error.to_string())),
            }
        }
        let histories = || histories.iter().map(|(_, history)| history);
        let labels =
            |history: &History| history.versions().map(|(label, _)| label.into()).collect();
        Ok(LogAnswer {
            path_fault: path_fault.filter(|_| logs.is_empty()),
            logs,
            versions: histories().map(History::len).max().unwrap_or(0),
            numbers: histories().find(|history| history.is_numbered()).map(labels),
            is_ambiguous: histories().any(History::is_ambiguous),
        })
    }

    fn histories(&self) -> Result<Vec<(String, History)>> {
        let mut editors = Editors::new(&self.references, &self.references);
        let versions = Versions::add_to(&mut editors, &self.history);
        let (request, editors) = (editors.request(), Arc::new(editors));
        let Some(newest) = versions.documents.last() else { return Ok(Vec::new()) };
        let snapshot = editors.snapshot(newest, None)?;
        let run = Run::new(&snapshot, &Job::Check, &request)?;
        if versions.has_idl {
            return run.versions_in_given(&versions.documents);
        }
        let history = run.versions_in_history(editors.require(&versions.whole)?, self.arrays)?;
        Ok(vec![("history".into(), history)])
    }
}
