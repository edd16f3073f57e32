//! What the chosen readers' libraries refuse in a proposal.

use super::Review;
use crate::finding::{Finding, Reader, Severity, rules};
use crate::readers::{self, Objection};
use crate::schema::{Fault, Schema};
use crate::source::words::list;

impl Review {
    /// A fault that a Java toolchain objects to as well stays one finding.
    pub(super) fn add_objections(&mut self, schema: &Schema) {
        if !schema.is_usable() || schema.is_protocol() {
            return;
        }
        let mut found: Vec<(Objection, Vec<Reader>)> = Vec::new();
        let has_own_parser = |reader: &&Reader| reader.profile().library.own_parser.is_some();
        let mut positions = foldhash::HashMap::default();
        for &reader in self.policy.chosen_readers().iter().filter(has_own_parser) {
            for objection in reader
                .profile()
                .library
                .objections(schema)
                .into_iter()
                .chain(readers::comments(schema))
            {
                let place = (objection.part, objection.span.range.clone());
                let position = *positions.entry(place).or_insert_with(|| {
                    found.push((objection, Vec::new()));
                    found.len() - 1
                });
                found[position].1.push(reader);
            }
        }
        let place = |finding: &Finding| (finding.path.clone(), finding.location.0.range.clone());
        let blockers = self
            .findings()
            .zip(0..)
            .filter(|(finding, _)| finding.direction.is_none() && self.is_blocker(finding));
        let blockers: foldhash::HashMap<_, usize> =
            blockers.map(|(finding, at)| (place(finding), at)).collect();
        for (Objection { part, span, mut advice }, readers) in found {
            let verb = if readers.len() == 1 { "refuses" } else { "refuse" };
            let refuses = format!(
                "{} {verb}",
                list(readers.iter().map(|reader| reader.profile().library.title), "and")
            );
            advice.message = format!("{refuses} this schema: {}", advice.message);
            let fault = Fault::new(&rules::READER_REFUSES, span, part, advice);
            let finding =
                Finding { readers: Some(readers), ..fault.finding(schema, self.policy.target) };
            match blockers.get(&place(&finding)) {
                Some(&position) => {
                    let known = &mut self.drafts[position].finding;
                    known.message += &format!(". {refuses} it too");
                    known.readers = finding.readers;
                }
                None => self.add(finding, Severity::Low, None),
            }
        }
    }
}
