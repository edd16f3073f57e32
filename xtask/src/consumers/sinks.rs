//! Connect's converter and Iceberg's sink, on sample records and on witnesses.

use anyhow::Result;
use serde_json::{Value, json};

use super::verdicts::{Behaviour, Step};
use crate::judge::{items, text};
use crate::oracle::Oracle;
use crate::tally::Tally;

/// Of one report.
const WITNESSES: usize = 6;

/// Only whether it takes the records, unless all are tombstones. What it makes of them is tried on witnesses.
pub(super) fn connect(oracle: &mut Oracle, schema: &str, records: &[String]) -> Result<Behaviour> {
    let reply = oracle.ask(json!({"op": "connect", "schema": schema, "hex": records}))?;
    let throws =
        items(&reply["results"]).iter().chain([&reply]).any(|result| !result["error"].is_null());
    Ok(if reply["ok"] != true || schema == r#""null""# {
        Behaviour::Unknown
    } else if throws {
        Behaviour::Fails
    } else {
        Behaviour::Works
    })
}

fn versions(schemas: &[&str], records: &[Vec<String>]) -> Vec<Value> {
    schemas.iter().zip(records).map(|(schema, hex)| json!({"schema": schema, "hex": hex})).collect()
}

/// For each version, with all of them going into one table.
pub(super) fn iceberg(
    oracle: &mut Oracle,
    schemas: &[&str],
    records: &[Vec<String>],
) -> Result<Vec<Behaviour>> {
    let reply = oracle.ask(json!({"op": "iceberg", "versions": versions(schemas, records)}))?;
    let mut has_started = false;
    let behaviour = |position: usize| {
        let results = items(&reply["versions"][position]);
        let behaviour = of_results(results);
        let is_known = has_started;
        has_started |=
            behaviour == Behaviour::Works && results.iter().any(|result| !result["row"].is_null());
        if is_known { behaviour } else { Behaviour::Unknown }
    };
    Ok((0..schemas.len()).map(behaviour).collect())
}

pub(super) fn of_results(results: &[Value]) -> Behaviour {
    if results.iter().any(|result| !result["error"].is_null()) {
        Behaviour::Fails
    } else if results.iter().all(|result| holds_all(&result["row"], &result["received"])) {
        Behaviour::Works
    } else {
        Behaviour::Differs
    }
}

/// A row also has the columns of other versions.
fn holds_all(row: &Value, received: &Value) -> bool {
    match (row, received) {
        (Value::Object(cells), Value::Object(members)) => members
            .iter()
            .all(|(name, value)| holds_all(cells.get(name).unwrap_or(&Value::Null), value)),
        (Value::Array(cells), Value::Array(values)) => {
            cells.len() == values.len()
                && cells.iter().zip(values).all(|(cell, value)| holds_all(cell, value))
        }
        _ => row == received,
    }
}

/// Whether the oracle's value is what a witness claims. Times and bytes are spelled differently, and count as equal.
fn is_as_claimed(real: &Value, claimed: &Value) -> bool {
    match (real, claimed) {
        (Value::Object(real), Value::Object(claimed)) => {
            let member = |members: &serde_json::Map<String, Value>, name| {
                members.get(name).cloned().unwrap_or_default()
            };
            real.keys()
                .chain(claimed.keys())
                .all(|name| is_as_claimed(&member(real, name), &member(claimed, name)))
        }
        (Value::Array(real), Value::Array(claimed)) => {
            real.len() == claimed.len()
                && real.iter().zip(claimed).all(|(real, claimed)| is_as_claimed(real, claimed))
        }
        (Value::String(real), _) if !claimed.is_null() => {
            let spelled = claimed.as_str().map_or(claimed.to_string(), String::from);
            match real.split_once(' ').unwrap_or_default() {
                ("number", number) => number.parse::<f64>().ok() == spelled.parse().ok(),
                // A struct that is stored as text has the spelling of Connect's JSON converter.
                ("text", text) => {
                    text == spelled
                        || text.starts_with(['{', '['])
                        || text.parse::<f64>().is_ok_and(|number| Ok(number) == spelled.parse())
                }
                ("boolean", truth) => truth == spelled,
                _ => true,
            }
        }
        (Value::Object(real), Value::Null) => {
            real.values().all(|inner| is_as_claimed(inner, claimed))
        }
        _ => real == claimed,
    }
}

/// Each witness of a sink must do what it claims, and each `ALTER TABLE` that is advised must help.
pub(super) fn try_witnesses(
    oracle: &mut Oracle,
    tally: &mut Tally,
    step: &Step<'_>,
    records: &[Vec<String>],
    report: &Value,
) -> Result<()> {
    let of_sinks =
        |finding: &&Value| ["connect", "iceberg"].contains(&text(&finding["witness"]["reader"]));
    let findings: Vec<&Value> = items(&report["findings"]).iter().filter(of_sinks).collect();
    let blockers = findings.iter().filter(|finding| finding["severity"] == "high").count();
    for finding in findings.into_iter().take(WITNESSES) {
        let witness = &finding["witness"];
        let case = || {
            format!("{}, {} at {}: {witness}", step.describe(), finding["rule"], finding["path"])
        };
        let mut all = versions(step.released, records);
        let is_about_table = [
            "no-table",
            "sink-stops",
            "sink-changes-value",
            "split-column",
            "rows-without-default",
        ]
        .contains(&text(&finding["rule"]));
        let is_old_record = finding["rule"] == "rows-without-default";
        all.push(json!({"schema": if is_old_record { step.released[step.released.len() - 1] } else { step.new }, "hex": [witness["hex"]]}));
        let last = all.len() - 1;
        let (result, value) = if is_about_table {
            (
                oracle.ask(json!({"op": "iceberg", "versions": all}))?["versions"][last][0].take(),
                "row",
            )
        } else {
            let mut reply = oracle
                .ask(json!({"op": "connect", "schema": step.new, "hex": [witness["hex"]]}))?;
            (if reply["error"].is_null() { reply["results"][0].take() } else { reply }, "value")
        };
        let holds = if witness["outcome"] == "fails" {
            !result["error"].is_null()
        } else {
            result["error"].is_null() && is_as_claimed(&result[value], &witness["read_as"])
        };
        tally.holds(&format!("{}: a sink's witness does what it claims", step.kind), holds, || {
            format!("{}: {result}", case())
        });

        let statements = statements(text(&finding["action"]));
        if blockers == 1 && finding["severity"] == "high" && !statements.is_empty() {
            all[last]["alter"] = statements.into();
            let reply = oracle.ask(json!({"op": "iceberg", "versions": all}))?;
            let helps = reply["ok"] == true
                && of_results(items(&reply["versions"][last])) == Behaviour::Works;
            tally.holds(
                &format!("{}: after the advised ALTER TABLE, the witness is stored", step.kind),
                helps,
                || format!("{}: {reply}", case()),
            );
        }
    }
    Ok(())
}

fn statements(action: &str) -> Vec<Value> {
    let statement =
        |code: &str| match code.strip_prefix("ALTER TABLE … ")?.split(' ').collect::<Vec<_>>()[..]
        {
            ["RENAME", "COLUMN", column, "TO", name] => {
                Some(json!({"column": column, "rename_to": name}))
            }
            ["ALTER", "COLUMN", column, "DROP", "NOT", "NULL"] => Some(json!({"column": column})),
            _ => None,
        };
    action.split('`').filter_map(statement).collect()
}
