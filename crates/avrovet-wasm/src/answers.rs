//! What several jobs take and give. Reports cross as the very text that the command prints.

use std::collections::BTreeMap;
use std::str::FromStr;

use avrovet_core::{Error, Fix, Format, Listing, Reader, Report, Safety, Witnesses};
use avrovet_subjects::Outcome;
use serde::{Deserialize, Serialize};

/// The page shows no more rows than this. An export has them all.
pub(crate) const ROWS: usize = 500;

/// Written with commas between them, as on the command line.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Readers(pub(crate) Vec<Reader>);

impl TryFrom<String> for Readers {
    type Error = Error;

    fn try_from(list: String) -> Result<Self, Error> {
        list.split(',').map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

/// A choice that `auto` leaves to the settings or the history, as a flag that is not given does.
#[derive(Deserialize)]
#[serde(try_from = "String", bound = "T: FromStr<Err = Error>")]
pub(crate) struct Override<T>(pub(crate) Option<T>);

impl<T: FromStr<Err = Error>> TryFrom<String> for Override<T> {
    type Error = Error;

    fn try_from(word: String) -> Result<Self, Error> {
        (word != "auto").then(|| word.parse()).transpose().map(Self)
    }
}

/// For the screen, at most this many `rows`.
pub(crate) fn listing(rows: usize, export: Option<Format>) -> Listing {
    let mut listing = Listing::default();
    listing.witnesses = Witnesses::All;
    listing.limit = Some(if export.is_some() { usize::MAX } else { rows.min(ROWS) });
    listing
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Listed {
    /// The report, as JSON or in the format of the export.
    text: String,
    /// For each cause, the positions of its findings.
    causes: Vec<Vec<usize>>,
}

impl Listed {
    pub(crate) fn new(report: &Report, export: Option<Format>) -> Self {
        Self { text: report.render(export.unwrap_or(Format::Json)), causes: report.causes() }
    }
}

/// What the safe fixes make of some texts.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FixAnswer {
    /// By name, each text that has changed.
    texts: BTreeMap<String, String>,
    steps: usize,
}

impl FixAnswer {
    pub(crate) fn of(outcome: Outcome) -> Self {
        let reviews = outcome.reviewed.into_iter().map(|(_, review)| review).collect();
        let mut answer = Self { texts: BTreeMap::new(), steps: 0 };
        for fix in Fix::of_files(reviews, Safety::Safe) {
            if !fix.steps().is_empty() {
                answer.steps += fix.steps().len();
                answer.texts.insert(fix.source().name().into(), fix.source().whole_text());
            }
        }
        answer
    }
}
