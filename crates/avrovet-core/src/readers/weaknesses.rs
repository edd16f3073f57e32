//! Values that a library mishandles with any schema. No change brings them, so only a scan shows them.

use std::ops::RangeInclusive;

use super::{avsc, fastavro};
use crate::finding::{Advice, Key, Reader, Rule, advice, rules};
use crate::schema::{Kind, Logical, Part, Schema, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Weakness {
    HugeLong,
    /// avsc adds a varint up in a double, which loses the lowest bit: the sign.
    LostSign,
    NotUtf8,
    NotUuid,
    FarTime,
    LongDuration,
}

/// Some of the values of one type.
pub(crate) enum Values {
    Inside(RangeInclusive<i64>),
    Outside(RangeInclusive<i64>),
    /// For each symbol of an enum, whether it is one.
    Symbols(Box<[bool]>),
    NotUtf8,
    NotUuid,
    /// A duration of more days than this, with 30 to a month.
    MoreDaysThan(u64),
}

/// Below this, avsc reads a long as a positive number.
const LEAST_SIGNED_LONG: i64 = -(1 << 52);
/// One below its safe longs, since it checks the number that it has misread.
const LEAST_READ_LONG: i64 = *avsc::SAFE_LONGS.start() - 1;
const SECONDS_PER_DAY: i64 = 86_400;
const DAYS_OF_THE_YEARS_1_TO_9999: [i64; 2] = [-719_162, 2_932_896];
const DAYS_OF_A_TIMEDELTA: u64 = 999_999_999;

impl Weakness {
    /// Those that it concerns, where the one scalar type is read as the other.
    pub(crate) fn values(self, writer: Type<'_>, reader: Type<'_>) -> Option<Values> {
        let [first, last] = DAYS_OF_THE_YEARS_1_TO_9999;
        let stays_long = reader.is(Kind::Long);
        Some(
            match (self, writer.kind(), fastavro::conversion(writer).map(|(logical, _)| logical)) {
                (Self::HugeLong, Kind::Long, _) if stays_long => {
                    Values::Outside(LEAST_READ_LONG..=*avsc::SAFE_LONGS.end())
                }
                (Self::LostSign, Kind::Long, _) => {
                    let least = if stays_long { LEAST_READ_LONG } else { i64::MIN };
                    Values::Inside(least..=LEAST_SIGNED_LONG - 1)
                }
                (Self::NotUtf8, Kind::String, None) => Values::NotUtf8,
                (Self::NotUuid, _, Some(Logical::Uuid)) => Values::NotUuid,
                (Self::FarTime, _, Some(Logical::Date)) => Values::Outside(first..=last),
                (Self::FarTime, _, Some(Logical::Time(unit))) => {
                    Values::Outside(0..=SECONDS_PER_DAY * unit.per_second() - 1)
                }
                (
                    Self::FarTime,
                    _,
                    Some(Logical::Timestamp(unit) | Logical::LocalTimestamp(unit)),
                ) => {
                    let day = SECONDS_PER_DAY * unit.per_second();
                    Values::Outside(first * day..=(last + 1) * day - 1)
                }
                (Self::LongDuration, _, Some(Logical::Duration)) => {
                    Values::MoreDaysThan(DAYS_OF_A_TIMEDELTA)
                }
                _ => return None,
            },
        )
    }

    /// Those of a map's keys that it concerns.
    pub(crate) fn keys(self) -> Option<Values> {
        (self == Self::NotUtf8).then_some(Values::NotUtf8)
    }

    /// Otherwise the library gives another value.
    pub(crate) fn throws(self) -> bool {
        self != Self::LostSign
    }

    pub(crate) fn rule(self) -> &'static Rule {
        if self.throws() { &rules::READ_FAILS } else { &rules::MISREAD_VALUE }
    }

    /// Of the finding about this part of the proposal. The words in it never change.
    pub(crate) fn key(self, consumer: Reader, part: Part, proposal: &Schema) -> Key {
        let id = match self {
            Self::HugeLong => "huge-long",
            Self::LostSign => "lost-sign",
            Self::NotUtf8 => "not-utf8",
            Self::NotUuid => "not-uuid",
            Self::FarTime => "far-time",
            Self::LongDuration => "long-duration",
        };
        Key::new(self.rule(), None, &[consumer.as_str(), id, &part.identity(proposal)])
    }

    /// `holder` names the field, or the whole message.
    pub(crate) fn advice(self, consumer: Reader, holder: &str) -> Advice {
        let values = match self {
            Self::HugeLong => "a `long` beyond ±(2^53 - 2)",
            Self::LostSign => "a `long` below -2^52, which loses its sign",
            Self::NotUtf8 => "text that is not UTF-8",
            Self::NotUuid => "a `uuid` that is none",
            Self::FarTime => "a date outside the years 1 to 9999, or a time outside its day",
            Self::LongDuration => "a duration of a billion days or more",
        };
        let action = match self {
            Self::HugeLong | Self::LostSign => {
                "Give avsc a long type of its own, such as one over `BigInt`."
            }
            _ => "Repair those records, or let consumers skip them.",
        };
        let harm = if self.throws() { "throw on" } else { "misread" };
        let message = format!(
            "consumers with {consumer} {harm} some stored values of {holder}, whatever their schema: {values}"
        );
        advice(message, action)
    }
}
