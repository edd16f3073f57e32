//! A read-only client of Confluent's Schema Registry API.
//!
//! It reads a subject's versions and settings, and predicts what registering a proposal would do.
//! There is no way here to send a request that writes, and no credential reaches a message.
//!
//! ```no_run
//! use avrovet_core::{Policy, Source, Subject};
//! use avrovet_registry::{Access, CheckOptions, Proposal, Registry};
//!
//! let mut access = Access::default();
//! access.urls = Some("https://registry.example.com".into());
//!
//! let subject = Subject::new("orders-value", Source::new("order.avsc", r#""long""#));
//! let proposals = [Proposal::new(subject, Policy::default(), None)];
//! let reviews = Registry::new(&access)?.check(&proposals, &CheckOptions::default(), &|_| {})?;
//! println!("{:?}", reviews[0].registry_accepts());
//! # Ok::<(), avrovet_registry::Error>(())
//! ```
#![warn(missing_docs)]

mod access;
mod address;
mod audit;
mod check;
mod client;
mod confirm;
mod contract;
mod error;
mod export;
mod http;
mod ids;
mod oauth;
mod proxy;
mod released;
mod server;
mod settings;
mod stored;
pub mod variables;

pub use access::Access;
pub use audit::Audited;
pub use check::{CheckOptions, Proposal};
pub use client::Registry;
pub use error::{Error, Hint};
pub use export::Export;
