//! Reading a topic between offsets that are fixed at the start.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant, SystemTime};

use rdkafka::consumer::Consumer;
use rdkafka::error::{KafkaError, RDKafkaErrorCode};
use rdkafka::message::{BorrowedMessage, Headers};
use rdkafka::{Message, Offset, TopicPartitionList};

use crate::client::Client;
use crate::error::Error;
use crate::topic::{Record, Topic};

/// Progress is told once for so many records.
const PROGRESS_RECORDS: u64 = 4_096;
/// The offsets of more partitions than this are not listed.
const LISTED_PARTITIONS: usize = 12;

/// By partition.
type Offsets = BTreeMap<i32, Range<i64>>;

type Result<T> = std::result::Result<T, Error>;

pub(crate) fn read(
    topic: &Topic,
    progress: &dyn Fn(u64, u64),
    take: &mut dyn FnMut(Record<'_>) -> ControlFlow<()>,
) -> Result<String> {
    let client = Client::new(topic)?;
    let reader = Reader { client: &client, topic };
    let partitions = client.partitions(topic)?;
    let offsets = reader.bounds(&partitions)?;
    let total = offsets.values().map(|range| range.start.abs_diff(range.end)).sum();
    let mut done = 0;
    let read = reader.between(&offsets, &mut |message| {
        done += 1;
        if done % PROGRESS_RECORDS == 0 && done < total {
            progress(done, total);
        }
        let headers = message.headers().into_iter().flat_map(Headers::iter);
        let headers: Vec<_> =
            headers.filter_map(|header| Some((header.key, header.value?))).collect();
        take(Record {
            partition: message.partition(),
            offset: message.offset(),
            value: message.payload(),
            headers: &headers,
        })
    });
    progress(total, total);
    read?;
    Ok(coverage(topic, &offsets))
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

    /// The end is the last stable offset, so an open transaction is not waited for.
    fn bounds(&self, partitions: &[i32]) -> Result<Offsets> {
        let since_1970 =
            |from: SystemTime| from.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let start = match self.topic.from {
            Some(from) => {
                Offset::Offset(since_1970(from).as_millis().try_into().unwrap_or(i64::MAX))
            }
            None => Offset::Beginning,
        };
        let ends = self.offsets_at(partitions, Offset::End)?;
        let starts = self.offsets_at(partitions, start)?;
        let mut offsets = Offsets::new();
        for ((&partition, start), end) in partitions.iter().zip(starts).zip(ends) {
            let end = end
                .ok_or_else(|| self.failure(format!("partition {partition} has no end offset")))?;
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

    fn between(
        &self,
        offsets: &Offsets,
        take: &mut dyn FnMut(&BorrowedMessage<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        let consumer = &self.client.consumer;
        let mut open = offsets.clone();
        open.retain(|_, range| !range.is_empty());
        let starts =
            open.iter().map(|(&partition, range)| (partition, Offset::Offset(range.start)));
        consumer.assign(&self.list(starts)?).map_err(|error| self.failure(error))?;
        let mut heard = Instant::now();
        while !open.is_empty() {
            let ended = match consumer.poll(Duration::from_millis(100)) {
                Some(Ok(message)) => {
                    let Some(range) = open.get(&message.partition()) else { continue };
                    if range.contains(&message.offset()) && take(&message).is_break() {
                        break;
                    }
                    (message.offset() + 1 >= range.end).then_some(message.partition())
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
        consumer.unassign().map_err(|error| self.failure(error))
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

fn coverage(topic: &Topic, offsets: &Offsets) -> String {
    let read = offsets.iter().filter(|(_, range)| !range.is_empty());
    let mut parts: Vec<String> = read
        .map(|(partition, range)| {
            format!("partition {partition} from offset {} to {}", range.start, range.end - 1)
        })
        .collect();
    if parts.len() > LISTED_PARTITIONS {
        let more = parts.split_off(LISTED_PARTITIONS).len();
        parts.push(format!("and {more} more"));
    }
    let share = match (topic.last, topic.from) {
        (Some(last), _) => format!("the last {last} of each partition of "),
        (None, Some(_)) => "the later part of ".into(),
        (None, None) => "all of ".into(),
    };
    let parts = if parts.is_empty() { "no offsets".into() } else { parts.join(", ") };
    format!("{share}the topic `{}` ({parts})", topic.name)
}
