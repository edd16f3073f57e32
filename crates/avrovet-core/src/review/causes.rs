//! From the causes of each comparison to findings: one for a cause, however many versions it concerns.

use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use indexmap::map::Entry;

use super::stories::{self, Story};
use super::terms::Terms;
use super::{Evidence, Review};
use crate::comparison::calls::FailingCall;
use crate::comparison::{Cause, CauseKind, CauseView, Comparison, RefusedBy, Ruling};
use crate::compat::Kinds;
use crate::consumers::{self, Harm};
use crate::finding::{Advice, Direction, Finding, Harmed, Key, Reader, Rule, Severity, rules};
use crate::history::Version;
use crate::readers::Audience;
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
    /// The library whose words those are, by its reader. `None` for a refusal, whose words are the rules'.
    lead: Option<Reader>,
    stories: Vec<Story>,
}

impl Found {
    fn new(
        comparison: &Arc<Comparison>,
        index: usize,
        version: &Version,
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
        let is_provable = witness::is_provable(cause) || rule == &rules::LOST_FIELD;
        let evidence = is_provable.then(|| Evidence::Cause {
            version: version.clone(),
            direction,
            library: comparison.consumer,
            cause: index,
            comparison: (!version.is_deferred() || comparison.payload().is_some())
                .then(|| Arc::clone(comparison)),
        });
        Self {
            finding,
            floor: floor(cause, severity > rule.severity()),
            evidence,
            dropped: dropped.map(Field::path),
            lead: matches!(cause.kind, CauseKind::Happens(_)).then_some(comparison.consumer.reader),
            stories: vec![story],
        }
    }

    fn without_story(finding: Finding, evidence: Option<Evidence>) -> Self {
        Self {
            finding,
            floor: Severity::Info,
            evidence,
            dropped: None,
            lead: None,
            stories: Vec::new(),
        }
    }

    /// Whether this story adds nothing but its version.
    fn has_told(&self, Described { severity, story, .. }: &Described) -> bool {
        *severity <= self.finding.severity
            && self.stories.iter().any(|known| known.library.reader == story.library.reader)
    }

    /// `other` is the same cause, in the same version or an older one.
    fn absorb(&mut self, mut other: Self) {
        let mut versions = std::mem::take(&mut self.finding.versions);
        versions.append(&mut other.finding.versions);
        let weight = |found: &Self| {
            (found.finding.severity, found.stories.iter().any(|story| !story.holds_for.is_empty()))
        };
        if weight(&other) > weight(self) {
            std::mem::swap(self, &mut other);
        }
        self.finding.versions = versions;
        other.stories.retain(|story| {
            self.stories.iter().all(|known| known.library.reader != story.library.reader)
        });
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
    /// `None` if none of the `readers` meets it, or if the policy wants no finding.
    fn new(
        comparison: &Comparison,
        cause: &Cause,
        readers: &[Reader],
        terms: &Terms<'_>,
    ) -> Option<Self> {
        let meets = |reader: &Reader| match cause.kind {
            CauseKind::Happens(effect) => reader.profile().meets(effect),
            _ => reader.profile().resolves(),
        };
        let mut holds_for: Vec<Reader> = readers.iter().copied().filter(meets).collect();
        if holds_for.is_empty() && !terms.has_registry_cause(cause) {
            return None;
        }
        let (rule, advice) = terms.describe(comparison, cause);
        let by_policy = terms.severity(&comparison.view(cause), rule)?;
        let own = comparison.own_severity(cause);
        let (holds, effect) = match cause.kind {
            CauseKind::Happens(_) => (own != Some(Severity::Info), advice.effect()),
            _ => comparison.outcome_of_refusal(cause),
        };
        let is_met = !holds_for.is_empty();
        holds_for.retain(|_| holds);
        let story =
            Story { library: comparison.consumer, is_met, holds_for, effect: effect.into() };
        Some(Self { rule, advice, severity: own.unwrap_or(by_policy), story })
    }
}

impl Causes {
    /// Adds what each reader meets. Returns the registry's answer, and the reference library's comparison if it was made.
    pub(super) fn compare(
        &mut self,
        version: &Version,
        old: &Schema,
        new: &Schema,
        direction: Direction,
        terms: &Terms<'_>,
    ) -> crate::error::Result<(Kinds, Option<Arc<Comparison>>)> {
        let ruling = Ruling::new(old, new, direction, terms.policy.matching())?;
        let mut by_reference = None;
        for Audience { library, readers } in Audience::all(terms.readers) {
            let comparison = Arc::new(ruling.as_read_by(library, terms.kinship)?);
            self.add(&comparison, version, &readers, terms);
            by_reference = by_reference.or(library.is_reference.then_some(comparison));
        }
        for &reader in terms.readers {
            for harm in consumers::harms(reader, old, new, direction, terms.kinship)? {
                self.add_harm(&harm, reader, Some(&version.label), new);
            }
        }
        Ok((ruling.kinds, by_reference))
    }

    pub(super) fn add_harm(
        &mut self,
        harm: &Harm,
        reader: Reader,
        version: Option<&str>,
        new: &Schema,
    ) {
        let identity = (harm.direction, harm.rule, harm.part, harm.facts.clone());
        let found = self.0.entry(identity).or_insert_with(|| {
            let evidence = harm
                .proof
                .clone()
                .map(|proof| Evidence::Harm(proof, version.unwrap_or_default().into()));
            Found::without_story(harm.finding(reader, new), evidence)
        });
        found.finding.versions.extend(version.map(String::from));
        found
            .finding
            .readers
            .iter_mut()
            .filter(|readers| !readers.contains(&reader))
            .for_each(|readers| readers.push(reader));
    }

    /// Names this consumer in each finding. Unless its schema is a released version, no version is named.
    pub(super) fn blame_on(&mut self, consumer: &Harmed, is_on_a_version: bool) {
        for Found { finding, floor, .. } in self.0.values_mut() {
            finding.consumers.push(consumer.clone());
            finding.versions.retain(|_| is_on_a_version);
            *floor = Severity::Info;
        }
    }

    /// `readers` are those that read through the comparison's library.
    pub(super) fn add(
        &mut self,
        comparison: &Arc<Comparison>,
        version: &Version,
        readers: &[Reader],
        terms: &Terms<'_>,
    ) {
        let direction = comparison.asked_direction();
        for (index, cause) in
            comparison.causes.iter().enumerate().filter(|(_, cause)| terms.wants(comparison, cause))
        {
            let Some(described) = Described::new(comparison, cause, readers, terms) else {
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
                    _ = slot.insert(Found::new(comparison, index, version, described))
                }
                Entry::Occupied(known) if known.get().has_told(&described) => {
                    let versions = &mut known.into_mut().finding.versions;
                    if versions.last() != Some(&version.label) {
                        versions.push(version.label.clone());
                    }
                }
                Entry::Occupied(known) => {
                    known.into_mut().absorb(Found::new(comparison, index, version, described))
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
                Found::without_story(finding, None)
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
        let is_plain = Audience::all(&review.policy.chosen_readers())
            .iter()
            .all(|own| own.library.is_reference);
        for Found { mut finding, floor, evidence, lead, stories, .. } in self.0.into_values() {
            if !stories.is_empty() {
                stories::tell(&mut finding, stories, lead, is_plain);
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
            let known = &mut review.drafts[position].finding;
            known.also_harms(&found.finding);
            if !found.finding.consumers.is_empty()
                && review.policy.severity_of(known.rule).is_none()
            {
                known.raise_to(found.finding.severity);
            }
            let versions = &mut known.versions;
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
