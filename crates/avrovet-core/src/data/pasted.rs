//! Hex or base64 in several lines: one message on each, or one run of bytes that is wrapped.

use std::io::Write;

use super::decoder::Decoder;
use super::framing::{Frame, Framing};
use super::messages::{Decoded, MessageDecoder};
use crate::error::{Error, Result};
use crate::hint::{Hint, hinted};

impl Decoder<'_> {
    /// The runs of bytes in a text, for [`Self::decode_parts`]. `read` is
    /// [`bytes_from_hex`](crate::bytes_from_hex) or [`bytes_from_base64`](crate::bytes_from_base64).
    ///
    /// # Errors
    /// If `read` fails, or if the lines are one message as well as several.
    pub fn parts_of(self, text: &str, read: fn(&str) -> Result<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        let joined = read(text);
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        match lines.map(read).collect::<Result<Vec<_>>>() {
            Ok(lines) if lines.len() > 1 && !Self::is_container(&lines[0]) => {
                self.for_messages().choose_parts(lines, joined)
            }
            _ => Ok(vec![joined?]),
        }
    }

    /// Like [`Self::decode`], for runs of bytes that each end with a message.
    ///
    /// # Errors
    /// As for [`Self::decode`].
    pub fn decode_parts(self, parts: &[Vec<u8>], mut out: impl Write) -> Result<Decoded> {
        let [first, others @ ..] = parts else { return self.decode(&[][..], out) };
        if others.is_empty() {
            return self.decode(&first[..], out);
        }
        let mut decoder = self.for_messages();
        for part in parts {
            if let Ok(frame) = decoder.detect(part) {
                decoder.expect_one_id(frame, part)?;
            }
        }
        let mut all = decoder.decode(first, &mut out).map_err(|error| error.at("message 1"))?;
        for part in others {
            let place = format!("message {}", all.records + 1);
            all.append(decoder.decode(part, &mut out).map_err(|error| error.at(place))?);
        }
        Ok(all)
    }
}

impl MessageDecoder<'_> {
    fn choose_parts(
        &mut self,
        lines: Vec<Vec<u8>>,
        joined: Result<Vec<u8>>,
    ) -> Result<Vec<Vec<u8>>> {
        let framing = self.whole_as(&lines[0]);
        let is_one_on_each =
            framing.is_some() && lines[1..].iter().all(|line| self.whole_as(line) == framing);
        let is_one_run = joined.as_ref().is_ok_and(|joined| self.whole_as(joined).is_some());
        if self.settings.is_sequence {
            // Base64 without padding gives other bytes once its lines are joined.
            let is_wrapped = is_one_run || joined.as_ref().is_ok_and(|all| *all == lines.concat());
            return Ok(if is_one_on_each || !is_wrapped { lines } else { vec![joined?] });
        }
        if is_one_run && is_one_on_each && framing != Some(Framing::Bare) {
            let lead = "the text fits two readings: one message in several lines, and one message on each line. Put it on one line, or else use ";
            return Err(Error::usage(hinted(lead, Hint::Sequence)));
        }
        Ok(vec![joined?])
    }

    /// The framing under which the writer's schema accounts for all the bytes.
    fn whole_as(&mut self, bytes: &[u8]) -> Option<Framing> {
        self.detect(bytes).ok().filter(|&frame| self.is_whole(frame, bytes)).map(Frame::framing)
    }
}

impl Decoded {
    fn append(&mut self, later: Self) {
        self.records += later.records;
        self.schema_id = later.schema_id.or(self.schema_id);
        for id in later.schema_ids {
            if !self.schema_ids.contains(&id) {
                self.schema_ids.push(id);
            }
        }
        for warning in later.warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }
}
