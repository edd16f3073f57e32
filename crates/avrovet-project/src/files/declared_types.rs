//! The named types of an IDL or protocol file, each as a schema of its own.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use avrovet_core::{SharedTypes, Source};
use serde_json::Value;

pub(super) struct DeclaredTypes {
    /// What `schema X;` declares, if that is no named type.
    anonymous_main: Option<Source>,
    main_name: Option<String>,
    /// Positions in `definitions`.
    roots: OnceLock<Vec<usize>>,
    pub(super) definitions: Vec<Definition>,
    pub(super) shared: SharedTypes,
    /// Why Java refuses the file, though its types can be told.
    pub(super) refusal: Option<Source>,
}

/// A second definition of a name, which was compiled with this suffix on it.
pub(super) struct Repeat {
    pub(super) suffix: String,
    /// What to say if it differs from the first.
    pub(super) refusal: Source,
}

pub(super) struct Definition {
    full_name: String,
    pub(super) source: Source,
    /// As opposed to imported.
    pub(super) is_own: bool,
    uses: Vec<String>,
}

/// What a file declares.
pub(super) enum Declared {
    Main(Value),
    Types(Vec<Value>, String),
}

impl Declared {
    pub(super) fn protocol(mut protocol: Value) -> Self {
        let dotted = protocol["protocol"]
            .as_str()
            .and_then(|name| name.rsplit_once('.'))
            .map(|(namespace, _)| namespace);
        let namespace = dotted.or(protocol["namespace"].as_str()).unwrap_or_default().into();
        Self::Types(
            protocol
                .get_mut("types")
                .and_then(Value::as_array_mut)
                .map(std::mem::take)
                .unwrap_or_default(),
            namespace,
        )
    }
}

impl DeclaredTypes {
    /// `imported_from` names the file that declares a short name, if that is not the file `name`.
    pub(super) fn new(
        name: &str,
        declared: Declared,
        repeats: Vec<Repeat>,
        imported_from: impl Fn(&str) -> Option<String>,
    ) -> Self {
        let mut flat = Vec::new();
        let mut main = None;
        match declared {
            Declared::Main(mut schema) => {
                flatten(&mut schema, "", &mut flat, &mut Vec::new());
                main = Some(schema);
            }
            Declared::Types(types, namespace) => {
                for mut ty in types {
                    flatten(&mut ty, &namespace, &mut flat, &mut Vec::new());
                }
            }
        }
        let refusals: Vec<Source> = repeats
            .into_iter()
            .filter_map(|repeat| (!merge(&mut flat, &repeat.suffix)).then_some(repeat.refusal))
            .collect();
        let mut seen = HashSet::new();
        let distinct = flat
            .into_iter()
            .map(|(full_name, json, uses)| (full_name, json.to_string(), uses))
            .filter(|(_, json, _)| seen.insert(json.clone()));
        let definitions: Vec<Definition> = distinct
            .map(|(full_name, json, uses)| {
                let file = imported_from(short_name(&full_name));
                Definition {
                    is_own: file.is_none(),
                    source: Source::generated(file.as_deref().unwrap_or(name), json),
                    full_name,
                    uses,
                }
            })
            .collect();
        let main_name = main
            .as_ref()
            .and_then(Value::as_str)
            .filter(|main| definitions.iter().any(|definition| definition.full_name == *main))
            .map(String::from);
        let anonymous_main = main
            .filter(|_| main_name.is_none())
            .map(|main| Source::generated(name, main.to_string()));
        Self {
            refusal: refusals.into_iter().next(),
            roots: OnceLock::new(),
            anonymous_main,
            main_name,
            shared: SharedTypes::new(
                definitions.iter().map(|definition| definition.source.clone()),
            ),
            definitions,
        }
    }

    /// The error is a text whose review says what is wrong.
    pub(super) fn of_protocol_text(name: &str, text: &str) -> Result<Self, Source> {
        let parsed: serde_json::Result<Value> = serde_json::from_reader(
            json_comments::CommentSettings::c_style().strip_comments(text.as_bytes()),
        );
        match parsed {
            Ok(protocol) if protocol["protocol"].is_string() => {
                Ok(Self::new(name, Declared::protocol(protocol), Vec::new(), |_| None))
            }
            _ => Err(Source::new(name, text)),
        }
    }

    /// The declared main schema, else each type of the file's own that no other type uses.
    pub(super) fn subjects(&self) -> Vec<(Option<&str>, &Source)> {
        if let Some(main) = &self.main_name {
            return self.called(main);
        }
        if let Some(main) = &self.anonymous_main {
            return vec![(None, main)];
        }
        self.roots
            .get_or_init(|| roots(&self.definitions))
            .iter()
            .map(|&root| self.definitions[root].entry())
            .collect()
    }

    /// By full name, or else by short name.
    pub(super) fn called(&self, name: &str) -> Vec<(Option<&str>, &Source)> {
        let matching = |is_match: &dyn Fn(&str) -> bool| {
            self.definitions
                .iter()
                .filter(|definition| is_match(&definition.full_name))
                .map(Definition::entry)
                .collect::<Vec<_>>()
        };
        Some(matching(&|full_name| full_name == name))
            .filter(|exact| !exact.is_empty())
            .unwrap_or_else(|| matching(&|full_name| short_name(full_name) == name))
    }
}

impl Definition {
    fn entry(&self) -> (Option<&str>, &Source) {
        (Some(&self.full_name), &self.source)
    }
}

fn roots(definitions: &[Definition]) -> Vec<usize> {
    let positions: HashMap<&String, usize> =
        definitions.iter().map(|definition| &definition.full_name).zip(0..).collect();
    let uses = |user: usize| {
        definitions[user]
            .uses
            .iter()
            .filter_map(|name| positions.get(name).copied())
            .filter(move |used| *used != user)
    };
    let only_imports = definitions.iter().all(|definition| !definition.is_own);
    let own = || (0..definitions.len()).filter(|&at| definitions[at].is_own || only_imports);
    let used: HashSet<usize> = own().flat_map(uses).collect();
    let mut roots = Vec::new();
    let mut reached = HashSet::new();
    // Types in a circle all have a user, and the one that was completed last stands for them.
    for root in own().filter(|at| !used.contains(at)).chain(own().rev()) {
        if !reached.contains(&root) {
            roots.push(root);
        }
        let mut pending = vec![root];
        while let Some(next) = pending.pop() {
            pending.extend(reached.insert(next).then(|| uses(next)).into_iter().flatten());
        }
    }
    roots
}

/// A full name, its definition, and the names that this uses.
type Flat = Vec<(String, Value, Vec<String>)>;

/// Puts the definition with this suffix in the place of the first, as older compilers do. Returns
/// whether the two are equal but for their docs.
fn merge(flat: &mut Flat, suffix: &str) -> bool {
    fn undocumented(mut value: Value) -> Value {
        value.as_object_mut().map(|members| members.remove("doc"));
        for field in value.get_mut("fields").and_then(Value::as_array_mut).into_iter().flatten() {
            *field = undocumented(field.take());
        }
        value
    }
    let Some(position) = flat.iter().position(|(name, ..)| name.ends_with(suffix)) else {
        return true;
    };
    let (name, mut second, uses) = flat.remove(position);
    let Some((_, first, first_uses)) =
        flat.iter_mut().find(|(first, ..)| Some(first.as_str()) == name.strip_suffix(suffix))
    else {
        return true;
    };
    second["name"] = first["name"].clone();
    *first_uses = uses;
    undocumented(std::mem::replace(first, second.clone())) == undocumented(second)
}

fn short_name(full_name: &str) -> &str {
    full_name.rsplit('.').next().unwrap_or(full_name)
}

fn qualified(name: &str, namespace: &str) -> String {
    if name.contains('.') || namespace.is_empty() {
        name.into()
    } else {
        format!("{namespace}.{name}")
    }
}

/// Takes each definition out of `ty`, and leaves its full name in its place.
fn flatten(ty: &mut Value, namespace: &str, flat: &mut Flat, uses: &mut Vec<String>) {
    let is_named = matches!(ty["type"].as_str(), Some("record" | "error" | "enum" | "fixed"));
    let Some(name) = ty["name"].as_str().filter(|_| is_named) else {
        match ty {
            Value::String(name) => uses.extend([qualified(name, namespace), name.clone()]),
            Value::Array(branches) => {
                for branch in branches {
                    flatten(branch, namespace, flat, uses);
                }
            }
            Value::Object(members) => {
                for (_, inner) in
                    members.iter_mut().filter(|(key, _)| matches!(key.as_str(), "items" | "values"))
                {
                    flatten(inner, namespace, flat, uses);
                }
            }
            _ => {}
        }
        return;
    };
    let full_name = qualified(name, ty["namespace"].as_str().unwrap_or(namespace));
    let own_namespace = full_name.rsplit_once('.').map_or("", |(namespace, _)| namespace);
    let mut own_uses = Vec::new();
    for field in ty.get_mut("fields").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(inner) = field.get_mut("type") {
            flatten(inner, own_namespace, flat, &mut own_uses);
        }
    }
    if !own_namespace.is_empty() {
        ty["namespace"] = own_namespace.into();
    }
    uses.push(full_name.clone());
    flat.push((full_name.clone(), std::mem::replace(ty, full_name.into()), own_uses));
}
