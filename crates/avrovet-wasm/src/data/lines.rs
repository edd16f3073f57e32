//! As much JSON as a tab can hold.

use std::io::{self, Write};

/// An editor cannot show more JSON than this with ease.
pub(super) const SHOWN_BYTES: usize = 4 << 20;
/// A tab cannot hold much more JSON than this. The command has no such limit.
pub(super) const DECODED_BYTES: usize = 256 << 20;
/// What is shown of a first record that is longer than there is room for.
const EXCERPT_BYTES: usize = 64 << 10;

/// Keeps the first lines, and counts them all, so that a fault further on is still met.
pub(super) struct Lines {
    room: usize,
    kept: Vec<u8>,
    pub(super) kept_records: usize,
    pub(super) records: usize,
    bytes: usize,
}

impl Lines {
    pub(super) fn new(room: usize) -> Self {
        Self { room, kept: Vec::new(), kept_records: 0, records: 0, bytes: 0 }
    }

    pub(super) fn text(&self) -> String {
        String::from_utf8_lossy(&self.kept).into()
    }
}

impl Write for Lines {
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        for line in lines.split_inclusive(|byte| *byte == b'\n') {
            self.bytes += line.len();
            if self.bytes > DECODED_BYTES {
                return Err(io::ErrorKind::StorageFull.into());
            }
            if self.bytes <= self.room {
                self.kept.extend(line);
                self.kept_records += 1;
            } else if self.records == 0 {
                self.kept.extend(&line[..EXCERPT_BYTES]);
            }
            self.records += 1;
        }
        Ok(lines.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
