//! Reading a request's stored data through its one subject.

use avrovet_core::{Report, Scan, Tally};
use avrovet_subjects::{Outcome, scan_of};

use super::lake::Lake;
use crate::error::Error;
use crate::project::Project;
use crate::request::{CheckRequest, Data, Unversioned};

impl Project {
    /// The scan that a check would run over the request's data, to be run elsewhere. Give its tally to
    /// [`Self::check`] as [`Data::Counted`]. The inner error is the report on a proposal that cannot be parsed.
    ///
    /// # Errors
    /// As for [`Self::check`].
    pub fn scan(&self, request: &CheckRequest) -> Result<Result<Scan, Box<Report>>, Error> {
        let mut outcome =
            self.view(request.given()).check_schemas(request, Unversioned::Validate)?;
        let scan = scan_of(outcome.subject_of_data([])?)?;
        let scan = scan.map(|scan| scan.show_values(request.shows_values));
        Ok(scan.ok_or_else(|| Box::new(outcome.report(&request.listing))))
    }

    /// Scans the request's data, if it has any, for the subject that it belongs to.
    pub(crate) fn judge_data(
        &self,
        request: &CheckRequest,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let Some(data) = &request.data else { return Ok(()) };
        let lake = if let Data::Files(paths) = data { Lake::find(paths)? } else { Lake::default() };
        let review = outcome.subject_of_data(lake.writers())?;
        let Some(scan) = scan_of(review)? else { return Ok(()) };
        let scan = scan.show_values(request.shows_values);
        let tally = match data {
            Data::Files(_) => lake.scan(self, &scan)?,
            Data::Topic(topic) => topic.scan(self, &scan, review.subject().name())?,
            Data::Counted(tally) => Tally::clone(tally),
        };
        Ok(review.judge_data(tally)?)
    }
}
