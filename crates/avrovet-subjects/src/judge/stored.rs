//! A run against a source that keeps versions by the names of their subjects, as a registry does.

use std::path::{Path, PathBuf};

use avrovet_core::{Gap, History, LeftOut, Reason, Review, SkippedSubject, Subject, Surroundings};
use foldhash::{HashMap, HashSet};

use super::ledger::Ending;
use super::outcome::Outcome;
use super::run::Run;
use super::terms::Judge;
use crate::error::{Error, Result};
use crate::find::Member;

impl Run<'_> {
    /// `ask` gives each subject's history to its judge, and returns the reviews in order.
    ///
    /// # Errors
    /// If there is no schema, or if `ask` fails.
    pub fn against_store<E: From<Error>>(
        &self,
        ask: impl FnOnce(Vec<(Subject, Judge)>) -> std::result::Result<Vec<Review>, E>,
    ) -> std::result::Result<Outcome, E> {
        self.against_registered(|members| {
            ask(members.iter().map(|member| (self.subject(member), self.judge(member))).collect())
        })
    }

    /// For subjects whose history could not be found, for this reason.
    ///
    /// # Errors
    /// If there is no schema, or at a limit.
    pub fn against_unknown(&self, gap: &Gap) -> Result<Outcome> {
        self.against_registered(|members| {
            members.iter().map(|member| self.unchecked(member, gap.clone())).collect()
        })
    }

    fn unchecked(&self, member: &Member, gap: Gap) -> Result<Review> {
        let mut history = History::new();
        history.push_gap(gap);
        self.review(member, &history)
    }

    /// Such a source has no protocols, and its own account of the lower versions.
    pub(super) fn against_registered<E: From<Error>>(
        &self,
        review: impl FnOnce(&[&Member]) -> std::result::Result<Vec<Review>, E>,
    ) -> std::result::Result<Outcome, E> {
        let chosen = self.chosen()?;
        let (messages, types): (Vec<&Member>, Vec<&Member>) =
            self.highest(&chosen).into_iter().partition(|member| member.is_messages());
        if types.is_empty() {
            return Err(self.snapshot.no_schema().into());
        }
        let mut ledger = self.ledger(&chosen);
        let proposed: HashSet<&Path> =
            types.iter().chain(&messages).map(|member| member.path()).collect();
        for lower in chosen.iter().filter(|member| !proposed.contains(member.path())) {
            ledger.settle(
                [lower],
                Ending::LeftOut(LeftOut::new(lower.file.name(), Reason::LowerVersion)),
            );
        }
        for (member, review) in types.iter().zip(review(&types)?) {
            ledger.settle([*member], Ending::Judged((member.path(), review)));
        }
        for member in messages {
            ledger.settle(
                [member],
                Ending::Judged((member.path(), self.unchecked(member, Gap::Messages)?)),
            );
        }
        Ok(self.conclude(ledger)?)
    }

    /// For an audit of a source's own subjects. Each has the settings of the file that is its schema,
    /// or else the top level of those that govern `here`. `ask` also returns those that are not Avro.
    ///
    /// # Errors
    /// If those settings cannot be read, or if `ask` fails.
    pub fn of_store<E: From<Error>>(
        &self,
        here: &Path,
        mut subjects: Vec<String>,
        ask: impl FnOnce(
            Vec<(String, Judge)>,
        ) -> std::result::Result<(Vec<Review>, Vec<SkippedSubject>), E>,
    ) -> std::result::Result<Outcome, E> {
        let usual = self.snapshot.scope.settings.governing(here)?;
        let files: HashMap<&str, &Member> =
            self.snapshot.subjects().map(|member| (&*member.name, member)).collect();
        let mut surroundings = Surroundings::default();
        subjects.sort();
        let others = subjects.extract_if(.., |name| !self.job.selects(name));
        surroundings.left_out.extend(others.map(|name| LeftOut::new(name, Reason::NotAskedFor)));
        let with_judge = |name: String| {
            let judge = files
                .get(&*name)
                .map_or_else(|| self.judge_under(&usual, None, &name), |member| self.judge(member));
            (name, judge)
        };
        let (reviews, skipped) = ask(subjects.into_iter().map(with_judge).collect())?;
        surroundings.skipped = skipped;
        let reviewed = reviews.into_iter().map(|review| (PathBuf::new(), review)).collect();
        let mut outcome =
            Outcome::new(self.snapshot, self.job, &self.request.policy, reviewed, surroundings)?;
        // The settings and the baseline may also serve subjects that these credentials do not see.
        outcome.is_whole = false;
        let names: HashSet<&str> =
            outcome.reviewed.iter().map(|(_, review)| review.subject().name()).collect();
        for settings in &mut outcome.surroundings.settings {
            settings.accepted.retain(|accepted| names.contains(accepted.subject()));
        }
        Ok(outcome)
    }
}
