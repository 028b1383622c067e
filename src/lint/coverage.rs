//! For each cluster: what was judged, what was assumed, and what was not checked.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::deploy::{ClusterState, Project, Target};
use crate::diagnostic::{SkipReason, Skipped};
use crate::model::Role;

#[derive(Clone)]
pub struct Coverage {
    pub cluster: ClusterName,
    /// Workloads that had pools to be judged against.
    pub judged: usize,
    /// Workloads that had none.
    pub unjudged: usize,
    /// The file of the first workload, as it would be added to a cluster's paths.
    pub example: Option<String>,
    /// Releases whose values suggest pods, with no inventory to judge those against.
    pub unjudged_releases: usize,
    /// The releases that were judged from their values come first, and then the most common cause.
    pub gaps: Vec<Gap>,
}

#[derive(Clone)]
pub enum ClusterName {
    Configured(String),
    /// The inventory of the flags or of the config, which everything goes to.
    Only,
    InventoryFile(String),
    FoundUnder(String),
    None,
}

#[derive(Clone)]
pub struct Gap {
    pub first: Skipped,
    pub count: usize,
}

impl Gap {
    pub fn is_assumed(&self) -> bool {
        matches!(self.first.reason, SkipReason::Assumed(_))
    }
}

impl Coverage {
    pub fn of(project: &Project) -> Vec<Self> {
        let with_objects = project
            .destinations
            .iter()
            .map(|destination| &destination.target);
        let targets: BTreeSet<&Target> = with_objects
            .chain(project.skipped_by_target.keys())
            .collect();
        let chosen = targets
            .into_iter()
            .filter(|target| **target != Target::NotChosen);
        chosen
            .map(|target| Self::of_target(target, project))
            .collect()
    }

    fn of_target(target: &Target, project: &Project) -> Self {
        let destination = project
            .destinations
            .binary_search_by(|each| each.target.cmp(target))
            .ok();
        let clusters =
            destination.map_or(&[][..], |position| &project.destinations[position].clusters);
        let workloads = clusters
            .first()
            .map_or(0, |state| state.judged_workloads().len());
        let has_pools = clusters
            .iter()
            .any(|state| !state.inventory.pools.is_empty());
        let mut gaps: Vec<Gap> = Vec::new();
        for skipped in project.skipped_by_target.get(target).into_iter().flatten() {
            match gaps
                .iter_mut()
                .find(|gap| gap.first.reason == skipped.reason)
            {
                Some(gap) => gap.count += 1,
                None => gaps.push(Gap {
                    first: skipped.clone(),
                    count: 1,
                }),
            }
        }
        let is_declared = clusters.iter().any(|state| state.inventory.is_declared);
        let unjudged = gaps.extract_if(.., |gap| gap.is_assumed() && !is_declared && !has_pools);
        let unjudged_releases = unjudged.map(|gap| gap.count).sum();
        gaps.sort_by_key(|gap| Reverse((gap.is_assumed(), gap.count)));
        Self {
            cluster: name_of(target, project),
            judged: if has_pools { workloads } else { 0 },
            unjudged: if has_pools { 0 } else { workloads },
            example: example_among(clusters, project),
            unjudged_releases,
            gaps,
        }
    }
}

fn example_among(clusters: &[ClusterState], project: &Project) -> Option<String> {
    let mut workloads = clusters.first()?.workloads();
    let first = workloads.find(|workload| workload.role == Role::Whole)?;
    let file = first.spans.spec.key.file;
    Some(match project.render_of(file) {
        Some(render) => project.workspace.name_of(&render.unit.home),
        None => project.workspace.get(file).name.clone(),
    })
}

fn name_of(target: &Target, project: &Project) -> ClusterName {
    match target {
        Target::Cluster(position) => ClusterName::Configured(
            project.setup.config.settings.clusters[*position]
                .name
                .clone(),
        ),
        Target::Flags | Target::Config => ClusterName::Only,
        Target::Nearest(file) => ClusterName::InventoryFile(project.workspace.name_of(file)),
        Target::Found(folder) => ClusterName::FoundUnder(project.workspace.name_of(folder)),
        Target::Undeclared | Target::NotChosen => ClusterName::None,
    }
}
