//! What a run has found, before it is listed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_core::{FieldRename, Listing, Report, Review, Settings, SubjectStatus, Surroundings};
use foldhash::HashSet;

use super::consumers;
use super::terms::Job;
use crate::error::{Error, Result};
use crate::files::Kind;
use crate::find::{Member, Snapshot};
use crate::settings::{Config, PolicyOverrides};

/// The reviews of a run, and its account of all else that it has met.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Each with the file that its subject is in, or was.
    pub reviewed: Vec<(PathBuf, Review)>,
    /// What is left out, the gaps that are about no subject, and the settings that match nothing.
    pub surroundings: Surroundings,
    /// Whether it has looked at every subject of its project.
    pub is_whole: bool,
}

impl Outcome {
    pub(super) fn new(
        snapshot: &Snapshot,
        job: &Job,
        overrides: &PolicyOverrides,
        reviewed: Vec<(PathBuf, Review)>,
        mut surroundings: Surroundings,
    ) -> Result<Self> {
        let names = reviewed.iter().map(|(_, review)| review.subject().name());
        let names: HashSet<&str> =
            names.chain(surroundings.skipped.iter().map(|skipped| &*skipped.subject)).collect();
        if let Job::Audit(selection) = job {
            selection.refuse_unmatched(names.iter().copied())?;
        }
        let reviews = || reviewed.iter().map(|(_, review)| review);
        // A mistyped rename must not pass for one that loses nothing.
        let is_unknown = |rename: &&FieldRename| {
            !reviews().any(|review| review.has_rename(rename) || review.subject().schema().is_err())
        };
        if let Some(unknown) =
            overrides.renames.iter().filter(|_| !matches!(job, Job::Validate)).find(is_unknown)
        {
            return Err(Error::NoSuchRename(unknown.to_string()));
        }
        let standing = reviews().filter(|review| review.status() != Some(SubjectStatus::Removed));
        let standing: Vec<&str> = standing.map(|review| review.subject().name()).collect();
        let search = &snapshot.scope.search;
        let takes_all =
            job.selects_all() && search.type_name.is_none() && search.exclude.is_empty();
        let mut is_whole = takes_all;
        for config in snapshot.configs() {
            let top = || {
                search
                    .paths
                    .iter()
                    .flat_map(|path| path.ancestors())
                    .find(|folder| snapshot.scope.files.is_top(folder))
            };
            let is_covered = takes_all
                && config
                    .root
                    .as_deref()
                    .or_else(top)
                    .is_some_and(|root| snapshot.scope.is_asked(root));
            is_whole &= is_covered;
            // An accepted break on a subject outside this run may well be in use.
            let accepted = config
                .accepted
                .iter()
                .filter(|accepted| is_covered || names.contains(accepted.subject()));
            let unmatched_subjects = is_covered.then(|| {
                config.unmatched_subjects(
                    &snapshot.subjects().filter_map(Member::type_name).collect::<Vec<_>>(),
                )
            });
            surroundings.settings.push(Settings {
                policy: config.policy(Path::new(""), "", overrides),
                accepted: accepted.filter(|_| !matches!(job, Job::Validate)).cloned().collect(),
                unmatched: [unmatched(snapshot, config), unmatched_subjects.unwrap_or_default()]
                    .concat(),
                stray_consumers: match job {
                    Job::Check | Job::Audit(_) => {
                        consumers::strays(snapshot, config, &standing, is_covered)?
                    }
                    Job::Validate | Job::Edit => Vec::new(),
                },
            });
        }
        Ok(Self { reviewed, surroundings, is_whole })
    }

    /// With one finding for each cause, witnesses and checked fixes.
    pub fn report(self, listing: &Listing) -> Report {
        let reviews = self.reviewed.into_iter().map(|(_, review)| review).collect();
        Report::within(&self.surroundings, reviews, listing)
    }
}

/// The files that the search has met are tried before the whole project is listed.
fn unmatched(snapshot: &Snapshot, config: &Arc<Config>) -> Vec<avrovet_core::UnmatchedPattern> {
    let scope = &snapshot.scope;
    let others = config
        .root
        .iter()
        .filter(|root| !scope.folders.iter().any(|folder| root.starts_with(folder)));
    let others = others.flat_map(|root| scope.files.list(root).unwrap_or_default());
    let with_governance = |path: PathBuf| {
        let is_governed = config.is_schema(&path)
            && path.parent().is_some_and(|folder| {
                scope.settings.governing(folder).is_ok_and(|own| Arc::ptr_eq(&own, config))
            });
        (path, is_governed)
    };
    config.unmatched(snapshot.met.iter().cloned().chain(others).map(with_governance), |path| {
        scope.files.kind(path) != Kind::Absent
    })
}
