//! Audits of a registry, and the ways in which servers depart from Confluent's.

use serde_json::{Value, json};

use super::fake::{Fake, Make};
use super::server::{Request, Response, Server};
use super::{Registry, mode, version};
use crate::project::*;

/// The fake, with some answers replaced.
pub(super) fn altered(
    make: Make,
    mut alter: impl FnMut(&Request, &mut Fake) -> Option<Response> + Send + 'static,
) -> Registry {
    let mut fake = Fake::new(make);
    Registry::at(
        Server::start(move |request| {
            alter(request, &mut fake).unwrap_or_else(|| fake.handle(request))
        })
        .url,
    )
}

fn not_found() -> Response {
    Response::new(404, json!({"error_code": 40401, "message": "Subject not found."}))
}

#[test]
fn an_audit_goes_on_past_what_it_cannot_read_and_what_is_not_avro() {
    let mut limited = 2;
    let registry = altered(Make::Confluent8, move |request, fake| {
        fake.page = 2;
        match request.path.as_str() {
            "/subjects/secret/versions" if request.method == "GET" => Some(Response::new(403, "")),
            "/subjects/order/versions/latest" if limited > 0 => {
                limited -= 1;
                Some(Response::new(429, "").with("retry-after: 0"))
            }
            _ => None,
        }
    });
    registry.release(
        ":.dev:address",
        &[
            json!({"schema": record("Address", &[ID])}),
            json!({"schema": record("Address", &[NARROW_ID])}),
        ],
        mode("NONE"),
    );
    let using = |number: u8| json!({"schema": order(&[r#"{"name": "to", "type": "Address"}"#]), "references": [{"name": "shop.Address", "subject": "address", "version": number}]});
    registry.release(":.dev:order", &[using(1), using(2)], mode("BACKWARD"));
    registry.release(
        "order",
        &[version(&[ID]), version(&[ID, NOTE]), version(&[NOTE, ID])],
        mode("FULL"),
    );
    registry.release("secret", &[version(&[ID])], mode("FULL"));
    registry.release(
        "proto",
        &[json!({"schemaType": "PROTOBUF", "schema": "message A {}"})],
        mode("FULL"),
    );

    let report = registry.run("audit --format json").exits(2).json();
    assert_eq!(
        rows(&report["subjects"], "subject status verdict audit/versions"),
        [
            ":.dev:address changed compatible 2",
            ":.dev:order changed blocked 2",
            "order changed compatible 3",
            "secret unread blocked 0"
        ]
    );
    assert_eq!(rows(&report["findings"], "rule"), ["type-mismatch", "unread-subject"]);
    assert_eq!(
        (report["error"]["kind"].as_str(), rows(&report["skipped"], "subject")),
        (Some("unread"), vec!["proto".into()])
    );
    registry
        .run("audit --write-baseline known.json")
        .prints(2, "Skipped 1 PROTOBUF subject")
        .prints(2, "1 could not be read");
    registry.run("audit --subject ':.dev:*' --baseline known.json").exits(0);
    registry.run("log --subject :.dev:order").prints(0, "`long` becomes `int`");
    registry.run("pull proto order").tells(2, "no Avro version of `proto`");
}

#[test]
fn an_older_version_of_another_schema_type_rules_out_the_transitive_modes() {
    let registry = Registry::new();
    let versions =
        [json!({"schemaType": "JSON", "schema": "{}"}), version(&[ID]), version(&[ID, NOTE])];
    registry.release("$", &versions, mode("BACKWARD"));
    let report = registry.run("audit --subject $ --format json").exits(1).json();
    assert_eq!(rows(&report["subjects"], "passing_modes"), ["[BACKWARD,FORWARD,FULL,NONE]"]);
}

#[test]
fn a_subject_that_karapace_hides_is_not_new() {
    let registry =
        altered(Make::Karapace, |request, _| request.path.contains("/hidden").then(not_found));
    let check = |subject, flags: &str| {
        registry.check(
            subject,
            &order(&[ID]),
            &format!("--basic-auth key:secret --allow-new-subjects {flags}"),
        )
    };
    check("hidden", "--confirm").tells(2, "may not read `hidden`");
    check("hidden", "").tells(2, "with `--confirm`");
    check("fresh", "--confirm").prints(0, "the server accepts it");
}

#[test]
fn a_mode_that_may_not_be_read_can_be_given() {
    let registry = altered(Make::Karapace, |request, _| {
        (request.method == "GET" && request.path.starts_with("/config"))
            .then(|| Response::new(403, ""))
    });
    registry.release("s", &[version(&[ID])], mode("BACKWARD"));
    registry.check("s", &order(&[ID, NOTE]), "").tells(2, "choose one with `--mode`");
    registry
        .check("s", &order(&[ID, NOTE]), "--mode FULL --confirm")
        .prints(0, "may not read the settings");
}

#[test]
fn karapace_is_named_and_gets_only_calls_that_it_has() {
    let registry = Registry::at(Fake::new(Make::Karapace).serve().1.url);
    registry.release("s", &[version(&[ID])], mode("BACKWARD"));
    let run = registry.check("s", &order(&[ID, NOTE]), "--request");
    run.prints(0, "This server is Karapace 6.2.0").prints(0, "/subjects/s/versions/latest?");
    assert!(!run.out.contains("confluent-7"));
    registry
        .run("decode --hex 010000000000004000800000000000000102")
        .tells(2, "Karapace, which has no schema GUIDs");
    registry
        .project
        .run(&format!("check proposal.avsc --registry {}/contexts/.dev", registry.url))
        .tells(2, "Karapace, which has no contexts");
}

#[test]
fn karapace_takes_an_older_version_again_only_in_the_form_that_it_has() {
    let registry = altered(Make::Karapace, |request, _| {
        let is_lookup = request.method == "POST" && request.path == "/subjects/user";
        (is_lookup && !request.body.contains("references"))
            .then(|| Response::new(404, json!({"error_code": 40403})))
    });
    registry.release("s", &[version(&[NARROW_ID]), version(&[ID])], mode("BACKWARD"));
    registry.check("s", &order(&[NARROW_ID]), "--confirm").prints(1, "the server accepts it");
    registry
        .check("s", &order(&[r#"{"name": "id", "type": {"type": "int"}}"#]), "--confirm")
        .prints(1, "the server refuses it");

    registry.release("address", &[json!({"schema": record("Address", &[ID])})], mode("BACKWARD"));
    let older = order(&[NARROW_ID, r#"{"name": "to", "type": "Address"}"#]);
    let references = json!([{"name": "shop.Address", "subject": "address", "version": 1}]);
    registry.release(
        "user",
        &[json!({"schema": older, "references": references}), version(&[ID])],
        mode("BACKWARD"),
    );
    registry.project.write("address.avsc", record("Address", &[ID]));
    registry
        .check("user", &older, "--confirm --ref address.avsc")
        .prints(1, "the server accepts it");
}

#[test]
fn apicurios_cap_hides_no_subject_and_its_path_is_found() {
    const API: &str = "/apis/ccompat/v7";
    let server = altered(Make::Confluent7, |request, fake| match request.path.strip_prefix(API) {
        // The second page holds only artifacts that are no schemas.
        Some("/subjects") => Some(Response::new(200, json!(["a"]))),
        Some("/subjects?offset=1") => Some(Response::new(200, json!([]))),
        Some(path) => Some(fake.handle(&Request { path: path.into(), ..request.clone() })),
        None => Some(Response::new(404, json!({"error_code": 404}))),
    });
    let registry = Registry::at(format!("{}{API}", server.url));
    for subject in ["a", "b"] {
        registry.release(subject, &[version(&[ID])], mode("BACKWARD"));
    }
    assert_eq!(
        rows(&registry.run("audit --format json").json()["subjects"], "subject"),
        ["a", "b"]
    );
    server
        .run("audit")
        .tells(2, &format!("Apicurio, which has Confluent's API at {}", registry.url));

    let names: Value = (0..1_000).map(|number| number.to_string()).collect();
    Registry::at(Server::start(move |_| Response::new(200, &names)).url)
        .run("audit")
        .tells(2, "may have more");
}

#[test]
fn every_unknown_subject_is_named() {
    let registry = Registry::new();
    registry.project.write("s/first.avsc", "\"int\"").write("s/second.avsc", "\"int\"");
    registry.run("check s").tells(2, "no subject `first`").tells(2, "no subject `second`");
    registry
        .run("pull first second")
        .tells(2, "no subject `first`")
        .tells(2, "no subject `second`");
}

#[test]
fn a_schema_that_differs_only_in_javas_string_property_is_said_to() {
    let registry = Registry::new();
    let generated = r#"{"name": "name", "type": {"type": "string", "avro.java.string": "String"}}"#;
    registry.release("$", &[version(&[generated])], mode("BACKWARD"));
    registry
        .check("$", &order(&[r#"{"name": "name", "type": "string"}"#]), "")
        .prints(0, "only in `avro.java.string`");
}

#[test]
fn an_oauth_token_is_fetched_renewed_and_never_printed() {
    let mut issued = 0;
    let issuer = Server::start(move |request| {
        issued += 1;
        match (request.headers["authorization"].as_str(), request.body.as_str()) {
            ("Basic aWQ6czNjcmV0", "grant_type=client_credentials&scope=read") => Response::new(
                200,
                json!({"access_token": format!("token-{issued}"), "expires_in": 3600}),
            ),
            _ => Response::new(
                401,
                json!({"error": "invalid_client", "error_description": "wr0ng is no secret"}),
            ),
        }
    });
    let registry = altered(Make::Confluent8, |request, _| {
        let token = request.headers.get("authorization")?;
        (token != "Bearer token-2").then(|| Response::new(401, json!({"message": token})))
    });
    registry.release("s", &[version(&[ID])], mode("BACKWARD"));
    let check = |secret: &str| {
        let flags = format!(
            "--oauth-token-url {}/token --oauth-client-id id --oauth-client-secret {secret} --oauth-scope read",
            issuer.url
        );
        registry.check("s", &order(&[ID, NOTE]), &flags)
    };
    check("s3cret").prints(0, "compatible");
    assert_eq!(issuer.take_log().len(), 2);
    check("s3cret").tells(2, "HTTP 401 (Bearer ***)");
    check("wr0ng").tells(2, "invalid_client: *** is no secret");
    registry.check("s", &order(&[ID]), "--oauth-client-id id").tells(2, "`--oauth-token-url`");
}

#[test]
fn a_failed_listing_of_the_remaining_subjects_stops_an_audit() {
    let server = altered(Make::Confluent7, |request, _| {
        let refusal = Response::new(403, json!({"error_code": 403}));
        request.path.starts_with("/subjects?limit=").then_some(refusal)
    });
    server.run("audit").tells(2, "HTTP 403");
}

#[test]
fn a_list_that_is_capped_and_does_not_page_stops_an_audit() {
    let refusing_above = |cap: usize| {
        let registry = altered(Make::Confluent8, move |request, _| {
            let query =
                request.path.strip_prefix("/subjects").filter(|rest| !rest.starts_with('/'))?;
            let limit = query.strip_prefix("?limit=").map_or(0, |limit| limit.parse().unwrap());
            Some(if limit > cap {
                Response::new(400, "")
            } else {
                Response::new(200, json!(["a"]))
            })
        });
        registry.release("a", &[version(&[ID])], mode("BACKWARD"));
        registry.run("audit")
    };
    refusing_above(1).tells(2, "may have more");
    refusing_above(100).exits(0);
}
