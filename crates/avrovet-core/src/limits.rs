//! Every limit on input, in one place. Past one, a call returns [`ErrorKind::Limit`].
//!
//! The values may be raised in a later release.
//!
//! [`ErrorKind::Limit`]: crate::ErrorKind::Limit

/// Bytes in one schema, one history file, one line of JSON data or one message.
pub const TEXT_BYTES: usize = 128 << 20;
/// Values, keys included, in one JSON text other than a datum.
pub(crate) const JSON_VALUES: usize = 16_000_000;
/// Levels of JSON nesting. Java's limit, which allows 333 nested records.
pub(crate) const JSON_DEPTH: usize = 1_000;
/// Bytes in one IDL file.
pub(crate) const IDL_BYTES: usize = 4 << 20;

/// Bytes of JSON that one IDL file or protocol and its imports stand for.
pub(crate) const IDL_JSON_BYTES: usize = 64 << 20;

/// Levels of types or values inside each other in IDL, and of files that import each other.
pub(crate) const IDL_DEPTH: usize = 200;

/// Definitions, messages and main schemas that others replace, in one IDL file and its imports.
pub(crate) const IDL_REPLACED: usize = 1_000;

/// Faults of one kind that are listed for an IDL file or a protocol.
pub(crate) const FILE_FAULTS: usize = 100;

/// Bytes in the name of a field, or in the full name of a type.
pub(crate) const NAME_BYTES: usize = 1_024;
/// Types along one chain, whether nested or joined by references.
pub(crate) const TYPE_DEPTH: usize = 1_500;
/// Steps to compare two schemas, beyond an allowance in proportion to their size.
pub(crate) const COMPARISON_STEPS: usize = 20_000_000;
/// Columns in the table that a sink makes for a subject, nested ones included.
pub(crate) const COLUMNS: usize = 200_000;
/// Findings kept for one subject or one run, or changes for one diff.
pub const FINDINGS: usize = 500_000;
/// Bytes in the binary form of a witness. A larger one is left out.
pub(crate) const WITNESS_BYTES: u64 = 64 << 10;
/// Bytes in the JSON form of a witness, which can be far larger than the binary form.
pub(crate) const WITNESS_JSON_BYTES: u64 = 2 << 20;
/// Bytes of JSON in all the witnesses of one report.
pub(crate) const REPORT_WITNESS_BYTES: u64 = 32 << 20;
/// Bytes in one container block, before and after decompression.
pub(crate) const BLOCK_BYTES: usize = 128 << 20;
/// Entries in the header of a container file.
pub(crate) const HEADER_ENTRIES: usize = 100_000;
/// Schemas that the data of one scan is written with, and ids that it names.
pub(crate) const WRITERS: usize = 10_000;
/// Items that take no bytes, such as nulls, in one datum. A container may have as many, and one more for each of its bytes.
pub(crate) const EMPTY_ITEMS: u64 = 1_000_000;
/// Records for each byte of a container that is decoded, beyond the first [`EMPTY_ITEMS`].
pub(crate) const RECORDS_PER_BYTE: u64 = 4_000;
/// Bytes of JSON that one datum decodes to.
pub(crate) const DATUM_JSON_BYTES: usize = 128 << 20;
/// Levels of nesting in one datum.
pub(crate) const DATUM_DEPTH: usize = 1_500;
/// Bytes in one record of a sample.
pub(crate) const SAMPLE_BYTES: u64 = 16 << 20;
/// Bytes in a decimal, and its scale, up to which it is shown as digits.
pub(crate) const DECIMAL_DIGITS: usize = 4_096;
/// Steps to fit one JSON value to its type, beyond an allowance in proportion to its length.
pub(crate) const VALUE_STEPS: usize = 200_000;
/// Values in the byte layout of one message. The rest is left unexplained.
pub(crate) const LAYOUT_VALUES: usize = 1_000;

/// Faults that are named for one record that does not fit its schema.
pub const RECORD_FAULTS: usize = 100;
