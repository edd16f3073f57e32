//! The facts of a cause, without words. Keys of findings are made from them, so they never change.

use super::{Cause, CauseKind, CauseView, Comparison};
use crate::compat::Refusal;
use crate::finding::{Key, Rule};
use crate::readers::{Clash, Effect, Failure, Quirk};
use crate::schema::{Field, Part, Type};

impl Comparison {
    pub(crate) fn key(&self, cause: &Cause, rule: &Rule) -> Key {
        let view = self.view(cause);
        let new = view.by_age(&self.writer, &self.reader).1;
        let part = view.own_part();
        let direction = part.and(Some(self.direction));
        Key::new(rule, direction, &[&part.unwrap_or(Part::Root).identity(new), &view.facts()])
    }
}

impl CauseView<'_> {
    /// `None` for a move between namespaces, which is one cause for all types and both directions.
    pub(crate) fn own_part(&self) -> Option<Part> {
        (!self.is_namespace_move()).then(|| self.part())
    }

    /// What tells this cause from others of its rule at its place. Whatever can change around a
    /// cause without changing it is left out, such as the other fields of a record.
    pub(crate) fn facts(&self) -> String {
        let writer = self.writer;
        let reader = self.reader;
        let (written, read) = self.members();
        let names = || [written, read].map(|field| field.map_or("", Field::name)).join(" ");
        let full_names = || [writer, reader].map(Type::full_name).join(" ");
        match self.kind {
            CauseKind::Quirk => String::new(),
            _ if self.is_namespace_move() => {
                let (old, new) = self.by_age(writer, reader);
                [old, new].map(Type::namespace).join(" ")
            }
            CauseKind::Refused(Refusal::UnknownSymbols, _)
            | CauseKind::Happens(Effect::SymbolFallback | Effect::Fails(Failure::UnknownSymbols)) =>
            {
                let mut symbols: Vec<&str> = writer.symbols_missing_from(reader).collect();
                symbols.sort_unstable();
                format!("{} > {}", symbols.join(" "), reader.default_symbol().unwrap_or_default())
            }
            CauseKind::Refused(Refusal::MissingBranch, _) => writer.signature(),
            CauseKind::Refused(Refusal::NameMismatch, _)
            | CauseKind::Happens(Effect::Fails(Failure::NameMismatch | Failure::NoBranch)) => {
                full_names()
            }
            CauseKind::Happens(Effect::WrongBranch(branch)) => {
                [writer, self.comparison.reader.get(branch)].map(Type::full_name).join(" ")
            }
            CauseKind::Happens(Effect::Fails(Failure::Quirk(Quirk::Unparsable))) => {
                let old = self.by_age(&self.comparison.writer, &self.comparison.reader).0;
                format!("{:016x}", old.fingerprints().crc64())
            }
            CauseKind::Happens(Effect::Fails(Failure::Quirk(quirk))) => {
                format!("{} {}", quirk.id(), full_names())
            }
            CauseKind::Happens(Effect::Fails(Failure::Clash(clash))) => match clash {
                Clash::Fields(first, second) => {
                    [first, second].map(|id| self.writer_field(id).name()).join(" ")
                }
                Clash::Branches(first, second) => {
                    [first, second].map(|id| self.comparison.writer.get(id).full_name()).join(" ")
                }
                Clash::Default(field) => self.writer_field(field).name().into(),
            },
            CauseKind::Happens(
                Effect::BentDefault(_)
                | Effect::LogicalDefault(_)
                | Effect::UnjudgedDefault(_)
                | Effect::Fails(Failure::BadDefault(_)),
            ) => {
                let default = read.and_then(Field::default).map(|default| default.compact());
                format!("{} {}", names(), default.unwrap_or_default())
            }
            _ if written.or(read).is_some() => names(),
            _ => [writer, reader].map(Type::signature).join(" "),
        }
    }
}
