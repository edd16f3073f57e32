//! A read-only view of a schema, for programs that use the library.

use std::borrow::Cow;
use std::fmt;

use super::{Field, Kind, Logical, Type};
use crate::finding::Location;
use crate::finding::words::vocabulary;

/// One type of a [`Schema`](crate::Schema). A name leads straight to its definition, so following a
/// recursive schema never ends.
///
/// ```
/// use avrovet_core::{Schema, Source, TypeKind};
///
/// let text = r#"{"type": "record", "name": "shop.Order", "fields": [
///     {"name": "note", "type": ["null", "string"], "default": null}]}"#;
/// let schema = Schema::parse(&Source::new("order.avsc", text))?;
/// let note = schema.view().field("note").unwrap();
/// assert_eq!(note.default(), Some("null".into()));
/// assert!(note.ty().branches().map(|branch| branch.kind()).eq([TypeKind::Null, TypeKind::String]));
/// # Ok::<(), avrovet_core::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct TypeView<'a>(pub(super) Type<'a>);

/// One field of a record.
#[derive(Clone, Copy)]
pub struct FieldView<'a>(Field<'a>);

vocabulary! {
    /// The kinds of Avro type.
    TypeKind, "kind of type" {
        /// No value.
        Null = "null",
        /// True or false.
        Boolean = "boolean",
        /// A whole number of 32 bits.
        Int = "int",
        /// A whole number of 64 bits.
        Long = "long",
        /// A floating-point number of 32 bits.
        Float = "float",
        /// A floating-point number of 64 bits.
        Double = "double",
        /// Any number of bytes.
        Bytes = "bytes",
        /// Text.
        String = "string",
        /// Named fields. An `error` is one too.
        Record = "record",
        /// One of some symbols.
        Enum = "enum",
        /// A set number of bytes.
        Fixed = "fixed",
        /// A list of items.
        Array = "array",
        /// Values under keys of text.
        Map = "map",
        /// One of some types.
        Union = "union",
    }
}

impl<'a> TypeView<'a> {
    /// Its kind.
    pub fn kind(self) -> TypeKind {
        match self.0.kind() {
            // A schema with a broken type is never handed out.
            Kind::Null | Kind::Broken => TypeKind::Null,
            Kind::Boolean => TypeKind::Boolean,
            Kind::Int => TypeKind::Int,
            Kind::Long => TypeKind::Long,
            Kind::Float => TypeKind::Float,
            Kind::Double => TypeKind::Double,
            Kind::Bytes => TypeKind::Bytes,
            Kind::String => TypeKind::String,
            Kind::Record => TypeKind::Record,
            Kind::Enum => TypeKind::Enum,
            Kind::Fixed => TypeKind::Fixed,
            Kind::Array => TypeKind::Array,
            Kind::Map => TypeKind::Map,
            Kind::Union => TypeKind::Union,
        }
    }

    /// The name of a record, enum or fixed, with its namespace.
    pub fn full_name(self) -> Option<&'a str> {
        self.0.is_named().then(|| self.0.full_name())
    }

    /// Its aliases, as full names.
    pub fn aliases(self) -> impl ExactSizeIterator<Item = &'a str> {
        self.0.aliases().iter().map(|alias| alias.as_str())
    }

    /// The doc of a record, enum or fixed.
    pub fn doc(self) -> Option<Cow<'a, str>> {
        self.0.doc()
    }

    /// The fields of a record, in order.
    pub fn fields(self) -> impl ExactSizeIterator<Item = FieldView<'a>> {
        self.0.fields().map(FieldView)
    }

    /// The field of a record that has this name.
    pub fn field(self, name: &str) -> Option<FieldView<'a>> {
        self.0.field(name).map(FieldView)
    }

    /// The symbols of an enum, in order.
    pub fn symbols(self) -> impl ExactSizeIterator<Item = &'a str> {
        self.0.symbols().iter().map(|symbol| symbol.as_str())
    }

    /// The symbol that an enum reads unknown ones as.
    pub fn default_symbol(self) -> Option<&'a str> {
        self.0.default_symbol()
    }

    /// The branches of a union, in order.
    pub fn branches(self) -> impl ExactSizeIterator<Item = TypeView<'a>> {
        self.0.branches().map(TypeView)
    }

    /// The items of an array, or the values of a map.
    pub fn items(self) -> Option<Self> {
        matches!(self.0.kind(), Kind::Array | Kind::Map).then(|| Self(self.0.item()))
    }

    /// The bytes of a fixed.
    pub fn size(self) -> Option<usize> {
        self.0.is(Kind::Fixed).then(|| self.0.size())
    }

    /// The name of its logical type, such as `decimal`. `None` also where Java ignores the one that is written.
    pub fn logical_type(self) -> Option<Cow<'a, str>> {
        self.0.logical().and_then(|_| self.0.node().get_str("logicalType"))
    }

    /// The precision and the scale of a decimal.
    pub fn precision_and_scale(self) -> Option<(u32, u32)> {
        match self.0.logical()? {
            Logical::Decimal { precision, scale } => Some((precision, scale.unsigned_abs())),
            _ => None,
        }
    }

    /// Each attribute that Avro keeps as a property, such as `connect.name`, with its value as JSON.
    pub fn properties(self) -> impl Iterator<Item = (Cow<'a, str>, String)> {
        self.0.properties().into_iter().map(|(key, value)| (key, value.compact()))
    }

    /// Where it is defined. For a named type, that is where its name is.
    pub fn location(self) -> Location {
        Location(self.0.span())
    }
}

impl<'a> FieldView<'a> {
    /// Its name.
    pub fn name(self) -> &'a str {
        self.0.name()
    }

    /// Its type.
    pub fn ty(self) -> TypeView<'a> {
        TypeView(self.0.ty())
    }

    /// Its default, as JSON.
    pub fn default(self) -> Option<String> {
        self.0.default().map(|default| default.compact())
    }

    /// Its aliases.
    pub fn aliases(self) -> impl ExactSizeIterator<Item = &'a str> {
        self.0.aliases().iter().map(|alias| alias.as_str())
    }

    /// Its doc.
    pub fn doc(self) -> Option<Cow<'a, str>> {
        self.0.doc()
    }

    /// Its sort order: `ascending`, `descending` or `ignore`.
    pub fn order(self) -> String {
        self.0.order()
    }

    /// Each attribute that Avro keeps as a property, with its value as JSON.
    pub fn properties(self) -> impl Iterator<Item = (Cow<'a, str>, String)> {
        self.0.properties().into_iter().map(|(key, value)| (key, value.compact()))
    }

    /// Where its name is.
    pub fn location(self) -> Location {
        Location(self.0.span())
    }
}

/// The type in a few words, such as `null or string`.
impl fmt::Display for TypeView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl fmt::Debug for TypeView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "TypeView({:#})", self.0)
    }
}

impl fmt::Debug for FieldView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "FieldView({})", self.0.path())
    }
}
