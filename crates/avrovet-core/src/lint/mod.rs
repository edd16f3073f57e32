//! Rules about one schema that its parser could not yet apply.

mod annotations;
mod defaults;
mod house;
pub(crate) mod java_defaults;

use foldhash::{HashMap, HashSet};

pub(crate) use defaults::logical_default;
pub(crate) use house::HouseRules;
pub use house::NameStyle;

use crate::error::{Error, Result};
use crate::finding::{advice, rules};
use crate::limits;
use crate::schema::{Fault, Field, Kind, Part, Schema, Type, TypeId};
use crate::source::words::{count, names};
use crate::source::{LimitPassed, Source};
use crate::value::smallest::WritableTypes;

/// Every fault of the schema, its parser's included.
pub(crate) fn faults(schema: &Schema) -> Result<Vec<Fault>> {
    let Some(kept) = schema.found_later().map(|found| &found.by_lints) else {
        return find_faults(schema);
    };
    if let Some(faults) = kept.get() {
        return Ok(faults.clone());
    }
    let faults = find_faults(schema)?;
    Ok(kept.get_or_init(|| faults).clone())
}

fn find_faults(schema: &Schema) -> Result<Vec<Fault>> {
    let at_file = |limit| Error::from(limit).at(schema.source().name());
    let mut faults = schema.faults().to_vec();
    let mut defaults = defaults::Checker::new();
    for ty in schema.types() {
        faults.extend(annotations::ignored_logical_type(ty));
        faults.extend(annotations::default_on_type(ty));
        faults.extend(annotations::java_class(ty));
        faults.extend(enum_without_default(ty));
        for field in ty.fields() {
            faults.extend(annotations::logical_type_on_field(field));
            faults.extend(nullable_without_default(field));
            faults.extend(
                defaults
                    .check(field)
                    .map_err(|limit| Error::from(limit).at(field.span_at("default")))?,
            );
        }
        LimitPassed::check(faults.len(), limits::FINDINGS, "findings for one schema")
            .map_err(at_file)?;
    }
    for source in schema.sources().iter().filter(|source| source.file().is(schema.source().file()))
    {
        faults.extend(unpaired_surrogates(source));
    }
    faults.extend(endless_records(schema));
    faults.extend(required_fields(schema));
    Ok(faults)
}

fn enum_without_default(ty: Type<'_>) -> Option<Fault> {
    if ty.symbols().is_empty() || ty.node().get_str("default").is_some() {
        return None;
    }
    let advice = advice(
        format!(
            "the enum `{}` has no default, so its consumers will throw on any symbol added later",
            ty.short_name()
        ),
        "Add a catch-all symbol as the enum's `default` now. It helps only consumers that have it before a symbol is added.",
    );
    Some(Fault::new(&rules::ENUM_WITHOUT_DEFAULT, ty.span(), Part::Type(ty.id), advice))
}

fn nullable_without_default(field: Field<'_>) -> Option<Fault> {
    let is_response = || field.record().is_message_record() && field.record().parent().is_none();
    if field.has_default() || field.ty().null_position().is_none() || is_response() {
        return None;
    }
    let advice = advice(
        format!(
            "`{}` may be null but has no default, so consumers cannot read data that lacks it",
            field.name()
        ),
        format!("If it is optional, give it {}.", field.null_default_advice()),
    );
    Some(Fault::new(&rules::NULLABLE_WITHOUT_DEFAULT, field.span(), Part::Field(field.id), advice))
}

fn unpaired_surrogates(source: &Source) -> Vec<Fault> {
    let Ok(json) = source.json() else { return Vec::new() };
    let mut faults = Vec::new();
    for escape in json.unpaired_surrogates().take(limits::FINDINGS) {
        let advice = advice(
            format!(
                "`{}` is half of a surrogate pair, which Java turns into `?` when it writes UTF-8",
                &source.text()[escape.clone()]
            ),
            "Write both halves, or the character itself.",
        );
        faults.push(Fault::new(
            &rules::UNPAIRED_SURROGATE,
            source.span(escape),
            Part::Root,
            advice,
        ));
    }
    faults
}

/// One fault for each record at which a circle starts, not for every record that holds one.
fn endless_records(schema: &Schema) -> Vec<Fault> {
    let writable = WritableTypes::new(schema);
    let mut seen = HashSet::default();
    let mut reported = HashSet::default();
    let mut faults = Vec::new();
    for start in schema.types().filter(|ty| ty.is(Kind::Record) && !writable.has(*ty)) {
        if !seen.insert(start.id) {
            continue;
        }
        let mut way = vec![(start, start.inner().enumerate())];
        // For each type on the way, the position of the member that leads on.
        let mut exits: HashMap<TypeId, usize> = HashMap::default();
        while let Some((outer, members)) = way.last_mut() {
            let Some((position, inner)) = members.find(|(_, inner)| !writable.has(*inner)) else {
                exits.remove(&outer.id);
                way.pop();
                continue;
            };
            exits.insert(outer.id, position);
            if seen.insert(inner.id) {
                way.push((inner, inner.inner().enumerate()));
            } else if let Some(&exit) = exits.get(&inner.id)
                && inner.is(Kind::Record)
                && reported.insert(inner.id)
            {
                faults.push(endless_field(inner.field_at(exit)));
            }
        }
    }
    faults
}

fn endless_field(field: Field<'_>) -> Fault {
    let record = field.record().short_name();
    let name = field.name();
    let advice = advice(
        format!(
            "every `{record}` must hold another through `{name}`, so no producer can ever write one"
        ),
        format!("Let the chain end: make `{name}` a union with `null`, or an array."),
    );
    Fault::new(&rules::NO_FINITE_VALUE, field.span_at("type"), Part::Field(field.id), advice)
}

fn required_fields(schema: &Schema) -> Option<Fault> {
    let required = || schema.fields().filter(|field| !field.has_default());
    let first = required().next().filter(|_| schema.is_usable())?;
    let advice = advice(
        format!(
            "{} without a default: {}",
            count(required().count(), "field"),
            names(required().map(|field| field.name()))
        ),
        "None needed now. Such a field cannot later be removed without breaking the consumers that expect it.",
    );
    let span = if first.record().source().is(schema.source()) {
        first.span()
    } else {
        schema.root().span()
    };
    Some(Fault::new(&rules::FIELDS_WITHOUT_DEFAULT, span, Part::Root, advice))
}
