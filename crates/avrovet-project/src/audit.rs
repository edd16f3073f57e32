//! Auditing: every subject as it stands, against all of its past.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use avrovet_core::{Baseline, Report};
use avrovet_registry::{Access, Registry};
use avrovet_subjects::{Baselines, Files, Job, Outcome, Request, Run, Selection, read_baseline};

use crate::disk;
use crate::error::{Error, Result};
use crate::options::Event;
use crate::project::{Project, View};
use crate::request::{CheckRequest, Released};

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

impl Project {
    /// Judges each subject as it stands against all of its past.
    ///
    /// # Errors
    /// As for [`Self::check`]. If only some subjects cannot be read, the report is
    /// [incomplete](Report::is_incomplete).
    pub fn audit(&self, request: &AuditRequest) -> std::result::Result<Report, Error> {
        let check = &request.check;
        let view = self.view(check.given().chain(&request.write_baseline));
        let job = Job::Audit(Selection::new(&request.subjects)?);
        let mut terms = view.terms(check);
        let to_write = request
            .write_baseline
            .as_ref()
            .map(|path| Ok::<_, Error>((path, view.baseline_to_write(path)?)))
            .transpose()?;
        if to_write.is_some() {
            terms.baselines = Baselines::None;
        }
        let mut outcome = match &check.released {
            Released::Nothing => return Err(Error::NeedsReleased("an audit")),
            Released::Registry(access, _) => view.audit_registry(access, &job, &terms)?,
            _ => view.judge(check, &job, &terms)?,
        };
        match (outcome.reviewed.len(), outcome.surroundings.skipped.len()) {
            (0, 0) => return Err(Error::NothingToAudit),
            (0, skipped) => return Err(Error::NoAvroToAudit(skipped)),
            _ => {}
        }
        if let Some((path, mut baseline)) = to_write {
            if outcome.is_whole {
                let present: HashSet<&str> =
                    outcome.reviewed.iter().map(|(_, review)| review.subject().name()).collect();
                baseline.retain_subjects(|subject| present.contains(subject));
            }
            baseline.record(outcome.reviewed.iter_mut().map(|(_, review)| review))?;
            disk::write_text(path, &baseline.to_json())?;
            self.note(format!("wrote the baseline {}", path.display()));
        }
        Ok(outcome.report(&check.listing))
    }
}

impl View<'_> {
    /// What it has of subjects outside this audit is kept, and a file that is no baseline is not replaced.
    fn baseline_to_write(&self, path: &Path) -> Result<Baseline> {
        let path = self.disk.absolute(path);
        let name = self.disk.name(&path);
        let is_empty = path.metadata().is_ok_and(|metadata| metadata.len() == 0);
        match self.files().read(&path)?.filter(|_| !is_empty) {
            Some(file) => read_baseline(file)
                .map_err(|cause| Error::NotReplaced { file: name, cause: Box::new(cause.into()) }),
            None => Ok(Baseline::new(name)),
        }
    }

    /// The project's files only say which settings each subject has.
    fn audit_registry(&self, access: &Access, job: &Job, terms: &Request) -> Result<Outcome> {
        let here = &self.disk.here;
        let root = self.settings(&self.files())?.root_of(here)?;
        let snapshot = self.snapshot_of(root.as_slice())?;
        let registry = Registry::new(access)?;
        Run::new(&snapshot, job, terms)?.of_store(here, registry.subjects()?, |subjects| {
            let progress =
                |done| self.project.tell(Event::Progress { done, total: subjects.len() });
            let audited = registry.audit(&subjects, &progress)?;
            Ok((audited.reviews, audited.skipped))
        })
    }
}
