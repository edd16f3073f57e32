//! The one schema in a file, for a job that judges nothing.

use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use anyhow::{Result, bail};
use avrovet_core::{Listing, Policy, Report, Schema, Target};

use crate::error::{Error, Hint, advised};
use crate::files::{self, FileSchema, STDIN, is_called, relative};
use crate::{Event, Project};

impl Project {
    /// The one schema in a file or folder, parsed as leniently as a registry parses what it has
    /// stored. A type that it lacks is looked for in its folder, and then in the whole project.
    ///
    /// # Errors
    /// If it cannot be read or parsed, or if there are several.
    pub fn schema(&self, path: &Path) -> Result<Schema, Error> {
        self.one_schema(path).map(|(_, schema)| schema).map_err(Error::from_chain)
    }

    /// Like [`Self::schema`], as this target parses it. The inner error is the report of why that refuses it.
    ///
    /// # Errors
    /// As for [`Self::schema`].
    pub fn schema_for(
        &self,
        path: &Path,
        target: Target,
    ) -> Result<Result<Schema, Box<Report>>, Error> {
        let (file_schema, schema) = self.one_schema(path).map_err(Error::from_chain)?;
        let mut policy = Policy::default();
        policy.target = target;
        let review = file_schema.subject(file_schema.stem()).validate(&policy)?;
        if review.is_blocked() {
            return Ok(Err(Box::new(Report::new(vec![review], &Listing::default()))));
        }
        Ok(Ok(schema.as_parsed_by(target)?))
    }

    pub(crate) fn one_schema(&self, path: &Path) -> Result<(FileSchema, Schema)> {
        let file_schema = self.only_schema_at(path)?;
        let schema = match file_schema.schema() {
            Ok(schema) => schema,
            Err(failure) => {
                let Some(wider) = self.with_types_around(&file_schema, &[]) else { bail!(failure) };
                let schema = wider.schema()?;
                self.tell(Event::Note { text: note_on_other_files(&schema), hint: None });
                return Ok((wider, schema));
            }
        };
        if let Some(wanted) = self.type_name()
            && !file_schema.is_from_idl_or_protocol()
            && !is_called(&schema, wanted)
        {
            let text = format!("{} is taken whole", file_schema.source().name());
            self.tell(Event::Note { text, hint: Some(Hint::TypeNotChosen(wanted.into())) });
        }
        Ok((file_schema, schema))
    }

    fn only_schema_at(&self, path: &Path) -> Result<FileSchema> {
        if !path.is_dir() {
            let (file, shared) = self.file(path)?;
            return file.only_schema(self.type_name(), &shared);
        }
        match &self.nonempty_tree(&[path.into()])?.file_schemas(self.type_name())?[..] {
            [(_, only)] => Ok(only.clone()),
            _ => Err(advised(
                format!("{} has several schemas", path.display()),
                Hint::ChooseType(Vec::new()),
            )),
        }
    }

    /// For a file that lacks types: the same with those of its own folder, or else of its project,
    /// if that helps. It also keeps those of `others`.
    pub(crate) fn with_types_around(
        &self,
        file_schema: &FileSchema,
        others: &[PathBuf],
    ) -> Option<FileSchema> {
        let mut unresolved = file_schema.unresolved_names();
        let project = self.config.root.as_deref().or(files::repository_root(&file_schema.path));
        let mut best = None;
        for folder in file_schema.path.parent().into_iter().chain(project) {
            if unresolved == 0 || file_schema.path.ends_with(STDIN) {
                break;
            }
            let known =
                self.searched.lock().unwrap_or_else(PoisonError::into_inner).get(folder).cloned();
            let shared = known.unwrap_or_else(|| {
                let found =
                    self.tree(&[others, &[relative(folder)]].concat()).ok().map(|tree| tree.shared);
                self.searched
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(folder.into(), found.clone());
                found
            });
            let Some(shared) = shared else { continue };
            let declared = file_schema.declared.clone().with_shared(&shared);
            let wider = FileSchema { declared, ..file_schema.clone() };
            if wider.unresolved_names() < unresolved {
                unresolved = wider.unresolved_names();
                best = Some(wider);
            }
        }
        best
    }
}

/// Says which files that were not asked for give this schema a type.
pub(crate) fn note_on_other_files(schema: &Schema) -> String {
    let others: Vec<&str> = schema.sources()[1..].iter().map(avrovet_core::Source::name).collect();
    format!("{} takes types from other files: {}", schema.source().name(), others.join(", "))
}
