//! What the pods of a source say about its cluster, where nothing names one.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::evidence::Evidence;
use super::likeness::{ClusterNames, most_alike};
use super::names::{cloud_in, cluster_name_in, is_example, is_retired};
use crate::kube::{Completeness, Fit, Inventory, Operator, Pool, Requirement, Workload, keys};
use crate::scheduler::near_miss::is_one_typo_away;
use crate::scheduler::{Cluster, ClusterObjects, Pod, Pods};

/// A cluster that has no `paths` yet.
pub struct Candidate<'a> {
    pub names: &'a ClusterNames,
    pub inventories: &'a [Inventory],
    /// It gets whatever is named after no cluster.
    pub is_default: bool,
}

/// What a path and its pods say. Clusters are known by their positions.
pub struct PathRoute<'a> {
    pub path: &'a str,
    /// The clusters that the path alone settles on.
    pub owners: Vec<usize>,
    pub has_placement: bool,
    /// Otherwise, how much speaks for each cluster that it may go to.
    scores: BTreeMap<usize, i64>,
    /// Its pods have added to a score.
    is_by_placement: bool,
}

impl<'a> PathRoute<'a> {
    pub fn guess(
        path: &'a str,
        owners: Vec<usize>,
        pods: &[&Workload],
        candidates: &[Candidate<'_>],
    ) -> Self {
        let mut scores = BTreeMap::new();
        let may_guess = owners.is_empty() && !is_example(path) && !is_retired(path);
        let candidates = if may_guess { candidates } else { &[] };
        let alike = most_alike(candidates.iter().map(|candidate| candidate.names), path);
        let names_no_cluster = cluster_name_in(path).is_none();
        for (position, candidate) in candidates.iter().enumerate() {
            if (alike.contains(&position) || names_no_cluster)
                && !candidate.names.is_in_other_cloud_than(path)
            {
                let score = candidate
                    .inventories
                    .iter()
                    .map(|inventory| affinity_to(inventory, pods))
                    .max();
                scores.extend(score.map(|score| (position, score)));
            }
        }
        let is_by_placement = scores.values().any(|score| *score > 0);
        // A folder that is named after a cloud goes to the only cluster there, unless its pods say otherwise.
        let is_only_one_in_cloud = scores.len() == 1 && cloud_in(path).is_some();
        for (&position, score) in &mut scores {
            let candidate = &candidates[position];
            *score += i64::from(is_only_one_in_cloud && candidate.names.cloud.is_some())
                + i64::from(candidate.is_default);
        }
        Self {
            path,
            owners,
            scores,
            is_by_placement,
            has_placement: has_placement(pods),
        }
    }

    pub fn has_no_cluster(&self) -> bool {
        self.owners.is_empty() && self.scores.values().all(|score| *score <= 0)
    }
}

/// The clusters that something speaks for, and that no other beats for any of the paths.
pub fn best_suited(routes: &[&PathRoute<'_>]) -> Option<(Vec<usize>, Evidence)> {
    let first = &routes.first()?.scores;
    if !routes
        .iter()
        .all(|route| route.scores.keys().eq(first.keys()))
    {
        return None;
    }
    let is_best = |position: &usize| {
        let is_unbeaten =
            |route: &&PathRoute<'_>| route.scores.values().max() == route.scores.get(position);
        routes
            .iter()
            .map(|route| route.scores[position])
            .sum::<i64>()
            > 0
            && routes.iter().all(is_unbeaten)
    };
    let best: Vec<usize> = first.keys().copied().filter(is_best).collect();
    let why = if routes.iter().any(|route| route.is_by_placement) {
        Evidence::PlacementGuess
    } else {
        Evidence::None
    };
    (!best.is_empty()).then_some((best, why))
}

/// Whether some pod says which nodes it wants.
fn has_placement(workloads: &[&Workload]) -> bool {
    let placements = workloads.iter().map(|workload| &workload.placement);
    placements
        .flat_map(|placement| placement.requirements())
        .any(names_pool)
}

/// Above zero if the pods were written for these pools, and below if they were written for others.
fn affinity_to(inventory: &Inventory, workloads: &[&Workload]) -> i64 {
    let pods = Pods::admit(workloads, &inventory.settings, &ClusterObjects::default());
    let cluster = Cluster::new(inventory, Arc::new(pods));
    cluster.pods.iter().map(|pod| weight(pod, &cluster)).sum()
}

/// A pod with a mistake counts for less, so that a cluster on which it runs comes first.
fn weight<'a>(pod: &Pod<'a>, cluster: &Cluster<'a>) -> i64 {
    let selects = pod.placement.requirements().any(names_pool);
    if is_whole_pod(pod) && cluster.can_run(pod) == Fit::No {
        return match is_meant_for_known_pool(pod, cluster) {
            true => 1,
            false if selects || cluster.inventory.is_whole => -2,
            false => 0,
        };
    }
    let finds_label = pod.placement.requirements().any(|wanted| {
        names_pool(wanted)
            && cluster
                .inventory
                .pools
                .iter()
                .any(|pool| has_label(pool, wanted))
    });
    let finds_taint = pod.placement.tolerations.iter().any(|toleration| {
        let mut taints = cluster.taints_matching(toleration);
        taints.any(|(taint, _)| !keys::is_system_taint(&taint.key))
    });
    if finds_label || finds_taint { 2 } else { 0 }
}

fn has_label(pool: &Pool, wanted: &Requirement) -> bool {
    let value = pool.labels.get(&wanted.key).and_then(|own| own.value.get());
    let is_wanted = |value| wanted.operator == Operator::Exists || wanted.values.contains(value);
    let offered = pool.requirements.iter();
    let offered = offered.filter(|own| own.key == wanted.key && own.operator == Operator::In);
    value
        .into_iter()
        .chain(offered.flat_map(|own| &own.values))
        .any(is_wanted)
}

/// As opposed to a zone or an architecture, which any cluster may have.
fn names_pool(wanted: &Requirement) -> bool {
    let key = &wanted.key;
    matches!(wanted.operator, Operator::In | Operator::Exists)
        && !key.is_empty()
        && (!keys::is_platform_label(key) || keys::names_pools_of(key).is_some())
}

pub fn is_whole_pod(pod: &Pod<'_>) -> bool {
    matches!(
        pod.workload.role,
        Completeness::Whole | Completeness::Assumed { .. }
    ) && !pod.workload.is_daemon
}

/// It selects one, or would but for a typo. That it cannot run there is then no fault of the config.
pub fn is_meant_for_known_pool<'a>(pod: &Pod<'a>, cluster: &Cluster<'a>) -> bool {
    let has_aim = pod
        .placement
        .requirements()
        .any(|wanted| !keys::is_os_or_arch(&wanted.key));
    cluster.classes.iter().any(|class| {
        let verdict = cluster.judge(pod, class.sample());
        let is_selected = has_aim && !verdict.blockers().any(|obstacle| obstacle.is_selection());
        is_selected || is_one_typo_away(pod, class.sample(), &verdict)
    })
}
