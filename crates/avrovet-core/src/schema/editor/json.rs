//! Edits to a schema or a protocol in JSON.

use super::fields::FieldList;
use super::{Addition, Editor, Edits, Newcomers};
use crate::schema::{Field, Type};
use crate::source::edit::{self, Edit};
use crate::source::{JsonKind, Node, Source, quote};

pub(super) struct JsonEditor;

fn add_alias(owner: Type<'_>, object: Node<'_>, alias: &str) -> Edits {
    let edit = match object.get("aliases") {
        Some(aliases) => edit::add_items(aliases, &[quote(alias)]),
        None => edit::add_members(object, &[("aliases", &format!("[{}]", quote(alias)))])?,
    };
    owner.source().edits_in_file(vec![edit])
}

impl Editor for JsonEditor {
    fn add_field_alias(&self, field: Field<'_>, alias: &str) -> Edits {
        add_alias(field.record(), field.node(), alias)
    }

    fn add_type_alias(&self, ty: Type<'_>, alias: &str) -> Edits {
        add_alias(ty, ty.node(), alias)
    }

    fn set_default(&self, field: Field<'_>, json: &str) -> Edits {
        let edit = match field.default() {
            Some(default) => Edit::replace(default, json),
            None => edit::add_members(field.node(), &[("default", json)])?,
        };
        field.record().source().edits_in_file(vec![edit])
    }

    fn put_first(&self, field: Field<'_>, position: usize) -> Edits {
        let union = field.ty().node();
        let branches: Vec<_> = union.items().take(position + 1).map(Node::range).collect();
        field.ty().source().edits_in_file(edit::rotate(union.whole_text(), &branches))
    }

    fn insert_symbols(&self, ty: Type<'_>, after: Option<usize>, symbols: &[&str]) -> Edits {
        let array = ty.node().get("symbols")?;
        let present: Vec<_> = array.items().map(Node::range).collect();
        let symbols: Vec<String> = symbols.iter().map(|symbol| quote(symbol)).collect();
        let edit = edit::insert_items(array.whole_text(), array.range(), &present, after, &symbols);
        ty.source().edits_in_file(vec![edit])
    }

    fn add_branch(&self, addition: &Addition<'_>) -> Edits {
        let Addition { branch, node, .. } = *addition;
        let json = branch.to_json(addition.is_defined);
        let edit = match node.kind() {
            JsonKind::Array => edit::add_items(node, &[json]),
            _ if addition.is_first => Edit::replace(node, format!("[{json}, {}]", node.raw())),
            _ => Edit::replace(node, format!("[{}, {json}]", node.raw())),
        };
        addition.source.edits_in_file(vec![edit])
    }

    fn move_to_type(&self, field: Field<'_>, ty: Type<'_>, keys: &[&str]) -> Edits {
        let members: Vec<(&str, &str)> =
            keys.iter().filter_map(|&key| Some((key, field.node().get(key)?.raw()))).collect();
        let added = if ty.node().is(JsonKind::Object) {
            edit::add_members(ty.node(), &members)?
        } else {
            let rest: String =
                members.iter().map(|(key, value)| format!(", {}: {value}", quote(key))).collect();
            Edit::replace(ty.node(), format!("{{\"type\": {}{rest}}}", ty.node().raw()))
        };
        ty.source().edits_in_file([vec![added], edit::remove_members(field.node(), keys)].concat())
    }

    fn move_default(&self, field: Field<'_>, ty: Type<'_>) -> Edits {
        let added =
            edit::add_members(field.node(), &[("default", ty.node().get("default")?.raw())])?;
        ty.source()
            .edits_in_file([vec![added], edit::remove_members(ty.node(), &["default"])].concat())
    }

    fn set_fields(&self, record: Type<'_>, newcomers: &Newcomers<'_>) -> Edits {
        let fields = record.node().get("fields")?;
        let list = FieldList {
            text: fields.whole_text(),
            start: fields.range().start + 1,
            ranges: fields.items().map(Node::range).collect(),
            separator: ",",
        };
        let edits =
            list.edits(record, newcomers, |field, _| Some(print_field(field, newcomers)))?;
        record.source().edits_in_file(edits)
    }

    fn set_symbols(&self, ty: Type<'_>, wanted: Type<'_>) -> Edits {
        let mut edits = Vec::new();
        if ty.symbols() != wanted.symbols() {
            edits.push(Edit::replace(
                ty.node().get("symbols")?,
                spaced(wanted.node().get("symbols")?.raw()),
            ));
        }
        match (ty.node().get("default"), wanted.default_symbol().map(quote)) {
            (Some(own), Some(symbol)) => edits.push(Edit::replace(own, symbol)),
            (None, Some(symbol)) => {
                edits.push(edit::add_members(ty.node(), &[("default", &symbol)])?)
            }
            (Some(_), None) => edits.extend(edit::remove_members(ty.node(), &["default"])),
            (None, None) => {}
        }
        ty.source().edits_in_file(edits)
    }

    fn defines_in_place(&self) -> bool {
        true
    }

    fn declare(&self, _: Type<'_>, _: &[Type<'_>]) -> Edits {
        Some(Vec::new())
    }
}

/// With the definitions that its own schema has in it.
fn print_field(field: Field<'_>, newcomers: &Newcomers<'_>) -> String {
    let own = field.node().range();
    let mut defined_here = foldhash::HashSet::default();
    let mut pending = vec![field.ty()];
    while let Some(ty) = pending.pop() {
        let is_here =
            own.contains(&ty.node().range().start) && !(newcomers.is_elsewhere)(ty.full_name());
        if !ty.is_named() || (is_here && defined_here.insert(ty.full_name())) {
            pending.extend(ty.inner());
        }
    }
    let member = |(key, value): (std::borrow::Cow<'_, str>, Node<'_>)| {
        let value = if key == "type" {
            field.ty().to_json(|name| !defined_here.contains(name))
        } else {
            value.compact()
        };
        format!("{}:{value}", quote(&key))
    };
    spaced(&format!("{{{}}}", Vec::from_iter(field.node().members().map(member)).join(",")))
}

/// Compact JSON, with a space behind each colon and comma.
fn spaced(json: &str) -> String {
    let source = Source::new("", json);
    source.json().map_or(json.into(), |parsed| parsed.root().on_one_line())
}
