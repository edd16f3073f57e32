//! From a tally to the count of each finding.

use foldhash::{HashMap, HashSet};

use super::{Accepted, Draft, Review};
use crate::finding::{Direction, Finding, Observed, Severity};
use crate::history::Version;
use crate::scan::Tally;
use crate::schema::{Part, Schema};
use crate::source::words::{counted, grouped};

impl Review {
    /// `versions` are those of the tally's [schemas](Tally::schemas), in order.
    pub(super) fn attach_counts(&mut self, tally: &Tally, versions: &[Version]) {
        let written: HashMap<&str, u64> = versions
            .iter()
            .map(|version| version.label.as_str())
            .zip(tally.schemas().map(|(_, records)| records))
            .collect();
        let own = |finding: &Finding| tally.findings.get(&finding.key());
        // By a break's rule and place, the writers whose data meets it.
        let mut affected: HashMap<_, HashSet<String>> = HashMap::default();
        for finding in self.findings() {
            if own(finding).is_some_and(|seen| seen.records > 0) {
                let writers =
                    finding.versions.iter().filter(|label| written.contains_key(&***label));
                let place = (finding.rule, finding.path.clone());
                affected.entry(place).or_default().extend(writers.cloned());
            }
        }
        for Draft { finding, .. } in &mut self.drafts {
            // A count out of all would mislead where other writers' data meets much the same break.
            let is_partial =
                affected.get(&(finding.rule, finding.path.clone())).is_some_and(|writers| {
                    writers.iter().any(|label| !finding.versions.contains(label))
                });
            let its_own = finding.versions.iter().filter_map(|label| written.get(&**label));
            let records = if is_partial {
                its_own.copied().fold(0, u64::saturating_add)
            } else {
                tally.decoded()
            };
            if finding.direction == Some(Direction::Backward) && records > 0 {
                let observed = Observed { is_partial, ..own(finding).cloned().unwrap_or_default() };
                finding.observed = Some(summarised(observed, records, tally));
            }
        }
    }

    /// What harms a stored record blocks, unless the team has chosen a severity for it. An accepted
    /// break blocks again once it affects more records than its entry allows.
    pub(super) fn heed_counts(&mut self, tally: &Tally) {
        let policy = &self.policy;
        for Draft { finding, .. } in &mut self.drafts {
            let Some(records) = finding.observed().map(|observed| observed.records) else {
                continue;
            };
            if tally.harmful.contains(&finding.key()) && policy.severity_of(finding.rule).is_none()
            {
                finding.raise_to(Severity::High);
            }
            if finding.accepted.is_none() || finding.is_in_baseline {
                continue;
            }
            let is_own = |entry: &&Accepted| entry.covers(&self.subject.name, finding);
            let holding = policy.accepted.iter().filter(is_own).find(|entry| entry.allows(records));
            finding.withdraw_acceptance();
            match holding {
                Some(entry) => finding.accept_for(entry.reason.clone()),
                None => {
                    finding.action += " Its `[[accept]]` entry no longer holds, since it was given for fewer affected records."
                }
            }
        }
    }

    pub(super) fn add_weaknesses(&mut self, tally: &Tally, proposal: &Schema) {
        for reader in self.policy.chosen_readers() {
            for &weakness in reader.profile().library.weaknesses {
                let fields = proposal.fields().map(|field| (Part::Field(field.id), Some(field)));
                for (part, field) in fields.chain([(Part::Root, None)]) {
                    let key = weakness.key(reader, part, proposal);
                    let seen = tally.findings.get(&key.to_string());
                    let Some(observed) = seen.filter(|seen| seen.records > 0) else { continue };
                    let (span, holder) = match field {
                        Some(field) => (field.span(), format!("`{}`", field.name())),
                        None => (proposal.root().span(), "this schema".into()),
                    };
                    let advice = weakness.advice(reader, &holder);
                    let finding = Finding {
                        readers: Some(vec![reader]),
                        observed: Some(summarised(observed.clone(), tally.decoded(), tally)),
                        ..Finding::new(weakness.rule(), key, span, part.path(proposal), advice)
                    };
                    self.add(finding, Severity::Info, None);
                }
            }
        }
    }
}

/// With its count in words, out of so many `records`.
fn summarised(observed: Observed, records: u64, tally: &Tally) -> Box<Observed> {
    let decoding = if tally.undecodable() > 0 { " that decode" } else { "" };
    let mut all = format!("{}{decoding}", counted(records, "stored record"));
    if observed.is_partial {
        all += " of these versions (the others have their own finding here)";
    }
    let value = observed.value.as_ref().map_or(String::new(), |value| format!(": {value}"));
    let summary = match &observed.first {
        Some(first) => {
            format!("{} of {all}, the first at {first}{value}", grouped(observed.records))
        }
        None => format!("none of {all}"),
    };
    Box::new(Observed { summary, ..observed })
}
