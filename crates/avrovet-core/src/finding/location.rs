//! A place in a file.

use std::ops::Range;

use serde::Serialize;

use crate::source::{Position, Span};

/// A place in a file.
#[derive(Clone, Debug, Serialize)]
#[serde(into = "LocationJson")]
#[cfg_attr(test, derive(ts_rs::TS), ts(as = "LocationJson"))]
pub struct Location(pub(crate) Span);

impl Location {
    /// The file's name.
    pub fn file(&self) -> &str {
        self.0.source.name()
    }

    /// The line, from 1. `None` in a [generated](crate::Source::generated) schema.
    pub fn line(&self) -> Option<usize> {
        self.positions().map(|(start, _)| start.line)
    }

    /// The column in characters, from 1. `None` in a [generated](crate::Source::generated) schema.
    pub fn column(&self) -> Option<usize> {
        self.positions().map(|(start, _)| start.column)
    }

    /// The line of the first character after it.
    pub fn end_line(&self) -> Option<usize> {
        self.positions().map(|(_, end)| end.line)
    }

    /// The column of the first character after it.
    pub fn end_column(&self) -> Option<usize> {
        self.positions().map(|(_, end)| end.column)
    }

    /// Its bytes in the file's [text](crate::Source::text).
    pub fn range(&self) -> Option<Range<usize>> {
        self.0.in_file().map(|span| span.range)
    }

    /// Where it starts, and the first position after it.
    pub(crate) fn positions(&self) -> Option<(Position, Position)> {
        let Span { source, range } = self.0.in_file()?;
        Some((source.position(range.start), source.position(range.end)))
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct LocationJson {
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
}

impl From<Location> for LocationJson {
    fn from(location: Location) -> Self {
        let (start, end) = location.positions().unzip();
        Self {
            file: location.file().into(),
            line: start.map(|start| start.line),
            column: start.map(|start| start.column),
            end_line: end.map(|end| end.line),
            end_column: end.map(|end| end.column),
        }
    }
}
