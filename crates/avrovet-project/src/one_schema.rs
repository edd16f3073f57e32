//! The one schema in a file, for a job that judges nothing.

use std::path::Path;

use avrovet_core::{Listing, Policy, Report, Schema, Target};
use avrovet_subjects::{Hint, Member};

use crate::error::{Error, Result};
use crate::options::Event;
use crate::project::Project;

impl Project {
    /// The one schema in a file or folder, parsed as leniently as a registry parses what it has
    /// stored. A type that it lacks is looked for in its folder, and then in the whole project.
    ///
    /// # Errors
    /// If it cannot be read or parsed, or if there are several.
    pub fn schema(&self, path: &Path) -> std::result::Result<Schema, Error> {
        self.one_schema(path).map(|(_, schema)| schema)
    }

    /// Like [`Self::schema`], as this target parses it. The inner error is the report of why that refuses it.
    ///
    /// # Errors
    /// As for [`Self::schema`].
    pub fn schema_for(
        &self,
        path: &Path,
        target: Target,
    ) -> std::result::Result<std::result::Result<Schema, Box<Report>>, Error> {
        let (member, schema) = self.one_schema(path)?;
        let mut policy = Policy::default();
        policy.target = target;
        let review = member.subject().validate(&policy)?;
        if review.is_blocked() {
            return Ok(Err(Box::new(Report::new(vec![review], &Listing::default()))));
        }
        Ok(Ok(schema.as_parsed_by(target)?))
    }

    pub(crate) fn one_schema(&self, path: &Path) -> Result<(Member, Schema)> {
        let given = path.to_path_buf();
        let view = self.view([&given]);
        let snapshot = view.snapshot_with_types_around(&[view.disk.absolute(path)])?;
        let member = snapshot.only_schema()?;
        let schema = member.declared().schema()?;
        if let Some(note) = snapshot.note_on_neighbours(|| Some(schema.clone())) {
            self.note(note);
        }
        let is_called = |wanted: &str| {
            schema.name().is_some_and(|own| own == wanted || own.rsplit('.').next() == Some(wanted))
        };
        if let Some(wanted) = self.options.type_name.as_ref().filter(|wanted| !is_called(wanted)) {
            let text = format!("{} is taken whole", schema.source().name());
            self.tell(Event::Note { text, hint: Some(Hint::TypeNotChosen(wanted.clone())) });
        }
        Ok((member, schema))
    }
}
