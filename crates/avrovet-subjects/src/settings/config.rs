//! One `avrovet.toml`, as it applies to each file that it governs.

use std::path::{Path, PathBuf};

use avrovet_core::{
    Accepted, AliasPolicy, Declared, FieldRename, LogicalPolicy, Mode, Policy, Reader, Severity,
    Source, Target, UnmatchedPattern,
};
use path_clean::PathClean;
use toml::Spanned;

use super::consumers::ConsumerEntry;
use super::entries::{self, Layer};
use super::file::{self, Table};
use super::naming;
use super::patterns::Pattern;
use super::version::FileVersion;
use super::versions::VersionPattern;
use crate::error::Result;
use crate::files;

/// Choices that win over the settings, as flags do. Start from [`PolicyOverrides::default`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PolicyOverrides {
    /// See [`Policy::mode`]. It also wins over a registry's own, though not in the registry's answer.
    pub mode: Option<Mode>,
    /// See [`Policy::target`].
    pub target: Option<Target>,
    /// See [`Policy::aliases`].
    pub aliases: Option<AliasPolicy>,
    /// See [`Policy::logical_types`].
    pub logical_types: Option<LogicalPolicy>,
    /// See [`Policy::fail_on`].
    pub fail_on: Option<Severity>,
    /// See [`Policy::readers`].
    pub readers: Option<Vec<Reader>>,
    /// See [`Policy::renames`].
    pub renames: Vec<FieldRename>,
}

/// The default stands for no file at all.
#[derive(Default)]
pub(crate) struct Config {
    /// The file's folder, which its paths are relative to.
    pub(crate) root: Option<PathBuf>,
    pub(crate) refs: Vec<PathBuf>,
    pub(crate) accepted: Vec<Accepted>,
    pub(crate) baseline: Option<PathBuf>,
    pub(crate) consumers: Vec<ConsumerEntry>,
    subjects: Vec<Spanned<String>>,
    versions: Vec<VersionPattern>,
    source: Option<Source>,
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
    /// The top level, then each override. Later ones win.
    layers: Vec<Layer>,
}

impl Config {
    pub(super) fn new(source: &Source, root: &Path) -> Result<Self> {
        let mut top = file::parse(source)?;
        let mut config = Self {
            root: Some(root.into()),
            refs: top.refs.iter().map(|path| root.join(path).clean()).collect(),
            accepted: top
                .accept
                .iter()
                .map(|accept| entries::accepted(accept, source))
                .collect::<Result<Vec<_>>>()?
                .concat(),
            consumers: ConsumerEntry::all(&top.consumers, source, root)?,
            subjects: top.subjects.clone(),
            baseline: top.baseline.as_ref().map(|path| root.join(path).clean()),
            versions: top
                .versions
                .iter()
                .map(|pattern| VersionPattern::new(pattern, source))
                .collect::<Result<_>>()?,
            source: Some(source.clone()),
            include: Pattern::all(&top.include, source)?,
            exclude: Pattern::all(&top.exclude, source)?,
            layers: Vec::new(),
        };
        let overrides = std::mem::take(&mut top.overrides).into_iter().map(Spanned::into_inner);
        config.layers = std::iter::once(top)
            .chain(overrides)
            .map(|table| entries::layer(table, source))
            .collect::<Result<_>>()?;
        Ok(config)
    }

    /// What findings call its file.
    pub(crate) fn name(&self) -> &str {
        self.source.as_ref().map_or("", Source::name)
    }

    fn inside<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.strip_prefix(self.root.as_ref()?).ok()
    }

    pub(crate) fn is_schema(&self, path: &Path) -> bool {
        files::is_schema_path(path)
            || self.version_of(path).is_some()
            || self
                .inside(path)
                .is_some_and(|path| self.include.iter().any(|pattern| pattern.names(path)))
    }

    /// Whether a search of its folder finds subjects in this file.
    pub(super) fn takes(&self, path: &Path) -> bool {
        let mut inside = path.ancestors().take_while(|own| Some(*own) != self.root.as_deref());
        self.is_schema(path)
            && self.includes(path)
            && self.consumer_with(path).is_none()
            && !inside.any(|own| self.excludes(own) || self.refs.iter().any(|shared| shared == own))
    }

    pub(crate) fn includes(&self, path: &Path) -> bool {
        self.include.is_empty()
            || self.inside(path).is_none_or(|path| any_matches(&self.include, path))
    }

    /// Whether [`Self::includes`] can hold for a file in this folder.
    pub(crate) fn may_include_in(&self, folder: &Path) -> bool {
        self.include.is_empty()
            || self.inside(folder).is_none_or(|folder| {
                self.include.iter().any(|pattern| pattern.reaches_into(folder))
            })
    }

    /// Whether `include` names this very folder or file, or something in it, and so matches `path`.
    pub(crate) fn includes_within(&self, folder: &Path, path: &Path) -> bool {
        let Some((folder, path)) = self.inside(folder).zip(self.inside(path)) else { return false };
        self.include.iter().any(|pattern| {
            Path::new(pattern.written.trim_start_matches("./")).starts_with(folder)
                && pattern.matches(path)
        })
    }

    pub(crate) fn excludes(&self, path: &Path) -> bool {
        !self.exclude.is_empty()
            && self.inside(path).is_some_and(|path| any_matches(&self.exclude, path))
    }

    /// The name of a consumer whose schema is in this file.
    pub(crate) fn consumer_with(&self, path: &Path) -> Option<&str> {
        let entry = self.consumers.iter().find(|entry| entry.schema.as_deref() == Some(path));
        // A version's file is history, whoever reads with it.
        entry.filter(|_| self.version_of(path).is_none()).map(|entry| entry.consumer.name())
    }

    pub(crate) fn version_of(&self, path: &Path) -> Option<FileVersion> {
        self.versions.iter().find_map(|pattern| pattern.version_of(self.inside(path)?))
    }

    /// The folders in which files can be versions.
    pub(crate) fn version_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.versions
            .iter()
            .filter_map(|pattern| Some(self.root.as_ref()?.join(&pattern.folder).clean()))
    }

    /// The patterns that match none of these files, each of which comes with whether it governs that.
    pub(crate) fn unmatched(
        &self,
        mut files: impl Iterator<Item = (PathBuf, bool)>,
        exists: impl Fn(&Path) -> bool,
    ) -> Vec<UnmatchedPattern> {
        let (Some(root), Some(source)) = (&self.root, &self.source) else { return Vec::new() };
        let mut include: Vec<&Pattern> = self.include.iter().collect();
        let mut overrides: Vec<&Pattern> =
            self.layers.iter().flat_map(|layer| &layer.paths).collect();
        // What is excluded is often ignored too, and then no search meets it.
        let mut exclude: Vec<&Pattern> = self
            .exclude
            .iter()
            .filter(|pattern| !exists(&root.join(&pattern.written).clean()))
            .collect();
        let mut versions: Vec<&VersionPattern> = self.versions.iter().collect();
        while include.len() + overrides.len() + exclude.len() + versions.len() > 0
            && let Some((path, is_governed)) = files.next()
        {
            let Some(inside) = self.inside(&path) else { continue };
            exclude.retain(|pattern| !pattern.matches(inside));
            if self.is_schema(&path) {
                include.retain(|pattern| !pattern.matches(inside));
                versions.retain(|pattern| !is_governed || pattern.version_of(inside).is_none());
                overrides.retain(|pattern| !is_governed || !pattern.matches(inside));
            }
        }
        let versions = versions.iter().map(|own| {
            UnmatchedPattern::versions(own.written.get_ref(), source, own.written.span())
        });
        let include = include
            .iter()
            .map(|own| UnmatchedPattern::include(&own.written, source, own.bytes.clone()));
        let exclude = exclude
            .iter()
            .map(|own| UnmatchedPattern::exclude(&own.written, source, own.bytes.clone()));
        let overrides = overrides
            .iter()
            .map(|own| UnmatchedPattern::overriding(&own.written, source, own.bytes.clone()));
        versions.chain(include).chain(exclude).chain(overrides).collect()
    }

    /// Whether a type of this full name is a subject, even if another uses it.
    pub(crate) fn makes_subject(&self, full_name: &str) -> bool {
        self.subjects.iter().any(|name| names_type(name.get_ref(), full_name))
    }

    /// Those of its `subjects` that are none of these full names.
    pub(crate) fn unmatched_subjects(&self, full_names: &[&str]) -> Vec<UnmatchedPattern> {
        let is_unmatched = |name: &&Spanned<String>| {
            !full_names.iter().any(|full_name| names_type(name.get_ref(), full_name))
        };
        let finding = |name: &Spanned<String>| {
            Some(UnmatchedPattern::subject(name.get_ref(), self.source.as_ref()?, name.span()))
        };
        self.subjects.iter().filter(is_unmatched).filter_map(finding).collect()
    }

    fn layers(&self, path: &Path) -> impl DoubleEndedIterator<Item = &Layer> {
        let path = self.inside(path);
        self.layers.iter().filter(move |layer| {
            layer.paths.is_empty() || path.is_some_and(|path| any_matches(&layer.paths, path))
        })
    }

    /// Those that apply to this file, the strongest first.
    fn tables(&self, path: &Path) -> impl Iterator<Item = &Table> {
        self.layers(path).rev().map(|layer| &layer.table)
    }

    /// `None` unless the file sets one.
    pub(crate) fn mode(&self, path: &Path) -> Option<Mode> {
        self.tables(path).find_map(|table| table.mode)
    }

    pub(crate) fn policy(&self, path: &Path, subject: &str, overrides: &PolicyOverrides) -> Policy {
        let tables = || self.tables(path);
        let mut policy = Policy::default();
        policy.mode =
            overrides.mode.or_else(|| tables().find_map(|table| table.mode)).unwrap_or_default();
        policy.target = overrides
            .target
            .or_else(|| tables().find_map(|table| table.target))
            .unwrap_or_default();
        policy.aliases = overrides
            .aliases
            .or_else(|| tables().find_map(|table| table.aliases))
            .unwrap_or_default();
        policy.logical_types = overrides
            .logical_types
            .or_else(|| tables().find_map(|table| table.logical_types))
            .unwrap_or_default();
        policy.fail_on = overrides
            .fail_on
            .or_else(|| tables().find_map(|table| table.fail_on))
            .unwrap_or(policy.fail_on);
        let readers = tables().find_map(|table| Some(table.readers.as_ref()?.get_ref()));
        if let Some(readers) = overrides.readers.as_ref().or(readers) {
            policy.readers.clone_from(readers);
        }
        for &(rule, severity) in self.layers(path).flat_map(|layer| &layer.severities) {
            policy.off.retain(|off| *off != rule);
            match severity {
                Some(severity) => policy.severities.push((rule, severity)),
                None => policy.off.push(rule),
            }
        }
        policy.renames.clone_from(&overrides.renames);
        policy.type_style = tables().find_map(|table| table.style.types);
        policy.field_style = tables().find_map(|table| table.style.fields);
        policy.symbol_style = tables().find_map(|table| table.style.symbols);
        policy.accepted = self
            .accepted
            .iter()
            .filter(|accepted| [subject, ""].contains(&accepted.subject()))
            .cloned()
            .collect();
        policy
    }

    /// `None` unless the settings name this subject, so that its name is no mere guess.
    pub(crate) fn subject_name(
        &self,
        path: &Path,
        stem: &str,
        declared: &Declared,
    ) -> Option<String> {
        let pattern = self.tables(path).find_map(|table| {
            let written = table.subject.as_ref().map(|pattern| pattern.get_ref().as_str());
            written.or(table.strategy.map(naming::Strategy::pattern))
        });
        let topic =
            self.tables(path).find_map(|table| Some(table.topic.as_ref()?.get_ref().as_str()));
        Some(naming::name(
            pattern.filter(|_| !declared.is_messages())?,
            topic,
            path,
            stem,
            declared,
        ))
    }
}

fn any_matches(patterns: &[Pattern], path: &Path) -> bool {
    patterns.iter().any(|pattern| pattern.matches(path))
}

fn names_type(name: &str, full_name: &str) -> bool {
    name == full_name || full_name.rsplit('.').next() == Some(name)
}
