//! From a schema, its history and a policy to one report.

mod acceptance;
mod areas;
mod audit;
mod baseline;
mod causes;
mod consumer;
mod consumer_list;
mod consumers;
mod counts;
mod doubts;
mod evidence;
mod faults;
mod fixes;
mod judging;
mod known_breaks;
mod messages;
mod objections;
mod origin;
mod policy;
mod registry;
mod relatives;
mod report;
mod request;
mod results;
mod settings;
mod stored_data;
mod stories;
mod subject_findings;
mod terms;
mod used_fields;
mod versions;

pub use acceptance::Accepted;
pub(crate) use acceptance::entries_for_all;
pub use areas::{Area, Status, VersionStatus};
pub use audit::Audit;
pub use baseline::Baseline;
pub use consumer::Consumer;
pub use consumer_list::ConsumerList;
pub use consumers::ConsumerStatus;
pub use fixes::Fix;
pub use policy::{Listing, LogicalPolicy, Policy, Witnesses};
pub use registry::{Answer, ServerAnswer};
pub use report::Report;
pub use request::RegistryRequest;
pub use results::Verdict;
pub use settings::{Settings, SkippedSubject, Surroundings, UnmatchedPattern};

use std::sync::Arc;

use crate::comparison::Comparison;
use crate::data::RecordPart;
use crate::declarations::Declared;
use crate::error::Result;
use crate::finding::words::vocabulary;
use crate::finding::{Finding, Severity};
use crate::hint::HintedText;
use crate::history::{Held, History, Mode};
use crate::schema::matching::renames::Kinship;
use crate::schema::{Schema, SharedTypes};
use crate::source::Source;
use evidence::Evidence;

/// A proposed schema, and the name that it is registered under.
///
/// ```
/// use avrovet_core::{History, Listing, Policy, Report, Schema, Source, Subject};
///
/// let decimal = |scale| format!(r#"{{"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": {scale}}}"#);
/// let mut history = History::new();
/// history.push("1", Schema::parse(&Source::new("v1.avsc", decimal(2)))?);
///
/// let subject = Subject::new("price-value", Source::new("price.avsc", decimal(4)));
/// let review = subject.check(&history, &Policy::default())?;
/// assert_eq!(review.registry_accepts(), Some(true));
/// assert!(review.is_blocked());
///
/// let report = Report::new(vec![review], &Listing::default());
/// assert_eq!(report.findings()[0].witness().unwrap().summary(), "19.99 is read as 0.1999");
/// # Ok::<(), avrovet_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Subject {
    name: String,
    declared: Declared,
}

/// What was found about one subject. A [`Report`] lists and renders it.
pub struct Review {
    pub(crate) subject: Subject,
    pub(crate) policy: Policy,
    pub(crate) status: SubjectStatus,
    /// `None` for a validation.
    pub(crate) checked: Option<Checked>,
    pub(crate) moved_from: Option<String>,
    /// Whether its file is that of a released version, which no fix may edit.
    is_released: bool,
    /// `None` if it cannot be parsed, or was settled without a check.
    schema: Option<Held>,
    /// Its comparisons with the newest version that a diff can use again.
    with_newest: Vec<Arc<Comparison>>,
    drafts: Vec<Draft>,
    notes: Vec<HintedText>,
    shared_doubts: doubts::SharedDoubts,
    pub(crate) audit: Option<Audit>,
    data: Option<stored_data::StoredData>,
    kinship: Kinship,
    /// One for each of the policy's consumers, once they are judged.
    readings: Vec<consumers::Reading>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// The schema is proposed.
    Check,
    /// The schema is taken as it stands.
    Audit,
}

vocabulary! {
    /// How a subject stands to its history.
    SubjectStatus, "status of a subject" {
        /// It has no released version.
        New = "new",
        /// It differs from its newest version.
        Changed = "changed",
        /// It is identical to its newest version.
        Unchanged = "unchanged",
        /// It is released, and its schema is no longer there.
        Removed = "removed",
        /// An audit could not read it.
        Unread = "unread",
        /// It may have released versions, and none was seen.
        Unchecked = "unchecked",
    }
}

pub(crate) struct Checked {
    pub(crate) history: History,
    pub(crate) answer: Answer,
}

impl Checked {
    /// Whether the registry may have versions or settings that were not seen.
    pub(crate) fn is_in_doubt(&self) -> bool {
        self.history.is_from_data || !self.history.gaps.is_empty()
    }

    /// What the registry does with the proposal.
    pub(crate) fn registry_verb(&self) -> &'static str {
        match (self.answer.accepts, self.is_in_doubt()) {
            (true, true) => "may accept",
            (true, false) => "accepts",
            (false, _) => "refuses",
        }
    }
}

/// A finding before it is known to be listed: without a witness, and with its fix unchecked.
struct Draft {
    finding: Finding,
    evidence: Option<Evidence>,
    /// No team can accept a schema that cannot be parsed.
    is_acceptable: bool,
}

impl Subject {
    /// A subject whose schema needs no other file.
    pub fn new(name: impl Into<String>, source: Source) -> Self {
        Self::of(name, Declared::of_json(source))
    }

    /// A subject for one schema of a file in any syntax.
    pub fn of(name: impl Into<String>, declared: Declared) -> Self {
        Self { name: name.into(), declared }
    }

    /// Its schema, as a part of its file.
    pub fn declared(&self) -> &Declared {
        &self.declared
    }

    /// Takes the names that its file does not define from `shared`.
    #[must_use]
    pub fn with_shared(self, shared: &SharedTypes) -> Self {
        Self { declared: self.declared.with_shared(shared), ..self }
    }

    /// The subject's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The proposed text.
    pub fn source(&self) -> &Source {
        self.declared.declarations().file()
    }

    /// Parses it leniently, as [`Schema::parse_with`] does.
    ///
    /// # Errors
    /// If no parser would accept it, or if it is past a limit.
    pub fn schema(&self) -> Result<Schema> {
        self.declared.schema()
    }

    /// Whether it is the key or the value of a Kafka record, by its name or else by its file's.
    pub fn part(&self) -> RecordPart {
        self.schema().map_or(RecordPart::Value, |schema| self.part_with(&schema))
    }

    fn part_with(&self, schema: &Schema) -> RecordPart {
        let by_file = if schema.is_named_as_key() { RecordPart::Key } else { RecordPart::Value };
        RecordPart::of_subject(&self.name).unwrap_or(by_file)
    }
}

impl Review {
    /// What was reviewed.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// Whether a finding reaches the policy's `fail_on`.
    pub fn is_blocked(&self) -> bool {
        self.findings().any(|finding| self.is_blocker(finding))
    }

    /// How many findings it holds, of any severity.
    pub fn finding_count(&self) -> usize {
        self.drafts.len()
    }

    /// Whether registering would succeed. `None` for a validation.
    pub fn registry_accepts(&self) -> Option<bool> {
        self.checked.as_ref().map(|checked| checked.answer.accepts)
    }

    /// Says that data was written with its file as it stands. It then gets no fix.
    pub fn mark_released(&mut self) {
        self.is_released = true;
    }

    /// Says that the released file had another path.
    pub fn set_moved_from(&mut self, file: impl Into<String>) {
        self.moved_from = Some(file.into());
    }

    /// Adds a remark about where the schema or its types came from, for the report.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(HintedText::from(note.into()));
    }

    pub(crate) fn schema(&self) -> Option<Schema> {
        match (&self.schema, self.status) {
            (Some(held), _) => held.glance().ok(),
            (None, SubjectStatus::New | SubjectStatus::Unchecked) => None,
            (None, _) => self.subject.declared.unparsed().schema().ok(),
        }
    }

    /// A schema has its own copy of each type that it borrows, so a chain of files would take memory
    /// by the square of its length.
    fn let_go_of_borrowed_types(&mut self) {
        if self.schema.is_some() && self.schema().is_some_and(|schema| !schema.is_self_contained())
        {
            self.let_go();
        }
    }

    /// Keeps only the texts of its schemas. The few that a report needs are parsed again.
    fn let_go(&mut self) {
        if let Some(Held::Parsed(schema)) = &self.schema {
            self.schema = Some(Held::deferred(schema.recipe()));
        }
        self.with_newest.clear();
        for version in self.checked.iter().flat_map(|checked| checked.history.versions.iter()) {
            version.held.let_go();
        }
    }

    pub(crate) fn findings(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.drafts.iter().map(|draft| &draft.finding)
    }

    pub(crate) fn is_blocker(&self, finding: &Finding) -> bool {
        self.policy.is_blocker(finding)
    }

    /// Applies the team's own severities, down to `floor`, and its accepted breaks.
    fn add(&mut self, mut finding: Finding, floor: Severity, evidence: Option<Evidence>) {
        if self.policy.is_off(finding.rule)
            && floor == Severity::Info
            && finding.severity < Severity::Critical
        {
            return;
        }
        let is_acceptable = floor < Severity::Critical;
        if let Some(chosen) = self.policy.severity_of(finding.rule).filter(|_| !finding.gap) {
            finding.severity = chosen.max(floor.min(finding.severity));
        }
        let accepted = self
            .policy
            .accepted
            .iter()
            .find(|accepted| accepted.covers(&self.subject.name, &finding));
        if let Some(accepted) = accepted.filter(|_| is_acceptable) {
            finding.accept_for(accepted.reason.clone());
        }
        self.drafts.push(Draft { finding, evidence, is_acceptable });
    }
}

impl std::fmt::Debug for Review {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Review")
            .field("subject", &self.subject.name)
            .field("is_blocked", &self.is_blocked())
            .finish_non_exhaustive()
    }
}
