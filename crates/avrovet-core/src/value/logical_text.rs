//! Decimals, UUIDs and durations as readable text, and back.

use num_bigint::{BigInt, Sign};
use uuid::Uuid;

use super::binary;
use crate::limits;
use crate::schema::{Kind, Logical, Type};

/// A decimal, UUID or duration. `None` if the bytes are none, or are too many to show.
pub(crate) fn from_bytes(logical: Logical, kind: Kind, bytes: &[u8]) -> Option<String> {
    match logical {
        Logical::Decimal { scale, .. } => decimal(bytes, scale.into()),
        Logical::BigDecimal => {
            let (length, start) = binary::read_long(bytes).ok()?;
            let (digits, rest) = bytes[start..].split_at_checked(length.try_into().ok()?)?;
            decimal(digits, binary::read_long(rest).ok()?.0)
        }
        Logical::Uuid if kind == Kind::Fixed => Some(Uuid::from_slice(bytes).ok()?.to_string()),
        Logical::Uuid => {
            std::str::from_utf8(bytes).ok().filter(|text| is_java_uuid(text)).map(str::to_owned)
        }
        Logical::Duration => {
            let [months, days, millis] =
                <[[u8; 4]; 3]>::try_from(bytes.as_chunks().0).ok()?.map(u32::from_le_bytes);
            Some(format!("P{months}M{days}DT{}.{:03}S", millis / 1000, millis % 1000))
        }
        _ => None,
    }
}

/// `UUID.fromString` takes any five groups of hex digits.
pub(crate) fn is_java_uuid(text: &str) -> bool {
    text.len() <= 36
        && text.split('-').count() == 5
        && text.split('-').all(|group| i64::from_str_radix(group, 16).is_ok())
}

pub(crate) fn decimal(bytes: &[u8], scale: i64) -> Option<String> {
    if bytes.is_empty() || bytes.len().max(scale.unsigned_abs() as usize) > limits::DECIMAL_DIGITS {
        return None;
    }
    let unscaled = BigInt::from_signed_bytes_be(bytes);
    let Ok(scale @ 1..) = usize::try_from(scale) else {
        return Some(if scale == 0 {
            unscaled.to_string()
        } else {
            format!("{unscaled}E+{}", -scale)
        });
    };
    let digits = format!("{:0>width$}", unscaled.magnitude().to_string(), width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    Some(format!("{}{whole}.{fraction}", if unscaled.sign() == Sign::Minus { "-" } else { "" }))
}

/// Whether a decimal's bytes hold more digits than `precision`.
pub(crate) fn exceeds_precision(bytes: &[u8], precision: u32) -> bool {
    let Some(first) = bytes.first() else { return false };
    let sign = if *first >= 0x80 { 0xff } else { 0 };
    let significant = &bytes[bytes.iter().take_while(|byte| **byte == sign).count()..];
    if significant.len() < size_of::<i128>() {
        let mut wide = [sign; size_of::<i128>()];
        wide[size_of::<i128>() - significant.len()..].copy_from_slice(significant);
        let magnitude = i128::from_be_bytes(wide).unsigned_abs();
        return magnitude.checked_ilog10().is_some_and(|log| log >= precision);
    }
    // A byte holds between two and three digits, so only a near thing needs the arithmetic.
    let digits = significant.len() as u64;
    if digits > limits::DECIMAL_DIGITS as u64 || 3 * digits < precision.into() {
        return 2 * (digits - 1) > precision.into();
    }
    BigInt::from_signed_bytes_be(bytes).magnitude().to_string().len() > precision as usize
}

/// The content of a value of `ty`, without a length in front. `None` rather than round.
pub(crate) fn to_bytes(ty: Type<'_>, logical: Logical, text: &str) -> Option<Vec<u8>> {
    match logical {
        Logical::Decimal { precision, scale } => {
            let unscaled = unscaled(text, scale.into())?;
            if unscaled.magnitude().to_string().len() > precision as usize {
                return None;
            }
            let bytes = unscaled.to_signed_bytes_be();
            let padding = if ty.is(Kind::Fixed) { ty.size().checked_sub(bytes.len())? } else { 0 };
            let sign = if unscaled.sign() == Sign::Minus { 0xff } else { 0 };
            (padding <= limits::DECIMAL_DIGITS).then(|| [vec![sign; padding], bytes].concat())
        }
        Logical::BigDecimal => {
            let (digits, scale) = parse_decimal(text)?;
            let mut bytes = Vec::new();
            binary::write_bytes(&mut bytes, &digits.to_signed_bytes_be());
            binary::write_long(&mut bytes, scale);
            Some(bytes)
        }
        Logical::Uuid if ty.is(Kind::Fixed) => {
            Some(Uuid::try_parse(text).ok()?.into_bytes().into())
        }
        Logical::Uuid => is_java_uuid(text).then(|| text.into()),
        Logical::Duration => {
            let (months, rest) = text.strip_prefix('P')?.split_once('M')?;
            let (days, seconds) = rest.strip_suffix('S')?.split_once("DT")?;
            let (digits, scale) = parse_decimal(seconds)?;
            let millis = digits
                * BigInt::from(10).pow((3 - scale).try_into().ok().filter(|&shift| shift < 20)?);
            Some(
                [months.parse().ok()?, days.parse().ok()?, millis.try_into().ok()?]
                    .map(u32::to_le_bytes)
                    .concat(),
            )
        }
        _ => None,
    }
}

/// The whole datum of Debezium's `VariableScaleDecimal`.
pub(super) fn to_variable_scale(text: &str) -> Option<Vec<u8>> {
    let (digits, scale) = parse_decimal(text)?;
    let mut bytes = Vec::new();
    binary::write_long(&mut bytes, i32::try_from(scale).ok()?.into());
    binary::write_bytes(&mut bytes, &digits.to_signed_bytes_be());
    Some(bytes)
}

/// The number times ten to the power of `scale`, if that is whole.
pub(super) fn unscaled(text: &str, scale: i64) -> Option<BigInt> {
    let (digits, written_scale) = parse_decimal(text)?;
    let shift = scale - written_scale;
    let places = u32::try_from(shift.unsigned_abs()).ok();
    let power = BigInt::from(10)
        .pow(places.filter(|&places| places as usize <= 3 * limits::DECIMAL_DIGITS)?);
    if shift >= 0 {
        Some(digits * power)
    } else {
        (&digits % &power == BigInt::ZERO).then(|| digits / power)
    }
}

/// The digits, and how many of them stand after the point.
fn parse_decimal(text: &str) -> Option<(BigInt, i64)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    if text.len() > 3 * limits::DECIMAL_DIGITS
        || !is_digits(whole.strip_prefix(['-', '+']).unwrap_or(whole))
        || !is_digits(fraction)
    {
        return None;
    }
    Some((
        [whole, fraction].concat().parse().ok()?,
        fraction.len() as i64 - i64::from(exponent.parse::<i32>().ok()?),
    ))
}

/// A value such as a producer would write.
pub(crate) fn example(logical: Logical) -> String {
    match logical {
        Logical::Decimal { precision, scale } => {
            let digits = &"1999"[..precision.min(4) as usize];
            let unscaled: BigInt = digits.parse().unwrap_or_default();
            decimal(&unscaled.to_signed_bytes_be(), scale.into())
                .unwrap_or_else(|| format!("{digits}E{}", -i64::from(scale)))
        }
        Logical::BigDecimal => "19.99".into(),
        Logical::Uuid => "00000000-0000-4000-8000-000000000001".into(),
        Logical::Date => "2023-11-14".into(),
        Logical::Time(_) => "22:13:20".into(),
        Logical::Timestamp(_) => "2023-11-14T22:13:20Z".into(),
        Logical::LocalTimestamp(_) => "2023-11-14T22:13:20".into(),
        Logical::Duration => "P1M2DT3.000S".into(),
    }
}

/// Whether it is a decimal number in plain text.
pub(crate) fn is_digits(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    unsigned.bytes().any(|byte| byte.is_ascii_digit())
        && unsigned.replacen('.', "", 1).bytes().all(|byte| byte.is_ascii_digit())
}

/// As the content of a JSON string, with each byte an escape.
pub(crate) fn escaped(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("\\u{byte:04x}")).collect()
}
