//! IDL as it is written.

use std::ops::Range;

use super::lexer::Token;
use crate::declarations::outline::ImportKind;

#[derive(Default)]
pub(super) struct File<'a> {
    pub(super) protocol: Option<Header<'a>>,
    pub(super) namespace: Option<Token<'a>>,
    pub(super) main: Option<Type<'a>>,
    pub(super) items: Vec<Item<'a>>,
}

pub(super) enum Item<'a> {
    Import(ImportKind, Value),
    Named(Header<'a>, Body<'a>),
    Message(Box<Message<'a>>),
}

/// A declaration, up to its name.
pub(super) struct Header<'a> {
    pub(super) doc: Option<Token<'a>>,
    pub(super) annotations: Vec<Annotation>,
    /// For a message, the start of its result.
    pub(super) keyword: Token<'a>,
    pub(super) name: Token<'a>,
}

pub(super) enum Body<'a> {
    Record(Vec<Fields<'a>>),
    Enum { symbols: Vec<Token<'a>>, braces: Range<usize>, default: Option<Token<'a>> },
    Fixed(Value),
}

/// One type and the names that follow it, as in `int x, y;`.
pub(super) struct Fields<'a> {
    pub(super) doc: Option<Token<'a>>,
    pub(super) ty: Type<'a>,
    pub(super) names: Vec<Field<'a>>,
}

pub(super) struct Field<'a> {
    pub(super) doc: Option<Token<'a>>,
    pub(super) annotations: Vec<Annotation>,
    pub(super) name: Token<'a>,
    pub(super) default: Option<Box<Value>>,
}

pub(super) struct Message<'a> {
    pub(super) header: Header<'a>,
    /// `None` for `void`.
    pub(super) result: Option<Type<'a>>,
    pub(super) parameters: Vec<Fields<'a>>,
    pub(super) one_way: Option<Token<'a>>,
    pub(super) errors: Vec<Token<'a>>,
}

pub(super) struct Type<'a> {
    pub(super) annotations: Vec<Annotation>,
    /// A keyword, or the name of a type.
    pub(super) word: Token<'a>,
    pub(super) form: Form<'a>,
    /// With its annotations, and without a `?`.
    pub(super) range: Range<usize>,
    pub(super) question_mark: Option<usize>,
}

pub(super) enum Form<'a> {
    /// A primitive type, or a word for a logical one.
    Keyword,
    Reference,
    /// The precision and the scale.
    Decimal(Box<[Value; 2]>),
    /// An array or a map.
    Collection(Box<Type<'a>>),
    Union(Vec<Type<'a>>),
}

#[derive(Clone)]
pub(super) struct Annotation {
    pub(super) name: String,
    pub(super) value: Value,
    /// From the `@` to the `)`.
    pub(super) range: Range<usize>,
}

#[derive(Clone)]
pub(super) struct Value {
    pub(super) range: Range<usize>,
    pub(super) content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    /// As JSON.
    Text(String),
    /// Any other value without parts, as JSON.
    Scalar(String),
    Array(Vec<Value>),
    /// Keys and values in turn.
    Object(Vec<Value>),
}

impl Value {
    pub(super) fn as_str(&self) -> Option<String> {
        let Content::Text(json) = &self.content else { return None };
        // serde_json refuses half a surrogate pair, which no name or path can have anyway.
        Some(serde_json::from_str(json).unwrap_or_else(|_| json.clone()))
    }

    /// The JSON of a value without parts.
    pub(super) fn json(&self) -> Option<&str> {
        match &self.content {
            Content::Text(json) | Content::Scalar(json) => Some(json),
            Content::Array(_) | Content::Object(_) => None,
        }
    }
}
