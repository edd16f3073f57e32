//! How a project is opened.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use avrovet_subjects::{ConfigFile, Hint};

/// Where a project's settings and shared types come from. Start from [`Options::default`].
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which `avrovet.toml` counts.
    pub config: ConfigFile,
    /// Files and folders that define shared types or that IDL imports from, and that are no subjects.
    pub refs: Vec<PathBuf>,
    /// Files and folders to leave out when folders are searched.
    pub exclude: Vec<PathBuf>,
    /// The one type to take from an IDL or protocol file.
    pub type_name: Option<String>,
    /// Texts that stand in for files, as an editor's do before they are saved.
    pub unsaved: BTreeMap<PathBuf, String>,
    /// Whether findings name files from the top of the git repository, as CI systems want them.
    pub names_files_from_top: bool,
    /// Told what happens along the way, from any thread.
    pub listener: Option<Arc<dyn Fn(Event) + Send + Sync>>,
}

/// Something that a front end may show while it waits for the result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A remark that belongs in no report.
    Note {
        /// The remark.
        text: String,
        /// What the user can do about it.
        hint: Option<Hint>,
    },
    /// A registry is being read.
    Progress {
        /// The subjects that have been read.
        done: usize,
        /// All that will be.
        total: usize,
    },
    /// Stored data is being read. The last event has `done` equal to `total`.
    Scanned {
        /// The bytes of files, or the records of a topic, that have been read.
        done: u64,
        /// About as many as will be.
        total: u64,
    },
}

impl std::fmt::Debug for Options {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Options")
            .field("config", &self.config)
            .field("refs", &self.refs)
            .finish_non_exhaustive()
    }
}
