//! Fixing: the edits that clear findings, and the check of what is left.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::error::Error;
use crate::files::{self, Rewrite};
use crate::{CheckRequest, Project};
use anyhow::{Result, bail};
use avrovet_core::{Fix, Report, Safety};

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
        let subjects = run.reviewed.len();
        let paths: HashMap<String, PathBuf> = run
            .reviewed
            .iter()
            .map(|(path, review)| (review.subject().source().name().into(), path.clone()))
            .collect();
        let path_of = |fix: &Fix| paths[fix.original().name()].clone();
        let reviews = run.reviewed.drain(..).map(|(_, review)| review).collect();
        let fixes =
            Fix::of_files(reviews, if request.guesses { Safety::Guess } else { Safety::Safe });
        let fixes: Vec<FileFix> =
            fixes.into_iter().map(|fix| FileFix { path: path_of(&fix), fix }).collect();
        let edited: Vec<&FileFix> =
            fixes.iter().filter(|file| !file.fix.steps().is_empty()).collect();
        let files: Vec<FixedFile> = edited.iter().map(|file| file.summary()).collect();
        if request.write {
            files::rewrite_all(&edited.iter().map(|file| file.rewrite()).collect::<Vec<_>>())?;
        }
        if !files.is_empty() && subjects > 1 && !reads_standard_input {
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
        for FileFix { path, fix } in fixes {
            run.reviewed
                .extend(fix.into_reviews().into_iter().map(|review| (path.clone(), review)));
        }
        Ok(Fixed { files, report: self.report(&request.check, run) })
    }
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
            path: files::relative(&self.path),
            before: self.fix.original().whole_text(),
            after: self.fix.source().whole_text(),
        }
    }
}
