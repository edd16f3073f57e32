//! For a terminal.

use anstyle::AnsiColor;

use super::phrases;
use super::snippet::{self, Palette};
use crate::diff::{Diff, Impact, Side};
use crate::review::{Report, Review, Status};
use crate::source::printable;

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
    let has_many = report.reviews.len() > 1;
    let mut lines = Lines {
        out: report
            .findings
            .iter()
            .map(|finding| {
                snippet::finding(finding, has_many && report.is_check(), palette, report.wording)
            })
            .collect(),
        palette,
    };
    match &report.reviews[..] {
        [only] => areas(only, &mut lines),
        reviews => subjects(reviews, &mut lines),
    }
    for review in report
        .reviews
        .iter()
        .filter(|review| report.listing.request && (!has_many || phrases::is_news(review)))
    {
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
    for note in phrases::all_notes(report).iter() {
        lines.labelled(None, "note:", 0, note);
    }
    let verdict = format!("{}:", printable(&phrases::headline(report)));
    lines.labelled(
        verdict_color(report.is_blocked()),
        &verdict,
        0,
        &format!("{}; {}", phrases::scope(report), phrases::counts(report)),
    );
    if let ([only], true) = (&report.reviews[..], report.is_check()) {
        lines.labelled(None, "registry:", 0, &phrases::registry(only));
        lines.labelled(None, "passing modes:", 0, &phrases::passing_modes(only));
        if let Some(file) = &only.moved_from {
            lines.labelled(None, "moved from:", 0, file);
        }
    }
    if report.is_check() {
        lines.line(phrases::EVIDENCE);
    }
    lines.out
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

fn subjects(reviews: &[Review], lines: &mut Lines) {
    let news = || reviews.iter().filter(|review| phrases::is_news(review));
    let width =
        news().map(|review| review.subject.name().chars().count()).max().unwrap_or(0).min(40);
    for review in news() {
        let registry = match review.status {
            crate::review::SubjectStatus::Removed | crate::review::SubjectStatus::Unchanged => {
                String::new()
            }
            _ => format!("; {}", phrases::registry(review)),
        };
        let text =
            format!("{:<width$}  {}{registry}", review.subject.name(), phrases::status(review));
        lines.labelled(verdict_color(review.is_blocked()), review.verdict().as_str(), 12, &text);
    }
}

pub(super) fn diff(diff: &Diff, palette: Palette) -> String {
    const INDENT: usize = 10;
    let mut lines = Lines { out: String::new(), palette };
    for change in diff.listed() {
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
    lines.out
}
