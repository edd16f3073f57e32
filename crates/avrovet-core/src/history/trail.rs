//! One field or type, followed from version to version across renames.

use foldhash::HashSet;

use crate::diff::{Change, ChangeKind};
use crate::error::{Error, Result};
use crate::schema::matching::pair_fields;
use crate::schema::matching::renames::{Kinship, Likeness, likely_renames};
use crate::schema::{Field, Kind, Schema, Type, name};
use crate::source::words::nearest;

/// The way to a field or a type, in the names of one version. That version need not have it.
#[derive(Clone)]
pub(super) struct Trail {
    /// The full name of the type that it starts at. `None` for the top-level type.
    start: Option<String>,
    steps: Vec<Step>,
}

#[derive(Clone)]
struct Step {
    /// A short name, which tells the records of a union apart.
    record: String,
    field: String,
}

impl Trail {
    /// One for each version, starting from the newest that has `path`.
    pub(super) fn through(versions: &[Schema], path: &str) -> Result<Vec<Self>> {
        let mut newest_first = versions.iter().enumerate().rev();
        let (anchor, found) = newest_first
            .find_map(|(position, schema)| Some((position, Self::find(schema, path)?)))
            .ok_or_else(|| unknown_path(versions, path))?;
        let mut trails = vec![found; versions.len()];
        for older in (0..anchor).rev() {
            trails[older] =
                trails[older + 1].carried(&versions[older + 1], &versions[older], older_self);
        }
        for newer in anchor + 1..versions.len() {
            trails[newer] =
                trails[newer - 1].carried(&versions[newer - 1], &versions[newer], newer_self);
        }
        Ok(trails)
    }

    /// A path starts with the name of a type, or else with a field of the top-level one.
    fn find(schema: &Schema, path: &str) -> Option<Self> {
        let from_type = |ty: Type<'_>| {
            let after = |name| {
                path.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with('.'))
            };
            let rest = after(ty.full_name()).or_else(|| after(ty.short_name()))?;
            let start = (ty.id != schema.root().id).then(|| ty.full_name().to_owned());
            Some(Self { start, steps: steps(ty, rest.split('.').skip(1))? })
        };
        let mut starts = schema.types().filter(|ty| ty.is_named() || ty.id == schema.root().id);
        starts
            .find_map(from_type)
            .or_else(|| Some(Self { start: None, steps: steps(schema.root(), path.split('.'))? }))
    }

    fn start_in<'a>(&self, schema: &'a Schema) -> Option<Type<'a>> {
        let Some(start) = &self.start else { return Some(schema.root()) };
        let is_meant = |ty: &Type<'_>| {
            ty.is_named() && (ty.has_alias(start) || ty.short_name() == name::split(start).1)
        };
        schema.named(start).or_else(|| schema.types().find(is_meant))
    }

    /// Its fields, as far as this version has them, and the type at its end if it has them all.
    fn walk<'a>(&self, schema: &'a Schema) -> (Vec<Field<'a>>, Option<Type<'a>>) {
        let mut fields = Vec::new();
        let mut end = self.start_in(schema);
        for step in &self.steps {
            let field = end.and_then(|ty| step.record_in(ty)?.field(&step.field));
            fields.extend(field);
            end = field.map(Field::ty);
        }
        (fields, end)
    }

    /// The same trail in the names of a neighbouring version.
    fn carried(
        &self,
        from: &Schema,
        to: &Schema,
        other_self: for<'a> fn(Field<'a>, Type<'a>) -> Option<Field<'a>>,
    ) -> Self {
        let (known, _) = self.walk(from);
        let mut trail = self.clone();
        let aliases = self.start_in(from).map_or(&[][..], Type::aliases);
        let mut ty = self.start_in(to).or_else(|| aliases.iter().find_map(|alias| to.named(alias)));
        if let Some((start, ty)) = trail.start.as_mut().zip(ty) {
            *start = ty.full_name().into();
        }
        for (position, step) in trail.steps.iter_mut().enumerate() {
            let Some(record) = ty.and_then(|ty| step.record_in(ty)) else { break };
            step.record = record.short_name().into();
            if let Some(field) = known.get(position).and_then(|field| other_self(*field, record)) {
                step.field = field.name().into();
            }
            ty = record.field(&step.field).map(Field::ty);
        }
        trail
    }

    /// What findings call it, if this version has it.
    pub(super) fn path_in(&self, schema: &Schema) -> Option<String> {
        let (fields, end) = self.walk(schema);
        end.map(|end| fields.last().map_or_else(|| end.path(), |field| field.path()))
    }

    /// Keeps the changes to it, those inside its type, and those that make it come or go.
    pub(super) fn keep_own(
        &self,
        schema: &Schema,
        (old_trail, old): (&Self, &Schema),
        changes: &mut Vec<Change>,
    ) {
        let (fields, end) = self.walk(schema);
        let (old_fields, old_end) = old_trail.walk(old);
        let own = self.path_in(schema);
        let inside: HashSet<String> = end.map_or_else(HashSet::default, |end| {
            schema.rooted_at(end).types().filter(|ty| ty.is_named()).map(Type::path).collect()
        });
        let is_removal = |change: &Change| {
            let place = change.old_location.as_ref().map(|location| &location.0);
            let is_at = |field: &Field<'_>| {
                place.is_some_and(|place| {
                    place.source.is(&field.span().source) && place.range == field.span().range
                })
            };
            change.kind == ChangeKind::FieldRemoved
                && old_end.is_some()
                && old_fields.iter().any(is_at)
        };
        let reshapes_way = |change: &Change| {
            use ChangeKind::{BranchAdded, BranchRemoved, FieldAdded, TypeChanged};
            end.is_some() != old_end.is_some()
                && matches!(change.kind, FieldAdded | TypeChanged | BranchAdded | BranchRemoved)
                && fields.iter().any(|field| field.path() == change.path)
        };
        changes.retain(|change| {
            let parent = change.path.rsplit_once('.').map_or("", |(parent, _)| parent);
            own.as_ref() == Some(&change.path)
                || inside.contains(&change.path)
                || inside.contains(parent)
                || is_removal(change)
                || reshapes_way(change)
        });
    }
}

impl Step {
    fn record_in<'a>(&self, ty: Type<'a>) -> Option<Type<'a>> {
        let records = records_in(ty);
        let by_name = records.iter().find(|record| record.short_name() == self.record);
        let by_field = || records.iter().find(|record| record.field(&self.field).is_some());
        by_name.or_else(by_field).or(records.first()).copied()
    }
}

/// A name is that of a field, or of one record in a union of several.
fn steps<'a>(mut ty: Type<'_>, names: impl Iterator<Item = &'a str>) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    for name in names {
        let records = records_in(ty);
        if let Some(field) = records.iter().find_map(|record| record.field(name)) {
            steps.push(Step { record: field.record().short_name().into(), field: name.into() });
            ty = field.ty();
        } else {
            ty = records.into_iter().find(|record| record.short_name() == name)?;
        }
    }
    Some(steps)
}

/// The type itself, or those in its unions, arrays and maps.
fn records_in(ty: Type<'_>) -> Vec<Type<'_>> {
    if ty.is(Kind::Record) { vec![ty] } else { ty.inner().flat_map(records_in).collect() }
}

fn older_self<'a>(field: Field<'a>, old: Type<'a>) -> Option<Field<'a>> {
    same_fields(old, field.record())
        .into_iter()
        .find(|(_, new)| new.id == field.id)
        .map(|(old, _)| old)
}

fn newer_self<'a>(field: Field<'a>, new: Type<'a>) -> Option<Field<'a>> {
    same_fields(field.record(), new)
        .into_iter()
        .find(|(old, _)| old.id == field.id)
        .map(|(_, new)| new)
}

/// Old and new: by name or alias, and then by more likeness than a type or a place.
fn same_fields<'a>(old: Type<'a>, new: Type<'a>) -> Vec<(Field<'a>, Field<'a>)> {
    let (sources, removed) = pair_fields(old, new);
    let added: Vec<Field<'a>> =
        new.fields().filter(|field| sources[field.position()].is_none()).collect();
    let renames = likely_renames(&removed, &added, &Kinship::default())
        .into_iter()
        .filter(|rename| rename.likeness > Likeness::Slight);
    let kept = new.fields().filter_map(|field| Some((sources[field.position()]?, field)));
    kept.chain(renames.map(|rename| (rename.removed, rename.added))).collect()
}

fn unknown_path(versions: &[Schema], path: &str) -> Error {
    let known: Vec<String> =
        versions.last().into_iter().flat_map(Schema::fields).map(Field::path).collect();
    let advice = match (nearest(path, known.iter().map(String::as_str)), known.first()) {
        (Some(near), _) => format!("; did you mean `{near}`?"),
        (None, Some(first)) => format!("; a path looks like `{first}`"),
        (None, None) => String::new(),
    };
    Error::usage(format!("no version has a field or a type `{path}`{advice}"))
}
