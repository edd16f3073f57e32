//! Reading a topic between offsets that are fixed at the start.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant, SystemTime};

use rdkafka::consumer::Consumer;
use rdkafka::error::{KafkaError, RDKafkaErrorCode};
use rdkafka::message::BorrowedMessage;
use rdkafka::{Message, Offset, TopicPartitionList};

use crate::client::Client;
use crate::error::Error;
use crate::headers;
use crate::topic::{Coverage, Record, Topic, Unread};

/// Progress is told once for so many records.
const PROGRESS_RECORDS: u64 = 4_096;
/// The offsets of more partitions than this are not listed.
const LISTED_PARTITIONS: usize = 12;
/// A busy topic always has some open transaction, which soon ends.
const TRANSACTION_WAIT: Duration = Duration::from_secs(5);

const OPEN_TRANSACTION: &str = "a transaction is still open at the first of them";
const DELETED: &str = "they were deleted while the topic was read";

/// By partition.
type Offsets = BTreeMap<i32, Range<i64>>;

type Result<T> = std::result::Result<T, Error>;

pub(crate) fn read(
    topic: &Topic,
    progress: &dyn Fn(u64, u64),
    take: &mut dyn FnMut(Record<'_>) -> ControlFlow<()>,
) -> Result<Coverage> {
    let client = Client::new(topic)?;
    let reader = Reader { client: &client, topic };
    let partitions = client.partitions(topic)?;
    let log_ends = Reader { client: &Client::uncommitted(topic)?, topic }.ends(&partitions)?;
    let ends = reader.stable_ends(&partitions, &log_ends)?;
    let offsets = reader.bounds(&partitions, &ends)?;
    let total = offsets.values().map(|range| range.start.abs_diff(range.end)).sum();
    let mut done = 0;
    let read = reader.between(&offsets, &mut |message| {
        done += 1;
        if done % PROGRESS_RECORDS == 0 && done < total {
            progress(done, total);
        }
        take(Record {
            partition: message.partition(),
            offset: message.offset(),
            key: message.key(),
            value: message.payload(),
            headers: &headers::of(message),
        })
    });
    progress(total, total);
    let mut unread = read?;
    for ((&partition, end), log_end) in partitions.iter().zip(ends).zip(log_ends) {
        if end < log_end {
            let offsets = in_words(partition, &(end..log_end));
            unread.push(Unread { offsets, why: OPEN_TRANSACTION });
        }
    }
    Ok(Coverage { read: coverage(topic, &offsets, unread.is_empty()), unread })
}

struct Reader<'a> {
    client: &'a Client,
    topic: &'a Topic,
}

impl Reader<'_> {
    fn failure(&self, cause: impl std::fmt::Display) -> Error {
        Error::Unreadable { topic: self.topic.name.clone(), cause: cause.to_string() }
    }

    fn list(&self, offsets: impl Iterator<Item = (i32, Offset)>) -> Result<TopicPartitionList> {
        let mut list = TopicPartitionList::new();
        for (partition, offset) in offsets {
            list.add_partition_offset(&self.topic.name, partition, offset)
                .map_err(|error| self.failure(error))?;
        }
        Ok(list)
    }

    /// For each partition, the first offset from a time on, or its beginning or end. `None` if no record is so late.
    fn offsets_at(&self, partitions: &[i32], time: Offset) -> Result<Vec<Option<i64>>> {
        let asked = self.list(partitions.iter().map(|&partition| (partition, time)))?;
        let answer = self.client.consumer.offsets_for_times(asked, self.topic.timeout);
        let answer = answer.map_err(|error| self.failure(self.client.why(&error)))?;
        let offset = |&partition: &i32| {
            let found = answer
                .find_partition(&self.topic.name, partition)
                .ok_or_else(|| self.failure("a partition is gone"))?;
            found
                .error()
                .map_err(|error| self.failure(format!("partition {partition}: {error}")))?;
            Ok(found.offset().to_raw().filter(|offset| *offset >= 0))
        };
        partitions.iter().map(offset).collect()
    }

    fn ends(&self, partitions: &[i32]) -> Result<Vec<i64>> {
        let known = |(end, partition): (Option<i64>, &i32)| {
            end.ok_or_else(|| self.failure(format!("partition {partition} has no end offset")))
        };
        self.offsets_at(partitions, Offset::End)?.into_iter().zip(partitions).map(known).collect()
    }

    /// As far towards `log_ends` as transactions have ended, after a short wait for them.
    fn stable_ends(&self, partitions: &[i32], log_ends: &[i64]) -> Result<Vec<i64>> {
        let started = Instant::now();
        loop {
            let stable = self.ends(partitions)?.into_iter().zip(log_ends);
            let ends: Vec<i64> = stable.map(|(stable, log_end)| stable.min(*log_end)).collect();
            if ends == log_ends || started.elapsed() > TRANSACTION_WAIT.min(self.topic.timeout) {
                return Ok(ends);
            }
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    fn bounds(&self, partitions: &[i32], ends: &[i64]) -> Result<Offsets> {
        let since_1970 =
            |from: SystemTime| from.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let start = match self.topic.from {
            Some(from) => {
                Offset::Offset(since_1970(from).as_millis().try_into().unwrap_or(i64::MAX))
            }
            None => Offset::Beginning,
        };
        let starts = self.offsets_at(partitions, start)?;
        let mut offsets = Offsets::new();
        for ((&partition, start), &end) in partitions.iter().zip(starts).zip(ends) {
            offsets.insert(partition, start.unwrap_or(end).min(end)..end);
        }
        match self.topic.last {
            Some(last) => self.newest(offsets, last),
            None => Ok(offsets),
        }
    }

    /// Compaction and transactions leave offsets without a record, so the records are counted from the end.
    fn newest(&self, mut offsets: Offsets, last: u64) -> Result<Offsets> {
        let last = i64::try_from(last).unwrap_or(i64::MAX);
        // For each partition, what lies before the part that has been counted, and how many records are still wanted.
        let mut open: BTreeMap<i32, (Range<i64>, i64)> = offsets
            .iter()
            .filter(|(_, range)| range.end - range.start > last)
            .map(|(&partition, range)| (partition, (range.clone(), last)))
            .collect();
        let mut reach = last.max(1);
        while !open.is_empty() {
            let window =
                |rest: &Range<i64>| rest.end.saturating_sub(reach).max(rest.start)..rest.end;
            let windows: Offsets =
                open.iter().map(|(&partition, (rest, _))| (partition, window(rest))).collect();
            let mut found: BTreeMap<i32, Vec<i64>> = BTreeMap::new();
            self.between(&windows, &mut |message| {
                found.entry(message.partition()).or_default().push(message.offset());
                ControlFlow::Continue(())
            })?;
            open.retain(|partition, (rest, wanted)| {
                let found = found.remove(partition).unwrap_or_default();
                if let Ok(spare) = usize::try_from(found.len() as i64 - *wanted) {
                    let start = found.get(spare).copied().unwrap_or(rest.end);
                    offsets.entry(*partition).and_modify(|range| range.start = start);
                    return false;
                }
                *wanted -= found.len() as i64;
                rest.end = windows[partition].start;
                !rest.is_empty()
            });
            reach = reach.saturating_mul(4);
        }
        Ok(offsets)
    }

    fn assign(&self, open: &mut Offsets) -> Result<()> {
        open.retain(|_, range| !range.is_empty());
        let starts =
            open.iter().map(|(&partition, range)| (partition, Offset::Offset(range.start)));
        self.client.consumer.assign(&self.list(starts)?).map_err(|error| self.failure(error))
    }

    /// Goes on from where each partition begins now.
    fn pass_deleted(&self, open: &mut Offsets) -> Result<Vec<Unread>> {
        let partitions: Vec<i32> = open.keys().copied().collect();
        let beginnings = self.offsets_at(&partitions, Offset::Beginning)?;
        let mut deleted = Vec::new();
        for ((&partition, rest), beginning) in open.iter_mut().zip(beginnings) {
            let gone = rest.start..beginning.unwrap_or(rest.end).min(rest.end);
            if !gone.is_empty() {
                deleted.push(Unread { offsets: in_words(partition, &gone), why: DELETED });
                rest.start = gone.end;
            }
        }
        if deleted.is_empty() {
            return Err(self.failure("a partition has lost its newest records while it was read"));
        }
        self.assign(open).map(|()| deleted)
    }

    /// Returns the offsets that were deleted before their turn came.
    fn between(
        &self,
        offsets: &Offsets,
        take: &mut dyn FnMut(&BorrowedMessage<'_>) -> ControlFlow<()>,
    ) -> Result<Vec<Unread>> {
        let consumer = &self.client.consumer;
        // What is still to be read.
        let mut open = offsets.clone();
        self.assign(&mut open)?;
        let mut deleted = Vec::new();
        let mut heard = Instant::now();
        while !open.is_empty() {
            let ended = match consumer.poll(Duration::from_millis(100)) {
                Some(Ok(message)) => {
                    let Some(rest) = open.get_mut(&message.partition()) else { continue };
                    if rest.contains(&message.offset()) && take(&message).is_break() {
                        break;
                    }
                    rest.start = rest.start.max(message.offset() + 1);
                    rest.is_empty().then_some(message.partition())
                }
                Some(Err(KafkaError::MessageConsumption(RDKafkaErrorCode::AutoOffsetReset))) => {
                    deleted.extend(self.pass_deleted(&mut open)?);
                    None
                }
                Some(Err(KafkaError::PartitionEOF(partition))) => Some(partition),
                Some(Err(error)) if !is_passing(&error) => {
                    return Err(self.failure(self.client.why(&error)));
                }
                _ if heard.elapsed() > self.topic.timeout => {
                    let why = self.client.why(&"no answer");
                    let seconds = self.topic.timeout.as_secs();
                    return Err(self.failure(format!(
                        "the brokers sent nothing for {seconds} seconds: {why}"
                    )));
                }
                _ => continue,
            };
            heard = Instant::now();
            if let Some(partition) = ended.filter(|partition| open.remove(partition).is_some()) {
                let done = self.list([(partition, Offset::Invalid)].into_iter())?;
                consumer.incremental_unassign(&done).map_err(|error| self.failure(error))?;
            }
        }
        consumer.unassign().map_err(|error| self.failure(error))?;
        Ok(deleted)
    }
}

/// librdkafka connects again by itself. The group matters to nothing that is done here.
fn is_passing(error: &KafkaError) -> bool {
    use RDKafkaErrorCode::{
        AllBrokersDown, BrokerTransportFailure, GroupAuthorizationFailed, Resolve,
    };
    matches!(
        error.rdkafka_error_code(),
        Some(AllBrokersDown | BrokerTransportFailure | GroupAuthorizationFailed | Resolve)
    )
}

fn in_words(partition: i32, offsets: &Range<i64>) -> String {
    format!("partition {partition} from offset {} to {}", offsets.start, offsets.end - 1)
}

fn coverage(topic: &Topic, offsets: &Offsets, is_whole: bool) -> String {
    let read = offsets.iter().filter(|(_, range)| !range.is_empty());
    let mut parts: Vec<String> =
        read.map(|(&partition, range)| in_words(partition, range)).collect();
    if parts.len() > LISTED_PARTITIONS {
        let more = parts.split_off(LISTED_PARTITIONS).len();
        parts.push(format!("and {more} more"));
    }
    let share = match (topic.last, topic.from) {
        _ if !is_whole => "a part of ".into(),
        (Some(last), _) => format!("the last {last} of each partition of "),
        (None, Some(_)) => "the later part of ".into(),
        (None, None) => "all of ".into(),
    };
    let parts = if parts.is_empty() { "no offsets".into() } else { parts.join(", ") };
    format!("{share}the topic `{}` ({parts})", topic.name)
}
