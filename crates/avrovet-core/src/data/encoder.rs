//! From JSON lines to bytes.

use std::io::BufRead;

use super::container::Sync;
use super::json_values::{Value, Values, located};
use super::packaging::{Packaging, Packer};
use crate::error::{Error, Result};
use crate::schema::{Kind, Schema};
use crate::source::{JsonKind, Node};
use crate::value::{self, JsonStyle, Misfit};

/// Turns JSON into Avro data, and so checks it against a schema.
///
/// ```
/// use avrovet_core::{Encoder, Schema, Source};
///
/// let schema = Schema::parse(&Source::new("id.avsc", r#""long""#))?;
/// let mut messages = Vec::new();
/// Encoder::new(&schema).encode("1\n-1\n".as_bytes(), |bytes| {
///     messages.push(bytes.to_vec());
///     Ok(())
/// })?;
/// assert_eq!(messages, [[2], [1]]);
/// # Ok::<(), avrovet_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Encoder {
    schema: Schema,
    style: JsonStyle,
    packaging: Packaging,
}

impl Encoder {
    /// An encoder of bare datums from Avro JSON.
    pub fn new(schema: &Schema) -> Self {
        Self { schema: schema.clone(), style: JsonStyle::Avro, packaging: Packaging::Bare }
    }

    /// The kind of JSON to read.
    pub fn style(self, style: JsonStyle) -> Self {
        Self { style, ..self }
    }

    /// What to put around the data.
    pub fn packaging(self, packaging: Packaging) -> Self {
        Self { packaging, ..self }
    }

    /// Reads UTF-8 JSON values, each starting on a line of its own, and returns how many there were.
    /// Where the schema is no array, a JSON array stands for its items. `emit` gets each message, or each part of a container file.
    ///
    /// # Errors
    /// At the first value that does not fit, naming the line and path of each of its faults.
    pub fn encode(
        &self,
        input: impl BufRead,
        mut emit: impl FnMut(&[u8]) -> std::io::Result<()>,
    ) -> Result<u64> {
        let mut sync = Sync::default();
        getrandom::fill(&mut sync).map_err(|error| std::io::Error::other(error.to_string()))?;
        let mut packer = Packer::new(&self.schema, self.packaging, sync, &mut emit);
        let mut values = Values::new(input);
        let mut datum = Vec::new();
        while let Some(value) = values.next()? {
            check_surrogates(&value)?;
            let root = value.json.root();
            let is_list = root.is(JsonKind::Array)
                && !self.schema.root().alternatives().any(|ty| ty.is(Kind::Array));
            let nodes = root.items().filter(|_| is_list).chain((!is_list).then_some(root));
            for node in nodes {
                datum.clear();
                self.datum(node, value.first_line, &mut datum)?;
                packer.add(&datum)?;
            }
        }
        packer.finish()
    }

    fn datum(&self, node: Node<'_>, first_line: usize, out: &mut Vec<u8>) -> Result<()> {
        let root = self.schema.root();
        let describe = |misfit: Misfit<'_>| {
            let text = node.whole_text();
            // A default that stands in for a missing field lies in the schema's text.
            let bytes = if std::ptr::eq(misfit.node.whole_text(), text) {
                misfit.node.range()
            } else {
                0..0
            };
            let error = misfit.limit().map_or_else(|| Error::data(misfit.describe()), Error::from);
            let path = format!(", in `{}{}`", root.short_name(), misfit.path());
            located(error, text, bytes, first_line, &path)
        };
        let Err(misfits) = value::encode(root, node, self.style, out) else { return Ok(()) };
        let mut faults: Vec<Error> = misfits.into_iter().map(describe).collect();
        faults.sort_by_key(|fault| fault.positions().map(|positions| positions.start));
        Err(faults.remove(0).beside(faults))
    }
}

fn check_surrogates(value: &Value) -> Result<()> {
    let Some(escape) = value.json.unpaired_surrogates().next() else { return Ok(()) };
    let text = value.json.root().whole_text();
    let message = format!(
        "`{}` is half of a surrogate pair, which UTF-8 cannot hold; write both halves, or the character itself",
        &text[escape.clone()]
    );
    Err(located(Error::data(message), text, escape, value.first_line, ""))
}
