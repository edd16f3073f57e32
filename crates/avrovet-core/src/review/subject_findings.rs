//! Findings about a subject as a whole, rather than about a part of its schema.

use super::registry::ServerAnswer;
use super::{Checked, Purpose, Review, SubjectStatus};
use crate::data::RecordPart;
use crate::declarations::Declared;
use crate::diff::{ChangeKind, Diff};
use crate::finding::{
    Advice, Doubt, Doubted, Finding, Gap, KEY_EFFECT, Key, Rule, Severity, advice, rules,
};
use crate::hint::{Hint, hinted};
use crate::history::Mode;
use crate::schema::Schema;
use crate::source::Source;
use crate::source::words::clipped;

impl Review {
    /// Puts a live registry's own answer beside the prediction. A disagreement is a finding, and a
    /// refusal always blocks.
    pub fn confirm(&mut self, server_accepts: bool, server_messages: Vec<String>) {
        let is_predicted =
            self.checked.as_ref().is_some_and(|checked| checked.history.mode().is_some());
        let predicted = self.registry_accepts();
        let Some(Checked { answer, .. }) = &mut self.checked else { return };
        let said = server_messages
            .first()
            .map_or(String::new(), |message| format!(": {}", clipped(message, 400)));
        answer.server = Some(ServerAnswer { accepts: server_accepts, messages: server_messages });
        let message = match (predicted.unwrap_or(server_accepts), server_accepts) {
            (true, false) => format!(
                "the registry refuses this schema, though {} would accept it{said}",
                answer.release
            ),
            (false, true) if is_predicted => format!(
                "the registry accepts this schema, though {} would refuse it",
                answer.release
            ),
            (false, false) => return self.add_refusal(said),
            (true, true) | (false, true) => return,
        };
        let action = hinted(
            "Trust the server on what can be registered, and the other findings on what consumers can read. ",
            Hint::MatchRegistry,
        );
        let mut finding =
            self.about_whole_schema(&rules::REGISTRY_DISAGREES, advice(message, action));
        if !server_accepts {
            finding.severity = Severity::Critical;
        }
        self.add(finding, if server_accepts { Severity::Info } else { Severity::High }, None);
    }

    /// The findings may be for another mode than the server's, or be accepted.
    fn add_refusal(&mut self, said: String) {
        if !self.is_blocked() {
            let finding = Gap::Refused(said).finding(&self.subject.name, || self.whole_schema());
            self.add(finding, Severity::High, None);
        }
    }

    /// A subject whose versions were not seen is not new, and no mode is known to hold for it.
    pub(super) fn add_gaps(&mut self, purpose: Purpose, schema: &Schema) {
        let Some(Checked { history, answer }) = &mut self.checked else { return };
        if self.status == SubjectStatus::Unchanged {
            history.gaps.retain(|gap| !gap.is_about_registering());
        }
        let gaps = match (self.status, purpose) {
            (SubjectStatus::Unchanged, Purpose::Check) => history.gaps_of_newest(),
            _ => history.gaps.clone(),
        };
        if history.may_lack_versions() {
            answer.modes.keep_only(Mode::None);
            if answer.accepts {
                answer.reason = "it is valid, but not all that is released was seen".into();
            }
            if self.status == SubjectStatus::New {
                self.status = SubjectStatus::Unchecked;
                let is_key = self.is_key(schema);
                self.doubt_fixes(|finding| {
                    let moves_logical_type = finding.rule == &rules::MISPLACED_LOGICAL_TYPE;
                    is_key
                        .then_some(Doubt::ChangesKey)
                        .or(moves_logical_type.then_some(Doubt::ChangesMeaning))
                });
            }
        }
        let mut findings: Vec<Finding> = Vec::new();
        for gap in gaps {
            let finding = gap.finding(&self.subject.name, || self.whole_schema());
            // One damaged file can be both the subject's past and a namesake of its type.
            if findings.iter().all(|known| known.key != finding.key) {
                findings.push(finding);
            }
        }
        for finding in findings {
            self.add(finding, Severity::High, None);
        }
    }

    /// For a subject whose versions are files. Adds a finding if the `file` of the released version
    /// `label` is deleted, or has become another schema.
    pub fn compare_released_file(
        &mut self,
        label: &str,
        file: &str,
        released: &Schema,
        now: Option<&Declared>,
    ) {
        let subject = &self.subject.name;
        let action = "Data was written with the released text. Undo the edit, and put the change into a new version's file.";
        let (severity, span, advice, text) = match now
            .map(|now| (now.declarations().file(), now.schema()))
        {
            Some((_, Ok(now))) if now.is_identical(released) => return,
            Some((_, Ok(now))) => {
                let changes =
                    Diff::new(released, &now).map(|diff| diff.changes).unwrap_or_default();
                let is_docs = changes.iter().all(|change| change.kind == ChangeKind::DocChanged);
                let first = changes
                    .iter()
                    .rev()
                    .max_by_key(|change| (change.kind != ChangeKind::DocChanged, change.impact));
                let what = first.map_or(String::new(), |change| {
                    format!(": at `{}`, {}", change.path, change.message)
                });
                let place = first
                    .and_then(|change| change.new_location.clone())
                    .map_or(now.root().span(), |location| location.0);
                let message = format!(
                    "version {label} of `{subject}` is released, and its file is edited{what}"
                );
                (
                    if is_docs && first.is_some() { Severity::Medium } else { Severity::High },
                    place,
                    advice(message, action),
                    now.bundle(),
                )
            }
            Some((file, Err(_))) => {
                let message = format!(
                    "version {label} of `{subject}` is released, and its file can no longer be parsed"
                );
                (Severity::High, file.span(0..0), advice(message, action), file.text().into())
            }
            None => {
                let message = format!(
                    "version {label} of `{subject}` is released, and its file is deleted, so later checks will not see it"
                );
                let place = Source::generated(file, "").span(0..0);
                (
                    Severity::Medium,
                    place,
                    advice(message, "Keep the file for as long as its data is retained."),
                    String::new(),
                )
            }
        };
        let rule = &rules::RELEASED_VERSION_EDITED;
        let finding = Finding::new(
            rule,
            Key::new(rule, None, &[label, &text]),
            span,
            released.root().path(),
            advice,
        );
        self.add(Finding { severity, ..finding }, Severity::Info, None);
    }

    pub(super) fn note_java_string(&mut self, label: &str) {
        self.note(format!("`{}` differs from version {label} only in `avro.java.string`, which Java's generated classes add. A registry takes the two for different schemas, so a lookup of one misses the other.", self.subject.name));
    }

    pub(super) fn is_key(&self, schema: &Schema) -> bool {
        self.subject.part_with(schema) == RecordPart::Key
    }

    /// For a subject that changes, if it is a key.
    pub(super) fn add_key_change(&mut self, schema: &Schema) {
        if self.is_key(schema) {
            let action = "Leave the schema of a key as it is, docs included. If it must change, move to a new topic, or check that nothing relies on order, compaction or joins by key.";
            let finding = self.about_whole_schema(&rules::KEY_CHANGED, advice(KEY_EFFECT, action));
            self.add(finding, Severity::Info, None);
        }
    }

    /// Its key is that of this very schema, so that accepting it excuses no later one.
    pub(super) fn about_whole_schema(&self, rule: &'static Rule, advice: Advice) -> Finding {
        let Doubted { span, path, text } = self.whole_schema();
        Finding::new(rule, Key::new(rule, None, &[&text]), span, path, advice)
    }

    fn whole_schema(&self) -> Doubted {
        let schema = self.schema.as_ref().and_then(|held| held.glance().ok());
        let file = self.subject.source();
        match schema {
            Some(schema) => Doubted {
                span: schema.root().span(),
                path: schema.root().path(),
                text: schema.bundle(),
            },
            None => {
                Doubted { span: file.span(0..0), path: String::new(), text: file.text().into() }
            }
        }
    }
}
