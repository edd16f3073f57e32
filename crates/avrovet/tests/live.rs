//! The command against a real registry, at `AVROVET_TEST_REGISTRY`. The tests write to it.
//! `cargo xtask live` starts one and runs them.

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "command/project.rs"]
mod project;

use serde_json::{Value, json};

use project::*;

struct Registry {
    url: String,
    /// Keeps apart the subjects of different tests and runs. `$` stands for it.
    prefix: String,
    project: Project,
}

impl Registry {
    fn new() -> Self {
        let url = std::env::var("AVROVET_TEST_REGISTRY")
            .expect("run these tests with `cargo xtask live`");
        Self { url, prefix: format!("t{}", fastrand::u32(..)), project: Project::new() }
    }

    /// Whether the server did it.
    fn send(&self, method: &str, path: &str, body: &Value) -> bool {
        let request = ureq::http::Request::builder().method(method).uri(format!(
            "{}{}",
            self.url,
            path.replace('$', &self.prefix)
        ));
        let request = request
            .header("content-type", "application/vnd.schemaregistry.v1+json")
            .body(body.to_string());
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        agent.run(request.unwrap()).is_ok()
    }

    fn register(&self, subject: &str, schema: &str) -> bool {
        self.send("POST", &format!("/subjects/{subject}/versions"), &json!({"schema": schema}))
    }

    fn set_mode(&self, subject: &str, mode: &str) -> bool {
        self.send("PUT", &format!("/config/{subject}"), &json!({"compatibility": mode}))
    }

    /// Some servers take a mode only for a subject that exists.
    fn release(&self, subject: &str, versions: &[String], mode: &str) {
        for (position, schema) in versions.iter().enumerate() {
            assert!(self.register(subject, schema));
            if position == 0 {
                // Apicurio refuses this for a subject without a rule, which is under NONE anyway.
                self.set_mode(subject, "NONE");
            }
        }
        assert!(self.set_mode(subject, mode));
    }

    fn run(&self, line: &str) -> Run {
        self.project.run(&format!("{} --registry {}", line.replace('$', &self.prefix), self.url))
    }
}

#[test]
fn the_prediction_and_the_servers_check_are_what_registering_does() {
    let registry = Registry::new();
    let proposals = [
        order(&[ID, REQUIRED_NOTE]),
        order(&[NARROW_ID, NOTE]),
        order(&[NOTE]),
        order(&[NOTE, ID]),
    ];
    let mut outcomes = Vec::new();
    for mode in [
        "BACKWARD",
        "BACKWARD_TRANSITIVE",
        "FORWARD",
        "FORWARD_TRANSITIVE",
        "FULL",
        "FULL_TRANSITIVE",
    ] {
        for (number, proposal) in proposals.iter().enumerate() {
            let subject = format!("$-{mode}-{number}");
            registry.release(&subject, &[order(&[ID]), order(&[ID, NOTE])], mode);
            registry.project.write("proposal.avsc", proposal);
            let report = registry
                .run(&format!("check proposal.avsc --subject {subject} --confirm --format json"))
                .json();
            let is_registered = registry.register(&subject, proposal);
            assert_eq!(
                rows(&report["subjects"], "mode registry/accepts registry/server/accepts"),
                [format!("{mode} {is_registered} {is_registered}")],
                "{proposal}"
            );
            outcomes.push(is_registered);
        }
    }
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

#[test]
fn an_audit_reads_every_subject_and_finds_what_it_finds_in_git() {
    let registry = Registry::new();
    let versions = [order(&[ID]), order(&[ID, NOTE]), order(&[ID, REQUIRED_NOTE])];
    for number in 0..5 {
        registry.release(&format!("$-{number}"), &versions, "BACKWARD");
    }
    let protobuf = json!({"schemaType": "PROTOBUF", "schema": "syntax = \"proto3\"; message A { int32 a = 1; }"});
    assert!(registry.send("POST", "/subjects/$-proto/versions", &protobuf));
    let live = registry.run("audit --subject '$-*' --format json").exits(1).json();
    assert_eq!(
        (live["subjects"].as_array().unwrap().len(), rows(&live["skipped"], "schema_type")),
        (5, vec!["PROTOBUF".into()])
    );
    assert_eq!(rows(&live["findings"], "versions origin/version")[0], "[1] 3");

    for schema in &versions {
        registry.project.write("order.avsc", schema).commit();
    }
    let in_git = registry.project.json("audit --git main");
    assert_eq!(
        rows(&live["findings"], "key message")[..1],
        rows(&in_git["findings"], "key message")
    );
    assert_eq!(live["subjects"][0]["passing_modes"], in_git["subjects"][0]["passing_modes"]);
    registry.run("pull $-proto").tells(2, "no Avro version");
}

#[test]
fn a_subject_can_be_logged_and_pulled_with_its_mode() {
    let registry = Registry::new();
    registry.release("$", &[order(&[NARROW_ID]), order(&[ID])], "FULL");
    let log = registry.run("log --subject $ --format json").json();
    assert_eq!(
        rows(&log["versions"], "version forward changes/0/kind"),
        ["2 false type-promoted", "1 null null"]
    );
    registry.run("pull $").exits(0);
    registry.project.write("proposal.avsc", order(&[NOTE]));
    registry
        .project
        .run(&format!("check proposal.avsc --history {}.json", registry.prefix))
        .prints(1, "under FULL");
}

#[test]
fn a_subject_that_is_not_there_passes_only_if_it_is_allowed_to() {
    let registry = Registry::new();
    registry.project.write("proposal.avsc", order(&[ID]));
    registry.run("check proposal.avsc --subject $").tells(2, "has no subject");
    registry
        .run("check proposal.avsc --subject $ --allow-new-subjects --confirm")
        .prints(0, "valid first version");
}
