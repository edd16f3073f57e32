//! `decode` prints no false record, and `encode` stores no false value.

use crate::project::*;

const PRICE: &str = r#"{"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}}"#;
const KEY: &str = r#"{"name": "key", "type": {"type": "string", "logicalType": "uuid"}}"#;
const AT: &str = r#"{"name": "at", "type": {"type": "int", "logicalType": "time-millis"}}"#;

fn with(fields: &[&str]) -> Project {
    let project = Project::new();
    project.write("order.avsc", order(fields));
    project
}

fn encode(project: &Project, flags: &str, json: &str) -> Run {
    finish(
        &mut project.avrovet(&format!("encode --schema order.avsc --hex {flags}")),
        json.as_bytes(),
    )
}

fn decode(project: &Project, flags: &str, bytes: &[u8]) -> Run {
    project.write("data.bin", bytes).run(&format!("decode data.bin --schema order.avsc {flags}"))
}

#[test]
fn a_decimal_in_digits_is_refused_and_its_bytes_make_the_round_trip() {
    let project = with(&[PRICE]);
    encode(&project, "", r#"{"price": "9.99"}"#).tells(1, "would be stored as 9593306.17");
    let printed = project.run("decode --schema order.avsc --hex 08392e3939").out;
    assert_eq!(printed, "{\"price\":\"\\u0039\\u002e\\u0039\\u0039\"}\n");
    encode(&project, "", &printed).prints(0, "08392e3939");
}

#[test]
fn every_fault_of_a_record_is_named_once() {
    let lines = format!(
        r#"{{"name": "lines", "type": ["null", {{"type": "array", "items": {}}}]}}"#,
        record("Line", &[KEY, AT])
    );
    let project = with(&[ID, REQUIRED_NOTE, &lines]);
    let json = r#"{"id": "7", "nite": null, "lines": [{"key": "nope", "at": -5}, {"at": 0}]}"#;
    let run = encode(&project, "--json plain", json);
    let places: Vec<&str> =
        run.exits(1).err.lines().map(|line| line.split('`').nth(1).unwrap()).collect();
    let expected =
        ["Order", "Order.id", "Order.lines[0].key", "Order.lines[0].at", "Order.lines[1]"];
    assert_eq!(places, expected, "{}", run.err);
    assert!(run.out.is_empty() && run.err.lines().all(|line| line.contains("<stdin>")));
}

#[test]
fn bare_datums_that_may_each_end_in_a_newline_are_not_guessed_at() {
    let project = with(&[ID]);
    assert_eq!(decode(&project, "--sequence", b"\x02\n\x04\n").tells(2, "two readings").out, "");
}

#[test]
fn a_near_miss_names_its_cause() {
    decode(&with(&[ID, NOTE]), "", b"\x02").tells(1, "--schema OLD --reader NEW");
    let project = Project::new();
    project.write("order.avsc", format!("[\"null\", {}]", order(&[ID])));
    decode(&project, "", b"\x54").tells(1, "union");
    project.write("empty.avro", "").run("decode empty.avro").tells(1, "this is empty");
}

#[test]
fn unpadded_base64_is_read_line_by_line() {
    let run = with(&[ID]).run("decode --schema order.avsc --sequence --base64 'Ag\nBA\nBg'");
    assert_eq!(run.exits(0).out, "{\"id\":1}\n{\"id\":2}\n{\"id\":3}\n");
}

#[test]
fn a_number_as_a_decimals_default_gets_its_bytes() {
    Project::new()
        .write("crate.avdl", "protocol P { record Crate { decimal(12, 4) fee = 12.5; } }")
        .run("validate crate.avdl")
        .prints(1, r#"`"\u0001\u00e8\u0048"` is 12.5"#);
}

#[test]
fn pulsars_wrapper_is_read_as_a_registrys_is() {
    let project = with(&[NARROW_ID]);
    let wrapped = |key: &str| serde_json::json!({"version": 0, "type": "AVRO", key: order(&[ID])});
    project
        .write("one.json", wrapped("schema").to_string())
        .write("all.json", format!(r#"{{"getSchemaResponses": [{}]}}"#, wrapped("data")));
    project.run("validate one.json").prints(1, "jq -r .schema");
    for file in ["one.json", "all.json"] {
        project.run(&format!("check order.avsc --history {file}")).prints(1, "type-mismatch");
    }
}
