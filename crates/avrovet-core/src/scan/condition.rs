//! Which of the values that reach a cause are affected by it.

use crate::readers::{Effect, Failure, Interpretation, Library, Promotion, Values};
use crate::schema::{Kind, Logical, MeaningChange, Schema, Type};
use crate::value::binary::{read_long, write_count};
use crate::value::{default_value, logical_text};

/// A test of a value's bytes, which are known to fit its type.
pub(super) enum Condition {
    Always,
    /// For each symbol of the writer's enum, whether it is affected.
    Symbols(Box<[bool]>),
    /// Any value but the one with these bytes.
    OtherThan(Vec<u8>),
    /// A whole number that needs more significant bits than this.
    WiderThan(u32),
    NotUtf8,
    /// Text that Python's `UUID` does not take.
    NotUuid,
    NotJavaUuid,
    Inside(std::ops::RangeInclusive<i64>),
    Outside(std::ops::RangeInclusive<i64>),
    /// A duration of more days than this, with 30 to a month.
    MoreDaysThan(u64),
    /// A decimal with more digits than this.
    LongerThan {
        digits: u32,
        is_fixed: bool,
    },
    /// A decimal other than zero.
    NonZero {
        is_fixed: bool,
    },
}

/// What becomes of a record with an affected value. Greater is worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Harm {
    #[default]
    None,
    Misread,
    Unreadable,
}

impl Condition {
    #[inline]
    pub(super) fn holds(&self, value: &[u8]) -> bool {
        let (number, length) = read_long(value).unwrap_or_default();
        let content = |is_fixed: bool| if is_fixed { value } else { &value[length..] };
        match self {
            Self::Always => true,
            Self::Symbols(affected) => affected[number as usize],
            Self::OtherThan(spared) => value != spared,
            Self::WiderThan(bits) => {
                let magnitude = number.unsigned_abs();
                magnitude != 0 && (magnitude >> magnitude.trailing_zeros()).ilog2() >= *bits
            }
            Self::Inside(range) => range.contains(&number),
            Self::Outside(range) => !range.contains(&number),
            Self::MoreDaysThan(most) => {
                let [months, days, millis] = value.as_chunks().0 else { return false };
                let [months, days, millis] =
                    [months, days, millis].map(|part| u64::from(u32::from_le_bytes(*part)));
                months * 30 + days + millis / 86_400_000 > *most
            }
            Self::NotUuid => {
                let text = String::from_utf8_lossy(content(false))
                    .replace("urn:", "")
                    .replace("uuid:", "");
                let digits = text.trim_matches(['{', '}']).replace('-', "");
                digits.len() != 32 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit())
            }
            Self::NotJavaUuid => {
                !str::from_utf8(content(false)).is_ok_and(logical_text::is_java_uuid)
            }
            Self::NotUtf8 => str::from_utf8(content(false)).is_err(),
            Self::LongerThan { digits, is_fixed } => {
                logical_text::exceeds_precision(content(*is_fixed), *digits)
            }
            Self::NonZero { is_fixed } => content(*is_fixed).iter().any(|byte| *byte != 0),
        }
    }
}

impl From<Values> for Condition {
    fn from(values: Values) -> Self {
        match values {
            Values::Inside(range) => Self::Inside(range),
            Values::Outside(range) => Self::Outside(range),
            Values::Symbols(affected) => Self::Symbols(affected),
            Values::NotUtf8 => Self::NotUtf8,
            Values::NotUuid => Self::NotUuid,
            Values::MoreDaysThan(most) => Self::MoreDaysThan(most),
        }
    }
}

/// For an effect between these two types. `None` if no value is affected. Where the effect is about
/// a field that is skipped, the condition is on that field's value.
pub(super) fn of_effect(
    consumer: &Library,
    effect: Effect,
    (writer, reader): (Type<'_>, Type<'_>),
    (writers, readers): (&Schema, &Schema),
) -> Option<(Condition, Harm)> {
    let symbols = |is_affected: fn(&str, Option<&str>) -> bool| {
        let read = writer.symbols_read_by(reader);
        Condition::Symbols(read.map(|(symbol, read_as)| is_affected(symbol, read_as)).collect())
    };
    let is_as_written = !consumer.has_reader_schema;
    let failure = if is_as_written { Harm::Misread } else { Harm::Unreadable };
    Some(match effect {
        Effect::Fails(Failure::UnknownSymbols) => {
            (symbols(|_, read_as| read_as.is_none()), failure)
        }
        Effect::Fails(_) => (Condition::Always, failure),
        Effect::LikelyRename { .. } if is_as_written => (Condition::Always, failure),
        Effect::SymbolFallback => {
            (symbols(|symbol, read_as| read_as != Some(symbol)), Harm::Misread)
        }
        Effect::LossyPromotion => match consumer.promotion(writer, reader) {
            Promotion::Exact => return None,
            Promotion::Rounds(bits) => (Condition::WiderThan(bits), Harm::Misread),
            Promotion::Replaces => (Condition::NotUtf8, Harm::Misread),
            Promotion::Throws => (Condition::NotUtf8, Harm::Unreadable),
            Promotion::Omitted => (Condition::Always, Harm::Misread),
        },
        Effect::LogicalChange => match consumer.interpretation(writer, reader) {
            Interpretation::ByWriter | Interpretation::Bare => return None,
            Interpretation::OtherClass(..) => (Condition::Always, Harm::Misread),
            Interpretation::ByReader | Interpretation::BareAndMistaken => {
                of_meaning(&MeaningChange::between(writer, reader)?, writer)?
            }
        },
        Effect::LikelyRename { skipped, defaulted } => {
            let written = writers.field(skipped).ty();
            let field = readers.field(defaulted);
            let spared = if field.has_null_default() {
                null_of(written)
            } else {
                let default = default_value(field).and_then(Result::ok);
                let is_alike = written.signature() == field.ty().signature();
                default.filter(|_| is_alike).map(|default| default.bytes)
            };
            (spared.map_or(Condition::Always, Condition::OtherThan), Harm::Misread)
        }
        Effect::FieldSkipped(field) => {
            let null = null_of(writers.field(field).ty());
            (null.map_or(Condition::Always, Condition::OtherThan), Harm::None)
        }
        Effect::WrongBranch(_)
        | Effect::WrongField { .. }
        | Effect::BareDefault(_)
        | Effect::BentDefault(_)
        | Effect::LogicalDefault(_) => (Condition::Always, Harm::Misread),
        Effect::NamespaceMove
        | Effect::UnjudgedDefault(_)
        | Effect::FastReaderDefault(_)
        | Effect::OverstatedItems(_)
        | Effect::Promotion
        | Effect::DefaultUsed(_) => (Condition::Always, Harm::None),
    })
}

/// The bytes of `null` in this type.
fn null_of(ty: Type<'_>) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    if !ty.is(Kind::Null) {
        write_count(&mut bytes, ty.null_position()?);
    }
    Some(bytes)
}

/// Zero is zero in any scale and any unit.
fn of_meaning(change: &MeaningChange<'_>, writer: Type<'_>) -> Option<(Condition, Harm)> {
    use Logical::{Decimal, LocalTimestamp, Time, Timestamp};
    if change.is_restated() {
        return Some((Condition::Always, Harm::None));
    }
    let is_fixed = writer.is(Kind::Fixed);
    let condition = match change.logical_types() {
        (None, Some(Logical::Uuid)) if writer.is(Kind::String) => {
            return Some((Condition::NotJavaUuid, Harm::Unreadable));
        }
        (Some(Logical::Uuid), None) if writer.is(Kind::String) => {
            return Some((Condition::Always, Harm::None));
        }
        (Some(Decimal { scale: written, .. }), Some(Decimal { scale: read, .. }))
            if written != read =>
        {
            Condition::NonZero { is_fixed }
        }
        (Some(Decimal { precision: written, .. }), Some(Decimal { precision: read, .. })) => {
            (read < written).then_some(Condition::LongerThan { digits: read, is_fixed })?
        }
        (Some(Time(_)), Some(Time(_)))
        | (Some(Timestamp(_)), Some(Timestamp(_)))
        | (Some(LocalTimestamp(_)), Some(LocalTimestamp(_))) => Condition::OtherThan(vec![0]),
        _ => Condition::Always,
    };
    Some((condition, Harm::Misread))
}
