//! Records, enums and fixed types.

use compact_str::CompactString;
use foldhash::HashSet;

use super::references::Repeat;
use super::{Parser, Scope, java_double};
use crate::finding::{advice, rules};
use crate::schema::graph::{FieldData, NameIndex, NamedData};
use crate::schema::name::{self, Legality};
use crate::schema::{FieldId, Kind, Parsers, Part, Type, TypeId};
use crate::source::words::{clipped, names, nearest};
use crate::source::{JsonKind, Node};

impl Parser {
    /// Returns the type to use, which is an earlier one if the name is taken.
    pub(super) fn definition(&mut self, id: TypeId, node: Node<'_>, scope: Scope<'_>) -> TypeId {
        let kind = self.data(id).kind;
        let name_node = node.get("name").filter(|name| name.is(JsonKind::String));
        let namespace_node =
            node.get("namespace").filter(|namespace| namespace.is(JsonKind::String));
        let written = name_node.and_then(Node::as_str).unwrap_or("?".into());
        let is_message_record =
            self.graph.sources[scope.source as usize].is_message_record(&written);
        let own_namespace =
            if is_message_record { Some("".into()) } else { namespace_node.and_then(Node::as_str) };
        let full_name =
            name::qualify(&written, own_namespace.as_deref().unwrap_or(scope.namespace));
        let full_name = self.bounded(full_name, node, scope.source);
        let (namespace, short_name) = name::split(&full_name);
        let short_name_start = full_name.len() - short_name.len();
        self.data(id).named = self.graph.named.len() as u32;
        self.graph.named.push(NamedData {
            full_name: full_name.clone(),
            short_name_start,
            ..NamedData::default()
        });

        let part = Part::Type(id);
        let mut usable = id;
        if is_message_record {
            self.graph.by_name.insert(full_name.clone(), id);
            self.fields(id, node, scope);
            return id;
        }
        if let Some(name_node) = name_node {
            self.check_name(short_name, kind.word(), name_node, scope.source, part);
            if namespace != scope.namespace {
                let spelt_at =
                    namespace_node.filter(|_| !written.contains('.')).unwrap_or(name_node);
                self.check_namespace(namespace, spelt_at, scope.source, part);
            }
            if Kind::from_word(&full_name).is_some_and(Kind::is_primitive) {
                let advice = advice(
                    format!("`{full_name}` is the name of a primitive type"),
                    "Choose another name.",
                );
                self.fault(&rules::ILLEGAL_NAME, name_node, scope.source, part, advice);
            }
            usable = *self.graph.by_name.entry(full_name.clone()).or_insert(id);
            if usable != id {
                self.repeats.push(Repeat { first: usable, second: id, wanted_by: None });
            }
        } else {
            let advice = advice(
                format!("this {} has no `name`", kind.word()),
                "Give it a `name` in quotes.",
            );
            self.fault(
                &rules::MISSING_ATTRIBUTE,
                node.get("name").unwrap_or(node),
                scope.source,
                part,
                advice,
            );
        }

        let inner = Scope { namespace, ..scope };
        self.type_aliases(id, node, inner);
        match kind {
            Kind::Record => self.fields(id, node, inner),
            Kind::Enum => self.symbols(id, node, scope.source),
            _ => self.size(id, node, scope.source),
        }
        usable
    }

    fn named(&mut self, id: TypeId) -> &mut NamedData {
        &mut self.graph.named[self.graph.types[id.index()].named as usize]
    }

    fn check_name(&mut self, name: &str, what: &str, node: Node<'_>, source: u32, part: Part) {
        let (refused_by, problem) = match name::legality(name) {
            Legality::Ascii => return,
            Legality::Unicode => (Parsers::CONFLUENT_8, "has letters outside ASCII"),
            Legality::Illegal => (Parsers::NEW, "is not a legal name"),
        };
        let action = "Start with a letter from A to Z or `_`, and go on with those or digits.";
        let advice = advice(format!("the {what} `{}` {problem}", clipped(name, 80)), action);
        self.fault(&rules::ILLEGAL_NAME, node, source, part, advice).refused_by(refused_by);
    }

    fn check_namespace(&mut self, namespace: &str, node: Node<'_>, source: u32, part: Part) {
        let (refused_by, problem) = match namespace.split('.').map(name::legality).max() {
            Some(Legality::Unicode) => (Parsers::CONFLUENT_8, "has letters outside ASCII"),
            Some(Legality::Illegal) if !namespace.is_empty() => (Parsers::LINE_12, "is not legal"),
            _ => return,
        };
        let action = "Use names joined by dots, each of letters from A to Z, digits and `_`, and none starting with a digit.";
        let advice =
            advice(format!("the namespace `{}` {problem}", clipped(namespace, 80)), action);
        self.fault(&rules::ILLEGAL_NAME, node, source, part, advice).refused_by(refused_by);
    }

    fn type_aliases(&mut self, id: TypeId, node: Node<'_>, scope: Scope<'_>) {
        let Some(array) = node.get("aliases") else { return };
        let written = self.strings(array, "aliases", scope.source, Part::Type(id));
        for alias in &written {
            self.check_name(name::split(alias).1, "alias", array, scope.source, Part::Type(id));
        }
        self.graph.has_type_aliases |= !written.is_empty();
        self.named(id).aliases =
            distinct(written.iter().map(|alias| name::qualify(alias, scope.namespace)));
    }

    fn required_array<'n>(
        &mut self,
        id: TypeId,
        node: Node<'n>,
        key: &str,
        source: u32,
    ) -> Option<Node<'n>> {
        let value = node.get(key);
        if value.is_some_and(|value| value.is(JsonKind::Array)) {
            return value;
        }
        let message = format!(
            "the {} `{}` has no array of `{key}`",
            self.data(id).kind.word(),
            self.named(id).full_name
        );
        let advice = advice(message, format!("Add `\"{key}\": […]`."));
        self.fault(
            &rules::MISSING_ATTRIBUTE,
            value.unwrap_or(node),
            source,
            Part::Type(id),
            advice,
        );
        None
    }

    fn fields(&mut self, record: TypeId, node: Node<'_>, scope: Scope<'_>) {
        let Some(array) = self.required_array(record, node, "fields", scope.source) else { return };
        let first = self.graph.fields.len();
        self.graph.fields.extend(array.items().map(|field| FieldData {
            name: CompactString::const_new("?"),
            record,
            type_id: record,
            node: field.index,
            default: 0,
            has_null_default: false,
            has_aliases: false,
            has_properties: false,
        }));
        let count = self.graph.fields.len() - first;
        self.data(record).first = first as u32;
        self.data(record).count = count as u32;
        self.open.insert(record);
        for (position, field) in array.items().enumerate() {
            self.field(FieldId((first + position) as u32), field, scope);
        }
        self.open.remove(&record);

        let fields = &self.graph.fields[first..first + count];
        let (index, repeats) = NameIndex::new(count, |position| &fields[position].name);
        self.named(record).members = index;
        for position in repeats {
            let field = &self.graph.fields[first + position];
            let Some(name) = array.sibling(field.node).get("name") else { continue };
            let advice = advice(
                format!("the record has two fields called `{}`", field.name),
                "Remove or rename one of them.",
            );
            self.fault(
                &rules::DUPLICATE_FIELD,
                name,
                scope.source,
                Part::Field(FieldId((first + position) as u32)),
                advice,
            );
        }
    }

    fn field(&mut self, id: FieldId, node: Node<'_>, scope: Scope<'_>) {
        let scope = Scope { field: Some(id), ..scope };
        let part = Part::Field(id);
        let at = id.0 as usize;
        if !node.is(JsonKind::Object) {
            let advice = advice(
                format!("a field must be an object, not {}", node.excerpt()),
                "Write `{\"name\": …, \"type\": …}`.",
            );
            self.graph.fields[at].type_id = self.malformed(node, scope, advice);
            return;
        }
        let [mut name, mut ty, mut default, mut order, mut aliases] = [None; 5];
        for (key, value) in node.members() {
            match &*key {
                "name" => name = Some(value),
                "type" => ty = Some(value),
                "default" => default = Some(value),
                "order" => order = Some(value),
                "aliases" => aliases = Some(value),
                "doc" => {}
                _ => self.graph.fields[at].has_properties = true,
            }
        }
        if let Some((name_node, text)) = name.zip(name.and_then(Node::as_str)) {
            self.check_name(&text, "field", name_node, scope.source, part);
            self.graph.fields[at].name = self.bounded(text.into(), name_node, scope.source);
        } else {
            let advice = advice("this field has no `name`", "Give it a `name` in quotes.");
            self.fault(&rules::MISSING_ATTRIBUTE, name.unwrap_or(node), scope.source, part, advice);
        }
        self.graph.fields[at].type_id = match ty {
            Some(ty) => self.ty(ty, scope),
            None => {
                let advice = advice(
                    format!("the field `{}` has no `type`", self.graph.fields[at].name),
                    "Give it a `type`.",
                );
                self.fault(&rules::MISSING_ATTRIBUTE, node, scope.source, part, advice);
                self.push(Kind::Broken, node.index, scope)
            }
        };
        if let Some(default) = default {
            self.field_default(id, default, scope.source);
        }
        if let Some(order) = order {
            self.check_order(order, scope.source, part);
        }
        if let Some(aliases) = aliases {
            let aliases = distinct(self.strings(aliases, "aliases", scope.source, part));
            self.graph.fields[at].has_aliases = !aliases.is_empty();
            if !aliases.is_empty() {
                self.graph.field_aliases.insert(id, aliases);
            }
        }
    }

    fn field_default(&mut self, id: FieldId, default: Node<'_>, source: u32) {
        let first = Type::new(&self.graph, self.graph.fields[id.0 as usize].type_id)
            .alternatives()
            .next()
            .map(Type::kind);
        let field = &mut self.graph.fields[id.0 as usize];
        field.default = default.index;
        field.has_null_default = default.is(JsonKind::Null) && first == Some(Kind::Null);
        let kind = self.graph.types[field.type_id.index()].kind;
        // Java converts this text even when it is told not to check defaults.
        if matches!(kind, Kind::Float | Kind::Double)
            && default.as_str().is_some_and(|text| java_double(&text).is_none())
        {
            let advice = advice(
                format!("the default {} is no `{}`", default.excerpt(), kind.word()),
                "Write a number, without quotes.",
            );
            self.fault(&rules::INVALID_DEFAULT, default, source, Part::Field(id), advice);
        }
    }

    fn check_order(&mut self, order: Node<'_>, source: u32, part: Part) {
        if !matches!(
            order.as_str().unwrap_or_default().to_uppercase().as_str(),
            "ASCENDING" | "DESCENDING" | "IGNORE"
        ) {
            let advice = advice(
                format!("{} is no sort order", order.excerpt()),
                "Use `ascending`, `descending` or `ignore`.",
            );
            self.fault(&rules::MALFORMED_SCHEMA, order, source, part, advice);
        }
    }

    fn symbols(&mut self, id: TypeId, node: Node<'_>, source: u32) {
        let Some(array) = self.required_array(id, node, "symbols", source) else { return };
        let part = Part::Type(id);
        let symbols = self.strings(array, "symbols", source, part);
        let (index, repeats) = NameIndex::new(symbols.len(), |position| &symbols[position]);
        for (position, (symbol, node)) in
            symbols.iter().zip(array.items().filter(|item| item.is(JsonKind::String))).enumerate()
        {
            self.check_name(symbol, "symbol", node, source, part);
            if repeats.binary_search(&position).is_ok() {
                let advice = advice(
                    format!("the enum has the symbol `{symbol}` twice"),
                    "Remove one of them.",
                );
                self.fault(&rules::DUPLICATE_SYMBOL, node, source, part, advice);
            }
        }
        if array.items().next().is_none() {
            let advice =
                advice("this enum has no symbols, so no producer can write it", "Add a symbol.");
            self.fault(&rules::EMPTY_ENUM, array, source, part, advice)
                .refused_by(Parsers::PORTABLE);
        }
        if let Some((node, default)) = node.get("default").zip(node.get_str("default")) {
            let position = index.find(&default, symbols.len(), |position| &symbols[position]);
            self.named(id).default_symbol = position;
            if position.is_none() {
                let action = match nearest(&default, symbols.iter().map(CompactString::as_str)) {
                    Some(near) => format!("Did you mean `{near}`?"),
                    None if symbols.is_empty() => "Add it to the symbols.".into(),
                    None => format!("Add it to the symbols, or use one of {}.", names(&symbols)),
                };
                let advice = advice(
                    format!("the enum's default `{default}` is not one of its symbols"),
                    action,
                );
                self.fault(&rules::INVALID_ENUM_DEFAULT, node, source, part, advice);
            }
        }
        self.graph.has_empty_choice |= symbols.is_empty();
        self.named(id).symbols = symbols;
        self.named(id).members = index;
    }

    fn size(&mut self, id: TypeId, node: Node<'_>, source: u32) {
        let size = node.get("size");
        let (refused_by, message) = match (size, size.and_then(Node::as_i32)) {
            (_, Some(bytes @ 1..)) => return self.named(id).size = bytes as usize,
            (_, Some(0)) => (Parsers::PORTABLE, "a fixed of size 0 holds nothing".into()),
            (Some(size), _) => (Parsers::ALL, format!("{} is no size for a fixed", size.excerpt())),
            (None, _) => (Parsers::ALL, "this fixed has no `size`".into()),
        };
        let advice = advice(
            message,
            "Set `size` to the number of bytes, a positive whole number without quotes.",
        );
        self.fault(&rules::INVALID_SIZE, size.unwrap_or(node), source, Part::Type(id), advice)
            .refused_by(refused_by);
    }
}

fn distinct(names: impl IntoIterator<Item = CompactString>) -> Vec<CompactString> {
    let mut seen = HashSet::default();
    names.into_iter().filter(|name| seen.insert(name.clone())).collect()
}
