//! Turns a commit's listing into that of each commit before it.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::Result;
use crate::listing::{GITLINK, Listing};
use crate::log::{Commit, Log};
use crate::repository::Repository;

/// Most walks end after a few commits. Those that go on read ever more at once, up to the second.
const COMMITS_AT_ONCE: (usize, usize) = (16, 1024);
/// What is read ahead is held whole until its turn comes.
const FILES_AT_ONCE: usize = 1024;

/// The first-parent history, newest first. Git reads no more of it than is asked for.
pub struct Rewind {
    repository: Arc<Repository>,
    log: Log,
    ahead: VecDeque<Commit>,
    at_once: usize,
}

/// What undoing a commit did.
#[derive(Debug)]
pub struct Undone {
    /// The commit's id.
    pub commit: String,
    /// The day on which it was committed, such as `2024-03-01`.
    pub date: Option<String>,
    /// The id and the day of the commit before it, unless the history ends or is cut here.
    pub parent: Option<(String, Option<String>)>,
    /// The keys that it added, changed or deleted.
    pub changed: Vec<PathBuf>,
    /// The submodules that it changed, and whose earlier files are not known.
    pub unlisted: Vec<PathBuf>,
}

impl Rewind {
    /// From the commit `newest` back to `cut`, or else to the first.
    ///
    /// # Errors
    /// If git cannot be started.
    pub fn new(repository: &Arc<Repository>, newest: &str, cut: Option<&str>) -> Result<Self> {
        let log = Log::start(&repository.git, newest, cut)?;
        Ok(Self {
            repository: Arc::clone(repository),
            log,
            ahead: VecDeque::new(),
            at_once: COMMITS_AT_ONCE.0,
        })
    }

    /// Undoes commits in `listing`, up to the next that changes a submodule or a key that `is_wanted`.
    ///
    /// # Errors
    /// If git cannot read the history.
    pub fn undo(
        &mut self,
        listing: &mut Listing,
        is_wanted: &dyn Fn(&Path) -> bool,
    ) -> Result<Option<Undone>> {
        loop {
            if self.ahead.len() < 2 {
                self.read_ahead(is_wanted)?;
            }
            let Some(commit) = self.ahead.pop_front() else { return Ok(None) };
            let mut changed = Vec::new();
            for edit in &commit.edits {
                listing.remove(&edit.key);
                changed.extend(is_wanted(&edit.key).then(|| edit.key.clone()));
            }
            for entry in commit
                .edits
                .iter()
                .filter_map(|edit| edit.before.as_ref())
                .filter(|entry| entry.mode != GITLINK)
            {
                listing.add(&self.repository, entry);
            }
            let mut unlisted = Vec::new();
            if commit.changes_submodules {
                let older = self.listing_before(&commit)?;
                changed.extend(
                    changed_in_submodules(&older, listing).into_iter().filter(|key| is_wanted(key)),
                );
                unlisted = older
                    .unlisted()
                    .filter(|key| !older.has_same_submodule(listing, key))
                    .map(Path::to_path_buf)
                    .collect();
                *listing = older;
            }
            if !changed.is_empty() || !unlisted.is_empty() {
                let parent =
                    self.ahead.front().map(|parent| (parent.id.clone(), parent.date.clone()));
                return Ok(Some(Undone {
                    commit: commit.id,
                    date: commit.date,
                    parent,
                    changed,
                    unlisted,
                }));
            }
        }
    }

    fn read_ahead(&mut self, is_wanted: &dyn Fn(&Path) -> bool) -> Result<()> {
        let mut wanted = Vec::new();
        while self.ahead.len() < self.at_once
            && (wanted.len() < FILES_AT_ONCE || self.ahead.len() < 2)
            && let Some(commit) = self.log.next_commit()?
        {
            let entries = commit.edits.iter().filter_map(|edit| edit.before.as_ref());
            let files = entries.filter(|entry| entry.mode != GITLINK && is_wanted(&entry.path));
            wanted.extend(files.map(|entry| entry.id.clone()));
            self.ahead.push_back(commit);
        }
        self.at_once = (self.at_once * 4).min(COMMITS_AT_ONCE.1);
        self.repository.read_ahead(&wanted.iter().map(String::as_str).collect::<Vec<_>>());
        Ok(())
    }

    fn listing_before(&self, commit: &Commit) -> Result<Listing> {
        let parent = self.repository.git.find(&format!("{}^", commit.id));
        parent
            .map_or_else(|| Ok(Listing::default()), |parent| Listing::of(&self.repository, &parent))
    }
}

/// Git's log does not look into submodules, so the two listings are compared.
fn changed_in_submodules(older: &Listing, newer: &Listing) -> BTreeSet<PathBuf> {
    let submodules = older.submodules.keys().chain(newer.submodules.keys());
    let keys = submodules.flat_map(|key| older.under(key).chain(newer.under(key)));
    keys.filter(|key| older.id(key) != newer.id(key)).cloned().collect()
}

impl std::fmt::Debug for Rewind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Rewind").finish_non_exhaustive()
    }
}
