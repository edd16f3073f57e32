//! The fields of two records.

use foldhash::HashMap;

use crate::schema::{Field, Type};

/// The writer's fields that a reader's field matches, by name and by alias.
pub(crate) fn matching_fields<'a>(
    writer: Type<'a>,
    field: Field<'a>,
) -> impl Iterator<Item = Field<'a>> {
    let by_alias = field.aliases().iter().filter_map(move |alias| writer.field(alias));
    writer.field_near(field.name(), field.position()).into_iter().chain(by_alias)
}

/// The first of [`matching_fields`]: the field that the rules give to the reader's.
pub(crate) fn source_field<'a>(writer: Type<'a>, field: Field<'a>) -> Option<Field<'a>> {
    matching_fields(writer, field).next()
}

/// For each of the reader's fields, the writer's field to which `name_of` gives its name.
pub(crate) fn fields_by_name<'a, 'n>(
    writer: Type<'a>,
    reader: Type<'_>,
    name_of: impl Fn(Field<'a>) -> &'n str,
) -> Vec<Option<Field<'a>>> {
    let mut sources = vec![None; reader.fields().len()];
    // Fields mostly keep their order, so each is first looked for behind the last one found.
    let mut next = 0;
    for field in writer.fields() {
        if let Some(target) = reader.field_near(name_of(field), next) {
            sources[target.position()] = Some(field);
            next = target.position() + 1;
        }
    }
    sources
}

/// The fields of one record under their aliases. Avro ignores a writer's aliases, but a policy may not.
#[derive(Default)]
pub(crate) struct FieldsByAlias<'a>(HashMap<&'a str, Field<'a>>);

impl<'a> FieldsByAlias<'a> {
    /// Of two fields with one alias, the later counts.
    pub(crate) fn of(record: Type<'a>) -> Self {
        let mut fields = HashMap::default();
        for field in record.fields() {
            for alias in field.aliases() {
                fields.insert(alias.as_str(), field);
            }
        }
        Self(fields)
    }

    pub(crate) fn get(&self, alias: &str) -> Option<Field<'a>> {
        self.0.get(alias).copied()
    }
}

/// By the rules: the writer's fields that nothing reads, and the reader's that nothing feeds.
pub(crate) fn unmatched_fields<'a>(
    writer: Type<'a>,
    reader: Type<'a>,
) -> (Vec<Field<'a>>, Vec<Field<'a>>) {
    let mut is_read = vec![false; writer.fields().len()];
    let mut unfed = Vec::new();
    for field in reader.fields() {
        match source_field(writer, field) {
            Some(source) => is_read[source.position()] = true,
            None => unfed.push(field),
        }
    }
    (writer.fields().filter(|field| !is_read[field.position()]).collect(), unfed)
}

/// For each new field its old self, by name, else by its own alias, else by the old field's; and
/// the old fields that are left.
pub(crate) fn pair_fields<'a>(
    old: Type<'a>,
    new: Type<'a>,
) -> (Vec<Option<Field<'a>>>, Vec<Field<'a>>) {
    let mut sources: Vec<Option<Field<'a>>> = fields_by_name(old, new, Field::name);
    let mut is_taken = vec![false; old.fields().len()];
    for source in sources.iter().flatten() {
        is_taken[source.position()] = true;
    }
    let by_new_alias = new.fields().flat_map(|field| {
        field.aliases().iter().filter_map(move |alias| Some((old.field(alias)?, field)))
    });
    let by_old_alias = old.fields().flat_map(|field| {
        field.aliases().iter().filter_map(move |alias| Some((field, new.field(alias)?)))
    });
    for (source, field) in by_new_alias.chain(by_old_alias) {
        if sources[field.position()].is_none()
            && !std::mem::replace(&mut is_taken[source.position()], true)
        {
            sources[field.position()] = Some(source);
        }
    }
    (sources, old.fields().filter(|field| !is_taken[field.position()]).collect())
}
