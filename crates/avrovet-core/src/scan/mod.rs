//! Stored records, read through a proposal and counted by cause. No value is built.
//!
//! For each writer's schema, a `Probe` marks the places where the causes of its comparison lie. A
//! `Counter` runs it over records, and what all counters have seen is a [`Tally`].

mod condition;
mod containers;
mod counter;
mod lake;
mod messages;
mod probe;
mod strays;
mod tally;

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use lake::LakeFile;
pub use messages::MessageScan;
pub use tally::{Damage, Tally, Writer};

use crate::data::RecordPart;
use crate::error::{Error, Result};
use crate::finding::Reader;
use crate::limits;
use crate::schema::Schema;
use crate::schema::matching::Matching;
use crate::schema::matching::renames::Kinship;
use crate::source::{LimitPassed, Source};
use probe::Probe;

/// Reads stored records as a consumer on a proposed schema would, and counts what befalls them.
///
/// ```
/// use avrovet_core::{Compression, Encoder, Listing, Packaging, Policy, Report, Schema, Source, Subject};
///
/// let status = |symbols| format!(r#"{{"type": "enum", "name": "Status", "symbols": {symbols}}}"#);
/// let writer = Schema::parse(&Source::new("v1.avsc", status(r#"["OPEN", "PAUSED"]"#)))?;
/// let mut file = Vec::new();
/// Encoder::new(&writer)
///     .packaging(Packaging::Container(Compression::Deflate))
///     .encode("\"OPEN\"\n\"PAUSED\"\n".as_bytes(), |part| Ok(file.extend(part)))?;
///
/// let subject = Subject::new("status", Source::new("status.avsc", status(r#"["OPEN"]"#)));
/// let mut review = subject.validate(&Policy::default())?;
/// let tally = review.scan()?.containers([("status.avro".into(), Ok(&file[..]))], 1)?;
/// review.judge_data(tally)?;
///
/// let report = Report::new(vec![review], &Listing::default());
/// assert_eq!(report.findings()[0].observed().unwrap().records, 1);
/// # Ok::<(), avrovet_core::Error>(())
/// ```
pub struct Scan {
    proposal: Schema,
    criteria: Criteria,
    shows_values: bool,
    part: RecordPart,
    subject: Option<String>,
    /// By the text of the writer's schema.
    probes: Mutex<HashMap<String, Arc<Probe>>>,
}

/// The parts of a policy that change what is counted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Criteria {
    pub(crate) readers: Vec<Reader>,
    pub(crate) matching: Matching,
    pub(crate) minds_logical_types: bool,
    pub(crate) kinship: Kinship,
}

impl Criteria {
    /// What tallies must share to be added up, and to be counts about this proposal.
    pub(crate) fn basis(&self, proposal: &Schema) -> String {
        hex::encode(&Sha256::digest(format!("{self:?} {}", proposal.bundle()))[..8])
    }
}

/// A scan on its way to another process.
#[derive(Serialize, Deserialize)]
struct Sent {
    release: String,
    proposal: String,
    criteria: Criteria,
    shows_values: bool,
    part: RecordPart,
    subject: Option<String>,
}

const RELEASE: &str = env!("CARGO_PKG_VERSION");

impl Scan {
    pub(crate) fn new(proposal: Schema, criteria: Criteria, part: RecordPart) -> Self {
        let probes = Mutex::default();
        Self { proposal, criteria, shows_values: false, part, subject: None, probes }
    }

    /// Of a Kafka record, the key if the proposal is that of a key, and else the value.
    pub fn part(&self) -> RecordPart {
        self.part
    }

    /// Says what a registry calls the subject, for whoever looks the messages' ids up.
    #[must_use]
    pub fn under_subject(self, subject: Option<String>) -> Self {
        Self { subject, ..self }
    }

    /// What [`Self::under_subject`] has said.
    pub fn subject(&self) -> Option<&str> {
        self.subject.as_deref()
    }

    /// Whether a tally keeps the first value that each cause affects. Otherwise it holds none.
    #[must_use]
    pub fn show_values(self, shows_values: bool) -> Self {
        Self { shows_values, ..self }
    }

    /// As text, for another process that runs the same release. It needs no file there.
    pub fn to_json(&self) -> String {
        let sent = Sent {
            release: RELEASE.into(),
            proposal: self.proposal.bundle(),
            criteria: self.criteria.clone(),
            shows_values: self.shows_values,
            part: self.part,
            subject: self.subject.clone(),
        };
        serde_json::to_string(&sent).unwrap_or_default()
    }

    /// Reads what [`Self::to_json`] wrote.
    ///
    /// # Errors
    /// If the text is no scan, or one of another release.
    pub fn from_json(text: &str) -> Result<Self> {
        let sent: Sent = serde_json::from_str(text).map_err(|error| {
            Error::usage(format!("this is no scan of avrovet {RELEASE}: {error}"))
        })?;
        if sent.release != RELEASE {
            return Err(Error::usage(format!(
                "avrovet {} has planned this scan, and {RELEASE} cannot run it; install the same release on every machine",
                sent.release
            )));
        }
        let proposal = Schema::parse(&Source::generated("the proposal", &sent.proposal))?;
        let scan = Self::new(proposal, sent.criteria, sent.part);
        Ok(scan.show_values(sent.shows_values).under_subject(sent.subject))
    }

    fn empty_tally(&self) -> Tally {
        Tally::new(self.criteria.basis(&self.proposal))
    }

    /// `text` is a schema that needs no other file.
    fn probe(&self, text: &str) -> Result<Arc<Probe>> {
        let mut probes = self.probes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = probes.get(text) {
            return Ok(Arc::clone(known));
        }
        check_writers(probes.len() + 1)?;
        let writer = Schema::parse(&Source::generated("the writer's schema", text))?;
        let mut probe = Probe::new(&writer, &self.proposal, &self.criteria)?;
        strays::watch(&mut probe, &self.proposal, &self.criteria)?;
        let probe = Arc::new(probe);
        probes.insert(text.into(), Arc::clone(&probe));
        Ok(probe)
    }
}

fn check_writers(writers: usize) -> Result<()> {
    Ok(LimitPassed::check(
        writers,
        limits::WRITERS,
        "schemas or schema ids in the data of one scan",
    )?)
}

impl std::fmt::Debug for Scan {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Scan").field("proposal", &self.proposal).finish_non_exhaustive()
    }
}
