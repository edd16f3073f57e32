//! The manual's table of what the sink does, made from cases that the real one has answered.

use anyhow::{Context, Result};
use avrovet_core::{Encoder, JsonStyle, Mode, Reader};
use serde_json::{Value, json};

use super::verdicts::Step;
use crate::judge::{self, items, text};
use crate::oracle::Oracle;
use crate::tally::Tally;

const CASES: &str = "sink-cases.jsonl";
const MANUAL: &str = "docs/sinks.md";
const START: &str = "| Change |";

fn schemas(case: &Value) -> [String; 2] {
    ["old", "new"].map(|side| {
        let fields = [json!({"name": "id", "type": "long", "default": 0})]
            .into_iter()
            .chain(items(&case[side]).iter().cloned());
        json!({"type": "record", "name": "shop.Order", "fields": fields.collect::<Vec<_>>()})
            .to_string()
    })
}

pub(super) fn record(oracle: &mut Oracle) -> Result<()> {
    let mut cases = judge::recorded(CASES)?;
    for case in &mut cases {
        let [old, new] = schemas(case);
        let mut hex = Vec::new();
        Encoder::new(&judge::schema(&new)?).style(JsonStyle::Plain).encode(
            case["value"].to_string().as_bytes(),
            |record| {
                hex.push(hex::encode(record));
                Ok(())
            },
        )?;
        let versions = [
            json!({"schema": old, "hex": super::records(&old)?}),
            json!({"schema": new, "hex": hex}),
        ];
        let mut result =
            oracle.ask(json!({"op": "iceberg", "versions": versions}))?["versions"][1][0].take();
        let cells =
            result["row"].as_object_mut().into_iter().flatten().filter(|(name, _)| *name != "id");
        let cells: Vec<String> =
            cells.map(|(name, cell)| format!("`{name}` = {}", shown(cell))).collect();
        case["stored"] =
            if result["error"].is_null() { cells.join(", ") } else { "The sink stops".into() }
                .into();
    }
    let lines: String = cases.iter().map(|case| format!("{case}\n")).collect();
    std::fs::write(crate::root().join("conformance").join(CASES), lines)?;
    Ok(std::fs::write(crate::root().join(MANUAL), manual(&cases)?)?)
}

/// Without the oracle's word for its kind.
fn shown(cell: &Value) -> String {
    match cell {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(shown).collect::<Vec<_>>().join(", "))
        }
        _ => text(cell).split_once(' ').map_or(cell.to_string(), |(_, value)| value.into()),
    }
}

fn manual(cases: &[Value]) -> Result<String> {
    let mut table = format!("{START} Written | The row | Finding |\n|---|---|---|---|\n");
    for case in cases {
        let [old, new] = schemas(case);
        let report = Step { kind: "", name: String::new(), released: &[&old], new: &new }
            .report(Reader::Iceberg, Mode::None)?;
        let worst = items(&report["findings"])
            .iter()
            .find(|finding| finding["readers"] == json!(["iceberg"]));
        let finding = worst.map_or("None".into(), |finding| {
            format!("{} `{}`", text(&finding["severity"]), text(&finding["rule"]))
        });
        table += &format!(
            "| {} | {} | {} | {finding} |\n",
            text(&case["change"]),
            text(&case["written"]),
            text(&case["stored"])
        );
    }
    let manual = std::fs::read_to_string(crate::root().join(MANUAL))?;
    let (before, rest) = manual.split_once(START).context("the manual has no table of sinks")?;
    Ok(format!("{before}{table}\n{}", rest.split_once("\n\n").map_or("", |(_, after)| after)))
}

pub(super) fn check(tally: &mut Tally) -> Result<()> {
    let is_current =
        manual(&judge::recorded(CASES)?)? == std::fs::read_to_string(crate::root().join(MANUAL))?;
    tally.holds("the manual's table of sinks is current", is_current, || {
        "run `cargo xtask consumers --record --seed 0`".into()
    });
    Ok(())
}
