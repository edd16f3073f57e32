//! The library, through its public API. Agreement with Java in bulk is `cargo xtask conformance`.

mod architecture;
mod check;
mod data;
mod diff;
mod fix;
mod history;
mod limits;
mod meaning;
mod properties;
mod public_api;
mod released;
mod safe_fixes;
mod support;
mod validate;
