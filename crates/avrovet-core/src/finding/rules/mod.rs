//! Every rule: one id and one text, for `explain`, the page, SARIF and the manual.

mod consumers;
mod gaps;
mod history;
mod house;
mod reading;
mod resolution;
mod schema;

pub(crate) use consumers::*;
pub(crate) use gaps::*;
pub(crate) use history::*;
pub(crate) use house::*;
pub(crate) use reading::*;
pub(crate) use resolution::*;
pub(crate) use schema::*;

use super::{Reader, Severity};
use crate::error::Error;
use crate::hint::{Hint, hinted};
use crate::source::words::nearest;

/// One kind of finding.
#[derive(Debug)]
pub struct Rule {
    id: &'static str,
    severity: Severity,
    marks: &'static [Mark],
    summary: &'static str,
    text: &'static str,
    example: Example,
}

/// What the rest of the code may ask about a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// It predicts a refusal, or a read that throws or gives a wrong value, and so cannot be off.
    Harm,
    /// It belongs to the review area "names and aliases".
    Names,
    /// It belongs to the review area "logical types".
    LogicalTypes,
    /// It belongs to the review area "registry".
    Registry,
    /// It is about a field's default, so two of its kind at one place have one cause.
    Defaults,
    /// Only this reader, or one built on it, reports it.
    Only(Reader),
}

/// Inputs that break a rule, and the same fixed. Tests run them.
///
/// Each is the list of fields of a record `shop.Order`, unless it starts with `{"type"`.
#[derive(Debug)]
enum Example {
    None,
    Schema { bad: &'static str, good: &'static str },
    Change { old: &'static str, bad: &'static str, good: &'static str },
}

/// Declares rules, and a list of them, so that none can be left out of the manual.
macro_rules! rules {
    ($list:ident: $($name:ident = $id:literal, $severity:ident $([$($mark:expr),+])?, $summary:literal, $text:literal, $example:expr;)+) => {
        $(pub(crate) static $name: super::Rule = super::Rule {
            id: $id,
            severity: crate::finding::Severity::$severity,
            marks: &[$($($mark),+)?],
            summary: $summary,
            text: $text,
            example: $example,
        };)+
        pub(super) static $list: &[&super::Rule] = &[$(&$name),+];
    };
}
use rules;

impl Rule {
    /// All rules, in the manual's order.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        [
            SCHEMA_RULES,
            RESOLUTION_RULES,
            READING_RULES,
            CONSUMER_RULES,
            HISTORY_RULES,
            GAP_RULES,
            HOUSE_RULES,
        ]
        .into_iter()
        .flatten()
        .copied()
    }

    /// The rule with this id.
    ///
    /// # Errors
    /// If there is none. The message suggests a near one.
    pub fn find(id: &str) -> Result<&'static Self, Error> {
        Self::all().find(|rule| rule.id == id).ok_or_else(|| {
            let near = nearest(id, Self::all().map(Self::id))
                .or_else(|| Self::all().map(Self::id).find(|known| known.contains(id)));
            let hint = near.map_or(String::new(), |near| format!("did you mean `{near}`? "));
            Error::usage(hinted(format!("there is no rule `{id}`; {hint}"), Hint::ListRules))
        })
    }

    /// The id, such as `missing-default`. It never changes its meaning.
    pub fn id(&self) -> &'static str {
        self.id
    }

    /// The severity under the default target and policies.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Whether a team may turn it off. One that predicts a refusal, or a read that throws or gives
    /// a wrong value, always reports.
    pub fn can_be_off(&self) -> bool {
        self.severity < Severity::Critical && !self.has(Mark::Harm) && !self.is_gap()
    }

    pub(crate) fn has(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    pub(crate) fn is_gap(&self) -> bool {
        GAP_RULES.contains(&self)
    }

    /// The rule in one sentence.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// Why it matters, and what to do.
    pub(crate) fn text(&self) -> &'static str {
        self.text
    }

    /// Why it matters, what to do, and an example, as Markdown.
    pub fn explanation(&self) -> String {
        let labelled = match self.example {
            Example::None => vec![],
            Example::Schema { bad, good } => vec![("Reported", bad), ("Fixed", good)],
            Example::Change { old, bad, good } => {
                vec![("Released", old), ("Reported", bad), ("Fixed", good)]
            }
        };
        let examples: String =
            labelled.iter().map(|(label, json)| format!("// {label}\n{json}\n")).collect();
        match examples.as_str() {
            "" => format!("{}\n", self.text),
            _ => format!("{}\n\n```jsonc\n{examples}```\n", self.text),
        }
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Rule {}

impl std::hash::Hash for Rule {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl serde::Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id)
    }
}

#[cfg(test)]
mod tests;
