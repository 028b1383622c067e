//! From a tree to facts. Whatever Kubernetes would reject is reported on the way, and enters the model as unknown.
//!
//! Each reader is a free function that takes a [`Reader`] and a value. This layer knows the tools only as [`Input`]s.

pub mod additions;
pub mod api_version;
pub mod commands;
pub mod definitions;
pub mod documents;
pub mod effect;
pub mod fact;
pub mod fields;
pub mod file;
pub mod gaps;
pub mod kinds;
pub mod kubectl;
pub mod lists;
pub mod manifest;
pub mod markdown;
pub mod misplaced;
pub mod mutations;
pub mod options;
pub mod parse_error;
pub mod patches;
pub mod placements;
pub mod pod;
pub mod pools;
pub mod prefilter;
pub mod read_cache;
pub mod reader;
pub mod readers;
pub mod snake_case;
pub mod storage;
pub mod subject;
pub mod taints;
pub mod terraform_block;
pub mod text_scan;
pub mod usage;
pub mod workload;

pub use fact::{CustomPlacement, Deployer, Fact, FactKind, Facts, FileRemark, MissingPools};
pub use file::{node_command, read_file, read_rendered};
pub use kinds::{CustomRow, Kinds};
pub use lists::ListKind;
pub use placements::checks::check_placements;
pub use placements::pods::{Layers, assumed_pods};
pub use placements::shapes::{placement_entries, placement_field};
pub use read_cache::ReadCache;
pub use reader::{
    ChartReader, CommandReader, FileReader, FlagsReader, Holds, Input, Mode, ModuleReader,
    ObjectReader, ReadOptions, Reader, Readers, ResourceReader, ShapeReader, TextReader,
};
pub use terraform_block::{Declares, TerraformBlock};
pub use usage::{TargetNamespace, Usage};
