//! Which annotations may stand where, and which of them Avro gives a meaning.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::Reporter;
use super::tree::{Annotation, Content, Value};
use crate::schema::Kind;
use crate::source::quote;

/// What annotations stand on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Protocol,
    Message,
    Field,
    Named(Kind),
    /// A type without a name.
    Type,
}

/// Of two with one name, the later counts.
#[derive(Default)]
pub(super) struct Annotations {
    pub(super) namespace: Option<Annotation>,
    /// Each becomes a key of the JSON.
    pub(super) members: IndexMap<String, Annotation, RandomState>,
}

impl Annotations {
    pub(super) fn new(written: &[Annotation], owner: Owner, reporter: &mut Reporter<'_>) -> Self {
        let mut sorted = Self::default();
        for annotation in written {
            let mut annotation = annotation.clone();
            let range = annotation.range.clone();
            if let Err((message, action)) = check(&mut annotation, owner) {
                reporter.unreadable(range, message, action);
                continue;
            }
            let earlier = if annotation.name == "namespace"
                && matches!(owner, Owner::Protocol | Owner::Named(_))
            {
                sorted.namespace.replace(annotation)
            } else {
                sorted.members.insert(annotation.name.clone(), annotation)
            };
            if earlier.is_some() {
                reporter.needs_12(range, "the same annotation twice", "Remove the first.");
            }
        }
        // Java leaves these out where they say nothing.
        sorted.members.retain(|name, annotation| {
            match (name.as_str(), &annotation.value.content, owner) {
                ("aliases", Content::Array(aliases), Owner::Field | Owner::Named(_)) => {
                    !aliases.is_empty()
                }
                ("order", Content::Text(order), Owner::Field) => order != "\"ascending\"",
                _ => true,
            }
        });
        sorted
    }

    /// Adds an attribute that a keyword such as `date` stands for, ahead of the written ones.
    pub(super) fn imply(&mut self, name: &str, value: Value, reporter: &mut Reporter<'_>) {
        if let Some(written) =
            self.members.get(name).filter(|written| written.value.json() != value.json())
        {
            let message =
                format!("this type already has the `{name}` {}", value.json().unwrap_or_default());
            reporter.unreadable(
                written.range.clone(),
                message,
                "Remove the annotation, or put it on the plain type, such as `long`.",
            );
        }
        let implied = Annotation { name: name.into(), range: value.range.clone(), value };
        self.members.shift_insert(0, name.into(), implied);
    }
}

/// The error is a message and an action.
fn check(annotation: &mut Annotation, owner: Owner) -> Result<(), (String, String)> {
    let Annotation { name, value, .. } = annotation;
    let wrong_value = |expected: &str, example: &str| {
        Err((format!("`@{name}` takes {expected}"), format!("Write it like `@{name}({example})`.")))
    };
    match (name.as_str(), owner) {
        ("namespace", Owner::Protocol | Owner::Named(_)) if value.as_str().is_none() => {
            wrong_value("a string", "\"com.example\"")
        }
        ("namespace", Owner::Protocol | Owner::Named(_)) => Ok(()),
        ("aliases", Owner::Field | Owner::Named(_)) => match &value.content {
            Content::Array(aliases) if aliases.iter().all(|alias| alias.as_str().is_some()) => {
                Ok(())
            }
            _ => wrong_value("an array of strings", "[\"old\"]"),
        },
        ("order", Owner::Field) => {
            match value.as_str().map(|order| order.to_lowercase()).as_deref() {
                Some(order @ ("ascending" | "descending" | "ignore")) => {
                    value.content = Content::Text(quote(order));
                    Ok(())
                }
                _ => wrong_value("\"ascending\", \"descending\" or \"ignore\"", "\"ignore\""),
            }
        }
        (name, _) if is_reserved(name, owner) => Err((
            format!("`@{name}` cannot stand here, since Avro reserves that name"),
            instead(name, owner).into(),
        )),
        _ => Ok(()),
    }
}

fn is_reserved(name: &str, owner: Owner) -> bool {
    match owner {
        Owner::Protocol => matches!(name, "protocol" | "doc" | "messages" | "types" | "errors"),
        Owner::Message => matches!(name, "doc" | "request" | "response" | "errors" | "one-way"),
        Owner::Field => matches!(name, "name" | "type" | "doc" | "default"),
        Owner::Named(kind) => kind.reserves(name),
        Owner::Type => Kind::Null.reserves(name),
    }
}

fn instead(name: &str, owner: Owner) -> &'static str {
    match (name, owner) {
        ("doc", _) => "Write a doc as a comment: `/** … */`.",
        ("default", Owner::Field) => "Write a default after the name, as in `int count = 0;`.",
        ("default", _) => "Write a default after the symbols, as in `enum Size { S, M } = S;`.",
        ("aliases", _) => {
            "Put it between the type and the field's name, as in `int @aliases([\"old\"]) count;`."
        }
        _ => "Remove it, or give it another name.",
    }
}
