//! A consumer that can only read, and that says why when it cannot.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rdkafka::config::RDKafkaLogLevel;
use rdkafka::consumer::{BaseConsumer, Consumer, ConsumerContext};
use rdkafka::error::{KafkaError, RDKafkaErrorCode};
use rdkafka::{ClientConfig, ClientContext};

use crate::error::Error;
use crate::properties;
use crate::topic::Topic;

/// The longest wait for a first answer, where no connection is refused outright.
const FIRST_ANSWER: Duration = Duration::from_secs(8);

/// A properties file may change these.
const DEFAULTS: [(&str, &str); 6] = [
    ("client.id", "avrovet"),
    // librdkafka wants a name before it takes an assignment. The group is never joined.
    ("group.id", "avrovet"),
    ("queued.max.messages.kbytes", "16384"),
    ("fetch.max.bytes", "8388608"),
    ("fetch.queue.backoff.ms", "5"),
    ("fetch.wait.max.ms", "50"),
];

/// It may not change these.
const FIXED: [(&str, &str); 8] = [
    ("enable.auto.commit", "false"),
    ("enable.auto.offset.store", "false"),
    ("allow.auto.create.topics", "false"),
    ("isolation.level", "read_committed"),
    ("enable.partition.eof", "true"),
    ("auto.offset.reset", "earliest"),
    ("check.crcs", "true"),
    ("enable.metrics.push", "false"),
];

pub(crate) struct Client {
    pub(crate) consumer: BaseConsumer<Troubles>,
    brokers: String,
    secrets: Vec<String>,
}

/// librdkafka tells why a connection failed only here, and not to the call that waited for it.
#[derive(Default)]
pub(crate) struct Troubles(Mutex<Option<String>>);

impl ClientContext for Troubles {
    fn log(&self, _: RDKafkaLogLevel, _: &str, _: &str) {}

    fn error(&self, error: KafkaError, reason: &str) {
        use RDKafkaErrorCode::{AllBrokersDown, GroupAuthorizationFailed, PartitionEOF};
        if !matches!(
            error.rdkafka_error_code(),
            Some(AllBrokersDown | GroupAuthorizationFailed | PartitionEOF)
        ) {
            *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(reason.into());
        }
    }
}

impl ConsumerContext for Troubles {}

impl Client {
    pub(crate) fn new(topic: &Topic) -> Result<Self, Error> {
        let mut config = ClientConfig::new();
        for (key, value) in DEFAULTS {
            config.set(key, value);
        }
        let mut secrets = Vec::new();
        let name = topic.properties.as_ref().map_or("", |(name, _)| name);
        if let Some((_, text)) = &topic.properties {
            for (key, value) in properties::parse(name, text)? {
                if ["password", "secret", "key.pem", "username"]
                    .iter()
                    .any(|word| key.contains(word))
                {
                    secrets.push(value.clone());
                }
                // Of two names for one setting, either could win.
                config.set(key.replace("metadata.broker.list", "bootstrap.servers"), value);
            }
        }
        for (key, value) in FIXED {
            config.set(key, value);
        }
        if let Some(brokers) = &topic.brokers {
            config.set("bootstrap.servers", brokers);
        }
        let Some(brokers) = config.get("bootstrap.servers").map(String::from) else {
            return Err(Error::NoBrokers);
        };
        secrets.retain(|secret| !secret.is_empty());
        let consumer = config.create_with_context(Troubles::default()).map_err(|error| {
            let problem = match error {
                KafkaError::ClientConfig(_, problem, ..) | KafkaError::ClientCreation(problem) => {
                    problem
                }
                other => other.to_string(),
            };
            Error::Settings { file: name.into(), problem: redacted(&problem, &secrets) }
        })?;
        Ok(Self { consumer, brokers, secrets })
    }

    /// The topic's partitions. The waits start short, so that a refused connection is told at once.
    pub(crate) fn partitions(&self, topic: &Topic) -> Result<Vec<i32>, Error> {
        let started = Instant::now();
        let mut wait = Duration::from_millis(500);
        let metadata = loop {
            let error = match self.consumer.fetch_metadata(Some(&topic.name), wait) {
                Ok(metadata) => break metadata,
                Err(error) => error,
            };
            let mut is_hopeless = started.elapsed() + wait > FIRST_ANSWER.min(topic.timeout);
            while let Some(Err(told)) = self.consumer.poll(Duration::from_millis(10)) {
                is_hopeless |= told.rdkafka_error_code() == Some(RDKafkaErrorCode::AllBrokersDown);
                if is_hopeless {
                    break;
                }
            }
            if is_hopeless {
                return Err(Error::Unreachable {
                    brokers: self.brokers.clone(),
                    cause: self.why(&error),
                });
            }
            wait *= 2;
        };
        let name = &topic.name;
        let found = metadata.topics().first();
        match found.and_then(|found| found.error()).map(RDKafkaErrorCode::from) {
            None => Ok(found
                .iter()
                .flat_map(|found| found.partitions())
                .map(|partition| partition.id())
                .collect()),
            Some(RDKafkaErrorCode::UnknownTopicOrPartition) => {
                Err(Error::NoTopic { topic: name.clone(), brokers: self.brokers.clone() })
            }
            Some(code) => Err(Error::Unreadable { topic: name.clone(), cause: code.to_string() }),
        }
    }

    /// The last trouble that librdkafka has told of, or else the error itself.
    pub(crate) fn why(&self, error: &dyn std::fmt::Display) -> String {
        let trouble =
            self.consumer.context().0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        redacted(&trouble.unwrap_or_else(|| error.to_string()), &self.secrets)
    }
}

fn redacted(text: &str, secrets: &[String]) -> String {
    secrets.iter().fold(text.into(), |text, secret| text.replace(secret, "***"))
}
