//! The ways to change one field. They are candidates: a check decides which of them are safe.

use super::Wait::{Consumers, Retention};
use super::pairs::{Pairs, Slot};
use super::stage::Fallback::{Null, Placeholder};
use super::stage::{End, Form, Holder, Route, Stage};
use crate::schema::{Field, Type};

/// The released form and the routes from it, or `None` if no reader can tell the two ends apart.
pub(super) fn of<'a>(slot: Slot<'a>, pairs: &Pairs<'a>) -> Option<(Stage<'a>, Vec<Route<'a>>)> {
    let old = slot.old.map(|field| Holder::of(field, End::Old));
    let stand_in = slot.stand_in.map(|field| Holder::of(field, End::Old));
    let released = stage(Vec::from_iter(old.iter().chain(&stand_in).cloned()));
    let goal = slot.goal.map(|field| Holder::of(field, End::Goal));
    let routes = match (&old, &stand_in, &goal) {
        (old, Some(stand_in), Some(goal)) => resumed(old.as_ref(), stand_in, goal),
        (None, None, Some(goal)) => added(goal, slot.suspect),
        (Some(old), _, None) => removed(old, slot.heir),
        (Some(old), None, Some(goal)) if old.name != goal.name => renamed(old, goal),
        (Some(old), None, Some(goal)) if is_unchanged(old, goal, pairs) => return None,
        (Some(old), None, Some(goal)) => retyped(old, goal, pairs),
        (None, _, None) => return None,
    };
    Some((released, routes))
}

fn is_unchanged(old: &Holder<'_>, goal: &Holder<'_>, pairs: &Pairs<'_>) -> bool {
    let default = |holder: &Holder<'_>| holder.field.default().map(|default| default.compact());
    pairs.is_same_type(old.field.ty(), goal.field.ty())
        && old.aliases == goal.aliases
        && default(old) == default(goal)
}

fn stage<'a>(holders: impl Into<Vec<Holder<'a>>>) -> Stage<'a> {
    Stage::of(Form::Fields(holders.into()))
}

fn only<'a>(holder: &Holder<'a>) -> Stage<'a> {
    stage([holder.clone()])
}

fn path(holder: &Holder<'_>) -> String {
    format!("`{}.{}`", holder.field.record().path(), holder.name)
}

fn added<'a>(goal: &Holder<'a>, suspect: Option<Field<'_>>) -> Vec<Route<'a>> {
    let first = only(&goal.or(Placeholder)).task(format!(
        "Producers set {} in every record. Its default is only a placeholder, so consumers must not rely on the field yet.",
        path(goal)
    ));
    let mut routes =
        vec![vec![only(goal)], vec![first.clone(), only(goal).after(Retention)], vec![first]];
    let doubt = suspect.map(|old| {
        format!(
            "If {} is `{1}` renamed, these steps lose its old values. Then state the rename, `{1}={2}`, and plan again.",
            path(goal),
            old.name(),
            goal.name
        )
    });
    for route in &mut routes {
        route[0].tasks.splice(..0, doubt.clone());
    }
    routes
}

fn removed<'a>(old: &Holder<'a>, heir: Option<Field<'a>>) -> Vec<Route<'a>> {
    let gone = match heir {
        Some(heir) => retiring(old, &Holder::of(heir, End::Old), []),
        None => stage([]),
    };
    let first = only(&old.or(Placeholder))
        .task(format!("Consumers stop using {}. Producers still write it.", path(old)));
    vec![vec![gone.clone()], vec![first.clone(), gone.after(Consumers)], vec![first]]
}

/// Producers write the value twice, and consumers take it from the field that all records have.
fn both<'a>(present: &Holder<'a>, coming: &Holder<'a>) -> Stage<'a> {
    let is_retyped = present.field.ty().signature() != coming.field.ty().signature();
    let misfits = if is_retyped {
        " Until the first is gone, they write no value that only one of the two types has."
    } else {
        ""
    };
    stage([present.clone(), coming.clone()]).task(format!(
        "Producers write each value to both {} and {}.{misfits} Consumers still read the first.",
        path(present),
        path(coming)
    ))
}

/// Until the older records are gone, some hold the value only in `leaving`.
fn retiring<'a>(
    leaving: &Holder<'a>,
    heir: &Holder<'a>,
    holders: impl Into<Vec<Holder<'a>>>,
) -> Stage<'a> {
    let task = format!(
        "Consumers read {} in place of {}. Producers then stop writing the latter.",
        path(heir),
        path(leaving)
    );
    Stage { retires_a_field: true, ..stage(holders).after(Retention).task(task) }
}

/// From `present` to the goal's field, which has another name, by writing both for a while.
fn hand_over<'a>(present: &Holder<'a>, goal: &Holder<'a>) -> [Route<'a>; 2] {
    let bare = goal.without_aliases();
    let together = both(&present.without_aliases().or(Placeholder), &bare.or(Placeholder));
    [
        vec![together.clone(), retiring(present, goal, [goal.clone()])],
        // An alias may not name a field that stands beside its own.
        vec![together, retiring(present, goal, [bare]), only(goal).after(Retention)],
    ]
}

fn renamed<'a>(old: &Holder<'a>, goal: &Holder<'a>) -> Vec<Route<'a>> {
    let with_alias = only(&goal.with_alias(&old.name));
    let foreseen = only(&old.with_alias(&goal.name));
    let coming = goal.without_aliases().or(Placeholder);
    let together = both(&old.without_aliases().or(Placeholder), &coming);
    let mut routes = Vec::new();
    // Without an alias on either side, a check may see no rename, and pass the loss of every value.
    if goal.aliases.contains(&old.name) || old.aliases.contains(&goal.name) {
        routes.push(vec![only(goal)]);
    }
    routes.push(vec![with_alias.clone(), only(goal).after(Retention)]);
    routes.push(vec![foreseen, only(goal).after(Consumers)]);
    routes.extend(hand_over(old, goal));
    routes.push(vec![with_alias]);
    routes.push(vec![together, retiring(old, goal, [coming.clone()])]);
    routes.push(vec![both(old, &coming)]);
    routes
}

fn retyped<'a>(old: &Holder<'a>, goal: &Holder<'a>, pairs: &Pairs<'a>) -> Vec<Route<'a>> {
    let loses_default = old.field.has_default() && !goal.field.has_default();
    let mut routes =
        vec![vec![if loses_default { only(goal).after(Retention) } else { only(goal) }]];
    if pairs.is_same_type(old.field.ty(), goal.field.ty()) {
        return routes;
    }
    if !needs_taken_name(goal.field.ty(), pairs) {
        // The old field steps aside under an alias, and so frees its name.
        let aside = old.named(&free_name(old.field, goal.field, ["_old", "Old"]));
        let first = only(&aside.with_alias(&old.name));
        let [mut rest, _] = hand_over(&aside, goal);
        rest[0] = rest[0].after(Retention);
        routes.push([vec![first], rest].concat());
    }
    let name = free_name(old.field, goal.field, ["_v2", "V2"]);
    let stand_in = Holder { end: End::GoalBesideOld, ..goal.named(&name).or(Null) };
    let first = both(&old.or(Placeholder), &stand_in);
    let onward = from_both(old, &stand_in, goal).into_iter();
    routes.extend(onward.map(|rest| [vec![first.clone()], rest].concat()));
    routes.push(vec![both(old, &stand_in)]);
    routes
}

/// The rest of the way, once the old field and a stand-in of the new type are both written.
fn from_both<'a>(old: &Holder<'a>, stand_in: &Holder<'a>, goal: &Holder<'a>) -> Vec<Route<'a>> {
    let alone = retiring(old, stand_in, [stand_in.clone()]);
    let foreseeing = retiring(old, stand_in, [stand_in.with_alias(&goal.name)]);
    let mut routes = vec![vec![foreseeing, only(goal).after(Retention)]];
    for mut rest in hand_over(stand_in, goal) {
        rest[0] = rest[0].after(Retention);
        routes.push([vec![alone.clone()], rest].concat());
    }
    routes.push(vec![alone]);
    routes
}

/// Some steps of an earlier plan are released.
fn resumed<'a>(
    old: Option<&Holder<'a>>,
    stand_in: &Holder<'a>,
    goal: &Holder<'a>,
) -> Vec<Route<'a>> {
    if let Some(old) = old {
        return from_both(old, stand_in, goal);
    }
    let mut routes = Vec::new();
    let is_aside = stand_in.name.to_lowercase().ends_with("old");
    if stand_in.aliases.contains(&goal.name) && !is_aside {
        routes.push(vec![only(goal).after(Retention)]);
    }
    for mut route in hand_over(stand_in, goal) {
        route[0] = route[0].after(Retention);
        routes.push(route);
    }
    routes
}

/// Whether the type cannot stand in one schema with the released one.
fn needs_taken_name(ty: Type<'_>, pairs: &Pairs<'_>) -> bool {
    pairs.is_name_taken(ty)
        || (!ty.is_named() && ty.inner().any(|inner| needs_taken_name(inner, pairs)))
}

/// The field's name with the suffix for its style, as often as it takes to be new to both records.
fn free_name(old: Field<'_>, goal: Field<'_>, [snake, camel]: [&str; 2]) -> String {
    let suffix = if goal.name().contains(char::is_uppercase) && !goal.name().contains('_') {
        camel
    } else {
        snake
    };
    let mut name = format!("{}{suffix}", goal.name());
    while [old, goal].iter().any(|field| field.record().field(&name).is_some()) {
        name += suffix;
    }
    name
}
