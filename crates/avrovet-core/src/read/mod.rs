//! The consumer's question: what does Java's reader really do with this writer's data?

mod aliases;
mod hazards;
mod resolver;

pub(crate) use aliases::Clash;
pub(crate) use hazards::{Effect, Failure, Hazard, Hazards, hazards, hazards_by_both_aliases};
pub(crate) use resolver::Resolver;
