//! What the records of one more version do to a table.

use foldhash::HashSet;

use super::cells::{Fate, fate, telling_value};
use super::columns::{Column, unit, widened};
use crate::consumers::sinks::converted::{ConnectType, Member};
use crate::consumers::sinks::place::Place;
use crate::schema::Part;
use crate::source::{JsonKind, LimitPassed};
use crate::witness::specimen::{Leaf, Specimen};

/// What goes wrong in one column.
pub(super) struct Trouble {
    pub(super) what: What,
    /// The names that lead to the column.
    pub(super) names: Vec<String>,
    pub(super) part: Part,
    /// The version that made the column, or the struct that it is added to.
    pub(super) since: String,
    pub(super) specimen: Specimen,
}

pub(super) enum What {
    /// The column has this type. Then come the Avro type in words, and its signature.
    Misfit(Fate, ConnectType, [String; 2]),
    /// The column's numbers are in the first unit, and the values in the second.
    OtherUnit(String, String),
    /// The column is required, and no field feeds it. It may have this new name.
    Unfed(Option<String>),
    /// The items of a list or a map are required, and may now be null.
    NullItem,
    /// The field had the column of this name.
    Split(String),
    /// The field has this default.
    OldRowsLackDefault(String),
    /// The column must change for the same record that makes this struct above it optional.
    SameRecord(String),
}

/// For a new member of a struct, the names that it may have had.
pub(super) type Renames<'r> = &'r dyn Fn(&Place<'_, '_>, &Member<'_>) -> Vec<String>;

pub(super) struct Evolution<'r> {
    pub(super) version: &'r str,
    pub(super) count: &'r mut usize,
    /// `None` for a released version, whose troubles are past.
    pub(super) old_names: Option<Renames<'r>>,
    pub(super) troubles: Vec<Trouble>,
}

impl Evolution<'_> {
    fn note(
        &mut self,
        place: &Place<'_, '_>,
        since: &str,
        what: What,
        specimen: impl FnOnce() -> Specimen,
    ) -> Option<&mut Trouble> {
        self.old_names?;
        Some(self.troubles.push_mut(Trouble {
            what,
            names: place.names(),
            part: place.part(),
            since: since.into(),
            specimen: specimen(),
        }))
    }

    /// `stale` names a struct above that becomes optional. The sink does not look inside it for that one record.
    pub(super) fn value(
        &mut self,
        column: &mut Column,
        place: &Place<'_, '_>,
        stale: Option<&str>,
    ) -> Result<(), LimitPassed> {
        let (kind, ty) = (place.value.kind(), place.value.declared);
        match (fate(column.kind, kind), kind) {
            (Fate::Kept, ConnectType::Struct) => self.members(column, place, stale)?,
            // It is always null.
            _ if ty.branches().len() == 1 && place.value.is_optional => {}
            (Fate::Kept, ConnectType::List | ConnectType::Map) => {
                for (item, member) in column.columns.values_mut().zip(place.value.members()) {
                    let place = place.enter(member)?;
                    if let Some(null) = place.specimen_of_null().filter(|_| item.is_required) {
                        self.note(&place, &item.since, What::NullItem, || null);
                    }
                    self.value(item, &place, stale)?;
                }
            }
            (Fate::Kept, _) => {
                if let Some((old, new)) =
                    column.unit.clone().zip(unit(place)).filter(|(old, new)| old != new)
                {
                    self.note(place, &column.since, What::OtherUnit(old, new), || {
                        place.specimen(Leaf::Notable)
                    });
                }
            }
            (fate, _) => {
                let what =
                    What::Misfit(fate, column.kind, [ty.to_string(), place.value.ty.signature()]);
                self.note(place, &column.since, what, || {
                    place.specimen(telling_value(column.kind, place.value))
                });
            }
        }
        Ok(())
    }

    fn members(
        &mut self,
        outer: &mut Column,
        place: &Place<'_, '_>,
        stale: Option<&str>,
    ) -> Result<(), LimitPassed> {
        let members = place.value.members();
        let fed: HashSet<&str> = members.iter().map(|member| member.name).collect();
        let mut renamed = Vec::new();
        for member in members {
            let inner = place.enter(member)?;
            let Some(column) = outer.columns.get_mut(member.name) else {
                let old_names =
                    self.old_names.map_or(Vec::new(), |old_names| old_names(place, &member));
                let takes_it = |old: &Column| {
                    fate(widened(old.kind, member.value.ty.kind()), member.value.kind())
                        == Fate::Kept
                };
                let old_name = old_names.into_iter().find(|old| {
                    outer.columns.get(old).is_some_and(takes_it) && !fed.contains(old.as_str())
                });
                self.new_column(outer, &inner, old_name.as_deref(), stale);
                renamed.extend(old_name.map(|old| (old, member.name)));
                let column =
                    Column { is_required: false, ..Column::new(&inner, self.version, self.count)? };
                outer.columns.insert(member.name.into(), column);
                continue;
            };
            let kind = widened(column.kind, member.value.ty.kind());
            let is_relaxed = column.is_required && member.value.is_optional;
            if let Some(above) = stale.filter(|_| is_relaxed || kind != column.kind) {
                let telling = || inner.specimen(telling_value(column.kind, member.value));
                let specimen =
                    || inner.specimen_of_null().filter(|_| is_relaxed).unwrap_or_else(telling);
                self.note(&inner, &column.since, What::SameRecord(above.into()), specimen);
            }
            column.kind = kind;
            column.is_required &= !is_relaxed;
            let own_name = is_relaxed.then(|| inner.names().join("."));
            self.value(column, &inner, stale.or(own_name.as_deref()))?;
        }
        for (name, column) in outer
            .columns
            .iter()
            .filter(|(name, column)| column.needs_value() && !fed.contains(name.as_str()))
        {
            let new_name =
                renamed.iter().find(|(old, _)| old == name).map(|(_, new)| (*new).into());
            if let Some(trouble) = self
                .note(place, &column.since, What::Unfed(new_name), || place.specimen(Leaf::Least))
            {
                trouble.names.push(name.clone());
                trouble.part = Part::Type(place.value.ty.id);
            }
        }
        Ok(())
    }

    fn new_column(
        &mut self,
        outer: &Column,
        place: &Place<'_, '_>,
        old_name: Option<&str>,
        stale: Option<&str>,
    ) {
        let default = place
            .field()
            .and_then(|field| field.default())
            .filter(|default| !default.is(JsonKind::Null));
        let old = old_name.and_then(|name| outer.columns.get_key_value(name));
        let what = match (stale, old, default) {
            (Some(above), ..) => What::SameRecord(above.into()),
            // The required column stops the sink, and has a trouble of its own.
            (_, Some((_, old)), _) if old.needs_value() => return,
            (_, Some((name, _)), _) => What::Split(name.clone()),
            (_, _, Some(default)) => What::OldRowsLackDefault(default.excerpt()),
            _ => return,
        };
        let since = old.map_or(&outer.since, |(_, old)| &old.since);
        self.note(place, since, what, || place.specimen(Leaf::Notable));
    }
}
