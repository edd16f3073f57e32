//! The command, run as its users run it.

#[cfg(unix)]
mod action;
mod audit;
mod config;
mod consumers;
mod data;
mod false_values;
mod faults;
mod files;
mod fix;
mod formats;
mod gaps;
mod generated;
mod git;
#[cfg(unix)]
mod git_setups;
mod glance;
mod idl;
mod init;
#[cfg(unix)]
mod install;
mod lsp;
mod manual;
mod moves;
mod noise;
mod plan;
mod project;
mod registry;
mod relatives;
mod stored;
mod versioned;
