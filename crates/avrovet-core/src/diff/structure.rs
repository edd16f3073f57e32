//! Pairs the parts of two schemas, and notes how their shapes differ.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::anchors::{Anchor, AnchoredChanges};
use super::{ChangeKind, attributes};
use crate::limits;
use crate::schema::matching::renames::{Kinship, Likeness, likely_renames};
use crate::schema::matching::{pair_branches, pair_fields};
use crate::schema::route::Budget;
use crate::schema::{Field, FieldId, Kind, Schema, Type, TypeId};
use crate::source::LimitPassed;

/// Two types that stand in the same place.
#[derive(Clone, Copy)]
struct Pair<'a> {
    old: Type<'a>,
    new: Type<'a>,
    site: Option<(Field<'a>, Field<'a>)>,
    /// The unions of which they are branches, or else themselves.
    wholes: (TypeId, TypeId),
}

impl<'a> Pair<'a> {
    fn new(old: Type<'a>, new: Type<'a>, site: Option<(Field<'a>, Field<'a>)>) -> Self {
        Self { old, new, site, wholes: (old.id, new.id) }
    }

    fn anchor(self, old: TypeId, new: TypeId) -> Anchor {
        Anchor::Pair(old, new, self.site.map(|(old, new)| (old.id, new.id)))
    }

    fn anchors(self) -> Vec<Anchor> {
        let mut anchors = vec![self.anchor(self.old.id, self.new.id)];
        if self.wholes.1 != self.new.id {
            anchors.push(self.anchor(self.old.id, self.wholes.1));
        }
        if self.wholes.0 != self.old.id {
            anchors.push(self.anchor(self.wholes.0, self.new.id));
        }
        anchors
    }
}

/// For a part of a message, `message_field` is the new one's field that it is the type of.
pub(super) fn changes<'a>(
    old: &'a Schema,
    new: &'a Schema,
    message_field: Option<Field<'a>>,
    kinship: &'a Kinship,
) -> Result<AnchoredChanges, LimitPassed> {
    let mut finder = ChangeFinder {
        message_field,
        kinship,
        old,
        new,
        found: AnchoredChanges::default(),
        pending: VecDeque::from([Pair::new(old.root(), new.root(), None)]),
    };
    let mut budget = Budget::new(old, new);
    while let Some(pair) = finder.pending.pop_front() {
        if !finder.found.paired.contains(&(pair.old.id, pair.new.id)) {
            budget.spend_on(pair.old, pair.new)?;
        }
        finder.compare(pair);
        LimitPassed::check(finder.found.changes.len(), limits::FINDINGS, "changes in one diff")?;
    }
    Ok(finder.found)
}

struct ChangeFinder<'a> {
    old: &'a Schema,
    new: &'a Schema,
    message_field: Option<Field<'a>>,
    kinship: &'a Kinship,
    found: AnchoredChanges,
    pending: VecDeque<Pair<'a>>,
}

impl<'a> ChangeFinder<'a> {
    fn compare(&mut self, pair: Pair<'a>) {
        let Pair { old, new, site, .. } = pair;
        if old.is(Kind::Union) || new.is(Kind::Union) {
            return self.unions(pair);
        }
        if old.kind() != new.kind() || self.is_another_type(old, new) {
            return self.replaced(pair);
        }
        if !old.is_named() || self.found.paired.insert((old.id, new.id)) {
            attributes::of_type(old, new, &mut self.found);
            match old.kind() {
                Kind::Record => self.fields(old, new),
                Kind::Enum => self.symbols(old, new),
                Kind::Array | Kind::Map => {
                    self.pending.push_back(Pair::new(old.item(), new.item(), site))
                }
                _ => {}
            }
        }
        // A new name can stop a reader at the union around the type, wherever it is used.
        if let Some(renamed) = self.found.anchors.get(&Anchor::Name(old.id, new.id)) {
            self.found.anchor(renamed[0], pair.anchors());
        }
    }

    /// Whether a different name means a different type, because one of the two names is still in use.
    fn is_another_type(&self, old: Type<'_>, new: Type<'_>) -> bool {
        old.full_name() != new.full_name()
            && !new.has_alias(old.full_name())
            && (self.new.named(old.full_name()).is_some()
                || self.old.named(new.full_name()).is_some())
    }

    fn at_site(&mut self, pair: Pair<'_>, kind: ChangeKind, message: String) -> usize {
        let span = |ty: Type<'_>, field: Option<Field<'_>>| {
            field.filter(|_| ty.is_named()).map_or_else(|| ty.span(), |field| field.span_at("type"))
        };
        let (old_field, new_field) = pair.site.unzip();
        let path =
            new_field.or(self.message_field).map_or_else(|| self.new.root().path(), Field::path);
        self.found.add(
            kind,
            path,
            message,
            span(pair.old, old_field),
            span(pair.new, new_field.or(self.message_field)),
        )
    }

    fn replaced(&mut self, pair: Pair<'_>) {
        let Pair { old, new, .. } = pair;
        let change = if old.kind().promotes_to(new.kind()) {
            self.at_site(pair, ChangeKind::TypePromoted, format!("`{old}` is promoted to `{new}`"))
        } else if old.short_name() == new.short_name() && old.is_named() {
            self.at_site(
                pair,
                ChangeKind::TypeChanged,
                format!("{} becomes {}", old.in_full(), new.in_full()),
            )
        } else {
            self.at_site(pair, ChangeKind::TypeChanged, format!("`{old}` becomes `{new}`"))
        };
        self.found.anchor(change, pair.anchors());
    }

    fn unions(&mut self, pair: Pair<'a>) {
        let names = |ty: Type<'a>| ty.branches().map(|own| (own.kind(), own.full_name()));
        if pair.old.kind() == pair.new.kind() && names(pair.old).eq(names(pair.new)) {
            let kept = pair.old.branches().zip(pair.new.branches());
            return self.pending.extend(kept.map(|(old, new)| Pair { old, new, ..pair }));
        }
        let old: Vec<Type<'a>> = pair.old.alternatives().collect();
        let new: Vec<Type<'a>> = pair.new.alternatives().collect();
        let mut partners = pair_branches(pair.old, pair.new);
        let unpaired = |partners: &[Option<usize>]| {
            let taken: HashSet<usize> = partners.iter().flatten().copied().collect();
            let removed: Vec<usize> = (0..old.len()).filter(|&at| partners[at].is_none()).collect();
            (removed, (0..new.len()).filter(|at| !taken.contains(at)).collect::<Vec<usize>>())
        };
        let (removed, added) = unpaired(&partners);
        let values = |positions: &[usize], types: &[Type<'_>]| {
            positions.iter().copied().filter(|&at| !types[at].is(Kind::Null)).collect::<Vec<_>>()
        };
        if let ([from], [to]) = (&values(&removed, &old)[..], &values(&added, &new)[..])
            && !(old[*from].is_named() && new[*to].is_named())
        {
            partners[*from] = Some(*to);
        }
        let (removed, added) = unpaired(&partners);
        let gone = removed.iter().map(|&at| pair.anchor(old[at].id, pair.new.id));
        let come = added.iter().map(|&at| pair.anchor(pair.old.id, new[at].id));
        if pair.old.kind() == pair.new.kind() {
            for (&at, anchor) in removed.iter().zip(gone) {
                let change = self.at_site(
                    pair,
                    ChangeKind::BranchRemoved,
                    format!("the union loses the branch `{}`", old[at]),
                );
                self.found.anchor(change, [anchor]);
            }
            for (&at, anchor) in added.iter().zip(come) {
                let change = self.at_site(
                    pair,
                    ChangeKind::BranchAdded,
                    format!("the union gains the branch `{}`", new[at]),
                );
                self.found.anchor(change, [anchor]);
            }
            if !partners.iter().flatten().is_sorted() {
                let change = self.at_site(
                    pair,
                    ChangeKind::BranchesReordered,
                    "the union's branches are reordered; readers match them by type and name"
                        .into(),
                );
                self.found.anchor(change, [pair.anchor(pair.old.id, pair.new.id)]);
            }
        } else if partners.iter().all(Option::is_none) {
            return self.replaced(pair);
        } else {
            let change = if pair.new.is(Kind::Union) {
                self.at_site(
                    pair,
                    ChangeKind::UnionWrapped,
                    format!("`{}` is wrapped in a union: `{}`", pair.old, pair.new),
                )
            } else {
                self.at_site(
                    pair,
                    ChangeKind::UnionUnwrapped,
                    format!("the union `{}` becomes a plain `{}`", pair.old, pair.new),
                )
            };
            self.found
                .anchor(change, gone.chain(come).chain([pair.anchor(pair.old.id, pair.new.id)]));
        }
        let kept = old
            .iter()
            .zip(partners)
            .filter_map(|(&old, partner)| Some(Pair { old, new: new[partner?], ..pair }));
        self.pending.extend(kept);
    }

    fn fields(&mut self, old: Type<'a>, new: Type<'a>) {
        let (sources, removed) = pair_fields(old, new);
        let added: Vec<Field<'a>> =
            new.fields().filter(|field| sources[field.position()].is_none()).collect();
        let renames = likely_renames(&removed, &added, self.kinship);
        // An alias is advised only where more than its type or its place speaks for it.
        let from: HashMap<FieldId, &str> = renames
            .iter()
            .filter(|rename| rename.likeness > Likeness::Slight && rename.keeps_values())
            .map(|rename| (rename.added.id, rename.removed.name()))
            .collect();
        let to: HashMap<FieldId, (&str, Likeness)> = renames
            .iter()
            .map(|rename| (rename.removed.id, (rename.added.name(), rename.likeness)))
            .collect();
        for field in removed {
            let hint = match to.get(&field.id) {
                Some((name, Likeness::Slight)) => format!("; `{name}` takes its place"),
                Some((name, _)) => format!("; it looks renamed to `{name}`"),
                None => String::new(),
            };
            let path = format!("{}.{}", new.path(), field.name());
            let message = format!("the field `{}` is removed{hint}", field.name());
            let change =
                self.found.add(ChangeKind::FieldRemoved, path, message, field.span(), new.span());
            self.found.anchor(change, [Anchor::OldField(field.id, new.id)]);
        }
        for field in added {
            let default = field.default().map_or("without a default".into(), |default| {
                format!("with the default `{}`", default.excerpt())
            });
            let hint = from.get(&field.id).map_or(String::new(), |name| {
                format!("; if it is `{name}` renamed, add {}", field.syntax().field_alias(name))
            });
            let message = format!(
                "the field `{}` of type `{}` is added, {default}{hint}",
                field.name(),
                field.ty()
            );
            let change = self.found.add(
                ChangeKind::FieldAdded,
                field.path(),
                message,
                old.span(),
                field.span(),
            );
            self.found.anchor(change, [Anchor::NewField(old.id, field.id)]);
        }
        if !sources.iter().flatten().map(|source| source.position()).is_sorted() {
            let message = "the fields are reordered. Harmless for readers that match fields by name, though the bytes and the fingerprint change";
            self.found.add(
                ChangeKind::FieldsReordered,
                new.path(),
                message.into(),
                old.span(),
                new.span(),
            );
        }
        for (field, source) in
            new.fields().zip(sources).filter_map(|(field, source)| Some((field, source?)))
        {
            if !source.is_copy_of(field) {
                attributes::of_field(source, field, &mut self.found);
                self.pending.push_back(Pair::new(source.ty(), field.ty(), Some((source, field))));
            }
        }
    }

    fn symbols(&mut self, old: Type<'_>, new: Type<'_>) {
        for (kind, own, other) in
            [(ChangeKind::SymbolRemoved, old, new), (ChangeKind::SymbolAdded, new, old)]
        {
            let symbols = own.symbols_missing_from(other);
            for symbol in symbols {
                let message = super::symbols::message(kind, new.short_name(), &[symbol]);
                let change = self.found.add(
                    kind,
                    new.path(),
                    message,
                    old.span_at("symbols"),
                    new.span_at("symbols"),
                );
                self.found.changes[change].symbol =
                    Some(Box::new((new.short_name().into(), symbol.into())));
                self.found.anchor(
                    change,
                    [Anchor::Symbols(old.id, new.id, kind == ChangeKind::SymbolRemoved)],
                );
            }
        }
        if !old.symbols().iter().filter_map(|symbol| new.symbol_position(symbol)).is_sorted() {
            let message = "the symbols are reordered. Readers match them by name, though the bytes, the sort order and the fingerprint change";
            self.found.add(
                ChangeKind::SymbolsReordered,
                new.path(),
                message.into(),
                old.span_at("symbols"),
                new.span_at("symbols"),
            );
        }
    }
}
