//! Which file a name is taken from, where several define it.

use std::collections::BTreeMap;

use avrovet_core::{SharedTypes, Source};

use super::schema_file::{SchemaFile, Standing};
use crate::settings::VersionNumber;

/// The types that some files offer to those under one `avrovet.toml`.
#[derive(Clone)]
pub(crate) struct Types {
    pub(crate) shared: SharedTypes,
    /// For each version, the types of the highest versions that are not above it.
    up_to: BTreeMap<VersionNumber, SharedTypes>,
}

impl Types {
    /// Files under the settings of `user` come before others, and those that are asked about before
    /// their neighbours.
    pub(crate) fn new<'a>(
        user: &SchemaFile,
        offered: impl IntoIterator<Item = &'a SchemaFile>,
    ) -> Self {
        let mut by_rank: BTreeMap<(bool, u8), Vec<&SchemaFile>> = BTreeMap::new();
        for file in offered {
            let is_own = file.has_settings_of(user)
                || user.config.refs.iter().any(|own| file.path.starts_with(own))
                || (!file.has_subjects()
                    && !file.config.refs.iter().any(|own| file.path.starts_with(own)));
            let rank = match file.standing {
                Standing::Asked | Standing::Ref => 0,
                Standing::Neighbour if file.version.is_some() => 0,
                Standing::Vouched => 1,
                Standing::Neighbour => 2,
            };
            by_rank.entry((!is_own, rank)).or_default().push(file);
        }
        let mut ranks = by_rank.into_values().map(Self::of_equals);
        let mut types = ranks.next().unwrap_or_else(|| Self::of_equals(Vec::new()));
        for further in ranks {
            types.shared = types.shared.or(&further.shared);
        }
        types
    }

    /// Versions of one file define the same names. Any other file takes those of the highest.
    fn of_equals(files: Vec<&SchemaFile>) -> Self {
        let mut unversioned = Vec::new();
        let mut by_number: BTreeMap<&VersionNumber, Vec<Source>> = BTreeMap::new();
        for file in files {
            match &file.version {
                Some(version) => by_number.entry(&version.number).or_default(),
                None => &mut unversioned,
            }
            .extend(file.declarations.exports());
        }
        let mut up_to: BTreeMap<VersionNumber, SharedTypes> = BTreeMap::new();
        for (number, sources) in by_number {
            let lower = up_to.last_key_value().map(|(_, lower)| lower.clone()).unwrap_or_default();
            up_to.insert(number.clone(), SharedTypes::new(sources).or(&lower));
        }
        let shared = SharedTypes::new(unversioned);
        let shared = up_to
            .last_key_value()
            .map_or_else(|| shared.clone(), |(_, highest)| shared.or(highest));
        Self { shared, up_to }
    }

    pub(crate) fn seen_by(&self, file: &SchemaFile) -> SharedTypes {
        let own = file
            .version
            .as_ref()
            .and_then(|version| self.up_to.range(..=&version.number).next_back());
        own.map_or_else(|| self.shared.clone(), |(_, own)| own.or(&self.shared))
    }
}
