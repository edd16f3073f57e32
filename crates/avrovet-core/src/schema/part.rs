//! The parts of a schema that a finding can be about.

use super::{FieldId, Kind, Schema, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Root,
    Type(TypeId),
    Field(FieldId),
}

impl Part {
    pub(crate) fn path(self, schema: &Schema) -> String {
        match self {
            Self::Root if schema.root().is(Kind::Broken) => String::new(),
            Self::Root => schema.root().path(),
            Self::Type(id) => schema.get(id).path(),
            Self::Field(id) => schema.field(id).path(),
        }
    }

    /// The full name of the type in whose definition it is.
    pub(crate) fn owner(self, schema: &Schema) -> &str {
        match self {
            Self::Root => "",
            Self::Field(field) => schema.field(field).record().full_name(),
            Self::Type(ty) => match schema.get(ty).parent() {
                Some(field) if !schema.get(ty).is_named() => field.record().full_name(),
                _ => schema.get(ty).full_name(),
            },
        }
    }

    /// Names the place in a way that survives moving a definition.
    pub(crate) fn identity(self, schema: &Schema) -> String {
        match self {
            Self::Root => String::new(),
            Self::Field(id) => {
                format!("{}/{}", schema.field(id).record().full_name(), schema.field(id).name())
            }
            Self::Type(id) => match schema.get(id).parent() {
                Some(field) if !schema.get(id).is_named() => Self::Field(field.id).identity(schema),
                _ => schema.get(id).full_name().into(),
            },
        }
    }
}
