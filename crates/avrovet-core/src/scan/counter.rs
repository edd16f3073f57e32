//! Runs a probe over records, on one thread, and keeps the counts.

use std::sync::Arc;

use super::condition::Harm;
use super::probe::{Probe, Watch};
use super::tally::{Tally, Writer};
use crate::data::fault::{Fault, Problem};
use crate::data::input::Input;
use crate::data::plan::Plan;
use crate::data::program::JsonOptions;
use crate::data::walk::{RecordId, WatchId, Watcher};
use crate::data::{SchemaId, datum};
use crate::finding::{Observed, Place};
use crate::schema::TypeId;
use crate::source::words::clipped;

const SHOWN_CHARACTERS: usize = 200;

/// It must be given its records in the order of their places.
pub(super) struct Counter {
    probe: Arc<Probe>,
    id: Option<SchemaId>,
    first: Option<Place>,
    /// By their harm.
    records: [u64; 3],
    /// For each of the probe's keys.
    observed: Vec<Observed>,
    current: Current,
}

/// What the record that is being read has met.
struct Current {
    /// Counts attempts, so that nothing needs clearing between records.
    stamp: u64,
    harm: Harm,
    findings: Vec<usize>,
    met_at: Vec<u64>,
    entered_at: Vec<u64>,
    /// For each finding that still wants one, a place for the first value that it affects.
    values: Vec<Option<Kept>>,
}

/// The type of a watch, and the bytes of a value.
type Kept = (Option<TypeId>, Vec<u8>);

struct Watching<'a> {
    watches: &'a [Watch],
    current: &'a mut Current,
}

impl Watcher for Watching<'_> {
    #[inline]
    fn see(&mut self, watch: WatchId, value: &[u8]) {
        let Self { watches, current } = self;
        let Watch { ty, checks } = &watches[watch];
        for check in checks.iter().filter(|check| check.condition.holds(value)) {
            current.harm = current.harm.max(check.harm);
            if let Some(finding) = check.finding
                && std::mem::replace(&mut current.met_at[finding], current.stamp) != current.stamp
            {
                current.findings.push(finding);
                if let Some(Some(kept)) = current.values.get_mut(finding) {
                    *kept = (*ty, value.into());
                }
            }
        }
    }

    fn enters(&mut self, record: RecordId) -> bool {
        let stamp = self.current.stamp;
        std::mem::replace(&mut self.current.entered_at[record], stamp) != stamp
    }
}

impl Counter {
    pub(super) fn new(probe: Arc<Probe>, id: Option<SchemaId>, shows_values: bool) -> Self {
        let findings = probe.keys.len();
        let wanted = Some(Kept::default());
        let current = Current {
            stamp: 0,
            harm: Harm::None,
            findings: Vec::new(),
            met_at: vec![0; findings],
            entered_at: vec![0; probe.walk.record_count()],
            values: vec![wanted; if shows_values { findings } else { 0 }],
        };
        let observed = vec![Observed::default(); findings];
        Self { probe, id, first: None, records: [0; 3], observed, current }
    }

    pub(super) fn probe(&self) -> &Probe {
        &self.probe
    }

    /// Moves past one record, which [`Self::count`] may then count.
    #[inline]
    pub(super) fn read(&mut self, input: &mut Input<'_>) -> Result<(), Box<Fault>> {
        self.current.stamp += 1;
        self.current.harm = Harm::None;
        self.current.findings.clear();
        let Probe { walk, roots, watches, trial, .. } = &*self.probe;
        let record = input.rest;
        for root in roots {
            input.rest = record;
            walk.run(root, input, &mut Watching { watches, current: &mut self.current })?;
        }
        if let Some((walk, root)) = trial.as_ref().filter(|_| self.current.harm == Harm::Misread) {
            let own = &record[..record.len() - input.rest.len()];
            if walk.run(root, &mut Input::new(own), &mut ()).is_err() {
                self.current.harm = Harm::Unreadable;
            }
        }
        Ok(())
    }

    /// Counts the record that was read last, as often as it stands there.
    #[inline]
    pub(super) fn count(&mut self, times: u64, place: impl Fn() -> Place) {
        let records = &mut self.records[self.current.harm as usize];
        *records = records.saturating_add(times);
        if self.first.is_none() {
            self.first = Some(place());
        }
        for &finding in &self.current.findings {
            let observed = &mut self.observed[finding];
            if observed.records == 0 {
                observed.first = Some(place());
                let value = self.current.values.get_mut(finding).and_then(Option::take);
                observed.value = value.and_then(|(ty, bytes)| shown(&self.probe, ty, &bytes));
            }
            observed.records = observed.records.saturating_add(times);
        }
    }

    pub(super) fn add_to(self, tally: &mut Tally) {
        let Some(first) = self.first else { return };
        let [_, misread, unreadable] = self.records;
        let records = self.records.into_iter().fold(0, u64::saturating_add);
        let writer = Writer::new(&self.probe.writer, self.id, records, first);
        let keys = self.probe.keys.iter().map(ToString::to_string);
        let checks = self.probe.watches.iter().flat_map(|watch| &watch.checks);
        let harmful =
            checks.filter(|check| check.harm > Harm::None).filter_map(|check| check.finding);
        let met = harmful.filter(|&finding| self.observed[finding].records > 0);
        tally.harmful.extend(met.map(|finding| self.probe.keys[finding].to_string()));
        tally.add_records(writer, misread, unreadable, keys.zip(self.observed));
    }
}

#[cold]
fn shown(probe: &Probe, ty: Option<TypeId>, bytes: &[u8]) -> Option<String> {
    let Some(ty) = ty else {
        let key = String::from_utf8_lossy(Input::new(bytes).sized().ok()?);
        return Some(clipped(&serde_json::to_string(&key).ok()?, SHOWN_CHARACTERS));
    };
    let mut plan = Plan::new(&probe.writer, None, JsonOptions::FOR_PEOPLE).ok()?;
    let op = plan.entry(ty, ty).ok()?;
    let mut json = Vec::new();
    datum::decode(&plan.program, op, bytes, &mut json).ok()?;
    Some(clipped(&String::from_utf8_lossy(&json), SHOWN_CHARACTERS))
}

/// A fault's own words quote numbers from the data, which may be private.
pub(super) fn without_values(fault: &Fault) -> String {
    match &fault.problem {
        Problem::Truncated(_) => "the bytes end before the record does".into(),
        Problem::Limit(limit) => limit.to_string(),
        _ => "the bytes do not fit their writer's schema".into(),
    }
}
