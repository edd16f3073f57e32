//! One job on one proposal: what each subject is called, and under which terms it is judged.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use avrovet_core::{Baseline, History, LeftOut, Reason, Review, Source, Subject, limits};
use foldhash::{HashMap, HashSet};

use super::consumers::{Consumers, FilesAtRevision, GivenConsumer};
use super::ledger::{Ending, Ledger};
use super::outcome::Outcome;
use super::terms::{Job, Judge};
use crate::error::{Error, Result};
use crate::files::{File, display_name, in_order, is_idl_or_protocol};
use crate::find::{Family, Member, Snapshot};
use crate::settings::{Config, Numbered, PolicyOverrides};

/// What a user asks beyond the settings. Start from [`Request::default`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// The name of the one subject, in place of the name that the settings or its file give it.
    pub subject: Option<String>,
    /// Choices that win over the settings.
    pub policy: PolicyOverrides,
    /// Files or folders with the released copies of shared types.
    pub released_refs: Vec<PathBuf>,
    /// Which known breaks do not block.
    pub baselines: Baselines,
    /// Consumers of the one subject, beside those of the settings.
    pub consumers: Vec<GivenConsumer>,
    /// For a consumer whose `version` is a revision.
    pub revisions: Option<FilesAtRevision>,
}

/// Where the known breaks are listed.
#[derive(Clone, Debug, Default)]
pub enum Baselines {
    /// In the file that each subject's settings name, if any.
    #[default]
    OfSettings,
    /// In this file.
    At(PathBuf),
    /// Nowhere.
    None,
}

/// A job on a proposal. Each of its methods takes the released versions from another kind of source.
#[derive(Debug)]
pub struct Run<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) job: &'a Job,
    pub(super) request: &'a Request,
    /// By their files.
    baselines: HashMap<PathBuf, Baseline>,
    consumers: Consumers<'a>,
    findings: AtomicUsize,
}

impl<'a> Run<'a> {
    /// # Errors
    /// If a baseline cannot be read.
    pub fn new(snapshot: &'a Snapshot, job: &'a Job, request: &'a Request) -> Result<Self> {
        let mut run = Self {
            snapshot,
            job,
            request,
            baselines: HashMap::default(),
            consumers: Consumers::new(snapshot, &request.consumers, request.revisions.as_ref()),
            findings: AtomicUsize::new(0),
        };
        let none = Config::default();
        for config in snapshot.configs().iter().map(AsRef::as_ref).chain([&none]) {
            if let Some(path) =
                run.baseline_path(config).filter(|path| !run.baselines.contains_key(*path)).cloned()
            {
                let file = snapshot
                    .scope
                    .files
                    .require(&path)
                    .map_err(|error| Error::Baseline(error.into()))?;
                run.baselines.insert(path, read_baseline(file)?);
            }
        }
        Ok(run)
    }

    fn baseline_path<'b>(&'b self, config: &'b Config) -> Option<&'b PathBuf> {
        match &self.request.baselines {
            Baselines::None => None,
            Baselines::At(path) => Some(path),
            Baselines::OfSettings => config.baseline.as_ref(),
        }
    }

    /// Judges each schema without a history.
    ///
    /// # Errors
    /// If there is no schema, or at a limit.
    pub fn alone(&self) -> Result<Outcome> {
        let chosen = self.chosen()?;
        let review = |member: &Member| {
            let mut review = self.review(member, &History::new())?;
            let is_named = self.snapshot.scope.named.contains(member.path());
            if let Some(note) = self
                .snapshot
                .note_on_neighbours(|| member.declared.schema().ok().filter(|_| is_named))
            {
                review.note(note);
            }
            Ok(review)
        };
        let mut ledger = self.ledger(&chosen);
        for (member, review) in chosen.iter().zip(in_order(&chosen, review)?) {
            ledger.settle([member], Ending::Judged((member.path(), review)));
        }
        self.conclude(ledger)
    }

    /// The subjects that the request is about.
    pub(super) fn chosen(&self) -> Result<Vec<Member>> {
        let chosen = self.snapshot.chosen()?;
        let highest = self.highest(&chosen);
        self.expect_one_if_named(highest.iter().filter(|member| !member.is_messages()).count())?;
        if !matches!(self.job, Job::Validate) {
            self.refuse_shared_subjects(highest.iter().copied())?;
        }
        Ok(chosen)
    }

    /// Without those in the files of lower versions.
    pub(super) fn highest<'m>(&self, members: &'m [Member]) -> Vec<&'m Member> {
        let mut top: HashMap<Family, &Member> = HashMap::default();
        for (family, member) in members.iter().filter_map(|member| Some((member.family()?, member)))
        {
            top.entry(family)
                .and_modify(|best| {
                    *best = std::cmp::max_by_key(*best, member, |member| member.number())
                })
                .or_insert(member);
        }
        members
            .iter()
            .filter(|member| {
                member.family().is_none_or(|family| top[&family].number() == member.number())
            })
            .collect()
    }

    pub(super) fn expect_one_if_named(&self, subjects: usize) -> Result<()> {
        if self.request.subject.is_some() && subjects > 1 {
            Err(Error::OneNameForSeveral(subjects))
        } else if !self.request.consumers.is_empty() && subjects > 1 {
            Err(Error::ConsumerOfSeveral(subjects))
        } else {
            Ok(())
        }
    }

    /// The registry would take the two for versions of each other, and neither is checked as that.
    fn refuse_shared_subjects<'m>(&self, members: impl Iterator<Item = &'m Member>) -> Result<()> {
        let mut by_name: HashMap<&str, Vec<&Member>> = HashMap::default();
        for member in members.filter(|member| member.is_subject && !member.is_messages()) {
            let others = by_name.entry(&member.name).or_default();
            others.iter().try_for_each(|other| self.refuse_as_one_subject(other, member))?;
            others.push(member);
        }
        Ok(())
    }

    /// For two members of one name. Under different settings, a name that is only a guess says nothing.
    pub(super) fn refuse_as_one_subject(&self, first: &Member, second: &Member) -> Result<()> {
        let files = &self.snapshot.scope.files;
        let are_named = first.is_named && second.is_named;
        let are_apart = !first.file.has_settings_of(&second.file) && !are_named;
        let are_versions = first.family().is_some() && first.family() == second.family();
        if first.path() != second.path()
            && (are_apart || are_versions || files.is_same_file(first.path(), second.path()))
        {
            return Ok(());
        }
        Err(Error::SharedSubject {
            subject: first.name.to_string(),
            first: files.name(first.path()),
            second: files.name(second.path()),
            remedy: self.remedy_for_one_subject(first, second),
        })
    }

    fn remedy_for_one_subject(&self, first: &Member, second: &Member) -> String {
        let files = &self.snapshot.scope.files;
        let pattern = |member: &Member| {
            let top = member.path().ancestors().find(|folder| files.is_top(folder));
            let inside = member
                .file
                .config
                .root
                .as_deref()
                .or(top)
                .and_then(|root| member.path().strip_prefix(root).ok());
            Some(
                Numbered::of(&inside.map_or_else(|| files.name(member.path()), display_name))?
                    .pattern(),
            )
        };
        if let Some(pattern) = pattern(first).filter(|own| Some(own) == pattern(second).as_ref()) {
            return format!(
                "if they are its versions, put `versions = [\"{pattern}\"]` in avrovet.toml"
            );
        }
        // One IDL file can hold several subjects, which its stem would not tell apart.
        let own_part = if is_idl_or_protocol(first.path()) { "{full_name}" } else { "{stem}" };
        format!(
            "name subjects in avrovet.toml, as with `subject = \"{{folder}}-{own_part}\"`, or `exclude` one of the two"
        )
    }

    /// In which all subjects but these are left out.
    pub(super) fn ledger<'m>(&self, chosen: &[Member]) -> Ledger<'m>
    where
        'a: 'm,
    {
        let mut ledger = Ledger::open(self.snapshot);
        if self.snapshot.type_name().is_some() {
            let keys: HashSet<_> = chosen.iter().map(Member::key).collect();
            for other in self.snapshot.subjects().filter(|member| !keys.contains(&member.key())) {
                ledger.settle(
                    [other],
                    Ending::LeftOut(LeftOut::new(&*other.name, Reason::NotAskedFor)),
                );
            }
        }
        ledger
    }

    pub(super) fn subject(&self, member: &Member) -> Subject {
        match self.request.subject.as_ref().filter(|_| !member.is_messages()) {
            Some(name) => Subject::of(name, member.declared.clone()),
            None => member.subject(),
        }
    }

    pub(super) fn judge(&self, member: &Member) -> Judge {
        self.judge_under(&member.file.config, Some(member), self.subject(member).name())
    }

    pub(super) fn judge_under(
        &self,
        config: &Config,
        member: Option<&Member>,
        subject: &str,
    ) -> Judge {
        let path = member.map_or(Path::new(""), Member::path);
        let mut policy = config.policy(path, subject, &self.request.policy);
        policy.consumers = self.consumers.of(subject, config, member);
        policy.baseline =
            self.baseline_path(config).and_then(|path| self.baselines.get(path)).cloned();
        Judge::new(self.job, policy, self.request.policy.mode, config.mode(path))
    }

    /// Many subjects can each repeat all the findings of a large shared type, so a run has a limit.
    pub(super) fn review(&self, member: &Member, history: &History) -> Result<Review> {
        if self.findings.load(Ordering::Relaxed) > limits::FINDINGS {
            return Err(Error::TooManyFindings);
        }
        let review = self.judge(member).review(&self.subject(member), history)?;
        self.findings.fetch_add(review.finding_count(), Ordering::Relaxed);
        Ok(review)
    }

    pub(super) fn conclude(&self, ledger: Ledger<'_>) -> Result<Outcome> {
        let (reviewed, surroundings) = ledger.close();
        Outcome::new(self.snapshot, self.job, &self.request.policy, reviewed, surroundings)
    }
}

/// # Errors
/// If the file is no baseline.
pub fn read_baseline(file: File) -> Result<Baseline> {
    Ok(Baseline::read(&Source::new(&file.name, file.raw.into_text(&file.name)?))?)
}
