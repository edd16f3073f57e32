//! What a check is asked to do.

use std::path::PathBuf;

use avrovet_core::{ArrayReading, Listing, Policy, Tally};
use avrovet_registry::{Access, CheckOptions};
use avrovet_subjects::PolicyOverrides;

use crate::data::Topic;

/// What to check, and against what. Start from [`CheckRequest::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckRequest {
    /// The proposal: files or folders. `-` is standard input.
    pub paths: Vec<PathBuf>,
    /// Where the released versions are.
    pub released: Released,
    /// Files or folders with the released copies of shared types, which released files then use in
    /// place of the project's refs.
    pub released_refs: Vec<PathBuf>,
    /// The name of the one subject, in place of the name that the settings or its file give it.
    pub subject: Option<String>,
    /// Choices that win over the settings.
    pub policy: PolicyOverrides,
    /// Consumers of the one subject beside those of the settings, each a name and the file of its schema.
    pub consumers: Vec<(String, PathBuf)>,
    /// A file of known breaks, which do not block, in place of the one that the settings name.
    pub baseline: Option<PathBuf>,
    /// What the report lists.
    pub listing: Listing,
    /// Stored records to read through the proposal, which must be one schema. Without released
    /// versions, their writers are its history.
    pub data: Option<Data>,
    /// Whether the report may show values from that data.
    pub shows_values: bool,
}

/// Where the released versions of a proposal are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Released {
    /// Nowhere: each schema is validated on its own.
    Nothing,
    /// Oldest first, each one schema. Or folders, whose files are paired by their relative paths.
    Files(Vec<PathBuf>),
    /// All versions in one file, and how to read an array in it.
    History(PathBuf, ArrayReading),
    /// In the git repository that holds the proposal.
    Git(Revisions),
    /// In the files that the settings make the lower versions of the same subject.
    VersionedFiles,
    /// In a schema registry.
    Registry(Box<Access>, CheckOptions),
}

/// Stored records to read through a proposal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Data {
    /// Container files, and folders of them. `-` is standard input.
    Files(Vec<PathBuf>),
    /// The values in a Kafka topic.
    Topic(Box<Topic>),
    /// What other processes have counted with the request's [scan](crate::Project::scan).
    Counted(Box<Tally>),
}

/// Which commits are released, and what is proposed. Start from [`Revisions::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Revisions {
    /// The released branch, tag or commit.
    pub revision: String,
    /// Whether the newest release is the merge base of `revision` and HEAD, rather than `revision` itself.
    pub takes_merge_base: bool,
    /// Versions that were replaced before this revision are left out.
    pub since: Option<String>,
    /// Where the proposal's files and settings are.
    pub proposed: Proposed,
}

/// Which of a repository's files are the proposal.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Proposed {
    /// Those on the disk.
    WorkingTree,
    /// Those that are staged.
    Index,
    /// Those that are staged while git runs this program as a hook of a commit, and else those on the disk.
    IndexInHook,
}

impl Revisions {
    /// In place of a revision: the branch that the repository is released from, such as `origin/main`.
    /// Git allows no such name.
    pub const DEFAULT_BRANCH: &str = "(default branch)";

    /// The working tree against the merge base of `revision` and HEAD, with all of its history.
    pub fn new(revision: impl Into<String>) -> Self {
        Self {
            revision: revision.into(),
            takes_merge_base: true,
            since: None,
            proposed: Proposed::WorkingTree,
        }
    }
}

impl CheckRequest {
    /// With the policy of the settings, and the default listing.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>, released: Released) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            released,
            released_refs: Vec::new(),
            subject: None,
            consumers: Vec::new(),
            baseline: None,
            policy: PolicyOverrides::default(),
            listing: Listing::default(),
            data: None,
            shows_values: false,
        }
    }

    /// Asks only whether the schemas are valid, which does not depend on how strict the settings are.
    pub fn validation(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let mut request = Self::new(paths, Released::Nothing);
        request.policy.fail_on = Some(Policy::default().fail_on);
        request
    }

    /// The paths as the user has written them, which is how their files are named.
    pub(crate) fn given(&self) -> impl Iterator<Item = &PathBuf> {
        let (proposal, released) = match &self.released {
            Released::Files(paths) => (&self.paths[..], &paths[..]),
            Released::History(path, _) => (&self.paths[..], std::slice::from_ref(path)),
            // All of the repository is read, and named in one way.
            Released::Git(_) => (&[][..], &[][..]),
            Released::Nothing | Released::VersionedFiles | Released::Registry(..) => {
                (&self.paths[..], &[][..])
            }
        };
        proposal.iter().chain(released).chain(&self.released_refs).chain(&self.baseline)
    }
}

/// What to do if the released versions are to be versioned files, and no file is one.
#[derive(Clone, Copy)]
pub(crate) enum Unversioned {
    Refuse,
    Validate,
}

impl Unversioned {
    /// Stored data can do without released versions, since its writers stand in for them.
    pub(crate) fn of(request: &CheckRequest) -> Self {
        if request.data.is_some() { Self::Validate } else { Self::Refuse }
    }
}
