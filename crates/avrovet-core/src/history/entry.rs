//! One version in a history file, before it is parsed.

use crate::error::{Error, Result};
use crate::hint::{Hint, HintedText, hinted};
use crate::source::{Node, Source, Span};

pub(super) struct Entry {
    /// The text of the schema.
    pub(super) source: Source,
    pub(super) subject: Option<String>,
    /// The registry's number.
    pub(super) number: Option<i64>,
    pub(super) references: Vec<Reference>,
    pub(super) is_deleted: bool,
}

/// A type that a version takes from a version of another subject.
pub(super) struct Reference {
    pub(super) name: String,
    pub(super) subject: String,
    pub(super) version: i64,
    pub(super) span: Span,
}

impl Entry {
    /// A schema with nothing around it.
    pub(super) fn bare(source: Source) -> Self {
        Self { source, subject: None, number: None, references: Vec::new(), is_deleted: false }
    }

    /// A schema, a schema in a string, or a registry's version object.
    pub(super) fn read(source: &Source, node: Node<'_>) -> Result<Self> {
        let refuse = |message: HintedText| Err(Error::usage(message).at(source.span(node.range())));
        if node.is_number() {
            return refuse(hinted("this is a version number, not a schema; ", Hint::SaveVersions));
        }
        let Some(schema) = version_schema(node) else {
            return Ok(Self::bare(text_of(source, node)));
        };
        if let Some(other) = node.get_str("schemaType").filter(|schema_type| schema_type != "AVRO")
        {
            return refuse(
                format!("this version has the schema type `{other}`; avrovet reads only Avro")
                    .into(),
            );
        }
        let reference = |node: Node<'_>| Reference {
            name: node.get_str("name").unwrap_or_default().into(),
            subject: node.get_str("subject").unwrap_or_default().into(),
            version: version_number(node).unwrap_or(-1),
            span: source.span(node.range()),
        };
        Ok(Self {
            source: text_of(source, schema),
            subject: node.get_str("subject").map(String::from),
            number: version_number(node),
            references: node
                .get("references")
                .into_iter()
                .flat_map(Node::items)
                .map(reference)
                .collect(),
            is_deleted: node.get("deleted").is_some_and(|deleted| deleted.raw() == "true"),
        })
    }
}

fn version_number(node: Node<'_>) -> Option<i64> {
    let version = node.get("version")?;
    version.as_i64().or_else(|| version.as_str()?.parse().ok())
}

/// The schema inside a registry's version object.
pub(super) fn version_schema(node: Node<'_>) -> Option<Node<'_>> {
    node.get("schema").filter(|_| node.get("type").is_none())
}

pub(super) fn is_schema_string(node: Node<'_>) -> bool {
    node.as_str().is_some_and(|text| text.trim_start().starts_with(['{', '[', '"', '/']))
}

fn text_of(source: &Source, node: Node<'_>) -> Source {
    match node.index {
        _ if is_schema_string(node) => source.unquote(node),
        0 => source.clone(),
        _ => source.slice(node.range()),
    }
}
