//! From the blocks of a container to JSON lines, on one thread or several.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};

use super::compression::Compression;
use super::container::{Block, Container};
use super::datum;
use super::fault::describe_fault;
use super::program::{OpId, Program};
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::source::LimitPassed;
use crate::source::words::count;

/// Lines are handed on in pieces of about this size, and blocks are handed out in such batches.
const CHUNK_BYTES: usize = 256 << 10;
/// Room for the deepest datum.
const WORKER_STACK: usize = 16 << 20;

#[derive(Clone, Copy)]
pub(super) struct BlockDecoder<'a> {
    pub(super) program: &'a Program,
    pub(super) root: OpId,
    pub(super) root_name: &'a str,
    pub(super) codec: Compression,
}

#[derive(Default)]
struct Buffers {
    lines: Vec<u8>,
    decompressed: Vec<u8>,
}

type Sink<'a> = &'a mut dyn FnMut(&mut Vec<u8>) -> io::Result<()>;

impl BlockDecoder<'_> {
    /// Returns the number of records.
    pub(super) fn run(
        self,
        container: &mut Container<impl Read>,
        threads: usize,
        out: &mut dyn Write,
    ) -> Result<u64> {
        let mut records = 0;
        let mut batches = std::iter::from_fn(|| next_batch(container, &mut records));
        if threads > 1 {
            self.in_parallel(&mut batches, threads, out)?;
        } else {
            let mut buffers = Buffers::default();
            for batch in batches {
                self.batch(batch, &mut buffers, &mut |lines| out.write_all(lines))?;
            }
        }
        Ok(records)
    }

    /// Each worker takes a batch in turn, and the lines are written in that same order.
    fn in_parallel(
        self,
        batches: &mut dyn Iterator<Item = Batch>,
        threads: usize,
        out: &mut dyn Write,
    ) -> Result<()> {
        let spare = &Mutex::default();
        std::thread::scope(|scope| {
            let mut workers = VecDeque::new();
            for batch in (&mut *batches).take(threads) {
                let (give, given) = sync_channel(1);
                let (report, reports) = sync_channel(8);
                std::thread::Builder::new()
                    .stack_size(WORKER_STACK)
                    .spawn_scoped(scope, move || self.work(&given, &report, spare))?;
                drop(give.send(batch));
                workers.push_back((give, reports));
            }
            while let Some((give, reports)) = workers.pop_front() {
                let has_next = batches.next().is_some_and(|batch| give.send(batch).is_ok());
                for report in &reports {
                    match report {
                        Progress::Lines(mut lines) => {
                            out.write_all(&lines)?;
                            lines.clear();
                            spare.lock().unwrap_or_else(PoisonError::into_inner).push(lines);
                        }
                        Progress::End(result) => {
                            result?;
                            break;
                        }
                    }
                }
                if has_next {
                    workers.push_back((give, reports));
                }
            }
            Ok(())
        })
    }

    /// `spare` has the buffers that have been written, since fresh memory is slow to touch.
    fn work(
        self,
        batches: &Receiver<Batch>,
        reports: &SyncSender<Progress>,
        spare: &Mutex<Vec<Vec<u8>>>,
    ) {
        let mut buffers = Buffers::default();
        for batch in batches {
            let mut sink = |lines: &mut Vec<u8>| {
                let next = spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
                let next =
                    next.unwrap_or_else(|| Vec::with_capacity(CHUNK_BYTES + CHUNK_BYTES / 8));
                let lines = std::mem::replace(lines, next);
                reports.send(Progress::Lines(lines)).map_err(|_| io::ErrorKind::BrokenPipe.into())
            };
            if reports.send(Progress::End(self.batch(batch, &mut buffers, &mut sink))).is_err() {
                return;
            }
        }
    }

    fn batch(self, batch: Batch, buffers: &mut Buffers, sink: Sink<'_>) -> Result<()> {
        let result = batch.into_iter().try_for_each(|block| {
            let mut block = block?;
            let damage = block.damage.take();
            match (self.block(&block, buffers, sink), damage) {
                (Err(error), _) if matches!(error.kind(), ErrorKind::Io(_)) => Err(error),
                (_, Some(damage)) => Err(damage),
                (decoded, None) => decoded,
            }
        });
        sink(&mut buffers.lines)?;
        buffers.lines.clear();
        result
    }

    /// A small file can claim billions of values, which take no bytes or next to none once they are
    /// compressed. `length` is that of a record in the block.
    #[inline]
    fn check_yield(self, block: &Block, length: usize) -> std::result::Result<(), LimitPassed> {
        let file_bytes = block.offset + block.bytes.len() as u64;
        let records = block.records_before.saturating_add(block.records);
        let empty =
            if length == 0 { records } else { self.program.empty_items.load(Ordering::Relaxed) };
        if empty > limits::EMPTY_ITEMS + file_bytes {
            return Err(LimitPassed::new(
                limits::EMPTY_ITEMS,
                "items that take no bytes, in a container of this size",
            ));
        }
        if records > limits::EMPTY_ITEMS + limits::RECORDS_PER_BYTE.saturating_mul(file_bytes)
            && self.codec != Compression::Null
        {
            return Err(LimitPassed::new(
                limits::RECORDS_PER_BYTE,
                "records for each byte of a container",
            ));
        }
        Ok(())
    }

    fn block(
        self,
        block: &Block,
        Buffers { lines, decompressed }: &mut Buffers,
        sink: Sink<'_>,
    ) -> Result<()> {
        let in_block = |error: Error| error.at(format_args!("block at byte {}", block.offset));
        let bytes = self.codec.decompress(&block.bytes, decompressed).map_err(in_block)?;
        let mut used = 0;
        for record in 0..block.records {
            let line_start = lines.len();
            let length =
                datum::decode(self.program, self.root, &bytes[used..], lines).map_err(|fault| {
                    lines.truncate(line_start);
                    let offset = (used + fault.offset) as u64;
                    let place = match self.codec {
                        Compression::Null => format!("byte {}", block.offset + offset),
                        _ => format!(
                            "byte {offset} of the decompressed block at byte {}",
                            block.offset
                        ),
                    };
                    let number = block.records_before.saturating_add(record + 1);
                    describe_fault(&fault, self.root_name, "the file is damaged")
                        .at(format_args!("record {number}, {place}"))
                })?;
            if let Err(limit) = self.check_yield(block, length) {
                lines.truncate(line_start);
                return Err(in_block(limit.into()));
            }
            lines.push(b'\n');
            used += length;
            if lines.len() >= CHUNK_BYTES {
                sink(lines)?;
                lines.clear();
            }
        }
        match bytes.len() - used {
            0 => Ok(()),
            left => Err(in_block(Error::data(format!(
                "{} left after its last record; the file is damaged",
                count(left, "trailing byte")
            )))),
        }
    }
}

type Batch = Vec<Result<Block>>;

enum Progress {
    Lines(Vec<u8>),
    End(Result<()>),
}

fn next_batch(container: &mut Container<impl Read>, records: &mut u64) -> Option<Batch> {
    let mut batch = Vec::new();
    let mut bytes = 0;
    while bytes < CHUNK_BYTES
        && let Some(block) = container.next_block().transpose()
    {
        bytes += block.as_ref().map_or(CHUNK_BYTES, |block| block.bytes.len() + size_of::<Block>());
        *records = records.saturating_add(block.as_ref().map_or(0, |block| block.records));
        batch.push(block);
    }
    (!batch.is_empty()).then_some(batch)
}
