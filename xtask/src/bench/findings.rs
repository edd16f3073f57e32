//! An audit of histories that are full of breaks, as real ones are.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::Bench;
use crate::judge::items;

impl Bench<'_> {
    /// A copy with settings, since the histories' own folder has none.
    pub(super) fn corpus(&self, histories: &Path) -> Result<PathBuf> {
        let folder = crate::root().join("target/workloads-1/corpus");
        self.shell.remove_path(&folder)?;
        crate::copy_folder(self.shell, &std::path::absolute(histories)?, &folder)?;
        self.shell.write_file(
            folder.join("avrovet.toml"),
            r#"versions = ["{subject}/v{version}.avsc"]"#,
        )?;
        Ok(folder)
    }

    pub(super) fn findings(&self, name: &str, folder: &Path) -> Result<()> {
        let mut audit = Command::new(&self.ours);
        let output = audit.current_dir(folder).args(["audit", "--format", "json"]).output()?;
        let findings = items(&serde_json::from_slice::<Value>(&output.stdout)?["findings"]).len();
        ensure!(
            output.status.code() == Some(1) && findings > 0,
            "{name}: the audit finds no break"
        );
        // Some real versions are no JSON, at which the floor would stop.
        let mut floor = vec!["value".to_owned()];
        for subject in self.shell.read_dir(folder)?.iter().filter(|path| path.is_dir()) {
            for file in self.shell.read_dir(subject)? {
                let is_json = serde_json::from_slice::<Value>(&std::fs::read(&file)?).is_ok();
                floor.extend(is_json.then(|| file.display().to_string()));
            }
        }
        let [ours, floor] = self.medians(
            folder,
            [(&self.ours, &["audit".into()]), (&self.launchers.join("json-floor"), &floor)],
        )?;
        println!("\n| Workload | Findings | avrovet | Floor | Floors |\n|---|---|---|---|---|");
        println!(
            "| `{name}` | {findings} | {ours} | {floor} | {:.1} |",
            ours.milliseconds / floor.milliseconds
        );
        Ok(())
    }
}
