//! A run against released snapshots: commits, or folders.

use std::path::Path;

use avrovet_core::{Gap, History, LeftOut, Reason, Review, Schema, SubjectStatus};
use foldhash::HashMap;
use rayon::prelude::*;

use super::history::{Origin, Wanted, history_of};
use super::ladder::Ladder;
use super::ledger::{Ending, Ledger};
use super::outcome::Outcome;
use super::relatives::Relatives;
use super::run::Run;
use super::tasks::{Planner, Task};
use super::terms::Job;
use crate::error::{Error, Result};
use crate::find::{Catalog, Member, Standing};
use crate::past::{Lineage, Past, Reach, Timeline, Walk};

/// What is known of all the subjects of a run.
pub(super) struct Known<'a> {
    pub(super) origin: Origin<'a>,
    /// The newest release, if a source says what is released.
    pub(super) release: Option<(&'a Catalog, &'a Relatives<'a>)>,
}

impl Run<'_> {
    /// Judges each subject against what it was in these snapshots.
    ///
    /// # Errors
    /// If there is no schema, if a released file that is needed cannot be read, or at a limit.
    pub fn against_snapshots(&self, past: &mut dyn Past) -> Result<Outcome> {
        let has_commits = past.has_commits();
        // All that was asked about may have been deleted.
        let chosen = match self.chosen() {
            Err(Error::NoSchemaInFolders(_) | Error::NoSchemaInFiles(_)) => Vec::new(),
            other => other?,
        };
        let timeline = Timeline::new(&self.snapshot.members, self.request.subject.is_some());
        let mut walk = Walk::start(self.snapshot, timeline, past, &self.request.released_refs)?;
        let stand_ins = walk.release.stand_ins();
        let lineages = &walk.timeline.lineages;
        let planner = Planner::new(self, &chosen, lineages, Some(&stand_ins))?;
        let plan = |lineage: &Lineage| {
            let tasks = planner.tasks(lineage);
            (planner.reach(lineage, &tasks, has_commits), tasks)
        };
        let (reaches, tasks): (Vec<Reach>, Vec<Vec<Task>>) = lineages.par_iter().map(plan).unzip();
        self.refuse_subjects_of_neighbours(lineages)?;
        for (lineage, reach) in walk.timeline.lineages.iter_mut().zip(reaches) {
            lineage.reach = reach;
        }
        walk.finish()?;

        let lineages = &walk.timeline.lineages;
        let relatives = Relatives::new(self, &walk.release, lineages, &tasks);
        let known = Known {
            origin: Origin { has_commits, stand_ins: &stand_ins },
            release: Some((&walk.release, &relatives)),
        };
        let mut ledger = self.ledger(&chosen);
        if self.settle(lineages, tasks, &known, &mut ledger)? == 0 {
            return Err(self.snapshot.no_schema());
        }
        for name in walk.unlisted.iter().map(|folder| self.snapshot.scope.files.name(folder)) {
            let ending = match self.job {
                Job::Audit(_) => Ending::Gap(Gap::UnlistedSubmodule(name)),
                Job::Validate | Job::Check | Job::Edit => {
                    Ending::LeftOut(LeftOut::new(name + "/", Reason::UnlistedAndUnchanged))
                }
            };
            ledger.settle([], ending);
        }
        self.conclude(ledger)
    }

    /// A new file must not take the subject of a released one that is outside the paths that are checked.
    fn refuse_subjects_of_neighbours(&self, lineages: &[Lineage]) -> Result<()> {
        let subjects = lineages
            .iter()
            .filter_map(|lineage| Some((&lineage.now.last()?.member, lineage.states.is_empty())));
        let subjects = subjects.filter(|(member, _)| member.is_subject && !member.is_messages());
        let new = subjects
            .clone()
            .filter(|(member, is_new)| *is_new && member.file.standing == Standing::Asked);
        let new: HashMap<String, &Member> =
            new.map(|(member, _)| (self.subject(member).name().into(), member)).collect();
        for (released, _) in subjects
            .filter(|(member, is_new)| !is_new && member.file.standing == Standing::Neighbour)
        {
            new.get(&*released.name)
                .map_or(Ok(()), |new| self.refuse_as_one_subject(released, new))?;
        }
        Ok(())
    }

    /// Does the tasks of each lineage. Returns how many endings there are.
    pub(super) fn settle<'a>(
        &self,
        lineages: &'a [Lineage],
        tasks: Vec<Vec<Task>>,
        known: &Known<'_>,
        ledger: &mut Ledger<'a>,
    ) -> Result<usize> {
        let has_removals = tasks.iter().flatten().any(|task| matches!(task, Task::Removed));
        let edited = if has_removals { edited_schemas(lineages) } else { Vec::new() };
        // A type that only others have used is judged as a part of those.
        let is_judged =
            |lineage: &Lineage| lineage.has_been_subject() || self.snapshot.type_name().is_some();
        let mut work: Vec<(&Lineage, &Member, Task, bool)> = Vec::new();
        // By the address of the lineage.
        let mut ladders = HashMap::default();
        for (lineage, tasks) in lineages.iter().zip(tasks).filter(|(lineage, _)| is_judged(lineage))
        {
            let (Some(latest), count) = (lineage.latest(), tasks.len()) else { continue };
            if tasks.iter().filter(|task| matches!(task, Task::Open(_))).count() > 2 {
                let ladder = Ladder::new(lineage, known.origin)?;
                ladders.extend(ladder.map(|own| (std::ptr::from_ref(lineage).addr(), own)));
            }
            work.extend(
                tasks
                    .into_iter()
                    .enumerate()
                    .map(|(position, task)| (lineage, latest, task, position + 1 == count)),
            );
        }
        let standing = work.iter().filter(|(_, latest, task, is_last)| {
            *is_last && !latest.is_messages() && !matches!(task, Task::Removed)
        });
        self.expect_one_if_named(standing.filter(|(_, latest, ..)| latest.is_subject).count())?;
        let end = |(lineage, latest, task, is_last): (&'a Lineage, &'a Member, Task, bool)| {
            let (member, mut ending) = match task {
                Task::Settled(ending) => (latest, *ending),
                Task::Removed => (latest, Ending::Judged(self.removal(latest, &edited))),
                Task::Open(position) => {
                    let member = &lineage.now[position].member;
                    let ladder = ladders.get(&std::ptr::from_ref(lineage).addr());
                    let history = self.history(lineage, position, ladder, known)?;
                    (member, Ending::Judged(self.review(member, &history)?))
                }
            };
            if let Ending::Judged(review) = &mut ending {
                self.add_standing(lineage, member, is_last, known.release.is_some(), review);
            }
            Ok((lineage, member, ending))
        };
        let endings: Vec<Result<_>> = work.into_par_iter().map(end).collect();
        let count = endings.len();
        let mut previous = None;
        for ending in endings {
            let (lineage, member, ending) = ending?;
            // The first ending of a lineage answers for all of its files.
            let is_first =
                !previous.replace(lineage).is_some_and(|other| std::ptr::eq(other, lineage));
            let members =
                lineage.now.iter().take_while(|_| is_first).map(|version| &version.member);
            if let Ending::Judged(review) = &ending
                && review.status() == Some(SubjectStatus::Unchanged)
                && review.registry_accepts() == Some(false)
                && !review.is_blocked()
            {
                ledger.settle(
                    [],
                    Ending::LeftOut(LeftOut::new(member.file.name(), Reason::UnparsedAndUnchanged)),
                );
            }
            ledger.settle(members, ending.map(|review| (member.path(), review)));
        }
        Ok(count)
    }

    fn history(
        &self,
        lineage: &Lineage,
        position: usize,
        ladder: Option<&Ladder>,
        known: &Known<'_>,
    ) -> Result<History> {
        let member = &lineage.now[position].member;
        let policy = self.judge(member).policy(None);
        let is_audit = matches!(self.job, Job::Audit(_));
        let wanted = if is_audit { Wanted::All(&policy) } else { Wanted::Before(&policy) };
        let mut history = match ladder.and_then(|ladder| ladder.history_of(lineage, position)) {
            Some(shared) => shared,
            None => history_of(lineage, position, wanted, known.origin)?,
        };
        if position + 1 < lineage.now.len() {
            history.mark_proposal_superseded();
        }
        let Some((release, relatives)) = known.release else {
            history.mark_proposal_released();
            return Ok(history);
        };
        if lineage.reach == Reach::Newest && !member.file.is_version() && !history.is_empty() {
            history.mark_partial();
        }
        // A baseline counts how often a break was made.
        if known.origin.has_commits
            && !is_audit
            && !member.file.is_version()
            && policy.baseline.is_none()
        {
            history.drop_repeats();
        }
        if lineage.states.is_empty() && !self.snapshot.scope.files.covers(member.path()) {
            history.push_gap(Gap::Ignored);
        }
        history.set_released_types(&release.types_for(&member.file).shared);
        relatives.add_to(&mut history, lineage, member);
        Ok(history)
    }

    /// Says where the subject's file was, and what has become of the files of its released versions.
    fn add_standing(
        &self,
        lineage: &Lineage,
        member: &Member,
        is_last: bool,
        has_release: bool,
        review: &mut Review,
    ) {
        let name_of = |path: &Path| self.snapshot.scope.files.name(path);
        let released = lineage.released_self(member).map(|state| &state.version.member);
        let former = released.or(lineage.former()).filter(|former| former.path() != member.path());
        if let Some(former) = former {
            review.set_moved_from(name_of(former.path()));
        }
        let is_below_another = || {
            self.snapshot
                .members
                .iter()
                .any(|other| other.number() > member.number() && other.family() == member.family())
        };
        let is_released = if has_release {
            released.is_some_and(|released| released.file.is_version())
        } else {
            is_below_another()
        };
        if is_released && member.file.is_version() {
            review.mark_released();
        }
        for state in lineage
            .released()
            .filter(|_| is_last && member.file.is_version() && !lineage.now.is_empty())
        {
            let released = &state.version.member;
            let Some(version) = released.file.version.as_ref().filter(|_| released.is_subject)
            else {
                continue;
            };
            let own = lineage
                .now
                .iter()
                .map(|now| &now.member)
                .find(|now| now.number() == released.number());
            let in_its_file =
                || self.snapshot.members.iter().find(|now| now.path() == released.path());
            let now = own.or_else(in_its_file);
            // A change that only a shared type brings is no edit of the file.
            if now.is_none_or(|now| now.file.text() != released.file.text())
                && let Ok(schema) = state.version.schema()
            {
                review.compare_released_file(
                    &version.label,
                    &name_of(released.path()),
                    &schema,
                    now.map(|now| &now.declared),
                );
            }
        }
    }
}

/// The old and the new schema of each subject whose own file is new or edited.
fn edited_schemas(lineages: &[Lineage]) -> Vec<(Option<Schema>, Schema)> {
    let schemas = |lineage: &Lineage| {
        let new = lineage.now.last()?;
        let old = lineage.released_self(&new.member).map(|state| &state.version);
        if old.is_some_and(|old| old.member.declared.has_texts_of(&new.member.declared)) {
            return None;
        }
        Some((old.and_then(|old| old.schema().ok()), new.schema().ok()?))
    };
    lineages.par_iter().filter_map(schemas).collect()
}
