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
    // A default keeps readers from throwing, but no value may need it.
    let removing = |stage: Stage<'a>| {
        match &removed[..] {
        [] => stage,
        _ => stage.after(Retention).task(format!(
            "Before this step, producers stop writing {} of `{name}`, and the records that hold one are gone.",
            names(&removed)
        )),
    }
    };
    let adding = |stage: Stage<'a>| match &added[..] {
        [] => stage,
        _ => stage.task(format!(
            "Producers write {} of `{name}` only when every consumer has this step.",
            names(&added)
        )),
    };
    let fallback = |ty: Type<'a>, other: Type<'a>| {
        let shared = ty.symbols().iter().find(|symbol| other.symbol_position(symbol).is_some());
        shared.or(ty.symbols().first()).map(|symbol| symbol.as_str())
    };
    let prepared = Stage::of(symbols_of(old, fallback(old, goal)));
    let lenient = Stage::of(symbols_of(goal, fallback(goal, old)));
    let last = Stage::of(symbols_of(goal, None));
    let all = adding(Stage::of(Form::Symbols {
        symbols: [strings(old.symbols()), added.clone()].concat(),
        default: old.default_symbol().map(String::from),
    }));
    let direct = adding(removing(last.clone()));
    let mut routes = vec![vec![direct.clone()]];
    if removed.is_empty() || added.is_empty() {
        let lenient = adding(removing(lenient));
        routes.extend([
            vec![lenient.clone(), last.after(Retention)],
            vec![prepared.clone(), direct.after(Consumers)],
            vec![prepared, lenient.after(Consumers), last.after(Retention)],
            vec![lenient],
        ]);
    } else {
        // A new symbol may be an old one renamed, so it comes before any goes.
        let lenient = removing(lenient);
        routes.extend([
            vec![all.clone(), lenient.clone(), last.after(Retention)],
            vec![prepared.clone(), all.after(Consumers), removing(last.clone())],
            vec![prepared, all.after(Consumers), lenient.clone(), last.after(Retention)],
            vec![all.clone(), lenient],
        ]);
    }
    routes.push(vec![all]);
    Some((Stage::of(symbols_of(old, None)), routes))
}
