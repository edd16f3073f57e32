//! From names to the types that they mean, in this file or another.

use compact_str::CompactString;

use super::{Parser, Scope};
use crate::finding::{Advice, advice, rules};
use crate::hint::{Hint, HintedText};
use crate::schema::shared::Definition;
use crate::schema::{Dialect, Fault, Kind, LOGICAL_NAMES, Parsers, Part, Type, TypeId, name};
use crate::source::edit::Edit;
use crate::source::syntax::IDL_LOGICAL_TYPES;
use crate::source::words::{clipped, nearest};
use crate::source::{LimitPassed, Node, Syntax};

/// A name that was not yet defined where it was used.
pub(super) struct Reference {
    stand_in: TypeId,
    written: CompactString,
    full_name: CompactString,
    /// The parsers that do not fall back on a type without a namespace here.
    no_fallback: Parsers,
}

/// A second definition of a name.
pub(super) struct Repeat {
    pub(super) first: TypeId,
    pub(super) second: TypeId,
    /// The stand-in of the reference that found both in other files.
    pub(super) wanted_by: Option<TypeId>,
}

/// Looking for a near name reads every name, so only the first few faults get one.
const SUGGESTIONS: usize = 100;

impl Parser {
    pub(super) fn reference(
        &mut self,
        written: &str,
        node: Node<'_>,
        no_fallback: Parsers,
        scope: Scope<'_>,
    ) -> TypeId {
        let full_name = name::qualify(written, scope.namespace);
        if written.starts_with('.') && !full_name.contains('.') {
            let advice =
                advice(format!("`{written}` starts with a dot"), format!("Write `{full_name}`."));
            self.fault(&rules::UNRESOLVED_NAME, node, scope.source, scope.part(), advice)
                .refused_by(Parsers::LINE_12);
        }
        let qualified = self.graph.by_name.get(&full_name).copied();
        if let Some(id) = qualified.filter(|id| written == full_name || !self.open.contains(id)) {
            return id;
        }
        let bare = self.graph.by_name.get(written).copied().filter(|id| !self.open.contains(id));
        match (qualified, bare) {
            (Some(enclosing), Some(bare)) => {
                self.graph.bound_as = Some(self.dialect);
                let message = format!(
                    "Java Avro 1.11 takes `{written}` for `{full_name}`, but 1.12 for the `{written}` that has no namespace"
                );
                let advice =
                    advice(message, format!("Write `{full_name}`, or rename one of the two."));
                self.fault(&rules::AMBIGUOUS_BINDING, node, scope.source, scope.part(), advice)
                    .refused_by(Parsers::NONE);
                if self.dialect == Dialect::Avro11 { enclosing } else { bare }
            }
            (Some(enclosing), None) => enclosing,
            (None, Some(bare)) if no_fallback == Parsers::NONE => bare,
            (None, _) => {
                let stand_in = self.push(Kind::Broken, node.index, scope);
                let is_enclosing = bare.is_none() && self.graph.by_name.contains_key(written);
                let no_fallback = no_fallback.and(Parsers::LINE_12.when(is_enclosing));
                self.unbound.push(Reference {
                    stand_in,
                    written: written.into(),
                    full_name,
                    no_fallback,
                });
                stand_in
            }
        }
    }

    /// For `{"type": "Address"}`. Its fault counts only once the name is known to be that of a type.
    pub(super) fn wrapped_reference(
        &mut self,
        written: &str,
        object: Node<'_>,
        name: Node<'_>,
        scope: Scope<'_>,
    ) -> TypeId {
        let id = self.reference(written, name, Parsers::LINE_11, scope);
        let advice = advice(
            format!(
                "`{written}` is used as the `type` of an object, which only a built-in type may be"
            ),
            format!("Write `{}` in place of the object.", name.raw()),
        );
        let span = self.graph.sources[scope.source as usize].span(object.range());
        let mut fault = Fault::new(&rules::WRAPPED_REFERENCE, span, scope.part(), advice);
        fault.refused_by(Parsers::AVRO_12);
        if object.members().count() == 1 {
            fault.with_fix("Write the name alone", vec![Edit::replace(object, name.raw())]);
        }
        self.wrapped.push((id, fault));
        id
    }

    /// Borrowing a type from another file can bring further names to bind.
    pub(super) fn bind_references(&mut self) -> Result<(), LimitPassed> {
        while !self.unbound.is_empty() {
            for reference in std::mem::take(&mut self.unbound) {
                self.check_fault_count()?;
                self.bind(&reference);
            }
        }
        for (id, fault) in std::mem::take(&mut self.wrapped) {
            if self.graph.types[id.index()].kind != Kind::Broken || self.redirects.contains_key(&id)
            {
                self.graph.faults.push(fault);
            }
        }
        Ok(())
    }

    fn bind(&mut self, reference: &Reference) {
        let Reference { stand_in, written, full_name, no_fallback } = reference;
        let qualified = self.find(full_name, *stand_in);
        let Some(target) = qualified.or_else(|| self.find(written, *stand_in)) else {
            return self.report_unresolved(reference);
        };
        self.redirects.insert(*stand_in, target);
        let used = &self.graph.types[stand_in.index()];
        let defined = &self.graph.types[target.index()];
        let is_early = used.source == defined.source && used.node < defined.node;
        if qualified.is_none() && (is_early || *no_fallback != Parsers::NONE) {
            let message = format!(
                "`{written}` here means `{full_name}`, which is not defined; the type `{written}` has no namespace"
            );
            let advice = advice(
                message,
                format!("Give `{written}` a namespace, and refer to it by its full name."),
            );
            let refused_by = if is_early { Parsers::NEW } else { *no_fallback };
            self.fault_at(*stand_in, &rules::UNRESOLVED_NAME, advice, refused_by);
        } else if is_early {
            let advice = advice(
                format!("`{full_name}` is used before its definition"),
                "Move the definition here, to its first use.",
            );
            self.fault_at(*stand_in, &rules::USED_BEFORE_DEFINITION, advice, Parsers::LINE_11);
        }
    }

    /// Where a broken file is the cause, the fault is that file's, however many names it hides.
    fn report_unresolved(&mut self, reference: &Reference) {
        let shared = self.graph.shared.clone();
        let broken = if self.graph.faults.len() < SUGGESTIONS {
            shared.unreadable_defining(name::split(&reference.written).1)
        } else {
            None
        };
        match broken {
            Some((source, _))
                if self.graph.faults.iter().any(|fault| fault.span.source.is(source)) => {}
            Some((source, error)) => _ = self.add(super::syntax_fault(source, error)),
            None => {
                let advice = self.unresolved(reference);
                self.fault_at(reference.stand_in, &rules::UNRESOLVED_NAME, advice, Parsers::ALL);
            }
        }
    }

    /// The type of this name, borrowed from another file if need be.
    fn find(&mut self, full_name: &str, wanted_by: TypeId) -> Option<TypeId> {
        if let Some(&id) = self.graph.by_name.get(full_name) {
            return Some(id);
        }
        let shared = self.graph.shared.clone();
        let asking = Type::new(&self.graph, wanted_by).source().clone();
        let own_file = self.graph.sources[0].clone();
        // An older or unedited copy of the file itself may be among the shared ones.
        let is_foreign = |definition: &&Definition| {
            definition.source.name() != own_file.name() || !own_file.is_editable()
        };
        let mut candidates: Vec<&Definition> =
            shared.definitions(full_name).iter().filter(is_foreign).collect();
        if let Some(own) = candidates.iter().find(|definition| definition.source.is(&asking)) {
            candidates = vec![own];
        }
        let (chosen, others) = candidates.split_first()?;
        let first = self.borrow(chosen);
        let text =
            |definition: &Definition| definition.source.node(definition.node).raw().to_owned();
        let mut spellings = foldhash::HashSet::from_iter(others.first().map(|_| text(chosen)));
        for other in others.iter().filter(|other| spellings.insert(text(other))) {
            let repeat = self.repeats.len();
            self.borrow(other);
            self.repeats[repeat].wanted_by = Some(wanted_by);
        }
        Some(first)
    }

    fn borrow(&mut self, definition: &Definition) -> TypeId {
        let sources = &mut self.graph.sources;
        let source =
            *self.source_positions.entry(definition.source.address()).or_insert_with(|| {
                sources.push(definition.source.clone());
                sources.len() as u32 - 1
            });
        let scope = Scope { source, namespace: &definition.namespace, field: None };
        self.ty(definition.source.node(definition.node), scope)
    }

    pub(super) fn fault_at(
        &mut self,
        id: TypeId,
        rule: &'static crate::Rule,
        advice: Advice,
        refused_by: Parsers,
    ) {
        let ty = Type::new(&self.graph, id);
        let part = match ty.parent() {
            _ if ty.is_named() => Part::Type(id),
            parent => parent.map_or(Part::Root, |field| Part::Field(field.id)),
        };
        self.add(Fault::new(rule, ty.span(), part, advice)).refused_by(refused_by);
    }

    fn unresolved(&self, Reference { written, full_name, stand_in, .. }: &Reference) -> Advice {
        let source = Type::new(&self.graph, *stand_in).source();
        if written.trim_start().starts_with(['{', '[', '"']) {
            return advice("this is a schema pasted as an escaped string", Hint::Unescape);
        }
        let shown = clipped(written, 80);
        let message = if written == full_name || Kind::from_word(&written.to_lowercase()).is_some()
        {
            format!("there is no type `{shown}`")
        } else {
            format!("there is no type `{shown}` (looked for as `{}`)", clipped(full_name, 160))
        };
        let suggest = || match source.syntax() {
            Syntax::Json => self.suggest(written),
            Syntax::Idl => self.suggest_in_idl(name::split(written).1),
        };
        let otherwise: HintedText = match source.declaration_kind() {
            Some(_) => source
                .syntax()
                .choose("Define it among the `types`.", "Declare it, or import the file that does.")
                .into(),
            None => Hint::ShareType.into(),
        };
        let suggestion = (self.graph.faults.len() < SUGGESTIONS).then(suggest).flatten();
        advice(message, suggestion.map_or(otherwise, HintedText::from))
    }

    fn suggest_in_idl(&self, short_name: &str) -> Option<String> {
        let example = match short_name {
            "array" | "map" => format!("{short_name}<string>"),
            "union" => "union { null, string }".into(),
            "decimal" => "decimal(9, 2)".into(),
            _ => {
                let plain = short_name.replace('_', "-");
                let Some((name, logical, _)) =
                    LOGICAL_NAMES.iter().find(|(known, ..)| *known == plain)
                else {
                    let keywords = IDL_LOGICAL_TYPES.map(|(keyword, ..)| keyword);
                    return self.near_name(short_name, &keywords);
                };
                let base = Kind::PRIMITIVES.into_iter().find(|kind| logical.suits(*kind, 0))?;
                format!("@logicalType(\"{name}\") {}", base.word())
            }
        };
        Some(format!("Write it like `{example}`."))
    }

    fn suggest(&self, written: &str) -> Option<String> {
        if let Some(kind) = Kind::from_word(written) {
            return Some(format!(
                "Nest the definition: `\"type\": {{\"type\": \"{}\", …}}`, with its attributes inside.",
                kind.word()
            ));
        }
        if let Some(suggestion) = logical_type_as_name(written) {
            return Some(suggestion);
        }
        self.near_name(written, &["record", "enum", "fixed", "array", "map"])
    }

    /// `keywords` are the words for types that are not primitive.
    fn near_name(&self, written: &str, keywords: &[&'static str]) -> Option<String> {
        let known = || {
            self.graph.by_name.keys().map(CompactString::as_str).chain(self.graph.shared.names())
        };
        let short_name = name::split(written).1;
        let with_short_name =
            |short: &str| known().filter(|known| name::split(known).1 == short).min();
        let habit = match short_name.to_lowercase().as_str() {
            "integer" | "int32" | "short" => Some("int"),
            "int64" | "bigint" => Some("long"),
            "bool" => Some("boolean"),
            "str" | "text" | "varchar" => Some("string"),
            "number" | "float64" => Some("double"),
            _ => None,
        };
        let keywords = Kind::PRIMITIVES.map(Kind::word).into_iter().chain(keywords.iter().copied());
        let near =
            with_short_name(short_name).or(habit).or_else(|| nearest(written, keywords)).or_else(
                || with_short_name(nearest(short_name, known().map(|known| name::split(known).1))?),
            );
        near.map(|near| format!("Did you mean `{near}`?"))
    }
}

/// For a logical type in the place of a type's name: alone, or with its base as in the union labels
/// of Avro JSON (`long.timestamp-micros`), or as IDL spells it (`timestamp_ms`, `decimal(9,2)`).
fn logical_type_as_name(written: &str) -> Option<String> {
    let (base, name) = match written.split_once(['.', ':']) {
        Some((base, name)) => (Some(Kind::from_word(base)?), name),
        None => (None, written),
    };
    let name = name.split('(').next()?.replace('_', "-");
    let name = name.strip_suffix("-ms").map_or(name.clone(), |stem| format!("{stem}-millis"));
    let (name, logical, bases) = LOGICAL_NAMES.iter().find(|(known, ..)| *known == name)?;
    let primitives = base.into_iter().chain(Kind::PRIMITIVES);
    let Some(base) = primitives.into_iter().find(|kind| logical.suits(*kind, 0)) else {
        return Some(format!(
            "`{name}` is a logical type: put `\"logicalType\": \"{name}\"` on {bases}."
        ));
    };
    let figures = if *name == "decimal" { ", \"precision\": …, \"scale\": …" } else { "" };
    Some(format!(
        "`{name}` is a logical type, not a name. Write `{{\"type\": \"{}\", \"logicalType\": \"{name}\"{figures}}}`.",
        base.word()
    ))
}
