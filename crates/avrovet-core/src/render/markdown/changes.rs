//! What a reviewer wants to know of any change, blocked or not: what it is, whom it reaches, and who
//! must deploy first.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::escape::{code, inline};
use super::{folded, header, row, within};
use crate::diff::{Change, Diff};
use crate::hint::Wording;
use crate::render::phrases;
use crate::review::{Review, SubjectStatus};
use crate::source::words::{count, list, names};

pub(super) const TITLES: [&str; 4] = ["Impact", "Breaks", "Path", "Change"];

/// A comment names this many subjects for one shared type.
const SUBJECTS_NAMED: usize = 30;

pub(super) fn cells(change: &Change) -> [String; 4] {
    let said: Vec<String> =
        std::iter::once(&change.message).chain(&change.effects).map(|text| inline(text)).collect();
    [change.impact.to_string(), phrases::breaks(change), code(&change.path), said.join("<br>")]
}

/// `findings` goes between the summary and the detail.
pub(super) fn of_one(review: &Review, findings: &str, room: usize, wording: Wording) -> String {
    let diff = review.diff().map(|diff| diff.for_people());
    let mut out = String::new();
    if let Some(diff) = &diff {
        out += &format!(
            "- **Changes:** {}\n- **Deploy:** {}\n",
            summary(diff),
            phrases::deployment(diff)
        );
    }
    out += &format!("- **Registry:** {}\n", inline(&phrases::registry(review)));
    if !review.is_blocked() {
        out += &format!("- **Passing modes:** {}\n", inline(&phrases::passing_modes(review)));
    }
    out += &format!("\n{findings}");
    if let Some(diff) = diff.filter(|diff| !diff.changes.is_empty()) {
        let rows = diff.changes.iter().map(|change| row(&cells(change)));
        out += &folded("What changed", &(header(&TITLES) + &within(room, wording, rows, "change")));
    }
    out
}

pub(super) fn of_many(reviews: &[Review], findings: &str, room: usize, wording: Wording) -> String {
    let news = reviews.iter().filter(|review| phrases::is_news(review));
    let mut news: Vec<(&Review, Option<Diff>)> =
        news.map(|review| (review, review.diff().map(|diff| diff.for_people()))).collect();
    if news.is_empty() {
        return findings.into();
    }
    news.sort_by_key(|(review, _)| !review.is_blocked());
    let repeated = phrases::repeated_names(reviews);
    let rows = news.iter().map(|(review, diff)| {
        subject_row(review, &phrases::status(review, &repeated), diff.as_ref())
    });
    let titles = ["Subject", "Verdict", "Checked as", "Changes", "Deploy", "Registry"];
    let mut out = format!(
        "#### Subjects\n\n{}{}\n",
        header(&titles),
        within(room - room / 4, wording, rows, "subject")
    );

    // A change to a shared type is met once in each subject that uses the type.
    let mut reached = IndexMap::<_, (&Change, IndexSet<&str, RandomState>), RandomState>::default();
    let mut shared_files = IndexMap::<&str, IndexSet<&str, RandomState>, RandomState>::default();
    for (review, diff) in &news {
        for change in diff.iter().flat_map(Diff::changes) {
            let place = change.location().map(ToString::to_string);
            let entry = reached.entry((place, &change.message, change.impact, &change.breaks));
            entry.or_insert_with(|| (change, IndexSet::default())).1.insert(review.subject.name());
            let file = change.new_location.as_ref().map(|location| location.file());
            if let Some(file) = file.filter(|file| *file != review.subject.source().name()) {
                shared_files.entry(file).or_default().insert(review.subject.name());
            }
        }
    }
    if !shared_files.is_empty() {
        let lines = shared_files.iter().map(|(file, subjects)| {
            format!("- The change in {} reaches {}.\n", code(file), subject_list(subjects))
        });
        out += &format!("#### Shared types\n\n{}\n", within(room / 4, wording, lines, "file"));
    }
    out += findings;
    if !reached.is_empty() {
        let rows = reached.values().map(|(change, subjects)| {
            row(&[&[inline(&names(subjects))][..], &cells(change)].concat())
        });
        out += &folded(
            "What changed",
            &(header(&[&["Subjects"][..], &TITLES].concat())
                + &within(room, wording, rows, "change")),
        );
    }
    out
}

fn subject_row(review: &Review, status: &str, diff: Option<&Diff>) -> String {
    let is_registered = matches!(review.status, SubjectStatus::New | SubjectStatus::Changed);
    row(&[
        code(review.subject.name()),
        review.verdict().as_str().into(),
        inline(status),
        diff.map(summary).unwrap_or_default(),
        diff.map_or("", |diff| phrases::deployment_in_short(diff.deployment())).into(),
        if is_registered { inline(&phrases::registry(review)) } else { String::new() },
    ])
}

fn subject_list(subjects: &IndexSet<&str, RandomState>) -> String {
    let more = subjects.len().saturating_sub(SUBJECTS_NAMED);
    let named = subjects.iter().take(SUBJECTS_NAMED).map(|subject| code(subject));
    list(named.chain((more > 0).then(|| count(more, "more subject"))), "and")
}

/// The one change in full, or else how many there are and where.
fn summary(diff: &Diff) -> String {
    match &diff.changes[..] {
        [] => phrases::change_counts(diff),
        [only] => format!("{}: {}", code(&only.path), inline(&only.message)),
        all => {
            let paths: IndexSet<&str, RandomState> =
                all.iter().map(|change| &*change.path).collect();
            inline(&format!("{}; at {}", phrases::change_counts(diff), names(paths)))
        }
    }
}
