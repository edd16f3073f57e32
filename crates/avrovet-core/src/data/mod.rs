//! The binary encoding: datums, the frames around messages, and container files.

mod blocks;
mod compression;
mod container;
pub(crate) mod datum;
mod decoder;
mod encoder;
pub(crate) mod fault;
mod framing;
mod hex_and_base64;
mod input;
mod json_text;
mod layout;
mod messages;
pub(crate) mod plan;
pub(crate) mod program;

pub use compression::Compression;
pub use decoder::Decoder;
pub use encoder::{Encoder, Packaging};
pub use framing::{Framing, SchemaId};
pub use hex_and_base64::{bytes_from_base64, bytes_from_hex};
pub use layout::Piece;
pub use messages::{Decoded, MessageDecoder};
