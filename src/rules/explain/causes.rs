//! The causes of a finding, in words that stay the same when a pool is renamed or its nodes are replaced.

use std::collections::BTreeSet;

use crate::kube::Pool;
use crate::scheduler::{Obstacle, Verdict};

/// One for each pool, and one for all the nodes that have the same.
pub fn of_pools<'p>(
    pools: impl IntoIterator<Item = &'p Pool>,
    cause: impl Fn(&'p Pool) -> String,
) -> Vec<String> {
    let (nodes, pools): (Vec<_>, Vec<_>) = pools.into_iter().partition(|pool| pool.is_node);
    let of_nodes: BTreeSet<String> = nodes.into_iter().map(&cause).collect();
    pools.into_iter().map(&cause).chain(of_nodes).collect()
}

/// Each certain obstacle, as the pod or the pool spells it.
pub fn of_verdict(verdict: &Verdict<'_>) -> Vec<String> {
    let name = |obstacle: &Obstacle<'_>| match obstacle {
        Obstacle::Taint(taint) => taint.to_string(),
        Obstacle::Selector(wanted) | Obstacle::Affinity(wanted) => wanted.to_string(),
        Obstacle::Resource { request, .. } | Obstacle::DaemonShare { request, .. } => {
            request.resource.to_string()
        }
        Obstacle::MissingTopology { key, .. } => (*key).to_owned(),
        Obstacle::Volume(..) | Obstacle::Claim(_) => "volumes".to_owned(),
        Obstacle::Peer(_) => "podAffinity".to_owned(),
        Obstacle::EmptyTerm(_) => "nodeAffinity".to_owned(),
        Obstacle::HostPort(..) => "hostPort".to_owned(),
        Obstacle::UnknownTaints | Obstacle::NoNodes => "nodes".to_owned(),
    };
    verdict.blockers().map(name).collect()
}
