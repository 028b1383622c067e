//! An object of a kind in the workload table, to its pods.

mod inheritance;
pub mod insertion_point;
mod missing_selector;
pub mod pods;
mod rollout;
pub mod sites;
