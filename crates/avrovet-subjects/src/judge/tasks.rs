//! What there is to judge of one subject, once its newest release is known.

use std::path::Path;

use avrovet_core::{LeftOut, Reason, Review, Schema, Source, Subject};
use foldhash::{HashMap, HashSet};

use super::history::stand_ins_of;
use super::ledger::Ending;
use super::run::Run;
use super::terms::Job;
use crate::error::{Error, Result};
use crate::find::{Family, Member};
use crate::past::{Lineage, Reach};

pub(super) enum Task {
    /// It needs no history.
    Settled(Box<Ending<Review>>),
    /// The member at this position of the lineage's present ones is judged against its history.
    Open(usize),
    /// The subject is no longer there.
    Removed,
}

/// Decides on the tasks of a run's lineages.
pub(super) struct Planner<'a> {
    run: &'a Run<'a>,
    /// Whether a source says what is released. If not, the highest version is the proposal.
    has_release: bool,
    stand_ins: &'a [Source],
    /// Set if a type is asked for.
    chosen: Option<HashSet<(&'a Path, Option<&'a str>)>>,
    /// A member of the highest file of each versioned subject, and whether that file is released.
    highest: HashMap<Family, (&'a Member, bool)>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        run: &'a Run<'a>,
        chosen: &'a [Member],
        lineages: &'a [Lineage],
        release: Option<&'a [Source]>,
    ) -> Result<Self> {
        let mut highest: HashMap<Family, (&Member, bool)> = HashMap::default();
        let mut files = HashMap::default();
        for lineage in lineages {
            for member in lineage.now.iter().map(|version| &version.member) {
                let (Some(family), Some(version)) = (member.family(), &member.file.version) else {
                    continue;
                };
                let other: &Member =
                    files.entry((family.clone(), &version.number)).or_insert(member);
                if other.path() != member.path() && lineage.is_asked() {
                    let [first, second] =
                        [other, member].map(|member| member.file.name().to_owned());
                    return Err(Error::SharedVersion {
                        subject: version.subject.clone(),
                        label: version.label.clone(),
                        first,
                        second,
                    });
                }
                let is_released = lineage.released_self(member).is_some();
                let top = highest.entry(family).or_insert((member, is_released));
                match member.number().cmp(&top.0.number()) {
                    std::cmp::Ordering::Greater => *top = (member, is_released),
                    std::cmp::Ordering::Equal => top.1 |= is_released,
                    std::cmp::Ordering::Less => {}
                }
            }
        }
        let chosen = run.snapshot.type_name().map(|_| chosen.iter().map(Member::key).collect());
        Ok(Self {
            run,
            has_release: release.is_some(),
            stand_ins: release.unwrap_or_default(),
            chosen,
            highest,
        })
    }

    /// None for a lineage that the run is not about, or that only the subjects around it answer for.
    pub(super) fn tasks(&self, lineage: &Lineage) -> Vec<Task> {
        let Some(latest) =
            lineage.latest().filter(|_| lineage.is_asked() && self.is_chosen(lineage))
        else {
            return Vec::new();
        };
        let job = self.run.job;
        let is_subject = lineage.has_been_subject() || self.chosen.is_some();
        if !job.selects(self.run.subject(latest).name()) {
            let ending = Ending::LeftOut(LeftOut::new(&*latest.name, Reason::NotAskedFor));
            return is_subject.then(|| Task::Settled(ending.into())).into_iter().collect();
        }
        let Some(last) = lineage.now.len().checked_sub(1) else {
            // An audit is about the subjects that stand, and a file that cannot be read has lost none.
            let now = self.run.snapshot.catalog.files.get(latest.path());
            let is_removed = is_subject
                && !matches!(job, Job::Audit(_))
                && now.is_none_or(|file| !file.declarations.is_unreadable());
            return is_removed.then_some(Task::Removed).into_iter().collect();
        };
        if matches!(job, Job::Audit(_)) {
            return vec![Task::Open(last)];
        }
        // Only an older version can show that it was a subject.
        let reaches_back =
            || self.has_release && self.run.judge(latest).policy(None).is_transitive();
        if !is_subject && !reaches_back() {
            return Vec::new();
        }
        let is_unreleased = |position: usize| {
            self.has_release && lineage.released_self(&lineage.now[position].member).is_none()
        };
        let is_dropped = is_subject && self.is_dropped(latest);
        let is_proposal = |&position: &usize| {
            (position == last && !is_dropped)
                || is_unreleased(position)
                || position.checked_sub(1).is_some_and(is_unreleased)
        };
        let task = |position: usize| {
            let follows_unreleased = position.checked_sub(1).is_some_and(is_unreleased);
            match self
                .unchanged(lineage, &lineage.now[position].member)
                .filter(|_| !follows_unreleased)
            {
                Some(review) => is_subject.then(|| Task::Settled(Ending::Judged(review).into())),
                None => Some(Task::Open(position)),
            }
        };
        (0..=last)
            .filter(is_proposal)
            .filter_map(task)
            .chain(is_dropped.then_some(Task::Removed))
            .collect()
    }

    fn is_chosen(&self, lineage: &Lineage) -> bool {
        let (Some(chosen), Some(wanted)) = (&self.chosen, self.run.snapshot.type_name()) else {
            return true;
        };
        let was_called = || lineage.released().any(|state| state.version.member.is_called(wanted));
        lineage.now.iter().any(|version| chosen.contains(&version.member.key()))
            || (lineage.now.is_empty() && was_called())
    }

    /// Whether a new highest version of its file no longer has it.
    fn is_dropped(&self, latest: &Member) -> bool {
        let top = latest.family().and_then(|family| self.highest.get(&family));
        top.is_some_and(|(top, is_released)| {
            top.number() > latest.number()
                && !is_released
                && !top.file.declarations.is_unreadable()
                && !latest.file.declarations.is_unreadable()
        })
    }

    /// A review that costs far less than a check.
    fn unchanged(&self, lineage: &Lineage, member: &Member) -> Option<Review> {
        let released =
            &lineage.released_self(member).filter(|_| matches!(self.run.job, Job::Check))?.version;
        let mut stand_ins = self.stand_ins.iter().chain(&released.member.file.stand_ins).peekable();
        if stand_ins.peek().is_some()
            && released
                .schema()
                .is_ok_and(|schema| stand_ins_of(&schema, stand_ins).next().is_some())
        {
            return None;
        }
        self.run
            .subject(member)
            .unchanged_since(&released.member.subject(), &self.run.judge(member).policy(None))
    }

    /// How far back its open tasks need to look.
    pub(super) fn reach(&self, lineage: &Lineage, tasks: &[Task], has_commits: bool) -> Reach {
        let reach = |task: &Task| {
            let Task::Open(position) = task else { return Reach::Nothing };
            let member = &lineage.now[*position].member;
            match self.run.job {
                Job::Audit(_) => Reach::Whole,
                _ if member.file.declarations.is_unreadable() => Reach::Nothing,
                _ if !has_commits || self.run.judge(member).policy(None).needs_whole_history() => {
                    Reach::Whole
                }
                // The version before it may be one whose file was deleted.
                _ if member.file.is_version() && lineage.released_self(member).is_none() => {
                    Reach::Available
                }
                _ => Reach::Newest,
            }
        };
        tasks.iter().map(reach).max().unwrap_or_default()
    }
}

impl Run<'_> {
    /// `edited` are the old and the new schema of each subject whose own file is new or edited.
    pub(super) fn removal(&self, gone: &Member, edited: &[(Option<Schema>, Schema)]) -> Review {
        let (subject, policy) = (self.subject(gone), self.judge(gone).policy(None));
        let name = self.snapshot.scope.files.name(gone.path());
        if gone.is_messages() {
            return subject.removed(&policy);
        }
        let schema = gone.declared.schema();
        let text = schema.as_ref().map_or_else(|_| gone.file.text().into(), Schema::bundle);
        // It is reported under the path that it had, not under its name at a revision.
        let subject = Subject::new(subject.name(), Source::generated(name, text));
        let home = schema.ok().and_then(|gone| {
            edited.iter().find(|(before, after)| gone.has_moved_into(before.as_ref(), after))
        });
        home.map_or_else(
            || subject.removed(&policy),
            |(_, home)| subject.moved_into(home.source().name(), &policy),
        )
    }
}
