//! Other people's schemas, which are kept outside the project, against Java's verdicts on them.

use std::path::Path;

use anyhow::{Context, Result};
use avrovet_core::Target;
use serde_json::{Value, json};

use crate::judge::{self, DIRECTIONS, lines, text};
use crate::tally::Tally;

pub(super) fn check(folder: &Path, tally: &mut Tally) -> Result<()> {
    let read = |path: &Value| {
        std::fs::read_to_string(folder.join(text(path))).with_context(|| path.to_string())
    };
    for case in lines(&folder.join("expected-schemas.jsonl"))? {
        let (path, schema) = (&case["path"], read(&case["path"])?);
        tally.same(
            "corpus: validity",
            path,
            json!(judge::validate(&schema, Target::Avro1_12)?["verdict"] == "valid"),
            case["valid"].clone(),
        );
        let crc64 = judge::schema(&schema)
            .ok()
            .map(|schema| format!("{:016x}", schema.fingerprints().crc64()));
        if let Some(expected) = case["crc64"].as_str() {
            tally.same("corpus: fingerprint", path, crc64.as_deref(), Some(expected));
        }
    }
    for case in lines(&folder.join("expected-pairs.jsonl"))?
        .iter()
        .filter(|case| !case["backward"].is_null())
    {
        let old = read(&case["old"])?;
        let new = read(&case["new"])?;
        let diff = judge::diff(&old, &new)?;
        for (direction, mode) in DIRECTIONS {
            let name = format!("{} {} {direction}", case["old"], case["new"]);
            tally.same("corpus: diff's direction", &name, &diff[direction], &case[direction]);
            let kinds = &judge::check(&[&old], &new, mode)?["subjects"][0]["registry"]["kinds"];
            tally.same(
                "corpus: the registry's rules",
                &name,
                json!(*kinds == json!([])),
                case[direction].clone(),
            );
        }
    }
    canonical_forms(&std::fs::read_to_string(folder.join("apache/data/schema-tests.txt"))?, tally)
}

/// A case is `<<INPUT`, with its schema on that line or up to a line `INPUT`, and then its answers.
fn canonical_forms(cases: &str, tally: &mut Tally) -> Result<()> {
    for case in cases.split("\n<<INPUT").skip(1) {
        let input =
            case.split("\n<<").next().unwrap_or_default().trim_end().trim_end_matches("INPUT");
        let schema = judge::schema(input)?;
        let answer = |key: &str| {
            case.lines()
                .find_map(|line| line.strip_prefix(key))
                .map(|answer| answer.trim().to_owned())
        };
        tally.same(
            "Apache's schema-tests.txt: canonical form",
            input,
            Some(schema.canonical_form()),
            answer("<<canonical"),
        );
        if let Some(fingerprint) = answer("<<fingerprint") {
            tally.same(
                "Apache's schema-tests.txt: fingerprint",
                input,
                schema.fingerprints().crc64().cast_signed().to_string(),
                fingerprint,
            );
        }
    }
    Ok(())
}
