//! A hash of all that reading depends on in a type. Two types of one shape are twins, which every
//! comparison passes over, so it costs only as much as has changed.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::LazyLock;

use foldhash::quality::RandomState;

use super::graph::Shape;
use super::{Field, Kind, Type};

/// Seeded anew in each process, so that no two schemas can be made to collide.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

impl Shape {
    const NONE: Self = Self(0);

    /// For a type whose parts have theirs. A record that is still being parsed has none, and so
    /// neither has a recursive type, nor one that uses a name before its definition.
    #[inline]
    pub(super) fn of(ty: Type<'_>) -> Self {
        #[cfg(test)]
        if tests::IS_OFF.get() {
            return Self::NONE;
        }
        if ty.kind().is_primitive() && ty.logical().is_none() && !ty.has_connect_name() {
            return Self((ty.kind() as u64 + 1) << 1);
        }
        Self::hashed(ty).unwrap_or(Self::NONE)
    }

    fn hashed(ty: Type<'_>) -> Option<Self> {
        // Java tries a value on the other named branches too, which can throw or pick one.
        let has_rivals = ty.branches().filter(|branch| branch.is_named()).nth(1).is_some();
        if ty.is(Kind::Broken) || has_rivals || (ty.has_connect_name() && !ty.is(Kind::Record)) {
            return None;
        }
        let mut hasher = HASHER.build_hasher();
        (ty.kind() as u8, ty.logical()).hash(&mut hasher);
        if ty.is_named() {
            (ty.full_name(), ty.size(), ty.symbols()).hash(&mut hasher);
        }
        for field in ty.fields() {
            // An alias can match a second field.
            field.aliases().is_empty().then(|| field.name().hash(&mut hasher))?;
        }
        let mut has_names = ty.is_named();
        for shape in ty.inner().map(Type::shape) {
            (shape != Self::NONE).then(|| shape.hash(&mut hasher))?;
            has_names |= shape.has_names();
        }
        Some(Self(hasher.finish() & !1 | u64::from(has_names)))
    }

    fn has_names(self) -> bool {
        self.0 & 1 == 1
    }
}

impl Type<'_> {
    /// Whether the registry's checker and Java's reader take every value of the one for the same value of the other.
    #[inline]
    pub(crate) fn is_twin_of(self, other: Type<'_>) -> bool {
        let shape = self.shape();
        // An alias anywhere in a schema can claim a name in these.
        let may_be_renamed = || self.is_among_type_aliases() || other.is_among_type_aliases();
        shape == other.shape() && shape != Shape::NONE && !(shape.has_names() && may_be_renamed())
    }

    /// If so, no registry takes the two for one. If not, they may still differ.
    pub(crate) fn has_other_shape_than(self, other: Type<'_>) -> bool {
        let shapes = [self.shape(), other.shape()];
        shapes[0] != shapes[1] && !shapes.contains(&Shape::NONE)
    }
}

impl Field<'_> {
    /// Whether the two are written alike, and use no named type, which could differ elsewhere.
    pub(crate) fn is_copy_of(self, other: Field<'_>) -> bool {
        self.ty().is_twin_of(other.ty())
            && !self.ty().shape().has_names()
            && self.node().raw() == other.node().raw()
    }
}

#[cfg(test)]
mod tests;
