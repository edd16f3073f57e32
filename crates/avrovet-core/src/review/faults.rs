//! A proposal's own faults, weighed against those that are already released.

use foldhash::HashSet;

use super::causes::Causes;
use super::registry::Prediction;
use super::{Draft, Review, SubjectStatus};
use crate::error::Result;
use crate::finding::{Doubt, Finding, Severity, rules};
use crate::history::History;
use crate::schema::{Fault, Field, Parsers, Part, Schema};

/// The least severity that a team can give a fault.
pub(super) fn floor(fault: &Fault, is_refused_by_registry: bool) -> Severity {
    if fault.refused_by.has(Parsers::STORED) {
        Severity::Critical
    } else if is_refused_by_registry {
        Severity::Medium
    } else {
        Severity::Info
    }
}

/// Old faults neither block nor bury a new change.
pub(super) fn add(
    review: &mut Review,
    schema: &Schema,
    faults: &[Fault],
    history: &History,
    prediction: &Prediction<'_>,
    causes: &Causes,
) -> Result<()> {
    let mut released = HashSet::default();
    let mut released_names = HashSet::default();
    if let Some(newest) = history.versions.last()
        && faults.iter().any(|fault| fault.rule.severity() > Severity::Info)
    {
        let newest = newest.schema()?;
        released.extend(crate::lint::faults(&newest)?.iter().map(|fault| fault.key(&newest)));
        if faults.iter().any(|fault| fault.rule == &rules::MISPLACED_LOGICAL_TYPE) {
            released_names.extend(newest.fields().map(|field| field.name().to_owned()));
        }
    }
    let unfilled = causes.unfilled_fields();
    for fault in faults {
        let mut finding = fault.finding(schema, review.policy.target);
        let need = unfilled.get(finding.path.as_str());
        // The finding about the change already says so.
        if fault.rule == &rules::NULLABLE_WITHOUT_DEFAULT && need.is_some() {
            continue;
        }
        if let Some(patch) = &mut finding.fix {
            if fault.rule != &rules::MISPLACED_LOGICAL_TYPE {
                // These patches give a field a default that works.
                let loss = need.copied().flatten().map(|dropped| Doubt::HidesLoss(dropped.into()));
                patch.doubt = patch.doubt.take().or(loss);
            } else if let Part::Field(field) = fault.part
                && is_unreleased(schema.field(field), &released_names)
            {
                patch.doubt = None;
            }
        }
        let is_refused = prediction.refuses(fault);
        if prediction.is_set_otherwise(fault) {
            let (effect, severity) = if is_refused {
                ("refuse", Severity::Critical)
            } else {
                ("accept", Severity::Medium)
            };
            finding.message += &format!(". This subject's settings make the registry {effect} it");
            if review.policy.target == review.policy.target.registry() {
                finding.severity = severity;
            }
        }
        let is_old = review.status == SubjectStatus::Unchanged || released.contains(&finding.key);
        if is_old && !is_refused && finding.severity > Severity::Info {
            finding.message += ". The newest released version has this too";
            finding.severity = Severity::Info;
            finding.fix = None;
            review.drafts.push(Draft { finding, evidence: None, is_acceptable: true });
        } else {
            review.add(finding, floor(fault, is_refused), None);
        }
    }
    Ok(())
}

/// Whether no data can have been written for this field, so that its meaning is still free.
fn is_unreleased(field: Field<'_>, released_names: &HashSet<String>) -> bool {
    field.aliases().is_empty() && !released_names.contains(field.name())
}

impl Review {
    /// Java compiles IDL and protocols as a whole, so a fault anywhere in one concerns each of its subjects.
    pub(super) fn add_file_findings(&mut self, wants_lints: bool) -> Result<()> {
        let findings = self.subject.declared.file_findings(self.policy.target, wants_lints)?;
        if findings.is_empty() {
            return Ok(());
        }
        let identity = |finding: &Finding| (finding.key, finding.location.0.range.start);
        let known: HashSet<_> = self.findings().map(identity).collect();
        for finding in findings.into_iter().filter(|finding| !known.contains(&identity(finding))) {
            let is_fatal = self.schema.is_none() && finding.severity == Severity::Critical;
            self.add(finding, if is_fatal { Severity::Critical } else { Severity::Info }, None);
        }
        Ok(())
    }
}
