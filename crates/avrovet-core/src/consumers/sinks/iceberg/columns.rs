//! The columns that the sink makes for a schema.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::consumers::sinks::converted::ConnectType;
use crate::consumers::sinks::place::Place;
use crate::limits;
use crate::schema::{Annotation, Kind};
use crate::source::LimitPassed;

/// The digits of every decimal column.
pub(super) const PRECISION: i32 = 38;

#[derive(Clone)]
pub(super) struct Column {
    pub(super) kind: ConnectType,
    pub(super) is_required: bool,
    /// The logical type of its numbers, where the column's own type does not say it.
    pub(super) unit: Option<String>,
    /// The version that made it.
    pub(super) since: String,
    /// Of a struct. A list has `element`, and a map `value`.
    pub(super) columns: IndexMap<String, Column, RandomState>,
}

impl Column {
    /// `count` is of all the table's columns. The schema must have no record that holds itself.
    pub(super) fn new(
        place: &Place<'_, '_>,
        since: &str,
        count: &mut usize,
    ) -> Result<Self, LimitPassed> {
        *count += 1;
        LimitPassed::check(*count, limits::COLUMNS, "columns in one table")?;
        let mut columns = IndexMap::default();
        for member in place.value.members() {
            columns.insert(member.name.into(), Self::new(&place.enter(member)?, since, count)?);
        }
        Ok(Self {
            kind: place.value.kind(),
            is_required: !place.value.is_optional,
            unit: unit(place),
            since: since.into(),
            columns,
        })
    }

    /// A struct without columns needs no value, though it is required.
    pub(super) fn needs_value(&self) -> bool {
        self.is_required && (self.kind != ConnectType::Struct || !self.columns.is_empty())
    }

    /// As Iceberg's SQL writes it.
    pub(super) fn type_name(&self) -> String {
        type_name(self.kind)
    }
}

pub(super) fn unit(place: &Place<'_, '_>) -> Option<String> {
    let is_bare = matches!(place.value.kind(), ConnectType::Int | ConnectType::Long);
    is_bare
        .then(|| place.value.ty.meaning(Annotation::LogicalType))
        .flatten()
        .map(|meaning| meaning.to_string())
}

pub(super) fn type_name(kind: ConnectType) -> String {
    match kind {
        ConnectType::Boolean => "boolean",
        ConnectType::Int => "int",
        ConnectType::Long => "bigint",
        ConnectType::Float => "float",
        ConnectType::Double => "double",
        ConnectType::Text => "string",
        ConnectType::Bytes => "binary",
        ConnectType::Decimal(scale) => return format!("decimal({PRECISION}, {scale})"),
        ConnectType::Date => "date",
        ConnectType::Time => "time",
        ConnectType::Timestamp => "timestamp",
        ConnectType::List => "array",
        ConnectType::Map => "map",
        ConnectType::Struct => "struct",
    }
    .into()
}

/// The type that the sink gives a column of a struct, once it meets such a value. It goes by the encoded type.
pub(super) fn widened(column: ConnectType, encoded: Kind) -> ConnectType {
    match (column, encoded) {
        (ConnectType::Int, Kind::Long) => ConnectType::Long,
        (ConnectType::Float, Kind::Double) => ConnectType::Double,
        _ => column,
    }
}
