//! The Rust tests. Each task asks for the same packages, so that Cargo builds them once.

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

fn cargo_test(shell: &Shell) -> Cmd<'_> {
    cmd!(shell, "cargo test --locked --workspace --exclude xtask --exclude avrovet-python")
}

pub(crate) fn test(shell: &Shell) -> Result<()> {
    Ok(cargo_test(shell).run()?)
}

/// Builds `target/debug/avrovet`.
pub(crate) fn build_command(shell: &Shell) -> Result<()> {
    Ok(cargo_test(shell).args(["--test", "command", "--no-run"]).run()?)
}
