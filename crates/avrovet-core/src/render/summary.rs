//! The few lines above the verdict: what changed, who deploys first, and for whom that holds.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::{audit, phrases, plan};
use crate::diff::{Change, Diff};
use crate::finding::Reader;
use crate::history::Mode;
use crate::review::{ConsumerStatus, Report, Review, Status, SubjectStatus};
use crate::source::words::{clipped, count, list, names};

/// A label and a text.
type Line = (&'static str, String);

const CHANGES_SHOWN: usize = 4;
const SUBJECTS_SHOWN: usize = 12;
const CHANGE_CHARACTERS: usize = 160;

pub(super) fn of(report: &Report) -> Vec<Line> {
    let mut lines = match &report.reviews[..] {
        _ if !report.is_check() => Vec::new(),
        [_] if report.is_audit() => Vec::new(),
        _ if report.is_audit() => vec![("modes that hold:", audit::readiness(report))],
        [only] => of_one(only),
        reviews => of_many(reviews),
    };
    let data = report.reviews.iter().filter_map(Review::data_area);
    lines.extend(data.filter(|_| !report.listing.areas).map(|area| ("data:", area.evidence)));
    lines.extend(declared_consumers(report).map(|consumers| ("consumers:", consumers)));
    lines.extend(plan::advice(report).map(|advice| ("plan:", advice)));
    if report.is_check() && !report.is_blocked() {
        lines.extend(consumers(&report.reviews).map(|consumers| ("holds for:", consumers)));
    }
    lines
}

fn of_one(review: &Review) -> Vec<Line> {
    let mut lines: Vec<Line> =
        review.moved_from.iter().map(|file| ("moved from:", file.clone())).collect();
    let diff = (!review.is_blocked()).then(|| review.diff_in_outline()).flatten();
    if let Some(diff) = diff.map(|diff| diff.for_people()) {
        let shown =
            if diff.changes.len() > CHANGES_SHOWN { CHANGES_SHOWN - 1 } else { CHANGES_SHOWN };
        let mut changes: Vec<String> = worst_first(&diff).take(shown).map(in_short).collect();
        if diff.changes.len() != changes.len() || changes.is_empty() {
            changes.push(format!("in all, {}", phrases::change_counts(&diff).to_lowercase()));
        }
        let labels = ["changed:"].into_iter().chain(std::iter::repeat(""));
        lines.extend(labels.zip(changes));
        lines.push(("deploy:", phrases::deployment(&diff).into()));
    }
    lines.extend(review.reach_in_words().map(|reach| ("history:", reach)));
    lines.push(("registry:", phrases::registry(review)));
    lines
}

fn worst_first(diff: &Diff) -> impl Iterator<Item = &Change> {
    let mut changes: Vec<&Change> = diff.changes.iter().collect();
    changes.sort_by_key(|change| std::cmp::Reverse(change.impact));
    changes.into_iter()
}

fn in_short(change: &Change) -> String {
    format!("`{}`: {}", change.path, clipped(&change.message, CHANGE_CHARACTERS))
}

/// Subjects of which the same is said share a line. Those that are blocked come last, beside the verdict.
fn of_many(reviews: &[Review]) -> Vec<Line> {
    let repeated = phrases::repeated_names(reviews);
    let mut alike = IndexMap::<Line, Vec<&str>, RandomState>::default();
    for review in reviews.iter().filter(|review| phrases::is_news(review)) {
        let mut said = vec![phrases::status(review, &repeated)];
        let is_registered =
            !matches!(review.status, SubjectStatus::Removed | SubjectStatus::Unchanged);
        if is_registered && (review.is_blocked() || phrases::refusal(review).is_some()) {
            said.push(phrases::registry_in_short(review));
        }
        let has_room = !review.is_blocked() && alike.len() < SUBJECTS_SHOWN;
        if let Some(diff) =
            has_room.then(|| review.diff_in_outline()).flatten().map(|diff| diff.for_people())
        {
            let more = diff.changes.len().saturating_sub(1);
            let more = if more == 0 {
                String::new()
            } else {
                format!(", and {}", count(more, "more change"))
            };
            said.extend(worst_first(&diff).next().map(|change| in_short(change) + &more));
            said.push(format!("deploy: {}", phrases::deployment_in_short(diff.deployment())));
        }
        alike
            .entry((review.verdict().as_str(), said.join("; ")))
            .or_default()
            .push(review.subject.name());
    }
    alike.sort_by_key(|(verdict, _), _| *verdict == "blocked");
    let line = |((verdict, said), subjects): (Line, Vec<&str>)| {
        (verdict, format!("{}: {said}", names(subjects)))
    };
    alike.into_iter().map(line).collect()
}

/// Those that are harmed, by name. Beside a blocker, the others would read like a pass.
fn declared_consumers(report: &Report) -> Option<String> {
    let all: Vec<ConsumerStatus> = report.reviews.iter().flat_map(Review::consumers).collect();
    let groups = [
        (Status::Blocked, "harmed"),
        (Status::Unchecked, "not checked"),
        (Status::Review, "to be told"),
    ];
    let group = |(status, word): (Status, &str)| {
        let own = all.iter().filter(|consumer| consumer.status == status);
        let own: IndexSet<String, RandomState> = own
            .map(|consumer| phrases::consumer(&consumer.name, consumer.owner.as_deref()))
            .collect();
        (!own.is_empty()).then(|| format!("{word}: {}", list(own, "and")))
    };
    let said: Vec<String> = groups.into_iter().filter_map(group).collect();
    if !said.is_empty() {
        return Some(said.join("; "));
    }
    let unharmed: IndexSet<&String, RandomState> =
        all.iter().map(|consumer| &consumer.name).collect();
    (!unharmed.is_empty() && !report.is_blocked())
        .then(|| format!("not harmed: {}", names(unharmed)))
}

/// `None` if nothing was compared.
fn consumers(reviews: &[Review]) -> Option<String> {
    let is_compared = |review: &&Review| {
        (review.status == SubjectStatus::Changed || review.audit.is_some())
            && review.policy.mode != Mode::None
    };
    let mut compared = reviews.iter().filter(is_compared).peekable();
    let mut readers: IndexSet<Reader, RandomState> =
        compared.peek()?.policy.chosen_readers().into_iter().collect();
    let mut differ = false;
    for own in compared.map(|review| review.policy.chosen_readers()) {
        differ |= own.len() != readers.len() || own.iter().any(|reader| !readers.contains(reader));
        readers.retain(|reader| own.contains(reader));
    }
    let shared = phrases::readers(readers.iter().copied());
    Some(match (differ, readers.is_empty()) {
        (false, _) => shared,
        (true, false) => {
            format!("{shared}, and any others in each subject's `readers`")
        }
        (true, true) => "the consumers in each subject's `readers`".into(),
    })
}
