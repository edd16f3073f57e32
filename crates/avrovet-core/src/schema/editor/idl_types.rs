//! A type as IDL writes it.

use crate::schema::{Field, Kind, Logical, Type, name};
use crate::source::syntax::{IDL_LOGICAL_TYPES, idl_name};
use crate::source::words::clipped;

/// `None` if it needs a named type that is not defined, or that cannot be named from `namespace`.
pub(super) fn print(
    ty: Type<'_>,
    namespace: &str,
    is_defined: &dyn Fn(&str) -> bool,
) -> Option<String> {
    if ty.is_named() {
        return reference(ty, namespace).filter(|_| is_defined(ty.full_name()));
    }
    let inner = |inner| print(inner, namespace, is_defined);
    let mut properties = ty.properties();
    let keyword = IDL_LOGICAL_TYPES
        .iter()
        .find(|(.., name)| ty.logical().is_some_and(|own| own.to_string() == *name));
    let bare = match (ty.kind(), ty.logical(), keyword) {
        (Kind::Union, ..) => format!(
            "union {{ {} }}",
            ty.branches().map(inner).collect::<Option<Vec<_>>>()?.join(", ")
        ),
        (Kind::Array | Kind::Map, ..) => format!("{}<{}>", ty.kind().word(), inner(ty.item())?),
        (_, Some(decimal @ Logical::Decimal { .. }), _) => {
            properties.retain(|key, _| !matches!(&**key, "logicalType" | "precision" | "scale"));
            decimal.to_string()
        }
        (.., Some((keyword, ..))) => {
            properties.remove("logicalType");
            (*keyword).into()
        }
        (kind, ..) => kind.word().into(),
    };
    let annotation = |(key, value): (_, crate::source::Node<'_>)| {
        let key: String = String::from(key).split('.').map(idl_name).collect::<Vec<_>>().join(".");
        format!("@{key}({}) ", value.on_one_line())
    };
    Some(properties.into_iter().map(annotation).collect::<String>() + &bare)
}

fn reference(ty: Type<'_>, namespace: &str) -> Option<String> {
    match name::split(ty.full_name()) {
        (own, short_name) if own == namespace => Some(idl_name(short_name)),
        ("", _) => None,
        _ => {
            let (first, rest) = ty.full_name().split_once('.')?;
            Some(format!("{}.{rest}", idl_name(first)))
        }
    }
}

/// The field's declaration with the default `null`, for advice.
pub(super) fn optional_field(field: Field<'_>) -> String {
    let values: Vec<Type<'_>> =
        field.ty().alternatives().filter(|ty| !ty.is(Kind::Null)).take(8).collect();
    let shown = |ty: &Type<'_>| {
        print(*ty, field.record().namespace(), &|_| true).unwrap_or_else(|| ty.short_name().into())
    };
    let ty = match &values[..] {
        [] => "null".into(),
        [only] if !matches!(only.kind(), Kind::Array | Kind::Map) => {
            clipped(&shown(only), 80) + "?"
        }
        _ => format!(
            "union {{ null, {} }}",
            clipped(&values.iter().map(shown).collect::<Vec<_>>().join(", "), 80)
        ),
    };
    // A backtick would end the code in a message.
    format!("{ty} {} = null;", field.name()).replace('`', "")
}
