//! Tree to model. Whatever Kubernetes would reject is reported on the way, and enters the model as unknown.

mod additions;
mod commands;
mod documents;
mod effect;
mod fields;
mod file;
mod harvest;
mod kinds;
mod loose;
mod manifest;
mod misplaced;
mod patches;
mod pod;
mod pools;
mod reader;
mod release;
mod relevance;
mod taints;
mod workload;

pub use commands::node_command;
pub use file::{FileKind, Usage, read_file, read_rendered};
pub use harvest::{Harvest, Opening, Release};
pub use kinds::{CustomRow, Kinds};
pub use loose::{placement_entries, placement_field};
pub use pools::{NativeInventory, apply_commands, is_variable_file, link, read_terraform};
pub use reader::Options;
