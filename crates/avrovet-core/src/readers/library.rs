//! The libraries that resolve a writer's schema with a reader's. A new one answers every question.

use super::as_written::AsWritten;
use super::choices::Choices;
use super::java::Java;
use super::spelling::Objection;
use super::weaknesses::Weakness;
use super::{avsc, fastavro};
use crate::finding::Reader;
use crate::schema::Schema;
use crate::source::LimitPassed;

type SetUp = fn(&Schema, &Schema) -> Result<Box<dyn Choices>, LimitPassed>;

pub(crate) struct Library {
    /// The reader that is this library and nothing more.
    pub(crate) reader: Reader,
    /// What a sentence calls it.
    pub(crate) title: &'static str,
    /// For one writer's schema and one reader's.
    pub(crate) choices: SetUp,
    /// Why it cannot use a schema that Java can. `None` if it parses as Java does.
    pub(crate) own_parser: Option<fn(&Schema) -> Vec<Objection>>,
    /// Whether the rules' own words and severities are written for it.
    pub(crate) is_reference: bool,
    /// Without one, nothing throws, no default is filled in and no alias applies.
    pub(crate) has_reader_schema: bool,
    /// Whether it renames the writer's whole schema by the reader's aliases, before it reads.
    pub(crate) rewrites_writer: bool,
    /// Whether a value always goes to the branch of its own type, if the union has one. Twins then read each other.
    pub(crate) prefers_own_branch: bool,
    pub(crate) logical_types: LogicalTypes,
    /// The significant bits of what it makes of a `float`.
    pub(crate) float_bits: u32,
    /// Whether an `int` and a `long` are one class to its consumers, and a `float` and a `double` too.
    pub(crate) has_one_class_per_number: bool,
    /// Otherwise it replaces bytes that are not UTF-8.
    pub(crate) throws_on_bad_text: bool,
    /// Whether it checks a collection's length against the least size of the reader's items.
    pub(crate) sizes_items_by_reader: bool,
    pub(crate) weaknesses: &'static [Weakness],
}

/// Whose logical type a library applies to a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LogicalTypes {
    OfReader,
    OfWriter,
    Neither,
}

pub(super) static JAVA: Library = Library {
    reader: Reader::Java,
    title: "Java",
    choices: |writer, reader| Ok(Box::new(Java::new(writer, reader)?)),
    own_parser: None,
    is_reference: true,
    has_reader_schema: true,
    rewrites_writer: true,
    prefers_own_branch: true,
    logical_types: LogicalTypes::OfReader,
    float_bits: f32::MANTISSA_DIGITS,
    has_one_class_per_number: false,
    throws_on_bad_text: false,
    sizes_items_by_reader: true,
    weaknesses: &[],
};

pub(super) static FASTAVRO: Library = Library {
    reader: Reader::Fastavro,
    title: "fastavro",
    choices: |writer, reader| Ok(Box::new(fastavro::Fastavro::new(writer, reader))),
    own_parser: Some(fastavro::parser::objections),
    is_reference: false,
    has_reader_schema: true,
    rewrites_writer: false,
    prefers_own_branch: false,
    logical_types: LogicalTypes::OfWriter,
    float_bits: f64::MANTISSA_DIGITS,
    has_one_class_per_number: true,
    throws_on_bad_text: true,
    sizes_items_by_reader: false,
    weaknesses: &[Weakness::NotUtf8, Weakness::NotUuid, Weakness::FarTime, Weakness::LongDuration],
};

pub(super) static AVSC: Library = Library {
    reader: Reader::Avsc,
    title: "avsc",
    choices: |writer, reader| Ok(Box::new(avsc::Avsc::new(writer, reader)?)),
    own_parser: Some(avsc::parser::objections),
    is_reference: false,
    has_reader_schema: true,
    rewrites_writer: false,
    prefers_own_branch: false,
    logical_types: LogicalTypes::Neither,
    float_bits: f64::MANTISSA_DIGITS,
    has_one_class_per_number: false,
    throws_on_bad_text: false,
    sizes_items_by_reader: false,
    weaknesses: &[Weakness::HugeLong, Weakness::LostSign],
};

pub(super) static AS_WRITTEN: Library = Library {
    reader: Reader::AsWritten,
    title: "as-written",
    choices: |writer, reader| Ok(Box::new(AsWritten::new(writer, reader))),
    own_parser: None,
    is_reference: false,
    has_reader_schema: false,
    rewrites_writer: false,
    prefers_own_branch: false,
    logical_types: LogicalTypes::Neither,
    float_bits: f64::MANTISSA_DIGITS,
    has_one_class_per_number: false,
    throws_on_bad_text: false,
    sizes_items_by_reader: false,
    weaknesses: &[],
};

impl Library {
    /// The one that the registry's users run, and that a diff speaks of.
    pub(crate) fn reference() -> &'static Self {
        &JAVA
    }

    pub(crate) fn objections(&self, schema: &Schema) -> Vec<Objection> {
        self.own_parser.map_or(Vec::new(), |objections| objections(schema))
    }
}
