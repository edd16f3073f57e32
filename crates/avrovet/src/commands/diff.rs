//! `diff`.

use avrovet_core::Format;
use avrovet_project::Project;

use crate::arguments::Diff;
use crate::failure::Result;
use crate::output::{self, Status};
use crate::wording;

pub(super) fn diff(arguments: &Diff) -> Result<Status> {
    let mut diff = Project::open(arguments.project.options())?
        .diff(&arguments.request())?
        .worded(wording::of_core);
    if let Some(limit) = arguments.presentation.limit() {
        diff = diff.limit(limit);
    }
    let format = arguments.presentation.format;
    let is_colored = format == Format::Text && output::is_colored();
    output::print(&if is_colored { diff.render_colored() } else { diff.render(format)? })?;
    let worst = diff.changes().iter().map(|change| change.impact()).max();
    Ok(Status::failed_if(arguments.fail_on.is_some() && worst >= arguments.fail_on))
}
