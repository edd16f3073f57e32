//! Checking a file as it stands, against released versions that are read once.

use std::path::{Path, PathBuf};

use avrovet_core::{Listing, Report, Review, SharedTypes, Subject, SubjectStatus};
use avrovet_subjects::{Job, Member, Role, SETTINGS_FILE};
use rayon::prelude::*;

use super::Workspace;
use crate::error::{Error, Result};
use crate::git::repository_around;
use crate::request::{CheckRequest, Released, Revisions};

const LEFT_OUT: &str = "this is not checked against a released version: it is none of the project's schemas, by its extension or by `include` and `exclude` in avrovet.toml";

/// What is known of one file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The check of its subjects, or else their validation. `None` if the file cannot be read.
    pub report: Option<Report>,
    /// Why the report is not that of a check under the project's settings.
    pub gaps: Vec<String>,
}

impl Workspace {
    /// One for each of these files, in order.
    pub fn diagnose(&mut self, paths: &[PathBuf]) -> Vec<Diagnosis> {
        let subjects: Vec<_> = paths.par_iter().map(|path| self.subjects(path)).collect();
        let is_unknown = |(path, subjects): &(&PathBuf, &Result<Vec<(Member, Subject)>>)| {
            subjects.as_ref().is_ok_and(|subjects| self.needs_released(path, subjects))
        };
        let unknown: Vec<PathBuf> =
            paths.iter().zip(&subjects).filter(is_unknown).map(|(path, _)| path.clone()).collect();
        self.read_released(&unknown);
        paths
            .par_iter()
            .zip(subjects)
            .map(|(path, subjects)| self.diagnosis(path, subjects))
            .collect()
    }

    pub(super) fn subjects(&self, path: &Path) -> Result<Vec<(Member, Subject)>> {
        if path.ends_with(SETTINGS_FILE) {
            return Ok(Vec::new());
        }
        let own = match self.index.entries.get(path) {
            Some(entry) => entry.file.clone(),
            None => self.read(path)?.file,
        };
        let dependencies = self.index.dependencies(path);
        let others =
            dependencies.iter().filter_map(|other| Some(&*self.index.entries.get(other)?.file));
        let with_subject = |member: Member| {
            let subject = member.subject();
            (member, subject)
        };
        Ok(Member::subjects_of(&own, others).into_iter().map(with_subject).collect())
    }

    /// A file that only lends its types has no history of its own, and a half-typed one can wait.
    fn needs_released(&self, path: &Path, subjects: &[(Member, Subject)]) -> bool {
        let is_subject = self.role(path) == Role::Asked;
        let is_known = |(found, subject): &(Member, Subject)| match self.released.get(path) {
            // The history of a version is in other files, which may be edited too.
            _ if found.file().is_version() => false,
            Some(Ok(reviews)) => reviews.iter().any(|review| is_of(review, subject)),
            Some(Err(_)) => true,
            None => false,
        };
        let is_unknown =
            |subject: &(Member, Subject)| !is_known(subject) && subject.1.schema().is_ok();
        // Only a check can tell whether a subject that has just gone is removed, or lives on elsewhere.
        let has_just_gone = |review: &Review| {
            review.status() != Some(SubjectStatus::Removed)
                && !review.subject().declared().is_messages()
        };
        let is_emptied =
            subjects.is_empty() && self.is_readable(path) && !self.released.contains_key(path);
        is_subject
            && (subjects.iter().any(is_unknown)
                || is_emptied
                || self.vanished(path, subjects).any(has_just_gone))
    }

    fn is_readable(&self, path: &Path) -> bool {
        self.index.entries.get(path).is_some_and(|entry| !entry.file.declarations().is_unreadable())
    }

    /// The released subjects that a file lacks now. While it is half typed, there are none.
    fn vanished<'a>(
        &'a self,
        path: &Path,
        subjects: &'a [(Member, Subject)],
    ) -> impl Iterator<Item = &'a Review> + use<'a> {
        let earlier = self.released.get(path).and_then(|released| released.as_deref().ok());
        let lacked = earlier.unwrap_or_default().iter().filter(|review| {
            review.status() != Some(SubjectStatus::New)
                && !subjects.iter().any(|(_, subject)| is_of(review, subject))
        });
        let mut lacked = lacked.peekable();
        let is_whole = lacked.peek().is_some()
            && self.is_readable(path)
            && subjects.iter().all(|(_, subject)| subject.schema().is_ok());
        lacked.filter(move |_| is_whole)
    }

    /// A protocol whose last message has gone still has clients that call it.
    fn review_of_vanished(&self, path: &Path, earlier: &Review) -> Result<Review> {
        let declared = earlier.subject().declared();
        let file = self.index.entries.get(path).filter(|_| declared.is_messages());
        let now = file.and_then(|entry| {
            entry.file.declarations().counterpart(declared, &SharedTypes::default())
        });
        Ok(earlier.again(now.unwrap_or_else(|| declared.clone()))?)
    }

    fn revision(&self) -> Result<String> {
        match &self.baseline {
            Some(revision) => Ok(revision.clone()),
            None => repository_around(&self.root)?
                .default_branch()
                .map(String::from)
                .ok_or(Error::NoDefaultBranch),
        }
    }

    fn read_released(&mut self, paths: &[PathBuf]) {
        if paths.is_empty() {
            return;
        }
        let review = |released| {
            let request = CheckRequest::new(paths, released);
            let view = self.project.view(request.given());
            view.judge(&request, &Job::Edit, &view.terms(&request)).map(|outcome| outcome.reviewed)
        };
        let mut reviewed =
            self.revision().and_then(|revision| review(Released::Git(Revisions::new(revision))));
        if reviewed.is_err()
            && paths
                .iter()
                .all(|path| self.scope.as_ref().is_some_and(|scope| scope.is_version(path)))
        {
            reviewed = review(Released::VersionedFiles).or(reviewed);
        }
        match reviewed {
            Ok(reviewed) => {
                self.released.extend(paths.iter().map(|path| (path.clone(), Ok(Vec::new()))));
                for (path, review) in reviewed.into_iter().filter(|(path, _)| paths.contains(path))
                {
                    if let Some(Ok(reviews)) = self.released.get_mut(&path) {
                        reviews.push(review);
                    }
                }
            }
            Err(error) => {
                let gap = format!("this is not checked against a released version: {error}");
                self.released.extend(paths.iter().map(|path| (path.clone(), Err(gap.clone()))));
            }
        }
    }

    fn diagnosis(&self, path: &Path, subjects: Result<Vec<(Member, Subject)>>) -> Diagnosis {
        let released = self.released.get(path);
        let unchecked = released.and_then(|released| released.as_ref().err());
        let mut gaps: Vec<String> = self.settings_fault.iter().chain(unchecked).cloned().collect();
        if matches!(self.role(path), Role::None | Role::LeftOut(_))
            && !path.ends_with(SETTINGS_FILE)
        {
            gaps.push(LEFT_OUT.into());
        }
        let earlier = released.and_then(|released| released.as_deref().ok()).unwrap_or_default();
        let review = |(found, subject): &(Member, Subject)| match earlier
            .iter()
            .find(|review| is_of(review, subject))
        {
            Some(earlier) => earlier.again(found.declared().clone()),
            None => subject.validate(&found.policy()),
        };
        let reviews = subjects.and_then(|subjects| {
            let standing = subjects.iter().map(|subject| Ok(review(subject)?));
            let vanished = self
                .vanished(path, &subjects)
                .map(|earlier| self.review_of_vanished(path, earlier));
            standing.chain(vanished).collect::<Result<Vec<_>>>()
        });
        gaps.extend(reviews.as_ref().err().map(|error| format!("{error}")));
        Diagnosis {
            report: reviews.ok().map(|reviews| Report::new(reviews, &Listing::default())),
            gaps,
        }
    }
}

fn is_of(review: &Review, subject: &Subject) -> bool {
    let own = review.subject();
    own.name() == subject.name()
        && own.declared().type_name() == subject.declared().type_name()
        && review.status() != Some(SubjectStatus::Removed)
}
