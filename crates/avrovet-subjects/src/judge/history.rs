//! From what a subject has been to the versions that a proposal is compared with.

use std::collections::BTreeMap;

use avrovet_core::{
    ErrorKind, FaultyVersion, Gap, History, LeftOut, Mode, Policy, Reason, Schema, Source,
};

use super::ledger::Ending;
use crate::error::Result;
use crate::find::Member;
use crate::past::{Lineage, Turn, Version};
use crate::settings::VersionNumber;

/// Which of a subject's versions are wanted.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    /// Those that the proposal would follow.
    Before(&'a Policy),
    /// All, for an audit. That includes the proposal's own, if it is a versioned file.
    All(&'a Policy),
    /// All, for a log. That includes those which no registry took.
    Changes,
}

/// What a source says of all its subjects.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub(super) has_commits: bool,
    /// The files of today that stand in for released ones.
    pub(super) stand_ins: &'a [Source],
}

/// A text that may have been released.
struct Candidate<'a> {
    version: &'a Version,
    /// The version whose file it is, or became.
    slot: Option<&'a VersionNumber>,
    schema: std::result::Result<Schema, avrovet_core::Error>,
    /// The commit or the folder that it is from. `None` for the proposal's own files.
    label: Option<&'a str>,
    date: Option<&'a str>,
    was_readable: bool,
}

/// One that is known to be a version, with what findings call it.
struct Parsed<'a> {
    label: String,
    date: Option<&'a str>,
    schema: &'a Schema,
    member: &'a Member,
    slot: Option<&'a VersionNumber>,
}

/// For the member at `position` of the lineage's present ones, or for its last released self.
pub(super) fn history_of(
    lineage: &Lineage,
    position: usize,
    wanted: Wanted<'_>,
    origin: Origin<'_>,
) -> Result<History> {
    Ok(numbered_history_of(lineage, position, wanted, origin)?.0)
}

/// With the number of the file that each version is in, if it is in a versioned one.
pub(super) fn numbered_history_of(
    lineage: &Lineage,
    position: usize,
    wanted: Wanted<'_>,
    origin: Origin<'_>,
) -> Result<(History, Vec<Option<VersionNumber>>)> {
    let own = lineage.now.get(position).map(|version| &version.member);
    let slots = candidates(lineage, position, wanted);
    let all = || slots.iter().flatten();
    // A team whose newest version has such a fault has tools that take it, and so data.
    let newest = all().rev().find_map(|candidate| candidate.schema.as_ref().ok());
    let skips_refused = origin.has_commits
        && matches!(wanted, Wanted::Before(policy) | Wanted::All(policy) if policy.needs_whole_history())
        && !newest.is_some_and(Schema::is_refused_by_all);
    let mut endings: Vec<Ending<Parsed<'_>>> = Vec::new();
    let parsed = all().filter(|candidate| candidate.schema.is_ok());
    let seen = parsed.map(|candidate| &candidate.version.member).chain(own);
    let is_text_seen = |text: &str| seen.clone().any(|member| member.file.text() == text);
    for slot in &slots {
        add_slot(slot, origin.has_commits, skips_refused, &is_text_seen, &mut endings)?;
    }

    let (mut history, mut numbers) = (History::new(), Vec::new());
    if origin.has_commits {
        history.mark_committed();
    }
    let newest = endings.iter().rposition(|ending| matches!(ending, Ending::Judged(_)));
    let mut stand_ins = BTreeMap::new();
    for (place, ending) in endings.into_iter().enumerate() {
        let is_reached = match wanted {
            Wanted::Before(policy) | Wanted::All(policy) => {
                policy.needs_whole_history() || (policy.mode != Mode::None && Some(place) >= newest)
            }
            Wanted::Changes => true,
        };
        match ending {
            Ending::Judged(Parsed { label, date, schema, member, slot }) => {
                let is_bulky = matches!(wanted, Wanted::All(_)) || schema.sources().len() > 1;
                if is_bulky && !member.file.is_version() {
                    history.push_briefly(label, schema.clone());
                } else {
                    history.push(label, schema.clone());
                }
                numbers.push(slot.cloned());
                if let Some(date) = date {
                    history.set_date(date);
                }
                let used =
                    stand_ins_of(schema, origin.stand_ins.iter().chain(&member.file.stand_ins))
                        .filter(|_| is_reached);
                stand_ins.extend(used.map(|file| (file.name(), file)));
            }
            Ending::LeftOut(version) => history.leave_out(version),
            Ending::Gap(Gap::UnparsedVersion(version) | Gap::IncompleteVersion(version))
                if !is_reached =>
            {
                history.leave_out(LeftOut::new(version.file.name(), Reason::BeyondMode));
                history.mark_partial();
            }
            Ending::Gap(gap) => history.push_gap(gap),
        }
    }
    for file in stand_ins.into_values() {
        history.push_gap(Gap::StandIn(file.clone()));
    }
    if let Some(own) = own.or(lineage.latest()) {
        note_turns(lineage, own, &mut history);
    }
    Ok((history, numbers))
}

/// Those of these files that the schema takes a type from.
pub(super) fn stand_ins_of<'a>(
    schema: &Schema,
    files: impl IntoIterator<Item = &'a Source>,
) -> impl Iterator<Item = &'a Source> {
    files
        .into_iter()
        .filter(|file| schema.sources()[1..].iter().any(|source| source.name() == file.name()))
}

/// For each version's file, its texts, both oldest first. A subject with one file has one slot.
fn candidates<'a>(
    lineage: &'a Lineage,
    position: usize,
    wanted: Wanted<'_>,
) -> Vec<Vec<Candidate<'a>>> {
    let mut slots = BTreeMap::<_, Vec<Candidate<'_>>>::new();
    for state in lineage.states.iter().rev() {
        let (label, date) = (Some(&*state.stamp.label), state.stamp.date.as_deref());
        slots.entry(state.slot.as_ref()).or_default().push(Candidate {
            version: &state.version,
            slot: state.slot.as_ref(),
            schema: state.version.schema_for_history(),
            label,
            date,
            was_readable: state.was_readable,
        });
    }
    let own = lineage.now.get(position).and_then(|version| version.member.number());
    // Data was written with the released text of a version, so that counts where there is one.
    let is_unreleased = |version: &&Version| lineage.released_self(&version.member).is_none();
    let lower = lineage
        .now
        .iter()
        .take(position)
        .chain(lineage.unreadable.iter().filter(|version| version.member.number() < own));
    let unreleased: Vec<&Version> = lower.filter(is_unreleased).collect();
    let itself = lineage
        .now
        .get(position)
        .filter(|version| own.is_some() && is_unreleased(version) && version.is_parsed());
    let is_check = matches!(wanted, Wanted::Before(_));
    for version in unreleased.iter().copied().chain(itself.filter(|_| !is_check)) {
        slots.entry(version.member.number()).or_default().push(Candidate {
            version,
            slot: version.member.number(),
            schema: version.schema_for_history(),
            label: None,
            date: None,
            was_readable: false,
        });
    }
    let own_slot = slots.remove(&own);
    let is_highest = position + 1 >= lineage.now.len();
    let others =
        slots.into_iter().filter(|(slot, _)| is_highest || *slot < own).map(|(_, texts)| texts);
    // A released version must also follow one that the change puts below it.
    let follows_unreleased = lineage.now[..position.min(lineage.now.len())]
        .last()
        .is_some_and(|lower| is_unreleased(&lower));
    others.chain(own_slot.filter(|_| !(is_check && follows_unreleased))).collect()
}

fn add_slot<'a>(
    texts: &'a [Candidate<'a>],
    has_commits: bool,
    skips_refused: bool,
    is_text_seen: &dyn Fn(&str) -> bool,
    endings: &mut Vec<Ending<Parsed<'a>>>,
) -> Result<()> {
    let first = endings.len();
    let mut previous: Option<&Version> = None;
    let mut previous_schema: Option<&Schema> = None;
    for &Candidate { version, slot, ref schema, label, date, was_readable } in texts {
        let member = &version.member;
        let file = member.declared.declarations().file();
        let number = member.file.version.as_ref().map(|version| version.label.as_str());
        let label = number.into_iter().chain(label).collect::<Vec<_>>().join("@");
        let is_repeat = previous.replace(version).is_some_and(|previous| {
            !previous.is_parsed() && previous.member.declared.has_texts_of(&member.declared)
        });
        match schema {
            Ok(schema) if skips_refused && schema.is_refused_by_all() => {
                endings.push(Ending::LeftOut(LeftOut::new(file.name(), Reason::RefusedByAll)))
            }
            Ok(schema)
                if (has_commits || number.is_some())
                    && previous_schema.is_some_and(|previous| previous.is_identical(schema)) => {}
            Ok(schema) => {
                previous_schema = Some(schema);
                endings.push(Ending::Judged(Parsed { label, date, schema, member, slot }));
            }
            Err(error) if error.kind() != ErrorKind::Schema => return Err(error.clone().into()),
            Err(error) => {
                let faulty = FaultyVersion::new(label, file, error);
                let has_one_before = was_readable
                    || endings.iter().any(|ending| matches!(ending, Ending::Judged(_)));
                // A sound text whose shared type is damaged lacks that type, and may hold a change.
                let is_fault_elsewhere =
                    error.findings().iter().any(|fault| fault.location().file() != file.name());
                let lacks_types = member.declared.lacks_types()
                    || (is_fault_elsewhere && !is_text_seen(file.text()));
                match (lacks_types, has_one_before) {
                    (true, _) if is_repeat && matches!(endings.last(), Some(Ending::Gap(_))) => {}
                    (true, _) => endings.push(Ending::Gap(Gap::IncompleteVersion(faulty))),
                    (false, _) if is_repeat => {}
                    (false, false) => endings.push(Ending::Gap(Gap::UnparsedVersion(faulty))),
                    (false, true) => endings.push(Ending::LeftOut(LeftOut::new(
                        file.name(),
                        Reason::NeverReleased(faulty.fault),
                    ))),
                }
            }
        }
    }
    // The last text of a version's file is that version, whatever the file was called when it came.
    let number = texts.last().and_then(|last| last.version.member.file.version.as_ref());
    let last = endings[first..]
        .iter_mut()
        .rev()
        .find_map(|ending| if let Ending::Judged(parsed) = ending { Some(parsed) } else { None });
    if let Some((last, number)) = last.zip(number) {
        last.label.clone_from(&number.label);
    }
    Ok(())
}

fn note_turns(lineage: &Lineage, own: &Member, history: &mut History) {
    let subject = &own.name;
    for turn in &lineage.turns {
        match turn {
            Turn::Deleted(last) => history.note(format!("`{subject}` is not new: it was deleted after {}, and its data and versions are still there.", last.label)),
            Turn::Renamed { former, commit: Some(commit), is_followed: true } => {
                history.note(format!("Before {}, `{subject}` was `{}`, whose versions count too.", commit.label, former.name));
            }
            Turn::Renamed { former, commit: None, is_followed: true } => {
                history.note(format!("`{subject}` was `{}`, whose versions count too.", former.name));
            }
            Turn::Renamed { former, commit, is_followed: false } => {
                let end = commit.as_ref().map_or("this change", |commit| &commit.label);
                history.leave_out(LeftOut::new(format!("the past of `{subject}` before {end}"), Reason::OtherSubject(former.name.to_string())));
            }
        }
    }
}
