//! The files of a git repository: at each commit, in its index, and in its working tree.
//!
//! It runs `git`, changes nothing, and knows nothing of Avro. A *key* is a path from the top of the
//! outermost repository.
#![warn(missing_docs)]

mod checkout;
mod error;
mod filters;
mod ignored;
mod listing;
mod log;
mod process;
mod repository;
mod revisions;
mod rewind;
mod working_tree;

pub use checkout::Stored;
pub use error::Error;
pub use ignored::{check_ignore_file, tracked_but_ignored};
pub use listing::Listing;
pub use repository::{Content, Repository};
pub use rewind::{Rewind, Undone};
pub use working_tree::WorkingTree;
