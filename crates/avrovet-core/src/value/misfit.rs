//! Why a piece of JSON is no value of a type, in words.

use std::borrow::Cow;
use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::logical_text;
use crate::hint::{Hint, HintedText, hinted};
use crate::schema::{Annotation, Field, Kind, Logical, Type};
use crate::source::words::{clipped, count, names, nearest};
use crate::source::{LimitPassed, Node};

/// Made often while branches are tried, so it is only put into words on demand.
#[derive(Clone)]
pub(crate) struct Misfit<'a> {
    pub(crate) ty: Type<'a>,
    pub(crate) node: Node<'a>,
    pub(super) problem: Problem<'a>,
    /// From the inside out.
    pub(super) path: Vec<Segment<'a>>,
}

#[derive(Clone)]
pub(super) enum Segment<'a> {
    Name(Cow<'a, str>),
    Index(usize),
}

#[derive(Clone)]
pub(super) enum Problem<'a> {
    WrongKind,
    NotLogical,
    OutOfRange,
    NotBytes,
    /// Bytes that are none, or more than the decimal's precision allows.
    NotADecimal,
    /// Bytes of a decimal that spell a number, which is another.
    DigitsAsBytes,
    WrongLength(usize),
    NotASymbol,
    MissingField(Field<'a>),
    UnknownField(Cow<'a, str>),
    RepeatedKey(Cow<'a, str>),
    NotWrapped,
    Ambiguous(Type<'a>, Type<'a>),
    Limit(LimitPassed),
}

impl<'a> Misfit<'a> {
    pub(super) fn new(ty: Type<'a>, node: Node<'a>, problem: Problem<'a>) -> Box<Self> {
        Box::new(Self { ty, node, problem, path: Vec::new() })
    }

    /// For JSON that is not even of the kind that the type takes.
    pub(crate) fn of_kind(ty: Type<'a>, node: Node<'a>) -> Box<Self> {
        Self::new(ty, node, Problem::WrongKind)
    }

    pub(super) fn inside(mut self: Box<Self>, segment: Segment<'a>) -> Box<Self> {
        self.path.push(segment);
        self
    }

    /// Whether a default holds itself, on which Java's stack overflows.
    pub(crate) fn is_endless(&self) -> bool {
        self.limit().is_some_and(|limit| limit.is(crate::limits::DATUM_DEPTH))
    }

    pub(crate) fn limit(&self) -> Option<LimitPassed> {
        if let Problem::Limit(limit) = self.problem { Some(limit) } else { None }
    }

    /// The way to the value, such as `.lines[2].sku`. Empty for the whole.
    pub(crate) fn path(&self) -> String {
        let segment = |segment: &Segment<'_>| match segment {
            Segment::Name(name) => format!(".{}", clipped(name, 80)),
            Segment::Index(index) => format!("[{index}]"),
        };
        self.path.iter().rev().map(segment).collect()
    }
}

impl fmt::Display for Misfit<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.describe())
    }
}

impl Misfit<'_> {
    pub(crate) fn describe(&self) -> HintedText {
        let ty = self.ty;
        let found = self.node.excerpt();
        let guess = |near: Option<&str>| near.map(|near| format!("did you mean `{near}`?"));
        HintedText::from(match &self.problem {
            Problem::WrongKind if ty.logical().is_some() && ty.kind() != Kind::String => {
                format!("expected `{ty}`, written as its `{}`, found {found}", ty.kind().word())
            }
            Problem::WrongKind => format!("expected `{ty}`, found {found}"),
            Problem::NotLogical => {
                let logical = ty.shown_as(Annotation::LogicalType);
                let example = logical.map(logical_text::example).unwrap_or_default();
                let digits = match logical {
                    Some(Logical::Date | Logical::Uuid) => "",
                    _ => " and with no more digits than the type holds",
                };
                format!("expected a valid `{ty}`, such as \"{example}\"{digits}, found {found}")
            }
            Problem::OutOfRange => format!("{found} is out of range for `{}`", ty.kind().word()),
            Problem::NotBytes => format!(
                "{found} has a character above U+00FF, but each character stands for one byte"
            ),
            Problem::NotADecimal => return self.no_decimal(),
            Problem::DigitsAsBytes => return self.digits_as_bytes(),
            Problem::WrongLength(length) => {
                format!("`{ty}` takes {}, but {found} has {length}", count(ty.size(), "byte"))
            }
            Problem::NotASymbol => {
                let near = nearest(
                    &self.node.as_str().unwrap_or_default(),
                    ty.symbols().iter().map(|symbol| symbol.as_str()),
                );
                let hint = guess(near).unwrap_or_else(|| format!("it has {}", names(ty.symbols())));
                format!("{found} is no symbol of `{ty}`; {hint}")
            }
            Problem::MissingField(field) if field.has_default() => {
                let name = field.name();
                let problem = format!(
                    "the field `{name}` is missing; a default does not make a field optional in Avro JSON"
                );
                return hinted(problem + ", so write it out or use ", Hint::PlainJson);
            }
            Problem::MissingField(field) => {
                format!("the field `{}` is missing; expected `{}`", field.name(), field.ty())
            }
            Problem::UnknownField(key) => {
                let hint = guess(nearest(key, ty.fields().map(Field::name)));
                let hint = hint
                    .unwrap_or_else(|| format!("it has {}", names(ty.fields().map(Field::name))));
                format!("`{ty}` has no field `{}`; {hint}", clipped(key, 80))
            }
            Problem::RepeatedKey(key) => format!("the key `{}` is given twice", clipped(key, 80)),
            Problem::NotWrapped => {
                let example = ty
                    .branches()
                    .find(|branch| !branch.is(Kind::Null))
                    .map_or("…", Type::full_name);
                let branches = names(ty.branches().map(Type::full_name));
                let problem = format!(
                    "expected a union of {branches}, found {found}; Avro JSON wraps a value in its branch's name, as in {{\"{example}\": …}}"
                );
                return hinted(problem + ", and ", Hint::PlainJson) + " does not";
            }
            Problem::Ambiguous(first, second) => {
                let first = first.full_name();
                let second = second.full_name();
                format!(
                    "the union is ambiguous: {found} fits both `{first}` and `{second}`; say which, as in {{\"{second}\": …}}"
                )
            }
            Problem::Limit(limit) => limit.to_string(),
        })
    }

    fn digits_as_bytes(&self) -> HintedText {
        let Self { ty, node, .. } = *self;
        let text = node.as_str().unwrap_or_default();
        let logical = ty.shown_as(Annotation::LogicalType);
        let stored = logical
            .and_then(|logical| logical_text::from_bytes(logical, ty.kind(), text.as_bytes()));
        let problem = format!(
            "{} would be stored as {}, since in Avro JSON each character is one byte of the number; for a decimal in plain text, use ",
            node.excerpt(),
            clipped(&stored.unwrap_or_default(), 60)
        );
        let escaped = logical_text::escaped(text.as_bytes());
        hinted(problem, Hint::PlainJson)
            + format!(". If those bytes are meant, write \"{}\"", clipped(&escaped, 120))
    }

    fn no_decimal(&self) -> HintedText {
        let Self { ty, node, .. } = *self;
        let text = node.as_str().unwrap_or_default();
        if text.is_empty() {
            return format!(
                "an empty string is no `{ty}`, and Java throws on it; zero is \"\\u0000\""
            )
            .into();
        }
        let problem = format!(
            "{} has more digits than `{ty}` allows, since in Avro JSON each character is one byte of the number",
            node.excerpt()
        );
        let shown = |bytes: Vec<u8>| {
            logical_text::from_bytes(ty.shown_as(Annotation::LogicalType)?, ty.kind(), &bytes)
        };
        if text.parse::<f64>().is_ok() {
            hinted(problem + "; for a decimal in plain text, use ", Hint::PlainJson)
        } else if let Some(number) = BASE64_STANDARD.decode(&*text).ok().and_then(shown) {
            let cause = format!(
                "; it looks like base64, as Kafka Connect writes, of {}. Write that number, and use ",
                clipped(&number, 60)
            );
            hinted(problem + &cause, Hint::PlainJson)
        } else {
            problem.into()
        }
    }
}
