//! For a terminal.

use anstyle::AnsiColor;

use super::snippet::{self, Palette};
use super::{audit, entries, likeness, phrases, rows, summary};
use crate::diff::{Change, Diff, Impact, Side, with_symbols_joined};
use crate::finding::Severity;
use crate::history::Log;
use crate::review::{Report, Review, Status};
use crate::source::printable;

/// Room for a change's impact.
const INDENT: usize = 10;
/// Room for the longest label of a summary.
const LABEL: usize = 12;
/// A longer report also starts with its verdict.
const SCREEN_LINES: usize = 30;

/// Lines of text from users, none of which a terminal acts on.
struct Lines {
    out: String,
    palette: Palette,
}

impl Lines {
    fn line(&mut self, text: &str) {
        self.out.extend([printable(text).trim_end(), "\n"]);
    }

    fn labelled(&mut self, color: Option<AnsiColor>, label: &str, width: usize, text: &str) {
        self.out += &self.palette.paint(color, label);
        self.line(&format!("{:pad$}{text}", "", pad = width.saturating_sub(label.len()).max(1)));
    }

    fn gap(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }
}

fn verdict_color(is_blocked: bool) -> Option<AnsiColor> {
    Some(if is_blocked { AnsiColor::Red } else { AnsiColor::Green })
}

pub(super) fn report(report: &Report, palette: Palette) -> String {
    let rows = rows::of(report);
    let is_quiet = report.listing.quiet;
    let mut lines = Lines { out: String::new(), palette };
    if report.is_audit() && !is_quiet {
        audit_table(report, &rows, &mut lines);
    }
    let names_subjects = report.reviews.len() > 1 && report.is_check();
    let is_listed = |row: &&rows::Row<'_>| {
        report.is_check() || report.listing.advisory || row.finding.own_severity() > Severity::Info
    };
    let entries = entries::of(rows.iter().filter(is_listed));
    for entry in &entries {
        let others = entry.others(names_subjects);
        lines.out += &snippet::row(entry.first(), others, names_subjects, palette, report.wording);
    }
    if !is_quiet {
        details(report, &mut lines);
    }
    accept_entries(&entries, &mut lines);
    if !is_quiet {
        for (label, text) in summary::of(report) {
            lines.labelled(None, label, LABEL, &text);
        }
    }
    let mut verdict = Lines { out: String::new(), palette };
    verdict.labelled(
        verdict_color(report.is_blocked()),
        &format!("{}:", printable(&phrases::headline(report))),
        0,
        &format!("{}; {}", phrases::scope(report), rows::counts(report, &rows)),
    );
    let is_long = lines.out.lines().nth(SCREEN_LINES).is_some();
    let opening = if is_long { format!("{}\n", verdict.out) } else { String::new() };
    opening + &lines.out + &verdict.out
}

fn accept_entries(entries: &[entries::Entry<'_, '_>], lines: &mut Lines) {
    let accepting: Vec<String> = entries.iter().flat_map(entries::Entry::accept_entries).collect();
    if !accepting.is_empty() {
        lines.line("If this is intended, add to avrovet.toml:");
        for line in accepting.iter().flat_map(|entry| entry.lines()) {
            lines.line(&format!("  {line}"));
        }
        lines.gap();
    }
}

fn audit_table(report: &Report, findings: &[rows::Row<'_>], lines: &mut Lines) {
    const WIDEST_COLUMN: usize = 90;
    let table = audit::table(report, findings);
    let titles = audit::TITLES.map(str::to_lowercase);
    let all = || std::iter::once(&titles).chain(table.iter().map(|(_, cells)| cells));
    let width = |column: usize| {
        all().map(|cells| cells[column].chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN)
    };
    let widths: Vec<usize> = (0..titles.len()).map(width).collect();
    for cells in all() {
        let padded: Vec<String> =
            cells.iter().zip(&widths).map(|(cell, width)| format!("{cell:<width$}")).collect();
        lines.line(&padded.join("  "));
    }
    lines.gap();
}

/// What was asked for beside the findings, and the notes.
fn details(report: &Report, lines: &mut Lines) {
    let has_many = report.reviews.len() > 1;
    let is_shown = |review: &&Review| !has_many || phrases::is_news(review);
    for review in report.reviews.iter().filter(|_| report.listing.areas).filter(is_shown) {
        lines.gap();
        if has_many {
            lines.line(&format!("`{}`:", review.subject.name()));
        }
        areas(review, lines);
    }
    for review in report.reviews.iter().filter(|_| report.listing.request).filter(is_shown) {
        let request = review.request();
        lines.gap();
        lines.line(&format!(
            "To ask the registry about `{}`, set SCHEMA_REGISTRY_URL and run:",
            review.subject.name()
        ));
        lines.out.extend([&request.command, "\n"]);
        lines.line(request.note);
    }
    lines.gap();
    for note in likeness::joined_notes(&phrases::all_notes(report)) {
        lines.labelled(None, "note:", 0, &note);
    }
    lines.gap();
}

fn areas(review: &Review, lines: &mut Lines) {
    for area in review.areas() {
        let color = match area.status {
            Status::Blocked => Some(AnsiColor::Red),
            Status::Review => Some(AnsiColor::Yellow),
            Status::Pass => Some(AnsiColor::Green),
            Status::Unchecked => None,
        };
        let action = if area.needs_action { &area.action } else { "" };
        lines.labelled(
            color,
            area.status.as_str(),
            11,
            &format!("{:<19}{} {action}", area.area, area.evidence),
        );
    }
}

pub(super) fn log(log: &Log, palette: Palette) -> String {
    let mut lines = Lines { out: String::new(), palette };
    for entry in &log.entries {
        let heading =
            ["version", &entry.version, entry.date.as_deref().unwrap_or_default()].join(" ");
        lines.labelled(
            None,
            &format!("{}:", printable(heading.trim_end())),
            0,
            &phrases::log_verdict(entry),
        );
        changes(&with_symbols_joined(&entry.changes), &mut lines);
        lines.gap();
    }
    for note in log.notes() {
        lines.labelled(None, "note:", 0, note);
    }
    lines.line(&phrases::log_scope(log));
    lines.out
}

fn changes(changes: &[Change], lines: &mut Lines) {
    for change in changes {
        let color = match change.impact {
            Impact::Breaking => AnsiColor::Red,
            Impact::Unsafe => AnsiColor::Magenta,
            Impact::Code => AnsiColor::Yellow,
            Impact::Safe => AnsiColor::Green,
        };
        let breaks = if change.breaks.is_empty() {
            String::new()
        } else {
            format!(", breaks {}", phrases::breaks(change))
        };
        let place = change.location().map_or(String::new(), |location| format!("  {location}"));
        lines.labelled(
            Some(color),
            change.impact.as_str(),
            INDENT,
            &format!("{}  [{}{breaks}]{place}", change.path, change.kind),
        );
        lines.line(&format!("{:INDENT$}{}", "", change.message));
        for effect in &change.effects {
            lines.line(&format!("{:INDENT$}- {effect}", ""));
        }
    }
}

pub(super) fn diff(diff: &Diff, palette: Palette) -> String {
    let mut lines = Lines { out: String::new(), palette };
    changes(diff.listed(), &mut lines);
    lines.gap();
    lines.line(&phrases::change_counts(diff));
    for (label, Side { file, fingerprints }) in [("old:", &diff.old), ("new:", &diff.new)] {
        let fingerprint = fingerprints.as_ref().map_or(String::new(), |fingerprints| {
            format!("CRC-64-AVRO {:016x}  ", fingerprints.crc64())
        });
        lines.labelled(None, label, INDENT, &format!("{fingerprint}{file}"));
    }
    if let Some(note) = diff.fingerprint_note() {
        lines.labelled(None, "note:", INDENT, note);
    }
    lines.labelled(None, "registry:", INDENT, &phrases::directions(diff));
    lines.labelled(None, "deploy:", INDENT, phrases::deployment(diff));
    lines.labelled(None, "holds for:", INDENT, &phrases::holds_for(diff));
    lines.out
}
