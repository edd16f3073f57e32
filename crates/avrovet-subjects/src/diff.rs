//! What changed between two snapshots.

use std::collections::BTreeSet;
use std::path::Path;

use avrovet_core::{Diff, Review, Schema, SubjectStatus};

use crate::error::Result;
use crate::files::display_name;
use crate::find::{Member, Snapshot};
use crate::identity::{Between, identify};
use crate::judge::Outcome;

/// What a subject is called, and its old and its new self, as [`Diff::add`] takes them.
type Parsed = (String, Option<Schema>, Option<Schema>);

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
            paired.extend(parse_pair(&name, old.as_ref(), new.as_ref())?);
        }
        let old = paired.iter().filter_map(|(_, old, _)| old.clone()).collect();
        let mut diff = Diff::of_folders(self.name, new.name);
        diff.add(paired)?;
        Ok((diff, old))
    }

    /// The same for two files in any syntax. Unless they are one subject, they are compared as folders are.
    ///
    /// # Errors
    /// As for [`Self::diff_folders`], or if a schema in JSON is none of the other side's several.
    pub fn diff_files(self, new: Self) -> Result<(Diff, Vec<Schema>)> {
        let is_json = |side: Self| side.snapshot.subjects().all(Member::is_json);
        let only =
            self.snapshot.only_schema().and_then(|old| Ok((old, new.snapshot.only_schema()?)));
        let of_one_pair = |(old, new): &(Member, Member)| -> Result<_> {
            let old = old.declared.schema()?;
            Ok((Diff::new(&old, &new.declared.schema()?)?, vec![old]))
        };
        if new.snapshot.type_name().is_some() {
            return of_one_pair(&only?);
        }
        let mut pairs = self.pairs(new, Between::VersionsOfOneFile)?;
        let has_json = is_json(self) || is_json(new);
        if has_json {
            pairs.retain(|(old, new)| !old.iter().chain(new).any(Member::is_messages));
        }
        let is_kept =
            |(old, new): &(Option<Member>, Option<Member>)| old.is_some() && new.is_some();
        let [old_name, new_name] = [self, new].map(|side| {
            side.snapshot.subjects().next().map_or(side.name, |member| member.file.name())
        });
        let (mut diff, mut old_schemas) = match only {
            Ok(pair) if !self.snapshot.nests(&pair.1) && !new.snapshot.nests(&pair.0) => {
                pairs.retain(|(old, new)| old.iter().chain(new).any(Member::is_messages));
                of_one_pair(&pair)?
            }
            Err(several) if has_json && !pairs.iter().any(is_kept) => return Err(several),
            _ => (Diff::of_folders(old_name, new_name), Vec::new()),
        };
        let mut paired = Vec::new();
        for (old, new) in pairs {
            paired.extend(parse_pair(new_name, old.as_ref(), new.as_ref())?);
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
        // A type that another has come to use, or no longer uses, is still itself.
        let is_one_file = matches!(between, Between::VersionsOfOneFile);
        let promoted = |members: &[&Member], others: &[&Member]| -> Vec<Member> {
            let promote = |member: &&Member| {
                let is_theirs = |other: &&Member| other.is_subject && other.is_type_of(member);
                let mut member = (*member).clone();
                member.is_subject |= is_one_file && others.iter().any(is_theirs);
                member
            };
            members.iter().map(promote).collect()
        };
        let links = identify(
            &Vec::from_iter(&promoted(&older, &newer)),
            &Vec::from_iter(&promoted(&newer, &older)),
            between,
        );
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

impl Snapshot {
    /// Whether it has the type of `subject` only as a part of another.
    fn nests(&self, subject: &Member) -> bool {
        self.asked().any(|member| !member.is_subject && member.is_type_of(subject))
    }
}

impl Member {
    fn is_type_of(&self, other: &Self) -> bool {
        self.type_name().is_some() && self.type_name() == other.type_name()
    }
}

/// `None` for a subject that is broken, but the same on both sides.
fn parse_pair(file: &str, old: Option<&Member>, new: Option<&Member>) -> Result<Option<Parsed>> {
    let (old, new) = (old.map(Member::declared), new.map(Member::declared));
    let part = new.or(old).and_then(|declared| declared.part_name());
    let name = part.map_or(file.into(), |part| format!("{file}#{part}"));
    let [before, after] = [old, new].map(|side| side.map(|declared| declared.schema()).transpose());
    match (before, after) {
        (Err(_), Err(_)) if old.zip(new).is_some_and(|(old, new)| old.has_texts_of(new)) => {
            Ok(None)
        }
        (before, after) => Ok(Some((name, before?, after?))),
    }
}

impl Outcome {
    /// What a check has found changed, as one diff of the sides with these names. Also returns the
    /// subjects that the diff lacks, because a side of theirs cannot be parsed.
    ///
    /// # Errors
    /// At a limit.
    pub fn diff(&self, old_name: &str, new_name: &str) -> Result<(Diff, Vec<String>)> {
        let sides = |review: &Review| {
            let own = || review.subject().schema().ok();
            let newest = || review.released()?.versions().last()?.1.ok();
            Some(match review.status()? {
                SubjectStatus::New => (None, Some(own()?)),
                SubjectStatus::Changed => (Some(newest()?), Some(own()?)),
                SubjectStatus::Removed => (Some(own()?), None),
                SubjectStatus::Unchanged => (None, None),
                _ => return None,
            })
        };
        let (mut paired, mut lacking) = (Vec::new(), Vec::new());
        for (_, review) in &self.reviewed {
            let subject = review.subject();
            match sides(review) {
                Some((old, new)) => paired.push((subject.source().name().into(), old, new)),
                None => lacking.push(subject.name().into()),
            }
        }
        let mut diff = Diff::of_folders(old_name, new_name);
        diff.add(paired)?;
        Ok((diff, lacking))
    }
}
