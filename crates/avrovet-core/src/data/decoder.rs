//! From bytes of any framing to JSON lines.

use std::io::{Read, Write};

use super::blocks::BlockDecoder;
use super::container::{Container, MAGIC, OBSOLETE_MAGIC};
use super::framing::{Framing, RecordPart, SchemaId};
use super::layout::Piece;
use super::messages::{Decoded, DecoderSettings, MessageDecoder};
use super::plan::Plan;
use crate::error::{Error, Result};
use crate::limits;
use crate::schema::Schema;
use crate::source::Source;
use crate::value::JsonStyle;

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
    settings: DecoderSettings<'a>,
    threads: usize,
}

impl<'a> Decoder<'a> {
    /// A decoder for container files, which carry their own schema.
    pub fn new() -> Self {
        Self::default()
    }

    /// The schema that wrote the data. A container's own comes first, and so does one that is looked up.
    pub fn writer(mut self, schema: &Schema) -> Self {
        self.settings.writer = Some(schema.clone());
        self
    }

    /// A schema to resolve the data into, as Java's reader does.
    pub fn reader(mut self, schema: &Schema) -> Self {
        self.settings.reader = Some(schema.clone());
        self
    }

    /// The kind of JSON to write.
    pub fn style(mut self, style: JsonStyle) -> Self {
        self.settings.style = style;
        self
    }

    /// What surrounds the data.
    pub fn framing(mut self, framing: Framing) -> Self {
        self.settings.framing = framing;
        self
    }

    /// Whether more messages may follow the first, back to back.
    pub fn sequence(mut self, is_sequence: bool) -> Self {
        self.settings.is_sequence = is_sequence;
        self
    }

    /// How many threads may decode a container's blocks. The output does not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Whether the messages are the keys or the values of Kafka records, whose headers tell of each.
    pub fn part(mut self, part: RecordPart) -> Self {
        self.settings.part = part;
        self
    }

    /// Where to get the schema of a message that has an id. It is asked once for each.
    pub fn lookup(
        mut self,
        lookup: impl FnMut(SchemaId) -> std::result::Result<Schema, String> + 'a,
    ) -> Self {
        self.settings.lookup = Some(Box::new(lookup));
        self
    }

    /// Whether these first bytes are those of a container file.
    pub fn is_container(start: &[u8]) -> bool {
        start.starts_with(MAGIC) || start.starts_with(OBSOLETE_MAGIC)
    }

    /// The schema in the header of the container file `name`. Only the header is read.
    ///
    /// # Errors
    /// If the input is no container, or its header is damaged.
    pub fn container_schema(name: &str, input: impl Read) -> Result<Source> {
        Ok(Source::generated(name, Container::open(input)?.schema))
    }

    /// Streams a container, and reads any other input whole. Lines before a fault are still written.
    ///
    /// # Errors
    /// If the bytes do not decode. The message gives the offset, the field and the likely cause.
    pub fn decode(self, mut input: impl Read, mut out: impl Write) -> Result<Decoded> {
        let mut bytes = read_up_to(&mut input, MAGIC.len())?;
        if bytes.is_empty() && self.settings.writer.is_none() {
            return Err(Error::data("this is empty, so there is nothing to decode"));
        }
        if self.settings.framing == Framing::Container
            || (self.settings.framing == Framing::Auto && Self::is_container(&bytes))
        {
            return self.container(Container::open(bytes.as_slice().chain(input))?, &mut out);
        }
        bytes.extend(read_up_to(&mut input, limits::TEXT_BYTES)?);
        self.for_messages().decode(&bytes, out)
    }

    /// A decoder with these settings that can be kept and used for many messages.
    pub fn for_messages(self) -> MessageDecoder<'a> {
        MessageDecoder::new(self.settings)
    }

    /// Which bytes of a message, or of a sequence of them, belong to which field. Empty for a container.
    ///
    /// # Errors
    /// If there is no schema for the message.
    pub fn layout(self, message: &[u8]) -> Result<Vec<Piece>> {
        if Self::is_container(message) && self.settings.framing != Framing::Bare {
            return Ok(Vec::new());
        }
        self.for_messages().layout(message)
    }

    fn container(
        &self,
        mut container: Container<impl Read>,
        out: &mut dyn Write,
    ) -> Result<Decoded> {
        let writer = container.writer()?;
        let mut plan =
            Plan::new(&writer, self.settings.reader.as_ref(), self.settings.style.into())?;
        let job = BlockDecoder {
            root: plan.root()?,
            program: &plan.program,
            root_name: writer.root().short_name(),
            codec: container.codec()?,
        };
        let records = job.run(&mut container, self.threads, out)?;
        let mut warnings = plan.program.take_warnings();
        warnings.extend(container.hidden_from_java().map(|(_, problem)| problem));
        Ok(Decoded {
            records,
            framing: Framing::Container,
            schema_id: None,
            schema_ids: Vec::new(),
            warnings,
            reading: format!("a container file with the codec {}", job.codec),
        })
    }
}

impl std::fmt::Debug for Decoder<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Decoder")
            .field("writer", &self.settings.writer)
            .field("reader", &self.settings.reader)
            .finish_non_exhaustive()
    }
}

fn read_up_to(input: &mut impl Read, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
