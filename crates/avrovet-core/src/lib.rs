//! Validate, diff and check Avro schemas, and read and write Avro data.
//!
//! A check answers two questions: will the schema registry accept a change, and will consumers read
//! it correctly? Each break comes with a small record that shows it. The library touches no file,
//! network, clock or terminal, and builds for WebAssembly.
//!
//! | To | Start at |
//! |---|---|
//! | parse or fingerprint a schema | [`Schema`] |
//! | read IDL or a protocol | [`Declarations`] |
//! | read its types and fields | [`TypeView`] |
//! | validate one, or check or audit it against its history | [`Subject`] |
//! | list what changed between two | [`Diff`] |
//! | list what changed in each version | [`Log`] |
//! | read or render the result | [`Report`] |
//! | convert data | [`Decoder`], [`MessageDecoder`], [`Encoder`] |
//! | make records for a schema | [`Sample`] |
//! | count the stored records that a change affects | [`Scan`] |
//! | word advice for your own front end | [`Wording`] |
//!
//! Input at the [limits] of nesting needs a thread with 8 MiB of stack, or 32 in a debug build. With the feature `parallel`,
//! a check shares a long history among the threads of rayon's current pool.

#![warn(missing_docs)]

mod comparison;
mod compat;
mod consumers;
mod data;
mod declarations;
mod diff;
mod error;
mod finding;
mod fix;
mod hint;
mod history;
pub mod limits;
mod lint;
mod plan;
mod readers;
mod render;
mod review;
mod scan;
mod schema;
mod source;
mod value;
mod witness;

pub use data::{
    Compression, Decoded, Decoder, Encoder, Framing, IdKind, MessageDecoder, Packaging, Piece,
    RecordPart, Sample, SchemaId, bytes_from_base64, bytes_from_hex,
};
pub use declarations::{Completion, Declarations, Declared, Imports, TypeDefinition, TypeMention};
pub use diff::{Change, ChangeKind, Deployment, Diff, Impact, Side};
pub use error::{Error, ErrorKind};
pub use finding::{
    Acceptance, Coverage, Direction, FaultyVersion, Finding, Gap, LeftOut, Location, Observed,
    Origin, Outcome, Patch, Place, Reader, Reason, Replacement, Rule, Safety, Severity, Witness,
};
pub use hint::{Hint, Wording};
pub use history::{ArrayReading, History, Log, LogEntry, Mode, Namesake, RegistrySettings};
pub use lint::NameStyle;
pub use plan::{Plan, PlanOutcome, Step, Wait};
pub use render::Format;
pub use review::{
    Accepted, Answer, Area, Audit, Baseline, Consumer, ConsumerList, ConsumerStatus, Fix, Listing,
    LogicalPolicy, Policy, RegistryRequest, Report, Review, ServerAnswer, Settings, SkippedSubject,
    Status, Subject, SubjectStatus, Surroundings, UnmatchedPattern, Verdict, VersionStatus,
    Witnesses,
};
pub use scan::{Damage, LakeFile, MessageScan, Scan, Tally, Writer};
pub use schema::matching::{AliasPolicy, FieldRename};
pub use schema::{FieldView, Fingerprints, Schema, SharedTypes, Target, TypeKind, TypeView};
pub use source::words::nearest;
pub use source::{Source, printable, without_workflow_commands};
pub use value::JsonStyle;
