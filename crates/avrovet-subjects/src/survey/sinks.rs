//! The configurations of sink connectors that a repository holds.

use std::path::Path;

use avrovet_core::Reader;

use crate::files::{Files, has_extension};

/// Connect's REST API, its standalone mode, Strimzi and Terraform.
const EXTENSIONS: [&str; 5] = ["json", "properties", "yaml", "yml", "tf"];
/// What such a file says, the most particular first.
const SIGNS: [(&str, Reader); 2] =
    [("IcebergSinkConnector", Reader::Iceberg), ("SinkConnector", Reader::Connect)];

/// A file that cannot be read is passed over, since this is only advice.
pub(super) fn among(files: &dyn Files, root: &Path, paths: &[String]) -> Vec<(String, Reader)> {
    let sink = |path: &String| {
        let whole = root.join(path);
        EXTENSIONS.iter().find(|extension| has_extension(&whole, extension))?;
        let text = files.require(&whole).ok()?.raw.into_text(path).ok()?;
        let (_, reader) =
            SIGNS.iter().find(|(sign, _)| text.contains(sign) && text.contains("class"))?;
        Some((path.clone(), *reader))
    };
    paths.iter().filter_map(sink).collect()
}
