//! A survey as the text of `avrovet.toml`, and in a few sentences.

use avrovet_core::Reader;

use super::{Excluded, Naming, Survey};

/// In the list of what was found.
const NAMED: usize = 8;

impl Survey {
    /// The settings, with a comment on each choice.
    pub fn settings(&self) -> String {
        let mut parts = vec![
            "# Settings for avrovet. It checks every .avsc, .avdl and .avpr file under this folder.\nversion = 1".to_owned(),
            "# Set the compatibility level that your registry has. This is the default.\n# mode = \"BACKWARD\"".into(),
            "# A subject is named after its file. If yours are named like `orders-value`, say so.\n# strategy = \"topic-name\"".into(),
        ];
        if let Some((file, _)) = self.sinks.first() {
            let has = |reader: &&Reader| {
                Reader::USUAL.contains(reader) || self.sinks.iter().any(|(_, own)| own == *reader)
            };
            let readers: Vec<String> =
                Reader::ALL.iter().filter(has).map(|reader| quoted(reader.as_str())).collect();
            parts.push(format!(
                "# {} configures a sink connector. If it reads these schemas, check for it too.\n# readers = [{}]",
                quoted(file),
                readers.join(", ")
            ));
        }
        let excluded = self.excluded.iter().map(|own| {
            (glob(&own.folder), format!("{}, with {}", own.why, counted(own.files, "schema")))
        });
        parts.extend(list("exclude", "Nobody releases these schemas.", excluded));
        let shared = self.shared.iter().map(|folder| (folder.clone(), String::new()));
        parts.extend(list(
            "refs",
            "Shared types. Each is checked in the schemas that use it.\n# If one of them is registered too, take its folder out of this list.",
            shared,
        ));
        let versions = self.versions.iter().map(|own| {
            (
                own.pattern.clone(),
                format!(
                    "{} of {}",
                    counted(own.files.len(), "version"),
                    counted(own.subjects, "subject")
                ),
            )
        });
        parts.extend(list(
            "versions",
            "Each of these files is one version, and is checked against the lower ones.",
            versions,
        ));
        if !self.inner_records.is_empty() {
            let names: Vec<String> = self.inner_records.iter().map(|name| quoted(name)).collect();
            parts.push(format!(
                "# In IDL, a record that another one uses is no subject. List those that are registered too.\n# subjects = [{}]",
                names.join(", ")
            ));
        }
        for Naming { paths, subject } in &self.namings {
            let paths = list(
                "paths",
                "These have the name of a file elsewhere. Put their real subjects here.",
                paths.iter().map(|path| (glob(path), String::new())),
            );
            parts.push(format!(
                "[[override]]\n{}\nsubject = {}",
                paths.unwrap_or_default(),
                quoted(subject)
            ));
        }
        parts.join("\n\n") + "\n"
    }

    /// What was found, as labels and texts.
    pub fn findings(&self) -> Vec<(&'static str, String)> {
        let folders = self
            .folders
            .iter()
            .map(|(folder, files)| format!("{folder} ({})", counted(*files, "file")));
        let versions = self
            .versions
            .iter()
            .map(|own| format!("{} ({})", own.pattern, counted(own.files.len(), "file")));
        let excluded =
            self.excluded.iter().map(|Excluded { folder, why, .. }| format!("{folder} ({why})"));
        let renamed = self.namings.iter().flat_map(|naming| naming.paths.iter().cloned());
        let lists: [(_, Vec<String>); 6] = [
            ("schemas", folders.collect()),
            ("shared types", self.shared.clone()),
            ("versions", versions.collect()),
            ("left out", excluded.collect()),
            ("named by folder", renamed.collect()),
            (
                "sinks",
                self.sinks
                    .iter()
                    .map(|(file, reader)| format!("{file} (reader {reader})"))
                    .collect(),
            ),
        ];
        let in_short = |(label, mut items): (&'static str, Vec<String>)| {
            if items.len() > NAMED {
                let more = items.split_off(NAMED).len();
                items.push(format!("and {more} more"));
            }
            (!items.is_empty()).then(|| (label, items.join(", ")))
        };
        lists
            .into_iter()
            .filter_map(in_short)
            .chain([("subjects", self.subjects.to_string())])
            .collect()
    }
}

fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A pattern that matches just this path.
fn glob(path: &str) -> String {
    format!("{}{}", if path.contains('/') { "" } else { "/" }, globset::escape(path))
}

/// JSON's escapes are all TOML's too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// Each item is a value and a remark. `None` if there is none.
fn list(key: &str, comment: &str, items: impl Iterator<Item = (String, String)>) -> Option<String> {
    let line = |(value, remark): (String, String)| {
        format!("  {},{}{remark}\n", quoted(&value), if remark.is_empty() { "" } else { "  # " })
    };
    let lines: String = items.map(line).collect();
    (!lines.is_empty()).then(|| format!("# {comment}\n{key} = [\n{lines}]"))
}
