//! The one way from files to a verdict. It touches no disk, and builds for WebAssembly.
//!
//! 1. **Find.** A [`Snapshot`] holds the schema files that a source of [`Files`] has, under their settings.
//! 2. **Identify.** One function says which subject is which, from each snapshot of a [`Past`] to the next.
//! 3. **Judge.** A [`Run`] gives each subject its history and a [`Judge`], and accounts for all that it met.
//!
//! Every path here is absolute. Most programs want `avrovet-project`, which brings the disk and git.
#![warn(missing_docs)]

mod diff;
mod error;
mod files;
mod find;
mod identity;
mod judge;
mod past;
mod settings;
mod survey;

pub use diff::Side;
pub use error::{Error, Hint, Result};
pub use files::{File, Files, Kind, Raw, Texts, display_name, is_idl_or_protocol, is_schema_path};
pub use find::{Area, Member, Role, SchemaFile, Scope, Search, Snapshot};
pub use judge::{
    Baselines, FilesAtRevision, GivenConsumer, Job, Judge, Outcome, Request, Run, Selection,
    read_baseline, scan_of,
};
pub use past::{Folders, Need, Past, Stamp, Step, Unlisted};
pub use settings::{ConfigFile, PolicyOverrides, SETTINGS_FILE, Settings};
pub use survey::{Excluded, Naming, Survey, VersionedFiles};
