//! The choices of Java's `Resolver`: which field feeds which, and which branch takes a value.

use foldhash::{HashMap, HashSet};

use super::{Clash, Failure, aliases};
use crate::schema::equality::Renames;
use crate::schema::route::Budget;
use crate::schema::{Field, Kind, Schema, Type, TypeId, name};
use crate::source::LimitPassed;
use crate::value::default_value;

pub(crate) struct Resolver {
    pub(crate) renames: Renames,
    pub(crate) clash: Option<Clash>,
    pub(crate) budget: Budget,
    /// Whether two records fit one level down. A pair under way counts as fitting.
    fits: HashMap<(TypeId, TypeId), bool>,
    /// Pairs of records known to look alike at every depth.
    alike: HashSet<(TypeId, TypeId)>,
    /// Whether a union of the reader has, among several records, one with a default that cannot be decoded.
    mined: HashMap<TypeId, bool>,
    follows_writers_aliases: bool,
}

impl Resolver {
    pub(crate) fn new(writer: &Schema, reader: &Schema) -> Result<Self, LimitPassed> {
        let (renames, clash) = aliases::apply(writer, reader)?;
        Ok(Self {
            renames,
            clash,
            budget: Budget::new(writer, reader),
            fits: HashMap::default(),
            alike: HashSet::default(),
            mined: HashMap::default(),
            follows_writers_aliases: false,
        })
    }

    /// For reading a schema with itself, where aliases play no part.
    pub(crate) fn plain(schema: &Schema) -> Self {
        Self {
            renames: Renames::default(),
            clash: None,
            budget: Budget::new(schema, schema),
            fits: HashMap::default(),
            alike: HashSet::default(),
            mined: HashMap::default(),
            follows_writers_aliases: false,
        }
    }

    /// A type of the writer's that the reader lacks then goes by an alias that the reader has.
    pub(super) fn following_writers_aliases(mut self, writer: &Schema, reader: &Schema) -> Self {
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

    fn short_name<'a>(&'a self, writer: Type<'a>) -> &'a str {
        self.renames
            .types
            .get(&writer.id)
            .map_or(writer.short_name(), |renamed| name::split(renamed).1)
    }

    /// The field of the reader's record that takes the value of a writer's field.
    pub(crate) fn target<'a>(&self, field: Field<'_>, reader: Type<'a>) -> Option<Field<'a>> {
        reader.field_near(self.renames.field_name(field), field.position())
    }

    /// For each field of the reader's record, the writer's field that feeds it.
    pub(crate) fn sources<'a>(&self, writer: Type<'a>, reader: Type<'_>) -> Vec<Option<Field<'a>>> {
        let mut sources = vec![None; reader.fields().len()];
        let mut next = 0;
        for field in writer.fields() {
            if let Some(target) = reader.field_near(self.renames.field_name(field), next) {
                sources[target.position()] = Some(field);
                next = target.position() + 1;
            }
        }
        if self.follows_writers_aliases {
            for field in writer.fields() {
                for target in field.aliases().iter().filter_map(|alias| reader.field(alias)) {
                    sources[target.position()].get_or_insert(field);
                }
            }
        }
        sources
    }

    /// Why no value of the one can be read as the other, judging by the two alone. Neither is a union.
    pub(crate) fn mismatch(&self, writer: Type<'_>, reader: Type<'_>) -> Option<Failure> {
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

    /// Whether Java pairs the branches of two unions by position, where names would say otherwise.
    pub(crate) fn pairs_by_position(
        &mut self,
        writer: Type<'_>,
        reader: Type<'_>,
    ) -> Result<bool, LimitPassed> {
        let is_renamed = |(written, read): (Type<'_>, Type<'_>)| {
            self.renames.full_name(written) != read.full_name()
        };
        let has_renames = writer.branches().zip(reader.branches()).any(is_renamed);
        if !reader.is(Kind::Union) || !(has_renames || self.is_mined(reader)) {
            return Ok(false);
        }
        let (mut pending, mut assumed) = (vec![(writer, reader)], HashSet::default());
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

    /// The branch of the reader's union that takes a writer's type that is no union.
    pub(crate) fn branch<'a>(
        &mut self,
        writer: Type<'_>,
        union: Type<'a>,
    ) -> Result<Option<Type<'a>>, LimitPassed> {
        match self.fatal_probe(writer, union)? {
            Some(field) => Ok(Some(field.record())),
            None => self.branch_at(writer, union, 0),
        }
    }

    /// Java tries a record on each record branch before its own, and decodes the defaults that it
    /// would need there. This is the field on whose default it throws.
    pub(crate) fn fatal_probe<'a>(
        &mut self,
        writer: Type<'_>,
        union: Type<'a>,
    ) -> Result<Option<Field<'a>>, LimitPassed> {
        if !writer.is(Kind::Record) || !self.is_mined(union) {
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
                .zip(self.sources(writer, branch))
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

    fn is_mined(&mut self, union: Type<'_>) -> bool {
        let records = || union.branches().filter(|branch| branch.is(Kind::Record));
        records().nth(1).is_some()
            && *self
                .mined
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
            return Ok(union
                .branches_called("")
                .map(|(_, branch)| branch)
                .find(|branch| writer.kind().promotes_to(branch.kind())));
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
        let sources = self.sources(writer, reader);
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
                    self.is_complete(&self.sources(written, field.ty()), field.ty())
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
pub(super) fn is_undecodable(field: Field<'_>) -> bool {
    !field.has_null_default()
        && default_value(field).is_some_and(|value| {
            value.is_err_and(|misfit| misfit.limit().is_none() || misfit.is_endless())
        })
}
