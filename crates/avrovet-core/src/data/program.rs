//! The steps that turn one datum into JSON. A [plan](super::plan) makes them, and `datum` runs them.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, MutexGuard, PoisonError};

use compact_str::CompactString;

use super::json_text::Literal;
use super::walk::{Step, Walk};
use crate::schema::{Annotation, Kind, Logical, Schema, TypeId};
use crate::value::JsonStyle;

pub(crate) struct Program {
    pub(super) ops: Vec<Op>,
    /// For the fields that the reader drops.
    pub(super) walk: Walk,
    pub(super) options: JsonOptions,
    /// What a consumer may meet in data that decodes.
    warnings: Vec<String>,
    /// Those that some datum has called for.
    raised: Mutex<BTreeSet<WarningId>>,
    /// The fields in which a string was not UTF-8. An empty name is the top-level value.
    not_utf8: Mutex<BTreeSet<CompactString>>,
    /// The items without bytes in all that it has decoded.
    pub(super) empty_items: AtomicU64,
}

impl Program {
    pub(super) fn new(options: JsonOptions) -> Self {
        Self {
            ops: Vec::new(),
            walk: Walk::default(),
            options,
            warnings: Vec::new(),
            raised: Mutex::default(),
            not_utf8: Mutex::default(),
            empty_items: AtomicU64::new(0),
        }
    }

    pub(super) fn push(&mut self, op: Op) -> OpId {
        self.ops.push(op);
        self.ops.len() - 1
    }

    pub(super) fn add_warning(&mut self, text: String) -> WarningId {
        self.warnings.push(text);
        self.warnings.len() - 1
    }

    pub(super) fn raised(&self) -> MutexGuard<'_, BTreeSet<WarningId>> {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// About the data that has been decoded since the last call.
    pub(super) fn take_warnings(&self) -> Vec<String> {
        let raised = std::mem::take(&mut *self.raised());
        let not_utf8 = std::mem::take(&mut *self.not_utf8()).into_iter().map(|field| {
            let holder = if field.is_empty() { "the data".into() } else { format!("`{field}`") };
            format!("a string in {holder} is not UTF-8; its bad bytes are shown as U+FFFD, as Java shows them. The producer wrote another encoding, or this is the wrong schema")
        });
        raised.into_iter().map(|id| self.warnings[id].clone()).chain(not_utf8).collect()
    }

    pub(super) fn not_utf8(&self) -> MutexGuard<'_, BTreeSet<CompactString>> {
        self.not_utf8.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How values are printed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct JsonOptions {
    pub(crate) wraps_unions: bool,
    pub(crate) logical: Conversion,
    /// The one that counts where a type has both.
    pub(crate) annotation: Annotation,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Conversion {
    Off,
    /// As text, or as the underlying value where that is none of the logical type.
    Readable,
    /// Likewise, with decimals outside quotes, for people rather than parsers.
    ForPeople,
    /// Fails where Java's conversions throw.
    Strict,
}

impl JsonOptions {
    pub(crate) const FOR_PEOPLE: Self = Self {
        wraps_unions: false,
        logical: Conversion::ForPeople,
        annotation: Annotation::LogicalType,
    };
}

impl From<JsonStyle> for JsonOptions {
    fn from(style: JsonStyle) -> Self {
        let logical =
            if style == JsonStyle::Plain { Conversion::Readable } else { Conversion::Off };
        Self {
            wraps_unions: style == JsonStyle::Avro,
            logical,
            annotation: Annotation::LogicalType,
        }
    }
}

pub(crate) type OpId = usize;

pub(super) enum Op {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    String,
    /// Any other scalar: bytes, a promotion, or a logical type to convert.
    Scalar(Scalar),
    /// For each of the writer's symbols, its JSON or why it has none.
    Enum(Vec<std::result::Result<Literal, String>>),
    /// Two enums with so many symbols that each is looked up when it is met: the writer's and the reader's.
    LargeEnum(Box<[(Schema, TypeId); 2]>),
    Array(OpId),
    Map(OpId),
    /// Fields that all arrive, in the reader's order.
    Record(Vec<FieldOp>),
    /// Debezium's record of a scale and digits. The fields serve for a value that is no decimal.
    VariableScaleDecimal(Vec<FieldOp>),
    Rearranged(Box<Rearranged>),
    Union(Vec<OpId>),
    /// Puts `{"name":` before a value and `}` after it.
    Wrap(Literal, OpId),
    /// A value that the writer put in no union, on a branch of the reader's.
    Branch(OpId),
    /// A value that the reader drops.
    Skip(Step),
    Fail(String),
    /// Stands in this place until a datum needs it.
    Deferred(OpId),
}

#[derive(Clone, Copy)]
pub(super) struct Scalar {
    pub(super) written: Kind,
    pub(super) read: Kind,
    pub(super) size: usize,
    /// The logical type to print it as.
    pub(super) shown_as: Option<Logical>,
    /// A logical type whose conversion throws in Java on some values, and the warning for those.
    pub(super) conversion: Option<(Logical, WarningId)>,
    /// A decimal's precision, and the warning for a value beyond it.
    pub(super) precision: Option<(u32, WarningId)>,
    /// Whether the reader throws on bytes that are not UTF-8.
    pub(super) needs_utf8: bool,
}

pub(super) type WarningId = usize;

pub(super) struct FieldOp {
    pub(super) name: CompactString,
    /// `{"name":` or `,"name":`.
    pub(super) prefix: Literal,
    pub(super) op: OpId,
}

pub(super) struct Rearranged {
    /// In the writer's order.
    pub(super) written: Vec<FieldOp>,
    /// In the reader's order: the key with any default, and otherwise which of `written` follows it.
    pub(super) read: Vec<(Vec<u8>, Option<usize>)>,
    /// About the defaults that it needs.
    pub(super) warnings: Vec<WarningId>,
}
