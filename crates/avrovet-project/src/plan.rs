//! Plans for the subjects of a check, and their steps as files.

use std::path::{Path, PathBuf};

use avrovet_core::{Plan, Review, SubjectStatus};

use crate::disk;
use crate::error::Error;
use crate::project::Project;
use crate::request::CheckRequest;
use crate::saved::create_folder;

impl Project {
    /// A plan for each subject that the request changes. With `output`, the steps are also written there.
    ///
    /// # Errors
    /// As for [`Self::check`] and [`Review::plan`], or if a file cannot be written.
    pub fn plan(&self, request: &CheckRequest, output: Option<&Path>) -> Result<Vec<Plan>, Error> {
        if request.data.is_some() {
            return Err(Error::PlansWithData);
        }
        let report = self.check(request)?;
        let plans = report.plans()?;
        if let Some(folder) = output {
            let is_planned = |review: &&Review| review.status() == Some(SubjectStatus::Changed);
            for review in report.reviews().iter().filter(is_planned) {
                let Some(plan) =
                    plans.iter().find(|plan| plan.subject() == review.subject().name())
                else {
                    continue;
                };
                let own = if plans.len() > 1 {
                    folder.join(disk::portable_name(plan.subject()))
                } else {
                    folder.into()
                };
                self.write_steps(plan, Path::new(review.subject().source().name()), &own)?;
            }
        }
        Ok(plans)
    }

    /// As `1-order.avsc`, `2-order.avsc` and so on. No file is replaced by another text.
    fn write_steps(&self, plan: &Plan, proposal: &Path, folder: &Path) -> Result<(), Error> {
        let stem = disk::portable_name(&proposal.file_stem().unwrap_or_default().to_string_lossy());
        let own_extension =
            proposal.extension().and_then(|extension| extension.to_str()).unwrap_or("avsc");
        let mut files: Vec<(PathBuf, String)> = Vec::new();
        for (step, number) in plan.steps().iter().zip(1..) {
            let (extension, text) = step.in_own_file().map(|text| (own_extension, text)).unwrap_or_else(|| {
                self.note(format!(
                    "Step {number} of `{}` is no edit of its one file, so it is written as self-contained JSON.",
                    plan.subject()
                ));
                ("avsc", step.schema().bundle_indented())
            });
            files.push((folder.join(format!("{number}-{stem}.{extension}")), text));
        }
        let is_other = |(path, text): &&(PathBuf, String)| {
            std::fs::read(path).is_ok_and(|present| present != text.as_bytes())
        };
        if let Some((path, _)) = files.iter().find(is_other) {
            return Err(Error::StepExists(path.clone()));
        }
        create_folder(folder)?;
        files.iter().try_for_each(|(path, text)| disk::write_text(path, text))
    }
}
