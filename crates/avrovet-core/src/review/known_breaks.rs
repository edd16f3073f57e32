//! Which findings a baseline excuses, records and calls mended.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::baseline::{Baseline, KnownBreak};
use super::origin::OriginSearch;
use super::{Policy, Purpose, Review, SubjectStatus};
use crate::error::Result;
use crate::finding::{Finding, Key, Severity, advice, rules};
use crate::history::Version;

impl Baseline {
    /// Takes the blockers of these audits in place of the breaks that they looked for, and lets them
    /// pass. The reviews must have been made without a baseline. A gap is no break, and still blocks.
    ///
    /// # Errors
    /// At a limit.
    pub fn record<'a>(&mut self, reviews: impl IntoIterator<Item = &'a mut Review>) -> Result<()> {
        let mut by_subject: BTreeMap<String, Vec<&mut Review>> = BTreeMap::new();
        for review in reviews {
            by_subject.entry(review.subject.name.clone()).or_default().push(review);
        }
        for (subject, reviews) in &by_subject {
            let mut known = Vec::new();
            for review in reviews {
                let mut occasions = Occasions::of(review);
                for finding in
                    review.findings().filter(|finding| review.is_blocker(finding) && !finding.gap)
                {
                    known.push(KnownBreak {
                        subject: subject.clone(),
                        rule: finding.rule.id().into(),
                        path: finding.path.clone(),
                        direction: finding.direction,
                        key: finding.key(),
                        against: occasions.against(finding),
                        times: occasions.times(finding)?,
                        span: self.file.span(0..0),
                    });
                }
            }
            let breaks = Arc::make_mut(&mut self.breaks);
            let earlier = breaks.remove(subject).unwrap_or_default();
            let keys: HashSet<String> = known.iter().map(|known| known.key.clone()).collect();
            known.extend(earlier.into_iter().filter(|known| {
                !reviews.iter().all(|review| known.is_sought_by(review))
                    && !keys.contains(&known.key)
            }));
            known.sort_by(|left, right| (&left.path, &left.key).cmp(&(&right.path, &right.key)));
            breaks.insert(subject.clone(), known);
        }
        for review in by_subject.into_values().flatten() {
            review.policy.baseline = Some(self.clone());
            review.apply_baseline(Purpose::Audit)?;
        }
        Ok(())
    }
}

impl KnownBreak {
    /// Whether this audit would have found it, had it still been there.
    fn is_sought_by(&self, review: &Review) -> bool {
        let has_seen_all = review.status != SubjectStatus::Unread
            && review.checked.as_ref().is_some_and(|checked| !checked.history.may_lack_versions());
        has_seen_all
            && self.direction.is_none_or(|direction| {
                review.schema.is_some() && review.policy.asks_for(direction, 0, 2)
            })
    }

    fn mended(&self) -> Finding {
        let Self { subject, rule, path, .. } = self;
        let place = if path.is_empty() { String::new() } else { format!(" at `{path}`") };
        let advice = advice(
            format!("the known break `{rule}`{place} of `{subject}` is mended"),
            "Write the baseline again, so that the break cannot come back unnoticed.",
        );
        let key = Key::new(&rules::MENDED, None, &[subject, &self.key]);
        let finding = Finding::new(&rules::MENDED, key, self.span.clone(), path.clone(), advice);
        Finding { subjects: vec![subject.clone()], ..finding }
    }
}

/// Tells one occasion of a break from another of the same key.
struct Occasions<'a> {
    versions: &'a [Version],
    search: Option<OriginSearch<'a>>,
    /// By position.
    fingerprints: HashMap<usize, Option<String>>,
}

impl<'a> Occasions<'a> {
    fn of(review: &'a Review) -> Self {
        let history = review.checked.as_ref().map(|checked| &checked.history);
        Self {
            versions: history.map_or(&[], |history| &history.versions),
            search: history.map(|history| OriginSearch::new(history, &review.policy)),
            fingerprints: HashMap::default(),
        }
    }

    /// The position of the newest version that it concerns.
    fn met(&self, finding: &Finding) -> Option<usize> {
        let label = finding.versions.last()?;
        self.versions.iter().rposition(|version| version.label == *label)
    }

    fn fingerprint(&mut self, position: usize) -> Option<String> {
        let fingerprint = || {
            Some(format!("{:016x}", self.versions[position].schema().ok()?.fingerprints().crc64()))
        };
        self.fingerprints.entry(position).or_insert_with(fingerprint).clone()
    }

    fn against(&mut self, finding: &Finding) -> Option<String> {
        self.fingerprint(self.met(finding)?)
    }

    fn times(&mut self, finding: &Finding) -> Result<usize> {
        let Some((met, direction)) = self.met(finding).zip(finding.direction) else { return Ok(1) };
        let against = self.fingerprint(met);
        let first = (0..met).find(|&position| self.fingerprint(position) == against).unwrap_or(met);
        self.search
            .as_mut()
            .map_or(Ok(1), |search| search.times_made(finding, first, met, direction))
    }
}

impl Review {
    /// A change is never excused for a schema that cannot be parsed, nor for a break against the
    /// version that it changes.
    pub(super) fn apply_baseline(&mut self, purpose: Purpose) -> Result<()> {
        let Some(baseline) = self.policy.baseline.clone() else { return Ok(()) };
        let known: HashMap<(&str, Option<&str>), usize> = baseline
            .of(&self.subject.name)
            .iter()
            .map(|known| ((&*known.key, known.against.as_deref()), known.times))
            .collect();
        let history = self.checked.as_ref().map(|checked| &checked.history);
        let changed =
            history.filter(|history| purpose == Purpose::Check && !history.is_proposal_released);
        let changed = changed.and_then(|history| Some(&history.versions.last()?.label));
        let mut occasions = Occasions::of(self);
        let mut excused = Vec::new();
        for (position, draft) in self.drafts.iter().enumerate().filter(|_| !known.is_empty()) {
            let finding = &draft.finding;
            if self.is_blocker(finding)
                && (changed.is_none() || finding.versions.last() != changed)
                && (draft.is_acceptable || purpose == Purpose::Audit)
                && let Some(&times) =
                    known.get(&(&*finding.key(), occasions.against(finding).as_deref()))
                && occasions.times(finding)? <= times
            {
                excused.push(position);
            }
        }
        for position in excused {
            let finding = &mut self.drafts[position].finding;
            finding.accept_for(format!("a known break, in {}", baseline.file_name()));
            finding.is_in_baseline = true;
        }
        Ok(())
    }

    /// The known breaks that these audits would have found, had they still been there.
    pub(super) fn mended(reviews: &[Self]) -> Vec<(&Policy, Finding)> {
        // The subjects of two files can have one name, and so the same lines.
        let mut by_subject: BTreeMap<&str, Vec<&Self>> = BTreeMap::new();
        for review in reviews
            .iter()
            .filter(|review| review.audit.is_some() && review.policy.baseline.is_some())
        {
            by_subject.entry(&review.subject.name).or_default().push(review);
        }
        let mut mended = Vec::new();
        for reviews in by_subject.into_values() {
            let found = || {
                reviews
                    .iter()
                    .flat_map(|review| review.findings())
                    .filter(|finding| finding.own_severity() > Severity::Info)
            };
            let keys: HashSet<String> = found().map(Finding::key).collect();
            let places: HashSet<_> = found()
                .map(|finding| (finding.rule.id(), &*finding.path, finding.direction))
                .collect();
            let is_mended = |known: &&KnownBreak| {
                reviews.iter().all(|review| review.schema.is_some() && known.is_sought_by(review))
                    && !keys.contains(&known.key)
                    && !places.contains(&(&*known.rule, &*known.path, known.direction))
            };
            let policy = &reviews[0].policy;
            let known =
                policy.baseline.iter().flat_map(|baseline| baseline.of(&reviews[0].subject.name));
            mended.extend(known.filter(is_mended).map(|known| (policy, known.mended())));
        }
        mended
    }
}
