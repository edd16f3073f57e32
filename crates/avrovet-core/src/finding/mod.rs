//! The words in which all rules report.

mod coverage;
mod gap;
mod key;
mod location;
mod observed;
mod patch;
pub(crate) mod rules;
mod witness;
pub(crate) mod words;

use serde::Serialize;

pub use coverage::{Coverage, LeftOut, Reason};
pub(crate) use gap::Doubted;
pub use gap::{FaultyVersion, Gap};
pub(crate) use key::Key;
pub use location::Location;
pub use observed::{Observed, Place};
pub(crate) use patch::Doubt;
pub use patch::{Patch, Replacement, Safety};
pub use rules::Rule;
pub use witness::Witness;
pub use words::{Direction, Outcome, Reader, Severity};

use crate::hint::{Hint, HintedText};
use crate::source::Span;

/// One cause, where it is, and what to do about it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Finding {
    #[cfg_attr(test, ts(as = "String"))]
    pub(crate) rule: &'static Rule,
    #[cfg_attr(test, ts(as = "String"))]
    pub(crate) key: Key,
    pub(crate) severity: Severity,
    /// Whether it says that something could not be checked.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub(crate) gap: bool,
    pub(crate) direction: Option<Direction>,
    pub(crate) versions: Vec<String>,
    pub(crate) subjects: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(crate) readers: Option<Vec<Reader>>,
    #[cfg_attr(test, ts(as = "Vec<String>"))]
    pub(crate) consumers: Vec<Harmed>,
    pub(crate) path: String,
    pub(crate) location: Location,
    pub(crate) message: String,
    #[cfg_attr(test, ts(as = "String"))]
    pub(crate) action: HintedText,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(crate) witness: Option<Box<Witness>>,
    /// Why there is no witness, where one would be expected.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(crate) no_witness: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(crate) fix: Option<Box<Patch>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(crate) accepted: Option<Box<Acceptance>>,
    /// For a blocker, the entry of `avrovet.toml` that would accept it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(crate) accept: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(crate) origin: Option<Box<Origin>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(crate) observed: Option<Box<Observed>>,
    /// Whether it is accepted because a baseline has it.
    #[serde(skip)]
    pub(crate) is_in_baseline: bool,
    /// For either half of a field's rename, a text that the other half has too.
    #[serde(skip)]
    pub(crate) renamed_fields: Option<Box<str>>,
    /// Whether its rule is not about names, though its cause is a rename.
    #[serde(skip)]
    pub(crate) is_rename: bool,
    /// For a finding in a protocol's message, the end of its own message: who writes and who reads.
    #[serde(skip)]
    pub(crate) call_note: Option<Box<str>>,
}

impl Finding {
    pub(crate) fn new(
        rule: &'static Rule,
        key: Key,
        span: Span,
        path: String,
        advice: Advice,
    ) -> Self {
        Self {
            rule,
            key,
            accept: None,
            origin: None,
            observed: None,
            is_in_baseline: false,
            renamed_fields: None,
            is_rename: false,
            call_note: None,
            severity: rule.severity(),
            gap: rule.is_gap(),
            direction: None,
            versions: Vec::new(),
            subjects: Vec::new(),
            readers: None,
            consumers: Vec::new(),
            path,
            location: Location(span),
            message: advice.message,
            action: advice.action,
            witness: None,
            no_witness: None,
            fix: None,
            accepted: None,
        }
    }

    /// The rule that was broken.
    pub fn rule(&self) -> &'static Rule {
        self.rule
    }

    /// A short text that stands for its cause, and stays the same when lines move or wording changes.
    pub fn key(&self) -> String {
        self.key.to_string()
    }

    /// How much it matters here. Target, policy and history can move it from the rule's own.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Whether it says that something could not be checked. It then blocks, unless it is accepted.
    pub fn is_gap(&self) -> bool {
        self.gap
    }

    /// `None` for a finding about one schema.
    pub fn direction(&self) -> Option<Direction> {
        self.direction
    }

    /// The released versions that it concerns, oldest first.
    pub fn versions(&self) -> &[String] {
        &self.versions
    }

    /// The subjects that it concerns: several for a fault in a shared type.
    pub fn subjects(&self) -> &[String] {
        &self.subjects
    }

    /// Those of the policy's readers that it holds for. `None` unless it is about reading.
    pub fn readers(&self) -> Option<&[Reader]> {
        self.readers.as_deref()
    }

    /// The names of the declared consumers that it harms.
    pub fn consumers(&self) -> impl Iterator<Item = &str> {
        self.consumers.iter().map(|harmed| harmed.name.as_str())
    }

    /// Adds the readers and the declared consumers of another finding with the same cause.
    pub(crate) fn also_harms(&mut self, other: &Self) {
        if let Some((readers, others)) = self.readers.as_mut().zip(other.readers.as_ref()) {
            readers.extend(others);
            readers.sort_unstable();
            readers.dedup();
        }
        for harmed in &other.consumers {
            if !self.consumers.contains(harmed) {
                self.consumers.push(harmed.clone());
            }
        }
    }

    /// The names that lead to the place, such as `Customer.address.zip`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Where it is in the text.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// What is wrong, and for whom.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn action(&self) -> &str {
        &self.action
    }

    /// A datum that shows it.
    pub fn witness(&self) -> Option<&Witness> {
        self.witness.as_deref()
    }

    /// Edits that clear it.
    pub fn fix(&self) -> Option<&Patch> {
        self.fix.as_deref()
    }

    /// Why it has no witness, where one would be expected.
    pub fn no_witness(&self) -> Option<&str> {
        self.no_witness
    }

    /// The part of its action that depends on the front end.
    pub fn hint(&self) -> Option<Hint> {
        self.action.hints().next()
    }

    /// The team's decision to let it pass.
    pub fn accepted(&self) -> Option<&Acceptance> {
        self.accepted.as_deref()
    }

    /// In an audit, where in the history a break comes from.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_deref()
    }

    /// After a scan of stored data, how many records it affects. Only for a finding about old data.
    pub fn observed(&self) -> Option<&Observed> {
        self.observed.as_deref()
    }

    /// Its severity, had nobody accepted it.
    pub(crate) fn own_severity(&self) -> Severity {
        self.accepted.as_ref().map_or(self.severity, |accepted| accepted.severity)
    }

    pub(crate) fn accept_for(&mut self, reason: String) {
        self.accepted = Some(Box::new(Acceptance { reason, severity: self.severity }));
        self.severity = Severity::Info;
        self.fix = None;
    }

    pub(crate) fn withdraw_acceptance(&mut self) {
        self.severity = self.own_severity();
        self.accepted = None;
    }

    pub(crate) fn raise_to(&mut self, least: Severity) {
        let own =
            self.accepted.as_mut().map_or(&mut self.severity, |accepted| &mut accepted.severity);
        *own = least.max(*own);
    }

    /// For a blocker, the entry of `avrovet.toml` that would accept it.
    pub fn accept_entry(&self) -> Option<&str> {
        self.accept.as_deref()
    }
}

/// A declared consumer, as a finding names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Harmed {
    pub(crate) name: String,
    pub(crate) owner: Option<String>,
}

impl Serialize for Harmed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name)
    }
}

/// What any change to the schema of a key does.
pub(crate) const KEY_EFFECT: &str = "the registry gives this key's schema another id, which is part of every key's bytes: the same key goes to another partition, and compaction no longer matches it with its older records";

/// What is wrong, and what to do.
#[derive(Clone, Debug)]
pub(crate) struct Advice {
    pub(crate) message: String,
    pub(crate) action: HintedText,
    /// Where in the message its effect on consumers starts.
    effect_start: usize,
}

impl Advice {
    /// For a message that first says what changed, and then what that does to consumers.
    pub(crate) fn of_change(change: &str, effect: &str, action: String) -> Self {
        Self::after(format!("{change}: "), effect, action)
    }

    /// The same, where `change` ends in punctuation of its own.
    pub(crate) fn after(change: String, effect: &str, action: String) -> Self {
        Self { effect_start: change.len(), message: change + effect, action: action.into() }
    }

    /// The same change and action, with another effect.
    pub(crate) fn with_effect(mut self, effect: &str) -> Self {
        self.message.replace_range(self.effect_start.., effect);
        self
    }

    /// The message, for someone who already knows what changed.
    pub(crate) fn effect(&self) -> &str {
        &self.message[self.effect_start..]
    }
}

pub(crate) fn advice(message: impl Into<String>, action: impl Into<HintedText>) -> Advice {
    Advice { message: message.into(), action: action.into(), effect_start: 0 }
}

/// A team's decision to let a finding pass.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Acceptance {
    /// Why, in the team's words.
    pub reason: String,
    /// What the finding's severity would otherwise be.
    pub severity: Severity,
}

/// Where in a history a break comes from.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Origin {
    /// The version that brought it. `None` if that is not yet released.
    pub version: Option<String>,
    /// The day of that version, such as `2024-03-01`, if it is known.
    pub date: Option<String>,
    /// For a backward break, the oldest version from which on no data meets it. `None` if no
    /// released version is free of it.
    pub replays_from: Option<String>,
}
