//! Jobs that easily grow faster than their input, at one and at ten times the work.

use std::process::Command;

use anyhow::{Result, ensure};

use super::Bench;

/// The workload, the folder in it, the command, and its exit status.
const JOBS: [(&str, &str, &str, i32); 5] = [
    ("writers", ".", "check proposal.avsc --no-config --data lake", 0),
    ("shifting", "repository", "check --git main", 0),
    ("shifting", "repository", "check --git main --mode BACKWARD_TRANSITIVE", 0),
    ("shifting", "repository", "audit", 0),
    ("chain", "repository", "check --git main --no-config", 1),
];

impl Bench<'_> {
    pub(super) fn growth(&self) -> Result<()> {
        println!(
            "\n| Workload | Command | Once | Ten times | Time grows | Memory grows |\n|---|---|---|---|---|---|"
        );
        for (name, inside, line, status) in JOBS {
            let arguments: Vec<String> = line.split(' ').map(String::from).collect();
            let at = |scale| {
                let folder = self.workload_at(name, scale)?.join(inside);
                let output =
                    Command::new(&self.ours).current_dir(&folder).args(&arguments).output()?;
                ensure!(output.status.code() == Some(status), "{name}: wrong verdict");
                self.medians(&folder, [(&self.ours, &arguments)])
            };
            let ([once], [ten]) = (at(1)?, at(10)?);
            let (time, memory) =
                (ten.milliseconds / once.milliseconds, ten.mebibytes / once.mebibytes);
            println!("| `{name}` | `{line}` | {once} | {ten} | {time:.1} | {memory:.1} |");
        }
        Ok(())
    }
}
