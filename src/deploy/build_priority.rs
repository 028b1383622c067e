//! Whether an overlay is worth building, and how soon.

use crate::facts::ReadOptions;
use crate::facts::prefilter::{
    has_object_that_matters, may_add_placement, may_hold_pools_or_name_folders,
};
use crate::files::Workspace;
use crate::render::Renderer;

#[derive(PartialEq, Eq)]
pub enum BuildPriority {
    /// It may hold pools, which belong to its own path, or name folders to deploy.
    First,
    /// It is built by its path only if nothing deploys it.
    AfterDeployers,
    /// It cannot hold a workload, a pool or a deployer, so its files are read one by one.
    Never,
}

impl BuildPriority {
    pub fn of(overlay: &dyn Renderer, options: &ReadOptions, workspace: &Workspace) -> Self {
        let Ok(inputs) = overlay.inputs(workspace) else {
            return Self::First;
        };
        let resources = overlay.resources();
        // The patches and variables of a deployer are among the settings.
        let mut can_matter = inputs
            .settings
            .iter()
            .chain([&inputs.variables])
            .any(|text| may_add_placement(text, options));
        for path in &inputs.files {
            let Ok(file) = workspace.read(path) else {
                return Self::First;
            };
            let is_resource = resources.contains(&path.as_path());
            let matters = if is_resource {
                has_object_that_matters(&file, options)
            } else {
                may_add_placement(&file.text, options)
            };
            if matters && may_hold_pools_or_name_folders(&file.text, options) {
                return Self::First;
            }
            can_matter |= matters;
        }
        if can_matter {
            Self::AfterDeployers
        } else {
            Self::Never
        }
    }
}
