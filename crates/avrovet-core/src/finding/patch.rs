//! Edits that clear a finding, and whether they can be made without a look.

use std::fmt;

use serde::Serialize;

use super::Location;
use super::words::vocabulary;
use crate::source::Source;
use crate::source::edit::Edit;

vocabulary! {
    /// Whether a fix can be applied without reading it.
    Safety, "safety" {
        /// It keeps the meaning of all data.
        Safe = "safe",
        /// It clears the finding, but is right only if avrovet has guessed what was meant.
        Guess = "guess",
    }
}

/// Edits that clear a finding. A report has one only if a second check agreed.
#[derive(Clone, Debug, Serialize)]
#[serde(into = "PatchJson")]
#[cfg_attr(test, derive(ts_rs::TS), ts(as = "PatchJson"))]
pub struct Patch {
    pub(crate) title: String,
    pub(crate) source: Source,
    pub(crate) edits: Vec<Edit>,
    pub(crate) doubt: Option<Doubt>,
    /// If the finding's action advises this edit, the action for when the edit brings a new blocker.
    pub(crate) otherwise: Option<String>,
}

/// One edit of a [`Patch`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Replacement {
    /// What is replaced. It is empty for an insertion.
    pub location: Location,
    /// What stands there afterwards.
    pub text: String,
}

/// Why a patch is a guess.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// An alias joins these two names, old and new, on weak evidence.
    MayBeAnother(String, String),
    /// A default fills a new field while the field at this path goes.
    HidesLoss(String),
    /// A logical type that was ignored starts to count.
    ChangesMeaning,
    /// A default in quotes could be text or another value.
    QuotedDefault,
    /// A branch passes another that can take the same values.
    ChangesBranch,
    /// The schema is that of a key, and may be released as it is.
    ChangesKey,
}

impl Patch {
    /// A safe one.
    pub(crate) fn new(title: impl Into<String>, source: &Source, edits: Vec<Edit>) -> Self {
        Self {
            title: title.into(),
            source: source.file().clone(),
            edits,
            doubt: None,
            otherwise: None,
        }
    }

    /// What it does, in one line.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Whether it can be applied without reading it.
    pub fn safety(&self) -> Safety {
        if self.doubt.is_some() { Safety::Guess } else { Safety::Safe }
    }

    /// Its edits, all located in the text as it is now. None overlaps another.
    pub fn edits(&self) -> Vec<Replacement> {
        let replacement = |edit: &Edit| Replacement {
            location: Location(self.source.span(edit.range.clone())),
            text: edit.text.clone(),
        };
        self.edits.iter().map(replacement).collect()
    }

    /// For a guess, what can go wrong.
    pub fn risk(&self) -> Option<String> {
        self.doubt.as_ref().map(Doubt::to_string)
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MayBeAnother(old, new) => write!(
                formatter,
                "if `{new}` is not `{old}` renamed, consumers take the one's values for the other's"
            ),
            Self::HidesLoss(path) => write!(
                formatter,
                "`{path}` goes in the same change; if this field replaces it, a default drops its values where an alias would keep them"
            ),
            Self::ChangesMeaning => formatter.write_str(
                "consumers have ignored it so far, so old data gets a new meaning, and a check against the released schema blocks the result",
            ),
            Self::ChangesKey => formatter.write_str("if this key's schema is released, any edit gives it a new id, which moves keys to other partitions"),
            Self::QuotedDefault => formatter.write_str("the default in quotes can be meant as text, or as the value without quotes"),
            Self::ChangesBranch => formatter.write_str("values of other versions may then land in another branch of the union"),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PatchJson {
    title: String,
    safety: Safety,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    risk: Option<String>,
    edits: Vec<Replacement>,
}

impl From<Patch> for PatchJson {
    fn from(patch: Patch) -> Self {
        Self {
            safety: patch.safety(),
            risk: patch.risk(),
            edits: patch.edits(),
            title: patch.title,
        }
    }
}
