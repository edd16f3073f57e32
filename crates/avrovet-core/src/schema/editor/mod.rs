//! Edits to a schema that keep the layout and comments of its file, in either syntax.

mod fields;
mod idl;
mod idl_types;
mod json;

use super::{Field, Type};
use crate::source::edit::Edit;
use crate::source::{Node, Source, Syntax};

/// Edits of the [file](Source::file) that the part is written in. `None` where none would do just this.
pub(crate) type Edits = Option<Vec<Edit>>;

pub(crate) trait Editor {
    fn add_field_alias(&self, field: Field<'_>, alias: &str) -> Edits;

    fn add_type_alias(&self, ty: Type<'_>, alias: &str) -> Edits;

    /// Gives a field a default, in place of any that it has. `json` has no parts.
    fn set_default(&self, field: Field<'_>, json: &str) -> Edits;

    /// Makes a branch of the field's union its first.
    fn put_first(&self, field: Field<'_>, position: usize) -> Edits;

    /// Puts symbols behind the one at `after`, or else first.
    fn insert_symbols(&self, ty: Type<'_>, after: Option<usize>, symbols: &[&str]) -> Edits;

    fn add_branch(&self, addition: &Addition<'_>) -> Edits;

    /// Moves these attributes from a field to one of its types.
    fn move_to_type(&self, field: Field<'_>, ty: Type<'_>, keys: &[&str]) -> Edits;

    /// Moves the `default` of one of its types to the field.
    fn move_default(&self, field: Field<'_>, ty: Type<'_>) -> Edits;

    /// Gives a record the fields of another schema's.
    fn set_fields(&self, record: Type<'_>, newcomers: &Newcomers<'_>) -> Edits;

    /// Gives an enum the symbols and the default of another schema's.
    fn set_symbols(&self, ty: Type<'_>, wanted: Type<'_>) -> Edits;

    /// Whether a named type is defined by the first field that uses it.
    fn defines_in_place(&self) -> bool;

    /// Declares types of another schema behind `beside`, unless they are defined in place.
    fn declare(&self, beside: Type<'_>, types: &[Type<'_>]) -> Edits;
}

/// The fields that a record is to have.
pub(crate) struct Newcomers<'a> {
    pub(crate) wanted: Type<'a>,
    /// Whether the record's field of that name stays as it is written.
    pub(crate) is_kept: &'a dyn Fn(Field<'_>) -> bool,
    /// Whether another file defines the type of this full name.
    pub(crate) is_elsewhere: &'a dyn Fn(&str) -> bool,
}

/// A branch of another schema, for a type that is a union or becomes one.
pub(crate) struct Addition<'a> {
    pub(crate) branch: Type<'a>,
    pub(crate) is_first: bool,
    /// Where that type is written.
    pub(crate) source: &'a Source,
    pub(crate) node: Node<'a>,
    /// The field that it is in.
    pub(crate) field: Option<Field<'a>>,
    /// Whether the schema has a type of this full name.
    pub(crate) is_defined: &'a dyn Fn(&str) -> bool,
}

pub(crate) fn editor_for(source: &Source) -> &'static dyn Editor {
    match source.syntax() {
        Syntax::Json => &json::JsonEditor,
        Syntax::Idl => &idl::IdlEditor,
    }
}

impl Field<'_> {
    pub(crate) fn syntax(self) -> Syntax {
        self.record().source().syntax()
    }

    pub(crate) fn editor(self) -> &'static dyn Editor {
        editor_for(self.record().source())
    }

    /// Edits that make `null` its default, and its first branch.
    pub(crate) fn null_default_edits(self) -> Edits {
        let mut edits = self.editor().set_default(self, "null")?;
        if let Some(position @ 1..) = self.ty().null_position() {
            edits.extend(self.editor().put_first(self, position)?);
        }
        Some(edits)
    }

    /// What to give it so that it is optional, as the object of a sentence.
    pub(crate) fn null_default_advice(self) -> String {
        match self.syntax() {
            Syntax::Json => "`\"default\": null`, with `\"null\"` first in its union".into(),
            Syntax::Idl => {
                format!("the default `null`, as in `{}`", idl_types::optional_field(self))
            }
        }
    }
}
