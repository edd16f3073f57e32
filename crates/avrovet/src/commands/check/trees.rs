//! Released versions from another folder, or from git.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use avrovet_core::{ErrorKind, History, Policy, Review, Schema, Source, Subject};

use rayon::prelude::*;

use super::{Judge, Reviewed, in_order};
use crate::files::{self, Disk, File, Files, Pair, Tree, Unit, Unsaved};
use crate::git::{Baseline, Revisions, Trail};

/// A subject, before its history has been gathered.
enum Case {
    Settled(Box<Review>),
    Open(Subject, Policy),
}

/// Released subjects, to be found by the full name of their type.
struct Namesakes<'a> {
    judge: &'a Judge<'a>,
    released: &'a Tree,
    by_name: OnceLock<HashMap<String, Vec<Unit>>>,
}

impl<'a> Namesakes<'a> {
    fn new(judge: &'a Judge<'a>, released: &'a Tree) -> Self {
        Self { judge, released, by_name: OnceLock::new() }
    }

    /// Of several, the last by number: `order-v10` comes after `order-v9`.
    fn of(&self, subject: &Subject) -> Option<(String, Schema)> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: HashMap<String, Vec<Unit>> = HashMap::new();
            for unit in
                self.released.files.iter().flat_map(|file| file.units(None, &self.released.shared))
            {
                if let Some(name) = unit.full_name() {
                    by_name.entry(name).or_default().push(unit);
                }
            }
            by_name
        });
        let candidates = by_name.get(subject.schema().ok()?.name()?)?;
        let last =
            candidates.iter().max_by_key(|unit| (unit.path.as_os_str().len(), &unit.path))?;
        Some((self.judge.loader.config.subject_name(last), last.schema().ok()?))
    }
}

/// Beyond files that are paired as such, a file that goes and one that comes under one subject are that subject.
fn pair<'a>(
    judge: &Judge<'_>,
    old: &'a Tree,
    new: &'a Tree,
    renames: &HashMap<PathBuf, PathBuf>,
) -> Result<Vec<Pair<'a>>> {
    let pairs = files::pair(old, new, judge.loader.type_name.as_deref(), renames)?;
    Ok(files::join_by_name(pairs, |unit| Some(judge.loader.config.subject_name(unit))))
}

fn cases(judge: &Judge<'_>, pairs: &[Pair<'_>]) -> Result<Vec<(PathBuf, Case)>> {
    judge.expect_one_if_named(pairs.len())?;
    in_order(pairs, |pair| {
        let Some((_, unit)) = pair.new.as_ref().or(pair.old.as_ref()) else {
            bail!("a subject is neither old nor new")
        };
        let (subject, policy) = judge.subject(unit);
        let settled = match (&pair.old, &pair.new) {
            (Some((_, old)), Some(_)) => subject.unchanged_since(&old.subject(""), &policy),
            // It is reported under the path that it had, not under its name at a revision.
            (Some(_), None) => {
                let text = unit
                    .schema()
                    .map_or_else(|_| unit.source.text().into(), |schema| schema.bundle());
                Some(
                    Subject::new(
                        subject.name(),
                        Source::generated(files::report_name(&files::relative(&unit.path)), text),
                    )
                    .removed(&policy),
                )
            }
            (None, _) => None,
        };
        Ok((
            unit.path.clone(),
            settled.map(Box::new).map_or_else(|| Case::Open(subject, policy), Case::Settled),
        ))
    })
}

fn conclude(
    judge: &Judge<'_>,
    pairs: &[Pair<'_>],
    cases: Vec<(PathBuf, Case)>,
    history: impl Fn(usize) -> Result<History> + Sync,
    namesakes: &Namesakes<'_>,
) -> Result<Vec<Reviewed>> {
    let review = |(index, (path, case)): (usize, (PathBuf, Case))| {
        let mut review = match case {
            Case::Settled(review) => *review,
            Case::Open(subject, policy) => {
                let history = history(index)?;
                let mut review = judge.within_limit(|| subject.check(&history, &policy))?;
                if history.is_empty()
                    && let Some((name, released)) = namesakes.of(&subject)
                {
                    review.compare_with_namesake(&name, &released)?;
                }
                review
            }
        };
        pairs[index]
            .moved_from()
            .into_iter()
            .for_each(|key| review.set_moved_from(files::display_name(key)));
        Ok((path, review))
    };
    cases.into_par_iter().enumerate().map(review).collect::<Vec<_>>().into_iter().collect()
}

pub(super) fn against_folders(
    judge: &Judge<'_>,
    paths: &[PathBuf],
    against: &[PathBuf],
) -> Result<Vec<Reviewed>> {
    let [path] = paths else {
        bail!(
            "check one folder against its released self; name other folders that it takes types from with `--ref`"
        )
    };
    if !path.is_dir() && path.exists() {
        bail!(
            "{} is a folder, but {} is not; check a file against files, or a folder against folders",
            against[0].display(),
            path.display()
        );
    }
    let new = judge.loader.nonempty_tree(paths)?;
    let released: Vec<Tree> = against
        .iter()
        .map(|folder| judge.loader.released_tree(folder, path, &new, judge.released_lenders()))
        .collect::<Result<_>>()?;
    let pair = |old| pair(judge, old, &new, &HashMap::new());
    let namesakes = Namesakes::new(judge, &released[released.len() - 1]);
    let mut by_folder: Vec<Vec<Pair<'_>>> = released.iter().map(pair).collect::<Result<_>>()?;
    let newest = by_folder.pop().unwrap_or_default();
    conclude(
        judge,
        &newest,
        cases(judge, &newest)?,
        |index| {
            // Each list starts with the subjects of the new folder, in one order.
            let is_new = |pairs: &&Vec<Pair<'_>>| {
                pairs
                    .get(index)
                    .and_then(|pair| pair.new.as_ref())
                    .zip(newest[index].new.as_ref())
                    .is_some_and(|((_, ours), (_, theirs))| ours.is(theirs))
            };
            let versions =
                by_folder.iter().chain([&newest]).enumerate().filter(|(_, pairs)| is_new(pairs));
            let mut history = History::new();
            for (position, (_, old)) in versions
                .filter_map(|(position, pairs)| Some((position, pairs[index].old.as_ref()?)))
            {
                add_if_parsed(&mut history, position + 1, old)?;
            }
            Ok(history)
        },
        &namesakes,
    )
}

/// One file that was released broken must not stop the check of a whole folder.
fn add_if_parsed(history: &mut History, number: usize, old: &Unit) -> Result<()> {
    match old.schema() {
        Ok(schema) => history.push(number.to_string(), schema),
        Err(error) if error.kind() == ErrorKind::Schema => {
            history.note(format!("Skipped a version that never parsed: {error}."))
        }
        Err(error) => bail!(error),
    }
    Ok(())
}

/// Also returns the files of the working tree, where the settings have patterns to hold against them.
pub(super) fn against_git(
    judge: &Judge<'_>,
    paths: &[PathBuf],
    revisions: Revisions<'_>,
) -> Result<(Vec<Reviewed>, Vec<PathBuf>)> {
    if !paths.iter().any(|path| path.as_os_str() == files::STDIN) {
        return against_baseline(judge, &Disk, paths, revisions);
    }
    if paths.len() > 1 {
        bail!("with `--git`, standard input is checked on its own");
    }
    let name = files::display_name(&paths[0]);
    let file = File { raw: files::read(&paths[0], &name)?, name };
    let path = released_file_of(judge, &file, revisions)?;
    against_baseline(judge, &Unsaved { path: path.clone(), file }, &[path], revisions)
}

/// The file that standard input is a new text of: by its subject, or else by the full name of its type.
fn released_file_of(judge: &Judge<'_>, input: &File, revisions: Revisions<'_>) -> Result<PathBuf> {
    let (old, new) =
        Baseline::new(judge.loader, &Disk, &[Baseline::root_here()?], revisions)?.trees()?;
    let mut units: Vec<Unit> = old
        .units(None)?
        .into_iter()
        .map(|(_, unit)| unit)
        .filter(|unit| !unit.is_from_library())
        .collect();
    let sought = if let Some(subject) = judge.subject {
        units.retain(|unit| judge.loader.config.subject_name(unit) == subject);
        format!("the subject `{subject}`")
    } else {
        let schema = Schema::parse_with(&input.raw.clone().into_source(&input.name), &new.shared)?;
        units
            .retain(|unit| schema.name().is_some() && unit.full_name().as_deref() == schema.name());
        format!("the type `{}`", schema.name().unwrap_or("without a name"))
    };
    match &units[..] {
        [only] => Ok(only.path.clone()),
        all => bail!(
            "{} released JSON schemas have {sought}, so it is not known which one standard input replaces; name its subject with `--subject`",
            all.len()
        ),
    }
}

fn against_baseline(
    judge: &Judge<'_>,
    disk: &dyn Files,
    paths: &[PathBuf],
    revisions: Revisions<'_>,
) -> Result<(Vec<Reviewed>, Vec<PathBuf>)> {
    let baseline = Baseline::new(judge.loader, disk, paths, revisions)?;
    let (old, new) = baseline.trees()?;
    let pairs = pair(judge, &old, &new, &baseline.renames()?)?;
    if pairs.is_empty() {
        bail!(files::no_schema(paths));
    }
    let cases = cases(judge, &pairs)?;
    let trail = |(pair, (_, case)): (&Pair<'_>, &(PathBuf, Case))| {
        let Case::Open(subject, policy) = case else { return None };
        let (name, wants_all) = (subject.name().to_owned(), policy.mode.is_transitive());
        match (&pair.old, &pair.new) {
            (Some((file, unit)), _) => Some(Trail::new(name, file, unit, wants_all)),
            (None, new) => {
                new.as_ref().map(|(file, unit)| Trail::of_new_file(name, file, unit, wants_all))
            }
        }
    };
    let mut trails: Vec<Option<Trail>> = pairs.iter().zip(&cases).map(trail).collect();
    baseline.follow(trails.iter_mut().flatten().collect())?;
    let whole = pairs
        .iter()
        .any(|pair| pair.old.is_none())
        .then(|| baseline.whole_released_tree())
        .transpose()?;
    let history = |index: usize| Ok(trails[index].as_ref().map(Trail::history).unwrap_or_default());
    let reviewed = conclude(
        judge,
        &pairs,
        cases,
        history,
        &Namesakes::new(judge, whole.as_ref().unwrap_or(&old)),
    )?;
    Ok((
        reviewed,
        if judge.loader.config.root.is_some() { baseline.working_paths() } else { Vec::new() },
    ))
}
