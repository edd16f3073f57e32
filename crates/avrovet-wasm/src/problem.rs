//! An input that a job could not be done with.

use avrovet_core::{Finding, Wording};
use avrovet_subjects::Error;
use serde::Serialize;

use crate::wording;

pub(crate) struct Problem {
    /// The editor or field that it is in, unless its findings name another.
    input: &'static str,
    error: Box<Error>,
}

pub(crate) trait Within<T> {
    fn within(self, input: &'static str) -> Result<T, Problem>;
}

impl<T, E: Into<Error>> Within<T> for Result<T, E> {
    fn within(self, input: &'static str) -> Result<T, Problem> {
        self.map_err(|error| Problem { input, error: Box::new(error.into()) })
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Problem"))]
pub(crate) struct ProblemAnswer {
    input: String,
    message: String,
    #[cfg_attr(test, ts(type = "Array<Finding>"))]
    findings: Vec<Finding>,
    /// For JSON data and settings, the place at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(type = "Location", optional))]
    location: Option<Place>,
}

#[derive(Serialize)]
struct Place {
    file: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

impl Place {
    fn new(file: &str, (line, column): (usize, usize), end: (usize, usize)) -> Self {
        Self { file: file.into(), line, column, end_line: end.0, end_column: end.1 }
    }
}

impl Problem {
    pub(crate) fn worded(self, wording: Wording) -> ProblemAnswer {
        let (message, findings, location) = match *self.error {
            Error::Core(error) => {
                let error = error.worded(wording);
                let place = error.positions().map(|own| Place::new(self.input, own.start, own.end));
                let faults = [&error].into_iter().chain(error.others()).map(ToString::to_string);
                (faults.collect::<Vec<_>>().join("\n"), error.findings().to_vec(), place)
            }
            Error::Settings { ref file, line, column, .. } => {
                let place = Place::new(file, (line, column), (line, column + 1));
                (self.error.to_string(), Vec::new(), Some(place))
            }
            ref other => (format!("{other}{}", wording::advice(other.hint())), Vec::new(), None),
        };
        let input = findings.first().map_or(self.input, |first| first.location().file()).into();
        ProblemAnswer { input, message, findings, location }
    }
}
