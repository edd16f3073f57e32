//! The patterns that choose files.

use std::ops::Range;
use std::path::Path;

use avrovet_core::Source;
use globset::{GlobBuilder, GlobSet};
use toml::Spanned;

use super::file::error_at;
use crate::error::{Error, Result};

/// As in `.gitignore`, a pattern without a slash matches at any depth, and a folder stands for all in it.
pub(super) struct Pattern {
    pub(super) written: String,
    pub(super) bytes: Range<usize>,
    /// From the folder of the settings.
    anchored: String,
    /// The pattern itself, and then all under it.
    globs: GlobSet,
}

impl Pattern {
    pub(super) fn all(patterns: &[Spanned<String>], source: &Source) -> Result<Vec<Self>> {
        patterns.iter().map(|written| Self::new(written, source)).collect()
    }

    fn new(written: &Spanned<String>, source: &Source) -> Result<Self> {
        let slashed = written.get_ref().replace('\\', "/");
        let pattern = slashed.trim_end_matches('/');
        let anchored = if pattern.contains('/') {
            pattern.trim_start_matches("./").trim_start_matches('/').into()
        } else {
            format!("**/{pattern}")
        };
        let mut globs = GlobSet::builder();
        for glob in [&anchored, &format!("{anchored}/**")] {
            let glob = GlobBuilder::new(glob).literal_separator(true).build();
            globs.add(glob.map_err(|error| error_at(source, written.span().start, error.kind()))?);
        }
        Ok(Self {
            written: written.get_ref().clone(),
            bytes: written.span(),
            anchored,
            globs: globs.build().map_err(Error::Glob)?,
        })
    }

    pub(super) fn matches(&self, path: &Path) -> bool {
        self.globs.is_match(path)
    }

    /// Whether it asks for this file by the end of its name, as `*.avro` does and `schemas/*` does not.
    pub(super) fn names(&self, path: &Path) -> bool {
        !self.anchored.ends_with('*') && self.globs.matches(path).contains(&0)
    }

    /// Whether it can match something in this folder.
    pub(super) fn reaches_into(&self, folder: &Path) -> bool {
        let fixed =
            self.anchored.split('/').take_while(|part| !part.contains(['*', '?', '[', '{']));
        fixed.zip(folder).all(|(own, other)| own == other)
    }
}
