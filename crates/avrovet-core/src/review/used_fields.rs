//! The fields of a consumer's schema that its code uses.

use foldhash::HashSet;

use crate::schema::{Field, FieldId, Kind, Schema, Type};
use crate::source::words::nearest;

pub(super) struct UsedFields(HashSet<FieldId>);

impl UsedFields {
    /// Each path brings the fields on the way to it, and all that is inside it. No path stands for all.
    /// The error says which path the schema lacks.
    pub(super) fn new(schema: &Schema, paths: &[String]) -> Result<Self, String> {
        if paths.is_empty() {
            return Ok(Self(schema.fields().map(|field| field.id).collect()));
        }
        let mut used = HashSet::default();
        let mut inside = Vec::new();
        for path in paths {
            let way = way_to(schema, path).ok_or_else(|| unknown(schema, path))?;
            inside.extend(way.last().map(|field| field.ty()));
            let above =
                std::iter::successors(way[0].record().parent(), |field| field.record().parent());
            used.extend(way.iter().copied().chain(above).map(|field| field.id));
        }
        let mut seen = HashSet::default();
        while let Some(ty) = inside.pop() {
            used.extend(ty.fields().map(|field| field.id));
            inside.extend(ty.inner().filter(|inner| seen.insert(inner.id)));
        }
        Ok(Self(used))
    }

    pub(super) fn has(&self, field: Field<'_>) -> bool {
        self.0.contains(&field.id)
    }
}

/// A path starts at a record, by its short or full name. It may name the branch of a union that it takes.
pub(super) fn way_to<'a>(schema: &'a Schema, path: &str) -> Option<Vec<Field<'a>>> {
    let from = |record: Type<'a>| {
        let mut names = [record.full_name(), record.short_name()].into_iter();
        let rest = names.find_map(|name| path.strip_prefix(name)?.strip_prefix('.'))?;
        let (mut way, mut records) = (Vec::new(), vec![record]);
        for name in rest.split('.') {
            match records.iter().find_map(|record| record.field(name)) {
                Some(field) => {
                    way.push(field);
                    records = records_in(field.ty());
                }
                None => {
                    records = vec![records.into_iter().find(|record| record.short_name() == name)?]
                }
            }
        }
        (!way.is_empty()).then_some(way)
    };
    schema.types().filter(|ty| ty.is(Kind::Record)).find_map(from)
}

fn records_in(ty: Type<'_>) -> Vec<Type<'_>> {
    if ty.is(Kind::Record) { vec![ty] } else { ty.inner().flat_map(records_in).collect() }
}

fn unknown(schema: &Schema, path: &str) -> String {
    let known: Vec<String> = schema.fields().map(Field::path).collect();
    let near = nearest(path, known.iter().map(String::as_str))
        .map_or(String::new(), |near| format!(" (did you mean `{near}`?)"));
    format!("it uses `{path}`, which its schema lacks{near}")
}
