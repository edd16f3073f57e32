//! A folder of schemas: each file's verdict, and the changes since an older folder.

use std::collections::BTreeMap;

use avrovet_core::{
    Diff, Format, Listing, Policy, Report, Review, SharedTypes, Source, Subject, Target,
};
use serde::{Deserialize, Serialize};

use crate::problem::{Problem, ProblemAnswer, Within};
use crate::schemas::{FixAnswer, ROWS};
use crate::wording::for_folder;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FolderRequest {
    files: Vec<SchemaFile>,
    old: Option<Vec<SchemaFile>>,
    #[cfg_attr(test, ts(as = "String"))]
    target: Target,
    #[cfg_attr(test, ts(type = "Format", optional))]
    export: Option<Format>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct SchemaFile {
    /// What findings call it.
    name: String,
    /// In its folder.
    path: String,
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FolderAnswer {
    /// The report, as JSON or in the format of the export.
    text: String,
    /// Likewise the diff, if there is an old folder and both can be parsed.
    diff: Option<String>,
    diff_problem: Option<ProblemAnswer>,
    /// By the name of each file that is a registry's response, the schema inside it.
    unwrapped: BTreeMap<String, String>,
}

fn sources(files: Vec<SchemaFile>) -> BTreeMap<String, Source> {
    files.into_iter().map(|file| (file.path, Source::new(file.name, file.text))).collect()
}

fn reviews(files: &BTreeMap<String, Source>, target: Target) -> Result<Vec<Review>, Problem> {
    let shared = SharedTypes::new(files.values().cloned());
    let mut policy = Policy::default();
    policy.target = target;
    let validate = |source: &Source| {
        Subject::new(source.name(), source.clone()).with_shared(&shared).validate(&policy)
    };
    files.values().map(validate).collect::<Result<_, _>>().within("folder")
}

impl FolderRequest {
    pub(crate) fn run(self) -> Result<FolderAnswer, Problem> {
        let files = sources(self.files);
        let rows = if self.export.is_some() { usize::MAX - 1 } else { ROWS };
        let format = self.export.unwrap_or(Format::Json);
        let mut listing = Listing::default();
        listing.limit = Some(rows);
        let report = Report::new(reviews(&files, self.target)?, &listing).worded(for_folder);
        let diff = self.old.map(|old| {
            let mut diff = Diff::of_folders("old", "new");
            diff.add_files(&sources(old), &files)?;
            diff.limit(rows).worded(for_folder).render(format)
        });
        let (diff, diff_problem) = match diff.transpose().within("folder") {
            Ok(diff) => (diff, None),
            Err(problem) => (None, Some(problem.worded(for_folder))),
        };
        let unwrapped =
            files.values().filter_map(|source| Some((source.name().into(), source.unwrapped()?)));
        Ok(FolderAnswer {
            text: report.render(format),
            diff,
            diff_problem,
            unwrapped: unwrapped.collect(),
        })
    }

    pub(crate) fn fix(self) -> Result<FixAnswer, Problem> {
        FixAnswer::of(reviews(&sources(self.files), self.target)?).within("folder")
    }
}
