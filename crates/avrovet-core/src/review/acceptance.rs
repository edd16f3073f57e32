//! Breaks that a team knows of and wants.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::finding::{Direction, Finding, Observed, Rule};
use crate::source::{Source, Span};

const ASK_REASON: &str = "\"Say why no consumer is harmed\"";
const UNAFFECTED: &str = "It affects none of ";

/// A decision to let one finding pass. It covers a finding that agrees with all that it names.
#[derive(Clone, Debug)]
pub struct Accepted {
    pub(super) subject: Option<String>,
    pub(super) rule: Option<&'static Rule>,
    pub(super) path: Option<String>,
    pub(super) key: Option<String>,
    direction: Option<Direction>,
    saying: String,
    max_records: Option<u64>,
    pub(super) reason: String,
    pub(super) span: Span,
}

impl Accepted {
    /// Covers the finding of this rule at this path, as a report names them.
    pub fn new(
        subject: impl Into<String>,
        rule: &'static Rule,
        path: impl Into<String>,
        reason: impl Into<String>,
    ) -> Self {
        Self { key: None, ..Self::by_key("", reason) }
            .on_subject(subject)
            .of_rule(rule)
            .at_path(path)
    }

    /// Covers the finding with this [key](Finding::key), on any subject.
    pub fn by_key(key: impl Into<String>, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self {
            // Entries that release 0.1 printed say so only in their reason.
            max_records: reason.starts_with(UNAFFECTED).then_some(0),
            subject: None,
            rule: None,
            path: None,
            key: Some(key.into()),
            direction: None,
            saying: String::new(),
            reason,
            span: Source::generated("accepted breaks", "").span(0..0),
        }
    }

    /// Covers only this subject.
    #[must_use]
    pub fn on_subject(self, subject: impl Into<String>) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    /// Covers only this rule.
    #[must_use]
    pub fn of_rule(self, rule: &'static Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// Covers only this path.
    #[must_use]
    pub fn at_path(self, path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// Covers only one direction.
    #[must_use]
    pub fn only(self, direction: Direction) -> Self {
        Self { direction: Some(direction), ..self }
    }

    /// Covers only a finding whose message has this text. A key does the same job better.
    #[must_use]
    pub fn saying(self, text: impl Into<String>) -> Self {
        Self { saying: text.into(), ..self }
    }

    /// Holds only while a scan finds no more affected records than this.
    #[must_use]
    pub fn up_to(self, records: u64) -> Self {
        Self { max_records: Some(records), ..self }
    }

    /// The bytes of a file in which it is written, for the finding that flags it as stale.
    #[must_use]
    pub fn written_at(self, file: &Source, bytes: Range<usize>) -> Self {
        Self { span: file.checked_span(bytes), ..self }
    }

    /// The subject that it is about. Empty if it is about any.
    pub fn subject(&self) -> &str {
        self.subject.as_deref().unwrap_or_default()
    }

    pub(super) fn covers(&self, subject: &str, finding: &Finding) -> bool {
        self.names(subject, finding) && finding.message.contains(&self.saying)
    }

    pub(super) fn allows(&self, records: u64) -> bool {
        self.max_records.is_none_or(|most| records <= most)
    }

    /// Whether it would cover the finding, were it not for the wording.
    pub(super) fn misquotes(&self, subject: &str, finding: &Finding) -> bool {
        self.names(subject, finding) && !self.covers(subject, finding)
    }

    fn names(&self, subject: &str, finding: &Finding) -> bool {
        self.rule.is_none_or(|rule| rule == finding.rule)
            && self.subject.as_ref().is_none_or(|own| own == subject)
            && self.path.as_ref().is_none_or(|path| *path == finding.path)
            && self.key.as_ref().is_none_or(|key| *key == finding.key())
            && self.direction.is_none_or(|direction| finding.direction == Some(direction))
    }
}

/// The `[[accept]]` entry that covers this finding. One in a shared type names no subject. It keeps
/// the reason of an entry that it replaces.
pub(super) fn entry_for(finding: &Finding, replaced: Option<&Accepted>) -> String {
    let subject = match &finding.subjects[..] {
        [only] => format!("subject = {}\n", toml_string(only)),
        _ => String::new(),
    };
    let (limit, reason) = match (replaced, finding.observed.as_deref()) {
        (Some(replaced), _) => (replaced.max_records, toml_string(&replaced.reason)),
        (None, Some(Observed { records: 0, is_partial: false, summary, .. })) => {
            (Some(0), format!("\"It affects {summary}\""))
        }
        (None, _) => (None, ASK_REASON.into()),
    };
    let limit = limit.map_or(String::new(), |records| format!("max_records = {records}\n"));
    format!(
        "[[accept]]\n{subject}rule = \"{}\"\npath = {}\nkey = \"{}\"\n{limit}reason = {reason}",
        finding.rule.id(),
        toml_string(&finding.path),
        finding.key
    )
}

/// The entries that cover these like findings. Several that need only a reason share one.
pub(crate) fn entries_for_all<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<String> {
    const KEYS_ON_A_LINE: usize = 6;
    let blockers = findings.filter(|finding| finding.accept.is_some());
    let (plain, others): (Vec<_>, Vec<_>) = blockers.partition(|finding| {
        finding.observed.is_none() && finding.accept == Some(entry_for(finding, None))
    });
    let own_entry = |finding: &&Finding| finding.accept.clone();
    if plain.len() < 3 {
        return plain.iter().chain(&others).filter_map(own_entry).collect();
    }
    let subject = match &plain[0].subjects[..] {
        [only] if plain.iter().all(|other| other.subjects == plain[0].subjects) => {
            format!("subject = {}\n", toml_string(only))
        }
        _ => String::new(),
    };
    let rule = Some(plain[0].rule).filter(|rule| plain.iter().all(|other| other.rule == *rule));
    let rule = rule.map_or(String::new(), |rule| format!("rule = \"{}\"\n", rule.id()));
    let keys: BTreeSet<String> =
        plain.iter().map(|finding| format!("\"{}\"", finding.key)).collect();
    let lines: Vec<String> =
        Vec::from_iter(keys).chunks(KEYS_ON_A_LINE).map(|keys| keys.join(", ")).collect();
    let shared = format!(
        "[[accept]]\n{subject}{rule}keys = [{}]\nreason = {ASK_REASON}",
        lines.join(",\n        ")
    );
    [shared].into_iter().chain(others.iter().filter_map(own_entry)).collect()
}

/// All but plain characters are escaped, so that the entry is mere text wherever it is shown.
fn toml_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match u32::from(character) {
            _ if character.is_alphanumeric() || " ._-:/".contains(character) => {
                quoted.push(character)
            }
            code @ ..=0xffff => quoted += &format!("\\u{code:04x}"),
            code => quoted += &format!("\\U{code:08x}"),
        }
    }
    quoted + "\""
}
