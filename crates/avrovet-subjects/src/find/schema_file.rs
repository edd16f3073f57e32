//! A schema file, as one snapshot has it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_core::{Declarations, Source};

use crate::settings::{Config, FileVersion};

/// One file, with all that it imports.
#[derive(Clone)]
pub struct SchemaFile {
    pub(crate) path: PathBuf,
    pub(crate) declarations: Declarations,
    pub(crate) config: Arc<Config>,
    pub(crate) version: Option<FileVersion>,
    pub(crate) standing: Standing,
    pub(crate) parts: Vec<PathBuf>,
    /// A type that is asked for by name, which it may only import.
    pub(crate) wanted: Option<String>,
    /// Of itself and its imports, those that are today's in a released snapshot.
    pub(crate) stand_ins: Vec<Source>,
}

/// What the files of one versioned subject have in common: the folder of their settings, and their stem.
pub(crate) type Family = (Option<PathBuf>, String);

/// Why a file is read. If several define a name, the first kind counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Asked,
    Ref,
    /// The user gives it as the released copy of shared types.
    Vouched,
    Neighbour,
}

impl SchemaFile {
    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What is in it.
    pub fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    /// The other paths whose edits can change it: all that it imports or links to, or would if that were there.
    pub fn parts(&self) -> &[PathBuf] {
        &self.parts
    }

    /// Whether the settings make it one version of a subject.
    pub fn is_version(&self) -> bool {
        self.version.is_some()
    }

    pub(crate) fn family(&self) -> Option<Family> {
        self.version.as_ref().map(|version| (self.config.root.clone(), version.subject.clone()))
    }

    pub(crate) fn has_subjects(&self) -> bool {
        matches!(self.standing, Standing::Asked | Standing::Neighbour)
    }

    pub(crate) fn name(&self) -> &str {
        self.declarations.file().name()
    }

    pub(crate) fn text(&self) -> &str {
        self.declarations.file().text()
    }

    /// What its subject is called after, unless the settings say more.
    pub(crate) fn stem(&self) -> String {
        if let Some(version) = &self.version {
            return version.subject.clone();
        }
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        if stem == "-" { "stdin".into() } else { stem.into() }
    }

    /// Today's file, in the place of its released self.
    pub(crate) fn as_stand_in(&self) -> Self {
        Self {
            path: self.path.clone(),
            declarations: self.declarations.clone(),
            config: Arc::clone(&self.config),
            version: self.version.clone(),
            standing: Standing::Ref,
            parts: Vec::new(),
            wanted: None,
            stand_ins: vec![self.declarations.file().clone()],
        }
    }

    /// Whether the two have one text, and are both schemas or both not.
    pub(crate) fn is_twin_of(&self, other: &Self) -> bool {
        self.text() == other.text()
            && (!self.declarations.is_idl_or_protocol()
                || self.declarations.is_unreadable() == other.declarations.is_unreadable())
    }

    pub(crate) fn has_settings_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.config, &other.config)
    }
}

impl std::fmt::Debug for SchemaFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("SchemaFile").field(&self.path).finish()
    }
}
