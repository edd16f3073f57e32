//! What the tab has, as sources of files. They pair, skip and judge nothing.

mod dropped;
mod editors;

pub(crate) use dropped::{DroppedFolders, FolderFile};
pub(crate) use editors::{Editors, offered_types};

#[cfg(test)]
pub(crate) use dropped::Content;
