//! The choices in which the readers of Avro libraries differ.

use crate::schema::equality::Renames;
use crate::schema::route::Budget;
use crate::schema::{Field, FieldId, Schema, Type, TypeId};
use crate::source::LimitPassed;
use crate::value::Misfit;

/// One library's reader, set up for one writer's schema and one reader's.
pub(crate) trait Reader: Send + Sync {
    /// What the reader's aliases make of the writer's names.
    fn renames(&self) -> &Renames;

    /// Why it throws on every datum, if it does.
    fn clash(&self) -> Option<Clash>;

    /// The steps left for this pair of schemas. Choosing a branch spends some.
    fn budget(&mut self) -> &mut Budget;

    /// Why no value of the one can be read as the other, judging by the two alone. Neither is a union.
    fn mismatch(&self, writer: Type<'_>, reader: Type<'_>) -> Option<Failure>;

    /// For each field of the reader's record, the writer's field that feeds it.
    fn sources<'a>(&self, writer: Type<'a>, reader: Type<'_>) -> Vec<Option<Field<'a>>>;

    /// What a field that nothing feeds is filled with.
    fn default_use<'a>(&self, field: Field<'a>) -> DefaultUse<'a>;

    /// Whether the branches of a writer's union go to the reader's by position, whatever their names.
    fn pairs_by_position(
        &mut self,
        writer: Type<'_>,
        reader: Type<'_>,
    ) -> Result<bool, LimitPassed>;

    /// Where in the reader's union a writer's type goes. That type is no union.
    fn branch<'a>(&mut self, writer: Type<'_>, union: Type<'a>)
    -> Result<Landing<'a>, LimitPassed>;
}

/// Where a value goes in a reader's union.
#[derive(Clone, Copy)]
pub(crate) enum Landing<'a> {
    Branch(Type<'a>),
    /// While it tries this field's record, the reader throws on the field's default.
    ThrowsOnDefault(Field<'a>),
    Nowhere,
}

/// What a reader makes of a field's default.
pub(crate) enum DefaultUse<'a> {
    /// There is none, and the read throws.
    Missing,
    /// It is no value of its type, and the read throws.
    Throws(Box<Misfit<'a>>),
    /// It is past one of avrovet's limits, so nothing is known.
    TooLarge(Box<Misfit<'a>>),
    /// It is no value of its type, and the reader takes this other value, in the binary encoding.
    Altered(Vec<u8>, Box<Misfit<'a>>),
    /// In the binary encoding.
    Value(Vec<u8>),
}

/// Why a read throws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Failure {
    /// This field of the reader has no source and no default.
    MissingField(FieldId),
    /// The default of this field of the reader cannot be decoded.
    BadDefault(FieldId),
    TypeMismatch,
    NameMismatch,
    SizeMismatch,
    UnknownSymbols,
    NoBranch,
    Clash(Clash),
}

/// Why the writer's schema is no schema once aliases have renamed its parts. The reader then throws on every datum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Clash {
    /// Two of the writer's fields get one name.
    Fields(FieldId, FieldId),
    /// Two branches of one of the writer's unions get one name.
    Branches(TypeId, TypeId),
    /// The default of this field of the writer is checked again, and fails.
    Default(FieldId),
}

impl Clash {
    pub(crate) fn describe(self, writer: &Schema, renames: &Renames) -> String {
        match self {
            Self::Fields(first, second) => {
                let first = writer.field(first);
                let second = writer.field(second);
                format!(
                    "aliases give the fields `{}` and `{}` the one name `{}`",
                    first.name(),
                    second.name(),
                    renames.field_name(first)
                )
            }
            Self::Branches(first, second) => {
                let first = writer.get(first);
                let second = writer.get(second);
                format!(
                    "aliases give the branches `{}` and `{}` the one name `{}`",
                    first.full_name(),
                    second.full_name(),
                    renames.full_name(first)
                )
            }
            Self::Default(field) => {
                format!(
                    "applying aliases checks the writer's defaults again, and that of `{}` does not fit",
                    writer.field(field).name()
                )
            }
        }
    }
}
