//! `no-open-pool`.

use super::definition::{Definition, Need};
use crate::base::{Finding, Level, Rule, sorted_unique};
use crate::facts::Fact;
use crate::kube::{ClusterFamily, ClusterId, Inventory, Pool, Taint, Workload, keys};
use crate::project::Project;

const RULE: Rule = Rule::new("no-open-pool", Level::Warning);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/no-open-pool.md"))
        .needs(&[Need::Inventory])
        .on_project(check);

/// A taint that the platform's own pods are not made to tolerate.
fn own_taint(pool: &Pool) -> Option<&Taint> {
    pool.taints.iter().find(|taint| {
        taint.blocks()
            && !keys::is_transient(&taint.key)
            && !keys::is_system_taint(&taint.key)
            && !keys::is_os_or_arch(&taint.key)
    })
}

fn check(project: &Project) -> Vec<Finding> {
    // An add-on that the files configure gets a verdict of its own.
    if project
        .live
        .facts()
        .filter_map(Fact::get::<Workload>)
        .any(|workload| workload.is_addon)
    {
        return Vec::new();
    }
    let declared: Vec<&Inventory> = project
        .clusters()
        .map(|state| &state.inventory)
        .filter(|inventory| inventory.is_declared)
        .collect();
    let whole = declared
        .iter()
        .filter(|inventory| inventory.is_whole && inventory.other_nodes.is_empty());
    let mut clusters: Vec<Vec<&Pool>> = whole
        .map(|inventory| inventory.pools.iter().collect())
        .collect();
    if declared.is_empty() && !project.gaps.iter().any(|gap| gap.reason.is_about_pools()) {
        // A pool that names no cluster may belong to each.
        let pools = project.found_pools.iter();
        let ids = sorted_unique(pools.filter_map(|pool| pool.cluster.as_ref()));
        let pools_of = |id: &ClusterId| {
            project
                .found_pools
                .iter()
                .filter(|pool| pool.cluster.as_ref().is_none_or(|own| own.can_be(id)))
                .collect::<Vec<_>>()
        };
        clusters.extend(
            ids.into_iter()
                .map(pools_of)
                .filter(|pools| pools.len() > 1),
        );
    }
    clusters.iter().filter_map(|pools| finding(pools)).collect()
}

fn finding(pools: &[&Pool]) -> Option<Finding> {
    // Only the files that make the cluster show that nobody has placed its add-ons in some other way.
    let makes_cluster = |pool: &Pool| {
        pool.cluster
            .as_ref()
            .is_some_and(|id| id.family.creates_clusters)
            && !pool.is_excerpt
// A config with one pool often only adds it to a cluster that exists.
&& (pools.len() > 1 || pool.is_of(ClusterFamily::TERRAFORM))
    };
    let taint = own_taint(pools.first()?).filter(|_| {
        pools
            .iter()
            .all(|pool| makes_cluster(pool) && own_taint(pool).is_some())
    })?;
    let finding = Finding::new(
        RULE,
        taint.span,
        "every pool is tainted, so the platform's own pods, such as CoreDNS, have no node",
    );
    Some(
        finding
            .label("they do not tolerate this")
            .help("leave one pool with no taint, or with only CriticalAddonsOnly"),
    )
}
