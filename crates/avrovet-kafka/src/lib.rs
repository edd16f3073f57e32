//! Reads a Kafka topic between offsets that are fixed at the start.
//!
//! It joins no group, commits no offset, never creates the topic, and knows nothing of Avro. Reading
//! needs the feature `client`.
#![warn(missing_docs)]

#[cfg(feature = "client")]
mod client;
mod error;
#[cfg(feature = "client")]
mod headers;
#[cfg(feature = "client")]
mod properties;
#[cfg(feature = "client")]
mod reader;
mod topic;
#[cfg(feature = "client")]
mod troubles;

use std::ops::ControlFlow;

pub use error::Error;
pub use topic::{Coverage, Record, Topic, Unread};

/// # Errors
/// If this build has no Kafka client, and so cannot read the topic of this name.
pub fn check_build(topic: &str) -> Result<(), Error> {
    if cfg!(feature = "client") { Ok(()) } else { Err(Error::NoClient(topic.into())) }
}

/// Hands each record to `take`, those of a partition in order, up to the end offsets that the topic
/// has now. `progress` is told how many of how many are done.
///
/// # Errors
/// If the topic cannot be read to that end.
#[cfg_attr(not(feature = "client"), expect(unused_variables))]
pub fn read(
    topic: &Topic,
    progress: &dyn Fn(u64, u64),
    take: &mut dyn FnMut(Record<'_>) -> ControlFlow<()>,
) -> Result<Coverage, Error> {
    #[cfg(feature = "client")]
    return reader::read(topic, progress, take);
    #[cfg(not(feature = "client"))]
    Err(Error::NoClient(topic.name.clone()))
}
