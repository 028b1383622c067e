//! A second file can give an imported pool its `namespaces` or its `count`.

use crate::kube::{ClusterFamily, Pool};

pub fn apply_amendments(pools: &mut Vec<Pool>) {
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
        let is_amended =
            |pool: &Pool| pool.name == amendment.name && pool.span.file != amendment.span.file;
        if !pools.iter().any(is_amended) {
            continue;
        }
        pools.remove(position);
        for pool in pools.iter_mut().filter(|pool| is_amended(pool)) {
            pool.count = amendment.count.or(pool.count);
            if !amendment.namespaces.is_empty() {
                (pool.namespaces, pool.namespaces_span) =
                    (amendment.namespaces.clone(), amendment.namespaces_span);
            }
        }
    }
}
