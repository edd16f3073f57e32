//! Plans against the running Java: its checker passes each step, and its reader reads the data in
//! the order of deployment.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use avrovet_core::{Deployment, JsonStyle, Mode, PlanOutcome, Sample, Schema, Wait};
use serde_json::json;
use xshell::Shell;

use crate::judge::{self, items};
use crate::oracle::Oracle;
use crate::tally::Tally;

const SAMPLES: usize = 4;

/// How many blocked pairs of each kind and mode end in each way.
#[derive(Default)]
pub(crate) struct Plans(BTreeMap<String, BTreeMap<&'static str, usize>>);

impl Plans {
    pub(crate) fn histories(
        &mut self,
        oracle: &mut Oracle,
        tally: &mut Tally,
        shell: &Shell,
        folder: &Path,
    ) -> Result<()> {
        for history in judge::RealHistory::all_in(shell, folder)? {
            for (file, old, goal) in history.steps() {
                self.pair(oracle, tally, ("real histories", file), old, goal)?;
            }
        }
        Ok(())
    }

    pub(crate) fn pair(
        &mut self,
        oracle: &mut Oracle,
        tally: &mut Tally,
        (kind, id): (&str, &str),
        old: &str,
        goal: &str,
    ) -> Result<()> {
        let (released, wanted) = (judge::schema(old)?, judge::schema(goal)?);
        let is_record = released.view().fields().len() > 0;
        let keeps_name = is_record
            && released.name() == wanted.name()
            && released.view().kind() == wanted.view().kind();
        for mode in [Mode::Backward, Mode::Forward, Mode::Full] {
            let review = judge::review(&[old], goal, mode)?;
            if !review.is_blocked() {
                continue;
            }
            let plan = review.plan().ok();
            let top = match (keeps_name, has_data(&released) && has_data(&wanted)) {
                (false, _) => "is renamed or no record",
                (true, true) => "keeps its name",
                (true, false) => "keeps its name but can have no data",
            };
            let ends = self.0.entry(format!("{kind}, whose top {top}, under {mode}")).or_default();
            *ends
                .entry(plan.as_ref().map_or("invalid goal", |plan| plan.outcome().as_str()))
                .or_default() += 1;
            let Some(plan) = plan.filter(|plan| plan.outcome() != PlanOutcome::NewSubject) else {
                continue;
            };
            let mut previous = released.bundle();
            let mut in_the_topic = vec![previous.clone()];
            for (step, number) in plan.steps().iter().zip(1..) {
                let schema = step.schema().bundle();
                let case = || format!("{id}, {mode}, step {number}");
                let backward = (mode != Mode::Forward).then_some((&previous, &schema));
                let forward = (mode != Mode::Backward).then_some((&schema, &previous));
                for (writer, reader) in backward.into_iter().chain(forward) {
                    let reply = oracle.ask(json!({"op": "compat", "writer": writer, "reader": reader, "validate_defaults": false, "names": "off"}))?;
                    tally.holds(
                        &format!("{kind}: Java's checker passes a step"),
                        reply["compatible"] == true,
                        case,
                    );
                }
                if step.wait_for() == Some(Wait::Retention) {
                    in_the_topic = vec![previous.clone()];
                }
                if step.deployment() == Deployment::ProducersFirst {
                    in_the_topic.clear();
                }
                let old_consumers = (step.deployment() != Deployment::ConsumersFirst)
                    .then_some((&schema, &previous));
                for (writer, reader) in
                    in_the_topic.iter().map(|writer| (writer, &schema)).chain(old_consumers)
                {
                    let errors = errors(oracle, writer, reader)?;
                    tally.holds(
                        &format!("{kind}: Java reads a step's data in the order of deployment"),
                        errors.is_empty(),
                        || format!("{}: {errors:?}", case()),
                    );
                }
                in_the_topic.push(schema.clone());
                previous = schema;
            }
        }
        Ok(())
    }

    pub(crate) fn conclude(self) {
        for (what, ends) in self.0 {
            println!("Plans of {what}: {ends:?}");
        }
    }
}

fn has_data(schema: &Schema) -> bool {
    Sample::new(schema).count(1).write_json(JsonStyle::Avro, std::io::sink()).is_ok()
}

/// Apart from those of `collection-size-defect`, which is no blocker.
fn errors(oracle: &mut Oracle, writer: &str, reader: &str) -> Result<Vec<String>> {
    let sample = oracle.ask(
        json!({"op": "sample", "schema": writer, "count": SAMPLES, "validate_defaults": false, "names": "off"}),
    )?;
    let reply = oracle.ask(json!({"op": "read", "writer": writer, "reader": reader, "hex": items(&sample["hex"]), "validate_defaults": false, "names": "off"}))?;
    let errors = items(&reply["results"]).iter().filter_map(|result| result["error"].as_str());
    Ok(errors.filter(|error| !error.contains(" claims ")).map(String::from).collect())
}
