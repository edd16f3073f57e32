//! Chooses a route for each change, and checks the steps that they make together.
//!
//! Each change is first tried alone, on a sketch that has nothing else. Only what needs the whole
//! schema or its past, such as a named consumer, then sends a change on to its next route.

use foldhash::{HashMap, HashSet};

use super::drawing::Drawing;
use super::pairs::Pairs;
use super::stage::{Change, End, Form, Part, Stage};
use super::{field_routes, type_routes};
use crate::error::Result;
use crate::history::History;
use crate::review::{Policy, Review, Subject};
use crate::schema::{Field, Schema, Type};
use crate::source::Source;

/// How often the steps are checked together before the search gives up.
const ROUNDS: usize = 24;

pub(super) struct Search<'a> {
    review: &'a Review,
    history: &'a History,
    pairs: Pairs<'a>,
    pub(super) changes: Vec<Change<'a>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(review: &'a Review, history: &'a History, pairs: Pairs<'a>) -> Self {
        let mut changes = Vec::new();
        let mut add = |part, ways: Option<(Stage<'a>, _)>| {
            changes.extend(ways.map(|(released, routes)| Change {
                part,
                released,
                routes,
                chosen: 0,
            }));
        };
        if !pairs.is_same_type(pairs.old.root(), pairs.goal.root()) {
            add(
                Part::Top,
                Some((Stage::of(Form::Top(End::Old)), vec![vec![Stage::of(Form::Top(End::Goal))]])),
            );
        }
        for (position, pair) in pairs.all.iter().enumerate() {
            add(Part::Name(position), type_routes::of_name(pair));
            add(Part::Symbols(position), type_routes::of_symbols(pair));
            for (slot, own) in pair.slots.iter().enumerate() {
                add(Part::Slot(position, slot), field_routes::of(*own, &pairs));
            }
        }
        Self { review, history, pairs, changes }
    }

    /// Whether earlier steps have left a value in a field that the goal lacks.
    pub(super) fn is_under_way(&self) -> bool {
        self.pairs.all.iter().flat_map(|pair| &pair.slots).any(|slot| slot.stand_in.is_some())
    }

    /// The schema of each step, all of which pass. `None` if no such steps were found.
    pub(super) fn run(&mut self) -> Result<Option<Vec<Schema>>> {
        let mut alone = self.review.policy.clone();
        alone.consumers.clear();
        let mut doubted: Vec<usize> = (0..self.changes.len()).collect();
        for _ in 0..ROUNDS {
            for &position in &doubted {
                while self.changes[position].has_route()
                    && !self.passes_alone(&self.changes[position], &alone)?
                {
                    self.changes[position].chosen += 1;
                }
            }
            doubted = match self.check_together()? {
                Ok(steps) => return Ok(Some(steps)),
                Err(blamed) => blamed,
            };
            if doubted.is_empty() {
                break;
            }
            for &position in &doubted {
                self.changes[position].chosen += 1;
            }
        }
        Ok(None)
    }

    fn subject(&self, json: String) -> Subject {
        let subject = &self.review.subject;
        Subject::new(subject.name(), Source::generated(subject.source().name(), json))
    }

    fn passes_alone(&self, change: &Change<'a>, policy: &Policy) -> Result<bool> {
        let mut history = History::new();
        for step in 0..=change.route().len() {
            let sketch =
                self.subject(Drawing::sketch(&self.pairs, change.part, change.form_in(step)));
            if step > 0 && sketch.check(&history, policy)?.is_blocked() {
                return Ok(false);
            }
            // What cannot be drawn alone is left to the check of the whole.
            let Ok(schema) = sketch.schema() else { break };
            history.push(step.to_string(), schema);
        }
        Ok(true)
    }

    /// The steps, or else the changes that their blockers are about.
    fn check_together(&self) -> Result<std::result::Result<Vec<Schema>, Vec<usize>>> {
        let length =
            self.changes.iter().map(|change| change.route().len()).max().unwrap_or(0).max(1);
        let mut history = self.history.clone();
        let mut steps: Vec<Schema> = Vec::new();
        let mut blamed = HashSet::default();
        let mut is_blocked = false;
        for step in 1..=length {
            let forms =
                self.changes.iter().map(|change| (change.part, change.form_in(step))).collect();
            let subject = self.subject(Drawing::whole(&self.pairs, forms));
            let review = subject.check(&history, &self.review.policy)?;
            let Ok(schema) = subject.schema() else {
                return Ok(Err(self.longest_route().into_iter().collect()));
            };
            if review.is_blocked() {
                is_blocked = true;
                blamed
                    .extend(self.blame(&review, [&schema, steps.last().unwrap_or(self.pairs.old)]));
            }
            history.push(format!("step {step}"), schema.clone());
            steps.push(schema);
        }
        if is_blocked && blamed.is_empty() {
            blamed.extend(self.longest_route());
        }
        Ok(if is_blocked { Err(blamed.into_iter().collect()) } else { Ok(steps) })
    }

    /// The likeliest cause of a blocker that names no change.
    fn longest_route(&self) -> Option<usize> {
        let open = (0..self.changes.len()).filter(|&position| self.changes[position].has_route());
        open.max_by_key(|&position| self.changes[position].route().len())
    }

    /// For each blocker, the nearest change at or around its path that has a route to give up.
    fn blame(&self, review: &Review, schemas: [&Schema; 2]) -> Vec<usize> {
        let fields: HashMap<String, Field<'_>> = schemas
            .iter()
            .flat_map(|schema| schema.fields())
            .map(|field| (field.path(), field))
            .collect();
        let mut by_name: HashMap<(&str, &str), usize> = HashMap::default();
        for (position, change) in
            self.changes.iter().enumerate().filter(|(_, change)| change.has_route())
        {
            let (Part::Name(pair) | Part::Symbols(pair) | Part::Slot(pair, _)) = change.part else {
                continue;
            };
            for ty in [self.pairs.all[pair].old, self.pairs.all[pair].goal] {
                for stage in change.route().iter().chain([&change.released]) {
                    let names = match &stage.form {
                        Form::Fields(holders) => {
                            holders.iter().map(|holder| holder.name.as_str()).collect()
                        }
                        _ => vec![""],
                    };
                    by_name
                        .extend(names.into_iter().map(|name| ((ty.full_name(), name), position)));
                }
            }
        }
        let at_field = |field: Field<'_>| {
            let own = by_name.get(&(field.record().full_name(), field.name())).copied();
            own.or_else(|| change_of_type(field.ty(), &by_name))
        };
        let blockers = review.findings().filter(|finding| review.is_blocker(finding));
        let blame = |path: &str| {
            let outer = path.rmatch_indices('.').map(|(end, _)| &path[..end]);
            let mut around = [path].into_iter().chain(outer).filter_map(|path| fields.get(path));
            around
                .find_map(|field| at_field(*field))
                .or_else(|| change_of_type(schemas[0].root(), &by_name))
        };
        blockers.filter_map(|finding| blame(finding.path())).collect()
    }
}

/// A change to the name or the symbols of a type that this one is, or holds directly.
fn change_of_type(ty: Type<'_>, by_name: &HashMap<(&str, &str), usize>) -> Option<usize> {
    if ty.is_named() {
        return by_name.get(&(ty.full_name(), "")).copied();
    }
    ty.inner().find_map(|inner| change_of_type(inner, by_name))
}
