//! Kustomize overlays.

mod additions;
mod build;
mod kustomization;
mod merge_keys;
mod overlay;
mod remainder;
mod remote;
mod schema;
mod targets;
mod trace;

pub use additions::{KustomizeEdits, Variables};
pub use build::{build, find};
pub use kustomization::has_kustomization;
pub use overlay::Overlay;
pub use trace::trace_patches;
