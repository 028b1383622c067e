//! The inventories of a request, read with as little of the project as they need.

use std::path::PathBuf;
use std::sync::Arc;

use super::declarations::Declarations;
use super::error::LoadError;
use super::inventory::{Declared, clusters, declare};
use super::loaded::Project;
use super::route::Router;
use crate::base::Gap;
use crate::deploy::{RunOptions, Setup};
use crate::facts::Kinds;
use crate::files::remotes::Remotes;
use crate::files::{FileKind, Workspace};
use crate::kube::Inventory;
use crate::tools;

/// The inventories that the request names, or else those that a lint of the working folder would use.
pub fn inventories(
    request: &RunOptions,
    workspace: &Arc<Workspace>,
) -> Result<(Vec<Inventory>, Vec<Gap>), LoadError> {
    let all = if request.inventory.is_empty() {
        let setup = Setup::new(request, tools::read_options, workspace)?;
        let declarations = Declarations::load(&setup, &Router::new(&setup, workspace)?, workspace)?;
        declarations.declared.into_values().collect()
    } else {
        let options = tools::read_options(Kinds::default());
        workspace.set_remotes(Remotes {
            downloads: request.helm.downloads.clone(),
            ..Remotes::default()
        });
        let mut declared = declare(&request.inventory, workspace, &options)?;
        if request.whole {
            declared.make_whole();
        }
        vec![declared]
    };
    let has_variables = |path: &PathBuf| {
        let is_manifest = FileKind::of_name(path) == Some(FileKind::Data);
        is_manifest
            && workspace
                .cached(path)
                .is_some_and(|file| file.text.contains("${"))
    };
    let may_be_filled_in = |declared: &Declared| {
        request.inventory.is_empty() && declared.sources.iter().any(has_variables)
    };
    if all
        .iter()
        .any(|declared| declared.awaits_render() || may_be_filled_in(declared))
    {
        let project = Project::load(request, workspace.clone())?;
        let clusters = project
            .destinations
            .into_iter()
            .flat_map(|destination| destination.clusters);
        let inventories = clusters.map(|state| state.inventory);
        return Ok((
            inventories
                .filter(|inventory| inventory.is_declared)
                .collect(),
            about_pools(project.gaps),
        ));
    }
    let (mut inventories, mut skipped) = (Vec::new(), Vec::new());
    for declared in all {
        inventories.extend(declared.inventories);
        skipped.extend(declared.rest.all::<Gap>().cloned());
    }
    if inventories.is_empty() {
        let request = RunOptions {
            no_render: true,
            ..request.clone()
        };
        let project = Project::load(&request, workspace.clone())?;
        if project.found_pools.is_empty() {
            return Err(LoadError::NoPools);
        }
        skipped.extend(about_pools(project.gaps));
        inventories = clusters::found(project.found_pools, workspace);
    }
    Ok((inventories, skipped))
}

fn about_pools(mut skipped: Vec<Gap>) -> Vec<Gap> {
    skipped.retain(|gap| gap.reason.is_about_pools());
    skipped
}
