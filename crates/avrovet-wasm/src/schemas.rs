//! Validate, diff and check. Reports cross as the very text that the command prints.

use std::collections::BTreeMap;

use avrovet_core::{
    AliasPolicy, ArrayReading, Diff, Format, History, Listing, LogicalPolicy, Mode, Policy, Report,
    Schema, SharedTypes, Source, Subject, Target, Witnesses,
};
use serde::{Deserialize, Serialize};

use crate::wording::wording;
use crate::{Problem, Within};

/// The page shows no more rows than this. An export has them all.
const ROWS: usize = 500;

fn shared(references: &str) -> SharedTypes {
    SharedTypes::new(Source::new("references", references).documents())
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ValidateRequest {
    schema: String,
    references: String,
    #[cfg_attr(test, ts(as = "String"))]
    target: Target,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ValidateAnswer {
    /// The report, as JSON.
    text: String,
    canonical: Option<String>,
}

impl ValidateRequest {
    pub(crate) fn run(self) -> Result<ValidateAnswer, Problem> {
        let subject = Subject::new("schema", Source::new("schema", self.schema))
            .with_shared(&shared(&self.references));
        let mut policy = Policy::default();
        let mut listing = Listing::default();
        policy.target = self.target;
        listing.limit = Some(ROWS);
        let report = Report::new(vec![subject.validate(&policy).within("schema")?], &listing);
        let canonical = subject
            .schema()
            .and_then(|schema| schema.as_parsed_by(self.target))
            .ok()
            .map(|schema| schema.canonical_form());
        Ok(ValidateAnswer { text: report.worded(wording).render(Format::Json), canonical })
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct DiffRequest {
    old: String,
    new: String,
    references: String,
    #[cfg_attr(test, ts(type = "Format", optional))]
    export: Option<Format>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct DiffAnswer {
    /// The diff, as JSON or in the format of the export.
    text: String,
}

impl DiffRequest {
    pub(crate) fn run(self) -> Result<DiffAnswer, Problem> {
        let shared = shared(&self.references);
        let parse = |name: &'static str, text| {
            Schema::parse_with(&Source::new(name, text), &shared).within(name)
        };
        let diff = Diff::new(&parse("old", self.old)?, &parse("new", self.new)?).within("new")?;
        let diff = diff.limit(if self.export.is_some() { usize::MAX - 1 } else { ROWS });
        Ok(DiffAnswer {
            text: diff.worded(wording).render(self.export.unwrap_or(Format::Json)).within("new")?,
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct CheckRequest {
    subject: String,
    history: String,
    proposal: String,
    references: String,
    #[cfg_attr(test, ts(as = "String"))]
    arrays: ArrayReading,
    #[cfg_attr(test, ts(as = "String"))]
    mode: Mode,
    #[cfg_attr(test, ts(as = "String"))]
    aliases: AliasPolicy,
    #[cfg_attr(test, ts(as = "String"))]
    logical_types: LogicalPolicy,
    #[cfg_attr(test, ts(as = "String"))]
    target: Target,
    advisory: bool,
    limit: usize,
    #[cfg_attr(test, ts(type = "Format", optional))]
    export: Option<Format>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct CheckAnswer {
    /// The report, as JSON or in the format of the export.
    text: String,
    is_ambiguous: bool,
    /// By label, each version that a witness was tried with.
    witnessed: BTreeMap<String, String>,
    bundled_proposal: Option<String>,
}

impl CheckRequest {
    pub(crate) fn run(self) -> Result<CheckAnswer, Problem> {
        let shared = shared(&self.references);
        let mut history = History::new();
        let proposal = Source::new("proposal", self.proposal);
        if !self.history.trim().is_empty() {
            history
                .read(
                    &Source::new("history", self.history),
                    &shared,
                    self.arrays.for_proposal(&proposal),
                )
                .within("history")?;
        }
        let mut policy = Policy::default();
        let mut listing = Listing::default();
        policy.mode = self.mode;
        policy.aliases = self.aliases;
        policy.logical_types = self.logical_types;
        policy.target = self.target;
        listing.witnesses = Witnesses::All;
        listing.advisory = self.advisory;
        listing.request = true;
        listing.limit = Some(if self.export.is_some() { usize::MAX } else { self.limit.min(ROWS) });
        let subject = Subject::new(self.subject, proposal).with_shared(&shared);
        let report =
            Report::new(vec![subject.check(&history, &policy).within("proposal")?], &listing)
                .worded(wording);
        // A witness opens in the data view together with the two schemas that it was tried with.
        let is_witnessed = |label: &str| {
            report
                .findings()
                .iter()
                .any(|finding| finding.witness().is_some_and(|witness| witness.version() == label))
        };
        let witnessed = history
            .versions()
            .filter(|(label, _)| is_witnessed(label))
            .filter_map(|(label, schema)| Some((label.into(), standalone(&schema.ok()?))))
            .collect();
        let proposal = subject
            .schema()
            .ok()
            .filter(|schema| schema.sources().len() > 1)
            .map(|schema| schema.bundle());
        let text = report.render(self.export.unwrap_or(Format::Json));
        Ok(CheckAnswer {
            text,
            is_ambiguous: history.is_ambiguous(),
            witnessed,
            bundled_proposal: proposal,
        })
    }
}

fn standalone(schema: &Schema) -> String {
    if schema.sources().len() > 1 { schema.bundle() } else { schema.source().text().trim().into() }
}
