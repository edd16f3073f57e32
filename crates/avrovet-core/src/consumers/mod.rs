//! Harms that no pair of resolved schemas shows. Each comes whole from the function that finds it:
//! its rule, its words, its witness and the stored values that it concerns.

mod classes;
mod harm;
mod positional;
mod sinks;

pub(crate) use harm::{Affected, Harm, Proof};
pub(crate) use sinks::Sink;

use crate::comparison::limit_between;
use crate::error::Result;
use crate::finding::{Direction, Reader};
use crate::readers::Way;
use crate::schema::Schema;
use crate::schema::matching::renames::Kinship;

/// What one direction of a change does to this reader. A sink has no direction; see [`Sink`].
pub(crate) fn harms(
    reader: Reader,
    old: &Schema,
    new: &Schema,
    direction: Direction,
    kinship: &Kinship,
) -> Result<Vec<Harm>> {
    match reader.profile().way {
        Way::ClassByName => Ok(classes::not_found(reader, old, new, direction)),
        Way::ByPosition => positional::harms(reader, old, new, direction, kinship)
            .map_err(|limit| limit_between(limit, old, new)),
        Way::OwnSchema | Way::Sink(_) => Ok(Vec::new()),
    }
}

/// What the step from the newest version does to the code of this reader's consumers.
pub(crate) fn harms_to_code(reader: Reader, newest: &Schema, new: &Schema) -> Vec<Harm> {
    if reader.profile().way == Way::ClassByName {
        classes::swapped_constructors(newest, new)
    } else {
        Vec::new()
    }
}
