//! A run on versioned files alone, such as `order-v1.avsc` and `order-v2.avsc`.

use std::path::Path;

use avrovet_core::{Gap, History, LeftOut, Reason, Schema, Source};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::history::Origin;
use super::ledger::Ending;
use super::outcome::Outcome;
use super::run::Run;
use super::snapshots::Known;
use super::tasks::Planner;
use super::terms::Job;
use crate::error::{Error, Result};
use crate::files::{Hiding, Kind, in_order};
use crate::find::{Family, Member};
use crate::past::{Lineage, Timeline, Version};

impl Run<'_> {
    /// With nothing else to say what is released, the highest version of each subject is the
    /// proposal, and the lower ones are its history.
    ///
    /// # Errors
    /// If no file that is asked about is a version, or at a limit.
    pub fn against_lower_versions(&self) -> Result<Outcome> {
        let chosen = self.chosen()?;
        if !chosen.iter().any(|member| member.file.is_version()) {
            return Err(Error::NoVersions);
        }
        let (lineages, stand_ins) = self.versioned_lineages(!matches!(self.job, Job::Audit(_)))?;
        let planner = Planner::new(self, &chosen, &lineages, None)?;
        let tasks = lineages.par_iter().map(|lineage| planner.tasks(lineage)).collect();
        let mut ledger = self.ledger(&chosen);
        let known =
            Known { origin: Origin { has_commits: false, stand_ins: &stand_ins }, release: None };
        self.settle(&lineages, tasks, &known, &mut ledger)?;

        let others: Vec<&Member> =
            chosen.iter().filter(|member| !member.file.is_version()).collect();
        let lent = if others.is_empty() { HashSet::default() } else { self.lenders(&lineages) };
        let ending = |member: &&Member| {
            if !self.job.selects(&member.name) {
                return Ok(Ending::LeftOut(LeftOut::new(&*member.name, Reason::NotAskedFor)));
            }
            if lent.contains(member.file.name()) {
                return Ok(Ending::LeftOut(LeftOut::new(member.file.name(), Reason::SharedTypes)));
            }
            let mut history = History::new();
            history.push_gap(Gap::Unversioned);
            self.review(member, &history).map(Ending::Judged)
        };
        for (member, ending) in others.iter().zip(in_order(&others, ending)?) {
            ledger.settle([*member], ending.map(|review| (member.path(), review)));
        }
        self.conclude(ledger)
    }

    /// With `ends_at_asked`, the versions above those that are asked about do not count. Also returns
    /// the unversioned files that lower versions take as they are now.
    pub(super) fn versioned_lineages(
        &self,
        ends_at_asked: bool,
    ) -> Result<(Vec<Lineage>, Vec<Source>)> {
        let snapshot = self.snapshot;
        let mut asked: HashMap<Family, _> = HashMap::default();
        for member in snapshot.asked() {
            if let Some(family) = member.family() {
                let top = asked.entry(family).or_insert(member.number());
                *top = member.number().max(*top);
            }
        }
        let counts = |member: &&Member| {
            member
                .family()
                .and_then(|family| asked.get(&family))
                .is_some_and(|top| !ends_at_asked || member.number() <= *top)
        };
        let members: Vec<Member> = snapshot.members.iter().filter(counts).cloned().collect();
        let mut lineages = Timeline::new(&members, false).lineages;
        if snapshot.catalog.files.values().all(|file| file.is_version() && file.parts.is_empty()) {
            return Ok((lineages, Vec::new()));
        }
        // Only a version's file is known to be as it was released.
        let files = &*snapshot.scope.files;
        let is_hidden =
            |path: &Path| files.kind(path) != Kind::Folder && !snapshot.scope.is_version(path);
        let (release, _) = snapshot
            .release(&Hiding { files, is_hidden: &is_hidden }, &self.request.released_refs)?;
        let released = release.members();
        let released: HashMap<_, &Member> =
            released.iter().map(|member| (member.key(), member)).collect();
        for lineage in &mut lineages {
            for version in lineage.now.iter_mut().rev().skip(1) {
                let whole_file = || released.get(&(version.member.path(), None));
                if let Some(member) = released.get(&version.member.key()).or_else(whole_file) {
                    *version = Version::new((*member).clone());
                }
            }
        }
        Ok((lineages, release.stand_ins()))
    }

    /// The names of the unversioned files that are compared with their released copies, or else stand
    /// in for those, as parts of versioned subjects.
    fn lenders(&self, lineages: &[Lineage]) -> HashSet<String> {
        let is_vouched = !self.request.released_refs.is_empty();
        let compared = lineages
            .iter()
            .filter_map(|lineage| lineage.now.iter().rev().nth(usize::from(!is_vouched)));
        let schemas = compared.filter_map(|version| version.schema().ok());
        let schemas: Vec<Schema> = schemas.collect();
        schemas.iter().flat_map(Schema::sources).map(|source| source.name().to_owned()).collect()
    }
}
