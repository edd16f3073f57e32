//! A consumer that can only read, and that says why when it cannot.

use std::time::{Duration, Instant};

use rdkafka::ClientConfig;
use rdkafka::consumer::{BaseConsumer, Consumer};
use rdkafka::error::RDKafkaErrorCode;

use crate::error::Error;
use crate::properties;
use crate::topic::Topic;
use crate::troubles::{self, Troubles};

/// The longest wait for a first answer, where no connection is refused outright.
const FIRST_ANSWER: Duration = Duration::from_secs(8);

/// A properties file may change these.
const DEFAULTS: [(&str, &str); 6] = [
    ("client.id", "avrovet"),
    // librdkafka wants a name before it takes an assignment. The group is never joined.
    ("group.id", "avrovet"),
    ("queued.max.messages.kbytes", "16384"),
    ("isolation.level", "read_committed"),
    ("fetch.queue.backoff.ms", "5"),
    ("fetch.wait.max.ms", "50"),
];

/// It may not change these.
const FIXED: [(&str, &str); 7] = [
    ("enable.auto.commit", "false"),
    ("enable.auto.offset.store", "false"),
    ("allow.auto.create.topics", "false"),
    ("enable.partition.eof", "true"),
    // Otherwise records that are deleted during a read would be passed over in silence.
    ("auto.offset.reset", "error"),
    ("check.crcs", "true"),
    ("enable.metrics.push", "false"),
];

pub(crate) struct Client {
    pub(crate) consumer: BaseConsumer<Troubles>,
    /// What messages call the brokers.
    brokers: String,
    /// Whether none of its settings can be a secret.
    may_quote: bool,
}

impl Client {
    pub(crate) fn new(topic: &Topic) -> Result<Self, Error> {
        Self::with(topic, &[])
    }

    /// Its end offsets are those of the log, whatever transactions are open.
    pub(crate) fn uncommitted(topic: &Topic) -> Result<Self, Error> {
        Self::with(topic, &[("isolation.level", "read_uncommitted")])
    }

    fn with(topic: &Topic, more: &[(&str, &str)]) -> Result<Self, Error> {
        let (file, text) = topic.properties.clone().unwrap_or_default();
        let properties = properties::parse(&file, &text)?;
        let own = properties.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let mut config = ClientConfig::new();
        let defaults = DEFAULTS.into_iter().chain(system_authorities());
        for (key, value) in defaults.chain(own).chain(FIXED).chain(more.to_vec()) {
            config.set(key, value);
        }
        let brokers = match &topic.brokers {
            Some(brokers) if !properties::is_broker_list(brokers) => return Err(Error::BadBrokers),
            Some(brokers) => {
                config.set("bootstrap.servers", brokers);
                brokers.clone()
            }
            None if config.get("bootstrap.servers").is_none() => return Err(Error::NoBrokers),
            None => format!("the brokers that {file} names"),
        };
        let consumer = config.create_with_context(Troubles::default()).map_err(|error| {
            Error::Settings { problem: refusal(&error.to_string(), &properties), file }
        })?;
        Ok(Self { consumer, brokers, may_quote: properties.is_empty() })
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
        match self.consumer.context().last() {
            None => error.to_string(),
            Some(trouble) if self.may_quote => trouble.reason,
            Some(trouble) => troubles::cause_in(&trouble.reason).map_or(trouble.kind, String::from),
        }
    }
}

/// An OpenSSL that is compiled in looks for certificate authorities in a folder that no system has, unless its
/// variables name another. librdkafka then has to probe the usual places. On Windows it asks the system.
fn system_authorities() -> Option<(&'static str, &'static str)> {
    let is_named =
        ["SSL_CERT_FILE", "SSL_CERT_DIR"].iter().any(|name| std::env::var_os(name).is_some());
    (cfg!(all(feature = "static", unix)) && !is_named).then_some(("ssl.ca.location", "probe"))
}

/// Why librdkafka makes no client of settings that are each sound.
fn refusal(reason: &str, properties: &[(String, String)]) -> String {
    let cause = troubles::cause_in(reason).unwrap_or("librdkafka refuses them");
    let blamed = properties.iter().filter(|(key, _)| reason.contains(key));
    let blamed: Vec<String> = blamed.map(|(key, _)| format!("`{key}`")).collect();
    if blamed.is_empty() { cause.into() } else { format!("{cause}; see {}", blamed.join(" and ")) }
}
