//! Which field, symbol or branch of one schema goes with which of another.
//!
//! The checker, the readers and the diff all look members up here. They differ only in which of
//! these questions they ask.

mod branches;
pub(crate) mod evidence;
mod fields;
mod kinship;
mod names;
pub(crate) mod renames;
mod symbols;

pub(crate) use branches::{pair_branches, promoted_branch, suitable_branches};
pub(crate) use fields::{
    FieldsByAlias, fields_by_name, matching_fields, pair_fields, source_field, unmatched_fields,
};
pub use kinship::FieldRename;
pub use names::AliasPolicy;
pub(crate) use names::Matching;
