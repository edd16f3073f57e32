//! Numbers and strings, which IDL writes as Java does, as JSON.

use std::fmt::Write;

use super::lexer::{Token, hexadecimal};
use super::{Outcome, Reporter};
use crate::source::words::clipped;

/// Zero, with a fault, if it is no `long`.
pub(super) fn integer(token: Token<'_>, reporter: &mut Reporter<'_>) -> i64 {
    let plain = token.text.trim_end_matches(['l', 'L']);
    let digits = plain.trim_start_matches('-');
    let (radix, digits) = match hexadecimal(digits) {
        Some(digits) => (16, digits),
        None => (if digits.starts_with('0') { 8 } else { 10 }, digits),
    };
    let sign = if plain.starts_with('-') { "-" } else { "" };
    let Ok(value) = i64::from_str_radix(&format!("{sign}{digits}"), radix) else {
        let message = format!("{} does not fit in a `long`", clipped(token.text, 30));
        reporter.unreadable(
            token.range(),
            message,
            "Use a smaller number, or add `.0` for a `double`.",
        );
        return 0;
    };
    match token.text.parse::<i64>() {
        Ok(decimal) if decimal == value => {}
        Ok(decimal) => reporter.add(
            Outcome::ReadDifferently,
            token.range(),
            format!("Java Avro 1.12 reads {} as the octal for {value}, and so does avrovet; 1.11 reads {decimal}", token.text),
            "Write the number without a leading zero.",
        ),
        Err(_) => reporter.needs_12(token.range(), "a number with `0x` or `L`", format!("Write {value}.")),
    }
    value
}

/// JSON has no NaN or infinity, so Java writes those as text.
pub(super) fn real(token: Token<'_>, reporter: &mut Reporter<'_>) -> String {
    if token.text.starts_with('+') {
        reporter.needs_12(token.range(), "a plus sign", "Remove it.");
    }
    let unsigned = token.text.trim_start_matches(['+', '-']).trim_end_matches(['f', 'F', 'd', 'D']);
    let size = hexadecimal(unsigned)
        .map_or_else(|| unsigned.parse().unwrap_or(f64::NAN), hexadecimal_real);
    let value = if token.text.starts_with('-') { -size } else { size };
    match value {
        _ if value.is_nan() => "\"NaN\"".into(),
        f64::INFINITY => "\"Infinity\"".into(),
        f64::NEG_INFINITY => "\"-Infinity\"".into(),
        _ => format!("{value:?}"),
    }
}

fn hexadecimal_real(text: &str) -> f64 {
    let (mantissa, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let fraction = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let digits = mantissa.chars().filter_map(|digit| digit.to_digit(16));
    let whole = digits.fold(0.0, |value, digit| value * 16.0 + f64::from(digit));
    whole * (exponent.parse().unwrap_or(0.0) - 4.0 * fraction as f64).exp2()
}

/// `\u` escapes stay as they are, so that half of a surrogate pair is still seen.
pub(super) fn text(token: Token<'_>, reporter: &mut Reporter<'_>) -> String {
    let mut json = String::from('"');
    let mut rest = &token.text[1..];
    while rest != "\"" {
        let at = token.range().end - rest.len();
        let Some(character) = rest.chars().next() else {
            let action = "Add the closing quote, or write `\\n` for a line break.";
            reporter.unreadable(token.range(), "this string is not closed on its line", action);
            break;
        };
        let length = match character {
            '\\' => escape(rest, &mut json).unwrap_or_else(|| {
                reporter.unreadable(
                    at..at + 1,
                    "this backslash starts no escape that IDL has",
                    "Write `\\\\` for a backslash.",
                );
                1
            }),
            '\t' | '\u{8}' | '\u{c}' => {
                let message = "Java Avro 1.12 takes no raw tab, backspace or form feed in a string; 1.11 does";
                reporter.add(Outcome::RefusedBy12, at..at + 1, message, "Escape it, as `\\t`.");
                push_unit(&mut json, character as u32)
            }
            '\0'..' ' => push_unit(&mut json, character as u32),
            _ => {
                json.push(character);
                character.len_utf8()
            }
        };
        // The older compiler turns these into their characters before it looks for the string's end.
        if ["\\u000a", "\\u000d", "\\u0022"]
            .iter()
            .any(|unit| unit.eq_ignore_ascii_case(&rest[..length]))
        {
            reporter.needs_12(at..at + length, "this escape", "Write `\\n`, `\\r` or `\\\"`.");
        }
        rest = &rest[length..];
    }
    json + "\""
}

/// Returns the one byte that a control character takes.
fn push_unit(json: &mut String, unit: u32) -> usize {
    _ = write!(json, "\\u{unit:04x}");
    1
}

/// Returns the length of the escape that `text` starts with.
fn escape(text: &str, json: &mut String) -> Option<usize> {
    let length = match text.as_bytes().get(1)? {
        b'n' | b'r' | b'b' | b'f' | b't' | b'\\' | b'"' => 2,
        b'u' if text.get(2..6)?.bytes().all(|digit| digit.is_ascii_hexdigit()) => 6,
        b'\'' => {
            json.push('\'');
            return Some(2);
        }
        first @ b'0'..=b'7' => {
            let most = if *first <= b'3' { 3 } else { 2 };
            let digits = text[1..]
                .bytes()
                .take(most)
                .take_while(|digit| (b'0'..=b'7').contains(digit))
                .count();
            push_unit(json, u32::from_str_radix(&text[1..=digits], 8).ok()?);
            return Some(1 + digits);
        }
        _ => return None,
    };
    json.push_str(&text[..length]);
    Some(length)
}
