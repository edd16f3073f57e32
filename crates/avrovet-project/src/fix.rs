//! Fixing: the edits that clear findings, and the check of what is left.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use avrovet_core::{Fix, Report, Review, Safety};
use avrovet_subjects::{File, Files, Kind, Outcome, Search, is_schema_path};

use crate::disk::{self, Rewrite, STDIN};
use crate::error::{Error, Result};
use crate::git::{Tree, repository_around};
use crate::project::{Project, View};
use crate::request::{CheckRequest, Released, Unversioned};

/// What to fix. Start from [`FixRequest::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FixRequest {
    /// The check whose findings are to be cleared. If it is against versioned files and no file is
    /// one, the schemas are fixed on their own.
    pub check: CheckRequest,
    /// Whether to make the fixes that are guesses too.
    pub guesses: bool,
    /// Whether to replace the files.
    pub write: bool,
}

impl FixRequest {
    /// For the safe fixes, without writing.
    pub fn new(check: CheckRequest) -> Self {
        Self { check, guesses: false, write: false }
    }
}

/// The result of a [`FixRequest`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Fixed {
    /// The files that have an edit.
    pub files: Vec<FixedFile>,
    /// The check of the fixed schemas: what a person must still decide.
    pub report: Report,
}

/// The edits to one file.
#[derive(Debug)]
#[non_exhaustive]
pub struct FixedFile {
    /// What findings call it.
    pub name: String,
    /// What was done, one line for each edit.
    pub steps: Vec<String>,
    /// The edits as a unified diff.
    pub patch: String,
}

struct FileFix {
    path: PathBuf,
    fix: Fix,
}

impl Project {
    /// Makes every edit that clears a finding, and checks the result.
    ///
    /// # Errors
    /// As for [`Self::check`], or if a file cannot be written. No file is replaced until the new text
    /// of all is on the disk.
    pub fn fix(&self, request: &FixRequest) -> std::result::Result<Fixed, Error> {
        let check = &request.check;
        let reads_standard_input = check.paths.iter().any(|path| path.as_os_str() == STDIN);
        if request.write && reads_standard_input {
            return Err(Error::WritesToInput);
        }
        let mut view = self.view_of(check);
        let mut outcome = view.check_for_fixes(check)?;
        let subjects = outcome.reviewed.len();
        let paths: HashMap<String, PathBuf> = outcome
            .reviewed
            .iter()
            .map(|(path, review)| (review.subject().source().name().into(), path.clone()))
            .collect();
        let reviews = outcome.reviewed.drain(..).map(|(_, review)| review).collect();
        let fixes =
            Fix::of_files(reviews, if request.guesses { Safety::Guess } else { Safety::Safe });
        let fixes: Vec<FileFix> = fixes
            .into_iter()
            .map(|fix| FileFix { path: paths[fix.original().name()].clone(), fix })
            .collect();
        let edited: Vec<&FileFix> =
            fixes.iter().filter(|file| !file.fix.steps().is_empty()).collect();
        let files: Vec<FixedFile> = edited.iter().map(|file| file.summary()).collect();
        if request.write {
            disk::rewrite_all(&edited.iter().map(|file| file.rewrite()).collect::<Vec<_>>())?;
        }
        if !files.is_empty() && subjects > 1 && !reads_standard_input {
            // A fixed file may be one that others take types from, so all are checked again.
            for file in &edited {
                view.replace(&file.path, file.fix.source().whole_text());
            }
            return Ok(Fixed {
                files,
                report: view.check_for_fixes(check)?.report(&check.listing),
            });
        }
        for FileFix { path, fix } in fixes {
            outcome
                .reviewed
                .extend(fix.into_reviews().into_iter().map(|review| (path.clone(), review)));
        }
        Ok(Fixed { files, report: outcome.report(&check.listing) })
    }
}

impl View<'_> {
    /// Whatever the request says is released, a version's file on git's default branch is.
    fn check_for_fixes(&self, request: &CheckRequest) -> Result<Outcome> {
        let mut outcome = self.check(request, Unversioned::Validate)?;
        let scope = self.scope(self.files(), Search::default())?;
        let is_at_stake =
            |path: &Path| !matches!(request.released, Released::Git(_)) && scope.is_version(path);
        let versions: Vec<_> = outcome
            .reviewed
            .iter_mut()
            .filter(|(path, review)| review.finding_count() > 0 && is_at_stake(path))
            .collect();
        let Some(released) = versions.first().and_then(|(path, _)| default_branch_around(path))
        else {
            return Ok(outcome);
        };
        let moved = self.texts_gone_from(&released)?;
        let is_released = |path: &Path, review: &Review| {
            released.kind(path) == Kind::File || moved.contains(review.subject().source().text())
        };
        for (path, review) in
            versions.into_iter().filter(|(path, review)| is_released(path, review))
        {
            review.mark_released();
            if review.is_blocked() {
                self.project.note(format!(
                    "{} is released, so it is not edited; put the change into a new version's file",
                    self.disk.name(path)
                ));
            }
        }
        Ok(outcome)
    }

    /// Those of the released schema files that have been moved or deleted.
    fn texts_gone_from(&self, released: &Tree) -> Result<HashSet<String>> {
        let mut gone = released.list(released.repository.root())?;
        gone.retain(|path| is_schema_path(path) && self.disk.kind(path) == Kind::Absent);
        let text = |path: &PathBuf| {
            let File { name, raw, .. } = released.require(path)?;
            Ok(raw.into_source(&name).text().to_owned())
        };
        gone.iter().map(text).collect()
    }
}

fn default_branch_around(path: &Path) -> Option<Tree> {
    let repository = repository_around(path).ok()?;
    Tree::at(&repository, Some(&repository.commit(repository.default_branch()?).ok()?)).ok()
}

impl FileFix {
    fn summary(&self) -> FixedFile {
        FixedFile {
            name: self.fix.original().name().into(),
            steps: self.fix.steps().to_vec(),
            patch: self.fix.patch(),
        }
    }

    fn rewrite(&self) -> Rewrite {
        Rewrite {
            path: disk::relative(&self.path),
            before: self.fix.original().whole_text(),
            after: self.fix.source().whole_text(),
        }
    }
}
