//! Java's `GenericDatumReader`: the choices of its `Resolver`.

mod aliases;
pub(crate) mod collection_size;

use foldhash::{HashMap, HashSet};

use super::{Choices, Clash, DefaultUse, Failure, Landing, Sources};
use crate::schema::equality::Renames;
use crate::schema::matching::{FieldsByAlias, fields_by_name, promoted_branch};
use crate::schema::route::Budget;
use crate::schema::{Field, Kind, Schema, Type, TypeId, name};
use crate::source::LimitPassed;
use crate::value::{DefaultValue, default_value};

pub(crate) struct Java {
    renames: Renames,
    clash: Option<Clash>,
    budget: Budget,
    /// Whether two records fit one level down. A pair under way counts as fitting.
    fits: HashMap<(TypeId, TypeId), bool>,
    /// Pairs of records known to look alike at every depth.
    alike: HashSet<(TypeId, TypeId)>,
    /// Whether a union of the reader has, among several records, one with a default that cannot be decoded.
    undecodable_unions: HashMap<TypeId, bool>,
    follows_writers_aliases: bool,
}

impl Choices for Java {
    fn renames(&self) -> &Renames {
        &self.renames
    }

    fn clash(&self) -> Option<Clash> {
        self.clash
    }

    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    fn default_use<'a>(&self, field: Field<'a>) -> DefaultUse<'a> {
        default_use(field)
    }

    fn mismatch(&self, writer: Type<'_>, reader: Type<'_>) -> Option<Failure> {
        match (writer.kind(), reader.kind()) {
            (written, read) if written != read => {
                (!written.promotes_to(read)).then_some(Failure::TypeMismatch)
            }
            // The names of records are never compared.
            (Kind::Enum | Kind::Fixed, _) if self.short_name(writer) != reader.short_name() => {
                Some(Failure::NameMismatch)
            }
            _ => (writer.size() != reader.size()).then_some(Failure::SizeMismatch),
        }
    }

    fn sources<'a>(&mut self, writer: Type<'a>, reader: Type<'a>) -> Sources<'a> {
        Ok(self.feeding(writer, reader))
    }

    /// Java does where the two unions look alike at every depth. That differs from going by name
    /// only after a rename, or where it would otherwise throw on a default.
    fn pairs_by_position(
        &mut self,
        writer: Type<'_>,
        reader: Type<'_>,
    ) -> Result<bool, LimitPassed> {
        let is_renamed = |(written, read): (Type<'_>, Type<'_>)| {
            self.renames.full_name(written) != read.full_name()
        };
        let has_renames = writer.branches().zip(reader.branches()).any(is_renamed);
        if !reader.is(Kind::Union) || !(has_renames || self.has_undecodable_default(reader)) {
            return Ok(false);
        }
        let mut pending = vec![(writer, reader)];
        let mut assumed = HashSet::default();
        while let Some((writer, reader)) = pending.pop() {
            let pair = (writer.id, reader.id);
            if writer.is_named() && (self.alike.contains(&pair) || !assumed.insert(pair)) {
                continue;
            }
            self.budget.spend_on(writer, reader)?;
            let is_alike = writer.kind() == reader.kind()
                && self.short_name(writer) == reader.short_name()
                && (writer.size(), writer.symbols()) == (reader.size(), reader.symbols())
                && writer.branches().len() == reader.branches().len()
                && writer
                    .fields()
                    .map(|field| self.renames.field_name(field))
                    .eq(reader.fields().map(Field::name));
            if !is_alike {
                return Ok(false);
            }
            pending.extend(writer.inner().zip(reader.inner()));
        }
        self.alike.extend(assumed);
        Ok(true)
    }

    fn branch<'a>(
        &mut self,
        writer: Type<'_>,
        union: Type<'a>,
    ) -> Result<Landing<'a>, LimitPassed> {
        if let Some(field) = self.fatal_default(writer, union)? {
            return Ok(Landing::ThrowsOnDefault(field));
        }
        Ok(self.branch_at(writer, union, 0)?.map_or(Landing::Nowhere, Landing::Branch))
    }
}

impl Java {
    pub(crate) fn new(writer: &Schema, reader: &Schema) -> Result<Self, LimitPassed> {
        let (renames, clash) = aliases::apply(writer, reader)?;
        Ok(Self { renames, clash, budget: Budget::new(writer, reader), ..Self::plain(writer) })
    }

    /// For reading a schema with itself, where aliases play no part.
    pub(crate) fn plain(schema: &Schema) -> Self {
        Self {
            renames: Renames::default(),
            clash: None,
            budget: Budget::new(schema, schema),
            fits: HashMap::default(),
            alike: HashSet::default(),
            undecodable_unions: HashMap::default(),
            follows_writers_aliases: false,
        }
    }

    /// For the alias policy `both`; Java itself never does this. A type of the writer's that the
    /// reader lacks then goes by an alias that the reader has.
    pub(crate) fn following_writers_aliases(mut self, writer: &Schema, reader: &Schema) -> Self {
        for ty in writer.types().filter(|ty| ty.is_named()) {
            if reader.named(self.renames.full_name(ty)).is_none()
                && let Some(alias) = ty.aliases().iter().find(|alias| reader.named(alias).is_some())
            {
                self.renames.types.insert(ty.id, alias.clone());
            }
        }
        self.follows_writers_aliases = true;
        self
    }

    fn feeding<'a>(&self, writer: Type<'a>, reader: Type<'_>) -> Vec<Option<Field<'a>>> {
        let mut sources = fields_by_name(writer, reader, |field| self.renames.field_name(field));
        if self.follows_writers_aliases {
            let by_alias = FieldsByAlias::of(writer);
            for (source, field) in sources.iter_mut().zip(reader.fields()) {
                *source = source.or(by_alias.get(field.name()));
            }
        }
        sources
    }

    fn short_name<'a>(&'a self, writer: Type<'a>) -> &'a str {
        self.renames
            .types
            .get(&writer.id)
            .map_or(writer.short_name(), |renamed| name::split(renamed).1)
    }

    /// Java tries a record on each record branch before its own, and decodes the defaults that it
    /// would need there. This is the field on whose default it throws.
    fn fatal_default<'a>(
        &mut self,
        writer: Type<'_>,
        union: Type<'a>,
    ) -> Result<Option<Field<'a>>, LimitPassed> {
        if !writer.is(Kind::Record) || !self.has_undecodable_default(union) {
            return Ok(None);
        }
        let own_name = self.renames.full_name(writer).to_owned();
        for branch in union
            .branches()
            .filter(|branch| branch.is(Kind::Record))
            .take_while(|branch| branch.full_name() != own_name)
        {
            self.budget.spend_on(writer, branch)?;
            let unfed = branch
                .fields()
                .zip(self.feeding(writer, branch))
                .filter(|(_, source)| source.is_none());
            if let Some((field, _)) = unfed
                .take_while(|(field, _)| field.has_default())
                .find(|(field, _)| is_undecodable(*field))
            {
                return Ok(Some(field));
            }
        }
        Ok(None)
    }

    fn has_undecodable_default(&mut self, union: Type<'_>) -> bool {
        let records = || union.branches().filter(|branch| branch.is(Kind::Record));
        records().nth(1).is_some()
            && *self
                .undecodable_unions
                .entry(union.id)
                .or_insert_with(|| records().flat_map(Type::fields).any(is_undecodable))
    }

    fn branch_at<'a>(
        &mut self,
        writer: Type<'_>,
        union: Type<'a>,
        depth: usize,
    ) -> Result<Option<Type<'a>>, LimitPassed> {
        if let Some((_, same)) = union.branch(writer.kind(), self.renames.full_name(writer)) {
            return Ok(Some(same));
        }
        if !writer.is(Kind::Record) {
            return Ok(promoted_branch(writer, union));
        }
        let short_name = self.short_name(writer).to_owned();
        let namesakes = union.branches_called(&short_name).map(|(_, branch)| branch);
        let last_namesake_first =
            namesakes.rev().filter(|branch| branch.short_name() == short_name);
        for branch in last_namesake_first.chain(union.branches()) {
            self.budget.spend(1)?;
            if branch.is(Kind::Record) && self.fits(writer, branch, depth + 1)? {
                return Ok(Some(branch));
            }
        }
        Ok(None)
    }

    fn fits(
        &mut self,
        writer: Type<'_>,
        reader: Type<'_>,
        depth: usize,
    ) -> Result<bool, LimitPassed> {
        if let Some(&known) = self.fits.get(&(writer.id, reader.id)) {
            return Ok(known);
        }
        Budget::check_depth(2 * depth)?;
        self.budget.spend_on(writer, reader)?;
        let sources = self.feeding(writer, reader);
        if !self.is_complete(&sources, reader) {
            return Ok(false);
        }
        self.fits.insert((writer.id, reader.id), true);
        for (source, field) in sources.into_iter().zip(reader.fields()) {
            let Some(written) = source.map(Field::ty) else { continue };
            let fits = match (written.kind(), field.ty().kind()) {
                (Kind::Union, _) => true,
                (_, Kind::Union) => self.branch_at(written, field.ty(), depth)?.is_some(),
                (Kind::Record, Kind::Record) => {
                    self.is_complete(&self.feeding(written, field.ty()), field.ty())
                }
                _ => self.mismatch(written, field.ty()).is_none(),
            };
            if !fits {
                self.fits.insert((writer.id, reader.id), false);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_complete(&self, sources: &[Option<Field<'_>>], reader: Type<'_>) -> bool {
        sources
            .iter()
            .zip(reader.fields())
            .all(|(source, field)| source.is_some() || field.has_default())
    }
}

/// Whether Java's reader throws when it needs this field's default.
fn is_undecodable(field: Field<'_>) -> bool {
    !field.has_null_default() && matches!(default_use(field), DefaultUse::Throws(_))
}

fn default_use(field: Field<'_>) -> DefaultUse<'_> {
    match default_value(field) {
        None => DefaultUse::Missing,
        Some(Err(misfit)) if misfit.limit().is_none() || misfit.is_endless() => {
            DefaultUse::Throws(misfit)
        }
        Some(Err(misfit)) => DefaultUse::TooLarge(misfit),
        Some(Ok(DefaultValue { bytes, bent: Some(misfit), .. })) => {
            DefaultUse::Altered(bytes, misfit)
        }
        Some(Ok(DefaultValue { bytes, bent: None, .. })) => DefaultUse::Value(bytes),
    }
}
