//! A proposal against its history.

use std::collections::BTreeMap;
use std::sync::Arc;

use avrovet_core::{
    AliasPolicy, ArrayReading, Consumer, Format, LogicalPolicy, Mode, Plan, Reader, Report, Review,
    Schema, Source, Step, Tally, Target,
};
use avrovet_subjects::{GivenConsumer, Job, Outcome, Result, Run, scan_of};
use serde::{Deserialize, Serialize};

use crate::answers::{FixAnswer, Listed, Override, Readers, listing};
use crate::history::Versions;
use crate::sources::Editors;
use crate::wording::with_references;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct CheckRequest {
    subject: String,
    history: String,
    proposal: String,
    /// Empty for all.
    type_name: String,
    references: String,
    /// The released copies of the references.
    released: String,
    #[cfg_attr(test, ts(as = "String"))]
    arrays: ArrayReading,
    #[cfg_attr(test, ts(as = "String"))]
    mode: Override<Mode>,
    #[cfg_attr(test, ts(as = "String"))]
    aliases: AliasPolicy,
    #[cfg_attr(test, ts(as = "String"))]
    logical_types: LogicalPolicy,
    #[cfg_attr(test, ts(as = "String"))]
    target: Target,
    #[cfg_attr(test, ts(as = "String"))]
    readers: Readers,
    consumers: Vec<NamedConsumer>,
    /// With commas between them.
    renames: String,
    advisory: bool,
    limit: usize,
    /// What a scan of dropped files has counted.
    #[cfg_attr(test, ts(optional))]
    tally: Option<String>,
    #[cfg_attr(test, ts(type = "Format", optional))]
    export: Option<Format>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct NamedConsumer {
    name: String,
    schema: String,
    #[cfg_attr(test, ts(as = "String"))]
    reader: Override<Reader>,
    /// With commas between them.
    uses: String,
    owner: String,
}

impl NamedConsumer {
    fn add_to(&self, editors: &mut Editors, position: usize) -> GivenConsumer {
        let usual = format!("consumer {}", position + 1);
        let filled = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let consumer = Consumer::new(filled(&self.name).unwrap_or(usual.clone()))
            .with_reader(self.reader.0)
            .using(items(&self.uses).map(String::from).collect())
            .owned_by(filled(&self.owner));
        GivenConsumer { consumer, schema: editors.add(Source::new(usual, &self.schema)) }
    }
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct CheckAnswer {
    report: Listed,
    /// For each subject that has a witness, the schemas that it was tried with.
    witnessed: BTreeMap<String, Witnessed>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Witnessed {
    proposal: String,
    /// By label.
    versions: BTreeMap<String, String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct PlanAnswer {
    json: String,
    markdown: String,
    /// For each subject, the schema of each step.
    texts: Vec<Vec<String>>,
}

impl CheckRequest {
    /// With stored data and no `history`, the data's writers stand in for that, as in the command.
    pub(crate) fn of_schemas(&self, history: &str, has_data: bool) -> Result<Outcome> {
        let mut editors = Editors::new(&self.references, &self.released);
        let proposal = editors.add(Source::new("proposal", &self.proposal));
        let versions = Versions::add_to(&mut editors, history);
        let consumers = self
            .consumers
            .iter()
            .enumerate()
            .map(|(position, own)| own.add_to(&mut editors, position))
            .collect();
        let mut request = editors.request();
        request.consumers = consumers;
        request.policy.renames = items(&self.renames)
            .map(str::parse)
            .collect::<std::result::Result<_, avrovet_core::Error>>()?;
        request.policy.mode = self.mode.0;
        request.policy.aliases = Some(self.aliases);
        request.policy.logical_types = Some(self.logical_types);
        request.policy.target = Some(self.target);
        request.policy.readers = Some(self.readers.0.clone());
        let snapshot = Arc::new(editors).snapshot_of_choice(&proposal, &self.type_name)?;
        request.subject = snapshot.only_schema().is_ok().then(|| self.subject.trim().into());
        if has_data && versions.is_empty() {
            return Run::new(&snapshot, &Job::Validate, &request)?.alone();
        }
        versions.check(&Run::new(&snapshot, &Job::Check, &request)?, self.arrays)
    }

    fn outcome(&self) -> Result<Outcome> {
        let mut outcome = self.of_schemas(&self.history, self.tally.is_some())?;
        if let Some(tally) = &self.tally {
            let tally = Tally::from_json(tally)?;
            let writers = tally.writers().into_iter().map(|own| Source::new("", &own.schema));
            let writers: Vec<Schema> = writers.flat_map(|text| Schema::parse(&text)).collect();
            let review = outcome.subject_of_data(writers)?;
            if scan_of(review)?.is_some() {
                review.judge_data(tally)?;
            }
        }
        Ok(outcome)
    }

    pub(crate) fn run(self) -> Result<CheckAnswer> {
        let mut listing = listing(self.limit, self.export);
        listing.advisory = self.advisory;
        listing.request = true;
        let report = self.outcome()?.report(&listing).worded(with_references);
        let witnessed = report.reviews().iter().filter_map(|review| {
            Some((review.subject().name().into(), witnessed(&report, review)?))
        });
        Ok(CheckAnswer {
            witnessed: witnessed.collect(),
            report: Listed::new(&report, self.export),
        })
    }

    pub(crate) fn plan(self) -> Result<PlanAnswer> {
        let plans = self.of_schemas(&self.history, false)?.report(&listing(0, None)).plans()?;
        let render = |format| Plan::render_all(&plans, format, with_references);
        let text =
            |step: &Step| step.in_own_file().unwrap_or_else(|| step.schema().bundle_indented());
        Ok(PlanAnswer {
            json: render(Format::Json)?,
            markdown: render(Format::Markdown)?,
            texts: plans.iter().map(|plan| plan.steps().iter().map(text).collect()).collect(),
        })
    }

    pub(crate) fn fix(self) -> Result<FixAnswer> {
        Ok(FixAnswer::of(self.outcome()?))
    }
}

/// The witness of a call is a datum of only a part of the messages, so it has none.
fn witnessed(report: &Report, review: &Review) -> Option<Witnessed> {
    let subject = review.subject();
    let own = report
        .findings()
        .iter()
        .filter(|finding| finding.subjects().first().is_some_and(|first| first == subject.name()));
    let labels: Vec<&str> = own.filter_map(|finding| Some(finding.witness()?.version())).collect();
    if labels.is_empty() || subject.declared().is_messages() {
        return None;
    }
    let versions = review.released()?.versions().filter(|(label, _)| labels.contains(label));
    let versions =
        versions.filter_map(|(label, schema)| Some((label.into(), standalone(&schema.ok()?))));
    Some(Witnessed { proposal: standalone(&subject.schema().ok()?), versions: versions.collect() })
}

fn standalone(schema: &Schema) -> String {
    let text = schema.source().text().trim();
    // The text may need other files, or the namespace of a protocol.
    if Schema::parse(&Source::new("", text)).is_ok_and(|alone| alone.is_identical(schema)) {
        text.into()
    } else {
        schema.bundle()
    }
}
