//! avrovet against generated classes and sinks: the real ones, and their recorded answers.

mod classes;
mod sinks;
mod table;
mod verdicts;

use std::path::{Path, PathBuf};

use anyhow::Result;
use avrovet_core::{Encoder, JsonStyle, Sample};
use serde_json::{Value, json};
use xshell::Shell;

use crate::judge::{self, text};
use crate::oracle::Oracle;
use crate::tally::Tally;
use verdicts::{Behaviour, Step, Verdicts};

const RECORDED: &str = "consumers.jsonl";
/// Of one schema, the records that are tried.
const RECORDS: usize = 16;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// How many pairs to generate. Every second one has hostile names
    #[arg(long, default_value_t = 600)]
    fresh: u64,
    /// The seed of the first of them [default: from the clock]
    #[arg(long)]
    seed: Option<u64>,
    /// Also run every step of the histories in this folder, each a folder of .avsc files
    #[arg(long, value_name = "FOLDER")]
    histories: Option<PathBuf>,
    /// Write the answers for the fresh pairs to conformance/, and the manual's table anew
    #[arg(long)]
    record: bool,
}

struct Run {
    oracle: Oracle,
    tally: Tally,
    verdicts: Verdicts,
}

pub(crate) fn run(shell: &Shell, options: &Options) -> Result<()> {
    let mut run = Run {
        oracle: Oracle::of_consumers()?,
        tally: Tally::default(),
        verdicts: Verdicts::default(),
    };
    let first = options
        .seed
        .map_or_else(|| std::time::UNIX_EPOCH.elapsed().map(|now| now.as_secs()), Ok)?;
    println!("Fresh pairs start at --seed {first}.");
    let mut lines = String::new();
    for seed in first..first + options.fresh {
        let (old, new) = if seed % 2 == 0 {
            avrovet_testgen::pair(seed)
        } else {
            avrovet_testgen::hostile::pair(seed)
        };
        for answers in
            run.history("fresh pairs", &format!("seed {seed}"), &[old.clone(), new.clone()])?
        {
            lines +=
                &format!("{}\n", json!({"seed": seed, "old": old, "new": new, "answers": answers}));
        }
    }
    if let Some(folder) = &options.histories {
        run.histories(shell, &std::path::absolute(folder)?)?;
    }
    if options.record {
        std::fs::write(crate::root().join("conformance").join(RECORDED), lines)?;
        table::record(&mut run.oracle)?;
    }
    run.verdicts.conclude(&mut run.tally);
    run.tally.conclude()
}

impl Run {
    fn histories(&mut self, shell: &Shell, folder: &Path) -> Result<()> {
        for judge::RealHistory { name, versions } in judge::RealHistory::all_in(shell, folder)? {
            let versions: Vec<String> = versions.into_iter().map(|(_, text)| text).collect();
            println!("{name}: {} versions", versions.len());
            self.history("histories", &name, &versions)?;
        }
        Ok(())
    }

    /// For each step, what the three did. A version that cannot be parsed or has no record is left out.
    fn history(
        &mut self,
        kind: &'static str,
        name: &str,
        versions: &[String],
    ) -> Result<Vec<Value>> {
        let with_records = |schema: &'_ String| Some((schema.clone(), records(schema).ok()?));
        let (schemas, records): (Vec<String>, Vec<Vec<String>>) =
            versions.iter().filter_map(with_records).unzip();
        let schemas: Vec<&str> = schemas.iter().map(String::as_str).collect();
        let stored = sinks::iceberg(&mut self.oracle, &schemas, &records)?;
        let mut answers = Vec::new();
        for position in
            (1..schemas.len()).filter(|&position| schemas[position] != schemas[position - 1])
        {
            let step = Step {
                kind,
                name: format!("{name}, step {position}"),
                released: &schemas[..position],
                new: schemas[position],
            };
            let behaviours = [
                classes::behaviour(&mut self.oracle, &step, &records[position - 1])?,
                sinks::connect(&mut self.oracle, step.new, &records[position])?,
                stored[position],
            ];
            for report in self.verdicts.judge(&mut self.tally, &step, behaviours)? {
                sinks::try_witnesses(&mut self.oracle, &mut self.tally, &step, &records, &report)?;
            }
            answers.push(json!(behaviours.map(Behaviour::word)));
        }
        Ok(answers)
    }
}

/// In hex. They cover every branch and symbol, as far as so few can.
fn records(schema: &str) -> Result<Vec<String>> {
    let schema = judge::schema(schema)?;
    let mut lines = Vec::new();
    Sample::new(&schema).cover(true).write_json(JsonStyle::Avro, &mut lines)?;
    Sample::new(&schema).count(2).write_json(JsonStyle::Avro, &mut lines)?;
    let mut records = Vec::new();
    Encoder::new(&schema).style(JsonStyle::Avro).encode(&lines[..], |record| {
        records.push(hex::encode(record));
        Ok(())
    })?;
    records.truncate(RECORDS);
    Ok(records)
}

/// Against the recorded answers, which needs no JDK.
pub(crate) fn conform(tally: &mut Tally) -> Result<()> {
    let mut verdicts = Verdicts::default();
    for case in judge::recorded(RECORDED)? {
        let step = Step {
            kind: "recorded pairs",
            name: format!("seed {}", case["seed"]),
            released: &[text(&case["old"])],
            new: text(&case["new"]),
        };
        verdicts.judge(
            tally,
            &step,
            [0, 1, 2].map(|position| Behaviour::from_word(text(&case["answers"][position]))),
        )?;
    }
    verdicts.conclude(tally);
    table::check(tally)
}
