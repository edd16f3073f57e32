//! Which versions of a history must work with a proposal, and in which directions.

use std::ops::Range;

use crate::finding::Direction;
use crate::finding::words::vocabulary;

vocabulary! {
    /// A registry's compatibility level.
    #[derive(Default)]
    Mode, "mode" {
        /// The proposal reads data of the newest version.
        #[default]
        Backward = "BACKWARD",
        /// The proposal reads data of every version.
        BackwardTransitive = "BACKWARD_TRANSITIVE",
        /// The newest version reads the proposal's data.
        Forward = "FORWARD",
        /// Every version reads the proposal's data.
        ForwardTransitive = "FORWARD_TRANSITIVE",
        /// Both directions, with the newest version.
        Full = "FULL",
        /// Both directions, with every version.
        FullTransitive = "FULL_TRANSITIVE",
        /// The proposal only has to be valid.
        None = "NONE",
    }
}

impl Mode {
    /// Whether it looks at every version, not only the newest.
    pub fn is_transitive(self) -> bool {
        matches!(self, Self::BackwardTransitive | Self::ForwardTransitive | Self::FullTransitive)
    }

    /// The mode with the same directions that looks at every version. `NONE` stays as it is.
    #[must_use]
    pub fn transitive(self) -> Self {
        match self {
            Self::Backward => Self::BackwardTransitive,
            Self::Forward => Self::ForwardTransitive,
            Self::Full => Self::FullTransitive,
            other => other,
        }
    }

    /// The mode that asks for all that either of the two asks for, and for nothing else, if there is one.
    pub fn joined(self, other: Self) -> Option<Self> {
        // With two versions, the older stands for all but the newest.
        let is_union = |joined: &Self| {
            [0, 1].into_iter().all(|position| {
                Direction::ALL.iter().all(|&direction| {
                    let asks = |mode: Self| mode.asks_for(direction, position, 2);
                    asks(*joined) == (asks(self) || asks(other))
                })
            })
        };
        Self::ALL.iter().copied().find(is_union)
    }

    /// Whether it compares in this direction with the version at `position`, of so many.
    pub(crate) fn asks_for(self, direction: Direction, position: usize, versions: usize) -> bool {
        self.reach(versions).contains(&position) && self.directions().contains(&direction)
    }

    pub(crate) fn directions(self) -> &'static [Direction] {
        match self {
            Self::Backward | Self::BackwardTransitive => &[Direction::Backward],
            Self::Forward | Self::ForwardTransitive => &[Direction::Forward],
            Self::Full | Self::FullTransitive => Direction::ALL,
            Self::None => &[],
        }
    }

    /// The positions that it looks at in a history of this length.
    pub(crate) fn reach(self, versions: usize) -> Range<usize> {
        match self {
            Self::None => versions..versions,
            _ if self.is_transitive() => 0..versions,
            _ => versions.saturating_sub(1)..versions,
        }
    }
}
