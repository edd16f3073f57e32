//! From a cause to the smallest datum that shows it, tried on our own reader.

mod build;
mod builder;
mod other_readers;
pub(crate) mod specimen;
mod summary;

use std::sync::Arc;

use foldhash::HashMap;
use serde_json::value::RawValue;

use crate::comparison::{Cause, CauseKind, CauseView, Comparison};
use crate::compat::Refusal;
use crate::data::fault::Problem;
use crate::data::plan::{Plan, missing_field};
use crate::data::program::{Conversion, JsonOptions};
use crate::finding::{Outcome, Witness};
use crate::limits;
use crate::readers::{Effect, Failure};
use crate::schema::route::Step;
use crate::schema::{Kind, Logical, TypeId};
use crate::value::JsonStyle;
use crate::value::smallest::{Avoided, Smallest};

/// Why a finding has no witness.
pub(crate) type NoWitness = &'static str;

const TOLERATED: NoWitness = "Java's reader tolerates this change; only the rules object";
const POLICY: NoWitness = "the data reads well; only a policy objects";
const BEHIND_ALIAS: NoWitness =
    "only a reader that follows the writer's aliases gets this far, and Java's does not";
const TOO_LARGE: NoWitness =
    "the smallest datum that shows it is over 64 KiB, or too large as JSON";
const UNWRITABLE: NoWitness = "no producer can write a datum that reaches this";
pub(crate) const REPORT_FULL: NoWitness =
    "this report already holds 32 MiB of witnesses; list fewer findings";

/// Makes witnesses for the causes of one comparison.
pub(crate) struct WitnessBuilder {
    pub(crate) comparison: Arc<Comparison>,
    smallest: Smallest,
    /// By their options, and by whether the reader's schema reads.
    plans: HashMap<(JsonOptions, bool), Plan>,
}

/// What a reader throws, and at which byte.
#[derive(Clone)]
struct Thrown {
    reason: String,
    offset: usize,
}

/// Whether a cause is of a kind that data can show.
pub(crate) fn is_provable(cause: &Cause) -> bool {
    use Effect::{
        DefaultUsed, FastReaderDefault, FieldSkipped, NamespaceMove, OverstatedItems, Promotion,
    };
    !matches!(
        cause.kind,
        CauseKind::Happens(
            NamespaceMove
                | FastReaderDefault(_)
                | OverstatedItems(_)
                | Promotion
                | DefaultUsed(_)
                | FieldSkipped(_)
        )
    )
}

impl WitnessBuilder {
    pub(crate) fn new(comparison: &Arc<Comparison>) -> Self {
        // A witness should show its own cause, so the rest of the datum avoids the others.
        let mut avoided = Avoided::default();
        for cause in comparison.causes.iter().filter(|cause| {
            matches!(cause.kind, CauseKind::Refused(..) | CauseKind::Happens(Effect::Fails(_)))
        }) {
            let view = comparison.view(cause);
            let shared_symbol = view
                .writer
                .symbols()
                .iter()
                .position(|symbol| view.reader.symbol_position(symbol).is_some());
            match (cause.kind, shared_symbol) {
                (
                    CauseKind::Refused(Refusal::UnknownSymbols, _)
                    | CauseKind::Happens(Effect::Fails(Failure::UnknownSymbols)),
                    Some(symbol),
                ) => {
                    avoided.symbols.insert(view.writer.id, symbol);
                }
                _ => _ = avoided.types.insert(view.writer.id),
            }
        }
        Self {
            smallest: Smallest::new(&comparison.writer, avoided),
            comparison: Arc::clone(comparison),
            plans: HashMap::default(),
        }
    }

    /// `room` is what is left of the report's allowance, in bytes of JSON.
    pub(crate) fn witness(
        &mut self,
        cause: &Cause,
        version: &str,
        room: &mut u64,
    ) -> Result<Witness, NoWitness> {
        let comparison = Arc::clone(&self.comparison);
        let view = comparison.view(cause);
        let is_throwing =
            cause.consequence.is_some_and(|hazard| matches!(hazard.effect, Effect::Fails(_)));
        let (written, read) =
            view.meaning_change().map(|change| change.logical_types()).unwrap_or_default();
        match (cause.kind, written, read) {
            _ if cause.is_by_policy && comparison.follows_both_aliases() => {
                return Err(BEHIND_ALIAS);
            }
            _ if cause.is_by_policy => return Err(POLICY),
            _ if !comparison.consumer.is_reference => {}
            (CauseKind::Quirk, ..) => return Err(TOLERATED),
            (CauseKind::Refused(Refusal::MatchesTwice(_), _), ..) if !is_throwing => {
                return Err(TOLERATED);
            }
            (CauseKind::Refused(Refusal::NameMismatch, _), ..)
                if view.writer.is(Kind::Record) && !is_throwing =>
            {
                return Err(TOLERATED);
            }
            (
                CauseKind::Happens(Effect::LogicalChange),
                Some(Logical::Decimal { precision, scale }),
                Some(Logical::Decimal { precision: wider, scale: same }),
            ) if scale == same && wider > precision => return Err(POLICY),
            _ => {}
        }
        let own = self.attempt(cause, version, room);
        match cause.consequence {
            Some(hazard) if own.is_err() => self.attempt(&hazard.into(), version, room).or(own),
            _ => own,
        }
    }

    fn attempt(
        &mut self,
        cause: &Cause,
        version: &str,
        room: &mut u64,
    ) -> Result<Witness, NoWitness> {
        let comparison = Arc::clone(&self.comparison);
        let mut steps: Vec<Step> = comparison.ascend(cause).collect();
        steps.reverse();
        let view = comparison.view(cause);
        let mut attempt = Err(TOLERATED);
        for variant in 0..build::variants(&view) {
            if *room == 0 {
                return Err(REPORT_FULL);
            }
            let datum = build::datum(&view, &steps, &self.smallest, variant, room)?;
            attempt = if comparison.consumer.is_reference {
                self.try_out(cause, &steps, &datum, version)
            } else {
                self.try_on_other(cause, &steps, &datum, version)
            };
            if attempt.is_ok() {
                break;
            }
        }
        attempt
    }

    fn try_out(
        &mut self,
        cause: &Cause,
        steps: &[Step],
        datum: &build::Datum,
        version: &str,
    ) -> Result<Witness, NoWitness> {
        let converts = matches!(
            cause.kind,
            CauseKind::Happens(Effect::LogicalChange | Effect::LogicalDefault(_))
        );
        let annotation = self.comparison.view(cause).annotation();
        let options = |logical| JsonOptions { wraps_unions: true, logical, annotation };
        let value = self
            .decode(options(Conversion::Off), None, None, &datum.bytes)?
            .map_err(|_| TOO_LARGE)?;
        let reader = Some(self.comparison.reader.root().id);
        let read = self.decode(
            options(if converts { Conversion::Strict } else { Conversion::Off }),
            None,
            reader,
            &datum.bytes,
        )?;
        let without_conversions = if converts {
            self.decode(options(Conversion::Off), None, reader, &datum.bytes)?
        } else {
            read.clone()
        };
        let only_with_conversions = read.is_err() && without_conversions.is_ok();
        let other_failure = match without_conversions {
            Err(thrown) if !self.is_own_failure(cause, &thrown, datum)? => Some(thrown.reason),
            _ => None,
        };
        let is_own = other_failure.is_none() && !only_with_conversions;
        let thrown = read.as_ref().err().map(|thrown| (thrown.reason.as_str(), is_own));
        let mut summary = self.summarise(cause, steps, &datum.bytes[datum.leaf.clone()], thrown)?;
        if only_with_conversions {
            summary +=
                ". Java throws when its logical conversions are on, and reads it when they are off";
        }
        let raw = |json: String| RawValue::from_string(json).map_err(|_| TOO_LARGE);
        Ok(Witness {
            value: raw(value)?,
            hex: hex::encode(&datum.bytes),
            reader: self.comparison.consumer.reader,
            outcome: if read.is_ok() { Outcome::Misread } else { Outcome::Fails },
            read_as: read.ok().map(raw).transpose()?,
            other_failure,
            only_with_conversions,
            version: version.into(),
            summary,
        })
    }

    /// Whether the reader stops at the value that this cause is about, and for this cause.
    fn is_own_failure(
        &mut self,
        cause: &Cause,
        thrown: &Thrown,
        datum: &build::Datum,
    ) -> Result<bool, NoWitness> {
        let comparison = Arc::clone(&self.comparison);
        let view = comparison.view(cause);
        let field = match cause.kind {
            CauseKind::Happens(Effect::Fails(Failure::Clash(_)))
            | CauseKind::Refused(Refusal::MatchesTwice(_), _) => return Ok(true),
            CauseKind::Refused(Refusal::MissingDefault(field), _)
            | CauseKind::Happens(Effect::Fails(Failure::MissingField(field))) => Some(field),
            CauseKind::Happens(Effect::Fails(_)) | CauseKind::Refused(..) => None,
            CauseKind::Happens(_) | CauseKind::Quirk => return Ok(false),
        };
        let options = JsonOptions::from(JsonStyle::Avro);
        // In a union further up, this cause may leave the reader no branch to take.
        if let Some(hazard) = cause.consequence {
            let hazard = Cause::from(hazard);
            let CauseView { writer, reader, .. } = comparison.view(&hazard);
            let at_union = self.decode(options, Some(writer.id), Some(reader.id), &[]);
            if reader.is(Kind::Union)
                && matches!(at_union, Ok(Err(at_union)) if at_union.reason == thrown.reason)
            {
                return Ok(true);
            }
        }
        let leaf = &datum.bytes[datum.leaf.clone()];
        let Err(here) = self.decode(options, Some(view.writer.id), Some(view.reader.id), leaf)?
        else {
            return Ok(false);
        };
        let reason = field.map_or(here.reason, |field| missing_field(view.reader_field(field)));
        // A named type is one cause, wherever it is used.
        let is_here = view.writer.is_named() || thrown.offset == datum.leaf.start + here.offset;
        Ok(is_here && thrown.reason == reason)
    }

    /// Reads a value of `writer`, or a whole datum, as `reader` or as itself. The inner error is
    /// what the reader throws.
    fn decode(
        &mut self,
        options: JsonOptions,
        writer: Option<TypeId>,
        reader: Option<TypeId>,
        bytes: &[u8],
    ) -> Result<Result<String, Thrown>, NoWitness> {
        let plan = match self.plans.entry((options, reader.is_some())) {
            std::collections::hash_map::Entry::Occupied(plan) => plan.into_mut(),
            std::collections::hash_map::Entry::Vacant(slot) => {
                let Comparison { writer, reader: schema, consumer, .. } = &*self.comparison;
                let plan = if reader.is_none() || consumer.is_reference {
                    Plan::new(writer, reader.map(|_| schema), options).map(Plan::on_demand)
                } else {
                    Plan::of(consumer, writer, schema, options)
                };
                slot.insert(plan.map_err(|_| TOO_LARGE)?)
            }
        };
        let op = match writer {
            Some(writer) => plan.entry(writer, reader.unwrap_or(writer)),
            None => plan.root(),
        };
        match op.and_then(|op| plan.decode(op, bytes)).map_err(|_| TOO_LARGE)? {
            Ok(json) if json.len() as u64 <= limits::WITNESS_JSON_BYTES => {
                Ok(Ok(String::from_utf8_lossy(&json).into()))
            }
            Err(fault) if matches!(fault.problem, Problem::Unreadable(_)) => {
                Ok(Err(Thrown { reason: fault.problem.to_string(), offset: fault.offset }))
            }
            _ => Err(TOO_LARGE),
        }
    }
}
