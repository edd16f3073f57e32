//! Released versions, in a list that many histories can share.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::held::Held;
use crate::error::Result;
use crate::schema::Schema;
use crate::schema::matching::FieldRename;
use crate::schema::matching::renames::Kinship;

#[derive(Clone)]
pub(crate) struct Version {
    pub(crate) label: String,
    pub(crate) file: String,
    /// The day of its release.
    pub(crate) date: Option<String>,
    pub(crate) held: Held,
}

impl Version {
    pub(crate) fn parsed(label: String, schema: Schema) -> Self {
        Self { label, date: None, file: schema.source().name().into(), held: Held::Parsed(schema) }
    }

    pub(crate) fn is_deferred(&self) -> bool {
        matches!(self.held, Held::Deferred(_))
    }

    pub(crate) fn schema(&self) -> Result<Schema> {
        self.held.get()
    }
}

impl fmt::Debug for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Version").field(&self.label).field(&self.file).finish()
    }
}

/// Oldest first. A clone copies nothing, and neither does cutting its newer versions off.
#[derive(Clone, Debug, Default)]
pub(crate) struct Versions {
    all: Arc<Vec<Version>>,
    length: usize,
    /// Of all.
    kinship: Arc<OnceLock<Kinship>>,
}

impl Versions {
    pub(crate) fn edit(&mut self, edit: impl FnOnce(&mut Vec<Version>)) {
        let all = Arc::make_mut(&mut self.all);
        all.truncate(self.length);
        edit(all);
        self.length = all.len();
        self.kinship = Arc::default();
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    /// What the user says of renames, and what these versions show.
    pub(crate) fn kinship(&self, stated: &[FieldRename]) -> Kinship {
        let of_all = self.kinship.get_or_init(|| {
            let all = Arc::clone(&self.all);
            Kinship::of_versions((0..all.len()).map(move |position| all[position].schema().ok()))
        });
        of_all.up_to(self.length, stated)
    }
}

impl Deref for Versions {
    type Target = [Version];

    fn deref(&self) -> &[Version] {
        &self.all[..self.length]
    }
}
