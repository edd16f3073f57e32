//! One version as a registry gives it, and the names of subjects.

use serde::{Deserialize, Serialize};

use crate::contract::Contract;

/// One version as a registry gives it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Stored {
    #[serde(default)]
    pub(crate) subject: String,
    #[serde(default)]
    pub(crate) version: i64,
    pub(crate) id: Option<i64>,
    pub(crate) guid: Option<String>,
    /// When it was stored, in milliseconds since 1970.
    pub(crate) ts: Option<i64>,
    pub(crate) schema: String,
    pub(crate) schema_type: Option<String>,
    pub(crate) references: Option<Vec<Reference>>,
    metadata: Option<serde_json::Value>,
    rule_set: Option<serde_json::Value>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Reference {
    pub(crate) name: String,
    pub(crate) subject: String,
    pub(crate) version: i64,
}

impl Stored {
    pub(crate) fn contract(&self) -> Contract {
        Contract::new(self.metadata.as_ref(), self.rule_set.as_ref())
    }

    /// Its schema type, unless that is Avro.
    pub(crate) fn foreign_type(&self) -> Option<&str> {
        self.schema_type.as_deref().filter(|schema_type| *schema_type != "AVRO")
    }
}

/// `:.dev:` of `:.dev:orders`, and nothing for the default context.
pub(crate) fn context_of(subject: &str) -> &str {
    subject.strip_prefix(":.").and_then(|rest| rest.find(':')).map_or("", |end| &subject[..end + 3])
}

/// A subject that another names is in that one's context, unless it says otherwise.
pub(crate) fn qualified(subject: &str, referrer: &str) -> String {
    if subject.starts_with(":.") {
        subject.into()
    } else {
        format!("{}{subject}", context_of(referrer))
    }
}
