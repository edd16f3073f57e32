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

    /// Those that have a file to themselves come first.
    pub(super) fn definitions(&self, full_name: &str) -> &[Definition] {
        self.index().get(full_name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn defines(&self, full_name: &str) -> bool {
        !self.definitions(full_name).is_empty()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.index().keys().map(CompactString::as_str)
    }

    /// A file that is no JSON, but seems to define this name, and what is wrong with it.
    pub(super) fn unreadable_defining(&self, short_name: &str) -> Option<(&Source, &SyntaxError)> {
        let unreadable = self.0.unreadable.get_or_init(|| {
            self.0.sources.iter().filter(|source| source.json().is_err()).cloned().collect()
        });
        unreadable.iter().find_map(|source| match source.json() {
            Err(JsonError::Syntax(error)) if seems_to_define(source, short_name) => {
                Some((source, &**error))
            }
            _ => None,
        })
    }

    fn index(&self) -> &HashMap<CompactString, Vec<Definition>> {
        self.0.index.get_or_init(|| {
            let mut index: HashMap<CompactString, Vec<Definition>> = HashMap::default();
            for source in &self.0.sources {
                let Ok(json) = source.json() else { continue };
                visit_definitions(json.root(), "", &mut |full_name, node, namespace| {
                    let definition = Definition {
                        source: source.clone(),
                        node: node.index,
                        namespace: namespace.into(),
                    };
                    index.entry(full_name.into()).or_default().push(definition);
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
fn seems_to_define(source: &Source, short_name: &str) -> bool {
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

/// Calls `visit` with the full name, the JSON and the surrounding namespace of each definition.
fn visit_definitions(
    node: Node<'_>,
    namespace: &str,
    visit: &mut impl FnMut(&str, Node<'_>, &str),
) {
    for inner in node.items().chain(node.get("items")).chain(node.get("values")) {
        visit_definitions(inner, namespace, visit);
    }
    let is_named =
        node.get_str("type").and_then(|word| Kind::from_word(&word)).is_some_and(Kind::is_named);
    let Some(written) = node.get_str("name").filter(|_| is_named) else { return };
    let full_name =
        name::qualify(&written, node.get_str("namespace").as_deref().unwrap_or(namespace));
    visit(&full_name, node, namespace);
    if full_name.len() > crate::limits::NAME_BYTES {
        return;
    }
    for ty in
        node.get("fields").into_iter().flat_map(Node::items).filter_map(|field| field.get("type"))
    {
        visit_definitions(ty, name::split(&full_name).0, visit);
    }
}
