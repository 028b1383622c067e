//! Which pods need a CSI driver or a device plugin, and the pools on which they go without.

use super::aim;
use super::exposure::admits;
use super::platforms::is_windows;
use crate::base::{Span, words};
use crate::kube::{Basis, Completeness, Fit, NodeAgent, agents};
use crate::scheduler::{Class, Cluster, Pod};

/// The line by which the pod needs the service on its node.
pub fn need(pod: &Pod<'_>, service: &NodeAgent) -> Option<Span> {
    if pod.workload.role != Completeness::Whole || pod.workload.is_owned {
        return None;
    }
    let of_driver = |name: &str| {
        Some(
            pod.mounts
                .iter()
                .find(|mount| {
                    mount
                        .driver()
                        .is_some_and(|own| words::matches_any(&[name], own))
                })?
                .source
                .span,
        )
    };
    let of_device = |name: &str| {
        Some(
            pod.requests
                .iter()
                .find(|request| request.resource == name && request.amount > 0)?
                .span,
        )
    };
    match service {
        NodeAgent::Driver(name) => of_driver(name),
        NodeAgent::Device(name) => of_device(name),
        NodeAgent::Enables(name) => of_driver(name).or(of_device(name)),
        NodeAgent::Annotation(key) => Some(
            pod.workload
                .agent_annotations
                .iter()
                .find(|own| own.value == *key)?
                .span,
        ),
        NodeAgent::ReadiesItsNode(_) | NodeAgent::ReadiesAllNodes(_) | NodeAgent::Purpose(_) => {
            None
        }
    }
}

/// If no provider reaches the class, the one that comes nearest.
pub fn to_blame<'s, 'a>(
    cluster: &Cluster<'a>,
    providers: &[&'s Pod<'a>],
    class: &Class<'a>,
) -> Option<&'s Pod<'a>> {
    let mut selecting = None;
    for provider in providers {
        let verdict = cluster.judge(provider, class.sample());
        if verdict.fit() != Fit::No {
            return None;
        }
        if verdict.selection() != Fit::No {
            selecting.get_or_insert(*provider);
        }
    }
    selecting.or(providers.first().copied())
}

/// Whether it harms the user that no provider reaches the class.
pub fn is_stranded<'a>(
    cluster: &Cluster<'a>,
    user: &Pod<'a>,
    service: &NodeAgent,
    providers: &[&Pod<'a>],
    class: &Class<'a>,
) -> bool {
    let pool = class.sample();
    // A Linux pod that can land on Windows has a finding of its own.
    if is_windows(pool) || cluster.judge(user, pool).fit() == Fit::No {
        return false;
    }
    let (resource, is_admitted) = (service.name(), admits(cluster, user, pool));
    if user
        .requests
        .iter()
        .all(|request| request.resource != resource)
    {
        return is_admitted;
    }
    let is_of_operator = |plugin: &Pod<'a>| matches!(plugin.workload.basis, Basis::Operator { .. });
    if matches!(service, NodeAgent::Enables(_))
        && !cluster
            .providers(&NodeAgent::Device(resource.into()))
            .any(is_of_operator)
    {
        return false;
    }
    // The scheduler passes over a node that does not advertise the device, so an ordinary pool is no loss.
    let has_device = pool.offers(resource).is_some_and(|amount| amount > 0)
        || (resource.ends_with("/gpu") && agents::has_gpu(pool));
    let mut usable = cluster.usable(user);
    // In a partial inventory, only a pod that is sent to the pools with the device has no others.
    let knows_its_pools = cluster.inventory.is_whole_for(user.workload)
        || (has_device && aim::has_aim(user.placement));
    let has_no_other =
        knows_its_pools && usable.all(|other| to_blame(cluster, providers, other).is_some());
    let is_selected = |provider: &&Pod<'a>| cluster.judge(provider, pool).selection() != Fit::No;
    (has_no_other && (is_admitted || has_device))
        || (is_admitted && has_device && providers.iter().any(is_selected))
}
