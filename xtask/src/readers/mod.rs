//! The readers `fastavro`, `avsc` and `as-written` against the running libraries.

mod recorded;
mod table;
mod values;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use avrovet_core::{Framing, Mode, Packaging, Place, Reader, Sample, Scan};
use serde_json::{Value, json};

pub(crate) use recorded::check as conform;

use crate::judge::{self, DIRECTIONS, items, text};
use crate::oracle::Oracle;
use crate::tally::Tally;
use values::Likeness;

const LIBRARIES: [Reader; 2] = [Reader::Fastavro, Reader::Avsc];
const SAMPLES: u64 = 6;
/// A large schema's cover is cut to this many.
const RECORDS: usize = 24;
/// Of one direction. With a schema of a megabyte, fastavro is slow to throw.
const WITNESSES: usize = 40;
/// Of the directions that a library reads correctly, the share that may be blocked on its account.
const NOISE: f64 = 0.03;

/// What a library made of the sample records of one direction. Greater is worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Behaviour {
    /// On some record Java itself throws or misreads, so there was nothing to compare with.
    Unknown,
    Reads,
    Differs,
    Throws,
}

impl Behaviour {
    const ALL: [Self; 4] = [Self::Unknown, Self::Reads, Self::Differs, Self::Throws];

    fn word(self) -> &'static str {
        ["unknown", "reads", "differs", "throws"][self as usize]
    }
}

/// By kind of pair and library: the directions that it reads correctly, and those of them that are blocked.
#[derive(Default)]
struct Targets(BTreeMap<(&'static str, Reader), (usize, Vec<String>)>);

impl Targets {
    /// `report` is that of a check for this library alone.
    fn judge(
        &mut self,
        tally: &mut Tally,
        (kind, name): (&'static str, &str),
        library: Reader,
        behaviour: Behaviour,
        report: &Value,
    ) {
        let findings = || {
            items(&report["findings"])
                .iter()
                .filter(|finding| items(&finding["readers"]).contains(&json!(library)))
        };
        let has = |severities: &[&str]| {
            findings().any(|finding| severities.contains(&text(&finding["severity"])))
        };
        let blocks = has(&["critical", "high"]);
        match behaviour {
            Behaviour::Throws => tally.holds(
                &format!("{kind}: a direction on which {library} throws is blocked"),
                report["verdict"] == "blocked",
                || name.into(),
            ),
            Behaviour::Differs => {
                let is_told = has(&["medium"]) || report["verdict"] == "blocked";
                tally.holds(
                    &format!("{kind}: a direction that {library} misreads is not green"),
                    is_told,
                    || name.into(),
                );
            }
            Behaviour::Reads => {
                let (correct, blocked) = self.0.entry((kind, library)).or_default();
                *correct += 1;
                blocked.extend(blocks.then(|| name.to_owned()));
            }
            Behaviour::Unknown => {}
        }
    }

    fn conclude(self, tally: &mut Tally) {
        for ((kind, library), (correct, blocked)) in self.0 {
            println!(
                "{kind}: {} of {correct} directions that {library} reads correctly are blocked on its account",
                blocked.len()
            );
            let is_quiet = blocked.len() as f64 <= NOISE * correct as f64;
            tally.holds("libraries that are under 3% of noise", is_quiet, || {
                blocked[..blocked.len().min(5)].join("\n")
            });
        }
    }
}

pub(crate) struct Libraries {
    java: Oracle,
    others: BTreeMap<Reader, Oracle>,
    targets: Targets,
}

/// One direction of one pair.
struct Case<'a> {
    name: String,
    old: &'a str,
    new: &'a str,
    mode: Mode,
    writer: &'a str,
    reader: &'a str,
}

impl Libraries {
    pub(crate) fn start() -> Result<Self> {
        let others = LIBRARIES.map(|library| Ok((library, Oracle::of_library(library.as_str())?)));
        Ok(Self {
            java: Oracle::start("1.12")?,
            others: others.into_iter().collect::<Result<_>>()?,
            targets: Targets::default(),
        })
    }

    pub(crate) fn conclude(self, tally: &mut Tally) {
        self.targets.conclude(tally);
    }

    /// Without a reader, as a client does by default.
    fn read(
        &mut self,
        library: Reader,
        writer: &str,
        reader: Option<&str>,
        records: &[String],
    ) -> Result<Vec<Value>> {
        let request = json!({"op": "read", "writer": writer, "reader": reader, "hex": records, "fast": false});
        let oracle = self.others.get_mut(&library).unwrap_or(&mut self.java);
        let mut results = items(&oracle.ask(request)?["results"]).to_vec();
        results.resize(records.len(), Value::Null);
        Ok(results)
    }

    /// Every step of each folder's `.avsc` files, in the order of their names.
    pub(crate) fn histories(
        &mut self,
        tally: &mut Tally,
        shell: &xshell::Shell,
        folder: &Path,
    ) -> Result<()> {
        for history in judge::RealHistory::all_in(shell, folder)? {
            for (file, old, new) in history.steps() {
                self.pair(tally, "histories", file, old, new)?;
            }
        }
        Ok(())
    }

    /// Returns, for each direction, what each library does.
    pub(crate) fn pair(
        &mut self,
        tally: &mut Tally,
        kind: &'static str,
        id: &str,
        old: &str,
        new: &str,
    ) -> Result<Value> {
        let mut behaviours = json!({});
        if judge::schema(old)?.is_identical(&judge::schema(new)?) {
            return Ok(behaviours);
        }
        for library in LIBRARIES {
            self.parser(tally, library, id, new)?;
        }
        for (direction, mode) in DIRECTIONS {
            let (writer, reader) = if mode == Mode::Backward { (old, new) } else { (new, old) };
            let texts = if writer.len() < 4_000 {
                format!(": {writer} as {reader}")
            } else {
                String::new()
            };
            let case =
                Case { name: format!("{id} {direction}{texts}"), old, new, mode, writer, reader };
            let mut records = Vec::new();
            let sample = Sample::new(&judge::schema(writer)?).cover(true).count(SAMPLES);
            // A schema without a value has no records to try.
            drop(sample.encode(Packaging::Bare, |record| {
                records.extend((records.len() < RECORDS).then(|| hex::encode(record)));
                Ok(())
            }));
            let by_java = self.read(Reader::Java, writer, Some(reader), &records)?;
            for library in LIBRARIES {
                let behaviour = self.behaviour(tally, &case, library, &records, &by_java)?;
                let report = judge::json(judge::review_for(library, &[old], new, mode)?)?;
                self.targets.judge(tally, (kind, &case.name), library, behaviour, &report);
                self.witnesses(tally, &case, library, &report)?;
                behaviours[direction][library.as_str()] = behaviour.word().into();
            }
            self.as_written(tally, &case)?;
        }
        Ok(behaviours)
    }

    fn parser(&mut self, tally: &mut Tally, library: Reader, id: &str, schema: &str) -> Result<()> {
        let report = judge::validate_for(library, schema)?;
        let objection = items(&report["findings"])
            .iter()
            .find(|finding| items(&finding["readers"]).contains(&json!(library)));
        // Such a schema is parsed, and none of its values read.
        if objection
            .is_none_or(|finding| !text(&finding["message"]).contains("reading any value throws"))
        {
            let reply = self
                .others
                .get_mut(&library)
                .unwrap_or(&mut self.java)
                .ask(json!({"op": "parse", "schema": schema}))?;
            let case = || format!("{id}: {reply} {objection:?} {schema:.4000}");
            tally.holds(
                &format!("schemas: refused just if {library} refuses them"),
                objection.is_none() == (reply["valid"] == true),
                case,
            );
        }
        Ok(())
    }

    fn behaviour(
        &mut self,
        tally: &mut Tally,
        case: &Case<'_>,
        library: Reader,
        records: &[String],
        by_java: &[Value],
    ) -> Result<Behaviour> {
        let (writer, reader) = (judge::schema(case.writer)?, judge::schema(case.reader)?);
        let scan = |library| {
            anyhow::Ok(
                judge::review_for(library, &[case.writer], case.reader, Mode::Backward)?.scan()?,
            )
        };
        let (own_scan, javas_scan) = (scan(library)?, scan(Reader::Java)?);
        let harms = |scan: &Scan, record: &str| {
            let mut messages = scan.messages().writer(&writer).framing(Framing::Bare);
            messages.add(
                &Place::Topic { partition: 0, offset: 0 },
                Some(&hex::decode(record)?),
                &[],
            )?;
            let counted = messages.finish();
            anyhow::Ok((counted.unreadable() > 0, counted.misread() > 0))
        };
        let alone = self.read(library, case.writer, None, records)?;
        let resolved = self.read(library, case.writer, Some(case.reader), records)?;
        let is_parsed = alone.iter().any(|alone| alone["read"] == true);
        let mut worst = Behaviour::Reads;
        let mut is_known = !records.is_empty();
        for (((record, alone), read), by_java) in
            records.iter().zip(&alone).zip(&resolved).zip(by_java)
        {
            let (is_unreadable, is_misread) = harms(&own_scan, record)?;
            let name = || format!("{} on {record:.400}: {:.600}", case.name, read.to_string());
            let throws = read["read"] != true;
            tally.holds(
                &format!("counts: a record is unreadable just if {library} throws on it"),
                is_unreadable == throws,
                name,
            );
            // A value that the library cannot read with its own schema says nothing of a change.
            if is_parsed && alone["read"] != true {
                continue;
            }
            let is_comparable =
                by_java["read"] == true && harms(&javas_scan, record)? == (false, false);
            is_known &= is_comparable;
            let likeness = Likeness { library, minds_classes: true };
            if throws {
                worst = Behaviour::Throws;
            } else if is_comparable
                && !likeness.holds(reader.view(), &by_java["value"], &read["value"])
            {
                tally.holds(
                    &format!("counts: a record that {library} misreads is counted"),
                    is_misread,
                    name,
                );
                worst = worst.max(Behaviour::Differs);
            }
        }
        Ok(if worst == Behaviour::Reads && !is_known { Behaviour::Unknown } else { worst })
    }

    fn witnesses(
        &mut self,
        tally: &mut Tally,
        case: &Case<'_>,
        library: Reader,
        report: &Value,
    ) -> Result<()> {
        let (witnesses, records) = witnesses_in(report);
        let reader = judge::schema(case.reader)?;
        for (witness, read) in
            witnesses.iter().zip(self.read(library, case.writer, Some(case.reader), &records)?)
        {
            ensure!(
                witness["reader"] == json!(library),
                "{}: a witness names another reader",
                case.name
            );
            let likeness = Likeness { library, minds_classes: false };
            let is_true = match text(&witness["outcome"]) {
                "fails" => read["read"] == false,
                _ => {
                    read["read"] == true
                        && likeness.holds(reader.view(), &witness["read_as"], &read["value"])
                }
            };
            let name =
                || format!("{}: {:.900} {:.600}", case.name, witness.to_string(), read.to_string());
            tally.holds(&format!("witnesses: {library} does what they claim"), is_true, name);
        }
        Ok(())
    }

    /// Without a reader schema, either library gives the record as it was written.
    fn as_written(&mut self, tally: &mut Tally, case: &Case<'_>) -> Result<()> {
        let report =
            judge::json(judge::review_for(Reader::AsWritten, &[case.old], case.new, case.mode)?)?;
        let (witnesses, records) = witnesses_in(&report);
        let writer = judge::schema(case.writer)?;
        for library in LIBRARIES {
            let answers = witnesses.iter().zip(self.read(library, case.writer, None, &records)?);
            // The library may refuse the writer's schema itself, which is judged for that library.
            for (witness, read) in answers.filter(|(_, read)| read["read"] == true) {
                let likeness = Likeness { library, minds_classes: false };
                let is_true = witness["outcome"] == "misread"
                    && likeness.holds(writer.view(), &witness["read_as"], &read["value"]);
                let name = || {
                    format!("{}: {:.900} {:.600}", case.name, witness.to_string(), read.to_string())
                };
                tally.holds(
                    "witnesses: without a reader schema they arrive as written",
                    is_true,
                    name,
                );
            }
        }
        Ok(())
    }
}

/// With their bytes, in hex.
fn witnesses_in(report: &Value) -> (Vec<&Value>, Vec<String>) {
    let witnesses = items(&report["findings"]).iter().map(|finding| &finding["witness"]);
    witnesses
        .filter(|witness| witness.is_object())
        .take(WITNESSES)
        .map(|witness| (witness, text(&witness["hex"]).into()))
        .unzip()
}
