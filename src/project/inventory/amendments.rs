//! A second file can give an imported pool its `namespaces` or its `count`.

use crate::base::{Gap, GapReason, Hides, words};
use crate::files::Workspace;
use crate::kube::{ClusterFamily, Pool};

const NEAR_MISS: GapReason = GapReason::new(
    Hides::Text,
    "amends pool {}, which no other file has; did you mean {}?",
);

pub fn apply_amendments(pools: &mut Vec<Pool>, workspace: &Workspace) -> Vec<Gap> {
    let mut gaps = Vec::new();
    let says_no_more = |pool: &Pool| {
        pool.is_of(ClusterFamily::NATIVE)
            && pool.labels.is_empty()
            && pool.taints.is_empty()
            && pool.allocatable.is_empty()
            && (pool.count.is_some() || !pool.namespaces.is_empty())
    };
    for position in (0..pools.len()).rev() {
        if !says_no_more(&pools[position]) {
            continue;
        }
        let amendment = pools[position].clone();
        let is_imported = |pool: &Pool| pool.span.file != amendment.span.file;
        let is_amended =
            |pool: &Pool| is_imported(pool) && pool.names().any(|name| name == amendment.name);
        if !pools.iter().any(is_amended) {
            // As a pool of its own, it would admit the pods that no other does.
            let names = pools
                .iter()
                .filter(|pool| is_imported(pool))
                .flat_map(Pool::names);
            let Some(meant) = words::closest(&amendment.name, names) else {
                continue;
            };
            gaps.push(
                NEAR_MISS
                    .with(&amendment.name)
                    .with(meant)
                    .in_file(&workspace.get(amendment.span.file).name),
            );
        }
        pools.remove(position);
        for pool in pools.iter_mut().filter(|pool| is_amended(pool)) {
            pool.count = amendment.count.filter(|_| !pool.is_node).or(pool.count);
            if !amendment.namespaces.is_empty() {
                (pool.namespaces, pool.namespaces_span) =
                    (amendment.namespaces.clone(), amendment.namespaces_span);
            }
        }
    }
    gaps
}
