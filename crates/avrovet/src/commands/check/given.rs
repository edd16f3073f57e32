//! Released versions that are given by hand.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use avrovet_core::{ArrayReading, History, Schema, SharedTypes, Source};

use super::{Judge, Reviewed, in_order};
use crate::files::{self, SchemaFile, Tree, Unit};

pub(super) fn against_files(
    judge: &Judge<'_>,
    paths: &[PathBuf],
    against: &[PathBuf],
) -> Result<Vec<Reviewed>> {
    if let Some(folder) = against.iter().chain(paths).find(|path| path.is_dir()) {
        bail!(
            "{} is a folder; check a file against files, or a folder against folders",
            folder.display()
        );
    }
    if paths.len() > 1 {
        bail!(
            "`--against` gives the versions of one file; name other files that it takes types from with `--ref`"
        );
    }
    // A pipe can be read only once.
    let is_deferred = |position: usize| {
        let path = &against[position];
        position + 1 < against.len() && path.is_file() && !files::is_library_path(path)
    };
    let shared = Tree::new(Vec::new(), judge.released_lenders()).shared;
    let load = |&position: &usize| {
        if is_deferred(position) {
            return Ok(Released::Deferred);
        }
        let (file, _) = judge.loader.file(&against[position])?;
        Ok(match file.units(None, &shared).first().filter(|unit| !unit.is_from_library()) {
            Some(unit) => Released::Schema(unit.schema()?),
            None => Released::Library(file),
        })
    };
    let (units, released) =
        rayon::join(|| judge.units(paths), || in_order(&Vec::from_iter(0..against.len()), load));
    let (units, released) = (units?, released?);
    let single = released.iter().position(|version| !matches!(version, Released::Library(_)));
    if let Some(position) = single.filter(|_| units.len() > 1) {
        bail!(
            "{} is one schema, but {} has {}; choose one with `--type`",
            against[position].display(),
            paths[0].display(),
            units.len()
        );
    }
    in_order(&units, |unit| {
        let mut history = History::new();
        for (number, (version, path)) in (1..).zip(released.iter().zip(against)) {
            let label = format!("{number}");
            match version {
                Released::Deferred => defer(&mut history, label, path, &shared),
                Released::Schema(schema) => history.push(label, schema.clone()),
                Released::Library(file) => {
                    let old = match file.counterpart(unit, &shared) {
                        Some(old) => old,
                        None if units.len() > 1 => continue,
                        None => file.only_unit(judge.loader.type_name.as_deref(), &shared)?,
                    };
                    history.push(label, old.schema()?);
                }
            }
        }
        check(judge, unit, &history)
    })
}

enum Released {
    /// Read when it is compared, so that a long history is never in memory at once.
    Deferred,
    Schema(Schema),
    Library(SchemaFile),
}

fn defer(history: &mut History, label: String, path: &Path, shared: &SharedTypes) {
    let (name, path, shared) = (files::report_name(path), path.to_owned(), shared.clone());
    history.push_deferred(label, name.clone(), move || {
        let raw =
            files::read(&path, &name).map_err(|error| io::Error::other(format!("{error:#}")))?;
        Schema::parse_with(&raw.into_source(&name), &shared)
    });
}

pub(super) fn against_history(
    judge: &Judge<'_>,
    paths: &[PathBuf],
    file: &Path,
    arrays: ArrayReading,
) -> Result<Vec<Reviewed>> {
    let [unit] = &judge.units(paths)?[..] else {
        bail!(
            "`--history` gives the versions of one schema; give one file, and choose a type with `--type` if it has several"
        )
    };
    let (name, mut history) = (files::display_name(file), History::new());
    if files::is_library_path(file) {
        return against_files(judge, paths, &[file.into()]);
    }
    let source = files::read(file, &name)?.into_source(&name);
    history.add_references(judge.released_lenders.iter().flatten().flat_map(SchemaFile::exports));
    let shared = Tree::new(Vec::new(), judge.released_lenders()).shared;
    history.read(&source, &shared, arrays.for_proposal(&unit.source))?;
    Ok(vec![check(judge, unit, &history)?])
}

fn check(judge: &Judge<'_>, unit: &Unit, history: &History) -> Result<Reviewed> {
    let (subject, policy) = judge.subject(unit);
    let mut review = judge.within_limit(|| subject.check(history, &policy))?;
    if judge.released_lenders.is_none()
        && !judge.loader.lenders().is_empty()
        && !unit.is_from_library()
    {
        let newest = history.versions().last().map(|(_, schema)| schema).transpose()?;
        let is_lender = |source: &&Source| {
            judge
                .loader
                .lenders()
                .iter()
                .flat_map(SchemaFile::exports)
                .any(|lent| lent.name() == source.name())
        };
        if let Some(lender) =
            newest.iter().flat_map(|schema| &schema.sources()[1..]).find(is_lender)
        {
            review.note(format!(
                "Both sides take types from {}, so a change to that file is not seen. Give its released copy with `--old-ref`.",
                lender.name()
            ));
        }
    }
    Ok((unit.path.clone(), review))
}
