//! A type as JSON that needs no other file: each name is defined where it is first used.

use foldhash::HashSet;

use super::{Kind, Type, TypeId};
use crate::source::{JsonKind, Node, quote};

pub(super) fn print(ty: Type<'_>, is_defined: impl Fn(&str) -> bool) -> String {
    let mut printer =
        Printer { out: String::new(), printed: HashSet::default(), is_defined: &is_defined };
    printer.ty(ty, None);
    printer.out
}

impl Type<'_> {
    /// As JSON that can stand anywhere. Named types for which `is_defined` holds are referred to.
    pub(crate) fn to_json(self, is_defined: impl Fn(&str) -> bool) -> String {
        print(self, is_defined)
    }
}

struct Printer<'a> {
    out: String,
    printed: HashSet<TypeId>,
    is_defined: &'a dyn Fn(&str) -> bool,
}

impl Printer<'_> {
    /// `namespace` is the one in force, if that is known.
    fn ty(&mut self, ty: Type<'_>, namespace: Option<&str>) {
        if ty.is_named() && ((self.is_defined)(ty.full_name()) || !self.printed.insert(ty.id)) {
            return self.out.push_str(&quote(ty.full_name()));
        }
        if ty.is(Kind::Union) {
            return self.sequence(['[', ']'], ty.branches(), |printer, branch| {
                printer.ty(branch, namespace)
            });
        }
        if !ty.node().is(JsonKind::Object) {
            return self.out.push_str(&quote(ty.full_name()));
        }
        let members =
            unique_members(ty.node()).filter(|(key, _)| !(ty.is_named() && key == "namespace"));
        self.object(members, |printer, key, value| match (key, ty.kind()) {
            ("items", Kind::Array) | ("values", Kind::Map) => printer.ty(ty.item(), namespace),
            ("name", _) if ty.is_named() => {
                printer.out.push_str(&quote(ty.short_name()));
                if ty.namespace() != namespace.unwrap_or_default() {
                    printer.out.extend([",\"namespace\":", &quote(ty.namespace())]);
                }
            }
            ("fields", Kind::Record) => {
                printer.sequence(['[', ']'], ty.fields(), |printer, field| {
                    printer.object(unique_members(field.node()), |printer, key, value| match key {
                        "type" => printer.ty(field.ty(), Some(ty.namespace())),
                        _ => printer.out.push_str(&value.compact()),
                    });
                })
            }
            _ => printer.out.push_str(&value.compact()),
        });
    }

    fn object<'n>(
        &mut self,
        members: impl Iterator<Item = (String, Node<'n>)>,
        mut write_value: impl FnMut(&mut Self, &str, Node<'n>),
    ) {
        self.sequence(['{', '}'], members, |printer, (key, value)| {
            printer.out.extend([&quote(&key), ":"]);
            write_value(printer, &key, value);
        });
    }

    fn sequence<T>(
        &mut self,
        [open, close]: [char; 2],
        items: impl Iterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.out.push(open);
        for (position, item) in items.enumerate() {
            if position > 0 {
                self.out.push(',');
            }
            write(self, item);
        }
        self.out.push(close);
    }
}

/// In their written order, without those that a repeated key overrides.
fn unique_members(object: Node<'_>) -> impl Iterator<Item = (String, Node<'_>)> {
    let last = object.member_map();
    let kept = object.members().filter(move |(key, value)| last[key].index == value.index);
    kept.map(|(key, value)| (key.into_owned(), value))
}
