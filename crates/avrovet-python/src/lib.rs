//! `avrovet._native`: requests come as JSON from `python/avrovet`, and run without the GIL.

mod credentials;
mod failure;
mod request;
mod scanner;

use std::ffi::OsString;

use avrovet_core::{Format, Report, Tally};
use avrovet_project::{CheckRequest, Data, DiffRequest, Project};
use pyo3::prelude::*;
use serde_json::json;

use failure::{Failure, detached};
use request::Request;

/// A result as the command's JSON, and as its text.
type Rendered = (String, String);

fn rendered(report: Report) -> Rendered {
    let report = report.worded(avrovet::wording);
    (report.render(Format::Json), report.render(Format::Text))
}

/// The project's notes go to Python's logger `avrovet`.
fn in_project<T: Send>(
    py: Python<'_>,
    request: &str,
    job: impl FnOnce(&Project, &Request) -> Result<T, Failure> + Send,
) -> PyResult<T> {
    let (sender, notes) = std::sync::mpsc::channel();
    let result = detached(py, || {
        let request = Request::parse(request)?;
        job(&Project::open(request.options(sender))?, &request)
    });
    for note in notes.try_iter() {
        py.import("logging")?
            .call_method1("getLogger", ("avrovet",))?
            .call_method1("warning", (note,))?;
    }
    result
}

/// `tally` is what Spark's executors have counted.
#[pyfunction]
#[pyo3(signature = (request, tally = None))]
fn check(py: Python<'_>, request: &str, tally: Option<&str>) -> PyResult<Rendered> {
    in_project(py, request, |project, request| {
        let mut check = request.check()?;
        if let Some(tally) = tally {
            check.data = Some(Data::Counted(Box::new(Tally::from_json(tally)?)));
        }
        Ok(rendered(project.check(&check)?))
    })
}

#[pyfunction]
fn plan(py: Python<'_>, request: &str) -> PyResult<Rendered> {
    in_project(py, request, |project, request| {
        let plans = project.plan(&request.check()?, None)?;
        let render = |format| avrovet_core::Plan::render_all(&plans, format, avrovet::wording);
        Ok((render(Format::Json)?, render(Format::Text)?))
    })
}

#[pyfunction]
fn validate(py: Python<'_>, request: &str) -> PyResult<Rendered> {
    in_project(py, request, |project, request| {
        let mut validation = CheckRequest::validation([&request.schema]);
        validation.policy.target = request.target;
        validation.policy.readers.clone_from(&request.readers);
        Ok(rendered(project.check(&validation)?))
    })
}

#[pyfunction]
fn diff(py: Python<'_>, request: &str) -> PyResult<Rendered> {
    in_project(py, request, |project, request| {
        let old = request
            .against
            .iter()
            .flatten()
            .next()
            .ok_or_else(|| Failure::usage("there is no old schema"))?;
        let diff = project.diff(&DiffRequest::new(old, &request.schema))?.worded(avrovet::wording);
        Ok((diff.render(Format::Json)?, diff.render(Format::Text)?))
    })
}

#[pyfunction]
fn fingerprint(py: Python<'_>, request: &str) -> PyResult<String> {
    in_project(py, request, |project, request| {
        let schema = project.schema(&request.schema)?;
        let digests = schema.fingerprints();
        let all = json!({
            "canonical": schema.canonical_form(),
            "crc64": format!("{:016x}", digests.crc64()),
            "md5": hex::encode(digests.md5()),
            "sha256": hex::encode(digests.sha256()),
        });
        Ok(all.to_string())
    })
}

/// One text that needs no other file.
#[pyfunction]
fn bundle(py: Python<'_>, request: &str) -> PyResult<String> {
    in_project(py, request, |project, request| Ok(project.schema(&request.schema)?.bundle()))
}

/// The scan for the executors, or else the report on a proposal that cannot be parsed.
#[pyfunction]
fn plan_scan(py: Python<'_>, request: &str) -> PyResult<(Option<String>, Option<Rendered>)> {
    in_project(py, request, |project, request| {
        Ok(match project.scan(&request.check()?)? {
            Ok(scan) => (Some(scan.to_json()), None),
            Err(report) => (None, Some(rendered(*report))),
        })
    })
}

/// For the executors: the URL without credentials, and all those that the driver has.
#[pyfunction]
fn plan_access(py: Python<'_>, request: &str, url: &str) -> PyResult<(String, String)> {
    in_project(py, request, |_, request| {
        let access = request.credentials.clone().access(url).with_plain_urls()?;
        let url = access.urls.clone().unwrap_or_default();
        Ok((url, json!(credentials::Credentials::from(access)).to_string()))
    })
}

/// The command. Returns its exit status.
#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| avrovet::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::scanner::Scanner;
    #[pymodule_export]
    use super::{bundle, check, diff, fingerprint, plan, plan_access, plan_scan, run, validate};
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
