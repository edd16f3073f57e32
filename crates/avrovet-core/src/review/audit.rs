//! A subject as it stands, against all of its past.

use foldhash::HashMap;
use serde::Serialize;

use super::origin::OriginSearch;
use super::{Answer, Checked, Mode, Policy, Purpose, Review, Subject, SubjectStatus};
use crate::error::Result;
use crate::finding::{Direction, Finding, Origin, Severity, advice, rules};
use crate::history::{History, Version};
use crate::source::Source;

/// What an audit adds to the check of a subject.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Audit {
    /// The mode that the subject has. `None` if that could not be read.
    pub configured_mode: Option<Mode>,
    /// How many versions it has, with the one that is judged.
    pub versions: usize,
    /// The version that is judged. `None` if it is not yet released.
    pub version: Option<String>,
    /// The day of that version, if it is known.
    pub date: Option<String>,
    /// The oldest version from which on a consumer with this schema reads all data correctly.
    /// `None` if it does so for no released version.
    pub replays_from: Option<String>,
}

impl Subject {
    /// Judges the schema as it stands against each other version in `history`, which may end with
    /// the schema itself. The policy's mode is usually the [transitive](Mode::transitive) form of
    /// `configured_mode`.
    ///
    /// # Errors
    /// As for [`Self::check`].
    pub fn audit(
        &self,
        history: &History,
        policy: &Policy,
        configured_mode: Option<Mode>,
    ) -> Result<Review> {
        let schema = self.schema().ok();
        let is_own = |version: &Version| {
            schema
                .as_ref()
                .zip(version.schema().ok())
                .is_some_and(|(own, other)| own.is_identical(&other))
        };
        let mut past = history.clone();
        let first_own =
            past.versions.iter().rposition(|version| !is_own(version)).map_or(0, |other| other + 1);
        // Several versions in a row can be this very schema.
        let own = &history.versions[first_own..];
        past.truncate(first_own);
        // The question is what the rules say of the history, not whether a lookup finds the schema.
        past.registry.recognised = Some(Vec::new());
        let mut review = self.check_for(Purpose::Audit, &past, policy)?;

        let versions = &history.versions;
        let positions: HashMap<&str, usize> =
            past.versions.iter().map(|version| &*version.label).zip(0..).collect();
        let newest_met =
            |finding: &Finding| positions.get(finding.versions.last()?.as_str()).copied();
        let first_readable = |review: &Review| {
            let breaks = review.findings().filter(|finding| {
                finding.direction == Some(Direction::Backward)
                    && finding.own_severity() >= Severity::High
            });
            breaks.filter_map(newest_met).max().map_or(0, |newest| newest + 1)
        };
        let first_readable =
            if matches!(policy.mode, Mode::BackwardTransitive | Mode::FullTransitive) {
                first_readable(&review)
            } else {
                let backward =
                    Policy { mode: Mode::BackwardTransitive, second_mode: None, ..policy.clone() };
                first_readable(&self.check_for(Purpose::Audit, &past, &backward)?)
            };

        let label = |position: usize| versions.get(position).map(|version| version.label.clone());
        let mut search = OriginSearch::new(&past, policy);
        for draft in
            review.drafts.iter_mut().filter(|draft| draft.finding.own_severity() > Severity::Info)
        {
            let finding = &mut draft.finding;
            let Some((met, direction)) = newest_met(finding).zip(finding.direction) else {
                continue;
            };
            let brought = if self.declared.is_messages() {
                met + 1
            } else {
                search.first_with(finding, met, direction)?
            };
            finding.origin = Some(Box::new(Origin {
                version: label(brought),
                date: versions.get(brought).and_then(|version| version.date.clone()),
                replays_from: label(met + 1).filter(|_| direction == Direction::Backward),
            }));
        }
        review.audit = Some(Audit {
            configured_mode,
            versions: past.len() + own.len().max(1),
            version: own.last().map(|newest| newest.label.clone()),
            date: own.last().and_then(|newest| newest.date.clone()),
            replays_from: label(first_readable)
                .filter(|_| schema.is_some() && !history.may_lack_versions()),
        });
        // Every audit's report has them, and they need the versions.
        review.passing_modes();
        review.let_go();
        for version in own {
            version.held.let_go();
        }
        Ok(review)
    }
}

impl Review {
    /// The audit of a subject that could not be read, from `file`, for this reason. It blocks.
    pub fn unread(subject: &str, file: &str, reason: &str, policy: &Policy) -> Self {
        let answer = Answer {
            reason: "it could not be read".into(),
            ..Answer::unchanged(policy.target.registry(), false)
        };
        let checked = Checked { history: History::new(), answer };
        let subject = Subject::new(subject, Source::generated(file, ""));
        let mut review = subject.review(policy, SubjectStatus::Unread, Some(checked), None);
        let advice = advice(
            format!("`{}` could not be read, so nothing is known of it: {reason}", subject.name),
            "Clear the cause and audit again.",
        );
        review.add(
            review.about_whole_schema(&rules::UNREAD_SUBJECT, advice),
            Severity::Critical,
            None,
        );
        review.audit = Some(Audit {
            configured_mode: None,
            versions: 0,
            version: None,
            date: None,
            replays_from: None,
        });
        review
    }

    /// `None` unless this is the result of an audit.
    pub fn audit(&self) -> Option<&Audit> {
        self.audit.as_ref()
    }
}
