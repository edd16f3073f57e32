//! Edits to IDL. Each value of a declaration's JSON knows the bytes of IDL that it stands for.

use std::ops::Range;

use super::fields::FieldList;
use super::{Addition, Editor, Edits, Newcomers, idl_types};
use crate::schema::{Field, Kind, Type};
use crate::source::edit::{self, Edit};
use crate::source::syntax::idl_name;
use crate::source::{JsonKind, Node, Source, quote};

pub(super) struct IdlEditor;

/// The IDL behind the JSON of one declaration.
#[derive(Clone, Copy)]
struct Written<'a>(&'a Source);

impl<'a> Written<'a> {
    fn file(self) -> &'a str {
        self.0.file().text()
    }

    fn range(self, node: Node<'_>) -> Range<usize> {
        self.0.span(node.range()).range
    }

    fn text(self, node: Node<'_>) -> &'a str {
        &self.file()[self.range(node)]
    }

    fn items(self, list: Node<'_>) -> Vec<Range<usize>> {
        list.items().map(|item| self.range(item)).collect()
    }

    fn append(self, list: Node<'_>, item: String) -> Edit {
        let present = self.items(list);
        edit::insert_items(
            self.file(),
            self.range(list),
            &present,
            present.len().checked_sub(1),
            &[item],
        )
    }

    /// All of `@key(…)`.
    fn annotation(self, object: Node<'_>, key: &str) -> Option<Range<usize>> {
        let (key, _) =
            object.entries().find(|(name, _)| name.as_str().is_some_and(|name| name == key))?;
        Some(self.range(key)).filter(|range| self.file()[range.clone()].starts_with('@'))
    }

    /// With the spaces behind it.
    fn removal(self, range: Range<usize>) -> Edit {
        let rest = self.file()[range.end..].trim_start_matches([' ', '\t']);
        Edit { range: range.start..self.file().len() - rest.len(), text: String::new() }
    }

    /// A new annotation goes in front of `before`.
    fn add_alias(
        self,
        object: Node<'_>,
        before: Node<'_>,
        alias: &str,
        may_take_a_line: bool,
    ) -> Edits {
        if let Some(aliases) = object.get("aliases") {
            return Some(vec![self.append(aliases, quote(alias))]);
        }
        let at = self.range(before).start;
        let space = edit::space_before(self.file(), at);
        let gap = if may_take_a_line && space.starts_with(['\n', '\r']) { space } else { " " };
        Some(vec![Edit::insert(at, format!("@aliases([{}]){gap}", quote(alias)))])
    }
}

/// `None` if the field shares its type with another, as in `int x, y;`, where an edit would change both.
fn with_own_type(field: Field<'_>) -> Option<Written<'_>> {
    let record = field.record();
    let start = |field: Field<'_>| field.span_at("type").range.start;
    let neighbours = [field.position().wrapping_sub(1), field.position() + 1];
    let mut neighbours =
        neighbours.into_iter().filter(|position| *position < record.fields().len());
    neighbours
        .all(|position| start(record.field_at(position)) != start(field))
        .then_some(Written(record.source()))
}

impl Editor for IdlEditor {
    fn add_field_alias(&self, field: Field<'_>, alias: &str) -> Edits {
        Written(field.record().source()).add_alias(
            field.node(),
            field.node().get("name")?,
            alias,
            false,
        )
    }

    fn add_type_alias(&self, ty: Type<'_>, alias: &str) -> Edits {
        Written(ty.source()).add_alias(ty.node(), ty.node().get("type")?, alias, true)
    }

    fn set_default(&self, field: Field<'_>, json: &str) -> Edits {
        Some(vec![match field.default() {
            Some(_) => Edit { range: field.span_at("default").range, text: json.into() },
            None => Edit::insert(field.span().range.end, format!(" = {json}")),
        }])
    }

    fn put_first(&self, field: Field<'_>, position: usize) -> Edits {
        let union = field.ty().node();
        // In `string?`, the order follows the default.
        if Written(field.record().source()).text(union).ends_with('?') {
            return Some(Vec::new());
        }
        let written = with_own_type(field)?;
        Some(edit::rotate(written.file(), &written.items(union)[..=position]))
    }

    fn insert_symbols(&self, ty: Type<'_>, after: Option<usize>, symbols: &[&str]) -> Edits {
        let written = Written(ty.source());
        let list = ty.node().get("symbols")?;
        let braces = written.range(list);
        let symbols: Vec<String> = symbols.iter().map(|symbol| idl_name(symbol)).collect();
        Some(vec![edit::insert_items(
            written.file(),
            braces,
            &written.items(list),
            after,
            &symbols,
        )])
    }

    fn add_branch(&self, addition: &Addition<'_>) -> Edits {
        let Addition { branch, node, field, .. } = *addition;
        let written = field.map_or(Some(Written(addition.source)), with_own_type)?;
        let namespace = field.map_or("", |field| field.record().namespace());
        let added = idl_types::print(branch, namespace, addition.is_defined)?;
        let present = written.text(node);
        let is_optional = present.ends_with('?');
        let text = match node.kind() {
            JsonKind::Array if !is_optional => return Some(vec![written.append(node, added)]),
            JsonKind::Array => {
                let branches: Vec<&str> = node
                    .items()
                    .map(|item| written.text(item))
                    .map(|text| if text == "?" { "null" } else { text })
                    .collect();
                format!("union {{ {}, {added} }}", branches.join(", "))
            }
            // The whole of a declaration cannot become a union.
            JsonKind::Object if node.get("name").is_some() => return None,
            _ if branch.is(Kind::Null) && !present.ends_with('>') => format!("{present}?"),
            _ if addition.is_first => format!("union {{ {added}, {present} }}"),
            _ => format!("union {{ {present}, {added} }}"),
        };
        Some(vec![Edit { range: written.range(node), text }])
    }

    fn move_to_type(&self, field: Field<'_>, ty: Type<'_>, keys: &[&str]) -> Edits {
        let written = with_own_type(field)?;
        let moved: Vec<_> =
            keys.iter().filter_map(|key| written.annotation(field.node(), key)).collect();
        let annotations: String =
            moved.iter().map(|range| format!("{} ", &written.file()[range.clone()])).collect();
        let added = Edit::insert(written.range(ty.node()).start, annotations);
        Some(
            std::iter::once(added)
                .chain(moved.into_iter().map(|range| written.removal(range)))
                .collect(),
        )
    }

    fn move_default(&self, field: Field<'_>, ty: Type<'_>) -> Edits {
        let written = with_own_type(field)?;
        let mut edits = self.set_default(field, written.text(ty.node().get("default")?))?;
        edits.push(written.removal(written.annotation(ty.node(), "default")?));
        Some(edits)
    }

    fn set_fields(&self, record: Type<'_>, newcomers: &Newcomers<'_>) -> Edits {
        if record.fields().len() == newcomers.wanted.fields().len()
            && newcomers.wanted.fields().all(newcomers.is_kept)
        {
            return Some(Vec::new());
        }
        let text = Written(record.source()).file();
        let name_end = record.span().range.end;
        let list = FieldList {
            text,
            start: name_end + text[name_end..].find('{')? + 1,
            ranges: record.fields().map(declaration_of).collect::<Option<_>>()?,
            separator: "",
        };
        list.edits(record, newcomers, idl_types::field)
    }

    fn set_symbols(&self, ty: Type<'_>, wanted: Type<'_>) -> Edits {
        let written = Written(ty.source());
        let braces = written.range(ty.node().get("symbols")?);
        let mut end = braces.end;
        if ty.default_symbol().is_some() {
            end += written.file()[end..].find(';')? + 1;
        }
        let mut edits =
            vec![Edit { range: braces.end..end, text: idl_types::default_symbol(wanted) }];
        if ty.symbols() != wanted.symbols() {
            edits.push(Edit { range: braces, text: idl_types::symbols(wanted) });
        }
        Some(edits)
    }

    fn defines_in_place(&self) -> bool {
        false
    }

    fn declare(&self, beside: Type<'_>, types: &[Type<'_>]) -> Edits {
        if types.is_empty() {
            return Some(Vec::new());
        }
        let text = Written(beside.source()).file();
        let name = beside.span().range;
        let last = beside.fields().last().map_or(Some(name.clone()), declaration_of)?.end;
        let end = last + text[last..].find('}')? + 1;
        let space = edit::space_before(
            text,
            text[..name.start].trim_end().trim_end_matches(char::is_alphabetic).len(),
        );
        let space = if space.is_empty() { "\n" } else { space };
        let declarations =
            types.iter().map(|ty| Some(format!("{space}{}", idl_types::declaration(*ty, space)?)));
        Some(vec![Edit::insert(end, declarations.collect::<Option<_>>()?)])
    }
}

/// From its doc to its semicolon.
fn declaration_of(field: Field<'_>) -> Option<Range<usize>> {
    let text = with_own_type(field)?.file();
    let mut start = field.span_at("type").range.start;
    if field.doc().is_some() {
        start = text[..start].rfind("/**")?;
    }
    let last = if field.has_default() { field.span_at("default") } else { field.span() }.range.end;
    Some(start..last + text[last..].find(';')? + 1)
}
