//! The first-parent commits of a branch as released snapshots.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_git::{Listing, Repository, Rewind};
use avrovet_subjects::{Files, Need, Past, Stamp, Step, Unlisted, display_name};

use super::tree::{Tree, label_of};
use crate::error::{Error, Result, of_source};
use crate::request::Revisions;

pub(crate) struct Commits {
    pub(crate) tree: Tree,
    /// `None` before the first commit.
    newest: Option<String>,
    cut: Option<String>,
    /// The step to the newest, until that is taken.
    first: Option<Step>,
    /// Started when an older commit is first asked for.
    rewind: Option<Rewind>,
}

impl Commits {
    pub(crate) fn new(repository: &Arc<Repository>, revisions: &Revisions) -> Result<Self> {
        let revision = match revisions.revision.as_str() {
            Revisions::DEFAULT_BRANCH => repository
                .default_branch()
                .or_else(|| repository.index_of_hook().map(|_| "HEAD"))
                .ok_or(Error::NoBranchToCompare)?,
            named => named,
        };
        let newest = if revisions.takes_merge_base {
            repository.merge_base(revision)?
        } else {
            Some(repository.commit(revision)?)
        };
        let tree = Tree::at(repository, newest.as_deref())?;
        let first = Step {
            stamp: Stamp { label: tree.label.clone(), date: None },
            undone: None,
            unlisted: Vec::new(),
        };
        let cut = revisions.since.as_ref().map(|since| repository.commit(since)).transpose()?;
        Ok(Self { tree, newest, cut, first: Some(first), rewind: None })
    }

    /// Takes in the submodules that the newest commit or the proposal cannot list.
    pub(crate) fn note_submodules(&mut self, proposal: &Listing) {
        let released = &self.tree.listing;
        let at_release = format!("at {}", self.tree.label);
        let only_now =
            proposal.unlisted().filter(|key| released.unlisted().all(|other| other != *key));
        let unlisted = released
            .unlisted()
            .map(|key| (key, &*at_release))
            .chain(only_now.map(|key| (key, "now")));
        let unlisted = unlisted.map(|(key, when)| Unlisted {
            has_changed: !released.has_same_submodule(proposal, key),
            is_removed: !proposal.has_submodule(key) && !self.tree.path(key).exists(),
            ..self.unlisted(key, when)
        });
        let unlisted = unlisted.collect();
        if let Some(first) = &mut self.first {
            first.unlisted = unlisted;
        }
    }

    fn unlisted(&self, key: &Path, when: &str) -> Unlisted {
        let error =
            of_source(avrovet_git::Error::UnlistedSubmodule(display_name(key), when.into()));
        Unlisted { folder: self.tree.path(key), has_changed: true, is_removed: false, error }
    }

    fn undo(&mut self, is_wanted: &dyn Fn(&Path) -> bool) -> Result<Option<Step>> {
        let Some(newest) = &self.newest else { return Ok(None) };
        let rewind = match &mut self.rewind {
            Some(rewind) => rewind,
            unstarted => {
                unstarted.insert(Rewind::new(&self.tree.repository, newest, self.cut.as_deref())?)
            }
        };
        let root = self.tree.repository.root();
        let Some(undone) =
            rewind.undo(&mut self.tree.listing, &|key| is_wanted(&root.join(key)))?
        else {
            return Ok(None);
        };
        let commit = Stamp { label: label_of(&undone.commit), date: undone.date };
        let parent = undone.parent.map(|(id, date)| Stamp { label: label_of(&id), date });
        let stamp = parent.or_else(|| self.cut()).unwrap_or_default();
        self.tree.label.clone_from(&stamp.label);
        let changed: Vec<PathBuf> = undone.changed.iter().map(|key| self.tree.path(key)).collect();
        let unlisted = undone
            .unlisted
            .iter()
            .map(|key| self.unlisted(key, &format!("before {}", commit.label)))
            .collect();
        Ok(Some(Step { stamp, undone: Some((commit, changed)), unlisted }))
    }
}

impl Past for Commits {
    fn step_back(
        &mut self,
        is_wanted: &dyn Fn(&Path) -> bool,
    ) -> avrovet_subjects::Result<Option<Step>> {
        self.first
            .take()
            .map_or_else(|| self.undo(is_wanted).map_err(of_source), |first| Ok(Some(first)))
    }

    fn files(&self) -> &dyn Files {
        &self.tree
    }

    fn has_commits(&self) -> bool {
        true
    }

    fn cut(&self) -> Option<Stamp> {
        self.cut
            .as_ref()
            .map(|cut| Stamp { label: label_of(cut), date: self.tree.repository.date(cut) })
    }

    fn confirm_whole(&self, need: Need<'_>) -> avrovet_subjects::Result<()> {
        let missing = self
            .newest
            .as_ref()
            .and_then(|newest| self.tree.repository.missing_history(newest, self.cut.as_deref()));
        match (missing, need) {
            (None, _) => Ok(()),
            (Some(remedy), Need::AllVersions) => Err(of_source(Error::ShallowHistory(remedy))),
            (Some(remedy), Need::ProofOfNew(subject)) => {
                Err(of_source(Error::ShallowForNew { subject: subject.into(), remedy }))
            }
        }
    }
}
