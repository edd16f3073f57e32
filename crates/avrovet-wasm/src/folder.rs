//! A dropped folder as a project: checked against an older folder or its own versions, or else validated.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_core::{Format, Mode, Policy, Target};
use avrovet_subjects::{
    Baselines, ConfigFile, Folders, Job, Outcome, Request, Result, Run, Scope, Search, Settings,
    Snapshot,
};
use serde::{Deserialize, Serialize};

use crate::answers::{FixAnswer, Listed, Override, ROWS, listing};
use crate::sources::{DroppedFolders, FolderFile};
use crate::wording::for_folder;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FolderRequest {
    files: Vec<FolderFile>,
    old: Option<Vec<FolderFile>>,
    #[cfg_attr(test, ts(as = "String"))]
    mode: Override<Mode>,
    #[cfg_attr(test, ts(as = "String"))]
    target: Override<Target>,
    #[cfg_attr(test, ts(type = "Format", optional))]
    export: Option<Format>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) enum FolderAnswer {
    /// The names of the files that the page must read before it asks again.
    Wanted(Vec<String>),
    Judged(JudgedFolder),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct JudgedFolder {
    report: Listed,
    /// For a check, its changes as one diff, in the same format.
    diff: Option<String>,
    /// The subjects that the diff lacks.
    not_compared: Vec<String>,
    /// The schema files that a `.gitignore` names.
    ignored: Vec<String>,
}

impl FolderRequest {
    pub(crate) fn run(self) -> Result<FolderAnswer> {
        let export = self.export;
        let (folders, outcome) = self.outcome();
        let wanted = folders.wanted();
        if !wanted.is_empty() {
            return Ok(FolderAnswer::Wanted(wanted));
        }
        let outcome = outcome?;
        let is_check = outcome.reviewed.iter().any(|(_, review)| review.status().is_some());
        let (diff, not_compared) = outcome.diff("the old folder", "the folder")?;
        let diff = diff.limit(if export.is_some() { usize::MAX - 1 } else { ROWS });
        let diff = diff.worded(for_folder).render(export.unwrap_or(Format::Json))?;
        Ok(FolderAnswer::Judged(JudgedFolder {
            report: Listed::new(&outcome.report(&listing(ROWS, export)).worded(for_folder), export),
            diff: is_check.then_some(diff),
            not_compared: if is_check { not_compared } else { Vec::new() },
            ignored: folders.ignored(),
        }))
    }

    pub(crate) fn fix(self) -> Result<FixAnswer> {
        Ok(FixAnswer::of(self.outcome().1?))
    }

    fn outcome(self) -> (Arc<DroppedFolders>, Result<Outcome>) {
        let mut request = Request::default();
        request.policy.mode = self.mode.0;
        request.policy.target = self.target.0;
        let has_old = self.old.is_some();
        let folders = Arc::new(DroppedFolders::new(self.files, self.old.unwrap_or_default()));
        let outcome = judge(&folders, has_old, request);
        (folders, outcome)
    }
}

fn judge(folders: &Arc<DroppedFolders>, has_old: bool, mut request: Request) -> Result<Outcome> {
    let proposal = PathBuf::from(DroppedFolders::PROPOSAL);
    let mut search = Search::default();
    search.paths = vec![proposal.clone()];
    let settings = Settings::new(folders.clone(), &ConfigFile::Nearest, &proposal)?;
    let snapshot = Snapshot::find(Scope::new(folders.clone(), settings.into(), search)?)?;
    snapshot.expect_schema()?;
    if has_old {
        let released = vec![Path::new(DroppedFolders::RELEASED).into()];
        let mut past = Folders::new(folders.clone(), proposal, released);
        return Run::new(&snapshot, &Job::Check, &request)?.against_snapshots(&mut past);
    }
    if snapshot.has_versions() {
        return Run::new(&snapshot, &Job::Check, &request)?.against_lower_versions();
    }
    request.policy.fail_on = Some(Policy::default().fail_on);
    request.baselines = Baselines::None;
    Run::new(&snapshot, &Job::Validate, &request)?.alone()
}
