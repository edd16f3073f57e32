//! Everything that happens to a writer's values on their way to a reader, but for arriving intact.

use foldhash::HashSet;

use super::java::collection_size::overstated_item_size;
use super::library::{Library, LogicalTypes};
use super::{Choices, DefaultUse, Failure, Landing, Promotion, Resolution, fastavro, resolve};
use crate::finding::{Rule, rules};
use crate::schema::equality::Renames;
use crate::schema::matching::renames::{Kinship, Likeness, likely_renames};
use crate::schema::matching::source_field;
use crate::schema::route::{Route, Routes, Via};
use crate::schema::{Field, FieldId, Kind, MeaningChange, Schema, Type, TypeId};
use crate::source::{JsonKind, LimitPassed};
use crate::value::smallest::WritableTypes;
use crate::{limits, lint};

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
    /// The default of this field of the reader does not fit, and is read as another value.
    BentDefault(FieldId),
    /// The default of this field of the reader is no value of its logical type.
    LogicalDefault(FieldId),
    /// The default of this field of the reader is filled in without its logical type.
    BareDefault(FieldId),
    /// The default of this field of the reader is past a limit, so what the reader makes of it is not known.
    UnjudgedDefault(FieldId),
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
    /// Java 1.12.2 demands this many bytes for each item of a collection, and the data may have fewer.
    OverstatedItems(usize),
    Promotion,
    DefaultUsed(FieldId),
    FieldSkipped(FieldId),
}

impl Effect {
    /// Its rule, if every healthy history is full of it.
    pub(crate) fn routine_rule(self) -> Option<&'static Rule> {
        match self {
            Self::Promotion => Some(&rules::PROMOTION),
            Self::DefaultUsed(_) => Some(&rules::DEFAULT_USED),
            Self::FieldSkipped(_) => Some(&rules::FIELD_SKIPPED),
            _ => None,
        }
    }

    /// The field of the writer's whose value it is about, where the reader skips that.
    pub(crate) fn skipped_field(self) -> Option<FieldId> {
        match self {
            Self::LikelyRename { skipped, .. } | Self::FieldSkipped(skipped) => Some(skipped),
            _ => None,
        }
    }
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
    /// Whether each failure stops all data, and not only that which reaches it.
    pub(crate) throws_up_front: bool,
}

impl Hazards {
    /// Of a library that gets no further than parsing.
    pub(crate) fn up_front(writer: &Schema, reader: &Schema, failure: Option<Failure>) -> Self {
        let hazard = |failure| Hazard { route: Routes::ROOT, effect: Effect::Fails(failure) };
        Self {
            routes: Routes::from_roots(writer.root(), reader.root()),
            found: failure.map(hazard).into_iter().collect(),
            renames: Renames::default(),
            dropped: None,
            throws_up_front: true,
        }
    }
}

/// Only for data that the writer can produce, unless the library looks at all types before it reads.
pub(crate) fn hazards(
    consumer: &Library,
    library: &mut dyn Choices,
    writer: &Schema,
    reader: &Schema,
    kinship: &Kinship,
) -> Result<Hazards, LimitPassed> {
    let throws_up_front = library.throws_up_front();
    let mut finder = HazardFinder {
        consumer,
        library,
        kinship,
        dropped: None,
        writable: WritableTypes::new(writer),
        routes: Routes::from_roots(writer.root(), reader.root()),
        found: Vec::new(),
    };
    if let Some(clash) = finder.library.clash().filter(|_| finder.writable.has(writer.root())) {
        finder.note(Routes::ROOT, Effect::Fails(Failure::Clash(clash)));
    }
    while let Some((route, written, read)) = finder.routes.next(writer, reader) {
        let arrives_intact = consumer.prefers_own_branch && written.is_twin_of(read);
        if !arrives_intact && (finder.writable.has(written) || throws_up_front) {
            finder.judge(route, written, read)?;
            LimitPassed::check(finder.found.len(), limits::FINDINGS, "findings for one schema")?;
        }
    }
    Ok(Hazards {
        routes: finder.routes,
        found: finder.found,
        renames: finder.library.renames().clone(),
        dropped: finder.dropped,
        throws_up_front,
    })
}

struct HazardFinder<'a> {
    consumer: &'a Library,
    library: &'a mut dyn Choices,
    kinship: &'a Kinship,
    writable: WritableTypes,
    dropped: Option<FieldId>,
    routes: Routes,
    found: Vec<Hazard>,
}

impl HazardFinder<'_> {
    fn note(&mut self, route: Route, effect: Effect) {
        self.found.push(Hazard { route, effect });
    }

    fn judge(
        &mut self,
        route: Route,
        writer: Type<'_>,
        reader: Type<'_>,
    ) -> Result<(), LimitPassed> {
        if writer.is_named()
            && writer.kind() == reader.kind()
            && writer.short_name() == reader.short_name()
            && writer.full_name() != reader.full_name()
        {
            self.note(route, Effect::NamespaceMove);
        }
        match resolve(self.library, writer, reader)? {
            Resolution::EachBranch => {
                // Most unions are optional values, and nothing happens to a null that has its branch.
                let takes_null =
                    self.consumer.prefers_own_branch && reader.null_position().is_some();
                for (position, branch) in writer.branches().enumerate() {
                    if !(takes_null && branch.is(Kind::Null)) {
                        self.routes.enter(route, Via::Branch(position), branch, reader);
                    }
                }
            }
            Resolution::BranchesByPosition => self.branches_by_position(route, writer, reader),
            Resolution::IntoUnion(Landing::Branch(branch)) => {
                self.land(route, writer, reader, branch)
            }
            Resolution::IntoUnion(Landing::ThrowsOnDefault(field)) => {
                let step = self.routes.pass(route, Via::Same, writer, field.record());
                self.note(step, Effect::Fails(Failure::BadDefault(field.id)));
            }
            Resolution::IntoUnion(Landing::Nowhere) => {
                self.note(route, Effect::Fails(Failure::NoBranch))
            }
            Resolution::IntoUnion(Landing::Fails(quirk)) => {
                self.note(route, Effect::Fails(Failure::Quirk(quirk)))
            }
            Resolution::Fails(failure) => self.note(route, Effect::Fails(failure)),
            Resolution::AsWritten => self.note(route, Effect::WrongBranch(reader.id)),
            Resolution::Fields(sources) => self.record(route, writer, reader, sources),
            Resolution::Items => self.items(route, writer, reader),
            Resolution::Symbols => self.symbols(route, writer, reader),
            Resolution::Scalar => self.scalar(route, writer, reader),
        }
        Ok(())
    }

    fn items(&mut self, route: Route, writer: Type<'_>, reader: Type<'_>) {
        if self.consumer.sizes_items_by_reader
            && let Some(bytes) = overstated_item_size(writer, reader)
        {
            self.note(route, Effect::OverstatedItems(bytes));
        }
        self.routes.enter(route, Via::Item, writer.item(), reader.item());
    }

    fn symbols(&mut self, route: Route, writer: Type<'_>, reader: Type<'_>) {
        match writer.symbols_read_by(reader).find(|(symbol, read)| *read != Some(symbol)) {
            Some((_, Some(_))) => self.note(route, Effect::SymbolFallback),
            Some((_, None)) => self.note(route, Effect::Fails(Failure::UnknownSymbols)),
            None => {}
        }
    }

    fn scalar(&mut self, route: Route, writer: Type<'_>, reader: Type<'_>) {
        if MeaningChange::between(writer, reader).is_some() {
            self.note(route, Effect::LogicalChange);
        }
        if writer.kind() != reader.kind() {
            let is_exact = self.consumer.promotion(writer, reader) == Promotion::Exact;
            self.note(route, if is_exact { Effect::Promotion } else { Effect::LossyPromotion });
        }
    }

    fn branches_by_position(&mut self, route: Route, writer: Type<'_>, reader: Type<'_>) {
        for (position, branch) in writer.branches().enumerate() {
            if self.writable.has(branch) {
                let step = self.routes.pass(route, Via::Branch(position), branch, reader);
                self.land(step, branch, reader, reader.child(position));
            }
        }
    }

    /// The writer's value goes into `branch` of the reader's union.
    fn land(&mut self, route: Route, writer: Type<'_>, union: Type<'_>, branch: Type<'_>) {
        if writer.is_named() && writer.full_name() != branch.full_name() {
            let is_claimed = if self.consumer.rewrites_writer {
                self.library.renames().full_name(writer) == branch.full_name()
            } else {
                branch.has_alias(writer.full_name())
            };
            let namesakes = || {
                union.branches_called(writer.short_name()).filter(|(_, other)| {
                    other.is(writer.kind()) && other.short_name() == writer.short_name()
                })
            };
            // Java follows an alias before a short name, so only the others can miss one.
            let is_claimed_elsewhere = || {
                !self.consumer.rewrites_writer
                    && union.branches().any(|other| other.has_alias(writer.full_name()))
            };
            let is_moved = writer.short_name() == branch.short_name()
                && !is_claimed_elsewhere()
                && (namesakes().nth(1).is_none() || keeps_content(writer, branch));
            if union.branch(writer.kind(), writer.full_name()).is_some()
                || !(is_claimed || is_moved)
            {
                self.note(route, Effect::WrongBranch(branch.id));
            }
        } else if self.consumer.tells_apart(writer, branch)
            && union.branch(writer.kind(), writer.full_name()).is_some()
        {
            self.note(route, Effect::WrongBranch(branch.id));
        }
        self.routes.enter(route, Via::Same, writer, branch);
    }

    fn record<'a>(
        &mut self,
        route: Route,
        writer: Type<'a>,
        reader: Type<'a>,
        sources: Vec<Option<Field<'a>>>,
    ) {
        let mut is_read = vec![false; writer.fields().len()];
        let mut unfed = Vec::new();
        let fills_defaults = self.consumer.has_reader_schema;
        let first_hazard = self.found.len();
        for (field, source) in reader.fields().zip(sources) {
            let meant = if source.is_some_and(|source| source.name() == field.name()) {
                source
            } else {
                source_field(writer, field)
            };
            if source.is_none() && meant.is_none() {
                unfed.push(field);
            }
            match (source, meant) {
                (None, _) if !field.has_default() || !fills_defaults => {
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
                    if self.consumer.prefers_own_branch {
                        self.routes.enter_field(route, source, field);
                    } else {
                        // In a union that has not changed, a value can still take another branch.
                        self.routes.enter_any_field(route, source, field);
                    }
                }
                None => {
                    if let Some(effect) = default_hazard(self.consumer, self.library, field) {
                        self.note(route, effect);
                    }
                }
            }
        }
        let skipped: Vec<Field<'_>> =
            writer.fields().filter(|field| !is_read[field.position()]).collect();
        let mut renamed = HashSet::default();
        for rename in likely_renames(&skipped, &unfed, self.kinship) {
            if rename.added.has_default() {
                renamed.extend((!fills_defaults).then_some(rename.added.id));
                self.note(
                    route,
                    Effect::LikelyRename { skipped: rename.removed.id, defaulted: rename.added.id },
                );
            }
            is_read[rename.removed.position()] = rename.likeness == Likeness::Certain;
        }
        // Without defaults such a field is missing too, and the rename is the one cause of that.
        let is_renamed = |hazard: &mut Hazard| matches!(hazard.effect, Effect::Fails(Failure::MissingField(field)) if renamed.contains(&field));
        self.found.extract_if(first_hazard.., is_renamed).for_each(drop);
        let dropped = skipped.iter().find(|field| !is_read[field.position()]);
        self.dropped = self.dropped.or(dropped.map(|field| field.id));
        for field in unfed.iter().filter(|field| field.has_default() && fills_defaults) {
            self.note(route, Effect::DefaultUsed(field.id));
        }
        for field in &skipped {
            self.note(route, Effect::FieldSkipped(field.id));
        }
    }
}

/// Whether the reader's type has a place for all that the writer's holds.
fn keeps_content(writer: Type<'_>, reader: Type<'_>) -> bool {
    writer.fields().all(|field| reader.field(field.name()).is_some())
}

/// What goes wrong when the reader falls back on this field's default.
fn default_hazard(consumer: &Library, library: &dyn Choices, field: Field<'_>) -> Option<Effect> {
    if field.has_null_default() {
        return None;
    }
    let default = field.default()?;
    let is_empty_array = default.is(JsonKind::Array) && default.items().next().is_none();
    match library.default_use(field) {
        DefaultUse::Missing => None,
        DefaultUse::TooLarge(_) => Some(Effect::UnjudgedDefault(field.id)),
        DefaultUse::Throws(_) => Some(Effect::Fails(Failure::BadDefault(field.id))),
        DefaultUse::Altered(..) | DefaultUse::Verbatim(_) => Some(Effect::BentDefault(field.id)),
        DefaultUse::Value(_) if consumer.logical_types != LogicalTypes::OfReader => {
            let is_bare = consumer.logical_types == LogicalTypes::OfWriter
                && fastavro::defaults::lacks_conversion(field.ty(), default);
            is_bare.then_some(Effect::BareDefault(field.id))
        }
        DefaultUse::Value(_) if is_empty_array && field.ty().is(Kind::Union) => {
            Some(Effect::FastReaderDefault(field.id))
        }
        DefaultUse::Value(_) => {
            lint::logical_default(field).map(|_| Effect::LogicalDefault(field.id))
        }
    }
}
