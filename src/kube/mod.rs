//! Taints, tolerations, selectors, workloads and pools. Every value here is valid or marked as unknown.

pub mod agents;
#[cfg(test)]
pub mod builder;
pub mod charts;
mod command;
mod fit;
mod inventory;
pub mod keys;
pub mod known;
pub mod machine;
pub mod mutation;
pub mod names;
pub mod object;
pub mod operators;
mod other_nodes;
mod platform;
mod pool;
pub mod quantity;
pub mod queue;
pub mod resident;
mod satisfiable;
mod selector;
pub mod spellings;
mod taint;
mod volume;
mod workload;

pub use command::{NodeChange, NodeCommand, NodeTarget};
pub use fit::Fit;
pub use inventory::{Admission, ClusterSettings, Inventory};
pub use known::Known;
pub use object::{Object, Objects};
pub use other_nodes::OtherNodes;
pub use platform::{Platform, Provisioner};
pub use pool::{ClusterFamily, ClusterId, Label, OtherLabels, Pool, PoolFault, Setter};
pub use resident::Resident;
pub use satisfiable::satisfiable;
pub use selector::{NODE_NAME, NodeSelectorTerm, Operator, Requirement};
pub use taint::{Effect, Effects, Taint, Toleration, TolerationOperator};
pub use volume::{
    DiskSpec, PersistentVolume, PersistentVolumeClaim, PodVolume, Storage, StorageClass,
    VolumeBindingMode, VolumeSource, Written,
};
pub use workload::{
    Basis, Completeness, Field, HostPort, InsertionPoint, Namespace, NodeAgent, PeerSelector,
    Placement, PlacementRef, PodAffinityTerm, PodOs, PodSpans, Purpose, ResourceRequest,
    RuntimeClass, SurgeOnly, TopologySpreadConstraint, ValuePaths, Workload,
};
