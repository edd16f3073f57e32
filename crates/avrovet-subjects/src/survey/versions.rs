//! The patterns that make files the versions of a subject.

use std::collections::{BTreeMap, BTreeSet};

use super::Found;
use crate::settings::Numbered;

/// A pattern for `versions`.
#[derive(Debug)]
#[non_exhaustive]
pub struct VersionedFiles {
    /// As the settings have it.
    pub pattern: String,
    /// The files that it is for.
    pub files: Vec<String>,
    /// How many subjects they are the versions of.
    pub subjects: usize,
}

struct Candidate<'a> {
    found: &'a Found<'a>,
    numbered: Numbered,
}

/// The more exact of two patterns comes first, since the first that matches counts.
pub(super) fn among(found: &[Found<'_>]) -> Vec<VersionedFiles> {
    let candidates = found
        .iter()
        .filter_map(|found| Some(Candidate { numbered: Numbered::of(&found.path)?, found }));
    let mut by_pattern = grouped(candidates, |candidate| candidate.numbered.pattern());
    by_pattern.retain(|_, candidates| are_versions(candidates));
    let mut candidates: Vec<Candidate<'_>> = by_pattern.into_values().flatten().collect();
    tell_namesakes_apart(&mut candidates);
    let describe = |(pattern, candidates): (String, Vec<Candidate<'_>>)| {
        let subject = |own: &Candidate<'_>| own.numbered.version.subject.clone();
        VersionedFiles {
            pattern,
            subjects: candidates.iter().map(subject).collect::<BTreeSet<_>>().len(),
            files: candidates.iter().map(|own| own.found.path.clone()).collect(),
        }
    };
    let by_pattern = grouped(candidates.into_iter(), |candidate| candidate.numbered.pattern());
    let mut patterns: Vec<VersionedFiles> = by_pattern.into_iter().map(describe).collect();
    let fixed = |pattern: &str| pattern.replace("{prefix}", "").replace("{subject}", "").len();
    patterns.sort_by_key(|own| std::cmp::Reverse(fixed(&own.pattern)));
    patterns
}

fn grouped<T, K: Ord>(
    items: impl Iterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> BTreeMap<K, Vec<T>> {
    let mut groups: BTreeMap<K, Vec<T>> = BTreeMap::new();
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
    }
    groups
}

/// Versions keep their type's name. `sensor-1` and `sensor-2`, or `OrderV1` and `OrderV2`, are types of their own.
fn are_versions(candidates: &[Candidate<'_>]) -> bool {
    let by_subject =
        grouped(candidates.iter(), |candidate| candidate.numbered.version.subject.clone());
    let mut pairs = by_subject.values().flat_map(|files| files.windows(2)).peekable();
    if pairs.peek().is_none() {
        let is_numbered_type = |own: &Candidate<'_>| {
            own.found.type_name.is_some_and(|name| name.ends_with(&own.numbered.version.label))
        };
        return candidates.iter().all(|own| own.numbered.is_marked && !is_numbered_type(own));
    }
    pairs.any(|pair| pair[0].found.type_name == pair[1].found.type_name)
}

/// Such as `billing/v1/event.avsc` and `shipping/v1/event.avsc`. Where their paths differ, that joins the name.
fn tell_namesakes_apart(candidates: &mut [Candidate<'_>]) {
    let mut rivals: BTreeMap<String, BTreeSet<Vec<String>>> = BTreeMap::new();
    for namesakes in grouped(candidates.iter(), |own| own.numbered.version.subject.clone()).values()
    {
        let numbers: BTreeSet<_> =
            namesakes.iter().map(|own| &own.numbered.version.number).collect();
        let types: BTreeSet<_> = namesakes.iter().map(|own| own.found.type_name).collect();
        let patterns: BTreeSet<_> =
            namesakes.iter().map(|own| own.numbered.parts.clone()).collect();
        if patterns.len() > 1 && (numbers.len() < namesakes.len() || types.len() >= patterns.len())
        {
            for own in namesakes {
                rivals.entry(own.numbered.pattern()).or_default().extend(patterns.iter().cloned());
            }
        }
    }
    for Candidate { numbered, .. } in candidates {
        let Some(rivals) = rivals.get(&numbered.pattern()) else { continue };
        for (position, part) in numbered.parts.iter_mut().enumerate() {
            let fixed = part.split('{').next().unwrap_or_default();
            // In `shop.v{version}`, only `shop` is a name.
            let name = if part.contains('{') {
                fixed.rsplit_once(['.', '_', '-']).map_or("", |(name, _)| name)
            } else {
                fixed
            };
            if !name.is_empty() && rivals.iter().any(|rival| rival.get(position) != Some(part)) {
                numbered.version.subject.insert_str(0, name);
                *part = format!("{{prefix}}{}", &part[name.len()..]);
            }
        }
    }
}
