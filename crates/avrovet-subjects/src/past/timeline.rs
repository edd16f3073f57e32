//! Every subject of a project, followed from one snapshot to the one before.
//!
//! All are followed, asked about or not, so that none is taken for another's past.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::lineage::{Lineage, State, Turn, Version};
use super::source::Stamp;
use crate::find::{Family, Member, SchemaFile};
use crate::identity::{Between, Link, identify};
use crate::settings::VersionNumber;

#[derive(Default)]
pub(crate) struct Timeline {
    pub(crate) lineages: Vec<Lineage>,
    pub(super) tracks: Vec<Track>,
    /// The files of the snapshot in hand, each with the tracks that are in it.
    in_hand: HashMap<PathBuf, (Arc<SchemaFile>, Vec<usize>)>,
    /// The tracks that are in no file there.
    adrift: Vec<usize>,
    /// For each versioned subject, its lineage and the last of its members to be met.
    families: HashMap<Family, Vec<(usize, Member)>>,
    /// By file, the lineages and states for which it was no schema, until it is found to have been one.
    damaged_states: HashMap<PathBuf, Vec<(usize, usize)>>,
    /// Whether a file's past counts even where it was another subject.
    crosses_renames: bool,
}

/// One member, followed back. A subject has one for each of its version's files.
pub(super) struct Track {
    /// As it was in the oldest snapshot so far that could be read.
    pub(super) member: Member,
    pub(super) lineage: usize,
    slot: Option<VersionNumber>,
    pub(super) is_present: bool,
    /// The position in its lineage of what it is in the snapshot in hand.
    pub(super) state: Option<usize>,
}

/// The files in which an older snapshot differs from the one in hand.
pub(super) struct Older<'a> {
    pub(super) stamp: &'a Stamp,
    pub(super) undone: Option<&'a Stamp>,
    pub(super) is_newest_release: bool,
    /// Each path that differs, with what is there in the older snapshot.
    pub(super) files: Vec<(&'a Path, Option<Content>)>,
}

pub(super) enum Content {
    Members(Arc<SchemaFile>, Vec<Member>),
    /// It is no schema. The member stands for all of it.
    Damaged(Member),
}

impl Timeline {
    /// `members` are those of the proposal.
    pub(crate) fn new(members: &[Member], crosses_renames: bool) -> Self {
        let mut timeline = Self { crosses_renames, ..Self::default() };
        for member in members {
            timeline
                .in_hand
                .entry(member.path().into())
                .or_insert_with(|| (Arc::clone(&member.file), Vec::new()));
        }
        let (unreadable, readable): (Vec<&Member>, Vec<&Member>) =
            members.iter().partition(|member| {
                member.file.is_version()
                    && !member.is_json()
                    && member.file.declarations.is_unreadable()
            });
        for track in timeline.start_tracks(readable) {
            let Track { member, lineage, .. } = &timeline.tracks[track];
            timeline.lineages[*lineage].now.push(Version::new(member.clone()));
        }
        for lineage in &mut timeline.lineages {
            lineage.now.reverse();
        }
        for member in unreadable {
            for (lineage, _) in member
                .family()
                .and_then(|family| timeline.families.get(&family))
                .into_iter()
                .flatten()
            {
                timeline.lineages[*lineage].unreadable.push(Version::new(member.clone()));
            }
            let lineage = timeline.new_lineage();
            timeline.lineages[lineage].now.push(Version::new(member.clone()));
            timeline.start_track(member, lineage);
        }
        timeline
    }

    pub(super) fn file_in_hand(&self, path: &Path) -> Option<&Arc<SchemaFile>> {
        self.in_hand.get(path).map(|(file, _)| file)
    }

    pub(super) fn paths_in_hand(&self) -> impl Iterator<Item = &PathBuf> {
        self.in_hand.keys()
    }

    /// Takes an older snapshot in hand. Returns the tracks that have a new state.
    pub(super) fn step(&mut self, older: &Older<'_>) -> Vec<usize> {
        let mut moving = Vec::new();
        let mut members: Vec<&Member> = Vec::new();
        // Each with whether the newer snapshot lacks its file.
        let mut damaged: Vec<(&Member, bool)> = Vec::new();
        for (path, content) in &older.files {
            let newer = self.in_hand.remove(*path);
            let is_gone = newer.is_none();
            moving.extend(newer.into_iter().flat_map(|(_, tracks)| tracks));
            let file = match content {
                None => continue,
                Some(Content::Members(file, own)) => {
                    members.extend(own);
                    file
                }
                Some(Content::Damaged(whole)) => {
                    damaged.push((whole, is_gone));
                    &whole.file
                }
            };
            self.in_hand.insert(path.into(), (Arc::clone(file), Vec::new()));
        }
        moving.sort_by(|&left, &right| self.tracks[left].slot.cmp(&self.tracks[right].slot));
        for &track in &moving {
            self.end_state(track, older.undone);
        }
        self.note_readable(older);

        let mut renewed = Vec::new();
        let (lost, left) = self.link(&moving, members, Between::Neighbours, older, &mut renewed);
        let adrift = std::mem::take(&mut self.adrift);
        let (mut adrift, mut left) = if left.is_empty() {
            (adrift, left)
        } else {
            self.link(&adrift, left, Between::Distant, older, &mut renewed)
        };
        for (whole, is_gone) in damaged {
            let mut is_claimed = false;
            for (&track, is_just_lost) in lost
                .iter()
                .map(|track| (track, true))
                .chain(adrift.iter().map(|track| (track, false)))
            {
                if self.may_be_in(track, whole, is_gone, is_just_lost) {
                    is_claimed = true;
                    self.record_damage(track, whole, older);
                }
            }
            left.extend((is_gone && !is_claimed && older.is_newest_release).then_some(whole));
        }
        adrift.extend(lost);
        self.adrift = adrift;
        for track in self.start_tracks(left) {
            let member = self.tracks[track].member.clone();
            renewed.extend(self.record(track, &member, older).then_some(track));
        }
        renewed
    }

    /// Says that what the track is in the snapshot in hand came with this commit.
    pub(super) fn end_state(&mut self, track: usize, commit: Option<&Stamp>) {
        let track = &mut self.tracks[track];
        if let Some((state, commit)) = track.state.take().zip(commit) {
            let lineage = &mut self.lineages[track.lineage];
            lineage.states[state].stamp = commit.clone();
            lineage.pack(state);
        }
    }

    /// Moves each track to its older self. Returns the tracks that have none, and the members that are nobody's.
    fn link<'a>(
        &mut self,
        tracks: &[usize],
        members: Vec<&'a Member>,
        between: Between<'_>,
        older: &Older<'_>,
        renewed: &mut Vec<usize>,
    ) -> (Vec<usize>, Vec<&'a Member>) {
        let newer: Vec<&Member> = tracks.iter().map(|&track| &self.tracks[track].member).collect();
        let links = identify(&members, &newer, between);
        let mut is_taken = vec![false; members.len()];
        // Where one file became several versions, the lowest goes on with it.
        let mut followed = HashSet::default();
        let mut lost = Vec::new();
        for (&track, link) in tracks.iter().zip(links) {
            let lineage = self.tracks[track].lineage;
            let link = link.filter(|link| followed.insert((lineage, link.older)));
            let is_followed = link.is_some_and(|link| link.is_same_subject || self.crosses_renames);
            if let Some(link) = link {
                self.note_turn(track, members[link.older], is_followed, older);
            }
            let Some(Link { older: position, .. }) = link.filter(|_| is_followed) else {
                self.tracks[track].is_present = false;
                lost.push(track);
                continue;
            };
            let member = members[position];
            is_taken[position] = true;
            self.enter(track, member);
            renewed.extend(self.record(track, member, older).then_some(track));
        }
        (
            lost,
            members
                .into_iter()
                .zip(is_taken)
                .filter(|(_, is_taken)| !is_taken)
                .map(|(member, _)| member)
                .collect(),
        )
    }

    fn note_turn(&mut self, track: usize, former: &Member, is_followed: bool, older: &Older<'_>) {
        let Track { member, lineage, is_present, .. } = &self.tracks[track];
        let lineage = &mut self.lineages[*lineage];
        if !older.is_newest_release && !lineage.is_open() {
            return;
        }
        if is_followed && !is_present && lineage.states.is_empty() {
            lineage.turns.push(Turn::Deleted(older.stamp.clone()));
        }
        let is_renamed =
            former.path() != member.path() && former.name != member.name && former.is_subject;
        if is_renamed && (*is_present || lineage.states.is_empty()) {
            lineage.turns.push(Turn::Renamed {
                former: former.clone(),
                commit: older.undone.cloned(),
                is_followed,
            });
        }
    }

    fn enter(&mut self, position: usize, member: &Member) {
        let track = &mut self.tracks[position];
        track.member = member.clone();
        track.slot = member.number().cloned().or(track.slot.take());
        track.is_present = true;
        if let Some((_, tracks)) = self.in_hand.get_mut(member.path()) {
            tracks.push(position);
        }
    }

    /// Adds a state, if the lineage wants one. Returns whether it did.
    pub(super) fn record(&mut self, track: usize, member: &Member, older: &Older<'_>) -> bool {
        let track = &mut self.tracks[track];
        let lineage = &mut self.lineages[track.lineage];
        if !older.is_newest_release && !lineage.is_open() {
            return false;
        }
        track.state = track.is_present.then_some(lineage.states.len());
        lineage.states.push(State {
            version: Version::new(member.clone()),
            slot: track.slot.clone(),
            stamp: older.stamp.clone(),
            is_in_newest_release: older.is_newest_release,
            was_readable: false,
        });
        true
    }

    fn record_damage(&mut self, track: usize, whole: &Member, older: &Older<'_>) {
        if self.record(track, whole, older) {
            let lineage = self.tracks[track].lineage;
            let state = self.lineages[lineage].states.len() - 1;
            self.damaged_states.entry(whole.path().into()).or_default().push((lineage, state));
        }
    }

    /// Whether a file that is no schema may be what this track was.
    fn may_be_in(&self, track: usize, damaged: &Member, is_gone: bool, is_just_lost: bool) -> bool {
        let Track { member, lineage, .. } = &self.tracks[track];
        let is_suggested = || {
            (member.file.stem() == damaged.file.stem()
                && member.file.has_settings_of(&damaged.file))
                || member
                    .own_names()
                    .iter()
                    .any(|name| damaged.file.declarations.seems_to_define(name))
        };
        let was_last_there = || {
            self.damaged_states
                .get(damaged.path())
                .is_some_and(|states| states.iter().any(|(other, _)| other == lineage))
        };
        if is_gone {
            // The file of another version joins its subject by its name.
            let is_other_version = member.family().is_some()
                && member.family() == damaged.family()
                && member.number() != damaged.number();
            !is_other_version
                && (member.is_subject || !member.is_messages())
                && (member.path() == damaged.path() || is_suggested())
        } else {
            (is_just_lost && member.path() == damaged.path()) || was_last_there()
        }
    }

    /// A revision that is no schema gives way to the one before it, even if that lacks the subject.
    fn note_readable(&mut self, older: &Older<'_>) {
        let readable =
            older.files.iter().filter(|(_, content)| matches!(content, Some(Content::Members(..))));
        for (path, _) in readable {
            for (lineage, state) in self.damaged_states.remove(*path).into_iter().flatten() {
                self.lineages[lineage].states[state].was_readable = true;
            }
        }
    }

    /// For members that no track leads to. The versions of one subject share a lineage.
    fn start_tracks(&mut self, members: Vec<&Member>) -> Vec<usize> {
        let mut tracks = Vec::new();
        let mut versions: BTreeMap<(Family, Reverse<&VersionNumber>, &Path), Vec<&Member>> =
            BTreeMap::new();
        for member in members {
            match member.family().zip(member.number()) {
                Some((family, number)) => versions
                    .entry((family, Reverse(number), member.path()))
                    .or_default()
                    .push(member),
                None => {
                    let lineage = self.new_lineage();
                    tracks.push(self.start_track(member, lineage));
                }
            }
        }
        for ((family, ..), members) in versions {
            let mut known = self.families.remove(&family).unwrap_or_default();
            let higher: Vec<&Member> = known.iter().map(|(_, member)| member).collect();
            let links = identify(&members, &higher, Between::VersionsOfOneFile);
            let heirs: HashMap<usize, usize> = links
                .iter()
                .enumerate()
                .rev()
                .filter_map(|(heir, link)| Some((link.as_ref()?.older, heir)))
                .collect();
            for (position, member) in members.into_iter().enumerate() {
                let heir = heirs.get(&position).copied().unwrap_or_else(|| {
                    known.push((self.new_lineage(), member.clone()));
                    known.len() - 1
                });
                known[heir].1 = member.clone();
                tracks.push(self.start_track(member, known[heir].0));
            }
            self.families.insert(family, known);
        }
        tracks
    }

    fn new_lineage(&mut self) -> usize {
        self.lineages.push(Lineage::default());
        self.lineages.len() - 1
    }

    fn start_track(&mut self, member: &Member, lineage: usize) -> usize {
        self.tracks.push(Track {
            member: member.clone(),
            lineage,
            slot: None,
            is_present: true,
            state: None,
        });
        self.enter(self.tracks.len() - 1, member);
        self.tracks.len() - 1
    }
}
