//! The manual's table of changes by reader, made from what the libraries answered.
//!
//! Each case has a `change` in words, the fields of an `old` and a `new` record, and one old record
//! as `value`. Recording adds what each reader `gets`.

use anyhow::{Context, Result};
use avrovet_core::{Encoder, JsonStyle, Mode, Reader};
use serde_json::{Value, json};

use super::Libraries;
use crate::judge::{self, items, text};
use crate::tally::Tally;

const CASES: &str = "reader-cases.jsonl";
const MANUAL: &str = "docs/readers.md";
const READERS: [Reader; 4] = [Reader::Java, Reader::Fastavro, Reader::Avsc, Reader::AsWritten];
const START: &str = "| Change |";

fn schema(fields: &Value) -> String {
    json!({"type": "record", "name": "shop.Order", "fields": fields}).to_string()
}

pub(super) fn record(libraries: &mut Libraries) -> Result<()> {
    let mut cases = judge::recorded(CASES)?;
    for case in &mut cases {
        let (old, new) = (schema(&case["old"]), schema(&case["new"]));
        let mut records = Vec::new();
        Encoder::new(&judge::schema(&old)?).style(JsonStyle::Plain).encode(
            case["value"].to_string().as_bytes(),
            |record| {
                records.push(hex::encode(record));
                Ok(())
            },
        )?;
        let request =
            json!({"op": "read", "writer": old, "reader": new, "hex": records, "logical": true});
        let answers = [
            libraries.java.ask(request)?["results"][0].take(),
            libraries.read(Reader::Fastavro, &old, Some(&new), &records)?.remove(0),
            libraries.read(Reader::Avsc, &old, Some(&new), &records)?.remove(0),
            libraries.read(Reader::Fastavro, &old, None, &records)?.remove(0),
        ];
        let field = text(&case["field"]).to_owned();
        for (reader, answer) in READERS.iter().zip(answers) {
            case["gets"][reader.as_str()] = match answer["value"].get(&field) {
                _ if answer["read"] != true => "throws".into(),
                None => format!("no `{field}`").into(),
                Some(value) => format!("`{}`", shown(value)).into(),
            };
        }
    }
    let lines: String = cases.iter().map(|case| format!("{case}\n")).collect();
    std::fs::write(crate::root().join("conformance").join(CASES), lines)?;
    Ok(std::fs::write(crate::root().join(MANUAL), manual(&cases)?)?)
}

/// Without the marks of the oracles, and without the wrappers of unions.
fn shown(value: &Value) -> String {
    let only = value
        .as_object()
        .filter(|members| members.len() == 1)
        .and_then(|members| members.iter().next());
    match only {
        _ if let Some(converted) = value["$text"].as_str() => converted.into(),
        _ if let Some(inner) = value.get("$value") => shown(inner),
        Some((mark, bytes)) if mark == "$bytes" || mark == "bytes" => {
            format!(
                "bytes {}",
                hex::encode(text(bytes).chars().map(|byte| byte as u8).collect::<Vec<u8>>())
            )
        }
        Some((wrapper, inner))
            if wrapper.contains(['$', '.'])
                || ["int", "long", "double", "string"].contains(&wrapper.as_str()) =>
        {
            shown(inner)
        }
        _ => value.as_str().map_or(value.to_string(), String::from),
    }
}

fn finding(report: &Value, reader: Reader) -> Option<&Value> {
    items(&report["findings"]).iter().find(|finding| {
        items(&finding["readers"]).contains(&json!(reader))
            && !matches!(text(&finding["severity"]), "info" | "low")
    })
}

fn report(case: &Value, reader: Reader) -> Result<Value> {
    judge::json(judge::review_for(
        reader,
        &[&schema(&case["old"])],
        &schema(&case["new"]),
        Mode::Backward,
    )?)
}

/// The manual, with its table made anew.
fn manual(cases: &[Value]) -> Result<String> {
    let titles: Vec<String> = READERS.iter().map(|reader| format!("`{reader}`")).collect();
    let mut table = format!(
        "{START} Written | {} |\n|---|---|{}\n",
        titles.join(" | "),
        "---|".repeat(titles.len())
    );
    for case in cases {
        table += &format!("| {} | {} |", text(&case["change"]), text(&case["written"]));
        for &reader in &READERS {
            let report = report(case, reader)?;
            let severity = finding(&report, reader)
                .map_or(String::new(), |found| format!(" (**{}**)", text(&found["severity"])));
            table += &format!(" {}{severity} |", text(&case["gets"][reader.as_str()]));
        }
        table += "\n";
    }
    let manual = std::fs::read_to_string(crate::root().join(MANUAL))?;
    let (before, rest) = manual.split_once(START).context("the manual has no table of readers")?;
    let after = rest.split_once("\n\n").map_or("", |(_, after)| after);
    Ok(format!("{before}{table}\n{after}"))
}

pub(super) fn check(tally: &mut Tally) -> Result<()> {
    let cases = judge::recorded(CASES)?;
    for case in &cases {
        for &reader in &READERS {
            let gets = text(&case["gets"][reader.as_str()]);
            if gets == "throws" || gets.starts_with("no ") {
                let report = report(case, reader)?;
                let name = || format!("{}, {reader}", case["change"]);
                tally.holds(
                    "the manual's cases: a throw or a missing field blocks",
                    report["verdict"] == "blocked",
                    name,
                );
            }
        }
    }
    let is_current = manual(&cases)? == std::fs::read_to_string(crate::root().join(MANUAL))?;
    tally.holds("the manual's table of readers is current", is_current, || {
        "run `cargo xtask differential --record-readers`".into()
    });
    Ok(())
}
