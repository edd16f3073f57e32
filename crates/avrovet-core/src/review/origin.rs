//! Where in a history a break was made, and how often.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};

use super::Policy;
use crate::comparison::Ruling;
use crate::consumers::{self, Sink};
use crate::error::Result;
use crate::finding::{Direction, Finding, Rule};
use crate::history::History;
use crate::readers::Audience;
use crate::schema::Schema;
use crate::schema::matching::renames::Kinship;

/// Compares released versions with each other. The length of the past stands for the schema that is judged.
pub(super) struct OriginSearch<'a> {
    past: &'a History,
    policy: &'a Policy,
    /// By the positions of an older and a newer version.
    causes: HashMap<(usize, usize, Direction), Causes>,
}

/// Each rule, with its path below the top-level type.
type Causes = HashSet<(&'static Rule, String)>;

impl<'a> OriginSearch<'a> {
    pub(super) fn new(past: &'a History, policy: &'a Policy) -> Self {
        Self { past, policy, causes: HashMap::default() }
    }

    /// The version that brought a break against the one at `met`. That need not be the next: a field
    /// can be added with a default, and lose it years later.
    pub(super) fn first_with(
        &mut self,
        finding: &Finding,
        met: usize,
        direction: Direction,
    ) -> Result<usize> {
        let (mut without, mut with) = (met, self.past.len());
        // The next version is by far the likeliest. After it, a break is taken to stay once it has come.
        let mut tried = met + 1;
        while tried < with {
            if self.has_break(finding, met, tried, direction)? {
                with = tried;
            } else {
                without = tried;
            }
            tried = without.midpoint(with).max(without + 1);
        }
        Ok(with)
    }

    /// How often, from the version at `first` on, one without the break against `met` was followed by one with it.
    pub(super) fn times_made(
        &mut self,
        finding: &Finding,
        first: usize,
        met: usize,
        direction: Direction,
    ) -> Result<usize> {
        let mut has_it = Vec::new();
        for position in first..self.past.len() {
            has_it.push(position != met && self.has_break(finding, met, position, direction)?);
        }
        has_it.push(true);
        Ok(has_it.windows(2).filter(|pair| pair == &[false, true]).count())
    }

    fn has_break(
        &mut self,
        finding: &Finding,
        old: usize,
        new: usize,
        direction: Direction,
    ) -> Result<bool> {
        let version = &self.past.versions[new];
        // A protocol's messages are compared call by call, and the finding already says with which versions.
        if version.schema()?.is_protocol() {
            return Ok(!finding.versions.contains(&version.label));
        }
        let cause = (finding.rule, below_top(&finding.path).to_owned());
        Ok(self.causes_between(old, new, direction)?.contains(&cause))
    }

    fn causes_between(&mut self, old: usize, new: usize, direction: Direction) -> Result<&Causes> {
        let slot = match self.causes.entry((old, new, direction)) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(slot) => slot,
        };
        let matching = self.policy.matching();
        let schema = |position: usize| -> Result<Schema> {
            self.past.versions[position].schema()?.in_dialect(matching.dialect)
        };
        let (old, new, kinship) =
            (schema(old)?, schema(new)?, Kinship::stated(&self.policy.renames));
        let (ruling, readers) =
            (Ruling::new(&old, &new, direction, matching)?, self.policy.chosen_readers());
        let mut causes = Causes::default();
        for Audience { library, .. } in Audience::all(&readers) {
            let comparison = ruling.as_read_by(library, &kinship)?;
            let cause = |cause| {
                (
                    comparison.describe(cause).0,
                    below_top(&comparison.view(cause).locate().0).to_owned(),
                )
            };
            causes.extend(comparison.causes.iter().map(cause));
        }
        for reader in readers {
            let mut harms = consumers::harms(reader, &old, &new, direction, &kinship)?;
            if let Some(mut sink) = Sink::of(reader) {
                sink.receive("", old.clone())?;
                harms.extend(sink.judge(&new, &kinship)?.into_iter().map(|(harm, _)| harm));
            }
            causes.extend(
                harms.iter().map(|harm| (harm.rule, below_top(&harm.path(&new)).to_owned())),
            );
        }
        Ok(slot.insert(causes))
    }
}

fn below_top(path: &str) -> &str {
    path.split_once('.').map_or("", |(_, rest)| rest)
}
