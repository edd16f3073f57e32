//! What a team asks of a change, and what it wants to see of the answer.

use std::ops::Range;

use super::Accepted;
use crate::finding::words::vocabulary;
use crate::finding::{Direction, Rule, Severity};
use crate::schema::Target;
use crate::schema::matching::{AliasPolicy, Matching};

/// How a schema is judged. Start from [`Policy::default`] and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Policy {
    /// Which directions must work, and against which versions.
    pub mode: Mode,
    /// Whose parser decides what is valid.
    pub target: Target,
    /// Whose aliases count.
    pub aliases: AliasPolicy,
    /// How much a change of logical type matters.
    pub logical_types: LogicalPolicy,
    /// The least severity that blocks. `High` by default.
    pub fail_on: Severity,
    /// Severities to use in place of these rules' own. The last one for a rule counts.
    pub severities: Vec<(&'static Rule, Severity)>,
    /// Findings that are known and wanted. They stay listed, as information.
    pub accepted: Vec<Accepted>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            target: Target::default(),
            aliases: AliasPolicy::default(),
            logical_types: LogicalPolicy::default(),
            fail_on: Severity::High,
            severities: Vec::new(),
            accepted: Vec::new(),
        }
    }
}

impl Policy {
    pub(super) fn severity_of(&self, rule: &Rule) -> Option<Severity> {
        self.severities.iter().rfind(|(own, _)| *own == rule).map(|(_, severity)| *severity)
    }
    pub(super) fn matching(&self) -> Matching {
        Matching { aliases: self.aliases, dialect: self.target.registry().dialect() }
    }
}

/// What a report lists. It changes no count and no verdict. Start from [`Listing::default`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// Which findings carry a witness.
    pub witnesses: Witnesses,
    /// Whether a check also lists information rows.
    pub advisory: bool,
    /// At most this many findings, the worst first.
    pub limit: Option<usize>,
    /// Whether to add a `curl` call for the registry's own check.
    pub request: bool,
}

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

vocabulary! {
    /// How much a change of logical type matters. The registry never looks at one.
    #[derive(Default)]
    LogicalPolicy, "logical-type policy" {
        /// Every change blocks.
        #[default]
        Strict = "strict",
        /// Only a decimal's new scale or lower precision blocks.
        Warn = "warn",
        /// None is reported.
        Ignore = "ignore",
    }
}

vocabulary! {
    /// Which findings carry a witness.
    #[derive(Default)]
    Witnesses, "choice of witnesses" {
        /// Critical and high ones.
        #[default]
        Blockers = "blockers",
        /// Medium ones too.
        All = "all",
        /// None.
        None = "none",
    }
}
