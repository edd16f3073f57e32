//! Which removed field is likely an added one under another name, and how sure that is.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::evidence::{Name, name_similarity, names_contradict, plain_name, telling_doc};
pub(crate) use super::kinship::Kinship;
use crate::schema::{Field, FieldId, Kind, MeaningChange, Type};

/// A removed field and an added one that look like one field under two names.
#[derive(Clone, Copy)]
pub(crate) struct Rename<'a> {
    pub(crate) removed: Field<'a>,
    pub(crate) added: Field<'a>,
    pub(crate) likeness: Likeness,
}

/// How much speaks for an alias. A wrong one reads one field's values as another's, in silence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    /// Only the type and the place. Enough for a question, and no evidence for an alias.
    Slight,
    /// A like name, or strong evidence together with another type.
    Likely,
    /// The user says so. Or the same type, and the same doc or a name that differs only in case and separators.
    Certain,
}

/// Comparing every pair of names is worth its cost up to this many pairs.
const NAME_COMPARISONS: usize = 2_500;

/// Each field is in at most one rename. The order of the two lists does not matter.
pub(crate) fn likely_renames<'a>(
    removed: &[Field<'a>],
    added: &[Field<'a>],
    kinship: &Kinship,
) -> Vec<Rename<'a>> {
    if removed.is_empty() || added.is_empty() {
        return Vec::new();
    }
    let mut search =
        Search { removed: removed.to_vec(), added: added.to_vec(), found: Vec::new(), kinship };
    search.by_word();
    search.by_unique(|field| Some(plain_name(field.name()).into()), |_| true);
    search.by_unique(Field::doc, |field| telling_doc(field.doc()).is_some());
    search.by_like_names();
    if let ([removed], [added]) = (removed, added) {
        let swap = Rename { removed: *removed, added: *added, likeness: Likeness::Slight };
        search.guess((search.found.is_empty() && swap.is_mere_swap()).then_some(swap));
    }
    search.found.sort_by_key(|rename| rename.added.id);
    search.found
}

/// The fields that are still unpaired, and the renames so far.
struct Search<'a, 'k> {
    removed: Vec<Field<'a>>,
    added: Vec<Field<'a>>,
    found: Vec<Rename<'a>>,
    kinship: &'k Kinship,
}

impl<'a> Search<'a, '_> {
    /// Takes the candidates in order, where both of their fields are still free.
    fn take(&mut self, candidates: impl IntoIterator<Item = Rename<'a>>) {
        let mut gone: HashSet<FieldId> = HashSet::default();
        let mut come: HashSet<FieldId> = HashSet::default();
        for rename in candidates {
            if !gone.contains(&rename.removed.id) && come.insert(rename.added.id) {
                gone.insert(rename.removed.id);
                self.found.push(rename);
            }
        }
        self.removed.retain(|field| !gone.contains(&field.id));
        self.added.retain(|field| !come.contains(&field.id));
    }

    /// Like [`Self::take`], for candidates that the history can refute.
    fn guess(&mut self, candidates: impl IntoIterator<Item = Rename<'a>>) {
        let kinship = self.kinship;
        self.take(
            candidates
                .into_iter()
                .filter(|rename| !kinship.were_together(rename.removed, rename.added)),
        );
    }

    /// The user says that it is a rename, or the removed field says what it used to be called.
    fn by_word(&mut self) {
        let by_name: HashMap<&str, Field<'a>> =
            self.added.iter().map(|&field| (field.name(), field)).collect();
        let mut candidates = Vec::new();
        for &removed in &self.removed {
            let named =
                self.kinship.other_names(removed.name()).filter_map(|name| by_name.get(name));
            let stated = named.filter(|added| self.kinship.is_stated(removed, **added));
            candidates.extend(stated.map(|&added| Rename {
                removed,
                added,
                likeness: Likeness::Certain,
            }));
            for &added in removed.aliases().iter().filter_map(|alias| by_name.get(alias.as_str())) {
                candidates.push(Rename { removed, added, likeness: Likeness::Likely });
            }
        }
        self.take(candidates);
    }

    /// Pairs fields that share a mark which no other field of their records has. A doc that is
    /// repeated, as generators write them, tells nothing.
    fn by_unique(
        &mut self,
        mark: impl Fn(Field<'a>) -> Option<Cow<'a, str>>,
        is_telling: impl Fn(Field<'a>) -> bool,
    ) {
        let marked: HashMap<Cow<'a, str>, Field<'a>> =
            self.removed.iter().filter_map(|&field| Some((mark(field)?, field))).collect();
        let pairs: Vec<(Field<'a>, Field<'a>)> = self
            .added
            .iter()
            .filter_map(|&added| Some((*marked.get(&mark(added)?)?, added)))
            .filter(|(_, added)| is_telling(*added))
            .collect();
        let Some((first_removed, first_added)) = pairs.first() else { return };
        let mut uses: HashMap<Option<Cow<'a, str>>, usize> = HashMap::default();
        for field in first_removed.record().fields().chain(first_added.record().fields()) {
            *uses.entry(mark(field)).or_default() += 1;
        }
        let unique = pairs.into_iter().filter(|(_, added)| uses[&mark(*added)] == 2);
        self.guess(unique.map(|(removed, added)| {
            let is_same_type = shape(removed.ty()) == shape(added.ty());
            // A doc is often left as it was when a field's meaning changes.
            let is_certain = is_same_type && !names_contradict(removed.name(), added.name());
            let likeness = if is_certain { Likeness::Certain } else { Likeness::Likely };
            Rename { removed, added, likeness }
        }));
    }

    /// Pairs fields with like names and types, where neither has another such partner but in another place.
    fn by_like_names(&mut self) {
        let is_affordable = self.removed.len() * self.added.len() <= NAME_COMPARISONS;
        let with_name = |&field: &Field<'a>| (field, Name::new(field.name()));
        let added: Vec<(Field<'a>, Name)> = self.added.iter().map(with_name).collect();
        let by_position: HashMap<usize, &(Field<'a>, Name)> =
            added.iter().map(|own| (own.0.position(), own)).collect();
        let mut alike = Vec::new();
        for (removed, old) in self.removed.iter().map(with_name) {
            let in_its_place =
                by_position.get(&removed.position()).copied().map(std::slice::from_ref);
            for (added, new) in
                if is_affordable { &added } else { in_its_place.unwrap_or_default() }
            {
                let rename = Rename { removed, added: *added, likeness: Likeness::Likely };
                if rename.has_names_like(&old, new)
                    && (rename.keeps_values() || rename.keeps_place())
                {
                    alike.push(rename);
                }
            }
        }
        let mut partners: HashMap<(bool, FieldId), usize> = HashMap::default();
        let ends = |rename: &Rename<'_>| [(false, rename.removed.id), (true, rename.added.id)];
        for end in alike.iter().flat_map(ends) {
            *partners.entry(end).or_default() += 1;
        }
        alike.retain(|rename| {
            rename.keeps_place() || ends(rename).iter().all(|end| partners[end] == 1)
        });
        self.guess(alike);
    }
}

impl Rename<'_> {
    fn keeps_place(self) -> bool {
        self.removed.position() == self.added.position()
    }

    pub(crate) fn has_like_names(self) -> bool {
        self.has_names_like(&Name::new(self.removed.name()), &Name::new(self.added.name()))
    }

    fn has_names_like(self, old: &Name, new: &Name) -> bool {
        let (is_same_flag, is_like) = (old.bare == new.bare, old.is_like(new));
        // Flags come and go often, and one more word makes another flag.
        if (is_same_flag || is_like) && is_flag(self.added) {
            return is_same_flag;
        }
        is_like && !names_contradict(self.removed.name(), self.added.name())
    }

    /// Whether one field stands in the place of another of its type, and all others are as they were.
    fn is_mere_swap(self) -> bool {
        let [old, new] = [self.removed, self.added].map(|field| field.record().fields());
        let is_kept = |(old, new): (Field<'_>, Field<'_>)| {
            (old.name() == new.name() || old.id == self.removed.id)
                && shape(old.ty()) == shape(new.ty())
        };
        self.keeps_place() && old.len() == new.len() && old.zip(new).all(is_kept)
    }

    /// Whether the one's values are values of the other, in either direction and apart from null.
    pub(crate) fn keeps_values(self) -> bool {
        let [old, new] = [self.removed, self.added].map(Field::ty);
        let is_promoted = |(old, new): (Type<'_>, Type<'_>)| {
            (old.kind().promotes_to(new.kind()) || new.kind().promotes_to(old.kind()))
                && MeaningChange::between(old, new).is_none()
        };
        shape(old) == shape(new)
            || (values(old).count() == values(new).count()
                && values(old).zip(values(new)).all(is_promoted))
    }

    /// By name, and apart from whether it may be null.
    pub(crate) fn keeps_type(self) -> bool {
        let names = |field: Field<'_>| -> Vec<String> {
            values(field.ty()).map(|branch| branch.to_string()).collect()
        };
        names(self.removed) == names(self.added)
    }
}

/// For two named types of one kind that stand in the same place.
pub(crate) fn likeness_of_types(old: Type<'_>, new: Type<'_>) -> Likeness {
    let has_same_doc = telling_doc(old.doc()).is_some_and(|doc| Some(doc) == new.doc());
    if has_same_doc || plain_name(old.short_name()) == plain_name(new.short_name()) {
        return Likeness::Certain;
    }
    let has_members = old.fields().len() + old.symbols().len() > 0;
    let shares_a_member = old.fields().any(|field| new.field(field.name()).is_some())
        || old.symbols_in(new).any(|(_, is_shared)| is_shared);
    if !has_members || shares_a_member || name_similarity(old.short_name(), new.short_name()) > 0 {
        Likeness::Likely
    } else {
        Likeness::Slight
    }
}

fn is_flag(field: Field<'_>) -> bool {
    field.ty().alternatives().any(|ty| ty.is(Kind::Boolean))
}

fn values(ty: Type<'_>) -> impl Iterator<Item = Type<'_>> {
    ty.alternatives().filter(|branch| !branch.is(Kind::Null)).take(8)
}

/// The type, apart from whether it may be null.
fn shape(ty: Type<'_>) -> String {
    values(ty).map(|branch| branch.signature() + "|").collect()
}
