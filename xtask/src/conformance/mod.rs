//! avrovet against the recorded answers in `conformance/`.

mod corpus;
mod witnesses;

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use avrovet_core::{Mode, Target};
use serde_json::{Value, json};

use crate::judge::{self, DIRECTIONS, blockers, items, recorded, text};
use crate::tally::Tally;

pub(crate) fn run(corpus: Option<&Path>) -> Result<()> {
    let mut tally = Tally::default();
    pairs(&mut tally)?;
    traps(&mut tally)?;
    schemas(&mut tally)?;
    histories(&mut tally)?;
    field_cases(&mut tally)?;
    crate::idl::recorded(&mut tally)?;
    crate::readers::conform(&mut tally)?;
    crate::consumers::conform(&mut tally)?;
    match corpus {
        Some(folder) => corpus::check(folder, &mut tally)?,
        None => println!(
            "No corpus of real schemas was named, so only the generated cases are checked."
        ),
    }
    tally.conclude()
}

fn pairs(tally: &mut Tally) -> Result<()> {
    let failures = recorded("read-failures.jsonl")?;
    let failures: HashMap<(&str, &str), &Value> = failures
        .iter()
        .map(|failure| ((text(&failure["id"]), text(&failure["direction"])), failure))
        .collect();
    for pair in recorded("pairs.jsonl")? {
        let id = text(&pair["id"]);
        let old = text(&pair["old"]);
        let new = text(&pair["new"]);
        let diff = judge::diff(old, new)?;
        for (direction, mode) in DIRECTIONS {
            let case = format!("{id} {direction}");
            let report = judge::check(&[old], new, mode)?;
            let registry = &report["subjects"][0]["registry"];
            tally.same(
                "pairs: the registry's answer",
                &case,
                &registry["accepts"],
                &pair[direction],
            );
            tally.same(
                "pairs: Java's kinds",
                &case,
                &registry["kinds"],
                &pair[format!("{direction}_kinds")],
            );
            tally.same("pairs: diff's direction", &case, &diff[direction], &pair[direction]);
            let (writer, reader) = if mode == Mode::Backward { (old, new) } else { (new, old) };
            witnesses::check(tally, &case, &report, writer, reader)?;
            let Some(failure) = failures.get(&(id, direction)) else { continue };
            let what = if failure["checker_passes"] == true {
                "that Java's checker passes"
            } else {
                "that Java's checker refuses"
            };
            let is_proven = report["verdict"] == "blocked"
                && blockers(&report).any(|finding| finding["witness"]["outcome"] == "fails");
            tally.holds(
                &format!("read failures {what}: blocked, with a failing witness"),
                is_proven,
                || case.clone(),
            );
            let is_flagged = items(&diff["changes"])
                .iter()
                .any(|change| matches!(text(&change["impact"]), "breaking" | "unsafe"));
            tally.holds("read failures: breaking or unsafe in diff", is_flagged, || case.clone());
        }
    }
    Ok(())
}

fn traps(tally: &mut Tally) -> Result<()> {
    for trap in recorded("traps.jsonl")? {
        let id = text(&trap["id"]);
        let writer = text(&trap["writer"]);
        let reader = text(&trap["reader"]);
        let report = judge::check(&[writer], reader, Mode::Backward)?;
        let diff = judge::diff(writer, reader)?;
        // A registry does not ask its checker about a schema that it already holds, but `diff` does.
        let says = match (diff["backward"] == true, &report["subjects"][0]) {
            (true, _) => "COMPATIBLE",
            (false, subject)
                if subject["registry"]["kinds"] == json!(["EXCEPTION"])
                    || subject["status"] == "unchanged" =>
            {
                "THROWS"
            }
            (false, _) => "INCOMPATIBLE",
        };
        tally.same("traps: what Java's checker says", id, says, text(&trap["checker_says"]));
        if trap["effect"] == "reads" || id == "classic-reader-mutual-recursion" {
            continue;
        }
        let is_noted = |report: &Value| {
            ["critical", "high", "medium"].iter().any(|severity| report["counts"][severity] != 0)
        };
        tally.holds(
            "traps that throw, misread or lose: medium or above",
            is_noted(&report) || is_noted(&judge::validate(reader, Target::Portable)?),
            || id.into(),
        );
        if trap["effect"] == "throws" && !id.starts_with("fast-reader") {
            tally.same(
                "traps on which both readers throw: blocked",
                id,
                text(&report["verdict"]),
                "blocked",
            );
        }
    }
    Ok(())
}

fn schemas(tally: &mut Tally) -> Result<()> {
    for (case, registered) in
        recorded("schemas.jsonl")?.iter().zip(recorded("registry-schemas.jsonl")?)
    {
        let id = text(&case["id"]);
        let schema = text(&case["schema"]);
        let labels = [
            (Target::Avro1_11, &case["valid_1_11"]),
            (Target::Avro1_12, &case["valid_1_12"]),
            (Target::Confluent7, &registered["confluent_7"]),
            (Target::Confluent8, &registered["confluent_8"]),
        ];
        let is_valid = |target| anyhow::Ok(judge::validate(schema, target)?["verdict"] == "valid");
        for (target, label) in labels {
            tally.same(
                &format!("schemas: validity under {target}"),
                id,
                Some(is_valid(target)?),
                label.as_bool(),
            );
        }
        if labels.iter().any(|(_, label)| **label == false) {
            tally.same(
                "schemas that any target refuses: refused as portable",
                id,
                is_valid(Target::Portable)?,
                false,
            );
        }
        if let Some(canonical) = case["canonical"].as_str() {
            let parsed = judge::schema(schema)?;
            tally.same("schemas: canonical form", id, parsed.canonical_form().as_str(), canonical);
            tally.same(
                "schemas: three fingerprints",
                id,
                json!(parsed.fingerprints()),
                json!({"crc64": case["crc64"], "md5": case["md5"], "sha256": case["sha256"]}),
            );
        }
    }
    Ok(())
}

fn histories(tally: &mut Tally) -> Result<()> {
    for case in recorded("histories.jsonl")? {
        let released: Vec<&str> = items(&case["history"]).iter().map(text).collect();
        let passing: Vec<&Mode> =
            Mode::ALL.iter().filter(|mode| case["accepts"][mode.as_str()] == true).collect();
        for &mode in Mode::ALL {
            let name = format!("{} {mode}", case["id"]);
            let report = judge::check(&released, text(&case["proposed"]), mode)?;
            tally.same(
                "histories: the registry's answer",
                &name,
                &report["subjects"][0]["registry"]["accepts"],
                &case["accepts"][mode.as_str()],
            );
            tally.same(
                "histories: passing modes",
                &name,
                &report["subjects"][0]["passing_modes"],
                &json!(passing),
            );
        }
    }
    Ok(())
}

fn field_cases(tally: &mut Tally) -> Result<()> {
    for case in recorded("field-cases.jsonl")? {
        let ours = match text(&case["kind"]) {
            "validate" => {
                json!({"valid": judge::validate(text(&case["schema"]), Target::Avro1_12)?["verdict"] == "valid"})
            }
            _ => judge::diff(text(&case["old"]), text(&case["new"]))
                .map(|diff| json!({"backward": diff["backward"], "forward": diff["forward"]}))?,
        };
        tally.same("field cases", &case["id"], &ours, &case["expect"]);
    }
    Ok(())
}
