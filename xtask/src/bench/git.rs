//! An audit of a repository, beside the least that it takes to see its history.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::Bench;
use crate::judge::items;

pub(super) const WORKLOADS: [&str; 3] = ["git-commits", "git-shared", "git-subjects"];

const PRINT_BLOBS: &str = "git log --first-parent --raw --no-abbrev --format= | cut -d ' ' -f 4 | git cat-file --batch --buffer";

impl Bench<'_> {
    pub(super) fn git(&self, workloads: &[&str]) -> Result<()> {
        if !workloads.is_empty() {
            println!("\n| Workload | avrovet | git | serde_json | Floors |\n|---|---|---|---|---|");
        }
        for name in workloads {
            let folder = self.workload(name)?.join("repository");
            let audit = ["audit", "--git", "main", "--no-config"].map(String::from);
            let output = Command::new(&self.ours)
                .current_dir(&folder)
                .args(&audit)
                .args(["--format", "json"])
                .output()?;
            let report: Value = serde_json::from_slice(&output.stdout)?;
            let holds = |subject: &Value| {
                items(&subject["passing_modes"]).len() == 7
                    && subject["audit"]["versions"].as_u64() > Some(2)
            };
            ensure!(
                output.status.success() && items(&report["subjects"]).iter().all(holds),
                "{name}: wrong verdicts"
            );
            let [ours, git, json] = self.medians(
                &folder,
                [
                    (&self.ours, &audit),
                    (Path::new("sh"), &["-c".into(), PRINT_BLOBS.into()]),
                    (&self.launchers.join("json-floor"), &["value".into(), "../blobs.avsc".into()]),
                ],
            )?;
            let floors = ours.milliseconds / (git.milliseconds + json.milliseconds);
            println!(
                "| `{name}` | {ours} | {:.0} ms | {:.0} ms | {floors:.2} |",
                git.milliseconds, json.milliseconds
            );
        }
        Ok(())
    }
}
