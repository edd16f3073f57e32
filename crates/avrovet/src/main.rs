//! The `avrovet` command: arguments, config, and where schemas come from.

mod arguments;
mod commands;
mod config;
mod files;
mod git;
mod interrupts;
mod output;
mod registry;

use std::process::ExitCode;

use clap::Parser;

use arguments::Arguments;

/// Room for input at the limits of nesting. Windows gives the first thread only 1 MiB.
const STACK_BYTES: usize = 32 << 20;

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return output::usage(&error),
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .num_threads(commands::threads())
        .build();
    match pool
        .map_err(anyhow::Error::from)
        .and_then(|pool| pool.install(|| commands::run(arguments)))
    {
        Ok(status) => status.into(),
        Err(error) => output::failure(&error),
    }
}
