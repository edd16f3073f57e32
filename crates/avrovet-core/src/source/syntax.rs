//! The two ways to write a schema, and how advice is spelt in each.

use super::quote;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Json,
    Idl,
}

/// The words that Java 1.11 takes for a name only between backticks.
const IDL_KEYWORDS: [&str; 30] = [
    "array",
    "boolean",
    "bytes",
    "date",
    "decimal",
    "double",
    "enum",
    "error",
    "false",
    "fixed",
    "float",
    "idl",
    "import",
    "int",
    "local_timestamp_ms",
    "long",
    "map",
    "null",
    "oneway",
    "protocol",
    "record",
    "schema",
    "string",
    "throws",
    "time_ms",
    "timestamp_ms",
    "true",
    "union",
    "uuid",
    "void",
];

/// IDL's words for logical types, each with its underlying type and its name in JSON.
pub(crate) const IDL_LOGICAL_TYPES: [(&str, &str, &str); 5] = [
    ("date", "int", "date"),
    ("time_ms", "int", "time-millis"),
    ("timestamp_ms", "long", "timestamp-millis"),
    ("local_timestamp_ms", "long", "local-timestamp-millis"),
    ("uuid", "string", "uuid"),
];

pub(crate) fn is_idl_keyword(word: &str) -> bool {
    IDL_KEYWORDS.contains(&word)
}

/// A name without dots, as every IDL compiler takes it.
pub(crate) fn idl_name(name: &str) -> String {
    if is_idl_keyword(name) || matches!(name, "NaN" | "Infinity") {
        format!("`{name}`")
    } else {
        name.into()
    }
}

impl Syntax {
    /// The text for this syntax.
    pub(crate) fn choose<T>(self, json: T, idl: T) -> T {
        match self {
            Self::Json => json,
            Self::Idl => idl,
        }
    }

    /// An attribute, in backticks. `value` is JSON.
    pub(crate) fn attribute(self, key: &str, value: &str) -> String {
        self.choose(format!("`\"{key}\": {value}`"), format!("`@{key}({value})`"))
    }

    /// The attribute that gives a type this alias.
    pub(crate) fn alias(self, name: &str) -> String {
        self.attribute("aliases", &format!("[{}]", quote(name)))
    }

    /// The same for a field. In front of the field's type, IDL would refuse it.
    pub(crate) fn field_alias(self, name: &str) -> String {
        self.alias(name) + self.choose("", " between its type and its name")
    }

    /// The type `null`, in backticks.
    pub(crate) fn null_type(self) -> &'static str {
        self.choose("`\"null\"`", "`null`")
    }
}
