//! Field defaults: who refuses one, and why.

use super::java_defaults::JavaDefaults;
use crate::finding::{Advice, Doubt, advice, rules};
use crate::schema::{Dialect, Fault, Field, Kind, Logical, Parsers, Part, Type, java_double};

use crate::source::{JsonKind, LimitPassed, Node, Syntax};
use crate::value::calendar;
use crate::value::{Misfit, default_value, logical_text};

pub(super) struct Checker {
    java_11: JavaDefaults<'static>,
    java_12: JavaDefaults<'static>,
}

impl Checker {
    pub(super) fn new() -> Self {
        Self {
            java_11: JavaDefaults::new(Dialect::Avro11),
            java_12: JavaDefaults::new(Dialect::Avro12),
        }
    }

    pub(super) fn check(&mut self, field: Field<'_>) -> Result<Option<Fault>, LimitPassed> {
        let first = field.ty().alternatives().next();
        if field.has_null_default() || first.is_some_and(|first| first.is(Kind::Broken)) {
            return Ok(None);
        }
        let Some(default) = field.default() else { return Ok(None) };
        let refused_by = Parsers::AVRO_11
            .when(!self.java_11.accepts(field, field.ty(), default)?)
            .and(Parsers::LINE_12.when(!self.java_12.accepts(field, field.ty(), default)?));
        let fault = |rule, advice| {
            Fault::new(rule, field.span_at("default"), Part::Field(field.id), advice)
        };

        if refused_by != Parsers::NONE
            && let Some(position @ 1..) = self.fitting_branch(field, default)?
        {
            return Ok(Some(default_of_later_branch(field, default, position, refused_by)));
        }
        if refused_by == Parsers::NONE
            && first.is_some_and(|first| first.is(Kind::String))
            && is_quoted_null(field, default)
        {
            let message =
                format!("the default of `{}` is the text \"null\", not `null`", field.name());
            let mut fault = fault(&rules::QUOTED_NULL, advice(message, null_without_quotes(field)));
            unquote_null(&mut fault, field);
            return Ok(Some(fault));
        }
        if let (Kind::Float | Kind::Double, Some(text)) = (field.ty().kind(), default.as_str()) {
            let message = format!("the default {} is text, not a number", default.excerpt());
            let mut fault = fault(
                &rules::INVALID_DEFAULT,
                advice(
                    message,
                    field.syntax().choose(
                        "Write a number, without quotes. JSON has none for NaN or infinity.",
                        "Write a finite number. IDL compiles to JSON, which has NaN and infinity only as text.",
                    ),
                ),
            );
            fault.refused_by(Parsers::PORTABLE);
            // Text that Java cannot convert was reported by the parser.
            return Ok(java_double(&text).map(|_| fault));
        }
        let (misfit, mut logical_values) = match default_value(field) {
            Some(Ok(value)) => (value.bent, value.logical_values),
            read => (read.and_then(Result::err), Vec::new()),
        };
        // A default too large to build may still be a value; Java's own check has the last word then.
        let misfit = misfit.filter(|misfit| misfit.limit().is_none());
        if misfit.is_none() && refused_by == Parsers::NONE {
            // A member that it leaves out has a default, and a finding, of its own.
            logical_values.retain(|(_, value)| default.range().contains(&value.range().start));
            let found = worst_logical_value(default, logical_values);
            return Ok(found.map(|(rule, advice)| fault(rule, advice)));
        }
        let mut fault =
            fault(&rules::INVALID_DEFAULT, misfit_advice(field, default, misfit.as_deref()));
        if let Some(misfit) = misfit.filter(|misfit| {
            misfit.ty.source().is(field.record().source())
                && default.range().contains(&misfit.node.range().start)
        }) {
            fault.span = field.record().span_of(misfit.node);
        }
        if let Some(bare) =
            default.as_str().filter(|text| first.is_some_and(|first| is_quoted_value(first, text)))
            && let Some(edits) = field.editor().set_default(field, &bare)
        {
            fault.with_fix("Remove the quotes from the default", edits);
        }
        fault.refused_by(refused_by.and(Parsers::PORTABLE));
        Ok(Some(fault))
    }

    fn fitting_branch(
        &mut self,
        field: Field<'_>,
        default: Node<'_>,
    ) -> Result<Option<usize>, LimitPassed> {
        let mut passing = None;
        for (position, branch) in field.ty().branches().enumerate() {
            if self.java_11.accepts(field, branch, default)? {
                passing.get_or_insert(position);
                if !branch.is(Kind::Enum)
                    || default
                        .as_str()
                        .is_some_and(|symbol| branch.symbol_position(&symbol).is_some())
                {
                    return Ok(Some(position));
                }
            }
        }
        Ok(passing)
    }
}

fn null_without_quotes(field: Field<'_>) -> String {
    format!(
        "For no value, write `null` without quotes, with {} first in a union.",
        field.syntax().null_type()
    )
}

/// The default is a value of the branch at `position`, which is not the first.
fn default_of_later_branch(
    field: Field<'_>,
    default: Node<'_>,
    position: usize,
    refused_by: Parsers,
) -> Fault {
    let union = field.ty();
    let fitting = field.ty().child(position);
    let advice = union_advice(field, default, fitting);
    let mut fault =
        Fault::new(&rules::UNION_DEFAULT, field.span_at("default"), Part::Field(field.id), advice);
    fault.refused_by(refused_by);
    if is_quoted_null(field, default) {
        fault.advice.action = null_without_quotes(field).into();
        unquote_null(&mut fault, field);
        return fault;
    }
    // A reader takes the first branch that can hold a value, among numbers and among named types.
    let is_number = |ty: Type<'_>| matches!(ty.kind(), Kind::Long | Kind::Float | Kind::Double);
    let passes_a_rival = union
        .branches()
        .take(position)
        .any(|passed| passed.kind() == fitting.kind() || (is_number(passed) && is_number(fitting)));
    let title = format!("Put `{}` first in the union", fitting.short_name());
    let Some(edits) = field.editor().put_first(field, position).filter(|edits| !edits.is_empty())
    else {
        return fault;
    };
    let patch = fault.with_fix(title, edits);
    if default.as_str().is_some_and(|text| is_quoted_value(union.child(0), &text)) {
        patch.doubt = Some(Doubt::QuotedDefault);
    } else if passes_a_rival {
        patch.doubt = Some(Doubt::ChangesBranch);
    }
    fault
}

fn is_quoted_null(field: Field<'_>, default: Node<'_>) -> bool {
    field.ty().null_position().is_some()
        && default.as_str().is_some_and(|text| text.eq_ignore_ascii_case("null"))
}

fn unquote_null(fault: &mut Fault, field: Field<'_>) {
    let title = field
        .syntax()
        .choose("Write `\"default\": null`, without quotes", "Write `= null`, without quotes");
    if let Some(edits) = field.null_default_edits() {
        fault.with_fix(title, edits).doubt = Some(Doubt::QuotedDefault);
    }
}

fn union_advice(field: Field<'_>, default: Node<'_>, fitting: Type<'_>) -> Advice {
    let first = field.ty().child(0);
    let default = default.excerpt();
    let message = format!(
        "a union's default belongs to its first branch, which is `{first}`, but {default} is a value of `{fitting}`"
    );
    let otherwise = if first.is(Kind::Null) {
        "make the default `null`".into()
    } else {
        format!("give it a default of type `{first}`")
    };
    advice(message, format!("Put `{}` first in the union, or {otherwise}.", fitting.short_name()))
}

fn misfit_advice(field: Field<'_>, default: Node<'_>, misfit: Option<&Misfit<'_>>) -> Advice {
    let name = field.name();
    let Some(misfit) = misfit else {
        let message = format!(
            "the default of `{name}` holds a value of a type whose definition is not complete at this point"
        );
        return advice(
            message,
            "Use `null` or an empty array as the default, or define the type earlier.",
        );
    };
    let place = if misfit.path().is_empty() {
        String::new()
    } else {
        format!(" at `{name}{}`", misfit.path())
    };
    let decimal = misfit.ty.alternatives().find_map(|ty| {
        ty.logical()
            .filter(|logical| matches!(logical, Logical::Decimal { .. }))
            .map(|decimal| (ty, decimal))
    });
    let action = if default.is(JsonKind::Null) && field.ty().null_position().is_none() {
        match field.syntax() {
            Syntax::Json => "Make the type a union with `\"null\"` first, or give a default of the field's type.".into(),
            Syntax::Idl => format!("Make it optional with {}, or give a default of the field's type.", field.null_default_advice()),
        }
    } else if default.as_str().is_some_and(|text| text == "null") {
        null_without_quotes(field)
    } else if let Some((ty, decimal)) = decimal.filter(|_| misfit.node.is_number()) {
        bytes_advice(ty, decimal, misfit.node.raw())
    } else {
        "Give a default of the field's type, or remove it.".into()
    };
    advice(format!("the default of `{name}` does not fit its type{place}: {misfit}"), action)
}

/// Whether the text would fit if it stood without quotes.
fn is_quoted_value(ty: Type<'_>, text: &str) -> bool {
    match ty.kind() {
        Kind::Null => text == "null",
        Kind::Boolean => matches!(text, "true" | "false"),
        Kind::Int | Kind::Long => {
            text.parse::<i64>().is_ok_and(|number| number.to_string() == text)
        }
        _ => false,
    }
}

/// A default that fits the underlying type, but not what the logical type makes of it.
pub(crate) fn logical_default(field: Field<'_>) -> Option<Advice> {
    let values = default_value(field)?.ok()?.logical_values;
    worst_logical_value(field.default()?, values).map(|(_, advice)| advice)
}

/// The first on which consumers throw, or else the first that they misread.
fn worst_logical_value(
    default: Node<'_>,
    values: Vec<(Type<'_>, Node<'_>)>,
) -> Option<(&'static crate::Rule, Advice)> {
    values
        .into_iter()
        .filter_map(|(ty, value)| logical_value(ty, value, value.range() == default.range()))
        .min_by_key(|(rule, _)| *rule != &rules::LOGICAL_DEFAULT)
}

fn logical_value(
    ty: Type<'_>,
    default: Node<'_>,
    is_whole: bool,
) -> Option<(&'static crate::Rule, Advice)> {
    let logical = ty.logical()?;
    let text = default.as_str();
    let bytes: Vec<u8> =
        text.iter().flat_map(|text| text.chars()).map(|character| character as u8).collect();
    let shown = match default.as_i64() {
        Some(number) if matches!(logical, Logical::Time(_)) => {
            calendar::from_number(logical, number)
        }
        Some(_) => return None,
        None => logical_text::from_bytes(logical, ty.kind(), &bytes),
    };
    let Some(shown) = shown else {
        let value = default.excerpt();
        let subject = if is_whole {
            format!("the default {value}")
        } else {
            format!("{value} in the default")
        };
        let message = format!(
            "{subject} is no `{logical}`, so consumers that convert logical types throw when they use it"
        );
        return Some((
            &rules::LOGICAL_DEFAULT,
            advice(
                message,
                "Give a default that is a value of the logical type, or make the field nullable.",
            ),
        ));
    };
    let digits = text.filter(|text| {
        matches!(logical, Logical::Decimal { .. }) && logical_text::is_digits(text)
    })?;
    let action = bytes_advice(ty, logical, &digits);
    let message = format!(
        "a decimal's default is bytes, not digits, so consumers read {} as {shown}",
        default.excerpt()
    );
    Some((&rules::DECIMAL_DEFAULT_AS_DIGITS, advice(message, action)))
}

fn bytes_advice(ty: Type<'_>, decimal: Logical, digits: &str) -> String {
    match logical_text::to_bytes(ty, decimal, digits).map(|bytes| logical_text::escaped(&bytes)) {
        Some(bytes) => {
            format!("Write the bytes of the unscaled number: `\"{bytes}\"` is {digits}.")
        }
        None => "Write the bytes of the unscaled number: `\"\\u0000\"` is zero.".into(),
    }
}
