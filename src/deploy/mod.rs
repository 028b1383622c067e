//! What a tool's follower works with: the set-up of a run, and the releases and folders that a deployer names.

pub mod build_priority;
pub mod cluster_paths;
pub mod context;
pub mod error;
pub mod fixtures;
pub mod folder;
pub mod gaps;
pub mod inputs;
pub mod known_chart;
pub mod missing;
pub mod operator_pods;
pub mod post_renderers;
pub mod release;
pub mod repository;
pub mod run_options;
pub mod session;
pub mod setup;
pub mod source;
pub mod tool;
pub mod values_pods;

pub use context::{DeployContext, Expansion, ObjectReference, Referents};
pub use error::SetupError;
pub use release::{ChartName, Release};
pub use run_options::{LeavesOut, RunOptions};
pub use session::SessionCache;
pub use setup::Setup;
pub use source::{ChartUse, DeployEdge, DestinationRef, Source, SourceKind, UnrenderedRelease};
pub use tool::{Follower, Tool};
