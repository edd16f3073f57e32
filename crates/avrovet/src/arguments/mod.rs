//! The command line. Names here are a promise to scripts.

mod data;
mod history;
mod registry;
mod word;

use std::path::PathBuf;

use avrovet_core::{
    AliasPolicy, ArrayReading, FieldRename, Format, Impact, LogicalPolicy, Mode, Reader, Severity,
    Target, Witnesses,
};
use avrovet_project::Revisions;
use clap::{ArgGroup, Args, Parser, Subcommand};

pub(crate) use data::{BinaryFlags, DataFlags, Decode, Encode, Sample, TopicFlags};
pub(crate) use history::{Audit, Log};
pub(crate) use registry::RegistryFlags;
use word::word;

/// Check Avro schema changes: what the registry will say, and what consumers will do.
#[derive(Parser)]
#[command(
    name = "avrovet",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  avrovet init
  avrovet validate schemas/
  avrovet check order.avsc --against released/order.avsc
  avrovet check --git main

Exit status: 0 valid or compatible; 1 invalid, blocked, or data that does not decode; 2 the job could not be done."
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Look at a repository, and write an avrovet.toml that suits it
    #[command(after_help = "Examples:\n  avrovet init\n  avrovet init schemas/ --print")]
    Init(Init),
    /// Find every fault in schemas, and who refuses them
    #[command(
        after_help = "Examples:\n  avrovet validate schemas/\n  avrovet validate order.avsc --ref common/ --target confluent-7"
    )]
    Validate(Validate),
    /// Check a proposal against its released versions
    #[command(after_help = "\
Examples:
  avrovet check order.avsc --against v1.avsc v2.avsc --mode FULL_TRANSITIVE
  avrovet check order.avsc --history versions.json
  avrovet check --git main --format markdown
  avrovet check order.avsc --data lake/orders/
  avrovet check order.avsc --topic orders --brokers localhost:9092 --registry https://registry.example.com
  avrovet check order.avsc --subject orders-value --registry https://registry.example.com")]
    Check(Box<ReportedCheck>),
    /// Judge every subject against all of its past
    #[command(after_help = "\
Examples:
  avrovet audit --git main
  avrovet audit --git main --write-baseline avrovet-baseline.json
  avrovet audit --registry https://registry.example.com --subject 'orders-*' --mode FULL_TRANSITIVE")]
    Audit(Box<Audit>),
    /// List what each version of a schema changed, newest first
    #[command(group(ArgGroup::new("released").args(["history", "git", "registry"])), after_help = "\
Examples:
  avrovet log order.avsc --git main
  avrovet log order.avsc --git main --path Order.total
  avrovet log --subject orders-value --registry https://registry.example.com")]
    Log(Box<Log>),
    /// List the declared consumers of each subject, or those that read one field
    #[command(group(ArgGroup::new("released").args(["git", "registry"])), after_help = "\
Examples:
  avrovet consumers
  avrovet consumers order.avsc --path Order.discount")]
    Consumers(Box<Consumers>),
    /// Print a checked patch that clears what can be cleared
    #[command(after_help = "\
Examples:
  avrovet fix order.avsc --against released/order.avsc
  avrovet fix order.avsc --write

The exit status is that of a check of the fixed schema.")]
    Fix(Box<Fix>),
    /// Turn a blocked change into checked releases that get there
    #[command(after_help = "\
Examples:
  avrovet plan order.avsc --against released/order.avsc
  avrovet plan --git main --output ../steps

The exit status is 1 if the change needs a new subject.")]
    Plan(Box<Plan>),
    /// List what changed between two schemas or two folders
    #[command(after_help = "\
Examples:
  avrovet diff old.avsc new.avsc
  avrovet diff main:schemas/order.avsc schemas/order.avsc
  avrovet diff registry:orders-value@3 order.avsc --registry https://registry.example.com")]
    Diff(Box<Diff>),
    /// Print Avro data as JSON lines
    #[command(after_help = "\
Examples:
  avrovet decode events.avro --json plain
  avrovet decode --hex 0204 --schema v1.avsc --reader v2.avsc
  avrovet decode message.bin --registry https://registry.example.com
  avrovet decode --topic orders --last 5 --brokers localhost:9092 --registry https://registry.example.com")]
    Decode(Box<Decode>),
    /// Turn JSON lines into Avro data, and so check them against a schema
    #[command(after_help = "\
Examples:
  avrovet encode order.json --schema order.avsc --hex
  avrovet encode orders.jsonl --schema order.avsc --framing container --codec deflate --output orders.avro")]
    Encode(Encode),
    /// Make realistic records for a schema
    #[command(after_help = "\
Examples:
  avrovet sample order.avsc --count 3 --json plain
  avrovet sample order.avsc --cover --codec deflate --output contract.avro")]
    Sample(Sample),
    /// Print a schema's Parsing Canonical Form and fingerprints
    #[command(
        after_help = "Examples:\n  avrovet fingerprint order.avsc\n  avrovet fingerprint order.avsc --format json"
    )]
    Fingerprint(Fingerprint),
    /// Print one self-contained schema, ready to register
    #[command(
        after_help = "Examples:\n  avrovet bundle order.avsc --ref common/\n  avrovet bundle shop.avdl --type Order"
    )]
    Bundle(Bundle),
    /// Save a registry's subjects as files for --history and the page
    #[command(
        after_help = "Examples:\n  avrovet pull orders-value --registry https://registry.example.com\n  avrovet pull --output released/"
    )]
    Pull(Box<Pull>),
    /// Explain a rule, or list them all
    #[command(after_help = "Examples:\n  avrovet explain\n  avrovet explain decimal-changed")]
    Explain(Explain),
    /// Serve an editor, with the Language Server Protocol
    #[command(after_help = "Examples:\n  avrovet lsp\n  avrovet lsp --git origin/release")]
    Lsp {
        /// Check against the merge base with this revision [default: the default branch]
        #[arg(long, value_name = "REV")]
        git: Option<String>,
        /// Some clients pass this. It is the only way that the server speaks
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a shell's completion script
    #[command(
        after_help = "Examples:\n  avrovet completions bash > ~/.local/share/bash-completion/completions/avrovet"
    )]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(after_help = "Examples:\n  avrovet man | man -l -")]
    Man,
}

impl Arguments {
    pub(crate) fn read(
        words: impl IntoIterator<Item = std::ffi::OsString>,
    ) -> Result<Self, clap::Error> {
        let arguments = Self::try_parse_from(words)?;
        let check = match &arguments.command {
            Command::Check(reported) => &reported.check,
            Command::Fix(fix) => &fix.check,
            Command::Plan(plan) => &plan.check,
            _ => return Ok(arguments),
        };
        // With a topic, a registry may only supply the messages' schemas. Clap cannot say "unless".
        let others = [
            ("--against", !check.against.is_empty()),
            ("--history", check.history.is_some()),
            ("--git", check.git.is_some()),
            ("--old-ref", !check.old_refs.is_empty()),
        ];
        match others.iter().find(|(_, is_given)| *is_given) {
            Some((flag, _))
                if check.access.registry.is_some() && check.stored.kafka.topic.is_none() =>
            {
                let message =
                    format!("the argument '{flag}' cannot be used with '--registry <URL>'\n");
                Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message))
            }
            _ => Ok(arguments),
        }
    }
}

impl Command {
    pub(crate) fn format(&self) -> Option<Format> {
        match self {
            Self::Validate(arguments) => Some(arguments.presentation.format),
            Self::Check(arguments) => Some(arguments.check.presentation.format),
            Self::Audit(arguments) => Some(arguments.presentation.format),
            Self::Fix(arguments) => Some(arguments.check.presentation.format),
            Self::Diff(arguments) => Some(arguments.presentation.format),
            Self::Log(arguments) => Some(arguments.format),
            Self::Consumers(arguments) => Some(arguments.format),
            Self::Fingerprint(arguments) => Some(arguments.format),
            Self::Explain(arguments) => Some(arguments.format),
            _ => None,
        }
    }
}

/// Where named types and settings come from.
#[derive(Args)]
pub(crate) struct ProjectFlags {
    /// A file or folder that defines named types, or that IDL imports from; repeatable
    #[arg(long = "ref", value_name = "PATH")]
    pub(crate) refs: Vec<PathBuf>,
    /// The one type to take from an IDL or protocol file
    #[arg(long = "type", value_name = "NAME")]
    pub(crate) type_name: Option<String>,
    /// The settings file [default: for each schema, the nearest avrovet.toml]
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// Read no settings file
    #[arg(long, conflicts_with = "config")]
    pub(crate) no_config: bool,
}

#[derive(Args)]
pub(crate) struct Presentation {
    /// What to print
    #[arg(long, default_value = "text", value_parser = word(Format::ALL))]
    pub(crate) format: Format,
    /// List at most N rows, the worst first [default: 500 in text, else all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl Presentation {
    pub(crate) fn limit(&self) -> Option<usize> {
        self.limit.or((self.format == Format::Text).then_some(500))
    }
}

#[derive(Args)]
pub(crate) struct Init {
    /// The folder to look at, and to write the file in
    #[arg(default_value = ".")]
    pub(crate) folder: PathBuf,
    /// Print the settings, and write nothing
    #[arg(long)]
    pub(crate) print: bool,
}

#[derive(Args)]
pub(crate) struct Validate {
    /// Files or folders; - is standard input
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// Whose parser decides what is valid [default: portable]
    #[arg(long, value_parser = word(Target::ALL))]
    pub(crate) target: Option<Target>,
    /// Also say if these consumers cannot use a schema, separated by commas [default: java,java-classes]
    #[arg(long, value_delimiter = ',', value_parser = word(Reader::ALL))]
    pub(crate) readers: Option<Vec<Reader>>,
    /// The subject's name [default: the file's stem]
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub(crate) subject: Option<String>,
    /// Print only the blockers and the verdict
    #[arg(long, short)]
    pub(crate) quiet: bool,
    /// Also list information rows
    #[arg(long)]
    pub(crate) advisory: bool,
    #[command(flatten)]
    pub(crate) presentation: Presentation,
    #[command(flatten)]
    pub(crate) project: ProjectFlags,
}

#[derive(Args)]
#[command(group(ArgGroup::new("released").args(["against", "history", "git"])))]
pub(crate) struct Check {
    /// The proposal: files or folders; - is standard input [default with --git or `versions`: .]
    #[arg(value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// Released versions, oldest first, each one schema; or folders, paired by relative path
    #[arg(long, value_name = "OLD", num_args = 1.., requires = "paths", help_heading = "Released versions")]
    pub(crate) against: Vec<PathBuf>,
    /// All released versions in one file
    #[arg(long, value_name = "FILE", requires = "paths", help_heading = "Released versions")]
    pub(crate) history: Option<PathBuf>,
    /// How to read a history that is an array and could also be a union
    #[arg(long, default_value = "auto", value_parser = word(ArrayReading::ALL), help_heading = "Released versions")]
    pub(crate) arrays: ArrayReading,
    /// Compare the working tree with the merge base of REV and HEAD. Without REV, it is the default branch
    #[arg(long, value_name = "REV", num_args = 0..=1, default_missing_value = Revisions::DEFAULT_BRANCH, help_heading = "Released versions")]
    pub(crate) git: Option<String>,
    /// Take what is staged as the proposal, in place of the working tree [default in a pre-commit hook]
    #[arg(long, requires = "git", help_heading = "Released versions")]
    pub(crate) staged: bool,
    /// Compare with REV itself, as after a force push
    #[arg(long, requires = "git", help_heading = "Released versions")]
    pub(crate) no_merge_base: bool,
    /// A file or folder with the released copies of shared types, which released versions then use in place of --ref; repeatable
    #[arg(long = "old-ref", value_name = "PATH", help_heading = "Released versions")]
    pub(crate) old_refs: Vec<PathBuf>,
    /// A file or folder to leave out when folders are searched; repeatable
    #[arg(long, value_name = "PATH")]
    pub(crate) exclude: Vec<PathBuf>,
    /// Leave out versions that were replaced before REV
    #[arg(long, value_name = "REV", requires = "git", help_heading = "Released versions")]
    pub(crate) since: Option<String>,
    /// Take a subject that the registry lacks for a first version
    #[arg(long, requires = "registry", help_heading = "Registry")]
    pub(crate) allow_new_subjects: bool,
    /// Also send the proposal to the registry's own check, which registers nothing
    #[arg(long, requires = "registry", help_heading = "Registry")]
    pub(crate) confirm: bool,
    /// The subject's name [default: the file's stem]
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub(crate) subject: Option<String>,
    /// Also check a consumer that reads with the schema in FILE, whatever the mode; repeatable
    #[arg(long = "consumer", value_name = "NAME=FILE", value_parser = name_and_file, help_heading = "Policy")]
    pub(crate) consumers: Vec<(String, PathBuf)>,
    /// Say that a field is renamed, as in Order.zip=postcode; repeatable
    #[arg(long = "rename", value_name = "OLD=NEW", help_heading = "Policy")]
    pub(crate) renames: Vec<FieldRename>,
    /// Which findings carry a record that shows them
    #[arg(long, default_value = "blockers", value_parser = word(Witnesses::ALL))]
    pub(crate) witnesses: Witnesses,
    /// Also list information rows
    #[arg(long)]
    pub(crate) advisory: bool,
    /// Also print the seven review areas, from structure to the registry
    #[arg(long)]
    pub(crate) areas: bool,
    /// Print only the blockers and the verdict
    #[arg(long, short)]
    pub(crate) quiet: bool,
    /// Let the known breaks in this file pass; `audit --write-baseline` writes it
    #[arg(long, value_name = "FILE")]
    pub(crate) baseline: Option<PathBuf>,
    /// Add a curl call for the registry's own check
    #[arg(long)]
    pub(crate) request: bool,
    #[command(flatten)]
    pub(crate) presentation: Presentation,
    #[command(flatten)]
    pub(crate) project: ProjectFlags,
    #[command(flatten)]
    pub(crate) policy: PolicyFlags,
    #[command(flatten)]
    pub(crate) stored: DataFlags,
    #[command(flatten)]
    pub(crate) access: RegistryFlags,
}

#[derive(Args)]
pub(crate) struct ReportedCheck {
    /// Also write the report to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub(crate) junit: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) check: Check,
}

fn name_and_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(name, file)| !name.is_empty() && !file.is_empty());
    parts
        .map(|(name, file)| (name.into(), file.into()))
        .ok_or("write a name and a file, as in billing=billing.avsc")
}

#[derive(Args)]
pub(crate) struct Consumers {
    /// Files or folders
    #[arg(value_name = "PATH", default_value = ".")]
    pub(crate) paths: Vec<PathBuf>,
    /// Only those that read this field, such as Order.discount
    #[arg(long, value_name = "FIELD")]
    pub(crate) path: Option<String>,
    /// Where the versions are that consumers run on [default: versioned files, or else the default branch]
    #[arg(long, value_name = "REV")]
    pub(crate) git: Option<String>,
    /// What to print
    #[arg(long, default_value = "text", value_parser = word(&[Format::Text, Format::Json]))]
    pub(crate) format: Format,
    #[command(flatten)]
    pub(crate) project: ProjectFlags,
    #[command(flatten)]
    pub(crate) access: RegistryFlags,
}

#[derive(Args, Default)]
pub(crate) struct PolicyFlags {
    /// The compatibility level [default: BACKWARD, or the registry's]
    #[arg(long, value_parser = word(Mode::ALL), help_heading = "Policy")]
    pub(crate) mode: Option<Mode>,
    /// Whose parser decides what is valid [default: portable]
    #[arg(long, value_parser = word(Target::ALL), help_heading = "Policy")]
    pub(crate) target: Option<Target>,
    /// Whose aliases count [default: reader, which is Avro's rule]
    #[arg(long, value_parser = word(AliasPolicy::ALL), help_heading = "Policy")]
    pub(crate) aliases: Option<AliasPolicy>,
    /// How much a change of logical type matters [default: strict]
    #[arg(long, value_name = "POLICY", value_parser = word(LogicalPolicy::ALL), help_heading = "Policy")]
    pub(crate) logical_types: Option<LogicalPolicy>,
    /// The least severity that blocks [default: high]
    #[arg(long, value_name = "SEVERITY", value_parser = word(Severity::ALL), help_heading = "Policy")]
    pub(crate) fail_on: Option<Severity>,
    /// The consumers to answer for, separated by commas [default: java,java-classes]
    #[arg(long, value_delimiter = ',', value_parser = word(Reader::ALL), help_heading = "Policy")]
    pub(crate) readers: Option<Vec<Reader>>,
}

#[derive(Args)]
pub(crate) struct Fix {
    /// Replace the files, each in one step
    #[arg(long)]
    pub(crate) write: bool,
    /// Also make the fixes that are guesses, such as an alias for a like name; read them first
    #[arg(long)]
    pub(crate) guesses: bool,
    #[command(flatten)]
    pub(crate) check: Check,
}

#[derive(Args)]
#[command(mut_arg("format", |format| format.value_parser(word(&[Format::Text, Format::Json, Format::Markdown]))))]
pub(crate) struct Plan {
    /// Write each step to a file in this folder, in the syntax and layout of the proposal
    #[arg(long, value_name = "FOLDER")]
    pub(crate) output: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) check: Check,
}

#[derive(Args)]
#[command(mut_arg("format", |format| format.value_parser(word(FORMATS_OUTSIDE_CI))))]
pub(crate) struct Diff {
    /// A file, a folder, REV:PATH, or registry:SUBJECT[@VERSION]
    pub(crate) old: PathBuf,
    /// The same
    pub(crate) new: PathBuf,
    /// Exit with 1 if a change has this impact or a worse one
    #[arg(long, value_name = "IMPACT", value_parser = word(Impact::ALL))]
    pub(crate) fail_on: Option<Impact>,
    #[command(flatten)]
    pub(crate) presentation: Presentation,
    #[command(flatten)]
    pub(crate) project: ProjectFlags,
    #[command(flatten)]
    pub(crate) access: RegistryFlags,
}

#[derive(Args)]
pub(crate) struct Fingerprint {
    /// A schema, IDL or container file; - is standard input
    pub(crate) file: PathBuf,
    /// What to print
    #[arg(long, default_value = "text", value_parser = word(FORMATS_OUTSIDE_CI))]
    pub(crate) format: Format,
    /// Whose parser must accept the schema [default: as lenient as a registry with what it has stored]
    #[arg(long, value_parser = word(Target::ALL))]
    pub(crate) target: Option<Target>,
    #[command(flatten)]
    pub(crate) project: ProjectFlags,
}

#[derive(Args)]
pub(crate) struct Bundle {
    /// A schema, IDL or container file; - is standard input
    pub(crate) file: PathBuf,
    /// Files or folders that define the types it uses
    #[arg(value_name = "PATH")]
    pub(crate) others: Vec<PathBuf>,
    /// Indent it, for people to read
    #[arg(long)]
    pub(crate) pretty: bool,
    #[command(flatten)]
    pub(crate) project: ProjectFlags,
}

#[derive(Args)]
pub(crate) struct Pull {
    /// The subjects to save [default: all]
    #[arg(value_name = "SUBJECT")]
    pub(crate) subjects: Vec<String>,
    /// The folder to save them in, as SUBJECT.json
    #[arg(long, short, value_name = "FOLDER", default_value = ".")]
    pub(crate) output: PathBuf,
    #[command(flatten)]
    pub(crate) access: RegistryFlags,
}

#[derive(Args)]
pub(crate) struct Explain {
    /// A rule's id, such as missing-default
    pub(crate) rule: Option<String>,
    /// What to print
    #[arg(long, default_value = "text", value_parser = word(&[Format::Text, Format::Json, Format::Markdown]))]
    pub(crate) format: Format,
}

const FORMATS_OUTSIDE_CI: &[Format] = &[Format::Text, Format::Json, Format::Markdown, Format::Csv];
