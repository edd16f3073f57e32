//! From messages, bare or framed, to JSON lines.

use std::cell::OnceCell;
use std::io::Write;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::datum;
use super::fault::describe_fault;
use super::framing::{self, Frame, Framing, RecordPart, SchemaId};
use super::layout::{Layout, Piece};
use super::lookalikes;
use super::plan::Plan;
use super::program::OpId;
use crate::error::{Error, Result};
use crate::hint::{Hint, hinted};
use crate::limits;
use crate::schema::Schema;
use crate::source::LimitPassed;
use crate::source::words::count;
use crate::value::JsonStyle;

type Lookup<'a> = Box<dyn FnMut(SchemaId) -> std::result::Result<Schema, String> + 'a>;

/// What a [`Decoder`](super::Decoder) has been told.
#[derive(Default)]
pub(super) struct DecoderSettings<'a> {
    pub(super) writer: Option<Schema>,
    pub(super) reader: Option<Schema>,
    pub(super) style: JsonStyle,
    pub(super) framing: Framing,
    pub(super) is_sequence: bool,
    pub(super) part: RecordPart,
    pub(super) lookup: Option<Lookup<'a>>,
}

/// Decodes one message after another, and works out how to read each writer's schema only once.
///
/// ```
/// use avrovet_core::{Decoder, Framing, Schema, Source};
///
/// let writer = Schema::parse(&Source::new("id.avsc", r#""long""#))?;
/// let mut decoder = Decoder::new().writer(&writer).framing(Framing::Bare).for_messages();
/// let mut json = Vec::new();
/// for message in [[2], [4]] {
///     decoder.decode(&message, &mut json)?;
/// }
/// assert_eq!(json, b"1\n2\n");
/// # Ok::<(), avrovet_core::Error>(())
/// ```
pub struct MessageDecoder<'a> {
    pub(super) settings: DecoderSettings<'a>,
    /// What the lookup has answered.
    writers: HashMap<SchemaId, std::result::Result<Schema, String>>,
    /// Without an id for the writer's schema that was given.
    plans: HashMap<(Option<SchemaId>, Pass), Prepared>,
    /// The id that the writer's schema that was given stands for, once a message has named one.
    assumed_id: Option<SchemaId>,
    line: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pass {
    /// With the writer's schema alone, to see whether a framing accounts for all the bytes.
    Trial,
    Output,
}

/// What the input turned out to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decoded {
    /// The lines that were written.
    pub records: u64,
    /// Never [`Framing::Auto`].
    pub framing: Framing,
    /// Of the last message that has one.
    pub schema_id: Option<SchemaId>,
    /// Of all messages, each once, in the order in which they came.
    pub schema_ids: Vec<SchemaId>,
    /// What is doubtful about this data, or what a consumer would meet in it, though it decodes.
    pub warnings: Vec<String>,
    /// The framing in words, such as "a Confluent-framed message with schema id 7". For a sequence,
    /// that of its first message.
    pub reading: String,
}

pub(super) struct Prepared {
    writer: Schema,
    fingerprint: OnceCell<u64>,
    plan: Plan,
    root: OpId,
}

impl Prepared {
    pub(super) fn writer(&self) -> &Schema {
        &self.writer
    }

    pub(super) fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| self.writer.fingerprints().crc64())
    }

    /// Returns the bytes that the message at `start` took.
    fn decode(
        &self,
        frame: Frame,
        bytes: &[u8],
        start: usize,
        line: &mut Vec<u8>,
    ) -> Result<usize> {
        if let Frame::SingleObject(found) = frame
            && let expected = self.fingerprint()
            && found != expected
        {
            return Err(Error::data(format!(
                "byte {start}: the message has the fingerprint {found:016x}, but the schema has {expected:016x}; this is the wrong schema"
            )));
        }
        let body_start = start + frame.length();
        let at_body = |error: Error| error.at(format_args!("byte {body_start}"));
        let body = frame.body(&bytes[body_start..], &self.writer).map_err(at_body)?;
        let length =
            datum::decode(&self.plan.program, self.root, &body.bytes, line).map_err(|fault| {
                let name = self.writer.root().short_name();
                let error = describe_fault(&fault, name, "this may be the wrong schema");
                error.at(match body.packed_length {
                    Some(_) => format!("byte {} after decompression", fault.offset),
                    None => format!("byte {}", body_start + fault.offset),
                })
            })?;
        match body.packed_length {
            Some(_) if length < body.bytes.len() => Err(at_body(Error::data(format!(
                "{} after the datum, once it is decompressed; this may be the wrong schema",
                count(body.bytes.len() - length, "trailing byte")
            )))),
            packed_length => Ok(frame.length() + packed_length.unwrap_or(length)),
        }
    }
}

impl<'a> MessageDecoder<'a> {
    pub(super) fn new(settings: DecoderSettings<'a>) -> Self {
        Self {
            settings,
            writers: HashMap::default(),
            plans: HashMap::default(),
            assumed_id: None,
            line: Vec::new(),
        }
    }

    /// Writes the message as one line of JSON, or a sequence as one line for each. After an error
    /// the decoder is ready for the next message.
    ///
    /// # Errors
    /// If the bytes do not decode. The message gives the offset, the field and the likely cause.
    /// Also if no framing was set, and two fit.
    pub fn decode(&mut self, message: &[u8], out: impl Write) -> Result<Decoded> {
        self.decode_with_headers(message, &[], out)
    }

    /// Like [`Self::decode`], for a part of a Kafka record. One of its headers, given by name
    /// and value, may hold the schema's id.
    ///
    /// # Errors
    /// Those of [`Self::decode`].
    pub fn decode_with_headers(
        &mut self,
        message: &[u8],
        headers: &[(&str, &[u8])],
        mut out: impl Write,
    ) -> Result<Decoded> {
        LimitPassed::check(message.len(), limits::TEXT_BYTES, "bytes outside a container file")?;
        let part = self.settings.part;
        if let Some(problem) = framing::other_encoding(headers, part) {
            return Err(Error::data(problem));
        }
        let frame = Frame::in_headers(headers, part).map_or_else(|| self.detect(message), Ok);
        let frame = frame.map_err(|error| self.explained(error, None, message))?;
        self.expect_one_id(frame, message)?;
        let decoded = self.messages(frame, Pass::Output, message, &mut out);
        let outputs = self.plans.iter().filter(|((_, pass), _)| *pass == Pass::Output);
        let mut warnings: Vec<String> =
            outputs.flat_map(|(_, prepared)| prepared.plan.program.take_warnings()).collect();
        let mut decoded = decoded.map_err(|error| self.explained(error, Some(frame), message))?;
        warnings.sort();
        warnings.dedup();
        decoded.warnings.extend(self.doubts(frame, message));
        decoded.warnings.extend(warnings);
        Ok(decoded)
    }

    /// Each message of a sequence, or the one message, up to the first that its writer's schema does not fit.
    ///
    /// # Errors
    /// If no framing was set, and two fit.
    pub fn split<'b>(&mut self, bytes: &'b [u8]) -> Result<(Framing, Vec<&'b [u8]>)> {
        let frame = self.detect(bytes)?;
        let messages = self.frames(frame, bytes).into_iter().filter_map(|(_, message)| message);
        Ok((frame.framing(), messages.collect()))
    }

    /// Each with its message, but for a last one that does not decode.
    fn frames<'b>(&mut self, mut frame: Frame, bytes: &'b [u8]) -> Vec<(Frame, Option<&'b [u8]>)> {
        let mut frames = Vec::new();
        let mut rest = bytes;
        while let Some(after) = self.rest_after_first(frame, rest) {
            let length = rest.len() - after.len();
            frames.push((frame, Some(&rest[..length])));
            rest = &after[if frame == Frame::Bare { 0 } else { lookalikes::line_break(after) }..];
            match frame.next(rest) {
                Ok(next) if self.settings.is_sequence && length > 0 && !rest.is_empty() => {
                    frame = next
                }
                _ => return frames,
            }
        }
        frames.push((frame, None));
        frames
    }

    /// One schema cannot have written messages with two ids, and it is not known which are its own.
    pub(super) fn expect_one_id(&mut self, frame: Frame, bytes: &[u8]) -> Result<()> {
        let Some(first) = frame.schema_id().filter(|_| self.settings.lookup.is_none()) else {
            return Ok(());
        };
        let assumed = *self.assumed_id.get_or_insert(first);
        let later = if self.settings.is_sequence { self.frames(frame, bytes) } else { Vec::new() };
        let later = later.into_iter().filter_map(|(frame, _)| frame.schema_id());
        match [first].into_iter().chain(later).find(|id| *id != assumed) {
            Some(other) if self.settings.writer.is_some() => Err(Error::usage(hinted(
                format!(
                    "the messages name two schemas, by the ids {assumed} and {other}, but only one schema is given, so some records would be false; "
                ),
                Hint::LookUpWriters,
            ))),
            _ => Ok(()),
        }
    }

    pub(super) fn layout(&mut self, message: &[u8]) -> Result<Vec<Piece>> {
        let mut frame = self.detect(message)?;
        let mut layout = Layout::new(message);
        while layout.add_message(&self.prepare(frame)?.writer, frame)? && self.settings.is_sequence
        {
            if frame != Frame::Bare {
                layout.add_newline();
            }
            let Ok(next) = frame.next(layout.rest()) else { break };
            frame = next;
        }
        Ok(layout.finish())
    }

    fn messages(
        &mut self,
        mut frame: Frame,
        pass: Pass,
        bytes: &[u8],
        out: &mut dyn Write,
    ) -> Result<Decoded> {
        let reading = if pass == Pass::Output { frame.to_string() } else { String::new() };
        let mut offset = 0;
        let mut records = 0;
        let mut has_newline = false;
        let mut schema_ids = IndexSet::<_, RandomState>::default();
        loop {
            let mut line = std::mem::take(&mut self.line);
            line.clear();
            let length = self.prepare_for(frame, pass)?.decode(frame, bytes, offset, &mut line)?;
            line.push(b'\n');
            offset += length;
            // After a bare datum, that byte could as well be a number.
            if frame.length() > 0 || frame == Frame::BareLine {
                let newline = lookalikes::line_break(&bytes[offset..]);
                if frame == Frame::BareLine && newline == 0 {
                    return Err(Error::data(format!(
                        "byte {offset}: no newline follows the datum"
                    )));
                }
                if self.settings.is_sequence || offset + newline == bytes.len() {
                    has_newline |= newline > 0;
                    offset += newline;
                }
            }
            let rest = &bytes[offset..];
            if !rest.is_empty() && (!self.settings.is_sequence || length == 0) {
                // A record that leaves bytes over is likely false, unless they are known for what they are.
                if lookalikes::window(rest).is_some() {
                    out.write_all(&line)?;
                }
                return Err(trailing_bytes(rest).at(format_args!("byte {offset}")));
            }
            out.write_all(&line)?;
            self.line = line;
            records += 1;
            schema_ids.extend(frame.schema_id());
            if rest.is_empty() {
                let newline = has_newline.then(|| format!("left out {}", lookalikes::NEWLINE));
                return Ok(Decoded {
                    records,
                    framing: frame.framing(),
                    schema_id: frame.schema_id(),
                    schema_ids: schema_ids.into_iter().collect(),
                    warnings: newline.into_iter().collect(),
                    reading,
                });
            }
            frame = frame.next(rest).map_err(|error| error.at(format_args!("byte {offset}")))?;
        }
    }

    /// Whether the writer's schema alone accounts for all the bytes.
    pub(super) fn is_whole(&mut self, frame: Frame, bytes: &[u8]) -> bool {
        self.messages(frame, Pass::Trial, bytes, &mut std::io::sink()).is_ok()
    }

    /// The JSON of all that the writer's schema finds in the bytes.
    pub(super) fn as_written(&mut self, frame: Frame, bytes: &[u8]) -> Vec<u8> {
        let mut json = Vec::new();
        drop(self.messages(frame, Pass::Trial, bytes, &mut json));
        json
    }

    /// What follows the first message, if that decodes.
    pub(super) fn rest_after_first<'b>(
        &mut self,
        frame: Frame,
        bytes: &'b [u8],
    ) -> Option<&'b [u8]> {
        let prepared = self.prepare(frame).ok()?;
        bytes.get(prepared.decode(frame, bytes, 0, &mut Vec::new()).ok()?..)
    }

    pub(super) fn prepare(&mut self, frame: Frame) -> Result<&Prepared> {
        self.prepare_for(frame, Pass::Trial)
    }

    fn prepare_for(&mut self, frame: Frame, pass: Pass) -> Result<&Prepared> {
        let id = frame.schema_id().filter(|_| self.settings.lookup.is_some());
        if !self.plans.contains_key(&(id, pass)) {
            let writer = self.writer(frame, id)?;
            let mut plan = match pass {
                Pass::Trial => Plan::new(&writer, None, JsonStyle::Avro.into())?,
                Pass::Output => {
                    Plan::new(&writer, self.settings.reader.as_ref(), self.settings.style.into())?
                }
            };
            let root = plan.root()?;
            let prepared = Prepared { root, plan, writer, fingerprint: OnceCell::new() };
            self.plans.insert((id, pass), prepared);
        }
        Ok(&self.plans[&(id, pass)])
    }

    fn writer(&mut self, frame: Frame, id: Option<SchemaId>) -> Result<Schema> {
        match (&self.settings.writer, id, &mut self.settings.lookup) {
            (_, Some(id), Some(lookup)) => {
                self.writers.entry(id).or_insert_with(|| lookup(id)).clone().map_err(Error::usage)
            }
            (Some(writer), ..) => Ok(writer.clone()),
            _ => Err(Error::usage(hinted(
                format!("this is no container file, and {frame} does not carry its schema; "),
                Hint::GiveWriterSchema,
            ))),
        }
    }
}

fn trailing_bytes(rest: &[u8]) -> Error {
    let left = format!("{} after the datum", count(rest.len(), "trailing byte"));
    Error::data(match lookalikes::window(rest) {
        Some(window) => format!("{left}; {window}").into(),
        None if lookalikes::line_break(rest) == rest.len() => {
            format!("{left}; this may be {}, or the wrong schema", lookalikes::NEWLINE).into()
        }
        None => {
            let problem = format!("{left}; this may be the wrong schema, or several messages (");
            hinted(problem, Hint::Sequence) + ")"
        }
    })
}

impl std::fmt::Debug for MessageDecoder<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("MessageDecoder")
            .field("writer", &self.settings.writer)
            .finish_non_exhaustive()
    }
}
