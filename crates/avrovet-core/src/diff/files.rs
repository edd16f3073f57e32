//! Two folders whose files are at hand as texts.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::Diff;
use crate::error::Result;
use crate::schema::{Schema, SharedTypes};
use crate::source::Source;

type Pair = (String, Option<Schema>, Option<Schema>);

impl Diff {
    /// Like [`Self::add`], for the JSON files of two folders, each under its path in its folder.
    ///
    /// A file sees the types of its own folder. Files are paired by path, and then by the full name of
    /// their type, so that a file which has moved is neither removed nor added.
    ///
    /// # Errors
    /// If a file cannot be parsed, unless both folders have it like that, or at a limit.
    pub fn add_files(
        &mut self,
        old: &BTreeMap<String, Source>,
        new: &BTreeMap<String, Source>,
    ) -> Result<()> {
        let [old_types, new_types] =
            [old, new].map(|files| SharedTypes::new(files.values().cloned()));
        let mut pairs: Vec<Pair> = Vec::new();
        for path in new.keys().chain(old.keys().filter(|path| !new.contains_key(*path))) {
            let before =
                old.get(path).map(|source| Schema::parse_with(source, &old_types)).transpose();
            let after =
                new.get(path).map(|source| Schema::parse_with(source, &new_types)).transpose();
            if before.is_err() && after.is_err() && old[path].text() == new[path].text() {
                continue;
            }
            pairs.push((path.clone(), before?, after?));
        }
        join_moved(&mut pairs);
        self.add(pairs)
    }
}

/// Gives a file that comes the schema of one that goes, where those two alone have some full name.
fn join_moved(pairs: &mut [Pair]) {
    let mut gone_and_come: HashMap<String, [Vec<usize>; 2]> = HashMap::default();
    for (position, (_, old, new)) in pairs.iter().enumerate() {
        if let (Some(only), None) | (None, Some(only)) = (old, new)
            && let Some(name) = only.name()
        {
            gone_and_come.entry(name.into()).or_default()[usize::from(old.is_none())]
                .push(position);
        }
    }
    for [gone, come] in gone_and_come.into_values() {
        if let (&[gone], &[come]) = (&gone[..], &come[..]) {
            pairs[come].1 = pairs[gone].1.take();
        }
    }
}
