//! The alias that goes with a rename in an editor.

use crate::error::{Error, Result};
use crate::finding::Patch;
use crate::schema::editor::editor_for;
use crate::schema::{Schema, Type};

impl Schema {
    /// For a named type, or for one `field` of it, that is about to be called `new_name`: the edits
    /// that keep its present name as an alias. `None` if this schema has no such type or field.
    ///
    /// # Errors
    /// If the name is not allowed, or is taken.
    pub fn alias_for_rename(
        &self,
        type_name: &str,
        field: Option<&str>,
        new_name: &str,
    ) -> Result<Option<Patch>> {
        let Some(ty) = self.named(type_name) else { return Ok(None) };
        let is_name = new_name.starts_with(|first: char| !first.is_ascii_digit())
            && new_name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if !is_name {
            return Err(Error::usage(format!(
                "`{new_name}` is no Avro name; use letters, digits and `_`, and no digit first"
            )));
        }
        let is_namesake =
            |other: Type<'_>| other.namespace() == ty.namespace() && other.short_name() == new_name;
        let is_taken = match field {
            Some(_) => ty.field(new_name).is_some(),
            None => self.types().filter(|other| other.is_named()).any(is_namesake),
        };
        if is_taken {
            return Err(Error::usage(format!("the name `{new_name}` is taken there")));
        }
        let editor = editor_for(ty.source());
        let edits = match field {
            Some(name) => ty.field(name).and_then(|field| editor.add_field_alias(field, name)),
            None => editor.add_type_alias(ty, ty.short_name()),
        };
        Ok(edits.map(|edits| Patch::new("Keep the old name as an alias", ty.source(), edits)))
    }
}
