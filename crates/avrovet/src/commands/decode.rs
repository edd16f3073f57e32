//! `decode`, of a file, a message or a topic.

use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::ops::ControlFlow;
use std::path::Path;

use avrovet_core::{
    Decoder, ErrorKind, Framing, RecordPart, Schema, bytes_from_base64, bytes_from_hex, limits,
};
use avrovet_project::{Event, Project, SchemaCache, Topic, Unread, WriterLookup, display_name};

use super::streams::{STDIN, conclude, input_path, open, open_text};
use crate::arguments::Decode;
use crate::failure::{Failure, Result};
use crate::output::{self, Destination, JsonLines, STANDARD_OUTPUT, Status};

/// A shorter file is decoded before a progress bar could be read.
const PROGRESS_BYTES: u64 = 32 << 20;
/// The messages of a topic that do not decode are only counted beyond this.
const NAMED_FAULTS: u64 = 20;

enum Input {
    Bytes(Box<dyn Read>),
    /// Hex or base64, and how to read that.
    Text(String, fn(&str) -> std::result::Result<Vec<u8>, avrovet_core::Error>),
}

pub(super) fn decode(arguments: &Decode) -> Result<Status> {
    if let Some(topic) = arguments.kafka.topic(&arguments.access) {
        return decode_topic(&topic, arguments);
    }
    let (name, input) = match (&arguments.hex, &arguments.base64) {
        (Some(hex), _) => ("--hex".into(), Input::Text(given_text(hex)?, bytes_from_hex)),
        (_, Some(text)) => ("--base64".into(), Input::Text(given_text(text)?, bytes_from_base64)),
        (None, None) => {
            let path = input_path(arguments.file.as_ref())?;
            (display_name(path), Input::Bytes(with_progress(path)?))
        }
    };
    if arguments.print_schema {
        let schema = match input {
            Input::Bytes(bytes) => Decoder::container_schema(&name, bytes),
            Input::Text(text, read) => {
                read(&text).and_then(|bytes| Decoder::container_schema(&name, &bytes[..]))
            }
        };
        output::print_verbatim(&format!("{}\n", schema.map_err(|error| error.at(&name))?.text()))?;
        return Ok(Status::Passed);
    }
    let writers = Writers::new(arguments, arguments.subject.as_deref())?;
    let mut out = standard_output();
    let decoded = match input {
        Input::Bytes(bytes) => writers.decoder().decode(bytes, &mut out),
        Input::Text(text, read) => {
            let parts = writers.decoder().parts_of(&text, read).map_err(|error| error.at(&name))?;
            writers.decoder().decode_parts(&parts, &mut out)
        }
    };
    let flushed = out.flush().map_err(avrovet_core::Error::from);
    writers.check()?;
    if let Ok(decoded) = &decoded {
        if arguments.framing == Framing::Auto {
            output::note(&format!("read as {}", decoded.reading));
        }
        if arguments.schema.is_some() && decoded.framing == Framing::Container {
            output::note(
                "a container has its own schema, so `--schema` was not used; to read it as another schema, use `--reader`",
            );
        }
        for warning in &decoded.warnings {
            output::warn(warning);
        }
    }
    conclude(decoded.and(flushed), &name, &out).map(|()| Status::Passed)
}

fn standard_output() -> Destination<impl Write> {
    Destination::new(STANDARD_OUTPUT, JsonLines(BufWriter::new(io::stdout().lock())))
}

/// A message that does not decode is named, and the others are still printed.
fn decode_topic(topic: &Topic, arguments: &Decode) -> Result<Status> {
    let usual = topic.usual_subject(RecordPart::Value);
    let subject = arguments.subject.as_deref().unwrap_or(&usual);
    let part = RecordPart::of_subject(subject).unwrap_or_default();
    let writers = Writers::new(arguments, Some(subject))?;
    let mut decoder = writers.decoder().part(part).for_messages();
    let mut asked = Ok(());
    let mut out = standard_output();
    let mut told = HashSet::new();
    let (mut printed, mut tombstones, mut faults) = (0_u64, 0_u64, 0_u64);
    let mut ended = Ok(());
    let listener = output::listener();
    // A bar would be drawn between the lines.
    let progress = |event: Event| {
        if !io::stdout().is_terminal() {
            listener(event)
        }
    };
    let covered = topic.read(&progress, |record| {
        let Some(value) = record.part(part) else {
            tombstones += 1;
            return ControlFlow::Continue(());
        };
        let decoded = decoder.decode_with_headers(value, record.headers, &mut out);
        asked = writers.check();
        match decoded {
            _ if asked.is_err() => return ControlFlow::Break(()),
            Ok(decoded) => {
                printed += decoded.records;
                if told.insert(decoded.reading.clone()) {
                    output::note(&format!("{}: read as {}", record.place, decoded.reading));
                }
                for warning in decoded.warnings.into_iter().filter(|text| told.insert(text.clone()))
                {
                    output::warn(&format!("{}: {warning}", record.place));
                }
            }
            Err(error) if writers.ends_topic(&error) => {
                ended = Err(error);
                return ControlFlow::Break(());
            }
            Err(error) => {
                faults += 1;
                if faults <= NAMED_FAULTS {
                    Failure::from(error.at(&record.place)).print();
                }
            }
        }
        ControlFlow::Continue(())
    });
    let is_whole = ended.is_ok();
    let flushed = out.flush().map_err(avrovet_core::Error::from);
    let covered = covered?;
    asked?;
    conclude(ended.and(flushed), &format!("the topic `{}`", topic.name), &out)?;
    if is_whole {
        output::note(&format!(
            "read {}: {printed} printed, {faults} undecodable, {tombstones} without a {part}",
            covered.read
        ));
    }
    for Unread { offsets, why } in &covered.unread {
        Failure::new(format!("{offsets} was not read: {why}")).print();
    }
    Ok(Status::failed_if(faults > 0 || !covered.unread.is_empty()))
}

/// Where the writers' schemas come from.
struct Writers<'a> {
    arguments: &'a Decode,
    lookup: Option<WriterLookup>,
    writer: Option<Schema>,
    reader: Option<Schema>,
}

impl<'a> Writers<'a> {
    fn new(arguments: &'a Decode, subject: Option<&str>) -> Result<Self> {
        let access = arguments.access.for_ids(arguments.id_kind);
        let lookup = access.map(|access| WriterLookup::new(&access, subject)).transpose()?;
        let cache = arguments.cache.as_ref().map(SchemaCache::new);
        let project = Project::open(arguments.project.options())?;
        let [writer, reader] = [&arguments.schema, &arguments.reader]
            .map(|path| path.as_ref().map(|path| project.schema(path)).transpose());
        let lookup = lookup.map(|lookup| lookup.cached(cache));
        Ok(Self { arguments, lookup, writer: writer?, reader: reader? })
    }

    fn check(&self) -> Result<()> {
        Ok(self.lookup.as_ref().map_or(Ok(()), WriterLookup::check)?)
    }

    /// Whether no later message can be printed or trusted either.
    fn ends_topic(&self, error: &avrovet_core::Error) -> bool {
        matches!(error.kind(), ErrorKind::Io(_))
            || error.hints().any(|hint| hint == avrovet_core::Hint::LookUpWriters)
            || (self.lookup.is_none() && self.writer.is_none())
    }

    fn decoder(&self) -> Decoder<'_> {
        let arguments = self.arguments;
        let mut decoder = Decoder::new()
            .style(arguments.json)
            .framing(arguments.framing)
            .sequence(arguments.sequence)
            .threads(super::threads());
        if let Some(writer) = &self.writer {
            decoder = decoder.writer(writer);
        }
        if let Some(reader) = &self.reader {
            decoder = decoder.reader(reader);
        }
        if let Some(lookup) = &self.lookup {
            decoder = decoder.lookup(|id| lookup.schema(id));
        }
        decoder
    }
}

/// That of `--hex` or `--base64`, where `-` stands for the text on standard input.
fn given_text(given: &str) -> Result<String> {
    let mut text = given.to_owned();
    if given == STDIN {
        let input = open_text(Path::new(STDIN))?.take(limits::TEXT_BYTES as u64 + 1);
        text = io::read_to_string(input)
            .map_err(|error| Failure::new(format!("cannot read <stdin>: {error}")))?;
    }
    if text.len() > limits::TEXT_BYTES {
        return Err(Failure::new(format!(
            "<stdin>: past avrovet's limit of {} MiB in one text",
            limits::TEXT_BYTES >> 20
        )));
    }
    Ok(text)
}

fn with_progress(path: &Path) -> Result<Box<dyn Read>> {
    let input = open(path)?;
    let size = path.metadata().map_or(0, |metadata| metadata.len());
    if size < PROGRESS_BYTES || !io::stderr().is_terminal() || io::stdout().is_terminal() {
        return Ok(input);
    }
    Ok(Box::new(
        output::progress(size, "decoding {wide_bar} {bytes}/{total_bytes}").wrap_read(input),
    ))
}
