//! Why git could not answer, and what to run about it.

use std::path::PathBuf;

/// Why a repository, a revision or a file could not be read. A `remedy` names the command to run.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum Error {
    #[error("cannot run `git`; is it installed? {0}")]
    NotRun(std::io::Error),
    #[error("git: {0}")]
    Refused(String),
    #[error("git stopped: {0}")]
    Io(#[from] std::io::Error),
    #[error("{} is in no git repository that can be read: {cause}", folder.display())]
    NoRepository { folder: PathBuf, cause: Box<Self> },
    #[error("git knows no revision `{revision}` here; {remedy}")]
    NoRevision { revision: String, remedy: String },
    #[error(
        "this shallow clone lacks the commit that `{revision}` and HEAD have in common; {remedy}"
    )]
    ShallowMergeBase { revision: String, remedy: String },
    #[error(
        "`{0}` and HEAD have no commit in common; name the branch that this one is released from"
    )]
    NoMergeBase(String),
    #[error("git lacks the content of {0}; run `git fetch --refetch`")]
    NoObject(String),
    #[error(
        "{0} is only a pointer to a file in Git LFS; run `git lfs install`, and unset GIT_LFS_SKIP_SMUDGE"
    )]
    LfsPointer(String),
    #[error(
        "{file} is no schema as git stores it, and the filter `{filter}` was not undone; set up that filter here, and commit the `.gitattributes` that names it"
    )]
    FilterNotUndone { file: String, filter: String },
    #[error(
        "{file} was stored through the filter `{then}`, but git would now read it through `{now}`"
    )]
    FilterChanged { file: String, then: String, now: String },
    #[error("cannot read {file} through the filter `{filter}`: {cause}")]
    FilterFailed { file: String, filter: String, cause: Box<Self> },
    #[error("{} is a link that leads to no file", .0.display())]
    EndlessLink(PathBuf),
    #[error("at {label}, {} is a link that leaves the repository, so git has no released text for it", key.display())]
    LinkLeaves { label: String, key: PathBuf },
    #[error(
        "git cannot list the submodule {0} {1}, so its schemas cannot be checked; run `git submodule update --init --recursive`, then `git fetch` in {0} (with `--unshallow` if it is shallow), or `exclude` it in avrovet.toml"
    )]
    UnlistedSubmodule(String, String),
    #[error("{} has a conflict in git's index; resolve it, and stage the result", .0.display())]
    Conflict(PathBuf),
    #[error("{} is a pipe or a device, which may never end; remove it, or make it an ordinary file", .0.display())]
    EndlessIgnoreFile(PathBuf),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
