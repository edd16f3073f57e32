//! Checking proposals against what a registry holds.

use avrovet_core::{Mode, Policy, Review, Subject};

use crate::client::Registry;
use crate::error::{Hint, Result};

/// A schema that is to be registered.
#[derive(Clone, Debug)]
pub struct Proposal {
    subject: Subject,
    policy: Policy,
    mode: Option<Mode>,
}

impl Proposal {
    /// The mode of `policy` is not used: `mode` counts, or else the registry's own for the subject.
    pub fn new(subject: Subject, policy: Policy, mode: Option<Mode>) -> Self {
        Self { subject, policy, mode }
    }
}

/// How a registry is asked. Start from [`CheckOptions::default`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Whether a subject that the registry lacks is a first version, rather than an error.
    pub allow_new_subjects: bool,
    /// Whether to send each proposal to the registry's own check too, which registers nothing.
    pub confirm: bool,
}

impl Registry {
    /// One review for each proposal, in order. `progress` is told how many are done.
    ///
    /// # Errors
    /// If the registry cannot be read, or lacks a subject.
    pub fn check(
        &self,
        proposals: &[Proposal],
        options: &CheckOptions,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Review>> {
        self.each(proposals, progress, |proposal| self.check_one(proposal, options))
    }

    fn check_one(
        &self,
        Proposal { subject, policy, mode }: &Proposal,
        options: &CheckOptions,
    ) -> Result<Review> {
        let released = self.released(subject.name())?;
        if !released.exists() && !options.allow_new_subjects {
            return Err(self.unknown_subject(
                subject.name(),
                Hint::NameSubject(subject.source().name().into()),
            ));
        }
        let mut policy = policy.clone();
        policy.mode = mode.map_or_else(|| released.mode(), Ok)?;
        let mut review = released.check(subject, &policy)?;
        if options.confirm {
            let (accepts, messages) = released.confirm(subject)?;
            review.confirm(accepts, messages);
        }
        Ok(review)
    }
}
