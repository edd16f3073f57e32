//! When two schemas count as the same.

use std::hash::{BuildHasher, Hash, Hasher};

use compact_str::CompactString;
use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::{Field, FieldId, Kind, Properties, Schema, Type, TypeId};
use crate::source::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sameness {
    /// `Schema.equals`: structure, defaults, sort order and properties.
    Java,
    /// What makes a registry return an existing id: docs, aliases and enum defaults too.
    Registry,
    /// The same, without the property that Java's generated classes add to strings.
    RegistryApartFromJavaString,
}

/// New names for the types and fields of a schema.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Renames {
    pub(crate) types: HashMap<TypeId, CompactString>,
    pub(crate) fields: HashMap<FieldId, CompactString>,
}

impl Renames {
    pub(crate) fn full_name<'a>(&'a self, ty: Type<'a>) -> &'a str {
        self.types.get(&ty.id).map_or(ty.full_name(), CompactString::as_str)
    }

    pub(crate) fn field_name<'a>(&'a self, field: Field<'a>) -> &'a str {
        self.fields.get(&field.id).map_or(field.name(), CompactString::as_str)
    }
}

pub(crate) fn same(left: Type<'_>, right: Type<'_>, sameness: Sameness) -> bool {
    !left.has_other_shape_than(right) && same_after(&Renames::default(), left, right, sameness)
}

/// Whether `left`, once renamed, is the same as `right`.
pub(crate) fn same_after(
    renames: &Renames,
    left: Type<'_>,
    right: Type<'_>,
    sameness: Sameness,
) -> bool {
    let mut pending = vec![(left, right)];
    let mut seen = HashSet::default();
    while let Some((left, right)) = pending.pop() {
        if left.is_named() && !seen.insert((left.id, right.id)) {
            continue;
        }
        let is_same = left.kind() == right.kind()
            && renames.full_name(left) == right.full_name()
            && left.size() == right.size()
            && left.symbols() == right.symbols()
            && left.fields().len() == right.fields().len()
            && left.branches().len() == right.branches().len()
            && same_properties(left.properties(), right.properties(), sameness)
            && left.fields().zip(right.fields()).all(|(left, right)| {
                renames.field_name(left) == right.name() && same_attributes(left, right, sameness)
            })
            && (sameness == Sameness::Java
                || (left.doc() == right.doc()
                    && same_set(left.aliases(), right.aliases())
                    && left.default_symbol() == right.default_symbol()));
        if !is_same {
            return false;
        }
        pending.extend(left.inner().zip(right.inner()));
    }
    true
}

fn same_attributes(left: Field<'_>, right: Field<'_>, sameness: Sameness) -> bool {
    same_default(left, right)
        && left.order() == right.order()
        && same_properties(left.properties(), right.properties(), sameness)
        && (sameness == Sameness::Java
            || (left.doc() == right.doc() && same_set(left.aliases(), right.aliases())))
}

fn same_default(left: Field<'_>, right: Field<'_>) -> bool {
    match (left.default(), right.default()) {
        (Some(ours), Some(theirs)) => {
            // Java turns the text default of a floating-point field into a number as it parses.
            let is_real = matches!(left.ty().kind(), Kind::Float | Kind::Double);
            let number = |text: &str| super::java_double(text).map(f64::to_bits);
            match (ours.as_str(), theirs.as_str()) {
                (Some(ours), Some(theirs)) if is_real => number(&ours) == number(&theirs),
                _ => ours.equals(theirs),
            }
        }
        (ours, theirs) => ours.is_none() && theirs.is_none(),
    }
}

fn same_properties(
    mut left: Properties<'_>,
    mut right: Properties<'_>,
    sameness: Sameness,
) -> bool {
    if sameness == Sameness::RegistryApartFromJavaString {
        left.remove("avro.java.string");
        right.remove("avro.java.string");
    }
    left.len() == right.len()
        && left.iter().zip(&right).all(|(left, right)| left.0 == right.0 && left.1.equals(*right.1))
}

pub(crate) fn same_set(left: &[CompactString], right: &[CompactString]) -> bool {
    left == right || left.iter().collect::<HashSet<_>>() == right.iter().collect()
}

/// Equal for two schemas that are the same to a registry, and seldom for others.
pub(crate) fn digest(schema: &Schema) -> u64 {
    let mut digest = FixedState::default().build_hasher();
    for ty in schema.types() {
        (ty.full_name(), ty.size(), ty.symbols(), ty.default_symbol(), ty.doc()).hash(&mut digest);
        hash_properties(&ty.properties(), &mut digest);
        for field in ty.fields() {
            (field.name(), field.ty().full_name(), field.doc()).hash(&mut digest);
            hash_properties(&field.properties(), &mut digest);
            let is_real = matches!(field.ty().kind(), Kind::Float | Kind::Double);
            if let Some(default) = field.default().filter(|_| !is_real) {
                hash_value(default, &mut digest);
            }
        }
    }
    digest.finish()
}

fn hash_properties(properties: &Properties<'_>, digest: &mut impl Hasher) {
    for (key, value) in properties {
        key.hash(digest);
        hash_value(*value, digest);
    }
}

fn hash_value(value: Node<'_>, digest: &mut impl Hasher) {
    (value.as_str(), value.as_i64()).hash(digest);
}
