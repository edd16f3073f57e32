//! The other definitions of the types that a change brings or edits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_core::{FaultyVersion, Gap, History, Namesake, Schema};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::run::Run;
use super::tasks::Task;
use super::terms::Job;
use crate::find::{Catalog, Member, SchemaFile, Standing};
use crate::past::Lineage;

/// A released file that defines a type, and that type or why it cannot be had.
type Definition = (Arc<SchemaFile>, Result<Namesake, Gap>);

pub(super) struct Relatives<'a> {
    /// By the path of each file that has a subject to judge, and that the change touches.
    touched: HashMap<&'a Path, Touched>,
    /// By full name, the released definitions, the likeliest last.
    released: HashMap<String, Vec<Definition>>,
    /// By full name, the definitions in the proposal, grouped where they are alike.
    copies: HashMap<String, Vec<Vec<Copy>>>,
    is_editing: bool,
}

#[derive(Default)]
struct Touched {
    /// The names that it defines and no earlier self of it did, and the aliases of its new subjects.
    brought: Vec<String>,
    /// The names whose definitions are new or edited.
    edited: Vec<String>,
}

struct Copy {
    file: Arc<SchemaFile>,
    now: Namesake,
    before: Option<Schema>,
}

/// By the path of each file of the proposal, the files that its subjects were last in.
type Predecessors<'a> = HashMap<&'a Path, Vec<&'a Arc<SchemaFile>>>;

impl<'a> Relatives<'a> {
    pub(super) fn new(
        run: &'a Run<'a>,
        release: &'a Catalog,
        lineages: &'a [Lineage],
        tasks: &[Vec<Task>],
    ) -> Self {
        let proposal = &run.snapshot.catalog;
        let is_editing = matches!(run.job, Job::Edit);
        let predecessors = predecessors(release, lineages);
        let mut open: HashMap<&Path, Vec<(&Lineage, &Member)>> = HashMap::default();
        for (lineage, tasks) in lineages.iter().zip(tasks) {
            for task in tasks {
                let Task::Open(position) = task else { continue };
                let member = &lineage.now[*position].member;
                if is_editing
                    || release
                        .files
                        .get(member.path())
                        .is_none_or(|before| before.text() != member.file.text())
                {
                    open.entry(member.path()).or_default().push((lineage, member));
                }
            }
        }
        let touch = |(path, members): (&'a Path, Vec<(&Lineage, &Member)>)| {
            let before = predecessors.get(path).map_or(&[][..], Vec::as_slice);
            (path, Touched::new(&members, before, is_editing))
        };
        let touched: HashMap<&Path, Touched> = open
            .into_iter()
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(touch)
            .collect::<Vec<_>>()
            .into_iter()
            .collect();
        let names = |of: fn(&Touched) -> &Vec<String>| {
            touched.values().flat_map(of).map(String::as_str).collect::<HashSet<_>>()
        };
        let released = released_definitions(release, proposal, &names(|file| &file.brought));
        let copies = copies(proposal, release, &predecessors, &names(|file| &file.edited));
        Self { touched, released, copies, is_editing }
    }

    pub(super) fn add_to(&self, history: &mut History, lineage: &Lineage, member: &Member) {
        let Some(touched) = self.touched.get(member.path()).filter(|_| !member.is_messages())
        else {
            return;
        };
        let is_new = !lineage.has_parsed_state() && lineage.now.len() == 1;
        for name in &touched.brought {
            let others = self.released.get(name).into_iter().flatten();
            for (_, released) in others
                .filter(|(file, _)| file.version.is_none() || file.family() != member.family())
            {
                match released {
                    Ok(namesake) => history.push_namesake(namesake.clone()),
                    Err(gap) if is_new && member.own_names().contains(name) => {
                        history.push_gap(gap.clone())
                    }
                    // Only a subject must be proven new.
                    Err(_) => {}
                }
            }
        }
        // One that was deleted long ago is in no release.
        if let Some(former) = lineage.former()
            && let Some((type_name, Ok(schema))) =
                former.type_name().zip(Some(former.declared.schema()))
        {
            history.push_namesake(Namesake {
                subject: former.name.to_string(),
                type_name: type_name.into(),
                schema,
            });
        }
        if !is_new && !member.file.is_version() {
            self.add_copies(history, &touched.edited, lineage, member);
        }
    }

    fn add_copies(
        &self,
        history: &mut History,
        names: &[String],
        lineage: &Lineage,
        member: &Member,
    ) {
        let now = lineage
            .now
            .last()
            .into_iter()
            .filter(|_| !names.is_empty())
            .find_map(|version| version.schema().ok());
        let before = names.first().and_then(|_| lineage.newest_schema());
        let (now, before) = (now.as_ref(), before.as_ref());
        // A link and its target were one file, not two copies.
        let was_link_to = |path: &PathBuf| {
            member.is_json()
                && lineage.released().any(|state| state.version.member.file.parts.contains(path))
        };
        for name in names {
            let differ = |ours: Option<&Schema>, theirs: Option<&Schema>| {
                ours.zip(theirs)
                    .is_some_and(|(ours, theirs)| ours.has_same_type(theirs, name) == Some(false))
            };
            let groups = self.copies.get(name).into_iter().flatten();
            for copy in groups
                .filter(|alike| self.is_editing || differ(now, Some(&alike[0].now.schema)))
                .flatten()
            {
                // Files under other settings are another project, with a build of its own.
                let is_beside =
                    copy.file.path != member.file.path && copy.file.has_settings_of(&member.file);
                if is_beside
                    && !was_link_to(&copy.file.path)
                    && !differ(before, copy.before.as_ref())
                {
                    history.push_copy(copy.now.clone());
                }
            }
        }
    }
}

impl Touched {
    /// `members` are the file's open ones.
    fn new(members: &[(&Lineage, &Member)], before: &[&Arc<SchemaFile>], is_editing: bool) -> Self {
        let Some((_, first)) = members.first() else { return Self::default() };
        let defined = first.file.declarations.defined_names();
        let known: HashSet<String> =
            before.iter().flat_map(|file| file.declarations.defined_names()).collect();
        let new = members.iter().filter(|(lineage, _)| lineage.states.is_empty());
        let aliases = new.flat_map(|(_, member)| member.own_names().iter().skip(1));
        let brought =
            defined.iter().chain(aliases).filter(|name| !known.contains(*name)).cloned().collect();
        let mut edited = Vec::new();
        for (lineage, _) in members.iter().filter(|(_, member)| !member.file.is_version()) {
            let old = lineage.newest_schema();
            let Some((old, Ok(new))) =
                old.zip(lineage.now.last().map(|version| version.member.declared.schema()))
            else {
                continue;
            };
            let is_edited = |name: &&String| {
                new.has_type(name) && (is_editing || new.has_same_type(&old, name) != Some(true))
            };
            edited.extend(defined.iter().filter(is_edited).cloned());
        }
        edited.sort_unstable();
        edited.dedup();
        Self { brought, edited }
    }
}

fn predecessors<'a>(release: &'a Catalog, lineages: &'a [Lineage]) -> Predecessors<'a> {
    let mut predecessors = Predecessors::default();
    for lineage in lineages {
        for (position, version) in lineage.now.iter().enumerate() {
            let member = &version.member;
            let readable = || {
                lineage
                    .states
                    .iter()
                    .map(|state| &state.version.member)
                    .find(|old| !old.file.declarations.is_unreadable())
            };
            let lower = position.checked_sub(1).map(|lower| &lineage.now[lower].member);
            let in_place = release.files.get(member.path());
            let is_untouched = in_place.is_some_and(|before| before.text() == member.file.text());
            let others = if is_untouched { None } else { readable() }
                .into_iter()
                .chain(lower)
                .map(|old| &old.file);
            let files = predecessors.entry(member.path()).or_default();
            for file in in_place.into_iter().chain(others) {
                if !files.iter().any(|known| Arc::ptr_eq(known, file)) {
                    files.push(file);
                }
            }
        }
    }
    predecessors
}

/// The member of this file that defines the name, and its schema.
fn definition(
    catalog: &Catalog,
    file: &Arc<SchemaFile>,
    name: &str,
) -> Option<(Member, Result<Schema, avrovet_core::Error>)> {
    let mut members = catalog.members_of(file);
    members.sort_by_key(|member| member.type_name() != Some(name));
    let parsed = members.into_iter().map(|member| (member.declared.schema(), member));
    parsed
        .map(|(schema, member)| (member, schema))
        .find(|(_, schema)| schema.as_ref().map_or(true, |schema| schema.has_type(name)))
}

fn released_definitions(
    release: &Catalog,
    proposal: &Catalog,
    names: &HashSet<&str>,
) -> HashMap<String, Vec<Definition>> {
    let mut definers = release.definers(names);
    // One that is gone has been tried as the subject's own past.
    for file in release
        .mentioning(names.iter().copied())
        .into_iter()
        .filter(|file| file.declarations.is_unreadable() && proposal.files.contains_key(&file.path))
    {
        for name in names.iter().filter(|name| file.declarations.seems_to_define(name)) {
            definers.entry((*name).into()).or_default().push(file);
        }
    }
    let released = |(name, mut files): (String, Vec<&Arc<SchemaFile>>)| {
        files.retain(|file| file.standing != Standing::Vouched && file.stand_ins.is_empty());
        let mut highest = HashMap::default();
        for (file, version) in files.iter().filter_map(|file| Some((*file, file.version.as_ref()?)))
        {
            let top = highest.entry(file.family()).or_insert(&version.number);
            *top = (*top).max(&version.number);
        }
        files.retain(|file| {
            file.version.as_ref().is_none_or(|version| *highest[&file.family()] == version.number)
        });
        // `order-v10` comes after `order-v9`.
        files.sort_by_key(|file| (file.path.as_os_str().len(), &file.path));
        let namesake = |file: &Arc<SchemaFile>| {
            let (member, schema) = definition(release, file, &name)?;
            let gap = |error| {
                let faulty = FaultyVersion::new(file.name(), file.declarations.file(), &error);
                if member.declared.lacks_types() {
                    Gap::IncompleteVersion(faulty)
                } else {
                    Gap::UnparsedVersion(faulty)
                }
            };
            Some((
                Arc::clone(file),
                schema
                    .map(|schema| Namesake {
                        subject: member.name.to_string(),
                        type_name: name.clone(),
                        schema,
                    })
                    .map_err(gap),
            ))
        };
        let found = files.into_par_iter().filter_map(namesake).collect();
        (name, found)
    };
    definers.into_iter().map(released).collect()
}

fn copies(
    proposal: &Catalog,
    release: &Catalog,
    predecessors: &Predecessors<'_>,
    names: &HashSet<&str>,
) -> HashMap<String, Vec<Vec<Copy>>> {
    let grouped = |(name, files): (String, Vec<&Arc<SchemaFile>>)| {
        let copy = |file: &Arc<SchemaFile>| {
            let (member, Ok(schema)) =
                definition(proposal, file, &name).filter(|_| !file.is_version())?
            else {
                return None;
            };
            let earlier = predecessors
                .get(&*file.path)
                .into_iter()
                .flatten()
                .copied()
                .chain(release.files.get(&file.path));
            let before = earlier.filter_map(|old| definition(release, old, &name)?.1.ok()).next();
            Some(Copy {
                file: Arc::clone(file),
                now: Namesake { subject: member.name.to_string(), type_name: name.clone(), schema },
                before,
            })
        };
        let mut groups: Vec<Vec<Copy>> = Vec::new();
        for copy in files.into_par_iter().filter_map(copy).collect::<Vec<_>>() {
            match groups.iter_mut().find(|alike| {
                alike[0].now.schema.has_same_type(&copy.now.schema, &name) == Some(true)
            }) {
                Some(alike) => alike.push(copy),
                None => groups.push(vec![copy]),
            }
        }
        (name, groups)
    };
    proposal.definers(names).into_iter().filter(|(_, files)| files.len() > 1).map(grouped).collect()
}
