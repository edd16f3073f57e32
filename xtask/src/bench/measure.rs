//! Whole-process CPU time and peak memory of one run.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

const PEER_SECONDS: &str = "30";

#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub(super) milliseconds: f64,
    pub(super) mebibytes: f64,
}

impl std::fmt::Display for Usage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:.0} ms, {:.0} MiB", self.milliseconds, self.mebibytes)
    }
}

/// Bash gives the time in milliseconds, and GNU time the peak memory, so each gets a run of its own.
pub(super) fn measure(
    folder: &Path,
    program: &Path,
    arguments: &[String],
    stdout: Stdio,
) -> Result<(Usage, String)> {
    const SCRIPT: &str = r#"ulimit -t "$0"; TIMEFORMAT='%3U %3S'; /usr/bin/time -q -f %M bash -c 'exec "$@" >/dev/null 2>&1' memory "$@"; time "$@" 2>/dev/null"#;
    let output = Command::new("bash")
        .current_dir(folder)
        .args(["-c", SCRIPT, PEER_SECONDS])
        .arg(program)
        .args(arguments)
        .stdout(stdout)
        .output()?;
    let report = String::from_utf8_lossy(&output.stderr);
    let numbers = |line: Option<&str>| {
        line.unwrap_or_default()
            .split(' ')
            .map(str::parse::<f64>)
            .sum::<Result<f64, _>>()
            .with_context(|| format!("the benchmark needs bash and GNU time: {report}"))
    };
    let usage = Usage {
        milliseconds: numbers(report.lines().last())? * 1000.0,
        mebibytes: numbers(report.lines().next())? / 1024.0,
    };
    Ok((usage, String::from_utf8_lossy(&output.stdout).into()))
}
