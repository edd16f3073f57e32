//! The bytes of a datum: the smallest values all around, and a telling one at one place.

use std::ops::Range;

use super::{NoWitness, TOO_LARGE, UNWRITABLE};
use crate::limits;
use crate::readers::{Values, Weakness};
use crate::schema::route::Via;
use crate::schema::{Field, Kind, Logical, Meaning, Schema, Type, TypeId};
use crate::value::binary::{write_bytes, write_count, write_long};
use crate::value::calendar;
use crate::value::logical_text;
use crate::value::smallest::{Cost, Smallest};

pub(super) struct Builder<'a> {
    smallest: &'a Smallest,
    pub(super) bytes: Vec<u8>,
    pub(super) cost: Cost,
    /// Which of several notable values to write.
    pub(super) variant: usize,
    /// Values of these kinds are avoided, since they would show another fault.
    weaknesses: &'static [Weakness],
    /// How many of the next fields get a notable value of their own, and not the least.
    pub(super) telling: usize,
}

pub(super) type Built = Result<(), NoWitness>;

impl<'s> Builder<'s> {
    pub(super) fn new(
        smallest: &'s Smallest,
        variant: usize,
        weaknesses: &'static [Weakness],
    ) -> Self {
        Self { smallest, bytes: Vec::new(), cost: Cost::default(), variant, weaknesses, telling: 0 }
    }

    pub(super) fn cost_of(&self, ty: Type<'_>) -> Result<Cost, NoWitness> {
        self.smallest.cost(ty).ok_or(UNWRITABLE)
    }

    pub(super) fn fits(&self, more: Cost) -> Built {
        let is_small = (self.bytes.len() as u64).saturating_add(more.bytes)
            <= limits::WITNESS_BYTES
            && self.cost.plus(more).json_bytes <= limits::WITNESS_JSON_BYTES;
        if is_small { Ok(()) } else { Err(TOO_LARGE) }
    }

    /// Accounts for a value of this type before it is written.
    fn reserve(&mut self, ty: Type<'_>) -> Built {
        let cost = self.cost_of(ty)?;
        self.fits(cost)?;
        self.cost = self.cost.plus(cost);
        Ok(())
    }

    pub(super) fn least(&mut self, ty: Type<'_>) -> Built {
        self.reserve(ty)?;
        self.smallest.write(ty, &mut self.bytes);
        Ok(())
    }

    pub(super) fn least_fields<'a>(&mut self, fields: impl Iterator<Item = Field<'a>>) -> Built {
        for field in fields {
            self.cost = self.cost.plus(Cost::of_prefix(0, field.name()));
            if let Some(left) = self.telling.checked_sub(1) {
                self.telling = left;
                self.variant = (self.variant + 1) % 26;
                self.notable(field.ty(), 1)?;
            } else {
                self.least(field.ty())?;
            }
        }
        Ok(())
    }

    fn open_collection(&mut self, collection: Type<'_>) {
        write_count(&mut self.bytes, 1);
        if collection.is(Kind::Map) {
            self.bytes.push(0);
        }
    }

    /// `descents` lead from the root to the leaf. Returns where the leaf's bytes are.
    pub(super) fn along(
        &mut self,
        writer: &Schema,
        descents: &[(TypeId, Via)],
        leaf: impl FnOnce(&mut Self) -> Built,
    ) -> Result<Range<usize>, NoWitness> {
        let descents = || descents.iter().map(|&(outer, via)| (writer.get(outer), via));
        for (outer, via) in descents() {
            match via {
                Via::Same => {}
                Via::Field(field) => {
                    self.least_fields(outer.fields().take(writer.field(field).position()))?
                }
                Via::Item => self.open_collection(outer),
                Via::Branch(position) => write_count(&mut self.bytes, position),
            }
        }
        let start = self.bytes.len();
        leaf(self)?;
        let leaf = start..self.bytes.len();
        for (outer, via) in descents().rev() {
            match via {
                Via::Field(field) => {
                    self.least_fields(outer.fields().skip(writer.field(field).position() + 1))?
                }
                Via::Item => self.bytes.push(0),
                Via::Same | Via::Branch(_) => {}
            }
        }
        self.fits(Cost::default()).map(|()| leaf)
    }

    pub(super) fn record_with(&mut self, field: Field<'_>, depth: usize) -> Built {
        let fields = field.record().fields();
        self.least_fields(fields.clone().take(field.position()))?;
        self.notable(field.ty(), depth + 1)?;
        self.least_fields(fields.skip(field.position() + 1))
    }

    /// A small value that is unlikely to be anybody's default.
    pub(super) fn notable(&mut self, ty: Type<'_>, depth: usize) -> Built {
        const DEEPEST: usize = 4;
        let is_writable = |inner: &Type<'_>| self.smallest.cost(*inner).is_some();
        let number = self.variant as u8 + 1;
        match ty.kind() {
            _ if depth > DEEPEST => return self.least(ty),
            _ if let Some(logical) = ty.logical() => {
                return self.typical(ty, Some(Meaning::Logical(logical)), None);
            }
            Kind::Union => {
                let Some(position) =
                    ty.branches().position(|branch| !branch.is(Kind::Null) && is_writable(&branch))
                else {
                    return self.least(ty);
                };
                write_count(&mut self.bytes, position);
                return self.notable(ty.child(position), depth + 1);
            }
            Kind::Array | Kind::Map if is_writable(&ty.item()) => {
                self.open_collection(ty);
                self.notable(ty.item(), depth + 1)?;
                self.bytes.push(0);
            }
            Kind::Record if ty.fields().len() > 0 => {
                return self.record_with(ty.field_at(0), depth);
            }
            Kind::Enum if !ty.symbols().is_empty() => {
                write_count(&mut self.bytes, self.variant % ty.symbols().len())
            }
            Kind::Boolean => self.bytes.push(number % 2),
            Kind::Int | Kind::Long => write_long(&mut self.bytes, number.into()),
            Kind::Float => self.bytes.extend(f32::from(number).to_le_bytes()),
            Kind::Double => self.bytes.extend(f64::from(number).to_le_bytes()),
            Kind::String | Kind::Bytes => write_bytes(&mut self.bytes, &[b'a' + number - 1]),
            Kind::Fixed => {
                self.reserve(ty)?;
                self.bytes.resize(self.bytes.len() + ty.size(), b'a' + number - 1);
            }
            _ => return self.least(ty),
        }
        Ok(())
    }

    /// A value such as a producer would write, chosen to show what `read_as` makes of it.
    pub(super) fn typical(
        &mut self,
        ty: Type<'_>,
        meaning: Option<Meaning<'_>>,
        read_as: Option<Logical>,
    ) -> Built {
        if !matches!(ty.kind(), Kind::Int | Kind::Long | Kind::String | Kind::Bytes | Kind::Fixed) {
            return self.notable(ty, 0);
        }
        self.reserve(ty)?;
        let logical = meaning.as_ref().and_then(Meaning::logical);
        let text = match (&meaning, read_as) {
            (
                Some(Meaning::Logical(Logical::Decimal { scale, .. })),
                Some(Logical::Decimal { precision, scale: same }),
            ) if *scale == same => (precision as usize <= limits::DECIMAL_DIGITS)
                .then(|| format!("1{}E{}", "0".repeat(precision as usize), -i64::from(same)))
                .ok_or(TOO_LARGE)?,
            (Some(Meaning::Logical(logical)), _) => logical_text::example(*logical),
            (Some(Meaning::Debezium(name)), _) => debezium_example(name).into(),
            (Some(Meaning::Elapsed(unit)), _) => (90 * unit.per_second()).to_string(),
            (None, _) => "19.99".into(),
        };
        if matches!(ty.kind(), Kind::Int | Kind::Long) {
            let bare = match read_as {
                Some(Logical::Date) => 20_231_114,
                _ if ty.is(Kind::Int) => 1_700_000_000,
                _ => 1_700_000_000_000,
            };
            let number =
                logical.map_or(text.parse().ok(), |logical| calendar::to_number(logical, &text));
            let is_mishandled = |number: &i64| {
                self.weaknesses.iter().any(|weakness| match weakness.values(ty, ty) {
                    Some(Values::Inside(range)) => range.contains(number),
                    Some(Values::Outside(range)) => !range.contains(number),
                    _ => false,
                })
            };
            let fits = |number: &i64| {
                !is_mishandled(number) && (ty.is(Kind::Long) || i32::try_from(*number).is_ok())
            };
            write_long(&mut self.bytes, number.filter(fits).unwrap_or(bare));
            return Ok(());
        }
        let mut content = match logical {
            Some(logical) => logical_text::to_bytes(ty, logical, &text).ok_or(TOO_LARGE)?,
            None => text.into_bytes(),
        };
        if ty.is(Kind::Fixed) {
            content.resize(ty.size(), b'0');
            self.bytes.extend(content);
        } else {
            write_bytes(&mut self.bytes, &content);
        }
        Ok(())
    }
}

fn debezium_example(name: &str) -> &'static str {
    match name.rsplit('.').next().unwrap_or_default() {
        "ZonedTimestamp" | "IsoTimestamp" => "2023-11-14T22:13:20Z",
        "ZonedTime" | "IsoTime" => "22:13:20Z",
        "IsoDate" => "2023-11-14Z",
        "Interval" => "P0Y1M2DT0H0M3S",
        "Year" => "2023",
        "Uuid" => "00000000-0000-4000-8000-000000000001",
        "Json" => "{}",
        "Xml" => "<a/>",
        _ => "a",
    }
}
