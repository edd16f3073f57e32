//! A Kafka topic to read, and the scan of its values.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use avrovet_core::{Framing, Place, Scan, Tally};
use avrovet_registry::{Access, Registry};
use avrovet_subjects::Files;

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

/// One committed record of a topic, without its key.
#[derive(Debug)]
#[non_exhaustive]
pub struct Record<'a> {
    /// Its partition and offset.
    pub place: Place,
    /// `None` for a tombstone.
    pub value: Option<&'a [u8]>,
    /// Names and values.
    pub headers: &'a [(&'a str, &'a [u8])],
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

    /// Hands each record to `take`, those of a partition in order, up to the end offsets that the
    /// topic has now. Returns what was covered, in words.
    ///
    /// # Errors
    /// If the topic cannot be read to that end, or this build has no Kafka client.
    pub fn read(
        &self,
        listener: &dyn Fn(Event),
        mut take: impl FnMut(Record<'_>) -> ControlFlow<()>,
    ) -> Result<String, Error> {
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
        let mut take =
            |avrovet_kafka::Record { partition, offset, value, headers }: avrovet_kafka::Record<
                '_,
            >| {
                take(Record { place: Place::Topic { partition, offset }, value, headers })
            };
        Ok(avrovet_kafka::read(
            &topic,
            &|done, total| listener(Event::Scanned { done, total }),
            &mut take,
        )?)
    }

    /// `subject` selects the context in which ids are looked up.
    pub(super) fn scan(
        &self,
        project: &Project,
        scan: &Scan,
        subject: &str,
    ) -> Result<Tally, Error> {
        let registry = self.registry.as_ref().map(Registry::new).transpose()?;
        let failure: RefCell<Option<Error>> = RefCell::new(None);
        let mut messages = scan.messages().framing(self.framing);
        if let Some(path) = &self.writer {
            messages = messages.writer(&project.schema(path)?);
        }
        if let Some(registry) = &registry {
            let context = Some(subject).filter(|subject| subject.starts_with(":."));
            let failure = &failure;
            messages = messages.lookup(move |id| {
                registry.schema_by_id(id, context).map_err(|error| {
                    let problem = format!("the schema with id {id}: {error}");
                    if !error.is_about_one_schema() {
                        failure.replace(Some(error.into()));
                    }
                    problem
                })
            });
        } else if self.writer.is_none() {
            return Err(Error::NoWriters);
        }
        let covered = self.read(&|event| project.tell(event), |record| {
            if let Err(error) = messages.add(&record.place, record.value, record.headers) {
                failure.replace(Some(error.at(record.place).into()));
            }
            if failure.borrow().is_some() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        let mut tally = messages.finish();
        tally.note_coverage(covered);
        failure.into_inner().map_or(Ok(tally), Err)
    }
}
