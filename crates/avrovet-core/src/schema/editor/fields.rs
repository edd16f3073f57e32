//! Edits to the list of a record's fields, in either syntax.

use std::ops::Range;

use super::{Edits, Newcomers};
use crate::schema::{Field, Type};
use crate::source::edit::{self, Edit};

/// The fields of a record, as they stand in a text.
pub(super) struct FieldList<'a> {
    pub(super) text: &'a str,
    /// Just inside the opening bracket.
    pub(super) start: usize,
    pub(super) ranges: Vec<Range<usize>>,
    pub(super) separator: &'static str,
}

impl FieldList<'_> {
    /// `print` gets a new field, and the white space that stands before each field.
    pub(super) fn edits(
        &self,
        record: Type<'_>,
        newcomers: &Newcomers<'_>,
        print: impl Fn(Field<'_>, &str) -> Option<String>,
    ) -> Edits {
        let space = self.ranges.last().map(|last| edit::space_before(self.text, last.start));
        let space = space.filter(|space| !space.is_empty()).unwrap_or(" ");
        let mut edits = Vec::new();
        let mut next = 0;
        let mut pending = Vec::new();
        for field in newcomers.wanted.fields() {
            let kept = record.field(field.name()).map(Field::position);
            match kept.filter(|position| *position >= next && (newcomers.is_kept)(field)) {
                Some(position) => {
                    edits.extend(self.replace(
                        next..position,
                        &std::mem::take(&mut pending),
                        space,
                    ));
                    next = position + 1;
                }
                None => pending.push(print(field, space)?),
            }
        }
        edits.extend(self.replace(next..self.ranges.len(), &pending, space));
        Some(edits)
    }

    /// Puts `new` in place of the fields at these positions. Either may be none.
    fn replace(&self, dropped: Range<usize>, new: &[String], space: &str) -> Option<Edit> {
        let gap = format!("{}{space}", self.separator);
        let text = new.join(&gap);
        let before = dropped.start.checked_sub(1).map(|position| self.ranges[position].end);
        let after = self.ranges.get(dropped.end).map(|range| range.start);
        let gone = &self.ranges[dropped];
        let Some(range) = gone.first().zip(gone.last()).map(|(first, last)| first.start..last.end)
        else {
            return (!new.is_empty()).then(|| match (before, after) {
                (_, Some(after)) => Edit::insert(after, text + &gap),
                (Some(before), None) => Edit::insert(before, gap + &text),
                (None, None) => Edit::insert(self.start, text),
            });
        };
        let range = match (before, after) {
            _ if !new.is_empty() => range,
            (_, Some(after)) => range.start..after,
            (Some(before), None) => before..range.end,
            (None, None) => range,
        };
        Some(Edit { range, text })
    }
}
