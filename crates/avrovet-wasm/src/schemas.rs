//! Validate, diff and check. Reports cross as the very text that the command prints.

use avrovet_core::{
    AliasPolicy, ArrayReading, Diff, Format, History, Listing, LogicalPolicy, Mode, Policy, Report,
    Schema, SharedTypes, Source, Subject, Target, Witnesses,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Problem, Within};

/// The page shows no more rows than this. An export has them all.
const ROWS: usize = 500;

fn shared(references: &str) -> SharedTypes {
    SharedTypes::new(Source::new("references", references).documents())
}

#[derive(Deserialize)]
pub(crate) struct Validate {
    schema: String,
    references: String,
    target: Target,
}

impl Validate {
    pub(crate) fn run(self) -> Result<Value, Problem> {
        let subject = Subject::new("schema", Source::new("schema", self.schema))
            .with_shared(&shared(&self.references));
        let (mut policy, mut listing) = (Policy::default(), Listing::default());
        (policy.target, listing.limit) = (self.target, Some(ROWS));
        let report = Report::new(vec![subject.validate(&policy).within("schema")?], &listing);
        let canonical = subject
            .schema()
            .and_then(|schema| schema.as_parsed_by(self.target))
            .ok()
            .map(|schema| schema.canonical_form());
        Ok(json!({"text": report.render(Format::Json), "canonical": canonical}))
    }
}

#[derive(Deserialize)]
pub(crate) struct Compare {
    old: String,
    new: String,
    references: String,
    export: Option<Format>,
}

impl Compare {
    pub(crate) fn run(self) -> Result<Value, Problem> {
        let shared = shared(&self.references);
        let parse = |name: &'static str, text| {
            Schema::parse_with(&Source::new(name, text), &shared).within(name)
        };
        let diff = Diff::new(&parse("old", self.old)?, &parse("new", self.new)?).within("new")?;
        let diff = diff.limit(if self.export.is_some() { usize::MAX - 1 } else { ROWS });
        Ok(json!({"text": diff.render(self.export.unwrap_or(Format::Json)).within("new")?}))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Check {
    subject: String,
    history: String,
    proposal: String,
    references: String,
    arrays: ArrayReading,
    mode: Mode,
    aliases: AliasPolicy,
    logical_types: LogicalPolicy,
    target: Target,
    advisory: bool,
    limit: usize,
    export: Option<Format>,
}

impl Check {
    pub(crate) fn run(self) -> Result<Value, Problem> {
        let (shared, mut history) = (shared(&self.references), History::new());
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
        let (mut policy, mut listing) = (Policy::default(), Listing::default());
        (policy.mode, policy.aliases, policy.logical_types, policy.target) =
            (self.mode, self.aliases, self.logical_types, self.target);
        (listing.witnesses, listing.advisory, listing.request) =
            (Witnesses::All, self.advisory, true);
        listing.limit = Some(if self.export.is_some() { usize::MAX } else { self.limit.min(ROWS) });
        let subject = Subject::new(self.subject, proposal).with_shared(&shared);
        let report =
            Report::new(vec![subject.check(&history, &policy).within("proposal")?], &listing);
        // A witness opens in the data view together with the two schemas that it was tried with.
        let is_witnessed = |label: &str| {
            report
                .findings()
                .iter()
                .any(|finding| finding.witness().is_some_and(|witness| witness.version() == label))
        };
        let witnessed: Value = history
            .versions()
            .filter(|(label, _)| is_witnessed(label))
            .filter_map(|(label, schema)| Some((label, standalone(&schema.ok()?))))
            .collect();
        let proposal = subject
            .schema()
            .ok()
            .filter(|schema| schema.sources().len() > 1)
            .map(|schema| schema.bundle());
        let text = report.render(self.export.unwrap_or(Format::Json));
        Ok(
            json!({"text": text, "isAmbiguous": history.is_ambiguous(), "witnessed": witnessed, "bundledProposal": proposal}),
        )
    }
}

fn standalone(schema: &Schema) -> String {
    if schema.sources().len() > 1 { schema.bundle() } else { schema.source().text().trim().into() }
}
