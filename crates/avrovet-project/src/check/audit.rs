//! Auditing: every subject as it stands, against all of its past.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use avrovet_core::{Baseline, Report, Source};
use avrovet_registry::{Access, Registry};
use globset::{Glob, GlobSet};

use super::reviewer::Reviewer;
use super::{CheckRequest, Released, Run};
use crate::error::{Error, Hint, advised};
use crate::files::{self, File};
use crate::{Event, Project};

/// What to audit. Start from [`AuditRequest::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AuditRequest {
    /// Where the subjects and their versions are. For a registry, its paths are not used. Without a
    /// mode, each subject is judged under the transitive form of its own.
    pub check: CheckRequest,
    /// Globs, of which a subject's name must match one. Empty for all subjects.
    pub subjects: Vec<String>,
    /// A baseline file to record the blockers in. They then do not block.
    pub write_baseline: Option<PathBuf>,
}

impl AuditRequest {
    /// For all subjects.
    pub fn new(check: CheckRequest) -> Self {
        Self { check, subjects: Vec::new(), write_baseline: None }
    }
}

/// The subjects that an audit is about.
pub(super) struct Selection {
    written: Vec<String>,
    globs: GlobSet,
}

impl Selection {
    fn new(written: &[String]) -> Result<Self> {
        let globs: Vec<Glob> =
            written.iter().map(|glob| Glob::new(glob)).collect::<Result<_, _>>()?;
        Ok(Self { written: written.to_vec(), globs: GlobSet::new(globs)? })
    }

    pub(super) fn has(&self, subject: &str) -> bool {
        self.written.is_empty() || self.globs.is_match(subject)
    }

    /// A mistyped glob must not pass for a subject without findings.
    fn refuse_unmatched<'a>(&self, subjects: impl Iterator<Item = &'a str>) -> Result<()> {
        let matched: HashSet<usize> =
            subjects.flat_map(|subject| self.globs.matches(subject)).collect();
        match self.written.iter().enumerate().find(|(position, _)| !matched.contains(position)) {
            Some((_, glob)) => bail!("no subject matches `{glob}`"),
            None => Ok(()),
        }
    }
}

impl Project {
    /// Judges each subject as it stands against all of its past.
    ///
    /// # Errors
    /// As for [`Self::check`]. If only some subjects cannot be read, the report is
    /// [incomplete](Report::is_incomplete).
    pub fn audit(&self, request: &AuditRequest) -> Result<Report, Error> {
        let run = self.audit_all(request).map_err(Error::from_chain)?;
        Ok(self.report(&request.check, run))
    }

    fn audit_all(&self, request: &AuditRequest) -> Result<Run> {
        let selection = Selection::new(&request.subjects)?;
        let mut reviewer = self.reviewer(&request.check)?;
        reviewer.audit = Some(&selection);
        let to_write =
            request.write_baseline.as_ref().map(|path| self.baseline_to_write(path)).transpose()?;
        if to_write.is_none() {
            reviewer.baseline = self.baseline_of(&request.check)?;
        }
        let mut run = match &request.check.released {
            Released::Nothing => {
                return Err(advised("an audit needs released versions", Hint::NameReleased));
            }
            Released::Registry(access, _) => audit_registry(&reviewer, access)?,
            _ => self.review_with(&reviewer, &request.check)?,
        };
        run.reviewed.retain(|(_, review)| selection.has(review.subject().name()));
        run.is_whole &= request.subjects.is_empty();
        let audited = run.reviewed.iter().map(|(_, review)| review.subject().name());
        selection
            .refuse_unmatched(audited.chain(run.skipped.iter().map(|skipped| &*skipped.subject)))?;
        if run.reviewed.is_empty() {
            match run.skipped.len() {
                0 => bail!("there is no subject to audit"),
                skipped => {
                    bail!("there is no Avro subject to audit, only {skipped} of other schema types")
                }
            }
        }
        if let Some((mut baseline, path)) = to_write.zip(request.write_baseline.as_ref()) {
            if run.is_whole {
                let present: HashSet<&str> =
                    run.reviewed.iter().map(|(_, review)| review.subject().name()).collect();
                baseline.retain_subjects(|subject| present.contains(subject));
            }
            baseline.record(run.reviewed.iter_mut().map(|(_, review)| review));
            files::write_text(path, &baseline.to_json())?;
            self.tell(Event::Note {
                text: format!("wrote the baseline {}", path.display()),
                hint: None,
            });
        }
        Ok(run)
    }

    pub(super) fn baseline_of(&self, request: &CheckRequest) -> Result<Option<Baseline>> {
        let path = request.baseline.as_ref().or(self.config.baseline.as_ref());
        path.map(|path| read_baseline(self.files.require(path).context("the baseline")?))
            .transpose()
    }

    /// What it has of subjects outside this audit is kept, and a file that is no baseline is not replaced.
    fn baseline_to_write(&self, path: &Path) -> Result<Baseline> {
        let is_empty = path.metadata().is_ok_and(|metadata| metadata.len() == 0);
        match self.files.read(path)?.filter(|_| !is_empty) {
            Some(file) => {
                read_baseline(file).with_context(|| format!("{} is not replaced", path.display()))
            }
            None => Ok(Baseline::new(self.names.of(path))),
        }
    }
}

fn read_baseline(file: File) -> Result<Baseline> {
    Ok(Baseline::read(&Source::new(&file.name, file.raw.into_text(&file.name)?))?)
}

fn audit_registry(reviewer: &Reviewer<'_>, access: &Access) -> Result<Run> {
    let registry = Registry::new(access)?;
    let mut names = registry.subjects()?;
    names.retain(|name| reviewer.selects(name));
    names.sort();
    let with_policy = |name: String| {
        let policy = reviewer.policy(Path::new(""), &name);
        (name, policy)
    };
    let subjects: Vec<_> = names.into_iter().map(with_policy).collect();
    let progress = |done| reviewer.project.tell(Event::Progress { done, total: subjects.len() });
    let audited = registry.audit(&subjects, reviewer.overrides.mode, &progress)?;
    let reviewed = audited.reviews.into_iter().map(|review| (PathBuf::new(), review)).collect();
    // The settings and the baseline may also serve subjects that these credentials do not see.
    Ok(Run { reviewed, other_files: Vec::new(), skipped: audited.skipped, is_whole: false })
}
