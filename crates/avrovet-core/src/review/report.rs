//! The reviews of one run, merged into one list.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::evidence::WitnessBuilders;
use super::fixes::{NoFix, RECHECK_BYTES, fixed_by};
use super::settings::Loose;
use super::{
    Evidence, Listing, Review, SkippedSubject, SubjectStatus, Surroundings, Verdict, Witnesses,
    acceptance,
};
use crate::finding::{Coverage, Finding, LeftOut, Reason, Severity, rules};
use crate::hint::{OWN_WORDING, Wording};
use crate::scan::Tally;

/// The findings of one or more subjects, worst first, with witnesses and checked fixes.
#[derive(Debug)]
pub struct Report {
    pub(crate) reviews: Vec<Review>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) listing: Listing,
    /// Findings that the limit leaves out.
    pub(crate) unlisted: usize,
    pub(crate) wording: Wording,
    skipped: Vec<SkippedSubject>,
    /// Findings that a baseline has.
    pub(crate) known_breaks: usize,
    unchecked_fixes: usize,
    counts: HashMap<Severity, usize>,
    /// The blockers that are about no subject.
    pub(crate) loose_blockers: Vec<Finding>,
    /// Apart from versions, which their reviews list.
    pub(crate) left_out: Vec<LeftOut>,
    gaps: usize,
}

/// One cause, and each review that has it.
struct Row<'a> {
    review: &'a Review,
    finding: &'a Finding,
    evidence: Option<&'a Evidence>,
    is_acceptable: bool,
    others: Vec<(&'a Review, &'a Finding)>,
}

/// A finding that a report may list.
enum Item<'a> {
    OfSubjects(Row<'a>),
    Loose(&'a Loose),
}

impl Item<'_> {
    fn finding(&self) -> &Finding {
        match self {
            Self::OfSubjects(row) => row.finding,
            Self::Loose(loose) => &loose.finding,
        }
    }

    fn is_blocker(&self) -> bool {
        match self {
            Self::OfSubjects(row) => {
                row.review.is_blocker(row.finding)
                    || row.others.iter().any(|(review, finding)| review.is_blocker(finding))
            }
            Self::Loose(loose) => loose.is_blocker,
        }
    }

    fn is_listed(&self, listing: &Listing, is_check: bool) -> bool {
        let finding = self.finding();
        let is_news = finding.severity > Severity::Info
            || (finding.accepted.is_some() && !finding.is_in_baseline)
            || drops_stored_values(finding);
        self.is_blocker() || (!listing.quiet && (is_news || listing.advisory || !is_check))
    }
}

impl Report {
    /// A fault in a shared type becomes one finding that names its subjects.
    pub fn new(reviews: Vec<Review>, listing: &Listing) -> Self {
        Self::within(&Surroundings::default(), reviews, listing)
    }

    /// Like [`Self::new`], and accounts for all else that the run has met.
    pub fn within(
        surroundings: &Surroundings,
        mut reviews: Vec<Review>,
        listing: &Listing,
    ) -> Self {
        drop_quiet_messages(&mut reviews);
        Review::share_doubts(&mut reviews);
        let loose = surroundings.findings(&reviews);
        let mut items: Vec<Item<'_>> = merge(&reviews)
            .into_iter()
            .map(Item::OfSubjects)
            .chain(loose.iter().map(Item::Loose))
            .collect();
        let mut counts = HashMap::default();
        for item in &items {
            *counts.entry(item.finding().severity).or_default() += 1;
        }
        let gaps = items.iter().filter(|item| item.finding().gap && item.is_blocker()).count();
        let known_breaks = items.iter().filter(|item| item.finding().is_in_baseline).count();

        let is_check = reviews.iter().any(|review| review.checked.is_some());
        items.retain(|item| item.is_listed(listing, is_check));
        items.sort_by(|left, right| rank(left.finding()).cmp(&rank(right.finding())));
        let unlisted = items.len().saturating_sub(listing.limit.unwrap_or(usize::MAX));
        items.truncate(items.len() - unlisted);

        let mut finisher = Finisher {
            witnesses: listing.witnesses,
            witness_builders: WitnessBuilders::new(),
            recheck_room: RECHECK_BYTES,
            advice_room: RECHECK_BYTES / 8,
            unchecked_fixes: 0,
        };
        let finish = |item: &Item<'_>| match item {
            Item::OfSubjects(row) => finisher.finish(row),
            Item::Loose(loose) => loose.finding.clone(),
        };
        let findings = items.iter().map(finish).collect();
        let skipped = surroundings.skipped.iter().map(|skipped| {
            LeftOut::new(&skipped.subject, Reason::NotAvro(skipped.schema_type.clone()))
        });
        let no_data = reviews.iter().filter_map(Review::data).flat_map(Tally::left_out);
        let left_out =
            surroundings.left_out.iter().cloned().chain(skipped).chain(no_data).collect();
        Self {
            reviews,
            findings,
            listing: listing.clone(),
            skipped: surroundings.skipped.clone(),
            known_breaks,
            unlisted,
            counts,
            wording: OWN_WORDING,
            unchecked_fixes: finisher.unchecked_fixes,
            loose_blockers: loose
                .into_iter()
                .filter(|loose| loose.is_blocker)
                .map(|loose| loose.finding)
                .collect(),
            left_out,
            gaps,
        }
    }

    /// With its advice in the words of a front end.
    #[must_use]
    pub fn worded(mut self, wording: Wording) -> Self {
        self.wording = wording;
        for finding in self.findings.iter_mut().chain(&mut self.loose_blockers) {
            finding.action.reword(wording);
        }
        for review in &mut self.reviews {
            review.reword_notes(wording);
        }
        self
    }

    /// The report in one word.
    pub fn verdict(&self) -> Verdict {
        Verdict::new(self.is_check(), self.is_blocked())
    }

    /// One for each subject, in the order in which they were given.
    pub fn reviews(&self) -> &[Review] {
        &self.reviews
    }

    /// How many listed findings may have a fix that is not shown, because a report checks only so many.
    pub fn unchecked_fixes(&self) -> usize {
        self.unchecked_fixes
    }

    /// How many findings the listing's limit leaves out.
    pub fn unlisted(&self) -> usize {
        self.unlisted
    }

    /// Whether any subject is invalid or blocked.
    pub fn is_blocked(&self) -> bool {
        !self.loose_blockers.is_empty() || self.reviews.iter().any(Review::is_blocked)
    }

    /// What was judged, what was left out and why, and how many gaps there are.
    pub fn coverage(&self) -> Coverage {
        let is_judged = |review: &&Review| {
            !matches!(review.status, SubjectStatus::Unread | SubjectStatus::Unchecked)
        };
        let checks = self.reviews.iter().filter_map(|review| review.checked.as_ref());
        let versions = checks.flat_map(|checked| &checked.history.left_out);
        let left_out: IndexSet<&LeftOut, RandomState> =
            self.left_out.iter().chain(versions).collect();
        Coverage {
            judged: self.reviews.iter().filter(is_judged).count(),
            left_out: left_out.into_iter().cloned().collect(),
            gaps: self.gaps,
        }
    }

    pub(crate) fn has_gaps(&self) -> bool {
        self.gaps > 0
    }

    /// Whether an audit could not read some subject. Such a report is blocked too.
    pub fn is_incomplete(&self) -> bool {
        self.reviews.iter().any(|review| review.status == SubjectStatus::Unread)
    }

    /// The subjects that an audit left out.
    pub fn skipped(&self) -> &[SkippedSubject] {
        &self.skipped
    }

    pub(crate) fn is_audit(&self) -> bool {
        self.reviews.iter().any(|review| review.audit.is_some())
    }

    /// The findings that are listed.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How many findings have this severity, listed or not.
    pub fn count(&self, severity: Severity) -> usize {
        self.counts.get(&severity).copied().unwrap_or(0)
    }

    pub(crate) fn is_check(&self) -> bool {
        self.reviews.iter().any(|review| review.checked.is_some())
    }
}

/// The worst first, and then by their places.
fn rank(finding: &Finding) -> (Reverse<Severity>, &str, usize) {
    (Reverse(finding.severity), finding.location.file(), finding.location.0.range.start)
}

/// A protocol's messages are no subject of a registry. They are listed as one only where they have
/// a finding of their own, or their file has nothing else.
fn drop_quiet_messages(reviews: &mut Vec<Review>) {
    let is_messages = |review: &Review| review.subject.declared.is_messages();
    if !reviews.iter().any(is_messages) {
        return;
    }
    let others = reviews.iter().filter(|review| !is_messages(review));
    let with_types: HashSet<String> =
        others.map(|review| review.subject.source().name().into()).collect();
    let is_own = |finding: &Finding| {
        let is_notable = finding.severity > Severity::Info || finding.accepted.is_some();
        let is_about_release =
            [&rules::SCHEMA_REMOVED, &rules::RELEASED_VERSION_EDITED].contains(&finding.rule);
        is_notable && (finding.direction.is_some() || finding.gap || is_about_release)
    };
    reviews.retain(|review| {
        !is_messages(review)
            || !with_types.contains(review.subject.source().name())
            || review.findings().any(is_own)
    });
}

fn merge(reviews: &[Review]) -> Vec<Row<'_>> {
    let mut rows: Vec<Row<'_>> = Vec::new();
    let mut known: HashMap<_, usize> = HashMap::default();
    for (review, draft) in
        reviews.iter().flat_map(|review| review.drafts.iter().map(move |draft| (review, draft)))
    {
        let finding = &draft.finding;
        let mut row = Row {
            review,
            finding,
            evidence: draft.evidence.as_ref(),
            is_acceptable: draft.is_acceptable,
            others: Vec::new(),
        };
        if reviews.len() == 1 {
            rows.push(row);
            continue;
        }
        let span = &finding.location.0;
        // A text that was generated for each subject has no one place for a type that they share.
        let place = if span.source.is_file() {
            (Some(span.range.start), "")
        } else {
            (None, finding.path.as_str())
        };
        match known.entry((
            finding.rule,
            finding.direction,
            finding.severity,
            span.source.name(),
            place,
            &finding.message,
        )) {
            Entry::Vacant(slot) => {
                slot.insert(rows.len());
                rows.push(row);
            }
            Entry::Occupied(slot) => {
                let first = &mut rows[*slot.get()];
                // The subject whose own file has the cause is the one that can fix it.
                if span.source.is(review.subject.source())
                    && !first.finding.location.0.source.is(first.review.subject.source())
                {
                    row.others = std::mem::take(&mut first.others);
                    std::mem::swap(first, &mut row);
                }
                first.others.push((row.review, row.finding));
            }
        }
    }
    join_calls(rows)
}

/// A break in a type that is also sent in a call is one finding, which says both.
fn join_calls(rows: Vec<Row<'_>>) -> Vec<Row<'_>> {
    let (calls, mut rows): (Vec<_>, Vec<_>) =
        rows.into_iter().partition(|row| row.finding.call_note.is_some());
    if calls.is_empty() {
        return rows;
    }
    let identity = |row: &Row<'_>| {
        let Finding { key, direction, severity, location, .. } = row.finding;
        (*key, *direction, *severity, location.to_string())
    };
    let positions: HashMap<_, usize> = rows.iter().map(identity).zip(0..).collect();
    for call in calls {
        match positions.get(&identity(&call)) {
            Some(&position) => rows[position]
                .others
                .extend([(call.review, call.finding)].into_iter().chain(call.others)),
            None => rows.push(call),
        }
    }
    rows
}

fn drops_stored_values(finding: &Finding) -> bool {
    finding.rule == &rules::FIELD_SKIPPED
        && finding.observed.as_ref().is_some_and(|observed| observed.records > 0)
}

/// Does the work that is spent only on listed findings.
struct Finisher {
    witnesses: Witnesses,
    witness_builders: WitnessBuilders,
    recheck_room: usize,
    /// The part of that room which findings that do not block may take. They must not make the
    /// check of a long history several times slower.
    advice_room: usize,
    unchecked_fixes: usize,
}

impl Finisher {
    /// `None` if the patch is not tried.
    fn try_patch(&mut self, row: &Row<'_>) -> Option<Result<(), NoFix>> {
        row.review.own_patch(row.finding)?;
        let cost = row.review.recheck_cost();
        let advice_cost = if row.review.is_blocker(row.finding) { 0 } else { cost };
        if self.recheck_room == 0 || advice_cost > self.advice_room {
            self.unchecked_fixes += 1;
            return None;
        }
        self.advice_room -= advice_cost;
        self.recheck_room = self.recheck_room.saturating_sub(cost);
        Some(fixed_by(std::slice::from_ref(row.review), &[row.finding]).map(drop))
    }

    fn finish(&mut self, row: &Row<'_>) -> Finding {
        let mut finding = row.finding.clone();
        if finding.subjects.is_empty() {
            let mut others: Vec<&str> = row
                .others
                .iter()
                .map(|(review, _)| review.subject.name())
                .filter(|name| *name != row.review.subject.name)
                .collect();
            others.sort_unstable();
            others.dedup();
            // The witness is a datum of the first subject.
            finding.subjects = std::iter::once(row.review.subject.name())
                .chain(others)
                .map(String::from)
                .collect();
        }
        let call_note = row.others.iter().find_map(|(_, other)| other.call_note.as_ref());
        if let Some(note) = call_note.filter(|_| finding.call_note.is_none()) {
            finding.message += &format!(". {note}");
        }
        for (_, other) in &row.others {
            finding.also_harms(other);
        }
        if !row.others.is_empty() {
            let others = row.others.iter().flat_map(|(_, other)| &other.versions);
            let versions: IndexSet<&String, RandomState> =
                row.finding.versions.iter().chain(others).collect();
            finding.versions = versions.into_iter().cloned().collect();
        }
        // The old breaks that an audit finds belong in a baseline.
        let mut accepted = row.review.policy.accepted.iter();
        let replaced =
            accepted.find(|accepted| accepted.misquotes(row.review.subject.name(), row.finding));
        if (row.review.audit.is_none() || finding.gap || replaced.is_some())
            && row.is_acceptable
            && row.review.checked.is_some()
            && row.review.is_blocker(&finding)
        {
            finding.accept = Some(acceptance::entry_for(&finding, replaced));
        }
        let least = match self.witnesses {
            Witnesses::Blockers => Some(Severity::High.min(row.review.policy.fail_on)),
            Witnesses::All => Some(Severity::Medium.min(row.review.policy.fail_on)),
            Witnesses::None => None,
        };
        if let Some(evidence) = row
            .evidence
            .filter(|_| !finding.gap && least.is_some_and(|least| finding.severity >= least))
        {
            match self.witness_builders.witness(row.review, evidence) {
                Ok(witness) => finding.witness = Some(Box::new(witness)),
                Err(reason) => finding.no_witness = Some(reason),
            }
        }
        let tried = self.try_patch(row);
        if let Some(patch) = finding.fix.take_if(|_| tried != Some(Ok(())))
            && let Some(action) = patch.otherwise.filter(|_| tried == Some(Err(NoFix::Harmful)))
        {
            finding.action = action.into();
        }
        finding
    }
}
