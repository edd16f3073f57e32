//! The field or the type under the cursor: who reads it, and how to rename it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use avrovet_core::{ConsumerStatus, Review, TypeMention};

use super::Workspace;
use super::index::short_name;
use crate::error::{Error, Result};

/// A field, where its record is defined.
#[derive(Debug)]
#[non_exhaustive]
pub struct FieldMention<'a> {
    /// The full name of its record.
    pub record: &'a str,
    /// Its name.
    pub name: &'a str,
    /// The bytes of that name.
    pub bytes: Range<usize>,
}

/// In a file, these bytes become this text.
pub type FileEdit = (PathBuf, Range<usize>, String);

impl Workspace {
    /// The type that is named at this byte of the file.
    pub fn mention_at(&self, path: &Path, offset: usize) -> Option<&TypeMention> {
        self.mentions(path)
            .iter()
            .find(|mention| (mention.name.start..=mention.name.end).contains(&offset))
    }

    /// The field whose name is at this byte of the file.
    pub fn field_at(&self, path: &Path, offset: usize) -> Option<FieldMention<'_>> {
        self.mentions(path).iter().find_map(|mention| {
            let members = &mention
                .definition
                .as_ref()
                .filter(|definition| definition.keyword != "enum")?
                .members;
            let (name, bytes) =
                members.iter().find(|(_, bytes)| (bytes.start..=bytes.end).contains(&offset))?;
            Some(FieldMention { record: &mention.full_name, name, bytes: bytes.clone() })
        })
    }

    /// The declared consumers that read this field, in any subject that has been diagnosed. `None` if
    /// no subject with its record declares any.
    pub fn consumers_of(&self, field: &FieldMention<'_>) -> Option<Vec<ConsumerStatus>> {
        let has_record = |review: &&Review| {
            review.subject().schema().is_ok_and(|schema| schema.has_type(field.record))
        };
        let reviews = self
            .released
            .values()
            .flatten()
            .flatten()
            .filter(|review| !review.consumers().is_empty());
        let reviews: Vec<&Review> = reviews.filter(has_record).collect();
        let path = format!("{}.{}", short_name(field.record), field.name);
        let mut consumers: Vec<_> =
            reviews.iter().flat_map(|review| review.consumers_of(&path)).collect();
        consumers.sort_by(|left, right| left.name.cmp(&right.name));
        consumers.dedup_by(|left, right| left.name == right.name);
        (!reviews.is_empty()).then_some(consumers)
    }

    /// The edits that rename the field or the type at this byte, and keep its old name as an alias.
    ///
    /// # Errors
    /// If there is none there, if its schema cannot be parsed, or if the name is not allowed or is taken.
    pub fn rename(
        &self,
        path: &Path,
        offset: usize,
        new_name: &str,
    ) -> std::result::Result<Vec<FileEdit>, Error> {
        let (home, type_name, field, places) = match self.field_at(path, offset) {
            Some(field) => (path, field.record, Some(field.name), vec![(path, field.bytes)]),
            None => {
                let mention = self.mention_at(path, offset).ok_or(Error::NothingToRename)?;
                let (home, definition) =
                    self.definition(path, mention).ok_or(Error::NothingToRename)?;
                let places = self
                    .references(path, mention)
                    .into_iter()
                    .map(|(path, own)| (path, own.name.clone()));
                (home, &*definition.full_name, None, places.collect())
            }
        };
        let old_name = field.unwrap_or(short_name(type_name));
        let mut edits = self.alias_edits(home, type_name, field, new_name)?;
        for (path, bytes) in places {
            let written = self.text(path).and_then(|text| text.get(bytes.clone()));
            let start = bytes.start
                + written
                    .and_then(|written| written.rfind(old_name))
                    .ok_or(Error::NothingToRename)?;
            edits.push((path.into(), start..start + old_name.len(), new_name.into()));
        }
        Ok(edits)
    }

    fn alias_edits(
        &self,
        home: &Path,
        type_name: &str,
        field: Option<&str>,
        new_name: &str,
    ) -> Result<Vec<FileEdit>> {
        for (_, subject) in self.subjects(home)? {
            if let Some(patch) = subject.schema()?.alias_for_rename(type_name, field, new_name)? {
                let edits = patch.edits().into_iter();
                return Ok(edits
                    .filter_map(|edit| Some((home.into(), edit.location.range()?, edit.text)))
                    .collect());
            }
        }
        Err(Error::NothingToRename)
    }
}
