//! Edits to a schema or a protocol in JSON.

use super::{Addition, Editor, Edits};
use crate::schema::{Field, Type};
use crate::source::edit::{self, Edit};
use crate::source::{JsonKind, Node, quote};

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
}
