//! Bytes to JSON, and back.

pub(crate) mod decode;
pub(crate) mod encode;
pub(crate) mod harm;
mod lines;
pub(crate) mod schema;
