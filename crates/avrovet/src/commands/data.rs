//! `decode` and `encode`.

use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use avrovet_core::{
    Decoder, Encoder, ErrorKind, Framing, Packaging, Schema, SchemaId, Source, bytes_from_base64,
    bytes_from_hex,
};
use base64::Engine;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::arguments::{Decode, Encode};
use crate::files::{self, Loader};
use crate::output::{self, Destination, JsonLines, STANDARD_OUTPUT, Status};
use crate::registry::Registry;

/// A shorter file is decoded before a progress bar could be read.
const PROGRESS_BYTES: u64 = 32 << 20;

fn input_path(file: Option<&PathBuf>) -> Result<&Path> {
    if file.is_none() && io::stdin().is_terminal() {
        bail!("there is no data; name a file, or pipe it in");
    }
    Ok(file.map_or(Path::new(files::STDIN), PathBuf::as_path))
}

/// Names the input, unless it is the output that failed. A reader that has seen enough, such as
/// `head`, is no failure.
fn conclude<W>(
    result: Result<(), avrovet_core::Error>,
    input: &str,
    out: &Destination<W>,
) -> Result<()> {
    match result {
        Ok(()) => Ok(()),
        Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe) => Ok(()),
        Err(error) if out.has_failed && matches!(error.kind(), ErrorKind::Io(_)) => {
            Err(error.into())
        }
        Err(error) => Err(anyhow!(error).context(input.to_owned())),
    }
}

pub(super) fn decode(arguments: &Decode) -> Result<Status> {
    let text = |given: &str| {
        if given == files::STDIN {
            files::read_text(Path::new(given), "<stdin>")
        } else {
            Ok(given.into())
        }
    };
    let (name, input): (String, Box<dyn Read>) = match (&arguments.hex, &arguments.base64) {
        (Some(hex), _) => (
            "--hex".into(),
            Box::new(io::Cursor::new(bytes_from_hex(&text(hex)?).context("--hex")?)),
        ),
        (_, Some(base64)) => (
            "--base64".into(),
            Box::new(io::Cursor::new(bytes_from_base64(&text(base64)?).context("--base64")?)),
        ),
        _ => input_path(arguments.file.as_ref())
            .and_then(|path| Ok((files::display_name(path), with_progress(path)?)))?,
    };
    if arguments.print_schema {
        output::print_verbatim(&format!(
            "{}\n",
            Decoder::container_schema(&name, input).context(name)?.text()
        ))?;
        return Ok(Status::Passed);
    }
    let loader =
        Loader::new(&arguments.project, arguments.schema.as_ref().or(arguments.reader.as_ref()))?;
    let registry =
        arguments.access.registry.as_ref().map(|_| Registry::new(&arguments.access)).transpose()?;
    let mut decoder = Decoder::new()
        .style(arguments.json)
        .framing(arguments.framing)
        .sequence(arguments.sequence)
        .threads(super::threads());
    if let Some(path) = &arguments.schema {
        decoder = decoder.writer(&loader.schema(path)?.1);
    }
    if let Some(path) = &arguments.reader {
        decoder = decoder.reader(&loader.schema(path)?.1);
    }
    if let Some(registry) = &registry {
        decoder = decoder.lookup(|id| {
            look_up(registry, id, arguments)
                .map_err(|error| format!("the schema with id {id}: {error:#}"))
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
    let (input, size) = (files::open(path)?, path.metadata().map_or(0, |metadata| metadata.len()));
    Ok(match size >= PROGRESS_BYTES && io::stderr().is_terminal() && !io::stdout().is_terminal() {
        true => Box::new(
            output::progress(size, "decoding {wide_bar} {bytes}/{total_bytes}").wrap_read(input),
        ),
        false => input,
    })
}

/// A registry that is set up anew gives out the same ids again, so keeping schemas between runs is
/// the user's choice.
fn look_up(registry: &Registry, id: SchemaId, arguments: &Decode) -> Result<Schema> {
    let fetch = || registry.schema_by_id(id, arguments.subject.as_deref());
    let Some(folder) = &arguments.cache else { return fetch() };
    let key =
        format!("{} {} {id}", registry.url(), arguments.subject.as_deref().unwrap_or_default());
    let path = folder.join(files::portable_name(&key) + ".avsc");
    if path.is_file() {
        let name = files::display_name(&path);
        return Ok(Schema::parse(&Source::new(&name, files::read_text(&path, &name)?))?);
    }
    let schema = fetch()?;
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    files::write_text(&path, &schema.bundle())?;
    Ok(schema)
}

pub(super) fn encode(arguments: &Encode) -> Result<Status> {
    let packaging = match (arguments.framing, arguments.schema_id, arguments.codec) {
        (Framing::Auto | Framing::Confluent, Some(id), None) => Packaging::Confluent(id),
        (Framing::Confluent, None, _) => {
            bail!("Confluent's framing needs the schema's id; give it with `--schema-id`")
        }
        (Framing::Auto, None, Some(codec)) => Packaging::Container(codec),
        (Framing::Container, None, codec) => Packaging::Container(codec.unwrap_or_default()),
        (Framing::SingleObject, None, None) => Packaging::SingleObject,
        (Framing::Auto | Framing::Bare, None, None) => Packaging::Bare,
        _ => bail!(
            "`--schema-id` goes with `--framing confluent`, and `--codec` with `--framing container`"
        ),
    };
    let is_text = arguments.hex || arguments.base64;
    if !is_text && arguments.output.is_none() && io::stdout().is_terminal() {
        bail!("binary data would garble the terminal; use `--hex`, `--base64` or `--output FILE`");
    }
    let (_, schema) =
        Loader::new(&arguments.project, Some(&arguments.schema))?.schema(&arguments.schema)?;
    let path = input_path(arguments.file.as_ref())?;
    let input = BufReader::new(
        DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(files::open(path)?),
    );
    let encoder = Encoder::new(&schema).style(arguments.json).packaging(packaging);
    let name = files::display_name(path);
    let write = |destination: &str, out: &mut dyn Write| {
        let mut out = Destination::new(destination, out);
        let is_container = matches!(packaging, Packaging::Container(_));
        conclude(write_encoded(&encoder, input, arguments, is_container, &mut out), &name, &out)
    };
    match &arguments.output {
        Some(path) => files::write_whole(path, |file| write(&files::display_name(path), file))?,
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
) -> Result<(), avrovet_core::Error> {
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
