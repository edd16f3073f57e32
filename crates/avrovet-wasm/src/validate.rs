//! One text on its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use avrovet_core::{Review, Source, Target};
use avrovet_subjects::{Job, Outcome, Run};
use serde::{Deserialize, Serialize};

use crate::answers::{FixAnswer, Listed, ROWS, Readers, listing};
use crate::problem::{Problem, Within};
use crate::sources::Editors;
use crate::wording::with_references;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ValidateRequest {
    schema: String,
    references: String,
    #[cfg_attr(test, ts(as = "String"))]
    target: Target,
    #[cfg_attr(test, ts(as = "String"))]
    readers: Readers,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ValidateAnswer {
    report: Listed,
    /// By subject.
    canonical: BTreeMap<String, String>,
}

impl ValidateRequest {
    fn outcome(&self) -> avrovet_subjects::Result<Outcome> {
        let mut editors = Editors::new(&self.references, "");
        let path = editors.add(Source::new("schema", &self.schema));
        let mut request = editors.request();
        request.policy.target = Some(self.target);
        request.policy.readers = Some(self.readers.0.clone());
        Run::new(&Arc::new(editors).snapshot(&path, None)?, &Job::Validate, &request)?.alone()
    }

    pub(crate) fn run(self) -> Result<ValidateAnswer, Problem> {
        let report = self.outcome().within("schema")?.report(&listing(ROWS, None));
        let canonical = report.reviews().iter().map(Review::subject).filter_map(|subject| {
            let schema =
                subject.schema().and_then(|schema| schema.as_parsed_by(self.target)).ok()?;
            Some((subject.name().into(), schema.canonical_form()))
        });
        Ok(ValidateAnswer {
            canonical: canonical.collect(),
            report: Listed::new(&report.worded(with_references), None),
        })
    }

    pub(crate) fn fix(self) -> Result<FixAnswer, Problem> {
        Ok(FixAnswer::of(self.outcome().within("schema")?))
    }
}
