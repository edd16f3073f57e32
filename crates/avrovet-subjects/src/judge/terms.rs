//! The one judge. It knows a subject, its history and its policy, and nothing of files or sources.

use avrovet_core::{History, Mode, Policy, Review, Subject};
use globset::{Glob, GlobSet};

use crate::error::{Error, Result};

/// What a run is for.
#[derive(Clone, Debug)]
pub enum Job {
    /// Each schema is judged on its own.
    Validate,
    /// Each is judged as the next version of its subject.
    Check,
    /// The same, and each review keeps its history, so that it can be repeated on another text.
    Edit,
    /// These subjects are judged as they stand, against all of their past.
    Audit(Selection),
}

/// Some subjects, by their names.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    written: Vec<String>,
    globs: GlobSet,
}

impl Selection {
    /// Those that match one of these globs, or all if there is none.
    ///
    /// # Errors
    /// If one is no glob.
    pub fn new(written: &[String]) -> Result<Self> {
        let globs =
            written.iter().map(|glob| Glob::new(glob)).collect::<std::result::Result<Vec<_>, _>>();
        Ok(Self {
            written: written.to_vec(),
            globs: globs.and_then(GlobSet::new).map_err(Error::Glob)?,
        })
    }

    /// A mistyped glob must not pass for a subject without findings.
    pub(crate) fn refuse_unmatched<'a>(
        &self,
        subjects: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        let matched: foldhash::HashSet<usize> =
            subjects.flat_map(|subject| self.globs.matches(subject)).collect();
        match self.written.iter().enumerate().find(|(position, _)| !matched.contains(position)) {
            Some((_, glob)) => Err(Error::NoSubjectMatches(glob.clone())),
            None => Ok(()),
        }
    }
}

impl Job {
    /// Whether it is about the subject of this name.
    pub fn selects(&self, subject: &str) -> bool {
        match self {
            Self::Audit(Selection { written, globs }) => {
                written.is_empty() || globs.is_match(subject)
            }
            Self::Validate | Self::Check | Self::Edit => true,
        }
    }

    pub(crate) fn selects_all(&self) -> bool {
        !matches!(self, Self::Audit(selection) if !selection.written.is_empty())
    }
}

/// The terms under which one subject is judged.
#[derive(Clone, Debug)]
pub struct Judge {
    purpose: Purpose,
    policy: Policy,
    /// The request's, which wins over all others.
    asked_mode: Option<Mode>,
    /// That of the settings.
    set_mode: Option<Mode>,
}

#[derive(Clone, Copy, Debug)]
enum Purpose {
    Validate,
    Check,
    Audit,
}

impl Judge {
    /// The mode of `policy` is not used. `asked_mode` counts, or else all that `set_mode` and the
    /// registry's own mode ask for.
    pub fn new(
        job: &Job,
        policy: Policy,
        asked_mode: Option<Mode>,
        set_mode: Option<Mode>,
    ) -> Self {
        let purpose = match job {
            Job::Validate => Purpose::Validate,
            Job::Check | Job::Edit => Purpose::Check,
            Job::Audit(_) => Purpose::Audit,
        };
        Self { purpose, policy, asked_mode, set_mode }
    }

    /// Whether the request has a mode, so that the registry's need not be known.
    pub fn has_own_mode(&self) -> bool {
        self.asked_mode.is_some()
    }

    /// The policy for a subject that its registry has under this mode, if that is known.
    pub fn policy(&self, registry_mode: Option<Mode>) -> Policy {
        let as_judged = |mode: Mode| {
            if matches!(self.purpose, Purpose::Audit) { mode.transitive() } else { mode }
        };
        let mut policy = self.policy.clone();
        (policy.mode, policy.second_mode) = match self.asked_mode {
            Some(asked) => (asked, None),
            None => together(
                self.set_mode.map(as_judged),
                registry_mode.map(as_judged),
                as_judged(Mode::default()),
            ),
        };
        policy
    }

    /// # Errors
    /// At a limit, or if a deferred version fails to load. An audit reports those as a subject that it could not read.
    pub fn review(
        &self,
        subject: &Subject,
        history: &History,
    ) -> std::result::Result<Review, avrovet_core::Error> {
        let policy = self.policy(history.mode());
        match self.purpose {
            Purpose::Validate => subject.validate(&policy),
            Purpose::Check => subject.check(history, &policy),
            Purpose::Audit => {
                let is_known =
                    self.set_mode.or(history.mode()).is_some() || !history.is_mode_hidden();
                let configured =
                    is_known.then(|| together(self.set_mode, history.mode(), Mode::default()).0);
                let unread = |error: avrovet_core::Error| {
                    self.unread(subject.name(), subject.source().name(), &error.to_string())
                };
                Ok(subject.audit(history, &policy, configured).unwrap_or_else(unread))
            }
        }
    }

    /// The audit of a subject that could not be read from `file`, for this reason.
    pub fn unread(&self, subject: &str, file: &str, reason: &str) -> Review {
        Review::unread(subject, file, reason, &self.policy(None))
    }
}

/// Neither weakens the other.
fn together(set: Option<Mode>, saved: Option<Mode>, otherwise: Mode) -> (Mode, Option<Mode>) {
    match (set, saved) {
        (Some(set), Some(saved)) => {
            set.joined(saved).map_or((set, Some(saved)), |joined| (joined, None))
        }
        (Some(only), None) | (None, Some(only)) => (only, None),
        (None, None) => (otherwise, None),
    }
}
