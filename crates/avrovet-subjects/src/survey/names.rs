//! Names for the subjects of files that have one name in several folders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{folder_of, from};
use crate::find::{Member, Snapshot};

/// An override that names the subjects of some files.
#[derive(Debug)]
#[non_exhaustive]
pub struct Naming {
    /// The files.
    pub paths: Vec<String>,
    /// A pattern for `subject`.
    pub subject: String,
}

/// The versions of one subject count once.
fn by_name(snapshot: &Snapshot) -> BTreeMap<&str, Vec<&Member>> {
    let mut by_name: BTreeMap<&str, Vec<&Member>> = BTreeMap::new();
    for member in snapshot.subjects().filter(|member| !member.is_messages()) {
        let namesakes = by_name.entry(&member.name).or_default();
        if member.family().is_none()
            || namesakes.iter().all(|other| other.family() != member.family())
        {
            namesakes.push(member);
        }
    }
    by_name
}

pub(super) fn count(snapshot: &Snapshot) -> usize {
    by_name(snapshot).values().map(Vec::len).sum()
}

pub(super) fn for_clashes(snapshot: &Snapshot, root: &Path) -> Vec<Naming> {
    let mut subjects: BTreeMap<String, String> = BTreeMap::new();
    for mut namesakes in by_name(snapshot).into_values() {
        namesakes.retain(|member| member.file.config.root.as_deref() == Some(root));
        let paths: BTreeSet<String> =
            namesakes.iter().map(|member| from(root, member.path())).collect();
        if paths.len() < 2 {
            continue;
        }
        let has_one_versioned =
            namesakes.iter().filter(|member| member.family().is_some()).count() == 1;
        for member in
            namesakes.iter().filter(|member| !has_one_versioned || member.family().is_none())
        {
            let path = from(root, member.path());
            let own_part = if member.is_json() { "{stem}" } else { "{full_name}" };
            let subject = format!("{}-{own_part}", difference(&path, &paths));
            let files = snapshot.subjects().filter(|other| match member.family() {
                Some(family) => other.family() == Some(family),
                None => other.path() == member.path(),
            });
            for file in files.map(|other| from(root, other.path())) {
                let known = subjects.entry(file).or_default();
                *known = std::cmp::max_by_key(known.clone(), subject.clone(), String::len);
            }
        }
    }
    let mut by_subject: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (path, subject) in subjects {
        by_subject.entry(subject).or_default().push(path);
    }
    by_subject.into_iter().map(|(subject, paths)| Naming { paths, subject }).collect()
}

/// The folders of `path` that not all of its rivals have, or else its file's name.
fn difference(path: &str, rivals: &BTreeSet<String>) -> String {
    let own_folders = |path: &'_ str| {
        let is_usual = |name: &&str| {
            rivals.iter().all(|rival| folder_of(rival).split('/').any(|other| other == *name))
        };
        folder_of(path)
            .split('/')
            .filter(|name| !name.is_empty() && !is_usual(name))
            .collect::<Vec<_>>()
            .join("-")
    };
    let own = own_folders(path);
    let is_telling =
        !own.is_empty() && rivals.iter().all(|rival| rival == path || own_folders(rival) != own);
    if is_telling { own } else { path.replace(['/', '.'], "-") }.replace(['{', '}'], "")
}
