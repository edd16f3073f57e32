//! The subject that stored data belongs to.

use avrovet_core::{ErrorKind, Review, Scan, Schema, SubjectStatus};

use super::outcome::Outcome;
use crate::error::{Error, Result};

impl Outcome {
    /// The review of its one subject. Of several, it is the one with the type of the first of these
    /// `writers` that any has. They are not asked for unless there are several.
    ///
    /// # Errors
    /// If that does not settle it.
    pub fn subject_of_data(
        &mut self,
        writers: impl IntoIterator<Item = Schema>,
    ) -> Result<&mut Review> {
        let reviews = self.reviewed.iter_mut().map(|(_, review)| review);
        let mut subjects: Vec<&mut Review> = reviews
            .filter(|review| review.status() != Some(SubjectStatus::Removed))
            .filter(|review| !review.subject().declared().is_messages())
            .collect();
        if subjects.len() == 1 {
            return Ok(subjects.remove(0));
        }
        let names: Vec<Vec<String>> =
            subjects.iter().map(|review| review.subject().declared().own_names()).collect();
        let owners_of = |writer: Schema| {
            let written = writer.name()?;
            let with = |is_same: &dyn Fn(&str) -> bool| {
                let is_owner = |&position: &usize| names[position].iter().any(|name| is_same(name));
                Some((0..names.len()).filter(is_owner).collect::<Vec<_>>())
                    .filter(|all| !all.is_empty())
            };
            // The proposal may move it to another namespace.
            with(&|name| name == written)
                .or_else(|| with(&|name| name.rsplit('.').next() == written.rsplit('.').next()))
        };
        match writers.into_iter().find_map(owners_of).as_deref() {
            Some(&[only]) => Ok(subjects.swap_remove(only)),
            _ => Err(Error::DataForSeveral(subjects.len())),
        }
    }
}

/// `None` if the proposal cannot be parsed, which the review then says.
///
/// # Errors
/// At a limit.
pub fn scan_of(review: &mut Review) -> Result<Option<Scan>> {
    match review.scan() {
        Ok(scan) => Ok(Some(scan)),
        Err(error) if error.kind() == ErrorKind::Schema && review.is_blocked() => {
            review.note("The data was not read, since the proposal cannot be parsed.");
            Ok(None)
        }
        Err(error) => Err(error.into()),
    }
}
