//! Why a topic could not be read. No message holds a value of a properties file.

/// Why a topic could not be read.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum Error {
    #[error("this build has no Kafka client, so it cannot read the topic `{0}`")]
    NoClient(String),
    #[error("{file}:{line}: this line is no `name=value` with a name that librdkafka knows")]
    NoProperty { file: String, line: usize },
    #[error("{file}:{line}: librdkafka does not take this value for `{key}`")]
    BadValue { file: String, line: usize, key: String },
    #[error(
        "{file}:{line}: `{key}` is for Java's client, and avrovet uses librdkafka, as kcat does. {advice}"
    )]
    JavaProperty { file: String, line: usize, key: String, advice: &'static str },
    #[error("the Kafka settings {file} cannot be used: {problem}")]
    Settings { file: String, problem: String },
    #[error("no Kafka broker is named")]
    NoBrokers,
    #[error("brokers are written as HOST:PORT, with commas between them and without credentials")]
    BadBrokers,
    #[error("cannot reach Kafka at {brokers}: {cause}")]
    Unreachable { brokers: String, cause: String },
    #[error("there is no topic `{topic}` at {brokers}")]
    NoTopic { topic: String, brokers: String },
    #[error("cannot read the topic `{topic}`: {cause}")]
    Unreadable { topic: String, cause: String },
}
