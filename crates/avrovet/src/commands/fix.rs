//! `fix`: the patch goes to standard output, and what is left to decide to standard error.

use avrovet_core::{Finding, Format, Report, Severity, printable, without_workflow_commands};
use avrovet_project::{FixedFile, Project};
use serde_json::{Value, json};

use crate::arguments::Fix;
use crate::failure::{Failure, Result};
use crate::output::{self, Status};
use crate::wording;

pub(super) fn fix(arguments: &Fix) -> Result<Status> {
    let format = arguments.check.presentation.format;
    if !matches!(format, Format::Text | Format::Json) {
        return Err(Failure::new(format!(
            "`fix` prints a patch as text or json; for `{format}`, run `check`, whose findings carry their fixes"
        )));
    }
    let fixed = Project::open(arguments.check.options())?.fix(&arguments.request())?;
    let report = fixed.report.worded(wording::of_core);
    if format == Format::Json {
        print_json(&fixed.files, &report, arguments.write)?;
    } else {
        print_text(&fixed.files, &report, arguments.write)?;
    }
    Ok(Status::failed_if(report.is_blocked()))
}

fn print_json(files: &[FixedFile], report: &Report, is_written: bool) -> std::io::Result<()> {
    let file = |file: &FixedFile| json!({"file": file.name, "steps": file.steps, "patch": file.patch, "written": is_written});
    let files: Value = files.iter().map(file).collect();
    let report = report.render(Format::Json);
    output::print(&format!(
        "{{\n  \"format_version\": 1,\n  \"files\": {files},\n  \"report\": {}\n}}\n",
        report.trim_end()
    ))
}

fn print_text(files: &[FixedFile], report: &Report, is_written: bool) -> std::io::Result<()> {
    let patch: String = files.iter().map(|file| file.patch.as_str()).collect();
    output::print_verbatim(&patch)?;
    if without_workflow_commands(&patch) != patch {
        output::note(
            "the patch holds text that a CI runner would obey, and is shown with that escaped; `--write` and `--format json` have it as it is",
        );
    }
    let mut summary = String::new();
    for file in files {
        for step in &file.steps {
            summary += &format!("{}: {}\n", printable(&file.name), printable(step));
        }
    }
    let needs_decision =
        |finding: &&Finding| finding.severity() >= Severity::Medium || finding.fix().is_some();
    let decisions: String = report.findings().iter().filter(needs_decision).map(decision).collect();
    let outcome = match (files.is_empty(), is_written) {
        (true, _) if decisions.is_empty() => "Nothing to fix.",
        (true, _) => "No edit clears these safely; each needs your decision.",
        (false, true) => "Written, and checked again.",
        (false, false) => "Checked again with this patch; `--write` applies it.",
    };
    let verdict = if report.is_blocked() {
        " It is still blocked."
    } else if files.is_empty() {
        ""
    } else {
        " No blocker is left."
    };
    output::tell(&format!("{summary}{decisions}{outcome}{verdict}\n"));
    Ok(())
}

fn decision(finding: &Finding) -> String {
    let problem = format!(
        "{}: {}[{}] {}: {}",
        finding.location(),
        finding.severity(),
        finding.rule().id(),
        finding.path(),
        finding.message()
    );
    let mut lines = format!("{}\n  action: {}\n", printable(&problem), printable(finding.action()));
    if let Some(fix) = finding.fix()
        && let Some(risk) = fix.risk()
    {
        let guess = format!("{}. It is a guess: {risk}. `--guesses` applies it.", fix.title());
        lines += &format!("  guess: {}\n", printable(&guess));
    }
    lines
}
