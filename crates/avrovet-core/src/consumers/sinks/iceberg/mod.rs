//! Iceberg's sink for Connect, release 1.12, with table creation and evolution on.

mod cells;
mod columns;
mod evolution;
mod obstacles;
mod wording;

use std::sync::Arc;

use super::Table;
use super::connect::Converter;
use super::converted::Member;
use super::place::{Place, find};
use super::received::Received;
use crate::consumers::Harm;
use crate::finding::{Reader, Witness};
use crate::schema::Schema;
use crate::schema::matching::renames::{Kinship, Likeness, likely_renames};
use crate::schema::matching::unmatched_fields;
use crate::source::LimitPassed;
use crate::witness::NoWitness;
use crate::witness::specimen::{Leaf, Specimen, parsed};
use columns::Column;
use evolution::{Evolution, Trouble, What};
use obstacles::Obstacles;

pub(super) struct Iceberg {
    reader: Reader,
    /// `None` until a version has made it.
    table: Option<Column>,
    count: usize,
}

impl Iceberg {
    pub(super) fn new(reader: Reader) -> Self {
        Self { reader, table: None, count: 0 }
    }

    fn is_converted(&self, schema: &Schema) -> Result<bool, LimitPassed> {
        Converter { reader: self.reader, has_table: true }.takes(schema)
    }
}

impl Table for Iceberg {
    fn receive(&mut self, version: &str, schema: &Schema) -> Result<(), LimitPassed> {
        if Obstacles::of(self.reader, schema)?.allow_no_table || !self.is_converted(schema)? {
            return Ok(());
        }
        let root = Place::root(schema);
        match &mut self.table {
            Some(table) => {
                Evolution { version, count: &mut self.count, old_names: None, troubles: Vec::new() }
                    .value(table, &root, None)
            }
            None => {
                Column::new(&root, version, &mut self.count).map(|table| self.table = Some(table))
            }
        }
    }

    fn judge(
        &self,
        newest: Option<&Schema>,
        proposal: &Schema,
        kinship: &Kinship,
    ) -> Result<Vec<(Harm, Option<String>)>, LimitPassed> {
        let obstacles = Obstacles::of(self.reader, proposal)?;
        let is_stored = !obstacles.allow_no_table && self.is_converted(proposal)?;
        let mut harms: Vec<_> = obstacles.harms.into_iter().map(|harm| (harm, None)).collect();
        let Some((before, newest)) = self.table.as_ref().zip(newest).filter(|_| is_stored) else {
            return Ok(harms);
        };
        let mut after = before.clone();
        let old_names =
            |place: &Place<'_, '_>, member: &Member<'_>| old_names(newest, place, member, kinship);
        let mut evolution = Evolution {
            version: "",
            count: &mut self.count.clone(),
            old_names: Some(&old_names),
            troubles: Vec::new(),
        };
        evolution.value(&mut after, &Place::root(proposal), None)?;
        let (reader, tables) = (self.reader, Arc::new([before.clone(), after]));
        for mut trouble in evolution.troubles {
            let (harm, since, tables) =
                (wording::harm(&trouble), trouble.since.clone(), Arc::clone(&tables));
            if matches!(trouble.what, What::OldRowsLackDefault(_)) {
                trouble.specimen = old_record(newest, &trouble.names)?;
            }
            harms.push((
                Harm { proof: Some(Arc::new(move || witness(reader, &trouble, &tables))), ..harm },
                Some(since),
            ));
        }
        Ok(harms)
    }
}

/// The names that a new member may have had: its aliases, and that of a field which looks renamed to it.
fn old_names(
    newest: &Schema,
    place: &Place<'_, '_>,
    member: &Member<'_>,
    kinship: &Kinship,
) -> Vec<String> {
    let Some(field) = member.field else {
        let short = |alias: &str| alias.rsplit('.').next().unwrap_or_default().into();
        return member.value.ty.aliases().iter().map(|alias| short(alias)).collect();
    };
    let mut names: Vec<String> = field.aliases().iter().map(ToString::to_string).collect();
    if let Some(old) = newest.named(place.value.ty.full_name()) {
        let (removed, added) = unmatched_fields(old, place.value.ty);
        let renames = likely_renames(&removed, &added, kinship).into_iter();
        let own = renames
            .filter(|rename| rename.added.id == field.id && rename.likeness > Likeness::Slight);
        names.extend(own.map(|rename| rename.removed.name().to_owned()));
    }
    names
}

/// A record of the newest version that has as much of the way to this column as it can.
fn old_record(newest: &Schema, names: &[String]) -> Result<Specimen, LimitPassed> {
    fn follow(place: &Place<'_, '_>, names: &[String]) -> Result<Specimen, LimitPassed> {
        let next = place
            .value
            .members()
            .into_iter()
            .find(|member| names.first().is_some_and(|name| name == member.name));
        next.map_or_else(
            || Ok(place.specimen(Leaf::Least)),
            |member| follow(&place.enter(member)?, &names[1..]),
        )
    }
    follow(&Place::root(newest), names)
}

/// A record, and the row that it becomes.
fn witness(
    reader: Reader,
    trouble: &Trouble,
    [before, after]: &[Column; 2],
) -> Result<Witness, NoWitness> {
    let written = trouble.specimen.write()?;
    let table = if matches!(trouble.what, What::SameRecord(_)) { before } else { after };
    let (column, value) = (trouble.names.join("."), written.leaf()?);
    let row = match cells::stored("", table, &Received::new(&written, &trouble.specimen.writer)?) {
        Ok(row) => row,
        Err(why) if matches!(trouble.what, What::Unfed(_)) => {
            return written.witness(reader, None, &format!("{value} fails: {why}"));
        }
        Err(why) => {
            return written.witness(reader, None, &format!("{value} in `{column}` fails: {why}"));
        }
    };
    let json = parsed(row.clone())?;
    let cell = find(json.root(), &trouble.names).map_or("null".into(), |cell| cell.excerpt());
    let summary = match &trouble.what {
        What::OldRowsLackDefault(_) => {
            format!("the old record {value} is a row with null in `{column}`")
        }
        What::Split(old) => {
            format!("{value} is stored in `{column}`, and its row has null in `{old}`")
        }
        _ => format!("{value} in `{column}` is stored as {cell}"),
    };
    written.witness(reader, Some(row), &summary)
}
