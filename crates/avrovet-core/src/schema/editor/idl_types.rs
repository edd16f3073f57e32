//! A type as IDL writes it.

use std::borrow::Cow;

use crate::schema::{Field, Kind, Logical, Type, name};
use crate::source::syntax::{IDL_LOGICAL_TYPES, idl_name};
use crate::source::words::clipped;
use crate::source::{Node, quote};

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
    Some(annotations(properties) + &bare)
}

fn annotations<'a>(properties: impl IntoIterator<Item = (Cow<'a, str>, Node<'a>)>) -> String {
    let annotation = |(key, value): (Cow<'_, str>, Node<'_>)| {
        let key: String = key.split('.').map(idl_name).collect::<Vec<_>>().join(".");
        format!("@{key}({}) ", value.on_one_line())
    };
    properties.into_iter().map(annotation).collect()
}

/// `space` stands between it and what it is about.
fn doc_comment(doc: Option<Cow<'_, str>>, space: &str) -> String {
    doc.map_or(String::new(), |doc| format!("/** {doc} */{space}"))
}

/// Its whole declaration, where every named type is declared.
pub(super) fn field(field: Field<'_>, space: &str) -> Option<String> {
    let ty = print(field.ty(), field.record().namespace(), &|_| true)?;
    let is_annotation = |key: &str| !matches!(key, "name" | "type" | "default" | "doc");
    let own = annotations(field.node().members().filter(|(key, _)| is_annotation(key)));
    let default =
        field.default().map_or(String::new(), |value| format!(" = {}", value.on_one_line()));
    Some(format!(
        "{}{ty} {own}{}{default};",
        doc_comment(field.doc(), space),
        idl_name(field.name())
    ))
}

pub(super) fn symbols(ty: Type<'_>) -> String {
    format!(
        "{{ {} }}",
        Vec::from_iter(ty.symbols().iter().map(|symbol| idl_name(symbol))).join(", ")
    )
}

/// What follows an enum's braces.
pub(super) fn default_symbol(ty: Type<'_>) -> String {
    ty.default_symbol().map_or(String::new(), |symbol| format!(" = {};", idl_name(symbol)))
}

/// Of a named type. `space` starts each of its lines.
pub(super) fn declaration(ty: Type<'_>, space: &str) -> Option<String> {
    let aliases = ty.node().members().filter(|(key, _)| key == "aliases");
    let head = format!(
        "{}@namespace({}) {}{} {}",
        doc_comment(ty.doc(), space),
        quote(ty.namespace()),
        annotations(aliases.chain(ty.properties())),
        ty.node().get_str("type")?,
        idl_name(ty.short_name())
    );
    Some(match ty.kind() {
        Kind::Fixed => format!("{head}({});", ty.size()),
        Kind::Enum => format!("{head} {}{}", symbols(ty), default_symbol(ty)),
        _ => {
            let inner = format!("{space}  ");
            let fields = ty.fields().map(|own| Some(format!("{inner}{}", field(own, &inner)?)));
            format!("{head} {{{}{space}}}", fields.collect::<Option<String>>()?)
        }
    })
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
