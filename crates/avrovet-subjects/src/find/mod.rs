//! Finding: which files of a source are schemas, what is in them, and which types each one sees.

mod catalog;
mod former;
mod member;
mod reader;
mod schema_file;
mod scope;
mod snapshot;
mod types;

pub(crate) use catalog::{Catalog, FEW_FILES};
pub use member::Member;
pub(crate) use reader::{Reader, Substitutes};
pub use schema_file::SchemaFile;
pub(crate) use schema_file::{Family, Standing};
pub use scope::{Area, Role, Scope, Search};
pub use snapshot::Snapshot;
pub(crate) use snapshot::only_one;
pub(crate) use types::Types;
