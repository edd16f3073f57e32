//! What is known about renames beyond two schemas: what the user says, and what the history shows.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::schema::{Field, Schema, Type};

/// A user's word that one field is another under a new name.
///
/// ```
/// let rename: avrovet_core::FieldRename = "Order.zip=postcode".parse()?;
/// assert_eq!(rename.to_string(), "Order.zip=postcode");
/// # Ok::<(), avrovet_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldRename {
    /// Its path or its name. Empty for any record.
    record: String,
    old: String,
    new: String,
}

impl FieldRename {
    fn is_about(&self, record: Type<'_>) -> bool {
        ["", record.short_name(), record.full_name()].contains(&self.record.as_str())
            || record.path() == self.record
    }

    /// Avro matches by name before any alias, so no schema can hand a name from one field to another.
    pub(crate) fn refuse_chains(renames: &[Self]) -> Result<(), Error> {
        for first in renames {
            let is_in_its_record = |other: &Self| {
                [&first.record, &other.record].iter().any(|own| own.is_empty())
                    || first.record == other.record
            };
            if let Some(second) =
                renames.iter().find(|other| other.old == first.new && is_in_its_record(other))
            {
                return Err(Error::usage(format!(
                    "`{first}` and `{second}` cannot be one change, since consumers would read the old `{0}` as the new one; free the name `{0}` in a change of its own first",
                    first.new
                )));
            }
        }
        Ok(())
    }

    /// Whether the field of the old name is in this schema.
    pub(crate) fn starts_in(&self, schema: &Schema) -> bool {
        schema.fields().any(|field| field.name() == self.old)
    }

    /// Whether the field of the new name is in this schema.
    pub(crate) fn ends_in(&self, schema: &Schema) -> bool {
        schema.fields().any(|field| field.name() == self.new && self.is_about(field.record()))
    }
}

impl std::str::FromStr for FieldRename {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (path, new) = text.split_once('=').unwrap_or_default();
        let (record, old) = path.trim().rsplit_once('.').unwrap_or(("", path.trim()));
        let new = new.trim().rsplit('.').next().unwrap_or_default();
        if old.is_empty() || new.is_empty() || old == new {
            return Err(Error::usage(format!(
                "`{text}` is no rename; write the old path and the new name, as in `Order.zip=postcode`"
            )));
        }
        Ok(Self { record: record.into(), old: old.into(), new: new.into() })
    }
}

impl fmt::Display for FieldRename {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if self.record.is_empty() { "" } else { "." };
        write!(formatter, "{}{dot}{}={}", self.record, self.old, self.new)
    }
}

/// By a record's short name and then a field's name, the versions that have it, in order.
type Releases = BTreeMap<String, BTreeMap<String, Vec<u32>>>;
type Lazy = LazyLock<Releases, Box<dyn FnOnce() -> Releases + Send>>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(into = "Sent", from = "Sent")]
pub(crate) struct Kinship {
    stated: Vec<FieldRename>,
    /// Read only once two fields look alike, which is rare.
    releases: Option<Arc<Lazy>>,
    /// Only the versions before this position count.
    released: u32,
}

impl Kinship {
    pub(crate) fn stated(stated: &[FieldRename]) -> Self {
        Self::default().up_to(0, stated)
    }

    /// Oldest first, with `None` for one that cannot be had. Nothing counts before [`Self::up_to`] says how much.
    pub(crate) fn of_versions(
        versions: impl Iterator<Item = Option<Schema>> + Send + 'static,
    ) -> Self {
        let index = move || {
            let mut releases = Releases::new();
            for (schema, position) in versions.zip(0..) {
                let Some(schema) = schema else { continue };
                for record in schema.types().filter(|ty| ty.fields().len() > 0) {
                    let fields = releases.entry(record.short_name().into()).or_default();
                    for field in record.fields() {
                        fields.entry(field.name().into()).or_default().push(position);
                    }
                }
            }
            releases
        };
        Self { releases: Some(Arc::new(LazyLock::new(Box::new(index)))), ..Self::default() }
    }

    /// With the user's word, for so many of its oldest versions. It shares what is read of them.
    pub(crate) fn up_to(&self, versions: usize, stated: &[FieldRename]) -> Self {
        let releases = self.releases.clone().filter(|_| versions > 0);
        Self { stated: stated.to_vec(), releases, released: versions as u32 }
    }

    /// Either field may be the older.
    pub(crate) fn is_stated(&self, first: Field<'_>, second: Field<'_>) -> bool {
        self.stated.iter().any(|rename| {
            let names = (rename.old.as_str(), rename.new.as_str());
            [(first.name(), second.name()), (second.name(), first.name())].contains(&names)
                && (rename.is_about(first.record()) || rename.is_about(second.record()))
        })
    }

    /// The other names that the user gives a field of this name.
    pub(super) fn other_names<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let both_ways =
            self.stated.iter().flat_map(|own| [(&own.old, &own.new), (&own.new, &own.old)]);
        both_ways.filter(move |(own, _)| *own == name).map(|(_, other)| other.as_str())
    }

    /// Whether one released version has both, so that neither is the other renamed.
    pub(super) fn were_together(&self, first: Field<'_>, second: Field<'_>) -> bool {
        let Some(releases) = &self.releases else { return false };
        let mut records = [first, second]
            .into_iter()
            .filter_map(|field| releases.get(field.record().short_name()));
        records.any(|fields| {
            let both = fields.get(first.name()).zip(fields.get(second.name()));
            both.is_some_and(|(ours, theirs)| {
                ours.iter().any(|own| *own < self.released && theirs.binary_search(own).is_ok())
            })
        })
    }
}

impl fmt::Debug for Kinship {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Kinship").field(&self.stated).finish()
    }
}

/// On its way to another process.
#[derive(Serialize, Deserialize)]
struct Sent(Vec<FieldRename>, Releases, u32);

impl From<Kinship> for Sent {
    fn from(Kinship { stated, releases, released }: Kinship) -> Self {
        Self(
            stated,
            releases.map_or_else(Releases::new, |releases| Releases::clone(&releases)),
            released,
        )
    }
}

impl From<Sent> for Kinship {
    fn from(Sent(stated, releases, released): Sent) -> Self {
        Self { stated, releases: Some(Arc::new(LazyLock::new(Box::new(|| releases)))), released }
    }
}
