//! What registering would do. No policy of ours has a say in it.

use std::sync::OnceLock;

use foldhash::HashMap;
use serde::Serialize;

use super::{Checked, Mode, Purpose, Review, SubjectStatus};
use crate::comparison;
use crate::compat::Kinds;
use crate::error::Result;
use crate::finding::{Direction, rules};
use crate::history::History;
use crate::schema::matching::{AliasPolicy, Matching};
use crate::schema::{Fault, Parsers, Schema, Target};

/// What registering the proposal would do.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Answer {
    /// Whether it would succeed.
    pub accepts: bool,
    /// Java's kinds of incompatibility, for the newest version that fails.
    pub kinds: Vec<&'static str>,
    /// The registry that this is predicted for, such as `Confluent 8.3`.
    pub release: &'static str,
    /// Why it accepts or refuses.
    pub reason: String,
    /// What a live registry said, if it was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub server: Option<ServerAnswer>,
    #[serde(skip)]
    pub(super) modes: Modes,
    /// Whether it already has the schema, and so checks nothing.
    #[serde(skip)]
    pub(crate) is_known: bool,
}

/// The modes under which registering would succeed.
#[derive(Clone, Debug, Default)]
pub(super) struct Modes {
    /// By what the check has compared.
    passing: Vec<Mode>,
    /// They take further comparisons, which are made only for a report that lists the modes.
    open: Vec<Mode>,
    settled: OnceLock<Vec<Mode>>,
}

impl Modes {
    pub(super) fn passing(modes: impl Iterator<Item = Mode>) -> Self {
        Self { passing: modes.collect(), ..Self::default() }
    }

    pub(super) fn keep_only(&mut self, mode: Mode) {
        *self = Self::passing(self.passing.iter().copied().filter(|own| *own == mode));
    }
}

impl Review {
    /// The modes under which registering would succeed. A transitive one is listed only if all versions were read.
    pub fn passing_modes(&self) -> &[Mode] {
        let Some(Checked { history, answer: Answer { modes, .. } }) = &self.checked else {
            return &[];
        };
        modes.settled.get_or_init(|| {
            let schema = modes.open.first().and_then(|_| self.schema());
            let registry = self.policy.target.registry();
            let mut prediction = schema
                .as_ref()
                .and_then(|schema| Prediction::new(schema, &[], history, registry).ok());
            let mut passes = |mode: Mode| {
                prediction.as_mut().is_some_and(|own| matches!(own.newest_failure(mode), Ok(None)))
            };
            let all = Mode::ALL.iter().copied();
            all.filter(|mode| {
                modes.passing.contains(mode) || (modes.open.contains(mode) && passes(*mode))
            })
            .collect()
        })
    }
}

/// A live registry's own answer.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ServerAnswer {
    /// Whether it would take the proposal.
    pub accepts: bool,
    /// What it says against it.
    pub messages: Vec<String>,
}

impl Answer {
    /// For a subject that has nothing new to register, and whose older versions were not read.
    pub(super) fn unchanged(registry: Target, is_usable: bool) -> Self {
        let reason = if is_usable { "nothing new is registered" } else { "it cannot be parsed" };
        let passing = Mode::ALL.iter().copied().filter(|mode| is_usable && !mode.is_transitive());
        Self {
            accepts: is_usable,
            kinds: Vec::new(),
            release: registry.title(),
            reason: reason.into(),
            server: None,
            modes: Modes::passing(passing),
            is_known: true,
        }
    }
}

/// What the registry's checker says of the versions that have been compared.
#[derive(Default)]
pub(super) struct CheckerAnswers {
    /// The position of the newest version that the registry takes the proposal for.
    pub(super) identical: Option<usize>,
    /// The same, were it not for `avro.java.string`.
    pub(super) identical_apart_from_java_string: Option<usize>,
    /// By position and direction.
    pub(super) verdicts: Vec<((usize, Direction), Kinds)>,
}

pub(super) struct Prediction<'a> {
    /// As the registry's release binds its names.
    pub(super) proposal: Schema,
    schema: &'a Schema,
    faults: &'a [Fault],
    history: &'a History,
    registry: Target,
    /// Whether the registry gets as far as looking the proposal up by more than its text.
    is_parsed: bool,
    /// The label of a released version that the registry takes the proposal for.
    recognised: Option<&'a str>,
    verdicts: HashMap<(usize, Direction), Kinds>,
}

impl<'a> Prediction<'a> {
    pub(super) fn new(
        schema: &'a Schema,
        faults: &'a [Fault],
        history: &'a History,
        registry: Target,
    ) -> Result<Self> {
        // Looking a schema up skips the checks for a new one, but not the parser.
        let stops_lookup = |fault: &Fault| {
            fault.refuses(registry)
                && (registry == Target::Confluent7 || fault.rule == &rules::JSON_SYNTAX)
        };
        Ok(Self {
            proposal: schema.in_dialect(registry.dialect())?,
            schema,
            faults,
            history,
            registry,
            is_parsed: !faults.iter().any(stops_lookup),
            recognised: None,
            verdicts: HashMap::default(),
        })
    }

    /// Whether the registry takes the proposal for this schema.
    pub(super) fn takes_for(&self, released: &Schema) -> bool {
        self.schema.is_usable()
            && (self.is_parsed || released.source().text() == self.schema.source().text())
            && self.schema.is_identical(released)
    }

    /// Comes before any question about refusals.
    pub(super) fn learn(&mut self, answers: &CheckerAnswers) {
        self.verdicts.extend(answers.verdicts.iter().copied());
        self.recognised = match &self.history.registry.recognised {
            Some(versions) => versions
                .iter()
                .rfind(|(_, released)| self.takes_for(released))
                .map(|(label, _)| label.as_str()),
            None => {
                answers.identical.map(|position| self.history.versions[position].label.as_str())
            }
        };
    }

    /// Whether the registry would refuse the proposal for this fault.
    pub(super) fn refuses(&self, fault: &Fault) -> bool {
        let by_lenient_parser = || {
            fault.refused_by.has(Parsers::STORED)
                || (fault.refuses(Target::Confluent7) && fault.refuses(Target::Confluent8))
        };
        self.recognised.is_none()
            && match (self.registry, self.history.registry.checks_new_schemas) {
                (Target::Confluent7, Some(true)) => fault.refuses(Target::Avro1_11),
                (Target::Confluent8, Some(false)) => by_lenient_parser(),
                _ => fault.refuses(self.registry),
            }
    }

    /// Whether the subject's own settings turn the release's usual answer to this fault around.
    pub(super) fn is_set_otherwise(&self, fault: &Fault) -> bool {
        self.recognised.is_none()
            && self.history.registry.checks_new_schemas.is_some()
            && self.refuses(fault) != fault.refuses(self.registry)
    }

    pub(super) fn refusal(&self) -> Option<(String, String)> {
        self.history.registry.refusal.clone().filter(|_| self.recognised.is_none())
    }

    pub(super) fn answer(
        mut self,
        mode: Mode,
        status: SubjectStatus,
        purpose: Purpose,
    ) -> Result<Answer> {
        let release = self.registry.title();
        if let Some(label) = self.recognised {
            let mut answer = Answer::unchanged(self.registry, true);
            answer.reason = format!("it is identical to version {label}, which needs no check");
            // Going back to an older version is a registration that every mode takes. With no
            // change there is nothing to register, and the question is whether the history holds.
            let is_partial = self.history.is_partial;
            answer.modes = self.modes(|mode| {
                let needs_no_check = status != SubjectStatus::Unchanged || !mode.is_transitive();
                (needs_no_check || is_partial).then_some(needs_no_check)
            });
            return Ok(answer);
        }
        let failure = self.newest_failure(mode)?;
        let is_invalid = self.faults.iter().any(|fault| self.refuses(fault));
        let reason = match (failure, self.refusal()) {
            _ if is_invalid => "the schema is invalid".into(),
            (_, Some((message, _))) => message,
            (Some((position, kinds)), _) => format!(
                "{} against version {}",
                kinds.names().join(", "),
                self.history.versions[position].label
            ),
            _ if self.history.is_empty() => "it is a valid first version".into(),
            _ if mode == Mode::None => "NONE asks only that it be valid".into(),
            _ => format!("it passes the rules of {mode}"),
        };
        let is_admissible = !is_invalid && self.refusal().is_none();
        let is_partial = self.history.is_partial;
        // An audit asks which modes the history keeps, whatever else would stop a registration.
        let is_judged = is_admissible || (purpose == Purpose::Audit && self.schema.is_usable());
        let modes = self
            .modes(|mode| (!is_judged || (is_partial && mode.is_transitive())).then_some(false));
        let kinds = failure.map_or(Vec::new(), |(_, kinds)| kinds.names());
        Ok(Answer {
            accepts: is_admissible && failure.is_none(),
            kinds,
            release,
            reason,
            server: None,
            modes,
            is_known: false,
        })
    }

    /// `decided` says whether a mode passes, where that is not up to the checker.
    fn modes(&self, decided: impl Fn(Mode) -> Option<bool>) -> Modes {
        let mut modes = Modes::default();
        for &mode in Mode::ALL {
            match decided(mode).or_else(|| self.is_known_to_pass(mode)) {
                Some(true) => modes.passing.push(mode),
                Some(false) => {}
                None => modes.open.push(mode),
            }
        }
        modes
    }

    /// `None` if the versions that have been compared do not tell.
    fn is_known_to_pass(&self, mode: Mode) -> Option<bool> {
        for position in mode.reach(self.history.len()).rev().filter(|_| self.proposal.is_usable()) {
            let verdicts =
                || mode.directions().iter().map(|&own| self.verdicts.get(&(position, own)));
            if verdicts().flatten().any(|kinds| !kinds.is_compatible()) {
                return Some(false);
            }
            verdicts().try_for_each(|known| known.map(drop))?;
        }
        Some(true)
    }

    fn newest_failure(&mut self, mode: Mode) -> Result<Option<(usize, Kinds)>> {
        for position in mode
            .reach(self.history.len())
            .rev()
            .filter(|_| self.proposal.is_usable())
            .collect::<Vec<_>>()
        {
            let mut kinds = Kinds::default();
            for &direction in mode.directions() {
                kinds = kinds.and(self.verdict(position, direction)?);
            }
            if !kinds.is_compatible() {
                return Ok(Some((position, kinds)));
            }
        }
        Ok(None)
    }

    fn verdict(&mut self, position: usize, direction: Direction) -> Result<Kinds> {
        if let Some(&known) = self.verdicts.get(&(position, direction)) {
            return Ok(known);
        }
        let kinds = self.ask_checker(&self.history.versions[position].schema()?, direction)?;
        self.verdicts.insert((position, direction), kinds);
        Ok(kinds)
    }

    pub(super) fn ask_checker(&self, released: &Schema, direction: Direction) -> Result<Kinds> {
        let matching = Matching { aliases: AliasPolicy::Reader, dialect: self.registry.dialect() };
        comparison::verdict(
            &released.in_dialect(matching.dialect)?,
            &self.proposal,
            direction,
            matching,
        )
    }
}
