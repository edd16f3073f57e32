//! The facts of a cause, without words. Keys of findings are made from them, so they never change.

use super::{View, What};
use crate::compat::Refusal;
use crate::read::{Clash, Effect, Failure};
use crate::schema::{Field, Type};

impl View<'_> {
    /// What tells this cause from others of its rule at its place. Whatever can change around a
    /// cause without changing it is left out, such as the other fields of a record.
    pub(crate) fn facts(&self) -> String {
        let (writer, reader) = (self.writer, self.reader);
        let (written, read) = self.members();
        let names = || [written, read].map(|field| field.map_or("", Field::name)).join(" ");
        let full_names = || [writer, reader].map(Type::full_name).join(" ");
        match self.what {
            What::Quirk => String::new(),
            What::Refused(Refusal::UnknownSymbols, _)
            | What::Happens(Effect::SymbolFallback | Effect::Fails(Failure::UnknownSymbols)) => {
                let mut symbols: Vec<&str> = writer.symbols_missing_from(reader).collect();
                symbols.sort_unstable();
                format!("{} > {}", symbols.join(" "), reader.default_symbol().unwrap_or_default())
            }
            What::Refused(Refusal::MissingBranch, _) => writer.signature(),
            What::Refused(Refusal::NameMismatch, _)
            | What::Happens(Effect::Fails(Failure::NameMismatch | Failure::NoBranch)) => {
                full_names()
            }
            What::Happens(Effect::WrongBranch(branch)) => {
                [writer, self.comparison.reader.get(branch)].map(Type::full_name).join(" ")
            }
            What::Happens(Effect::NamespaceMove) => {
                let (old, new) = self.by_age(writer, reader);
                [old, new].map(Type::namespace).join(" ")
            }
            What::Happens(Effect::Fails(Failure::Clash(clash))) => match clash {
                Clash::Fields(first, second) => {
                    [first, second].map(|id| self.writer_field(id).name()).join(" ")
                }
                Clash::Branches(first, second) => {
                    [first, second].map(|id| self.comparison.writer.get(id).full_name()).join(" ")
                }
                Clash::Default(field) => self.writer_field(field).name().into(),
            },
            What::Happens(
                Effect::BentDefault(_)
                | Effect::LogicalDefault(_)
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
