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
use crate::finding::{Doubt, Finding, Key, Severity, advice, rules};
use crate::hint::HintedText;
use crate::history::{Held, History, Mode};
use crate::schema::matching::FieldRename;
use crate::schema::matching::renames::Kinship;
use crate::schema::{Dialect, Fault, Schema, SharedTypes};
use crate::source::Source;
use evidence::Evidence;
use registry::Modes;
use versions::VersionComparer;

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

    /// Judges the schema on its own.
    ///
    /// # Errors
    /// Only at a limit. An invalid schema is a finding.
    pub fn validate(&self, policy: &Policy) -> Result<Review> {
        let schema = self.parse(policy.target.dialect())?;
        let mut review = self.review(policy, SubjectStatus::New, None, Some(&schema));
        for fault in self.own_faults(&schema, policy)? {
            review.add(fault.finding(&schema, policy.target), faults::floor(&fault, false), None);
        }
        review.add_file_findings(true)?;
        review.add_objections(&schema);
        if schema.is_usable() && !schema.is_protocol() {
            review.add_sink_harms(&schema, &[])?;
        }
        if review.is_key(&schema) {
            review.doubt_fixes(|_| Some(Doubt::ChangesKey));
        }
        review.let_go_of_borrowed_types();
        Ok(review)
    }

    /// Judges the schema as the next version after `history`, which may be empty.
    ///
    /// # Errors
    /// At a limit, or if a deferred version fails to load. An invalid or incompatible schema is a
    /// finding.
    pub fn check(&self, history: &History, policy: &Policy) -> Result<Review> {
        let mut review = self.check_for(Purpose::Check, history, policy)?;
        review.let_go_of_borrowed_types();
        Ok(review)
    }

    fn check_for(&self, purpose: Purpose, history: &History, policy: &Policy) -> Result<Review> {
        FieldRename::refuse_chains(&policy.renames)?;
        let schema = self.parse(policy.target.dialect())?;
        let mut review = if self.declared.is_messages() {
            self.check_messages(&schema, history, policy)?
        } else {
            self.check_type(purpose, &schema, history, policy)?
        };
        if schema.is_usable() && !self.declared.is_messages() {
            review.compare_with_relatives(&schema, history)?;
            if purpose == Purpose::Audit || review.status != SubjectStatus::Unchanged {
                review.add_sink_harms(&schema, &history.versions)?;
            }
            review.judge_consumers(&schema, history)?;
        }
        review.add_gaps(purpose, &schema);
        review.apply_baseline(purpose)?;
        Ok(review)
    }

    fn check_type(
        &self,
        purpose: Purpose,
        schema: &Schema,
        history: &History,
        policy: &Policy,
    ) -> Result<Review> {
        let own_faults = faults::of(schema, policy)?;
        let mut prediction =
            registry::Prediction::new(schema, &own_faults, history, policy.target.registry())?;
        let status = match history.versions.last() {
            None => SubjectStatus::New,
            Some(newest) if prediction.takes_for(&newest.schema()?) => SubjectStatus::Unchanged,
            Some(_) => SubjectStatus::Changed,
        };
        let is_change = schema.is_usable() && status == SubjectStatus::Changed;
        // With one version, the two schemas at hand say all that there is.
        let kinship = match history.len() {
            0 | 1 => Kinship::stated(&policy.renames),
            _ => history.versions.kinship(&policy.renames),
        };
        let compared = VersionComparer {
            history,
            policy,
            kinship: &kinship,
            prediction: &prediction,
            is_change,
            purpose,
        }
        .run()?;
        prediction.learn(&compared.answers);
        let mut review = self.review(policy, status, None, Some(schema));
        review.kinship = kinship;
        review.with_newest = compared.with_newest;
        if !self.declared.is_in_unreadable_file() {
            let released = faults::Released::new(purpose, schema, &own_faults, history, policy)?;
            faults::add(&mut review, schema, &own_faults, &released, &prediction, &compared.causes);
        }
        review.add_file_findings(status == SubjectStatus::New && purpose == Purpose::Check)?;
        if purpose == Purpose::Audit || status != SubjectStatus::Unchanged {
            review.add_objections(schema);
        }
        if is_change && purpose == Purpose::Check {
            review.add_key_change(schema);
            if let Some(position) = compared.answers.identical_apart_from_java_string {
                review.note_java_string(&history.versions[position].label);
            }
        }
        compared.causes.report_in(&mut review);
        let is_waived = history.registry.is_refusal_by_mode && policy.mode == Mode::None;
        let refusal = prediction.refusal();
        // An audit asks whether a mode would hold, and a check what the registry will do.
        let registry_mode =
            history.mode().filter(|_| purpose == Purpose::Check).unwrap_or(policy.mode);
        let answer = prediction.answer(registry_mode, status, purpose)?;
        let is_checked_anew = status == SubjectStatus::Unchanged && purpose == Purpose::Check;
        let refusal = match refusal {
            None if is_checked_anew && !answer.accepts && !review.is_blocked() => Some((
                format!(
                    "the registry would give this schema other metadata or rules than its newest version has, and so check it anew and refuse it: {}",
                    answer.reason
                ),
                "Have producers look the schema up, and not register it.".into(),
            )),
            refusal => refusal.filter(|_| !is_waived),
        };
        if let Some((message, action)) = refusal {
            let finding =
                review.about_whole_schema(&rules::REGISTRY_REFUSES, advice(message, action));
            review.add(finding, Severity::Medium, None);
        }
        review.checked = Some(Checked { answer, history: history.clone() });
        Ok(review)
    }

    /// A review without findings, if this is the same schema as `released`, shared types included.
    /// It costs far less than a check.
    pub fn unchanged_since(&self, released: &Self, policy: &Policy) -> Option<Review> {
        // A consumer may have changed, or be newly declared.
        if !policy.consumers.is_empty() {
            return None;
        }
        // A copy is parsed, so that thousands of unchanged subjects keep only their text.
        let new = self.declared.unparsed().parse(Dialect::Avro12).ok()?;
        let is_same_text = self.declared.has_texts_of(&released.declared);
        if !is_same_text && !self.declared.file_findings(policy.target, false).ok()?.is_empty() {
            return None;
        }
        let stands_alone = is_same_text && new.is_usable() && new.is_self_contained();
        if stands_alone {
            self.declared.note_definitions(&new, &released.declared);
        }
        let is_unchanged = stands_alone || {
            let old = released.parse(Dialect::Avro12).ok()?;
            if old.is_usable() {
                new.is_usable()
                    && new.is_identical(&old)
                    && (is_same_text || new.faults().is_empty())
            } else {
                is_same_text && !new.is_usable() && new.has_texts_of(&old)
            }
        };
        is_unchanged.then(|| {
            let mut history = History::new();
            history.mark_partial();
            let checked = Checked {
                history,
                answer: Answer::unchanged(policy.target.registry(), new.is_usable()),
            };
            self.review(policy, SubjectStatus::Unchanged, Some(checked), None)
        })
    }

    /// The review of a released subject whose file is gone, and whose type is now defined in `file`.
    pub fn moved_into(&self, file: &str, policy: &Policy) -> Review {
        let mut review = self.gone(policy);
        review.note(format!("The type of `{}` is now defined in {file}, unchanged. No file has that subject any more.", self.name));
        review
    }

    fn gone(&self, policy: &Policy) -> Review {
        let answer =
            Answer { modes: Modes::default(), ..Answer::unchanged(policy.target.registry(), true) };
        self.review(
            policy,
            SubjectStatus::Removed,
            Some(Checked { history: History::new(), answer }),
            None,
        )
    }

    /// The review of a released subject that is no longer there.
    pub fn removed(&self, policy: &Policy) -> Review {
        let mut review = self.gone(policy);
        let advice = if self.declared.is_messages() {
            let message =
                format!("the protocol of `{}` is deleted, with all its messages", self.name);
            advice(message, "Check that no client still calls one of them.")
        } else {
            advice(
                format!(
                    "the schema of `{}` is deleted, but its data stays in the topic and its subject in the registry",
                    self.name
                ),
                "Check that no producer or consumer is still built from it.",
            )
        };
        let path = self.schema().map(|schema| schema.root().path()).unwrap_or_default();
        review.add(
            Finding::new(
                &rules::SCHEMA_REMOVED,
                Key::new(&rules::SCHEMA_REMOVED, None, &[&self.name]),
                Source::generated(self.source().name(), "").span(0..0),
                path,
                advice,
            ),
            Severity::Info,
            None,
        );
        review
    }

    fn parse(&self, dialect: Dialect) -> Result<Schema> {
        self.declared.parse(dialect)
    }

    /// Those of messages, and of IDL that cannot be read, are all the file's.
    fn own_faults(&self, schema: &Schema, policy: &Policy) -> Result<Vec<Fault>> {
        if self.declared.is_messages() || self.declared.is_in_unreadable_file() {
            return Ok(Vec::new());
        }
        faults::of(schema, policy)
    }

    fn review(
        &self,
        policy: &Policy,
        status: SubjectStatus,
        checked: Option<Checked>,
        schema: Option<&Schema>,
    ) -> Review {
        let schema = schema.filter(|schema| schema.is_usable()).cloned().map(Held::Parsed);
        Review {
            subject: self.clone(),
            policy: policy.clone(),
            status,
            checked,
            moved_from: None,
            is_released: false,
            schema,
            with_newest: Vec::new(),
            drafts: Vec::new(),
            notes: Vec::new(),
            shared_doubts: None,
            audit: None,
            data: None,
            kinship: Kinship::default(),
            readings: Vec::new(),
        }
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
