//! A patch counts as a fix only once the check has been run again with it.

use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
#[cfg(feature = "parallel")]
use rayon::prelude::*;

use super::{Draft, Purpose, Review, Subject, SubjectStatus};
use crate::declarations::Declarations;
use crate::error::Result;
use crate::finding::{Direction, Finding, Patch, Rule, Safety, Severity, rules};
use crate::source::Source;
use crate::source::edit::Edit;

/// Clearing one finding can make another clearable.
const ROUNDS: usize = 5;
/// Bytes of schema text that may be checked again to try patches one by one.
pub(super) const RECHECK_BYTES: usize = 32 << 20;

/// A proposal with what could be cleared of its findings.
#[derive(Debug)]
pub struct Fix {
    before: Source,
    steps: Vec<String>,
    /// Never empty. Those that were checked again come first.
    reviews: Vec<Review>,
}

impl Fix {
    /// Like [`Review::fix`], for the reviews of any number of files: one fix for each file, in order.
    /// The subjects of an IDL file or a protocol are fixed together.
    /// With [`Safety::Guess`], the guesses are made too.
    pub fn of_files(mut reviews: Vec<Review>, up_to: Safety) -> Vec<Self> {
        Review::share_doubts(&mut reviews);
        let mut by_file = IndexMap::<usize, Vec<Review>, RandomState>::default();
        for review in reviews {
            by_file.entry(review.subject.source().address()).or_default().push(review);
        }
        let by_file: Vec<Vec<Review>> = by_file.into_values().collect();
        #[cfg(feature = "parallel")]
        let by_file = by_file.into_par_iter();
        #[cfg(not(feature = "parallel"))]
        let by_file = by_file.into_iter();
        by_file.map(|reviews| Self::in_rounds(reviews, up_to)).collect()
    }

    /// A guess is made only in a round that has no safe edit, which might make it needless.
    fn in_rounds(reviews: Vec<Review>, up_to: Safety) -> Self {
        let safeties = if up_to == Safety::Safe { &[Safety::Safe] } else { Safety::ALL };
        let before = reviews[0].subject.source().clone();
        let (mut reviews, at_rest): (Vec<_>, Vec<_>) =
            reviews.into_iter().partition(Review::can_be_repeated);
        let mut steps = Vec::new();
        let mut allowance = 8 * RECHECK_BYTES;
        for _ in 0..ROUNDS * safeties.len() {
            let round =
                safeties.iter().find_map(|&safety| apply_patches(&reviews, safety, &mut allowance));
            let Some((fixed, titles)) = round else { break };
            steps.extend(titles);
            reviews = fixed;
        }
        reviews.extend(at_rest);
        Self { before, steps, reviews }
    }

    /// The file as it was.
    pub fn original(&self) -> &Source {
        &self.before
    }
    /// What was done, one line for each edit. Empty if no edit helps.
    pub fn steps(&self) -> &[String] {
        &self.steps
    }

    /// The fixed file, with its layout, comments and line ends kept. [`Source::whole_text`] also
    /// has its byte order mark.
    pub fn source(&self) -> &Source {
        self.reviews[0].subject.source()
    }

    /// The edits as a unified diff.
    pub fn patch(&self) -> String {
        let name = crate::source::printable(self.before.name());
        let before = self.before.whole_text();
        let after = self.source().whole_text();
        let diff = similar::TextDiff::from_lines(&before, &after);
        diff.unified_diff().header(&name, &name).to_string()
    }

    /// The review of the fixed file: what a person must still decide.
    pub fn into_review(mut self) -> Review {
        self.reviews.swap_remove(0)
    }

    /// The same, for each subject of the file.
    pub fn into_reviews(self) -> Vec<Review> {
        self.reviews
    }
}

fn step(patch: &Patch) -> String {
    match patch.risk() {
        Some(risk) => format!("{} (a guess: {risk})", patch.title),
        None => patch.title.clone(),
    }
}

/// A finding that stays, but no longer throws for some reader and so is milder, counts as another.
type Tally<'a> = HashMap<(&'static Rule, Option<Direction>, &'a str, Severity), usize>;

fn tally<'a>(findings: impl Iterator<Item = &'a Finding>) -> Tally<'a> {
    let mut tally = Tally::default();
    for finding in findings {
        *tally
            .entry((finding.rule, finding.direction, &finding.path, finding.severity))
            .or_default() += 1;
    }
    tally
}

impl Review {
    /// Makes every [safe](Safety::Safe) edit that clears a finding without adding a blocker. None
    /// invents a value.
    ///
    /// # Errors
    /// Only at a limit.
    pub fn fix(self) -> Result<Fix> {
        Ok(Fix::in_rounds(vec![self], Safety::Safe))
    }

    /// Like [`Self::fix`], and then makes the [guesses](Safety::Guess) too.
    ///
    /// # Errors
    /// Only at a limit.
    pub fn fix_with_guesses(self) -> Result<Fix> {
        Ok(Fix::in_rounds(vec![self], Safety::Guess))
    }

    /// One that was settled without a check has no history to be checked against again.
    fn can_be_repeated(&self) -> bool {
        self.schema.is_some()
            || matches!(
                self.status,
                SubjectStatus::New | SubjectStatus::Changed | SubjectStatus::Unchecked
            )
    }

    /// A patch to another file is that file's own business.
    pub(super) fn own_patch<'a>(&self, finding: &'a Finding) -> Option<&'a Patch> {
        finding.fix.as_deref().filter(|patch| {
            patch.source.is(self.subject.source())
                && patch.source.is_editable()
                && !self.is_released
                && finding.severity > Severity::Info
        })
    }

    pub(crate) fn recheck_cost(&self) -> usize {
        let compared = self
            .checked
            .as_ref()
            .map_or(0, |checked| self.policy.mode.reach(checked.history.len()).len())
            + self.data.as_ref().map_or(0, |data| data.versions.len());
        // A finding costs about as much as this much text.
        (self.subject.declared.texts().map(str::len).sum::<usize>() + 256) * (1 + compared)
            + 100 * self.drafts.len()
    }

    /// The same review of an edited copy of the file.
    fn repeated_on(&self, edited: &Declarations) -> Option<Self> {
        self.again(self.subject.declared.in_edited(edited)?).ok()
    }

    /// The same review of another text of its subject. The history is not read a second time.
    /// A subject that is removed stays so.
    ///
    /// # Errors
    /// At a limit.
    pub fn again(&self, declared: crate::Declared) -> crate::error::Result<Self> {
        let subject = Subject::of(&self.subject.name, declared);
        let is_removed = self.status == super::SubjectStatus::Removed;
        let mut fixed = match &self.checked {
            _ if is_removed => subject.gone(&self.policy),
            Some(checked) => {
                let purpose = if self.audit.is_some() { Purpose::Audit } else { Purpose::Check };
                subject.check_for(purpose, &checked.history, &self.policy)?
            }
            None => subject.validate(&self.policy)?,
        };
        fixed.moved_from.clone_from(&self.moved_from);
        fixed.is_released = self.is_released;
        fixed.notes.clone_from(&self.notes);
        // No edit of the proposal undoes one of a released file.
        for draft in self
            .drafts
            .iter()
            .filter(|draft| is_removed || draft.finding.rule == &rules::RELEASED_VERSION_EDITED)
        {
            fixed.drafts.push(Draft {
                finding: draft.finding.clone(),
                evidence: None,
                is_acceptable: true,
            });
        }
        if let Some(data) = &self.data {
            fixed.add_data(Arc::clone(&data.tally))?;
        }
        fixed.take_shared_doubts(self.shared_doubts.clone());
        Ok(fixed)
    }

    fn is_no_worse_than(&self, before: &Self) -> bool {
        let blockers_before = tally(before.findings().filter(|finding| before.is_blocker(finding)));
        let blockers = tally(self.findings().filter(|finding| self.is_blocker(finding)));
        blockers.iter().all(|(key, count)| Some(count) <= blockers_before.get(key))
            && self.registry_accepts() >= before.registry_accepts()
    }
}

/// Tries all patches to the file of these reviews at once, and halves any batch that fails.
fn apply_patches(
    reviews: &[Review],
    safety: Safety,
    allowance: &mut usize,
) -> Option<(Vec<Review>, Vec<String>)> {
    let mut fixable: Vec<&Finding> = Vec::new();
    for review in reviews {
        let has_patch = |finding: &&Finding| {
            review.own_patch(finding).is_some_and(|patch| patch.safety() == safety)
        };
        fixable.extend(review.findings().filter(has_patch));
    }
    fixable.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let fixable = without_overlaps(fixable);
    let cost = reviews.iter().map(Review::recheck_cost).max()?;
    let mut kept = Vec::new();
    let mut best = None;
    let mut batches = vec![&fixable[..]];
    while let Some(batch) = batches.pop().filter(|batch| !batch.is_empty() && *allowance > 0) {
        *allowance = allowance.saturating_sub(cost);
        match fixed_by(reviews, &[&kept, batch].concat()) {
            Ok(fixed) => {
                kept.extend(batch);
                best = Some(fixed);
            }
            Err(_) if batch.len() > 1 => {
                batches.extend([&batch[batch.len() / 2..], &batch[..batch.len() / 2]])
            }
            Err(_) => {}
        }
    }
    Some((best?, kept.iter().filter_map(|finding| finding.fix().map(step)).collect()))
}

/// Of patches that touch the same text, the first. The others get their turn in the next round.
fn without_overlaps(mut findings: Vec<&Finding>) -> Vec<&Finding> {
    let mut taken: std::collections::BTreeMap<usize, &Edit> = std::collections::BTreeMap::new();
    findings.retain(|finding| {
        let edits = finding.fix.iter().flat_map(|patch| &patch.edits);
        let is_free = |edit: &Edit| {
            taken
                .range(..=edit.range.end)
                .rev()
                .take(2)
                .all(|(start, other)| *start != edit.range.start && !other.overlaps(edit))
        };
        let is_kept = edits.clone().all(is_free);
        taken.extend(edits.filter(|_| is_kept).map(|edit| (edit.range.start, edit)));
        is_kept
    });
    findings
}

/// Why patches are no fix.
#[derive(PartialEq, Eq)]
pub(super) enum NoFix {
    /// The findings stay.
    Useless,
    /// There is a new blocker.
    Harmful,
}

/// The reviews of one file after the patches of these findings, if they clear them and do no harm.
pub(super) fn fixed_by(
    reviews: &[Review],
    findings: &[&Finding],
) -> std::result::Result<Vec<Review>, NoFix> {
    let edits = findings.iter().filter_map(|finding| finding.fix()).flat_map(|patch| &patch.edits);
    let edited =
        reviews.first().and_then(|first| first.subject.declared.declarations().edited(edits).ok());
    let fixed = edited
        .and_then(|edited| reviews.iter().map(|review| review.repeated_on(&edited)).collect());
    let fixed: Vec<Review> = fixed.ok_or(NoFix::Useless)?;
    let is_notable = |finding: &&Finding| finding.severity > Severity::Info;
    let before = tally(reviews.iter().flat_map(Review::findings).filter(is_notable));
    let after = tally(fixed.iter().flat_map(Review::findings).filter(is_notable));
    let is_cleared =
        tally(findings.iter().copied()).keys().all(|key| after.get(key) < before.get(key));
    if !fixed.iter().zip(reviews).all(|(after, before)| after.is_no_worse_than(before)) {
        return Err(NoFix::Harmful);
    }
    is_cleared.then_some(fixed).ok_or(NoFix::Useless)
}
