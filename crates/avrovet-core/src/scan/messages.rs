//! Scanning the keys or the values of Kafka records, each of which names its writer's schema.

use foldhash::HashMap;

use super::counter::{Counter, without_values};
use super::{Scan, Tally, check_writers};
use crate::data::fault::Problem;
use crate::data::framing::{self, Frame};
use crate::data::input::Input;
use crate::data::{Framing, RecordPart, SchemaId};
use crate::error::{Error, ErrorKind, Result};
use crate::finding::Place;
use crate::schema::Schema;
use crate::source::words::count;

type Lookup<'a> = Box<dyn FnMut(SchemaId) -> std::result::Result<Schema, String> + 'a>;

/// Takes messages one by one, those of each partition in order. Start from [`Scan::messages`].
pub struct MessageScan<'a> {
    scan: &'a Scan,
    framing: Framing,
    writer: Option<Schema>,
    lookup: Option<Lookup<'a>>,
    /// By id, or without one for the writer that was given, the schema's text or why there is none.
    writers: HashMap<Option<SchemaId>, std::result::Result<String, String>>,
    /// Also by partition, since a counter needs its records in order.
    counters: HashMap<(Option<SchemaId>, Option<i32>), Counter>,
    /// The id that the writer that was given has last stood for.
    last_assumed: Option<SchemaId>,
    tally: Tally,
}

/// Why a message is not counted.
enum Refusal {
    Damaged(String),
    /// It may well be sound.
    Unread(String),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Limit => Self::Unread(error.to_string()),
            _ => Self::Damaged(error.to_string()),
        }
    }
}

impl From<String> for Refusal {
    fn from(problem: String) -> Self {
        Self::Damaged(problem)
    }
}

impl Scan {
    /// A scan of messages, which needs a [lookup](MessageScan::lookup) or a [writer](MessageScan::writer).
    pub fn messages(&self) -> MessageScan<'_> {
        MessageScan {
            scan: self,
            framing: Framing::Auto,
            writer: None,
            lookup: None,
            writers: HashMap::default(),
            counters: HashMap::default(),
            last_assumed: None,
            tally: self.empty_tally(),
        }
    }
}

impl<'a> MessageScan<'a> {
    /// What stands before each datum. An id in a Kafka header always counts.
    #[must_use]
    pub fn framing(self, framing: Framing) -> Self {
        Self { framing, ..self }
    }

    /// The schema that wrote the messages without an id. If there is no lookup, it also stands for one id.
    #[must_use]
    pub fn writer(self, schema: &Schema) -> Self {
        Self { writer: Some(schema.clone()), ..self }
    }

    /// Where to get the schema for an id. It is asked once for each. If it says why there is none,
    /// the messages with that id do not decode.
    #[must_use]
    pub fn lookup(
        self,
        lookup: impl FnMut(SchemaId) -> std::result::Result<Schema, String> + 'a,
    ) -> Self {
        Self { lookup: Some(Box::new(lookup)), ..self }
    }

    /// Counts the scan's [part](Scan::part) of one record, which may have none. One that does not
    /// decode is counted and named.
    ///
    /// # Errors
    /// Only at a limit on writers or on comparing two schemas.
    pub fn add(
        &mut self,
        place: &Place,
        value: Option<&[u8]>,
        headers: &[(&str, &[u8])],
    ) -> Result<()> {
        let Some(value) = value else {
            match self.scan.part {
                RecordPart::Value => self.tally.tombstones += 1,
                RecordPart::Key => self.tally.keyless += 1,
            }
            return Ok(());
        };
        let in_headers = Frame::in_headers(headers, self.scan.part);
        let frame = match (framing::other_encoding(headers, self.scan.part), in_headers) {
            (Some(problem), _) => Err(Refusal::Unread(problem.into())),
            (None, Some(frame)) => Ok(frame),
            (None, None) => self.frame(place, value)?,
        };
        if let (Ok(frame), None) = (&frame, &self.lookup)
            && let Some(id) = frame.schema_id()
            && self.last_assumed.replace(id) != Some(id)
        {
            self.tally.assume_writer_of([id.to_string()]);
        }
        let read = match frame {
            Ok(frame) => self.read(frame, place, value)?,
            Err(refusal) => Err(refusal),
        };
        match read {
            Ok(counter) => counter.count(1, || place.clone()),
            Err(Refusal::Damaged(problem)) => self.tally.add_damage(place.clone(), 1, problem),
            Err(Refusal::Unread(why)) => self.tally.add_unread(place.to_string(), why),
        }
        Ok(())
    }

    /// What has been counted.
    pub fn finish(mut self) -> Tally {
        for counter in self.counters.into_values() {
            counter.add_to(&mut self.tally);
        }
        self.tally
    }

    fn frame(
        &mut self,
        place: &Place,
        value: &[u8],
    ) -> Result<std::result::Result<Frame, Refusal>> {
        if self.framing != Framing::Auto {
            return Ok(Frame::expect(self.framing, value).map_err(Refusal::from));
        }
        let bare = self.writer.is_some().then_some(Frame::Bare);
        let mut readings = Frame::candidates(value).chain(bare).peekable();
        let Some(likeliest) = readings.next() else {
            return Ok(Err(Refusal::Damaged(
                "the message names no schema, in a frame or in a header".into(),
            )));
        };
        if readings.peek().is_none() {
            return Ok(Ok(likeliest));
        }
        let mut fitting = Vec::new();
        for frame in [likeliest].into_iter().chain(readings) {
            if self.read(frame, place, value)?.is_ok() {
                fitting.push(frame);
            }
        }
        Ok(match fitting[..] {
            [] => Ok(likeliest),
            [only] => Ok(only),
            [first, second, ..] => Err(Refusal::Damaged(format!(
                "the message fits two framings, `{}` and `{}`, so one must be named",
                first.framing(),
                second.framing()
            ))),
        })
    }

    /// The counter that has just read the message.
    fn read(
        &mut self,
        frame: Frame,
        place: &Place,
        value: &[u8],
    ) -> Result<std::result::Result<&mut Counter, Refusal>> {
        let id = frame.schema_id().filter(|_| self.lookup.is_some());
        let key = (id, place.partition());
        if !self.counters.contains_key(&key) {
            let probe = match self.writer_text(id)?.map(|text| self.scan.probe(&text)) {
                Ok(Ok(probe)) => probe,
                Ok(Err(error)) if error.kind() == ErrorKind::Limit => return Err(error),
                Ok(Err(error)) => return Ok(Err(error.into())),
                Err(problem) => return Ok(Err(problem.into())),
            };
            self.counters.insert(key, Counter::new(probe, id, self.scan.shows_values));
        }
        let counter = self.counters.get_mut(&key).ok_or_else(|| String::new().into());
        Ok(counter.and_then(|counter| read_whole(counter, frame, value).map(|()| counter)))
    }

    fn writer_text(&mut self, id: Option<SchemaId>) -> Result<std::result::Result<String, String>> {
        check_writers(self.writers.len())?;
        let text = self.writers.entry(id).or_insert_with(|| {
            let schema = match (id, &mut self.lookup) {
                (Some(id), Some(lookup)) => lookup(id),
                _ => self
                    .writer
                    .clone()
                    .ok_or_else(|| "the message names no schema that can be looked up".into()),
            };
            schema.map(|schema| schema.bundle())
        });
        Ok(text.clone())
    }
}

fn read_whole(
    counter: &mut Counter,
    frame: Frame,
    value: &[u8],
) -> std::result::Result<(), Refusal> {
    let probe = counter.probe();
    if matches!(frame, Frame::SingleObject(fingerprint) if fingerprint != probe.fingerprint) {
        return Err(Refusal::Damaged("the message has the fingerprint of another schema".into()));
    }
    let payload = &value[frame.length()..];
    let body = frame.body(payload, &probe.writer)?;
    let mut input = Input::new(&body.bytes);
    counter.read(&mut input).map_err(|fault| match &fault.problem {
        Problem::Limit(limit) => Refusal::Unread(limit.to_string()),
        _ => Refusal::Damaged(without_values(&fault)),
    })?;
    match input.rest.len() + body.packed_length.map_or(0, |length| payload.len() - length) {
        0 => Ok(()),
        left => Err(format!("{} after the record", count(left, "trailing byte")).into()),
    }
}

impl std::fmt::Debug for MessageScan<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("MessageScan").field("scan", self.scan).finish_non_exhaustive()
    }
}
