//! Where a walk over a proposal stands.

use super::converted::{Converted, Member};
use crate::limits;
use crate::schema::route::Via;
use crate::schema::{Field, Part, Schema, TypeId};
use crate::source::{JsonKind, LimitPassed, Node};
use crate::witness::specimen::{Leaf, Specimen};

#[derive(Clone, Copy)]
pub(super) struct Place<'a, 'w> {
    pub(super) schema: &'a Schema,
    pub(super) value: Converted<'a>,
    /// The place above, and its member that this is.
    above: Option<(&'w Place<'a, 'w>, Member<'a>)>,
    depth: usize,
}

impl<'a, 'w> Place<'a, 'w> {
    pub(super) fn root(schema: &'a Schema) -> Self {
        Self { schema, value: Converted::new(schema.root()), above: None, depth: 0 }
    }

    pub(super) fn enter(&'w self, member: Member<'a>) -> Result<Self, LimitPassed> {
        LimitPassed::check(
            self.depth,
            limits::TYPE_DEPTH,
            "types along one chain of nesting or references",
        )?;
        Ok(Self {
            schema: self.schema,
            value: member.value,
            above: Some((self, member)),
            depth: self.depth + 1,
        })
    }

    /// From here up, each place and the member of it that leads here.
    fn ascend(&self) -> impl Iterator<Item = (&'w Self, Member<'a>)> {
        std::iter::successors(self.above, |(outer, _)| outer.above)
    }

    /// Whether one of the places above has this type too.
    pub(super) fn is_inside_itself(&self) -> bool {
        self.value.ty.is_named()
            && self.ascend().any(|(outer, _)| outer.value.ty.id == self.value.ty.id)
    }

    /// Whether it is one branch of a union that Connect makes a struct.
    pub(super) fn is_branch(&self) -> bool {
        self.above.is_some_and(|(_, member)| matches!(member.via, Via::Branch(_)))
    }

    /// The field whose whole type this is.
    pub(super) fn field(&self) -> Option<Field<'a>> {
        self.above?.1.field
    }

    /// The innermost field around it.
    pub(super) fn site(&self) -> Option<Field<'a>> {
        self.ascend().find_map(|(_, member)| member.field)
    }

    pub(super) fn part(&self) -> Part {
        self.site().map_or(Part::Root, |field| Part::Field(field.id))
    }

    pub(super) fn holder(&self) -> String {
        self.site().map_or("the top-level value".into(), |field| format!("`{}`", field.name()))
    }

    /// The names of the members that lead here, from the top.
    pub(super) fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.ascend().map(|(_, member)| member.name.into()).collect();
        names.reverse();
        names
    }

    fn descents(&self) -> Vec<(TypeId, Via)> {
        let into = |(outer, member): (&Self, Member<'_>)| {
            [Some((outer.value.ty.id, member.via)), outer.value.descent()]
        };
        let mut descents: Vec<_> = self.ascend().flat_map(into).flatten().collect();
        descents.reverse();
        descents
    }

    /// A record with this value here.
    pub(super) fn specimen(&self, leaf: Leaf) -> Specimen {
        let descents = self.descents().into_iter().chain(self.value.descent()).collect();
        Specimen { writer: self.schema.clone(), descents, ty: self.value.ty.id, leaf }
    }

    /// A record with null here. `None` if the type has no null.
    pub(super) fn specimen_of_null(&self) -> Option<Specimen> {
        let (declared, null) = (self.value.declared, self.value.declared.null_position()?);
        let descents =
            self.descents().into_iter().chain([(declared.id, Via::Branch(null))]).collect();
        Some(Specimen {
            writer: self.schema.clone(),
            descents,
            ty: declared.child(null).id,
            leaf: Leaf::Least,
        })
    }
}

/// In the JSON of what a sink gets or stores, the value at the end of these names. A list or a map gives its first.
pub(super) fn find<'j>(root: Node<'j>, names: &[String]) -> Option<Node<'j>> {
    names.iter().try_fold(root, |outer, name| match outer.kind() {
        JsonKind::Array => outer.items().next(),
        _ => outer.get(name).or_else(|| outer.get("")),
    })
}
