//! `decode` and `encode`.

use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use avrovet_core::{
    Decoder, Encoder, ErrorKind, Framing, Packaging, Schema, SchemaId, bytes_from_base64,
    bytes_from_hex, limits,
};
use avrovet_project::{NewFile, Project, SchemaCache, display_name};
use avrovet_registry::Registry;
use base64::Engine;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::arguments::{Decode, Encode};
use crate::failure::{Failure, Result};
use crate::output::{self, Destination, JsonLines, STANDARD_OUTPUT, Status};
const STDIN: &str = "-";

/// A shorter file is decoded before a progress bar could be read.
const PROGRESS_BYTES: u64 = 32 << 20;

fn input_path(file: Option<&PathBuf>) -> Result<&Path> {
    if file.is_none() && io::stdin().is_terminal() {
        return Err(Failure::new("there is no data; name a file, or pipe it in"));
    }
    Ok(file.map_or(Path::new(STDIN), PathBuf::as_path))
}

fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new(STDIN) {
        return Ok(Box::new(io::stdin()));
    }
    let file = std::fs::File::open(path);
    Ok(Box::new(
        file.map_err(|error| Failure::new(format!("cannot read {}: {error}", path.display())))?,
    ))
}

/// As UTF-8, also if it is UTF-16 behind a byte order mark.
fn open_text(path: &Path) -> Result<impl BufRead + use<>> {
    let mut builder = DecodeReaderBytesBuilder::new();
    Ok(BufReader::new(builder.utf8_passthru(true).strip_bom(true).build(open(path)?)))
}

/// The bytes of `--hex` or `--base64`, where `-` stands for the text on standard input.
fn spelled_bytes(
    flag: &str,
    given: &str,
    parse: fn(&str) -> std::result::Result<Vec<u8>, avrovet_core::Error>,
) -> Result<(String, Box<dyn Read>)> {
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
    let bytes = parse(&text).map_err(|error| error.at(flag))?;
    Ok((flag.into(), Box::new(io::Cursor::new(bytes))))
}

/// Names the input, unless it is the output that failed. A reader that has seen enough, such as
/// `head`, is no failure.
fn conclude<W>(
    result: std::result::Result<(), avrovet_core::Error>,
    input: &str,
    out: &Destination<W>,
) -> Result<()> {
    match result {
        Ok(()) => Ok(()),
        Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe) => Ok(()),
        Err(error) if out.has_failed && matches!(error.kind(), ErrorKind::Io(_)) => {
            Err(error.into())
        }
        Err(error) => Err(error.at(input).into()),
    }
}

pub(super) fn decode(arguments: &Decode) -> Result<Status> {
    let (name, input) = match (&arguments.hex, &arguments.base64) {
        (Some(hex), _) => spelled_bytes("--hex", hex, bytes_from_hex)?,
        (_, Some(base64)) => spelled_bytes("--base64", base64, bytes_from_base64)?,
        (None, None) => {
            let path = input_path(arguments.file.as_ref())?;
            (display_name(path), with_progress(path)?)
        }
    };
    if arguments.print_schema {
        let schema = Decoder::container_schema(&name, input).map_err(|error| error.at(&name))?;
        output::print_verbatim(&format!("{}\n", schema.text()))?;
        return Ok(Status::Passed);
    }
    let project = Project::open(
        arguments.project.options(arguments.schema.as_ref().or(arguments.reader.as_ref())),
    )?;
    let registry = arguments
        .access
        .registry
        .as_ref()
        .map(|_| Registry::new(&arguments.access.access()))
        .transpose()?;
    let mut decoder = Decoder::new()
        .style(arguments.json)
        .framing(arguments.framing)
        .sequence(arguments.sequence)
        .threads(super::threads());
    if let Some(path) = &arguments.schema {
        decoder = decoder.writer(&project.schema(path)?);
    }
    if let Some(path) = &arguments.reader {
        decoder = decoder.reader(&project.schema(path)?);
    }
    if let Some(registry) = &registry {
        decoder = decoder.lookup(|id| {
            look_up(registry, id, arguments)
                .map_err(|error| format!("the schema with id {id}: {error}"))
        });
    }
    let mut out = Destination::new(STANDARD_OUTPUT, JsonLines(BufWriter::new(io::stdout().lock())));
    let decoded = decoder.decode(input, &mut out);
    if arguments.schema.is_some()
        && decoded.as_ref().is_ok_and(|decoded| decoded.framing == Framing::Container)
    {
        output::note(
            "a container has its own schema, so `--schema` was not used; to read it as another schema, use `--reader`",
        );
    }
    let flushed = out.flush().map_err(avrovet_core::Error::from);
    for warning in decoded.iter().flat_map(|decoded| &decoded.warnings) {
        output::tell(&format!("warning: {}\n", avrovet_core::printable(warning)));
    }
    conclude(decoded.and(flushed), &name, &out).map(|()| Status::Passed)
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

fn look_up(registry: &Registry, id: SchemaId, arguments: &Decode) -> Result<Schema> {
    let subject = arguments.subject.as_deref();
    Ok(match &arguments.cache {
        Some(folder) => SchemaCache::new(folder).schema_by_id(registry, id, subject)?,
        None => registry.schema_by_id(id, subject)?,
    })
}

pub(super) fn encode(arguments: &Encode) -> Result<Status> {
    let packaging = match (arguments.framing, arguments.schema_id, arguments.codec) {
        (Framing::Auto | Framing::Confluent, Some(id), None) => Packaging::Confluent(id),
        (Framing::Confluent, None, _) => {
            return Err(Failure::new(
                "Confluent's framing needs the schema's id; give it with `--schema-id`",
            ));
        }
        (Framing::Auto, None, Some(codec)) => Packaging::Container(codec),
        (Framing::Container, None, codec) => Packaging::Container(codec.unwrap_or_default()),
        (Framing::SingleObject, None, None) => Packaging::SingleObject,
        (Framing::Auto | Framing::Bare, None, None) => Packaging::Bare,
        _ => {
            return Err(Failure::new(
                "`--schema-id` goes with `--framing confluent`, and `--codec` with `--framing container`",
            ));
        }
    };
    let is_text = arguments.hex || arguments.base64;
    if !is_text && arguments.output.is_none() && io::stdout().is_terminal() {
        return Err(Failure::new(
            "binary data would garble the terminal; use `--hex`, `--base64` or `--output FILE`",
        ));
    }
    let schema = Project::open(arguments.project.options(Some(&arguments.schema)))?
        .schema(&arguments.schema)?;
    let path = input_path(arguments.file.as_ref())?;
    let input = open_text(path)?;
    let encoder = Encoder::new(&schema).style(arguments.json).packaging(packaging);
    let name = display_name(path);
    let write = |destination: &str, out: &mut dyn Write| {
        let mut out = Destination::new(destination, out);
        let is_container = matches!(packaging, Packaging::Container(_));
        conclude(write_encoded(&encoder, input, arguments, is_container, &mut out), &name, &out)
    };
    match &arguments.output {
        Some(path) => {
            let mut file = NewFile::create(path)?;
            write(&display_name(path), &mut file)?;
            file.finish()?;
        }
        None => write(STANDARD_OUTPUT, &mut BufWriter::new(io::stdout().lock()))?,
    }
    Ok(Status::Passed)
}

fn write_encoded(
    encoder: &Encoder,
    input: impl BufRead,
    arguments: &Encode,
    is_container: bool,
    out: &mut dyn Write,
) -> std::result::Result<(), avrovet_core::Error> {
    let mut write = |bytes: &[u8]| match arguments {
        Encode { hex: true, .. } => writeln!(out, "{}", hex::encode(bytes)),
        Encode { base64: true, .. } => {
            writeln!(out, "{}", base64::prelude::BASE64_STANDARD.encode(bytes))
        }
        _ => out.write_all(bytes),
    };
    if is_container && (arguments.hex || arguments.base64) {
        let mut whole = Vec::new();
        encoder.encode(input, |part| whole.write_all(part))?;
        write(&whole)?;
    } else {
        encoder.encode(input, write)?;
    }
    Ok(out.flush()?)
}
