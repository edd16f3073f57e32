//! Reading a request's stored data through its one subject.

use avrovet_core::{ErrorKind, Report, Review, Scan, SubjectStatus, Tally};
use avrovet_subjects::Outcome;

use super::lake;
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
        let scan = scan_of(only_subject(&mut outcome)?, request)?;
        Ok(scan.ok_or_else(|| Box::new(outcome.report(&request.listing))))
    }

    /// Scans the request's data, if it has any, for the one subject that was reviewed.
    pub(crate) fn judge_data(
        &self,
        request: &CheckRequest,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let Some(data) = &request.data else { return Ok(()) };
        let review = only_subject(outcome)?;
        let Some(scan) = scan_of(review, request)? else { return Ok(()) };
        let tally = match data {
            Data::Files(paths) => lake::scan(self, &scan, paths)?,
            Data::Topic(topic) => topic.scan(self, &scan, review.subject().name())?,
            Data::Counted(tally) => Tally::clone(tally),
        };
        Ok(review.judge_data(tally)?)
    }
}

/// `None` if the proposal cannot be parsed, which the review then says.
fn scan_of(review: &mut Review, request: &CheckRequest) -> Result<Option<Scan>, Error> {
    match review.scan() {
        Ok(scan) => Ok(Some(scan.show_values(request.shows_values))),
        Err(error) if error.kind() == ErrorKind::Schema && review.is_blocked() => {
            review.note("The data was not read, since the proposal cannot be parsed.");
            Ok(None)
        }
        Err(error) => Err(error.into()),
    }
}

fn only_subject(outcome: &mut Outcome) -> Result<&mut Review, Error> {
    let reviews = outcome.reviewed.iter_mut().map(|(_, review)| review).filter(|review| {
        review.status() != Some(SubjectStatus::Removed)
            && !review.subject().declared().is_messages()
    });
    match <[_; 1]>::try_from(reviews.collect::<Vec<_>>()) {
        Ok([only]) => Ok(only),
        Err(all) => Err(Error::DataForSeveral(all.len())),
    }
}
