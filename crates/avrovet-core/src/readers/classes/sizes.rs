//! Types that are too large for a Java method or constant, each of which has 65,535 bytes.

use foldhash::HashSet;

use super::does_not_compile;
use super::java_types::{has_builder, without_null};
use crate::schema::{Fault, Kind, Part, Type};

const JAVA_LIMIT: usize = 65_535;
/// Measured with javac 17, as are the bytes for each field below.
const MOST_SYMBOLS: usize = 4_103;
/// No record with fewer fields is worth a sum.
const FEW_FIELDS: usize = 60;

pub(super) fn fault(ty: Type<'_>) -> Option<Fault> {
    let name = ty.short_name();
    let (why, action) = match ty.kind() {
        Kind::Record if ty.fields().len() > FEW_FIELDS && longest_method(ty) > JAVA_LIMIT => (
            format!("`{name}` has so many fields that a method passes Java's limit of 64 KiB"),
            "Put new fields into a nested record.",
        ),
        Kind::Enum if ty.symbols().len() > MOST_SYMBOLS || schema_text(ty) > JAVA_LIMIT => (
            format!("the enum `{name}` passes Java's limit of 64 KiB for a method or a text"),
            "Shorten its doc, or use a `string` in its place.",
        ),
        _ => return None,
    };
    Some(does_not_compile(ty.span(), Part::Type(ty.id), &why, action.into()))
}

fn schema_text(ty: Type<'_>) -> usize {
    ty.symbols().iter().map(|symbol| symbol.len() + 3).sum::<usize>()
        + ty.doc().map_or(0, |doc| doc.len())
}

/// The builder's constructor, or the custom decoder if the class gets one.
fn longest_method(record: Type<'_>) -> usize {
    let builder = record.inner().map(|ty| if has_builder(ty) { 81 } else { 63 }).sum::<usize>();
    let decoder = record.inner().map(decoder_bytes).sum::<usize>();
    if decoder > builder && has_custom_coder(record) { decoder } else { builder }
}

fn decoder_bytes(ty: Type<'_>) -> usize {
    let inner = without_null(ty);
    match (ty.kind(), inner.kind()) {
        (Kind::Union, Kind::String) => 113,
        (Kind::Union, Kind::Union) => 0,
        (Kind::Union, _) => decoder_bytes(inner) + 5,
        (Kind::Array, _) => 290 + decoder_bytes(ty.item()),
        (Kind::Map, _) => 260 + decoder_bytes(ty.item()),
        _ => 72,
    }
}

fn has_custom_coder(record: Type<'_>) -> bool {
    let mut seen = HashSet::default();
    let mut pending = vec![record];
    while let Some(ty) = pending.pop() {
        if ty.logical().is_some() || without_null(ty).is(Kind::Union) {
            return false;
        }
        pending.extend(ty.inner().filter(|inner| seen.insert(inner.id)));
    }
    true
}
