//! One step as JSON: the goal, with each part that changes in the form of its stage.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::pairs::Pairs;
use super::stage::{End, Fallback, Form, Holder, Part};
use super::type_routes::{name_of, symbols_of};
use crate::schema::{Kind, Logical, Type, name};
use crate::source::{JsonKind, Node, quote};

/// Values in one placeholder. A type that needs more gets none, as does one that holds itself.
const PLACEHOLDER_VALUES: usize = 500;
const NIL_UUID: &str = "00000000-0000-0000-0000-000000000000";

pub(super) struct Drawing<'d, 'a> {
    pairs: &'d Pairs<'a>,
    forms: HashMap<Part, &'d Form<'a>>,
    /// Whether the fields that have no form are left out, so that one change can be tried alone.
    is_sketch: bool,
    defined: HashSet<String>,
}

impl<'d, 'a> Drawing<'d, 'a> {
    pub(super) fn whole(pairs: &'d Pairs<'a>, forms: HashMap<Part, &'d Form<'a>>) -> String {
        Self { pairs, forms, is_sketch: false, defined: HashSet::default() }.top()
    }

    /// The least schema that has this part.
    pub(super) fn sketch(pairs: &'d Pairs<'a>, part: Part, form: &'d Form<'a>) -> String {
        let forms = HashMap::from_iter([(part, form)]);
        let mut drawing = Self { pairs, forms, is_sketch: true, defined: HashSet::default() };
        match part {
            Part::Top => drawing.top(),
            Part::Name(pair) | Part::Symbols(pair) | Part::Slot(pair, _) => {
                let ty = pairs.all[pair].goal;
                let json = drawing.ty(ty, End::Goal);
                if ty.id == pairs.goal.root().id {
                    return json;
                }
                // Some readers treat the top of a schema in their own way.
                format!(
                    r#"{{"type":"record","name":"Sketch_","fields":[{{"name":"part","type":{json}}}]}}"#
                )
            }
        }
    }

    fn top(&mut self) -> String {
        match self.forms.get(&Part::Top) {
            Some(Form::Top(End::Old)) => self.ty(self.pairs.old.root(), End::Old),
            _ => self.ty(self.pairs.goal.root(), End::Goal),
        }
    }

    fn pair(&self, ty: Type<'a>, end: End) -> Option<usize> {
        if end == End::Old { self.pairs.of_old(ty) } else { self.pairs.of_goal(ty) }
    }

    fn form(&self, part: Option<Part>) -> Option<Form<'a>> {
        self.forms.get(&part?).map(|form| (*form).clone())
    }

    /// The goal's own type for one of a pair.
    fn model(&self, ty: Type<'a>, end: End) -> Type<'a> {
        self.pair(ty, end).map_or(ty, |pair| self.pairs.all[pair].goal)
    }

    fn symbols(&self, ty: Type<'a>, end: End) -> (Vec<String>, Option<String>) {
        let form = self.form(self.pair(ty, end).map(Part::Symbols));
        match form.unwrap_or_else(|| symbols_of(self.model(ty, end), None)) {
            Form::Symbols { symbols, default } => (symbols, default),
            _ => Default::default(),
        }
    }

    fn name(&self, ty: Type<'a>, end: End) -> (String, Vec<String>) {
        if end == End::GoalBesideOld && self.pairs.is_name_taken(ty) {
            return (format!("{}V2", ty.full_name()), Vec::new());
        }
        let form = self.form(self.pair(ty, end).map(Part::Name));
        match form.unwrap_or_else(|| name_of(self.model(ty, end), None)) {
            Form::Name { full_name, aliases } => (full_name, aliases),
            _ => Default::default(),
        }
    }

    fn holders(&self, record: Type<'a>, end: End) -> Vec<Holder<'a>> {
        let Some(pair) = self.pair(record, end) else {
            return record.fields().map(|field| Holder::of(field, end)).collect();
        };
        let mut holders = Vec::new();
        if self.is_sketch {
            for (part, form) in &self.forms {
                if let (Part::Slot(own, _), Form::Fields(fields)) = (part, form)
                    && *own == pair
                {
                    holders.clone_from(fields);
                }
            }
            return holders;
        }
        for (position, slot) in self.pairs.all[pair].slots.iter().enumerate() {
            match self.forms.get(&Part::Slot(pair, position)) {
                Some(Form::Fields(fields)) => holders.extend(fields.iter().cloned()),
                _ => holders.extend(slot.goal.map(|field| Holder::of(field, End::Goal))),
            }
        }
        holders
    }

    fn ty(&mut self, ty: Type<'a>, end: End) -> String {
        let mut members = vec![("type".into(), quote(ty.kind().word()))];
        match ty.kind() {
            Kind::Union => return array(ty.branches().map(|branch| self.ty(branch, end))),
            Kind::Record | Kind::Enum | Kind::Fixed => return self.named(ty, end),
            Kind::Array => members.push(("items".into(), self.ty(ty.item(), end))),
            Kind::Map => members.push(("values".into(), self.ty(ty.item(), end))),
            _ if !ty.has_properties() => return quote(ty.kind().word()),
            _ => {}
        }
        members.extend(ty.properties().into_iter().map(|(key, value)| (key, value.compact())));
        object(members)
    }

    fn named(&mut self, ty: Type<'a>, end: End) -> String {
        let (full_name, aliases) = self.name(ty, end);
        if !self.defined.insert(full_name.clone()) {
            return quote(&full_name);
        }
        let model = self.model(ty, end);
        let (namespace, short_name) = name::split(&full_name);
        let keyword = model.node().get_str("type").unwrap_or_default();
        let mut members: Members<'_> =
            vec![("type".into(), quote(&keyword)), ("name".into(), quote(short_name))];
        if !namespace.is_empty() || self.defined.len() > 1 {
            members.push(("namespace".into(), quote(namespace)));
        }
        members.extend(model.doc().map(|doc| ("doc".into(), quote(&doc))));
        // Without its dot, a name would take the type's namespace.
        let absolute = |alias: &String| {
            if alias.contains('.') || namespace.is_empty() {
                alias.clone()
            } else {
                format!(".{alias}")
            }
        };
        members.extend(aliases_member(&Vec::from_iter(aliases.iter().map(absolute))));
        match ty.kind() {
            Kind::Fixed => members.push(("size".into(), ty.size().to_string())),
            Kind::Enum => {
                let (symbols, default) = self.symbols(ty, end);
                members.push(("symbols".into(), array(symbols.iter().map(|symbol| quote(symbol)))));
                members.extend(default.map(|symbol| ("default".into(), quote(&symbol))));
            }
            _ => {
                let fields = array(self.holders(ty, end).iter().map(|holder| self.field(holder)));
                members.push(("fields".into(), fields));
            }
        }
        members.extend(model.properties().into_iter().map(|(key, value)| (key, value.compact())));
        object(members)
    }

    fn field(&mut self, holder: &Holder<'a>) -> String {
        let Holder { field, end, .. } = *holder;
        let mut room = PLACEHOLDER_VALUES;
        let (ty, default) = if holder.fallback == Fallback::Null {
            let values = field.ty().alternatives().filter(|branch| !branch.is(Kind::Null));
            let values: Vec<String> = values.map(|branch| self.ty(branch, end)).collect();
            (array([quote("null")].into_iter().chain(values)), Some("null".into()))
        } else if let Some((first, placeholder)) = self.placeholder_branch(holder) {
            let others = field.ty().branches().filter(|branch| branch.id != first.id);
            (
                array([first].into_iter().chain(others).map(|branch| self.ty(branch, end))),
                Some(placeholder),
            )
        } else if holder.fallback == Fallback::Placeholder || field.has_default() {
            (self.ty(field.ty(), end), self.value(field.ty(), end, field.default(), &mut room))
        } else {
            (self.ty(field.ty(), end), None)
        };
        let mut members: Members<'_> =
            vec![("name".into(), quote(&holder.name)), ("type".into(), ty)];
        members.extend(default.map(|default| ("default".into(), default)));
        members.extend(aliases_member(&holder.aliases));
        let is_set = |key: &str| matches!(key, "name" | "type" | "default" | "aliases");
        let others = field.node().member_map().into_iter().filter(|(key, _)| !is_set(key));
        members.extend(others.map(|(key, value)| (key, value.compact())));
        object(members)
    }

    /// A union's placeholder is of the first branch that has one, and that branch must come first.
    fn placeholder_branch(&self, holder: &Holder<'a>) -> Option<(Type<'a>, String)> {
        if holder.fallback != Fallback::Placeholder || holder.field.has_default() {
            return None;
        }
        holder.field.ty().branches().find_map(|branch| {
            let mut room = PLACEHOLDER_VALUES;
            Some((branch, self.value(branch, holder.end, None, &mut room)?))
        })
    }

    /// `given`, made to fit the type as it is in this step, or else the type's smallest value.
    fn value(
        &self,
        ty: Type<'a>,
        end: End,
        given: Option<Node<'_>>,
        room: &mut usize,
    ) -> Option<String> {
        if given.is_none() {
            *room = room.checked_sub(1)?;
        }
        let is = |kind| given.is_none_or(|given| given.is(kind));
        Some(match (ty.kind(), given) {
            (Kind::Union, _) => self.value(ty.branches().next()?, end, given, room)?,
            (Kind::Record, _) if is(JsonKind::Object) => {
                let mut members = Members::new();
                for holder in self.holders(ty, end) {
                    let own = given.and_then(|given| given.get(&holder.name));
                    // A field that is being replaced has another type than the value was written for.
                    let own = own.filter(|_| holder.end == end || self.keeps_its_type(&holder));
                    // A placeholder is spelled out, so that none can be defined by itself.
                    let is_filled_in =
                        holder.fallback == Fallback::Null || holder.field.has_default();
                    if own.is_some() || !is_filled_in {
                        let value = self.value(holder.field.ty(), holder.end, own, room)?;
                        members.push((holder.name.into(), value));
                    }
                }
                object(members)
            }
            (Kind::Enum, _) if is(JsonKind::String) => {
                let (symbols, default) = self.symbols(ty, end);
                let own = given
                    .and_then(Node::as_str)
                    .map(String::from)
                    .filter(|own| symbols.contains(own));
                quote(&own.or(default).or(symbols.first().cloned())?)
            }
            (Kind::Array, Some(given)) if is(JsonKind::Array) => {
                let items = given.items().map(|item| self.value(ty.item(), end, Some(item), room));
                array(items.collect::<Option<Vec<_>>>()?)
            }
            (Kind::Map, Some(given)) if is(JsonKind::Object) => {
                let entry =
                    |(key, value)| Some((key, self.value(ty.item(), end, Some(value), room)?));
                object(given.members().map(entry).collect::<Option<_>>()?)
            }
            (_, Some(given)) => given.compact(),
            (_, None) => smallest_scalar(ty)?,
        })
    }

    /// Whether the other end has the field under its name and with its type.
    fn keeps_its_type(&self, holder: &Holder<'a>) -> bool {
        let Some(pair) = self.pair(holder.field.record(), holder.end) else { return true };
        let pair = &self.pairs.all[pair];
        let both = pair.old.field(&holder.name).zip(pair.goal.field(&holder.name));
        both.is_some_and(|(old, goal)| self.pairs.is_same_type(old.ty(), goal.ty()))
    }
}

fn smallest_scalar(ty: Type<'_>) -> Option<String> {
    let zeros = |count: usize| {
        (count <= PLACEHOLDER_VALUES).then(|| format!("\"{}\"", "\\u0000".repeat(count)))
    };
    Some(match (ty.kind(), ty.logical()) {
        (Kind::Fixed, _) => zeros(ty.size())?,
        (Kind::Bytes, Some(Logical::Decimal { .. })) => zeros(1)?,
        (Kind::String, Some(Logical::Uuid)) => quote(NIL_UUID),
        (Kind::String | Kind::Bytes, _) => quote(""),
        (Kind::Null, _) => "null".into(),
        (Kind::Boolean, _) => "false".into(),
        (Kind::Int | Kind::Long, _) => "0".into(),
        (Kind::Float | Kind::Double, _) => "0.0".into(),
        (Kind::Array, _) => "[]".into(),
        (Kind::Map, _) => "{}".into(),
        (Kind::Record | Kind::Enum | Kind::Union | Kind::Broken, _) => return None,
    })
}

type Members<'k> = Vec<(Cow<'k, str>, String)>;

fn aliases_member<'k>(aliases: &[String]) -> Option<(Cow<'k, str>, String)> {
    (!aliases.is_empty())
        .then(|| ("aliases".into(), array(aliases.iter().map(|alias| quote(alias)))))
}

fn array(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}

fn object(members: Members<'_>) -> String {
    let members = members.iter().map(|(key, value)| format!("{}:{value}", quote(key)));
    format!("{{{}}}", Vec::from_iter(members).join(","))
}
