//! Schemas for which the sink can make no table, or none that holds every value.

use std::sync::Arc;

use foldhash::HashSet;

use super::cells::decimal;
use super::columns::PRECISION;
use crate::consumers::Harm;
use crate::consumers::sinks::converted::ConnectType;
use crate::consumers::sinks::place::Place;
use crate::finding::{Reader, advice, rules};
use crate::schema::{Annotation, Kind, Logical, Schema, TypeId};
use crate::source::LimitPassed;
use crate::witness::specimen::{Leaf, Specimen};

pub(super) struct Obstacles {
    reader: Reader,
    seen: HashSet<TypeId>,
    pub(super) harms: Vec<Harm>,
    /// Otherwise only some values stop the sink.
    pub(super) allow_no_table: bool,
}

impl Obstacles {
    pub(super) fn of(reader: Reader, schema: &Schema) -> Result<Self, LimitPassed> {
        let mut obstacles =
            Self { reader, seen: HashSet::default(), harms: Vec::new(), allow_no_table: false };
        let root = Place::root(schema);
        if root.value.kind() == ConnectType::Struct {
            obstacles.visit(&root)?;
        } else {
            obstacles.allow_no_table = true;
            let why = format!("a row needs a record, and this is a `{}`", schema.root());
            obstacles.add(
                &root,
                "top",
                why,
                "Put the value into a record.",
                root.specimen(Leaf::Least),
            );
        }
        Ok(obstacles)
    }

    fn visit(&mut self, place: &Place<'_, '_>) -> Result<(), LimitPassed> {
        let ty = place.value.ty;
        if place.is_inside_itself() {
            self.allow_no_table = true;
            let why = format!(
                "`{}` holds itself through {}, so its columns would never end",
                ty.short_name(),
                place.holder()
            );
            let action =
                "Refer to the other record by its id, or keep it as `bytes` or as JSON text.";
            self.add(place, "recursive", why, action, Specimen::least(place.schema));
        } else if let Some(Logical::Decimal { precision, .. }) =
            ty.shown_as(Annotation::LogicalType)
            && precision > PRECISION.unsigned_abs()
            && place.value.by_logical_type().is_some()
        {
            let why = format!(
                "{} may have {precision} digits, and a column holds {PRECISION}",
                place.holder()
            );
            // The least number of seventeen bytes has 39 digits.
            let too_long = decimal(place.value, &[&[1][..], &[0; 16]].concat());
            self.add(
                place,
                "digits",
                why,
                "Use a precision of at most 38, or a `string`.",
                place.specimen(too_long),
            );
        } else if !ty.is(Kind::Record) || self.seen.insert(ty.id) {
            for member in place.value.members() {
                self.visit(&place.enter(member)?)?;
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        place: &Place<'_, '_>,
        facts: &str,
        why: String,
        action: &str,
        specimen: Specimen,
    ) {
        let advice =
            advice(format!("Iceberg's sink can make no column for this, and stops: {why}"), action);
        let mut harm = Harm::new(&rules::NO_TABLE, None, place.part(), facts.into(), advice);
        let reader = self.reader;
        harm.proof = Some(Arc::new(move || {
            let written = specimen.write()?;
            written.witness(reader, None, &format!("{} becomes no row", written.leaf()?))
        }));
        self.harms.push(harm);
    }
}
