//! What the sink stores for a value, in a column that may have been made for another type.

use super::columns::Column;
use crate::consumers::sinks::converted::{ConnectType, Converted};
use crate::consumers::sinks::received::{Received, object};
use crate::schema::{Kind, Logical, Unit};
use crate::source::quote;
use crate::value::binary::{write_bytes, write_long};
use crate::value::calendar;
use crate::witness::specimen::Leaf;

const MILLIS_PER_DAY: i64 = 86_400_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Kept,
    /// Some values become others.
    Changed,
    /// The sink throws, but for text that happens to spell a value of the column's type.
    Stops,
}

pub(super) fn fate(column: ConnectType, value: ConnectType) -> Fate {
    use ConnectType::*;
    let is_number = matches!(value, Int | Long | Float | Double | Decimal(_));
    let is_moment = matches!(value, Date | Time | Timestamp);
    match (column, value) {
        (Decimal(kept), Decimal(scale)) if scale <= kept => Fate::Kept,
        (Long | Double | Decimal(_), Int) | (Decimal(_), Long) | (Double, Float) => Fate::Kept,
        _ if column == value => Fate::Kept,
        (Int | Long | Float | Double | Decimal(_) | Text, _) if is_number => Fate::Changed,
        (Date | Time | Timestamp, _) if is_number || is_moment => Fate::Changed,
        (Boolean, Text) | (Text, Boolean | List | Map | Struct) => Fate::Changed,
        _ => Fate::Stops,
    }
}

/// A value that shows what this column does to its type.
pub(super) fn telling_value(column: ConnectType, value: Converted<'_>) -> Leaf {
    let mut bytes = Vec::new();
    match (value.kind(), column) {
        (ConnectType::Int | ConnectType::Long, ConnectType::Float) => {
            write_long(&mut bytes, (1 << f32::MANTISSA_DIGITS) + 1)
        }
        (ConnectType::Long, ConnectType::Double) => {
            write_long(&mut bytes, (1 << f64::MANTISSA_DIGITS) + 1)
        }
        (ConnectType::Long, ConnectType::Int) => write_long(&mut bytes, (1 << i32::BITS) + 1),
        (ConnectType::Int | ConnectType::Long, ConnectType::Date) => write_long(&mut bytes, 1_000),
        (ConnectType::Long, ConnectType::Time | ConnectType::Timestamp) => {
            write_long(&mut bytes, 1_000_000)
        }
        (ConnectType::Float, ConnectType::Decimal(_)) => bytes.extend(0.1_f32.to_le_bytes()),
        (ConnectType::Double, ConnectType::Float | ConnectType::Decimal(_)) => {
            bytes.extend((1.0_f64 / 3.0).to_le_bytes())
        }
        (ConnectType::Float, _) => bytes.extend(2.75_f32.to_le_bytes()),
        (ConnectType::Double, _) => bytes.extend(2.75_f64.to_le_bytes()),
        (ConnectType::Decimal(_), _) => return decimal(value, &[1]),
        (ConnectType::Date, _) => write_long(&mut bytes, 0),
        (ConnectType::Timestamp, _) => write_long(&mut bytes, 1_000),
        _ => return Leaf::Notable,
    }
    Leaf::Bytes(bytes)
}

/// From the big-endian bytes of its unscaled value.
pub(super) fn decimal(value: Converted<'_>, unscaled: &[u8]) -> Leaf {
    let mut bytes = Vec::new();
    if value.ty.is(Kind::Fixed) {
        bytes.resize(value.ty.size().saturating_sub(unscaled.len()), 0);
        bytes.extend(unscaled.iter().take(value.ty.size()));
    } else {
        write_bytes(&mut bytes, unscaled);
    }
    Leaf::Bytes(bytes)
}

/// The JSON of what is stored, or why the sink throws.
pub(super) fn stored(name: &str, column: &Column, value: &Received) -> Result<String, String> {
    let inner = |value| {
        column.columns.first().map_or(Ok("null".into()), |(_, item)| stored(name, item, value))
    };
    let misfit = || format!("the column `{name}` is of the type `{}`", column.type_name());
    match (column.kind, value) {
        (_, Received::Null) if column.needs_value() => {
            Err(format!("the required column `{name}` has no value"))
        }
        (_, Received::Null) => Ok("null".into()),
        (ConnectType::Struct, Received::Struct(members)) => {
            let members: foldhash::HashMap<&String, &Received> =
                members.iter().map(|(name, value)| (name, value)).collect();
            let cell = |(name, column): (&String, &Column)| {
                stored(name, column, members.get(name).unwrap_or(&&Received::Null))
            };
            let cells: Vec<String> = column.columns.iter().map(cell).collect::<Result<_, _>>()?;
            Ok(object(column.columns.keys().map(String::as_str).zip(cells)))
        }
        (ConnectType::List, Received::List(items)) => {
            Ok(format!("[{}]", items.iter().map(inner).collect::<Result<Vec<_>, _>>()?.join(",")))
        }
        (ConnectType::Map, Received::Map(entries)) => {
            let cells: Vec<String> =
                entries.iter().map(|(_, value)| inner(value)).collect::<Result<_, _>>()?;
            Ok(object(entries.iter().map(|(key, _)| key.as_str()).zip(cells)))
        }
        (_, Received::Leaf(kind, json, bare)) => match fate(column.kind, *kind) {
            Fate::Kept => Ok(json.clone()),
            Fate::Changed => {
                forced(column.kind, *kind, json.trim_matches('"'), bare).ok_or_else(misfit)
            }
            Fate::Stops => Err(misfit()),
        },
        (ConnectType::Text, _) => Ok(quote(&value.json())),
        _ => Err(misfit()),
    }
}

/// As Java's casts and the sink's conversions do it.
fn forced(column: ConnectType, kind: ConnectType, text: &str, bare: &str) -> Option<String> {
    let real = || text.parse::<f64>().ok();
    let whole = || text.parse::<i64>().ok().or_else(|| real().map(|real| real as i64));
    let millis = || match kind {
        ConnectType::Date => bare.parse::<i64>().ok()?.checked_mul(MILLIS_PER_DAY),
        ConnectType::Time | ConnectType::Timestamp => bare.parse().ok(),
        _ => whole(),
    };
    let moment = |logical, number| calendar::from_number(logical, number).map(|text| quote(&text));
    Some(match column {
        ConnectType::Boolean => text.eq_ignore_ascii_case("true").to_string(),
        ConnectType::Int => (whole()? as i32).to_string(),
        ConnectType::Long => whole()?.to_string(),
        ConnectType::Float => f64::from(real()? as f32).to_string(),
        ConnectType::Double => real()?.to_string(),
        ConnectType::Decimal(scale) => {
            quote(&format!("{:.*}", scale.unsigned_abs() as usize, real()?))
        }
        ConnectType::Date if matches!(kind, ConnectType::Time | ConnectType::Timestamp) => {
            moment(Logical::Date, millis()? / MILLIS_PER_DAY)?
        }
        ConnectType::Date => moment(Logical::Date, whole()?)?,
        ConnectType::Time => moment(Logical::Time(Unit::Millis), millis()?)?,
        ConnectType::Timestamp => moment(Logical::Timestamp(Unit::Millis), millis()?)?,
        _ => quote(text),
    })
}
