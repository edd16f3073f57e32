//! JSON to bytes, and sample records.

use std::io::Write;

use avrovet_core::{Compression, Encoder, Framing, JsonStyle, Packaging, Sample};
use base64::Engine;
use serde::{Deserialize, Serialize};

use super::lines::{Lines, SHOWN_BYTES};
use super::schema::SchemaText;
use crate::problem::{Problem, Within};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct EncodeRequest {
    json: String,
    writer: SchemaText,
    #[cfg_attr(test, ts(as = "String"))]
    framing: Framing,
    schema_id: String,
    #[cfg_attr(test, ts(as = "String"))]
    style: JsonStyle,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct EncodeAnswer {
    #[cfg_attr(test, ts(type = "number"))]
    records: u64,
    /// One line for each message.
    hex: String,
    base64: String,
    /// Whether the messages can be told apart when they stand back to back in one file.
    can_be_joined: bool,
}

impl EncodeRequest {
    pub(crate) fn run(self) -> Result<EncodeAnswer, Problem> {
        let schema = self.writer.writer().within("writer")?;
        let packaging = match self.framing {
            Framing::SingleObject => Packaging::SingleObject,
            Framing::Container => Packaging::Container(Compression::Deflate),
            Framing::Auto | Framing::Bare => Packaging::Bare,
            framing => {
                let id = self.schema_id.trim().parse();
                id.and_then(|id| Packaging::with_id(framing, id)).within("schemaId")?
            }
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
            can_be_joined: records < 2 || packaging.delimits(&schema),
        })
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct SampleRequest {
    writer: SchemaText,
    #[cfg_attr(test, ts(as = "String"))]
    style: JsonStyle,
    seed: u32,
    cover: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct SampleAnswer {
    json: String,
    /// Avro's, where plain JSON would not say which branch of a union is meant.
    #[cfg_attr(test, ts(as = "String"))]
    style: JsonStyle,
}

impl SampleRequest {
    pub(crate) fn run(self) -> Result<SampleAnswer, Problem> {
        const RECORDS: u64 = 3;
        let schema = self.writer.writer().within("writer")?;
        let sample = Sample::new(&schema).seed(self.seed.into()).cover(self.cover).count(RECORDS);
        let in_style = |style| {
            let mut lines = Lines::new(SHOWN_BYTES);
            sample.write_json(style, &mut lines).within("writer")?;
            Ok(SampleAnswer { json: lines.text(), style })
        };
        let wanted = in_style(self.style)?;
        let encoder = Encoder::new(&schema).style(self.style);
        match encoder.encode(wanted.json.as_bytes(), |_| Ok(())) {
            Ok(_) => Ok(wanted),
            Err(_) => in_style(JsonStyle::Avro),
        }
    }
}
