//! What one file declares and imports, in either syntax.

use std::ops::Range;

use crate::source::Source;

#[derive(Default)]
pub(super) struct Outline {
    /// Where the name of its protocol is, if it has one.
    pub(super) protocol: Option<Range<usize>>,
    /// The type after IDL's `schema`.
    pub(super) main: Option<Source>,
    pub(super) entries: Vec<Entry>,
}

pub(super) enum Entry {
    /// With the path, and where that is written.
    Import(ImportKind, String, Range<usize>),
    Type(Source),
    Message(Source),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ImportKind {
    Idl,
    Protocol,
    Schema,
}
