//! Calls between a client and a server whose protocols differ.
//!
//! Backward is a new server with an old client, and forward is an old server with a new client. The
//! client writes the request and the server the reply, so one call reads data in both directions.

use super::Comparison;
use crate::error::Result;
use crate::finding::{Advice, Direction, Rule, Severity, rules};
use crate::schema::equality::{Sameness, same};
use crate::schema::matching::Matching;
use crate::schema::messages::{Message, Payload};
use crate::schema::{Field, Schema};
use crate::source::Span;

/// One part of a message that both protocols have, but differently.
pub(crate) struct ChangedPayload<'a> {
    pub(crate) old: Schema,
    pub(crate) new: Schema,
    pub(crate) field: Field<'a>,
    payload: Payload,
}

/// The reply of a one-way message is left out, since there is none.
pub(crate) fn changed_payloads<'a>(old: &Schema, new: &'a Schema) -> Vec<ChangedPayload<'a>> {
    let mut changed = Vec::new();
    for message in new.messages() {
        let Some(before) = old.message_like(message) else { continue };
        for payload in Payload::ALL {
            let (old_field, field) = (before.field(payload), message.field(payload));
            let is_sent =
                payload == Payload::Request || !(message.is_one_way() || before.is_one_way());
            if is_sent && !same(old_field.ty(), field.ty(), Sameness::Registry) {
                changed.push(ChangedPayload {
                    old: old.rooted_at(old_field.ty()),
                    new: new.rooted_at(field.ty()),
                    field,
                    payload,
                });
            }
        }
    }
    changed
}

impl ChangedPayload<'_> {
    /// `direction` is that of the call.
    pub(crate) fn compare(&self, direction: Direction, matching: Matching) -> Result<Comparison> {
        let comparison =
            Comparison::new(&self.old, &self.new, self.payload.turn(direction), matching)?;
        Ok(Comparison { call: Some((self.payload, self.field.id)), ..comparison })
    }
}

impl Payload {
    /// From the direction of a call to that of this part of it, or back.
    fn turn(self, direction: Direction) -> Direction {
        match (self, direction) {
            (Self::Request, same) => same,
            (_, Direction::Backward) => Direction::Forward,
            (_, Direction::Forward) => Direction::Backward,
        }
    }
}

impl Comparison {
    pub(crate) fn payload(&self) -> Option<Payload> {
        self.call.map(|(payload, _)| payload)
    }

    /// The field of the new message that the compared type stands in.
    pub(super) fn message_field(&self) -> Option<Field<'_>> {
        let new = self.direction.order(&self.writer, &self.reader).1;
        self.call.map(|(_, field)| new.field(field))
    }

    /// The direction that a mode asks for, and that findings and changes name.
    pub(crate) fn asked_direction(&self) -> Direction {
        self.payload().map_or(self.direction, |payload| payload.turn(self.direction))
    }

    /// For a part of a message, a sentence on who writes it and who reads it.
    pub(crate) fn call_note(&self) -> Option<String> {
        let message = Message(self.message_field()?.record()).name();
        let (client, server) = self.asked_direction().order("an old", "a new");
        Some(match self.payload()? {
            Payload::Request => format!(
                "In a call of `{message}`, {client} client writes this and {server} server reads it"
            ),
            _ => format!(
                "In the reply to `{message}`, {server} server writes this and {client} client reads it"
            ),
        })
    }
}

/// A call that fails whatever is sent in it.
pub(crate) struct FailingCall {
    pub(crate) rule: &'static Rule,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    /// In the new protocol.
    pub(crate) span: Span,
    pub(crate) advice: Advice,
}

pub(crate) fn failing_calls(old: &Schema, new: &Schema, direction: Direction) -> Vec<FailingCall> {
    let (client, server) = direction.order(old, new);
    let mut failing = Vec::new();
    for called in client.messages() {
        let name = called.name();
        let (rule, severity, span, advice) = match (server.message_like(called), direction) {
            (None, Direction::Backward) => (
                &rules::MISSING_MESSAGE,
                Severity::Critical,
                new.root().span(),
                Advice::of_change(
                    &format!("the message `{name}` is removed"),
                    "a new server throws when an old client calls it",
                    "Keep the message until no client calls it.".into(),
                ),
            ),
            // No call that works today is affected.
            (None, Direction::Forward) => (
                &rules::MISSING_MESSAGE,
                Severity::Medium,
                called.0.span(),
                Advice::of_change(
                    &format!("the message `{name}` is new"),
                    "an old server throws when a new client calls it",
                    "Upgrade every server before any client calls it.".into(),
                ),
            ),
            (Some(served), _) if served.is_one_way() != called.is_one_way() => {
                let changed = direction.order(called, served).1;
                let (client, server) = direction.order("an old", "a new");
                let change = if changed.is_one_way() { "becomes" } else { "is no longer" };
                let advice = Advice::of_change(
                    &format!("the message `{name}` {change} one-way"),
                    &format!(
                        "{server} server throws when {client} client calls it over an open connection"
                    ),
                    "Leave it as it was, and add a new message beside it.".into(),
                );
                (&rules::ONE_WAY_CHANGED, Severity::Critical, changed.one_way_span(), advice)
            }
            (Some(_), _) => continue,
        };
        failing.push(FailingCall { rule, severity, message: name, span, advice });
    }
    failing
}
