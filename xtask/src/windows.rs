//! Checks that the command and its tests compile for Windows, on a machine without a C compiler for it.

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::judge::items;
use crate::programs::path_with_target;

const TARGET: &str = "x86_64-pc-windows-msvc";

pub(crate) fn check(shell: &Shell) -> Result<()> {
    let _path = shell.push_env("PATH", path_with_target(shell, TARGET)?);
    let metadata =
        cmd!(shell, "cargo metadata --locked --format-version 1 --filter-platform {TARGET}");
    let metadata: Value = serde_json::from_str(&metadata.read()?)?;
    let ring = items(&metadata["packages"]).iter().find(|package| package["name"] == "ring");
    let library = ring.and_then(|ring| ring["links"].as_str()).context("ring links no library")?;
    // Nothing is linked, so ring's C need not be compiled. This stands in for its build script.
    let without_c = format!("target.{TARGET}.{library}.rustc-link-lib=[]");
    let cargo = cmd!(
        shell,
        "cargo check --locked --package avrovet --all-targets --target {TARGET} --config {without_c}"
    );
    Ok(cargo.env_remove("RUSTUP_TOOLCHAIN").run()?)
}
