//! The settings in `avrovet.toml`, and which such file governs which schema.

mod config;
mod consumers;
mod entries;
mod file;
#[cfg(test)]
mod json_schema;
mod naming;
mod nearest;
mod numbered;
mod patterns;
mod version;
mod versions;

pub(crate) use config::Config;
pub use config::PolicyOverrides;
pub use nearest::{ConfigFile, SETTINGS_FILE, Settings};
pub(crate) use numbered::Numbered;
pub(crate) use version::{FileVersion, VersionNumber};
