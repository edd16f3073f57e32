//! Java's reader applies aliases by rewriting the writer's whole schema, and does so twice.

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};

use crate::lint::java_defaults::JavaDefaults;
use crate::readers::Clash;
use crate::schema::equality::{Renames, Sameness, same_after};
use crate::schema::{Kind, Schema, Type, TypeId};
use crate::source::LimitPassed;

pub(super) fn apply(
    writer: &Schema,
    reader: &Schema,
) -> Result<(Renames, Option<Clash>), LimitPassed> {
    let mut renames = Renames::default();
    if !reader.has_aliases() {
        return Ok((renames, None));
    }
    let mut aliases = Aliases::default();
    aliases.gather(reader.root(), &mut HashSet::default());
    for pass in 0..2 {
        let next = aliases.rewrite(writer, &renames);
        if (pass > 0 && next == renames)
            || same_after(&renames, writer.root(), reader.root(), Sameness::Java)
        {
            break;
        }
        if let Some(clash) = find_clash(writer, &next)? {
            return Ok((next, Some(clash)));
        }
        renames = next;
    }
    Ok((renames, None))
}

/// Of two claims to one alias, the later wins.
#[derive(Default)]
struct Aliases<'a> {
    types: HashMap<&'a str, &'a str>,
    /// By the full name of the record, or by one of its aliases.
    fields: HashMap<&'a str, HashMap<&'a str, &'a str>>,
}

impl<'a> Aliases<'a> {
    fn gather(&mut self, ty: Type<'a>, seen: &mut HashSet<TypeId>) {
        self.types.extend(ty.aliases().iter().map(|alias| (alias.as_str(), ty.full_name())));
        if !ty.is(Kind::Record) {
            for inner in ty.inner() {
                self.gather(inner, seen);
            }
            return;
        }
        if !seen.insert(ty.id) {
            return;
        }
        for field in ty.fields() {
            for alias in field.aliases() {
                self.fields.entry(ty.full_name()).or_default().insert(alias, field.name());
            }
            self.gather(field.ty(), seen);
        }
        if let Some(own) =
            ty.aliases().first().and_then(|_| self.fields.get(ty.full_name())).cloned()
        {
            self.fields.extend(ty.aliases().iter().map(|alias| (alias.as_str(), own.clone())));
        }
    }

    fn rewrite(&self, writer: &Schema, before: &Renames) -> Renames {
        let mut after = before.clone();
        for ty in writer.types().filter(|ty| ty.is_named()) {
            let alias = self.types.get(before.full_name(ty)).copied();
            after.types.extend(alias.map(|name| (ty.id, CompactString::from(name))));
            let Some(fields) = self.fields.get(alias.unwrap_or(before.full_name(ty))) else {
                continue;
            };
            after.fields.extend(ty.fields().filter_map(|field| {
                Some((field.id, (*fields.get(before.field_name(field))?).into()))
            }));
        }
        after
    }
}

fn find_clash(writer: &Schema, renames: &Renames) -> Result<Option<Clash>, LimitPassed> {
    let mut defaults = JavaDefaults::after(renames);
    for ty in writer.types() {
        if ty.fields().any(|field| renames.fields.contains_key(&field.id)) {
            let mut names = HashMap::default();
            let clash = ty.fields().find_map(|field| {
                Some(Clash::Fields(names.insert(renames.field_name(field), field.id)?, field.id))
            });
            if clash.is_some() {
                return Ok(clash);
            }
        }
        if ty.branches().any(|branch| renames.types.contains_key(&branch.id)) {
            let mut names = HashMap::default();
            let clash = ty.branches().find_map(|branch| {
                Some(Clash::Branches(
                    names.insert(renames.full_name(branch), branch.id)?,
                    branch.id,
                ))
            });
            if clash.is_some() {
                return Ok(clash);
            }
        }
        for (field, default) in ty
            .fields()
            .filter(|field| !field.has_null_default())
            .filter_map(|field| Some((field, field.default()?)))
        {
            if !defaults.accepts(field, field.ty(), default)? {
                return Ok(Some(Clash::Default(field.id)));
            }
        }
    }
    Ok(None)
}
