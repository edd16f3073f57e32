//! From bytes of any framing to JSON lines.

use std::io::{Read, Write};

use foldhash::HashMap;

use super::blocks::Job;
use super::container::{Container, MAGIC, OBSOLETE_MAGIC};
use super::datum::{self, Fault, Problem};
use super::framing::{Frame, Framing, SchemaId};
use super::layout::{self, Piece};
use super::plan::{OpId, Plan};
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::schema::{Kind, Schema};
use crate::source::words::count;
use crate::source::{LimitPassed, Source};
use crate::value::JsonStyle;
use crate::value::binary::write_bytes;

type Lookup<'a> = Box<dyn FnMut(SchemaId) -> std::result::Result<Schema, String> + 'a>;

/// Turns Avro data into JSON, one line for each datum.
///
/// ```
/// use avrovet_core::{Decoder, JsonStyle, Schema, Source};
///
/// let writer = Schema::parse(&Source::new("note.avsc", r#"["null", "string"]"#))?;
/// let mut json = Vec::new();
/// Decoder::new().writer(&writer).style(JsonStyle::Plain).decode(&b"\x02\x04hi"[..], &mut json)?;
/// assert_eq!(json, b"\"hi\"\n");
/// # Ok::<(), avrovet_core::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Decoder<'a> {
    writer: Option<Schema>,
    reader: Option<Schema>,
    style: JsonStyle,
    framing: Framing,
    is_sequence: bool,
    threads: usize,
    lookup: Option<Lookup<'a>>,
    plans: HashMap<Option<SchemaId>, Prepared>,
}

struct Prepared {
    writer: Schema,
    fingerprint: std::cell::OnceCell<u64>,
    plan: Plan,
    root: OpId,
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
    /// What a consumer with the reader's schema would meet in this data, though it decodes.
    pub warnings: Vec<String>,
}

impl<'a> Decoder<'a> {
    /// A decoder for container files, which carry their own schema.
    pub fn new() -> Self {
        Self::default()
    }

    /// The schema that wrote the data. A container's own schema comes first.
    pub fn writer(self, schema: &Schema) -> Self {
        Self { writer: Some(schema.clone()), ..self }
    }

    /// A schema to resolve the data into, as Java's reader does.
    pub fn reader(self, schema: &Schema) -> Self {
        Self { reader: Some(schema.clone()), ..self }
    }

    /// The kind of JSON to write.
    pub fn style(self, style: JsonStyle) -> Self {
        Self { style, ..self }
    }

    /// What surrounds the data.
    pub fn framing(self, framing: Framing) -> Self {
        Self { framing, ..self }
    }

    /// Whether more messages may follow the first, back to back.
    pub fn sequence(self, is_sequence: bool) -> Self {
        Self { is_sequence, ..self }
    }

    /// How many threads may decode a container's blocks. The output does not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Where to get the schema of a Confluent-framed message when no writer is given. It is asked
    /// once for each id.
    pub fn lookup(
        self,
        lookup: impl FnMut(SchemaId) -> std::result::Result<Schema, String> + 'a,
    ) -> Self {
        Self { lookup: Some(Box::new(lookup)), ..self }
    }

    /// Whether these first bytes are those of a container file.
    pub fn is_container(start: &[u8]) -> bool {
        start.starts_with(MAGIC) || start.starts_with(OBSOLETE_MAGIC)
    }

    /// The schema in the header of the container file `name`. Only the header is read.
    ///
    /// # Errors
    /// If the input is no container, or its header is damaged.
    pub fn container_schema(name: &str, mut input: impl Read) -> Result<Source> {
        let magic = read_up_to(&mut input, MAGIC.len())?;
        Ok(Source::generated(name, open(&magic, input)?.schema))
    }

    /// Streams a container, and reads any other input whole. Lines before a fault are still written.
    ///
    /// # Errors
    /// If the bytes do not decode. The message gives the offset, the field and the likely cause.
    pub fn decode(mut self, mut input: impl Read, mut out: impl Write) -> Result<Decoded> {
        let mut bytes = read_up_to(&mut input, MAGIC.len())?;
        if self.framing == Framing::Container
            || (self.framing == Framing::Auto && Self::is_container(&bytes))
        {
            return self.container(open(&bytes, input)?, &mut out);
        }
        bytes.extend(read_up_to(&mut input, limits::TEXT_BYTES)?);
        LimitPassed::check(bytes.len(), limits::TEXT_BYTES, "bytes outside a container file")?;
        let frame = self.detect(&bytes)?;
        self.messages(frame, &bytes, &mut out).map_err(|error| self.with_hint(error, frame, &bytes))
    }

    fn messages(&mut self, mut frame: Frame, bytes: &[u8], out: &mut dyn Write) -> Result<Decoded> {
        let (mut offset, mut records) = (0, 0);
        loop {
            let mut line = Vec::new();
            let length = self.message(frame, bytes, offset, &mut line)?;
            line.push(b'\n');
            out.write_all(&line)?;
            (offset, records) = (offset + length, records + 1);
            if offset == bytes.len() {
                let schema_id = if let Frame::Confluent(id) = frame { Some(id) } else { None };
                let mut warnings: Vec<String> =
                    self.plans.values().flat_map(|prepared| prepared.plan.warnings()).collect();
                warnings.sort();
                warnings.dedup();
                return Ok(Decoded { records, framing: frame.framing(), schema_id, warnings });
            }
            if !self.is_sequence || length == 0 {
                let left = count(bytes.len() - offset, "trailing byte");
                let message = format!(
                    "byte {offset}: {left} after the datum; this may be the wrong schema, or several messages (`--sequence`)"
                );
                return Err(Error::data(message));
            }
            frame = expect_frame(frame.framing(), &bytes[offset..])
                .map_err(|error| error.at(format_args!("byte {offset}")))?;
        }
    }

    /// Which bytes of one message belong to which field. Empty for a container.
    ///
    /// # Errors
    /// If there is no schema for the message.
    pub fn layout(mut self, message: &[u8]) -> Result<Vec<Piece>> {
        if Self::is_container(message) && self.framing != Framing::Bare {
            return Ok(Vec::new());
        }
        let frame = self.detect(message)?;
        layout::pieces(&self.prepare(frame)?.writer, frame, message)
    }

    fn container(
        &self,
        mut container: Container<impl Read>,
        out: &mut dyn Write,
    ) -> Result<Decoded> {
        let writer =
            Schema::parse(&Source::generated("the container's schema", container.schema.as_str()))?;
        let mut plan = Plan::new(&writer, self.reader.as_ref(), self.style.into())?;
        let job = Job {
            root: plan.root()?,
            plan: &plan,
            root_name: writer.root().short_name(),
            codec: container.codec()?,
        };
        Ok(Decoded {
            records: job.run(&mut container, self.threads, out)?,
            framing: Framing::Container,
            schema_id: None,
            warnings: plan.warnings(),
        })
    }

    fn detect(&mut self, bytes: &[u8]) -> Result<Frame> {
        if self.framing != Framing::Auto {
            return expect_frame(self.framing, bytes);
        }
        let Some(frame) = Frame::sniff(bytes) else { return Ok(Frame::Bare) };
        let Some(writer) = &self.writer else { return Ok(frame) };
        let is_framed = match frame {
            Frame::SingleObject(fingerprint) => {
                fingerprint == writer.fingerprints().crc64() || !self.is_whole(Frame::Bare, bytes)
            }
            _ => !self.is_whole(Frame::Bare, bytes) && self.is_whole(frame, bytes),
        };
        Ok(if is_framed { frame } else { Frame::Bare })
    }

    /// Whether the writer's schema alone accounts for all the bytes.
    fn is_whole(&self, frame: Frame, bytes: &[u8]) -> bool {
        let mut trial = Decoder {
            writer: self.writer.clone(),
            is_sequence: self.is_sequence,
            ..Decoder::default()
        };
        trial.messages(frame, bytes, &mut std::io::sink()).is_ok()
    }

    fn with_hint(&self, error: Error, frame: Frame, bytes: &[u8]) -> Error {
        let other = Frame::sniff(bytes).filter(|_| {
            frame == Frame::Bare && matches!(error.kind(), ErrorKind::Data | ErrorKind::Limit)
        });
        let hint = match other {
            Some(other) if self.is_whole(other, bytes) => format!(
                "A frame was left on: the bytes decode as {other} (`--framing {}`)",
                other.framing()
            ),
            Some(other @ Frame::Confluent(SchemaId::Number(1..0x100_0000))) => {
                format!(
                    "The bytes also start like {other}, but do not decode as one: check that this is that schema, or try `--framing confluent`"
                )
            }
            _ => return error,
        };
        Error::new(error.kind(), format!("{error}. {hint}"))
    }

    fn prepare(&mut self, frame: Frame) -> Result<&Prepared> {
        let id = match frame {
            Frame::Confluent(id) if self.writer.is_none() => Some(id),
            _ => None,
        };
        if !self.plans.contains_key(&id) {
            let writer = match (&self.writer, id, &mut self.lookup) {
                (Some(writer), ..) => writer.clone(),
                (_, Some(id), Some(lookup)) => lookup(id).map_err(Error::usage)?,
                _ => {
                    return Err(Error::usage(format!(
                        "this is no container file, and {frame} does not carry its schema; give the writer's with `--schema`"
                    )));
                }
            };
            let mut plan = Plan::new(&writer, self.reader.as_ref(), self.style.into())?;
            self.plans.insert(
                id,
                Prepared {
                    root: plan.root()?,
                    plan,
                    writer,
                    fingerprint: std::cell::OnceCell::new(),
                },
            );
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
        let Prepared { writer, fingerprint, plan, root } = self.prepare(frame)?;
        if let Frame::SingleObject(found) = frame
            && let expected = *fingerprint.get_or_init(|| writer.fingerprints().crc64())
            && found != expected
        {
            return Err(Error::data(format!(
                "byte {start}: the message has the fingerprint {found:016x}, but the schema has {expected:016x}; this is the wrong schema"
            )));
        }
        let body_start = start + frame.bytes().len();
        let (mut body, mut sized) = (&bytes[body_start..], Vec::new());
        // Confluent's serializer writes top-level bytes as they are, with no length in front.
        let is_raw = matches!(frame, Frame::Confluent(_)) && writer.root().is(Kind::Bytes);
        if is_raw {
            write_bytes(&mut sized, body);
            body = &sized;
        }
        match datum::decode(plan, *root, body, line) {
            Ok(length) => Ok(if is_raw { bytes.len() } else { body_start + length } - start),
            Err(fault) => Err(describe_fault(
                &fault,
                writer.root().short_name(),
                "this may be the wrong schema",
            )
            .at(format_args!("byte {}", body_start + fault.offset))),
        }
    }
}

impl std::fmt::Debug for Decoder<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Decoder")
            .field("writer", &self.writer)
            .field("reader", &self.reader)
            .finish_non_exhaustive()
    }
}

fn read_up_to(input: &mut impl Read, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn open<R: Read>(magic: &[u8], rest: R) -> Result<Container<R>> {
    match magic {
        MAGIC => Container::open(rest),
        OBSOLETE_MAGIC => Err(Error::data(
            "this container is in the obsolete format of Avro 1.2; rewrite it with Java's `DataFileReader12`",
        )),
        _ => Err(Error::data(
            "byte 0: this is no container file, which starts with `Obj` and the byte 01",
        )),
    }
}

fn expect_frame(framing: Framing, bytes: &[u8]) -> Result<Frame> {
    let frame = if framing == Framing::Bare { Some(Frame::Bare) } else { Frame::sniff(bytes) };
    frame.filter(|frame| frame.framing() == framing).ok_or_else(|| {
        Error::data(match framing {
            Framing::Confluent => {
                "there is no Confluent frame, which is 00 and a 4-byte id, or 01 and a 16-byte GUID"
            }
            _ => "there is no single-object frame, which is c3 01 and an 8-byte fingerprint",
        })
    })
}

/// `suspect` is the likely cause of bytes that make no sense.
pub(super) fn describe_fault(fault: &Fault, root_name: &str, suspect: &str) -> Error {
    let (kind, cause) = match fault.problem {
        Problem::Truncated(_) => {
            (ErrorKind::Data, format!("; the data is truncated, or {suspect}"))
        }
        Problem::Invalid(_) => (ErrorKind::Data, format!("; {suspect}")),
        Problem::Unreadable(_) => {
            (ErrorKind::Data, "; a consumer with this reader schema would throw here".into())
        }
        Problem::Limit(_) => (ErrorKind::Limit, String::new()),
    };
    Error::new(kind, format!("in `{root_name}{}`: {}{cause}", fault.path(), fault.problem))
}
