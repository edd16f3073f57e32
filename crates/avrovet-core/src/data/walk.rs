//! Getting past a datum without building its value, in time that is bounded by its bytes.

use foldhash::HashMap;

use super::fault::Problem;
use super::input::{Input, Read};
use crate::limits;
use crate::schema::{Kind, Schema, Type, TypeId};
use crate::source::LimitPassed;
use crate::value::smallest::{Avoided, Smallest};

/// `SystemLimitException` allows a collection no more.
const JAVA_ITEMS: u64 = i32::MAX as u64 - 8;

pub(crate) type RecordId = usize;
pub(crate) type WatchId = usize;

/// How to get past one value.
pub(crate) enum Step {
    Nothing,
    Boolean,
    Int,
    Long,
    Fixed(usize),
    Sized,
    /// Of an enum with this many.
    Symbol(usize),
    Union(Box<[Step]>),
    Array(Box<Step>),
    /// For a key, and for its value.
    Map(Box<Step>, Box<Step>),
    Record(RecordId),
    /// A record that takes no bytes, and so is the same wherever it stands in a datum.
    EmptyRecord(RecordId),
    /// Shows the value's bytes to the watcher.
    Watched(Box<Step>, WatchId),
}

pub(crate) trait Watcher {
    fn see(&mut self, watch: WatchId, value: &[u8]);

    /// Whether this datum reaches the empty record for the first time.
    fn enters(&mut self, record: RecordId) -> bool;
}

impl Watcher for () {
    fn see(&mut self, _: WatchId, _: &[u8]) {}

    fn enters(&mut self, _: RecordId) -> bool {
        false
    }
}

/// The steps for the records of one writer's schema.
#[derive(Default)]
pub(crate) struct Walk {
    records: Vec<Vec<Step>>,
    skips: HashMap<TypeId, RecordId>,
    smallest: Option<Smallest>,
}

impl Walk {
    /// The step for a value that nobody looks into.
    pub(crate) fn skip(&mut self, schema: &Schema, ty: Type<'_>) -> Step {
        let mut pending = Vec::new();
        let step = self.skip_later(schema, ty, &mut pending);
        while let Some((id, record)) = pending.pop() {
            let fields = schema.get(record).inner();
            let steps = fields.map(|ty| self.skip_later(schema, ty, &mut pending)).collect();
            self.define(id, steps);
        }
        step
    }

    fn skip_later(
        &mut self,
        schema: &Schema,
        ty: Type<'_>,
        pending: &mut Vec<(RecordId, TypeId)>,
    ) -> Step {
        match ty.kind() {
            Kind::Null | Kind::Broken => Step::Nothing,
            Kind::Boolean => Step::Boolean,
            Kind::Int => Step::Int,
            Kind::Long => Step::Long,
            Kind::Float => Step::Fixed(4),
            Kind::Double => Step::Fixed(8),
            Kind::Fixed if ty.size() == 0 => Step::Nothing,
            Kind::Fixed => Step::Fixed(ty.size()),
            Kind::Bytes | Kind::String => Step::Sized,
            Kind::Enum => Step::Symbol(ty.symbols().len()),
            Kind::Array => Step::Array(self.skip_later(schema, ty.item(), pending).into()),
            Kind::Map => {
                Step::Map(Step::Sized.into(), self.skip_later(schema, ty.item(), pending).into())
            }
            Kind::Union => {
                Step::Union(ty.branches().map(|ty| self.skip_later(schema, ty, pending)).collect())
            }
            Kind::Record if self.is_empty(schema, ty) => Step::Nothing,
            Kind::Record => Step::Record(self.skips.get(&ty.id).copied().unwrap_or_else(|| {
                let id = self.reserve();
                self.skips.insert(ty.id, id);
                pending.push((id, ty.id));
                id
            })),
        }
    }

    /// Whether its values take no bytes.
    pub(crate) fn is_empty(&mut self, schema: &Schema, ty: Type<'_>) -> bool {
        let smallest =
            self.smallest.get_or_insert_with(|| Smallest::new(schema, Avoided::default()));
        smallest.cost(ty).is_some_and(|cost| cost.bytes == 0)
    }

    pub(crate) fn reserve(&mut self) -> RecordId {
        self.records.push(Vec::new());
        self.records.len() - 1
    }

    pub(crate) fn define(&mut self, record: RecordId, mut steps: Vec<Step>) {
        steps.retain(|step| !matches!(step, Step::Nothing));
        self.records[record] = steps;
    }

    pub(crate) fn record_count(&self) -> usize {
        self.records.len()
    }

    /// Moves `input` past one value.
    #[inline]
    pub(crate) fn run(
        &self,
        step: &Step,
        input: &mut Input<'_>,
        watcher: &mut impl Watcher,
    ) -> Read<()> {
        Walker { records: &self.records, watcher }.step(step, input, 0)
    }
}

struct Walker<'a, W> {
    records: &'a [Vec<Step>],
    watcher: &'a mut W,
}

impl<W: Watcher> Walker<'_, W> {
    /// Scalars, and unions of them, are handled in the caller's loop, without a call.
    #[inline(always)]
    fn step(&mut self, mut step: &Step, input: &mut Input<'_>, depth: usize) -> Read<()> {
        loop {
            return match step {
                Step::Nothing => Ok(()),
                Step::Boolean => input.boolean().map(drop),
                Step::Int => input.skip_int(),
                Step::Long => input.skip_long(),
                Step::Fixed(size) => input.take(*size, input.offset()).map(drop),
                Step::Sized => input.sized().map(drop),
                Step::Symbol(symbols) => input.index(*symbols, "symbols of the enum").map(drop),
                Step::Union(branches) => {
                    step = &branches[input.index(branches.len(), "branches of the union")?];
                    continue;
                }
                _ => self.composite(step, input, depth),
            };
        }
    }

    fn composite(&mut self, step: &Step, input: &mut Input<'_>, depth: usize) -> Read<()> {
        LimitPassed::check(depth + 1, limits::DATUM_DEPTH, "levels of nesting in one datum")
            .map_err(|limit| input.fault(input.offset(), Problem::Limit(limit)))?;
        match step {
            Step::EmptyRecord(record) if !self.watcher.enters(*record) => {}
            Step::Record(record) | Step::EmptyRecord(record) => {
                for field in &self.records[*record] {
                    self.step(field, input, depth + 1)?;
                }
            }
            Step::Array(item) | Step::Map(_, item) => {
                let mut claimed = 0_u64;
                while let items @ 1.. = input.block()? {
                    claimed = claimed.saturating_add(items);
                    if claimed > JAVA_ITEMS {
                        return Err(input.invalid(input.offset(), || {
                            "a collection has more items than Java can hold".into()
                        }));
                    }
                    for _ in 0..items {
                        let left = input.rest.len();
                        if let Step::Map(key, _) = step {
                            self.step(key, input, depth)?;
                        }
                        self.step(item, input, depth + 1)?;
                        // The others are the same, however many are claimed.
                        if input.rest.len() == left {
                            break;
                        }
                    }
                }
            }
            Step::Watched(inner, watch) => {
                let before = input.rest;
                self.step(inner, input, depth)?;
                self.watcher.see(*watch, &before[..before.len() - input.rest.len()]);
            }
            _ => {}
        }
        Ok(())
    }
}
