//! Schema files: where they come from, what is in them, and how they are replaced.

mod imports;
mod pairing;
mod paths;
mod schema_file;
mod search;
mod source;
mod text;
mod tree;
mod version;
mod write;

pub(crate) use pairing::{Pair, find_moves, join_by_name, pair};
pub use paths::display_name;
pub(crate) use paths::{
    EXTENSIONS, FileNames, absolute, has_extension, is_idl_or_protocol, is_schema_path,
    portable_name, relative, repository_root,
};
pub(crate) use schema_file::{FileSchema, SchemaFile};
pub(crate) use search::{find, no_schema, walk};
pub(crate) use source::{Disk, File, Files, Unsaved, no_such_file};
pub(crate) use text::{Raw, STDIN, read, read_from};
pub(crate) use tree::{Tree, is_called};
pub(crate) use version::{FileVersion, VersionNumber};
pub use write::NewFile;
pub(crate) use write::{Rewrite, rewrite_all, write_text};
