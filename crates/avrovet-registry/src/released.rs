//! What a registry would compare a proposal with, and what else it would hold against it.

use std::collections::BTreeMap;
use std::sync::Arc;

use avrovet_core::{Gap, History, LeftOut, Mode, Policy, Reason, Review, Schema, Subject, Target};
use avrovet_subjects::Judge;
use serde::Deserialize;

use crate::client::{NO_SUBJECT, Registry, Server};
use crate::error::{Error, Hint, Result};
use crate::http::segment;
use crate::stored::{Metadata, Stored, qualified};

const NO_SUBJECT_CONFIG: u64 = 40408;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    compatibility_level: Option<String>,
    alias: Option<String>,
    normalize: Option<bool>,
    validate_fields: Option<bool>,
    validate_new_schemas: Option<bool>,
    compatibility_group: Option<String>,
    compatibility_policy: Option<String>,
    default_metadata: Option<Metadata>,
    override_metadata: Option<Metadata>,
    /// Whether these credentials may not read the settings, so that none is known.
    #[serde(skip)]
    is_forbidden: bool,
    #[serde(flatten)]
    others: BTreeMap<String, serde_json::Value>,
}

enum AccessMode {
    /// Such as `READWRITE`, `READONLY` or `IMPORT`.
    Told(String),
    Forbidden,
    /// The server has no modes.
    Absent,
}

/// One subject in a registry.
pub(crate) struct Released<'a> {
    pub(crate) registry: &'a Registry,
    /// After following an alias.
    pub(crate) subject: String,
    /// Of the live versions, oldest first.
    numbers: Vec<i64>,
    settings: Settings,
    access_mode: AccessMode,
    /// What a new version without metadata of its own would be given.
    pub(crate) metadata: Metadata,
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
        let layers = [
            settings.default_metadata.as_ref(),
            newest.as_ref().and_then(|newest| newest.metadata.as_ref()),
            settings.override_metadata.as_ref(),
        ];
        let mut metadata = Metadata::default();
        for layer in layers.into_iter().flatten() {
            metadata
                .properties
                .get_or_insert_default()
                .extend(layer.properties.clone().unwrap_or_default());
            metadata.rest.extend(layer.rest.clone());
        }
        Ok(Released {
            registry: self,
            access_mode: self.access_mode(&subject)?,
            subject,
            numbers,
            settings,
            metadata,
        })
    }

    /// The compatibility level in force, if these credentials may read it.
    pub(crate) fn level(&self, subject: &str) -> Option<String> {
        self.behind_alias(subject).ok()?.1.compatibility_level
    }

    fn behind_alias(&self, subject: &str) -> Result<(String, Settings)> {
        let own = self.settings(subject)?;
        let Some(alias) = own.alias.as_deref().filter(|alias| !alias.is_empty()) else {
            return Ok((subject.into(), own));
        };
        let target = qualified(alias, subject);
        self.settings(&target).map(|settings| (target, settings))
    }

    fn settings(&self, subject: &str) -> Result<Settings> {
        let own = self.http.get(&format!("/config/{}?defaultToGlobal=true", segment(subject)))?;
        // Apicurio says NONE for a subject without a rule of its own, and then applies the global rule.
        let has_no_rule = self.is_apicurio()
            && own.json.as_ref().is_some_and(|own| own["compatibilityLevel"] == "NONE");
        let reply = if has_no_rule || own.is_not_found(&[NO_SUBJECT, NO_SUBJECT_CONFIG]) {
            self.http.get("/config")?
        } else {
            own
        };
        if reply.status == 403 {
            return Ok(Settings { is_forbidden: true, ..Settings::default() });
        }
        reply.parse()
    }

    fn access_mode(&self, subject: &str) -> Result<AccessMode> {
        let reply = self.http.get(&format!("/mode/{}?defaultToGlobal=true", segment(subject)))?;
        match reply.status {
            403 => Ok(AccessMode::Forbidden),
            400 | 404 | 405 | 422 | 501 => Ok(AccessMode::Absent),
            _ => Ok(reply.parse::<serde_json::Value>()?["mode"]
                .as_str()
                .map_or(AccessMode::Absent, |mode| AccessMode::Told(mode.into()))),
        }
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
        history.registry_mut().checks_new_schemas = self.checks_new_schemas();
        match self.mode() {
            Ok(mode) => history.set_mode(mode),
            Err(_) => history.registry_mut().hides_mode = true,
        }
        Ok(history)
    }

    fn checks_new_schemas(&self) -> Option<bool> {
        let Settings { normalize, validate_new_schemas, .. } = self.settings;
        normalize
            .filter(|normalize| *normalize)
            .or(validate_new_schemas.filter(|validates| !validates))
    }

    fn history(&self, subject: &Subject, policy: &Policy) -> Result<History> {
        let own_mode = self.mode().unwrap_or(policy.mode);
        let is_transitive = policy.is_transitive() || own_mode.is_transitive();
        let compared = self.compared(is_transitive)?;
        let mut history = self.history_of(&compared)?;
        if !is_transitive
            && compared.first().is_some_and(|oldest| Some(&oldest.version) != self.numbers.first())
        {
            history.mark_partial();
        }
        let settings = history.registry_mut();
        let reached = if own_mode.is_transitive() { 0 } else { compared.len().saturating_sub(1) };
        let in_any_mode = self.read_only().or_else(|| self.reserved_field(&subject.schema().ok()?));
        settings.is_refusal_by_mode = in_any_mode.is_none();
        settings.refusal = in_any_mode.or_else(|| foreign_version(&compared[reached..], own_mode));
        settings.recognised = compared
            .iter()
            .any(|stored| stored.metadata.is_some())
            .then(|| self.recognised(&compared))
            .transpose()?;
        self.note_subject(subject.name(), policy, &mut history);
        self.note_server(policy, &compared, &mut history);
        Ok(history)
    }

    /// Oldest first.
    fn compared(&self, is_transitive: bool) -> Result<Vec<Arc<Stored>>> {
        let group = |metadata: Option<&Metadata>| {
            Some(metadata?.property(self.settings.compatibility_group.as_ref()?)?.to_owned())
        };
        let is_in_group =
            |stored: &Arc<Stored>| group(stored.metadata.as_ref()) == group(Some(&self.metadata));
        if is_transitive {
            return Ok(self.all_versions()?.into_iter().filter(is_in_group).collect());
        }
        let mut newest_first =
            self.numbers.iter().rev().map(|&number| self.registry.version(&self.subject, number));
        newest_first.find(|stored| stored.as_ref().map_or(true, is_in_group)).into_iter().collect()
    }

    /// Metadata is part of what makes two schemas identical.
    fn recognised(&self, versions: &[Arc<Stored>]) -> Result<Vec<(String, Schema)>> {
        let is_eligible = |stored: &&Arc<Stored>| {
            stored.foreign_type().is_none()
                && stored.metadata.as_ref().is_none_or(|metadata| {
                    metadata.is_empty()
                        || Some(&stored.version) == self.numbers.last()
                        || *metadata == self.metadata
                })
        };
        versions
            .iter()
            .filter(is_eligible)
            .map(|stored| {
                Ok((stored.version.to_string(), self.registry.schema(stored, &self.subject)?))
            })
            .collect()
    }

    pub(crate) fn read_only(&self) -> Option<(String, String)> {
        let AccessMode::Told(mode) = &self.access_mode else { return None };
        mode.starts_with("READONLY").then(|| {
            (
                format!("the subject is in the mode {mode}, so nothing new can be registered"),
                "Register with the registry that takes writes, or have the mode changed.".into(),
            )
        })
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
            .metadata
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
    pub(crate) fn unknown_settings(&self) -> Result<Vec<Gap>> {
        let mut unmodelled = Vec::new();
        for (key, value) in &self.settings.others {
            if key.ends_with("RuleSet") && !value.is_null() {
                unmodelled.push(format!("`{key}`"));
            }
        }
        if let Some(name) = &self.settings.compatibility_policy
            && !matches!(name.as_str(), "STRICT" | "LENIENT")
        {
            unmodelled.push(format!("the compatibility policy {name}"));
        }
        if self.compared(false)?.last().is_some_and(|newest| newest.rule_set.is_some()) {
            unmodelled.push("a rule set".into());
        }
        let access = match &self.access_mode {
            AccessMode::Forbidden => Some(Gap::UnknownAccessMode),
            AccessMode::Told(mode) if !mode.starts_with("READ") => {
                Some(Gap::UnmodelledSetting(format!("the mode {mode}")))
            }
            AccessMode::Told(_) | AccessMode::Absent => None,
        };
        Ok(unmodelled.into_iter().map(Gap::UnmodelledSetting).chain(access).collect())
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
