//! What a registry is set to do for a subject: its configuration, and whether it takes writes.

use std::collections::BTreeMap;

use avrovet_core::Gap;
use serde::Deserialize;
use serde_json::Value;

use crate::client::{NO_SUBJECT, Registry};
use crate::contract::Contract;
use crate::error::Result;
use crate::http::segment;
use crate::stored::qualified;

const NO_SUBJECT_CONFIG: u64 = 40408;
/// These have no say in registering. Karapace gives the level under a second name.
const HARMLESS_KEYS: [&str; 3] = ["compatibility", "aliasForDeks", "subject"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Settings {
    pub(crate) compatibility_level: Option<String>,
    alias: Option<String>,
    normalize: Option<bool>,
    pub(crate) validate_fields: Option<bool>,
    validate_new_schemas: Option<bool>,
    pub(crate) compatibility_group: Option<String>,
    compatibility_policy: Option<String>,
    default_metadata: Option<Value>,
    override_metadata: Option<Value>,
    default_rule_set: Option<Value>,
    override_rule_set: Option<Value>,
    /// Whether these credentials may not read the settings, so that none is known.
    #[serde(skip)]
    pub(crate) is_forbidden: bool,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

impl Settings {
    /// What a new version gets that brings no metadata and no rules.
    pub(crate) fn contract_after(&self, newest: Contract) -> Contract {
        Contract::new(self.default_metadata.as_ref(), self.default_rule_set.as_ref())
            .under(newest)
            .under(Contract::new(self.override_metadata.as_ref(), self.override_rule_set.as_ref()))
    }

    /// Whether registering starts with a lookup of the schema as it was sent.
    pub(crate) fn looks_up_first(&self) -> bool {
        let metadata = [&self.default_metadata, &self.override_metadata];
        let rule_sets = [&self.default_rule_set, &self.override_rule_set];
        metadata.into_iter().chain(rule_sets).all(Option::is_none)
    }

    /// Only where that differs from a release's habit. One that has `validateNewSchemas` goes by that alone.
    pub(crate) fn checks_new_schemas(&self) -> Option<bool> {
        let skips = self.validate_new_schemas.filter(|validates| !validates);
        skips.or(self.normalize.filter(|normalize| *normalize))
    }

    pub(crate) fn gaps(&self) -> impl Iterator<Item = Gap> {
        let is_in_force = |(key, value): &(&String, &Value)| {
            !HARMLESS_KEYS.contains(&key.as_str())
                && !matches!(value, Value::Null | Value::Bool(false))
        };
        let unknown = self.others.iter().filter(is_in_force);
        let policy = self.compatibility_policy.iter();
        let policy = policy.filter(|name| !matches!(name.as_str(), "STRICT" | "LENIENT"));
        unknown
            .map(|(key, _)| format!("the setting `{key}`"))
            .chain(policy.map(|name| format!("the compatibility policy {name}")))
            .map(Gap::UnmodelledSetting)
    }
}

pub(crate) enum AccessMode {
    /// `READWRITE`, or a server that has no modes.
    Open,
    /// Such as `READONLY`, or `IMPORT`, which takes only a schema that comes with its id.
    Closed(String),
    Unknown(String),
    Forbidden,
}

impl AccessMode {
    /// As a message and an action.
    pub(crate) fn refusal(&self) -> Option<(String, String)> {
        let Self::Closed(mode) = self else { return None };
        Some((
            format!("the subject is in the mode {mode}, so no producer can register a schema"),
            "Register with the registry that takes writes, or have the mode changed.".into(),
        ))
    }

    pub(crate) fn gap(&self) -> Option<Gap> {
        match self {
            Self::Forbidden => Some(Gap::UnknownAccessMode),
            Self::Unknown(mode) => Some(Gap::UnmodelledSetting(format!("the mode {mode}"))),
            Self::Open | Self::Closed(_) => None,
        }
    }
}

impl Registry {
    /// The compatibility level in force, if these credentials may read it.
    pub(crate) fn level(&self, subject: &str) -> Option<String> {
        self.behind_alias(subject).ok()?.1.compatibility_level
    }

    pub(crate) fn behind_alias(&self, subject: &str) -> Result<(String, Settings)> {
        let own = self.settings(subject)?;
        let Some(alias) = own.alias.as_deref().filter(|alias| !alias.is_empty()) else {
            return Ok((subject.into(), own));
        };
        let target = qualified(alias, subject);
        self.settings(&target).map(|settings| (target, settings))
    }

    fn settings(&self, subject: &str) -> Result<Settings> {
        let own = self.http.get(&format!("/config/{}?defaultToGlobal=true", segment(subject)))?;
        let is_none = own.json.as_ref().is_some_and(|own| own["compatibilityLevel"] == "NONE");
        let has_no_rule = own.is_not_found(&[NO_SUBJECT, NO_SUBJECT_CONFIG])
            || (is_none && self.may_say_none_for_no_rule()?);
        let reply = if has_no_rule { self.http.get("/config")? } else { own };
        if reply.status == 403 {
            return Ok(Settings { is_forbidden: true, ..Settings::default() });
        }
        reply.parse()
    }

    /// Before 3.1, Apicurio says NONE for a subject without a rule, and then applies the global rule.
    fn may_say_none_for_no_rule(&self) -> Result<bool> {
        if !self.is_apicurio() || self.url().ends_with("/v6") {
            return Ok(self.is_apicurio());
        }
        // Every such release has this route.
        let info = self.http.get_from_top("/apis/registry/v2/system/info")?;
        let release = info.json.as_ref().and_then(|info| info["version"].as_str());
        Ok(release.map_or(!info.is_not_found(&[404]), |release| {
            release.starts_with("2.") || release.starts_with("3.0.")
        }))
    }

    pub(crate) fn access_mode(&self, subject: &str) -> Result<AccessMode> {
        let reply = self.http.get(&format!("/mode/{}?defaultToGlobal=true", segment(subject)))?;
        Ok(match reply.status {
            403 => AccessMode::Forbidden,
            400 | 404 | 405 | 422 | 501 => AccessMode::Open,
            _ => match reply.parse::<Value>()?["mode"].as_str() {
                None | Some("READWRITE") => AccessMode::Open,
                Some(mode @ ("READONLY" | "READONLY_OVERRIDE" | "IMPORT")) => {
                    AccessMode::Closed(mode.into())
                }
                Some(mode) => AccessMode::Unknown(mode.into()),
            },
        })
    }
}
