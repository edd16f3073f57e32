//! What is kept of a registry in files: whole subjects, and single schemas by their ids.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use avrovet_core::{Schema, SchemaId};
use avrovet_registry::Registry;
use avrovet_subjects::Files;

use crate::disk::{self, Disk};
use crate::error::Error;
use crate::options::Event;

/// File systems allow 255 bytes in a name.
const LONGEST_STEM: usize = 200;

/// Saves these subjects, or all if none is named, as history files in `folder`. Returns their paths.
///
/// # Errors
/// If the registry cannot be read, a subject that is named is not Avro, or a file cannot be written.
pub fn pull(
    registry: &Registry,
    subjects: &[String],
    folder: &Path,
    listener: &(dyn Fn(Event) + Sync),
) -> Result<Vec<PathBuf>, Error> {
    let are_named = !subjects.is_empty();
    let subjects = if subjects.is_empty() { registry.subjects()? } else { subjects.to_vec() };
    let exports = registry
        .export(&subjects, &|done| listener(Event::Progress { done, total: subjects.len() }))?;
    let foreign =
        subjects.iter().zip(&exports).filter(|(_, export)| are_named && export.history.is_none());
    let foreign: Vec<String> = foreign.map(|(subject, _)| format!("`{subject}`")).collect();
    if !foreign.is_empty() {
        return Err(Error::NotAvro(foreign));
    }
    create_folder(folder)?;
    let mut taken = HashSet::new();
    let mut paths = Vec::new();
    for (subject, export) in subjects.iter().zip(exports) {
        for text in export.notes {
            listener(Event::Note { text, hint: None });
        }
        let Some(history) = export.history else { continue };
        let mut stem = disk::portable_name(subject);
        stem.truncate(LONGEST_STEM);
        // Some file systems take names that differ only in case for one.
        while !taken.insert(stem.to_lowercase()) {
            stem.push('~');
        }
        let path = folder.join(stem + ".json");
        disk::write_text(&path, &history)?;
        paths.push(path);
    }
    Ok(paths)
}

/// A folder that keeps the schemas that were looked up by id.
///
/// A registry that is set up anew gives out the same ids again, and the folder must then be emptied.
#[derive(Clone, Debug)]
pub struct SchemaCache {
    folder: PathBuf,
}

impl SchemaCache {
    /// The folder is made when the first schema is kept.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Like [`Registry::schema_by_id`], but asks the registry only for a schema that is not yet kept.
    ///
    /// # Errors
    /// If the registry or the folder cannot be read, or the folder cannot be written.
    pub fn schema_by_id(
        &self,
        registry: &Registry,
        id: SchemaId,
        subject: Option<&str>,
    ) -> Result<Schema, Error> {
        let kind = match (id, registry.id_kind()) {
            (SchemaId::Content(_), _) => "content ".into(),
            (SchemaId::Global(_), _) => "global ".into(),
            (_, Some(kind)) => format!("{kind} "),
            (_, None) => "any ".into(),
        };
        let key = format!("{} {} {kind}{id}", registry.url(), subject.unwrap_or_default());
        let path = self.folder.join(disk::portable_name(&key) + ".avsc");
        if let Some(file) = Disk::new([&path], false).read(&disk::absolute(&path))? {
            return Ok(Schema::parse(&file.raw.into_source(&file.name))?);
        }
        let schema = registry.schema_by_id(id, subject).map_err(Error::Registry)?;
        create_folder(&self.folder).and_then(|()| disk::write_text(&path, &schema.bundle()))?;
        Ok(schema)
    }
}

pub(crate) fn create_folder(folder: &Path) -> Result<(), Error> {
    std::fs::create_dir_all(folder)
        .map_err(|cause| Error::Unwritable { path: folder.into(), cause })
}
