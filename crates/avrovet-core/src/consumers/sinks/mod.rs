//! Sink connectors. Each gets what Connect's converter makes of a record, and a store such as
//! `iceberg/` then has a table that remembers every version.

mod connect;
mod converted;
mod iceberg;
mod place;
mod received;

use super::Harm;
use crate::error::{Error, Result};
use crate::finding::Reader;
use crate::readers::{Store, Way};
use crate::schema::Schema;
use crate::schema::matching::renames::Kinship;
use crate::source::LimitPassed;

/// What a store remembers of the versions that it has met.
trait Table {
    /// Takes the records of one more version.
    fn receive(&mut self, label: &str, schema: &Schema) -> std::result::Result<(), LimitPassed>;

    /// What the proposal's records would meet. Each harm comes with the version that made its column.
    fn judge(
        &self,
        newest: Option<&Schema>,
        proposal: &Schema,
        kinship: &Kinship,
    ) -> std::result::Result<Vec<(Harm, Option<String>)>, LimitPassed>;
}

/// One sink, and what it has received so far.
pub(crate) struct Sink {
    reader: Reader,
    table: Option<Box<dyn Table>>,
    newest: Option<(String, Schema)>,
}

impl Sink {
    /// `None` unless this reader is a sink.
    pub(crate) fn of(reader: Reader) -> Option<Self> {
        let Way::Sink(store) = reader.profile().way else { return None };
        let table = store.map(|store| match store {
            Store::Iceberg => Box::new(iceberg::Iceberg::new(reader)) as Box<dyn Table>,
        });
        Some(Self { reader, table, newest: None })
    }

    /// Whether versions before the newest matter.
    pub(crate) fn remembers(&self) -> bool {
        self.table.is_some()
    }

    /// The versions must come oldest first.
    pub(crate) fn receive(&mut self, label: &str, schema: Schema) -> Result<()> {
        if let Some(table) = &mut self.table {
            table
                .receive(label, &schema)
                .map_err(|limit| Error::from(limit).at(schema.source().name()))?;
        }
        self.newest = Some((label.into(), schema));
        Ok(())
    }

    /// Each harm, with the version that it is against.
    pub(crate) fn judge(
        &self,
        proposal: &Schema,
        kinship: &Kinship,
    ) -> Result<Vec<(Harm, Option<String>)>> {
        let at_file = |limit| Error::from(limit).at(proposal.source().name());
        let (label, newest) = self.newest.as_ref().map(|(label, schema)| (label, schema)).unzip();
        let converter = connect::Converter { reader: self.reader, has_table: self.remembers() };
        let with_version = |harm: Harm| {
            let version = harm.direction.and(label.cloned());
            (harm, version)
        };
        let mut harms: Vec<_> = converter
            .harms(newest, proposal)
            .map_err(at_file)?
            .into_iter()
            .map(with_version)
            .collect();
        if let Some(table) = &self.table {
            harms.extend(table.judge(newest, proposal, kinship).map_err(at_file)?);
        }
        Ok(harms)
    }
}
