//! Which part of one schema became which part of another, where names do not settle it.

use foldhash::HashMap;

use super::{Field, Kind, Type};

/// The field of `writer` that the rules give to the reader's field: by name, else by an alias.
pub(crate) fn source_field<'a>(writer: Type<'a>, field: Field<'_>) -> Option<Field<'a>> {
    writer
        .field_near(field.name(), field.position())
        .or_else(|| field.aliases().iter().find_map(|alias| writer.field(alias)))
}

/// For each alternative of `from`, the alternative of `to` that is meant to be the same type.
///
/// That is one of the same full name or kind, then one joined to it by an alias, then a namesake,
/// and last a named type that looks like it under a new name.
pub(crate) fn pair_branches<'a>(from: Type<'a>, to: Type<'a>) -> Vec<Option<usize>> {
    let (ours, theirs): (Vec<Type<'a>>, Vec<Type<'a>>) =
        (from.alternatives().collect(), to.alternatives().collect());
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
            their_keys(branch)
                .into_iter()
                .for_each(|key| free.entry((branch.kind(), key)).or_default().push(position));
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
        let (from, to) = (self.ours[*ours], self.theirs[*theirs]);
        let shared = from.fields().filter(|field| to.field(field.name()).is_some()).count()
            + from.symbols().iter().filter(|symbol| to.symbol_position(symbol).is_some()).count();
        let members = |ty: Type<'_>| ty.fields().len() + ty.symbols().len();
        if 2 * shared >= members(from).max(members(to)) {
            (self.partners[*ours], self.taken[*theirs]) = (Some(*theirs), true);
        }
    }
}
