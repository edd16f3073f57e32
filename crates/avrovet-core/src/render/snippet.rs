//! One finding with its source line, the way rustc shows an error.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::rows::Row;
use super::{entries, phrases};
use crate::finding::{Patch, Severity};
use crate::hint::Wording;
use crate::source::words::is_unprintable;
use crate::source::{Span, edit, printable};

/// Bytes shown on each side of a place, on a line that may be megabytes long.
const CONTEXT: usize = 70;
/// Bytes of a patch above which only its title is shown.
const PATCH_BYTES: usize = 2_000;

#[derive(Clone, Copy)]
pub(super) struct Palette(bool);

impl Palette {
    pub(super) const PLAIN: Self = Self(false);
    pub(super) const COLORED: Self = Self(true);

    pub(super) fn paint(self, color: Option<AnsiColor>, text: impl std::fmt::Display) -> String {
        let style =
            if self.0 { Style::new().bold().fg_color(color.map(Into::into)) } else { Style::new() };
        format!("{style}{text}{style:#}")
    }
}

/// `others` are the places of the findings that are like it.
pub(super) fn row(
    row: &Row<'_>,
    others: Option<String>,
    names_subjects: bool,
    palette: Palette,
    wording: Wording,
) -> String {
    let finding = row.finding;
    let level = match finding.severity {
        Severity::Critical | Severity::High => Level::ERROR,
        Severity::Medium => Level::WARNING,
        Severity::Low | Severity::Info => Level::INFO,
    };
    let title = level
        .with_name(finding.severity.as_str())
        .primary_title(printable(&finding.message))
        .id(finding.rule.id());
    let label = [finding.path.clone(), phrases::reach(finding)]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(": ");
    let label = printable(&label).into_owned();
    let file = printable(finding.location.file());
    let mut group = Group::with_title(title);
    let mut shown_column = 1;
    let is_advice = entries::is_advice(finding);
    group = match finding.location.0.in_file().zip(finding.location.line()) {
        _ if is_advice => group.element(Origin::path(format!(
            "{}  {label}",
            printable(&finding.location.to_string())
        ))),
        Some((span, number)) => {
            let (line, marked) = window(&span);
            shown_column += line[..marked.start].chars().count();
            group.element(
                Snippet::source(line)
                    .path(&*file)
                    .line_start(number)
                    .annotation(AnnotationKind::Primary.span(marked).label(label)),
            )
        }
        None => group
            .element(Origin::path(&*file))
            .elements((!label.is_empty()).then(|| Level::NOTE.with_name("at").message(label))),
    };
    let details = row
        .details(names_subjects)
        .into_iter()
        .map(|(label, text)| (label, printable(&text).into_owned()));
    let fix = row.fixable().map(|patch| {
        let title = phrases::fix(finding, patch, wording);
        ("fix", if is_advice { printable(&title).into() } else { patch_lines(patch, &title) })
    });
    let all = details.chain(fix).chain(others.map(|others| ("likewise", others)));
    group = group.elements(all.map(|(label, text)| Level::NOTE.with_name(label).message(text)));
    let renderer = if palette.0 { Renderer::styled() } else { Renderer::plain() };
    let rendered = renderer.term_width(4 * CONTEXT).render(&[group]) + "\n\n";
    // The renderer counts the column in what it is shown, which may be only a part of the line.
    let shown_place = format!("{file}:{}:{shown_column}\n", finding.location.line().unwrap_or(0));
    rendered.replacen(&shown_place, &format!("{}\n", printable(&finding.location.to_string())), 1)
}

/// The part of a line around `range`, as offsets.
fn surroundings(text: &str, range: &Range<usize>) -> Range<usize> {
    let before = text.floor_char_boundary(range.start.saturating_sub(CONTEXT));
    let after = text.ceil_char_boundary(range.end + CONTEXT);
    let start = text[before..range.start].rfind(['\n', '\r']).map_or(before, |at| before + at + 1);
    start..text[range.end..after].find(['\n', '\r']).map_or(after, |at| range.end + at)
}

fn ellipses(text: &str, shown: &Range<usize>) -> (&'static str, &'static str) {
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    let is_break = |character| matches!(character, '\n' | '\r');
    (
        mark(shown.start > 0 && !text[..shown.start].ends_with(is_break)),
        mark(shown.end < text.len() && !text[shown.end..].starts_with(is_break)),
    )
}

fn harmless(text: &str) -> String {
    text.chars()
        .map(|character| {
            if character == '\t' {
                ' '
            } else if is_unprintable(character) {
                '\u{fffd}'
            } else {
                character
            }
        })
        .collect()
}

/// The first line of a span, and the bytes of it to mark.
fn window(Span { source, range }: &Span) -> (String, Range<usize>) {
    let text = source.text();
    let end = text.floor_char_boundary(range.end.min(range.start + CONTEXT));
    let marked =
        range.start..text[range.start..end].find(['\n', '\r']).map_or(end, |at| range.start + at);
    let shown = surroundings(text, &marked);
    let (open, close) = ellipses(text, &shown);
    let before = format!("{open}{}", harmless(&text[shown.start..marked.start]));
    let inside = harmless(&text[marked.clone()]);
    (
        format!("{before}{inside}{}{close}", harmless(&text[marked.end..shown.end])),
        before.len()..before.len() + inside.len(),
    )
}

/// The title, then the lines that change.
fn patch_lines(patch: &Patch, title: &str) -> String {
    let title = printable(title).into_owned();
    let text = patch.source.text();
    let ranges = patch.edits.iter().map(|edit| &edit.range);
    let touched = ranges.clone().map(|range| range.start).min().unwrap_or(0)
        ..ranges.map(|range| range.end).max().unwrap_or(0);
    let shown = surroundings(text, &touched);
    let shifted = |edit: &edit::Edit| edit::Edit {
        range: edit.range.start - shown.start..edit.range.end - shown.start,
        text: edit.text.clone(),
    };
    let (open, close) = ellipses(text, &shown);
    let before = format!("{open}{}{close}\n", &text[shown.clone()]);
    let after = format!(
        "{open}{}{close}\n",
        edit::apply(&text[shown.clone()], &patch.edits.iter().map(shifted).collect::<Vec<_>>())
    );
    if before.len() + after.len() > PATCH_BYTES {
        return title;
    }
    let diff = similar::TextDiff::from_lines(&before, &after);
    let changed =
        diff.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal);
    changed.fold(title, |lines, change| {
        format!("{lines}\n{} {}", change.tag(), harmless(change.value().trim_end()))
    })
}
