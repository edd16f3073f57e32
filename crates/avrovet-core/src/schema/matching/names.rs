//! When two named types count as having one name.

use crate::finding::words::vocabulary;
use crate::schema::{Dialect, Type};

vocabulary! {
    /// Whose aliases count when names are matched. The registry's answer never depends on it.
    #[derive(Default)]
    AliasPolicy, "alias policy" {
        /// The reader's, which is Avro's rule.
        #[default]
        Reader = "reader",
        /// The writer's too.
        Both = "both",
        /// Nobody's, and full names must be equal.
        Exact = "exact",
    }
}

/// How names are matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Matching {
    pub(crate) aliases: AliasPolicy,
    pub(crate) dialect: Dialect,
}

impl Matching {
    pub(crate) fn names_match(self, writer: Type<'_>, reader: Type<'_>) -> bool {
        // Java 1.12 spells an alias without a namespace with a leading dot, and then never matches it.
        let is_alias = |alias: Type<'_>, of: Type<'_>| {
            of.has_alias(alias.full_name())
                && (self.dialect == Dialect::Avro11
                    || !alias.namespace().is_empty()
                    || of.namespace().is_empty())
        };
        match self.aliases {
            AliasPolicy::Exact => writer.full_name() == reader.full_name(),
            policy => {
                writer.short_name() == reader.short_name()
                    || is_alias(writer, reader)
                    || (policy == AliasPolicy::Both && is_alias(reader, writer))
            }
        }
    }
}
