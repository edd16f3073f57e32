//! What is wrong with one schema, and whose parser minds.

use super::{Part, Schema, Type};
use crate::finding::words::vocabulary;
use crate::finding::{Advice, Finding, Key, Patch, Reader, Rule, Severity, rules};
use crate::source::edit::Edit;
use crate::source::words::list;
use crate::source::{Span, Syntax};

vocabulary! {
    /// Whose parser decides what is valid.
    #[derive(Default)]
    Target, "target" {
        /// Refuses what any of the others refuses, and what has no meaning.
        #[default]
        Portable = "portable",
        /// Java Avro 1.11.4.
        Avro1_11 = "avro-1.11",
        /// Java Avro 1.12.2.
        Avro1_12 = "avro-1.12",
        /// Confluent Schema Registry 7.9.9, for a new schema.
        Confluent7 = "confluent-7",
        /// Confluent Schema Registry 8.3.1, for a new schema.
        Confluent8 = "confluent-8",
    }
}

impl Target {
    pub(crate) fn parser(self) -> Parsers {
        match self {
            Self::Portable => Parsers::PORTABLE,
            Self::Avro1_11 => Parsers::AVRO_11,
            Self::Avro1_12 => Parsers::AVRO_12,
            Self::Confluent7 => Parsers::CONFLUENT_7,
            Self::Confluent8 => Parsers::CONFLUENT_8,
        }
    }

    pub(crate) fn dialect(self) -> Dialect {
        if Parsers::LINE_11.has(self.parser()) { Dialect::Avro11 } else { Dialect::Avro12 }
    }

    /// The registry whose answer is predicted under this target.
    pub(crate) fn registry(self) -> Self {
        if self == Self::Confluent7 { self } else { Self::Confluent8 }
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avro1_11 => "Java Avro 1.11",
            Self::Avro1_12 => "Java Avro 1.12",
            Self::Confluent7 => "Confluent 7.9",
            Self::Confluent8 => "Confluent 8.3",
        }
    }
}

/// A line of Java releases. The two differ in how they bind names and check defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Dialect {
    Avro11,
    Avro12,
}

/// A set of parsers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parsers(u8);

impl Parsers {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const AVRO_11: Self = Self(1);
    pub(crate) const AVRO_12: Self = Self(2);
    pub(crate) const CONFLUENT_7: Self = Self(4);
    pub(crate) const CONFLUENT_8: Self = Self(8);
    pub(crate) const PORTABLE: Self = Self(16);
    /// The most lenient of them all, for released versions.
    pub(crate) const STORED: Self = Self(32);
    pub(crate) const LINE_11: Self = Self::AVRO_11.and(Self::CONFLUENT_7);
    pub(crate) const LINE_12: Self = Self::AVRO_12.and(Self::CONFLUENT_8);
    pub(crate) const NEW: Self = Self::LINE_11.and(Self::LINE_12);
    pub(crate) const ALL: Self = Self::NEW.and(Self::STORED);

    pub(crate) const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) rule: &'static Rule,
    pub(crate) refused_by: Parsers,
    pub(crate) span: Span,
    pub(crate) part: Part,
    pub(crate) advice: Advice,
    pub(crate) patch: Option<Box<Patch>>,
    /// The one reader that it concerns, if not all.
    pub(crate) reader: Option<Reader>,
}

impl Fault {
    /// A fault that every parser lets pass.
    pub(crate) fn new(rule: &'static Rule, span: Span, part: Part, advice: Advice) -> Self {
        Self { rule, refused_by: Parsers::NONE, span, part, advice, patch: None, reader: None }
    }

    pub(crate) fn refused_by(&mut self, parsers: Parsers) -> &mut Self {
        self.refused_by = parsers.and(Parsers::PORTABLE.when(parsers != Parsers::NONE));
        self
    }

    pub(crate) fn with_fix(&mut self, title: impl Into<String>, edits: Vec<Edit>) -> &mut Patch {
        self.patch.insert(Box::new(Patch::new(title, &self.span.source, edits)))
    }

    /// From the rule, the place and the text at fault, and for a default the type that it must fit.
    pub(crate) fn key(&self, schema: &Schema) -> Key {
        const TEXT_CHARACTERS: usize = 200;
        // One setting of the compiler mends it for all fields.
        if self.rule == &rules::CLASS_THROWS {
            return Key::new(self.rule, None, &[]);
        }
        // Such a fault marks a whole type, which can change in ways that do not matter.
        let range =
            if self.rule == &rules::NO_FINITE_VALUE { 0..0 } else { self.span.range.clone() };
        let text = self.span.source.text().get(range).unwrap_or_default();
        let text: String =
            text.split_whitespace().flat_map(str::chars).take(TEXT_CHARACTERS).collect();
        let part =
            if self.is_of_unreadable_file() { String::new() } else { self.part.identity(schema) };
        let signature = match self.part {
            Part::Field(id)
                if [&rules::INVALID_DEFAULT, &rules::UNION_DEFAULT].contains(&self.rule) =>
            {
                schema.field(id).ty().alternatives().next().map(Type::signature)
            }
            _ => None,
        };
        Key::new(self.rule, None, &[&part, &signature.unwrap_or_default(), &text])
    }

    /// Such a fault is the same for each schema that wants a type from the file.
    fn is_of_unreadable_file(&self) -> bool {
        self.span.source.syntax() == Syntax::Json && self.span.source.json().is_err()
    }

    pub(crate) fn refuses(&self, target: Target) -> bool {
        self.refused_by.has(target.parser())
    }

    pub(crate) fn finding(&self, schema: &Schema, target: Target) -> Finding {
        let path =
            if self.is_of_unreadable_file() { String::new() } else { self.part.path(schema) };
        let mut finding =
            Finding::new(self.rule, self.key(schema), self.span.clone(), path, self.advice.clone());
        finding.fix.clone_from(&self.patch);
        finding.readers = self.reader.map(|reader| vec![reader]);
        if self.refused_by == Parsers::NONE {
            return finding;
        }
        finding.severity = if self.refuses(target) { Severity::Critical } else { Severity::Medium };
        let toolchains = |refusing: bool| {
            let named = Target::ALL[1..].iter().filter(|target| self.refuses(**target) == refusing);
            list(named.map(|target| target.title()), "and")
        };
        finding.message += &match (toolchains(true).as_str(), toolchains(false).as_str()) {
            (_, "") => String::new(),
            ("", _) => ". Java's parser and Confluent's registry let it pass".into(),
            (refusing, accepting) => format!(". Refused by {refusing}; accepted by {accepting}"),
        };
        finding
    }
}
