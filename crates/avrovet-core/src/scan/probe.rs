//! The steps that get past a writer's records, with a watch wherever a cause lies.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::Criteria;
use super::condition::{self, Condition, Harm};
use crate::comparison::{Comparison, Ruling, Trace};
use crate::data::walk::{RecordId, Step, Walk};
use crate::error::Result;
use crate::finding::{Direction, Key, Reader};
use crate::readers::{
    Audience, Choices, Effect, Failure, Landing, Library, Resolution, Values, Weakness, resolve,
};
use crate::schema::{Field, FieldId, Kind, Part, Schema, Type, TypeId};
use crate::source::LimitPassed;

pub(super) struct Probe {
    pub(super) writer: Schema,
    pub(super) fingerprint: u64,
    pub(super) walk: Walk,
    /// One for each reader, each of which gets past a whole record.
    pub(super) roots: Vec<Step>,
    /// For a reader by position, how its own schema gets past a record, or fails to.
    pub(super) trial: Option<(Walk, Step)>,
    pub(super) watches: Vec<Watch>,
    /// Of all the findings about this writer's data.
    pub(super) keys: IndexSet<Key, RandomState>,
}

pub(super) struct Watch {
    /// Of the value, in the writer's schema. `None` for the key of a map.
    pub(super) ty: Option<TypeId>,
    pub(super) checks: Vec<Check>,
}

pub(super) struct Check {
    pub(super) condition: Condition,
    pub(super) harm: Harm,
    /// A position in the probe's keys.
    pub(super) finding: Option<usize>,
}

/// The innermost pair of fields around a pair of types.
type Site = Option<(FieldId, FieldId)>;

/// A pair of named types is judged once, and any other pair once for each site.
type Spot = (TypeId, TypeId, Site);

fn spot(writer: Type<'_>, reader: Type<'_>, site: Site) -> Spot {
    let is_named_pair = writer.is_named() && writer.kind() == reader.kind();
    (writer.id, reader.id, site.filter(|_| !is_named_pair))
}

impl Probe {
    pub(super) fn new(writer: &Schema, proposal: &Schema, criteria: &Criteria) -> Result<Self> {
        let writer = writer.in_dialect(criteria.matching.dialect)?;
        let mut probe = Self {
            fingerprint: writer.fingerprints().crc64(),
            writer,
            walk: Walk::default(),
            roots: Vec::new(),
            trial: None,
            watches: Vec::new(),
            keys: IndexSet::default(),
        };
        let writer = probe.writer.clone();
        let ruling = Ruling::new(&writer, proposal, Direction::Backward, criteria.matching)?;
        for Audience { library, readers } in Audience::all(&criteria.readers) {
            probe.add(
                &ruling.as_read_by(library, &criteria.kinship)?,
                &readers,
                criteria.minds_logical_types,
            )?;
        }
        Ok(probe)
    }

    fn add(
        &mut self,
        comparison: &Comparison,
        readers: &[Reader],
        minds_logical_types: bool,
    ) -> Result<()> {
        let Comparison { writer, reader, consumer, .. } = comparison;
        let key = |cause| comparison.key(cause, comparison.describe(cause).0);
        let findings: Vec<usize> =
            comparison.causes.iter().map(|cause| self.keys.insert_full(key(cause)).0).collect();
        let mut effects = Effects::default();
        let mut up_front = Vec::new();
        let is_met =
            |trace: &Trace| readers.iter().any(|reader| reader.profile().meets(trace.effect));
        for Trace { step, effect, cause } in comparison.traces().filter(is_met) {
            let finding = cause.map(|cause| findings[cause]);
            let is_logical = matches!(
                effect,
                Effect::LogicalChange | Effect::LogicalDefault(_) | Effect::BareDefault(_)
            );
            if matches!(effect, Effect::Fails(_)) && comparison.throws_up_front() {
                up_front.push(Check::throws(Condition::Always, finding));
            } else if minds_logical_types || !is_logical {
                let spot = spot(writer.get(step.writer), reader.get(step.reader), step.site);
                effects.entry((spot, effect.skipped_field())).or_default().push((effect, finding));
            }
        }
        let mut compiler = Compiler {
            schemas: (writer, reader),
            consumer,
            library: &mut *(consumer.choices)(writer, reader)?,
            effects,
            probe: self,
            records: HashMap::default(),
            pending: Vec::new(),
        };
        let root = if comparison.throws_up_front() {
            up_front.push(Check::throws(Condition::Always, None));
            let step = compiler.skip(writer.root());
            compiler.watch(step, Some(writer.root()), up_front)
        } else {
            compiler.root()?
        };
        self.roots.push(root);
        Ok(())
    }
}

impl Check {
    fn throws(condition: Condition, finding: Option<usize>) -> Self {
        Self { condition, harm: Harm::Unreadable, finding }
    }
}

type Limited<T> = std::result::Result<T, LimitPassed>;

/// By where they lie and the field that they skip, each with its finding.
type Effects = HashMap<(Spot, Option<FieldId>), Vec<(Effect, Option<usize>)>>;

struct Compiler<'a> {
    schemas: (&'a Schema, &'a Schema),
    consumer: &'a Library,
    library: &'a mut dyn Choices,
    effects: Effects,
    probe: &'a mut Probe,
    records: HashMap<(TypeId, TypeId), RecordId>,
    pending: Vec<PendingRecord<'a>>,
}

/// With the writer's field that feeds each of the reader's.
type PendingRecord<'a> = (RecordId, Type<'a>, Type<'a>, Vec<Option<Field<'a>>>);

impl<'a> Compiler<'a> {
    fn root(&mut self) -> Limited<Step> {
        let (writer, reader) = self.schemas;
        let root = self.value(writer.root(), reader.root(), None)?;
        // Records wait their turn, so that a long chain of them takes no stack.
        while let Some((id, writer, reader, sources)) = self.pending.pop() {
            let steps = self.fields(writer, reader, &sources)?;
            self.probe.walk.define(id, steps);
        }
        Ok(root)
    }

    fn skip(&mut self, writer: Type<'_>) -> Step {
        self.probe.walk.skip(self.schemas.0, writer)
    }

    fn value(&mut self, writer: Type<'a>, reader: Type<'a>, site: Site) -> Limited<Step> {
        let step = match self.records.get(&(writer.id, reader.id)) {
            Some(&known) => self.record_step(writer, known),
            None => self.resolved(writer, reader, site)?,
        };
        Ok(self.watched(step, (writer, reader), site, None))
    }

    fn resolved(&mut self, writer: Type<'a>, reader: Type<'a>, site: Site) -> Limited<Step> {
        Ok(match resolve(self.library, writer, reader)? {
            Resolution::EachBranch => Step::Union(
                writer
                    .branches()
                    .map(|branch| self.value(branch, reader, site))
                    .collect::<Limited<_>>()?,
            ),
            Resolution::BranchesByPosition => {
                let mut branches = Vec::new();
                for (written, read) in writer.branches().zip(reader.branches()) {
                    let step = self.value(written, read, site)?;
                    branches.push(self.watched(step, (written, reader), site, None));
                }
                Step::Union(branches.into())
            }
            Resolution::IntoUnion(Landing::Branch(branch)) => self.value(writer, branch, site)?,
            Resolution::IntoUnion(Landing::ThrowsOnDefault(field)) => {
                let failure = Effect::Fails(Failure::BadDefault(field.id));
                let noted = self.effects.get(&(spot(writer, field.record(), site), None));
                let noted = noted.into_iter().flatten().find(|(effect, _)| *effect == failure);
                let finding = noted.and_then(|(_, finding)| *finding);
                let check = Check::throws(Condition::Always, finding);
                let step = self.skip(writer);
                self.watch(step, Some(writer), vec![check])
            }
            Resolution::Fields(sources) => {
                let id = self.probe.walk.reserve();
                self.records.insert((writer.id, reader.id), id);
                self.pending.push((id, writer, reader, sources));
                self.record_step(writer, id)
            }
            Resolution::Items => {
                let item = Box::new(self.value(writer.item(), reader.item(), site)?);
                if writer.is(Kind::Array) {
                    return Ok(Step::Array(item));
                }
                let checks = self.weak_spots(site, Weakness::keys);
                Step::Map(self.watch(Step::Sized, None, checks).into(), item)
            }
            Resolution::Scalar => {
                let step = self.skip(writer);
                let checks = self.weak_spots(site, |weakness| weakness.values(writer, reader));
                self.watch(step, Some(writer), checks)
            }
            Resolution::IntoUnion(Landing::Nowhere | Landing::Fails(_))
            | Resolution::Fails(_)
            | Resolution::AsWritten
            | Resolution::Symbols => self.skip(writer),
        })
    }

    /// For the values here that the library mishandles with any schema.
    fn weak_spots(
        &mut self,
        site: Site,
        values: impl Fn(Weakness) -> Option<Values>,
    ) -> Vec<Check> {
        let part = site.map_or(Part::Root, |(_, field)| Part::Field(field));
        let check = |&weakness: &Weakness| {
            let condition = values(weakness)?.into();
            let harm = if weakness.throws() { Harm::Unreadable } else { Harm::Misread };
            let key = weakness.key(self.consumer.reader, part, self.schemas.1);
            Some(Check { condition, harm, finding: Some(self.probe.keys.insert_full(key).0) })
        };
        self.consumer.weaknesses.iter().filter_map(check).collect()
    }

    fn record_step(&mut self, writer: Type<'_>, id: RecordId) -> Step {
        if self.probe.walk.is_empty(self.schemas.0, writer) {
            Step::EmptyRecord(id)
        } else {
            Step::Record(id)
        }
    }

    fn fields(
        &mut self,
        writer: Type<'a>,
        reader: Type<'a>,
        sources: &[Option<Field<'a>>],
    ) -> Limited<Vec<Step>> {
        let mut targets = vec![None; writer.fields().len()];
        for (target, source) in reader.fields().zip(sources) {
            if let Some(source) = source {
                targets[source.position()] = Some(target);
            }
        }
        let mut steps = Vec::new();
        for (field, target) in writer.fields().zip(targets) {
            steps.push(match target {
                Some(target) => self.value(field.ty(), target.ty(), Some((field.id, target.id)))?,
                None => {
                    let step = self.skip(field.ty());
                    self.watched(step, (writer, reader), None, Some(field))
                }
            });
        }
        Ok(steps)
    }

    /// With the checks for this pair of types or, within two records, for one field that is skipped.
    fn watched(
        &mut self,
        step: Step,
        (writer, reader): (Type<'_>, Type<'_>),
        site: Site,
        skipped: Option<Field<'_>>,
    ) -> Step {
        let mut checks = Vec::new();
        let place = (spot(writer, reader, site), skipped.map(|field| field.id));
        for &(effect, finding) in self.effects.get(&place).into_iter().flatten() {
            if let Some((condition, harm)) =
                condition::of_effect(self.consumer, effect, (writer, reader), self.schemas)
            {
                checks.push(Check { condition, harm, finding });
            }
        }
        self.watch(step, Some(skipped.map_or(writer, Field::ty)), checks)
    }

    fn watch(&mut self, step: Step, ty: Option<Type<'_>>, checks: Vec<Check>) -> Step {
        if checks.is_empty() {
            return step;
        }
        self.probe.watches.push(Watch { ty: ty.map(|ty| ty.id), checks });
        Step::Watched(Box::new(step), self.probe.watches.len() - 1)
    }
}
