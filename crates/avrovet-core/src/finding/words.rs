//! The fixed vocabularies that flags, config and JSON share.

use crate::source::words::list;

/// Defines an enum whose variants have fixed spellings, to print, parse and (de)serialise.
macro_rules! vocabulary {
    ($(#[$meta:meta])* $name:ident, $what:literal { $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* #[cfg_attr(test, ts(rename = $word))] $variant,)+
        }

        impl $name {
            /// Every value.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The spelling used in flags and JSON.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            /// Takes any letter case, and `-` for `_`.
            fn from_str(word: &str) -> std::result::Result<Self, Self::Err> {
                $crate::finding::words::position(word, &[$($word),+], $what).map(|index| Self::ALL[index])
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use vocabulary;

pub(crate) fn position(word: &str, words: &[&str], what: &str) -> crate::error::Result<usize> {
    let plain = |word: &str| word.to_ascii_lowercase().replace('_', "-");
    words.iter().position(|known| plain(known) == plain(word)).ok_or_else(|| {
        crate::Error::usage(format!("`{word}` is no {what}; use {}", list(words, "or")))
    })
}

vocabulary! {
    /// How much a finding matters. Greater is worse.
    #[derive(PartialOrd, Ord)]
    Severity, "severity" {
        /// Audit trail.
        Info = "info",
        /// Worth a look.
        Low = "low",
        /// Readable, but information is lost, code breaks or the schema misleads.
        Medium = "medium",
        /// The rules pass, but a real reader throws or misreads, or a policy forbids the change.
        High = "high",
        /// The schema is invalid, or the resolution rules fail.
        Critical = "critical",
    }
}

vocabulary! {
    /// Which schema reads, and which wrote.
    #[derive(PartialOrd, Ord)]
    Direction, "direction" {
        /// The new schema reads data written with the old one.
        Backward = "backward",
        /// The old schema reads data written with the new one.
        Forward = "forward",
    }
}

impl Direction {
    /// From `(old, new)` to `(writer, reader)`, or back.
    pub(crate) fn order<T>(self, first: T, second: T) -> (T, T) {
        match self {
            Self::Backward => (first, second),
            Self::Forward => (second, first),
        }
    }
}

vocabulary! {
    /// A kind of consumer, whose way of reading is modelled.
    #[derive(Default, PartialOrd, Ord)]
    Reader, "reader" {
        /// Java Avro's `GenericDatumReader`, with a reader schema.
        #[default]
        Java = "java",
        /// Java's generated classes, which Confluent's deserializer finds by the writer's name.
        JavaClasses = "java-classes",
        /// Python's fastavro, which confluent-kafka-python uses, with a reader schema.
        Fastavro = "fastavro",
        /// JavaScript's avsc, with a reader schema.
        Avsc = "avsc",
        /// A consumer that passes no reader schema, and so gets each record in its writer's shape.
        AsWritten = "as-written",
        /// A consumer that decodes with its own schema alone, and so takes values by their position.
        Positional = "positional",
        /// Any sink connector, which gets records from Kafka Connect's Avro converter.
        Connect = "connect",
        /// Iceberg's sink for Kafka Connect, with table creation and evolution on.
        Iceberg = "iceberg",
    }
}

vocabulary! {
    /// What a reader does with a witness.
    Outcome, "outcome" {
        /// It throws.
        Fails = "fails",
        /// It yields another value or meaning.
        Misread = "misread",
    }
}
