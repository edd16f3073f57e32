//! Names in a schema that hide, in Java, a name that the generated code needs.

use foldhash::{HashMap, HashSet};

use super::java_types::{JavaType, has_builder, without_null};
use super::{does_not_compile, misnamed_field};
use crate::schema::{Fault, Field, Kind, Part, Schema, Type};

/// A record's file imports these, so the record cannot have their names.
const IMPORTED: [&str; 6] = [
    "BinaryMessageDecoder",
    "BinaryMessageEncoder",
    "JsonSchemaParser",
    "SchemaStore",
    "SpecificData",
    "Utf8",
];
/// Java takes no class of these names, and the compiler does not escape them.
const RESTRICTED: [&str; 2] = ["permits", "sealed"];
/// The variables that a record's class has of its own.
const CONSTANTS: [&str; 3] = ["DECODER", "ENCODER", "serialVersionUID"];

pub(super) fn faults(schema: &Schema) -> Vec<Fault> {
    let named = || schema.types().filter(|ty| ty.is_named());
    // By package, the simple names that its files use.
    let mut needed: HashMap<&str, HashSet<&str>> = HashMap::default();
    let mut faults = Vec::new();
    for ty in named() {
        let own = needed.entry(ty.namespace()).or_default();
        own.extend(needed_by_all(ty));
        let mut in_expressions: HashSet<&str> = HashSet::default();
        for field in ty.fields() {
            let java_type = JavaType::of(field.ty());
            in_expressions.extend(needed_in_expressions(field, &java_type));
            match (java_type.generated(), java_type) {
                (Some(class), _) if class.contains('.') => _ = own.insert(first_name(class)),
                (Some(class), _) if !ty.namespace().is_empty() => {
                    faults.push(without_package(field, class))
                }
                (_, JavaType::Primitive(boxed)) => _ = own.insert(boxed),
                _ => {}
            }
        }
        faults.extend(ty.fields().filter_map(|field| hiding_field(field, &in_expressions)));
        faults.extend(hiding_symbol(ty));
    }
    let packages: HashSet<&str> =
        needed.keys().flat_map(|package| with_outer_packages(package)).collect();
    faults.extend(named().filter_map(|ty| misnamed_type(ty, &needed[ty.namespace()], &packages)));
    faults
}

/// What the file of any type of its kind names.
fn needed_by_all(ty: Type<'_>) -> impl Iterator<Item = &str> {
    let names: &[&str] = match ty.kind() {
        Kind::Record => {
            &["Override", "org", "java", "Object", "SuppressWarnings", "IndexOutOfBoundsException"]
        }
        Kind::Fixed => &["Override", "org", "java"],
        _ => &["Override", "org"],
    };
    let own_package = ty.is(Kind::Record).then(|| first_name(ty.namespace()));
    names.iter().copied().chain(own_package)
}

/// The names that the code for this field uses where a variable would hide them.
fn needed_in_expressions<'a>(
    field: Field<'a>,
    java_type: &JavaType<'a>,
) -> impl Iterator<Item = &'a str> {
    let comparer = match java_type {
        JavaType::Primitive(boxed) => boxed,
        JavaType::CharSequence => "Utf8",
        _ => "java",
    };
    let has_static_calls = has_builder(field.ty()) || without_null(field.ty()).is(Kind::Enum);
    let class = java_type.generated().filter(|class| has_static_calls && *class != field.name());
    std::iter::once(comparer).chain(class.map(first_name))
}

fn hiding_field(field: Field<'_>, in_expressions: &HashSet<&str>) -> Option<Fault> {
    let name = field.name();
    let has_conversions = || field.record().fields().any(|field| field.ty().logical().is_some());
    if CONSTANTS.contains(&name) || (name == "conversions" && has_conversions()) {
        return Some(misnamed_field(field, &format!("the class already has a variable `{name}`")));
    }
    let why =
        || format!("the field `{name}` hides the package or class `{name}`, which the class uses");
    in_expressions.contains(name).then(|| misnamed_field(field, &why()))
}

fn hiding_symbol(ty: Type<'_>) -> Option<Fault> {
    ty.symbol_position("org").filter(|_| ty.is(Kind::Enum))?;
    let why = "the symbol `org` hides the package `org`, which the enum uses";
    Some(does_not_compile(
        ty.span(),
        Part::Type(ty.id),
        why,
        "Give the symbol another name, such as `ORG`.".into(),
    ))
}

fn without_package(field: Field<'_>, class: &str) -> Fault {
    let why = format!(
        "`{class}` has no namespace, and a class in a package cannot use one that is in none"
    );
    does_not_compile(
        field.span(),
        Part::Field(field.id),
        &why,
        format!("Give `{class}` a namespace."),
    )
}

fn misnamed_type(ty: Type<'_>, needed: &HashSet<&str>, packages: &HashSet<&str>) -> Option<Fault> {
    let name = ty.short_name();
    let (why, remedy) = if first_name(ty.namespace()) == "java" {
        ("Java keeps the packages under `java` for itself".into(), "namespace")
    } else if RESTRICTED.contains(&name) {
        (format!("Java takes no class called `{name}`"), "name")
    } else if needed.contains(name) || (ty.is(Kind::Record) && IMPORTED.contains(&name)) {
        (format!("the type `{name}` hides the package or class `{name}`, which they use"), "name")
    } else if !ty.namespace().is_empty() && packages.contains(ty.full_name()) {
        (format!("`{}` is both a class and a package", ty.full_name()), "name")
    } else {
        return None;
    };
    Some(does_not_compile(
        ty.span(),
        Part::Type(ty.id),
        &why,
        format!("Give `{name}` another {remedy}."),
    ))
}

fn first_name(dotted: &str) -> &str {
    dotted.split('.').next().unwrap_or_default()
}

fn with_outer_packages(package: &str) -> impl Iterator<Item = &str> {
    package.match_indices('.').map(|(end, _)| &package[..end]).chain([package])
}
