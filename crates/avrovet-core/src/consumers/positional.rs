//! What a change does to consumers that decode with their own schema alone.

use std::sync::Arc;

use super::harm::{Affected, Harm, sides};
use crate::data::program::JsonOptions;
use crate::finding::{Direction, Reader, Witness, advice, rules};
use crate::readers::Values;
use crate::readers::positional::{Shift, shifted_symbols, shifts};
use crate::schema::matching::renames::Kinship;
use crate::schema::route::{Step, descents};
use crate::schema::{Field, Part, Schema, Type};
use crate::source::{JsonKind, LimitPassed, Node};
use crate::value::JsonStyle;
use crate::value::binary::{write_count, write_long};
use crate::witness::NoWitness;
use crate::witness::specimen::{Leaf, Specimen, parsed};

/// The values that a witness's summary shows on each side.
const SHOWN: usize = 2;
const OTHERWISE: &str =
    "Or give those consumers the writer's schema, as a registry's deserializer does.";

pub(super) fn harms(
    consumer: Reader,
    old: &Schema,
    new: &Schema,
    direction: Direction,
    kinship: &Kinship,
) -> Result<Vec<Harm>, LimitPassed> {
    let (writer, reader) = direction.order(old, new);
    let shifts = shifts(writer, reader, kinship)?;
    let harm = |&(route, shift)| {
        let mut steps: Vec<Step> = shifts.routes.ascend(route).collect();
        steps.reverse();
        let step = shifts.routes.step(route);
        let place = Place { writer, reader, direction, step, shift };
        let specimen = Specimen {
            writer: writer.clone(),
            descents: descents(&steps),
            ty: step.writer,
            leaf: place.leaf(),
        };
        let reader = reader.clone();
        Harm {
            proof: Some(Arc::new(move || witness(consumer, &specimen, &reader))),
            affected: place.affected(),
            ..place.harm()
        }
    };
    Ok(shifts.found.iter().map(harm).collect())
}

struct Place<'a> {
    writer: &'a Schema,
    reader: &'a Schema,
    direction: Direction,
    step: Step,
    shift: Shift,
}

impl<'a> Place<'a> {
    fn types(&self) -> (Type<'a>, Type<'a>) {
        (self.writer.get(self.step.writer), self.reader.get(self.step.reader))
    }

    /// The writer's and the reader's, if the shift is one of fields.
    fn fields(&self) -> (Option<Field<'a>>, Option<Field<'a>>) {
        let (written, read) = match self.shift {
            Shift::OtherField(written, read) => (Some(written), Some(read)),
            Shift::ExtraField(written) | Shift::TrailingField(written) => (Some(written), None),
            Shift::LackingField(read) => (None, Some(read)),
            _ => (None, None),
        };
        (written.map(|id| self.writer.field(id)), read.map(|id| self.reader.field(id)))
    }

    fn harm(&self) -> Harm {
        let (written, read) = self.types();
        let (written_field, read_field) = self.fields();
        let new_type = self.direction.order(written, read).1;
        let new_site = self.step.site.map(|(written, read)| self.direction.order(written, read).1);
        let (part, gone) = match (self.direction.order(written_field, read_field), self.shift) {
            ((_, Some(field)), _) => (Part::Field(field.id), None),
            ((Some(gone), None), _) => (Part::Type(new_type.id), Some(gone.name().into())),
            (_, Shift::Symbol(_)) => (Part::Type(new_type.id), None),
            _ => (new_site.map_or(Part::Root, Part::Field), None),
        };
        let facts = match (written_field.or(read_field), self.shift) {
            (Some(_), _) => {
                [written_field, read_field].map(|field| field.map_or("", Field::name)).join(" ")
            }
            (_, Shift::Symbol(position)) => written.symbols()[position].to_string(),
            _ => [written, read].map(Type::signature).join(" "),
        };
        let (consumers, data) = sides(self.direction);
        let (effect, action) = self.words(data);
        let advice = advice(
            format!("{consumers} that decode by position {effect}"),
            format!("{action} {OTHERWISE}"),
        );
        let is_trailing = matches!(self.shift, Shift::TrailingField(_));
        let rule = if is_trailing { &rules::TRAILING_BYTES } else { &rules::SHIFTED_VALUES };
        Harm { gone, ..Harm::new(rule, Some(self.direction), part, facts, advice) }
    }

    fn words(&self, data: &str) -> (String, &'static str) {
        const KEEP_FIELDS: &str = "Keep the record's fields as they are, and in their order.";
        let (written, read) = self.types();
        let (written_field, read_field) = self.fields();
        let [ours, theirs] = [written_field, read_field].map(|field| field.map_or("", Field::name));
        match self.shift {
            Shift::OtherField(..) => {
                (format!("take the bytes of `{ours}` in {data} for `{theirs}`"), KEEP_FIELDS)
            }
            Shift::ExtraField(_) => (
                format!("take the bytes of `{ours}` in {data} for whatever follows its record"),
                KEEP_FIELDS,
            ),
            Shift::TrailingField(_) => (
                format!("leave the bytes of `{ours}` unread, at the end of each message of {data}"),
                "Check that their library allows bytes to be left over.",
            ),
            Shift::LackingField(_) => (
                format!("look for `{theirs}` in {data}, which lacks it, and use no default"),
                KEEP_FIELDS,
            ),
            Shift::Encoding => (
                format!(
                    "decode the `{written}` in {data} as `{read}`, which is encoded differently"
                ),
                "Keep the type.",
            ),
            Shift::Narrowed => {
                (format!("cannot hold every `long` of {data} in their `int`"), "Keep the type.")
            }
            Shift::Symbol(position) => {
                let symbol = &written.symbols()[position];
                let effect = read
                    .symbols()
                    .get(position)
                    .map_or(format!("throw on `{symbol}` in {data}"), |other| {
                        format!("read `{symbol}` in {data} as `{other}`")
                    });
                (
                    effect,
                    "Keep each symbol in its place, and add new ones last, once every consumer has them.",
                )
            }
            Shift::Branch(position) => {
                let effect = read
                    .branches()
                    .nth(position)
                    .map_or(format!("throw on `{written}` in {data}"), |other| {
                        format!("decode a `{written}` in {data} as `{other}`")
                    });
                (
                    effect,
                    "Keep each branch in its place, and add new ones last, once every consumer has them.",
                )
            }
        }
    }

    fn leaf(&self) -> Leaf {
        let mut bytes = Vec::new();
        match (self.shift, self.fields().0) {
            (Shift::Symbol(position), _) => write_count(&mut bytes, position),
            (Shift::Narrowed, _) => write_long(&mut bytes, 1 << 40),
            (_, field) => return Leaf::Telling(field.map_or(usize::MAX, Field::position)),
        }
        Leaf::Bytes(bytes)
    }

    fn affected(&self) -> Option<Affected> {
        let (written, read) = self.types();
        let values = match self.shift {
            Shift::TrailingField(_) => return None,
            Shift::Symbol(_) => Some(Values::Symbols(shifted_symbols(written, read).collect())),
            Shift::Narrowed => Some(Values::Outside(i32::MIN.into()..=i32::MAX.into())),
            _ => None,
        };
        let site = self.step.site.map(|(written, _)| written).filter(|_| !written.is_named());
        Some(Affected { ty: written.id, site, values, throws: false })
    }
}

fn witness(consumer: Reader, specimen: &Specimen, reader: &Schema) -> Result<Witness, NoWitness> {
    let written = specimen.write()?;
    let plain = JsonOptions::from(JsonStyle::Plain);
    let own = written.json(plain)?;
    let (json, taken) = match written.read_as(reader, plain)? {
        Ok(read) => read,
        Err(thrown) => {
            return written.witness(
                consumer,
                None,
                &format!("{} fails: {thrown}", own.root().excerpt()),
            );
        }
    };
    let read = parsed(json)?;
    let [mut ours, mut theirs] = [Vec::new(), Vec::new()];
    leaves(own.root(), "", &mut ours);
    leaves(read.root(), "", &mut theirs);
    let first = ours.iter().zip(&theirs).take_while(|(ours, theirs)| ours == theirs).count();
    let shown = |all: &[String]| {
        format!("{{{}}}", all[first..].iter().take(SHOWN).cloned().collect::<Vec<_>>().join(", "))
    };
    let summary = match (first == theirs.len(), written.len() - taken) {
        (true, 0) => return Err("the smallest datum that reaches this happens to read the same"),
        (true, left) => format!(
            "{} is read with {left} of its {} bytes left over",
            own.root().excerpt(),
            written.len()
        ),
        _ => format!("{} is read as {}", shown(&ours), shown(&theirs)),
    };
    let read_as = written.read_as(reader, JsonStyle::Avro.into())?.ok().map(|(json, _)| json);
    written.witness(consumer, read_as, &summary)
}

/// Each value that holds no other, after the name of its field.
fn leaves(value: Node<'_>, name: &str, out: &mut Vec<String>) {
    match value.kind() {
        JsonKind::Object if value.entries().next().is_some() => {
            for (key, member) in value.entries() {
                leaves(member, &format!("{}: ", key.raw()), out);
            }
        }
        _ => out.push(format!("{name}{}", value.excerpt())),
    }
}
