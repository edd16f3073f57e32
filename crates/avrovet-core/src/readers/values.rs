//! What each reader makes of a single value, once its type has been paired with one of the reader's.

use super::fastavro;
use super::library::{Library, LogicalTypes};
use crate::schema::{Kind, Logical, MeaningChange, Type};

/// What a promotion does to a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Promotion {
    Exact,
    /// To this many significant bits.
    Rounds(u32),
    /// Bytes that are not UTF-8 are replaced.
    Replaces,
    /// Bytes that are not UTF-8 throw.
    Throws,
    /// The consumer gets text where it expects bytes, or the other way round.
    Omitted,
}

/// What a consumer gets of a value whose logical type has changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interpretation {
    /// The reader's logical type is applied to the writer's bare value.
    ByReader,
    /// The writer's is applied, and gives the class that the consumer expects.
    ByWriter,
    /// The writer's is applied, or none, and the consumer gets the first where it expects the second.
    OtherClass(&'static str, &'static str),
    /// The bare value, which the consumer's code takes in the reader's unit or scale.
    BareAndMistaken,
    /// The bare value, which its code takes as before.
    Bare,
}

impl Library {
    /// For two types of different kinds, the first of which promotes to the second.
    pub(crate) fn promotion(&self, writer: Type<'_>, reader: Type<'_>) -> Promotion {
        match (writer.kind(), reader.kind()) {
            (Kind::String | Kind::Bytes, _) if !self.has_reader_schema => Promotion::Omitted,
            // A converted value is not promoted.
            _ if !self.has_reader_schema || self.conversion(writer).is_some() => Promotion::Exact,
            (Kind::Bytes, _) if self.throws_on_bad_text => Promotion::Throws,
            (Kind::Bytes, _) => Promotion::Replaces,
            (Kind::Int, Kind::Float) if self.float_bits < i32::BITS => {
                Promotion::Rounds(self.float_bits)
            }
            (Kind::Long, Kind::Float) => Promotion::Rounds(self.float_bits),
            (Kind::Long, Kind::Double) => Promotion::Rounds(f64::MANTISSA_DIGITS),
            _ => Promotion::Exact,
        }
    }

    /// Whether a consumer can tell that a value of the one primitive type was read as the other.
    pub(crate) fn tells_apart(&self, writer: Type<'_>, reader: Type<'_>) -> bool {
        match (writer.kind(), reader.kind()) {
            (Kind::Int, Kind::Long) | (Kind::Float, Kind::Double)
                if self.has_one_class_per_number =>
            {
                false
            }
            (written, read) => written != read && self.conversion(writer).is_none(),
        }
    }

    pub(crate) fn interpretation(&self, writer: Type<'_>, reader: Type<'_>) -> Interpretation {
        const BARE: &str = "the bare value";
        let class = |ty| fastavro::conversion(ty).map(|(_, class)| class);
        match (self.logical_types, class(writer), class(reader)) {
            (LogicalTypes::OfReader, ..) => return Interpretation::ByReader,
            (LogicalTypes::OfWriter, written, read) if written != read => {
                return Interpretation::OtherClass(written.unwrap_or(BARE), read.unwrap_or(BARE));
            }
            (LogicalTypes::OfWriter, Some(_), _) if writer.logical() != reader.logical() => {
                return Interpretation::ByWriter;
            }
            _ => {}
        }
        let Some(change) = MeaningChange::between(writer, reader) else {
            return Interpretation::Bare;
        };
        match (change.logical_types(), &change.written, &change.read) {
            (
                (
                    Some(Logical::Decimal { scale: written, .. }),
                    Some(Logical::Decimal { scale: read, .. }),
                ),
                ..,
            ) if written == read => Interpretation::Bare,
            (_, Some(written), Some(read)) if written != read => Interpretation::BareAndMistaken,
            // Python's client converts by the writer's schema even without a reader's.
            _ if !self.has_reader_schema && class(writer) != class(reader) => {
                Interpretation::OtherClass(
                    class(writer).unwrap_or(BARE),
                    class(reader).unwrap_or(BARE),
                )
            }
            _ => Interpretation::Bare,
        }
    }

    /// The logical type by which it converts a value for the consumer, unasked.
    pub(crate) fn conversion(&self, writer: Type<'_>) -> Option<Logical> {
        fastavro::conversion(writer)
            .filter(|_| self.logical_types == LogicalTypes::OfWriter)
            .map(|(logical, _)| logical)
    }
}
