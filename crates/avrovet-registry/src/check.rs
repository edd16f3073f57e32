//! Checking proposals against what a registry holds.

use avrovet_core::{Gap, Mode, Policy, Review, Subject};
use avrovet_subjects::{Job, Judge};

use crate::client::Registry;
use crate::confirm::Confirmation;
use crate::error::{Hint, Result};

/// A schema that is to be registered.
#[derive(Clone, Debug)]
pub struct Proposal {
    subject: Subject,
    judge: Judge,
}

impl Proposal {
    /// The mode of `policy` is not used: `mode` counts, or else the registry's own for the subject.
    pub fn new(subject: Subject, policy: Policy, mode: Option<Mode>) -> Self {
        Self::judged_by(subject, Judge::new(&Job::Check, policy, mode, None))
    }

    /// For a subject of a project, whose settings may have a mode too.
    pub fn judged_by(subject: Subject, judge: Judge) -> Self {
        Self { subject, judge }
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
        Proposal { subject, judge }: &Proposal,
        options: &CheckOptions,
    ) -> Result<Option<Review>> {
        let released = self.released(subject.name())?;
        if !released.exists() {
            if !options.allow_new_subjects {
                return Ok(None);
            }
            released.refuse_if_hidden(options.confirm)?;
        }
        released.expect_mode_for(judge)?;
        let confirmation = options.confirm.then(|| released.confirm(subject)).transpose()?;
        let gaps = match confirmation {
            Some(Confirmation::Answer { .. }) => Vec::new(),
            Some(Confirmation::None(reason)) if released.exists() && released.mode().is_err() => {
                vec![Gap::Unconfirmed(reason)]
            }
            // Without a version or a mode, the server has no check to make.
            Some(Confirmation::None(_)) | None => released.unknown_settings(),
        };
        let mut review = released.check(subject, judge, gaps)?;
        match confirmation {
            Some(Confirmation::Answer { accepts, messages }) => review.confirm(accepts, messages),
            Some(Confirmation::None(reason)) => {
                review
                    .note(format!("The server has not confirmed `{}`: {reason}.", subject.name()));
            }
            None => {}
        }
        Ok(Some(review))
    }
}
