//! The consumer's question: what does a library's reader really do with this writer's data?
//!
//! A [`Reader`] states one library's choices. [`resolve`] turns them into one [`Resolution`] for each
//! pair of types, and both the hazards and the decoder's plan are made from that.

mod hazards;
mod java;
mod reader;
mod resolution;

pub(crate) use hazards::{Effect, Hazard, Hazards, hazards};
pub(crate) use java::Java;
pub(crate) use reader::{Clash, DefaultUse, Failure, Landing, Reader};
pub(crate) use resolution::{Resolution, resolve};
