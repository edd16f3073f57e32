//! The branches of two unions.

use foldhash::HashMap;

use super::{AliasPolicy, Matching};
use crate::schema::{Field, Kind, Type};

/// The reader's branches, in order, whose kind and name suit a writer's type that is no union.
pub(crate) fn suitable_branches<'a>(
    writer: Type<'a>,
    union: Type<'a>,
    matching: Matching,
) -> Vec<Type<'a>> {
    if !writer.is_named() {
        let suits = |branch: &Type<'_>| {
            branch.is(writer.kind()) || writer.kind().promotes_to(branch.kind())
        };
        return union.branches_called("").map(|(_, branch)| branch).filter(suits).collect();
    }
    let aliases = writer
        .aliases()
        .iter()
        .filter(|_| matching.aliases == AliasPolicy::Both)
        .map(|alias| alias.as_str());
    let called = [writer.short_name(), writer.full_name()]
        .into_iter()
        .chain(aliases)
        .flat_map(|name| union.branches_called(name));
    let mut suitable: Vec<_> = called
        .filter(|(_, branch)| branch.is(writer.kind()) && matching.names_match(writer, *branch))
        .collect();
    suitable.sort_by_key(|(position, _)| *position);
    suitable.dedup_by_key(|(position, _)| *position);
    suitable.into_iter().map(|(_, branch)| branch).collect()
}

/// The first branch that a writer's primitive type can be promoted to.
pub(crate) fn promoted_branch<'a>(writer: Type<'_>, union: Type<'a>) -> Option<Type<'a>> {
    let mut unnamed = union.branches_called("").map(|(_, branch)| branch);
    unnamed.find(|branch| writer.kind().promotes_to(branch.kind()))
}

/// For each alternative of `from`, the alternative of `to` that is meant to be the same type.
///
/// That is one of the same full name or kind, then one joined to it by an alias, then a namesake,
/// and last a named type that looks like it under a new name.
pub(crate) fn pair_branches<'a>(from: Type<'a>, to: Type<'a>) -> Vec<Option<usize>> {
    let ours: Vec<Type<'a>> = from.alternatives().collect();
    let theirs: Vec<Type<'a>> = to.alternatives().collect();
    let mut pairing = Pairing {
        partners: vec![None; ours.len()],
        taken: vec![false; theirs.len()],
        ours,
        theirs,
    };
    let aliases = |ty: Type<'a>| ty.aliases().iter().map(|alias| alias.to_string()).collect();
    let full_name = |ty: Type<'a>| vec![ty.full_name().to_owned()];
    let short_name = |ty: Type<'a>| vec![ty.short_name().to_owned()];
    let content = |ty: Type<'a>| {
        let members =
            ty.fields().map(Field::name).chain(ty.symbols().iter().map(|symbol| symbol.as_str()));
        vec![members.fold(ty.size().to_string(), |key, member| key + " " + member)]
    };
    pairing.join(full_name, full_name);
    pairing.join(full_name, aliases);
    pairing.join(aliases, full_name);
    pairing.join(short_name, short_name);
    pairing.join(content, content);
    for kind in [Kind::Record, Kind::Enum, Kind::Fixed] {
        pairing.join_last(kind);
    }
    pairing.partners
}

struct Pairing<'a> {
    ours: Vec<Type<'a>>,
    theirs: Vec<Type<'a>>,
    partners: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    /// Joins free branches of one kind that have a key in common.
    fn join(
        &mut self,
        our_keys: impl Fn(Type<'a>) -> Vec<String>,
        their_keys: impl Fn(Type<'a>) -> Vec<String>,
    ) {
        if self.partners.iter().all(Option::is_some) {
            return;
        }
        let mut free: HashMap<(Kind, String), Vec<usize>> = HashMap::default();
        for (position, &branch) in
            self.theirs.iter().enumerate().rev().filter(|(position, _)| !self.taken[*position])
        {
            for key in their_keys(branch) {
                free.entry((branch.kind(), key)).or_default().push(position);
            }
        }
        for (partner, &branch) in
            self.partners.iter_mut().zip(&self.ours).filter(|(partner, _)| partner.is_none())
        {
            *partner = our_keys(branch).into_iter().find_map(|key| {
                let positions = free.get_mut(&(branch.kind(), key))?;
                std::iter::from_fn(|| positions.pop())
                    .find(|&position| !std::mem::replace(&mut self.taken[position], true))
            });
        }
    }

    /// Joins the only two of a kind that are left, if they are the only ones or have much in common.
    fn join_last(&mut self, kind: Kind) {
        let ours: Vec<usize> = (0..self.ours.len())
            .filter(|&at| self.partners[at].is_none() && self.ours[at].is(kind))
            .collect();
        let theirs: Vec<usize> = (0..self.theirs.len())
            .filter(|&at| !self.taken[at] && self.theirs[at].is(kind))
            .collect();
        let ([ours], [theirs]) = (&ours[..], &theirs[..]) else { return };
        let from = self.ours[*ours];
        let to = self.theirs[*theirs];
        let shared = from.fields().filter(|field| to.field(field.name()).is_some()).count()
            + from.symbols().iter().filter(|symbol| to.symbol_position(symbol).is_some()).count();
        let members = |ty: Type<'_>| ty.fields().len() + ty.symbols().len();
        if 2 * shared >= members(from).max(members(to)) {
            self.partners[*ours] = Some(*theirs);
            self.taken[*theirs] = true;
        }
    }
}
