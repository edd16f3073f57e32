//! Putting datums into frames, or into a container file.

use super::compression::Compression;
use super::container::{self, Sync};
use super::framing::{Frame, Framing, SchemaId};
use crate::error::{Error, Result};
use crate::schema::Schema;
use crate::value::binary;

/// What to put around encoded data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packaging {
    /// Nothing.
    #[default]
    Bare,
    /// Confluent's frame before each datum.
    Confluent(SchemaId),
    /// The schema's fingerprint before each datum.
    SingleObject,
    /// One container file around all of them.
    Container(Compression),
    /// Apicurio's frame with this global id before each datum.
    Apicurio(u64),
    /// Glue's header with this id of a schema version before each datum.
    Glue([u8; 16]),
    /// Azure's preamble with this schema id before each datum.
    Azure([u8; 16]),
}

impl Packaging {
    /// The packaging of a framing that names its schema by an id. [`Framing::Auto`] is Confluent's.
    ///
    /// # Errors
    /// If that framing has no id, or another kind of id.
    pub fn with_id(framing: Framing, id: SchemaId) -> Result<Self> {
        let needs = |kind: &str| Err(Error::usage(format!("the framing `{framing}` takes {kind}")));
        match (framing, id) {
            (
                Framing::Auto | Framing::Confluent,
                SchemaId::Wide(_) | SchemaId::Content(_) | SchemaId::Global(_),
            ) => needs("a 4-byte id or a GUID"),
            (Framing::Auto | Framing::Confluent, id) => Ok(Self::Confluent(id)),
            (Framing::Apicurio, SchemaId::Number(id)) => Ok(Self::Apicurio(id.into())),
            (
                Framing::Apicurio,
                SchemaId::Wide(id) | SchemaId::Content(id) | SchemaId::Global(id),
            ) => Ok(Self::Apicurio(id)),
            (Framing::Apicurio, _) => needs("a number as the schema's id"),
            (Framing::Glue, SchemaId::Guid(id)) => Ok(Self::Glue(id)),
            (Framing::Azure, SchemaId::Guid(id)) => Ok(Self::Azure(id)),
            (Framing::Glue | Framing::Azure, _) => needs("a GUID as the schema's id"),
            _ => needs("no schema id"),
        }
    }

    /// Whether messages of this schema can be told apart when they stand back to back. Confluent's
    /// serializer writes top-level `bytes` without a length, so those cannot.
    pub fn delimits(self, schema: &Schema) -> bool {
        !matches!(self, Self::Confluent(id) if Frame::Confluent(id).omits_length(schema))
    }
}

/// A container's block is closed once it holds this much.
const BLOCK_BYTES: usize = 64 << 10;

/// Hands on each message, or each part of a container file.
pub(super) struct Packer<'a> {
    schema: &'a Schema,
    frame: Frame,
    container: Option<(Compression, Sync)>,
    emit: &'a mut dyn FnMut(&[u8]) -> std::io::Result<()>,
    /// Held back until the first block is whole, so that a first record that fails leaves nothing.
    header: Vec<u8>,
    block: Vec<u8>,
    in_block: usize,
    records: u64,
}

impl<'a> Packer<'a> {
    pub(super) fn new(
        schema: &'a Schema,
        packaging: Packaging,
        sync: Sync,
        emit: &'a mut dyn FnMut(&[u8]) -> std::io::Result<()>,
    ) -> Self {
        let frame = match packaging {
            Packaging::Bare | Packaging::Container(_) => Frame::Bare,
            Packaging::Confluent(
                SchemaId::Wide(id) | SchemaId::Content(id) | SchemaId::Global(id),
            )
            | Packaging::Apicurio(id) => Frame::Apicurio(id),
            Packaging::Confluent(id) => Frame::Confluent(id),
            Packaging::SingleObject => Frame::SingleObject(schema.fingerprints().crc64()),
            Packaging::Glue(id) => Frame::Glue { id, is_compressed: false },
            Packaging::Azure(id) => Frame::Azure(id),
        };
        let (container, header) = match packaging {
            Packaging::Container(codec) => {
                (Some((codec, sync)), container::header(&schema.bundle(), codec, &sync))
            }
            _ => (None, Vec::new()),
        };
        Self { schema, frame, container, emit, header, block: Vec::new(), in_block: 0, records: 0 }
    }

    pub(super) fn add(&mut self, mut datum: &[u8]) -> Result<()> {
        self.records += 1;
        if self.container.is_none() {
            if self.frame.omits_length(self.schema) {
                datum = &datum[binary::read_long(datum).map_or(0, |(_, length)| length)..];
            }
            return Ok((self.emit)(&[&self.frame.bytes(), datum].concat())?);
        }
        self.block.extend(datum);
        self.in_block += 1;
        if self.block.len() + self.in_block >= BLOCK_BYTES { self.close_block() } else { Ok(()) }
    }

    /// Returns the number of records.
    pub(super) fn finish(mut self) -> Result<u64> {
        self.close_block()?;
        Ok(self.records)
    }

    fn close_block(&mut self) -> Result<()> {
        let Some((codec, sync)) = &self.container else { return Ok(()) };
        let mut part = std::mem::take(&mut self.header);
        if let records @ 1.. = std::mem::take(&mut self.in_block) {
            part.extend(container::block(records, std::mem::take(&mut self.block), *codec, sync)?);
        }
        Ok((self.emit)(&part)?)
    }
}
