//! What a source of history gives.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::Files;

/// Released snapshots, newest first. A source only gives files, and knows nothing of subjects.
///
/// Each file is under the path that it would have in the proposal.
pub trait Past {
    /// Goes to the newest snapshot, and on each later call to the one before. `None` if there is no
    /// other. It may pass over a snapshot that differs in no file that `is_wanted`.
    ///
    /// # Errors
    /// If the source cannot be read.
    fn step_back(&mut self, is_wanted: &dyn Fn(&Path) -> bool) -> Result<Option<Step>>;

    /// The files of the snapshot in hand.
    fn files(&self) -> &dyn Files;

    /// Whether its snapshots are commits, of which only those that change a subject are its versions.
    /// Otherwise each is a version of every subject in it.
    fn has_commits(&self) -> bool;

    /// The oldest snapshot, if the user has cut the history there.
    fn cut(&self) -> Option<Stamp> {
        None
    }

    /// # Errors
    /// If it lacks older snapshots, as a shallow clone does.
    fn confirm_whole(&self, _need: Need<'_>) -> Result<()> {
        Ok(())
    }
}

/// Why all of a history is needed.
#[derive(Clone, Copy, Debug)]
pub enum Need<'a> {
    /// Every version is to be compared or listed.
    AllVersions,
    /// This subject has shown no released version so far.
    ProofOfNew(&'a str),
}

/// The arrival at an older snapshot.
#[derive(Debug)]
pub struct Step {
    /// What it is called.
    pub stamp: Stamp,
    /// The commit that was undone, and the paths that it changed. Without it, any file may differ.
    pub undone: Option<(Stamp, Vec<PathBuf>)>,
    /// The folders whose files are not known, here or in the snapshot that was left.
    pub unlisted: Vec<Unlisted>,
}

/// What a version is called after.
#[derive(Clone, Debug, Default)]
pub struct Stamp {
    /// Such as a commit's short id.
    pub label: String,
    /// Such as `2024-03-01`.
    pub date: Option<String>,
}

/// A folder that cannot be listed, such as a submodule that is not checked out.
#[derive(Debug)]
pub struct Unlisted {
    /// Where it is.
    pub folder: PathBuf,
    /// Whether it differs between the two snapshots.
    pub has_changed: bool,
    /// Whether the newer snapshot has nothing in its place.
    pub is_removed: bool,
    /// What to tell the user if its files are needed.
    pub error: Error,
}
