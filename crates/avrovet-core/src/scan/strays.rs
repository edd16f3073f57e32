//! Watches for the harms that a reader meets by its own way of reading, whatever its library does.

use foldhash::HashMap;

use super::Criteria;
use super::condition::{Condition, Harm};
use super::probe::{Check, Probe, Watch};
use crate::consumers::{self, Affected};
use crate::data::walk::{RecordId, Step, Walk};
use crate::error::Result;
use crate::finding::Direction;
use crate::readers::Way;
use crate::schema::{FieldId, Kind, Schema, Type, TypeId};

pub(super) fn watch(probe: &mut Probe, proposal: &Schema, criteria: &Criteria) -> Result<()> {
    let writer = probe.writer.clone();
    let mut checks: HashMap<Spot, Vec<Check>> = HashMap::default();
    for &reader in &criteria.readers {
        for harm in
            consumers::harms(reader, &writer, proposal, Direction::Backward, &criteria.kinship)?
        {
            let finding = Some(probe.keys.insert_full(harm.key(proposal)).0);
            let Some(Affected { ty, site, values, throws }) = harm.affected else { continue };
            let condition = values.map_or(Condition::Always, Condition::from);
            let harm = if throws { Harm::Unreadable } else { Harm::Misread };
            checks.entry((ty, site)).or_default().push(Check { condition, harm, finding });
            if reader.profile().way == Way::ByPosition && probe.trial.is_none() {
                let mut walk = Walk::default();
                let root = walk.skip(proposal, proposal.root());
                probe.trial = Some((walk, root));
            }
        }
    }
    if checks.is_empty() {
        return Ok(());
    }
    let mut compiler = Compiler {
        writer: &writer,
        probe,
        checks,
        watches: HashMap::default(),
        records: HashMap::default(),
        pending: Vec::new(),
    };
    let root = compiler.value(writer.root(), None);
    while let Some((id, record)) = compiler.pending.pop() {
        let steps =
            record.fields().map(|field| compiler.value(field.ty(), Some(field.id))).collect();
        compiler.probe.walk.define(id, steps);
    }
    probe.roots.push(root);
    Ok(())
}

/// One of the writer's types and, unless it is named, the innermost field around it.
type Spot = (TypeId, Option<FieldId>);

struct Compiler<'a> {
    writer: &'a Schema,
    probe: &'a mut Probe,
    checks: HashMap<Spot, Vec<Check>>,
    watches: HashMap<Spot, usize>,
    records: HashMap<TypeId, RecordId>,
    pending: Vec<(RecordId, Type<'a>)>,
}

impl<'a> Compiler<'a> {
    fn value(&mut self, ty: Type<'a>, site: Option<FieldId>) -> Step {
        let step = match ty.kind() {
            Kind::Union => {
                Step::Union(ty.branches().map(|branch| self.value(branch, site)).collect())
            }
            Kind::Array => Step::Array(self.value(ty.item(), site).into()),
            Kind::Map => Step::Map(Step::Sized.into(), self.value(ty.item(), site).into()),
            Kind::Record if !self.probe.walk.is_empty(self.writer, ty) => {
                Step::Record(*self.records.entry(ty.id).or_insert_with(|| {
                    let id = self.probe.walk.reserve();
                    self.pending.push((id, ty));
                    id
                }))
            }
            _ => self.probe.walk.skip(self.writer, ty),
        };
        let spot = (ty.id, site.filter(|_| !ty.is_named()));
        if let Some(checks) = self.checks.remove(&spot) {
            self.watches.insert(spot, self.probe.watches.len());
            self.probe.watches.push(Watch { ty: Some(ty.id), checks });
        }
        match self.watches.get(&spot) {
            Some(&watch) => Step::Watched(step.into(), watch),
            None => step,
        }
    }
}
