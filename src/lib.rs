//! taintlint finds Kubernetes pods that will stay Pending, be evicted or land on the wrong nodes.
//!
//! The command line is the interface. This library offers only its entry point, [`run`].

mod base;
mod cli;
mod config;
mod deploy;
mod facts;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
mod init;
mod kube;
mod lint;
mod lsp;
mod project;
mod query;
mod render;
mod report;
mod rules;
mod scheduler;
mod snapshot;
mod syntax;
mod tools;

pub use crate::cli::{Status, run};
