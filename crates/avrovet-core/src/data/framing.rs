//! The few bytes in front of a datum that say which schema wrote it.

use std::fmt;
use std::str::FromStr;

use uuid::Uuid;

use crate::error::Error;
use crate::finding::words::vocabulary;

vocabulary! {
    /// What surrounds the data.
    #[derive(Default)]
    Framing, "framing" {
        /// Told from the bytes. What decodes whole as a bare datum is taken for one.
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
    }
}

/// How a Confluent-framed message names its schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SchemaId {
    /// The registry's numeric id.
    Number(u32),
    /// A GUID, most significant byte first.
    Guid([u8; 16]),
}

impl fmt::Display for SchemaId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Guid(bytes) => Uuid::from_bytes(*bytes).fmt(formatter),
        }
    }
}

impl FromStr for SchemaId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let guid = || Uuid::try_parse(text).ok().map(|guid| Self::Guid(guid.into_bytes()));
        let id = text.parse().ok().map(Self::Number).or_else(guid);
        id.ok_or_else(|| {
            Error::usage(format!("`{text}` is no schema id; give the registry's number or GUID"))
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Frame {
    Bare,
    Confluent(SchemaId),
    SingleObject(u64),
}

impl Frame {
    /// The frame that these bytes would start with, if they had one.
    pub(super) fn sniff(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0, rest @ ..] => {
                Some(Self::Confluent(SchemaId::Number(u32::from_be_bytes(*rest.first_chunk()?))))
            }
            [1, rest @ ..] => Some(Self::Confluent(SchemaId::Guid(*rest.first_chunk()?))),
            [0xc3, 1, rest @ ..] => {
                Some(Self::SingleObject(u64::from_le_bytes(*rest.first_chunk()?)))
            }
            _ => None,
        }
    }

    /// The frame of this framing at the start of these bytes.
    pub(super) fn expect(framing: Framing, bytes: &[u8]) -> Result<Self, Error> {
        let frame = if framing == Framing::Bare { Some(Self::Bare) } else { Self::sniff(bytes) };
        frame.filter(|frame| frame.framing() == framing).ok_or_else(|| {
            Error::data(match framing {
                Framing::Confluent => "there is no Confluent frame, which is 00 and a 4-byte id, or 01 and a 16-byte GUID",
                Framing::Container => "this is one message, not a container file",
                _ => "there is no single-object frame, which is c3 01 and an 8-byte fingerprint",
            })
        })
    }

    pub(super) fn bytes(self) -> Vec<u8> {
        match self {
            Self::Bare => Vec::new(),
            Self::Confluent(SchemaId::Number(number)) => [&[0], &number.to_be_bytes()[..]].concat(),
            Self::Confluent(SchemaId::Guid(guid)) => [&[1], &guid[..]].concat(),
            Self::SingleObject(fingerprint) => {
                [&[0xc3, 1], &fingerprint.to_le_bytes()[..]].concat()
            }
        }
    }

    pub(super) fn framing(self) -> Framing {
        match self {
            Self::Bare => Framing::Bare,
            Self::Confluent(_) => Framing::Confluent,
            Self::SingleObject(_) => Framing::SingleObject,
        }
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bare => formatter.write_str("a bare datum"),
            Self::Confluent(id) => {
                write!(formatter, "a Confluent-framed message with schema id {id}")
            }
            Self::SingleObject(fingerprint) => {
                write!(formatter, "a single-object message with fingerprint {fingerprint:016x}")
            }
        }
    }
}
