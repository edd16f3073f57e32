//! From findings to diagnostics and quick fixes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use avrovet_core::{Finding, Patch, Report, Safety, Severity};
use avrovet_project::{Diagnosis, Workspace};
use lsp_types::{
    CodeAction, CodeActionKind, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity,
    NumberOrString, Range, TextEdit, WorkspaceEdit,
};

use super::documents::Documents;
use super::text::Lines;

const SOURCE: &str = "avrovet";

pub(super) struct Shown {
    pub(super) diagnostic: Diagnostic,
    pub(super) fix: Option<CodeAction>,
    /// For a blocker in an open file, the check that a plan would start from.
    pub(super) blocked: Option<Rc<Report>>,
}

/// What each file shows. A finding in a shared type shows there, and in the subject that meets it.
#[derive(Default)]
pub(super) struct Board {
    /// By the file that shows them, and then by the file whose check found them.
    shown: HashMap<PathBuf, BTreeMap<PathBuf, Vec<Shown>>>,
    /// By the file that was checked, those that show something of it.
    targets: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Board {
    /// Replaces what the check of `origin` had found. Returns the files that showed or show any of it.
    pub(super) fn post(
        &mut self,
        origin: &Path,
        found: Vec<(PathBuf, Shown)>,
    ) -> BTreeSet<PathBuf> {
        let mut touched: BTreeSet<PathBuf> =
            self.targets.remove(origin).into_iter().flatten().collect();
        for target in &touched {
            if self
                .shown
                .get_mut(target)
                .is_some_and(|all| all.remove(origin).is_some() && all.is_empty())
            {
                self.shown.remove(target);
            }
        }
        for (target, shown) in found {
            self.targets.entry(origin.into()).or_default().push(target.clone());
            self.shown
                .entry(target.clone())
                .or_default()
                .entry(origin.into())
                .or_default()
                .push(shown);
            touched.insert(target);
        }
        touched
    }

    pub(super) fn origins(&self) -> impl Iterator<Item = &PathBuf> {
        self.targets.keys()
    }

    /// The file's own come first, and each cause once.
    pub(super) fn of(&self, path: &Path) -> Vec<&Shown> {
        let mut all: Vec<(&PathBuf, &Vec<Shown>)> =
            self.shown.get(path).into_iter().flatten().collect();
        all.sort_by_key(|(origin, _)| *origin != path);
        let mut seen = BTreeSet::new();
        let is_new = |Shown { diagnostic, .. }: &&Shown| {
            let key =
                diagnostic.data.as_ref().map_or(diagnostic.message.clone(), ToString::to_string);
            seen.insert((diagnostic.range.start, key))
        };
        all.into_iter().flat_map(|(_, shown)| shown).filter(is_new).collect()
    }
}

/// Each with the file that shows it. A file that is not open shows only what matters.
pub(super) fn of_file(
    documents: &Documents,
    path: &Path,
    diagnosis: Diagnosis,
) -> Vec<(PathBuf, Shown)> {
    let is_open = documents.open.contains_key(path);
    let lines = documents.lines(path);
    let has_report = diagnosis.report.is_some();
    let gap = |message: String| Diagnostic {
        severity: Some(if has_report {
            DiagnosticSeverity::WARNING
        } else {
            DiagnosticSeverity::ERROR
        }),
        source: Some(SOURCE.into()),
        ..Diagnostic::new_simple(Range::default(), message)
    };
    let gaps = diagnosis.gaps.into_iter().filter(|_| is_open);
    let mut found: Vec<_> = gaps
        .map(|message| (path.into(), Shown { diagnostic: gap(message), fix: None, blocked: None }))
        .collect();
    let Some(report) = diagnosis.report else { return found };
    let report = Rc::new(report.worded(in_an_editor));
    let fail_on = report.reviews().first().map_or(Severity::High, |review| review.policy().fail_on);
    for finding in report.findings() {
        let home = Workspace::path_of(finding.location().file());
        let least = if is_open && home == path { Severity::Low } else { Severity::Medium };
        if finding.severity() < least {
            continue;
        }
        let bytes = finding.location().range().unwrap_or(0..0);
        if home == path {
            let diagnostic = diagnostic(finding, fail_on, lines.range(&bytes));
            let fix = finding
                .fix()
                .and_then(|patch| quick_fix(documents, (path, &lines), patch, &diagnostic));
            let blocked = (is_open && finding.severity() >= fail_on).then(|| Rc::clone(&report));
            found.push((home, Shown { diagnostic, fix, blocked }));
            continue;
        }
        let cause = documents.location(&home, &bytes);
        let mut here = diagnostic(finding, fail_on, lines.range(&way_to(documents, path, &home)));
        found.extend(cause.iter().map(|cause| {
            (
                home.clone(),
                Shown {
                    diagnostic: Diagnostic { range: cause.range, ..here.clone() },
                    fix: None,
                    blocked: None,
                },
            )
        }));
        let related = |location| {
            vec![DiagnosticRelatedInformation { location, message: "The cause is here.".into() }]
        };
        here.related_information = cause.map(related);
        found.push((path.into(), Shown { diagnostic: here, fix: None, blocked: None }));
    }
    found
}

/// The name by which a file uses a type of `other`, or else its first use of any other file's.
fn way_to(documents: &Documents, path: &Path, other: &Path) -> std::ops::Range<usize> {
    let Some(workspace) = documents.workspace(path) else { return 0..0 };
    let uses = workspace
        .mentions(path)
        .iter()
        .filter_map(|mention| Some((workspace.definition(path, mention)?.0, mention)));
    let nearest = uses.filter(|(home, _)| *home != path).min_by_key(|(home, _)| *home != other);
    nearest.map_or(0..0, |(_, mention)| mention.name.clone())
}

fn diagnostic(finding: &Finding, fail_on: Severity, range: Range) -> Diagnostic {
    let severity = match finding.severity() {
        severity if severity >= fail_on => DiagnosticSeverity::ERROR,
        Severity::Low | Severity::Info => DiagnosticSeverity::INFORMATION,
        _ => DiagnosticSeverity::WARNING,
    };
    let witness = finding
        .witness()
        .map_or(String::new(), |witness| format!("\nWitness: {}", witness.summary()));
    let harmed: Vec<&str> = finding.consumers().collect();
    let harmed =
        if harmed.is_empty() { String::new() } else { format!("\nHarms: {}", harmed.join(", ")) };
    Diagnostic {
        severity: Some(severity),
        code: Some(NumberOrString::String(finding.rule().id().into())),
        source: Some(SOURCE.into()),
        data: Some(finding.key().into()),
        ..Diagnostic::new_simple(
            range,
            format!("{}{harmed}{witness}\n{}", finding.message(), finding.action()),
        )
    }
}

fn quick_fix(
    documents: &Documents,
    (path, lines): (&Path, &Lines<'_>),
    patch: &Patch,
    diagnostic: &Diagnostic,
) -> Option<CodeAction> {
    let edit = |edit: avrovet_core::Replacement| {
        Some(TextEdit::new(lines.range(&edit.location.range()?), edit.text))
    };
    let edits = patch.edits().into_iter().map(edit).collect::<Option<_>>()?;
    Some(CodeAction {
        title: patch
            .risk()
            .map_or(patch.title().into(), |risk| format!("{} (a guess: {risk})", patch.title())),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![diagnostic.clone()]),
        edit: Some(WorkspaceEdit::new([(documents.uri(path)?, edits)].into())),
        is_preferred: Some(patch.safety() == Safety::Safe),
        ..CodeAction::default()
    })
}

fn in_an_editor(hint: avrovet_core::Hint) -> Option<String> {
    use avrovet_core::Hint;
    let text = match hint {
        Hint::ShareType => {
            "Define it here or in another file of the project, or add its folder to `refs` in avrovet.toml."
        }
        Hint::ShareImport => {
            "Correct the path, or add the file's folder to `refs` in avrovet.toml."
        }
        _ => return None,
    };
    Some(text.into())
}
