//! What tells one cause from another, however it is worded and wherever its lines move.

use std::fmt;

use sha2::{Digest, Sha256};

use super::{Direction, Rule};

/// Users store keys in their settings, so the same facts must give the same key in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key([u8; 6]);

impl Key {
    /// `facts` are names and figures from the schemas, never words of ours that could be improved.
    pub(crate) fn new(rule: &Rule, direction: Option<Direction>, facts: &[&str]) -> Self {
        let mut digest = Sha256::new();
        for part in [rule.id(), direction.map_or("", Direction::as_str)].iter().chain(facts) {
            digest.update(part);
            digest.update([0]);
        }
        let digest = digest.finalize();
        Self(std::array::from_fn(|position| digest[position]))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&hex::encode(self.0))
    }
}

impl serde::Serialize for Key {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
