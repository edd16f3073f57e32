//! A review that also answers for stored data: its writers are judged, and its counts attached.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::causes::Causes;
use super::terms::{Interest, Terms};
use super::{Area, LogicalPolicy, Purpose, Review, Status, SubjectStatus};
use crate::comparison::limit_between;
use crate::error::{Error, Result};
use crate::finding::{Direction, Finding, Key, LeftOut, Severity, advice, rules};
use crate::hint::{Hint, hinted};
use crate::history::{Held, History, Version};
use crate::scan::{Criteria, Scan, Tally, Writer};
use crate::schema::{Schema, equality};
use crate::source::Source;
use crate::source::words::{count, counted, grouped, list};

/// Damage and unrecorded versions beyond this are not named in a sentence.
const NAMED: usize = 5;

pub(super) struct StoredData {
    pub(super) tally: Arc<Tally>,
    /// The writers' schemas, each once.
    pub(super) versions: Vec<Version>,
    /// Whether the counts are about this proposal, and not about the text that it was fixed from.
    is_counted: bool,
}

impl Review {
    /// A scan that reads stored records through this review's proposal, under its policy.
    ///
    /// # Errors
    /// If the proposal cannot be parsed.
    pub fn scan(&self) -> Result<Scan> {
        let proposal = self.proposal()?;
        let part = self.subject.part_with(&proposal);
        Ok(Scan::new(proposal, self.criteria(), part))
    }

    /// Adds what a [scan](Self::scan) has found. Each of the data's writers is compared with the
    /// proposal, whatever the mode, and each finding about old data gets its count. No severity is
    /// lowered, and a finding that harms a stored record is at least high. A validation becomes a check, with the writers as its history.
    ///
    /// # Errors
    /// If the tally has no record, if it is about another proposal or policy, or at a limit.
    pub fn judge_data(&mut self, tally: Tally) -> Result<()> {
        if tally.basis != self.criteria().basis(&self.proposal()?) {
            return Err(Error::usage(
                "the data was scanned with another proposal, policy or release of avrovet; scan it again",
            ));
        }
        if tally.is_empty() {
            let message = match (tally.covered(), tally.left_out().next()) {
                (None, Some(LeftOut { what, why })) => {
                    format!("no container file was found, only others such as {what} ({why})")
                }
                (read, _) => {
                    let read = read.map_or(String::new(), |read| format!(" in {read}"));
                    format!("no record was found{read}")
                }
            };
            return Err(Error::usage(message + ", so nothing is known of the data"));
        }
        let is_history = self.checked.is_none();
        if is_history {
            let notes = std::mem::take(&mut self.notes);
            *self = self.subject.check(&history_of(&tally)?, &self.policy)?;
            self.notes.extend(notes);
        }
        self.add_data(Arc::new(tally))?;
        if is_history {
            self.note("No released versions were given, so the data's writers stand in for them. The registry's answer holds only if it has the same versions, in the same order.");
        } else {
            self.note_unrecorded();
        }
        Ok(())
    }

    /// What a scan has counted, if the review has [judged](Self::judge_data) one of this proposal.
    pub fn data(&self) -> Option<&Tally> {
        self.data.as_ref().filter(|data| data.is_counted).map(|data| &*data.tally)
    }

    /// The versions that wrote some of the data, and so were compared whatever the mode.
    pub(super) fn writers(&self) -> HashSet<&str> {
        self.data.iter().flat_map(|data| &data.versions).map(|version| &*version.label).collect()
    }

    fn proposal(&self) -> Result<Schema> {
        let schema = self.schema().map_or_else(|| self.subject.schema(), Ok)?;
        schema.in_dialect(self.policy.matching().dialect)
    }

    fn criteria(&self) -> Criteria {
        Criteria {
            matching: self.policy.matching(),
            readers: self.policy.chosen_readers(),
            minds_logical_types: self.policy.logical_types != LogicalPolicy::Ignore,
            kinship: self.kinship.clone(),
        }
    }

    pub(super) fn add_data(&mut self, tally: Arc<Tally>) -> Result<()> {
        let new = self.proposal()?;
        let Some(checked) = &mut self.checked else { return Ok(()) };
        if self.schema.is_none() && self.status == SubjectStatus::Unchanged {
            // It was settled without a check. A fix for the data must still suit what is released.
            checked.history.push("released", new.clone());
            self.schema = Some(Held::Parsed(new.clone()));
        }
        let versions = versions_of(&tally, &checked.history)?;
        let matching = self.policy.matching();
        let mut causes = Causes::default();
        let readers = &self.policy.chosen_readers();
        let terms = Terms {
            policy: &self.policy,
            readers,
            kinship: &self.kinship,
            interest: Interest::All,
        };
        for version in versions.iter().rev() {
            let old = version.schema()?.in_dialect(matching.dialect)?;
            causes.compare(version, &old, &new, Direction::Backward, &terms)?;
            causes.check_count().map_err(|limit| limit_between(limit, &old, &new))?;
        }
        causes.report_beside(self);
        if self.status == SubjectStatus::Unchanged {
            self.add_objections(&new);
        }
        let is_counted = tally.basis == self.criteria().basis(&new);
        if is_counted {
            self.attach_counts(&tally, &versions);
            self.add_weaknesses(&tally, &new);
            self.heed_counts(&tally);
        }
        self.apply_baseline(Purpose::Check)?;
        self.add_assumed_ids(&tally);
        self.add_damage(&tally);
        self.add_unread(&tally);
        self.data = Some(StoredData { tally, versions, is_counted });
        Ok(())
    }

    fn add_damage(&mut self, tally: &Tally) {
        let Some(first) = tally.damage().first() else { return };
        let named = tally.damage().iter().take(NAMED);
        let mut places: Vec<String> =
            named.map(|damage| format!("at {}, {}", damage.place, damage.problem)).collect();
        if let more @ 1.. = tally.damaged_places - places.len() as u64 {
            places.push(format!("and at {}", counted(more, "more place")));
        }
        let message = format!(
            "some of the data cannot be decoded, so nothing is known of it: {}",
            places.join("; ")
        );
        let action = "Decode it to see the cause. Repair or remove what is damaged, or leave it out of the scan.";
        let rule = &rules::UNDECODABLE_DATA;
        let mut finding = self.about_whole_schema(rule, advice(message, action));
        let place = serde_json::to_string(&first.place).unwrap_or_default();
        finding.key = Key::new(rule, None, &[&place, &tally.undecodable().to_string()]);
        self.add(finding, Severity::High, None);
    }

    fn add_unread(&mut self, tally: &Tally) {
        if tally.unread_places == 0 {
            return;
        }
        let mut places: Vec<String> =
            tally.unread.iter().take(NAMED).map(|(what, why)| format!("{what} ({why})")).collect();
        if let more @ 1.. = tally.unread_places - places.len() as u64 {
            places.push(format!("and {}", counted(more, "more place")));
        }
        let places = places.join("; ");
        let message = format!("some of the data was not read, so nothing is known of it: {places}");
        let action = "Remove the cause and scan again, or leave that part out of the scan.";
        let rule = &rules::UNREAD_DATA;
        let mut finding = self.about_whole_schema(rule, advice(message, action));
        finding.key = Key::new(rule, None, &[&places]);
        self.add(finding, Severity::High, None);
    }

    fn add_assumed_ids(&mut self, tally: &Tally) {
        if tally.assumed_ids.len() < 2 {
            return;
        }
        let ids = list(tally.assumed_ids.iter().take(NAMED), "and");
        let others = if tally.assumed_ids.len() > NAMED { ", among others" } else { "" };
        let message = format!(
            "the messages name several schemas, by the ids {ids}{others}, but were all read with the one that was given, so the counts may be false"
        );
        let action = hinted("To count them, ", Hint::LookUpWriters) + ".";
        let rule = &rules::UNREAD_DATA;
        let mut finding = self.about_whole_schema(rule, advice(message, action));
        let all: Vec<&str> = tally.assumed_ids.iter().map(String::as_str).collect();
        finding.key = Key::new(rule, None, &all);
        self.add(finding, Severity::High, None);
    }

    fn note_unrecorded(&mut self) {
        let (Some(data), Some(checked)) = (&self.data, &self.checked) else { return };
        let recorded: HashSet<&String> =
            checked.history.versions.iter().map(|known| &known.label).collect();
        let unrecorded: Vec<&Version> =
            data.versions.iter().filter(|version| !recorded.contains(&version.label)).collect();
        if unrecorded.is_empty() {
            return;
        }
        let named = unrecorded
            .iter()
            .take(NAMED)
            .map(|version| format!("{} (from {})", version.label, version.file));
        let lacking = if checked.history.is_partial {
            "the versions that were read lack"
        } else {
            "the history lacks"
        };
        self.note(format!(
            "The data has {} that {lacking}: {}{}.",
            count(unrecorded.len(), "schema"),
            list(named, "and"),
            if unrecorded.len() > NAMED { ", among others" } else { "" }
        ));
    }

    pub(crate) fn data_area(&self) -> Option<Area> {
        let tally = self.data()?;
        let harms = [
            (tally.unreadable(), "unreadable"),
            (tally.misread(), "misread"),
            (tally.undecodable(), "undecodable"),
        ];
        let harms = harms.iter().filter(|(records, _)| *records > 0);
        let mut harms: Vec<String> =
            harms.map(|(records, word)| format!("{} {word}", grouped(*records))).collect();
        harms.extend(
            (tally.assumed_ids.len() > 1).then(|| "some read with another's schema".into()),
        );
        harms.extend((tally.unread_places > 0).then(|| "some of the data not read".into()));
        let evidence = format!(
            "{} of {}{}: {}.",
            counted(tally.records(), "record"),
            count(tally.writers().len(), "writer"),
            tally.covered().map_or(String::new(), |read| format!(", in {read}")),
            if harms.is_empty() { "none unreadable or misread".into() } else { harms.join(", ") }
        );
        let is_met = |finding: &&Finding| {
            [&rules::UNDECODABLE_DATA, &rules::UNREAD_DATA].contains(&finding.rule)
                || finding.observed.as_ref().is_some_and(|observed| observed.records > 0)
        };
        let worst = self.findings().filter(is_met).map(|finding| self.status_of(finding)).max();
        let least = if harms.is_empty() { Status::Pass } else { Status::Review };
        let status = worst.unwrap_or(least).max(least);
        let action = if status == Status::Pass {
            "None."
        } else {
            "Start with the findings that have a count."
        };
        Some(Area { area: "data", status, evidence, action: action.into(), needs_action: false })
    }
}

/// Each distinct schema, under the label that `history` has for it or else one of its own.
fn versions_of(tally: &Tally, history: &History) -> Result<Vec<Version>> {
    let mut by_digest: HashMap<u64, Vec<&Version>> = HashMap::default();
    for known in history.versions.iter() {
        if let Ok(schema) = known.schema() {
            by_digest.entry(equality::digest(&schema)).or_default().push(known);
        }
    }
    let mut versions: Vec<Version> = Vec::new();
    let mut uses = HashMap::default();
    for (writer, _) in tally.schemas() {
        let schema =
            Schema::parse(&Source::generated(writer.first.to_string(), writer.schema.as_str()))?;
        let is_same =
            |known: &&&Version| known.schema().is_ok_and(|known| known.is_identical(&schema));
        let alike = by_digest.get(&equality::digest(&schema));
        let label = match alike.and_then(|alike| alike.iter().rfind(is_same)) {
            Some(known) => known.label.clone(),
            None => own_label(writer, &uses),
        };
        *uses.entry(label.split('/').next().unwrap_or_default().to_owned()).or_default() += 1;
        versions.push(Version::parsed(label, schema));
    }
    Ok(versions)
}

/// Schemas that differ only in a logical type or a default have one fingerprint. `uses` counts the earlier labels.
fn own_label(writer: &Writer, uses: &HashMap<String, usize>) -> String {
    let label = match &writer.id {
        Some(id) => format!("id:{id}"),
        None => format!("data:{}", writer.fingerprint.get(..8).unwrap_or_default()),
    };
    match uses.get(&label) {
        None => label,
        Some(twins) => format!("{label}/{}", twins + 1),
    }
}

fn history_of(tally: &Tally) -> Result<History> {
    let mut history = History::new();
    let writers = versions_of(tally, &history)?;
    history.versions.edit(|versions| *versions = writers);
    history.is_from_data = true;
    Ok(history)
}
