//! The protocol's places, to and from bytes.

use std::ops::Range;

use lsp_types::{Position, PositionEncodingKind};

/// What the client counts columns in.
#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    /// The first that the client offers, and UTF-16 if it says nothing.
    pub(super) fn chosen(offered: &[PositionEncodingKind]) -> (Self, PositionEncodingKind) {
        let known = offered.iter().find_map(|kind| {
            let encoding = match kind.as_str() {
                "utf-8" => Self::Utf8,
                "utf-16" => Self::Utf16,
                "utf-32" => Self::Utf32,
                _ => return None,
            };
            Some((encoding, kind.clone()))
        });
        known.unwrap_or((Self::Utf16, PositionEncodingKind::UTF16))
    }

    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// A text as the client has it.
pub(super) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    encoding: Encoding,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str, encoding: Encoding) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |at: &usize| bytes[*at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
        let starts = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(ends_line).map(|at| at + 1);
        Self { text, starts: [0].into_iter().chain(starts).collect(), encoding }
    }

    /// The bytes of any byte order mark, which the libraries' offsets leave out.
    fn mark(&self) -> usize {
        self.text.len() - self.text.trim_start_matches('\u{feff}').len()
    }

    /// A place past the end of its line, or of the text, is that end.
    pub(super) fn raw_offset(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.starts.get(line as usize) else { return self.text.len() };
        let mut column = 0;
        let mut characters = self.text[start..].char_indices();
        let found = characters.find(|&(_, next)| {
            column += self.encoding.width(next);
            column > character as usize || next == '\n' || next == '\r'
        });
        found.map_or(self.text.len(), |(at, _)| start + at)
    }

    pub(super) fn offset(&self, position: Position) -> usize {
        self.raw_offset(position).saturating_sub(self.mark())
    }

    pub(super) fn before(&self, position: Position) -> &'a str {
        &self.text[self.mark()..][..self.offset(position)]
    }

    pub(super) fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        let [start, end] = [bytes.start, bytes.end].map(|offset| {
            let offset = self.text.floor_char_boundary(offset + self.mark());
            let line = self.starts.partition_point(|start| *start <= offset) - 1;
            let before = self.text[self.starts[line]..offset].chars();
            Position::new(
                line as u32,
                before.map(|character| self.encoding.width(character)).sum::<usize>() as u32,
            )
        });
        lsp_types::Range { start, end }
    }
}
