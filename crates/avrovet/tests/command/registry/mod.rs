//! What the command makes of a registry's contents. With `AVROVET_TEST_REGISTRY` set to the URL of
//! a disposable Confluent registry, these tests write to that one instead of the fake.

mod contracts;
mod fake;
mod ids;
mod server;
mod servers;
mod transcript;
mod transport;

use serde_json::{Value, json};

use crate::project::*;
use fake::{Fake, Make};

struct Registry {
    url: String,
    /// Keeps apart the subjects of tests that share a real registry.
    prefix: String,
    project: Project,
}

impl Registry {
    fn new() -> Self {
        let url = std::env::var("AVROVET_TEST_REGISTRY")
            .unwrap_or_else(|_| Fake::new(Make::Confluent8).serve().1.url);
        Self::at(url)
    }

    fn at(url: String) -> Self {
        Self { url, prefix: format!("t{}", fastrand::u32(..)), project: Project::new() }
    }

    /// `$` stands for the prefix, here and in commands.
    fn send(&self, method: &str, path: &str, body: Value) -> Value {
        let request = ureq::http::Request::builder().method(method).uri(format!(
            "{}{}",
            self.url,
            path.replace('$', &self.prefix)
        ));
        let request = request
            .header("content-type", "application/json")
            .body(body.to_string().replace('$', &self.prefix))
            .unwrap();
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        serde_json::from_str(&agent.run(request).unwrap().body_mut().read_to_string().unwrap())
            .unwrap()
    }

    /// Returns the id of the last version.
    fn release(&self, subject: &str, versions: &[Value], config: Value) -> u64 {
        self.send("PUT", &format!("/config/{subject}"), json!({"compatibility": "NONE"}));
        let ids: Vec<Value> = versions
            .iter()
            .map(|body| self.send("POST", &format!("/subjects/{subject}/versions"), body.clone()))
            .collect();
        self.send("PUT", &format!("/config/{subject}"), config);
        ids.last().unwrap()["id"].as_u64().unwrap()
    }

    fn run(&self, line: &str) -> Run {
        self.project.run(&format!("{} --registry {}", line.replace('$', &self.prefix), self.url))
    }

    fn check(&self, subject: &str, proposal: &str, flags: &str) -> Run {
        self.project.write("proposal.avsc", proposal);
        self.run(&format!("check proposal.avsc --subject {subject} {flags}"))
    }
}

fn version(fields: &[&str]) -> Value {
    json!({"schema": order(fields)})
}

fn mode(level: &str) -> Value {
    json!({"compatibility": level})
}

#[test]
fn the_mode_in_force_is_the_registrys_unless_one_is_given() {
    let registry = Registry::new();
    registry.release(
        "$-value",
        &[version(&[ID]), version(&[ID, NOTE])],
        mode("BACKWARD_TRANSITIVE"),
    );
    let report =
        registry.check("$-value", &order(&[ID, REQUIRED_NOTE]), "--format json --confirm").json();
    assert_eq!(
        rows(&report["subjects"], "mode registry/accepts registry/server/accepts"),
        ["BACKWARD_TRANSITIVE false false"]
    );
    assert_eq!(
        rows(&report["findings"], "rule versions witness/outcome"),
        ["missing-default [1] fails"]
    );
    registry
        .check("$-value", &order(&[ID, REQUIRED_NOTE]), "--mode BACKWARD")
        .prints(0, "compatible, but the registry will still refuse")
        .prints(0, "under BACKWARD_TRANSITIVE, and its answer is for that");
    registry
        .check("$-value", &order(&[ID, REQUIRED_NOTE]), "--mode BACKWARD --confirm")
        .prints(1, "high[unknown-registry-setting]: the server refuses");
    registry.run("pull $-value").prints(0, ".json");
    registry
        .project
        .run(&format!("check proposal.avsc --history {}-value.json", registry.prefix))
        .prints(1, "was under BACKWARD_TRANSITIVE, and so is this check");
    registry
        .project
        .run(&format!(
            "check proposal.avsc --history {}-value.json --mode BACKWARD",
            registry.prefix
        ))
        .exits(0);
    registry.run("diff registry:$-value@-2 proposal.avsc").tells(2, "versions count from 1");
}

#[test]
fn a_mistyped_subject_never_passes() {
    let registry = Registry::new();
    registry.release("$-value", &[version(&[ID])], mode("BACKWARD"));
    registry
        .check("$", &order(&[ID]), "")
        .tells(2, &format!("Did you mean `{}-value`", registry.prefix));
    registry
        .check("$", &order(&[ID]), "--allow-new-subjects --confirm")
        .prints(0, "valid first version")
        .prints(0, "Did you mean");
    registry.check("''", &order(&[ID]), "--allow-new-subjects").tells(2, "--subject");
}

#[test]
fn an_identical_live_version_is_accepted_and_a_deleted_one_is_not() {
    let registry = Registry::new();
    registry.release("$", &[version(&[NARROW_ID]), version(&[ID])], mode("BACKWARD"));
    registry
        .check("$", &order(&[NARROW_ID]), "--confirm")
        .prints(1, "accepts it: it is identical to version 1")
        .prints(1, "the server accepts it");
    registry.send("DELETE", "/subjects/$/versions/1", Value::Null);
    registry
        .check("$", &order(&[NARROW_ID]), "--confirm")
        .prints(1, "refuses it: TYPE_MISMATCH")
        .prints(1, "the server refuses it");
}

#[test]
fn aliases_contexts_and_groups_choose_what_is_compared() {
    let registry = Registry::new();
    registry.release("$", &[version(&[ID])], mode("FORWARD"));
    registry.send("PUT", "/config/$-nick", json!({"alias": "$"}));
    registry
        .check("$-nick", &order(&[NARROW_ID]), "--confirm")
        .prints(0, "under FORWARD")
        .prints(0, "is an alias of");
    registry.release(":.dev:$", &[version(&[ID])], mode("BACKWARD"));
    registry.check(":.dev:$", &order(&[NARROW_ID]), "").prints(1, "type-mismatch");
    let in_group = |fields: &[&str], major: &str| json!({"schema": order(fields), "metadata": {"properties": {"major": major}}});
    registry.release(
        "$-grouped",
        &[in_group(&[ID], "1"), in_group(&[NARROW_ID], "2")],
        json!({"compatibility": "BACKWARD_TRANSITIVE", "compatibilityGroup": "major"}),
    );
    registry.check("$-grouped", &order(&[NARROW_ID, NOTE]), "--confirm").prints(0, "`major` group");
    registry
        .check("$-grouped", &order(&[NARROW_ID, REQUIRED_NOTE]), "--confirm")
        .prints(1, "the server refuses it");
}

#[test]
fn a_subjects_settings_decide_whether_a_bad_default_blocks() {
    let proposal = order(&[ID, r#"{"name": "count", "type": "int", "default": "x"}"#]);
    let strict = Registry::at(Fake::new(Make::Confluent7).serve().1.url);
    strict.release("$", &[version(&[ID])], json!({"compatibility": "NONE", "normalize": true}));
    strict.check("$", &proposal, "--target confluent-7").prints(1, "make the registry refuse it");
    let lax = Registry::new();
    lax.release(
        "$",
        &[version(&[ID])],
        json!({"compatibility": "NONE", "validateNewSchemas": false}),
    );
    lax.check("$", &proposal, "--target confluent-8").prints(0, "make the registry accept it");
}

#[test]
fn another_schema_type_in_the_history_refuses_any_avro_schema() {
    let registry = Registry::new();
    registry.release("$", &[json!({"schemaType": "JSON", "schema": "{}"})], mode("BACKWARD"));
    registry.check("$", &order(&[ID]), "").prints(1, "has the schema type JSON");
    registry.check("$", &order(&[ID]), "--mode NONE").prints(0, "compatible");
}

fn with_references() -> (Registry, u64) {
    let registry = Registry::new();
    registry.release("$-address", &[json!({"schema": record("Address", &[ID])})], mode("BACKWARD"));
    let references = json!([{"name": "shop.Address", "subject": "$-address", "version": 1}]);
    let id = registry.release("$", &[json!({"schema": order(&[r#"{"name": "to", "type": "Address"}"#]), "references": references})], mode("BACKWARD"));
    (registry, id)
}

#[test]
fn references_are_resolved_for_check_diff_and_pull() {
    let (registry, _) = with_references();
    let proposal =
        order(&[&format!(r#"{{"name": "to", "type": {}}}"#, record("Address", &[NARROW_ID]))]);
    registry.check("$", &proposal, "").prints(1, "Order.to.id");
    registry.run("diff registry:$@1 proposal.avsc").prints(0, "`long` becomes `int`");
    registry.run("diff registry:$-address registry:$-address@latest").prints(0, "No changes");
    registry.run("pull $ --output pulled").prints(0, ".json");
    registry
        .project
        .run(&format!("check proposal.avsc --history pulled/{}.json", registry.prefix))
        .prints(1, "Order.to.id");
}

#[test]
fn decode_looks_a_schema_up_by_its_id_and_can_keep_it() {
    let (registry, id) = with_references();
    assert_eq!(
        registry.run(&format!("decode --hex 00{id:08x}0e --cache kept")).out,
        "{\"to\":{\"id\":7}}\n"
    );
    assert_eq!(std::fs::read_dir(registry.project.path("kept")).unwrap().count(), 1);
    registry.run("decode --hex 007fffffff0e").tells(2, "the schema with id 2147483647");
}

#[test]
fn the_registrys_mode_never_weakens_the_settings() {
    let registry = Registry::new();
    registry.release("$", &[version(&[ID])], mode("NONE"));
    registry.project.write("avrovet.toml", "mode = \"BACKWARD\"\n");
    let report = registry.check("$", &order(&[NARROW_ID]), "--format json").exits(1).json();
    assert_eq!(rows(&report["subjects"], "mode registry/accepts"), ["BACKWARD true"]);
}

#[test]
fn an_audit_gives_a_subject_the_overrides_of_its_file() {
    let registry = Registry::new();
    registry.release("$", &[version(&[NARROW_ID]), version(&[ID])], mode("BACKWARD"));
    registry.run("audit --subject $").exits(0);
    let settings = format!(
        "[[override]]\npaths = [\"order.avsc\"]\nsubject = \"{}\"\nmode = \"FULL\"\n",
        registry.prefix
    );
    registry.project.write("order.avsc", order(&[ID])).write("avrovet.toml", settings);
    registry.run("audit --subject $").prints(1, "type-mismatch");
}
