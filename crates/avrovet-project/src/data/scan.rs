//! Reading a request's stored data through its one subject.

use avrovet_core::{RecordPart, Report, Review, Scan, SubjectStatus, Tally};
use avrovet_subjects::{Outcome, scan_of};

use super::lake::Lake;
use crate::error::Error;
use crate::project::Project;
use crate::request::{CheckRequest, Data, Released, Unversioned};

impl Project {
    /// The scan that a check would run over the request's data, to be run elsewhere. Give its tally to
    /// [`Self::check`] as [`Data::Counted`]. The inner error is the report on a proposal that cannot be parsed.
    ///
    /// # Errors
    /// As for [`Self::check`].
    pub fn scan(&self, request: &CheckRequest) -> Result<Result<Scan, Box<Report>>, Error> {
        let mut outcome =
            self.view(request.given()).check_schemas(request, Unversioned::Validate)?;
        let scan = scan_for(request, outcome.subject_of_data([])?)?;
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
        let Some(scan) = scan_for(request, review)? else { return Ok(()) };
        let tally = match data {
            Data::Files(_) => lake.scan(self, &scan)?,
            Data::Topic(topic) => topic.scan(self, &scan)?,
            Data::Counted(tally) => Tally::clone(tally),
        };
        Ok(review.judge_data(tally)?)
    }
}

fn scan_for(request: &CheckRequest, review: &mut Review) -> Result<Option<Scan>, Error> {
    let name = review.subject().name();
    let is_found = matches!(request.released, Released::Registry(..))
        && review.status() != Some(SubjectStatus::Unchecked);
    // Any other name is only that of a file or a type, which would mislead the registry.
    let is_registered = is_found
        || request.subject.is_some()
        || name.starts_with(":.")
        || RecordPart::of_subject(name).is_some();
    let subject = is_registered.then(|| name.to_owned());
    Ok(scan_of(review)?.map(|scan| scan.show_values(request.shows_values).under_subject(subject)))
}
