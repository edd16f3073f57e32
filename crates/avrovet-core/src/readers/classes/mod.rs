//! The classes that Avro's compiler generates for Java, with its default settings.

mod accessors;
mod java_types;
mod scopes;
mod sizes;

use crate::finding::{advice, rules};
use crate::schema::{Fault, Field, Kind, Logical, Part, Schema, Type};
use crate::source::Span;
use java_types::{JavaType, without_null};

/// Why the schema's classes do not compile, or throw whatever the data.
pub(crate) fn faults(schema: &Schema) -> Vec<Fault> {
    match schema.found_later() {
        Some(found) => found.of_classes.get_or_init(|| find_faults(schema)).clone(),
        None => find_faults(schema),
    }
}

fn find_faults(schema: &Schema) -> Vec<Fault> {
    if !schema.is_usable() || schema.is_protocol() {
        return Vec::new();
    }
    let mut faults = scopes::faults(schema);
    for ty in schema.types().filter(|ty| ty.is_named()) {
        faults.extend(accessors::faults(ty));
        faults.extend(sizes::fault(ty));
    }
    // One name can clash in several ways, and one new name mends them all.
    let mut places = foldhash::HashSet::default();
    faults.retain(|fault| places.insert(fault.part));
    faults.extend(unconverted_decimal(schema));
    faults
}

fn does_not_compile(span: Span, part: Part, why: &str, action: String) -> Fault {
    let message = format!("the generated Java classes do not compile: {why}");
    Fault::new(&rules::CLASS_DOES_NOT_COMPILE, span, part, advice(message, action))
}

fn misnamed_field(field: Field<'_>, why: &str) -> Fault {
    let action = format!("Give `{}` another name.", field.name());
    does_not_compile(field.span(), Part::Field(field.id), why, action)
}

/// One setting mends them all, so only the first is named. Below a top-level union or collection, no conversion is on.
fn unconverted_decimal(schema: &Schema) -> Option<Fault> {
    let is_decimal = |field: &Field<'_>| {
        matches!(without_null(field.ty()).logical(), Some(Logical::Decimal { .. }))
    };
    let field = schema
        .fields()
        .find(is_decimal)
        .filter(|_| without_null(schema.root()).is(Kind::Record))?;
    let advice = advice(
        format!(
            "Java classes that are generated with default settings throw `ClassCastException` on every value of the decimal `{}`",
            field.name()
        ),
        "Generate them with `enableDecimalLogicalType`. If your build does, set `class-throws = \"off\"` under `[severity]` in avrovet.toml.",
    );
    Some(Fault::new(&rules::CLASS_THROWS, field.span(), Part::Field(field.id), advice))
}

/// The named types at the top of the writer's schema that the reader's has no class for.
pub(crate) fn not_found<'a>(writer: &'a Schema, reader: &Schema) -> Vec<Type<'a>> {
    let classes: foldhash::HashSet<&str> =
        at_top(reader.root()).into_iter().map(Type::full_name).collect();
    let mut wanted = at_top(writer.root());
    wanted.retain(|ty| !classes.contains(ty.full_name()));
    wanted
}

/// The named types that no record holds, which are the ones that the deserializer looks up.
pub(crate) fn at_top(ty: Type<'_>) -> Vec<Type<'_>> {
    if ty.is_named() { vec![ty] } else { ty.inner().flat_map(at_top).collect() }
}

/// An old field and the new one in its place, if calls of the constructor compile as before and mean something else.
pub(crate) fn swapped_parameters<'a>(
    old: Type<'a>,
    new: Type<'a>,
) -> Option<(Field<'a>, Field<'a>)> {
    let pairs = || old.fields().zip(new.fields());
    let is_moved = |(old_field, field): &(Field<'_>, Field<'_>)| {
        old_field.name() != field.name() && old.field(field.name()).is_some()
    };
    let is_alike =
        |(old, new): (Field<'_>, Field<'_>)| JavaType::of(old.ty()) == JavaType::of(new.ty());
    let has_same_signature = || old.fields().len() == new.fields().len() && pairs().all(is_alike);
    pairs().find(is_moved).filter(|_| has_same_signature())
}
