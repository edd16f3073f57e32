//! The consumer's question: what does a library's reader really do with this writer's data?
//!
//! Each reader has a profile, and its [`Library`] states its [`Choices`]. [`resolve`] turns them into one
//! [`Resolution`] for each pair of types, and the hazards, the decoder's plan and the scan are all made from that.

mod as_written;
mod avsc;
mod choices;
pub(crate) mod classes;
mod fastavro;
mod hazards;
mod java;
mod library;
pub(crate) mod positional;
mod profile;
mod resolution;
mod spelling;
mod values;
mod weaknesses;

pub(crate) use choices::{Choices, Clash, DefaultUse, Failure, Landing, Quirk, Sources};
pub(crate) use hazards::{Effect, Hazard, Hazards, hazards};
pub(crate) use java::Java;
pub(crate) use library::{Library, LogicalTypes};
pub(crate) use profile::{Audience, Store, Way};
pub(crate) use resolution::{Resolution, resolve};
pub(crate) use spelling::{Objection, comments};
pub(crate) use values::{Interpretation, Promotion};
pub(crate) use weaknesses::{Values, Weakness};

use crate::finding::Reader;
use crate::schema::matching::renames::Kinship;
use crate::schema::{Fault, Schema, Type};
use crate::source::LimitPassed;

impl Reader {
    /// Why its consumers cannot be built from this schema.
    pub(crate) fn faults(self, schema: &Schema) -> Vec<Fault> {
        let mut faults = if self.profile().way == Way::ClassByName {
            classes::faults(schema)
        } else {
            Vec::new()
        };
        for fault in &mut faults {
            fault.reader = Some(self);
        }
        faults
    }

    /// Whether its way of coming by a schema makes it throw or misread, whatever its library does.
    pub(crate) fn goes_astray(self, writer: &Schema, reader: &Schema) -> Result<bool, LimitPassed> {
        Ok(match self.profile().way {
            Way::ClassByName => !classes::not_found(writer, reader).is_empty(),
            Way::ByPosition => {
                !positional::shifts(writer, reader, &Kinship::default())?.found.is_empty()
            }
            Way::OwnSchema | Way::Sink(_) => false,
        })
    }
}

/// The branch that is the same type to a person: by full name, alias or short name.
fn meant_branch<'a>(writer: Type<'_>, union: Type<'a>) -> Option<Type<'a>> {
    let alike = || union.branches().filter(|branch| branch.is(writer.kind()));
    let same = union.branch(writer.kind(), writer.full_name()).map(|(_, branch)| branch);
    same.or_else(|| alike().find(|branch| branch.has_alias(writer.full_name())))
        .or_else(|| alike().find(|branch| branch.short_name() == writer.short_name()))
}
