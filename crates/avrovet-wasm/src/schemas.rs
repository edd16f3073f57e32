//! Validate, diff and check. Reports cross as the very text that the command prints.

use std::collections::BTreeMap;

use avrovet_core::{
    AliasPolicy, ArrayReading, Diff, Error, Finding, Format, History, Listing, LogicalPolicy, Mode,
    Policy, Report, Review, Schema, SharedTypes, Source, Subject, Target, Witnesses,
};
use serde::{Deserialize, Serialize};

use crate::problem::{Problem, Within};
use crate::wording::with_references;

/// The page shows no more rows than this. An export has them all.
pub(crate) const ROWS: usize = 500;

/// The documents of the pane of referenced schemas.
struct References(Vec<Source>);

impl References {
    fn new(text: &str) -> Self {
        Self(if text.trim().is_empty() {
            Vec::new()
        } else {
            Source::new("references", text).documents()
        })
    }

    fn shared(&self) -> SharedTypes {
        SharedTypes::new(self.0.iter().cloned())
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ReferencesRequest {
    references: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ReferencesAnswer {
    documents: usize,
    /// Of the documents that give no type at all, whether or not a schema wants one of them.
    #[cfg_attr(test, ts(type = "Array<Finding>"))]
    faults: Vec<Finding>,
}

impl ReferencesRequest {
    pub(crate) fn run(self) -> ReferencesAnswer {
        let References(documents) = References::new(&self.references);
        let unusable = documents
            .iter()
            .filter(|document| !document.is_json() || document.unwrapped().is_some());
        let errors = unusable.filter_map(|document| Schema::parse(document).err());
        let faults =
            errors.flat_map(|error| error.worded(with_references).findings().to_vec()).collect();
        ReferencesAnswer { documents: documents.len(), faults }
    }
}

/// What the safe fixes make of some texts.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FixAnswer {
    /// By name, each text that has changed.
    texts: BTreeMap<String, String>,
    steps: usize,
}

impl FixAnswer {
    pub(crate) fn of(mut reviews: Vec<Review>) -> Result<Self, Error> {
        Review::share_doubts(&mut reviews);
        let mut answer = Self { texts: BTreeMap::new(), steps: 0 };
        for review in reviews {
            let fix = review.fix()?;
            if !fix.steps().is_empty() {
                answer.steps += fix.steps().len();
                answer.texts.insert(fix.source().name().into(), fix.source().whole_text());
            }
        }
        Ok(answer)
    }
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
    /// The schema inside the text, if that is a registry's response.
    unwrapped: Option<String>,
}

impl ValidateRequest {
    fn review(&self) -> Result<Review, Problem> {
        let subject = Subject::new("schema", Source::new("schema", &self.schema));
        let mut policy = Policy::default();
        policy.target = self.target;
        subject
            .with_shared(&References::new(&self.references).shared())
            .validate(&policy)
            .within("schema")
    }

    pub(crate) fn run(self) -> Result<ValidateAnswer, Problem> {
        let review = self.review()?;
        let parsed = review.subject().schema().and_then(|schema| schema.as_parsed_by(self.target));
        let unwrapped = review.subject().source().unwrapped();
        let mut listing = Listing::default();
        listing.limit = Some(ROWS);
        Ok(ValidateAnswer {
            text: Report::new(vec![review], &listing).worded(with_references).render(Format::Json),
            canonical: parsed.ok().map(|schema| schema.canonical_form()),
            unwrapped,
        })
    }

    pub(crate) fn fix(self) -> Result<FixAnswer, Problem> {
        FixAnswer::of(vec![self.review()?]).within("schema")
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
        let shared = References::new(&self.references).shared();
        let parse = |name: &'static str, text| {
            let source = Source::new(name, text);
            Schema::parse_with(&source, &shared).within_schema(name, &source)
        };
        let diff = Diff::new(&parse("old", self.old)?, &parse("new", self.new)?).within("new")?;
        let diff = diff.limit(if self.export.is_some() { usize::MAX - 1 } else { ROWS });
        Ok(DiffAnswer {
            text: diff
                .worded(with_references)
                .render(self.export.unwrap_or(Format::Json))
                .within("new")?,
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
    /// The schema inside the proposal, if that is a registry's response.
    unwrapped: Option<String>,
}

impl CheckRequest {
    fn review(&self) -> Result<(Review, History), Problem> {
        let shared = References::new(&self.references).shared();
        let proposal = Source::new("proposal", &self.proposal);
        let mut history = History::new();
        if !self.history.trim().is_empty() {
            let arrays = self.arrays.for_proposal(&proposal);
            history
                .read(&Source::new("history", &self.history), &shared, arrays)
                .within("history")?;
        }
        let mut policy = Policy::default();
        policy.mode = self.mode;
        policy.aliases = self.aliases;
        policy.logical_types = self.logical_types;
        policy.target = self.target;
        let subject = Subject::new(self.subject.trim(), proposal).with_shared(&shared);
        let mut review = subject.check(&history, &policy).within("proposal")?;
        if history
            .versions()
            .last()
            .is_some_and(|(_, newest)| newest.is_ok_and(|newest| uses_references(&newest)))
        {
            review.note("Both sides take types from “Referenced schemas”, so a change to one of those is not seen.");
        }
        Ok((review, history))
    }

    pub(crate) fn run(self) -> Result<CheckAnswer, Problem> {
        let (review, history) = self.review()?;
        let subject = review.subject().clone();
        let mut listing = Listing::default();
        listing.witnesses = Witnesses::All;
        listing.advisory = self.advisory;
        listing.request = true;
        listing.limit = Some(if self.export.is_some() { usize::MAX } else { self.limit.min(ROWS) });
        let report = Report::new(vec![review], &listing).worded(with_references);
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
            .filter_map(|(label, schema)| Some((label.into(), standalone(&schema.ok()?))));
        let proposal = subject.schema().ok().filter(|schema| schema.sources().len() > 1);
        Ok(CheckAnswer {
            text: report.render(self.export.unwrap_or(Format::Json)),
            is_ambiguous: history.is_ambiguous(),
            witnessed: witnessed.collect(),
            bundled_proposal: proposal.map(|schema| schema.bundle()),
            unwrapped: subject.source().unwrapped(),
        })
    }

    pub(crate) fn fix(self) -> Result<FixAnswer, Problem> {
        FixAnswer::of(vec![self.review()?.0]).within("proposal")
    }
}

fn uses_references(schema: &Schema) -> bool {
    schema.sources().iter().any(|source| source.name() == "references")
}

fn standalone(schema: &Schema) -> String {
    if schema.sources().len() > 1 { schema.bundle() } else { schema.source().text().trim().into() }
}
