//! Two folders whose files are at hand as texts.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::Diff;
use crate::declarations::{Declarations, Declared};
use crate::error::Result;
use crate::schema::{Schema, SharedTypes};

type Pair = (String, Option<Schema>, Option<Schema>);

impl Diff {
    /// Two versions of a file in any syntax, each with its shared types. If either has several
    /// subjects, the two are compared as folders are.
    ///
    /// # Errors
    /// If one cannot be parsed, or at a limit.
    pub fn of_files(
        old: (&Declarations, &SharedTypes),
        new: (&Declarations, &SharedTypes),
    ) -> Result<Self> {
        let name = new.0.file().name();
        let mut declared = Declarations::pairs(Some(old), Some(new));
        let mut diff = match (&old.0.subjects(old.1)[..], &new.0.subjects(new.1)[..]) {
            ([old], [new]) => {
                declared.retain(|(old, new)| old.iter().chain(new).any(Declared::is_messages));
                Self::new(&old.schema()?, &new.schema()?)?
            }
            _ => Self::of_folders(old.0.file().name(), name),
        };
        let pairs = declared.iter().filter_map(|(old, new)| {
            Self::parse_pair(name, old.as_ref(), new.as_ref()).transpose()
        });
        diff.add(pairs.collect::<Result<Vec<_>>>()?)?;
        Ok(diff)
    }

    /// An old and a new subject of the file `name`, as [`Self::add`] takes them. `None` for one
    /// that is broken, but the same on both sides.
    ///
    /// # Errors
    /// If one cannot be parsed.
    pub fn parse_pair(
        name: &str,
        old: Option<&Declared>,
        new: Option<&Declared>,
    ) -> Result<Option<Pair>> {
        let part = new
            .or(old)
            .and_then(Declared::part_name)
            .map_or(String::new(), |part| format!("#{part}"));
        match (old.map(Declared::schema).transpose(), new.map(Declared::schema).transpose()) {
            (Err(_), Err(_)) if old.zip(new).is_some_and(|(old, new)| old.has_texts_of(new)) => {
                Ok(None)
            }
            (old, new) => Ok(Some((format!("{name}{part}"), old?, new?))),
        }
    }

    /// Like [`Self::add`], for the files of two folders, each under its path in its folder.
    ///
    /// A file sees the types of its own folder. Files are paired by path, and then by the full name of
    /// their type, so that a file which has moved is neither removed nor added.
    ///
    /// # Errors
    /// If a file cannot be parsed, unless both folders have it like that, or at a limit.
    pub fn add_files(
        &mut self,
        old: &BTreeMap<String, Declarations>,
        new: &BTreeMap<String, Declarations>,
    ) -> Result<()> {
        let [old_types, new_types] = [old, new]
            .map(|files| SharedTypes::new(files.values().flat_map(Declarations::exports)));
        let mut pairs: Vec<Pair> = Vec::new();
        for path in new.keys().chain(old.keys().filter(|path| !new.contains_key(*path))) {
            let before = old.get(path).map(|file| (file, &old_types));
            for (before, after) in
                Declarations::pairs(before, new.get(path).map(|file| (file, &new_types)))
            {
                pairs.extend(Self::parse_pair(path, before.as_ref(), after.as_ref())?);
            }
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
