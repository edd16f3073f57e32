//! The commands that look at a whole history.

use std::path::PathBuf;

use avrovet_core::{ArrayReading, Format, Witnesses};
use avrovet_project::Revisions;
use clap::Args;

use super::word::word;
use super::{PolicyFlags, Presentation, ProjectFlags, RegistryFlags};

#[derive(Args)]
#[command(mut_arg("mode", |mode| mode.help("The compatibility level [default: the transitive form of each subject's own]")))]
pub(crate) struct Audit {
    /// Files or folders [default: .]
    #[arg(value_name = "PATH", conflicts_with = "registry")]
    pub(crate) paths: Vec<PathBuf>,
    /// Take the past from git: all that led to the merge base of REV and HEAD. Without REV, it is the default branch
    #[arg(long, value_name = "REV", num_args = 0..=1, default_missing_value = Revisions::DEFAULT_BRANCH, conflicts_with = "registry")]
    pub(crate) git: Option<String>,
    /// Leave out versions that were replaced before REV
    #[arg(long, value_name = "REV", requires = "git")]
    pub(crate) since: Option<String>,
    /// A file or folder with the released copies of shared types that the past does not hold; repeatable
    #[arg(long = "old-ref", value_name = "PATH", conflicts_with = "registry")]
    pub(crate) old_refs: Vec<PathBuf>,
    /// Only the subjects that match, such as 'orders-*'; repeatable
    #[arg(long = "subject", value_name = "GLOB", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub(crate) subjects: Vec<String>,
    /// A file or folder to leave out when folders are searched; repeatable
    #[arg(long, value_name = "PATH")]
    pub(crate) exclude: Vec<PathBuf>,
    /// Let the known breaks in this file pass, and say which are mended
    #[arg(long, value_name = "FILE")]
    pub(crate) baseline: Option<PathBuf>,
    /// Record today's blockers in this file, and let them pass
    #[arg(long, value_name = "FILE")]
    pub(crate) write_baseline: Option<PathBuf>,
    /// Which findings carry a record that shows them
    #[arg(long, default_value = "blockers", value_parser = word(Witnesses::ALL))]
    pub(crate) witnesses: Witnesses,
    /// Also list information rows, and known breaks
    #[arg(long)]
    pub(crate) advisory: bool,
    /// Print only the blockers and the verdict
    #[arg(long, short)]
    pub(crate) quiet: bool,
    #[command(flatten)]
    pub(crate) presentation: Presentation,
    #[command(flatten)]
    pub(crate) project: ProjectFlags,
    #[command(flatten)]
    pub(crate) policy: PolicyFlags,
    #[command(flatten)]
    pub(crate) access: RegistryFlags,
}

#[derive(Args)]
pub(crate) struct Log {
    /// The schema's file
    #[arg(required_unless_present_any = ["history", "registry"])]
    pub(crate) file: Option<PathBuf>,
    /// Take the versions from git, up to REV
    #[arg(long, value_name = "REV")]
    pub(crate) git: Option<String>,
    /// Leave out versions that were replaced before REV
    #[arg(long, value_name = "REV", requires = "git")]
    pub(crate) since: Option<String>,
    /// Take the versions from one file
    #[arg(long, value_name = "FILE")]
    pub(crate) history: Option<PathBuf>,
    /// How to read a history that is an array and could also be a union
    #[arg(long, default_value = "auto", value_parser = word(ArrayReading::ALL))]
    pub(crate) arrays: ArrayReading,
    /// The subject's name [default: the file's stem]
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub(crate) subject: Option<String>,
    /// Only what happened to this field or type, such as Order.total, across renames
    #[arg(long)]
    pub(crate) path: Option<String>,
    /// What to print
    #[arg(long, default_value = "text", value_parser = word(&[Format::Text, Format::Json, Format::Markdown]))]
    pub(crate) format: Format,
    #[command(flatten)]
    pub(crate) project: ProjectFlags,
    #[command(flatten)]
    pub(crate) access: RegistryFlags,
}
