//! Replays what real servers answered.

use serde_json::Value;

use super::fake::{Fake, Make};
use super::server::Request;
use crate::project::{Project, repository_root};

fn exchanges(server: &str) -> Vec<(Value, Request)> {
    let lines =
        std::fs::read_to_string(repository_root().join("conformance/registry-transcript.jsonl"))
            .unwrap();
    let recorded = lines
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .filter(|line| line["server"] == server && line["seq"].is_number());
    let text =
        |line: &Value, key: &str| line["request"][key].as_str().unwrap_or_default().to_owned();
    recorded
        .map(|line| {
            (
                line.clone(),
                Request {
                    method: text(&line, "method"),
                    path: text(&line, "path"),
                    body: text(&line, "body"),
                    ..Request::default()
                },
            )
        })
        .collect()
}

fn recorded_body(exchange: &Value) -> Value {
    serde_json::from_str(exchange["response"]["body"].as_str().unwrap()).unwrap_or_default()
}

fn shape(request: &Request) -> String {
    let parts = request.path.split('?').next().unwrap().split('/').skip(1);
    let fixed = [
        "subjects",
        "versions",
        "latest",
        "config",
        "mode",
        "schemas",
        "ids",
        "guids",
        "compatibility",
        "schema",
        "referencedby",
        "contexts",
    ];
    format!(
        "{} {}",
        request.method,
        parts
            .map(|part| if fixed.contains(&part) { part } else { "*" })
            .collect::<Vec<_>>()
            .join("/")
    )
}

fn is_registration(request: &Request) -> bool {
    shape(request) == "POST subjects/*/versions"
}

/// A write changes the fake as it changed the server.
fn apply(fake: &mut Fake, exchange: &Value, request: &Request) {
    if exchange["response"]["status"] == 200
        && (is_registration(request) || matches!(request.method.as_str(), "PUT" | "DELETE"))
    {
        let body = recorded_body(exchange);
        fake.next_ids =
            is_registration(request).then(|| (body["id"].clone(), body["guid"].clone()));
        assert_eq!(fake.handle(request).status, 200);
    }
}

/// Without wording, time stamps and the spelling of a schema.
fn essence(status: &Value, mut body: Value) -> Value {
    if let Some(members) = body.as_object_mut() {
        members.retain(|key, _| !["message", "messages", "ts", "deleted"].contains(&key.as_str()));
        if let Some(schema) = members.get_mut("schema") {
            *schema = serde_json::from_str(schema.as_str().unwrap()).unwrap();
        }
    }
    Value::from(vec![status.clone(), body])
}

/// The cases, on routes that the client uses, that the fake answers otherwise than the server did.
fn differences(server: &str, make: Make) -> Vec<String> {
    const USED: [&str; 12] = [
        "GET subjects",
        "GET subjects/*/versions",
        "GET subjects/*/versions/*",
        "GET subjects/*/versions/latest",
        "GET schemas/ids/*",
        "GET schemas/guids/*",
        "GET config",
        "GET config/*",
        "GET mode/*",
        "POST subjects/*",
        "POST compatibility/subjects/*/versions",
        "POST compatibility/subjects/*/versions/latest",
    ];
    const NEVER_SENT: [&str; 7] = [
        "accept html",
        "wrong content type",
        "body not json",
        "empty object",
        "schema as object",
        "unknown schemaType",
        "resolved format",
    ];
    let mut fake = Fake::new(make);
    let mut different = Vec::new();
    let mut compared = 0;
    for (exchange, request) in exchanges(server) {
        let case = exchange["case"].as_str().unwrap();
        // The client writes referenced types into the schema that it sends.
        if USED.contains(&shape(&request).as_str())
            && !NEVER_SENT.contains(&case)
            && !request.body.contains("\"references\"")
        {
            let answer = fake.handle(&request);
            if essence(&answer.status.into(), answer.json())
                != essence(&exchange["response"]["status"], recorded_body(&exchange))
            {
                different.push(case.to_owned());
            }
            compared += 1;
        }
        apply(&mut fake, &exchange, &request);
    }
    assert!(compared > 120, "{compared}");
    different
}

#[test]
fn the_fake_answers_as_confluent_did() {
    // There the server itself failed, with HTTP 500.
    let beyond_the_fake = ["alias matches two writer fields, percent sign in old schema"];
    assert_eq!(differences("confluent-8.3.1", Make::Confluent8), beyond_the_fake);
    assert_eq!(differences("confluent-7.9.9", Make::Confluent7), beyond_the_fake);
}

#[test]
fn the_fake_answers_as_karapace_did_but_for_its_own_avro_rules() {
    let by_python_avro = [
        "hyphen in namespace: check",
        "hyphen in field: check",
        "comment in schema: check",
        "alias matches two writer fields",
        "validateNewSchemas off, bad default: check",
        "validateNewSchemas on again, same schema: check",
        "hyphen in namespace with normalize",
        "alias matches two writer fields, percent sign in old schema",
    ];
    assert_eq!(differences("karapace-6.2.0", Make::Karapace), by_python_avro);
}

#[test]
fn the_prediction_is_what_confluent_did_on_each_registration() {
    for (name, make, target) in [
        ("confluent-8.3.1", Make::Confluent8, "confluent-8"),
        ("confluent-7.9.9", Make::Confluent7, "confluent-7"),
    ] {
        let (fake, server) = Fake::new(make).serve();
        let mut unknowable = Vec::new();
        let mut registrations = 0;
        for (exchange, request) in exchanges(name) {
            if is_registration(&request) {
                let project = Project::new();
                let body = serde_json::from_str::<Value>(&request.body).unwrap();
                project
                    .write("proposal.avsc", body["schema"].as_str().unwrap())
                    .write("refs/none.txt", "");
                for text in fake.lock().unwrap().referenced(&body, true).unwrap() {
                    project.write("refs/referenced.avsc", text);
                }
                let subject =
                    percent_encoding::percent_decode_str(request.path.split('/').nth(2).unwrap())
                        .decode_utf8_lossy();
                let report = project.json(&format!("check proposal.avsc --ref refs --subject '{subject}' --target {target} --allow-new-subjects --registry {}", server.url));
                let is_right = report["subjects"][0]["registry"]["accepts"]
                    == (exchange["response"]["status"] == 200);
                if !is_right {
                    unknowable.push(exchange["case"].as_str().unwrap().to_owned());
                }
                registrations += 1;
            }
            apply(&mut fake.lock().unwrap(), &exchange, &request);
        }
        // Both turn on what the registering client sends beside the schema.
        assert_eq!(
            (registrations, unknowable),
            (
                56,
                vec![
                    "reference to a deleted version: register".to_owned(),
                    "reserved field: register".to_owned()
                ]
            ),
            "{name}"
        );
    }
}
