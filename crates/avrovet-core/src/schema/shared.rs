//! Named types that other files define.

use std::sync::{Arc, OnceLock};

use compact_str::CompactString;
use foldhash::HashMap;

use super::{Kind, name};
use crate::source::{JsonError, Node, Source, SyntaxError};

/// Files whose named types a schema may use without defining them, in any order.
///
/// A file's own definition comes first. Cloning is cheap, and the files are only looked into once
/// a name is missing.
#[derive(Clone, Default)]
pub struct SharedTypes(Arc<Files>);

#[derive(Default)]
struct Files {
    sources: Vec<Source>,
    index: OnceLock<HashMap<CompactString, Vec<Definition>>>,
    unreadable: OnceLock<Vec<Source>>,
    /// Asked in order for a name that the sources lack.
    layers: Vec<SharedTypes>,
}

#[derive(Clone)]
pub(super) struct Definition {
    pub(super) source: Source,
    pub(super) node: u32,
    /// The namespace in force around it.
    pub(super) namespace: CompactString,
}

impl SharedTypes {
    /// The types that these files define, at any depth.
    pub fn new(sources: impl IntoIterator<Item = Source>) -> Self {
        Self(Arc::new(Files { sources: sources.into_iter().collect(), ..Files::default() }))
    }

    /// These types, and those of `fallback` whose names they lack.
    #[must_use]
    pub fn or(&self, fallback: &Self) -> Self {
        Self(Arc::new(Files { layers: vec![self.clone(), fallback.clone()], ..Files::default() }))
    }

    /// Those that have a file to themselves come first.
    pub(super) fn definitions(&self, full_name: &str) -> &[Definition] {
        if let Some(own) = self.index().get(full_name) {
            return own;
        }
        let mut layered = self.0.layers.iter().map(|layer| layer.definitions(full_name));
        layered.find(|found| !found.is_empty()).unwrap_or_default()
    }

    pub(crate) fn defines(&self, full_name: &str) -> bool {
        !self.definitions(full_name).is_empty()
    }

    pub(super) fn names(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        let own = self.index().keys().map(CompactString::as_str);
        Box::new(own.chain(self.0.layers.iter().flat_map(Self::names)))
    }

    /// A file that is no JSON, but seems to define this name, and what is wrong with it.
    pub(super) fn unreadable_defining(&self, short_name: &str) -> Option<(&Source, &SyntaxError)> {
        let unreadable = self.0.unreadable.get_or_init(|| {
            self.0.sources.iter().filter(|source| source.json().is_err()).cloned().collect()
        });
        let own = unreadable.iter().find_map(|source| match source.json() {
            Err(JsonError::Syntax(error)) if seems_to_define(source, short_name) => {
                Some((source, &**error))
            }
            _ => None,
        });
        own.or_else(|| self.0.layers.iter().find_map(|layer| layer.unreadable_defining(short_name)))
    }

    fn index(&self) -> &HashMap<CompactString, Vec<Definition>> {
        self.0.index.get_or_init(|| {
            let mut index: HashMap<CompactString, Vec<Definition>> = HashMap::default();
            for source in &self.0.sources {
                visit_mentions(source, &mut |Mention {
                                                 full_name,
                                                 node,
                                                 namespace,
                                                 is_definition,
                                             }| {
                    if is_definition {
                        let definition = Definition {
                            source: source.clone(),
                            node: node.index,
                            namespace: namespace.into(),
                        };
                        index.entry(full_name.into()).or_default().push(definition);
                    }
                });
            }
            for definitions in index.values_mut() {
                definitions.sort_by_key(|definition| definition.node != 0);
            }
            index
        })
    }
}

impl std::fmt::Debug for SharedTypes {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(&self.0.sources).finish()
    }
}

/// Whether the file is named after the type, or has its name behind `name` or a keyword of IDL.
pub(crate) fn seems_to_define(source: &Source, short_name: &str) -> bool {
    let file = source.name().rsplit(['/', ':']).next().unwrap_or_default();
    let stem = file.split('.').next().unwrap_or_default().replace(['-', '_'], "");
    let words = source
        .text()
        .split(|character: char| !(character.is_alphanumeric() || "_.".contains(character)))
        .filter(|word| !word.is_empty());
    stem.eq_ignore_ascii_case(short_name)
        || words.clone().zip(words.skip(1)).any(|(before, word)| {
            matches!(before, "name" | "record" | "error" | "enum" | "fixed")
                && name::split(word).1 == short_name
        })
}

/// A definition of a named type, or a use of its name.
pub(crate) struct Mention<'a> {
    pub(crate) full_name: &'a str,
    pub(crate) node: Node<'a>,
    /// The one in force around it.
    pub(crate) namespace: &'a str,
    pub(crate) is_definition: bool,
}

/// In the order of the text.
pub(crate) fn visit_mentions(source: &Source, visit: &mut dyn FnMut(Mention<'_>)) {
    if let Ok(json) = source.json() {
        visit_within(source, json.root(), source.namespace(), visit);
    }
}

fn visit_within(
    source: &Source,
    node: Node<'_>,
    namespace: &str,
    visit: &mut dyn FnMut(Mention<'_>),
) {
    let [mut word_node, mut items, mut values] = [None; 3];
    for (key, value) in node.members() {
        match &*key {
            "type" => word_node = Some(value),
            "items" => items = Some(value),
            "values" => values = Some(value),
            _ => {}
        }
    }
    for inner in node.items().chain(items).chain(values) {
        visit_within(source, inner, namespace, visit);
    }
    let word_node = word_node.unwrap_or(node);
    let Some(word) = word_node.as_str() else { return };
    let kind =
        Kind::from_word(&word).filter(|kind| kind.is_primitive() || word_node.index != node.index);
    if kind.is_none() {
        let full_name = &name::qualify(&word, namespace);
        return visit(Mention { full_name, node: word_node, namespace, is_definition: false });
    }
    let Some(written) = kind.filter(|kind| kind.is_named()).and_then(|_| node.get_str("name"))
    else {
        return;
    };
    let is_message_record = source.is_message_record(&written);
    let own_namespace = if is_message_record { Some("".into()) } else { node.get_str("namespace") };
    let full_name = &name::qualify(&written, own_namespace.as_deref().unwrap_or(namespace));
    visit(Mention { full_name, node, namespace, is_definition: true });
    if full_name.len() > crate::limits::NAME_BYTES {
        return;
    }
    let inner = if is_message_record { namespace } else { name::split(full_name).0 };
    for ty in
        node.get("fields").into_iter().flat_map(Node::items).filter_map(|field| field.get("type"))
    {
        visit_within(source, ty, inner, visit);
    }
}
