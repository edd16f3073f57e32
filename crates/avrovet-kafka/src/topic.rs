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

/// One record, which is committed unless the properties set `isolation.level`.
#[derive(Debug)]
pub struct Record<'a> {
    /// The partition that it is in.
    pub partition: i32,
    /// Its offset there.
    pub offset: i64,
    /// `None` if it has none.
    pub key: Option<&'a [u8]>,
    /// `None` for a tombstone.
    pub value: Option<&'a [u8]>,
    /// Names and values.
    pub headers: &'a [(&'a str, &'a [u8])],
}

/// What became of the offsets that were asked for.
#[derive(Debug)]
pub struct Coverage {
    /// In words, such as "all of the topic `orders` (partition 0 from offset 0 to 99)".
    pub read: String,
    /// Those that may hold records, and were not read.
    pub unread: Vec<Unread>,
}

/// Some offsets of one partition that were not read.
#[derive(Debug)]
pub struct Unread {
    /// In words, such as "partition 0 from offset 1 to 101".
    pub offsets: String,
    /// What kept them from being read.
    pub why: &'static str,
}
