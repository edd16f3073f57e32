//! Checking proposals against what a registry holds.

use avrovet_core::{Mode, Policy, Review, Subject};

use crate::client::Registry;
use crate::confirm::Confirmation;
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
        let reviews =
            self.each(proposals, progress, |proposal| self.check_one(proposal, options))?;
        let unknown: Vec<&Subject> = proposals
            .iter()
            .zip(&reviews)
            .filter(|(_, review)| review.is_none())
            .map(|(proposal, _)| &proposal.subject)
            .collect();
        if !unknown.is_empty() {
            let names: Vec<&str> = unknown.iter().map(|subject| subject.name()).collect();
            let mut files: Vec<&str> =
                unknown.iter().map(|subject| subject.source().name()).collect();
            files.dedup();
            return Err(self.unknown_subjects(&names, Hint::NameSubject(files.join(", "))));
        }
        Ok(reviews.into_iter().flatten().collect())
    }

    /// `None` if the registry lacks the subject, and must have it.
    fn check_one(
        &self,
        Proposal { subject, policy, mode }: &Proposal,
        options: &CheckOptions,
    ) -> Result<Option<Review>> {
        let released = self.released(subject.name())?;
        if !released.exists() {
            if !options.allow_new_subjects {
                return Ok(None);
            }
            released.refuse_if_hidden(options.confirm)?;
        }
        let under = |mode| {
            let mut policy = policy.clone();
            policy.mode = mode;
            released.check(subject, &policy)
        };
        let mode = mode.map_or_else(|| released.mode(), Ok)?;
        let mut review = under(mode)?;
        if !options.confirm {
            return Ok(Some(review));
        }
        match released.confirm(subject)? {
            Confirmation::Answer { accepts, messages } => {
                // The server answers under its own mode, whichever was asked for.
                let predicted = match released.mode() {
                    Ok(own) if own == mode => review.registry_accepts(),
                    Ok(own) => under(own)?.registry_accepts(),
                    Err(_) => None,
                };
                review.confirm_against(predicted, accepts, messages);
            }
            Confirmation::None(reason) => {
                review.note(format!("The server has not confirmed `{}`: {reason}.", subject.name()))
            }
        }
        Ok(Some(review))
    }
}
