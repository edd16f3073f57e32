//! Telling a message's framing from its bytes. Two readings that both fit are an error.

use super::container::{self, SIGNATURE_BYTES};
use super::framing::{Frame, Framing, SchemaId};
use super::lookalikes;
use super::messages::MessageDecoder;
use super::near_misses::Misfit;
use crate::error::{Error, ErrorKind, Result};
use crate::hint::{Hint, HintedText, hinted};

/// How a zlib stream with the usual window starts.
const ZLIB_MAGIC: u8 = 0x78;

impl MessageDecoder<'_> {
    pub(super) fn detect(&mut self, bytes: &[u8]) -> Result<Frame> {
        let frame = match self.settings.framing {
            Framing::Auto => self.choose(bytes)?,
            framing => Frame::expect(framing, bytes)?,
        };
        if frame != Frame::Bare || !self.has_lines(bytes) {
            return Ok(frame);
        }
        match (self.is_whole(Frame::Bare, bytes), self.settings.framing) {
            (false, _) => Ok(Frame::BareLine),
            (true, Framing::Auto) => Err(Error::usage(hinted(
                format!(
                    "the bytes fit two readings: {}, and bare datums back to back. For the first, give each message as hex on a line of its own. For the second, use ",
                    Frame::BareLine
                ),
                Hint::Framing(Framing::Bare),
            ))),
            (true, _) => Ok(Frame::Bare),
        }
    }

    /// Whether the bytes can be a sequence of bare datums with a newline after each.
    fn has_lines(&mut self, bytes: &[u8]) -> bool {
        self.settings.is_sequence && bytes.ends_with(b"\n") && self.is_whole(Frame::BareLine, bytes)
    }

    fn choose(&mut self, bytes: &[u8]) -> Result<Frame> {
        let mut readings: Vec<Frame> = Frame::candidates(bytes).collect();
        let Some(&likeliest) = readings.first() else { return Ok(Frame::Bare) };
        if self.settings.writer.is_none() {
            // No registry has the id 0, which is how Apicurio's frame looks to Confluent.
            readings.retain(|frame| *frame != Frame::Confluent(SchemaId::Number(0)));
            if readings.len() < 2 {
                return Ok(likeliest);
            }
        } else if let Frame::SingleObject(fingerprint) = likeliest {
            let is_own = fingerprint == self.prepare(likeliest)?.fingerprint();
            let is_bare = !is_own && self.is_whole(Frame::Bare, bytes);
            return Ok(if is_bare { Frame::Bare } else { likeliest });
        } else {
            readings.push(Frame::Bare);
        }
        let fitting: Vec<Frame> =
            readings.iter().copied().filter(|&frame| self.is_whole(frame, bytes)).collect();
        match fitting[..] {
            [] => self.nearest_miss(&readings, bytes),
            [only] => check_not_plain_long(only, bytes).map(|()| only),
            _ => Err(ambiguity(&fitting, bytes, |frame| self.ends_in_newline(frame, bytes))),
        }
    }

    /// The reading whose error says most. A sequence is printed up to its fault, so that must be no guess.
    fn nearest_miss(&mut self, readings: &[Frame], bytes: &[u8]) -> Result<Frame> {
        let is_sequence = self.settings.is_sequence;
        let is_confirmed = |&frame: &Frame| {
            let is_zlib = matches!(frame, Frame::Glue { is_compressed: true, .. })
                && bytes.get(frame.length()) == Some(&ZLIB_MAGIC);
            let goes_on = |rest: &[u8]| {
                let next = Frame::read(frame.framing(), &rest[lookalikes::line_break(rest)..]);
                is_sequence
                    && frame != Frame::Bare
                    && next.is_some_and(|next| is_telling(next, rest))
            };
            let rest = self.rest_after_first(frame, bytes);
            is_zlib || rest.is_some_and(|rest| lookalikes::window(rest).is_some() || goes_on(rest))
        };
        let confirmed = readings.iter().copied().find(is_confirmed);
        if confirmed.is_some() || self.settings.writer.is_none() {
            return Ok(confirmed.unwrap_or(readings[0]));
        }
        match readings.iter().find(|&&frame| frame != Frame::Bare && is_telling(frame, bytes)) {
            Some(&frame) if !is_sequence && self.is_cut_short(frame, bytes) => Ok(frame),
            Some(frame) if is_sequence => Err(Error::data(hinted(
                format!(
                    "the bytes start like {frame}, but do not all decode, framed or bare. To print the records before the fault, say which they are, as with "
                ),
                Hint::Framing(frame.framing()),
            ))),
            _ => Ok(Frame::Bare),
        }
    }

    fn is_cut_short(&mut self, frame: Frame, bytes: &[u8]) -> bool {
        let misfit = self
            .prepare(frame)
            .ok()
            .and_then(|prepared| Misfit::new(prepared.writer(), &bytes[frame.length()..]));
        misfit.is_some_and(|mut misfit| misfit.is_cut_short())
    }

    fn near_miss(&mut self, frame: Frame, bytes: &[u8]) -> Option<HintedText> {
        if self.settings.is_sequence || self.is_whole(frame, bytes) {
            return None;
        }
        Misfit::new(self.prepare(frame).ok()?.writer(), &bytes[frame.length()..])?.explanation()
    }

    fn ends_in_newline(&mut self, frame: Frame, bytes: &[u8]) -> bool {
        matches!(self.rest_after_first(frame, bytes), Some(b"\n" | b"\r\n"))
    }

    /// What a person should know though the message decodes.
    pub(super) fn doubts(&mut self, frame: Frame, bytes: &[u8]) -> Vec<String> {
        let mut doubts = Vec::new();
        let replacements = lookalikes::replacements(bytes);
        // In a string, the replacement character may be what the producer wrote.
        if replacements > 0
            && !matches!(frame, Frame::Glue { is_compressed: true, .. })
            && replacements > lookalikes::replacements(&self.as_written(frame, bytes))
        {
            doubts.push(lookalikes::TEXT_DECODER.into());
        }
        if frame == Frame::Bare && self.has_lines(bytes) {
            doubts.push(format!(
                "the bytes also fit {}; if they are, these records are false",
                Frame::BareLine
            ));
        }
        if self.settings.framing == Framing::Auto {
            let is_bare = frame == Frame::Bare;
            // A key is often a small number, or a time.
            let is_likely =
                (is_bare && bytes.starts_with(&[0; 4])) || lookalikes::window(bytes).is_some();
            let long = lookalikes::plain_long(bytes).filter(|_| is_likely);
            let framed =
                Frame::candidates(bytes).find(|&other| is_bare && is_telling(other, bytes));
            doubts.extend(long.map(|long| format!("the bytes could also be {long}")).or(framed.map(
                |other| format!("the bytes also start like {other}; if they are one, this is the wrong schema and the record is false"),
            )));
        }
        doubts
    }

    /// Adds what else the bytes may be.
    pub(super) fn explained(&mut self, error: Error, frame: Option<Frame>, bytes: &[u8]) -> Error {
        if matches!(error.kind(), ErrorKind::Io(_)) {
            return error;
        }
        if bytes.is_empty() {
            return error.followed_by(". The input is empty".into());
        }
        if let Some(how) = container::outer_compression(&bytes[..bytes.len().min(SIGNATURE_BYTES)])
        {
            return Error::data(container::compressed_as_a_whole(how));
        }
        if lookalikes::replacements(bytes) > 0 {
            return lookalikes::with_text_decoder(error);
        }
        let Some(frame) = frame else { return error };
        let others = Frame::candidates(bytes).filter(|other| *other != frame);
        let others: Vec<Frame> = others.filter(|_| self.settings.writer.is_some()).collect();
        if let Some(other) = others.iter().find(|&&other| self.is_whole(other, bytes)) {
            let lead =
                if frame == Frame::Bare { "A frame was left on" } else { "The framing is another" };
            let text = format!(". {lead}: the bytes decode as {other} (");
            return error.followed_by(hinted(text, Hint::Framing(other.framing())) + ")");
        }
        if let Some(explanation) = self.near_miss(frame, bytes) {
            return error.followed_by(HintedText::from(". ") + explanation);
        }
        if let Some(long) = lookalikes::plain_long(bytes) {
            return error.followed_by(format!(". The bytes may be {long}").into());
        }
        match others.into_iter().find(|&other| frame == Frame::Bare && is_telling(other, bytes)) {
            Some(other) => error.followed_by(hinted(
                format!(". The bytes also start like {other}, but do not decode as one: check that this is that schema, or try "),
                Hint::Framing(other.framing()),
            )),
            None => error,
        }
    }
}

/// Whether a bare datum would seldom start like this frame.
fn is_telling(frame: Frame, bytes: &[u8]) -> bool {
    bytes.len() > frame.length()
        && match frame {
            // Confluent Cloud counts from 100,001.
            Frame::Confluent(id) => matches!(id, SchemaId::Number(1..0x10_0000)),
            // Glue's ids are random UUIDs, which say so in their version and variant.
            Frame::Glue { id, .. } => id[6] >> 4 == 4 && id[8] >> 6 == 2,
            _ => true,
        }
}

fn check_not_plain_long(frame: Frame, bytes: &[u8]) -> Result<()> {
    match lookalikes::plain_long(bytes) {
        Some(long) if frame == Frame::Confluent(SchemaId::Number(0)) => Err(Error::usage(hinted(
            format!(
                "the bytes fit two readings: {long}, and {frame}. If they are Avro, say so with "
            ),
            Hint::Framing(Framing::Confluent),
        ))),
        _ => Ok(()),
    }
}

fn ambiguity(
    fitting: &[Frame],
    bytes: &[u8],
    mut ends_in_newline: impl FnMut(Frame) -> bool,
) -> Error {
    let mut text = HintedText::from(format!("the bytes fit {} readings: ", fitting.len()));
    for (position, &frame) in fitting.iter().enumerate() {
        let newline = bytes.ends_with(b"\n") && ends_in_newline(frame);
        text += format!(
            "{}{frame}{} (",
            if position > 0 { ", and " } else { "" },
            if newline { " before a trailing newline" } else { "" }
        );
        text += Hint::Framing(frame.framing());
        text += ")";
    }
    Error::usage(text + ". Say which it is")
}
