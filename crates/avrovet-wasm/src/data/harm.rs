//! What a reader's schema does to the records, as `check --data` counts it.

use avrovet_core::{
    Declared, Error, Framing, Listing, Place, Policy, Report, Schema, Severity, Subject, Witnesses,
};
use serde::Serialize;

use crate::wording::for_data;

const NAME: &str = "the bytes";

pub(super) enum Records<'a> {
    Container(&'a [u8]),
    Messages { writer: &'a Schema, framing: Framing, messages: Vec<&'a [u8]> },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Harm {
    #[cfg_attr(test, ts(type = "number"))]
    records: u64,
    #[cfg_attr(test, ts(type = "number"))]
    unreadable: u64,
    #[cfg_attr(test, ts(type = "number"))]
    misread: u64,
    /// Each with its path.
    causes: Vec<String>,
}

impl Harm {
    /// `None` if a consumer with this schema gets every value as it was meant.
    pub(super) fn to(records: Records<'_>, reader: Declared) -> Result<Option<Self>, Error> {
        let mut review = Subject::of("reader", reader).validate(&Policy::default())?;
        let scan = review.scan()?;
        let tally = match records {
            Records::Container(bytes) => scan.containers([(NAME.into(), Ok(bytes))], 1)?,
            Records::Messages { writer, framing, messages } => {
                let mut scan = scan.messages().writer(writer).framing(framing);
                for (record, message) in (1..).zip(messages) {
                    scan.add(&Place::File { file: NAME.into(), record }, Some(message), &[])?;
                }
                scan.finish()
            }
        };
        let (records, unreadable, misread) = (tally.records(), tally.unreadable(), tally.misread());
        if unreadable + misread == 0 {
            return Ok(None);
        }
        review.judge_data(tally)?;
        let mut listing = Listing::default();
        listing.witnesses = Witnesses::None;
        let report = Report::new(vec![review], &listing).worded(for_data);
        let met = report.findings().iter().filter(|finding| {
            finding.severity() > Severity::Info
                && finding.observed().is_some_and(|observed| observed.records > 0)
        });
        let causes = met.map(|finding| format!("`{}`: {}", finding.path(), finding.message()));
        Ok(Some(Self { records, unreadable, misread, causes: causes.collect() }))
    }
}
