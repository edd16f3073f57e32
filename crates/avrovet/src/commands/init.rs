//! `init`, which writes the first settings.

use avrovet_core::printable;
use avrovet_project::{Options, Project, Setup, display_name};

use crate::arguments::Init;
use crate::failure::Result;
use crate::output::{self, Status};

pub(super) fn init(Init { folder, print }: &Init) -> Result<Status> {
    let setup = Project::open(Options::default())?.survey(folder)?;
    if *print {
        output::print(&setup.survey.settings())?;
        return Ok(Status::Passed);
    }
    setup.write()?;
    let mut lines: Vec<String> = setup
        .survey
        .findings()
        .iter()
        .map(|(label, text)| format!("{:<17}{text}", format!("{label}:")))
        .collect();
    lines.push(String::new());
    lines.push(format!("Wrote {}. Read it, and then run:", display_name(&setup.file)));
    lines.push(format!("  {}", next_command(&setup, &display_name(folder))));
    output::print(&lines.iter().map(|line| format!("{}\n", printable(line))).collect::<String>())?;
    Ok(Status::Passed)
}

fn next_command(setup: &Setup, folder: &str) -> String {
    let folder = shlex::try_quote(folder).unwrap_or_default();
    let place = if folder == "." { String::new() } else { format!(" {folder}") };
    let versioned: usize = setup.survey.versions.iter().map(|own| own.files.len()).sum();
    match setup.released {
        Some(revision) => format!("avrovet check{place} --git {revision}"),
        None if versioned == setup.survey.folders.values().sum::<usize>() => {
            format!("avrovet check{place}")
        }
        None => format!("avrovet validate {folder}"),
    }
}
