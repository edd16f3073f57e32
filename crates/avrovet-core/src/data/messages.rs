//! From messages, bare or framed, to JSON lines.

use std::cell::OnceCell;
use std::io::Write;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::datum;
use super::fault::describe_fault;
use super::framing::{Frame, Framing, SchemaId};
use super::layout::{Layout, Piece};
use super::plan::Plan;
use super::program::OpId;
use crate::error::{Error, ErrorKind, Result};
use crate::hint::{Hint, hinted};
use crate::limits;
use crate::schema::{Kind, Schema};
use crate::source::LimitPassed;
use crate::source::words::count;
use crate::value::JsonStyle;
use crate::value::binary::write_bytes;

type Lookup<'a> = Box<dyn FnMut(SchemaId) -> std::result::Result<Schema, String> + 'a>;

/// What a [`Decoder`](super::Decoder) has been told.
#[derive(Default)]
pub(super) struct DecoderSettings<'a> {
    pub(super) writer: Option<Schema>,
    pub(super) reader: Option<Schema>,
    pub(super) style: JsonStyle,
    pub(super) framing: Framing,
    pub(super) is_sequence: bool,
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
    settings: DecoderSettings<'a>,
    /// Under `None` for the writer's schema that was given.
    plans: HashMap<Option<SchemaId>, Prepared>,
    /// One without a reader, to try which framing accounts for all the bytes.
    trial: Option<Box<MessageDecoder<'a>>>,
    line: Vec<u8>,
}

/// What the input turned out to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decoded {
    /// The lines that were written.
    pub records: u64,
    /// Never [`Framing::Auto`].
    pub framing: Framing,
    /// Of the last Confluent-framed message.
    pub schema_id: Option<SchemaId>,
    /// Of all Confluent-framed messages, each once, in the order in which they came.
    pub schema_ids: Vec<SchemaId>,
    /// What a consumer with the reader's schema would meet in this data, though it decodes.
    pub warnings: Vec<String>,
}

struct Prepared {
    writer: Schema,
    fingerprint: OnceCell<u64>,
    plan: Plan,
    root: OpId,
}

impl Prepared {
    fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| self.writer.fingerprints().crc64())
    }
}

impl<'a> MessageDecoder<'a> {
    pub(super) fn new(settings: DecoderSettings<'a>) -> Self {
        Self { settings, plans: HashMap::default(), trial: None, line: Vec::new() }
    }

    /// Writes the message as one line of JSON, or a sequence as one line for each. After an error
    /// the decoder is ready for the next message.
    ///
    /// # Errors
    /// If the bytes do not decode. The message gives the offset, the field and the likely cause.
    pub fn decode(&mut self, message: &[u8], mut out: impl Write) -> Result<Decoded> {
        LimitPassed::check(message.len(), limits::TEXT_BYTES, "bytes outside a container file")?;
        let frame = self.detect(message)?;
        let decoded = self.messages(frame, message, &mut out);
        let mut warnings: Vec<String> = self
            .plans
            .values()
            .flat_map(|prepared| prepared.plan.program.take_warnings())
            .collect();
        warnings.sort();
        warnings.dedup();
        match decoded {
            Ok(decoded) => Ok(Decoded { warnings, ..decoded }),
            Err(error) => Err(self.with_framing_hint(error, frame, message)),
        }
    }

    pub(super) fn layout(&mut self, message: &[u8]) -> Result<Vec<Piece>> {
        let mut frame = self.detect(message)?;
        let mut layout = Layout::new(message);
        while layout.add_message(&self.prepare(frame)?.writer, frame)? && self.settings.is_sequence
        {
            let Ok(next) = Frame::expect(frame.framing(), layout.rest()) else { break };
            frame = next;
        }
        Ok(layout.finish())
    }

    fn messages(&mut self, mut frame: Frame, bytes: &[u8], out: &mut dyn Write) -> Result<Decoded> {
        let mut offset = 0;
        let mut records = 0;
        let mut schema_ids = IndexSet::<_, RandomState>::default();
        loop {
            let mut line = std::mem::take(&mut self.line);
            line.clear();
            let length = self.message(frame, bytes, offset, &mut line)?;
            line.push(b'\n');
            out.write_all(&line)?;
            self.line = line;
            offset += length;
            records += 1;
            let schema_id = if let Frame::Confluent(id) = frame { Some(id) } else { None };
            schema_ids.extend(schema_id);
            if offset == bytes.len() {
                return Ok(Decoded {
                    records,
                    framing: frame.framing(),
                    schema_id,
                    schema_ids: schema_ids.into_iter().collect(),
                    warnings: Vec::new(),
                });
            }
            if !self.settings.is_sequence || length == 0 {
                let left = count(bytes.len() - offset, "trailing byte");
                let problem = format!(
                    "byte {offset}: {left} after the datum; this may be the wrong schema, or several messages ("
                );
                return Err(Error::data(hinted(problem, Hint::Sequence) + ")"));
            }
            frame = Frame::expect(frame.framing(), &bytes[offset..])
                .map_err(|error| error.at(format_args!("byte {offset}")))?;
        }
    }

    fn detect(&mut self, bytes: &[u8]) -> Result<Frame> {
        if self.settings.framing != Framing::Auto {
            return Frame::expect(self.settings.framing, bytes);
        }
        let Some(frame) = Frame::sniff(bytes) else { return Ok(Frame::Bare) };
        if self.settings.writer.is_none() {
            return Ok(frame);
        }
        let is_framed = match frame {
            Frame::SingleObject(fingerprint) => {
                fingerprint == self.prepare(frame)?.fingerprint()
                    || !self.is_whole(Frame::Bare, bytes)
            }
            _ => !self.is_whole(Frame::Bare, bytes) && self.is_whole(frame, bytes),
        };
        Ok(if is_framed { frame } else { Frame::Bare })
    }

    /// Whether the writer's schema alone accounts for all the bytes.
    fn is_whole(&mut self, frame: Frame, bytes: &[u8]) -> bool {
        let trial = self.trial.get_or_insert_with(|| {
            Box::new(Self::new(DecoderSettings {
                writer: self.settings.writer.clone(),
                is_sequence: self.settings.is_sequence,
                ..DecoderSettings::default()
            }))
        });
        trial.messages(frame, bytes, &mut std::io::sink()).is_ok()
    }

    fn with_framing_hint(&mut self, error: Error, frame: Frame, bytes: &[u8]) -> Error {
        if frame != Frame::Bare || !matches!(error.kind(), ErrorKind::Data | ErrorKind::Limit) {
            return error;
        }
        let Some(other) = Frame::sniff(bytes) else { return error };
        let hint = Hint::Framing(other.framing());
        if self.is_whole(other, bytes) {
            return error.followed_by(
                hinted(format!(". A frame was left on: the bytes decode as {other} ("), hint) + ")",
            );
        }
        if matches!(other, Frame::Confluent(SchemaId::Number(1..0x100_0000))) {
            let doubt = format!(
                ". The bytes also start like {other}, but do not decode as one: check that this is that schema, or try "
            );
            return error.followed_by(hinted(doubt, hint));
        }
        error
    }

    fn prepare(&mut self, frame: Frame) -> Result<&Prepared> {
        let DecoderSettings { writer, reader, style, lookup, .. } = &mut self.settings;
        let id = match frame {
            Frame::Confluent(id) if writer.is_none() => Some(id),
            _ => None,
        };
        if let std::collections::hash_map::Entry::Vacant(e) = self.plans.entry(id) {
            let writer = match (writer, id, lookup) {
                (Some(writer), ..) => writer.clone(),
                (_, Some(id), Some(lookup)) => lookup(id).map_err(Error::usage)?,
                _ => {
                    let problem = format!(
                        "this is no container file, and {frame} does not carry its schema; "
                    );
                    return Err(Error::usage(hinted(problem, Hint::GiveWriterSchema)));
                }
            };
            let mut plan = Plan::new(&writer, reader.as_ref(), (*style).into())?;
            let root = plan.root()?;
            e.insert(Prepared { root, plan, writer, fingerprint: OnceCell::new() });
        }
        Ok(&self.plans[&id])
    }

    /// Returns the bytes that the message at `start` took.
    fn message(
        &mut self,
        frame: Frame,
        bytes: &[u8],
        start: usize,
        line: &mut Vec<u8>,
    ) -> Result<usize> {
        let prepared = self.prepare(frame)?;
        if let Frame::SingleObject(found) = frame
            && let expected = prepared.fingerprint()
            && found != expected
        {
            return Err(Error::data(format!(
                "byte {start}: the message has the fingerprint {found:016x}, but the schema has {expected:016x}; this is the wrong schema"
            )));
        }
        let root = prepared.writer.root();
        let body_start = start + frame.bytes().len();
        let mut body = &bytes[body_start..];
        let mut sized = Vec::new();
        // Confluent's serializer writes top-level bytes as they are, with no length in front.
        let is_raw = matches!(frame, Frame::Confluent(_)) && root.is(Kind::Bytes);
        if is_raw {
            write_bytes(&mut sized, body);
            body = &sized;
        }
        match datum::decode(&prepared.plan.program, prepared.root, body, line) {
            Ok(length) => Ok(if is_raw { bytes.len() } else { body_start + length } - start),
            Err(fault) => {
                Err(describe_fault(&fault, root.short_name(), "this may be the wrong schema")
                    .at(format_args!("byte {}", body_start + fault.offset)))
            }
        }
    }
}

impl std::fmt::Debug for MessageDecoder<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("MessageDecoder")
            .field("writer", &self.settings.writer)
            .finish_non_exhaustive()
    }
}
