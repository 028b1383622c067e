//! taintlint finds Kubernetes pods that will stay Pending, be evicted or land on the wrong nodes.
//!
//! The command line is the interface. This library offers only its entry point, [`run`].

mod analysis;
mod cli;
mod discover;
mod extract;
#[cfg(fuzzing)]
pub mod fuzzing;
mod model;
mod render;
mod report;
mod rules;
mod schedule;
mod source;
mod syntax;

pub use cli::{Status, run};
