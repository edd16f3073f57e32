//! The table that an audit opens with.

use foldhash::HashMap;

use super::phrases;
use super::rows::Row;
use crate::finding::Severity;
use crate::history::Mode;
use crate::review::{Report, Review, SubjectStatus};
use crate::source::words::grouped;

pub(super) const TITLES: [&str; 6] =
    ["Subject", "Versions", "Mode", "Modes that hold", "Blockers", "Replays from"];

/// The subjects with blockers come first.
/// Blockers of one cause count once, as in `findings`.
pub(super) fn table<'a>(
    report: &'a Report,
    findings: &[Row<'_>],
) -> Vec<(&'a Review, [String; 6])> {
    let mut joined: HashMap<&str, Vec<Severity>> = HashMap::default();
    for finding in findings.iter().flat_map(|row| &row.same_cause) {
        for subject in &finding.subjects {
            joined.entry(subject).or_default().push(finding.severity);
        }
    }
    let blockers = |review: &Review| {
        let joined = joined.get(review.subject.name()).into_iter().flatten();
        review
            .blocker_count()
            .saturating_sub(joined.filter(|severity| **severity >= review.policy.fail_on).count())
    };
    let mut rows: Vec<_> = report
        .reviews
        .iter()
        .filter_map(|review| Some((review, cells(review, blockers(review))?)))
        .collect();
    rows.sort_by_key(|(review, _)| (!review.is_blocked(), review.subject.name()));
    rows
}

fn cells(review: &Review, blockers: usize) -> Option<[String; 6]> {
    let audit = review.audit()?;
    let name = review.subject.name().to_owned();
    let unknown = |why| Some([name.as_str(), "?", "?", why, "?", "?"].map(String::from));
    match review.status {
        SubjectStatus::Unread => return unknown("could not be read"),
        SubjectStatus::Unchecked => return unknown("not checked"),
        _ => {}
    }
    let oldest = review.checked.as_ref()?.history.versions.first().map(|version| &version.label);
    let replay = match &audit.replays_from {
        Some(version) if oldest.is_none_or(|oldest| oldest == version) => "the oldest".into(),
        Some(version) => version.clone(),
        None => "-".into(),
    };
    Some([
        name,
        grouped(audit.versions as u64),
        audit.configured_mode.map_or("?", Mode::as_str).into(),
        strongest_modes(review.passing_modes()),
        grouped(blockers as u64),
        replay,
    ])
}

/// Without those that follow from another in the list.
fn strongest_modes(modes: &[Mode]) -> String {
    let implies = |stronger: Mode, weaker: Mode| {
        stronger != weaker
            && (stronger.is_transitive() || !weaker.is_transitive())
            && weaker.directions().iter().all(|direction| stronger.directions().contains(direction))
    };
    let strongest = modes.iter().filter(|&&mode| !modes.iter().any(|&other| implies(other, mode)));
    let words: Vec<&str> = strongest.map(|mode| mode.as_str()).collect();
    if words.is_empty() { "none: it cannot be parsed".into() } else { words.join(", ") }
}

/// For each transitive mode, how many subjects could turn it on.
pub(super) fn readiness(report: &Report) -> String {
    let holding = |mode: &Mode| {
        let holds = |review: &&Review| review.passing_modes().contains(mode);
        format!("{mode} for {}", grouped(report.reviews.iter().filter(holds).count() as u64))
    };
    let modes: Vec<String> =
        Mode::ALL.iter().filter(|mode| mode.is_transitive()).map(holding).collect();
    format!("{}, of {}", modes.join(", "), phrases::subjects(report))
}
