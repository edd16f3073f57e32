//! What avrovet says of a change, held against what the real consumers did.

use std::collections::BTreeMap;

use anyhow::Result;
use avrovet_core::{Format, Listing, Mode, Reader, Report, Witnesses};
use serde_json::{Value, json};

use crate::judge::{self, items, text};
use crate::tally::Tally;

/// Each with the share of its good changes that may have a finding.
const READERS: [(Reader, f64); 3] =
    [(Reader::JavaClasses, 0.02), (Reader::Connect, 0.03), (Reader::Iceberg, 0.03)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Behaviour {
    /// It was not tried, since it failed before the change, or since Avro's own rules block that.
    Unknown,
    Works,
    /// It gives or stores something else than was written.
    Differs,
    Fails,
}

impl Behaviour {
    const ALL: [Self; 4] = [Self::Unknown, Self::Works, Self::Differs, Self::Fails];

    pub(super) fn word(self) -> &'static str {
        ["unknown", "works", "differs", "fails"][self as usize]
    }

    pub(super) fn from_word(word: &str) -> Self {
        Self::ALL.into_iter().find(|own| own.word() == word).unwrap_or(Self::Unknown)
    }
}

/// One change of a history.
pub(super) struct Step<'a> {
    pub(super) kind: &'static str,
    pub(super) name: String,
    pub(super) released: &'a [&'a str],
    pub(super) new: &'a str,
}

impl Step<'_> {
    /// With the faults that the released version has too.
    pub(super) fn report(&self, reader: Reader, mode: Mode) -> Result<Value> {
        let mut listing = Listing::default();
        (listing.witnesses, listing.advisory) = (Witnesses::All, true);
        let review = judge::review_for(reader, self.released, self.new, mode)?;
        Ok(serde_json::from_str(&Report::new(vec![review], &listing).render(Format::Json))?)
    }

    pub(super) fn describe(&self) -> String {
        let is_short = self.released.len() == 1 && self.new.len() < 2_000;
        if is_short {
            format!("{}: {} to {}", self.name, self.released[0], self.new)
        } else {
            self.name.clone()
        }
    }
}

/// By kind of change and reader: how many work, and those of them that have a finding.
#[derive(Default)]
pub(super) struct Verdicts(BTreeMap<(&'static str, Reader), (usize, Vec<String>)>);

impl Verdicts {
    /// Returns the reports for the sinks that were tried.
    pub(super) fn judge(
        &mut self,
        tally: &mut Tally,
        step: &Step<'_>,
        behaviours: [Behaviour; 3],
    ) -> Result<Vec<Value>> {
        let mut reports = Vec::new();
        for ((reader, _), behaviour) in
            READERS.into_iter().zip(behaviours).filter(|(_, own)| *own != Behaviour::Unknown)
        {
            let is_sink = reader != Reader::JavaClasses;
            // Under NONE, a sink's findings are the only ones about the change.
            let report = step.report(reader, if is_sink { Mode::None } else { Mode::Backward })?;
            let is_own = |finding: &&Value| items(&finding["readers"]).contains(&json!(reader));
            let is_told =
                items(&report["findings"]).iter().filter(is_own).any(|finding| match reader {
                    Reader::JavaClasses => text(&finding["rule"]).starts_with("class-"),
                    Reader::Connect => finding["rule"] == "converter-refuses",
                    _ => finding["severity"] == "high",
                });
            if behaviour == Behaviour::Works {
                let (working, noise) = self.0.entry((step.kind, reader)).or_default();
                *working += 1;
                noise.extend(is_told.then(|| step.describe()));
            } else {
                let what = format!(
                    "{}: a change on which {reader} {} has its finding",
                    step.kind,
                    behaviour.word()
                );
                tally.holds(&what, is_told, || step.describe());
            }
            reports.extend(is_sink.then_some(report));
        }
        Ok(reports)
    }

    pub(super) fn conclude(self, tally: &mut Tally) {
        for ((kind, reader), (working, noise)) in self.0 {
            println!(
                "{kind}: {} of {working} changes on which {reader} works have a finding against it",
                noise.len()
            );
            let share =
                READERS.iter().find(|(own, _)| *own == reader).map_or(0.0, |(_, share)| *share);
            tally.holds(
                "consumers whose noise is within its target",
                noise.len() as f64 <= share * working as f64,
                || noise[..noise.len().min(12)].join("\n"),
            );
        }
    }
}
