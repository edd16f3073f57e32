//! Whole-process CPU time and peak memory on the workloads of `tools/bench`, beside the peers.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::judge::{items, text};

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
    /// The workloads to run [default: all]
    only: Vec<String>,
}

/// A workload, and the floors and milliseconds on top that it may take.
const SCHEMA_WORKLOADS: [(&str, f64, f64); 11] = [
    ("history", 1.5, 0.0),
    ("monorepo", 1.0, 0.0),
    ("wide", 3.0, 10.0),
    ("union", 3.0, 10.0),
    ("enum", 3.0, 10.0),
    ("cycle", 3.0, 10.0),
    ("cycle-breaking", 3.0, 10.0),
    ("small", 3.0, 5.0),
    ("dag", 3.0, 5.0),
    ("dag-breaking", 3.0, 5.0),
    ("deep", 3.0, 5.0),
];
const PEER_SECONDS: &str = "30";

#[derive(Clone, Copy)]
struct Usage {
    milliseconds: f64,
    mebibytes: f64,
}

impl std::fmt::Display for Usage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:.0} ms, {:.0} MiB", self.milliseconds, self.mebibytes)
    }
}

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
        "\n| Workload | avrovet | Floor | Floors | Time target | {} |\n|---|---|---|---|---|{}",
        options.peers.join(" | "),
        "---|".repeat(options.peers.len())
    );
    for (name, floors, extra) in SCHEMA_WORKLOADS.into_iter().filter(|(name, ..)| is_wanted(name)) {
        bench.schemas(name, floors, extra)?;
    }
    if is_wanted("events") {
        bench.events()?;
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
        let scale = self.options.scale.to_string();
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

    fn schemas(&self, name: &str, floors: f64, extra: f64) -> Result<()> {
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
        let allowed = floors * floor.milliseconds + extra;
        let outcome = if ours.milliseconds <= allowed { "met" } else { "missed" };
        print!(
            "| `{name}` | {ours} | {floor} | {:.2} | {allowed:.0} ms: {outcome} |",
            ours.milliseconds / floor.milliseconds
        );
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

    fn events(&self) -> Result<()> {
        let folder = self.workload("events")?;
        let peer = self.launchers.join("serde-avro-fast");
        println!("\n| File | avrovet | serde_avro_fast | Ratio | Target |\n|---|---|---|---|---|");
        for (file, target) in [("events.avro", 0.6), ("events-deflate.avro", 0.8)] {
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
            println!(
                "| `{file}` | {ours} | {theirs} | {ratio:.2} | {target}: {} |",
                if ratio <= target { "met" } else { "missed" }
            );
        }
        Ok(())
    }

    /// The two take turns, so that a busy moment costs both alike.
    fn medians(&self, folder: &Path, commands: [(&Path, &[String]); 2]) -> Result<[Usage; 2]> {
        let mut runs = [Vec::new(), Vec::new()];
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

/// Bash gives the time in milliseconds, and GNU time the peak memory, so each gets a run of its own.
fn measure(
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
