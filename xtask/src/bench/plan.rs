//! A plan, beside a check of the same pair.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use xshell::cmd;

use super::Bench;

const FIELDS: u32 = 2_000;
/// Every field of this many changes its type.
const FIELDS_PER_BREAK: u32 = 20;

impl Bench<'_> {
    pub(super) fn plan(&self) -> Result<()> {
        let folder = crate::root().join(format!("target/workloads-{}/plan", self.options.scale));
        for (file, broken) in [("old.avsc", "int"), ("new.avsc", "string")] {
            let ty = |at| if at % FIELDS_PER_BREAK == 0 { broken } else { "long" };
            let field = |at| json!({"name": format!("field_{at}"), "type": ty(at)});
            let fields: Value = (0..FIELDS * self.options.scale).map(field).collect();
            let record = json!({"type": "record", "name": "shop.Wide", "fields": fields});
            self.shell.write_file(folder.join(file), format!("{record:#}"))?;
        }
        let arguments = |command| {
            [command, "new.avsc", "--against", "old.avsc", "--mode", "FULL", "--no-config"]
                .map(String::from)
        };
        let (ours, plan) = (&self.ours, arguments("plan"));
        let printed = {
            let (_in_folder, plan) = (self.shell.push_dir(&folder), &plan);
            cmd!(self.shell, "{ours} {plan...}").read()?
        };
        ensure!(printed.contains("gets there in 4 releases"), "the plan does not reach the goal");
        let [plan, check] = self.medians(&folder, [(ours, &plan), (ours, &arguments("check"))])?;
        println!("\n| Workload | plan | check | Checks |\n|---|---|---|---|");
        println!("| `plan` | {plan} | {check} | {:.1} |", plan.milliseconds / check.milliseconds);
        Ok(())
    }
}
