//! Judging: each subject gets its history and its policy, and all that a run has met gets an ending.

mod consumers;
mod data;
mod given;
mod history;
mod ladder;
mod ledger;
mod log;
mod outcome;
mod relatives;
mod run;
mod snapshots;
mod stored;
mod tasks;
mod terms;
mod versioned;

pub use consumers::{FilesAtRevision, GivenConsumer};
pub use data::scan_of;
pub use outcome::Outcome;
pub use run::{Baselines, Request, Run, read_baseline};
pub use terms::{Job, Judge, Selection};
