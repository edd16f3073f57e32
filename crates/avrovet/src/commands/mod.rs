//! What each command does.

mod decode;
mod diff;
mod encode;
mod explain;
mod fix;
mod init;
mod show;
mod streams;

use std::io::Write;
use std::path::Path;

use avrovet_core::{ErrorKind, Format, Plan, PlanOutcome};
use avrovet_project::{NewFile, Project, display_name, hold_interrupts_while_writing};
use avrovet_registry::Registry;
use clap::CommandFactory;

use crate::arguments::{Arguments, Check, Command, Log, Pull};
use crate::failure::{Result, verdict_on};
use crate::output::{self, Status};

pub(crate) fn threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub(crate) fn run(arguments: Arguments) -> Result<Status> {
    hold_interrupts_while_writing();
    match arguments.command {
        Command::Init(arguments) => init::init(&arguments),
        Command::Validate(arguments) => {
            let report = Project::open(arguments.options())?.check(&arguments.request())?;
            Ok(output::report(report, arguments.presentation.format)?)
        }
        Command::Check(arguments) => check(&arguments.check, arguments.junit.as_deref()),
        Command::Audit(arguments) => {
            let report = Project::open(arguments.options())?.audit(&arguments.request())?;
            Ok(output::report(report, arguments.presentation.format)?)
        }
        Command::Log(arguments) => log(&arguments),
        Command::Consumers(arguments) => {
            let project = Project::open(arguments.project.options())?;
            let list = project.consumers(&arguments.request(), arguments.path.as_deref())?;
            output::print(&list.render(arguments.format)?)?;
            Ok(Status::failed_if(list.is_incomplete()))
        }
        Command::Fix(arguments) => fix::fix(&arguments),
        Command::Plan(arguments) => plan(&arguments),
        Command::Diff(arguments) => verdict_on(ErrorKind::Schema, diff::diff(&arguments)),
        Command::Decode(arguments) => verdict_on(ErrorKind::Data, decode::decode(&arguments)),
        Command::Encode(arguments) => verdict_on(ErrorKind::Data, encode::encode(&arguments)),
        Command::Sample(arguments) => verdict_on(ErrorKind::Schema, encode::sample(&arguments)),
        Command::Fingerprint(arguments) => {
            verdict_on(ErrorKind::Schema, show::fingerprint(&arguments))
        }
        Command::Bundle(arguments) => verdict_on(ErrorKind::Schema, show::bundle(arguments)),
        Command::Pull(arguments) => pull(&arguments),
        Command::Explain(arguments) => explain::explain(&arguments),
        Command::Lsp { git, .. } => crate::lsp::serve(git),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "avrovet", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
        Command::Man => print(&man_page()?),
    }
}

fn check(arguments: &Check, junit: Option<&Path>) -> Result<Status> {
    let junit = junit.map(NewFile::create).transpose()?;
    let report = Project::open(arguments.options())?.check(&arguments.request())?;
    let report = report.worded(crate::wording::of_core);
    if let Some(mut file) = junit {
        file.write_all(report.render(Format::Junit).as_bytes())?;
        file.finish()?;
    }
    Ok(output::report(report, arguments.presentation.format)?)
}

fn plan(arguments: &crate::arguments::Plan) -> Result<Status> {
    let project = Project::open(arguments.check.options())?;
    let plans = project.plan(&arguments.check.request(), arguments.output.as_deref())?;
    output::print(&Plan::render_all(
        &plans,
        arguments.check.presentation.format,
        crate::wording::of_core,
    )?)?;
    Ok(Status::failed_if(plans.iter().any(|plan| plan.outcome() == PlanOutcome::NewSubject)))
}

fn log(arguments: &Log) -> Result<Status> {
    let project = Project::open(arguments.project.options())?;
    let log = project.log(&arguments.request())?.worded(crate::wording::of_core);
    let is_colored = arguments.format == Format::Text && output::is_colored();
    print(&if is_colored { log.render_colored() } else { log.render(arguments.format)? })
}

fn pull(arguments: &Pull) -> Result<Status> {
    let registry = Registry::new(&arguments.access.access())?;
    let saved = avrovet_project::pull(
        &registry,
        &arguments.subjects,
        &arguments.output,
        &*output::listener(),
    )?;
    print(&saved.iter().map(|path| display_name(path) + "\n").collect::<String>())
}

fn print(text: &str) -> Result<Status> {
    output::print(text)?;
    Ok(Status::Passed)
}

/// One page for all commands, since no page of a subcommand is installed.
fn man_page() -> Result<String> {
    let command = Arguments::command();
    let mut page = Vec::new();
    let top = clap_mangen::Man::new(command.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_extra_section(&mut page)?;
    let mut page = String::from_utf8_lossy(&page).replace(".SH EXTRA", ".SH DESCRIPTION");
    for subcommand in command.get_subcommands() {
        let mut part = Vec::new();
        let own = clap_mangen::Man::new(
            subcommand.clone().bin_name(format!("avrovet {}", subcommand.get_name())),
        );
        own.render_description_section(&mut part)?;
        own.render_synopsis_section(&mut part)?;
        own.render_options_section(&mut part)?;
        own.render_extra_section(&mut part)?;
        let part = String::from_utf8_lossy(&part)
            .replace(".SH DESCRIPTION\n", "")
            .replace(".SH EXTRA", ".PP\n.nf")
            .replace(".SH ", ".SS ");
        page += &format!(".fi\n.SH \"AVROVET {}\"\n{part}", subcommand.get_name().to_uppercase());
    }
    Ok(page)
}
