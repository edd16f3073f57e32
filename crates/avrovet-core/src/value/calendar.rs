//! Dates, times and timestamps as ISO 8601 text, and back.
//!
//! A value in the wrong unit lies millions of years off, beyond the calendar library. The calendar
//! repeats every 400 years, so whole cycles are set aside and added to the year.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

use crate::schema::{Logical, Unit};

const NANOS_PER_SECOND: i64 = 1_000_000_000;
const SECONDS_PER_DAY: i64 = 86_400;
const CYCLE_SECONDS: i64 = 146_097 * SECONDS_PER_DAY;

/// `None` if the number is no time of day, or the type is none of these.
pub(crate) fn from_number(logical: Logical, number: i64) -> Option<String> {
    let (seconds, nanos) = match logical {
        Logical::Date => (number.checked_mul(SECONDS_PER_DAY)?, 0),
        Logical::Time(unit) | Logical::Timestamp(unit) | Logical::LocalTimestamp(unit) => {
            let nanos =
                number.rem_euclid(unit.per_second()) * (NANOS_PER_SECOND / unit.per_second());
            (number.div_euclid(unit.per_second()), nanos as u32)
        }
        _ => return None,
    };
    let moment = DateTime::from_timestamp(seconds.rem_euclid(CYCLE_SECONDS), nanos)?.naive_utc();
    let year = i64::from(moment.year()) + 400 * seconds.div_euclid(CYCLE_SECONDS);
    let year =
        if (0..=9999).contains(&year) { format!("{year:04}") } else { format!("{year:+05}") };
    let month = moment.month();
    let day = moment.day();
    let time = moment.time();
    match logical {
        Logical::Time(_) => (0..SECONDS_PER_DAY).contains(&seconds).then(|| time.to_string()),
        Logical::Date => Some(format!("{year}-{month:02}-{day:02}")),
        Logical::Timestamp(_) => Some(format!("{year}-{month:02}-{day:02}T{time}Z")),
        _ => Some(format!("{year}-{month:02}-{day:02}T{time}")),
    }
}

/// `None` also if the text is more exact than the unit.
pub(crate) fn to_number(logical: Logical, text: &str) -> Option<i64> {
    if let Logical::Time(unit) = logical {
        let time: NaiveTime = text.parse().ok()?;
        return in_unit(unit, time.num_seconds_from_midnight().into(), time.nanosecond());
    }
    let (year, rest) = text.split_at(1 + text.get(1..)?.find('-')?);
    let year: i64 = year.parse().ok().filter(|_| year.len() >= 4)?;
    let near = format!("{:04}{rest}", year.rem_euclid(400));
    let moment = match logical {
        Logical::Date => near.parse::<NaiveDate>().ok()?.into(),
        Logical::Timestamp(_) => near.parse::<DateTime<FixedOffset>>().ok()?.naive_utc(),
        _ => near.parse::<NaiveDateTime>().ok()?,
    };
    let seconds = year
        .div_euclid(400)
        .checked_mul(CYCLE_SECONDS)?
        .checked_add(moment.and_utc().timestamp())?;
    match logical {
        Logical::Date => {
            Some(seconds / SECONDS_PER_DAY).filter(|days| i32::try_from(*days).is_ok())
        }
        Logical::Timestamp(unit) | Logical::LocalTimestamp(unit) => {
            in_unit(unit, seconds, moment.nanosecond())
        }
        _ => None,
    }
}

fn in_unit(unit: Unit, seconds: i64, nanos: u32) -> Option<i64> {
    let nanos = i64::from(nanos);
    let step = NANOS_PER_SECOND / unit.per_second();
    let exact = i128::from(seconds) * i128::from(unit.per_second()) + i128::from(nanos / step);
    (nanos % step == 0 && nanos < NANOS_PER_SECOND).then(|| exact.try_into().ok())?
}
