//! Registering under metadata, rule sets and access modes.

use serde_json::{Value, json};

use super::fake::Make;
use super::server::{Request, Response};
use super::servers::altered;
use super::{Registry, mode, version};
use crate::project::*;

fn owned() -> Value {
    json!({"properties": {"owner": "shop"}})
}

fn rules() -> Value {
    json!({"domainRules": [{"name": "positive", "kind": "CONDITION"}]})
}

fn with(mut body: Value, key: &str, value: Value) -> Value {
    body[key] = value;
    body
}

fn registry() -> Registry {
    altered(Make::Confluent8, |_, _| None)
}

/// What is predicted, and what the server is found to say.
fn answers(registry: &Registry, fields: &[&str]) -> String {
    let report = registry.check("s", &order(fields), "--confirm --format json").json();
    rows(&report["subjects"], "registry/accepts registry/server/accepts").concat()
}

#[test]
fn going_back_to_a_version_needs_its_metadata_and_rules() {
    let (narrow, wide) = (|| version(&[NARROW_ID]), || version(&[ID]));
    let backward = || mode("BACKWARD");
    for (versions, config, expected) in [
        ([narrow(), wide()], backward(), "true true"),
        ([narrow(), with(wide(), "metadata", owned())], backward(), "true true"),
        ([narrow(), wide()], with(backward(), "defaultMetadata", owned()), "false false"),
        ([narrow(), wide()], with(backward(), "overrideRuleSet", rules()), "false false"),
        ([with(narrow(), "ruleSet", rules()), wide()], backward(), "false false"),
        ([narrow(), wide()].map(|body| with(body, "ruleSet", rules())), backward(), "true true"),
        (
            [with(narrow(), "metadata", owned()), wide()],
            with(backward(), "defaultMetadata", owned()),
            "true true",
        ),
    ] {
        let registry = registry();
        registry.release("s", &versions, config.clone());
        assert_eq!(answers(&registry, &[NARROW_ID]), expected, "{versions:?} {config}");
        registry.check("s", &order(&[ID, NOTE]), "").exits(0);
    }
}

#[test]
fn a_subject_that_takes_no_writes_gives_an_id_only_by_a_plain_lookup() {
    for access in ["READONLY", "IMPORT"] {
        let registry = registry();
        registry.release("s", &[version(&[ID])], mode("BACKWARD"));
        registry.send("PUT", "/mode/s", json!({"mode": access}));
        assert_eq!(answers(&registry, &[ID]), "true true");
        registry.check("s", &order(&[ID, NOTE]), "").prints(1, &format!("in the mode {access}"));
        registry.send("PUT", "/config/s", json!({"overrideMetadata": owned()}));
        assert_eq!(answers(&registry, &[ID]), "false false");
        registry.check("s", &order(&[ID]), "").prints(1, "critical[registry-refuses]");
    }
}

#[test]
fn an_unchanged_schema_that_would_be_checked_anew_can_be_refused() {
    let registry = registry();
    let config = with(mode("BACKWARD_TRANSITIVE"), "defaultMetadata", owned());
    registry.release("s", &[version(&[ID]), version(&[NARROW_ID])], config);
    registry.check("s", &order(&[NARROW_ID]), "").prints(1, "check it anew and refuse it");
}

#[test]
fn a_setting_that_is_not_modelled_is_a_gap() {
    let registry = registry();
    registry.release("s", &[version(&[ID])], with(mode("BACKWARD"), "freezeFields", true.into()));
    registry.check("s", &order(&[ID, NOTE]), "").prints(1, "the setting `freezeFields`");
    registry.check("s", &order(&[ID, NOTE]), "--confirm").exits(0);
}

#[test]
fn normalizing_checks_no_name_where_new_schemas_are_not_checked() {
    let registry = registry();
    let named = |fields: &[&str]| order(fields).replace("shop.", "my-shop.");
    let config =
        json!({"compatibility": "BACKWARD", "normalize": true, "validateNewSchemas": false});
    registry.release("s", &[json!({"schema": named(&[ID])})], config);
    registry.check("s", &named(&[ID, NOTE]), "").exits(0);
}

#[test]
fn none_is_a_subjects_own_level_only_in_a_later_apicurio() {
    const API: &str = "/apis/ccompat/v7";
    for (release, status) in [("2.6.0.Final", 1), ("3.3.2", 0)] {
        let server = altered(Make::Confluent7, move |request, fake| {
            Some(match request.path.strip_prefix(API) {
                Some(path) => fake.handle(&Request { path: path.into(), ..request.clone() }),
                None => Response::new(200, json!({"version": release})),
            })
        });
        let registry = Registry::at(format!("{}{API}", server.url));
        registry.release("s", &[version(&[ID])], mode("NONE"));
        registry.check("s", &order(&[NARROW_ID]), "").exits(status);
    }
}
