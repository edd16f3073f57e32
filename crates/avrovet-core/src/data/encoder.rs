//! From JSON lines to bytes.

use std::io::{BufRead, Read};
use std::ops::Range;
use std::sync::Arc;

use super::compression::Compression;
use super::container::{self, Sync};
use super::framing::{Frame, SchemaId};
use crate::error::{Error, Result};
use crate::limits;
use crate::schema::{Kind, Schema};
use crate::source::{Json, JsonError, LimitPassed, Position, Source};
use crate::value::{self, JsonStyle, binary};

/// What to put around encoded data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packaging {
    /// Nothing.
    #[default]
    Bare,
    /// Confluent's frame before each datum.
    Confluent(SchemaId),
    /// The schema's fingerprint before each datum.
    SingleObject,
    /// One container file around all of them.
    Container(Compression),
}

/// Turns JSON into Avro data, and so checks it against a schema.
///
/// ```
/// use avrovet_core::{Encoder, Schema, Source};
///
/// let schema = Schema::parse(&Source::new("id.avsc", r#""long""#))?;
/// let mut messages = Vec::new();
/// Encoder::new(&schema).encode("1\n-1\n".as_bytes(), |bytes| {
///     messages.push(bytes.to_vec());
///     Ok(())
/// })?;
/// assert_eq!(messages, [[2], [1]]);
/// # Ok::<(), avrovet_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Encoder {
    schema: Schema,
    style: JsonStyle,
    packaging: Packaging,
}

/// A container's block is closed once it holds this much.
const BLOCK_BYTES: usize = 64 << 10;

impl Encoder {
    /// An encoder of bare datums from Avro JSON.
    pub fn new(schema: &Schema) -> Self {
        Self { schema: schema.clone(), style: JsonStyle::Avro, packaging: Packaging::Bare }
    }

    /// The kind of JSON to read.
    pub fn style(self, style: JsonStyle) -> Self {
        Self { style, ..self }
    }

    /// What to put around the data.
    pub fn packaging(self, packaging: Packaging) -> Self {
        Self { packaging, ..self }
    }

    /// Reads UTF-8 JSON values, each starting on a line of its own, and returns how many there were.
    /// `emit` gets each message, or each part of a container file.
    ///
    /// # Errors
    /// At the first value that does not fit, naming its line and path.
    pub fn encode(
        &self,
        input: impl BufRead,
        mut emit: impl FnMut(&[u8]) -> std::io::Result<()>,
    ) -> Result<u64> {
        let mut values = Values { input, lines_read: 0 };
        let frame = match self.packaging {
            Packaging::Bare => Frame::Bare,
            Packaging::Confluent(id) => Frame::Confluent(id),
            Packaging::SingleObject => Frame::SingleObject(self.schema.fingerprints().crc64()),
            Packaging::Container(compression) => {
                return self.container(&mut values, compression, &mut emit);
            }
        };
        let mut records = 0;
        while let Some(value) = values.next()? {
            let mut message = frame.bytes();
            let start = message.len();
            self.datum(&value, &mut message)?;
            if matches!(frame, Frame::Confluent(_)) && self.schema.root().is(Kind::Bytes) {
                // Confluent's serializer writes top-level bytes with no length in front.
                message.drain(
                    start
                        ..start
                            + binary::read_long(&message[start..]).map_or(0, |(_, length)| length),
                );
            }
            emit(&message)?;
            records += 1;
        }
        Ok(records)
    }

    fn container(
        &self,
        values: &mut Values<impl BufRead>,
        compression: Compression,
        emit: &mut dyn FnMut(&[u8]) -> std::io::Result<()>,
    ) -> Result<u64> {
        // Any marker will do. One made from the schema keeps the output the same from run to run.
        let sync: Sync = self.schema.fingerprints().md5();
        let mut header = container::header(&self.schema.bundle(), compression, &sync);
        let mut total = 0;
        let mut has_ended = false;
        while !has_ended {
            let mut data = Vec::new();
            let mut records = 0;
            while data.len() + records < BLOCK_BYTES && !has_ended {
                let value = values.next()?;
                has_ended = value.is_none();
                records +=
                    value.map(|value| self.datum(&value, &mut data)).transpose()?.iter().count();
            }
            let block = if records > 0 {
                container::block(records, data, compression, &sync)?
            } else {
                Vec::new()
            };
            emit(&[std::mem::take(&mut header), block].concat())?;
            total += records as u64;
        }
        Ok(total)
    }

    fn datum(&self, value: &Value, out: &mut Vec<u8>) -> Result<()> {
        if let Some(escape) = value.json.unpaired_surrogates().next() {
            let text = value.json.root().whole_text();
            let message = format!(
                "`{}` is half of a surrogate pair, which UTF-8 cannot hold; write both halves, or the character itself",
                &text[escape.clone()]
            );
            return Err(located(Error::data(message), text, escape, value.first_line, ""));
        }
        let root = self.schema.root();
        value::encode(root, value.json.root(), self.style, out).map_err(|misfit| {
            let text = value.json.root().whole_text();
            // A default that stands in for a missing field lies in the schema's text.
            let bytes = if std::ptr::eq(misfit.node.whole_text(), text) {
                misfit.node.range()
            } else {
                0..0
            };
            let error = misfit.limit().map_or_else(|| Error::data(misfit.describe()), Error::from);
            let path = format!(", in `{}{}`", root.short_name(), misfit.path());
            located(error, text, bytes, value.first_line, &path)
        })
    }
}

struct Value {
    json: Json,
    first_line: usize,
}

struct Values<R> {
    input: R,
    lines_read: usize,
}

impl<R: BufRead> Values<R> {
    /// A value may go on over several lines, as a pretty-printer leaves it.
    fn next(&mut self) -> Result<Option<Value>> {
        let mut text = String::new();
        let mut first_line = self.lines_read + 1;
        let mut depth = 0;
        loop {
            let start = text.len();
            let mut bytes = Vec::new();
            let has_ended = self
                .input
                .by_ref()
                .take(limits::TEXT_BYTES as u64 + 1)
                .read_until(b'\n', &mut bytes)?
                == 0;
            self.lines_read += 1;
            let at_line = |error: Error| error.at(format_args!("line {}", self.lines_read));
            LimitPassed::check(start + bytes.len(), limits::TEXT_BYTES, "bytes in one text")
                .map_err(|limit| at_line(limit.into()))?;
            let line = str::from_utf8(&bytes)
                .map_err(|_| at_line(Error::data("the text is not UTF-8; save it as UTF-8")))?;
            text.push_str(line.trim_start_matches('\u{feff}'));
            depth += nesting_change(line);
            if text.trim().is_empty() || (start == 0 && text.trim_start().starts_with("//")) {
                if has_ended {
                    return Ok(None);
                }
                text = String::new();
                first_line = self.lines_read + 1;
                depth = 0;
            } else if depth <= 0 || has_ended {
                break;
            }
        }
        let text = Arc::new(text);
        match Json::parse(Arc::clone(&text)) {
            Ok(json) => Ok(Some(Value { json, first_line })),
            Err(JsonError::Limit(limit, offset)) => {
                Err(located(limit.into(), &text, offset..offset, first_line, ""))
            }
            Err(JsonError::Syntax(error)) => {
                let problem = Error::data(format!("{}. {}", error.message, error.action));
                Err(located(problem, &text, error.range, first_line, ""))
            }
        }
    }
}

/// Brackets opened minus brackets closed, outside strings.
fn nesting_change(line: &str) -> isize {
    let mut change = 0;
    let mut in_string = false;
    let mut bytes = line.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b'[' | b'{' if !in_string => change += 1,
            b']' | b'}' if !in_string => change -= 1,
            _ => {}
        }
    }
    change
}

/// `text` starts on `first_line` of the input. `path` follows the line and column in the message.
fn located(error: Error, text: &str, bytes: Range<usize>, first_line: usize, path: &str) -> Error {
    let source = Source::new("", text);
    let [start, end] = [bytes.start, bytes.end].map(|offset| {
        let Position { line, column } = source.position(offset);
        (first_line + line - 1, column)
    });
    error.at(format_args!("line {}, column {}{path}", start.0, start.1)).between(start..end)
}
