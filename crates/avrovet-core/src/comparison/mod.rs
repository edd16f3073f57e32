//! One direction of one change: the checker's causes and the reader's, as a single list.

pub(crate) mod calls;
mod facts;
mod hazard_wording;
mod meaning_wording;
mod reader_wording;
mod refusal_wording;
mod view;

use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};

pub(crate) use view::CauseView;

use crate::compat::{self, Kinds, Refusal, Refusals, Refused};
use crate::error::{Error, Result};
use crate::finding::{Advice, Direction, Rule, Severity};
use crate::readers::{self, Clash, Effect, Failure, Hazard, Hazards, Java, Library, Quirk};
use crate::schema::matching::renames::{Kinship, Likeness};
use crate::schema::matching::{AliasPolicy, Matching};
use crate::schema::messages::Payload;
use crate::schema::route::{Route, Routes, Step};
use crate::schema::{FieldId, Schema, TypeId};
use crate::source::LimitPassed;

pub(crate) struct Comparison {
    pub(crate) writer: Schema,
    pub(crate) reader: Schema,
    /// Whether the old schema or the new one is the writer.
    pub(crate) direction: Direction,
    /// Whose hazards it has. The refusals are the same for all.
    pub(crate) consumer: &'static Library,
    aliases: AliasPolicy,
    kinship: Kinship,
    /// For a part of a message, which, and the field of the new message that it is the type of.
    call: Option<(Payload, FieldId)>,
    /// The registry's answer.
    pub(crate) kinds: Kinds,
    pub(crate) causes: Vec<Cause>,
    by_rules: Arc<Refusals>,
    by_policy: Arc<Refusals>,
    hazards: Hazards,
    /// For each of those hazards, the cause that accounts for it.
    owners: Vec<Option<usize>>,
    /// Under the alias policy `both`, those of a reader that follows the writer's aliases.
    hazards_by_policy: Option<Hazards>,
    /// For each pair of records that has been asked about.
    likely_sources: Mutex<HashMap<(TypeId, TypeId), LikelySources>>,
}

/// From the reader's fields to the writer's that they seem to be renamed from.
type LikelySources = HashMap<FieldId, (FieldId, Likeness)>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cause {
    pub(crate) kind: CauseKind,
    pub(crate) route: Route,
    /// What a real reader makes of a refused change.
    pub(crate) consequence: Option<Hazard>,
    /// Whether only the alias policy leads here, and neither the registry nor Java's reader.
    pub(crate) is_by_policy: bool,
}

/// A hazard, with the pair of types at which it lies and the position of its cause.
pub(crate) struct Trace {
    pub(crate) step: Step,
    pub(crate) effect: Effect,
    pub(crate) cause: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CauseKind {
    Refused(Refusal, RefusedBy),
    /// Java's checker refuses, though no rule is broken.
    Quirk,
    Happens(Effect),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RefusedBy {
    Both,
    RegistryAlone,
    PolicyAlone,
}

/// A pair of types and, for a cause about one of its fields, the reader's field.
type Key = (TypeId, TypeId, Option<FieldId>);

/// The registry's answer for one direction of one change, from which each library's comparison starts.
pub(crate) struct Ruling<'a> {
    writer: &'a Schema,
    reader: &'a Schema,
    direction: Direction,
    aliases: AliasPolicy,
    pub(crate) kinds: Kinds,
    by_rules: Arc<Refusals>,
    by_policy: Arc<Refusals>,
}

impl<'a> Ruling<'a> {
    pub(crate) fn new(
        old: &'a Schema,
        new: &'a Schema,
        direction: Direction,
        matching: Matching,
    ) -> Result<Self> {
        let (writer, reader) = direction.order(old, new);
        let kinds = verdict(old, new, direction, matching)?;
        let explain = |is_needed: bool, aliases| {
            let refusals = is_needed
                .then(|| compat::explain(writer, reader, Matching { aliases, ..matching }));
            let refusals = refusals.transpose().map_err(|limit| limit_between(limit, old, new));
            refusals.map(|refusals| Arc::new(refusals.unwrap_or_default()))
        };
        Ok(Self {
            writer,
            reader,
            direction,
            aliases: matching.aliases,
            kinds,
            by_rules: explain(!kinds.is_compatible(), AliasPolicy::Reader)?,
            by_policy: explain(matching.aliases != AliasPolicy::Reader, matching.aliases)?,
        })
    }

    /// With what this library makes of the change.
    pub(crate) fn as_read_by(
        &self,
        consumer: &'static Library,
        kinship: &Kinship,
    ) -> Result<Comparison> {
        let (old, new) = self.direction.order(self.writer, self.reader);
        self.compare(consumer, kinship).map_err(|limit| limit_between(limit, old, new))
    }

    fn compare(
        &self,
        consumer: &'static Library,
        kinship: &Kinship,
    ) -> std::result::Result<Comparison, LimitPassed> {
        let Self { writer, reader, direction, aliases, .. } = *self;
        let mut comparison = Comparison {
            writer: writer.clone(),
            reader: reader.clone(),
            direction,
            consumer,
            aliases,
            kinship: kinship.clone(),
            call: None,
            kinds: self.kinds,
            causes: Vec::new(),
            by_rules: Arc::clone(&self.by_rules),
            by_policy: Arc::clone(&self.by_policy),
            hazards: hazards(consumer, writer, reader, direction, kinship)?,
            owners: Vec::new(),
            hazards_by_policy: None,
            likely_sources: Mutex::default(),
        };
        comparison.add_refusals(aliases);
        comparison.add_hazards();
        if aliases == AliasPolicy::Both && writer.has_aliases() && consumer.rewrites_writer {
            let mut library = Java::new(writer, reader)?.following_writers_aliases(writer, reader);
            comparison.add_hazards_by_policy(readers::hazards(
                consumer,
                &mut library,
                writer,
                reader,
                kinship,
            )?);
        }
        Ok(comparison)
    }
}

impl Comparison {
    /// As the reference library reads, with nothing known beyond the two schemas.
    pub(crate) fn new(
        old: &Schema,
        new: &Schema,
        direction: Direction,
        matching: Matching,
    ) -> Result<Self> {
        Ruling::new(old, new, direction, matching)?
            .as_read_by(Library::reference(), &Kinship::default())
    }

    fn add_refusals(&mut self, policy: AliasPolicy) {
        let identity = |refusals: &Refusals, refused: &Refused| {
            let step = refusals.routes.step(refused.route);
            (step.writer, step.reader, refused.why)
        };
        let all = |refusals: &Refusals| {
            refusals
                .causes
                .iter()
                .map(|refused| identity(refusals, refused))
                .collect::<HashSet<_>>()
        };
        let by_rules = all(&self.by_rules);
        let by_policy = all(&self.by_policy);
        let cause = |refused: &Refused, refused_by| Cause {
            kind: CauseKind::Refused(refused.why, refused_by),
            route: refused.route,
            consequence: None,
            is_by_policy: refused_by == RefusedBy::PolicyAlone,
        };
        for refused in &self.by_rules.causes {
            let is_excused = policy == AliasPolicy::Both
                && !by_policy.contains(&identity(&self.by_rules, refused));
            self.causes.push(cause(
                refused,
                if is_excused { RefusedBy::RegistryAlone } else { RefusedBy::Both },
            ));
        }
        let extra = self
            .by_policy
            .causes
            .iter()
            .filter(|refused| !by_rules.contains(&identity(&self.by_policy, refused)));
        self.causes.extend(extra.map(|refused| cause(refused, RefusedBy::PolicyAlone)));
        if !self.kinds.is_compatible() && self.by_rules.causes.is_empty() {
            self.causes.push(Cause {
                kind: CauseKind::Quirk,
                route: Routes::ROOT,
                consequence: None,
                is_by_policy: false,
            });
        }
    }

    /// A hazard that a refusal already accounts for becomes that refusal's consequence.
    fn add_hazards(&mut self) {
        let mut exact = HashMap::default();
        let mut dead_ends = HashMap::default();
        let mut refused_below = HashMap::default();
        let mut double_match = None;
        for (index, refused) in self.by_rules.causes.iter().enumerate() {
            let step = self.by_rules.routes.step(refused.route);
            match refused.why {
                Refusal::MissingDefault(field) => {
                    exact.insert((step.writer, step.reader, Some(field)), index);
                }
                Refusal::MatchesTwice(_) => double_match = Some(index),
                Refusal::TypeMismatch | Refusal::MissingBranch => {
                    dead_ends.insert((step.writer, step.reader), index);
                }
                _ => _ = exact.insert((step.writer, step.reader, None), index),
            }
            for step in self.by_rules.routes.ascend(refused.route).skip(1) {
                // A new name alone does not stop a reader, so any other cause explains more.
                if refused_below.insert((step.writer, step.reader), index).is_some_and(|earlier| {
                    self.by_rules.causes[earlier].why != Refusal::NameMismatch
                }) {
                    break;
                }
            }
        }
        for &hazard in &self.hazards.found {
            let step = self.hazards.routes.step(hazard.route);
            let at = |reader, field| exact.get::<Key>(&(step.writer, reader, field));
            let on_the_way = || {
                if dead_ends.is_empty() {
                    None
                } else {
                    self.hazards
                        .routes
                        .ascend(hazard.route)
                        .find_map(|step| dead_ends.get(&(step.writer, step.reader)))
                }
            };
            let refusal = match hazard.effect {
                Effect::Fails(
                    Failure::Clash(Clash::Fields(..)) | Failure::Quirk(Quirk::TwoSources(_)),
                ) => double_match.as_ref(),
                Effect::Fails(
                    Failure::Clash(_)
                    | Failure::Quirk(
                        Quirk::Unparsable | Quirk::StaleResolver | Quirk::DefinedOnOneSide,
                    ),
                ) => None,
                Effect::Fails(Failure::MissingField(field)) => {
                    at(step.reader, Some(field)).or_else(on_the_way)
                }
                Effect::Fails(Failure::NoBranch | Failure::Quirk(Quirk::ItemsDiffer)) => {
                    on_the_way().or_else(|| refused_below.get(&(step.writer, step.reader)))
                }
                Effect::Fails(Failure::BadDefault(_)) => on_the_way(),
                Effect::Fails(_) => at(step.reader, None).or_else(on_the_way),
                Effect::WrongBranch(branch) => on_the_way().or_else(|| at(branch, None)),
                // What befalls a value that the reader was never meant to take is beside the point.
                _ if on_the_way().is_some() => {
                    self.owners.push(None);
                    continue;
                }
                _ => None,
            };
            self.owners.push(Some(refusal.copied().unwrap_or(self.causes.len())));
            match refusal {
                Some(&index) => {
                    let consequence = &mut self.causes[index].consequence;
                    *consequence = consequence
                        .filter(|known| matches!(known.effect, Effect::Fails(_)))
                        .or(Some(hazard));
                }
                None => self.causes.push(hazard.into()),
            }
        }
    }

    /// The policy pairs what Java does not, and so must also answer for what those values become.
    fn add_hazards_by_policy(&mut self, by_policy: Hazards) {
        let identity = |hazards: &Hazards, hazard: &Hazard| {
            let step = hazards.routes.step(hazard.route);
            (step.writer, step.reader, hazard.effect)
        };
        let known: HashSet<_> =
            self.hazards.found.iter().map(|hazard| identity(&self.hazards, hazard)).collect();
        for hazard in &by_policy.found {
            // The policy's own refusals cover the reads that fail.
            let changes_a_value = matches!(
                hazard.effect,
                Effect::LogicalChange
                    | Effect::LossyPromotion
                    | Effect::SymbolFallback
                    | Effect::LikelyRename { .. }
                    | Effect::BentDefault(_)
                    | Effect::LogicalDefault(_)
                    | Effect::Fails(Failure::BadDefault(_))
            );
            if changes_a_value && !known.contains(&identity(&by_policy, hazard)) {
                self.causes.push(Cause { is_by_policy: true, ..Cause::from(*hazard) });
            }
        }
        self.hazards_by_policy = Some(by_policy);
    }

    fn routes(&self, cause: &Cause) -> &Routes {
        match (cause.kind, &self.hazards_by_policy) {
            (CauseKind::Happens(_), Some(hazards)) if cause.is_by_policy => &hazards.routes,
            (CauseKind::Happens(_), _) => &self.hazards.routes,
            _ if cause.is_by_policy => &self.by_policy.routes,
            _ => &self.by_rules.routes,
        }
    }

    /// Everything that happens to the writer's values.
    pub(crate) fn traces(&self) -> impl Iterator<Item = Trace> {
        self.hazards.found.iter().zip(&self.owners).map(|(hazard, &cause)| Trace {
            step: self.hazards.routes.step(hazard.route),
            effect: hazard.effect,
            cause,
        })
    }

    pub(crate) fn throws_up_front(&self) -> bool {
        self.hazards.throws_up_front
    }

    /// Why the library refuses the released schema.
    fn objection(&self) -> Option<String> {
        let old = self.direction.order(&self.writer, &self.reader).0;
        let first = self.consumer.objections(old).into_iter().next()?;
        Some(format!("at `{}`, {}", first.part.path(old), first.advice.message))
    }

    /// How much a cause matters for this reader, where that is not its rule's severity.
    pub(crate) fn own_severity(&self, cause: &Cause) -> Option<Severity> {
        match cause.kind {
            CauseKind::Happens(effect) if !self.consumer.is_reference => {
                reader_wording::severity(&self.view(cause), effect)
            }
            _ => None,
        }
    }

    /// For a cause that is no hazard, whether it stops this reader, and that in words.
    pub(crate) fn outcome_of_refusal(&self, cause: &Cause) -> (bool, &'static str) {
        let view = self.view(cause);
        let is_throwing =
            cause.consequence.is_some_and(|hazard| matches!(hazard.effect, Effect::Fails(_)));
        let fails = match cause.kind {
            _ if cause.is_by_policy => false,
            _ if is_throwing || (self.throws_up_front() && cause.consequence.is_none()) => true,
            CauseKind::Refused(Refusal::NameMismatch | Refusal::MatchesTwice(_), _)
            | CauseKind::Quirk => false,
            // A hazard is the consequence of only one of the refusals below it.
            _ => cause.consequence.is_none(),
        };
        (fails, reader_wording::of_refusal(&view, fails))
    }

    pub(crate) fn follows_both_aliases(&self) -> bool {
        self.hazards_by_policy.is_some()
    }

    /// From the cause up to the roots.
    pub(crate) fn ascend(&self, cause: &Cause) -> impl Iterator<Item = Step> {
        self.routes(cause).ascend(cause.route)
    }

    pub(crate) fn describe(&self, cause: &Cause) -> (&'static Rule, Advice) {
        let view = self.view(cause);
        match cause.kind {
            CauseKind::Refused(refusal, refused_by) => {
                refusal_wording::describe(&view, refusal, refused_by)
            }
            CauseKind::Quirk => refusal_wording::quirk(),
            CauseKind::Happens(effect) => {
                let by_java = || hazard_wording::describe(&view, effect);
                if self.consumer.is_reference {
                    by_java()
                } else {
                    reader_wording::describe(&view, effect, by_java)
                }
            }
        }
    }
}

/// What a library refuses in the proposal is a finding about that one schema.
fn hazards(
    consumer: &Library,
    writer: &Schema,
    reader: &Schema,
    direction: Direction,
    kinship: &Kinship,
) -> std::result::Result<Hazards, LimitPassed> {
    let (old, new) = direction.order(writer, reader);
    let [refuses_old, refuses_new] =
        [old, new].map(|schema| !consumer.objections(schema).is_empty());
    if refuses_old || refuses_new {
        return Ok(Hazards::up_front(
            writer,
            reader,
            (!refuses_new).then_some(Failure::Quirk(Quirk::Unparsable)),
        ));
    }
    readers::hazards(consumer, &mut *(consumer.choices)(writer, reader)?, writer, reader, kinship)
}

impl From<Hazard> for Cause {
    fn from(hazard: Hazard) -> Self {
        Self {
            kind: CauseKind::Happens(hazard.effect),
            route: hazard.route,
            consequence: None,
            is_by_policy: false,
        }
    }
}

/// Only the registry's answer, which is far less work than its causes.
pub(crate) fn verdict(
    old: &Schema,
    new: &Schema,
    direction: Direction,
    matching: Matching,
) -> Result<Kinds> {
    let (writer, reader) = direction.order(old, new);
    compat::verdict(writer, reader, matching.dialect)
        .map_err(|limit| limit_between(limit, old, new))
}

pub(crate) fn limit_between(limit: LimitPassed, old: &Schema, new: &Schema) -> Error {
    Error::from(limit).at(format_args!("{} against {}", new.source().name(), old.source().name()))
}
