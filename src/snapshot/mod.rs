//! A running cluster as an inventory: `--live`, and the comparison of `--check`.

mod autoscaler;
mod cluster;
pub mod drift;
mod entry_points;
mod grouping;
mod kubectl;
mod residents;
mod resources;

pub use cluster::Snapshot;
pub use entry_points::entry_points;
pub use grouping::group_nodes;
pub use kubectl::{Kubectl, KubectlError};
