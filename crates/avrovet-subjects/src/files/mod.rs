//! What a source gives: files, each with its content or the reason why it has none.

mod hiding;
mod paths;
mod source;
mod text;
mod texts;

pub(crate) use hiding::Hiding;
pub(crate) use paths::has_extension;
pub use paths::{display_name, is_idl_or_protocol, is_schema_path};
pub use source::{File, Files, Kind};
pub use text::Raw;
pub use texts::Texts;

use rayon::prelude::*;

use crate::error::Result;

/// On all cores. Results, and the first error, are those of a run in order.
pub(crate) fn in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync + Send,
) -> Result<Vec<R>> {
    items.par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}
