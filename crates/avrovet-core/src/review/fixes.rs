//! A patch counts as a fix only once the check has been run again with it.

use foldhash::HashMap;

use super::{Review, Subject};
use crate::error::Result;
use crate::finding::{Direction, Finding, Patch, Rule, Safety, Severity};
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
    review: Review,
}

impl Fix {
    /// What was done, one line for each edit. Empty if no edit helps.
    pub fn steps(&self) -> &[String] {
        &self.steps
    }

    /// The fixed file, with its layout, comments and line ends kept. [`Source::whole_text`] also
    /// has its byte order mark.
    pub fn source(&self) -> &Source {
        &self.review.subject.source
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
    pub fn into_review(self) -> Review {
        self.review
    }
}

fn step(patch: &Patch) -> String {
    match patch.risk() {
        Some(risk) => format!("{} (a guess: {risk})", patch.title),
        None => patch.title.clone(),
    }
}

type Tally<'a> = HashMap<(&'static Rule, Option<Direction>, &'a str), usize>;

fn tally<'a>(findings: impl Iterator<Item = &'a Finding>) -> Tally<'a> {
    let mut tally = Tally::default();
    for finding in findings {
        *tally.entry((finding.rule, finding.direction, &finding.path)).or_default() += 1;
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
        self.fix_in_rounds(&[Safety::Safe])
    }

    /// Like [`Self::fix`], and then makes the [guesses](Safety::Guess) too.
    ///
    /// # Errors
    /// Only at a limit.
    pub fn fix_with_guesses(self) -> Result<Fix> {
        self.fix_in_rounds(Safety::ALL)
    }

    /// A guess is made only in a round that has no safe edit, which might make it needless.
    fn fix_in_rounds(mut self, safeties: &[Safety]) -> Result<Fix> {
        let before = self.subject.source.clone();
        let mut steps = Vec::new();
        let mut allowance = 8 * RECHECK_BYTES;
        for _ in 0..ROUNDS * safeties.len() {
            let round =
                safeties.iter().find_map(|&safety| self.apply_patches(safety, &mut allowance));
            let Some((fixed, titles)) = round else { break };
            steps.extend(titles);
            self = fixed;
        }
        Ok(Fix { before, steps, review: self })
    }

    /// Tries all patches at once, and halves any batch that fails.
    fn apply_patches(&self, safety: Safety, allowance: &mut usize) -> Option<(Self, Vec<String>)> {
        let mut fixable: Vec<&Finding> = self
            .findings()
            .filter(|finding| self.own_patch(finding).is_some_and(|patch| patch.safety() == safety))
            .collect();
        fixable.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        let fixable = self.without_overlaps(fixable);
        let mut kept = Vec::new();
        let mut best = None;
        let mut batches = vec![&fixable[..]];
        while let Some(batch) = batches.pop().filter(|batch| !batch.is_empty() && *allowance > 0) {
            *allowance = allowance.saturating_sub(self.recheck_cost());
            match self.fixed_by(&[&kept, batch].concat()) {
                Some(fixed) => {
                    kept.extend(batch);
                    best = Some(fixed);
                }
                None if batch.len() > 1 => {
                    batches.extend([&batch[batch.len() / 2..], &batch[..batch.len() / 2]])
                }
                None => {}
            }
        }
        Some((best?, kept.iter().filter_map(|finding| finding.fix().map(step)).collect()))
    }

    /// Of patches that touch the same text, the first. The others get their turn in the next round.
    fn without_overlaps<'a>(&self, mut findings: Vec<&'a Finding>) -> Vec<&'a Finding> {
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

    /// A patch to another file is that file's own business.
    pub(super) fn own_patch<'a>(&self, finding: &'a Finding) -> Option<&'a Patch> {
        finding.fix.as_deref().filter(|patch| {
            patch.source.is(&self.subject.source)
                && patch.source.is_editable()
                && finding.severity > Severity::Info
        })
    }

    pub(super) fn recheck_cost(&self) -> usize {
        let compared = self
            .checked
            .as_ref()
            .map_or(0, |checked| self.policy.mode.reach(checked.history.len()).len());
        // A finding costs about as much as this much text.
        (self.subject.source.text().len() + 256) * (1 + compared) + 100 * self.drafts.len()
    }

    /// The review after the patches of these findings, if they clear them and do no harm.
    pub(super) fn fixed_by(&self, findings: &[&Finding]) -> Option<Self> {
        let edits = findings
            .iter()
            .filter_map(|finding| self.own_patch(finding))
            .flat_map(|patch| &patch.edits);
        let subject = Subject { source: self.subject.source.edited(edits), ..self.subject.clone() };
        let mut fixed = match &self.checked {
            Some(checked) => subject.check(&checked.history, &self.policy).ok()?,
            None => subject.validate(&self.policy).ok()?,
        };
        fixed.moved_from.clone_from(&self.moved_from);
        fixed.notes.clone_from(&self.notes);
        fixed.take_shared_doubts(self.shared_doubts.clone());
        if let Some((subject, released)) = &self.namesake {
            fixed.compare_with_namesake(subject, released).ok()?;
        }
        let is_notable = |finding: &&Finding| finding.severity > Severity::Info;
        let before = tally(self.findings().filter(is_notable));
        let after = tally(fixed.findings().filter(is_notable));
        let is_cleared =
            tally(findings.iter().copied()).keys().all(|key| after.get(key) < before.get(key));
        let blockers_before = tally(self.findings().filter(|finding| self.is_blocker(finding)));
        let blockers_after = tally(fixed.findings().filter(|finding| fixed.is_blocker(finding)));
        let is_harmless =
            blockers_after.iter().all(|(key, count)| Some(count) <= blockers_before.get(key));
        (is_cleared && is_harmless && fixed.registry_accepts() >= self.registry_accepts())
            .then_some(fixed)
    }
}
