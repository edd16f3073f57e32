//! The page's entry points. Requests and answers cross as JSON, and the page's types for them are
//! generated from the ones here.

mod answers;
mod check;
mod data;
mod diff;
mod folder;
#[cfg(test)]
mod generated;
mod history;
mod problem;
mod scan;
mod sources;
mod texts;
#[cfg(test)]
mod typescript;
mod validate;
mod wording;

use avrovet_core::{Rule, Severity, Wording};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use problem::{Problem, ProblemAnswer, Within};
use wording::{for_data, for_folder, with_references};

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "camelCase")]
enum Request {
    Validate(validate::ValidateRequest),
    Diff(diff::DiffRequest),
    Check(check::CheckRequest),
    Plan(check::CheckRequest),
    Log(history::LogRequest),
    Decode(data::decode::DecodeRequest),
    Encode(data::encode::EncodeRequest),
    Sample(data::encode::SampleRequest),
    Scan(scan::ScanRequest),
    Types(texts::TypesRequest),
    Folder(folder::FolderRequest),
    References(texts::ReferencesRequest),
    Unwrap(texts::Texts),
    FixSchema(validate::ValidateRequest),
    FixProposal(check::CheckRequest),
    FixFolder(folder::FolderRequest),
    Rules,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome<T> {
    Answer(T),
    Problem(ProblemAnswer),
}

fn to_json(
    result: Result<impl Serialize, Problem>,
    wording: Wording,
) -> serde_json::Result<String> {
    serde_json::to_string(&match result {
        Ok(answer) => Outcome::Answer(answer),
        Err(problem) => Outcome::Problem(problem.worded(wording)),
    })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct RulesAnswer {
    rules: Vec<RuleText>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Rule"))]
struct RuleText {
    id: &'static str,
    #[cfg_attr(test, ts(type = "Severity"))]
    severity: Severity,
    summary: &'static str,
    explanation: String,
}

fn rules() -> RulesAnswer {
    let text = |rule: &Rule| RuleText {
        id: rule.id(),
        severity: rule.severity(),
        summary: rule.summary(),
        explanation: rule.explanation(),
    };
    RulesAnswer { rules: Rule::all().map(text).collect() }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

/// A panic reaches JavaScript without its message, so that is logged first.
#[wasm_bindgen(start)]
pub fn start() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

/// Does one job. `bytes` is a dropped data file, or empty.
///
/// # Errors
/// If the request is not of the page's making.
#[wasm_bindgen]
pub fn run(request: &str, bytes: Vec<u8>) -> Result<String, JsError> {
    let json = match serde_json::from_str(request)? {
        Request::Validate(request) => to_json(request.run(), with_references),
        Request::Diff(request) => to_json(request.run().within("new"), with_references),
        Request::Check(request) => to_json(request.run().within("proposal"), with_references),
        Request::Log(request) => to_json(request.run().within("history"), with_references),
        Request::Decode(request) => to_json(request.run(bytes), for_data),
        Request::Encode(request) => to_json(request.run(), for_data),
        Request::Sample(request) => to_json(request.run(), for_data),
        Request::Scan(request) => to_json(request.run().within("stored"), with_references),
        Request::Types(request) => to_json(request.run(), with_references),
        Request::Folder(request) => to_json(request.run().within("folder"), for_folder),
        Request::References(request) => to_json(Ok(request.run()), with_references),
        Request::Unwrap(texts) => to_json(Ok(texts.unwrapped()), with_references),
        Request::FixSchema(request) => to_json(request.fix(), with_references),
        Request::FixProposal(request) => to_json(request.fix().within("proposal"), with_references),
        Request::Plan(request) => to_json(request.plan().within("proposal"), with_references),
        Request::FixFolder(request) => to_json(request.fix().within("folder"), for_folder),
        Request::Rules => to_json(Ok(rules()), with_references),
    };
    Ok(json?)
}
