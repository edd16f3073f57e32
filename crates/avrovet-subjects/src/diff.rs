//! What changed between two snapshots.

use std::collections::BTreeSet;
use std::path::Path;

use avrovet_core::{Diff, Schema};

use crate::error::Result;
use crate::files::display_name;
use crate::find::{Member, Snapshot};
use crate::identity::{Between, identify};

/// One side of a diff.
#[derive(Clone, Copy, Debug)]
pub struct Side<'a> {
    /// Its files.
    pub snapshot: &'a Snapshot,
    /// What the diff calls it.
    pub name: &'a str,
}

impl Side<'_> {
    /// The changes from the folder of this side to that of `new`, and the old schema of each subject.
    ///
    /// # Errors
    /// If a side has no schema, if one that differs cannot be parsed, or at a limit.
    pub fn diff_folders(self, new: Self) -> Result<(Diff, Vec<Schema>)> {
        let roots = [self, new].map(|side| {
            side.snapshot.scope.search.paths.first().map_or(Path::new(""), |path| path)
        });
        let mut paired = Vec::new();
        for (old, new) in self.pairs(new, Between::Folders(roots[0], roots[1]))? {
            let place = |member: Option<&Member>, root| {
                member.map(|member| {
                    display_name(member.path().strip_prefix(root).unwrap_or(member.path()))
                })
            };
            let name =
                place(new.as_ref(), roots[1]).or(place(old.as_ref(), roots[0])).unwrap_or_default();
            paired.extend(Diff::parse_pair(
                &name,
                old.as_ref().map(Member::declared),
                new.as_ref().map(Member::declared),
            )?);
        }
        let old = paired.iter().filter_map(|(_, old, _)| old.clone()).collect();
        let mut diff = Diff::of_folders(self.name, new.name);
        diff.add(paired)?;
        Ok((diff, old))
    }

    /// The same for two files of IDL or protocols. Unless each has one subject, they are compared as folders are.
    ///
    /// # Errors
    /// As for [`Self::diff_folders`].
    pub fn diff_files(self, new: Self) -> Result<(Diff, Vec<Schema>)> {
        let mut pairs = self.pairs(new, Between::VersionsOfOneFile)?;
        let [old_name, new_name] = [self, new].map(|side| {
            side.snapshot.subjects().next().map_or(side.name, |member| member.file.name())
        });
        let mut old_schemas = Vec::new();
        let mut diff = match (self.snapshot.only_schema(), new.snapshot.only_schema()) {
            (Ok(old), Ok(new)) => {
                pairs.retain(|(old, new)| old.iter().chain(new).any(Member::is_messages));
                old_schemas.push(old.declared.schema()?);
                Diff::new(&old_schemas[0], &new.declared.schema()?)?
            }
            _ => Diff::of_folders(old_name, new_name),
        };
        let mut paired = Vec::new();
        for (old, new) in pairs {
            paired.extend(Diff::parse_pair(
                new_name,
                old.as_ref().map(Member::declared),
                new.as_ref().map(Member::declared),
            )?);
        }
        old_schemas.extend(paired.iter().filter_map(|(_, old, _)| old.clone()));
        diff.add(paired)?;
        Ok((diff, old_schemas))
    }

    /// Each subject that either side has, old before new.
    fn pairs(
        self,
        new: Self,
        between: Between<'_>,
    ) -> Result<Vec<(Option<Member>, Option<Member>)>> {
        let chosen = new.snapshot.chosen()?;
        let is_whole = new.snapshot.type_name().is_none();
        if is_whole {
            self.snapshot.chosen()?;
        }
        let older: Vec<&Member> = self.snapshot.asked().collect();
        let newer: Vec<&Member> =
            if is_whole { new.snapshot.asked().collect() } else { chosen.iter().collect() };
        let links = identify(&older, &newer, between);
        let kept: BTreeSet<usize> = links.iter().flatten().map(|link| link.older).collect();
        let standing = newer
            .iter()
            .zip(&links)
            .map(|(new, link)| (link.map(|link| older[link.older]), Some(*new)));
        let gone = (0..older.len())
            .filter(|position| is_whole && !kept.contains(position))
            .map(|position| (Some(older[position]), None));
        let has_subject = |(old, new): &(Option<&Member>, Option<&Member>)| {
            !is_whole || old.iter().chain(new).any(|member| member.is_subject)
        };
        Ok(standing
            .chain(gone)
            .filter(has_subject)
            .map(|(old, new)| (old.cloned(), new.cloned()))
            .collect())
    }

    /// The files of this side that these old schemas take types from too, so that a change to them does not show.
    pub fn shared_with(self, old: &[Schema]) -> BTreeSet<String> {
        let files = self.snapshot.catalog.files.values();
        let own: BTreeSet<String> = files
            .flat_map(|file| {
                let imported = file.parts.iter().map(|part| self.snapshot.scope.files.name(part));
                imported.chain((!file.has_subjects()).then(|| file.name().into()))
            })
            .collect();
        let used = old.iter().flat_map(|schema| &schema.sources()[1..]).map(|source| source.name());
        used.filter(|name| own.contains(*name)).map(String::from).collect()
    }
}
