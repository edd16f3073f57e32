//! The core's entry points for the page. Requests and answers cross as JSON, and the page's
//! types for them are generated from the ones here.

mod data;
mod schemas;
#[cfg(test)]
mod typescript;
mod wording;

use avrovet_core::{Error, Finding, Rule, Severity};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "lowercase")]
enum Request {
    Validate(schemas::ValidateRequest),
    Diff(schemas::DiffRequest),
    Check(schemas::CheckRequest),
    Decode(data::DecodeRequest),
    Encode(data::EncodeRequest),
    Rules,
}

/// An input that the job could not be done with.
struct Problem {
    /// The editor or field that it is in.
    input: &'static str,
    error: Error,
}

trait Within<T> {
    fn within(self, input: &'static str) -> Result<T, Problem>;
}

impl<T> Within<T> for Result<T, Error> {
    fn within(self, input: &'static str) -> Result<T, Problem> {
        self.map_err(|error| Problem { input, error: error.worded(wording::wording) })
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Problem"))]
struct ProblemAnswer {
    input: &'static str,
    message: String,
    #[cfg_attr(test, ts(type = "Array<Finding>"))]
    findings: Vec<Finding>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome<T> {
    Answer(T),
    Problem(ProblemAnswer),
}

fn to_json(result: Result<impl Serialize, Problem>) -> serde_json::Result<String> {
    serde_json::to_string(&match result {
        Ok(answer) => Outcome::Answer(answer),
        Err(Problem { input, error }) => Outcome::Problem(ProblemAnswer {
            input,
            message: error.to_string(),
            findings: error.findings().to_vec(),
        }),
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
pub fn run(request: &str, bytes: &[u8]) -> Result<String, JsError> {
    let json = match serde_json::from_str(request)? {
        Request::Validate(request) => to_json(request.run()),
        Request::Diff(request) => to_json(request.run()),
        Request::Check(request) => to_json(request.run()),
        Request::Decode(request) => to_json(request.run(bytes)),
        Request::Encode(request) => to_json(request.run()),
        Request::Rules => to_json(Ok(rules())),
    };
    Ok(json?)
}
