//! What a scan has counted, in a form that can be stored and added up.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::data::SchemaId;
use crate::error::{Error, Result};
use crate::finding::{LeftOut, Observed, Place, Reason};
use crate::schema::Schema;
use crate::source::words::{counted, list};

const FORMAT_VERSION: u32 = 1;
/// Damage beyond this is counted, and not named.
const NAMED_DAMAGE: usize = 20;

/// The counts of one scan, or of several. [`Review::judge_data`](crate::Review::judge_data) turns
/// them into findings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tally {
    format_version: u32,
    pub(crate) basis: String,
    records: u64,
    unreadable: u64,
    misread: u64,
    undecodable: u64,
    pub(super) tombstones: u64,
    pub(super) keyless: u64,
    pub(super) files: u64,
    /// Sorted by id and schema.
    writers: Vec<Writer>,
    /// By the key of each finding about some writer's data.
    pub(crate) findings: BTreeMap<String, Observed>,
    /// The keys of those that make a record unreadable or misread.
    pub(crate) harmful: BTreeSet<String>,
    /// The first of the ids whose messages were read with a schema that was given, not looked up.
    pub(crate) assumed_ids: BTreeSet<String>,
    /// The first, by place.
    damage: Vec<Damage>,
    pub(crate) damaged_places: u64,
    coverage: Vec<String>,
    left_out: BTreeSet<(NoData, String)>,
    /// The first of what may hold records and was not read, each with the reason.
    pub(crate) unread: BTreeSet<(String, String)>,
    pub(crate) unread_places: u64,
}

/// One schema that some of the data was written with.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Writer {
    /// The CRC-64-AVRO of its canonical form, in hex.
    pub fingerprint: String,
    /// The id that messages name it by.
    pub id: Option<String>,
    /// How many records that decode it has written.
    pub records: u64,
    /// Where the first is.
    pub first: Place,
    /// Its text.
    pub schema: String,
}

/// A message, a block or a file that does not decode.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Damage {
    /// The first record that is lost to it.
    pub place: Place,
    /// What is wrong. It quotes no stored value.
    pub problem: String,
}

/// Why a file holds none of the stored records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum NoData {
    InProgress,
    TableMetadata,
    OtherFormat,
    Marker,
}

impl From<NoData> for Reason {
    fn from(why: NoData) -> Self {
        match why {
            NoData::InProgress => Self::InProgress,
            NoData::TableMetadata => Self::TableMetadata,
            NoData::OtherFormat => Self::OtherFormat,
            NoData::Marker => Self::Marker,
        }
    }
}

impl Writer {
    pub(super) fn new(schema: &Schema, id: Option<SchemaId>, records: u64, first: Place) -> Self {
        Self {
            fingerprint: format!("{:016x}", schema.fingerprints().crc64()),
            id: id.map(|id| id.to_string()),
            records,
            first,
            schema: schema.bundle(),
        }
    }

    pub(crate) fn number(&self) -> Option<u64> {
        self.id.as_ref()?.parse().ok()
    }
}

impl Tally {
    pub(super) fn new(basis: String) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            basis,
            records: 0,
            unreadable: 0,
            misread: 0,
            undecodable: 0,
            tombstones: 0,
            keyless: 0,
            files: 0,
            writers: Vec::new(),
            findings: BTreeMap::new(),
            harmful: BTreeSet::new(),
            assumed_ids: BTreeSet::new(),
            damage: Vec::new(),
            damaged_places: 0,
            coverage: Vec::new(),
            left_out: BTreeSet::new(),
            unread: BTreeSet::new(),
            unread_places: 0,
        }
    }

    /// All records that were met, whether they decode or not. A tombstone is none.
    pub fn records(&self) -> u64 {
        self.records
    }

    /// Those on which a consumer with the proposal throws.
    pub fn unreadable(&self) -> u64 {
        self.unreadable
    }

    /// Those of the others that it reads as another value or meaning.
    pub fn misread(&self) -> u64 {
        self.misread
    }

    /// Those that do not fit their own writer's schema. Damage that hides how many records it
    /// holds counts as one here, and as none in [`Self::records`].
    pub fn undecodable(&self) -> u64 {
        self.undecodable
    }

    /// The schemas of the data, by their ids or else in the order in which they first come.
    pub fn writers(&self) -> Vec<&Writer> {
        let mut writers: Vec<&Writer> = self.writers.iter().collect();
        writers.sort_by_key(|writer| (writer.number(), &writer.first));
        writers
    }

    /// Kafka records without a value.
    pub fn tombstones(&self) -> u64 {
        self.tombstones
    }

    /// What was read, in words, such as "3 files". `None` if the scan has not said.
    pub fn covered(&self) -> Option<String> {
        let files = (self.files > 0).then(|| counted(self.files, "file"));
        let read = list(files.iter().chain(&self.coverage), "and");
        let beside = match (self.tombstones, self.keyless) {
            (0, 0) => String::new(),
            (0, keyless) => format!(", beside {} without a key", counted(keyless, "record")),
            (tombstones, _) => format!(", beside {}", counted(tombstones, "tombstone")),
        };
        (!read.is_empty()).then(|| read + &beside)
    }

    /// The first twenty places that do not decode.
    pub fn damage(&self) -> &[Damage] {
        &self.damage
    }

    /// Says what the scan has covered, such as a topic and its offsets, for the report.
    pub fn note_coverage(&mut self, coverage: impl Into<String>) {
        self.coverage.push(coverage.into());
    }

    /// The files of a [lake](super::Scan::lake) that hold no stored record.
    pub fn left_out(&self) -> impl Iterator<Item = LeftOut> {
        self.left_out.iter().map(|(why, file)| LeftOut::new(file, (*why).into()))
    }

    /// The first twenty files or other places that may hold records and were not read.
    pub fn unread(&self) -> impl Iterator<Item = &str> {
        self.unread.iter().map(|(what, _)| what.as_str())
    }

    /// Adds something that may hold records and was not read, such as some offsets. It becomes a gap.
    pub fn add_unread(&mut self, what: impl Into<String>, why: impl Into<String>) {
        self.unread_places += 1;
        self.name_unread((what.into(), why.into()));
    }

    /// Whether the scan has met no record, and nothing that may be one.
    pub(crate) fn is_empty(&self) -> bool {
        self.records == 0 && self.undecodable == 0 && self.unread_places == 0
    }

    /// Adds the counts of a scan of other data. The order of merging does not matter.
    ///
    /// # Errors
    /// If that scan had another proposal or policy, or the two have too many writers.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        if other.basis != self.basis {
            return Err(Error::usage(
                "these tallies are of different proposals, policies or releases of avrovet, and cannot be added up",
            ));
        }
        for (own, more) in [
            (&mut self.records, other.records),
            (&mut self.unreadable, other.unreadable),
            (&mut self.misread, other.misread),
            (&mut self.undecodable, other.undecodable),
            (&mut self.tombstones, other.tombstones),
            (&mut self.keyless, other.keyless),
            (&mut self.files, other.files),
            (&mut self.damaged_places, other.damaged_places),
            (&mut self.unread_places, other.unread_places),
        ] {
            *own = own.saturating_add(more);
        }
        for writer in other.writers {
            self.add_writer(writer);
        }
        self.add_observed(other.findings);
        self.harmful.extend(other.harmful);
        self.assume_writer_of(other.assumed_ids);
        for damage in other.damage {
            self.name_damage(damage);
        }
        for unread in other.unread {
            self.name_unread(unread);
        }
        self.left_out.extend(other.left_out);
        self.coverage.extend(other.coverage);
        self.coverage.sort();
        self.coverage.dedup();
        super::check_writers(self.writers.len())
    }

    /// As text, to be sent to another process. It holds stored values only if the scan showed them.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Reads what [`Self::to_json`] wrote.
    ///
    /// # Errors
    /// If the text is no tally, or one of a later release.
    pub fn from_json(text: &str) -> Result<Self> {
        let tally: Self = serde_json::from_str(text)
            .map_err(|error| Error::usage(format!("this is no tally of a scan: {error}")))?;
        match tally.format_version {
            FORMAT_VERSION => Ok(tally),
            later => Err(Error::usage(format!(
                "this tally has the format version {later}, which needs a later release of avrovet"
            ))),
        }
    }

    /// Each distinct schema: the first writer that has it, and the records of all that do.
    pub(crate) fn schemas(&self) -> impl Iterator<Item = (&Writer, u64)> {
        let mut schemas = IndexMap::<_, _, RandomState>::default();
        for writer in self.writers() {
            let (_, records) = schemas.entry(&writer.schema).or_insert((writer, 0_u64));
            *records = records.saturating_add(writer.records);
        }
        schemas.into_values()
    }

    pub(crate) fn decoded(&self) -> u64 {
        self.writers.iter().map(|writer| writer.records).fold(0, u64::saturating_add)
    }

    pub(super) fn add_records(
        &mut self,
        writer: Writer,
        misread: u64,
        unreadable: u64,
        observed: impl IntoIterator<Item = (String, Observed)>,
    ) {
        self.records = self.records.saturating_add(writer.records);
        self.misread = self.misread.saturating_add(misread);
        self.unreadable = self.unreadable.saturating_add(unreadable);
        self.add_writer(writer);
        self.add_observed(observed);
    }

    /// `records` is 0 where their number is not known.
    pub(super) fn add_damage(&mut self, place: Place, records: u64, problem: String) {
        self.records = self.records.saturating_add(records);
        self.undecodable = self.undecodable.saturating_add(records.max(1));
        self.damaged_places += 1;
        self.name_damage(Damage { place, problem });
    }

    /// For records that are sound and counted, and that a consumer never gets to.
    pub(super) fn add_hidden(&mut self, place: Place, records: u64, problem: String) {
        self.undecodable = self.undecodable.saturating_add(records);
        self.damaged_places += 1;
        self.name_damage(Damage { place, problem });
    }

    pub(super) fn assume_writer_of(&mut self, ids: impl IntoIterator<Item = String>) {
        self.assumed_ids.extend(ids);
        while self.assumed_ids.len() > NAMED_DAMAGE {
            self.assumed_ids.pop_last();
        }
    }

    pub(super) fn leave_out(&mut self, file: String, why: NoData) {
        self.left_out.insert((why, file));
    }

    fn name_unread(&mut self, unread: (String, String)) {
        self.unread.insert(unread);
        if self.unread.len() > NAMED_DAMAGE {
            self.unread.pop_last();
        }
    }

    fn name_damage(&mut self, damage: Damage) {
        let position = self.damage.partition_point(|known| *known < damage);
        self.damage.insert(position, damage);
        self.damage.truncate(NAMED_DAMAGE);
    }

    fn add_writer(&mut self, writer: Writer) {
        let wanted = (&writer.id, &writer.schema);
        match self.writers.binary_search_by(|known| (&known.id, &known.schema).cmp(&wanted)) {
            Ok(position) => {
                let known = &mut self.writers[position];
                known.records = known.records.saturating_add(writer.records);
                known.first = writer.first.min(known.first.clone());
            }
            Err(position) => self.writers.insert(position, writer),
        }
    }

    fn add_observed(&mut self, observed: impl IntoIterator<Item = (String, Observed)>) {
        for (key, more) in observed {
            self.findings.entry(key).or_default().add(more);
        }
    }
}
