//! From IDL to tokens. As in Java, the longest token wins.

use std::ops::Range;

use super::{Outcome, Reporter};
use crate::source::words::{clipped, is_unprintable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// A keyword or a name, which may have dots, dashes and backticks.
    Word,
    Text,
    Integer,
    Real,
    Punctuation,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) kind: TokenKind,
    pub(super) text: &'a str,
    pub(super) start: u32,
}

impl Token<'_> {
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.text.len()
    }

    /// A word without its backticks.
    pub(super) fn name(self) -> String {
        self.text.replace('`', "")
    }
}

pub(super) struct Lexed<'a> {
    /// The last one is the end.
    pub(super) tokens: Vec<Token<'a>>,
    /// Each doc comment, after the position of the token that it stands before.
    pub(super) docs: Vec<(usize, Token<'a>)>,
}

const WHITE_SPACE: [char; 5] = [' ', '\t', '\n', '\r', '\u{c}'];
const PUNCTUATION: &str = "(){}[]:;,@=.-?<>";
/// What old editors end a file with.
const END_OF_FILE: char = '\u{1a}';

pub(super) fn tokens<'a>(text: &'a str, reporter: &mut Reporter<'_>) -> Lexed<'a> {
    let mut lexed = Lexed { tokens: Vec::new(), docs: Vec::new() };
    let mut rest = text.trim_start_matches(WHITE_SPACE);
    while !rest.is_empty() && !rest.starts_with(END_OF_FILE) {
        let start = text.len() - rest.len();
        let token =
            |kind, length: usize| Token { kind, text: &rest[..length], start: start as u32 };
        let length = if let Some(length) = comment_length(rest) {
            if is_doc(&rest[..length], start, reporter) {
                lexed.docs.push((lexed.tokens.len(), token(TokenKind::Text, length)));
            }
            length
        } else if let Some((kind, length)) = next_token(rest) {
            lexed.tokens.push(token(kind, length));
            length
        } else {
            skip_stray(rest, start, reporter)
        };
        rest = rest[length..].trim_start_matches(WHITE_SPACE);
    }
    let end = text.len() - rest.len();
    if rest.trim_end().len() > 1 {
        reporter.needs_12(end..end + 1, "text after the character U+001A", "Remove that text.");
    }
    let end = text[..end].trim_end().len();
    lexed.tokens.push(Token { kind: TokenKind::End, text: "", start: end as u32 });
    lexed
}

pub(super) fn after_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    while let Some(length) = comment_length(rest) {
        rest = rest[length..].trim_start();
    }
    rest
}

fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find(['\n', '\r']).unwrap_or(text.len()));
    }
    let body = text.strip_prefix("/*")?;
    let first = body.chars().next()?.len_utf8();
    let closed = body[first..].find("*/").map(|end| 2 + first + end + 2);
    closed.or(text.starts_with("/**/").then_some(4))
}

fn is_doc(comment: &str, start: usize, reporter: &mut Reporter<'_>) -> bool {
    if comment.starts_with("/**/") && comment.len() > 4 {
        reporter.add(
            Outcome::ReadDifferently,
            start..start + 4,
            "Java Avro 1.12 takes all from this `/**/` to the next `*/` for one comment, and so does avrovet; 1.11 does not",
            "Remove the empty comment.",
        );
    }
    comment.starts_with("/**") && comment.len() > 4
}

fn next_token(text: &str) -> Option<(TokenKind, usize)> {
    if text.starts_with('"') {
        return Some((TokenKind::Text, text_length(text)));
    }
    let word = word_length(text);
    if word > 0 && !matches!(&text[..word], "NaN" | "Infinity") {
        return Some((TokenKind::Word, word));
    }
    match (integer_length(text), real_length(text)) {
        (0, 0) => text
            .starts_with(|first| PUNCTUATION.contains(first))
            .then_some((TokenKind::Punctuation, 1)),
        (integer, real) if integer >= real => Some((TokenKind::Integer, integer)),
        (_, real) => Some((TokenKind::Real, real)),
    }
}

/// Up to the closing quote, or else to the end of the line.
fn text_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return at,
            b'"' if !is_escaped => return at + 1,
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    text.len()
}

fn word_length(text: &str) -> usize {
    let mut length = part_length(text);
    while length > 0 && text[length..].starts_with(['.', '-']) {
        match part_length(&text[length + 1..]) {
            0 => break,
            part => length += 1 + part,
        }
    }
    length
}

fn part_length(text: &str) -> usize {
    let bare = text.strip_prefix('`').unwrap_or(text);
    if !bare.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first)) {
        return 0;
    }
    let length = bare.find(|next| !unicode_ident::is_xid_continue(next)).unwrap_or(bare.len());
    match (bare.len() < text.len(), bare[length..].starts_with('`')) {
        (false, _) => length,
        (true, true) => length + 2,
        (true, false) => 0,
    }
}

fn after_digits(text: &str, radix: u32) -> &str {
    text.trim_start_matches(|digit: char| digit.is_digit(radix))
}

pub(super) fn hexadecimal(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or(text.strip_prefix("0X"))
}

fn integer_length(text: &str) -> usize {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let rest = match hexadecimal(digits) {
        Some(digits) if after_digits(digits, 16).len() < digits.len() => after_digits(digits, 16),
        _ => after_digits(digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    if rest.len() == digits.len() {
        return 0;
    }
    text.len() - rest.strip_prefix(['l', 'L']).unwrap_or(rest).len()
}

fn real_length(text: &str) -> usize {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let rest = (unsigned.strip_prefix("NaN").or(unsigned.strip_prefix("Infinity")))
        .or_else(|| after_real(hexadecimal(unsigned)?, 16))
        .or_else(|| after_real(unsigned, 10));
    rest.map_or(0, |rest| text.len() - rest.len())
}

/// A decimal number needs a point, an exponent or a suffix, and a hexadecimal one an exponent.
fn after_real(text: &str, radix: u32) -> Option<&str> {
    let after_whole = after_digits(text, radix);
    let after_fraction =
        after_whole.strip_prefix('.').map_or(after_whole, |rest| after_digits(rest, radix));
    if matches!(&text[..text.len() - after_fraction.len()], "" | ".") {
        return None;
    }
    let marks = if radix == 16 { ['p', 'P'] } else { ['e', 'E'] };
    let exponent = after_fraction
        .strip_prefix(marks)
        .map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
    let rest = match exponent.filter(|digits| after_digits(digits, 10).len() < digits.len()) {
        Some(digits) => after_digits(digits, 10),
        None if radix == 16 => return None,
        None => after_fraction,
    };
    let rest = rest.strip_prefix(['f', 'F', 'd', 'D']).unwrap_or(rest);
    (rest.len() < after_whole.len()).then_some(rest)
}

/// Reports text that starts no token, and returns its length.
fn skip_stray(text: &str, start: usize, reporter: &mut Reporter<'_>) -> usize {
    if text.starts_with("/*") {
        reporter.add(
            Outcome::SkippedBy12,
            start..start + 2,
            "this comment is never closed",
            "End it with `*/`.",
        );
        return text.len();
    }
    // These start a token, and Java drops the character that does not go on with it too.
    let starts_a_token = ['/', '`', '+'];
    if text.starts_with(starts_a_token) {
        reporter.unreadable(
            start..start + 1,
            format!(
                "a stray {} stands here",
                if text.starts_with('`') { "backtick".into() } else { format!("`{}`", &text[..1]) }
            ),
            "Remove it. A comment starts with `//`, and backticks go on both sides of a name.",
        );
        return 1;
    }
    let is_stray = |at: usize| {
        let rest = &text[at..];
        !rest.starts_with(WHITE_SPACE)
            && !rest.starts_with(starts_a_token)
            && !rest.starts_with(END_OF_FILE)
            && next_token(rest).is_none()
    };
    let length =
        text.char_indices().map(|(at, _)| at).find(|at| !is_stray(*at)).unwrap_or(text.len());
    if !reporter.faults.is_full(Outcome::SkippedBy12) {
        let (what, action) = describe_stray(&text[..length]);
        let message = format!(
            "{what} no part of IDL: Java Avro 1.12 drops it and goes on, and 1.11 refuses the file"
        );
        reporter.add(Outcome::SkippedBy12, start..start + length, message, action);
    }
    length
}

fn describe_stray(stray: &str) -> (String, &'static str) {
    let first = stray.chars().next().unwrap_or_default();
    if first.is_whitespace()
        || is_unprintable(first)
        || matches!(first, '\u{200b}'..='\u{200f}' | '\u{feff}')
    {
        return (
            format!("the invisible character U+{:04X} is", first as u32),
            "Replace it with a plain space.",
        );
    }
    let action = match first {
        '\'' | '“' | '”' | '„' | '‘' | '’' => "Use straight double quotes: \".",
        '#' => "Start a comment with `//`.",
        _ => "Remove it.",
    };
    (format!("`{}` is", clipped(stray, 20)), action)
}
