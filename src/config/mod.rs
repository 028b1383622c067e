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
#[cfg(test)]
pub use settings::Settings;
pub use settings::{ClusterConfig, FailOn, IgnoreConfig, RenderConfig};
pub use validate::Fault;
