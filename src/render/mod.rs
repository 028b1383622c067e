//! Helm and Kustomize behind one trait, and the way from their output back to the source line.

mod background;
mod cache;
mod capabilities;
mod failure;
pub mod helm;
pub mod images;
mod key;
mod location;
mod process;
mod redact;
pub mod renderer;
mod runner;
mod stage;

pub use background::{Background, Wait};
pub use failure::Failure;
pub use key::RenderKey;
pub use kustomize::has_kustomization;
pub use process::DEFAULT_TIMEOUT_SECONDS;
pub use renderer::{Renderer, SourceQuery};
pub use runner::{Rendered, Runner};

crate::base::registry::registry! {
    /// Each finds the folders that one program builds. Charts are not here, since a release says how to render one.
    pub OVERLAY_FINDERS: [renderer::OverlayFinder] = find of {
        kustomize,
    }
}
