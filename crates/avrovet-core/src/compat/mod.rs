//! The registry's question: may this reader read this writer, by the resolution rules?

mod checker;
mod explain;

pub(crate) use checker::verdict;
pub(crate) use explain::{Refusal, Refusals, Refused, explain};

/// A set of Java's `SchemaIncompatibilityType`s. Empty means compatible.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Kinds(u8);

impl Kinds {
    const NONE: Self = Self(0);
    const EXCEPTION: Self = Self(1);
    const SIZE: Self = Self(2);
    const SYMBOLS: Self = Self(4);
    const BRANCH: Self = Self(8);
    const NAME: Self = Self(16);
    const DEFAULT: Self = Self(32);
    const TYPE: Self = Self(64);

    /// By bit, which is also by the alphabet.
    const NAMES: [&str; 7] = [
        "EXCEPTION",
        "FIXED_SIZE_MISMATCH",
        "MISSING_ENUM_SYMBOLS",
        "MISSING_UNION_BRANCH",
        "NAME_MISMATCH",
        "READER_FIELD_MISSING_DEFAULT_VALUE",
        "TYPE_MISMATCH",
    ];

    pub(crate) fn is_compatible(self) -> bool {
        self == Self::NONE
    }

    pub(crate) fn has_thrown(self) -> bool {
        self.0 & Self::EXCEPTION.0 != 0
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    /// An exception leaves Java with nothing else to say.
    pub(crate) fn names(self) -> Vec<&'static str> {
        let kinds = if self.has_thrown() { Self::EXCEPTION } else { self };
        Self::NAMES
            .into_iter()
            .enumerate()
            .filter(|(bit, _)| kinds.0 >> bit & 1 == 1)
            .map(|(_, name)| name)
            .collect()
    }
}
