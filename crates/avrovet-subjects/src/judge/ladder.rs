//! Many new versions of one subject. The history of each is the start of the highest one's, so they share that.

use avrovet_core::{History, Policy};

use super::history::{Origin, Wanted, numbered_history_of};
use crate::error::Result;
use crate::past::{Lineage, Version};
use crate::settings::VersionNumber;

pub(super) struct Ladder {
    history: History,
    /// Of the file that each of its versions is in.
    numbers: Vec<Option<VersionNumber>>,
}

impl Ladder {
    /// `None` if a history may have a gap or leave a version out, since that depends on where it ends.
    pub(super) fn new(lineage: &Lineage, origin: Origin<'_>) -> Result<Option<Self>> {
        let is_plain = |version: &Version| {
            version.member.file.stand_ins.is_empty()
                && version.schema().is_ok_and(|schema| !schema.is_refused_by_all())
        };
        let mut all = lineage.now.iter().chain(lineage.states.iter().map(|state| &state.version));
        let has_one_name =
            lineage.now.windows(2).all(|pair| pair[0].member.name == pair[1].member.name);
        if !(origin.stand_ins.is_empty()
            && lineage.unreadable.is_empty()
            && has_one_name
            && all.all(is_plain))
        {
            return Ok(None);
        }
        // No policy has a say where all versions are plain.
        let wanted = Wanted::Before(&Policy::default());
        let (history, numbers) =
            numbered_history_of(lineage, lineage.now.len() - 1, wanted, origin)?;
        Ok(numbers.is_sorted().then_some(Self { history, numbers }))
    }

    /// `None` for the highest version, and for one that is released, and so has a past of its own.
    pub(super) fn history_of(&self, lineage: &Lineage, position: usize) -> Option<History> {
        let member = &lineage.now[position].member;
        let own = member.number();
        let below = self.numbers.partition_point(|number| number.as_ref() < own);
        let has_no_past = lineage.states.iter().all(|state| state.slot.as_ref() != own);
        (position + 1 < lineage.now.len() && has_no_past).then(|| {
            let mut history = self.history.clone();
            history.truncate(below);
            history
        })
    }
}
