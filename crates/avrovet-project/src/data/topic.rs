//! A Kafka topic to read, and the scan of its keys or values.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use avrovet_core::{Framing, Place, RecordPart, Scan, Tally};
use avrovet_kafka::{Coverage, Unread};
use avrovet_registry::Access;
use avrovet_subjects::Files;

use super::lookup::WriterLookup;
use crate::disk::{self, Disk};
use crate::error::Error;
use crate::options::Event;
use crate::project::Project;

/// A topic, how to reach it, and how much of it to read. Start from [`Topic::new`].
///
/// Reading one needs this crate's feature `kafka`. It joins no group, commits no offset and never
/// creates the topic.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Topic {
    /// The topic's name.
    pub name: String,
    /// `HOST:PORT`, or several with commas between them. Otherwise `config` must name them.
    pub brokers: Option<String>,
    /// A file of librdkafka's properties, as kcat takes, for TLS and SASL.
    pub config: Option<PathBuf>,
    /// Only this many of the newest records of each partition.
    pub last: Option<u64>,
    /// Only the records from this time on.
    pub from: Option<SystemTime>,
    /// The longest that the brokers may stay silent.
    pub timeout: Duration,
    /// For a scan, the registry that has the messages' schemas.
    pub registry: Option<Access>,
    /// For a scan, the file of the schema that wrote the messages which no registry has.
    pub writer: Option<PathBuf>,
    /// For a scan, what stands before each datum.
    pub framing: Framing,
}

/// One record of a topic.
#[derive(Debug)]
#[non_exhaustive]
pub struct Record<'a> {
    /// Its partition and offset.
    pub place: Place,
    /// `None` if it has none.
    pub key: Option<&'a [u8]>,
    /// `None` for a tombstone.
    pub value: Option<&'a [u8]>,
    /// Names and values.
    pub headers: &'a [(&'a str, &'a [u8])],
}

impl<'a> Record<'a> {
    /// Its key or its value.
    pub fn part(&self, part: RecordPart) -> Option<&'a [u8]> {
        if part == RecordPart::Key { self.key } else { self.value }
    }
}

impl Topic {
    /// For all of the topic.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            brokers: None,
            config: None,
            last: None,
            from: None,
            timeout: Duration::from_secs(30),
            registry: None,
            writer: None,
            framing: Framing::Auto,
        }
    }

    /// What Confluent's serializers call the subject of its keys or its values, unless they are set otherwise.
    pub fn usual_subject(&self, part: RecordPart) -> String {
        format!("{}-{part}", self.name)
    }

    /// Hands each record to `take`, those of a partition in order, up to the end offsets that the
    /// topic has now.
    ///
    /// # Errors
    /// If the topic cannot be read to that end, or this build has no Kafka client.
    pub fn read(
        &self,
        listener: &dyn Fn(Event),
        mut take: impl FnMut(Record<'_>) -> ControlFlow<()>,
    ) -> Result<Coverage, Error> {
        avrovet_kafka::check_build(&self.name)?;
        let properties = |path: &PathBuf| {
            let file = Disk::new([path], false).require(&disk::absolute(path))?;
            Ok::<_, Error>((file.name.clone(), file.raw.into_text(&file.name)?))
        };
        let Self { name, brokers, last, from, timeout, .. } = self.clone();
        let topic = avrovet_kafka::Topic {
            name,
            brokers,
            properties: self.config.as_ref().map(properties).transpose()?,
            last,
            from,
            timeout,
        };
        let mut take = |record: avrovet_kafka::Record<'_>| {
            let avrovet_kafka::Record { partition, offset, key, value, headers } = record;
            take(Record { place: Place::Topic { partition, offset }, key, value, headers })
        };
        Ok(avrovet_kafka::read(
            &topic,
            &|done, total| listener(Event::Scanned { done, total }),
            &mut take,
        )?)
    }

    pub(super) fn scan(&self, project: &Project, scan: &Scan) -> Result<Tally, Error> {
        let part = scan.part();
        let subject = scan.subject().map_or_else(|| self.usual_subject(part), String::from);
        let lookup = self.registry.as_ref().map(|access| WriterLookup::new(access, Some(&subject)));
        let lookup = lookup.transpose()?;
        let mut messages = scan.messages().framing(self.framing);
        if let Some(path) = &self.writer {
            messages = messages.writer(&project.schema(path)?);
        }
        if let Some(lookup) = &lookup {
            messages = messages.lookup(|id| lookup.schema(id));
        } else if self.writer.is_none() {
            return Err(Error::NoWriters);
        }
        let mut ended = Ok(());
        let Coverage { read, unread } = self.read(&|event| project.tell(event), |record| {
            let added = messages.add(&record.place, record.part(part), record.headers);
            ended = lookup
                .as_ref()
                .map_or(Ok(()), WriterLookup::check)
                .and_then(|()| added.map_err(|error| error.at(record.place).into()));
            if ended.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        ended?;
        let mut tally = messages.finish();
        tally.note_coverage(if part == RecordPart::Key {
            format!("the keys of {read}")
        } else {
            read
        });
        for Unread { offsets, why } in unread {
            tally.add_unread(offsets, why);
        }
        Ok(tally)
    }
}
