//! From the tables of `avrovet.toml` to the core's types, with each mistake at its place.

use avrovet_core::{Accepted, Rule, Severity, Source};
use toml::Spanned;

use super::file::{self, Table, error_at};
use super::naming;
use super::patterns::Pattern;
use crate::error::Result;

/// The top level of the file, or one override.
pub(super) struct Layer {
    /// Empty for the top level.
    pub(super) paths: Vec<Pattern>,
    /// `None` turns a rule off.
    pub(super) severities: Vec<(&'static Rule, Option<Severity>)>,
    pub(super) table: Table,
}

fn rule(id: &Spanned<String>, source: &Source) -> Result<&'static Rule> {
    Rule::find(id.get_ref()).map_err(|error| error_at(source, id.span().start, error))
}

fn severity_of(
    rule: &'static Rule,
    word: &Spanned<String>,
    source: &Source,
) -> Result<(&'static Rule, Option<Severity>)> {
    let refusal = |message: String| error_at(source, word.span().start, message);
    if !word.get_ref().eq_ignore_ascii_case("off") {
        let severity = word
            .get_ref()
            .parse()
            .map_err(|error| refusal(format!("{error}; `off` turns a rule off")))?;
        return Ok((rule, Some(severity)));
    }
    if !rule.can_be_off() {
        return Err(refusal(format!(
            "`{}` cannot be off, since it predicts a refusal or a failed read, or says that something was not checked; accept one break with `[[accept]]`",
            rule.id()
        )));
    }
    Ok((rule, None))
}

/// One for each of its keys.
pub(super) fn accepted(entry: &Spanned<file::Accept>, source: &Source) -> Result<Vec<Accepted>> {
    let file::Accept { key, keys, .. } = entry.get_ref();
    if keys.is_empty() {
        return Ok(vec![with_key(entry, key.as_ref(), source)?]);
    }
    key.iter().chain(keys).map(|key| with_key(entry, Some(key), source)).collect()
}

fn with_key(
    entry: &Spanned<file::Accept>,
    key: Option<&Spanned<String>>,
    source: &Source,
) -> Result<Accepted> {
    let accept = entry.get_ref();
    if accept.reason.get_ref().trim().is_empty() {
        return Err(error_at(
            source,
            accept.reason.span().start,
            "an accepted break needs a reason, for those who review it",
        ));
    }
    let reason = accept.reason.get_ref();
    let own_rule = accept.rule.as_ref().map(|id| rule(id, source)).transpose()?;
    let accepted = match (key, &accept.subject, own_rule, &accept.path) {
        (None, Some(subject), Some(rule), Some(path)) => Accepted::new(subject, rule, path, reason),
        (Some(key), subject, rule, path) => {
            let mut accepted = Accepted::by_key(key.get_ref(), reason);
            if let Some(subject) = subject {
                accepted = accepted.on_subject(subject);
            }
            if let Some(rule) = rule {
                accepted = accepted.of_rule(rule);
            }
            if let Some(path) = path {
                accepted = accepted.at_path(path);
            }
            accepted
        }
        (None, subject, rule, _) => {
            let missing = if subject.is_none() {
                "subject"
            } else if rule.is_none() {
                "rule"
            } else {
                "path"
            };
            let message = format!(
                "missing key `{missing}`; an accepted break needs the finding's `key`, or its `subject`, `rule` and `path`"
            );
            return Err(error_at(source, entry.span().start, message));
        }
    };
    let rule = accept.rule.as_ref().filter(|_| accept.keys.is_empty());
    let bytes = rule.or(key).map_or(entry.span(), Spanned::span);
    let mut accepted = accepted.saying(&accept.message).written_at(source, bytes);
    if let Some(records) = accept.max_records {
        accepted = accepted.up_to(records);
    }
    Ok(match accept.direction {
        Some(direction) => accepted.only(direction),
        None => accepted,
    })
}

pub(super) fn layer(table: Table, source: &Source) -> Result<Layer> {
    if let (Some(subject), Some(_)) = (&table.subject, table.strategy) {
        return Err(error_at(
            source,
            subject.span().start,
            "`subject` and `strategy` both name the subjects; keep one",
        ));
    }
    for pattern in table.subject.iter().chain(&table.topic) {
        if let Some(unknown) = naming::placeholders(pattern.get_ref())
            .find(|name| !naming::PLACEHOLDERS.contains(name))
        {
            let known = naming::PLACEHOLDERS.map(|name| format!("{{{name}}}")).join(", ");
            return Err(error_at(
                source,
                pattern.span().start,
                format!("`{{{unknown}}}` is no placeholder; use {known}"),
            ));
        }
    }
    let severities = table
        .severity
        .iter()
        .map(|(id, severity)| severity_of(rule(id, source)?, severity, source))
        .collect::<Result<_>>()?;
    Ok(Layer { paths: Pattern::all(&table.paths, source)?, severities, table })
}
