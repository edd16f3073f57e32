//! The kinds of type that Avro has.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
    Record,
    Enum,
    Fixed,
    Array,
    Map,
    Union,
    /// Stands in for what could not be parsed or found, so that parsing can go on.
    Broken,
}

impl Kind {
    pub(crate) const PRIMITIVES: [Self; 8] = [
        Self::Null,
        Self::Boolean,
        Self::Int,
        Self::Long,
        Self::Float,
        Self::Double,
        Self::Bytes,
        Self::String,
    ];

    pub(crate) fn from_word(word: &str) -> Option<Self> {
        Some(match word {
            "null" => Self::Null,
            "boolean" => Self::Boolean,
            "int" => Self::Int,
            "long" => Self::Long,
            "float" => Self::Float,
            "double" => Self::Double,
            "bytes" => Self::Bytes,
            "string" => Self::String,
            "record" | "error" => Self::Record,
            "enum" => Self::Enum,
            "fixed" => Self::Fixed,
            "array" => Self::Array,
            "map" => Self::Map,
            _ => return None,
        })
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean => "boolean",
            Self::Int => "int",
            Self::Long => "long",
            Self::Float => "float",
            Self::Double => "double",
            Self::Bytes => "bytes",
            Self::String => "string",
            Self::Record => "record",
            Self::Enum => "enum",
            Self::Fixed => "fixed",
            Self::Array => "array",
            Self::Map => "map",
            Self::Union => "union",
            Self::Broken => "?",
        }
    }

    pub(crate) fn is_primitive(self) -> bool {
        (self as u8) < (Self::Record as u8)
    }

    pub(crate) fn is_named(self) -> bool {
        matches!(self, Self::Record | Self::Enum | Self::Fixed)
    }

    pub(crate) fn promotes_to(self, reader: Self) -> bool {
        matches!(
            (self, reader),
            (Self::Int, Self::Long | Self::Float | Self::Double)
                | (Self::Long, Self::Float | Self::Double)
                | (Self::Float, Self::Double)
                | (Self::String, Self::Bytes)
                | (Self::Bytes, Self::String)
        )
    }

    /// Whether Java gives this key of a type's JSON a meaning, rather than keep it as a property.
    pub(crate) fn reserves(self, key: &str) -> bool {
        matches!(
            key,
            "type"
                | "name"
                | "namespace"
                | "doc"
                | "aliases"
                | "fields"
                | "items"
                | "values"
                | "size"
                | "symbols"
        ) || (self == Self::Enum && key == "default")
    }
}
