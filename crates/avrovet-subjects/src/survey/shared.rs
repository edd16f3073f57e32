//! The types that are there for other schemas to use.

use std::collections::{BTreeSet, HashMap};

use avrovet_core::TypeKind;

use super::{Found, VersionedFiles, folders_above, is_in};
use crate::find::Snapshot;

/// A folder counts only if schemas outside it reach each of its files, so that none goes unchecked.
pub(super) fn among(found: &[Found<'_>], versions: &[VersionedFiles]) -> Vec<String> {
    let mut definers: HashMap<String, Vec<usize>> = HashMap::new();
    for (position, own) in
        found.iter().enumerate().filter(|(_, own)| !own.file.declarations.is_idl_or_protocol())
    {
        for name in own.file.declarations.defined_names() {
            definers.entry(name).or_default().push(position);
        }
    }
    let uses_of = |own: &Found<'_>| {
        let names = own.file.declarations.missing_names();
        // A name that two files define says nothing of either.
        let by_name = names.iter().filter_map(|name| match definers.get(name)?[..] {
            [only] => Some(only),
            _ => None,
        });
        let imported = own
            .file
            .parts
            .iter()
            .filter_map(|part| found.iter().position(|other| other.file.path == *part));
        by_name.chain(imported).collect()
    };
    let uses: Vec<Vec<usize>> = found.iter().map(uses_of).collect();
    let used: BTreeSet<usize> = uses.iter().flatten().copied().collect();
    let is_versioned =
        |own: &Found<'_>| versions.iter().any(|pattern| pattern.files.contains(&own.path));
    let mut shared: Vec<String> = Vec::new();
    let candidates: BTreeSet<&str> =
        used.iter().flat_map(|&position| folders_above(&found[position].path)).collect();
    for folder in candidates {
        let is_taken =
            |path: &str| is_in(folder, path) || shared.iter().any(|own| is_in(own, path));
        let mut pending: Vec<usize> =
            (0..found.len()).filter(|&position| !is_taken(&found[position].path)).collect();
        let mut reached = BTreeSet::new();
        while let Some(user) = pending.pop() {
            pending.extend(uses[user].iter().filter(|&&position| reached.insert(position)));
        }
        let is_only_shared = found.iter().enumerate().filter(|(_, own)| is_taken(&own.path)).all(
            |(position, own)| {
                reached.contains(&position) && !is_versioned(own) && !is_named_as_subject(own)
            },
        );
        if is_only_shared && !shared.iter().any(|own| is_in(own, folder)) {
            shared.push(folder.into());
        }
    }
    shared
}

fn is_named_as_subject(found: &Found<'_>) -> bool {
    avrovet_core::RecordPart::of_subject(&found.file.stem()).is_some()
}

pub(super) fn inner_records(snapshot: &Snapshot) -> Vec<String> {
    const EXAMPLES: usize = 2;
    let is_record = |member: &&crate::find::Member| {
        member.declared.schema().is_ok_and(|schema| schema.view().kind() == TypeKind::Record)
    };
    let inner = snapshot.asked().filter(|member| !member.is_subject && !member.is_messages());
    inner
        .filter(is_record)
        .filter_map(|member| member.type_name())
        .take(EXAMPLES)
        .map(String::from)
        .collect()
}
