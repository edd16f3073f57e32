//! Broken resolution rules, in words.

use super::{CauseView, RefusedBy};
use crate::compat::Refusal;
use crate::finding::{Advice, Rule, advice, rules};
use crate::hint::{Hint, hinted};
use crate::schema::matching::renames::{Likeness, Rename};
use crate::schema::{Field, Kind};
use crate::source::words::names;

pub(super) fn describe(
    view: &CauseView<'_>,
    refusal: Refusal,
    refused_by: RefusedBy,
) -> (&'static Rule, Advice) {
    let (rule, mut advice) = match refusal {
        Refusal::Renamed(_) => return (&rules::ALIAS_POLICY, by_policy(view, refusal)),
        Refusal::MissingDefault(field) => {
            (&rules::MISSING_DEFAULT, missing_default(view, view.reader_field(field)))
        }
        Refusal::MatchesTwice(field) => {
            (&rules::CHECKER_THROWS, matches_twice(view, view.reader_field(field)))
        }
        Refusal::TypeMismatch => (&rules::TYPE_MISMATCH, type_mismatch(view)),
        Refusal::NameMismatch => (&rules::NAME_MISMATCH, name_mismatch(view)),
        Refusal::SizeMismatch => (&rules::FIXED_SIZE_MISMATCH, size_mismatch(view)),
        Refusal::UnknownSymbols => (&rules::UNKNOWN_SYMBOL, unknown_symbols(view)),
        Refusal::MissingBranch => (&rules::MISSING_BRANCH, missing_branch(view)),
    };
    if refused_by == RefusedBy::PolicyAlone {
        let mut by_policy = by_policy(view, refusal);
        // Under `both`, the policy objects to what it finds behind the writer's alias.
        if view.comparison.follows_both_aliases() {
            by_policy.message += &format!(": behind the rename, {}", advice.message);
            by_policy.action = advice.action;
        }
        return (&rules::ALIAS_POLICY, by_policy);
    }
    if refused_by == RefusedBy::RegistryAlone {
        advice.message += ". The alias policy `both` lets it pass, but the registry and Java's reader never use a writer's aliases";
    }
    (rule, advice)
}

pub(super) fn quirk() -> (&'static Rule, Advice) {
    let message = "Java's checker throws while it tries a union branch of another name, where a field matches twice through an alias; the registry then refuses the change";
    (
        &rules::CHECKER_THROWS,
        advice(
            message,
            "Remove field aliases that are also the names of fields in other branches of the union.",
        ),
    )
}

fn by_policy(view: &CauseView<'_>, refusal: Refusal) -> Advice {
    let (old, new) = view.by_age(view.writer, view.reader);
    let message = match refusal {
        Refusal::MissingDefault(field) | Refusal::Renamed(field) => {
            format!("`{}` is matched only through an alias", view.reader_field(field).name())
        }
        Refusal::NameMismatch => {
            format!("the full name `{}` has become `{}`", old.full_name(), new.full_name())
        }
        _ => format!("{} is not matched by {}", view.writer.in_full(), view.reader.in_full()),
    };
    advice(
        format!("{message}, which the alias policy forbids"),
        hinted("Keep the released names, or ", Hint::UseReaderAliases)
            + ", which is Avro's own rule.",
    )
}

fn missing_default(view: &CauseView<'_>, field: Field<'_>) -> Advice {
    let name = field.name();
    let consumers = view.consumers();
    let data = view.data();
    let rename = view.likely_source(field);
    if view.is_backward() {
        let likely =
            rename.filter(|rename| rename.likeness > Likeness::Slight && rename.keeps_values());
        let is_nullable = field.ty().null_position().is_some();
        let action = match (likely, view.dropped_beside(field)) {
            (Some(rename), _) => format!(
                "If it is `{}` renamed, add {}. Otherwise give it a default.",
                rename.removed.name(),
                field.syntax().field_alias(rename.removed.name())
            ),
            (None, Some(dropped)) if is_nullable && rename.is_some_and(Rename::keeps_values) => {
                format!(
                    "`{0}` goes in the same change, so choose. If `{name}` is `{0}` renamed, add {1}, which keeps its values. If it is new, give it {2}, and consumers drop those of `{0}`.",
                    dropped.name(),
                    field.syntax().field_alias(dropped.name()),
                    field
                        .syntax()
                        .choose("`\"default\": null`".into(), field.null_default_advice())
                )
            }
            _ if is_nullable => format!("Give it {}.", field.null_default_advice()),
            _ => format!(
                "Decide what `{name}` should be in old data and make that its default, or make it nullable with {}.",
                field.syntax().choose("the default `null`".into(), field.null_default_advice())
            ),
        };
        return advice(
            format!("the new field `{name}` has no default, so {consumers} cannot read {data}"),
            action,
        );
    }
    let staged = format!(
        "To remove it, first release a version that gives it a default, and wait until every {} has that.",
        view.roles().0
    );
    let by_alias =
        || view.writer.fields().find(|written| written.aliases().iter().any(|alias| alias == name));
    let renamed = rename.filter(|rename| rename.keeps_type()).map(|rename| rename.removed);
    match renamed
        .or_else(|| view.comparison.writer.has_field_aliases().then(by_alias)?)
        .map(Field::name)
    {
        Some(new) => advice(
            format!(
                "{consumers} need `{name}`, which {data} lacks; no alias can lead them to `{new}`"
            ),
            format!("Keep writing `{name}` beside `{new}`, or upgrade {}.", view.readers_first()),
        ),
        None => advice(
            format!("`{name}` is removed, but {consumers} need it and have no default for it"),
            format!("Keep the field. {staged}"),
        ),
    }
}

fn matches_twice(view: &CauseView<'_>, field: Field<'_>) -> Advice {
    let matches =
        std::iter::once(field.name()).chain(field.aliases().iter().map(|alias| alias.as_str()));
    let matches = names(matches.filter(|name| view.writer.field(name).is_some()));
    let (whose, action) = if view.is_backward() {
        ("new", "Remove the alias, or give the field a name that old data does not have.")
    } else {
        ("old", "Keep only one of those fields: the released schema takes them for the same one.")
    };
    let message = format!(
        "by name and alias, the {whose} field `{}` matches {matches} in {}; Java's checker throws, and the registry refuses the change",
        field.name(),
        view.data()
    );
    advice(message, action)
}

pub(super) fn type_mismatch(view: &CauseView<'_>) -> Advice {
    let writer = view.writer;
    let reader = view.reader;
    let consumers = view.consumers();
    let data = view.data();
    let holder = view.holder();
    if view.is_branch {
        return advice(
            format!(
                "{data} may hold `{writer}` in {holder}, but {consumers} expect only `{reader}`"
            ),
            branch_action(view),
        );
    }
    let (old, new) = view.by_age(writer, reader);
    let action = if !view.is_backward() && old.kind().promotes_to(new.kind()) {
        format!("Upgrade {}, or keep `{old}` and add a new field beside it.", view.readers_first())
    } else {
        view.new_beside_old()
    };
    advice(
        format!(
            "{holder} changes from `{old}` to `{new}`, and {consumers} cannot read `{writer}` as `{reader}`"
        ),
        action,
    )
}

fn missing_branch(view: &CauseView<'_>) -> Advice {
    let writer = view.writer;
    let reader = view.reader;
    let consumers = view.consumers();
    let data = view.data();
    advice(
        format!(
            "{data} may hold `{writer}` in {}, but {consumers} take only `{reader}`",
            view.holder()
        ),
        branch_action(view),
    )
}

fn branch_action(view: &CauseView<'_>) -> String {
    let writer = view.writer;
    if view.is_backward() {
        format!("Keep `{writer}` in the union {}.", view.while_old_data_lasts())
    } else {
        format!(
            "Upgrade {} writes `{writer}`, or put it in a new field with a default.",
            view.readers_first()
        )
    }
}

pub(super) fn name_mismatch(view: &CauseView<'_>) -> Advice {
    let (old, new) = view.by_age(view.writer, view.reader);
    let kind = old.kind().word();
    let old_name = old.full_name();
    let effect = match old.kind() {
        Kind::Record => format!("the rules do not let {} read {}", view.consumers(), view.data()),
        _ => format!("{} cannot read {}", view.consumers(), view.data()),
    };
    let action = match view.is_backward() {
        true if old.namespace().is_empty() && !new.namespace().is_empty() => {
            format!(
                "Keep the name `{old_name}`, or rename it without a namespace first: Java 1.12's checker ignores an alias that has none."
            )
        }
        true => format!("Add {} to it, or keep the old name.", view.syntax().alias(old_name)),
        false => format!(
            "Keep the name `{old_name}`, or upgrade every {} first. An alias helps only those that have the new schema.",
            view.roles().0
        ),
    };
    advice(
        format!("the {kind} `{old_name}` is renamed to `{}`, so {effect}", new.full_name()),
        action,
    )
}

pub(super) fn size_mismatch(view: &CauseView<'_>) -> Advice {
    let (old, new) = view.by_age(view.writer, view.reader);
    let message = format!(
        "the fixed `{}` changes from {} to {} bytes, so {} cannot read {}",
        new.short_name(),
        old.size(),
        new.size(),
        view.consumers(),
        view.data()
    );
    advice(
        message,
        format!(
            "Keep the size of {}, and add a new field with a new fixed type beside it.",
            old.size()
        ),
    )
}

pub(super) fn unknown_symbols(view: &CauseView<'_>) -> Advice {
    let symbols = names(view.writer.symbols_missing_from(view.reader));
    let name = view.reader.short_name();
    let default = view.syntax().choose("`default`", "default (`} = OTHER;`)");
    let action = if view.is_backward() {
        format!(
            "Keep the symbols {}, or give the enum a {default} to read them as.",
            view.while_old_data_lasts()
        )
    } else {
        format!(
            "Upgrade {} writes a new symbol. A {default} on the enum helps only once {}s have it.",
            view.readers_first(),
            view.roles().0
        )
    };
    advice(
        format!(
            "{} may hold {symbols}, which {} do not have in the enum `{name}`",
            view.data(),
            view.consumers()
        ),
        action,
    )
}
