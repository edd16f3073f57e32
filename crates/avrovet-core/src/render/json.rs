//! The JSON that scripts and the page read. Keys may be added; none is removed or changes its meaning.
//!
//! Each value comes from a public method, so a Rust program can read all that a script can.

use serde::Serialize;

use crate::diff::{Change, Deployment, Diff, Side};
use crate::finding::{Coverage, Direction, Finding, Place, Reader, Severity};
use crate::history::{Log, LogEntry, Mode};
use crate::review::{
    Answer, Area, Audit, ConsumerStatus, Listing, RegistryRequest, Report, Review, SkippedSubject,
    SubjectStatus, Verdict, VersionStatus,
};
use crate::scan::{Damage, Tally, Writer};
use crate::schema::{Fingerprints, Target};
use crate::source::words::names;

pub(super) const FORMAT_VERSION: u32 = 1;

pub(super) fn pretty(value: &impl Serialize) -> String {
    // Serialising fails only on a map whose keys are not text, and there is none.
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Report"))]
pub(super) struct ReportJson<'a> {
    format_version: u32,
    verdict: Verdict,
    headline: String,
    counts: Counts,
    coverage: Coverage,
    subjects: Vec<SubjectJson<'a>>,
    findings: &'a [Finding],
    unlisted: usize,
    unchecked_fixes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    note: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    skipped: Option<&'a [SkippedSubject]>,
    /// As for any job that could not be done.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(skip))]
    error: Option<serde_json::Value>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Counts {
    critical: usize,
    high: usize,
    medium: usize,
    low: usize,
    info: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Subject"))]
pub(super) struct SubjectJson<'a> {
    subject: &'a str,
    file: &'a str,
    verdict: Verdict,
    target: Target,
    readers: Vec<Reader>,
    consumers: Vec<ConsumerStatus>,
    fingerprints: Option<Fingerprints>,
    #[cfg_attr(test, ts(skip))]
    #[serde(flatten)]
    check: Option<CheckJson<'a>>,
    notes: Vec<&'a str>,
}

/// The keys that a subject has only in a check.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SubjectCheck"))]
pub(super) struct CheckJson<'a> {
    mode: Mode,
    status: SubjectStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    moved_from: Option<&'a str>,
    registry: RegistryJson<'a>,
    passing_modes: &'a [Mode],
    areas: Vec<Area>,
    history: Vec<VersionStatus>,
    changes: Vec<Change>,
    unlisted_changes: usize,
    deployment: Option<Deployment>,
    blockers: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    audit: Option<&'a Audit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    data: Option<DataJson<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "StoredData"))]
pub(super) struct DataJson<'a> {
    #[cfg_attr(test, ts(type = "number"))]
    records: u64,
    #[cfg_attr(test, ts(type = "number"))]
    unreadable: u64,
    #[cfg_attr(test, ts(type = "number"))]
    misread: u64,
    #[cfg_attr(test, ts(type = "number"))]
    undecodable: u64,
    #[cfg_attr(test, ts(type = "number"))]
    tombstones: u64,
    writers: Vec<WriterJson<'a>>,
    damage: &'a [Damage],
    covered: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Writer"))]
pub(super) struct WriterJson<'a> {
    fingerprint: &'a str,
    #[cfg_attr(test, ts(type = "number | string | null"))]
    id: serde_json::Value,
    #[cfg_attr(test, ts(type = "number"))]
    records: u64,
    first: &'a Place,
}

fn data<'a>(tally: &'a Tally) -> DataJson<'a> {
    let writer = |writer: &'a Writer| WriterJson {
        fingerprint: &writer.fingerprint,
        id: writer.number().map_or_else(|| writer.id.clone().into(), Into::into),
        records: writer.records,
        first: &writer.first,
    };
    DataJson {
        records: tally.records(),
        unreadable: tally.unreadable(),
        misread: tally.misread(),
        undecodable: tally.undecodable(),
        tombstones: tally.tombstones(),
        writers: tally.writers().into_iter().map(writer).collect(),
        damage: tally.damage(),
        covered: tally.covered(),
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "RegistryAnswer"))]
pub(super) struct RegistryJson<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    /// Whether the registry may have versions or settings that were not seen.
    in_doubt: bool,
    #[cfg_attr(test, ts(skip))]
    #[serde(flatten)]
    request: Option<RegistryRequest>,
}

pub(super) fn report(report: &Report) -> String {
    let subjects = report.reviews().iter().map(|review| subject(review, &report.listing));
    let unread =
        report.reviews().iter().filter(|review| review.status() == Some(SubjectStatus::Unread));
    let error = report.is_incomplete().then(|| {
        let message =
            format!("could not read {}", names(unread.map(|review| review.subject().name())));
        serde_json::json!({"kind": "unread", "message": message})
    });
    pretty(&ReportJson {
        format_version: FORMAT_VERSION,
        verdict: report.verdict(),
        headline: report.headline(),
        counts: Counts {
            critical: report.count(Severity::Critical),
            high: report.count(Severity::High),
            medium: report.count(Severity::Medium),
            low: report.count(Severity::Low),
            info: report.count(Severity::Info),
        },
        coverage: report.coverage(),
        subjects: subjects.collect(),
        findings: report.findings(),
        unlisted: report.unlisted(),
        unchecked_fixes: report.unchecked_fixes(),
        note: report.note(),
        skipped: report.is_audit().then(|| report.skipped()),
        error,
    })
}

fn subject<'a>(review: &'a Review, listing: &Listing) -> SubjectJson<'a> {
    SubjectJson {
        subject: review.subject().name(),
        file: review.subject().source().name(),
        verdict: review.verdict(),
        target: review.policy().target,
        readers: review.readers(),
        consumers: review.consumers(),
        fingerprints: review.fingerprints(),
        check: check(review, listing),
        notes: review.notes(),
    }
}

fn check<'a>(review: &'a Review, listing: &Listing) -> Option<CheckJson<'a>> {
    let answer = review.registry()?;
    let diff = review.diff_in_outline().map(|diff| diff.limit(listing.limit.unwrap_or(usize::MAX)));
    let is_unchanged = review.status() == Some(SubjectStatus::Unchanged);
    Some(CheckJson {
        mode: review.policy().mode,
        status: review.status()?,
        moved_from: review.moved_from(),
        registry: RegistryJson {
            answer,
            in_doubt: review.is_registry_in_doubt(),
            request: listing.request.then(|| review.request()),
        },
        passing_modes: review.passing_modes(),
        areas: review.areas(),
        history: review.history(),
        changes: diff.as_ref().map_or(Vec::new(), |diff| diff.listed().to_vec()),
        unlisted_changes: diff.as_ref().map_or(0, Diff::unlisted),
        deployment: diff
            .as_ref()
            .map(Diff::deployment)
            .or(is_unchanged.then_some(Deployment::Either)),
        blockers: review.blocker_count(),
        audit: review.audit(),
        data: review.data().map(data),
    })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "DiffReport"))]
pub(super) struct DiffJson<'a> {
    format_version: u32,
    old: &'a Side,
    new: &'a Side,
    backward: bool,
    forward: bool,
    invalid: &'a [Finding],
    registry_note: String,
    deployment: Deployment,
    deployment_note: &'static str,
    holds_for: Vec<Reader>,
    holds_for_note: String,
    fingerprint_note: Option<&'static str>,
    summary: String,
    changes: &'a [Change],
    unlisted: usize,
}

pub(super) fn diff(diff: &Diff) -> String {
    let (old, new) = diff.sides();
    pretty(&DiffJson {
        format_version: FORMAT_VERSION,
        old,
        new,
        backward: diff.is_compatible(Direction::Backward),
        forward: diff.is_compatible(Direction::Forward),
        invalid: diff.invalid(),
        registry_note: diff.registry_note(),
        deployment: diff.deployment(),
        deployment_note: diff.deployment_note(),
        holds_for: diff.holds_for(),
        holds_for_note: diff.holds_for_note(),
        fingerprint_note: diff.fingerprint_note(),
        summary: diff.summary(),
        changes: diff.listed(),
        unlisted: diff.unlisted(),
    })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LogReport"))]
pub(super) struct LogJson<'a> {
    format_version: u32,
    subject: &'a str,
    path: Option<&'a str>,
    summary: String,
    versions: &'a [LogEntry],
    notes: Vec<&'a str>,
}

pub(super) fn log(log: &Log) -> String {
    pretty(&LogJson {
        format_version: FORMAT_VERSION,
        subject: &log.subject,
        path: log.path.as_deref(),
        summary: super::phrases::log_scope(log),
        versions: log.entries(),
        notes: log.notes(),
    })
}
