//! What every sink connector meets: Connect's converter, and its `Struct`.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::converted::{ConnectType, Converted, Member};
use super::place::{Place, find};
use super::received::Received;
use crate::consumers::{Harm, Proof};
use crate::finding::{Advice, Direction, Reader, Rule, Severity, advice, rules};
use crate::schema::{Field, Kind, Logical, Schema, TypeId};
use crate::source::LimitPassed;
use crate::witness::specimen::{Leaf, Specimen, parsed};

#[derive(Clone, Copy)]
pub(super) struct Converter {
    pub(super) reader: Reader,
    /// A table says more exactly what another shape or type does.
    pub(super) has_table: bool,
}

/// The same place in the newest version.
type Before<'a> = Option<(Converted<'a>, Option<Field<'a>>)>;

struct Walk {
    converter: Converter,
    direction: Option<Direction>,
    seen: HashSet<(Option<TypeId>, TypeId)>,
    harms: Vec<Harm>,
    /// Whether the converter refuses the schema as a whole.
    is_refused: bool,
}

impl Converter {
    pub(super) fn harms(
        self,
        newest: Option<&Schema>,
        proposal: &Schema,
    ) -> Result<Vec<Harm>, LimitPassed> {
        let Walk { mut harms, is_refused, .. } = self.walk(newest, proposal)?;
        // No record gets far enough to show the others.
        for harm in
            harms.iter_mut().filter(|harm| is_refused && harm.rule != &rules::CONVERTER_REFUSES)
        {
            harm.proof = None;
        }
        Ok(harms)
    }

    fn walk(self, newest: Option<&Schema>, proposal: &Schema) -> Result<Walk, LimitPassed> {
        let direction = newest.map(|_| Direction::Forward);
        let mut walk = Walk {
            converter: self,
            direction,
            seen: HashSet::default(),
            harms: Vec::new(),
            is_refused: false,
        };
        // A null at the top is a tombstone.
        if !proposal.root().is(Kind::Null) {
            walk.visit(
                &Place::root(proposal),
                newest.map(|newest| (Converted::new(newest.root()), None)),
            )?;
        }
        Ok(walk)
    }

    /// Whether it takes any record of this schema.
    pub(super) fn takes(self, schema: &Schema) -> Result<bool, LimitPassed> {
        Ok(!self.walk(None, schema)?.is_refused)
    }
}

impl Walk {
    fn visit(&mut self, place: &Place<'_, '_>, before: Before<'_>) -> Result<(), LimitPassed> {
        let members = place.value.members();
        self.refusal(place, &members);
        self.unmatched_branch(place);
        self.null_default(place, before);
        self.dropped_logical_type(place, before.map(|(old, _)| old));
        let old = before.map(|(old, _)| old).filter(|old| self.keeps_shape(place, *old));
        if place.value.ty.is(Kind::Record)
            && !self.seen.insert((old.map(|old| old.ty.id), place.value.ty.id))
        {
            return Ok(());
        }
        let old_members: HashMap<&str, Member<'_>> =
            old.iter().flat_map(|old| old.members()).map(|member| (member.name, member)).collect();
        for member in members {
            let before = old_members.get(member.name).map(|old| (old.value, old.field));
            self.visit(&place.enter(member)?, before)?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        rule: &'static Rule,
        place: &Place<'_, '_>,
        facts: String,
        advice: Advice,
    ) -> &mut Harm {
        self.harms.push_mut(Harm::new(rule, self.direction, place.part(), facts, advice))
    }

    fn refusal(&mut self, place: &Place<'_, '_>, members: &[Member<'_>]) {
        let Some((facts, why, action)) = why_refused(place, members) else { return };
        self.is_refused = true;
        let message = format!("Connect's converter refuses the schema, so every sink stops: {why}");
        let (reader, specimen) = (self.converter.reader, Specimen::least(place.schema));
        let harm =
            self.add(&rules::CONVERTER_REFUSES, place, facts.into(), advice(message, action));
        harm.direction = None;
        harm.proof = Some(Arc::new(move || {
            specimen.write()?.witness(reader, None, &format!("every record fails: {why}"))
        }));
    }

    /// The converter finds a record's branch by comparing schemas, and no two defaults that are structs are equal.
    fn unmatched_branch(&mut self, place: &Place<'_, '_>) {
        // Inside itself, a record has the very same schema.
        let is_branch =
            place.value.ty.is(Kind::Record) && place.is_branch() && !place.is_inside_itself();
        let Some(field) = is_branch.then(|| place.value.field_with_struct_default()).flatten()
        else {
            return;
        };
        let (name, holder) = (place.value.ty.short_name().to_owned(), place.holder());
        let message = format!(
            "Connect's converter throws on every `{name}` in {holder}, so every sink stops: it finds no branch for a record in which `{}` has a record or a union as its default",
            field.name()
        );
        let action = format!("Make `{}` nullable, with the default `null`.", field.name());
        let (reader, specimen) = (self.converter.reader, place.specimen(Leaf::Least));
        let harm =
            self.add(&rules::CONVERTER_REFUSES, place, name.clone(), advice(message, action));
        harm.direction = None;
        harm.proof = Some(Arc::new(move || {
            let written = specimen.write()?;
            written.witness(
                reader,
                None,
                &format!("{} in {holder} fails: no branch matches a `{name}`", written.leaf()?),
            )
        }));
    }

    fn null_default(&mut self, place: &Place<'_, '_>, before: Before<'_>) {
        let Some(default) =
            place.value.default_for_null(place.field()).filter(|_| place.field().is_some())
        else {
            return;
        };
        if before
            .and_then(|(old, field)| old.default_for_null(field))
            .is_some_and(|old| old.equals(default))
        {
            return;
        }
        let message = format!(
            "where {} is null, sinks get its default, {}, with no error",
            place.holder(),
            default.excerpt()
        );
        let action = if place.value.ty.is(Kind::Union) {
            "Put `null` first in its union, and make that the default."
        } else {
            "Remove `connect.default`. The field's own default is enough for other consumers."
        };
        let proof = place.specimen_of_null().map(|specimen| self.proof(place, specimen));
        let harm = self.add(
            &rules::NULL_BECOMES_DEFAULT,
            place,
            default.compact(),
            advice(message, action),
        );
        harm.proof = proof;
        if harm.direction.is_none() {
            harm.severity = Severity::Medium;
        }
    }

    fn dropped_logical_type(&mut self, place: &Place<'_, '_>, old: Option<Converted<'_>>) {
        let ty = place.value.ty;
        let is_bare =
            matches!(place.value.kind(), ConnectType::Int | ConnectType::Long | ConnectType::Bytes);
        let Some(logical) = ty
            .logical()
            .filter(|logical| is_bare && old.is_none_or(|old| old.ty.logical() != Some(*logical)))
        else {
            return;
        };
        let had_meaning = old.is_some_and(|old| old.ty.logical().is_some());
        if had_meaning && self.converter.has_table {
            return;
        }
        let earlier = old
            .filter(|_| had_meaning)
            .map_or(String::new(), |old| format!(", where they got `{}`", old.ty));
        let message = format!(
            "Connect does not know `{logical}`, so sinks get a bare `{}` in {}{earlier}",
            ty.kind().word(),
            place.holder()
        );
        let action = match logical {
            Logical::Timestamp(_) | Logical::LocalTimestamp(_) => {
                "Use `timestamp-millis`, or convert the number in each sink."
            }
            Logical::Time(_) => "Use `time-millis`, or convert the number in each sink.",
            _ => {
                "Use a type that Connect knows, such as `string` or `decimal`, or convert the bytes in each sink."
            }
        };
        let proof = self.proof(place, place.specimen(Leaf::Notable));
        let harm =
            self.add(&rules::LOGICAL_TYPE_DROPPED, place, ty.signature(), advice(message, action));
        harm.proof = Some(proof);
        if had_meaning {
            harm.severity = Severity::High;
        }
    }

    /// Notes the harm if it does not.
    fn keeps_shape(&mut self, place: &Place<'_, '_>, old: Converted<'_>) -> bool {
        let new = place.value;
        let is_kept = old.ty.is(Kind::Union) == new.ty.is(Kind::Union);
        if !is_kept && !self.converter.has_table {
            const STRUCT: &str = "a struct with a member for each branch";
            let (gets, got) = if new.ty.is(Kind::Union) {
                (STRUCT, "a plain value")
            } else {
                ("a plain value", STRUCT)
            };
            let message = format!(
                "{} changes from `{}` to `{}`, so sinks get {gets}, where they got {got}",
                place.holder(),
                old.declared,
                new.declared
            );
            let action = format!(
                "Keep `{}`, and put the other values into a new field beside it.",
                old.declared
            );
            let facts = [old.declared, new.declared].map(|ty| ty.signature()).join(" ");
            let proof = self.proof(place, place.specimen(Leaf::Notable));
            self.add(&rules::UNION_RESHAPED, place, facts, advice(message, action)).proof =
                Some(proof);
        }
        is_kept
    }

    fn proof(&self, place: &Place<'_, '_>, specimen: Specimen) -> Proof {
        let (reader, names, holder) = (self.converter.reader, place.names(), place.holder());
        Arc::new(move || {
            let written = specimen.write()?;
            let received = Received::new(&written, &specimen.writer)?.json();
            let json = parsed(received.clone())?;
            let arrives = find(json.root(), &names).unwrap_or(json.root()).excerpt();
            written.witness(
                reader,
                Some(received),
                &format!("{} in {holder} arrives as {arrives}", written.leaf()?),
            )
        })
    }
}

/// The facts, the reason and the action.
fn why_refused(
    place: &Place<'_, '_>,
    members: &[Member<'_>],
) -> Option<(&'static str, String, &'static str)> {
    let (value, holder) = (place.value, place.holder());
    let mut names = HashSet::default();
    let twice = value
        .ty
        .is(Kind::Union)
        .then(|| members.iter().find(|member| !names.insert(member.name)))
        .flatten();
    let is_logical = value.by_logical_type().is_some();
    let default = place
        .field()
        .and_then(Field::default)
        .filter(|_| value.descent().is_none())
        .or(value.property("connect.default"));
    Some(if value.ty.is(Kind::Null) {
        (
            "null",
            format!("{holder} has the type `null` outside a union"),
            "Give it a union, such as `null` and `string`.",
        )
    } else if let Some(Member { name, .. }) = twice {
        (
            "union",
            format!("two branches of {holder} are both called `{name}`"),
            "Give them different short names, or set `enhanced.avro.schema.support` on every sink.",
        )
    } else if is_logical && value.property("connect.name").is_some() && value.by_name().is_none() {
        (
            "name",
            format!("the `connect.name` of {holder} is not that of its logical type"),
            "Remove one of the two.",
        )
    } else if is_logical
        && value.property("connect.version").is_some_and(|version| version.as_i64() != Some(1))
    {
        (
            "version",
            format!("{holder} has a logical type, whose `connect.version` can only be 1"),
            "Remove `connect.version`.",
        )
    } else if matches!(value.kind(), ConnectType::Decimal(_))
        && default.and_then(|default| default.as_str()).is_some_and(|bytes| bytes.is_empty())
    {
        (
            "default",
            format!("the default of the decimal {holder} has no bytes"),
            "Write zero as `\"\\u0000\"`.",
        )
    } else {
        return None;
    })
}
