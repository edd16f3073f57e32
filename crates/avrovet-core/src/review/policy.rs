//! What a team asks of a change, and what it wants to see of the answer.

use super::{Accepted, Baseline, Consumer};
use crate::finding::words::vocabulary;
use crate::finding::{Direction, Finding, Reader, Rule, Severity, rules};
use crate::history::Mode;
use crate::lint::{HouseRules, NameStyle};
use crate::readers::Way;
use crate::schema::Target;
use crate::schema::matching::{AliasPolicy, FieldRename, Matching};

/// How a schema is judged. Start from [`Policy::default`] and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Policy {
    /// Which directions must work, and against which versions.
    pub mode: Mode,
    /// A mode that must hold too, where no single mode asks for just what the two do.
    pub second_mode: Option<Mode>,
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
    /// Rules that report nothing. Only those that [can be off](Rule::can_be_off) count.
    pub off: Vec<&'static Rule>,
    /// The style for the names of types. Setting one turns its house rule on, as a severity does.
    pub type_style: Option<NameStyle>,
    /// The same for fields.
    pub field_style: Option<NameStyle>,
    /// The same for symbols.
    pub symbol_style: Option<NameStyle>,
    /// Old breaks that are being worked off, and do not block.
    pub baseline: Option<Baseline>,
    /// The consumers whose reading is predicted: [`Reader::USUAL`] by default, and also if this is empty.
    /// They never move the registry's answer.
    pub readers: Vec<Reader>,
    /// The services that are known to read the subject. Each is judged whatever the mode.
    pub consumers: Vec<Consumer>,
    /// Fields that are renamed, whatever their names suggest.
    pub renames: Vec<FieldRename>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            second_mode: None,
            target: Target::default(),
            aliases: AliasPolicy::default(),
            logical_types: LogicalPolicy::default(),
            fail_on: Severity::High,
            severities: Vec::new(),
            accepted: Vec::new(),
            off: Vec::new(),
            type_style: None,
            field_style: None,
            symbol_style: None,
            baseline: None,
            readers: Reader::USUAL.to_vec(),
            consumers: Vec::new(),
            renames: Vec::new(),
        }
    }
}

impl Policy {
    /// Whether it compares with every version, not only the newest.
    pub fn is_transitive(&self) -> bool {
        self.modes().any(Mode::is_transitive)
    }

    /// A new topic has no consumers yet.
    pub(crate) fn for_a_new_subject(&self) -> Self {
        Self { consumers: Vec::new(), renames: Vec::new(), ..self.clone() }
    }

    /// Whether versions before the newest can change the verdict: by the mode, since a table remembers
    /// them, or since a consumer runs on one.
    pub fn needs_whole_history(&self) -> bool {
        let of_consumers = self.consumers.iter().filter_map(Consumer::reader);
        let mut readers = self.readers.iter().copied().chain(of_consumers);
        self.is_transitive()
            || readers.any(|reader| matches!(reader.profile().way, Way::Sink(Some(_))))
            || self.consumers.iter().any(Consumer::is_on_a_version)
    }

    pub(super) fn modes(&self) -> impl Iterator<Item = Mode> {
        std::iter::once(self.mode).chain(self.second_mode)
    }

    /// Whether it compares in this direction with the version at `position`, of so many.
    pub(super) fn asks_for(&self, direction: Direction, position: usize, versions: usize) -> bool {
        self.modes().any(|mode| mode.asks_for(direction, position, versions))
    }

    pub(super) fn is_blocker(&self, finding: &Finding) -> bool {
        (finding.gap || finding.severity >= self.fail_on) && finding.accepted.is_none()
    }

    pub(super) fn severity_of(&self, rule: &Rule) -> Option<Severity> {
        self.severities.iter().rfind(|(own, _)| *own == rule).map(|(_, severity)| *severity)
    }

    pub(super) fn is_off(&self, rule: &Rule) -> bool {
        self.off.contains(&rule) && rule.can_be_off()
    }

    pub(super) fn house_rules(&self) -> HouseRules {
        let is_on = |rule| self.severity_of(rule).is_some();
        let style =
            |chosen: Option<NameStyle>, rule, usual| chosen.or(is_on(rule).then_some(usual));
        HouseRules {
            wants_docs: is_on(&rules::MISSING_DOC),
            wants_namespace: is_on(&rules::MISSING_NAMESPACE),
            types: style(self.type_style, &rules::TYPE_NAME_STYLE, NameStyle::Pascal),
            fields: style(self.field_style, &rules::FIELD_NAME_STYLE, NameStyle::Snake),
            symbols: style(self.symbol_style, &rules::SYMBOL_NAME_STYLE, NameStyle::UpperSnake),
        }
    }

    /// Each once, in a fixed order.
    pub(crate) fn chosen_readers(&self) -> Vec<Reader> {
        let chosen = if self.readers.is_empty() { &Reader::USUAL[..] } else { &self.readers };
        Reader::ALL.iter().copied().filter(|reader| chosen.contains(reader)).collect()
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
    /// Whether a check, or the text of a validation, also lists information rows.
    pub advisory: bool,
    /// Whether the text of a check has the review areas.
    pub areas: bool,
    /// At most this many findings, the worst first.
    pub limit: Option<usize>,
    /// Whether to add a `curl` call for the registry's own check.
    pub request: bool,
    /// Whether to list only blockers, and in text nothing else but the verdict.
    pub quiet: bool,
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
