//! Two states of a project, with their clusters, pools and pods in pairs.

use foldhash::HashMap;

use super::loaded::Project;
use super::pairing::Pairing;
use super::route::ClusterKey;
use crate::base::{SortedMap, Str};
use crate::kube::{Basis, Completeness, Pool};
use crate::scheduler::{Cluster, Pod};

pub struct Change<'a> {
    pub before: &'a Project,
    pub after: &'a Project,
    clusters_before: Vec<Cluster<'a>>,
    /// Each with the position of its destination.
    clusters_after: Vec<(usize, Cluster<'a>)>,
    pairs: Vec<(usize, usize)>,
}

/// One cluster that is declared, or has pools, in both states.
pub struct ClusterChange<'s, 'a> {
    pub before: &'s Cluster<'a>,
    pub after: &'s Cluster<'a>,
    /// The other clusters to which the same workloads may go.
    pub alternatives: Vec<&'s Cluster<'a>>,
    pub pools: Vec<PoolPair<'a>>,
    /// The positions, before and after, of the workloads that have a verdict in both.
    pub pods: Vec<(usize, usize)>,
}

/// Pools that no pod can tell apart in either state, judged through the first of them.
pub struct PoolPair<'a> {
    pub before: Option<&'a Pool>,
    pub after: Option<&'a Pool>,
    pub names: Vec<&'a str>,
}

impl<'a> Change<'a> {
    pub fn between(before: &'a Project, after: &'a Project) -> Self {
        let [(targets_before, old), (targets_after, new)] = [before, after].map(clusters_of);
        let name = |(_, cluster): &(usize, Cluster<'_>)| cluster.inventory.name.clone();
        let keys = |targets: Vec<ClusterKey>, clusters: &[(usize, Cluster<'_>)]| -> Vec<_> {
            let names = clusters.iter().map(name);
            targets.into_iter().zip(names).collect()
        };
        let (keys_before, keys_after) = (keys(targets_before, &old), keys(targets_after, &new));
        let mut pairing = Pairing::new(&keys_before, &keys_after);
        // The config's clusters may be in another order, and a cluster or its folder may have another name.
        pairing.by(|(target, name)| {
            (!matches!(target, ClusterKey::Cluster(_))).then(|| (target.clone(), name.clone()))
        });
        pairing.by(|(_, name)| name.clone());
        pairing.by(|(target, _)| Some(target.clone()));
        pairing.by(|(target, _)| Some(matches!(target, ClusterKey::Found(_))));
        Self {
            before,
            after,
            clusters_before: old.into_iter().map(|(_, cluster)| cluster).collect(),
            clusters_after: new,
            pairs: pairing.finish(),
        }
    }

    pub fn clusters(&self) -> impl Iterator<Item = ClusterChange<'_, 'a>> {
        self.pairs.iter().map(|&(old, new)| {
            let before = &self.clusters_before[old];
            let (destination, after) = &self.clusters_after[new];
            let mut alternatives = Vec::new();
            for (position, (other, cluster)) in self.clusters_after.iter().enumerate() {
                if other == destination && position != new {
                    alternatives.push(cluster);
                }
            }
            let mut pools = pool_pairs(before, after);
            if !after.inventory.is_declared {
                self.add_regrouped(&mut pools);
            }
            ClusterChange {
                before,
                after,
                alternatives,
                pools,
                pods: self.pod_pairs(before, after),
            }
        })
    }

    /// Which found pools form a cluster is a guess from their folders. One that now falls into another has not gone.
    fn add_regrouped(&self, pairs: &mut [PoolPair<'a>]) {
        for pair in pairs {
            let named = |project: &'a Project| {
                project
                    .found_pools
                    .iter()
                    .find(|pool| pool.name == pair.names[0])
            };
            pair.before = pair.before.or_else(|| named(self.before));
            pair.after = pair.after.or_else(|| named(self.after));
        }
    }

    fn pod_pairs(&self, before: &Cluster<'a>, after: &Cluster<'a>) -> Vec<(usize, usize)> {
        let (old, new) = (pod_keys(before, self.before), pod_keys(after, self.after));
        let mut pairing = Pairing::new(&old, &new);
        pairing.in_order_by(|key| key.as_ref());
        // Its file may have moved.
        pairing.by(|key| key.as_ref().map(|key| &key.title));
        let mut pairs = pairing.finish();
        // The files of a retired workload may stay, though nothing deploys them any more.
        pairs.retain(|&(old, new)| {
            // Likewise a resident, until the inventory is written again.
            if after.pods[new].workload.basis == Basis::Resident {
                return before.pods[old].workload.basis == Basis::Resident;
            }
            !is_deployed(&before.pods[old], self.before)
                || is_deployed(&after.pods[new], self.after)
        });
        pairs
    }
}

fn is_deployed(pod: &Pod<'_>, project: &Project) -> bool {
    let file = pod.workload.spans.spec.key.file;
    match project.render_of(file) {
        Some(render) => project.is_deployed(&render.source.path),
        None => project.is_deployed(&project.workspace.get(file).path),
    }
}

fn clusters_of(project: &Project) -> (Vec<ClusterKey>, Vec<(usize, Cluster<'_>)>) {
    let mut all = (Vec::new(), Vec::new());
    for (position, destination) in project.destinations.iter().enumerate() {
        for cluster in destination.with_residents_too() {
            if !cluster.inventory.pools.is_empty() || cluster.inventory.is_declared {
                all.0.push(destination.key.clone());
                all.1.push((position, cluster));
            }
        }
    }
    all
}

#[derive(PartialEq, Eq, Hash)]
struct PodKey {
    title: String,
    file: String,
    render: Option<Str>,
}

/// `None` for a pod that has no verdict.
fn pod_keys(cluster: &Cluster<'_>, project: &Project) -> Vec<Option<PodKey>> {
    let key = |pod: &Pod<'_>| {
        let workload = pod.workload;
        let file = workload.spans.spec.key.file;
        let is_judged = workload.role == Completeness::Whole
            || (workload.is_assumed() && cluster.inventory.judges_assumed(workload));
        (is_judged && !workload.is_finished).then(|| PodKey {
            title: workload.title(),
            file: project.workspace.get(file).name.clone(),
            render: project
                .render_of(file)
                .and_then(|render| render.name.clone()),
        })
    };
    cluster.pods.iter().map(key).collect()
}

fn pool_pairs<'a>(before: &Cluster<'a>, after: &Cluster<'a>) -> Vec<PoolPair<'a>> {
    let (old, new) = (pools_by_name(before), pools_by_name(after));
    let only_new = new.keys().filter(|name| !old.contains_key(name));
    let mut pairs = SortedMap::default();
    for name in old.keys().chain(only_new) {
        let (old_class, before) = old.get(name).copied().unzip();
        let (new_class, after) = new.get(name).copied().unzip();
        let first = PoolPair {
            before,
            after,
            names: Vec::new(),
        };
        pairs
            .entry((old_class, new_class))
            .or_insert(first)
            .names
            .push(name.0);
    }
    pairs.into_values().collect()
}

/// By its name and how many before it have that name, each with the position of its class.
fn pools_by_name<'a>(cluster: &Cluster<'a>) -> SortedMap<(&'a str, usize), (usize, &'a Pool)> {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    let mut pools = SortedMap::default();
    for (position, class) in cluster.classes.iter().enumerate() {
        for &pool in &class.members {
            let count = counts.entry(&pool.name).or_default();
            pools.insert((pool.name.as_str(), *count), (position, pool));
            *count += 1;
        }
    }
    pools
}
