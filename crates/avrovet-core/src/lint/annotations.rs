//! Attributes that Java keeps as mere properties, against what their author meant.

use super::java_defaults::JavaDefaults;
use crate::finding::{Doubt, advice, rules};
use crate::schema::editor::Edits;
use crate::schema::{Dialect, Fault, Field, Kind, Logical, Part, Type};
use crate::source::Syntax;

pub(super) fn ignored_logical_type(ty: Type<'_>) -> Option<Fault> {
    if !ty.has_properties() || ty.logical().is_some() {
        return None;
    }
    let base = ty.kind().word();
    let (node, advice) = match Logical::read(ty.node(), ty.kind(), ty.size()) {
        Some(read) => {
            let node = ty.node().get("logicalType")?;
            let reason = read.err()?;
            let message = format!(
                "the logical type {} is ignored, as {reason}; consumers see a plain `{base}`",
                node.excerpt()
            );
            (
                node,
                advice(
                    message,
                    "Correct it, or remove it. Correcting a released one changes what old data means to consumers.",
                ),
            )
        }
        None => {
            let (key, _) = ty
                .node()
                .entries()
                .find(|(key, _)| is_misspelt_key(&key.as_str().unwrap_or_default()))?;
            (
                key,
                advice(
                    format!("the key {} is ignored; consumers see a plain `{base}`", key.raw()),
                    "Spell it `logicalType`.",
                ),
            )
        }
    };
    Some(Fault::new(&rules::IGNORED_LOGICAL_TYPE, ty.span_of(node), Part::Type(ty.id), advice))
}

fn is_misspelt_key(key: &str) -> bool {
    key.replace(['_', '-'], "").eq_ignore_ascii_case("logicalType")
}

pub(super) fn java_class(ty: Type<'_>) -> Option<Fault> {
    let class = ty.properties().get("java-class").filter(|_| ty.is(Kind::String))?.as_str()?;
    if ty.node().get_str("avro.java.string").is_some_and(|string| string == "String") {
        return None;
    }
    let advice = advice(
        format!(
            "the fast reader of Java Avro 1.12.1, which is its default, throws on a string with `java-class` `{class}` when it reads generic records; 1.12.2 and the classic reader do not"
        ),
        format!(
            "Add {} beside it, or run such consumers with `-Dorg.apache.avro.fastread=false`.",
            ty.source().syntax().attribute("avro.java.string", "\"String\"")
        ),
    );
    Some(Fault::new(
        &rules::FAST_READER_DEFECT,
        ty.span_at("java-class"),
        Part::Type(ty.id),
        advice,
    ))
}

pub(super) fn logical_type_on_field(field: Field<'_>) -> Option<Fault> {
    let properties = field.properties();
    let name = properties.get("logicalType")?;
    // Some generators repeat the type's annotation on the field, which does no harm.
    if field
        .ty()
        .alternatives()
        .any(|ty| ty.node().get("logicalType").is_some_and(|own| own.equals(*name)))
    {
        return None;
    }
    let advice = advice(
        format!(
            "`logicalType` is on the field, where Avro ignores it; consumers see a plain `{}`",
            field.ty()
        ),
        match field.syntax() {
            Syntax::Json => format!(
                "Move it into the type: `\"type\": {{\"type\": …, \"logicalType\": {}}}`.",
                name.excerpt()
            ),
            Syntax::Idl => format!(
                "Move it in front of the type: `@logicalType({}) … {};`.",
                name.excerpt(),
                field.name()
            ),
        },
    );
    let mut fault = Fault::new(
        &rules::MISPLACED_LOGICAL_TYPE,
        field.span_at("logicalType"),
        Part::Field(field.id),
        advice,
    );
    if let Some(edits) = move_logical_type(field) {
        fault.with_fix("Move `logicalType` into the type", edits).doubt =
            Some(Doubt::ChangesMeaning);
    }
    Some(fault)
}

fn move_logical_type(field: Field<'_>) -> Edits {
    let takes_it = |ty: &Type<'_>| {
        ty.parent().is_some_and(|parent| parent.id == field.id)
            && ty.node().get("logicalType").is_none()
            && Logical::read(field.node(), ty.kind(), ty.size()).is_some_and(|read| read.is_ok())
    };
    let takers: Vec<Type<'_>> = field.ty().alternatives().filter(takes_it).collect();
    let [ty] = takers[..] else { return None };
    let is_decimal = field.node().get_str("logicalType")? == "decimal";
    let keys = &["logicalType", "precision", "scale"][..if is_decimal { 3 } else { 1 }];
    field.editor().move_to_type(field, ty, keys)
}

pub(super) fn default_on_type(ty: Type<'_>) -> Option<Fault> {
    let default = *ty.properties().get("default")?;
    let field = ty.parent().filter(|field| field.ty().alternatives().any(|own| own.id == ty.id));
    // With the same default on the field as well, the schema means what it seems to.
    if field.and_then(Field::default).is_some_and(|own| own.equals(default)) {
        return None;
    }
    let lacking = field.filter(|field| !field.has_default());
    let advice = match lacking {
        Some(field) => advice(
            format!(
                "`default` is on the type, where Avro ignores it; the field `{}` has no default",
                field.name()
            ),
            match field.syntax() {
                Syntax::Json => "Move it out of the type, beside the field's `name`.".into(),
                Syntax::Idl => {
                    format!("Write it after the name: `{} = {};`.", field.name(), default.excerpt())
                }
            },
        ),
        None => advice(
            format!("`default` on `{}` is ignored", ty.kind().word()),
            "Remove it. Only fields and enums have defaults.",
        ),
    };
    let mut fault =
        Fault::new(&rules::MISPLACED_DEFAULT, ty.span_at("default"), Part::Type(ty.id), advice);
    let fits = |field: &Field<'_>| {
        !ty.is(Kind::Broken)
            && JavaDefaults::new(Dialect::Avro11)
                .accepts(*field, field.ty(), default)
                .unwrap_or(false)
    };
    if let Some(edits) =
        lacking.filter(fits).and_then(|field| field.editor().move_default(field, ty))
    {
        fault.with_fix("Move `default` to the field", edits);
    }
    Some(fault)
}
