//! The first step of a blocked file's plan, as an action.

use std::path::Path;

use avrovet_core::PlanOutcome;
use lsp_types::{CodeAction, CodeActionKind, TextEdit, WorkspaceEdit};

use super::documents::Documents;

/// A plan costs several checks, so it is made only when the editor asks for actions.
pub(super) fn first_step(
    documents: &Documents,
    path: &Path,
    report: &avrovet_core::Report,
) -> Option<CodeAction> {
    let review = report.reviews().iter().find(|review| review.is_blocked())?;
    let plan = review.plan().ok().filter(|plan| plan.outcome() != PlanOutcome::NewSubject)?;
    let step = plan.steps().first()?;
    let text = step.in_own_file()?;
    let whole = documents.lines(path).range(&(0..review.subject().source().text().len()));
    let edit = TextEdit::new(whole, text.trim_start_matches('\u{feff}').into());
    Some(CodeAction {
        title: format!(
            "Make this step 1 of {} of a checked plan (see `avrovet plan`)",
            plan.steps().len()
        ),
        kind: Some(CodeActionKind::REFACTOR_REWRITE),
        edit: Some(WorkspaceEdit::new([(documents.uri(path)?, vec![edit])].into())),
        ..CodeAction::default()
    })
}
