//! From a schema file to the name of its subject.

use std::path::Path;

use avrovet_core::Declared;
use serde::Deserialize;

/// The registry's own ways to name a subject.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) enum Strategy {
    #[serde(rename = "topic-name", alias = "TopicNameStrategy")]
    Topic,
    #[serde(rename = "record-name", alias = "RecordNameStrategy")]
    Record,
    #[serde(rename = "topic-record-name", alias = "TopicRecordNameStrategy")]
    TopicRecord,
}

impl Strategy {
    pub(super) fn pattern(self) -> &'static str {
        match self {
            Self::Topic => "{topic}-{part}",
            Self::Record => "{full_name}",
            Self::TopicRecord => "{topic}-{full_name}",
        }
    }
}

pub(super) const PLACEHOLDERS: [&str; 6] = ["stem", "folder", "topic", "part", "name", "full_name"];

pub(super) fn placeholders(pattern: &str) -> impl Iterator<Item = &str> {
    pattern.split('{').skip(1).map(|rest| rest.split_once('}').map_or(rest, |(name, _)| name))
}

pub(super) fn name(
    pattern: &str,
    topic: Option<&str>,
    path: &Path,
    stem: &str,
    declared: &Declared,
) -> String {
    let (bare_stem, part) = match (stem.strip_suffix("-key"), stem.strip_suffix("-value")) {
        (Some(bare), _) => (bare, "key"),
        (_, bare) => (bare.unwrap_or(stem), "value"),
    };
    let pattern = pattern.replace("{topic}", topic.unwrap_or(bare_stem));
    let full_name = pattern.contains("name}").then(|| full_name(declared)).flatten();
    // A schema without a name, or that cannot be parsed, goes by its file.
    let full_name = full_name.as_deref().unwrap_or(stem);
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let values = [
        ("{stem}", stem),
        ("{folder}", &folder),
        ("{part}", part),
        ("{name}", full_name.rsplit('.').next().unwrap_or_default()),
        ("{full_name}", full_name),
    ];
    values.iter().fold(pattern, |name, (placeholder, value)| name.replace(placeholder, value))
}

fn full_name(declared: &Declared) -> Option<String> {
    let own =
        declared.type_name().map(String::from).or_else(|| declared.own_names().into_iter().next());
    // A file may be no more than the name of another file's type.
    own.or_else(|| declared.schema().ok()?.name().map(String::from))
}
