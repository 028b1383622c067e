//! Sorts pools into clusters, since the pools of two are never merged.

use foldhash::HashSet;

use crate::base::{Finding, Gap, SortedMap, Str, sorted_unique};
use crate::facts::pools::label_checks::check_labels;
use crate::facts::{Facts, MissingPools, Readers};
use crate::files::{Workspace, paths};
use crate::kube::{ClusterFamily, ClusterId, ClusterSettings, Inventory, Pool};
use crate::tools::native::reader::DECLARED_PARTIAL;

/// A pool that is equally near to more clusters than this joins none of them.
const MAX_HOMES: usize = 4;

/// The partial inventories that pools from the linted files make.
pub fn found(pools: Vec<Pool>, workspace: &Workspace) -> Vec<Inventory> {
    let nearness = |one: &Pool, other: &Pool| {
        paths::shared_depth(
            &workspace.get(one.span.file).path,
            &workspace.get(other.span.file).path,
        )
    };
    let clusters = split_by_cluster(pools, nearness).into_iter();
    clusters
        .map(|(id, pools)| Inventory {
            name: id.map(|id| cluster_name(id, workspace)),
            ..Inventory::new(pools, ClusterSettings::default())
        })
        .collect()
}

fn cluster_name(id: ClusterId, workspace: &Workspace) -> Str {
    if id.scope.as_os_str().is_empty() {
        return id.name;
    }
    let place = workspace.name_of(&id.scope);
    if id.name.is_empty() {
        place.into()
    } else {
        format!("{} in {place}", id.name).into()
    }
}

/// Joins the objects that together describe a pool, and returns what is wrong with the labels that they give it.
pub fn link(facts: &Facts, pools: &mut Vec<Pool>, readers: &Readers) -> Vec<Finding> {
    readers.link_pools(facts, pools);
    let mut findings = Vec::new();
    for pool in pools {
        check_labels(pool, &mut findings);
    }
    findings
}

/// What the summary says about the parts that could not be evaluated.
pub fn gaps<'f>(
    pools: &[Pool],
    missing: impl Iterator<Item = &'f MissingPools>,
    workspace: &Workspace,
) -> Vec<Gap> {
    let open =
        missing.filter(|missing| !missing.reason.is(&DECLARED_PARTIAL) && !missing.is_among(pools));
    let of_clusters = open.map(|missing| (missing.span, missing.reason.clone()));
    let of_pools = pools.iter().flat_map(|pool| {
        pool.gaps
            .iter()
            .map(|reason| (pool.span, reason.clone().of_pool(&pool.name)))
    });
    let all = of_clusters
        .chain(of_pools)
        .map(|(span, reason)| (workspace.get(span.file).name.clone(), reason));
    sorted_unique(all)
        .into_iter()
        .map(|(file, reason)| reason.in_file(file))
        .collect()
}

/// Splits pools by cluster. The id is `None` where there is just one.
///
/// A pool that names no cluster joins those that are nearest to it. Where many are as near, such pools make one of their own.
pub fn split_by_cluster(
    pools: Vec<Pool>,
    nearness: impl Fn(&Pool, &Pool) -> usize,
) -> Vec<(Option<ClusterId>, Vec<Pool>)> {
    let separate = separate_clusters(&pools);
    if separate.is_empty() {
        return vec![(None, pools)];
    }
    let families: HashSet<ClusterFamily> = separate.iter().map(|(id, _)| id.family).collect();
    let can_join = |pool: &Pool, id: &ClusterId| match &pool.cluster {
        Some(own) if own.family == id.family => own.can_be(id),
        Some(own) => !families.contains(&own.family),
        None => true,
    };
    let mut clusters: Vec<_> = separate
        .iter()
        .map(|(id, _)| (Some((*id).clone()), Vec::new()))
        .collect();
    let mut unplaced = Vec::new();
    for pool in &pools {
        let mut homes = Vec::new();
        for (at, (id, sample)) in separate.iter().enumerate() {
            if can_join(pool, id) {
                homes.push((nearness(pool, sample), at));
            }
        }
        let best = homes.iter().map(|(rank, _)| *rank).max().unwrap_or(0);
        homes.retain(|(rank, _)| *rank == best);
        if homes.len() > MAX_HOMES && best > 0 {
            unplaced.push(pool.clone());
            continue;
        }
        for (_, at) in homes {
            clusters[at].1.push(pool.clone());
        }
    }
    clusters.push((None, unplaced));
    clusters.retain(|(_, pools)| !pools.is_empty());
    clusters
}

/// The clusters that are surely not the same as some other, each with its first pool.
fn separate_clusters(pools: &[Pool]) -> Vec<(&ClusterId, &Pool)> {
    let mut samples = SortedMap::default();
    for pool in pools {
        if let Some(id) = &pool.cluster {
            samples.entry(id).or_insert(pool);
        }
    }
    let named: HashSet<_> = samples
        .keys()
        .filter(|id| !id.name.is_empty())
        .map(|id| (id.family, &id.scope))
        .collect();
    samples.retain(|id, _| !id.name.is_empty() || !named.contains(&(id.family, &id.scope)));
    let samples: Vec<_> = samples.into_iter().collect();
    let is_separate = |id: &ClusterId| samples.iter().any(|(other, _)| are_apart(id, other));
    samples
        .iter()
        .filter(|(id, _)| is_separate(id))
        .map(|(id, pool)| (*id, *pool))
        .collect()
}

fn are_apart(one: &ClusterId, other: &ClusterId) -> bool {
    if one.family == other.family {
        return !one.can_be(other);
    }
    let has_place = !one.scope.as_os_str().is_empty() || !other.scope.as_os_str().is_empty();
    has_place && one.family.creates_clusters && other.family.creates_clusters
}
