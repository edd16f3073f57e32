//! Identifying: which subject of one snapshot is which of another. It does not know where they came from.

mod clue;
mod likeness;

use std::path::Path;

use foldhash::HashMap;

use crate::find::Member;
use clue::{Clue, Placed};

/// How two sets of members stand to each other.
#[derive(Clone, Copy)]
pub(crate) enum Between<'a> {
    /// One snapshot follows the other.
    Neighbours,
    /// Others lie between them.
    Distant,
    /// They are in these two folders, the older first.
    Folders(&'a Path, &'a Path),
    /// They are versions of one file, whatever their paths.
    VersionsOfOneFile,
}

/// Where a member comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    /// A position among the older members.
    pub(crate) older: usize,
    /// If not, it has only taken the other's place, and a registry knows it as another subject.
    pub(crate) is_same_subject: bool,
}

/// For each newer member, the older one that it was.
///
/// A subject is the same by the name that the settings give it. Without one it goes by its file, and
/// where that is gone or holds several subjects, by its type's full name or an alias. A clue counts
/// only if it points at one older subject. Several newer ones can come from that.
pub(crate) fn identify(
    older: &[&Member],
    newer: &[&Member],
    between: Between<'_>,
) -> Vec<Option<Link>> {
    let (old_root, new_root) = match between {
        Between::Folders(old_root, new_root) => (old_root, new_root),
        _ => (Path::new(""), Path::new("")),
    };
    let is_one_file = matches!(between, Between::VersionsOfOneFile);
    let older: Vec<Placed<'_>> =
        older.iter().map(|member| Placed::new(member, old_root, is_one_file)).collect();
    let newer: Vec<Placed<'_>> =
        newer.iter().map(|member| Placed::new(member, new_root, is_one_file)).collect();
    let mut links: Vec<Option<Link>> = vec![None; newer.len()];
    let mut free: Vec<usize> = (0..older.len()).collect();
    let mut open: Vec<usize> = (0..newer.len()).collect();
    for clue in Clue::ALL {
        if free.is_empty() || open.is_empty() {
            return links;
        }
        let mut by_key: HashMap<_, Vec<usize>> = HashMap::default();
        for &position in &free {
            for key in clue.keys(&older[position]) {
                by_key.entry(key).or_default().push(position);
            }
        }
        let mut is_taken = vec![false; older.len()];
        for &position in open.iter().filter(|_| !by_key.is_empty()) {
            let new = &newer[position];
            let candidates = clue.keys(new).filter_map(|key| by_key.get(&key)).flatten().copied();
            if let Some(found) =
                the_one(candidates.filter(|&other| clue.admits(&older[other], new)), &older)
            {
                links[position] =
                    Some(Link { older: found, is_same_subject: !is_renamed(&older[found], new) });
                is_taken[found] = true;
            }
        }
        free.retain(|&position| !is_taken[position]);
        open.retain(|&position| links[position].is_none());
    }
    if matches!(between, Between::Neighbours | Between::Folders(..)) {
        for (old, new) in likeness::alike(&older, &free, &newer, &open) {
            links[new] = Some(Link { older: old, is_same_subject: false });
        }
    }
    links
}

/// The versions of one subject count as one, and the highest stands for them.
fn the_one(mut candidates: impl Iterator<Item = usize>, older: &[Placed<'_>]) -> Option<usize> {
    let first = candidates.next()?;
    candidates.try_fold(first, |best, other| {
        let [ours, theirs] = [best, other].map(|position| older[position].member);
        let are_versions = ours.family().is_some()
            && ours.family() == theirs.family()
            && ours.number() != theirs.number();
        (best == other || are_versions)
            .then(|| if theirs.number() > ours.number() { other } else { best })
    })
}

/// Whether the settings give it another name in its new file.
fn is_renamed(old: &Placed<'_>, new: &Placed<'_>) -> bool {
    old.place != new.place
        && old.member.is_named
        && new.member.is_named
        && old.member.name != new.member.name
}
