//! The few bytes in front of a datum that say which schema wrote it.

use std::borrow::Cow;
use std::fmt;
use std::io::Read;
use std::str::FromStr;

use uuid::Uuid;

use crate::error::Error;
use crate::finding::words::vocabulary;
use crate::limits;
use crate::schema::{Kind, Schema};
use crate::source::LimitPassed;
use crate::value::binary::write_bytes;

vocabulary! {
    /// What surrounds the data.
    #[derive(Default)]
    Framing, "framing" {
        /// Told from the bytes. It is an error if two framings fit.
        #[default]
        Auto = "auto",
        /// Nothing: a bare datum.
        Bare = "bare",
        /// Confluent's schema id or GUID.
        Confluent = "confluent",
        /// Avro's single-object encoding, with a fingerprint.
        SingleObject = "single-object",
        /// An object container file.
        Container = "container",
        /// Apicurio's id of 8 bytes.
        Apicurio = "apicurio",
        /// AWS Glue's header, with the id of a schema version.
        Glue = "glue",
        /// The preamble of Azure's older serializers.
        Azure = "azure",
    }
}

vocabulary! {
    /// Which of a Kafka record's two parts a schema is for.
    #[derive(Default)]
    RecordPart, "part of a record" {
        /// Its value.
        #[default]
        Value = "value",
        /// Its key.
        Key = "key",
    }
}

impl RecordPart {
    /// By the usual ending of a subject's name. `None` if it has neither.
    pub fn of_subject(name: &str) -> Option<Self> {
        let (_, ending) = name.rsplit_once('-')?;
        Self::ALL.iter().copied().find(|part| part.as_str() == ending)
    }
}

vocabulary! {
    /// Which of its two ids Apicurio's serializer has put in front of the messages.
    IdKind, "kind of id" {
        /// That of the schema's text. It is the default from Apicurio 3 on, and what Confluent's serializers write.
        Content = "content",
        /// That of one version. It is the default of Apicurio 2.
        Global = "global",
    }
}

/// How a message names its schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SchemaId {
    /// A number of 4 bytes. In Apicurio it can be of either kind.
    Number(u32),
    /// A number of 8 bytes, which only Apicurio writes. It can be of either kind too.
    Wide(u64),
    /// A GUID, most significant byte first.
    Guid([u8; 16]),
    /// What a header calls Apicurio's content id, which its Confluent API goes by.
    Content(u64),
    /// What a header calls Apicurio's global id.
    Global(u64),
}

impl fmt::Display for SchemaId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Wide(number) | Self::Content(number) | Self::Global(number) => {
                number.fmt(formatter)
            }
            Self::Guid(bytes) => Uuid::from_bytes(*bytes).fmt(formatter),
        }
    }
}

impl FromStr for SchemaId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let guid = || Uuid::try_parse(text).ok().map(|guid| Self::Guid(guid.into_bytes()));
        let wide = || text.parse().ok().map(Self::Wide);
        let id = text.parse().ok().map(Self::Number).or_else(guid).or_else(wide);
        id.ok_or_else(|| {
            Error::usage(format!("`{text}` is no schema id; give the registry's number or GUID"))
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frame {
    Bare,
    /// A bare datum and then a newline, as kcat prints it.
    BareLine,
    Confluent(SchemaId),
    SingleObject(u64),
    Apicurio(u64),
    Glue {
        id: [u8; 16],
        is_compressed: bool,
    },
    Azure([u8; 16]),
    /// The id is in one of the Kafka record's headers, and nothing stands before the datum.
    InHeader(Framing, SchemaId),
}

const GLUE_VERSION: u8 = 3;
const GLUE_ZLIB: u8 = 5;

/// The datum of a message, in the binary encoding.
pub(crate) struct Body<'a> {
    pub(crate) bytes: Cow<'a, [u8]>,
    /// If `bytes` were made from a part of the message, the length of that part.
    pub(crate) packed_length: Option<usize>,
}

impl Frame {
    /// The frame of this framing, if the bytes start with one.
    pub(crate) fn read(framing: Framing, bytes: &[u8]) -> Option<Self> {
        Some(match (framing, bytes) {
            (Framing::Bare, _) => Self::Bare,
            (Framing::Confluent, [0, rest @ ..]) => {
                Self::Confluent(SchemaId::Number(u32::from_be_bytes(*rest.first_chunk()?)))
            }
            (Framing::Confluent, [1, rest @ ..]) => {
                Self::Confluent(SchemaId::Guid(*rest.first_chunk()?))
            }
            (Framing::SingleObject, [0xc3, 1, rest @ ..]) => {
                Self::SingleObject(u64::from_le_bytes(*rest.first_chunk()?))
            }
            (Framing::Apicurio, [0, rest @ ..]) => {
                Self::Apicurio(u64::from_be_bytes(*rest.first_chunk()?))
            }
            (Framing::Glue, [GLUE_VERSION, compression @ (0 | GLUE_ZLIB), rest @ ..]) => {
                Self::Glue { id: *rest.first_chunk()?, is_compressed: *compression == GLUE_ZLIB }
            }
            (Framing::Azure, [0, 0, 0, 0, rest @ ..]) => {
                Self::Azure(Uuid::try_parse_ascii(rest.get(..32)?).ok()?.into_bytes())
            }
            _ => return None,
        })
    }

    /// The frames that these bytes may start with, the likeliest first.
    pub(crate) fn candidates(bytes: &[u8]) -> impl Iterator<Item = Self> {
        use Framing::{Apicurio, Azure, Confluent, Glue, SingleObject};
        // Apicurio counts from 1, and no registry has given out four billion ids.
        let is_plausible = |frame: &Self| match *frame {
            Self::Apicurio(id) => (1..=u32::MAX.into()).contains(&id),
            _ => true,
        };
        [Azure, Apicurio, Confluent, Glue, SingleObject]
            .into_iter()
            .filter_map(|framing| Self::read(framing, bytes))
            .filter(is_plausible)
    }

    /// As [`Self::read`], with an error that says what the frame looks like.
    pub(crate) fn expect(framing: Framing, bytes: &[u8]) -> Result<Self, Error> {
        Self::read(framing, bytes).ok_or_else(|| {
            Error::data(match framing {
                Framing::Confluent => "there is no Confluent frame, which is 00 and a 4-byte id, or 01 and a 16-byte GUID",
                Framing::Apicurio => "there is no Apicurio frame, which is 00 and an 8-byte id",
                Framing::Glue => "there is no Glue header, which is 03, then 00 or 05, and a 16-byte id",
                Framing::Azure => "there is no Azure preamble, which is four zero bytes and an id of 32 hex digits",
                Framing::Container => "this is one message, not a container file",
                _ => "there is no single-object frame, which is c3 01 and an 8-byte fingerprint",
            })
        })
    }

    /// That of the message which follows one with this frame.
    pub(super) fn next(self, rest: &[u8]) -> Result<Self, Error> {
        if self == Self::BareLine { Ok(self) } else { Self::expect(self.framing(), rest) }
    }

    /// The id that one of a Kafka record's headers gives this part. The last such header counts.
    pub(crate) fn in_headers(headers: &[(&str, &[u8])], part: RecordPart) -> Option<Self> {
        let big_endian = |value: &[u8]| match *value {
            [a, b, c, d] => Some(u32::from_be_bytes([a, b, c, d]).into()),
            _ => Some(u64::from_be_bytes(value.try_into().ok()?)),
        };
        headers.iter().rev().find_map(|&(name, value)| {
            let (framing, id) = match (name, part) {
                ("__value_schema_id", RecordPart::Value) | ("__key_schema_id", RecordPart::Key) => {
                    (Framing::Confluent, Self::read(Framing::Confluent, value)?.schema_id()?)
                }
                ("apicurio.value.globalId", RecordPart::Value)
                | ("apicurio.key.globalId", RecordPart::Key) => {
                    (Framing::Apicurio, SchemaId::Global(big_endian(value)?))
                }
                ("apicurio.value.contentId", RecordPart::Value)
                | ("apicurio.key.contentId", RecordPart::Key) => {
                    (Framing::Apicurio, SchemaId::Content(big_endian(value)?))
                }
                ("content-type", RecordPart::Value) => {
                    let id = Uuid::try_parse_ascii(value.strip_prefix(b"avro/binary+")?).ok()?;
                    (Framing::Azure, SchemaId::Guid(id.into_bytes()))
                }
                _ => return None,
            };
            Some(Self::InHeader(framing, id))
        })
    }

    pub(super) fn bytes(self) -> Vec<u8> {
        match self {
            Self::Bare | Self::BareLine | Self::InHeader(..) => Vec::new(),
            Self::Confluent(SchemaId::Number(number)) => [&[0], &number.to_be_bytes()[..]].concat(),
            Self::Confluent(SchemaId::Guid(guid)) => [&[1], &guid[..]].concat(),
            Self::SingleObject(fingerprint) => {
                [&[0xc3, 1], &fingerprint.to_le_bytes()[..]].concat()
            }
            Self::Apicurio(id)
            | Self::Confluent(SchemaId::Wide(id) | SchemaId::Content(id) | SchemaId::Global(id)) => {
                [&[0], &id.to_be_bytes()[..]].concat()
            }
            Self::Glue { id, is_compressed } => {
                [&[GLUE_VERSION, if is_compressed { GLUE_ZLIB } else { 0 }], &id[..]].concat()
            }
            Self::Azure(id) => [&[0; 4], hex::encode(id).as_bytes()].concat(),
        }
    }

    pub(crate) fn length(self) -> usize {
        match self {
            Self::Bare | Self::BareLine | Self::InHeader(..) => 0,
            Self::Confluent(SchemaId::Guid(_)) => 17,
            Self::Confluent(_) => 5,
            Self::SingleObject(_) => 10,
            Self::Apicurio(_) => 9,
            Self::Glue { .. } => 18,
            Self::Azure(_) => 36,
        }
    }

    pub(crate) fn framing(self) -> Framing {
        match self {
            Self::Bare | Self::BareLine => Framing::Bare,
            Self::Confluent(_) => Framing::Confluent,
            Self::SingleObject(_) => Framing::SingleObject,
            Self::Apicurio(_) => Framing::Apicurio,
            Self::Glue { .. } => Framing::Glue,
            Self::Azure(_) => Framing::Azure,
            Self::InHeader(framing, _) => framing,
        }
    }

    pub(crate) fn schema_id(self) -> Option<SchemaId> {
        match self {
            Self::Bare | Self::BareLine | Self::SingleObject(_) => None,
            Self::Confluent(id) | Self::InHeader(_, id) => Some(id),
            Self::Apicurio(id) => Some(SchemaId::Wide(id)),
            Self::Glue { id, .. } | Self::Azure(id) => Some(SchemaId::Guid(id)),
        }
    }

    /// Confluent's serializer writes top-level bytes as they are, with no length in front.
    pub(super) fn omits_length(self, writer: &Schema) -> bool {
        self.framing() == Framing::Confluent && writer.root().is(Kind::Bytes)
    }

    /// The datum in `payload`, which is what follows the frame.
    pub(crate) fn body<'a>(self, payload: &'a [u8], writer: &Schema) -> Result<Body<'a>, Error> {
        let mut bytes = Vec::new();
        let packed_length = match self {
            Self::Glue { is_compressed: true, .. } => {
                let mut stream = flate2::bufread::ZlibDecoder::new(payload);
                let limit = limits::TEXT_BYTES;
                (&mut stream).take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| {
                    Error::data(format!(
                        "Glue's header announces zlib, but the rest cannot be decompressed ({error})"
                    ))
                })?;
                LimitPassed::check(bytes.len(), limit, "bytes outside a container file")?;
                stream.total_in() as usize
            }
            _ if self.omits_length(writer) => {
                write_bytes(&mut bytes, payload);
                payload.len()
            }
            _ => return Ok(Body { bytes: payload.into(), packed_length: None }),
        };
        Ok(Body { bytes: bytes.into(), packed_length: Some(packed_length) })
    }
}

/// Why a part of a Kafka record is not in the binary encoding, if a header says so.
pub(crate) fn other_encoding(headers: &[(&str, &[u8])], part: RecordPart) -> Option<&'static str> {
    let header = match part {
        RecordPart::Value => "apicurio.value.encoding",
        RecordPart::Key => "apicurio.key.encoding",
    };
    let (_, encoding) = headers.iter().rfind(|(name, _)| *name == header)?;
    (*encoding == b"JSON")
        .then_some("Apicurio's serializer wrote it as JSON, and only the binary encoding is read")
}

impl fmt::Display for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bare => formatter.write_str("a bare datum"),
            Self::BareLine => formatter.write_str("bare datums, each followed by a newline"),
            Self::Confluent(id) => {
                write!(formatter, "a Confluent-framed message with schema id {id}")
            }
            Self::SingleObject(fingerprint) => {
                write!(formatter, "a single-object message with fingerprint {fingerprint:016x}")
            }
            Self::Apicurio(id) => {
                write!(formatter, "an Apicurio-framed message with schema id {id}")
            }
            Self::Glue { id, is_compressed } => {
                let zlib = if is_compressed { ", compressed with zlib" } else { "" };
                let id = SchemaId::Guid(id);
                write!(formatter, "a Glue-framed message with schema version {id}{zlib}")
            }
            Self::Azure(id) => {
                write!(formatter, "an Azure-framed message with schema id {}", hex::encode(id))
            }
            Self::InHeader(_, id) => {
                write!(formatter, "a message with schema id {id} in a Kafka header")
            }
        }
    }
}
