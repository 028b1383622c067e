//! The taints that a pod must tolerate if it selects certain labels.

use foldhash::HashMap;

use super::marks::{PoolTrait, marks_of};
use crate::base::SortedMap;
use crate::kube::{Pool, keys};
use crate::project::Project;

pub struct Dedication<'a> {
    pub taint: PoolTrait<'a>,
    /// Every known pool that has one of these has the taint.
    pub labels: Vec<PoolTrait<'a>>,
    pub pool: &'a Pool,
}

pub fn dedications(project: &Project) -> Vec<Dedication<'_>> {
    let mut with_label: SortedMap<_, (PoolTrait<'_>, Vec<&Pool>)> = SortedMap::default();
    for pool in project.clusters().flat_map(|state| &state.inventory.pools) {
        for label in marks_of(pool).filter(is_own_label) {
            let entry = with_label.entry((label.key, label.value));
            entry.or_insert((label, Vec::new())).1.push(pool);
        }
    }
    let mut all: Vec<Dedication<'_>> = Vec::new();
    let mut positions = HashMap::default();
    for (label, pools) in with_label.into_values() {
        let taints = marks_of(pools[0]).filter(|mark| mark.effect.is_some());
        for taint in taints.filter(|taint| pools.iter().all(|pool| taint.is_on(pool))) {
            let position = *positions.entry(taint.identity()).or_insert(all.len());
            if position == all.len() {
                all.push(Dedication {
                    taint,
                    labels: Vec::new(),
                    pool: pools[0],
                });
            }
            all[position].labels.push(label);
        }
    }
    all
}

/// A pool that is not known may well have the same zone or machine type.
fn is_own_label(mark: &PoolTrait<'_>) -> bool {
    mark.effect.is_none()
        && (keys::names_pools_of(mark.key).is_some() || !keys::is_platform_label(mark.key))
}
