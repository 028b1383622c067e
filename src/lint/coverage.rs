//! For each cluster: what was judged, what was assumed, and what was not checked.

use std::cmp::Reverse;

use foldhash::HashMap;
use tiny_sort::stable::sort_by_key;

use crate::base::{Gap, Hides, sorted_unique};
use crate::kube::Completeness;
use crate::project::{ClusterKey, ClusterState, Project};

#[derive(Clone)]
pub struct Coverage {
    pub title: String,
    /// The cluster's name under `clusters` in the config.
    pub configured_name: Option<String>,
    /// Workloads that had pools to be judged against.
    pub judged: usize,
    /// Workloads that had none.
    pub unjudged: usize,
    /// The file of the first workload, as it would be added to a cluster's paths.
    pub example: Option<String>,
    /// Releases whose values suggest pods, with no inventory to judge those against.
    pub unjudged_releases: usize,
    /// The releases that were judged from their values come first, and then the most common cause.
    pub gaps: Vec<CoverageGap>,
}

#[derive(Clone)]
pub struct CoverageGap {
    pub first: Gap,
    pub count: usize,
}

impl CoverageGap {
    pub fn is_assumed(&self) -> bool {
        self.first.reason.hides == Hides::Chart
    }
}

impl Coverage {
    pub fn of(project: &Project) -> Vec<Self> {
        let with_objects = project
            .destinations
            .iter()
            .map(|destination| &destination.key);
        let targets = sorted_unique(with_objects.chain(project.gaps_by_cluster.keys()));
        let chosen = targets
            .into_iter()
            .filter(|target| **target != ClusterKey::NotChosen);
        chosen
            .map(|target| Self::of_target(target, project))
            .collect()
    }

    fn of_target(target: &ClusterKey, project: &Project) -> Self {
        let clusters = clusters_of(target, project);
        let workloads = clusters
            .first()
            .map_or(0, |state| state.judged_workloads().len());
        let has_pools = clusters
            .iter()
            .any(|state| !state.inventory.pools.is_empty());
        let mut gaps: Vec<CoverageGap> = Vec::new();
        for (_, skipped) in project.gaps_by_cluster.get(target).into_iter().flatten() {
            match gaps
                .iter_mut()
                .find(|gap| gap.first.reason == skipped.reason)
            {
                Some(gap) => gap.count += 1,
                None => gaps.push(CoverageGap {
                    first: skipped.clone(),
                    count: 1,
                }),
            }
        }
        let unjudged = gaps.extract_if(.., |gap| gap.is_assumed() && !has_inventory(clusters));
        let unjudged_releases = unjudged.map(|gap| gap.count).sum();
        sort_by_key(&mut gaps, |gap| Reverse((gap.is_assumed(), gap.count)));
        Self {
            title: match target {
                ClusterKey::Undeclared => "what goes to no known cluster".to_owned(),
                _ => target.title(&project.setup.config, &project.workspace),
            },
            configured_name: match target {
                ClusterKey::Cluster(position) => Some(
                    project.setup.config.settings.clusters[*position]
                        .name
                        .clone(),
                ),
                _ => None,
            },
            judged: if has_pools { workloads } else { 0 },
            unjudged: if has_pools { 0 } else { workloads },
            example: example_among(clusters, project),
            unjudged_releases,
            gaps,
        }
    }
}

/// For each release whose chart was not rendered, whether it was judged from its values in any of its clusters.
pub fn judged_releases(project: &Project) -> impl Iterator<Item = bool> {
    let mut releases: HashMap<_, bool> = HashMap::default();
    for (target, gaps) in &project.gaps_by_cluster {
        let can_judge = has_inventory(clusters_of(target, project));
        for (id, gap) in gaps {
            if gap.reason.is_about_release() && *target != ClusterKey::NotChosen {
                *releases.entry(id).or_default() |= can_judge && gap.reason.hides == Hides::Chart;
            }
        }
    }
    releases.into_values()
}

fn clusters_of<'p>(target: &ClusterKey, project: &'p Project) -> &'p [ClusterState] {
    let all = &project.destinations;
    all.binary_search_by(|destination| destination.key.cmp(target))
        .map_or(&[], |position| &all[position].clusters)
}

fn has_inventory(clusters: &[ClusterState]) -> bool {
    let mut inventories = clusters.iter().map(|state| &state.inventory);
    inventories.any(|inventory| inventory.is_declared || !inventory.pools.is_empty())
}

fn example_among(clusters: &[ClusterState], project: &Project) -> Option<String> {
    let mut workloads = clusters.first()?.workloads();
    let first = workloads.find(|workload| workload.role == Completeness::Whole)?;
    let file = first.spans.spec.key.file;
    Some(match project.render_of(file) {
        Some(render) => project.workspace.name_of(&render.source.path),
        None => project.workspace.get(file).name.clone(),
    })
}
