//! One change between the two ends, and the stages by which it can be made.

use super::Wait;
use crate::schema::Field;

/// The schema that a type is taken from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Old,
    Goal,
    /// The goal, with another name for each type whose own is still taken.
    GoalBesideOld,
}

/// What can change on its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// The whole schema, if it is no named type at both ends.
    Top,
    /// Of a pair.
    Name(usize),
    Symbols(usize),
    /// A pair, and one of its slots.
    Slot(usize, usize),
}

/// A field of a step, as a variation on one of either end.
#[derive(Clone)]
pub(super) struct Holder<'a> {
    pub(super) field: Field<'a>,
    pub(super) end: End,
    pub(super) name: String,
    pub(super) aliases: Vec<String>,
    pub(super) fallback: Fallback,
}

/// What a consumer gets for a field that a record lacks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fallback {
    AsWritten,
    /// Its own default, or else the smallest value of its type.
    Placeholder,
    /// The field is made optional.
    Null,
}

impl<'a> Holder<'a> {
    pub(super) fn of(field: Field<'a>, end: End) -> Self {
        let aliases = field.aliases().iter().map(ToString::to_string).collect();
        Self { field, end, name: field.name().into(), aliases, fallback: Fallback::AsWritten }
    }

    /// An optional field stays so.
    pub(super) fn or(&self, fallback: Fallback) -> Self {
        Self { fallback: fallback.max(self.fallback), ..self.clone() }
    }

    pub(super) fn named(&self, name: &str) -> Self {
        Self { name: name.into(), aliases: Vec::new(), ..self.clone() }
    }

    pub(super) fn without_aliases(&self) -> Self {
        self.named(&self.name)
    }

    pub(super) fn with_alias(&self, alias: &str) -> Self {
        Self { aliases: with(&self.aliases, alias), ..self.clone() }
    }
}

pub(super) fn with(aliases: &[String], alias: &str) -> Vec<String> {
    aliases
        .iter()
        .map(String::as_str)
        .filter(|own| *own != alias)
        .chain([alias])
        .map(String::from)
        .collect()
}

/// What a part looks like in one step.
#[derive(Clone)]
pub(super) enum Form<'a> {
    Top(End),
    Name { full_name: String, aliases: Vec<String> },
    Symbols { symbols: Vec<String>, default: Option<String> },
    Fields(Vec<Holder<'a>>),
}

#[derive(Clone)]
pub(super) struct Stage<'a> {
    pub(super) form: Form<'a>,
    pub(super) wait: Option<Wait>,
    pub(super) tasks: Vec<String>,
    /// Whether producers stop writing a field whose value another holds, which consumers must have turned to.
    pub(super) retires_a_field: bool,
}

impl<'a> Stage<'a> {
    pub(super) fn of(form: Form<'a>) -> Self {
        Self { form, wait: None, tasks: Vec::new(), retires_a_field: false }
    }

    pub(super) fn after(&self, wait: Wait) -> Self {
        Self { wait: self.wait.max(Some(wait)), ..self.clone() }
    }

    pub(super) fn task(mut self, task: String) -> Self {
        self.tasks.push(task);
        self
    }
}

/// One stage for each release. The last stays until the plan ends.
pub(super) type Route<'a> = Vec<Stage<'a>>;

pub(super) struct Change<'a> {
    pub(super) part: Part,
    pub(super) released: Stage<'a>,
    /// The best first: those that reach the goal, the shortest first, and then those that get near it.
    /// After the last, the part stays as it is released.
    pub(super) routes: Vec<Route<'a>>,
    pub(super) chosen: usize,
}

impl<'a> Change<'a> {
    pub(super) fn route(&self) -> &[Stage<'a>] {
        self.routes.get(self.chosen).map_or(&[], Vec::as_slice)
    }

    /// Steps count from 1.
    pub(super) fn form_in(&self, step: usize) -> &Form<'a> {
        let route = self.route();
        &route[..step.min(route.len())].last().unwrap_or(&self.released).form
    }

    pub(super) fn has_route(&self) -> bool {
        self.chosen < self.routes.len()
    }
}
