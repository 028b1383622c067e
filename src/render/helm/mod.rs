//! Helm charts.

pub mod archive;
mod assignment;
pub mod chart;
mod chart_message;
mod conditions;
mod dependencies;
pub mod fetch;
mod job;
mod mapping;
mod markers;
mod post_render;
mod reach;
mod sites;
mod template_line;
mod template_scan;
mod templates;
pub mod unknown_values;
mod values;
mod values_trace;

pub use assignment::{Assignment, Typing};
pub use chart::is_library_chart;
pub use fetch::{RemoteChart, shown_name};
pub use job::{HelmJob, UNNAMED_RELEASE};
pub use mapping::{Mapper, is_checked_against_map};
pub use post_render::PostRenderers;
pub use reach::{PlacementValue, ValueProbe};
pub use sites::setting_of;
pub use templates::PodTemplate;
pub use unknown_values::unknown_value_in_condition;
pub use values::merge;
