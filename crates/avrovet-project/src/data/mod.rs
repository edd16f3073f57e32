//! Stored data: container files, and Kafka topics.

mod lake;
mod scan;
mod topic;

pub use topic::{Record, Topic};
