//! Decoding a witness, as the page's data view does, gives what its finding says.

use anyhow::Result;
use avrovet_core::{Decoder, Framing};
use serde_json::Value;

use crate::judge::{self, items, text};
use crate::tally::Tally;

pub(super) fn check(
    tally: &mut Tally,
    case: &str,
    report: &Value,
    writer: &str,
    reader: &str,
) -> Result<()> {
    let findings = items(&report["findings"]);
    let witnessed: Vec<&Value> =
        findings.iter().filter(|finding| finding["witness"].is_object()).collect();
    if witnessed.is_empty() {
        return Ok(());
    }
    let decoder = Decoder::new().writer(&judge::schema(writer)?).reader(&judge::schema(reader)?);
    let mut decoder = decoder.framing(Framing::Bare).for_messages();
    for finding in witnessed {
        let witness = &finding["witness"];
        let decoded = decoder.decode(&hex::decode(text(&witness["hex"]))?, std::io::sink());
        let summary = text(&witness["summary"]);
        let case = || format!("{case} {}: {summary}; decoded: {decoded:?}", finding["rule"]);
        let agrees = match &decoded {
            Ok(decoded) if witness["only_with_conversions"] == true => !decoded.warnings.is_empty(),
            Ok(_) => witness["outcome"] == "misread",
            Err(_) => witness["outcome"] == "fails",
        };
        tally.holds("witnesses: decoding gives their outcome", agrees, case);

        let Err(error) = &decoded else { continue };
        let error = error.to_string();
        if let Some(other) = witness["other_failure"].as_str() {
            let has_another_break = findings
                .iter()
                .any(|other| other != finding && other["direction"] == finding["direction"]);
            tally.holds(
                "witnesses that another break stops: it is named",
                has_another_break && error.contains(other),
                case,
            );
            continue;
        }
        let own = summary.rsplit_once(" fails: ").map_or(summary, |(_, reason)| reason);
        let own = own
            .strip_suffix(" is missing, and has no default")
            .map_or(own.into(), |field| format!("no field {field}"));
        tally.holds(
            "other witnesses that fail: the error is their own",
            error.contains(&own),
            case,
        );
    }
    Ok(())
}
