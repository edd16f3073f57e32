//! A folder or repository of Avro schemas: its settings, its subjects and their released versions.
//!
//! Open a [`Project`], and give it a request. The result is a report of [`avrovet_core`].
//!
//! ```
//! use avrovet_project::{CheckRequest, Options, Project, Released};
//!
//! let mut options = Options::default();
//! options.unsaved.insert("old.avsc".into(), r#""long""#.into());
//! options.unsaved.insert("new.avsc".into(), r#""int""#.into());
//!
//! let request = CheckRequest::new(["new.avsc"], Released::Files(vec!["old.avsc".into()]));
//! let report = Project::open(options)?.check(&request)?;
//! assert_eq!(report.findings()[0].rule().id(), "type-mismatch");
//! # Ok::<(), avrovet_project::Error>(())
//! ```
//!
//! Work is shared among the threads of rayon's current pool. Input at the limits of nesting needs
//! 32 MiB of stack on each. Nothing here prints.
#![warn(missing_docs)]

mod against_git;
mod audit;
mod check;
mod consumers;
mod data;
mod diff;
mod disk;
mod error;
mod fix;
mod git;
mod init;
mod interrupts;
mod log;
mod one_schema;
mod options;
mod plan;
mod project;
mod request;
mod saved;
mod workspace;

pub use audit::AuditRequest;
pub use avrovet_kafka::{Coverage as TopicCoverage, Unread};
pub use avrovet_subjects::{ConfigFile, Hint, PolicyOverrides, Survey, display_name};
pub use data::{Record, Topic, WriterLookup};
pub use diff::DiffRequest;
pub use disk::NewFile;
pub use error::Error;
pub use fix::{FixRequest, Fixed, FixedFile};
pub use init::Setup;
pub use interrupts::hold_interrupts_while_writing;
pub use log::LogRequest;
pub use options::{Event, Options};
pub use project::Project;
pub use request::{CheckRequest, Data, Proposed, Released, Revisions};
pub use saved::{SchemaCache, pull};
pub use workspace::{Diagnosis, FieldMention, FileEdit, Workspace};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
