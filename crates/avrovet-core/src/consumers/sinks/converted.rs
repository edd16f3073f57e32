//! The schema that Confluent's Avro converter, with its default settings, gives an Avro type.

use crate::schema::route::Via;
use crate::schema::{Field, Kind, Type, TypeId};
use crate::source::{JsonKind, Node};

const CONNECT_TYPES: &str = "org.apache.kafka.connect.data.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ConnectType {
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Text,
    Bytes,
    /// With its scale.
    Decimal(i32),
    Date,
    Time,
    Timestamp,
    List,
    Map,
    Struct,
}

/// One place in a schema.
#[derive(Clone, Copy)]
pub(super) struct Converted<'a> {
    /// As it is written there.
    pub(super) declared: Type<'a>,
    /// Without a union that only makes it optional.
    pub(super) ty: Type<'a>,
    pub(super) is_optional: bool,
}

/// A part of a struct, a list or a map.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub(super) name: &'a str,
    pub(super) value: Converted<'a>,
    pub(super) via: Via,
    pub(super) field: Option<Field<'a>>,
}

impl<'a> Converted<'a> {
    pub(super) fn new(declared: Type<'a>) -> Self {
        let null = declared.null_position();
        let other =
            null.filter(|_| declared.branches().len() == 2).map(|null| declared.child(1 - null));
        Self { declared, ty: other.unwrap_or(declared), is_optional: null.is_some() }
    }

    /// From the declared type into the branch that holds the value.
    pub(super) fn descent(self) -> Option<(TypeId, Via)> {
        let null = self.declared.null_position().filter(|_| self.declared.id != self.ty.id)?;
        Some((self.declared.id, Via::Branch(1 - null)))
    }

    pub(super) fn kind(self) -> ConnectType {
        let logical = self.by_logical_type().or_else(|| self.by_name());
        logical.unwrap_or(match self.ty.kind() {
            Kind::Boolean => ConnectType::Boolean,
            Kind::Int => ConnectType::Int,
            Kind::Long => ConnectType::Long,
            Kind::Float => ConnectType::Float,
            Kind::Double => ConnectType::Double,
            Kind::String | Kind::Enum | Kind::Null | Kind::Broken => ConnectType::Text,
            Kind::Bytes | Kind::Fixed => ConnectType::Bytes,
            Kind::Array => ConnectType::List,
            Kind::Map => ConnectType::Map,
            Kind::Record | Kind::Union => ConnectType::Struct,
        })
    }

    /// The converter reads the annotation itself, and so also takes one that Java ignores.
    pub(super) fn by_logical_type(self) -> Option<ConnectType> {
        let name = self.property("logicalType")?.as_str()?.to_lowercase();
        Some(match (self.ty.kind(), name.as_str()) {
            (Kind::Bytes | Kind::Fixed, "decimal") => {
                ConnectType::Decimal(self.property("scale").and_then(Node::as_i32).unwrap_or(0))
            }
            (Kind::Int, "date") => ConnectType::Date,
            (Kind::Int, "time-millis") => ConnectType::Time,
            (Kind::Long, "timestamp-millis") => ConnectType::Timestamp,
            _ => return None,
        })
    }

    /// By `connect.name`.
    pub(super) fn by_name(self) -> Option<ConnectType> {
        let name = self.property("connect.name")?.as_str()?;
        let scale = || self.property("connect.parameters")?.get_str("scale")?.parse().ok();
        Some(match (self.ty.kind(), name.strip_prefix(CONNECT_TYPES)?) {
            (Kind::Bytes | Kind::Fixed, "Decimal") => ConnectType::Decimal(scale().unwrap_or(0)),
            (Kind::Int, "Date") => ConnectType::Date,
            (Kind::Int, "Time") => ConnectType::Time,
            (Kind::Long, "Timestamp") => ConnectType::Timestamp,
            _ => return None,
        })
    }

    pub(super) fn property(self, key: &str) -> Option<Node<'a>> {
        self.ty.has_properties().then(|| self.ty.node().get(key)).flatten()
    }

    /// What `Struct.get` gives for null. The converter drops the field's own default where it unwraps a union.
    pub(super) fn default_for_null(self, field: Option<Field<'a>>) -> Option<Node<'a>> {
        let of_field = field
            .and_then(Field::default)
            .filter(|_| self.ty.is(Kind::Union) && self.keeps_default());
        let default = of_field.or_else(|| self.property("connect.default"));
        default.filter(|default| self.is_optional && !default.is(JsonKind::Null))
    }

    /// The converter matches a union's default by its Java class, and ignores one that no branch takes.
    fn keeps_default(self) -> bool {
        let has = |kind| self.ty.branches().any(|branch| branch.is(kind));
        match self.ty.branches().next().map(Type::kind) {
            Some(Kind::Enum) => has(Kind::String),
            Some(Kind::Record) => has(Kind::Map),
            _ => true,
        }
    }

    /// A field in it, at any depth, whose default the converter makes a `Struct`.
    pub(super) fn field_with_struct_default(self) -> Option<Field<'a>> {
        let has_one = |field: &Field<'_>| {
            let value = Converted::new(field.ty());
            let has_default = field.default().is_some_and(|default| !default.is(JsonKind::Null));
            has_default
                && value.descent().is_none()
                && value.kind() == ConnectType::Struct
                && value.keeps_default()
        };
        let (mut pending, mut seen) = (vec![self.ty], foldhash::HashSet::default());
        while let Some(ty) = pending.pop() {
            if let Some(field) = ty.fields().find(has_one) {
                return Some(field);
            }
            pending.extend(ty.inner().filter(|inner| seen.insert(inner.id)));
        }
        None
    }

    pub(super) fn members(self) -> Vec<Member<'a>> {
        let ty = self.ty;
        let member =
            |name, inner, via, field| Member { name, value: Converted::new(inner), via, field };
        match ty.kind() {
            Kind::Record => ty
                .fields()
                .map(|field| member(field.name(), field.ty(), Via::Field(field.id), Some(field)))
                .collect(),
            Kind::Array => vec![member("element", ty.item(), Via::Item, None)],
            Kind::Map => vec![member("value", ty.item(), Via::Item, None)],
            _ => {
                let branches =
                    ty.branches().enumerate().filter(|(_, branch)| !branch.is(Kind::Null));
                let optional = |(position, branch): (usize, Type<'a>)| {
                    let value = Converted { is_optional: true, ..Converted::new(branch) };
                    Member {
                        name: branch.short_name(),
                        value,
                        via: Via::Branch(position),
                        field: None,
                    }
                };
                branches.map(optional).collect()
            }
        }
    }
}
