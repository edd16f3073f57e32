//! What a finding keeps so that its witness can be built later, if it is listed.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::HashMap;

use super::Review;
use crate::comparison::{Comparison, Ruling};
use crate::consumers::Proof;
use crate::finding::{Direction, Reader, Witness};
use crate::history::Version;
use crate::limits;
use crate::readers::Library;
use crate::witness::{NoWitness, REPORT_FULL, WitnessBuilder};

const CHANGED: NoWitness = "the released version changed while it was checked";

pub(super) enum Evidence {
    Cause {
        version: Version,
        direction: Direction,
        library: &'static Library,
        /// An index into the causes of the comparison.
        cause: usize,
        /// `None` where it would keep a deferred version in memory. It is then made again.
        comparison: Option<Arc<Comparison>>,
    },
    /// With the label of the version that it is against.
    Harm(Proof, String),
}

/// Builds the witnesses of one report.
pub(super) struct WitnessBuilders {
    /// By the address of the comparison or else the review, the label of the version, the direction and the library.
    known: HashMap<(usize, String, Direction, Reader), WitnessBuilder>,
    room: u64,
}

impl WitnessBuilders {
    pub(super) fn new() -> Self {
        Self { known: HashMap::default(), room: limits::REPORT_WITNESS_BYTES }
    }

    pub(super) fn witness(
        &mut self,
        review: &Review,
        evidence: &Evidence,
    ) -> Result<Witness, NoWitness> {
        let (version, direction, library, cause, comparison) = match evidence {
            Evidence::Harm(proof, version) => return self.prove(review, proof, version),
            Evidence::Cause { version, direction, library, cause, comparison } => {
                (version, *direction, *library, *cause, comparison)
            }
        };
        let compare_again = || {
            let matching = review.policy.matching();
            let old = version.schema().ok()?.in_dialect(matching.dialect).ok()?;
            let new = review.schema()?.in_dialect(matching.dialect).ok()?;
            Ruling::new(&old, &new, direction, matching)
                .ok()?
                .as_read_by(library, &review.kinship)
                .ok()
                .map(Arc::new)
        };
        let kept = comparison.as_ref().map(|comparison| Arc::as_ptr(comparison).addr());
        let key = (
            kept.unwrap_or(std::ptr::from_ref(review).addr()),
            version.label.clone(),
            direction,
            library.reader,
        );
        let builder = match self.known.entry(key) {
            Entry::Occupied(builder) => builder.into_mut(),
            Entry::Vacant(slot) => slot.insert(WitnessBuilder::new(
                &comparison.clone().or_else(compare_again).ok_or(CHANGED)?,
            )),
        };
        let cause = *builder.comparison.causes.get(cause).ok_or(CHANGED)?;
        builder.witness(&cause, &version.label, &mut self.room)
    }

    /// Each proof reads its whole schema anew, so the schema's size counts against the room too.
    fn prove(
        &mut self,
        review: &Review,
        proof: &Proof,
        version: &str,
    ) -> Result<Witness, NoWitness> {
        if self.room == 0 {
            return Err(REPORT_FULL);
        }
        let witness = proof();
        let spent = review.subject.source().text().len()
            + witness.as_ref().map_or(0, |witness| witness.value().len());
        self.room = self.room.saturating_sub(spent as u64);
        Ok(Witness { version: version.into(), ..witness? })
    }
}
