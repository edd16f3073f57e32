//! `pull`.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::arguments::Pull;
use crate::files;
use crate::output::{self, Status};
use crate::registry::Registry;

/// File systems allow 255 bytes in a name.
const LONGEST_STEM: usize = 200;

pub(super) fn pull(arguments: &Pull) -> Result<Status> {
    let registry = Registry::new(&arguments.access)?;
    let subjects = if arguments.subjects.is_empty() {
        registry.subjects()?.to_vec()
    } else {
        arguments.subjects.clone()
    };
    let histories = registry
        .each(&subjects, |subject| Ok((versions(&registry, subject)?, registry.level(subject))))?;
    std::fs::create_dir_all(&arguments.output)
        .with_context(|| format!("cannot create {}", arguments.output.display()))?;
    let mut taken = std::collections::HashSet::new();
    for (subject, (versions, level)) in
        subjects.iter().zip(histories).filter(|(_, (versions, _))| !versions.is_empty())
    {
        let mut stem = files::portable_name(subject);
        stem.truncate(LONGEST_STEM);
        // Some file systems take names that differ only in case for one.
        while !taken.insert(stem.to_lowercase()) {
            stem.push('~');
        }
        let path = arguments.output.join(stem + ".json");
        let saved = json!({"subject": subject, "compatibilityLevel": level, "versions": versions});
        files::write_text(&path, &format!("{saved:#}\n"))?;
        output::print(&format!("{}\n", files::display_name(&path)))?;
    }
    Ok(Status::Passed)
}

/// Each with the types of its references written into it, so that the file stands alone.
fn versions(registry: &Registry, subject: &str) -> Result<Vec<Value>> {
    let numbers = registry.numbers(subject)?.ok_or_else(|| {
        registry.unknown_subject(subject, "Without a subject, `pull` saves them all.")
    })?;
    let mut versions = Vec::new();
    for stored in registry.versions(subject, &numbers)? {
        if let Some(other) = stored.foreign_type() {
            output::note(&format!(
                "version {} of `{subject}` has the schema type {other}, and is left out",
                stored.version
            ));
            continue;
        }
        let mut version = json!({"version": stored.version, "id": stored.id});
        match registry.schema(&stored, subject) {
            Ok(schema) => version["schema"] = schema.bundle().into(),
            // Kept as it is, so that a check of this file cannot pass without it.
            Err(error) if error.is::<avrovet_core::Error>() => {
                output::note(&format!("{error}; it is saved as it is"));
                version["schema"] = stored.schema.clone().into();
                version["references"] = json!(stored.references);
            }
            Err(error) => return Err(error),
        }
        versions.push(version);
    }
    Ok(versions)
}
