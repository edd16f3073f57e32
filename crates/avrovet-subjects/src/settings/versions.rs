//! Files that are the versions of one subject, such as `order-v1.avsc` and `order-v2.avsc`.

use std::path::{Path, PathBuf};

use avrovet_core::Source;
use regex_lite::Regex;
use toml::Spanned;

use super::file::error_at;
use super::version::FileVersion;
use crate::error::Result;
use crate::files;

pub(super) struct VersionPattern {
    pub(super) written: Spanned<String>,
    /// From the folder of the settings: the folder that all its files are in.
    pub(super) folder: PathBuf,
    expression: Regex,
    /// What each group of the expression stands for.
    groups: Vec<Placeholder>,
}

#[derive(Clone, Copy, PartialEq)]
enum Placeholder {
    /// A part of the path that tells subjects of one name apart.
    Prefix,
    Subject,
    Version,
}

impl VersionPattern {
    /// As for other patterns, one without a slash matches at any depth.
    pub(super) fn new(written: &Spanned<String>, source: &Source) -> Result<Self> {
        let refusal = |message: &str| error_at(source, written.span().start, message);
        let slashed = written.get_ref().replace('\\', "/");
        let pattern = slashed.trim_start_matches("./").trim_start_matches('/');
        let mut expression = String::from(if slashed.contains('/') { "^" } else { "(?:^|/)" });
        let mut groups = Vec::new();
        let mut rest = pattern;
        while let Some(next) = rest.chars().next() {
            let (taken, part) = match next {
                _ if rest.starts_with("{subject}") => {
                    groups.push(Placeholder::Subject);
                    ("{subject}".len(), "([^/]+?)".into())
                }
                _ if rest.starts_with("{version}") => {
                    groups.push(Placeholder::Version);
                    ("{version}".len(), "([0-9]+(?:[./_-][0-9]+)*)".into())
                }
                _ if rest.starts_with("{prefix}") => {
                    groups.push(Placeholder::Prefix);
                    ("{prefix}".len(), "([^/]+?)".into())
                }
                '{' | '}' => {
                    return Err(refusal(
                        "a pattern of versions has only the placeholders {subject}, {version} and {prefix}",
                    ));
                }
                _ if rest.starts_with("**/") => (3, "(?:[^/]*/)*?".into()),
                '*' => (1, "[^/]*".into()),
                other => (other.len_utf8(), regex_lite::escape(&other.to_string())),
            };
            expression += &part;
            rest = &rest[taken..];
        }
        if !groups.contains(&Placeholder::Subject) || !groups.contains(&Placeholder::Version) {
            return Err(refusal(
                "a pattern of versions needs {subject} and {version}, as in `schemas/{subject}-v{version}.avsc`",
            ));
        }
        Ok(Self {
            written: written.clone(),
            folder: pattern.split('/').take_while(|part| !part.contains(['{', '*'])).collect(),
            expression: Regex::new(&(expression + "$"))
                .map_err(|error| refusal(&error.to_string()))?,
            groups,
        })
    }

    /// `path` is from the folder of the settings. A subject or a version that is repeated has one value.
    pub(super) fn version_of(&self, path: &Path) -> Option<FileVersion> {
        let path = files::display_name(path);
        let captures = self.expression.captures(&path)?;
        let values = |wanted: Placeholder| {
            let groups = self.groups.iter().zip(captures.iter().skip(1));
            groups
                .filter(move |(group, _)| **group == wanted)
                .filter_map(|(_, value)| Some(value?.as_str()))
        };
        let subject = values(Placeholder::Subject).next()?;
        let name = values(Placeholder::Prefix).chain([subject]).collect::<Vec<_>>().join(".");
        let mut versions = values(Placeholder::Version).map(|label| FileVersion::new(&name, label));
        let version = versions.next()?;
        let is_consistent = values(Placeholder::Subject).all(|other| other == subject)
            && versions.all(|other| other.number == version.number);
        is_consistent.then_some(version)
    }
}
