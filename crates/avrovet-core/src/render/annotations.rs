//! Findings as GitHub and GitLab show them beside the lines of a change.

use foldhash::HashMap;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{json, phrases};
use crate::finding::{Finding, Key, Severity, rules};
use crate::review::Report;
use crate::source::printable;

pub(super) fn github(report: &Report) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(&printable(text)).replace(':', "%3A").replace(',', "%2C");
    let mut out = String::new();
    for finding in &report.findings {
        let command = match finding.severity {
            Severity::Critical | Severity::High => "error",
            Severity::Medium => "warning",
            Severity::Low | Severity::Info => "notice",
        };
        let lines = match finding.location.positions() {
            // Columns are taken only on a single line.
            Some((start, end)) if start.line == end.line => {
                format!(",line={},col={},endColumn={}", start.line, start.column, end.column)
            }
            Some((start, end)) => format!(",line={},endLine={}", start.line, end.line),
            None => String::new(),
        };
        let file = property(repository_path(finding));
        let title = property(&format!("avrovet {} ({})", finding.rule.id(), finding.severity));
        out += &format!(
            "::{command} file={file}{lines},title={title}::{}\n",
            data(&phrases::plain(finding, report.reviews.len() > 1, report.wording))
        );
    }
    for refusal in report.reviews.iter().filter_map(phrases::refusal) {
        out += &format!("::warning title=avrovet::{}\n", data(&printable(&refusal)));
    }
    for note in phrases::all_notes(report) {
        out += &format!("note: {}\n", printable(&note));
    }
    let summary = format!(
        "avrovet: {}: {}; {}",
        phrases::headline(report),
        phrases::scope(report),
        phrases::counts(report)
    );
    out + &printable(&summary) + "\n"
}

pub(super) fn gitlab(report: &Report) -> String {
    let issues = report.findings.iter().zip(fingerprints(report)).map(|(finding, fingerprint)| {
        let severity = match finding.severity {
            Severity::Critical => "blocker",
            Severity::High => "critical",
            Severity::Medium => "major",
            Severity::Low => "minor",
            Severity::Info => "info",
        };
        json!({
            "description": phrases::plain(finding, report.reviews.len() > 1, report.wording).replace('\n', ". "),
            "check_name": finding.rule.id(),
            "fingerprint": fingerprint,
            "severity": severity,
            // A line is required. The first stands for a whole file.
            "location": {"path": repository_path(finding), "lines": {"begin": finding.location.line().unwrap_or(1)}},
        })
    });
    // The format has no headline, so a warning that belongs there is an issue of its own.
    let refusals = report.reviews.iter().filter_map(|review| {
    Some(json!({
        "description": printable(&phrases::refusal(review)?),
        "check_name": rules::REGISTRY_REFUSES.id(),
        "fingerprint": Key::new(&rules::REGISTRY_REFUSES, None, &[review.subject.name()]),
        "severity": "major",
        "location": {"path": review.subject.source().name().trim_start_matches("./"), "lines": {"begin": 1}},
    }))
});
    json::pretty(&refusals.chain(issues).collect::<Vec<_>>())
}

pub(super) fn repository_path(finding: &Finding) -> &str {
    finding.location.file().trim_start_matches("./")
}

/// One for each listed finding. It is unique, and stays the same when lines move.
pub(super) fn fingerprints(report: &Report) -> impl Iterator<Item = String> {
    let mut seen: HashMap<String, usize> = HashMap::default();
    report.findings.iter().map(move |finding| {
        let identity =
            json!([finding.rule.id(), finding.direction, repository_path(finding), finding.path])
                .to_string();
        let repeats = seen.entry(identity.clone()).and_modify(|repeats| *repeats += 1).or_default();
        hex::encode(&Sha256::digest(format!("{identity}{repeats}"))[..16])
    })
}
