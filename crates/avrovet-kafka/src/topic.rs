//! What to read, and what is read.

use std::time::{Duration, SystemTime};

/// A topic, how to reach it, and how much of it to read. It has no `Debug`, since it may hold a password.
pub struct Topic {
    /// The topic's name.
    pub name: String,
    /// `HOST:PORT`, or several with commas between them. Otherwise the properties must name them.
    pub brokers: Option<String>,
    /// The name and the text of a file of librdkafka's properties, as kcat takes.
    pub properties: Option<(String, String)>,
    /// Only this many of the newest records of each partition.
    pub last: Option<u64>,
    /// Only the records from this time on.
    pub from: Option<SystemTime>,
    /// The longest that the brokers may stay silent.
    pub timeout: Duration,
}

/// One committed record, without its key.
#[derive(Debug)]
pub struct Record<'a> {
    /// The partition that it is in.
    pub partition: i32,
    /// Its offset there.
    pub offset: i64,
    /// `None` for a tombstone.
    pub value: Option<&'a [u8]>,
    /// Names and values.
    pub headers: &'a [(&'a str, &'a [u8])],
}
