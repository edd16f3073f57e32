//! From a subject and its history to its review.

use super::registry::Modes;
use super::versions::VersionComparer;
use super::{Answer, Checked, Policy, Purpose, Review, Subject, SubjectStatus, faults, registry};
use crate::error::Result;
use crate::finding::{Doubt, Finding, Key, Severity, advice, rules};
use crate::history::{Held, History, Mode};
use crate::schema::matching::FieldRename;
use crate::schema::matching::renames::Kinship;
use crate::schema::{Dialect, Fault, Schema};
use crate::source::Source;

impl Subject {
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

    pub(super) fn check_for(
        &self,
        purpose: Purpose,
        history: &History,
        policy: &Policy,
    ) -> Result<Review> {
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

    pub(super) fn gone(&self, policy: &Policy) -> Review {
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

    pub(super) fn parse(&self, dialect: Dialect) -> Result<Schema> {
        self.declared.parse(dialect)
    }

    /// Those of messages, and of IDL that cannot be read, are all the file's.
    fn own_faults(&self, schema: &Schema, policy: &Policy) -> Result<Vec<Fault>> {
        if self.declared.is_messages() || self.declared.is_in_unreadable_file() {
            return Ok(Vec::new());
        }
        faults::of(schema, policy)
    }

    pub(super) fn review(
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
