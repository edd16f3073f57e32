//! Ways down two schemas at once, and the budget that bounds any such walk.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::{Field, FieldId, Schema, Type, TypeId};
use crate::limits;
use crate::source::LimitPassed;

/// The last step of a way from the two roots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Route(u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) parent: Option<Route>,
    pub(crate) via: Via,
    pub(crate) writer: TypeId,
    pub(crate) reader: TypeId,
    /// The innermost pair of fields around it, the writer's first.
    pub(crate) site: Option<(FieldId, FieldId)>,
}

/// Which part of the writer's value a step enters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Via {
    /// None: the root, or the reader's choice of a branch.
    Same,
    Field(FieldId),
    Item,
    Branch(usize),
}

/// For steps from the roots down, each of the writer's types on the way, and the part of it that is entered.
pub(crate) fn descents(steps: &[Step]) -> Vec<(TypeId, Via)> {
    steps.windows(2).map(|pair| (pair[0].writer, pair[1].via)).collect()
}

/// A walk that judges each pair of named types once, by the way that needs the least data.
#[derive(Default)]
pub(crate) struct Routes {
    steps: Vec<Step>,
    pending: VecDeque<Route>,
    seen: HashSet<(TypeId, TypeId)>,
}

impl Routes {
    pub(crate) fn from_roots(writer: Type<'_>, reader: Type<'_>) -> Self {
        let root =
            Step { parent: None, via: Via::Same, writer: writer.id, reader: reader.id, site: None };
        Self { steps: vec![root], pending: VecDeque::from([Route(0)]), seen: HashSet::default() }
    }

    pub(crate) const ROOT: Route = Route(0);

    pub(crate) fn step(&self, route: Route) -> Step {
        self.steps[route.0 as usize]
    }

    /// From `route` up to the roots.
    pub(crate) fn ascend(&self, route: Route) -> impl Iterator<Item = Step> {
        std::iter::successors(Some(self.step(route)), |step| {
            step.parent.map(|parent| self.step(parent))
        })
    }

    pub(crate) fn next<'a>(
        &mut self,
        writer: &'a Schema,
        reader: &'a Schema,
    ) -> Option<(Route, Type<'a>, Type<'a>)> {
        loop {
            let route = self.pending.pop_front()?;
            let step = self.step(route);
            let writer = writer.get(step.writer);
            let reader = reader.get(step.reader);
            if !(writer.is_named() && writer.kind() == reader.kind())
                || self.seen.insert((writer.id, reader.id))
            {
                return Some((route, writer, reader));
            }
        }
    }

    pub(crate) fn enter(&mut self, from: Route, via: Via, writer: Type<'_>, reader: Type<'_>) {
        self.push(Step {
            parent: Some(from),
            via,
            writer: writer.id,
            reader: reader.id,
            site: self.step(from).site,
        });
    }

    /// A step that the caller judges itself.
    pub(crate) fn pass(
        &mut self,
        from: Route,
        via: Via,
        writer: Type<'_>,
        reader: Type<'_>,
    ) -> Route {
        self.steps.push(Step {
            parent: Some(from),
            via,
            writer: writer.id,
            reader: reader.id,
            site: self.step(from).site,
        });
        Route(self.steps.len() as u32 - 1)
    }

    #[inline]
    pub(crate) fn enter_field(&mut self, from: Route, writer: Field<'_>, reader: Field<'_>) {
        if !writer.ty().is_twin_of(reader.ty()) {
            self.enter_any_field(from, writer, reader);
        }
    }

    /// Also one whose types are twins.
    pub(crate) fn enter_any_field(&mut self, from: Route, writer: Field<'_>, reader: Field<'_>) {
        self.push(Step {
            parent: Some(from),
            via: Via::Field(writer.id),
            writer: writer.ty().id,
            reader: reader.ty().id,
            site: Some((writer.id, reader.id)),
        });
    }

    fn push(&mut self, step: Step) {
        let route = Route(self.steps.len() as u32);
        self.steps.push(step);
        match step.via {
            // A datum holds every field anyway, but an item or a branch only if it is put there.
            Via::Same | Via::Field(_) => self.pending.push_front(route),
            Via::Item | Via::Branch(_) => self.pending.push_back(route),
        }
    }
}

/// The steps left for comparing two schemas.
pub(crate) struct Budget(usize);

impl Budget {
    pub(crate) fn new(writer: &Schema, reader: &Schema) -> Self {
        Self(limits::COMPARISON_STEPS + 8 * (writer.type_count() + reader.type_count()))
    }

    pub(crate) fn spend(&mut self, steps: usize) -> Result<(), LimitPassed> {
        let passed = || LimitPassed::new(limits::COMPARISON_STEPS, "steps to compare two schemas");
        self.0 = self.0.checked_sub(steps).ok_or_else(passed)?;
        Ok(())
    }

    /// Pays for judging this pair, apart from what is inside it.
    pub(crate) fn spend_on(
        &mut self,
        writer: Type<'_>,
        reader: Type<'_>,
    ) -> Result<(), LimitPassed> {
        const PER_PAIR: usize = 8;
        let members = if writer.kind() == reader.kind() {
            writer.symbols().len() + writer.fields().len() + reader.fields().len()
        } else {
            0
        };
        self.spend(PER_PAIR + members)
    }

    pub(crate) fn check_depth(depth: usize) -> Result<(), LimitPassed> {
        // A union on each side is a level of its own.
        LimitPassed::check(
            depth / 2,
            limits::TYPE_DEPTH,
            "types along one chain of nesting or references",
        )
    }
}
