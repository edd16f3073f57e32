//! Released versions that are given by hand.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use avrovet_core::{ArrayReading, History, Schema, SharedTypes};

use super::reviewer::{Reviewed, Reviewer, in_order};
use crate::Project;
use crate::error::{Hint, advised};
use crate::files::{self, FileSchema, SchemaFile, Tree};

pub(super) fn against_files(
    reviewer: &Reviewer<'_>,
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
        return Err(advised("released files are the versions of one file", Hint::UseRefs));
    }
    // A pipe can be read only once.
    let is_deferred = |position: usize| {
        let path = &against[position];
        position + 1 < against.len() && path.is_file() && !files::is_idl_or_protocol(path)
    };
    let shared = Tree::new(Vec::new(), reviewer.released_ref_files()).shared;
    let load = |&position: &usize| {
        if is_deferred(position) {
            return Ok(Released::Deferred);
        }
        let (file, _) = reviewer.project.file(&against[position])?;
        Ok(
            match file
                .file_schemas(None, &shared)
                .first()
                .filter(|file_schema| !file_schema.is_from_idl_or_protocol())
            {
                Some(file_schema) => Released::Schema(file_schema.schema()?),
                None => Released::DeclaredTypes(file),
            },
        )
    };
    let (tree, released) = rayon::join(
        || reviewer.project.nonempty_tree(paths),
        || in_order(&Vec::from_iter(0..against.len()), load),
    );
    let tree = tree?;
    let mut file_schemas = reviewer.file_schemas(&tree)?;
    let has_siblings = file_schemas.len() > 1;
    let released = released?;
    let single = released.iter().position(|version| !matches!(version, Released::DeclaredTypes(_)));
    if let Some(position) = single.filter(|_| has_siblings) {
        let message = format!(
            "{} is one schema, but {} has {}",
            against[position].display(),
            paths[0].display(),
            file_schemas.len()
        );
        return Err(advised(message, Hint::ChooseType(Vec::new())));
    }
    if let ([proposal], None) = (&tree.files[..], reviewer.project.type_name()) {
        let removed = released.iter().filter_map(|version| match version {
            Released::DeclaredTypes(file) => proposal.counterpart(&file.messages()?, &shared),
            _ => None,
        });
        file_schemas.extend(
            proposal
                .messages()
                .into_iter()
                .chain(removed)
                .find(|found| found.declared.is_messages()),
        );
    }
    in_order(&file_schemas, |file_schema| {
        let is_messages = file_schema.declared.is_messages();
        let mut history = History::new();
        for (number, (version, path)) in (1..).zip(released.iter().zip(against)) {
            let label = format!("{number}");
            match version {
                Released::Deferred | Released::Schema(_) if is_messages => {}
                Released::Deferred => defer(reviewer.project, &mut history, label, path, &shared),
                Released::Schema(schema) => history.push(label, schema.clone()),
                Released::DeclaredTypes(file) => {
                    let old = match file.counterpart(file_schema, &shared) {
                        Some(old) => old,
                        None if has_siblings => continue,
                        None => file.only_schema(reviewer.project.type_name(), &shared)?,
                    };
                    history.push(label, old.schema()?);
                }
            }
        }
        check(reviewer, file_schema, &history)
    })
}

enum Released {
    /// Read when it is compared, so that a long history is never in memory at once.
    Deferred,
    Schema(Schema),
    DeclaredTypes(SchemaFile),
}

fn defer(
    project: &Project,
    history: &mut History,
    label: String,
    path: &Path,
    shared: &SharedTypes,
) {
    let files = Arc::clone(&project.files);
    let path = path.to_owned();
    let shared = shared.clone();
    history.push_deferred(label, project.names.of(&path), move || {
        let file = files.require(&path).map_err(|error| io::Error::other(format!("{error:#}")))?;
        Schema::parse_with(&file.raw.into_source(&file.name), &shared)
    });
}

pub(super) fn against_history(
    reviewer: &Reviewer<'_>,
    paths: &[PathBuf],
    file: &Path,
    arrays: ArrayReading,
) -> Result<Vec<Reviewed>> {
    if files::is_idl_or_protocol(file) {
        return against_files(reviewer, paths, &[file.into()]);
    }
    let [file_schema] = &reviewer.registered_schemas(paths)?[..] else {
        return Err(advised("a history holds the versions of one schema", Hint::GiveOneSchema));
    };
    let name = files::display_name(file);
    let mut history = History::new();
    let source = reviewer.project.files.require(file)?.raw.into_source(&name);
    history
        .add_references(reviewer.released_ref_files.iter().flatten().flat_map(SchemaFile::exports));
    let shared = Tree::new(Vec::new(), reviewer.released_ref_files()).shared;
    history.read(&source, &shared, arrays.for_proposal(file_schema.source()))?;
    Ok(vec![check(reviewer, file_schema, &history)?])
}

fn check(reviewer: &Reviewer<'_>, file_schema: &FileSchema, history: &History) -> Result<Reviewed> {
    let (subject, policy) = reviewer.subject(file_schema);
    let mut review = reviewer.judge(&file_schema.path, &subject, history, &policy)?;
    if let Some(saved) = history.mode() {
        let used = review.policy().mode;
        let outcome = if used == saved {
            "and so is this check".into()
        } else {
            format!("but this check is under {used}")
        };
        review.note(format!(
            "When this history was saved, its subject was under {saved}, {outcome}."
        ));
    }
    reviewer.note_shared_refs(&mut review, || history.versions().last()?.1.ok());
    Ok((file_schema.path.clone(), review))
}
