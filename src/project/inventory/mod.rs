//! The inventories that pools make, whether declared or found.

pub mod amendments;
pub mod clusters;
pub mod declared;
pub mod gaps;
pub mod node_commands;
pub mod node_groups;
pub mod rendered;
pub mod repeated;

pub use clusters::{found, gaps, link};
pub use declared::{Declared, InventoryError, declare, declare_cluster};
pub use node_commands::apply_commands;
pub use rendered::{RenderedPools, is_chart_of_pools};
