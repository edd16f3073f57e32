//! Bytes as people paste them.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::error::{Error, Result};
use crate::source::words::count;

/// Reads hex digits, with any white space, `0x` or `\x` prefixes, commas and colons between bytes.
///
/// # Errors
/// If anything else is there, or half a byte.
pub fn bytes_from_hex(text: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let groups = text
        .split(|character: char| character.is_whitespace() || matches!(character, ',' | ':'))
        .flat_map(|group| group.split("\\x"));
    for group in
        groups.map(|group| group.strip_prefix("0x").or(group.strip_prefix("0X")).unwrap_or(group))
    {
        if let Some(stray) = group.chars().find(|character| !character.is_ascii_hexdigit()) {
            return Err(Error::usage(format!(
                "`{stray}`, after {} bytes, is no hex digit",
                bytes.len()
            )));
        }
        bytes.extend(hex::decode(group).map_err(|_| {
            Error::usage(format!(
                "there is an odd number of digits after {} bytes; each byte takes two",
                bytes.len()
            ))
        })?);
    }
    Ok(bytes)
}

/// Reads base64 in either alphabet, with or without padding and line breaks.
///
/// # Errors
/// If it is no base64.
pub fn bytes_from_base64(text: &str) -> Result<Vec<u8>> {
    let engine = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let standard = text.split_whitespace().collect::<String>().replace('-', "+").replace('_', "/");
    let is_stray =
        |character: &char| !character.is_ascii_alphanumeric() && !"+/=".contains(*character);
    if let Some((position, stray)) =
        standard.chars().enumerate().find(|(_, character)| is_stray(character))
    {
        return Err(Error::usage(format!(
            "`{stray}`, after {}, is no base64 character",
            count(position, "character")
        )));
    }
    let mut bytes = Vec::new();
    // Padding ends one message, and another may follow.
    for message in standard.split('=') {
        engine.decode_vec(message, &mut bytes).map_err(|_| {
            Error::usage("this base64 ends in the middle of a byte; check that it was copied whole")
        })?;
    }
    Ok(bytes)
}
