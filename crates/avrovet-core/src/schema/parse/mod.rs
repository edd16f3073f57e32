//! One parser for every target. It notes each fault with the parsers that refuse it, and goes on.

mod final_checks;
mod named;
mod references;

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};

use super::graph::{Graph, NamedData, Shape, TypeData};
use super::{
    Dialect, Fault, FieldId, Kind, Logical, Parsers, Part, Schema, SharedTypes, Type, TypeId,
};
use crate::error::{Error, Result};
use crate::finding::{Advice, Rule, advice, rules};
use crate::hint::Hint;
use crate::limits;
use crate::source::{JsonError, JsonKind, LimitPassed, Node, Source, Span, SyntaxError};
use references::{Reference, Repeat};

pub(super) fn parse(source: &Source, shared: &SharedTypes, dialect: Dialect) -> Result<Schema> {
    let source = &source.for_parsing();
    let graph = Graph {
        sources: vec![source.clone()],
        shared: shared.clone(),
        // Types without a name all point at this empty entry.
        named: vec![NamedData::default()],
        ..Graph::default()
    };
    let mut parser = Parser {
        graph,
        dialect,
        open: HashSet::default(),
        unbound: Vec::new(),
        wrapped: Vec::new(),
        repeats: Vec::new(),
        redirects: HashMap::default(),
        overlong_name: None,
        source_positions: HashMap::from_iter([(source.address(), 0)]),
    };
    let scope = Scope { source: 0, namespace: source.namespace(), field: None };
    match source.json() {
        Ok(json) => {
            // About what real schemas need, which spares copying the arena as it grows.
            parser.graph.types.reserve(json.len() / 6);
            parser.graph.fields.reserve(json.len() / 10);
            parser.graph.root = parser.ty(json.root(), scope);
            parser.trailing_comment(json.root());
        }
        Err(JsonError::Limit(limit, at)) => {
            return Err(Error::from(*limit).at(source.span(*at..*at)));
        }
        Err(JsonError::Syntax(error)) => {
            parser.graph.root = parser.push(Kind::Broken, 0, scope);
            parser.add(syntax_fault(source, error));
        }
    }
    let bound = parser.bind_references();
    if let Some(span) = &parser.overlong_name {
        return Err(Error::from(LimitPassed::new(limits::NAME_BYTES, "bytes in one name")).at(span));
    }
    bound.and_then(|()| parser.finish()).map_err(|limit| Error::from(limit).at(source.name()))
}

struct Parser {
    graph: Graph,
    dialect: Dialect,
    /// The records whose fields are being read.
    open: HashSet<TypeId>,
    unbound: Vec<Reference>,
    /// Each name that stands in an object, with the fault that it is if a type has that name.
    wrapped: Vec<(TypeId, Fault)>,
    repeats: Vec<Repeat>,
    /// From a stand-in for a name to the type that it was later bound to.
    redirects: HashMap<TypeId, TypeId>,
    overlong_name: Option<Span>,
    /// By the address of each of the graph's sources.
    source_positions: HashMap<usize, u32>,
}

/// What surrounds a piece of JSON.
#[derive(Clone, Copy)]
struct Scope<'a> {
    source: u32,
    namespace: &'a str,
    field: Option<FieldId>,
}

impl Scope<'_> {
    fn part(self) -> Part {
        self.field.map_or(Part::Root, Part::Field)
    }
}

impl Parser {
    fn ty(&mut self, node: Node<'_>, scope: Scope<'_>) -> TypeId {
        if let Some(word) = node.as_str() {
            return match Kind::from_word(&word).filter(|kind| kind.is_primitive()) {
                Some(kind) => {
                    let id = self.push(kind, node.index, scope);
                    self.close(id)
                }
                None => self.reference(&word, node, Parsers::NONE, scope),
            };
        }
        match node.kind() {
            JsonKind::Array => self.union(node, scope),
            JsonKind::Object => self.object(node, scope),
            JsonKind::Null => self.malformed(
                node,
                scope,
                advice("`null` without quotes is a value, not a type", "Write `\"null\"`."),
            ),
            _ => {
                let action = "Write a type's name in quotes, an object with a `type`, or an array for a union.";
                self.malformed(
                    node,
                    scope,
                    advice(format!("`{}` is not a type", node.excerpt()), action),
                )
            }
        }
    }

    fn union(&mut self, node: Node<'_>, scope: Scope<'_>) -> TypeId {
        let id = self.push(Kind::Union, node.index, scope);
        self.graph.has_empty_choice |= node.items().next().is_none();
        self.children(id, node.items(), scope);
        self.close(id)
    }

    /// For a type whose parts have all been read.
    #[inline]
    fn close(&mut self, id: TypeId) -> TypeId {
        self.data(id).shape = Shape::of(Type::new(&self.graph, id));
        id
    }

    fn children<'n>(
        &mut self,
        id: TypeId,
        nodes: impl Iterator<Item = Node<'n>> + Clone,
        scope: Scope<'_>,
    ) {
        let first = self.graph.children.len();
        let count = nodes.clone().count();
        self.graph.children.resize(first + count, id);
        self.data(id).first = first as u32;
        self.data(id).count = count as u32;
        for (position, node) in nodes.enumerate() {
            self.graph.children[first + position] = self.ty(node, scope);
        }
    }

    fn object(&mut self, node: Node<'_>, scope: Scope<'_>) -> TypeId {
        let Some(type_node) = node.get("type") else {
            return self.malformed(node, scope, missing_type(node));
        };
        let Some(word) = type_node.as_str() else {
            let action = "Use the inner type in place of the object around it. Only a field's `type` takes an object or a union.";
            return self.malformed(
                type_node,
                scope,
                advice("the `type` of a type must be a name in quotes", action),
            );
        };
        let Some(kind) = Kind::from_word(&word) else {
            if node.index == 0 && node.response().is_some() {
                return self.malformed(node, scope, missing_type(node));
            }
            return self.wrapped_reference(&word, node, type_node, scope);
        };
        let id = self.push(kind, node.index, scope);
        let usable = match kind {
            Kind::Record | Kind::Enum | Kind::Fixed => self.definition(id, node, scope),
            Kind::Array | Kind::Map => self.collection(id, node, scope),
            _ => id,
        };
        if node.members().any(|(key, _)| !kind.reserves(&key)) {
            let size = self.graph.named[self.graph.types[id.index()].named as usize].size;
            self.data(id).has_properties = true;
            self.data(id).has_connect_name = node.get("connect.name").is_some();
            self.data(id).logical =
                Logical::read(node, kind, size).and_then(std::result::Result::ok);
        }
        if usable == id { self.close(id) } else { usable }
    }

    fn collection(&mut self, id: TypeId, node: Node<'_>, scope: Scope<'_>) -> TypeId {
        let (what, key) =
            if self.data(id).kind == Kind::Array { ("array", "items") } else { ("map", "values") };
        let Some(item) = node.get(key) else {
            let action = format!("Add `\"{key}\"` with the type of what it holds.");
            return self.malformed(
                node,
                scope,
                advice(format!("this {what} has no `{key}`"), action),
            );
        };
        self.children(id, std::iter::once(item), scope);
        id
    }

    fn trailing_comment(&mut self, root: Node<'_>) {
        let end = root.range().end;
        let Some(offset) = root.whole_text()[end..].find('/') else { return };
        let advice = advice(
            "Java reads a comment after the end of the schema as stray text",
            "Move the comment above the schema.",
        );
        let span = self.graph.sources[0].span(end + offset..end + offset + 2);
        self.add(Fault::new(&rules::JSON_SYNTAX, span, Part::Root, advice))
            .refused_by(Parsers::NEW);
    }

    fn push(&mut self, kind: Kind, node: u32, scope: Scope<'_>) -> TypeId {
        self.graph.types.push(TypeData {
            kind,
            has_properties: false,
            has_connect_name: false,
            has_rivals: false,
            logical: None,
            source: scope.source,
            node,
            parent: scope.field,
            first: 0,
            count: 0,
            named: 0,
            shape: Shape::default(),
        });
        TypeId(self.graph.types.len() as u32 - 1)
    }

    fn data(&mut self, id: TypeId) -> &mut TypeData {
        &mut self.graph.types[id.index()]
    }

    fn malformed(&mut self, node: Node<'_>, scope: Scope<'_>, advice: Advice) -> TypeId {
        self.fault(&rules::MALFORMED_SCHEMA, node, scope.source, scope.part(), advice);
        self.push(Kind::Broken, node.index, scope)
    }

    /// Every parser refuses it, unless the caller says otherwise.
    fn fault(
        &mut self,
        rule: &'static Rule,
        node: Node<'_>,
        source: u32,
        part: Part,
        advice: Advice,
    ) -> &mut Fault {
        let span = self.graph.sources[source as usize].span(node.range());
        self.add(Fault::new(rule, span, part, advice))
    }

    fn add(&mut self, fault: Fault) -> &mut Fault {
        // One past the limit is enough to tell that it was passed.
        self.graph.faults.truncate(limits::FINDINGS);
        self.graph.faults.push_mut(fault).refused_by(Parsers::ALL)
    }

    /// A name is copied into every name and path below it, so one that is too long goes no further.
    fn bounded(&mut self, name: CompactString, node: Node<'_>, source: u32) -> CompactString {
        if name.len() <= limits::NAME_BYTES {
            return name;
        }
        self.overlong_name
            .get_or_insert_with(|| self.graph.sources[source as usize].span(node.range()));
        "?".into()
    }

    fn check_fault_count(&self) -> std::result::Result<(), LimitPassed> {
        LimitPassed::check(self.graph.faults.len(), limits::FINDINGS, "findings for one schema")
    }

    fn strings(
        &mut self,
        array: Node<'_>,
        what: &str,
        source: u32,
        part: Part,
    ) -> Vec<CompactString> {
        let mut strings = Vec::with_capacity(array.items().count());
        let not_strings = (!array.is(JsonKind::Array)).then_some(array);
        for node in array.items().chain(not_strings) {
            match node.as_str() {
                Some(text) if not_strings.is_none() => strings.push(text.into()),
                _ => {
                    let message =
                        format!("`{what}` must be an array of strings, but has {}", node.excerpt());
                    self.fault(
                        &rules::MALFORMED_SCHEMA,
                        node,
                        source,
                        part,
                        advice(message, "Write it like `[\"A\", \"B\"]`."),
                    );
                }
            }
        }
        strings
    }
}

fn syntax_fault(source: &Source, error: &SyntaxError) -> Fault {
    let rule = if source.is_unreadable() { &rules::UNREADABLE_SCHEMA } else { &rules::JSON_SYNTAX };
    let advice = advice(&error.message, error.action.clone());
    Fault::new(rule, source.span(error.range.clone()), Part::Root, advice)
}

fn missing_type(object: Node<'_>) -> Advice {
    if let Some((keys, _)) = object.response().filter(|(_, schema)| schema.is(JsonKind::String)) {
        let action = Hint::UnwrapResponse(keys.schema);
        advice(
            "this is a registry's request or response, with the schema inside as a string",
            action,
        )
    } else if object.get("protocol").is_some() {
        advice("this is a protocol, not a schema", Hint::ReadAsProtocol)
    } else {
        advice("this object has no `type`", "Add one, such as `\"type\": \"record\"`.")
    }
}

/// A number as `Double.parseDouble` reads it.
pub(crate) fn java_double(text: &str) -> Option<f64> {
    let text = text.trim_matches(|character| character <= ' ');
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if matches!(unsigned, "NaN" | "Infinity") {
        return text.parse().ok();
    }
    let number = text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text);
    unsigned
        .starts_with(|first: char| first.is_ascii_digit() || first == '.')
        .then(|| number.parse().ok())?
}
