//! Bytes to JSON, and back.

use std::io::{self, Write};

use avrovet_core::{
    Compression, Decoder, Encoder, ErrorKind, Framing, JsonStyle, Packaging, Schema, Source,
    bytes_from_base64, bytes_from_hex,
};
use base64::Engine;
use serde::{Deserialize, Serialize};

use crate::wording::wording;
use crate::{Problem, Within};

/// A tab cannot show more JSON than this with ease. The command has no such limit.
const SHOWN_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum BytesAs {
    Hex,
    Base64,
    File,
}

fn optional(name: &'static str, text: &str) -> Result<Option<Schema>, Problem> {
    (!text.trim().is_empty())
        .then(|| Schema::parse(&Source::new(name, text)))
        .transpose()
        .within(name)
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct DecodeRequest {
    data: String,
    #[cfg_attr(test, ts(as = "String"))]
    #[serde(rename = "spelling")]
    bytes_as: BytesAs,
    writer: String,
    reader: String,
    #[cfg_attr(test, ts(as = "String"))]
    framing: Framing,
    #[cfg_attr(test, ts(as = "String"))]
    style: JsonStyle,
    sequence: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct DecodeAnswer {
    json: String,
    is_cut: bool,
    #[cfg_attr(test, ts(type = "Framing | null"))]
    framing: Option<Framing>,
    warnings: Vec<String>,
    fault: Option<String>,
    pieces: Vec<BytesOfField>,
    container_schema: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Piece"))]
pub(crate) struct BytesOfField {
    start: usize,
    hex: String,
    path: String,
    meaning: String,
}

impl DecodeRequest {
    pub(crate) fn run(self, file: &[u8]) -> Result<DecodeAnswer, Problem> {
        let typed = match self.bytes_as {
            BytesAs::Hex => Some(bytes_from_hex(&self.data)),
            BytesAs::Base64 => Some(bytes_from_base64(&self.data)),
            BytesAs::File => None,
        };
        let typed = typed.transpose().within("data")?;
        let bytes = typed.as_deref().unwrap_or(file);
        let writer = optional("writer", &self.writer)?;
        let reader = optional("reader", &self.reader)?;
        let decoder = || {
            let decoder = writer.iter().fold(Decoder::new(), Decoder::writer);
            reader
                .iter()
                .fold(decoder, Decoder::reader)
                .framing(self.framing)
                .style(self.style)
                .sequence(self.sequence)
        };
        let mut shown = Shown(Vec::new());
        let decoded = decoder().decode(bytes, &mut shown);
        let is_cut = decoded
            .as_ref()
            .is_err_and(|error| error.kind() == ErrorKind::Io(io::ErrorKind::StorageFull));
        let piece = |piece: avrovet_core::Piece| BytesOfField {
            start: piece.bytes.start,
            hex: hex::encode(bytes.get(piece.bytes).unwrap_or_default()),
            path: piece.path,
            meaning: piece.meaning,
        };
        Ok(DecodeAnswer {
            json: String::from_utf8_lossy(&shown.0).into(),
            is_cut,
            framing: decoded.as_ref().ok().map(|decoded| decoded.framing),
            warnings: decoded.as_ref().map(|decoded| decoded.warnings.clone()).unwrap_or_default(),
            fault: decoded.err().filter(|_| !is_cut).map(|error| error.worded(wording).to_string()),
            pieces: decoder().layout(bytes).unwrap_or_default().into_iter().map(piece).collect(),
            container_schema: Decoder::container_schema("container", bytes)
                .ok()
                .map(|source| source.text().to_owned()),
        })
    }
}

/// Takes whole lines until it is full.
struct Shown(Vec<u8>);

impl Write for Shown {
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        for line in lines.split_inclusive(|byte| *byte == b'\n') {
            if self.0.len() + line.len() > SHOWN_BYTES {
                return Err(io::ErrorKind::StorageFull.into());
            }
            self.0.extend(line);
        }
        Ok(lines.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct EncodeRequest {
    json: String,
    writer: String,
    #[cfg_attr(test, ts(as = "String"))]
    framing: Framing,
    schema_id: String,
    #[cfg_attr(test, ts(as = "String"))]
    style: JsonStyle,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct EncodeAnswer {
    #[cfg_attr(test, ts(type = "number"))]
    records: u64,
    hex: String,
    base64: String,
}

impl EncodeRequest {
    pub(crate) fn run(self) -> Result<EncodeAnswer, Problem> {
        let schema = Schema::parse(&Source::new("writer", self.writer)).within("writer")?;
        let packaging = match self.framing {
            Framing::Confluent => {
                Packaging::Confluent(self.schema_id.trim().parse().within("schemaId")?)
            }
            Framing::SingleObject => Packaging::SingleObject,
            Framing::Container => Packaging::Container(Compression::Deflate),
            _ => Packaging::Bare,
        };
        let mut messages: Vec<Vec<u8>> = Vec::new();
        let encoder = Encoder::new(&schema).style(self.style).packaging(packaging);
        let records = encoder
            .encode(self.json.as_bytes(), |bytes| messages.push_mut(Vec::new()).write_all(bytes))
            .within("json")?;
        if self.framing == Framing::Container {
            messages = vec![messages.concat()];
        }
        let lines = |spell: fn(&[u8]) -> String| {
            messages.iter().map(|message| spell(message)).collect::<Vec<_>>().join("\n")
        };
        Ok(EncodeAnswer {
            records,
            hex: lines(|bytes| hex::encode(bytes)),
            base64: lines(|bytes| base64::prelude::BASE64_STANDARD.encode(bytes)),
        })
    }
}
