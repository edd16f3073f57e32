//! Which bytes of a message belong to which field.

use std::ops::Range;

use super::datum;
use super::framing::Frame;
use super::input::Input;
use super::lookalikes;
use super::plan::Plan;
use super::program::JsonOptions;
use crate::error::Result;
use crate::limits;
use crate::schema::{Kind, Schema, Type};
use crate::source::words::{clipped, count};

/// A run of bytes in a message, and what it says.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Piece {
    /// Offsets into the message.
    pub bytes: Range<usize>,
    /// The field, such as `Order.lines[0].sku`.
    pub path: String,
    /// A value, a union's branch or an item count, in a few words.
    pub meaning: String,
}

/// The pieces of some messages, up to a fault or a limit.
pub(super) struct Layout<'a> {
    message: &'a [u8],
    at: usize,
    steps: usize,
    pieces: Vec<Piece>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(message: &'a [u8]) -> Self {
        Self { message, at: 0, steps: 0, pieces: Vec::new() }
    }

    /// Returns whether another message can follow.
    pub(super) fn add_message(&mut self, writer: &Schema, frame: Frame) -> Result<bool> {
        let start = self.at;
        self.add(frame.length(), "frame", frame.to_string());
        let root = writer.root();
        if matches!(frame, Frame::Glue { is_compressed: true, .. }) {
            self.add(self.rest().len(), "zlib", "the datum, compressed".into());
            return Ok(false);
        }
        if frame.omits_length(writer) {
            self.add(self.rest().len(), "bytes", "the value, which has no length in front".into());
            return Ok(false);
        }
        let is_whole = self
            .value(&mut Plan::new(writer, None, JsonOptions::FOR_PEOPLE)?, root, root.short_name())
            .is_some();
        Ok(is_whole && self.at > start && !self.rest().is_empty())
    }

    pub(super) fn add_newline(&mut self) {
        self.add(lookalikes::line_break(self.rest()), "newline", "left out".into());
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.message[self.at..]
    }

    /// What is left is one last piece.
    pub(super) fn finish(mut self) -> Vec<Piece> {
        let why = if self.steps > limits::LAYOUT_VALUES {
            format!(
                "not listed, since this table ends after {}",
                count(limits::LAYOUT_VALUES, "value")
            )
        } else {
            "not read".into()
        };
        self.add(self.rest().len(), "rest", why);
        self.pieces
    }

    fn add(&mut self, length: usize, path: &str, meaning: String) {
        if length > 0 {
            self.pieces.push(Piece {
                bytes: self.at..self.at + length,
                path: path.into(),
                meaning,
            });
        }
        self.at += length;
    }

    fn value(&mut self, plan: &mut Plan, ty: Type<'_>, path: &str) -> Option<()> {
        self.steps += 1;
        if self.steps > limits::LAYOUT_VALUES {
            return None;
        }
        let mut input = Input::new(&self.message[self.at..]);
        match ty.kind() {
            Kind::Record => {
                for field in ty.fields() {
                    self.value(plan, field.ty(), &format!("{path}.{}", field.name()))?;
                }
            }
            Kind::Union => {
                let branch = ty.branches().nth(input.long().ok()?.try_into().ok()?)?;
                self.add(input.offset(), path, format!("branch {}", branch.short_name()));
                self.value(plan, branch, path)?;
            }
            Kind::Array | Kind::Map => self.collection(plan, ty, path)?,
            _ => {
                let op = plan.entry(ty.id, ty.id).ok()?;
                let mut text = Vec::new();
                let length =
                    datum::decode(&plan.program, op, &self.message[self.at..], &mut text).ok()?;
                self.add(length, path, clipped(&String::from_utf8_lossy(&text), 80));
            }
        }
        Some(())
    }

    fn collection(&mut self, plan: &mut Plan, ty: Type<'_>, path: &str) -> Option<()> {
        let mut index = 0;
        loop {
            let mut input = Input::new(&self.message[self.at..]);
            let items = usize::try_from(input.block().ok()?).ok()?;
            self.add(
                input.offset(),
                path,
                if items == 0 {
                    format!("end of the {}", ty.kind().word())
                } else {
                    count(items, "item")
                },
            );
            if items == 0 {
                return Some(());
            }
            for _ in 0..items {
                let mut label = index.to_string();
                if ty.is(Kind::Map) {
                    let mut input = Input::new(&self.message[self.at..]);
                    label =
                        format!("{:?}", clipped(&String::from_utf8_lossy(input.sized().ok()?), 40));
                    self.add(input.offset(), path, format!("key {label}"));
                }
                self.value(plan, ty.item(), &format!("{path}[{label}]"))?;
                index += 1;
            }
        }
    }
}
