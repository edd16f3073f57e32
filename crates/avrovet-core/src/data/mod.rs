//! The binary encoding: datums, the frames around messages, and container files.

mod blocks;
mod compression;
pub(crate) mod container;
pub(crate) mod datum;
mod decoder;
mod detection;
mod encoder;
pub(crate) mod fault;
pub(crate) mod framing;
mod hex_and_base64;
pub(crate) mod input;
mod json_text;
mod json_values;
mod layout;
mod lookalikes;
mod messages;
mod near_misses;
mod packaging;
mod pasted;
pub(crate) mod plan;
pub(crate) mod program;
mod sample;
pub(crate) mod walk;

pub use compression::Compression;
pub use decoder::Decoder;
pub use encoder::Encoder;
pub use framing::{Framing, IdKind, RecordPart, SchemaId};
pub use hex_and_base64::{bytes_from_base64, bytes_from_hex};
pub use layout::Piece;
pub use messages::{Decoded, MessageDecoder};
pub use packaging::Packaging;
pub use sample::Sample;
