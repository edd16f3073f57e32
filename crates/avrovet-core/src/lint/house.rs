//! Conventions that a team may ask for.

use crate::finding::words::vocabulary;
use crate::finding::{Rule, advice, rules};
use crate::schema::{Fault, Part, Schema, Type};
use crate::source::Span;

vocabulary! {
    /// How the words of a name are joined.
    NameStyle, "naming style" {
        /// `OrderLine`.
        Pascal = "PascalCase",
        /// `orderLine`.
        Camel = "camelCase",
        /// `order_line`.
        Snake = "snake_case",
        /// `ORDER_LINE`.
        UpperSnake = "UPPER_SNAKE_CASE",
    }
}

impl NameStyle {
    /// A letter of a script without capitals fits every style.
    fn fits(self, name: &str) -> bool {
        let has_single_underscores = || !name.split('_').any(str::is_empty);
        match self {
            Self::Pascal => !name.contains('_') && !name.starts_with(char::is_lowercase),
            Self::Camel => !name.contains('_') && !name.starts_with(char::is_uppercase),
            Self::Snake => has_single_underscores() && !name.contains(char::is_uppercase),
            Self::UpperSnake => has_single_underscores() && !name.contains(char::is_lowercase),
        }
    }
}

/// The house rules that are on.
#[derive(Default, PartialEq)]
pub(crate) struct HouseRules {
    pub(crate) wants_docs: bool,
    pub(crate) wants_namespace: bool,
    pub(crate) types: Option<NameStyle>,
    pub(crate) fields: Option<NameStyle>,
    pub(crate) symbols: Option<NameStyle>,
}

impl HouseRules {
    pub(crate) fn faults(&self, schema: &Schema) -> Vec<Fault> {
        let mut faults = Vec::new();
        if *self == Self::default() {
            return faults;
        }
        for ty in schema.types().filter(|ty| ty.is_named()) {
            self.check_type(ty, &mut faults);
            for field in ty.fields() {
                let named = Named {
                    noun: "field",
                    name: field.name(),
                    span: field.span(),
                    part: Part::Field(field.id),
                };
                if self.wants_docs {
                    faults.extend(named.missing_doc(field.doc().as_deref()));
                }
                faults.extend(named.off_style(&rules::FIELD_NAME_STYLE, self.fields));
            }
        }
        faults
    }

    fn check_type(&self, ty: Type<'_>, faults: &mut Vec<Fault>) {
        let part = Part::Type(ty.id);
        let named = Named { noun: ty.kind().word(), name: ty.short_name(), span: ty.span(), part };
        if self.wants_docs {
            faults.extend(named.missing_doc(ty.doc().as_deref()));
        }
        if self.wants_namespace && ty.namespace().is_empty() {
            faults.push(named.fault(
                &rules::MISSING_NAMESPACE,
                "has no namespace",
                "Give it one before it is released: moving it later changes its full name.",
            ));
        }
        faults.extend(named.off_style(&rules::TYPE_NAME_STYLE, self.types));
        for node in ty.node().get("symbols").into_iter().flat_map(|symbols| symbols.items()) {
            let Some(name) = node.as_str() else { continue };
            let symbol = Named { noun: "symbol", name: &name, span: ty.span_of(node), part };
            faults.extend(symbol.off_style(&rules::SYMBOL_NAME_STYLE, self.symbols));
        }
    }
}

/// A type, a field or a symbol.
struct Named<'a> {
    noun: &'a str,
    name: &'a str,
    span: Span,
    part: Part,
}

impl Named<'_> {
    fn missing_doc(&self, doc: Option<&str>) -> Option<Fault> {
        let action = "Say what it means, for the teams that consume it.";
        doc.is_none_or(|doc| doc.trim().is_empty())
            .then(|| self.fault(&rules::MISSING_DOC, "has no doc", action))
    }

    fn off_style(&self, rule: &'static Rule, style: Option<NameStyle>) -> Option<Fault> {
        let style = style.filter(|style| !style.fits(self.name))?;
        let action = "Rename it before it is released: a later rename can break consumers.";
        Some(self.fault(rule, &format!("is not in {style}"), action))
    }

    fn fault(&self, rule: &'static Rule, lack: &str, action: &str) -> Fault {
        let message =
            format!("the {} `{}` {lack}, against your team's rules", self.noun, self.name);
        Fault::new(rule, self.span.clone(), self.part, advice(message, action))
    }
}
