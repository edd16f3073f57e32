//! The JSON that scripts and the page read. Keys may be added; none is removed or changes its meaning.

use serde::Serialize;

use super::phrases;
use crate::diff::{Change, Deployment, Diff, Side};
use crate::finding::{Direction, Finding, Severity};
use crate::review::{Answer, Area, Checked, Mode, Report, Request, Review, Standing, Status};
use crate::schema::{Fingerprints, Target};

const FORMAT_VERSION: u32 = 1;

pub(super) fn pretty(value: &impl Serialize) -> String {
    // Serialising fails only on a map whose keys are not text, and there is none.
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

#[derive(Serialize)]
struct ReportJson<'a> {
    format_version: u32,
    verdict: &'static str,
    headline: String,
    counts: Counts,
    subjects: Vec<SubjectJson<'a>>,
    findings: &'a [Finding],
    unlisted: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
}

#[derive(Serialize)]
struct Counts {
    critical: usize,
    high: usize,
    medium: usize,
    low: usize,
    info: usize,
}

#[derive(Serialize)]
struct SubjectJson<'a> {
    subject: &'a str,
    file: &'a str,
    verdict: &'static str,
    target: Target,
    fingerprints: Option<Fingerprints>,
    #[serde(flatten)]
    check: Option<CheckJson<'a>>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct CheckJson<'a> {
    mode: Mode,
    status: Standing,
    #[serde(skip_serializing_if = "Option::is_none")]
    moved_from: Option<&'a str>,
    registry: RegistryJson<'a>,
    passing_modes: &'a [Mode],
    areas: Vec<Area>,
    history: Vec<VersionJson<'a>>,
}

#[derive(Serialize)]
struct RegistryJson<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    #[serde(flatten)]
    request: Option<Request>,
}

#[derive(Serialize)]
struct VersionJson<'a> {
    version: &'a str,
    file: &'a str,
    backward: Status,
    forward: Status,
}

pub(super) fn report(report: &Report) -> String {
    let [info, low, medium, high, critical] =
        [Severity::Info, Severity::Low, Severity::Medium, Severity::High, Severity::Critical]
            .map(|severity| report.count(severity));
    pretty(&ReportJson {
        format_version: FORMAT_VERSION,
        verdict: phrases::verdict(report.is_check(), report.is_blocked()),
        headline: phrases::headline(report),
        counts: Counts { critical, high, medium, low, info },
        subjects: report
            .reviews
            .iter()
            .map(|review| subject(review, report.listing.request))
            .collect(),
        findings: &report.findings,
        unlisted: report.unlisted,
        note: report.is_check().then_some(phrases::EVIDENCE),
    })
}

fn subject(review: &Review, wants_request: bool) -> SubjectJson<'_> {
    SubjectJson {
        subject: review.subject.name(),
        file: review.subject.source().name(),
        verdict: phrases::review_verdict(review),
        target: review.policy.target,
        fingerprints: review.schema().map(|schema| schema.fingerprints()),
        check: review.checked.as_ref().map(|checked| check(review, checked, wants_request)),
        notes: phrases::notes(review),
    }
}

fn check<'a>(review: &'a Review, checked: &'a Checked, wants_request: bool) -> CheckJson<'a> {
    let statuses = review
        .by_version(checked, Direction::Backward)
        .into_iter()
        .zip(review.by_version(checked, Direction::Forward));
    let history =
        checked.history.versions.iter().zip(statuses).map(|(version, (backward, forward))| {
            VersionJson { version: &version.label, file: &version.file, backward, forward }
        });
    CheckJson {
        mode: review.policy.mode,
        status: review.standing,
        moved_from: review.moved_from.as_deref(),
        registry: RegistryJson {
            answer: &checked.answer,
            request: wants_request.then(|| review.request()),
        },
        passing_modes: &checked.answer.passing_modes,
        areas: review.areas(checked),
        history: history.collect(),
    }
}

#[derive(Serialize)]
struct DiffJson<'a> {
    format_version: u32,
    old: &'a Side,
    new: &'a Side,
    backward: bool,
    forward: bool,
    invalid: &'a [Finding],
    registry_note: String,
    deployment: Deployment,
    deployment_note: &'static str,
    fingerprint_note: Option<&'static str>,
    summary: String,
    changes: &'a [Change],
    unlisted: usize,
}

pub(super) fn diff(diff: &Diff) -> String {
    pretty(&DiffJson {
        format_version: FORMAT_VERSION,
        old: &diff.old,
        new: &diff.new,
        backward: diff.is_compatible(Direction::Backward),
        forward: diff.is_compatible(Direction::Forward),
        invalid: diff.invalid(),
        registry_note: phrases::directions(diff),
        deployment: diff.deployment(),
        deployment_note: phrases::deployment(diff),
        fingerprint_note: diff.fingerprint_note(),
        summary: phrases::change_counts(diff),
        changes: diff.listed(),
        unlisted: diff.changes.len() - diff.listed().len(),
    })
}
