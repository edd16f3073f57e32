//! `validate` and `check`: from files to one review for each subject.

mod given;
mod live;
mod trees;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, bail};
use avrovet_core::{Listing, Policy, Report, Review, Settings, Subject, UnmatchedPattern, limits};
use rayon::prelude::*;

use crate::arguments::{Check, PolicyFlags, Validate};
use crate::files::{self, Loader, SchemaFile, Unit};
use crate::git::Revisions;
use crate::output::{self, Status};

/// A review, and the file that its subject came from.
pub(super) type Reviewed = (PathBuf, Review);

/// Names subjects and gives each its policy.
struct Judge<'a> {
    loader: &'a Loader,
    flags: &'a PolicyFlags,
    subject: Option<&'a str>,
    /// The released copies of shared types, if they were given.
    released_lenders: Option<Vec<SchemaFile>>,
    findings: AtomicUsize,
}

/// What a run has found, before it is listed.
pub(super) struct Run {
    loader: Loader,
    pub(super) reviewed: Vec<Reviewed>,
    /// Absolute: files of the project that a search of the disk may not meet.
    other_files: Vec<PathBuf>,
}

impl Run {
    fn unmatched_patterns(&self) -> Vec<UnmatchedPattern> {
        let reviewed = self.reviewed.iter().map(|(path, _)| path);
        self.loader.config.unmatched(reviewed.chain(&self.other_files).cloned())
    }
}

impl Judge<'_> {
    fn released_lenders(&self) -> &[SchemaFile] {
        self.released_lenders.as_deref().unwrap_or(self.loader.lenders())
    }
    fn subject(&self, unit: &Unit) -> (Subject, Policy) {
        let name = self.subject.map_or_else(|| self.loader.config.subject_name(unit), String::from);
        let policy = self.loader.config.policy(&unit.path, &name, self.flags);
        (unit.subject(name), policy)
    }

    fn units(&self, paths: &[PathBuf]) -> Result<Vec<Unit>> {
        let tree = self.loader.nonempty_tree(paths)?;
        let units: Vec<Unit> = tree
            .units(self.loader.type_name.as_deref())?
            .into_iter()
            .map(|(_, unit)| unit)
            .collect();
        self.expect_one_if_named(units.len())?;
        Ok(units)
    }

    fn expect_one_if_named(&self, subjects: usize) -> Result<()> {
        if self.subject.is_some() && subjects > 1 {
            bail!(
                "`--subject` names one subject, but there are {subjects} schemas; give one file, choose a type with `--type`, or name subjects in avrovet.toml"
            );
        }
        Ok(())
    }

    /// Many subjects can each repeat all the findings of a large shared type.
    fn within_limit(
        &self,
        review: impl FnOnce() -> Result<Review, avrovet_core::Error>,
    ) -> Result<Review> {
        if self.findings.load(Ordering::Relaxed) > limits::FINDINGS {
            bail!(
                "past avrovet's limit of {} findings in one run; check fewer subjects at a time",
                limits::FINDINGS
            );
        }
        Ok(review().inspect(|review| {
            _ = self.findings.fetch_add(review.finding_count(), Ordering::Relaxed)
        })?)
    }

    fn validate(&self, paths: &[PathBuf]) -> Result<Vec<Reviewed>> {
        let named: Vec<PathBuf> = paths.iter().filter(|path| path.is_file()).cloned().collect();
        let is_named: HashSet<PathBuf> = named.iter().map(|path| files::absolute(path)).collect();
        in_order(&self.units(paths)?, |unit| {
            let wider = if is_named.contains(&unit.path) {
                self.loader.with_types_around(unit, &named)
            } else {
                None
            };
            let (subject, policy) = self.subject(wider.as_ref().unwrap_or(unit));
            let mut review = self.within_limit(|| subject.validate(&policy))?;
            if let Some(schema) = wider.and_then(|wider| wider.schema().ok()) {
                review.note(files::borrowing_note(&schema));
            }
            Ok((unit.path.clone(), review))
        })
    }
}

/// The registry would take the two for versions of each other, and neither is checked as that.
fn refuse_shared_subjects(reviewed: &[Reviewed]) -> Result<()> {
    let mut files: HashMap<&str, &PathBuf> = HashMap::new();
    for (path, review) in reviewed.iter().filter(|(_, review)| !review.is_removed()) {
        let subject = review.subject().name();
        let Some(first) = files.insert(subject, path) else { continue };
        let is_one_file = first != path
            && first
                .canonicalize()
                .is_ok_and(|first| path.canonicalize().is_ok_and(|second| first == second));
        if !is_one_file {
            bail!(
                "{} and {} are both the subject `{subject}`, so neither can be checked on its own; name subjects in avrovet.toml, as with `subject = \"{{folder}}-{{stem}}\"`, or `exclude` one of the two",
                files::display_name(&files::relative(first)),
                files::display_name(&files::relative(path))
            );
        }
    }
    Ok(())
}

/// On all cores. Results, and the first error, are those of a run in order.
fn in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync + Send,
) -> Result<Vec<R>> {
    items.par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}

pub(super) fn validate(arguments: &Validate) -> Result<Status> {
    files::name_files_for(arguments.presentation.format);
    let loader = Loader::new(&arguments.project, arguments.paths.first())?;
    let flags = PolicyFlags {
        target: arguments.target,
        fail_on: Some(Policy::default().fail_on),
        ..PolicyFlags::default()
    };
    let reviewed = Judge {
        loader: &loader,
        flags: &flags,
        subject: arguments.subject.as_deref(),
        released_lenders: None,
        findings: AtomicUsize::new(0),
    }
    .validate(&arguments.paths)?;
    let mut listing = Listing::default();
    listing.limit = arguments.presentation.limit();
    let run = Run { loader, reviewed, other_files: Vec::new() };
    let mut settings = Settings::default();
    settings.unmatched = run.unmatched_patterns();
    Ok(output::report(
        Report::with_settings(
            run.reviewed.into_iter().map(|(_, review)| review).collect(),
            &listing,
            &settings,
        ),
        arguments.presentation.format,
    )?)
}

pub(super) fn check(arguments: &Check) -> Result<Status> {
    files::name_files_for(arguments.presentation.format);
    Ok(output::report(report(arguments, review(arguments)?), arguments.presentation.format)?)
}

/// Without released versions, as `fix` allows, each schema is judged on its own.
pub(super) fn review(arguments: &Check) -> Result<Run> {
    let mut loader = Loader::new(&arguments.project, arguments.paths.first())?;
    loader.config.left_out = arguments.exclude.iter().map(|path| files::absolute(path)).collect();
    let old_refs = Some(&arguments.old_refs).filter(|paths| !paths.is_empty());
    let mut other_files = Vec::new();
    let judge = Judge {
        loader: &loader,
        flags: &arguments.policy,
        subject: arguments.subject.as_deref(),
        released_lenders: old_refs.map(|paths| loader.released_lenders(paths)).transpose()?,
        findings: AtomicUsize::new(0),
    };
    let reviewed = match arguments {
        Check { git: Some(revision), .. } => {
            let revisions = Revisions {
                revision,
                takes_merge_base: !arguments.no_merge_base,
                since: arguments.since.as_deref(),
            };
            trees::against_git(&judge, &paths(arguments), revisions).map(|(reviewed, files)| {
                other_files = files;
                reviewed
            })
        }
        Check { history: Some(file), .. } => {
            given::against_history(&judge, &arguments.paths, file, arguments.arrays)
        }
        _ if arguments.access.registry.is_some() => live::against_registry(&judge, arguments),
        Check { against, .. } if against.is_empty() => judge.validate(&arguments.paths),
        Check { against, .. } if against.iter().all(|path| path.is_dir()) => {
            trees::against_folders(&judge, &arguments.paths, against)
        }
        Check { against, .. } => given::against_files(&judge, &arguments.paths, against),
    }?;
    if reviewed.iter().any(|(_, review)| review.registry_accepts().is_some()) {
        refuse_shared_subjects(&reviewed)?;
    }
    Ok(Run { loader, reviewed, other_files })
}

fn paths(arguments: &Check) -> Vec<PathBuf> {
    if arguments.paths.is_empty() { vec![".".into()] } else { arguments.paths.clone() }
}

pub(super) fn report(arguments: &Check, run: Run) -> Report {
    let mut settings = Settings::default();
    settings.unmatched = run.unmatched_patterns();
    let Run { loader, reviewed, .. } = run;
    let reviews: Vec<Review> = reviewed.into_iter().map(|(_, review)| review).collect();
    let mut listing = Listing::default();
    (listing.witnesses, listing.advisory, listing.request) =
        (arguments.witnesses, arguments.advisory, arguments.request);
    listing.limit = arguments.presentation.limit();
    // An accepted break on a subject outside this run may well be in use.
    let covers_project = loader.config.root.as_ref().is_some_and(|root| {
        paths(arguments).iter().any(|path| root.starts_with(files::absolute(path)))
    });
    let is_checked = |subject: &str| {
        reviews
            .iter()
            .any(|review| review.subject().name() == subject && review.registry_accepts().is_some())
    };
    let is_whole = covers_project
        && loader.type_name.is_none()
        && reviews.iter().any(|review| review.registry_accepts().is_some());
    settings.accepted = loader
        .config
        .accepted
        .iter()
        .filter(|accepted| is_whole || is_checked(accepted.subject()))
        .cloned()
        .collect();
    Report::with_settings(reviews, &listing, &settings)
}
