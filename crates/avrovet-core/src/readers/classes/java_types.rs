//! The Java type that the compiler gives a field.

use crate::schema::{Kind, Logical, Type};

#[derive(PartialEq, Eq)]
pub(super) enum JavaType<'a> {
    /// Such as `int`, by the class that boxes it.
    Primitive(&'static str),
    Boxed(&'static str),
    CharSequence,
    /// A generated class, by its full name.
    Generated(&'a str),
    Collection(Kind, Box<Self>),
    /// Any other class of the JDK. `Object` stands for a union of several types.
    Other(&'static str),
}

impl<'a> JavaType<'a> {
    pub(super) fn of(declared: Type<'a>) -> Self {
        let ty = without_null(declared);
        let number = |class| {
            if declared.is(Kind::Union) { Self::Boxed(class) } else { Self::Primitive(class) }
        };
        let names_class =
            || ["avro.java.string", "java-class"].iter().any(|key| ty.node().get(key).is_some());
        match (ty.kind(), ty.logical()) {
            (_, Some(Logical::Date)) => Self::Other("LocalDate"),
            (_, Some(Logical::Time(_))) => Self::Other("LocalTime"),
            (_, Some(Logical::Timestamp(_))) => Self::Other("Instant"),
            (_, Some(Logical::LocalTimestamp(_))) => Self::Other("LocalDateTime"),
            (_, Some(Logical::Uuid)) => Self::Other("UUID"),
            (Kind::Boolean, _) => number("Boolean"),
            (Kind::Int, _) => number("Integer"),
            (Kind::Long, _) => number("Long"),
            (Kind::Float, _) => number("Float"),
            (Kind::Double, _) => number("Double"),
            (Kind::String, _) if ty.has_properties() && names_class() => Self::Other("String"),
            (Kind::String, _) => Self::CharSequence,
            (Kind::Bytes, _) => Self::Other("ByteBuffer"),
            (Kind::Record | Kind::Enum | Kind::Fixed, _) => Self::Generated(ty.full_name()),
            (kind @ (Kind::Array | Kind::Map), _) => {
                Self::Collection(kind, Self::of(ty.item()).into())
            }
            (Kind::Null, _) => Self::Other("Void"),
            (Kind::Union | Kind::Broken, _) => Self::Other("Object"),
        }
    }

    /// The generated class that it names, if any.
    pub(super) fn generated(&self) -> Option<&'a str> {
        match self {
            Self::Generated(full_name) => Some(full_name),
            Self::Collection(_, item) => item.generated(),
            _ => None,
        }
    }
}

/// The other branch of a union with `null`, or else the type itself.
pub(super) fn without_null(ty: Type<'_>) -> Type<'_> {
    if ty.branches().len() != 2 {
        return ty;
    }
    match ty.branches().position(|branch| branch.is(Kind::Null)) {
        Some(position) => ty.child(1 - position),
        None => ty,
    }
}

/// Whether the record's builder keeps a second builder for a field of this type.
pub(super) fn has_builder(ty: Type<'_>) -> bool {
    without_null(ty).is(Kind::Record)
}
