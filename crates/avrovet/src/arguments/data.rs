//! The commands and flags that read or write data.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use avrovet_core::{Compression, Framing, IdKind, JsonStyle, SchemaId};
use chrono::{DateTime, NaiveDate, NaiveDateTime};
use clap::Args;

use super::word::word;
use super::{ProjectFlags, RegistryFlags};

#[derive(Args)]
#[command(mut_arg("topic", |topic| topic.conflicts_with_all(["file", "hex", "base64", "print_schema"])))]
pub(crate) struct Decode {
    /// A container file or one message [default: standard input]
    pub(crate) file: Option<PathBuf>,
    /// The data as hex digits; - reads them from standard input
    #[arg(long, conflicts_with_all = ["file", "base64"])]
    pub(crate) hex: Option<String>,
    /// The data as base64; - reads it from standard input
    #[arg(long, value_name = "TEXT", conflicts_with = "file", allow_hyphen_values = true)]
    pub(crate) base64: Option<String>,
    /// The schema that wrote the data. A container has its own
    #[arg(long, value_name = "WRITER")]
    pub(crate) schema: Option<PathBuf>,
    /// A schema to read the data as, the way a consumer would
    #[arg(long)]
    pub(crate) reader: Option<PathBuf>,
    /// What surrounds the data
    #[arg(long, default_value = "auto", value_parser = word(Framing::ALL))]
    pub(crate) framing: Framing,
    /// Expect several messages, back to back
    #[arg(long)]
    pub(crate) sequence: bool,
    /// Avro's JSON encoding, or plain JSON with readable logical types
    #[arg(long, default_value = "avro", value_parser = word(JsonStyle::ALL))]
    pub(crate) json: JsonStyle,
    /// Print a container's schema instead of its data
    #[arg(long)]
    pub(crate) print_schema: bool,
    /// Keep the schemas that are looked up in this folder, for later runs
    #[arg(long, value_name = "FOLDER", env = "AVROVET_CACHE", help_heading = "Registry")]
    pub(crate) cache: Option<PathBuf>,
    /// The messages' subject, which says whose ids they have. One that ends in -key reads a topic's keys [default: TOPIC-value]
    #[arg(long, value_name = "NAME", help_heading = "Registry")]
    pub(crate) subject: Option<String>,
    /// Which of Apicurio's two ids stands in front of a message
    #[arg(long, value_name = "KIND", value_parser = word(IdKind::ALL), help_heading = "Registry")]
    pub(crate) id_kind: Option<IdKind>,
    #[command(flatten)]
    pub(crate) project: ProjectFlags,
    #[command(flatten)]
    pub(crate) kafka: TopicFlags,
    #[command(flatten)]
    pub(crate) access: RegistryFlags,
}

/// How records are written in the binary encoding.
#[derive(Args)]
pub(crate) struct BinaryFlags {
    /// Print each message as a line of hex digits
    #[arg(long)]
    pub(crate) hex: bool,
    /// Print each message as a line of base64
    #[arg(long, conflicts_with = "hex")]
    pub(crate) base64: bool,
    /// What to put around the data; auto is bare, unless --schema-id or --codec says otherwise
    #[arg(long, default_value = "auto", value_parser = word(Framing::ALL))]
    pub(crate) framing: Framing,
    /// The registry's id or GUID, for a framing that has one
    #[arg(long, value_name = "ID", alias = "id", conflicts_with = "codec")]
    pub(crate) schema_id: Option<SchemaId>,
    /// How to compress a container [default: null]
    #[arg(long, value_parser = word(Compression::ALL))]
    pub(crate) codec: Option<Compression>,
}

#[derive(Args)]
pub(crate) struct Encode {
    /// JSON values, each starting on a new line, or one array of them [default: standard input]
    pub(crate) file: Option<PathBuf>,
    /// The schema to write with
    #[arg(long, value_name = "WRITER")]
    pub(crate) schema: PathBuf,
    #[command(flatten)]
    pub(crate) binary: BinaryFlags,
    /// Avro's JSON encoding, or plain JSON with readable logical types
    #[arg(long, default_value = "avro", value_parser = word(JsonStyle::ALL))]
    pub(crate) json: JsonStyle,
    /// Write to this file, and only if all the data fits
    #[arg(long, short, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) project: ProjectFlags,
}

#[derive(Args)]
#[command(mut_arg("framing", |framing| framing.help("What to put around the data; auto is JSON lines, unless another flag asks for bytes")))]
pub(crate) struct Sample {
    /// A schema, IDL or container file; - is standard input
    pub(crate) file: PathBuf,
    /// How many records [default: 10, or as many as --cover needs]
    #[arg(long, value_name = "N")]
    pub(crate) count: Option<u64>,
    /// The same seed gives the same records
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    /// Make a small set that reaches every branch and symbol, and the edges of each number
    #[arg(long)]
    pub(crate) cover: bool,
    /// Avro's JSON encoding, or plain JSON with readable logical types
    #[arg(long, default_value = "avro", value_parser = word(JsonStyle::ALL))]
    pub(crate) json: JsonStyle,
    #[command(flatten)]
    pub(crate) binary: BinaryFlags,
    /// Write to this file
    #[arg(long, short, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) project: ProjectFlags,
}

/// The stored records that a check reads.
#[derive(Args)]
#[command(next_help_heading = "Stored data", group(clap::ArgGroup::new("stored").args(["data", "topic"])))]
pub(crate) struct DataFlags {
    /// Container files, or folders of them, to read through the proposal
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub(crate) data: Vec<PathBuf>,
    /// Print the first stored value that each finding affects
    #[arg(long, requires = "stored")]
    pub(crate) show_values: bool,
    /// The schema that wrote a topic's messages, where no registry has it
    #[arg(long, value_name = "WRITER", requires = "topic")]
    pub(crate) schema: Option<PathBuf>,
    /// What surrounds a topic's messages [default: auto]
    #[arg(long, requires = "topic", value_parser = word(Framing::ALL))]
    pub(crate) framing: Option<Framing>,
    /// Which of Apicurio's two ids stands in front of a topic's messages
    #[arg(long, value_name = "KIND", requires = "topic", value_parser = word(IdKind::ALL))]
    pub(crate) id_kind: Option<IdKind>,
    #[command(flatten)]
    pub(crate) kafka: TopicFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Kafka")]
pub(crate) struct TopicFlags {
    /// A topic to read, up to the end that it has now: its values, or its keys if the subject ends in -key
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub(crate) topic: Option<String>,
    /// The brokers to ask first, separated by commas
    #[arg(long, value_name = "HOST:PORT", requires = "topic")]
    pub(crate) brokers: Option<String>,
    /// Properties for TLS and SASL, as kcat takes them
    #[arg(long, value_name = "FILE", requires = "topic")]
    pub(crate) kafka_config: Option<PathBuf>,
    /// Only the newest N records of each partition
    #[arg(long, value_name = "N", requires = "topic", value_parser = clap::value_parser!(u64).range(1..))]
    pub(crate) last: Option<u64>,
    /// Only the records from this time on, such as 2026-03-01, 2026-03-01T12:00:00+01:00, or 36h for that long ago
    #[arg(long, value_name = "TIME", requires = "topic", value_parser = moment)]
    pub(crate) from: Option<SystemTime>,
}

/// A time without an offset is in UTC, and a bare number counts milliseconds as Kafka does.
fn moment(text: &str) -> Result<SystemTime, &'static str> {
    let in_utc =
        text.parse::<NaiveDateTime>().or_else(|_| text.parse::<NaiveDate>().map(Into::into));
    let millis = DateTime::parse_from_rfc3339(text)
        .map(|moment| moment.timestamp_millis())
        .or(in_utc.map(|moment| moment.and_utc().timestamp_millis()))
        .ok()
        .or(text.parse().ok());
    let moment = match millis {
        Some(millis) => {
            SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(millis.max(0).unsigned_abs()))
        }
        None => {
            humantime::parse_duration(text).ok().and_then(|ago| SystemTime::now().checked_sub(ago))
        }
    };
    moment.ok_or("give a day, a time such as 2026-03-01T12:00:00Z, milliseconds since 1970, or a span such as 36h")
}
