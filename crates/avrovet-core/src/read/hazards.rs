//! Everything that happens to a writer's values on their way to a reader, but for arriving intact.

use super::resolver::is_undecodable;
use super::{Clash, Resolver};
use crate::schema::equality::Renames;
use crate::schema::pairing::source_field;
use crate::schema::renames::{Likeness, likely_renames};
use crate::schema::route::{Route, Routes, Via};
use crate::schema::{Field, FieldId, Kind, MeaningChange, Schema, Type, TypeId};
use crate::source::{JsonKind, LimitPassed};
use crate::value::smallest::Inhabited;
use crate::value::{DefaultValue, default_value};
use crate::{limits, lint};

/// Why a read throws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Failure {
    /// This field of the reader has no source and no default.
    MissingField(FieldId),
    /// The default of this field of the reader cannot be decoded.
    BadDefault(FieldId),
    TypeMismatch,
    NameMismatch,
    SizeMismatch,
    UnknownSymbols,
    NoBranch,
    Clash(Clash),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Effect {
    Fails(Failure),
    /// The value lands in this branch of the reader's union, which was not meant for it.
    WrongBranch(TypeId),
    /// By the rules the reader's `field` takes the writer's `meant`, but it gets something else.
    WrongField {
        meant: FieldId,
        field: FieldId,
    },
    /// The default of this field of the reader is bent into another value.
    BentDefault(FieldId),
    /// The default of this field of the reader is no value of its logical type.
    LogicalDefault(FieldId),
    LogicalChange,
    LossyPromotion,
    SymbolFallback,
    /// The writer's field is skipped while the reader's, which looks like it, is left to its default.
    LikelyRename {
        skipped: FieldId,
        defaulted: FieldId,
    },
    NamespaceMove,
    /// Java's fast reader throws on an empty array as the default of this union field.
    FastReaderDefault(FieldId),
    Promotion,
    DefaultUsed(FieldId),
    FieldSkipped(FieldId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hazard {
    pub(crate) route: Route,
    pub(crate) effect: Effect,
}

pub(crate) struct Hazards {
    pub(crate) routes: Routes,
    pub(crate) found: Vec<Hazard>,
    /// What the reader's aliases make of the writer's names.
    pub(crate) renames: Renames,
    /// The first field of the writer's that the reader skips, and that is not plainly renamed.
    pub(crate) dropped: Option<FieldId>,
}

/// Only for data that the writer can produce.
pub(crate) fn hazards(writer: &Schema, reader: &Schema) -> Result<Hazards, LimitPassed> {
    hazards_by(Resolver::new(writer, reader)?, writer, reader)
}

/// The same for a reader that also follows the writer's aliases, which Java's does not.
pub(crate) fn hazards_by_both_aliases(
    writer: &Schema,
    reader: &Schema,
) -> Result<Hazards, LimitPassed> {
    hazards_by(
        Resolver::new(writer, reader)?.following_writers_aliases(writer, reader),
        writer,
        reader,
    )
}

fn hazards_by(
    resolver: Resolver,
    writer: &Schema,
    reader: &Schema,
) -> Result<Hazards, LimitPassed> {
    let mut walk = Walk {
        resolver,
        dropped: None,
        inhabited: Inhabited::new(writer),
        routes: Routes::from_roots(writer.root(), reader.root()),
        found: Vec::new(),
    };
    if let Some(clash) = walk.resolver.clash.filter(|_| walk.inhabited.has(writer.root())) {
        walk.note(Routes::ROOT, Effect::Fails(Failure::Clash(clash)));
    }
    while let Some((route, written, read)) = walk.routes.next(writer, reader) {
        if walk.inhabited.has(written) {
            walk.resolver.budget.spend_on(written, read)?;
            walk.judge(route, written, read)?;
            LimitPassed::check(walk.found.len(), limits::FINDINGS, "findings for one schema")?;
        }
    }
    Ok(Hazards {
        routes: walk.routes,
        found: walk.found,
        renames: walk.resolver.renames,
        dropped: walk.dropped,
    })
}

struct Walk {
    resolver: Resolver,
    inhabited: Inhabited,
    dropped: Option<FieldId>,
    routes: Routes,
    found: Vec<Hazard>,
}

impl Walk {
    fn note(&mut self, route: Route, effect: Effect) {
        self.found.push(Hazard { route, effect });
    }

    fn judge(
        &mut self,
        route: Route,
        writer: Type<'_>,
        reader: Type<'_>,
    ) -> Result<(), LimitPassed> {
        if writer.is(Kind::Union) {
            return self.writer_union(route, writer, reader);
        }
        if reader.is(Kind::Union) {
            if let Some(field) = self.resolver.fatal_probe(writer, reader)? {
                let step = self.routes.pass(route, Via::Same, writer, field.record());
                self.note(step, Effect::Fails(Failure::BadDefault(field.id)));
                return Ok(());
            }
            match self.resolver.branch(writer, reader)? {
                Some(branch) => self.land(route, writer, reader, branch),
                None => self.note(route, Effect::Fails(Failure::NoBranch)),
            }
            return Ok(());
        }
        if writer.is_named()
            && writer.kind() == reader.kind()
            && writer.short_name() == reader.short_name()
            && writer.full_name() != reader.full_name()
        {
            self.note(route, Effect::NamespaceMove);
        }
        if let Some(failure) = self.resolver.mismatch(writer, reader) {
            self.note(route, Effect::Fails(failure));
            return Ok(());
        }
        match writer.kind() {
            Kind::Record => self.record(route, writer, reader),
            Kind::Array | Kind::Map => {
                self.routes.enter(route, Via::Item, writer.item(), reader.item())
            }
            Kind::Enum if writer.symbols_missing_from(reader).next().is_none() => {}
            Kind::Enum if reader.default_symbol().is_some() => {
                self.note(route, Effect::SymbolFallback)
            }
            Kind::Enum => self.note(route, Effect::Fails(Failure::UnknownSymbols)),
            _ => self.scalar(route, writer, reader),
        }
        Ok(())
    }

    fn scalar(&mut self, route: Route, writer: Type<'_>, reader: Type<'_>) {
        if MeaningChange::between(writer, reader).is_some() {
            self.note(route, Effect::LogicalChange);
        }
        match (writer.kind(), reader.kind()) {
            (Kind::Int | Kind::Long, Kind::Float)
            | (Kind::Long, Kind::Double)
            | (Kind::Bytes, Kind::String) => {
                self.note(route, Effect::LossyPromotion);
            }
            (written, read) if written != read => self.note(route, Effect::Promotion),
            _ => {}
        }
    }

    fn writer_union(
        &mut self,
        route: Route,
        writer: Type<'_>,
        reader: Type<'_>,
    ) -> Result<(), LimitPassed> {
        let by_position = self.resolver.pairs_by_position(writer, reader)?;
        for (position, branch) in writer.branches().enumerate() {
            if !by_position {
                self.routes.enter(route, Via::Branch(position), branch, reader);
            } else if self.inhabited.has(branch) {
                let step = self.routes.pass(route, Via::Branch(position), branch, reader);
                self.land(step, branch, reader, reader.child(position));
            }
        }
        Ok(())
    }

    /// The writer's value goes into `branch` of the reader's union.
    fn land(&mut self, route: Route, writer: Type<'_>, union: Type<'_>, branch: Type<'_>) {
        if writer.is_named() && writer.full_name() != branch.full_name() {
            let is_claimed = self.resolver.renames.full_name(writer) == branch.full_name();
            let namesakes = || {
                union.branches_called(writer.short_name()).filter(|(_, other)| {
                    other.is(writer.kind()) && other.short_name() == writer.short_name()
                })
            };
            let is_moved = writer.short_name() == branch.short_name()
                && (namesakes().nth(1).is_none() || keeps_content(writer, branch));
            if union.branch(writer.kind(), writer.full_name()).is_some()
                || !(is_claimed || is_moved)
            {
                self.note(route, Effect::WrongBranch(branch.id));
            }
        }
        self.routes.enter(route, Via::Same, writer, branch);
    }

    fn record(&mut self, route: Route, writer: Type<'_>, reader: Type<'_>) {
        let sources = self.resolver.sources(writer, reader);
        let mut is_read = vec![false; writer.fields().len()];
        let mut unfed = Vec::new();
        for (field, source) in reader.fields().zip(sources) {
            let meant = if source.is_some_and(|source| source.name() == field.name()) {
                source
            } else {
                source_field(writer, field)
            };
            unfed.extend((source.is_none() && meant.is_none()).then_some(field));
            match (source, meant) {
                (None, _) if !field.has_default() => {
                    self.note(route, Effect::Fails(Failure::MissingField(field.id)))
                }

                (_, Some(meant)) if source.is_none_or(|source| source.id != meant.id) => {
                    self.note(route, Effect::WrongField { meant: meant.id, field: field.id });
                }
                _ => {}
            }
            match source {
                Some(source) => {
                    is_read[source.position()] = true;
                    self.routes.enter_field(route, source, field);
                }
                None => {
                    self.found.extend(default_hazard(field).map(|effect| Hazard { route, effect }))
                }
            }
        }
        let skipped: Vec<Field<'_>> =
            writer.fields().filter(|field| !is_read[field.position()]).collect();
        for rename in likely_renames(&skipped, &unfed) {
            if rename.added.has_default() {
                self.note(
                    route,
                    Effect::LikelyRename { skipped: rename.removed.id, defaulted: rename.added.id },
                );
            }
            is_read[rename.removed.position()] = rename.likeness == Likeness::Certain;
        }
        let dropped = skipped.iter().find(|field| !is_read[field.position()]);
        self.dropped = self.dropped.or(dropped.map(|field| field.id));
        unfed
            .iter()
            .filter(|field| field.has_default())
            .for_each(|field| self.note(route, Effect::DefaultUsed(field.id)));
        skipped.iter().for_each(|field| self.note(route, Effect::FieldSkipped(field.id)));
    }
}

/// Whether the reader's type has a place for all that the writer's holds.
fn keeps_content(writer: Type<'_>, reader: Type<'_>) -> bool {
    writer.fields().all(|field| reader.field(field.name()).is_some())
}

/// What goes wrong when the reader falls back on this field's default.
fn default_hazard(field: Field<'_>) -> Option<Effect> {
    if field.has_null_default() {
        return None;
    }
    let (default, first) = (field.default()?, field.ty().alternatives().next());
    let is_empty_array = default.is(JsonKind::Array) && default.items().next().is_none();
    match default_value(field)? {
        Err(_) => is_undecodable(field).then_some(Effect::Fails(Failure::BadDefault(field.id))),
        Ok(DefaultValue { bent: Some(_), .. }) => Some(Effect::BentDefault(field.id)),
        Ok(_) if is_empty_array && field.ty().is(Kind::Union) => {
            Some(Effect::FastReaderDefault(field.id))
        }
        Ok(_) => lint::logical_default(first?, default).map(|_| Effect::LogicalDefault(field.id)),
    }
}
