//! Whole-process CPU time and peak memory on the workloads of `tools/bench`, beside the peers.

mod editor;
mod findings;
mod git;
mod growth;
mod measure;
mod plan;
mod scan;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::judge::{items, text};
use measure::{Usage, measure};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Multiplies the size of the workloads
    #[arg(long, default_value_t = 1)]
    scale: u32,
    /// Runs to take the median of
    #[arg(long, default_value_t = 7)]
    runs: usize,
    /// Also run these peers once on each schema workload, such as java-avro,apache-avro
    #[arg(long, value_delimiter = ',', default_value = "apache-avro")]
    peers: Vec<String>,
    /// A folder of real histories, each a folder of v001.avsc and so on, to audit as the workload `corpus`
    #[arg(long, value_name = "FOLDER")]
    histories: Option<PathBuf>,
    /// The workloads to run [default: all]
    only: Vec<String>,
}

const SCHEMA_WORKLOADS: [&str; 11] = [
    "history",
    "monorepo",
    "wide",
    "union",
    "enum",
    "cycle",
    "cycle-breaking",
    "small",
    "dag",
    "dag-breaking",
    "deep",
];

pub(crate) fn run(shell: &Shell, options: &Options) -> Result<()> {
    cmd!(shell, "cargo build --locked --release --package avrovet").run()?;
    let kinds = [("java-avro", "java"), ("avsc", "node")]
        .into_iter()
        .filter(|(peer, _)| options.peers.iter().any(|wanted| wanted == peer))
        .map(|(_, kind)| kind);
    let launchers =
        PathBuf::from(cmd!(shell, "tools/bench/peers/setup rust python {kinds...}").read()?);
    let bench =
        Bench { shell, options, ours: crate::root().join("target/release/avrovet"), launchers };
    let is_wanted =
        |name: &str| options.only.is_empty() || options.only.iter().any(|wanted| wanted == name);
    println!(
        "\n| Workload | avrovet | Floor | Floors | {} |\n|---|---|---|---|{}",
        options.peers.join(" | "),
        "---|".repeat(options.peers.len())
    );
    for name in SCHEMA_WORKLOADS.into_iter().filter(|name| is_wanted(name)) {
        bench.schemas(name)?;
    }
    if is_wanted("idl") {
        bench.idl()?;
    }
    bench.git(&git::WORKLOADS.into_iter().filter(|name| is_wanted(name)).collect::<Vec<_>>())?;
    if is_wanted("findings") {
        bench.findings("findings", &bench.workload("findings")?)?;
    }
    if let Some(histories) = options.histories.as_ref().filter(|_| is_wanted("corpus")) {
        bench.findings("corpus", &bench.corpus(histories)?)?;
    }
    if is_wanted("growth") {
        bench.growth()?;
    }
    if is_wanted("plan") {
        bench.plan()?;
    }
    if is_wanted("events") {
        bench.events()?;
    }
    if is_wanted("scan") {
        bench.scan()?;
    }
    if is_wanted("editor") {
        bench.editor()?;
    }
    Ok(())
}

struct Bench<'a> {
    shell: &'a Shell,
    options: &'a Options,
    ours: PathBuf,
    launchers: PathBuf,
}

impl Bench<'_> {
    fn workload(&self, name: &str) -> Result<PathBuf> {
        self.workload_at(name, self.options.scale)
    }

    fn workload_at(&self, name: &str, scale: u32) -> Result<PathBuf> {
        let scale = scale.to_string();
        let python = self.launchers.join("../python/bin/python");
        let folder = crate::root().join(format!("target/workloads-{scale}"));
        if !folder.join(name).exists() {
            cmd!(
                self.shell,
                "{python} tools/bench/make-workloads {folder} --scale {scale} --only {name}"
            )
            .quiet()
            .ignore_stdout()
            .run()?;
        }
        Ok(folder.join(name))
    }

    fn schemas(&self, name: &str) -> Result<()> {
        let folder = self.workload(name)?;
        let mut inputs: Vec<String> = match name {
            "history" => self
                .shell
                .read_dir(&folder)?
                .iter()
                .filter_map(|path| {
                    Some(path.file_name()?.to_str().filter(|name| name.ends_with(".avsc"))?.into())
                })
                .collect(),
            "monorepo" => vec!["old".into(), "new".into()],
            _ => vec!["old.avsc".into(), "new.avsc".into()],
        };
        inputs.sort_by_key(|input| (input.starts_with("new"), input.len(), input.clone()));
        let (new, released) = inputs.split_last().context("the workload is empty")?;
        let mode = if name == "history" { "FULL_TRANSITIVE" } else { "FULL" };
        let check = [
            &["check", new, "--mode", mode, "--no-config", "--against"].map(String::from)[..],
            released,
        ]
        .concat();
        let expected = self.shell.read_file(folder.join("expected.tsv"))?;
        self.verify(&folder, &check, &expected).with_context(|| name.to_owned())?;
        let with = |first: &str| [&[first.to_owned()][..], &inputs].concat();
        let [ours, floor] = self.medians(
            &folder,
            [(&self.ours, &check), (&self.launchers.join("json-floor"), &with("value"))],
        )?;
        print!("| `{name}` | {ours} | {floor} | {:.2} | ", ours.milliseconds / floor.milliseconds);
        for peer in self.options.peers.iter().map(|peer| self.launchers.join(peer)) {
            let (usage, output) = measure(
                &folder,
                &peer,
                &with(if name == "monorepo" { "tree" } else { "check" }),
                Stdio::piped(),
            )?;
            let remark = if output == expected {
                ""
            } else if output.is_empty() {
                ", no answer"
            } else {
                ", wrong verdicts"
            };
            print!(" {usage}{remark} |");
        }
        println!();
        Ok(())
    }

    /// Each line of `expected` is a file, and whether backward and forward are compatible.
    fn verify(&self, folder: &Path, check: &[String], expected: &str) -> Result<()> {
        let report: Value = serde_json::from_slice(
            &Command::new(&self.ours)
                .current_dir(folder)
                .args(check)
                .args(["--format", "json"])
                .output()?
                .stdout,
        )?;
        let mut blocked = std::collections::HashSet::new();
        for version in
            items(&report["subjects"]).iter().flat_map(|subject| items(&subject["history"]))
        {
            let file = text(&version["file"]).trim_start_matches("old/");
            blocked.extend(
                ["backward", "forward"]
                    .into_iter()
                    .filter(|direction| version[direction] == "blocked")
                    .map(|direction| (file, direction)),
            );
        }
        let cells = expected.lines().map(|line| line.split('\t').collect::<Vec<_>>());
        let breaks = cells
            .flat_map(|cells| [(cells[0], "backward", cells[1]), (cells[0], "forward", cells[2])])
            .filter(|(.., verdict)| *verdict != "compatible");
        ensure!(
            blocked == breaks.map(|(file, direction, _)| (file, direction)).collect(),
            "wrong verdicts: {blocked:?} are blocked"
        );
        Ok(())
    }

    fn idl(&self) -> Result<()> {
        let folder = self.workload("idl")?;
        let check = ["check", "new.avdl", "--mode", "FULL", "--no-config", "--against", "old.avdl"]
            .map(String::from);
        ensure!(
            Command::new(&self.ours).current_dir(&folder).args(&check).output()?.status.success(),
            "idl: wrong verdict"
        );
        let [ours] = self.medians(&folder, [(&self.ours, &check)])?;
        println!("\n| Workload | avrovet |\n|---|---|\n| `idl` | {ours} |");
        Ok(())
    }

    fn events(&self) -> Result<()> {
        let folder = self.workload("events")?;
        let peer = self.launchers.join("serde-avro-fast");
        println!("\n| File | avrovet | serde_avro_fast | Ratio |\n|---|---|---|---|");
        for file in ["events.avro", "events-deflate.avro"] {
            let ours = &self.ours;
            let peer = &peer;
            let path = folder.join(file);
            let count = |program: &Path, verb: &str| {
                cmd!(
                    self.shell,
                    "bash -c 'set -o pipefail; \"$@\" | wc -l' count {program} {verb} {path}"
                )
                .read()
            };
            ensure!(
                count(ours, "decode")? == count(peer, "cat")?,
                "{file}: the number of records differs"
            );
            let [ours, theirs] = self.medians(
                &folder,
                [(ours, &["decode".into(), file.into()]), (peer, &["cat".into(), file.into()])],
            )?;
            let ratio = ours.milliseconds / theirs.milliseconds;
            println!("| `{file}` | {ours} | {theirs} | {ratio:.2} |");
        }
        Ok(())
    }

    /// They take turns, so that a busy moment costs all alike.
    fn medians<const COUNT: usize>(
        &self,
        folder: &Path,
        commands: [(&Path, &[String]); COUNT],
    ) -> Result<[Usage; COUNT]> {
        let mut runs = [const { Vec::new() }; COUNT];
        for _ in 0..self.options.runs.max(1) {
            for (runs, (program, arguments)) in runs.iter_mut().zip(commands) {
                runs.push(measure(folder, program, arguments, Stdio::null())?.0);
            }
        }
        Ok(runs.map(|mut runs| {
            runs.sort_by(|left, right| left.milliseconds.total_cmp(&right.milliseconds));
            runs[runs.len() / 2]
        }))
    }
}
