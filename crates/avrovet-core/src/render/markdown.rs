//! For a pull-request comment. Nothing from a schema becomes markup, a link or a mention.

use super::phrases;
use crate::diff::Diff;
use crate::finding::Finding;
use crate::hint::{Hint, Wording};
use crate::review::{Report, Review};
use crate::source::printable;
use crate::source::words::count;

/// GitHub takes no comment over 65,536 characters. This much goes to each of the two long parts.
const PART_BYTES: usize = 30_000;

pub(super) fn report(report: &Report) -> String {
    let has_many = report.reviews.len() > 1;
    let room = if report.listing.limit.is_some() { usize::MAX } else { PART_BYTES };
    let mut out = format!(
        "### avrovet: {}\n\n{}\n\n",
        inline(&phrases::headline(report)),
        inline(&format!("{}; {}.", phrases::scope(report), phrases::counts(report)))
    );
    if let ([only], true) = (&report.reviews[..], report.is_check()) {
        out += &format!(
            "- **Registry:** {}\n- **Passing modes:** {}\n\n",
            inline(&phrases::registry(only)),
            inline(&phrases::passing_modes(only))
        );
    }
    if !report.findings.is_empty() {
        let findings = report
            .findings
            .iter()
            .map(|found| finding(found, has_many && report.is_check(), report.wording));
        out += &format!("#### Findings\n\n{}\n", within(room, report.wording, findings, "finding"));
    }
    out += &match &report.reviews[..] {
        [only] => areas(only),
        reviews => subjects(reviews, room, report.wording),
    };
    for review in report
        .reviews
        .iter()
        .filter(|review| report.listing.request && (!has_many || phrases::is_news(review)))
    {
        let request = review.request();
        // No line of the call starts with a backtick, so none can close the fence.
        out += &format!(
            "#### Registry check for {}\n\n```sh\n{}\n```\n\n{}\n\n",
            code(review.subject.name()),
            request.command,
            request.note
        );
    }
    out.extend(
        phrases::all_notes(report)
            .iter()
            .take(20)
            .map(|note| format!("Note: {}\n\n", inline(note))),
    );
    out + if report.is_check() { phrases::EVIDENCE } else { phrases::NOT_AN_ID } + "\n"
}

/// As many items as fit, and then how many did not.
fn within(
    room: usize,
    wording: Wording,
    mut items: impl Iterator<Item = String>,
    noun: &str,
) -> String {
    let mut out = String::new();
    for item in items.by_ref() {
        if out.len() + item.len() > room {
            return out
                + &format!(
                    "\n{} left out, to fit a comment. {}\n",
                    count(1 + items.count(), &format!("more {noun}")),
                    Hint::SetLimit.worded(wording)
                );
        }
        out += &item;
    }
    out
}

fn finding(finding: &Finding, names_subjects: bool, wording: Wording) -> String {
    let place = if finding.path.is_empty() {
        String::new()
    } else {
        format!(" at {}", code(&finding.path))
    };
    let whereabouts =
        [code(&finding.location.to_string()), inline(&phrases::reach(finding))].join("; ");
    let mut out = format!(
        "- **{}** `{}`{place}: {}\n  - where: {}\n",
        finding.severity,
        finding.rule.id(),
        inline(&finding.message),
        whereabouts.trim_end_matches("; ")
    );
    let fix = finding.fix.as_ref().map(|patch| ("fix", phrases::fix(patch, wording)));
    for (label, text) in phrases::details(finding, names_subjects).into_iter().chain(fix) {
        out += &format!("  - {label}: {}\n", inline(&text));
    }
    if let Some(entry) = &finding.accept {
        // Each line starts with a key of ours, so none can close the fence.
        let indented = entry.replace('\n', "\n    ");
        out += &format!(
            "  - if this is intended, add to `avrovet.toml`:\n    ```toml\n    {indented}\n    ```\n"
        );
    }
    out
}

fn row(cells: &[String]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn header(titles: &[&str]) -> String {
    format!("| {} |\n{}|\n", titles.join(" | "), "|---".repeat(titles.len()))
}

fn areas(review: &Review) -> String {
    if review.checked.is_none() {
        return review.fingerprints().map_or(String::new(), |fingerprints| {
            format!("CRC-64-AVRO: `{:016x}`\n\n", fingerprints.crc64())
        });
    }
    let rows = review.areas().into_iter().map(|area| {
        row(&[
            area.area.into(),
            area.status.as_str().into(),
            inline(&area.evidence),
            inline(&area.action),
        ])
    });
    format!(
        "#### Review areas\n\n{}{}\n",
        header(&["Area", "Status", "Evidence", "Action"]),
        rows.collect::<String>()
    )
}

fn subjects(reviews: &[Review], room: usize, wording: Wording) -> String {
    let mut news: Vec<&Review> = reviews.iter().filter(|review| phrases::is_news(review)).collect();
    if news.is_empty() {
        return String::new();
    }
    news.sort_by_key(|review| !review.is_blocked());
    let rows = news.iter().map(|review| {
        row(&[
            code(review.subject.name()),
            review.verdict().as_str().into(),
            inline(&phrases::status(review)),
            inline(&phrases::registry(review)),
        ])
    });
    format!(
        "#### Subjects\n\n{}{}\n",
        header(&["Subject", "Verdict", "Checked as", "Registry"]),
        within(room, wording, rows, "subject")
    )
}

pub(super) fn diff(diff: &Diff) -> String {
    let side = |side: &crate::diff::Side| {
        code(&side.file)
            + &side.fingerprints.as_ref().map_or(String::new(), |fingerprints| {
                format!(", CRC-64-AVRO `{:016x}`", fingerprints.crc64())
            })
    };
    let mut out = format!(
        "### avrovet diff\n\n{}.\n\n- **Old:** {}\n- **New:** {}\n",
        inline(&phrases::change_counts(diff)),
        side(&diff.old),
        side(&diff.new)
    );
    out += &format!(
        "- **Registry:** {}\n- **Deploy:** {}\n",
        phrases::directions(diff),
        phrases::deployment(diff)
    );
    out.extend(diff.fingerprint_note().map(|note| format!("\n{note}\n")));
    if !diff.changes.is_empty() {
        let rows = diff.listed().iter().map(|change| {
            let said: Vec<String> = std::iter::once(&change.message)
                .chain(&change.effects)
                .map(|text| inline(text))
                .collect();
            row(&[
                change.impact.to_string(),
                phrases::breaks(change),
                code(&change.path),
                said.join("<br>"),
            ])
        });
        let room = if diff.listed == usize::MAX { 2 * PART_BYTES } else { usize::MAX };
        out += &format!(
            "\n{}{}",
            header(&["Impact", "Breaks", "Path", "Change"]),
            within(room, diff.wording, rows, "change")
        );
    }
    out
}

/// A message, whose names stand in backticks. A stray backtick only moves where code starts.
fn inline(text: &str) -> String {
    let mut out = String::new();
    for (position, part) in
        printable(text).split('`').enumerate().filter(|(_, part)| !part.is_empty())
    {
        let piece = if position % 2 == 1 { code(part) } else { prose(part) };
        if out.ends_with('`') && piece.starts_with('`') {
            out.push(' ');
        }
        out += &piece;
    }
    out
}

/// A pipe would end a table cell and a backtick the span, so both are left outside it.
fn code(text: &str) -> String {
    let text = printable(text);
    let span =
        |piece: &str| if piece.trim().is_empty() { piece.to_owned() } else { format!("`{piece}`") };
    let pieces = text.split_inclusive(['`', '|']).map(|piece| {
        match (piece.strip_suffix('`'), piece.strip_suffix('|')) {
            (Some(before), _) => span(before) + "&#96;",
            (_, Some(before)) => span(before) + "&#124;",
            _ => span(piece),
        }
    });
    pieces.collect()
}

fn prose(text: &str) -> String {
    let word = |word: &str| {
        // A forge makes links of these even where they are escaped.
        if word.contains(['@', '#'])
            || word.contains("://")
            || word.to_ascii_lowercase().contains("www.")
        {
            return code(word);
        }
        // Between letters, an underscore is no markup.
        let markup = if word
            .trim_end_matches([',', '.'])
            .split('_')
            .all(|part| !part.is_empty() && part.chars().all(char::is_alphanumeric))
        {
            ""
        } else {
            "\\*_[]<>&|~$!"
        };
        word.chars()
            .flat_map(|character| {
                markup.contains(character).then_some('\\').into_iter().chain([character])
            })
            .collect()
    };
    text.split(' ').map(word).collect::<Vec<String>>().join(" ")
}
