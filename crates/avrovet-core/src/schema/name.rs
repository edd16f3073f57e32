//! Names and namespaces.

use compact_str::CompactString;
use unicode_general_category::{GeneralCategory, get_general_category};

/// The namespace, empty for none, and the short name.
pub(crate) fn split(full_name: &str) -> (&str, &str) {
    full_name
        .bytes()
        .rposition(|byte| byte == b'.')
        .map_or(("", full_name), |dot| (&full_name[..dot], &full_name[dot + 1..]))
}

/// The full name that `name` stands for inside `namespace`.
pub(crate) fn qualify(name: &str, namespace: &str) -> CompactString {
    match if name.as_bytes().contains(&b'.') { split(name) } else { (namespace, name) } {
        ("", short) => short.into(),
        (namespace, short) => [namespace, ".", short].into_iter().collect(),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Legality {
    /// As the specification has it.
    Ascii,
    /// Letters of another script, which Java takes unless told to be strict.
    Unicode,
    Illegal,
}

pub(super) fn legality(name: &str) -> Legality {
    // Without an early exit, the test needs no branch for each byte.
    let is_word = name
        .bytes()
        .fold(true, |is_word, byte| is_word & (byte.is_ascii_alphanumeric() | (byte == b'_')));
    if is_word && name.bytes().next().is_some_and(|first| !first.is_ascii_digit()) {
        return Legality::Ascii;
    }
    let is_allowed = |(position, character): (usize, char)| {
        use GeneralCategory::*;
        // Java looks at UTF-16 units, so a letter that takes two is no letter.
        character.len_utf16() == 1
            && match get_general_category(character) {
                UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter
                | OtherLetter => true,
                DecimalNumber => position > 0,
                _ => character == '_',
            }
    };
    if !name.is_empty() && name.chars().enumerate().all(is_allowed) {
        Legality::Unicode
    } else {
        Legality::Illegal
    }
}
