//! Released files that today's settings do not take, because the settings have moved on with them.

use std::path::Path;

use super::reader::Reader;
use super::scope::Scope;
use crate::files::{Kind, has_extension, is_schema_path};

impl Scope {
    /// Whether the proposal has no file at this path, and one that was there can have been a schema.
    pub(crate) fn may_be_former_schema(&self, path: &Path) -> bool {
        let has_likely_extension = is_schema_path(path)
            || has_extension(path, "json")
            || has_extension(path, "avro")
            || self.is_like_named_file(path);
        let mut unwanted = self.search.exclude.iter().chain(&self.search.released);
        has_likely_extension
            && self.folders.iter().any(|folder| path.starts_with(folder))
            && !unwanted.any(|own| path.starts_with(own))
            && self.files.kind(path) == Kind::Absent
    }

    /// A file that is named is a schema whatever its extension, and so may its former self be.
    fn is_like_named_file(&self, path: &Path) -> bool {
        !is_schema_path(path)
            && self.named.iter().any(|named| named.extension() == path.extension())
    }
}

impl Reader<'_> {
    /// Whether this released file is gone, and had subjects under the settings of its own snapshot.
    pub(super) fn is_former_schema(&self, path: &Path) -> bool {
        let Self { scope, files, substitutes } = *self;
        substitutes.is_some()
            && scope.may_be_former_schema(path)
            && (scope.is_like_named_file(path) || scope.settings.once_took(files, path))
    }
}
