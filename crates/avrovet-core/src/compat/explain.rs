//! Every cause of a refusal, also inside unions, where Java stops.

use foldhash::HashMap;

use super::checker::{Checker, Stop};
use crate::limits;
use crate::schema::matching::{
    AliasPolicy, FieldsByAlias, Matching, matching_fields, pair_branches, suitable_branches,
};
use crate::schema::route::{Route, Routes, Via};
use crate::schema::{FieldId, Kind, Schema, Type, TypeId};
use crate::source::LimitPassed;

/// A rule that the pair at the end of a route breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Refusal {
    /// This field of the reader has no source and no default.
    MissingDefault(FieldId),
    /// This field of the reader has its source only under another name, which the policy forbids.
    Renamed(FieldId),
    /// This field of the reader matches twice, and Java's checker throws.
    MatchesTwice(FieldId),
    TypeMismatch,
    NameMismatch,
    SizeMismatch,
    UnknownSymbols,
    /// The reader's union has nothing for the writer's type.
    MissingBranch,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Refused {
    pub(crate) route: Route,
    pub(crate) why: Refusal,
}

#[derive(Default)]
pub(crate) struct Refusals {
    pub(crate) routes: Routes,
    pub(crate) causes: Vec<Refused>,
}

pub(crate) fn explain(
    writer: &Schema,
    reader: &Schema,
    matching: Matching,
) -> Result<Refusals, LimitPassed> {
    let mut finder = RefusalFinder {
        matching,
        checker: Checker::without_quirks(writer, reader, matching),
        found: Refusals {
            routes: Routes::from_roots(writer.root(), reader.root()),
            causes: Vec::new(),
        },
        partners: HashMap::default(),
    };
    while let Some((route, written, read)) = finder.found.routes.next(writer, reader) {
        finder.checker.budget.spend_on(written, read)?;
        let around = finder
            .found
            .routes
            .step(route)
            .parent
            .map(|parent| writer.get(finder.found.routes.step(parent).writer));
        finder.judge(route, written, read, around.filter(|around| around.is(Kind::Union)))?;
        LimitPassed::check(finder.found.causes.len(), limits::FINDINGS, "findings for one schema")?;
    }
    Ok(finder.found)
}

struct RefusalFinder {
    matching: Matching,
    checker: Checker,
    found: Refusals,
    partners: HashMap<(TypeId, TypeId), Vec<Option<usize>>>,
}

impl RefusalFinder {
    fn refuse(&mut self, route: Route, why: Refusal, condition: bool) {
        if condition {
            self.found.causes.push(Refused { route, why });
        }
    }

    /// `union` is the writer's, if the writer's type is one of its branches.
    fn judge(
        &mut self,
        route: Route,
        writer: Type<'_>,
        reader: Type<'_>,
        union: Option<Type<'_>>,
    ) -> Result<(), LimitPassed> {
        if writer.is_twin_of(reader) {
            return Ok(());
        }
        let is_misnamed = writer.is_named()
            && writer.kind() == reader.kind()
            && !self.matching.names_match(writer, reader);
        if is_misnamed && union.is_some() && self.partner(route, writer, reader, union).is_none() {
            // One of several branches against a type that is none of its business.
            self.refuse(route, Refusal::TypeMismatch, true);
            return Ok(());
        }
        self.refuse(route, Refusal::NameMismatch, is_misnamed);
        match (writer.kind(), reader.kind()) {
            (Kind::Union, _) => {
                for (position, branch) in writer.branches().enumerate() {
                    self.found.routes.enter(route, Via::Branch(position), branch, reader);
                }
            }
            (_, Kind::Union) => match self
                .choose(writer, reader)?
                .or_else(|| self.partner(route, writer, reader, union))
            {
                Some(branch) => self.found.routes.enter(route, Via::Same, writer, branch),
                None => self.refuse(route, Refusal::MissingBranch, true),
            },
            (written, read) if written != read => {
                self.refuse(route, Refusal::TypeMismatch, !written.promotes_to(read))
            }
            (Kind::Record, _) => self.fields(route, writer, reader),
            (Kind::Enum, _) => {
                let is_missing = writer.has_symbol_unknown_to(reader);
                self.refuse(route, Refusal::UnknownSymbols, is_missing);
            }
            (Kind::Fixed, _) => {
                self.refuse(route, Refusal::SizeMismatch, writer.size() != reader.size())
            }
            (Kind::Array | Kind::Map, _) => {
                self.found.routes.enter(route, Via::Item, writer.item(), reader.item())
            }
            _ => {}
        }
        Ok(())
    }

    fn fields(&mut self, route: Route, writer: Type<'_>, reader: Type<'_>) {
        let writer_aliases = match self.matching.aliases {
            AliasPolicy::Both | AliasPolicy::Exact => FieldsByAlias::of(writer),
            AliasPolicy::Reader => FieldsByAlias::default(),
        };
        for field in reader.fields() {
            let mut sources = matching_fields(writer, field);
            let source = sources.next().or_else(|| writer_aliases.get(field.name()));
            self.refuse(route, Refusal::MatchesTwice(field.id), sources.next().is_some());
            match source {
                Some(source)
                    if self.matching.aliases == AliasPolicy::Exact
                        && source.name() != field.name() =>
                {
                    // Where the rules refuse it too, the two causes are one.
                    let has_own_alias = field.aliases().iter().any(|alias| alias == source.name());
                    let why = if has_own_alias || field.has_default() {
                        Refusal::Renamed(field.id)
                    } else {
                        Refusal::MissingDefault(field.id)
                    };
                    self.refuse(route, why, true);
                }
                Some(source) => self.found.routes.enter_field(route, source, field),
                None => self.refuse(route, Refusal::MissingDefault(field.id), !field.has_default()),
            }
        }
    }

    /// A branch that passes, or else the one that comes nearest.
    fn choose<'a>(
        &mut self,
        writer: Type<'a>,
        union: Type<'a>,
    ) -> Result<Option<Type<'a>>, LimitPassed> {
        let same = union.branch(writer.kind(), writer.full_name()).map(|(_, branch)| branch);
        if let Some(same) = same
            && self.passes(writer, same)?
        {
            return Ok(Some(same));
        }
        let suitable = suitable_branches(writer, union, self.matching);
        for &branch in &suitable {
            if self.passes(writer, branch)? {
                return Ok(Some(branch));
            }
        }
        Ok(same.or(suitable.first().copied()))
    }

    fn passes(&mut self, writer: Type<'_>, reader: Type<'_>) -> Result<bool, LimitPassed> {
        match self.checker.pair(writer, reader, 0) {
            Err(Stop::Limit(limit)) => Err(limit),
            judged => Ok(judged.is_ok_and(|kinds| kinds.is_compatible())),
        }
    }

    /// The reader's alternative that looks like the writer's type under a new name.
    fn partner<'a>(
        &mut self,
        route: Route,
        writer: Type<'a>,
        reader: Type<'a>,
        union: Option<Type<'a>>,
    ) -> Option<Type<'a>> {
        let whole = union.unwrap_or(writer);
        let position = if let Via::Branch(position) = self.found.routes.step(route).via {
            position
        } else {
            0
        };
        let partners = self
            .partners
            .entry((whole.id, reader.id))
            .or_insert_with(|| pair_branches(whole, reader));
        partners[position]
            .map(|partner| if reader.is(Kind::Union) { reader.child(partner) } else { reader })
    }
}
