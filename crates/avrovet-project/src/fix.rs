//! Fixing: the edits that clear findings, and the check of what is left.

use std::path::PathBuf;

use anyhow::{Result, bail};
use avrovet_core::{Fix, Report, Review, Source};
use rayon::prelude::*;

use crate::check::Reviewed;
use crate::error::Error;
use crate::files::{self, Rewrite};
use crate::{CheckRequest, Project};

/// What to fix. Start from [`FixRequest::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FixRequest {
    /// The check whose findings are to be cleared.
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
    before: Source,
    fix: Fix,
}

impl Project {
    /// Makes every edit that clears a finding, and checks the result.
    ///
    /// # Errors
    /// As for [`Self::check`], or if a file cannot be written. No file is replaced until the new text
    /// of all is on the disk.
    pub fn fix(&self, request: &FixRequest) -> Result<Fixed, Error> {
        self.fix_all(request).map_err(Error::from_chain)
    }

    fn fix_all(&self, request: &FixRequest) -> Result<Fixed> {
        let reads_standard_input =
            request.check.paths.iter().any(|path| path.as_os_str() == files::STDIN);
        if request.write && reads_standard_input {
            bail!("only a file can be written, not standard input");
        }
        let mut run = self.review(&request.check)?;
        Review::share_doubts(run.reviewed.iter_mut().map(|(_, review)| review));
        let fix_one = |(path, review): Reviewed| {
            let before = review.subject().source().clone();
            let fix = if request.guesses { review.fix_with_guesses()? } else { review.fix()? };
            Ok(FileFix { path, before, fix })
        };
        let fixes: Vec<FileFix> = std::mem::take(&mut run.reviewed)
            .into_par_iter()
            .map(fix_one)
            .collect::<Result<_>>()?;
        let edited: Vec<&FileFix> =
            fixes.iter().filter(|file| !file.fix.steps().is_empty()).collect();
        let files: Vec<FixedFile> = edited.iter().map(|file| file.summary()).collect();
        if request.write {
            files::rewrite_all(&edited.iter().map(|file| file.rewrite()).collect::<Vec<_>>())?;
        }
        if !files.is_empty() && fixes.len() > 1 && !reads_standard_input {
            // A fixed file may be one that others take types from, so all are checked again.
            let mut options = self.options.clone();
            for file in &edited {
                options.unsaved.retain(|path, _| files::absolute(path) != file.path);
                options.unsaved.insert(files::relative(&file.path), file.fix.source().whole_text());
            }
            let project = Self::with_options(options)?;
            let report = project.report(&request.check, project.review(&request.check)?);
            return Ok(Fixed { files, report });
        }
        run.reviewed = fixes.into_iter().map(|file| (file.path, file.fix.into_review())).collect();
        Ok(Fixed { files, report: self.report(&request.check, run) })
    }
}

impl FileFix {
    fn summary(&self) -> FixedFile {
        FixedFile {
            name: self.before.name().into(),
            steps: self.fix.steps().to_vec(),
            patch: self.fix.patch(),
        }
    }

    fn rewrite(&self) -> Rewrite {
        Rewrite {
            path: files::relative(&self.path),
            before: self.before.whole_text(),
            after: self.fix.source().whole_text(),
        }
    }
}
