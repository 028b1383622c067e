//! `.taintlint.yaml`, and which rules are on.

mod load;
pub mod policies;
mod render_patterns;
mod selection;
mod settings;
mod texts;
mod validate;

pub use load::{CONFIG_NAMES, Config, ConfigError};
pub use policies::{Demand, Policy, PolicyConfig, PoolSet};
pub use selection::{RuleChoice, Selection};
pub use settings::{ClusterConfig, FailOn, IgnoreConfig, RenderConfig, Settings};
pub use validate::Fault;
