//! How a declared inventory differs from the cluster, pool by pool.

use serde::Serialize;

use crate::base::{sorted_unique, words};
use crate::kube::{
    ClusterSettings, Inventory, OtherLabels, Pool, Provisioner, Requirement, Taint, keys, quantity,
};

/// Amounts that differ by less than this part are the same.
const SAME_AMOUNT: i64 = 20;

#[derive(Serialize)]
pub struct Drift {
    pub pool: String,
    /// Each continues a sentence that starts with the pool's name.
    pub differences: Vec<String>,
}

pub struct Comparison {
    pub drifts: Vec<Drift>,
    pub compared: usize,
    /// The declared pools that may only be scaled to zero.
    pub unseen: Vec<String>,
}

/// Both must have their nodes grouped.
pub fn compare(declared: &Inventory, actual: &Inventory) -> Comparison {
    let is_namesake = |own: &Pool, pool: &Pool| {
        let is_generated = own.has_generated_name || own.name.ends_with('*');
        own.name == pool.name
            || (is_generated && pool.name.starts_with(own.name.trim_end_matches('*')))
    };
    let (mut drifts, mut seen) = (Vec::new(), vec![false; declared.pools.len()]);
    let mut counts = vec![Some(0_u32); seen.len()];
    let nameless: Vec<usize> = (0..seen.len())
        .filter(|&at| {
            actual
                .pools
                .iter()
                .all(|pool| !is_namesake(&declared.pools[at], pool))
        })
        .collect();
    for pool in &actual.pools {
        let differences = |at: usize| differences(&declared.pools[at], pool, &declared.settings);
        // The nodes of one pool that differ in some label are grouped as `db` and `db-2`.
        let whole = pool
            .name
            .rsplit_once('-')
            .filter(|(_, number)| number.parse::<u8>().is_ok())
            .map(|(name, _)| name);
        let is_part = |own: &Pool| {
            whole == Some(&own.name) && share_a_trait(own, pool) && pool.provisioner.is_none()
        };
        let by_name = (0..seen.len())
            .filter(|&at| is_namesake(&declared.pools[at], pool) || is_part(&declared.pools[at]))
            .max_by_key(|&at| declared.pools[at].name.len());
        let alike = || {
            nameless
                .iter()
                .copied()
                .filter(|&at| {
                    (differences(at).is_empty() && !seen[at])
                        || share_a_trait(&declared.pools[at], pool)
                })
                .min_by_key(|&at| (differences(at).len(), seen[at]))
        };
        match by_name.or_else(alike) {
            Some(at) => {
                drifts.push(Drift {
                    pool: declared.pools[at].name.to_string(),
                    differences: differences(at),
                });
                seen[at] = true;
                counts[at] = counts[at]
                    .zip(pool.count)
                    .map(|(sum, count)| sum.saturating_add(count));
            }
            None => drifts.push(Drift {
                pool: pool.name.to_string(),
                differences: vec!["is in the cluster, and not in the inventory".to_owned()],
            }),
        }
    }
    for (at, own) in declared
        .pools
        .iter()
        .enumerate()
        .filter(|(at, _)| seen[*at])
    {
        if let Some((declared, real)) = own
            .count
            .zip(counts[at])
            .filter(|(declared, real)| declared != real)
            && let Some(drift) = drifts.iter_mut().find(|drift| drift.pool == own.name)
        {
            drift.differences.push(format!(
                "can have {} in the cluster, and {declared} in the inventory",
                words::counted(real as usize, "node")
            ));
        }
    }
    let mut unseen: Vec<String> = declared
        .pools
        .iter()
        .zip(seen)
        .filter(|(_, is_seen)| !is_seen)
        .map(|(pool, _)| pool.name.to_string())
        .collect();
    if actual.is_whole {
        drifts.extend(unseen.drain(..).map(|pool| Drift {
            pool,
            differences: vec!["is in the inventory, and not in the cluster".to_owned()],
        }));
    }
    let compared = drifts.len();
    drifts.retain(|drift| !drift.differences.is_empty());
    Comparison {
        drifts,
        compared,
        unseen,
    }
}

fn share_a_trait(own: &Pool, pool: &Pool) -> bool {
    own.taints
        .iter()
        .any(|taint| pool.taints.iter().any(|other| other.key == taint.key))
        || own
            .labels
            .keys()
            .any(|key| !keys::is_platform_label(key) && own.label(key) == pool.label(key))
}

fn differences(own: &Pool, pool: &Pool, settings: &ClusterSettings) -> Vec<String> {
    let mut all = Vec::new();
    let lacks = |holder: &Pool, taint: &Taint| {
        !holder.has_unknown_taints
            && !settings.is_transient(&taint.key)
            && !holder.taints.iter().any(|other| {
                other.replaces(taint)
                    && (other.value == taint.value
                        || other.value.is_unknown()
                        || taint.value.is_unknown())
            })
    };
    all.extend(
        pool.taints
            .iter()
            .filter(|taint| lacks(own, taint))
            .map(|taint| format!("has the taint {taint} only in the cluster")),
    );
    all.extend(
        own.taints
            .iter()
            .filter(|taint| lacks(pool, taint))
            .map(|taint| format!("has the taint {taint} only in the inventory")),
    );
    // Most sources leave out the labels that the platform adds.
    let may_be_left_out = |holder: &Pool, key: &str| {
        holder.other_labels == OtherLabels::Any
            || holder.mentions_label(key)
            || keys::is_platform_label(key)
            || keys::is_label_of_one_node(key)
            || words::matches_any(&settings.addon_labels, key)
    };
    for key in sorted_unique(own.labels.keys().chain(pool.labels.keys())) {
        all.extend(match (own.label(key), pool.label(key)) {
            (Some(declared), Some(real)) if declared != real => Some(format!(
                "has the label {key}={real} in the cluster, and {key}={declared} in the inventory"
            )),
            (Some(declared), None) if !may_be_left_out(pool, key) => Some(format!(
                "has the label {key}={declared} only in the inventory"
            )),
            (None, Some(real)) if !may_be_left_out(own, key) => {
                Some(format!("has the label {key}={real} only in the cluster"))
            }
            _ => None,
        });
    }
    for (allowed, real) in own
        .requirements
        .iter()
        .flat_map(|allowed| pool.requirements.iter().map(move |real| (allowed, real)))
    {
        let values = |requirement: &Requirement| sorted_unique(requirement.values.clone());
        if (&allowed.key, allowed.operator) == (&real.key, real.operator)
            && !allowed.has_unknown_values
            && values(allowed) != values(real)
        {
            all.push(format!(
                "allows {real} in the cluster, and {allowed} in the inventory"
            ));
        }
    }
    // Only Karpenter's own definitions show all of a pool's requirements.
    if [own, pool]
        .iter()
        .all(|each| each.provisioner == Some(Provisioner::Karpenter))
        && !own.requirements.is_empty()
    {
        for (one, other, place) in [(pool, own, "cluster"), (own, pool, "inventory")] {
            let is_alone = |wanted: &&Requirement| {
                other.requirements.iter().all(|each| {
                    !each.is_unknown()
                        && (&each.key, each.operator) != (&wanted.key, wanted.operator)
                }) && !other.labels.contains_key(&wanted.key)
            };
            all.extend(
                one.requirements
                    .iter()
                    .filter(is_alone)
                    .map(|wanted| format!("requires {wanted} only in the {place}")),
            );
        }
    }
    for (resource, &declared) in &own.allocatable {
        if let Some(&real) = pool
            .allocatable
            .get(resource)
            .filter(|real| (**real - declared).abs() > declared / SAME_AMOUNT)
        {
            all.push(format!(
                "offers {} {resource} in the cluster, and {} in the inventory",
                quantity::show(real),
                quantity::show(declared)
            ));
        }
    }
    all
}
