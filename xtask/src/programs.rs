//! Finds the programs and Rust targets that a task needs. What is missing is installed, and said so.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// The first release for which conda-forge has every target that is needed here.
const CONDA_RUST: &str = "1.96.0";

pub(crate) fn on_path(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}

pub(crate) fn from_conda(shell: &Shell, folder: &Path, packages: &[&str]) -> Result<()> {
    let conda = ["micromamba", "mamba", "conda"].into_iter().find_map(on_path);
    let conda = conda.context("there is no micromamba to install it with")?;
    println!("Installing from conda-forge into {}.", folder.display());
    cmd!(
        shell,
        "{conda} create --yes --quiet --prefix {folder} --channel conda-forge {packages...}"
    )
    .run()?;
    Ok(())
}

/// A `PATH` whose Rust has this target: from rustup where that works, else from conda-forge.
pub(crate) fn path_with_target(shell: &Shell, target: &str) -> Result<OsString> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    if shell.path_exists(cmd!(shell, "rustc --print target-libdir --target {target}").read()?) {
        return Ok(path);
    }
    let cache = std::env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))
        .context("there is no home folder")?;
    let toolchain = cache.join("avrovet").join(target);
    if !toolchain.join("lib/rustlib").join(target).exists() {
        println!("Installing Rust's {target} target.");
        if cmd!(shell, "rustup target add {target}").run().is_ok() {
            return Ok(path);
        }
        let packages = [&*format!("rust={CONDA_RUST}"), &format!("rust-std-{target}={CONDA_RUST}")];
        from_conda(shell, &toolchain, &packages)
            .with_context(|| format!("install Rust's {target} target, and try again"))?;
    }
    Ok(std::env::join_paths(
        [toolchain.join("bin")].into_iter().chain(std::env::split_paths(&path)),
    )?)
}
