//! What old data holds, read through a schema that safe fixes have fixed.

use avrovet_core::{
    Decoder, Encoder, Framing, JsonStyle, Listing, Outcome, Policy, Report, Schema, Source, Subject,
};
use serde_json::{Value, json};

use crate::support::*;

/// Some names differ only in their spelling, some are alike, and some are strangers.
const NAMES: [&str; 8] = ["user_id", "userId", "user", "mail", "e_mail", "EMail", "phone", "note"];

/// Fields whose value is their name, so that a value that is lost or misplaced shows.
fn record(rng: &mut fastrand::Rng, are_defaults_allowed: bool) -> Value {
    let mut names = NAMES.to_vec();
    rng.shuffle(&mut names);
    let field = |name| match rng.u8(..4) {
        0 => json!({"name": name, "type": "string"}),
        1 if are_defaults_allowed => {
            json!({"name": name, "type": ["null", "string"], "default": null})
        }
        2 if are_defaults_allowed => {
            json!({"name": name, "type": {"type": "string", "default": ""}})
        }
        _ => json!({"name": name, "type": ["string", "null"]}),
    };
    json!({"type": "record", "name": "R", "fields": names[..3].iter().map(field).collect::<Value>()})
}

fn names(record: &Value) -> impl Iterator<Item = &str> {
    record["fields"].as_array().unwrap().iter().map(|field| field["name"].as_str().unwrap())
}

fn read(
    writer: &Schema,
    reader: &Schema,
    bytes: &[u8],
    style: JsonStyle,
) -> Option<(Value, Vec<String>)> {
    let mut json = Vec::new();
    let decoder = Decoder::new().writer(writer).reader(reader).framing(Framing::Bare).style(style);
    let decoded = decoder.decode(bytes, &mut json).ok()?;
    Some((serde_json::from_slice(&json).unwrap(), decoded.warnings))
}

#[test]
fn after_safe_fixes_every_old_value_is_read_back_or_still_reported() {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut turned_green = 0;
    for _ in 0..20_000 {
        let old = record(&mut rng, false);
        let new = record(&mut rng, true);
        let old_text = old.to_string();
        let new_text = new.to_string();
        let check = |text: &str| {
            Subject::new("test", Source::new("new.avsc", text))
                .check(&history(&[&old_text]), &Policy::default())
                .unwrap()
        };
        let was_blocked = check(&new_text).is_blocked();
        let fix = check(&new_text).fix().unwrap();
        if !was_blocked || check(fix.source().text()).is_blocked() {
            continue;
        }
        turned_green += 1;
        let writer = schema(&old_text);
        let datum = names(&old).map(|name| (name, name)).collect::<Value>();
        let mut bytes = Vec::new();
        let encoder = Encoder::new(&writer).style(JsonStyle::Plain);
        encoder
            .encode(datum.to_string().as_bytes(), |part| {
                std::io::Write::write_all(&mut bytes, part)
            })
            .unwrap();
        let (read, _) =
            read(&writer, &schema(fix.source().text()), &bytes, JsonStyle::Plain).unwrap();
        let reported = outline(check(fix.source().text()));
        for name in names(&old) {
            let holder = names(&new).find(|holder| read[holder] == name);
            let has_namesake = names(&new)
                .filter(|other| names(&old).all(|own| own != *other))
                .any(|other| plain(other) == plain(name));
            let is_reported = reported.iter().any(|finding| finding.contains("likely-rename"));
            assert!(
                holder.map_or(is_reported || !has_namesake, |holder| plain(holder) == plain(name)),
                "{name}: {old} to {}",
                fix.source().text()
            );
        }
    }
    assert!(turned_green > 200, "{turned_green}");
}

#[test]
fn decoding_a_witness_gives_what_the_witness_says() {
    let bent = ("".to_owned(), "{'name': 'a', 'type': 'bytes', 'default': '€'}".to_owned());
    let uuid = (
        "".to_owned(),
        "{'name': 'a', 'type': {'type': 'string', 'logicalType': 'uuid'}, 'default': ''}"
            .to_owned(),
    );
    let mut tried = 0;
    for (old, new) in (0..1_500).map(avrovet_testgen::pair).chain([bent, uuid]) {
        let (Ok(writer), Ok(reader)) = (Schema::parse(&source(&old)), Schema::parse(&source(&new)))
        else {
            continue;
        };
        let mut listing = Listing::default();
        listing.witnesses = avrovet_core::Witnesses::All;
        for witness in Report::new(vec![backward(&old, &new)], &listing)
            .findings()
            .iter()
            .filter_map(|finding| finding.witness())
            .filter(|witness| witness.reader() == avrovet_core::Reader::Java)
        {
            let decoded =
                read(&writer, &reader, &hex::decode(witness.hex()).unwrap(), JsonStyle::Avro);
            let needs_conversions = witness.summary().contains("conversions are on");
            let agrees = match (witness.outcome(), decoded) {
                (Outcome::Fails, Some((_, warnings))) => {
                    needs_conversions && warnings.concat().contains("conversions are on")
                }
                (Outcome::Fails, None) => !needs_conversions,
                (_, decoded) => decoded.is_some(),
            };
            assert!(agrees, "{old} to {new}: {}", witness.summary());
            tried += 1;
        }
    }
    assert!(tried > 500, "{tried}");
}

#[test]
fn a_doc_is_evidence_only_if_it_says_something_and_the_names_do_not_contradict_it() {
    use avrovet_core::Safety::{Guess, Safe};
    for (old, new, doc, safety) in [
        ("buyer", "customer", "Who placed the order", Some(Safe)),
        ("timeout", "timeoutMs", "How long to wait", Some(Safe)),
        ("passwordHash", "displayName", "TODO", None),
        ("passwordHash", "displayName", "Required field.", None),
        ("passwordHash", "displayName", "Type inferred from null", None),
        ("timeout_ms", "timeout_s", "How long to wait", Some(Guess)),
        ("enabled", "disabled", "Whether it is on", Some(Guess)),
        ("isValid", "isInvalid", "After the check", Some(Guess)),
        ("minPrice", "maxPrice", "A bound", Some(Guess)),
        ("v1_23", "v12_3", "", None),
    ] {
        let field = |name| format!("{{'name': '{name}', 'type': 'int', 'doc': '{doc}'}}");
        let report = report(backward(&field(old), &field(new)));
        assert_eq!(report.findings()[0].fix().map(|fix| fix.safety()), safety, "{old} to {new}");
    }
}

#[test]
fn a_fix_to_a_key_that_may_be_released_is_a_guess() {
    let steps = |subject| {
        let proposal = source("{'name': 'a', 'type': ['string', 'null'], 'default': null}");
        Subject::new(subject, proposal)
            .validate(&Policy::default())
            .unwrap()
            .fix()
            .unwrap()
            .steps()
            .len()
    };
    assert_eq!([steps("orders-value"), steps("orders-key")], [1, 0]);
}
