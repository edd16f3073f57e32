//! The settings in `avrovet.toml`, as they apply to each file.

mod file;
mod patterns;
mod subjects;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use avrovet_core::{Accepted, Policy, Rule, Severity, Source, UnmatchedPattern};

use toml::Spanned;

use crate::arguments::{PolicyFlags, Project};
use crate::files::{self, Unit};
use file::{Table, error_at};
use patterns::Pattern;

const FILE_NAME: &str = "avrovet.toml";

#[derive(Default)]
pub(crate) struct Config {
    /// The file's folder, which its paths are relative to.
    pub(crate) root: Option<PathBuf>,
    pub(crate) refs: Vec<PathBuf>,
    pub(crate) accepted: Vec<Accepted>,
    /// Absolute: files and folders that are left out, whatever the file says.
    pub(crate) left_out: Vec<PathBuf>,
    source: Option<Source>,
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
    /// The top level, then each override. Later ones win.
    layers: Vec<Layer>,
}

struct Layer {
    /// Empty for the top level.
    paths: Vec<Pattern>,
    severities: Vec<(&'static Rule, Severity)>,
    table: Table,
}

impl Config {
    /// The file that was asked for, or the nearest above `first_path` or else the current folder.
    pub(crate) fn load(project: &Project, first_path: Option<&Path>) -> Result<Self> {
        let above = |start: &Path| {
            let start = files::absolute(start);
            let top = files::repository_root(&start).map(Path::to_path_buf);
            let within = start
                .ancestors()
                .take_while(|folder| top.as_ref().is_none_or(|top| folder.starts_with(top)));
            within.map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file())
        };
        let nearest = || {
            first_path
                .and_then(above)
                .or_else(|| above(Path::new(".")))
                .filter(|_| !project.no_config)
        };
        let Some(path) = project.config.as_deref().map(files::absolute).or_else(nearest) else {
            return Ok(Self::default());
        };
        let name = files::report_name(&files::relative(&path));
        Self::new(
            &Source::new(&name, files::read_text(&path, &name)?),
            path.parent().unwrap_or(&path),
        )
    }

    fn new(source: &Source, root: &Path) -> Result<Self> {
        let mut top = file::parse(source)?;
        let mut config = Self {
            root: Some(root.into()),
            refs: top
                .refs
                .iter()
                .map(|path| files::relative(&files::absolute(&root.join(path))))
                .collect(),
            accepted: top
                .accept
                .iter()
                .map(|accept| accepted(accept, source))
                .collect::<Result<_>>()?,
            left_out: Vec::new(),
            source: Some(source.clone()),
            include: Pattern::all(&top.include, source)?,
            exclude: Pattern::all(&top.exclude, source)?,
            layers: Vec::new(),
        };
        let overrides = std::mem::take(&mut top.overrides).into_iter().map(Spanned::into_inner);
        config.layers = std::iter::once(top)
            .chain(overrides)
            .map(|table| layer(table, source))
            .collect::<Result<_>>()?;
        Ok(config)
    }

    fn inside<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.strip_prefix(self.root.as_ref()?).ok()
    }

    /// Whether a file that was found in a folder is a schema to look at. `path` is absolute.
    pub(crate) fn selects(&self, path: &Path) -> bool {
        let is_included = |path| self.include.is_empty() || any_matches(&self.include, path);
        self.is_schema(path) && !self.excludes(path) && self.inside(path).is_none_or(is_included)
    }

    /// Whether [`Self::selects`] can hold for a file in this folder.
    pub(crate) fn may_select_in(&self, folder: &Path) -> bool {
        let is_included = |folder| {
            self.include.is_empty()
                || self.include.iter().any(|pattern| pattern.reaches_into(folder))
        };
        !self.excludes(folder) && self.inside(folder).is_none_or(is_included)
    }

    fn is_schema(&self, path: &Path) -> bool {
        files::is_schema_path(path)
            || self
                .inside(path)
                .is_some_and(|path| self.include.iter().any(|pattern| pattern.names(path)))
    }

    fn excludes(&self, path: &Path) -> bool {
        self.left_out.iter().any(|left_out| path.starts_with(left_out))
            || self.inside(path).is_some_and(|path| any_matches(&self.exclude, path))
    }

    /// The patterns that match nothing in the whole project. `known` are absolute paths of files,
    /// which are tried before the disk is searched.
    pub(crate) fn unmatched(&self, known: impl Iterator<Item = PathBuf>) -> Vec<UnmatchedPattern> {
        let (Some(root), Some(source)) = (&self.root, &self.source) else { return Vec::new() };
        let mut include: Vec<&Pattern> = self.include.iter().collect();
        let mut overrides: Vec<&Pattern> =
            self.layers.iter().flat_map(|layer| &layer.paths).collect();
        // What is excluded is often ignored too, and then no search meets it.
        let mut exclude: Vec<&Pattern> =
            self.exclude.iter().filter(|pattern| !root.join(&pattern.written).exists()).collect();
        let mut paths = known.chain(files::walk(root).flatten().map(ignore::DirEntry::into_path));
        while include.len() + overrides.len() + exclude.len() > 0
            && let Some(path) = paths.next()
        {
            let Some(inside) = self.inside(&path) else { continue };
            exclude.retain(|pattern| !pattern.matches(inside));
            if self.is_schema(&path) && !path.is_dir() {
                include.retain(|pattern| !pattern.matches(inside));
                overrides.retain(|pattern| !pattern.matches(inside));
            }
        }
        let mut unmatched = Vec::new();
        unmatched.extend(
            include
                .iter()
                .map(|own| UnmatchedPattern::include(&own.written, source, own.bytes.clone())),
        );
        unmatched.extend(
            exclude
                .iter()
                .map(|own| UnmatchedPattern::exclude(&own.written, source, own.bytes.clone())),
        );
        unmatched.extend(
            overrides
                .iter()
                .map(|own| UnmatchedPattern::overriding(&own.written, source, own.bytes.clone())),
        );
        unmatched
    }

    fn layers(&self, path: &Path) -> impl DoubleEndedIterator<Item = &Layer> + Clone {
        let path = self.inside(path).map(Path::to_path_buf);
        self.layers.iter().filter(move |layer| {
            layer.paths.is_empty()
                || path.as_ref().is_some_and(|path| any_matches(&layer.paths, path))
        })
    }

    pub(crate) fn policy(&self, path: &Path, subject: &str, flags: &PolicyFlags) -> Policy {
        let tables = || self.layers(path).rev().map(|layer| &layer.table);
        let mut policy = Policy::default();
        policy.mode =
            flags.mode.or_else(|| tables().find_map(|table| table.mode)).unwrap_or_default();
        policy.target =
            flags.target.or_else(|| tables().find_map(|table| table.target)).unwrap_or_default();
        policy.aliases =
            flags.aliases.or_else(|| tables().find_map(|table| table.aliases)).unwrap_or_default();
        policy.logical_types = flags
            .logical_types
            .or_else(|| tables().find_map(|table| table.logical_types))
            .unwrap_or_default();
        policy.fail_on = flags
            .fail_on
            .or_else(|| tables().find_map(|table| table.fail_on))
            .unwrap_or(policy.fail_on);
        policy.severities =
            self.layers(path).flat_map(|layer| layer.severities.iter().copied()).collect();
        policy.accepted = self
            .accepted
            .iter()
            .filter(|accepted| [subject, ""].contains(&accepted.subject()))
            .cloned()
            .collect();
        policy
    }

    pub(crate) fn subject_name(&self, unit: &Unit) -> String {
        let tables = || self.layers(&unit.path).rev().map(|layer| &layer.table);
        let pattern = tables().find_map(|table| {
            table
                .subject
                .as_ref()
                .map(|pattern| pattern.get_ref().as_str())
                .or(table.strategy.map(subjects::Strategy::pattern))
        });
        subjects::name(
            pattern,
            tables().find_map(|table| table.topic.as_ref()).map(|topic| topic.get_ref().as_str()),
            unit,
        )
    }
}

fn any_matches(patterns: &[Pattern], path: &Path) -> bool {
    patterns.iter().any(|pattern| pattern.matches(path))
}

fn rule(id: &Spanned<String>, source: &Source) -> Result<&'static Rule> {
    Rule::find(id.get_ref()).map_err(|error| error_at(source, id.span().start, error))
}

fn accepted(entry: &Spanned<file::Accept>, source: &Source) -> Result<Accepted> {
    let accept = entry.get_ref();
    if accept.reason.get_ref().trim().is_empty() {
        bail!(error_at(
            source,
            accept.reason.span().start,
            "an accepted break needs a reason, for those who review it"
        ));
    }
    let (reason, own_rule) =
        (accept.reason.get_ref(), accept.rule.as_ref().map(|id| rule(id, source)).transpose()?);
    let accepted = match (&accept.key, &accept.subject, own_rule, &accept.path) {
        (None, Some(subject), Some(rule), Some(path)) => Accepted::new(subject, rule, path, reason),
        (Some(key), subject, rule, path) => {
            let accepted =
                subject.iter().fold(Accepted::by_key(key.get_ref(), reason), Accepted::on_subject);
            path.iter().fold(rule.into_iter().fold(accepted, Accepted::of_rule), Accepted::at_path)
        }
        (None, subject, rule, _) => {
            let missing = if subject.is_none() {
                "subject"
            } else if rule.is_none() {
                "rule"
            } else {
                "path"
            };
            let message = format!(
                "missing key `{missing}`; an accepted break needs the finding's `key`, or its `subject`, `rule` and `path`"
            );
            bail!(error_at(source, entry.span().start, message))
        }
    };
    let bytes = accept.rule.as_ref().or(accept.key.as_ref()).map_or(entry.span(), Spanned::span);
    let accepted = accepted.saying(&accept.message).written_at(source, bytes);
    Ok(accept.direction.into_iter().fold(accepted, Accepted::only))
}

fn layer(table: Table, source: &Source) -> Result<Layer> {
    if let (Some(subject), Some(_)) = (&table.subject, table.strategy) {
        bail!(error_at(
            source,
            subject.span().start,
            "`subject` and `strategy` both name the subjects; keep one"
        ));
    }
    for pattern in table.subject.iter().chain(&table.topic) {
        if let Some(unknown) = subjects::placeholders(pattern.get_ref())
            .find(|name| !subjects::PLACEHOLDERS.contains(name))
        {
            let known = subjects::PLACEHOLDERS.map(|name| format!("{{{name}}}")).join(", ");
            bail!(error_at(
                source,
                pattern.span().start,
                format!("`{{{unknown}}}` is no placeholder; use {known}")
            ));
        }
    }
    let severities = table
        .severity
        .iter()
        .map(|(id, severity)| Ok((rule(id, source)?, *severity)))
        .collect::<Result<_>>()?;
    Ok(Layer { paths: Pattern::all(&table.paths, source)?, severities, table })
}
