//! The disk: how its files are found, named, read and replaced.

mod paths;
mod search;
mod source;
mod write;

pub(crate) use paths::{STDIN, absolute, portable_name, relative, repository_root};
pub(crate) use source::Disk;
pub use write::NewFile;
pub(crate) use write::{Rewrite, rewrite_all, write_text};
