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
    /// When the registry stored it, in milliseconds since 1970.
    pub(super) timestamp: Option<i64>,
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
        Self {
            source,
            subject: None,
            number: None,
            references: Vec::new(),
            is_deleted: false,
            timestamp: None,
        }
    }

    /// A schema, a schema in a string, or a registry's version object.
    pub(super) fn read(source: &Source, node: Node<'_>) -> Result<Self> {
        let refuse = |message: HintedText| Err(Error::usage(message).at(source.span(node.range())));
        if node.is_number() {
            return refuse(hinted("this is a version number, not a schema; ", Hint::SaveVersions));
        }
        let Some((keys, schema)) = node.response() else {
            return Ok(Self::bare(text_of(source, node)));
        };
        if let Some(other) =
            node.get_str(keys.schema_type).filter(|schema_type| schema_type != "AVRO")
        {
            return refuse(
                format!("this version has the schema type `{other}`; avrovet reads only Avro")
                    .into(),
            );
        }
        let reference = |node: Node<'_>| Reference {
            name: node.get_str("name").unwrap_or_default().into(),
            subject: node.get_str("subject").unwrap_or_default().into(),
            version: version_number(node.get("version")).unwrap_or(-1),
            span: source.span(node.range()),
        };
        Ok(Self {
            source: text_of(source, schema),
            subject: node.get_str("subject").map(String::from),
            number: version_number(node.get(keys.version)),
            references: node
                .get("references")
                .into_iter()
                .flat_map(Node::items)
                .map(reference)
                .collect(),
            timestamp: node.get("ts").and_then(Node::as_i64),
            is_deleted: node.get("deleted").is_some_and(|deleted| deleted.raw() == "true"),
        })
    }
}

fn version_number(version: Option<Node<'_>>) -> Option<i64> {
    let version = version?;
    version.as_i64().or_else(|| version.as_str()?.parse().ok())
}

fn text_of(source: &Source, node: Node<'_>) -> Source {
    match node.index {
        _ if node.is_schema_string() => source.unquote(node),
        0 => source.clone(),
        _ => source.slice(node.range()),
    }
}
