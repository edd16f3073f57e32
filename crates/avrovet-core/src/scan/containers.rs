//! Scanning container files. Each thread takes the next few blocks in turn.

use std::io::{self, Read};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::counter::{Counter, without_values};
use super::probe::Probe;
use super::{Scan, Tally};
use crate::data::Compression;
use crate::data::container::{Block, Container};
use crate::data::fault::Problem;
use crate::data::input::Input;
use crate::error::{Error, ErrorKind, Result};
use crate::finding::Place;
use crate::source::words::{count, counted};

/// Enough that threads seldom wait for each other, and little enough to stay in a core's cache.
const BATCH_BYTES: usize = 256 << 10;
/// Room for the deepest datum, and for comparing the deepest schemas.
const WORKER_STACK: usize = 32 << 20;

impl Scan {
    /// Scans container files, each given by name and as a stream, on up to `threads` threads. A
    /// file that is damaged or cannot be read is counted and named, and the scan goes on.
    ///
    /// Give the files in the order of their names: the first record that a cause affects is the
    /// first in that order.
    ///
    /// # Errors
    /// Only at a limit on writers or on comparing two schemas.
    pub fn containers<R: Read + Send>(
        &self,
        files: impl IntoIterator<Item = (String, io::Result<R>), IntoIter: Send>,
        threads: usize,
    ) -> Result<Tally> {
        let queue = Mutex::new(Queue { files: files.into_iter(), open: None, has_failed: false });
        std::thread::scope(|scope| {
            let mut helpers = Vec::new();
            for _ in 1..threads {
                let thread = std::thread::Builder::new().stack_size(WORKER_STACK);
                helpers.push(thread.spawn_scoped(scope, || self.work(&queue))?);
            }
            let mut tally = self.work(&queue)?;
            for helper in helpers {
                tally.merge(
                    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?,
                )?;
            }
            Ok(tally)
        })
    }

    fn work<R: Read>(
        &self,
        queue: &Mutex<Queue<impl Iterator<Item = (String, io::Result<R>)>, R>>,
    ) -> Result<Tally> {
        let mut tally = self.empty_tally();
        let mut counters = HashMap::default();
        let mut buffer = Vec::new();
        loop {
            let batch =
                queue.lock().unwrap_or_else(PoisonError::into_inner).next(self, &mut tally)?;
            let Some((file, blocks)) = batch else { break };
            let counter = counters
                .entry(Arc::as_ptr(&file.probe).addr())
                .or_insert_with(|| Counter::new(Arc::clone(&file.probe), None, self.shows_values));
            for block in blocks {
                file.count(&block, counter, &mut buffer, &mut tally);
            }
        }
        for counter in counters.into_values() {
            counter.add_to(&mut tally);
        }
        Ok(tally)
    }
}

struct File {
    name: String,
    codec: Compression,
    probe: Arc<Probe>,
}

impl File {
    /// Records count from 1.
    fn place(&self, records_before: u64) -> Place {
        Place::File { file: self.name.clone(), record: records_before.saturating_add(1) }
    }

    /// Those of a block that follow the first `done`, in words.
    fn records_from(&self, block: &Block, done: u64) -> String {
        let first = self.place(block.records_before.saturating_add(done));
        format!("{} from {first} on", counted(block.records - done, "record"))
    }

    fn count(&self, block: &Block, counter: &mut Counter, buffer: &mut Vec<u8>, tally: &mut Tally) {
        let place = |done: u64| self.place(block.records_before.saturating_add(done));
        let in_block = |problem: String| format!("block at byte {}: {problem}", block.offset);
        let bytes = match self.codec.decompress(&block.bytes, buffer) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::Limit => {
                return tally.add_unread(self.records_from(block, 0), error.to_string());
            }
            Err(error) => {
                return tally.add_damage(place(0), block.records, in_block(error.to_string()));
            }
        };
        let mut input = Input::new(bytes);
        let mut done = 0;
        while done < block.records {
            let left = input.rest.len();
            if let Err(fault) = counter.read(&mut input) {
                // Where the next record starts is lost with this one.
                if let Problem::Limit(limit) = &fault.problem {
                    return tally.add_unread(self.records_from(block, done), limit.to_string());
                }
                let problem = in_block(without_values(&fault));
                return tally.add_damage(place(done), block.records - done, problem);
            }
            // Records that take no bytes are all the same.
            let times = if input.rest.len() == left { block.records - done } else { 1 };
            counter.count(times, || place(done));
            done += times;
        }
        if !input.rest.is_empty() {
            let left = count(input.rest.len(), "trailing byte");
            tally.add_damage(place(done), 0, in_block(format!("{left} after its last record")));
        }
    }
}

struct Queue<I, R> {
    files: I,
    open: Option<(Arc<File>, Container<R>)>,
    has_failed: bool,
}

impl<R: Read, I: Iterator<Item = (String, io::Result<R>)>> Queue<I, R> {
    fn next(&mut self, scan: &Scan, tally: &mut Tally) -> Result<Option<(Arc<File>, Vec<Block>)>> {
        while self.open.is_none() && !self.has_failed {
            let Some((name, input)) = self.files.next() else { break };
            tally.files += 1;
            self.open = open(scan, name, input, tally).inspect_err(|_| self.has_failed = true)?;
        }
        let Some((file, container)) = &mut self.open else { return Ok(None) };
        let file = Arc::clone(file);
        let mut blocks = Vec::new();
        let mut bytes = 0;
        while bytes < BATCH_BYTES {
            let place = file.place(container.records());
            let problem = match container.next_block() {
                Ok(None) => {
                    if let Some((before, problem)) = container.hidden_from_java() {
                        tally.add_hidden(file.place(before), container.records() - before, problem);
                    }
                    self.open = None;
                    break;
                }
                Ok(Some(mut block)) => {
                    bytes += block.bytes.len() + size_of::<Block>();
                    let damage = block.damage.take();
                    blocks.extend(damage.is_none().then_some(block));
                    damage
                }
                Err(error) => Some(error),
            };
            if let Some(problem) = problem {
                // Without the marker behind it, not even a block's count can be trusted.
                if is_damage(&problem) {
                    tally.add_damage(place, 0, problem.to_string());
                } else {
                    tally.add_unread(format!("the data from {place} on"), problem.to_string());
                }
                if matches!(problem.kind(), ErrorKind::Io(_)) || container.resynchronize().is_err()
                {
                    self.open = None;
                    break;
                }
            }
        }
        Ok(Some((file, blocks)))
    }
}

/// Otherwise the data may be sound, and only avrovet cannot read it.
fn is_damage(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Data | ErrorKind::Schema)
}

/// `None` for a file whose header cannot be read.
fn open<R: Read>(
    scan: &Scan,
    name: String,
    input: io::Result<R>,
    tally: &mut Tally,
) -> Result<Option<(Arc<File>, Container<R>)>> {
    let header = input.map_err(Error::from).and_then(Container::open);
    let opened = header.and_then(|container| Ok((container.codec()?, container)));
    let problem =
        match opened.map(|(codec, container)| (scan.probe(&container.schema), codec, container)) {
            Ok((Ok(probe), codec, container)) => {
                return Ok(Some((Arc::new(File { name, codec, probe }), container)));
            }
            Ok((Err(error), ..)) if error.kind() == ErrorKind::Limit => return Err(error.at(name)),
            Ok((Err(error), ..)) | Err(error) => error,
        };
    if is_damage(&problem) {
        tally.add_damage(Place::File { file: name, record: 1 }, 0, problem.to_string());
    } else {
        tally.add_unread(name, problem.to_string());
    }
    Ok(None)
}
