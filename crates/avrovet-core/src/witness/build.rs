//! The datum that shows one cause of a comparison.

use std::ops::Range;

use super::NoWitness;
use super::builder::{Builder, Built};
use crate::comparison::{CauseKind, CauseView};
use crate::compat::Refusal;
use crate::limits;
use crate::readers::{Effect, Failure, Promotion};
use crate::schema::route::{Step, descents};
use crate::value::binary::{write_bytes, write_count, write_long};
use crate::value::smallest::Smallest;

pub(super) struct Datum {
    pub(super) bytes: Vec<u8>,
    /// The value at the end of the route.
    pub(super) leaf: Range<usize>,
}

/// How many different values are worth a try: one may happen to equal the default that hides it.
pub(super) fn variants(view: &CauseView<'_>) -> usize {
    if view.members().0.is_some() { 2 } else { 1 }
}

pub(super) fn datum(
    view: &CauseView<'_>,
    steps: &[Step],
    smallest: &Smallest,
    variant: usize,
    room: &mut u64,
) -> Result<Datum, NoWitness> {
    let writer = &view.comparison.writer;
    let mut builder = Builder::new(smallest, variant, view.comparison.consumer.weaknesses);
    // No datum through a type is smaller than that type's smallest, which settles most refusals at once.
    for step in steps {
        builder.fits(builder.cost_of(writer.get(step.writer))?)?;
    }
    let built = builder.along(writer, &descents(steps), |builder| leaf(builder, view));
    *room = room.saturating_sub(
        builder.cost.json_bytes.min(limits::WITNESS_JSON_BYTES) + steps.len() as u64,
    );
    built.map(|leaf| Datum { bytes: builder.bytes, leaf })
}

fn leaf(builder: &mut Builder<'_>, view: &CauseView<'_>) -> Built {
    let writer = view.writer;
    let reader = view.reader;
    match (view.kind, view.members().0) {
        (_, Some(field)) => return builder.record_with(field, 0),
        (
            CauseKind::Refused(Refusal::UnknownSymbols, _)
            | CauseKind::Happens(Effect::SymbolFallback | Effect::Fails(Failure::UnknownSymbols)),
            _,
        ) => {
            let missing = writer
                .symbols_missing_from(reader)
                .next()
                .and_then(|symbol| writer.symbol_position(symbol));
            write_count(&mut builder.bytes, missing.unwrap_or(0));
        }
        (CauseKind::Happens(Effect::LossyPromotion), _) => {
            match view.comparison.consumer.promotion(writer, reader) {
                Promotion::Rounds(bits) => write_long(&mut builder.bytes, (1 << bits) + 1),
                Promotion::Omitted => return builder.notable(writer, 0),
                _ => write_bytes(&mut builder.bytes, &[0xff]),
            }
        }
        (CauseKind::Happens(Effect::LogicalChange), _) => {
            let annotation = view.annotation();
            return builder.typical(
                writer,
                writer.meaning(annotation),
                reader.shown_as(annotation),
            );
        }
        _ => return builder.least(writer),
    }
    Ok(())
}
