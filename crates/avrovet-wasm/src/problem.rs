//! An input that a job could not be done with.

use avrovet_core::{Error, Finding, Source, Wording};
use serde::Serialize;

pub(crate) struct Problem {
    /// The editor or field that it is in.
    input: &'static str,
    error: Box<Error>,
    unwrapped: Option<String>,
}

pub(crate) trait Within<T> {
    fn within(self, input: &'static str) -> Result<T, Problem>;

    /// For an error about a schema that may be a registry's response.
    fn within_schema(self, input: &'static str, source: &Source) -> Result<T, Problem>;
}

impl<T> Within<T> for Result<T, Error> {
    fn within(self, input: &'static str) -> Result<T, Problem> {
        self.map_err(|error| Problem { input, error: error.into(), unwrapped: None })
    }

    fn within_schema(self, input: &'static str, source: &Source) -> Result<T, Problem> {
        self.map_err(|error| Problem { input, error: error.into(), unwrapped: source.unwrapped() })
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Problem"))]
pub(crate) struct ProblemAnswer {
    input: &'static str,
    message: String,
    #[cfg_attr(test, ts(type = "Array<Finding>"))]
    findings: Vec<Finding>,
    /// For JSON data, the value at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(type = "Location", optional))]
    location: Option<DataLocation>,
    /// The schema inside the input, if that is a registry's response.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    unwrapped: Option<String>,
}

#[derive(Serialize)]
struct DataLocation {
    file: &'static str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

impl Problem {
    pub(crate) fn worded(self, wording: Wording) -> ProblemAnswer {
        let error = self.error.worded(wording);
        let location = error.positions().map(|positions| {
            let (line, column) = positions.start;
            let (end_line, end_column) = positions.end;
            DataLocation { file: self.input, line, column, end_line, end_column }
        });
        ProblemAnswer {
            input: self.input,
            message: error.to_string(),
            findings: error.findings().to_vec(),
            location,
            unwrapped: self.unwrapped,
        }
    }
}
