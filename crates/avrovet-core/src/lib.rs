//! Validate, diff and check Avro schemas, and read and write Avro data.
//!
//! A check answers two questions: will the schema registry accept a change, and will consumers read
//! it correctly? Each break comes with a small record that shows it. The library touches no file,
//! network, clock or terminal, and builds for WebAssembly.
//!
//! | To | Start at |
//! |---|---|
//! | parse or fingerprint a schema | [`Schema`] |
//! | validate one, or check it against its history | [`Subject`] |
//! | list what changed between two | [`Diff`] |
//! | convert data | [`Decoder`], [`Encoder`] |
//!
//! Input at the [limits] of nesting needs a thread with 8 MiB of stack. With the feature `parallel`,
//! a check shares a long history among the threads of rayon's current pool.

#![warn(missing_docs)]

mod codec;
mod compat;
mod diff;
mod error;
mod finding;
mod fix;
mod history;
pub mod limits;
mod lint;
mod pair;
mod read;
mod render;
mod review;
mod schema;
mod source;
mod value;
mod witness;

pub use codec::{
    Compression, Decoded, Decoder, Encoder, Framing, Packaging, Piece, SchemaId, bytes_from_base64,
    bytes_from_hex,
};
pub use compat::AliasPolicy;
pub use diff::{Change, ChangeKind, Deployment, Diff, Impact};
pub use error::{Error, ErrorKind};
pub use finding::{Direction, Finding, Location, Outcome, Patch, Rule, Safety, Severity, Witness};
pub use history::{ArrayReading, History, RegistrySettings};
pub use render::Format;
pub use review::{
    Accepted, Fix, Listing, LogicalPolicy, Mode, Policy, Report, Review, Settings, Subject,
    UnmatchedPattern, Witnesses,
};
pub use schema::{Fingerprints, Schema, SharedTypes, Target};
pub use source::{Source, printable, without_workflow_commands};
pub use value::JsonStyle;
