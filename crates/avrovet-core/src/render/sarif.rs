//! SARIF 2.1.0.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::annotations::{fingerprints, repository_path};
use super::{json, phrases};
use crate::finding::{Finding, Location, Rule, Severity};
use crate::review::Report;

const URI_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');

pub(super) fn report(report: &Report) -> String {
    let rules: Vec<&Rule> = Rule::all()
        .filter(|rule| report.findings.iter().any(|finding| finding.rule == *rule))
        .collect();
    let results = report.findings.iter().zip(fingerprints(report)).map(|(finding, fingerprint)| {
        let mut result = json!({
            "ruleId": finding.rule.id(),
            "ruleIndex": rules.iter().position(|rule| *rule == finding.rule),
            "level": level(finding.severity),
            "message": {"text": message(&phrases::plain(finding, report.reviews.len() > 1, report.wording))},
            "locations": [location(finding)],
            "partialFingerprints": {"avrovet/v1": fingerprint},
            "properties": {"key": finding.key, "severity": finding.severity, "direction": finding.direction, "versions": finding.versions, "subjects": finding.subjects},
        });
        if let Some(accepted) = &finding.accepted {
            result["suppressions"] = json!([{"kind": "external", "status": "accepted", "justification": accepted.reason}]);
        }
        if let Some(patch) = &finding.fix {
            let replacements = patch.edits.iter().map(|edit| json!({"deletedRegion": region(&Location(patch.source.span(edit.range.clone()))), "insertedContent": {"text": edit.text}}));
            let change = json!({"artifactLocation": artifact(finding), "replacements": replacements.collect::<Vec<_>>()});
            result["fixes"] = json!([{"description": {"text": message(&phrases::fix(finding, patch, report.wording))}, "artifactChanges": [change], "properties": {"safety": patch.safety()}}]);
        }
        result
    });
    let driver = json!({"name": "avrovet", "version": env!("CARGO_PKG_VERSION"), "rules": rules.iter().map(|found| rule(found)).collect::<Vec<_>>()});
    let refusals = report.reviews.iter().filter_map(phrases::refusal);
    let notification =
        |level: &str, text: String| json!({"level": level, "message": {"text": message(&text)}});
    let notes = phrases::all_notes(report).into_iter().map(|text| notification("note", text));
    let notifications: Vec<Value> =
        refusals.map(|text| notification("warning", text)).chain(notes).collect();
    let mut run = json!({"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results.collect::<Vec<_>>()});
    if !notifications.is_empty() || report.is_incomplete() {
        run["invocations"] = json!([{"executionSuccessful": !report.is_incomplete(), "toolExecutionNotifications": notifications}]);
    }
    json::pretty(&json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }))
}

fn rule(rule: &Rule) -> Value {
    let help = message(&rule.explanation());
    json!({
        "id": rule.id(),
        "shortDescription": {"text": message(rule.summary())},
        "fullDescription": {"text": message(&format!("{} {}", rule.summary(), rule.text()))},
        "help": {"text": help, "markdown": help},
        "defaultConfiguration": {"level": level(rule.severity())},
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical | Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low | Severity::Info => "note",
    }
}

/// In a SARIF message, braces mark a placeholder and `[text](target)` a link.
fn message(text: &str) -> String {
    let text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
    } else {
        text
    }
}

fn artifact(finding: &Finding) -> Value {
    let path = repository_path(finding);
    let (scheme, path) = match path.split_once(":/") {
        Some((drive, rest)) if drive.len() == 1 => (format!("file:///{drive}:/"), rest),
        _ => (if path.starts_with('/') { "file://" } else { "" }.into(), path),
    };
    json!({"uri": format!("{scheme}{}", utf8_percent_encode(path, URI_PATH))})
}

fn region(location: &Location) -> Option<Value> {
    let (start, end) = location.positions()?;
    Some(
        json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column}),
    )
}

fn location(finding: &Finding) -> Value {
    let mut location = json!({"physicalLocation": {"artifactLocation": artifact(finding)}, "logicalLocations": [{"fullyQualifiedName": finding.path}]});
    if let Some(region) = region(&finding.location) {
        location["physicalLocation"]["region"] = region;
    }
    location
}
