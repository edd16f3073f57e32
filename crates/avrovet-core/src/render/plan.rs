//! Plans, for a terminal, a ticket and a script.

use serde::Serialize;
use serde_json::value::RawValue;

use super::markdown::escape::inline;
use super::{Format, inert, json, phrases};
use crate::diff::{Change, Deployment, with_symbols_joined};
use crate::error::{Error, Result};
use crate::hint::{Hint, Wording};
use crate::history::Mode;
use crate::plan::{Plan, PlanOutcome, Step, Wait};
use crate::review::{Report, Review};
use crate::source::printable;
use crate::source::words::{count, list};

/// Changes or tasks of one step that people are shown.
const LISTED: usize = 30;
/// A check looks for the plans of this many subjects, each of at most this much text to check.
const PLANS_IN_A_CHECK: usize = 3;
const PLANNED_BYTES: usize = 64 << 10;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "PlanReport"))]
pub(super) struct PlansJson<'a> {
    format_version: u32,
    subjects: Vec<PlanJson<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Plan"))]
pub(super) struct PlanJson<'a> {
    subject: &'a str,
    mode: Mode,
    outcome: PlanOutcome,
    summary: String,
    steps: Vec<StepJson<'a>>,
    differences: &'a [Change],
    reasons: &'a [String],
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "PlanStep"))]
pub(super) struct StepJson<'a> {
    #[cfg_attr(test, ts(type = "unknown"))]
    schema: Option<Box<RawValue>>,
    changes: &'a [Change],
    deployment: Deployment,
    deployment_note: &'static str,
    wait_for: Option<Wait>,
    wait_note: Option<String>,
    tasks: &'a [String],
}

/// A heading, and the labelled lines under it.
type Section = (String, Vec<(&'static str, String)>);

impl Plan {
    /// Where it ends, in a sentence.
    pub fn summary(&self) -> String {
        let (subject, mode) = (&self.subject, self.mode);
        let releases = count(self.steps.len(), "release");
        match self.outcome {
            PlanOutcome::Direct if self.steps.iter().any(|step| step.wait_for.is_some()) => {
                format!("`{subject}` passes under {mode} as it is, but its release must wait.")
            }
            PlanOutcome::NewSubject if self.is_for_consumers_alone => {
                format!(
                    "`{subject}` can get no nearer while its named consumers stay as they are. Upgrade them, or use a new subject."
                )
            }
            PlanOutcome::Direct => {
                format!("`{subject}` needs no plan: it passes under {mode} as it is.")
            }
            PlanOutcome::Steps => {
                format!("`{subject}` gets there in {releases}, each checked under {mode}.")
            }
            PlanOutcome::Nearest => {
                format!(
                    "`{subject}` cannot get all the way under {mode}. It gets nearest in {releases}, each checked."
                )
            }
            PlanOutcome::NewSubject => {
                format!(
                    "`{subject}` can get no nearer under {mode}. What is left needs a new subject."
                )
            }
        }
    }

    /// The plans of some subjects, as text, JSON or Markdown.
    ///
    /// # Errors
    /// For the other formats.
    pub fn render_all(plans: &[Self], format: Format, wording: Wording) -> Result<String> {
        let each = |render: fn(&Self, Wording) -> String| match plans {
            [] => "No subject has changed, so there is nothing to plan.\n".into(),
            _ => Vec::from_iter(plans.iter().map(|plan| render(plan, wording))).join("\n"),
        };
        Ok(inert(match format {
            Format::Text => each(Self::as_text),
            Format::Markdown => each(Self::as_markdown),
            Format::Json => json::pretty(&PlansJson {
                format_version: json::FORMAT_VERSION,
                subjects: plans.iter().map(|plan| plan.as_json(wording)).collect(),
            }),
            _ => {
                return Err(Error::usage(format!(
                    "a plan is written as text, json or markdown, not as {format}"
                )));
            }
        }))
    }

    fn as_json(&self, wording: Wording) -> PlanJson<'_> {
        let steps = self.steps.iter().map(|step| StepJson {
            schema: RawValue::from_string(step.schema().bundle()).ok(),
            changes: &step.changes,
            deployment: step.deployment,
            deployment_note: deployment_note(step),
            wait_for: step.wait_for,
            wait_note: wait_note(step, wording),
            tasks: &step.tasks,
        });
        PlanJson {
            subject: &self.subject,
            mode: self.mode,
            outcome: self.outcome,
            summary: self.summary(),
            steps: steps.collect(),
            differences: &self.differences,
            reasons: &self.reasons,
        }
    }

    fn sections(&self, wording: Wording) -> Vec<Section> {
        let mut sections = Vec::new();
        for (position, step) in self.steps.iter().enumerate() {
            let mut lines = Vec::from_iter(wait_note(step, wording).map(|note| ("before", note)));
            let heading = if self.outcome == PlanOutcome::NewSubject {
                "On a new topic".into()
            } else {
                lines.extend(listed(
                    "change",
                    with_symbols_joined(&step.changes).iter().map(in_words),
                ));
                format!("Step {} of {}", position + 1, self.steps.len())
            };
            lines.extend(listed("code", step.tasks.iter().cloned()));
            if self.outcome != PlanOutcome::NewSubject {
                lines.push(("deploy", deployment_note(step).into()));
            }
            sections.push((heading, lines));
        }
        if !self.differences.is_empty() {
            let mut lines =
                listed("differs", with_symbols_joined(&self.differences).iter().map(in_words));
            lines.extend(listed("because", self.reasons.iter().cloned()));
            sections.push(("Out of reach in this subject".into(), lines));
        }
        sections
    }

    fn as_text(&self, wording: Wording) -> String {
        let mut out = String::new();
        for (heading, lines) in self.sections(wording) {
            out += &format!("{heading}\n");
            for (label, text) in lines {
                out += &format!("  {:<9}{}\n", format!("{label}:"), printable(&text));
            }
            out.push('\n');
        }
        format!("{out}{}: {}\n", self.outcome, printable(&self.summary()))
    }

    fn as_markdown(&self, wording: Wording) -> String {
        let mut out = format!("### {}\n", inline(&self.summary()));
        for (heading, lines) in self.sections(wording) {
            out += &format!("\n#### {heading}\n\n");
            for (label, text) in lines {
                let tick = if matches!(label, "differs" | "because") { "" } else { "[ ] " };
                out += &format!("- {tick}**{label}:** {}\n", inline(&text));
            }
        }
        out
    }
}

fn in_words(change: &Change) -> String {
    format!("`{}`: {}", change.path(), change.message())
}

fn listed(
    label: &'static str,
    texts: impl ExactSizeIterator<Item = String>,
) -> Vec<(&'static str, String)> {
    let more = texts.len().checked_sub(LISTED).filter(|more| *more > 0);
    let more = more.map(|more| format!("and {more} more, which the JSON lists"));
    texts.take(LISTED).chain(more).map(|text| (label, text)).collect()
}

fn deployment_note(step: &Step) -> &'static str {
    match step.deployment {
        Deployment::ProducersFirst => {
            "producers first; a consumer upgrades once it has read the older records"
        }
        other => phrases::deployment_in_short(other),
    }
}

fn wait_note(step: &Step, wording: Wording) -> Option<String> {
    Some(match step.wait_for? {
        Wait::Consumers => "every consumer is on the previous release.".into(),
        Wait::Producers => "every producer and consumer is on the previous release.".into(),
        Wait::Retention => format!(
            "every producer and consumer is on the previous release, and the records from before it are gone. {}",
            Hint::ConfirmRetention.worded(wording)
        ),
    })
}

/// For a blocked check: which subjects have a plan.
pub(super) fn advice(report: &Report) -> Option<String> {
    let is_affordable = |review: &&Review| review.recheck_cost() <= PLANNED_BYTES;
    let blocked = report
        .reviews
        .iter()
        .filter(|review| review.is_blocked() && report.is_check() && !report.is_audit());
    let ways: Vec<String> = blocked
        .take(PLANS_IN_A_CHECK)
        .filter(is_affordable)
        .filter_map(|review| review.plan().ok())
        .filter_map(|plan| {
            let end = match plan.outcome {
                PlanOutcome::Steps => "there",
                PlanOutcome::Nearest => "part of the way",
                PlanOutcome::Direct | PlanOutcome::NewSubject => return None,
            };
            Some(format!(
                "`{}` gets {end} in {}",
                plan.subject,
                count(plan.steps.len(), "safe release")
            ))
        })
        .collect();
    (!ways.is_empty())
        .then(|| format!("{}; {}", list(ways, "and"), Hint::ShowPlan.worded(report.wording)))
}
