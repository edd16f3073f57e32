//! The check of a protocol's messages. No registry has a say in it.

use super::causes::Causes;
use super::registry::Modes;
use super::terms::{Interest, Terms};
use super::{Answer, Checked, Mode, Policy, Review, Subject, SubjectStatus};
use crate::comparison::calls::{changed_payloads, failing_calls};
use crate::comparison::limit_between;
use crate::error::Result;
use crate::finding::{Direction, Severity};
use crate::history::History;
use crate::readers::Library;
use crate::schema::Schema;
use crate::schema::matching::renames::Kinship;

impl Subject {
    pub(super) fn check_messages(
        &self,
        schema: &Schema,
        history: &History,
        policy: &Policy,
    ) -> Result<Review> {
        let mut status = SubjectStatus::New;
        let mut causes = Causes::default();
        // Only Java makes such calls.
        let readers = &[Library::reference().reader];
        let terms =
            Terms { policy, readers, kinship: &Kinship::default(), interest: Interest::All };
        // The versions and directions in which a call breaks Avro's rules.
        let mut broken = Vec::new();
        for (position, version) in history.versions.iter().enumerate().rev() {
            let released = version.schema()?;
            if status == SubjectStatus::New {
                let is_same = schema.is_usable() && schema.is_identical(&released);
                status = if is_same { SubjectStatus::Unchanged } else { SubjectStatus::Changed };
            }
            if !schema.is_usable() {
                break;
            }
            let is_reached = status == SubjectStatus::Changed
                && policy.mode.reach(history.len()).contains(&position);
            let payloads = changed_payloads(&released, schema);
            for &direction in Direction::ALL {
                let is_asked = is_reached && policy.mode.directions().contains(&direction);
                for call in failing_calls(&released, schema, direction) {
                    broken.extend(
                        (call.severity == Severity::Critical).then_some((position, direction)),
                    );
                    if is_asked {
                        causes.add_failing_call(call, direction, version);
                    }
                }
                for payload in &payloads {
                    let comparison = payload.compare(direction, policy.matching())?;
                    broken.extend(
                        (!comparison.kinds.is_compatible()).then_some((position, direction)),
                    );
                    if is_asked {
                        causes.add(&comparison.into(), version, readers, &terms);
                        causes
                            .check_count()
                            .map_err(|limit| limit_between(limit, &released, schema))?;
                    }
                }
            }
        }
        let holds = |mode: &Mode| {
            let is_asked = |(position, direction): &(usize, Direction)| {
                mode.reach(history.len()).contains(position)
                    && mode.directions().contains(direction)
            };
            schema.is_usable()
                && !(history.is_partial && mode.is_transitive())
                && !broken.iter().any(is_asked)
        };
        let answer = Answer {
            reason: "a protocol's messages are not registered".into(),
            modes: Modes::passing(Mode::ALL.iter().copied().filter(holds)),
            ..Answer::unchanged(policy.target.registry(), true)
        };
        let checked = Checked { history: history.clone(), answer };
        let mut review = self.review(policy, status, Some(checked), Some(schema));
        causes.report_in(&mut review);
        review.add_file_findings(status == SubjectStatus::New)?;
        Ok(review)
    }
}
