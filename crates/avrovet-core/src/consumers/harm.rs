//! One thing that befalls a consumer.

use std::sync::Arc;

use crate::finding::{Advice, Direction, Finding, Key, Reader, Rule, Severity, Witness};
use crate::readers::Values;
use crate::schema::{FieldId, Part, Schema, TypeId};
use crate::witness::NoWitness;

/// Builds the witness, if the finding is listed.
pub(crate) type Proof = Arc<dyn Fn() -> Result<Witness, NoWitness> + Send + Sync>;

pub(crate) struct Harm {
    pub(crate) rule: &'static Rule,
    pub(crate) severity: Severity,
    /// `None` for a harm that no data meets, or that needs no older schema.
    pub(crate) direction: Option<Direction>,
    /// In the new schema.
    pub(crate) part: Part,
    /// The name of a field that the part no longer has, if the harm is about that.
    pub(crate) gone: Option<String>,
    /// What tells it from others of its rule at its place. Keys are made from them, so they never change.
    pub(crate) facts: String,
    pub(crate) advice: Advice,
    pub(crate) proof: Option<Proof>,
    pub(crate) affected: Option<Affected>,
}

/// The stored values that meet a harm.
pub(crate) struct Affected {
    /// In the writer's schema.
    pub(crate) ty: TypeId,
    /// The innermost field around it, unless it is a named type.
    pub(crate) site: Option<FieldId>,
    /// `None` for all.
    pub(crate) values: Option<Values>,
    /// Otherwise the reader's own schema decides whether it throws or misreads.
    pub(crate) throws: bool,
}

impl Harm {
    pub(super) fn new(
        rule: &'static Rule,
        direction: Option<Direction>,
        part: Part,
        facts: String,
        advice: Advice,
    ) -> Self {
        let severity = rule.severity();
        Self {
            rule,
            severity,
            direction,
            part,
            gone: None,
            facts,
            advice,
            proof: None,
            affected: None,
        }
    }

    pub(crate) fn key(&self, new: &Schema) -> Key {
        Key::new(self.rule, self.direction, &[&self.part.identity(new), &self.facts])
    }

    pub(crate) fn path(&self, new: &Schema) -> String {
        let path = self.part.path(new);
        self.gone.as_ref().map_or(path.clone(), |name| format!("{path}.{name}"))
    }

    pub(crate) fn finding(&self, reader: Reader, new: &Schema) -> Finding {
        let span = match self.part {
            Part::Root => new.root().span(),
            Part::Type(ty) => new.get(ty).span(),
            Part::Field(field) => new.field(field).span(),
        };
        Finding {
            severity: self.severity,
            direction: self.direction,
            readers: Some(vec![reader]),
            ..Finding::new(self.rule, self.key(new), span, self.path(new), self.advice.clone())
        }
    }
}

/// Who reads, and what, in the words of someone who runs Kafka.
pub(super) fn sides(direction: Direction) -> (&'static str, &'static str) {
    match direction {
        Direction::Backward => ("consumers on the new schema", "old data"),
        Direction::Forward => ("consumers still on the old schema", "new data"),
    }
}
