//! Placement and eviction, as pure functions of the model.

mod admission;
mod binding;
pub mod capacity;
#[cfg(test)]
mod capacity_tests;
mod class_index;
mod classes;
mod cluster;
pub mod conflict_group;
pub mod conflicts;
mod daemon_shares;
mod eviction;
mod instances;
mod labels;
mod mutations;
pub mod near_miss;
pub mod overload;
mod peers;
mod pod_index;
mod pods;
mod port_index;
mod queues;
mod reach;
mod replicas;
mod spread;
#[cfg(test)]
mod testing;
mod verdict;
mod volumes;

pub use admission::{ClusterObjects, Pod};
pub use binding::Mismatch;
pub use classes::Class;
pub use cluster::{Cluster, Overload};
pub use conflict_group::{ConflictGroup, Shortfall};
pub use conflicts::Conflict;
pub use eviction::{Eviction, eviction};
pub use labels::Labels;
pub use pods::{PODS_PER_TASK, Pods};
pub use replicas::{LackOfCapacity, Limit, Shortage};
pub use verdict::{Obstacle, Verdict};
pub use volumes::{Mount, StorageIndex};
