//! Which schema the id in a message names.

use serde_json::{Value, json};

use super::Registry;
use super::server::{Response, Server};

/// The id 1 in 4 bytes and in 8, each before the unscaled number 1999.
const SHORT: &str = "decode --json plain --hex 00000000010407cf";
const WIDE: &str = "decode --json plain --hex 0000000000000000010407cf";

fn price(scale: u8) -> Value {
    let decimal =
        json!({"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": scale});
    json!({"type": "record", "name": "Line", "fields": [{"name": "price", "type": decimal}]})
}

fn stored(scale: u8) -> Response {
    Response::new(200, json!({"schema": price(scale).to_string()}))
}

fn absent(code: u32) -> Response {
    Response::new(404, json!({"error_code": code}))
}

#[test]
fn an_id_that_two_contexts_have_needs_its_subject() {
    let server = Server::start(|request| match request.path.as_str() {
        "/contexts" => Response::new(200, json!([".", ".linked"])),
        "/schemas/ids/1" => stored(4),
        "/schemas/ids/1?subject=:.linked:" | "/schemas/ids/1?subject=orders-value" => stored(2),
        "/schemas/ids/2" => stored(3),
        _ => absent(40403),
    });
    let registry = Registry::at(server.url);
    assert_eq!(registry.run(SHORT).tells(2, "in the context `:.linked:`").out, "");
    registry.run(&format!("{SHORT} --subject orders-value")).prints(0, "19.99");
    registry.run("decode --json plain --hex 00000000020407cf").prints(0, "1.999");
}

#[test]
fn apicurios_two_kinds_of_id_must_agree_or_be_told_apart() {
    let apicurio = |global: fn() -> Response| {
        let server = Server::start(move |request| match request.path.split('?').next() {
            Some("/apis/ccompat/v7/schemas/ids/1") => stored(4),
            Some("/apis/registry/v2/ids/globalIds/1") => global(),
            _ => absent(40403),
        });
        Registry::at(format!("{}/apis/ccompat/v7", server.url))
    };
    for line in [SHORT, WIDE] {
        let differing = apicurio(|| Response::new(200, price(2)));
        assert_eq!(differing.run(line).tells(2, "`--id-kind content`").out, "");
        differing.run(&format!("{line} --id-kind global --cache kept")).prints(0, "19.99");
        differing.run(&format!("{line} --id-kind content --cache kept")).prints(0, "0.1999");
        apicurio(|| Response::new(200, price(4))).run(line).prints(0, "0.1999");
        apicurio(|| absent(404)).run(line).prints(0, "0.1999");
        apicurio(|| Response::new(403, "")).run(line).tells(2, "`--id-kind content`");
    }
}

#[test]
fn one_schema_stands_for_one_id_and_a_registry_for_all() {
    let server = Server::start(|request| match request.path.as_str() {
        "/schemas/ids/1" => stored(2),
        "/schemas/ids/2" => stored(4),
        _ => absent(40403),
    });
    let registry = Registry::at(server.url);
    registry.project.write("price.avsc", price(4).to_string());
    for text in ["00000000010407cf00000000020407cf", "00000000010407cf\n00000000020407cf"] {
        let line = format!("decode --schema price.avsc --sequence --hex '{text}'");
        assert_eq!(registry.project.run(&line).tells(2, "by the ids 1 and 2").out, "");
    }
    let line = "decode --schema price.avsc --json plain --hex 00000000010407cf";
    registry.run(line).prints(0, "19.99");
}

#[test]
fn a_registry_that_refuses_is_an_error_and_no_fault_of_the_data() {
    let registry = Registry::at(Server::start(|_| Response::new(401, "")).url);
    let run = registry.run(SHORT);
    run.tells(2, "check the credentials");
    assert!(!run.err.contains("--hex"), "{}", run.err);
}
