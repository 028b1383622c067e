//! Text to one tree with spans, whatever the language.

mod builder;
pub mod hcl;
mod hcl_functions;
mod hcl_types;
pub mod json;
mod libyaml;
pub mod markdown;
pub mod placeholder;
pub mod plain_yaml;
pub mod program;
mod program_scope;
mod region;
pub mod scalar;
pub mod shell;
mod tree;
pub mod yaml;

pub use builder::{ItemSink, SyntaxError};
pub use region::Region;
pub use tree::{Entry, Kind, Map, Node};
