//! The ways to change the name of a type, or the symbols of an enum.

use super::Wait::{Consumers, Retention};
use super::pairs::Pair;
use super::stage::{Form, Route, Stage, with};
use crate::schema::Type;
use crate::source::words::names;

fn strings(words: &[impl ToString]) -> Vec<String> {
    words.iter().map(ToString::to_string).collect()
}

pub(super) fn name_of<'a>(ty: Type<'_>, alias: Option<&str>) -> Form<'a> {
    let aliases = strings(ty.aliases());
    let aliases = alias.map_or(aliases.clone(), |alias| with(&aliases, alias));
    Form::Name { full_name: ty.full_name().into(), aliases }
}

pub(super) fn symbols_of<'a>(ty: Type<'_>, fallback: Option<&str>) -> Form<'a> {
    let default = ty.default_symbol().or(fallback).map(String::from);
    Form::Symbols { symbols: strings(ty.symbols()), default }
}

/// The released form and the routes from it, or `None` if the name stays.
pub(super) fn of_name<'a>(
    &Pair { old, goal, .. }: &Pair<'a>,
) -> Option<(Stage<'a>, Vec<Route<'a>>)> {
    if old.full_name() == goal.full_name() && old.aliases() == goal.aliases() {
        return None;
    }
    let last = Stage::of(name_of(goal, None));
    let mut routes = vec![vec![last.clone()]];
    if old.full_name() != goal.full_name() {
        let with_alias = Stage::of(name_of(goal, Some(old.full_name())));
        let foreseen = Stage::of(name_of(old, Some(goal.full_name())));
        routes.extend([
            vec![with_alias.clone(), last.after(Retention)],
            vec![with_alias.after(Consumers), last.after(Retention)],
            vec![foreseen.clone(), last.after(Consumers)],
            vec![foreseen, with_alias.after(Consumers), last.after(Retention)],
            vec![with_alias],
        ]);
    }
    Some((Stage::of(name_of(old, None)), routes))
}

/// The released form and the routes from it, or `None` if the symbols stay.
pub(super) fn of_symbols<'a>(
    &Pair { old, goal, .. }: &Pair<'a>,
) -> Option<(Stage<'a>, Vec<Route<'a>>)> {
    if old.symbols() == goal.symbols() && old.default_symbol() == goal.default_symbol() {
        return None;
    }
    let lacked_by = |ty: Type<'a>, other: Type<'a>| -> Vec<String> {
        let lacked = ty.symbols().iter().filter(|symbol| other.symbol_position(symbol).is_none());
        lacked.map(ToString::to_string).collect()
    };
    let (removed, added) = (lacked_by(old, goal), lacked_by(goal, old));
    let name = goal.short_name();
    // The step that changes the symbols. A default keeps readers from throwing, but no value may need it.
    let change = |form| {
        let mut stage = Stage::of(form);
        if !removed.is_empty() {
            stage = stage.after(Retention).task(format!(
                "Before this step, producers stop writing {} of `{name}`, and the records that hold one are gone.",
                names(&removed)
            ));
        }
        if !added.is_empty() {
            stage = stage.task(format!(
                "Producers write {} of `{name}` only when every consumer has this step.",
                names(&added)
            ));
        }
        stage
    };
    let with_default = |ty: Type<'a>, other: Type<'a>| {
        let shared = ty.symbols().iter().find(|symbol| other.symbol_position(symbol).is_some());
        symbols_of(ty, shared.or(ty.symbols().first()).map(|symbol| symbol.as_str()))
    };
    let prepared = Stage::of(with_default(old, goal));
    let changed = change(with_default(goal, old));
    let direct = change(symbols_of(goal, None));
    let last = Stage::of(symbols_of(goal, None)).after(Retention);
    let all = Form::Symbols {
        symbols: [strings(old.symbols()), added.clone()].concat(),
        default: old.default_symbol().map(String::from),
    };
    let routes = vec![
        vec![direct.clone()],
        vec![changed.clone(), last.clone()],
        vec![prepared.clone(), direct.after(Consumers)],
        vec![prepared, changed.after(Consumers), last],
        vec![changed],
        vec![Stage::of(all)],
    ];
    Some((Stage::of(symbols_of(old, None)), routes))
}
