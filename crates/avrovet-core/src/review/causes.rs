//! From the causes of each comparison to findings: one for a cause, however many versions it concerns.

use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use indexmap::map::Entry;

use super::stories::{self, Story};
use super::{Evidence, LogicalPolicy, Policy, Review};
use crate::comparison::calls::FailingCall;
use crate::comparison::{Cause, CauseKind, CauseView, Comparison, RefusedBy};
use crate::compat::Kinds;
use crate::finding::{Advice, Direction, Finding, Key, Reader, Rule, Severity, rules};
use crate::history::Version;
use crate::readers::Effect;
use crate::schema::matching::renames::Likeness;
use crate::schema::{Field, Part, Schema};
use crate::source::LimitPassed;
use crate::{fix, limits, witness};

/// The direction, the rule, the place and the facts.
type Identity = (Option<Direction>, &'static Rule, Part, String);

/// The newest version comes first, so that it is the one that words, witness and fix speak of.
#[derive(Default)]
pub(super) struct Causes(IndexMap<Identity, Found, RandomState>);

struct Found {
    /// In the words of the reader for which it is worst.
    finding: Finding,
    floor: Severity,
    evidence: Option<Evidence>,
    /// For a field that lacks a usable default, the path of one whose values are dropped beside it.
    dropped: Option<String>,
    /// The reader whose words those are. `None` for a refusal, whose words are the rules'.
    lead: Option<Reader>,
    stories: Vec<Story>,
}

impl Found {
    fn new(
        comparison: &Arc<Comparison>,
        index: usize,
        (position, version): (usize, &Version),
        described: Described,
    ) -> Self {
        let Described { rule, advice, severity, story } = described;
        let cause = &comparison.causes[index];
        let view = comparison.view(cause);
        let direction = comparison.asked_direction();
        let (path, span) = view.locate();
        let mut finding = Finding::new(rule, comparison.key(cause, rule), span, path, advice);
        finding.is_rename = view.is_rename();
        finding.renamed_fields = renamed_fields(&view, rule, &finding.path);
        if let Some(note) = comparison.call_note() {
            finding.message += &format!(". {note}");
            finding.call_note = Some(note.into());
        }
        let needs_default =
            view.is_backward() && [&rules::MISSING_DEFAULT, &rules::UNFIT_DEFAULT].contains(&rule);
        let dropped =
            view.members().1.filter(|_| needs_default).and_then(|field| view.dropped_beside(field));
        finding.severity = severity;
        finding.direction = Some(direction);
        finding.versions = vec![version.label.clone()];
        finding.fix =
            (severity > Severity::Info).then(|| fix::suggest(&view)).flatten().map(Box::new);
        let evidence = witness::is_provable(cause).then(|| Evidence {
            position,
            direction,
            reader: comparison.consumer,
            cause: index,
            comparison: (!version.is_deferred() || comparison.payload().is_some())
                .then(|| Arc::clone(comparison)),
        });
        Self {
            finding,
            floor: floor(cause, severity > rule.severity()),
            evidence,
            dropped: dropped.map(Field::path),
            lead: matches!(cause.kind, CauseKind::Happens(_)).then_some(comparison.consumer),
            stories: vec![story],
        }
    }

    /// Whether this story adds nothing but its version.
    fn has_told(&self, Described { severity, story, .. }: &Described) -> bool {
        *severity <= self.finding.severity
            && self.stories.iter().any(|known| known.reader == story.reader)
    }

    /// `other` is the same cause, in the same version or an older one.
    fn absorb(&mut self, mut other: Self) {
        let mut versions = std::mem::take(&mut self.finding.versions);
        versions.append(&mut other.finding.versions);
        let weight =
            |found: &Self| (found.finding.severity, found.stories.iter().any(|story| story.holds));
        if weight(&other) > weight(self) {
            std::mem::swap(self, &mut other);
        }
        self.finding.versions = versions;
        other.stories.retain(|story| self.stories.iter().all(|known| known.reader != story.reader));
        self.stories.append(&mut other.stories);
    }
}

/// One cause of one comparison, in words.
struct Described {
    rule: &'static Rule,
    advice: Advice,
    severity: Severity,
    story: Story,
}

impl Described {
    /// `None` if the policy wants no finding.
    fn new(comparison: &Comparison, cause: &Cause, logical_types: LogicalPolicy) -> Option<Self> {
        let (rule, advice) = comparison.describe(cause);
        let by_policy = severity(&comparison.view(cause), rule, logical_types)?;
        let own = comparison.own_severity(cause);
        let (holds, effect) = match cause.kind {
            CauseKind::Happens(_) => (own != Some(Severity::Info), advice.effect()),
            _ => comparison.outcome_of_refusal(cause),
        };
        let story = Story { reader: comparison.consumer, holds, effect: effect.into() };
        Some(Self { rule, advice, severity: own.unwrap_or(by_policy), story })
    }
}

impl Causes {
    /// Adds what each of the policy's readers meets, and returns the registry's answer.
    pub(super) fn compare(
        &mut self,
        version: (usize, &Version),
        old: &Schema,
        new: &Schema,
        direction: Direction,
        policy: &Policy,
        is_wanted: &dyn Fn(&Cause) -> bool,
    ) -> crate::error::Result<Kinds> {
        let mut kinds = Kinds::default();
        for reader in policy.chosen_readers() {
            let comparison = Comparison::of(reader, old, new, direction, policy.matching())?;
            kinds = comparison.kinds;
            self.add(comparison, version, policy.logical_types, is_wanted);
        }
        Ok(kinds)
    }

    pub(super) fn add(
        &mut self,
        comparison: Comparison,
        version: (usize, &Version),
        logical_types: LogicalPolicy,
        is_wanted: &dyn Fn(&Cause) -> bool,
    ) {
        let direction = comparison.asked_direction();
        let comparison = Arc::new(comparison);
        for (index, cause) in
            comparison.causes.iter().enumerate().filter(|(_, cause)| is_wanted(cause))
        {
            let Some(described) = Described::new(&comparison, cause, logical_types) else {
                continue;
            };
            let view = comparison.view(cause);
            let part = view.own_part();
            let identity = (
                part.and(Some(direction)),
                described.rule,
                part.unwrap_or(Part::Root),
                view.facts(),
            );
            match self.0.entry(identity) {
                Entry::Vacant(slot) => {
                    _ = slot.insert(Found::new(&comparison, index, version, described))
                }
                Entry::Occupied(known) if known.get().has_told(&described) => {
                    let versions = &mut known.into_mut().finding.versions;
                    if versions.last() != Some(&version.1.label) {
                        versions.push(version.1.label.clone());
                    }
                }
                Entry::Occupied(known) => {
                    known.into_mut().absorb(Found::new(&comparison, index, version, described))
                }
            }
        }
    }

    pub(super) fn add_failing_call(
        &mut self,
        call: FailingCall,
        direction: Direction,
        version: &Version,
    ) {
        let FailingCall { rule, severity, message, span, advice } = call;
        let found = self
            .0
            .entry((Some(direction), rule, Part::Root, message.clone()))
            .or_insert_with(|| {
                let key = Key::new(rule, Some(direction), &[&message]);
                let finding = Finding {
                    severity,
                    direction: Some(direction),
                    ..Finding::new(rule, key, span, message, advice)
                };
                Found {
                    finding,
                    floor: Severity::Info,
                    evidence: None,
                    dropped: None,
                    lead: None,
                    stories: Vec::new(),
                }
            });
        found.finding.versions.push(version.label.clone());
    }

    #[cfg(feature = "parallel")]
    pub(super) fn append(&mut self, older: Self) {
        for (key, found) in older.0 {
            match self.0.entry(key) {
                Entry::Vacant(slot) => _ = slot.insert(found),
                Entry::Occupied(known) => known.into_mut().absorb(found),
            }
        }
    }

    /// By path, each field that new consumers find no usable default for, and any field that they drop beside it.
    pub(super) fn unfilled_fields(&self) -> HashMap<&str, Option<&str>> {
        let is_unfilled = |found: &&Found| {
            found.finding.direction == Some(Direction::Backward)
                && [&rules::MISSING_DEFAULT, &rules::UNFIT_DEFAULT].contains(&found.finding.rule)
        };
        let unfilled = self.0.values().filter(is_unfilled);
        unfilled.map(|found| (found.finding.path.as_str(), found.dropped.as_deref())).collect()
    }

    pub(super) fn check_count(&self) -> Result<(), LimitPassed> {
        LimitPassed::check(self.0.len(), limits::FINDINGS, "findings for one schema")
    }

    pub(super) fn report_in(self, review: &mut Review) {
        review.drafts.reserve(self.0.len());
        let chosen = review.policy.chosen_readers();
        for Found { mut finding, floor, evidence, lead, stories, .. } in self.0.into_values() {
            if !stories.is_empty() {
                stories::tell(&mut finding, stories, lead, &chosen);
            }
            finding.versions.dedup();
            finding.versions.reverse();
            review.add(finding, floor, evidence);
        }
    }

    /// Like [`Self::report_in`], for a review that may already have some of these findings.
    pub(super) fn report_beside(mut self, review: &mut Review) {
        let known: HashMap<Key, usize> =
            review.findings().map(|finding| finding.key).zip(0..).collect();
        self.0.retain(|_, found| {
            let Some(&position) = known.get(&found.finding.key) else { return true };
            let versions = &mut review.drafts[position].finding.versions;
            found.finding.versions.retain(|version| !versions.contains(version));
            versions.splice(0..0, found.finding.versions.drain(..).rev());
            false
        });
        self.report_in(review);
    }
}

/// A rename without an alias breaks each direction under another name.
fn renamed_fields(view: &CauseView<'_>, rule: &Rule, path: &str) -> Option<Box<str>> {
    let field = view.members().1.filter(|_| rule == &rules::MISSING_DEFAULT)?;
    let rename = view.likely_source(field).filter(|rename| rename.likeness > Likeness::Slight)?;
    let (old, new) = view.by_age(rename.removed.name(), rename.added.name());
    Some(format!("{} {old} {new}", path.rsplit_once('.')?.0).into())
}

/// `None` if the policy wants no finding.
fn severity(
    view: &CauseView<'_>,
    rule: &'static Rule,
    logical_types: LogicalPolicy,
) -> Option<Severity> {
    match (view.kind, logical_types) {
        (CauseKind::Refused(_, RefusedBy::RegistryAlone), _) => Some(Severity::Medium),
        (CauseKind::Happens(Effect::LikelyRename { .. }), _) if view.forbids_renames() => {
            Some(Severity::High)
        }
        (
            CauseKind::Happens(
                Effect::LogicalChange | Effect::LogicalDefault(_) | Effect::BareDefault(_),
            ),
            LogicalPolicy::Ignore,
        ) => None,
        (
            CauseKind::Happens(Effect::LogicalChange | Effect::LogicalDefault(_)),
            LogicalPolicy::Warn,
        ) if rule != &rules::DECIMAL_CHANGED => Some(Severity::Medium),
        _ if view.meaning_change().is_some_and(|change| change.is_restated()) => {
            Some(Severity::Medium)
        }
        _ => Some(rule.severity()),
    }
}

/// What the registry refuses stays in sight, whatever severity a team gives its rule. So does what
/// is worse for some reader than its rule is for Java.
fn floor(cause: &Cause, is_worse_than_rule: bool) -> Severity {
    match cause.kind {
        CauseKind::Refused(_, RefusedBy::Both | RefusedBy::RegistryAlone) | CauseKind::Quirk => {
            Severity::Medium
        }
        _ if is_worse_than_rule => Severity::Low,
        _ => Severity::Info,
    }
}
