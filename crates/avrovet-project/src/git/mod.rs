//! Git as a source: of the proposal's files, and of the snapshots that were released.

mod commits;
mod proposal;
mod tree;

pub(crate) use commits::Commits;
pub(crate) use proposal::Checkout;
pub(crate) use tree::{Mixed, Tree, repository_around};
