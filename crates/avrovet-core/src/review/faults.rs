//! A proposal's own faults, weighed against those that are already released.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::causes::Causes;
use super::registry::Prediction;
use super::{Draft, Policy, Purpose, Review, SubjectStatus};
use crate::error::Result;
use crate::finding::{Direction, Doubt, Finding, Key, Severity, rules};
use crate::history::History;
use crate::schema::{Dialect, Fault, Field, Parsers, Part, Schema};
use crate::source::{Source, quote};

/// With those of the house rules that are on, and of the chosen readers.
pub(super) fn of(schema: &Schema, policy: &Policy) -> Result<Vec<Fault>> {
    let mut faults = crate::lint::faults(schema)?;
    faults.extend(policy.house_rules().faults(schema));
    faults.extend(policy.chosen_readers().into_iter().flat_map(|reader| reader.faults(schema)));
    Ok(faults)
}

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

/// What is already released of a proposal's faults.
pub(super) struct Released {
    purpose: Purpose,
    /// Of the faults of the newest version.
    in_newest: HashSet<Key>,
    /// Of the faults of types that other subjects have released.
    elsewhere: HashSet<Key>,
    /// The fields of the newest version, where a fix depends on them.
    field_names: HashSet<String>,
}

impl Released {
    pub(super) fn new(
        purpose: Purpose,
        schema: &Schema,
        faults: &[Fault],
        history: &History,
        policy: &Policy,
    ) -> Result<Self> {
        let keys = |schema: &Schema| -> Result<HashSet<Key>> {
            Ok(of(schema, policy)?.iter().map(|fault| fault.key(schema)).collect())
        };
        let mut released = Self {
            purpose,
            in_newest: HashSet::default(),
            elsewhere: HashSet::default(),
            field_names: HashSet::default(),
        };
        let notable = || faults.iter().filter(|fault| fault.rule.severity() > Severity::Info);
        if let Some(newest) = history.versions.last().filter(|_| notable().next().is_some()) {
            let newest = newest.schema()?;
            released.in_newest = keys(&newest)?;
            if faults.iter().any(|fault| fault.rule == &rules::MISPLACED_LOGICAL_TYPE) {
                released.field_names.extend(newest.fields().map(|field| field.name().to_owned()));
            }
        }
        let is_new_advice = |fault: &&Fault| {
            !fault.refuses(policy.target) && !released.in_newest.contains(&fault.key(schema))
        };
        let owners = notable().filter(is_new_advice).map(|fault| fault.part.owner(schema));
        let owners: BTreeSet<String> = owners
            .filter(|owner| Some(*owner) != schema.name() && history.released_types.defines(owner))
            .map(quote)
            .collect();
        if !owners.is_empty() {
            let union = Source::generated(
                "released types",
                format!("[{}]", Vec::from_iter(owners).join(",")),
            );
            released.elsewhere =
                keys(&Schema::with_faults(&union, &history.released_types, Dialect::Avro12)?)?;
        }
        Ok(released)
    }

    /// What to say of a fault that the change did not bring.
    fn excuse(&self, review: &Review, fault: &Fault, key: Key) -> Option<&'static str> {
        if self.purpose == Purpose::Audit {
            return (fault.rule.severity() == Severity::Low).then_some("");
        }
        if review.status == SubjectStatus::Unchanged || self.in_newest.contains(&key) {
            return Some(". The newest released version has this too");
        }
        let is_elsewhere = self.elsewhere.contains(&key) && !fault.refuses(review.policy.target);
        is_elsewhere.then_some(". The released type has this too")
    }
}

/// Old faults neither block nor bury a new change.
pub(super) fn add(
    review: &mut Review,
    schema: &Schema,
    faults: &[Fault],
    released: &Released,
    prediction: &Prediction<'_>,
    causes: &Causes,
) {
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
                && is_unreleased(schema.field(field), &released.field_names)
                && released.purpose == Purpose::Check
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
        // What stands in an audit is in use, so only the registry's refusal makes it a blocker.
        if released.purpose == Purpose::Audit && !is_refused {
            finding.severity = finding.severity.min(Severity::Medium);
        }
        // Where old consumers need not read new data, only a field that is added needs a default.
        if fault.rule == &rules::NULLABLE_WITHOUT_DEFAULT
            && review.status == SubjectStatus::Changed
            && !review.policy.asks_for(Direction::Forward, 0, 1)
        {
            finding.severity = Severity::Info;
        }
        match released
            .excuse(review, fault, finding.key)
            .filter(|_| !is_refused && finding.severity > Severity::Info)
        {
            Some(_) if review.policy.is_off(fault.rule) => {}
            Some(excuse) => {
                finding.message += excuse;
                finding.severity = Severity::Info;
                finding.fix = None;
                review.drafts.push(Draft { finding, evidence: None, is_acceptable: true });
            }
            None => review.add(finding, floor(fault, is_refused), None),
        }
    }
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
