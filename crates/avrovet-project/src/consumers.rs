//! Who reads each subject.

use avrovet_core::{ConsumerList, Listing, Witnesses};
use avrovet_subjects::{Job, Outcome};

use crate::error::{Error, Result};
use crate::project::Project;
use crate::request::{CheckRequest, Released, Revisions};

impl Project {
    /// Lists the declared consumers of the request's schemas. With `path`, only those that read that field.
    ///
    /// A consumer that is on a version needs the released ones. Unless the request says where they are,
    /// they are looked for in versioned files, and then on git's default branch.
    ///
    /// # Errors
    /// As for [`Self::check`], or if no schema has a field at that path.
    pub fn consumers(
        &self,
        request: &CheckRequest,
        path: Option<&str>,
    ) -> std::result::Result<ConsumerList, Error> {
        let view = self.view_of(request);
        let terms = view.terms(request);
        let mut listing = Listing::default();
        (listing.witnesses, listing.quiet) = (Witnesses::None, true);
        let list = |outcome: Outcome| -> Result<ConsumerList> {
            Ok(ConsumerList::new(&outcome.report(&listing), path)?)
        };
        let paths = view.paths(request)?;
        if !matches!(request.released, Released::VersionedFiles)
            || view.snapshot_of(&paths)?.has_versions()
        {
            return list(view.judge(request, &Job::Check, &terms)?);
        }
        let alone = view.without_history(&paths, &terms).and_then(list);
        if alone.as_ref().is_ok_and(|list| !list.is_incomplete()) {
            return alone;
        }
        view.against_git(paths, &Revisions::new(Revisions::DEFAULT_BRANCH), &Job::Check, &terms)
            .and_then(list)
            .or(alone)
    }
}
