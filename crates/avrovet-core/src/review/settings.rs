//! Findings that are about no subject: settings that match nothing, and files that were not seen.

use std::ops::Range;

use serde::Serialize;

use super::{Accepted, Consumer, Policy, Review, acceptance};
use crate::finding::{Doubted, Finding, Gap, Key, LeftOut, Severity, advice, rules};
use crate::source::{Source, Span};

/// What a report answers for beside its reviews. Start from [`Surroundings::default`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Surroundings {
    /// One for each settings file that governs a subject.
    pub settings: Vec<Settings>,
    /// The files and subjects that have no review, for a reason.
    pub left_out: Vec<LeftOut>,
    /// Those that have none, and should.
    pub gaps: Vec<Gap>,
    /// Each is counted, and left out.
    pub skipped: Vec<SkippedSubject>,
}

/// One file of settings.
#[derive(Clone, Debug)]
pub struct Settings {
    /// That of its top level.
    pub policy: Policy,
    /// Each is flagged if it matches no finding.
    pub accepted: Vec<Accepted>,
    /// Each is flagged.
    pub unmatched: Vec<UnmatchedPattern>,
    /// Those whose subject does not exist, each with the name or the glob that it gives. Each is a gap.
    pub stray_consumers: Vec<(Consumer, String)>,
}

/// A finding that is about no subject.
pub(super) struct Loose {
    pub(super) finding: Finding,
    pub(super) is_blocker: bool,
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
    Subject,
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

    /// The name of a type that is to be a subject.
    pub fn subject(name: &str, file: &Source, bytes: Range<usize>) -> Self {
        Self { purpose: Purpose::Subject, ..Self::include(name, file, bytes) }
    }

    fn finding(&self, is_check: bool) -> Finding {
        let gap = is_check && matches!(self.purpose, Purpose::Versions);
        let (setting, effect, severity) = match self.purpose {
            Purpose::Include => {
                ("include", "the files that it was meant for are not checked", Severity::Medium)
            }
            Purpose::Versions => (
                "versions",
                "the files that it was meant for are not compared with each other",
                if gap { Severity::High } else { Severity::Medium },
            ),
            Purpose::Subject => ("subjects", "it makes no type a subject", Severity::Medium),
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
            gap,
            ..Finding::new(&rules::UNMATCHED_PATTERN, key, self.span.clone(), String::new(), advice)
        }
    }
}

impl Surroundings {
    pub(super) fn findings(&self, reviews: &[Review]) -> Vec<Loose> {
        let is_check = reviews.iter().any(|review| review.checked.is_some());
        let usual = Policy::default();
        let no_subject = || Doubted {
            span: Source::generated("", "").span(0..0),
            path: String::new(),
            text: String::new(),
        };
        let mut found: Vec<(&Policy, Finding)> =
            self.gaps.iter().map(|gap| (&usual, gap.finding("", no_subject))).collect();
        for Settings { policy, unmatched, stray_consumers, .. } in &self.settings {
            for (consumer, subject) in stray_consumers {
                let why = format!("no subject is called `{subject}`");
                found.push((policy, consumer.gap(&why, subject, || no_subject().span)));
            }
            found.extend(unmatched.iter().map(|pattern| (policy, pattern.finding(is_check))));
        }
        let mut stale = Vec::new();
        for Settings { policy, accepted, .. } in &self.settings {
            let is_for_a_gap = |accepted: &&Accepted| {
                found.iter().any(|(_, finding)| finding.gap && accepted.covers("", finding))
            };
            let others = accepted.iter().filter(|accepted| !is_for_a_gap(accepted));
            stale.extend(
                others.filter_map(|accepted| Some((policy, staleness(accepted, reviews)?))),
            );
        }
        let all = stale.into_iter().chain(found).chain(Review::mended(reviews));
        all.filter(|(policy, finding)| finding.gap || !policy.is_off(finding.rule))
            .map(|(policy, finding)| self.weigh(policy, finding))
            .collect()
    }

    fn weigh(&self, policy: &Policy, mut finding: Finding) -> Loose {
        let mut accepted = self.settings.iter().flat_map(|settings| &settings.policy.accepted);
        if !finding.gap {
            finding.severity = policy.severity_of(finding.rule).unwrap_or(finding.severity);
        } else if let Some(accepted) = accepted.find(|accepted| accepted.covers("", &finding)) {
            finding.accept_for(accepted.reason.clone());
        } else {
            finding.accept = Some(acceptance::entry_for(&finding, None));
        }
        Loose { is_blocker: policy.is_blocker(&finding), finding }
    }
}

/// `None` if it is in use.
fn staleness(accepted: &Accepted, reviews: &[Review]) -> Option<Finding> {
    let own = || {
        let reviews = reviews.iter().filter(|review| {
            accepted.subject.as_ref().is_none_or(|name| name == review.subject.name())
        });
        reviews.flat_map(|review| {
            review.findings().map(move |finding| (review.subject.name(), finding))
        })
    };
    if own().any(|(subject, finding)| accepted.covers(subject, finding)) {
        return None;
    }
    let is_misquoted = own().any(|(subject, finding)| {
        finding.accepted.is_none() && accepted.misquotes(subject, finding)
    });
    let key = accepted.key.as_deref().unwrap_or_default();
    let what = accepted.rule.map_or(key, |rule| rule.id());
    let place = accepted
        .subject
        .as_ref()
        .map_or(String::new(), |subject| format!(" on the subject `{subject}`"));
    let advice = if is_misquoted {
        advice(
            format!(
                "the accepted break `{what}`{place} has a `message` that its finding does not have"
            ),
            "If it is still the same break, replace the entry with the one that the finding prints. Its `key` does not depend on the wording.",
        )
    } else {
        advice(
            format!("the accepted break `{what}`{place} matches no finding"),
            "Remove the entry, so that it cannot excuse a later change.",
        )
    };
    let path = accepted.path.clone().unwrap_or_default();
    let own_key = Key::new(&rules::STALE_ACCEPTANCE, None, &[accepted.subject(), what, &path, key]);
    let mut finding =
        Finding::new(&rules::STALE_ACCEPTANCE, own_key, accepted.span.clone(), path, advice);
    finding.subjects.extend(accepted.subject.clone());
    Some(finding)
}
