//! Evaluates Terraform's expressions into the tree, as far as locals and variables allow. Nothing is executed.

mod blocks;
mod calls;
mod files;
mod functions;
mod heredocs;
pub mod module;
mod operators;
mod parser;
mod prepare;
mod references;
mod scope;
mod templates;
#[cfg(test)]
mod tests;
mod types;
mod values;

pub use blocks::Instances;
pub use files::{FileAccess, Outputs};
pub use module::{Export, Module, SharedBudget};
pub use parser::parse;
