//! A record as a sink connector gets it.

use super::converted::{ConnectType, Converted, Member};
use crate::data::program::{Conversion, JsonOptions};
use crate::schema::route::Via;
use crate::schema::{Field, Kind, Schema};
use crate::source::{JsonKind, Node, quote};
use crate::value::JsonStyle;
use crate::witness::NoWitness;
use crate::witness::specimen::Written;

pub(super) enum Received {
    Null,
    /// Its type, its JSON, and the JSON of its bare value.
    Leaf(ConnectType, String, String),
    List(Vec<Self>),
    Map(Vec<(String, Self)>),
    Struct(Vec<(String, Self)>),
}

impl Received {
    pub(super) fn new(written: &Written<'_>, schema: &Schema) -> Result<Self, NoWitness> {
        let bare = JsonOptions::from(JsonStyle::Avro);
        let readable = written.json(JsonOptions { logical: Conversion::Readable, ..bare })?;
        let bare = written.json(bare)?;
        Ok(Self::of(Converted::new(schema.root()), None, [bare.root(), readable.root()]))
    }

    /// `nodes` are the value in Avro's JSON, without and with its logical types.
    fn of(value: Converted<'_>, field: Option<Field<'_>>, mut nodes: [Node<'_>; 2]) -> Self {
        if nodes[0].is(JsonKind::Null) {
            let default = value.default_for_null(field).map(Node::compact);
            return default.map_or(Self::Null, |default| Self::default(value, default));
        }
        if value.descent().is_some() {
            nodes = branch(nodes);
        }
        let [bare, readable] = nodes;
        let members = value.members();
        match (value.kind(), value.ty.kind()) {
            (ConnectType::List, _) => Self::List(
                bare.items()
                    .zip(readable.items())
                    .map(|item| Self::of(members[0].value, None, item.into()))
                    .collect(),
            ),
            (ConnectType::Map, _) => {
                let entries = bare.members().zip(readable.entries());
                Self::Map(
                    entries
                        .map(|((key, bare), (_, readable))| {
                            (key.into(), Self::of(members[0].value, None, [bare, readable]))
                        })
                        .collect(),
                )
            }
            (_, Kind::Record) => {
                let values = bare
                    .entries()
                    .zip(readable.entries())
                    .map(|((_, bare), (_, readable))| [bare, readable]);
                let member = |(member, nodes): (&Member<'_>, _)| {
                    (member.name.into(), Self::of(member.value, member.field, nodes))
                };
                Self::Struct(members.iter().zip(values).map(member).collect())
            }
            (_, Kind::Union) => {
                let is_taken = |via| matches!(via, Via::Branch(at) if bare.get(value.ty.child(at).full_name()).is_some());
                let member = |member: &Member<'_>| {
                    let inner = if is_taken(member.via) {
                        Self::of(member.value, None, branch(nodes))
                    } else {
                        Self::Null
                    };
                    (member.name.into(), inner)
                };
                Self::Struct(members.iter().map(member).collect())
            }
            (
                kind @ (ConnectType::Decimal(_)
                | ConnectType::Date
                | ConnectType::Time
                | ConnectType::Timestamp),
                _,
            ) => Self::Leaf(kind, readable.raw().into(), bare.raw().into()),
            (kind, _) => Self::Leaf(kind, bare.raw().into(), bare.raw().into()),
        }
    }

    /// That of a union is a value of its first branch.
    fn default(value: Converted<'_>, json: String) -> Self {
        match value.members().first().filter(|_| value.ty.is(Kind::Union)) {
            Some(first) => {
                Self::Struct(vec![(first.name.into(), Self::default(first.value, json))])
            }
            None => Self::Leaf(value.kind(), json.clone(), json),
        }
    }

    pub(super) fn json(&self) -> String {
        match self {
            Self::Null => "null".into(),
            Self::Leaf(_, json, _) => json.clone(),
            Self::List(items) => {
                format!("[{}]", items.iter().map(Self::json).collect::<Vec<_>>().join(","))
            }
            Self::Map(members) | Self::Struct(members) => {
                object(members.iter().map(|(name, value)| (name.as_str(), value.json())))
            }
        }
    }
}

/// From names and the JSON of their values.
pub(super) fn object<'a>(members: impl Iterator<Item = (&'a str, String)>) -> String {
    format!(
        "{{{}}}",
        members.map(|(name, json)| format!("{}:{json}", quote(name))).collect::<Vec<_>>().join(",")
    )
}

/// Avro's JSON wraps the value of a union in an object.
fn branch(nodes: [Node<'_>; 2]) -> [Node<'_>; 2] {
    nodes.map(|node| node.entries().next().map_or(node, |(_, inner)| inner))
}
