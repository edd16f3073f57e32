//! Bytes to JSON.

use std::io;

use avrovet_core::{
    Decoder, Error, ErrorKind, Framing, JsonStyle, Schema, bytes_from_base64, bytes_from_hex,
};
use serde::{Deserialize, Serialize};

use super::harm::{Harm, Records};
use super::lines::{DECODED_BYTES, Lines, SHOWN_BYTES};
use super::schema::SchemaText;
use crate::problem::{Problem, Within};
use crate::wording::for_data;

/// Of messages on lines of their own, the table of bytes takes no more once it has so many rows.
const PIECES: usize = 1_000;

type ReadText = fn(&str) -> Result<Vec<u8>, Error>;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum BytesAs {
    Hex,
    Base64,
    File,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct DecodeRequest {
    data: String,
    #[cfg_attr(test, ts(as = "String"))]
    #[serde(rename = "spelling")]
    bytes_as: BytesAs,
    writer: SchemaText,
    reader: SchemaText,
    #[cfg_attr(test, ts(as = "String"))]
    framing: Framing,
    #[cfg_attr(test, ts(as = "String"))]
    style: JsonStyle,
    sequence: bool,
    /// Whether all the JSON is wanted, to be saved or copied.
    #[cfg_attr(test, ts(optional))]
    whole: Option<bool>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct DecodeAnswer {
    /// The first records, or the start of the very first.
    json: String,
    /// All that were decoded.
    records: usize,
    /// Those that `json` holds whole.
    shown: usize,
    /// Whether the page's limit was reached before the end of the data.
    is_cut: bool,
    schema_ids: Vec<String>,
    #[cfg_attr(test, ts(type = "Framing | null"))]
    framing: Option<Framing>,
    warnings: Vec<String>,
    fault: Option<String>,
    /// What the reader's schema does to the records.
    harm: Option<Harm>,
    pieces: Vec<BytesOfField>,
    container_schema: Option<String>,
    /// The full name of the type that the data was read as.
    writer_type: Option<String>,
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
    pub(crate) fn run(self, file: Vec<u8>) -> Result<DecodeAnswer, Problem> {
        let read: Option<ReadText> = match self.bytes_as {
            BytesAs::Hex => Some(bytes_from_hex),
            BytesAs::Base64 => Some(bytes_from_base64),
            BytesAs::File => None,
        };
        let whole = read.map_or(file, |read| read(&self.data).unwrap_or_default());
        let is_container = Decoder::is_container(&whole)
            && matches!(self.framing, Framing::Auto | Framing::Container);
        let header =
            Decoder::container_schema("container", &whole[..]).ok().filter(|_| is_container);
        let writer = match &header {
            Some(header) => Schema::parse(header).ok(),
            None if is_container || self.writer.is_empty() => None,
            None => Some(self.writer.writer().within("writer")?),
        };
        let reader = (!self.reader.is_empty()).then(|| self.reader.reader(writer.as_ref()));
        let reader = reader.transpose().within("reader")?;
        let reader_schema = reader.as_ref().map(|own| own.schema()).transpose().within("reader")?;
        let decoder = || self.decoder(writer.as_ref(), reader_schema.as_ref());
        let parts = match read {
            Some(read) => decoder().parts_of(&self.data, read).within("data")?,
            None => vec![whole],
        };

        let mut lines =
            Lines::new(if self.whole == Some(true) { DECODED_BYTES } else { SHOWN_BYTES });
        let (decoded, fault) = match decoder().decode_parts(&parts, &mut lines) {
            Ok(decoded) => (Some(decoded), None),
            Err(error) => (None, Some(error)),
        };
        let is_cut = fault
            .as_ref()
            .is_some_and(|own| own.kind() == ErrorKind::Io(io::ErrorKind::StorageFull));
        let harm = match reader.zip(writer.as_ref()) {
            Some((reader, _)) if is_container => Harm::to(Records::Container(&parts[0]), reader),
            Some((reader, writer)) => Harm::to(self.messages(writer, &parts), reader),
            None => Ok(None),
        };
        let ids = decoded.iter().flat_map(|decoded| &decoded.schema_ids);
        Ok(DecodeAnswer {
            json: lines.text(),
            records: lines.records,
            shown: lines.kept_records,
            is_cut,
            schema_ids: ids.map(ToString::to_string).collect(),
            framing: decoded.as_ref().map(|decoded| decoded.framing),
            warnings: decoded.map(|decoded| decoded.warnings).unwrap_or_default(),
            fault: fault.filter(|_| !is_cut).map(|error| error.worded(for_data).to_string()),
            harm: harm.within("reader")?,
            pieces: self.pieces(writer.as_ref(), &parts),
            container_schema: header.map(|header| header.text().into()),
            writer_type: writer.as_ref().and_then(Schema::name).map(String::from),
        })
    }

    fn decoder(&self, writer: Option<&Schema>, reader: Option<&Schema>) -> Decoder<'static> {
        let mut decoder =
            Decoder::new().framing(self.framing).style(self.style).sequence(self.sequence);
        if let Some(writer) = writer {
            decoder = decoder.writer(writer);
        }
        if let Some(reader) = reader {
            decoder = decoder.reader(reader);
        }
        decoder
    }

    /// As far as their writer's schema fits them.
    fn messages<'a>(&self, writer: &'a Schema, parts: &'a [Vec<u8>]) -> Records<'a> {
        let mut decoder = self.decoder(Some(writer), None).for_messages();
        let (mut framing, mut messages) = (self.framing, Vec::new());
        for (found, more) in parts.iter().map_while(|part| decoder.split(part).ok()) {
            framing = found;
            messages.extend(more);
        }
        Records::Messages { writer, framing, messages }
    }

    fn pieces(&self, writer: Option<&Schema>, parts: &[Vec<u8>]) -> Vec<BytesOfField> {
        let mut pieces = Vec::new();
        let mut offset = 0;
        for part in parts {
            if pieces.len() >= PIECES {
                let meaning = "not listed, since this table ends here".into();
                let (hex, path) = (hex::encode(part), "rest".into());
                pieces.push(BytesOfField { start: offset, hex, path, meaning });
                break;
            }
            let layout = self.decoder(writer, None).layout(part).unwrap_or_default();
            pieces.extend(layout.into_iter().map(|piece| BytesOfField {
                start: offset + piece.bytes.start,
                hex: hex::encode(part.get(piece.bytes).unwrap_or_default()),
                path: piece.path,
                meaning: piece.meaning,
            }));
            offset += part.len();
        }
        pieces
    }
}
