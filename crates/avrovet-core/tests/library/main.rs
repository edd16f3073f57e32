//! The library, through its public API. Agreement with Java in bulk is `cargo xtask conformance`.

mod architecture;
mod check;
mod data;
mod diff;
mod fix;
mod framing;
mod history;
mod idl;
mod idl_fixes;
mod imports;
mod limits;
mod meaning;
mod messages;
mod properties;
mod public_api;
mod readers;
mod released;
mod safe_fixes;
mod sample;
mod scan;
mod support;
mod validate;
