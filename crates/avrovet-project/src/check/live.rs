//! Released versions, and the mode, from a registry.

use std::path::PathBuf;

use anyhow::Result;
use avrovet_registry::{Access, CheckOptions, Proposal, Registry};

use super::reviewer::{Reviewed, Reviewer};
use crate::Event;

pub(super) fn against_registry(
    reviewer: &Reviewer<'_>,
    paths: &[PathBuf],
    access: &Access,
    options: &CheckOptions,
) -> Result<Vec<Reviewed>> {
    let file_schemas = reviewer.registered_schemas(paths)?;
    let mut proposals = Vec::new();
    for file_schema in &file_schemas {
        let (subject, policy) = reviewer.subject(file_schema);
        proposals.push(Proposal::new(subject, policy, reviewer.overrides.mode));
    }
    let progress = |done| reviewer.project.tell(Event::Progress { done, total: proposals.len() });
    let reviews = Registry::new(access)?.check(&proposals, options, &progress)?;
    Ok(file_schemas.into_iter().map(|file_schema| file_schema.path).zip(reviews).collect())
}
