//! For people, the findings of one cause are one row. A change of type, for example, can break both
//! directions. The formats for machines keep each finding apart.

use foldhash::HashMap;

use super::phrases;
use crate::finding::rules::Mark;
use crate::finding::{Finding, Patch, Severity};
use crate::review::Report;

pub(super) struct Row<'a> {
    /// The worst of them.
    pub(super) finding: &'a Finding,
    pub(super) same_cause: Vec<&'a Finding>,
}

impl<'a> Row<'a> {
    pub(super) fn of(finding: &'a Finding) -> Self {
        Self { finding, same_cause: Vec::new() }
    }

    /// Everything that follows the message, as labels and texts.
    pub(super) fn details(&self, names_subjects: bool) -> Vec<(&'static str, String)> {
        let mut details = phrases::details(self.finding, names_subjects);
        for other in &self.same_cause {
            let reach =
                [format!("{} `{}`", other.severity, other.rule.id()), phrases::reach(other)]
                    .join(", ");
            details.push(("also", format!("{} ({})", other.message, reach.trim_end_matches(", "))));
            details.extend(
                phrases::details(other, false)
                    .into_iter()
                    .filter(|detail| !details.contains(detail))
                    .collect::<Vec<_>>(),
            );
        }
        details
    }

    /// The first that has a fix.
    pub(super) fn fixable(&self) -> Option<&'a Patch> {
        self.findings().find_map(Finding::fix)
    }

    /// The entries of `avrovet.toml` that would accept all of it.
    pub(super) fn accept_entries(&self) -> Option<String> {
        let entries: Vec<&str> = self.findings().filter_map(Finding::accept_entry).collect();
        (!entries.is_empty()).then(|| entries.join("\n"))
    }

    pub(super) fn findings(&self) -> impl Iterator<Item = &'a Finding> + Clone {
        std::iter::once(self.finding).chain(self.same_cause.iter().copied())
    }
}

pub(super) fn of(report: &Report) -> Vec<Row<'_>> {
    let row = |positions: Vec<usize>| Row {
        finding: &report.findings[positions[0]],
        same_cause: positions[1..].iter().map(|&other| &report.findings[other]).collect(),
    };
    positions(report).into_iter().map(row).collect()
}

/// For each row, the positions of its findings.
pub(super) fn positions(report: &Report) -> Vec<Vec<usize>> {
    let mut rows: Vec<Vec<usize>> = Vec::new();
    let mut by_place: HashMap<_, Vec<usize>> = HashMap::default();
    for (position, finding) in report.findings.iter().enumerate() {
        let place = finding.renamed_fields.as_deref().unwrap_or(&finding.path);
        let neighbours =
            by_place.entry((&finding.subjects, finding.location.file(), place)).or_default();
        match neighbours
            .iter()
            .find(|&&row| have_one_cause(&report.findings[rows[row][0]], finding))
        {
            Some(&row) => rows[row].push(position),
            None => {
                neighbours.extend((finding.severity >= Severity::Medium).then_some(rows.len()));
                rows.push(vec![position]);
            }
        }
    }
    rows
}

/// For two findings at one place.
fn have_one_cause(first: &Finding, second: &Finding) -> bool {
    let is_about_default = |finding: &Finding| finding.rule.has(Mark::Defaults);
    second.severity >= Severity::Medium
        && match (first.direction, second.direction) {
            (Some(ours), Some(theirs)) if ours != theirs => {
                first.versions.last() == second.versions.last()
            }
            (Some(_), Some(_)) => first.rule == second.rule && first.versions != second.versions,
            _ => is_about_default(first) && is_about_default(second),
        }
}

/// `1 critical, 2 info`, with each row counted once.
pub(super) fn counts(report: &Report, rows: &[Row<'_>]) -> String {
    let joined = || rows.iter().flat_map(|row| &row.same_cause);
    // An audit meets every default that was ever used, and that number tells nobody anything.
    let hides_info = report.is_audit() && !report.listing.advisory;
    phrases::counted(|severity| match severity {
        Severity::Info if hides_info => 0,
        _ => {
            report.count(severity) - joined().filter(|finding| finding.severity == severity).count()
        }
    })
}
