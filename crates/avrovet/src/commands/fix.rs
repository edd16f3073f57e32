//! `fix`: the patch goes to standard output, and what is left to decide to standard error.

use anyhow::{Result, bail};
use avrovet_core::{Format, Severity, printable, without_workflow_commands};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::check;
use crate::arguments::Fix;
use crate::files::{self, Rewrite};
use crate::output::{self, Status};

pub(super) fn fix(arguments: &Fix) -> Result<Status> {
    let format = arguments.check.presentation.format;
    if !matches!(format, Format::Text | Format::Json) {
        bail!(
            "`fix` prints a patch as text or json; for `{format}`, run `check`, whose findings carry their fixes"
        );
    }
    if arguments.write && arguments.check.paths.iter().any(|path| path.as_os_str() == files::STDIN)
    {
        bail!("`--write` needs a file, not standard input");
    }
    let mut run = check::review(&arguments.check)?;
    let fix = |(path, review): check::Reviewed| {
        let before = review.subject().source().clone();
        Ok((
            path,
            before,
            if arguments.guesses { review.fix_with_guesses()? } else { review.fix()? },
        ))
    };
    let fixes: Vec<_> =
        std::mem::take(&mut run.reviewed).into_par_iter().map(fix).collect::<Result<_>>()?;
    let made = || fixes.iter().filter(|(.., fix)| !fix.steps().is_empty());
    if arguments.write {
        let texts: Vec<_> = made()
            .map(|(path, before, fix)| {
                (files::relative(path), before.whole_text(), fix.source().whole_text())
            })
            .collect();
        let rewrites: Vec<_> =
            texts.iter().map(|(path, before, after)| Rewrite { path, before, after }).collect();
        files::rewrite_all(&rewrites)?;
    }
    let (mut patch, mut steps, mut mended) = (String::new(), String::new(), Vec::new());
    for (_, before, fix) in made() {
        let own_patch = fix.patch();
        patch += &own_patch;
        steps.extend(
            fix.steps()
                .iter()
                .map(|step| format!("{}: {}\n", printable(before.name()), printable(step))),
        );
        mended.push(json!({"file": before.name(), "steps": fix.steps(), "patch": own_patch, "written": arguments.write}));
    }
    if arguments.write && !mended.is_empty() && fixes.len() > 1 {
        // A mended file may be one that others take types from.
        run = check::review(&arguments.check)?;
    } else {
        run.reviewed = fixes.into_iter().map(|(path, _, fix)| (path, fix.into_review())).collect();
    }
    let report = check::report(&arguments.check, run);
    if format == Format::Json {
        let rest: Box<serde_json::value::RawValue> =
            serde_json::from_str(&report.render(Format::Json))?;
        output::print(&format!(
            "{{\n  \"format_version\": 1,\n  \"files\": {},\n  \"report\": {rest}\n}}\n",
            Value::from(mended)
        ))?;
        return Ok(Status::failed_if(report.is_blocked()));
    }
    output::print_verbatim(&patch)?;
    if without_workflow_commands(&patch) != patch {
        output::note(
            "the patch holds text that a CI runner would obey, and is shown with that escaped; `--write` and `--format json` have it as it is",
        );
    }
    let left: Vec<_> = report
        .findings()
        .iter()
        .filter(|finding| finding.severity() >= Severity::Medium || finding.fix().is_some())
        .collect();
    let decisions = left.iter().map(|finding| {
        let problem = format!(
            "{}: {}[{}] {}: {}",
            finding.location(),
            finding.severity(),
            finding.rule().id(),
            finding.path(),
            finding.message()
        );
        let guess = finding.fix().and_then(|fix| {
            Some(format!(
                "{}. It is a guess: {}. `--guesses` applies it.",
                fix.title(),
                fix.risk()?
            ))
        });
        let guess =
            guess.map_or(String::new(), |guess| format!("  guess: {}\n", printable(&guess)));
        format!("{}\n  action: {}\n{guess}", printable(&problem), printable(finding.action()))
    });
    let outcome = match (mended.is_empty(), arguments.write) {
        (true, _) if left.is_empty() => "Nothing to fix.",
        (true, _) => "No edit clears these safely; each needs your decision.",
        (false, true) => "Written, and checked again.",
        (false, false) => "Checked again with this patch; `--write` applies it.",
    };
    let verdict = if report.is_blocked() {
        " It is still blocked."
    } else if mended.is_empty() {
        ""
    } else {
        " No blocker is left."
    };
    output::tell(&format!("{steps}{}{outcome}{verdict}\n", decisions.collect::<String>()));
    Ok(Status::failed_if(report.is_blocked()))
}
