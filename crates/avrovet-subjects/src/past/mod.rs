//! Subjects over time: each is followed back through the snapshots that a source gives.

mod folders;
mod lineage;
mod source;
mod timeline;
mod type_index;
mod walk;

pub use folders::Folders;
pub(crate) use lineage::{Lineage, Reach, Turn, Version};
pub use source::{Need, Past, Stamp, Step, Unlisted};
pub(crate) use timeline::Timeline;
pub(crate) use walk::Walk;
