//! A version's metadata and rule set, which Confluent calls its data contract. Two versions with
//! one schema and different contracts are not identical.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

/// The registry sets it anew for each version, and leaves it out when it compares two.
const VERSION_PROPERTY: &str = "confluent:version";

/// It serializes as the members of a request.
#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Contract {
    #[serde(skip_serializing_if = "is_default")]
    metadata: Metadata,
    /// The rules of each phase, such as `domainRules`.
    #[serde(skip_serializing_if = "is_default")]
    rule_set: BTreeMap<String, Vec<Value>>,
}

#[derive(Clone, Default, PartialEq, Serialize)]
struct Metadata {
    #[serde(skip_serializing_if = "is_default")]
    properties: BTreeMap<String, Value>,
    #[serde(skip_serializing_if = "is_default")]
    tags: BTreeMap<String, Value>,
    #[serde(skip_serializing_if = "is_default")]
    sensitive: BTreeSet<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Contract {
    pub(crate) fn new(metadata: Option<&Value>, rule_set: Option<&Value>) -> Self {
        let member = |name| metadata.and_then(|metadata| metadata.get(name));
        let entries = |object: Option<&Value>| -> BTreeMap<String, Value> {
            object.and_then(Value::as_object).cloned().into_iter().flatten().collect()
        };
        let mut properties = entries(member("properties"));
        properties.remove(VERSION_PROPERTY);
        let sensitive = member("sensitive").and_then(Value::as_array).into_iter().flatten();
        let phases = entries(rule_set).into_iter().filter_map(|(phase, rules)| {
            Some((phase, rules.as_array().filter(|rules| !rules.is_empty())?.clone()))
        });
        Self {
            metadata: Metadata {
                properties,
                tags: entries(member("tags")),
                sensitive: sensitive.filter_map(Value::as_str).map(String::from).collect(),
            },
            rule_set: phases.collect(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        is_default(self)
    }

    pub(crate) fn property(&self, key: &str) -> Option<&str> {
        self.metadata.properties.get(key)?.as_str()
    }

    /// A property, a tag or a rule of `later` takes the place of one with its name.
    pub(crate) fn under(mut self, later: Self) -> Self {
        self.metadata.properties.extend(later.metadata.properties);
        self.metadata.tags.extend(later.metadata.tags);
        self.metadata.sensitive.extend(later.metadata.sensitive);
        for (phase, rules) in later.rule_set {
            let known = self.rule_set.entry(phase).or_default();
            for rule in rules {
                match known.iter_mut().find(|known| known["name"] == rule["name"]) {
                    Some(namesake) => *namesake = rule,
                    None => known.push(rule),
                }
            }
        }
        self
    }
}
