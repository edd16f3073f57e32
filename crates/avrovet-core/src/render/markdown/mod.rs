//! For a pull-request comment. Nothing from a schema becomes markup, a link or a mention.

mod changes;
pub(super) mod escape;

use escape::{code, inline};

use super::rows::{self, Row};
use super::{audit, phrases};
use crate::diff::{Diff, with_symbols_joined};
use crate::hint::{Hint, Wording};
use crate::history::Log;
use crate::review::{Report, Review, Status};
use crate::source::words::count;

/// GitHub takes no comment over 65,536 characters. This much goes to each of the three long parts.
const PART_BYTES: usize = 19_000;

pub(super) fn report(report: &Report) -> String {
    let has_many = report.reviews.len() > 1;
    let room = if report.listing.limit.is_some() { usize::MAX } else { PART_BYTES };
    let rows = rows::of(report);
    let summary = format!("{}; {}.", phrases::scope(report), rows::counts(report, &rows));
    let mut out =
        format!("### avrovet: {}\n\n{}\n\n", inline(&phrases::headline(report)), inline(&summary));
    for area in report.reviews.iter().filter_map(Review::data_area) {
        out += &format!("Stored data: {}\n\n", inline(&area.evidence));
    }
    let mut findings = String::new();
    if !rows.is_empty() {
        let listed =
            rows.iter().map(|row| finding(row, has_many && report.is_check(), report.wording));
        findings =
            format!("#### Findings\n\n{}\n", within(room, report.wording, listed, "finding"));
    }
    findings.insert_str(0, &harmed_consumers(report, room / 4));
    if report.listing.quiet {
        return out + &findings;
    }
    findings.extend(
        super::plan::advice(report).map(|advice| format!("Plan: {}.\n\n", inline(&advice))),
    );
    out += &match &report.reviews[..] {
        _ if report.is_audit() => audit_table(report, &rows, room) + &findings,
        [only] if only.checked.is_none() => findings + &fingerprint(only),
        [only] => {
            changes::of_one(only, &findings, room, report.wording)
                + &folded("Review areas", &areas(only))
        }
        reviews => changes::of_many(reviews, &findings, room, report.wording),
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
    if report.is_check() {
        out.trim_end().to_owned() + "\n"
    } else {
        out + phrases::NOT_AN_ID + "\n"
    }
}

/// Empty unless a declared consumer is harmed, or not checked.
fn harmed_consumers(report: &Report, room: usize) -> String {
    let all = report
        .reviews
        .iter()
        .flat_map(|review| review.consumers().into_iter().map(move |own| (review, own)));
    let rows =
        all.filter(|(_, consumer)| consumer.status != Status::Pass).map(|(review, consumer)| {
            let owner = consumer.owner.as_deref().map(code).unwrap_or_default();
            row(&[
                code(&consumer.name),
                owner,
                code(review.subject.name()),
                consumer.status.to_string(),
            ])
        });
    match within(room, report.wording, rows, "consumer") {
        none if none.is_empty() => none,
        rows => format!(
            "#### Consumers\n\n{}{rows}\n",
            header(&["Consumer", "Owner", "Subject", "Status"])
        ),
    }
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

fn finding(row: &Row<'_>, names_subjects: bool, wording: Wording) -> String {
    let finding = row.finding;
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
    let fix = row.fixable().map(|patch| ("fix", phrases::fix(finding, patch, wording)));
    for (label, text) in row.details(names_subjects).into_iter().chain(fix) {
        out += &format!("  - {label}: {}\n", inline(&text));
    }
    if let Some(entry) = row.accept_entries() {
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

/// `title` is ours, and never a user's text.
fn folded(title: &str, body: &str) -> String {
    format!("<details><summary>{title}</summary>\n\n{body}\n</details>\n\n")
}

fn fingerprint(review: &Review) -> String {
    review.fingerprints().map_or(String::new(), |fingerprints| {
        format!("CRC-64-AVRO: `{:016x}`\n\n", fingerprints.crc64())
    })
}

fn audit_table(report: &Report, findings: &[Row<'_>], room: usize) -> String {
    let rows = audit::table(report, findings).into_iter().map(|(_, [subject, others @ ..])| {
        row(&[code(&subject)]
            .into_iter()
            .chain(others.iter().map(|cell| inline(cell)))
            .collect::<Vec<_>>())
    });
    let table = header(&audit::TITLES) + &within(room, report.wording, rows, "subject");
    format!("{table}\nModes that hold: {}.\n\n", audit::readiness(report))
}

fn areas(review: &Review) -> String {
    let rows = review.areas().into_iter().map(|area| {
        row(&[
            area.area.into(),
            area.status.as_str().into(),
            inline(&area.evidence),
            inline(&area.action),
        ])
    });
    header(&["Area", "Status", "Evidence", "Action"]) + &rows.collect::<String>()
}

pub(super) fn log(log: &Log) -> String {
    let mut out = format!("### avrovet log\n\n{}.\n\n", inline(&phrases::log_scope(log)));
    for entry in &log.entries {
        let date = entry.date.as_ref().map_or(String::new(), |date| format!(", {}", inline(date)));
        out += &format!(
            "#### Version {}{date}\n\n{}.\n\n",
            code(&entry.version),
            phrases::log_verdict(entry)
        );
        if !entry.changes.is_empty() {
            out += &header(&changes::TITLES);
            out.extend(
                with_symbols_joined(&entry.changes)
                    .iter()
                    .map(|change| row(&changes::cells(change))),
            );
            out.push('\n');
        }
    }
    out.extend(log.notes().iter().map(|note| format!("Note: {}\n\n", inline(note))));
    out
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
        "- **Registry:** {}\n- **Deploy:** {}\n- **Holds for:** {}\n",
        phrases::directions(diff),
        phrases::deployment(diff),
        phrases::holds_for(diff)
    );
    out.extend(diff.fingerprint_note().map(|note| format!("\n{note}\n")));
    if !diff.changes.is_empty() {
        let rows = diff.listed().iter().map(|change| row(&changes::cells(change)));
        let room = if diff.listed == usize::MAX { 3 * PART_BYTES } else { usize::MAX };
        out += &format!(
            "\n{}{}",
            header(&changes::TITLES),
            within(room, diff.wording, rows, "change")
        );
    }
    out
}
