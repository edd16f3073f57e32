//! What a registry would compare a proposal with, and what else it would hold against it.

use std::sync::Arc;

use avrovet_core::{Gap, History, LeftOut, Mode, Policy, Reason, Review, Schema, Subject, Target};
use avrovet_subjects::Judge;
use serde::Deserialize;

use crate::client::{Registry, Server};
use crate::contract::Contract;
use crate::error::{Error, Hint, Result};
use crate::settings::{AccessMode, Settings};
use crate::stored::Stored;

/// One subject in a registry.
pub(crate) struct Released<'a> {
    pub(crate) registry: &'a Registry,
    /// After following an alias.
    pub(crate) subject: String,
    /// Of the live versions, oldest first.
    numbers: Vec<i64>,
    settings: Settings,
    pub(crate) access_mode: AccessMode,
    /// What a new version that brings no metadata and no rules would be given.
    pub(crate) contract: Contract,
}

impl Registry {
    pub(crate) fn released(&self, subject: &str) -> Result<Released<'_>> {
        let (subject, settings) = self.behind_alias(subject)?;
        let numbers = self.numbers(&subject)?.unwrap_or_default();
        self.released_with(subject, settings, numbers)
    }

    /// For a subject that the registry has listed, with these live versions.
    pub(crate) fn released_as(&self, subject: &str, numbers: Vec<i64>) -> Result<Released<'_>> {
        self.released_with(subject.into(), self.behind_alias(subject)?.1, numbers)
    }

    fn released_with(
        &self,
        subject: String,
        settings: Settings,
        numbers: Vec<i64>,
    ) -> Result<Released<'_>> {
        let newest = numbers.last().map(|&number| self.version(&subject, number)).transpose()?;
        Ok(Released {
            registry: self,
            access_mode: self.access_mode(&subject)?,
            contract: settings
                .contract_after(newest.map(|newest| newest.contract()).unwrap_or_default()),
            subject,
            numbers,
            settings,
        })
    }
}

impl Released<'_> {
    pub(crate) fn exists(&self) -> bool {
        !self.numbers.is_empty()
    }

    /// Unless the request has a mode, the registry's own must be known.
    pub(crate) fn expect_mode_for(&self, judge: &Judge) -> Result<()> {
        if judge.has_own_mode() { Ok(()) } else { self.mode().map(drop) }
    }

    pub(crate) fn mode(&self) -> Result<Mode> {
        if self.settings.is_forbidden {
            let message =
                format!("these credentials may not read the mode of `{}` (HTTP 403)", self.subject);
            return Err(Error::advised(message, Hint::ChooseMode));
        }
        let level = self.settings.compatibility_level.as_deref().unwrap_or_default();
        level.parse().map_err(|_| {
            let message = format!(
                "the registry gives `{}` the level `{level}`, which avrovet does not know",
                self.subject
            );
            Error::advised(message, Hint::ChooseMode)
        })
    }

    /// Older versions are fetched only if the mode asks for them, or if one could be identical to a
    /// proposal that would otherwise be refused.
    pub(crate) fn check(&self, subject: &Subject, judge: &Judge, gaps: Vec<Gap>) -> Result<Review> {
        let mut history = self.history(subject, &judge.policy(self.mode().ok()))?;
        for gap in gaps {
            history.push_gap(gap);
        }
        let review = judge.review(subject, &history)?;
        if review.registry_accepts() == Some(true) || self.numbers.len() <= history.len() {
            return Ok(review);
        }
        history.registry_mut().recognised = Some(self.recognised(&self.all_versions()?)?);
        Ok(judge.review(subject, &history)?)
    }

    pub(crate) fn all_versions(&self) -> Result<Vec<Arc<Stored>>> {
        self.registry.versions(&self.subject, &self.numbers)
    }

    /// All that a transitive mode compares with.
    pub(crate) fn whole_history(&self, judge: &Judge) -> Result<History> {
        let mode = judge.policy(self.mode().ok()).mode;
        let compared = self.compared(true)?;
        let mut history = self.history_of(&compared)?;
        if history.len() < compared.len() {
            history.mark_partial();
            let reached = if mode.is_transitive() { 0 } else { compared.len().saturating_sub(2) };
            history.registry_mut().refusal = foreign_version(&compared[reached..], mode);
        }
        if compared.len() < self.numbers.len() {
            history.leave_out(LeftOut::new(
                format!("some versions of `{}`", self.subject),
                Reason::OtherGroup,
            ));
        }
        Ok(history)
    }

    fn history_of(&self, compared: &[Arc<Stored>]) -> Result<History> {
        let mut history = self.registry.history_of(&self.subject, compared)?;
        history.registry_mut().checks_new_schemas = self.settings.checks_new_schemas();
        match self.mode() {
            Ok(mode) => history.set_mode(mode),
            Err(_) => history.registry_mut().hides_mode = true,
        }
        Ok(history)
    }

    fn history(&self, subject: &Subject, policy: &Policy) -> Result<History> {
        let own_mode = self.mode().unwrap_or(policy.mode);
        let is_transitive = policy.needs_whole_history() || own_mode.is_transitive();
        let compared = self.compared(is_transitive)?;
        let mut history = self.history_of(&compared)?;
        if !is_transitive
            && compared.first().is_some_and(|oldest| Some(&oldest.version) != self.numbers.first())
        {
            history.mark_partial();
        }
        let settings = history.registry_mut();
        let reached = if own_mode.is_transitive() { 0 } else { compared.len().saturating_sub(1) };
        let in_any_mode =
            self.access_mode.refusal().or_else(|| self.reserved_field(&subject.schema().ok()?));
        settings.is_refusal_by_mode = in_any_mode.is_none();
        settings.refusal = in_any_mode.or_else(|| foreign_version(&compared[reached..], own_mode));
        let knows_all = compared.iter().all(|stored| self.recognises(stored));
        settings.recognised = (!knows_all).then(|| self.recognised(&compared)).transpose()?;
        self.note_subject(subject.name(), policy, &mut history);
        self.note_server(policy, &compared, &mut history);
        Ok(history)
    }

    /// Oldest first.
    fn compared(&self, is_transitive: bool) -> Result<Vec<Arc<Stored>>> {
        let is_in_group = |stored: &Arc<Stored>| {
            let group = self.settings.compatibility_group.as_ref();
            group.is_none_or(|key| stored.contract().property(key) == self.contract.property(key))
        };
        if is_transitive {
            return Ok(self.all_versions()?.into_iter().filter(is_in_group).collect());
        }
        let mut newest_first =
            self.numbers.iter().rev().map(|&number| self.registry.version(&self.subject, number));
        newest_first.find(|stored| stored.as_ref().map_or(true, is_in_group)).into_iter().collect()
    }

    /// Whether registering its schema again would give its id. The registry first looks for the schema
    /// as it was sent. Then, if it takes writes, it looks for it with what it would inherit.
    pub(crate) fn recognises(&self, stored: &Stored) -> bool {
        let contract = stored.contract();
        (self.settings.looks_up_first() && contract.is_empty())
            || (self.access_mode.refusal().is_none() && contract == self.contract)
    }

    pub(crate) fn recognised(&self, versions: &[Arc<Stored>]) -> Result<Vec<(String, Schema)>> {
        let is_eligible =
            |stored: &&Arc<Stored>| stored.foreign_type().is_none() && self.recognises(stored);
        versions
            .iter()
            .filter(is_eligible)
            .map(|stored| {
                Ok((stored.version.to_string(), self.registry.schema(stored, &self.subject)?))
            })
            .collect()
    }

    fn reserved_field(&self, proposal: &Schema) -> Option<(String, String)> {
        #[derive(Deserialize)]
        struct Record {
            fields: Vec<Field>,
        }
        #[derive(Deserialize)]
        struct Field {
            name: String,
        }
        let reserved = self
            .contract
            .property("confluent:reserved")
            .filter(|_| self.settings.validate_fields == Some(true))?;
        let Record { fields } = serde_json::from_str(&proposal.bundle()).ok()?;
        let Field { name } = fields
            .iter()
            .find(|field| reserved.split(',').any(|name| name.trim() == field.name))?;
        Some((
            format!("the field name `{name}` is listed in the subject's `confluent:reserved`"),
            "Choose another name for the field.".into(),
        ))
    }

    fn note_subject(&self, asked_for: &str, policy: &Policy, history: &mut History) {
        let subject = &self.subject;
        if subject != asked_for {
            history.note(format!(
                "`{asked_for}` is an alias of `{subject}`, whose versions and mode count."
            ));
        }
        if let Ok(mode) = self.mode()
            && mode != policy.mode
        {
            history.note(format!(
                "The registry has `{subject}` under {mode}, and its answer is for that. The findings are for {}.",
                policy.mode
            ));
        }
        if self.settings.is_forbidden {
            history.note(format!("These credentials may not read the settings of `{subject}`; the prediction is for {} and the default settings.", policy.mode));
        }
        if let Some(key) = &self.settings.compatibility_group {
            history.note(format!("`{subject}` is compared only within its `{key}` group. The prediction is for a registration without metadata, which inherits the newest version's."));
        }
    }

    /// Those that may make the registry refuse a schema which it is predicted to take.
    pub(crate) fn unknown_settings(&self) -> Vec<Gap> {
        self.settings.gaps().chain(self.access_mode.gap()).collect()
    }

    fn note_server(&self, policy: &Policy, compared: &[Arc<Stored>], history: &mut History) {
        let subject = &self.subject;
        if !self.exists()
            && let Some(near) = self.registry.near_subjects(subject)
        {
            history.note(format!("`{subject}` is taken for a new subject. Did you mean {near}?"));
        }
        if compared.last().is_some_and(|newest| newest.guid.is_some()) {
            return;
        }
        let server = self.registry.server();
        history.registry_mut().checks_only_by_version = server != Server::Other;
        match server {
            Server::Karapace(release) => {
                let departures = "Karapace lets bad defaults and hyphens in field names pass, and refuses comments";
                let note = format!(
                    "This server is Karapace {release}, and the prediction is for Confluent. {departures}; "
                );
                history.note_with_hint(note, avrovet_core::Hint::AskRegistry);
            }
            Server::Apicurio => history.note_with_hint(
                "This server is Apicurio, and the prediction is for Confluent; ",
                avrovet_core::Hint::AskRegistry,
            ),
            Server::Other if policy.target != Target::Confluent7 && self.exists() => {
                let note = "This server sends no schema GUIDs, so it may not be Confluent 8, which the prediction is for. ";
                history.note_with_hint(note, avrovet_core::Hint::TargetConfluent7);
            }
            Server::Other => {}
        }
    }
}

fn foreign_version(compared: &[Arc<Stored>], mode: Mode) -> Option<(String, String)> {
    let (version, schema_type) = compared
        .iter()
        .rev()
        .find_map(|stored| Some((stored.version, stored.foreign_type()?)))
        .filter(|_| mode != Mode::None)?;
    Some((
        format!(
            "version {version} has the schema type {schema_type}, which no Avro schema is compatible with"
        ),
        "Use a new subject, or have the mode set to NONE for this one release.".into(),
    ))
}
