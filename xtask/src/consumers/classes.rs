//! The classes that are generated for a proposal, reading the data of the version before it.

use anyhow::Result;
use avrovet_core::{Mode, Reader};
use serde_json::json;

use super::verdicts::{Behaviour, Step};
use crate::judge::{self, items};
use crate::oracle::Oracle;

pub(super) fn behaviour(
    oracle: &mut Oracle,
    step: &Step<'_>,
    old_records: &[String],
) -> Result<Behaviour> {
    let newest = &step.released[step.released.len() - 1..];
    if judge::review_for(Reader::Java, newest, step.new, Mode::Backward)?.is_blocked() {
        return Ok(Behaviour::Unknown);
    }
    let writers = [json!({"schema": newest[0], "hex": old_records})];
    let reply = oracle.ask(json!({"op": "classes", "schema": step.new, "writers": writers}))?;
    let read = &reply["writers"][0];
    let throws =
        !read["error"].is_null() || items(&read["errors"]).iter().any(|error| !error.is_null());
    // The generic reader has this defect too, so it says nothing about classes.
    let is_size_defect = [" Collection claims ", " Map claims "]
        .iter()
        .any(|words| read.to_string().contains(words));
    Ok(match items(&read["missing"]) {
        _ if reply["ok"] != true || is_size_defect => Behaviour::Unknown,
        _ if reply["compiles"] != true || throws => Behaviour::Fails,
        [] => Behaviour::Works,
        // Only a class below a top-level union or collection lets the read go on.
        _ if items(&read["errors"]).is_empty() => Behaviour::Fails,
        _ => Behaviour::Differs,
    })
}
