//! Stored data: container files, and Kafka topics.

mod lake;
mod lookup;
mod scan;
mod topic;

pub use lookup::WriterLookup;
pub use topic::{Record, Topic};
