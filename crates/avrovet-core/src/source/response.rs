//! A schema inside a registry's response.

use super::{Node, Source};

/// Where Confluent's API, and those that copy it, put the schema.
const CONFLUENT: ResponseKeys =
    ResponseKeys { schema: "schema", schema_type: "schemaType", version: "version" };
const GLUE: ResponseKeys = ResponseKeys {
    schema: "SchemaDefinition",
    schema_type: "DataFormat",
    version: "VersionNumber",
};

/// What `pulsar-admin` uploads and downloads, and what Pulsar's REST API gives.
const PULSAR: [ResponseKeys; 2] = [
    ResponseKeys { schema: "schema", schema_type: "type", version: "version" },
    ResponseKeys { schema: "data", schema_type: "type", version: "version" },
];
const PULSAR_TYPES: [&str; 5] = ["AVRO", "JSON", "PROTOBUF", "PROTOBUF_NATIVE", "KEY_VALUE"];

#[derive(Clone, Copy)]
pub(crate) struct ResponseKeys {
    pub(crate) schema: &'static str,
    pub(crate) schema_type: &'static str,
    pub(crate) version: &'static str,
}

impl Node<'_> {
    /// If this is a registry's response, its keys and the schema in it.
    pub(crate) fn response(self) -> Option<(ResponseKeys, Self)> {
        let forms = match self.get("type") {
            None => [CONFLUENT, GLUE],
            Some(ty) if PULSAR_TYPES.contains(&&*ty.as_str()?) && self.get("fields").is_none() => {
                PULSAR
            }
            Some(_) => return None,
        };
        forms.into_iter().find_map(|keys| Some((keys, self.get(keys.schema)?)))
    }

    /// Whether this is a string that holds JSON, rather than the name of a type.
    pub(crate) fn is_schema_string(self) -> bool {
        self.as_str().is_some_and(|text| text.trim_start().starts_with(['{', '[', '"', '/']))
    }
}

impl Source {
    /// The schema inside, if this text is a response of a registry or of AWS Glue, or a schema in a string.
    pub fn unwrapped(&self) -> Option<String> {
        let root = self.json().ok()?.root();
        let inner = root.response().map(|(_, schema)| schema);
        match inner.unwrap_or(root) {
            string if string.is_schema_string() => string.as_str().map(String::from),
            _ => inner.map(|schema| schema.raw().into()),
        }
    }
}
