//! What goes to which cluster: from the paths of a run to one `ClusterState` for each.

pub mod assemble;
pub mod by_path;
pub mod change;
pub mod changed_lines;
pub mod cluster_needs;
pub mod cluster_state;
pub mod declarations;
pub mod discover;
pub mod earlier;
pub mod editable;
pub mod error;
pub mod file_roles;
pub mod graph;
pub mod inventories;
pub mod inventory;
pub mod live;
pub mod load;
pub mod loaded;
pub mod missing_charts;
pub mod other_clusters;
pub mod pairing;
pub mod pool_renders;
pub mod progress;
pub mod read;
pub mod referenced_pods;
pub mod referents;
pub mod rendered_operators;
pub mod residents;
pub mod route;
#[cfg(test)]
mod tests;
pub mod trace;
pub mod untracked;

pub use change::{Change, ClusterChange, PoolPair};
pub use changed_lines::ChangedFile;
pub use cluster_state::{ClusterState, Delivery, Destination};
pub use earlier::{Earlier, EarlierState};
pub use editable::{at_deployer_of_download, at_editable_place};
pub use error::LoadError;
pub use file_roles::FileRole;
pub use graph::Render;
pub use inventories::inventories;
pub use loaded::Project;
pub use route::{ClusterKey, Evidence};
pub use trace::SourceMap;
