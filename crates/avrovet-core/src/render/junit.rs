//! JUnit XML: each subject is a test case, which fails if it is blocked. So is each blocker that is about none.

use foldhash::HashMap;
use quick_xml::escape::escape;

use super::phrases;
use crate::finding::Finding;
use crate::hint::Wording;
use crate::review::{Report, Review};
use crate::source::printable;

pub(super) fn report(report: &Report) -> String {
    let mut by_subject: HashMap<&str, Vec<&Finding>> = HashMap::default();
    for finding in &report.findings {
        for subject in &finding.subjects {
            by_subject.entry(subject).or_default().push(finding);
        }
    }
    let cases: String = report
        .reviews
        .iter()
        .map(|review| {
            case(
                review,
                by_subject.get(review.subject.name()).map_or(&[], Vec::as_slice),
                report.wording,
            )
        })
        .chain(report.loose_blockers.iter().map(|finding| loose_case(finding, report.wording)))
        .collect();
    let loose = report.loose_blockers.len();
    let failures = report.reviews.iter().filter(|review| review.is_blocked()).count() + loose;
    let counts = format!(
        r#"name="avrovet" tests="{}" failures="{failures}" errors="0""#,
        report.reviews.len() + loose
    );
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite {counts} skipped=\"0\">\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn attribute(text: &str) -> String {
    escape(printable(text)).into_owned()
}

fn entry(finding: &Finding, wording: Wording) -> String {
    format!(
        "{}[{}] {}\n{}\n",
        finding.severity,
        finding.rule.id(),
        printable(&finding.location.to_string()),
        phrases::plain(finding, false, wording)
    )
}

fn failure(worst: &Finding, escaped: &str) -> String {
    format!(
        "<failure type=\"{}\" message=\"{}\">{escaped}</failure>",
        worst.rule.id(),
        attribute(&worst.message)
    )
}

fn element(name: &str, file: &str, body: &str) -> String {
    format!(
        "    <testcase name=\"{}\" classname=\"{}\">{body}</testcase>\n",
        attribute(name),
        attribute(file)
    )
}

fn loose_case(finding: &Finding, wording: Wording) -> String {
    element(
        finding.rule.id(),
        finding.location.file(),
        &failure(finding, &escape(entry(finding, wording))),
    )
}

fn case(review: &Review, findings: &[&Finding], wording: Wording) -> String {
    let refusal = phrases::refusal(review).map(|refusal| format!("{}\n", printable(&refusal)));
    let notes = review.notes().into_iter().map(|note| format!("note: {}\n", printable(note)));
    let entries: Vec<String> = refusal
        .into_iter()
        .chain(findings.iter().map(|finding| entry(finding, wording)))
        .chain(notes)
        .collect();
    let text = escape(entries.join("\n"));
    let worst = review
        .findings()
        .filter(|finding| review.is_blocker(finding))
        .min_by_key(|finding| std::cmp::Reverse(finding.severity));
    let body = match worst {
        Some(worst) => failure(worst, &text),
        None if text.is_empty() => String::new(),
        None => format!("<system-out>{text}</system-out>"),
    };
    element(review.subject.name(), review.subject.source().name(), &body)
}
