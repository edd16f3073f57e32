//! Findings about a team's settings: entries and patterns that match nothing.

use std::ops::Range;

use serde::Serialize;

use super::{Accepted, Review};
use crate::finding::{Finding, Key, Severity, advice, rules};
use crate::source::{Source, Span};

/// The settings that a report answers for. Start from [`Settings::default`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Each is flagged if it matches no finding.
    pub accepted: Vec<Accepted>,
    /// Each is flagged.
    pub unmatched: Vec<UnmatchedPattern>,
    /// Each is counted.
    pub skipped: Vec<SkippedSubject>,
}

/// A subject of a registry that an audit leaves out, since it is not Avro.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SkippedSubject {
    /// Its name.
    pub subject: String,
    /// As the registry calls it: `PROTOBUF` or `JSON`.
    pub schema_type: String,
}

impl SkippedSubject {
    /// From its two parts.
    pub fn new(subject: impl Into<String>, schema_type: impl Into<String>) -> Self {
        Self { subject: subject.into(), schema_type: schema_type.into() }
    }
}

/// A pattern of files that matches no schema.
#[derive(Clone, Debug)]
pub struct UnmatchedPattern {
    purpose: Purpose,
    pattern: String,
    span: Span,
}

#[derive(Clone, Copy, Debug)]
enum Purpose {
    Include,
    Exclude,
    Override,
    Versions,
}

impl UnmatchedPattern {
    /// One that chooses the files to check, written at these bytes of `file`.
    pub fn include(pattern: &str, file: &Source, bytes: Range<usize>) -> Self {
        Self { purpose: Purpose::Include, pattern: pattern.into(), span: file.checked_span(bytes) }
    }

    /// One that leaves files out.
    pub fn exclude(pattern: &str, file: &Source, bytes: Range<usize>) -> Self {
        Self { purpose: Purpose::Exclude, ..Self::include(pattern, file, bytes) }
    }

    /// One that gives files settings of their own.
    pub fn overriding(pattern: &str, file: &Source, bytes: Range<usize>) -> Self {
        Self { purpose: Purpose::Override, ..Self::include(pattern, file, bytes) }
    }

    /// One that makes files the versions of a subject.
    pub fn versions(pattern: &str, file: &Source, bytes: Range<usize>) -> Self {
        Self { purpose: Purpose::Versions, ..Self::include(pattern, file, bytes) }
    }

    fn finding(&self) -> Finding {
        let (setting, effect, severity) = match self.purpose {
            Purpose::Include => {
                ("include", "the files that it was meant for are not checked", Severity::Medium)
            }
            Purpose::Versions => (
                "versions",
                "the files that it was meant for are not compared with each other",
                Severity::Medium,
            ),
            Purpose::Exclude => ("exclude", "it leaves nothing out", Severity::Low),
            Purpose::Override => ("override", "its settings apply to nothing", Severity::Medium),
        };
        let advice = advice(
            format!("the `{setting}` pattern `{}` matches no schema, so {effect}", self.pattern),
            "Correct it or remove it. A pattern with a slash starts at the folder of this file.",
        );
        let key = Key::new(&rules::UNMATCHED_PATTERN, None, &[setting, &self.pattern]);
        Finding {
            severity,
            ..Finding::new(&rules::UNMATCHED_PATTERN, key, self.span.clone(), String::new(), advice)
        }
    }
}

impl Settings {
    /// With the severities that the first review's policy gives their rules.
    pub(super) fn findings(&self, reviews: &[Review]) -> Vec<Finding> {
        let Some(first) = reviews.first() else { return Vec::new() };
        let is_used = |accepted: &&Accepted| {
            let mut own = reviews.iter().filter(|review| {
                accepted.subject.as_ref().is_none_or(|name| name == review.subject.name())
            });
            own.any(|review| {
                review.findings().any(|finding| accepted.covers(review.subject.name(), finding))
            })
        };
        let stale = self.accepted.iter().filter(|accepted| !is_used(accepted)).map(stale);
        let mut findings: Vec<Finding> =
            stale.chain(self.unmatched.iter().map(UnmatchedPattern::finding)).collect();
        findings.extend(reviews.iter().flat_map(Review::mended));
        findings.retain(|finding| !first.policy.is_off(finding.rule));
        for finding in &mut findings {
            finding.severity = first.policy.severity_of(finding.rule).unwrap_or(finding.severity);
        }
        findings
    }
}

fn stale(accepted: &Accepted) -> Finding {
    let key = accepted.key.as_deref().unwrap_or_default();
    let what = accepted.rule.map_or(key, |rule| rule.id());
    let place = accepted
        .subject
        .as_ref()
        .map_or(String::new(), |subject| format!(" on the subject `{subject}`"));
    let advice = advice(
        format!("the accepted break `{what}`{place} matches no finding"),
        "Remove the entry, so that it cannot excuse a later change.",
    );
    let path = accepted.path.clone().unwrap_or_default();
    let own_key = Key::new(&rules::STALE_ACCEPTANCE, None, &[accepted.subject(), what, &path, key]);
    let mut finding =
        Finding::new(&rules::STALE_ACCEPTANCE, own_key, accepted.span.clone(), path, advice);
    finding.subjects.extend(accepted.subject.clone());
    finding
}
