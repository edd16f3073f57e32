//! From a file's bytes to text.

use std::io::Read;

use avrovet_core::{Decoder, Schema, Source, limits};
use encoding_rs::{DecoderResult, Encoding, UTF_8};

use crate::error::{Error, Result};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A file's content.
#[derive(Clone, Debug)]
pub enum Raw {
    /// All of it.
    Bytes(Vec<u8>),
    /// Of a container, which can be huge, only the schema is kept.
    Container(Source),
    /// A text that is at hand. Its findings may point into a larger one, as for a part of an editor.
    Text(Source),
}

impl Raw {
    /// Reads the file `name`. `size` may be too low, as for a pipe.
    ///
    /// # Errors
    /// If reading fails, or the text is past the limit.
    pub fn read(mut input: impl Read, size: u64, name: &str) -> Result<Self> {
        // Enough to tell a container by, and all of an ordinary file.
        let head = size.clamp(4, 1 << 16);
        let mut bytes = Vec::with_capacity(head as usize);
        let cannot_read = |cause| Error::unreadable(name, cause);
        input.by_ref().take(head).read_to_end(&mut bytes).map_err(cannot_read)?;
        if Decoder::is_container(&bytes) {
            let schema = Decoder::container_schema(name, bytes.chain(input));
            return Ok(Self::Container(schema.map_err(|error| error.at(name))?));
        }
        let limit = limits::TEXT_BYTES as u64;
        if size <= limit {
            bytes.reserve_exact((size as usize).saturating_sub(bytes.len()));
            input.take(limit).read_to_end(&mut bytes).map_err(cannot_read)?;
        }
        if size.max(bytes.len() as u64) > limit {
            return Err(Error::TooLarge { file: name.into(), mebibytes: limit >> 20 });
        }
        Ok(Self::Bytes(bytes))
    }

    /// For a file that is no schema.
    ///
    /// # Errors
    /// If it is no text.
    pub fn into_text(self, name: &str) -> Result<String> {
        let bytes = match self {
            Self::Bytes(bytes) => bytes,
            Self::Container(_) => return Err(Error::NotText(name.into())),
            Self::Text(source) => return Ok(source.text().into()),
        };
        decode(bytes, name).map(without_mark).map_err(|marked| {
            let fault = Schema::parse(&marked).err();
            let line = fault.and_then(|fault| fault.findings().first()?.location().line());
            Error::NotUtf8 { file: name.into(), line: line.unwrap_or(1) }
        })
    }

    /// Taken for JSON, whatever the file is called.
    pub fn into_source(self, name: &str) -> Source {
        match self {
            Self::Container(source) | Self::Text(source) => source,
            Self::Bytes(bytes) => decode(bytes, name)
                .map_or_else(|unreadable| unreadable, |text| Source::new(name, text)),
        }
    }
}

/// A byte order mark stays in the text. The error is the same text, marked where it stops being UTF-8.
fn decode(bytes: Vec<u8>, name: &str) -> std::result::Result<String, Source> {
    String::from_utf8(bytes).or_else(|other| transcode(other.as_bytes(), name))
}

fn transcode(bytes: &[u8], name: &str) -> std::result::Result<String, Source> {
    let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut text = String::with_capacity(2 * bytes.len() + 4);
    if decoder.decode_to_string_without_replacement(bytes, &mut text, true).0
        == DecoderResult::InputEmpty
    {
        return Ok(text);
    }
    let at = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text).len();
    Err(Source::unreadable(
        name,
        encoding.decode(bytes).0,
        at..at + 3,
        "this is not UTF-8 text",
        "Save the file as UTF-8.",
    ))
}

fn without_mark(text: String) -> String {
    if text.starts_with(BYTE_ORDER_MARK) {
        text.trim_start_matches(BYTE_ORDER_MARK).into()
    } else {
        text
    }
}
