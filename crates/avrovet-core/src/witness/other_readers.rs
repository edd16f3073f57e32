//! Trying a datum on a reader other than Java's.

use std::sync::Arc;

use serde_json::value::RawValue;

use super::build::Datum;
use super::summary::{Shown, Side, surround};
use super::{NoWitness, TOO_LARGE, WitnessBuilder};
use crate::comparison::{Cause, CauseKind, CauseView};
use crate::data::program::{Conversion, JsonOptions};
use crate::finding::{Outcome, Witness};
use crate::readers::{Effect, Interpretation};
use crate::schema::route::Step;
use crate::value::JsonStyle;

const TOLERATED: NoWitness = "this reader gets the value that was written";

impl WitnessBuilder {
    pub(super) fn try_on_other(
        &mut self,
        cause: &Cause,
        steps: &[Step],
        datum: &Datum,
        version: &str,
    ) -> Result<Witness, NoWitness> {
        let comparison = Arc::clone(&self.comparison);
        let view = comparison.view(cause);
        let consumer = comparison.consumer;
        let leaf = &datum.bytes[datum.leaf.clone()];
        let avro_json = JsonOptions::from(JsonStyle::Avro);
        let value = self.decode(avro_json, None, None, &datum.bytes)?.map_err(|_| TOO_LARGE)?;
        let read = if consumer.has_reader_schema {
            let converted = JsonOptions { logical: Conversion::Readable, ..avro_json };
            self.decode(converted, None, Some(comparison.reader.root().id), &datum.bytes)?
        } else {
            Ok(value.clone())
        };
        let for_people = JsonOptions { annotation: view.annotation(), ..JsonOptions::FOR_PEOPLE };
        let (written_field, read_field) = view.members();
        let written =
            self.decode(for_people, Some(view.writer.id), None, leaf)?.unwrap_or_default();
        let written = Shown::new(written, written_field);
        let is_failure = !matches!(cause.kind, CauseKind::Happens(effect) if !matches!(effect, Effect::Fails(_)));
        let mut other_failure = None;
        let outcome = if !consumer.has_reader_schema {
            arrival(&view, cause)?
        } else {
            let here = self.decode(for_people, Some(view.writer.id), Some(view.reader.id), leaf)?;
            match (here, &read) {
                (Err(thrown), Err(_)) => format!("fails: {}", thrown.reason),
                (Ok(_), Err(thrown)) if is_failure => format!("fails: {}", thrown.reason),
                (Ok(here), _) if !is_failure => {
                    other_failure = read.as_ref().err().map(|thrown| thrown.reason.clone());
                    let here = Shown::new(here, read_field);
                    let remark = remark(&view, here.value != written.value)?;
                    format!(
                        "is read as {}{remark}",
                        surround(&view, steps, Side::Reader, here.text())
                    )
                }
                _ => return Err(TOLERATED),
            }
        };
        let caveat = if other_failure.is_some() {
            ", once the other findings no longer stop the read"
        } else {
            ""
        };
        let raw = |json: String| RawValue::from_string(json).map_err(|_| TOO_LARGE);
        Ok(Witness {
            value: raw(value)?,
            hex: hex::encode(&datum.bytes),
            reader: consumer.reader,
            outcome: if read.is_ok() { Outcome::Misread } else { Outcome::Fails },
            read_as: read.ok().map(raw).transpose()?,
            other_failure,
            only_with_conversions: false,
            version: version.into(),
            summary: format!(
                "{} {outcome}{caveat} ({})",
                surround(&view, steps, Side::Writer, written.text()),
                consumer.reader
            ),
        })
    }
}

/// Without a reader schema, the point is what the code expects in its place.
fn arrival(view: &CauseView<'_>, cause: &Cause) -> Result<String, NoWitness> {
    let is_hazard = matches!(cause.kind, CauseKind::Happens(_)) || cause.consequence.is_some();
    match view.members().1 {
        _ if !is_hazard || is_same_meaning(view) => Err(TOLERATED),
        Some(field) => Ok(format!("arrives as it is, without `{}`", field.name())),
        None => Ok(format!(
            "arrives as it is, where the code expects `{}`",
            view.reader.with_connect_name()
        )),
    }
}

fn is_same_meaning(view: &CauseView<'_>) -> bool {
    let interpretation = || view.comparison.consumer.interpretation(view.writer, view.reader);
    view.meaning_change().is_some()
        && matches!(interpretation(), Interpretation::Bare | Interpretation::ByWriter)
}

/// What the two values alone do not show.
fn remark(view: &CauseView<'_>, differs: bool) -> Result<String, NoWitness> {
    let CauseView { writer, reader, comparison, .. } = *view;
    Ok(match view.kind {
        _ if is_same_meaning(view) => return Err(TOLERATED),
        CauseKind::Happens(Effect::LogicalChange) => {
            match comparison.consumer.interpretation(writer, reader) {
                Interpretation::OtherClass(gets, expects) => {
                    format!(": {gets}, where the code expects {expects}")
                }
                _ => format!(", which the code takes for `{}`", reader.with_connect_name()),
            }
        }
        CauseKind::Happens(Effect::WrongBranch(branch)) => {
            format!(
                ": a `{}` becomes a `{}`",
                writer.full_name(),
                comparison.reader.get(branch).full_name()
            )
        }
        _ if differs || view.members().0.is_none() => String::new(),
        _ => return Err(TOLERATED),
    })
}
