//! `encode` and `sample`, which write data.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use avrovet_core::{Encoder, Framing, Packaging, Schema};
use avrovet_project::{NewFile, Project, display_name};
use base64::Engine;

use super::streams::{conclude, input_path, open_text};
use crate::arguments::{BinaryFlags, Encode, Sample};
use crate::failure::{Failure, Result};
use crate::output::{Destination, JsonLines, STANDARD_OUTPUT, Status};

type Written<T> = std::result::Result<T, avrovet_core::Error>;
type Emit<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

pub(super) fn encode(arguments: &Encode) -> Result<Status> {
    let output = arguments.output.as_deref();
    let packaging = arguments.binary.packaging(output)?;
    let schema = Project::open(arguments.project.options())?.schema(&arguments.schema)?;
    let path = input_path(arguments.file.as_ref())?;
    let input = open_text(path)?;
    let encoder = Encoder::new(&schema).style(arguments.json).packaging(packaging);
    write_to(output, path, |out| {
        arguments.binary.write(packaging, &schema, out, |emit| encoder.encode(input, emit))
    })
}

pub(super) fn sample(arguments: &Sample) -> Result<Status> {
    let Sample { file, binary, .. } = arguments;
    let output = arguments.output.as_deref();
    let packaging = binary.asks_for_bytes().then(|| binary.packaging(output)).transpose()?;
    let schema = Project::open(arguments.project.options())?.schema(file)?;
    let mut sample = avrovet_core::Sample::new(&schema).seed(arguments.seed).cover(arguments.cover);
    if let Some(count) = arguments.count {
        sample = sample.count(count);
    }
    write_to(output, file, |out| match packaging {
        Some(packaging) => {
            binary.write(packaging, &schema, out, |emit| sample.encode(packaging, emit))
        }
        None => sample.write_json(arguments.json, JsonLines(out)).map(drop),
    })
}

/// A file is only put in place once it is whole.
fn write_to(
    output: Option<&Path>,
    input: &Path,
    write: impl FnOnce(&mut dyn Write) -> Written<()>,
) -> Result<Status> {
    let write = |destination: &str, out: &mut dyn Write| {
        let mut out = Destination::new(destination, out);
        let written = write(&mut out).and_then(|()| Ok(out.flush()?));
        conclude(written, &display_name(input), &out)
    };
    match output {
        Some(path) => {
            let mut file = NewFile::create(path)?;
            write(&display_name(path), &mut file)?;
            file.finish()?;
        }
        None => write(STANDARD_OUTPUT, &mut BufWriter::new(io::stdout().lock()))?,
    }
    Ok(Status::Passed)
}

impl BinaryFlags {
    fn is_text(&self) -> bool {
        self.hex || self.base64
    }

    fn asks_for_bytes(&self) -> bool {
        self.is_text()
            || self.framing != Framing::Auto
            || self.schema_id.is_some()
            || self.codec.is_some()
    }

    fn packaging(&self, output: Option<&Path>) -> Result<Packaging> {
        let packaging = match (self.framing, self.schema_id, self.codec) {
            (Framing::Auto, None, Some(codec)) => Packaging::Container(codec),
            (Framing::Container, None, codec) => Packaging::Container(codec.unwrap_or_default()),
            (Framing::SingleObject, None, None) => Packaging::SingleObject,
            (Framing::Auto | Framing::Bare, None, None) => Packaging::Bare,
            (Framing::Bare | Framing::SingleObject | Framing::Container, ..) => {
                return Err(Failure::new(
                    "`--schema-id` goes with `--framing confluent`, `apicurio`, `glue` or `azure`, and `--codec` with `--framing container`",
                ));
            }
            (framing, Some(id), _) => Packaging::with_id(framing, id)?,
            (framing, None, _) => {
                return Err(Failure::new(format!(
                    "the framing `{framing}` needs the schema's id; give it with `--schema-id`"
                )));
            }
        };
        if !self.is_text() && output.is_none() && io::stdout().is_terminal() {
            return Err(Failure::new(
                "binary data would garble the terminal; use `--hex`, `--base64` or `--output FILE`",
            ));
        }
        Ok(packaging)
    }

    fn write(
        &self,
        packaging: Packaging,
        schema: &Schema,
        out: &mut dyn Write,
        encode: impl FnOnce(Emit<'_>) -> Written<u64>,
    ) -> Written<()> {
        let mut is_first = true;
        let mut write = |bytes: &[u8]| match self {
            Self { hex: true, .. } => writeln!(out, "{}", hex::encode(bytes)),
            Self { base64: true, .. } => {
                writeln!(out, "{}", base64::prelude::BASE64_STANDARD.encode(bytes))
            }
            _ if std::mem::take(&mut is_first) || packaging.delimits(schema) => {
                out.write_all(bytes)
            }
            _ => Err(io::Error::other(
                "in Confluent's framing `bytes` have no length, so a second message would run into the first; use `--hex` or `--base64`, which give each a line",
            )),
        };
        if matches!(packaging, Packaging::Container(_)) && self.is_text() {
            let mut whole = Vec::new();
            encode(&mut |part| whole.write_all(part))?;
            Ok(write(&whole)?)
        } else {
            encode(&mut write).map(drop)
        }
    }
}
