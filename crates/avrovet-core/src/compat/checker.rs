//! Java's `SchemaCompatibility`, faults included, since a registry asks nothing else.

use foldhash::HashMap;

use super::Kinds;
use crate::schema::matching::{AliasPolicy, Matching, matching_fields, suitable_branches};
use crate::schema::route::Budget;
use crate::schema::{Dialect, Field, Kind, Schema, Type, TypeId};
use crate::source::LimitPassed;

pub(crate) fn verdict(
    writer: &Schema,
    reader: &Schema,
    dialect: Dialect,
) -> Result<Kinds, LimitPassed> {
    let matching = Matching { aliases: AliasPolicy::Reader, dialect };
    match Checker::new(writer, reader, matching).pair(writer.root(), reader.root(), 0) {
        Ok(kinds) => Ok(kinds),
        Err(Stop::Thrown) => Ok(Kinds::EXCEPTION),
        Err(Stop::Limit(limit)) => Err(limit),
    }
}

pub(super) struct Checker {
    matching: Matching,
    /// A pair under way counts as compatible, and what was concluded from that is never revised.
    memo: HashMap<(TypeId, TypeId), Kinds>,
    pub(super) budget: Budget,
    /// Java descends even into branches of another name, which can throw or leave a stale result.
    /// That is quadratic, so it is copied only where it can matter, and for this many steps.
    probes_left: usize,
    throws: bool,
}

const PROBE_STEPS: usize = 100_000;

pub(super) enum Stop {
    Thrown,
    Limit(LimitPassed),
}

impl From<LimitPassed> for Stop {
    fn from(limit: LimitPassed) -> Self {
        Self::Limit(limit)
    }
}

impl Checker {
    fn new(writer: &Schema, reader: &Schema, matching: Matching) -> Self {
        let probes_matter =
            reader.has_field_aliases() || (writer.is_recursive() && reader.is_recursive());
        let probes_left = if probes_matter { PROBE_STEPS } else { 0 };
        Self {
            matching,
            memo: HashMap::default(),
            budget: Budget::new(writer, reader),
            probes_left,
            throws: true,
        }
    }

    /// One that follows the rules as they were meant, to pick among branches.
    pub(super) fn without_quirks(writer: &Schema, reader: &Schema, matching: Matching) -> Self {
        Self { probes_left: 0, throws: false, ..Self::new(writer, reader, matching) }
    }

    pub(super) fn pair(
        &mut self,
        writer: Type<'_>,
        reader: Type<'_>,
        depth: usize,
    ) -> Result<Kinds, Stop> {
        let writer_kind = writer.kind();
        let reader_kind = reader.kind();
        if writer_kind != Kind::Union
            && reader_kind != Kind::Union
            && (writer_kind != reader_kind || writer_kind.is_primitive())
        {
            return Ok(Kinds::TYPE
                .when(writer_kind != reader_kind && !writer_kind.promotes_to(reader_kind)));
        }
        if writer.is_twin_of(reader) {
            return Ok(Kinds::NONE);
        }
        // Any other pair can only be reached through the one around it.
        let is_shared = writer.is_named() || reader.is_named();
        if is_shared {
            if let Some(&known) = self.memo.get(&(writer.id, reader.id)) {
                return Ok(known);
            }
            self.memo.insert((writer.id, reader.id), Kinds::NONE);
        }
        Budget::check_depth(depth)?;
        self.budget.spend_on(writer, reader)?;
        let kinds = self.judge(writer, reader, depth + 1)?;
        if is_shared && !kinds.is_compatible() {
            self.memo.insert((writer.id, reader.id), kinds);
        }
        Ok(kinds)
    }

    fn judge(&mut self, writer: Type<'_>, reader: Type<'_>, depth: usize) -> Result<Kinds, Stop> {
        let mut kinds = Kinds::NAME.when(
            writer.is_named() && reader.is_named() && !self.matching.names_match(writer, reader),
        );
        match (writer.kind(), reader.kind()) {
            (Kind::Union, _) => {
                for branch in writer.branches() {
                    let inner = self.pair(branch, reader, depth)?;
                    kinds = kinds.and(if reader.is(Kind::Union) {
                        Kinds::BRANCH.when(!inner.is_compatible())
                    } else {
                        inner
                    });
                }
            }
            (_, Kind::Union) => {
                kinds = Kinds::BRANCH.when(!self.any_branch(writer, reader, depth)?)
            }
            (Kind::Record, _) => {
                for field in reader.fields() {
                    kinds = kinds.and(self.field(writer, field, depth)?);
                }
            }
            (Kind::Enum, _) => {
                let is_missing = writer.has_symbol_unknown_to(reader);
                kinds = kinds.and(Kinds::SYMBOLS.when(is_missing));
            }
            (Kind::Fixed, _) => kinds = kinds.and(Kinds::SIZE.when(writer.size() != reader.size())),
            _ => kinds = self.pair(writer.item(), reader.item(), depth)?,
        }
        Ok(kinds)
    }

    fn field(&mut self, writer: Type<'_>, field: Field<'_>, depth: usize) -> Result<Kinds, Stop> {
        let mut sources = matching_fields(writer, field);
        match (sources.next(), sources.next()) {
            (_, Some(_)) if self.throws => Err(Stop::Thrown),
            (Some(source), _) if source.ty().is_twin_of(field.ty()) => Ok(Kinds::NONE),
            (Some(source), _) => self.pair(source.ty(), field.ty(), depth),
            _ if field.has_default() => Ok(Kinds::NONE),
            // Java then compares the enum with the writer's whole record.
            _ if field.ty().default_symbol().is_some() => Ok(Kinds::TYPE),
            _ => Ok(Kinds::DEFAULT),
        }
    }

    fn any_branch(
        &mut self,
        writer: Type<'_>,
        union: Type<'_>,
        depth: usize,
    ) -> Result<bool, Stop> {
        let cost = union.branches().len() * (1 + writer.fields().len() / 4);
        let candidates = if writer.is(Kind::Record) && self.probes_left >= cost {
            self.probes_left -= cost;
            union.branches().collect()
        } else if let Some((_, same)) = union.branch(writer.kind(), writer.full_name())
            && self.pair(writer, same, depth)?.is_compatible()
        {
            return Ok(true);
        } else {
            suitable_branches(writer, union, self.matching)
        };
        for branch in candidates {
            if self.pair(writer, branch, depth)?.is_compatible() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
