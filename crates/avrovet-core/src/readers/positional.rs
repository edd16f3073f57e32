//! A consumer that decodes with its own schema alone. It pairs the two schemas by position.

use foldhash::{HashMap, HashSet};

use crate::schema::matching::renames::{Kinship, Likeness, likely_renames};
use crate::schema::matching::{pair_fields, unmatched_fields};
use crate::schema::route::{Budget, Route, Routes, Via};
use crate::schema::{Field, FieldId, Kind, Schema, Type, TypeId};
use crate::source::LimitPassed;
use crate::value::smallest::WritableTypes;

/// How the reader's idea of the bytes parts from the writer's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shift {
    /// The writer's field stands where the reader expects another.
    OtherField(FieldId, FieldId),
    /// The reader's record ends before this field of the writer's, and more data follows.
    ExtraField(FieldId),
    /// The same, at the end of the message.
    TrailingField(FieldId),
    /// The writer's record ends before this field of the reader's.
    LackingField(FieldId),
    /// The two types are encoded differently.
    Encoding,
    /// A `long` is read as an `int`.
    Narrowed,
    /// The writer's symbol at this position is the first that has another, or none, in the reader's.
    Symbol(usize),
    /// The reader has another type, or none, at the position of the writer's branch.
    Branch(usize),
}

pub(crate) struct Shifts {
    pub(crate) routes: Routes,
    pub(crate) found: Vec<(Route, Shift)>,
}

/// In each record only the first, since it spoils all that follows.
pub(crate) fn shifts(
    writer: &Schema,
    reader: &Schema,
    kinship: &Kinship,
) -> Result<Shifts, LimitPassed> {
    let mut shifts =
        Shifts { routes: Routes::from_roots(writer.root(), reader.root()), found: Vec::new() };
    let mut budget = Budget::new(writer, reader);
    let writable = WritableTypes::new(writer);
    let mut last_records = None;
    while let Some((route, written, read)) = shifts.routes.next(writer, reader) {
        budget.spend_on(written, read)?;
        let shift = match (written.kind(), read.kind()) {
            _ if written.is_twin_of(read) || !writable.has(written) => None,
            (Kind::Record, Kind::Record) => match shifts.fields(route, written, read, kinship) {
                Some(Shift::ExtraField(field))
                    if last_records
                        .get_or_insert_with(|| always_last(writer))
                        .contains(&written.id) =>
                {
                    Some(Shift::TrailingField(field))
                }
                other => other,
            },
            (Kind::Union, Kind::Union) => {
                shifts.branches(route, written, read);
                None
            }
            (Kind::Array, Kind::Array) | (Kind::Map, Kind::Map) => {
                shifts.routes.enter(route, Via::Item, written.item(), read.item());
                None
            }
            (Kind::Enum, Kind::Enum) => {
                shifted_symbols(written, read).position(|is_shifted| is_shifted).map(Shift::Symbol)
            }
            (Kind::Long, Kind::Int) => Some(Shift::Narrowed),
            _ => (!is_encoded_alike(written, read)).then_some(Shift::Encoding),
        };
        shifts.found.extend(shift.map(|shift| (route, shift)));
    }
    Ok(shifts)
}

/// For each of the writer's symbols, whether the reader has another in its place.
pub(crate) fn shifted_symbols<'a>(
    writer: Type<'a>,
    reader: Type<'a>,
) -> impl Iterator<Item = bool> {
    writer
        .symbols()
        .iter()
        .enumerate()
        .map(move |(position, symbol)| reader.symbols().get(position) != Some(symbol))
}

fn is_encoded_alike(writer: Type<'_>, reader: Type<'_>) -> bool {
    match (writer.kind(), reader.kind()) {
        (Kind::Int | Kind::Long, Kind::Int | Kind::Long)
        | (Kind::String | Kind::Bytes, Kind::String | Kind::Bytes) => true,
        (written, read) => written == read && writer.size() == reader.size(),
    }
}

impl Shifts {
    fn fields<'a>(
        &mut self,
        route: Route,
        writer: Type<'a>,
        reader: Type<'a>,
        kinship: &Kinship,
    ) -> Option<Shift> {
        let [mut written, mut read] = [writer, reader]
            .map(|record| record.fields().filter(|field| !field.ty().is(Kind::Null)));
        let mut old_selves = None;
        loop {
            match (written.next(), read.next()) {
                (Some(ours), Some(theirs)) => {
                    let is_same = ours.name() == theirs.name()
                        || old_selves
                            .get_or_insert_with(|| renamed(writer, reader, kinship))
                            .get(&theirs.id)
                            == Some(&ours.id);
                    if !is_same {
                        return Some(Shift::OtherField(ours.id, theirs.id));
                    }
                    self.routes.enter_field(route, ours, theirs);
                }
                (Some(extra), None) => return Some(Shift::ExtraField(extra.id)),
                (None, lacking) => return lacking.map(|field| Shift::LackingField(field.id)),
            }
        }
    }

    fn branches(&mut self, route: Route, writer: Type<'_>, reader: Type<'_>) {
        for (position, written) in writer.branches().enumerate() {
            let is_elsewhere = || {
                reader
                    .branch(written.kind(), written.full_name())
                    .is_some_and(|(own, _)| own != position)
            };
            let is_its_own = |read: &Type<'_>| {
                if written.is_named() {
                    read.is(written.kind()) && !is_elsewhere()
                } else {
                    is_encoded_alike(written, *read)
                }
            };
            let in_its_place = (position < reader.branches().len()).then(|| reader.child(position));
            match in_its_place.filter(is_its_own) {
                Some(read) => self.routes.enter(route, Via::Branch(position), written, read),
                None => {
                    let step = self.routes.pass(route, Via::Branch(position), written, reader);
                    self.found.push((step, Shift::Branch(position)));
                }
            }
        }
    }
}

/// From the reader's fields to the writer's that they are, by alias or by the evidence of their names.
fn renamed<'a>(writer: Type<'a>, reader: Type<'a>, kinship: &Kinship) -> HashMap<FieldId, FieldId> {
    let (sources, _) = pair_fields(writer, reader);
    let by_alias =
        reader.fields().zip(sources).filter_map(|(field, source)| Some((field.id, source?.id)));
    let (skipped, unfed) = unmatched_fields(writer, reader);
    let by_evidence = likely_renames(&skipped, &unfed, kinship)
        .into_iter()
        .filter(|rename| rename.likeness > Likeness::Slight);
    by_evidence.map(|rename| (rename.added.id, rename.removed.id)).chain(by_alias).collect()
}

/// The records after which a message always ends.
fn always_last(schema: &Schema) -> HashSet<TypeId> {
    let mut uses: HashMap<TypeId, usize> = HashMap::default();
    for inner in schema.types().flat_map(Type::inner).chain([schema.root()]) {
        *uses.entry(inner.id).or_default() += 1;
    }
    let mut last = HashSet::default();
    let mut pending = vec![schema.root()];
    while let Some(ty) = pending.pop() {
        if !ty.is(Kind::Record) || (uses[&ty.id] == 1 && last.insert(ty.id)) {
            pending.extend(ty.branches().chain(ty.fields().next_back().map(Field::ty)));
        }
    }
    last
}
