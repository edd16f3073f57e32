//! Compares a proposal with each released version, newest first, and on several threads if it can.

use std::ops::Range;
use std::sync::Arc;

use super::causes::Causes;
use super::registry::{CheckerAnswers, Prediction};
use super::terms::{Interest, Terms};
use super::{Policy, Purpose};
use crate::comparison::{Comparison, limit_between};
use crate::consumers;
use crate::diff::Diff;
use crate::error::{Error, Result};
use crate::finding::{Direction, Severity};
use crate::history::History;
use crate::schema::matching::renames::Kinship;

#[derive(Default)]
pub(super) struct ComparedVersions {
    pub(super) answers: CheckerAnswers,
    pub(super) causes: Causes,
    /// As a diff would make them.
    pub(super) with_newest: Vec<Arc<Comparison>>,
}

pub(super) struct VersionComparer<'a> {
    pub(super) history: &'a History,
    pub(super) policy: &'a Policy,
    pub(super) kinship: &'a Kinship,
    pub(super) prediction: &'a Prediction<'a>,
    /// Whether the proposal can be parsed, and differs from the newest version.
    pub(super) is_change: bool,
    pub(super) purpose: Purpose,
}

impl VersionComparer<'_> {
    pub(super) fn run(&self) -> Result<ComparedVersions> {
        let compared = self.in_parts(0..self.history.len())?;
        let proposal = self.prediction.proposal.source().name();
        compared.causes.check_count().map_err(|limit| Error::from(limit).at(proposal))?;
        Ok(compared)
    }

    #[cfg(not(feature = "parallel"))]
    fn in_parts(&self, positions: Range<usize>) -> Result<ComparedVersions> {
        self.newest_first(positions)
    }

    /// The result, and the first error, are those of one pass.
    #[cfg(feature = "parallel")]
    fn in_parts(&self, positions: Range<usize>) -> Result<ComparedVersions> {
        // Each part words its findings anew, so there are no more parts than threads.
        const SMALLEST_PART: usize = 4;
        let part = self.history.len().div_ceil(rayon::current_num_threads()).max(SMALLEST_PART);
        if positions.len() <= part {
            return self.newest_first(positions);
        }
        let middle = positions.start.midpoint(positions.end);
        let (newer, older) = rayon::join(
            || self.in_parts(middle..positions.end),
            || self.in_parts(positions.start..middle),
        );
        let mut compared = newer?;
        let older = older?;
        compared.answers.identical = compared.answers.identical.or(older.answers.identical);
        let twin = &mut compared.answers.identical_apart_from_java_string;
        *twin = twin.or(older.answers.identical_apart_from_java_string);
        compared.answers.verdicts.extend(older.answers.verdicts);
        compared.causes.append(older.causes);
        Ok(compared)
    }

    /// Many new versions would otherwise each hold what is routine against all before them.
    fn interest(&self, is_newest: bool) -> Interest<'static> {
        let is_told_elsewhere = self.history.is_proposal_superseded && !is_newest;
        let is_routine_news = !is_told_elsewhere || self.policy.fail_on == Severity::Info;
        if self.purpose == Purpose::Check && is_routine_news {
            Interest::All
        } else {
            Interest::Unusual
        }
    }

    fn newest_first(&self, positions: Range<usize>) -> Result<ComparedVersions> {
        let matching = self.policy.matching();
        let new = &self.prediction.proposal;
        let mut compared = ComparedVersions::default();
        let readers = &self.policy.chosen_readers();
        let mut unbroken = vec![Direction::Backward, Direction::Forward];
        for position in positions.rev() {
            let version = &self.history.versions[position];
            let released = version.schema()?;
            if compared.answers.identical.is_none() && self.prediction.takes_for(&released) {
                compared.answers.identical = Some(position);
            }
            if !self.is_change {
                continue;
            }
            let twin = &mut compared.answers.identical_apart_from_java_string;
            if self.purpose == Purpose::Check
                && twin.is_none()
                && compared.answers.identical != Some(position)
                && new.is_identical_apart_from_java_string(&released)
            {
                *twin = Some(position);
            }
            let is_newest = position + 1 == self.history.len();
            let interest = self.interest(is_newest);
            let terms = Terms { policy: self.policy, readers, kinship: self.kinship, interest };
            let is_asked =
                |direction| self.policy.asks_for(direction, position, self.history.len());
            for &direction in Direction::ALL.iter().filter(|direction| is_asked(**direction)) {
                let old = released.in_dialect(matching.dialect)?;
                let (kinds, by_reference) =
                    compared.causes.compare(version, &old, new, direction, &terms)?;
                if is_newest && !version.is_deferred() && matching == Diff::MATCHING {
                    compared.with_newest.extend(by_reference);
                }
                compared.answers.verdicts.push(((position, direction), kinds));
                compared.causes.check_count().map_err(|limit| limit_between(limit, &old, new))?;
            }
            if self.purpose == Purpose::Check && is_newest {
                for &reader in readers {
                    for harm in consumers::harms_to_code(reader, &released, new) {
                        compared.causes.add_harm(&harm, reader, None, new);
                    }
                }
            }
            // Telling which modes pass would otherwise load the version again.
            if version.is_deferred() {
                unbroken.retain(|&direction| {
                    is_asked(direction)
                        || self.prediction.ask_checker(&released, direction).is_ok_and(|kinds| {
                            compared.answers.verdicts.push(((position, direction), kinds));
                            kinds.is_compatible()
                        })
                });
            }
        }
        Ok(compared)
    }
}
