//! Two texts side by side.

use std::sync::Arc;

use avrovet_core::{Format, Source};
use avrovet_subjects::{Result, Side, Snapshot};
use serde::{Deserialize, Serialize};

use crate::answers::ROWS;
use crate::sources::{Editors, offered_types};
use crate::wording::with_references;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct DiffRequest {
    old: String,
    new: String,
    references: String,
    /// Empty for all.
    type_name: String,
    #[cfg_attr(test, ts(type = "Format", optional))]
    export: Option<Format>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct DiffAnswer {
    /// The diff, as JSON or in the format of the export.
    text: String,
    /// The type that was compared alone.
    type_name: Option<String>,
    /// Of each subject of the old text, and of the new one: its type and its CRC-64-AVRO.
    fingerprints: [Vec<(String, String)>; 2],
    /// Whether both sides take a type from the referenced schemas, so that no change to it shows.
    shares_references: bool,
}

impl DiffRequest {
    pub(crate) fn run(self) -> Result<DiffAnswer> {
        let mut editors = Editors::new(&self.references, "");
        let paths = [Source::new("old", self.old), Source::new("new", self.new)];
        let paths = paths.map(|source| editors.add(source));
        let editors = Arc::new(editors);
        let both = |type_name| -> Result<_> {
            Ok([editors.snapshot(&paths[0], type_name)?, editors.snapshot(&paths[1], type_name)?])
        };
        let whole = both(None)?;
        let fingerprints = whole.each_ref().map(fingerprints);
        let is_offered = whole.iter().flat_map(offered_types).any(|name| name == self.type_name);
        let [old, new] = if is_offered { both(Some(&self.type_name))? } else { whole };
        let new = Side { snapshot: &new, name: "new" };
        let (diff, old_schemas) = Side { snapshot: &old, name: "old" }.diff_files(new)?;
        let diff = diff.limit(if self.export.is_some() { usize::MAX - 1 } else { ROWS });
        Ok(DiffAnswer {
            text: diff.worded(with_references).render(self.export.unwrap_or(Format::Json))?,
            type_name: is_offered.then_some(self.type_name),
            fingerprints,
            shares_references: !new.shared_with(&old_schemas).is_empty(),
        })
    }
}

fn fingerprints(snapshot: &Snapshot) -> Vec<(String, String)> {
    let types = snapshot.subjects().filter(|member| !member.declared().is_messages());
    let schemas = types.filter_map(|member| member.declared().schema().ok());
    let named = schemas.map(|schema| {
        let crc = format!("{:016x}", schema.fingerprints().crc64());
        (schema.name().unwrap_or("the schema").into(), crc)
    });
    named.collect()
}
