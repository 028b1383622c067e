//! The reasons to think that an inventory lacks a pool, for which it is written as partial.

use std::collections::BTreeSet;

use super::cluster::Doubt;
use super::clusters::Clusters;
use crate::files::paths;
use crate::kube::Fit;
use crate::project::route::names::is_within;
use crate::project::route::placement_guess::{is_meant_for_known_pool, is_whole_pod};
use crate::project::{ClusterState, Project};
use crate::tools::kind::FAMILY;

/// Pools that are left out may be those of any cluster, unless they lie in the home of one.
pub fn add_doubts(clusters: &mut Clusters, templates: &BTreeSet<String>) {
    for position in 0..clusters.all.len() {
        let may_be_own =
            |file: &&String| clusters.home_of(file).is_none_or(|home| home == position);
        let inventory = &clusters.all[position].inventory;
        let mut unread = templates.iter().filter(may_be_own);
        let template = unread.find(|file| !inventory.iter().any(|own| is_within(file, own)));
        let doubt = if clusters.left_pools.iter().any(|file| may_be_own(&file)) {
            Some(Doubt::PoolsLeft)
        } else {
            template.cloned().map(Doubt::Template)
        };
        let cluster = &mut clusters.all[position];
        cluster.doubt = cluster.doubt.take().or(doubt);
    }
}

/// The title of one that suggests that the inventory lacks a pool.
pub fn unplaced_workload(state: &ClusterState) -> Option<String> {
    let cluster = state.with_every_workload();
    let unplaced = cluster.pods.iter().find(|pod| {
        is_whole_pod(pod)
            && state.inventory.is_whole_for(pod.workload)
            && cluster.can_run(pod) == Fit::No
            && !is_meant_for_known_pool(pod, &cluster)
    });
    unplaced.map(|pod| pod.workload.title())
}

/// Whether a Pulumi program with pools has several stacks, whose settings are not read.
pub fn has_unread_stacks(project: &Project) -> bool {
    let names = project
        .setup
        .inputs
        .files
        .iter()
        .map(|path| paths::file_name(path));
    let stacks = names.filter(|name| name.starts_with("Pulumi.") && name.matches('.').count() > 1);
    stacks.count() > 1 && project.found_pools.iter().any(|pool| pool.is_of(FAMILY))
}
