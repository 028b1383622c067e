//! Puts into words what limits a workload's replicas.

use crate::base::{Span, words};
use crate::kube::{HostPort, keys, quantity};
use crate::scheduler::Limit;

pub const HOW_TO_PREFER: &str =
    "move the term to `preferredDuringSchedulingIgnoredDuringExecution`";

pub fn domain_noun(topology_key: &str) -> &'static str {
    match keys::canonical(topology_key) {
        keys::HOSTNAME => "node",
        keys::ZONE => "zone",
        _ => "domain",
    }
}

/// The line that leaves room for only so many pods, and its label.
pub fn cause(limit: &Limit<'_, '_>, capacity: u32) -> (Span, String) {
    let one_in_each = |noun| {
        let usable = words::counted(capacity as usize, noun);
        format!("allows one replica in each {noun}, and the pod can use {usable}")
    };
    match limit {
        Limit::AntiAffinity(term) => (term.span, one_in_each(domain_noun(&term.topology_key))),
        Limit::HostPort(port) => (
            port.span,
            format!("host port {port} {}", one_in_each("node")),
        ),
        Limit::Spread(spread, Some(class)) => (
            spread.span,
            format!(
                "counts {} as an empty domain, although the pod cannot run there",
                class.title()
            ),
        ),
        Limit::Spread(spread, None) => (
            spread.span,
            format!("wants {} domains, and there are fewer", spread.min_domains),
        ),
        Limit::Skew {
            spread,
            domain,
            holds,
        } => (
            spread.span,
            format!(
                "{domain} has room for {}, so no {} may have more than {}",
                words::counted(*holds as usize, "replica"),
                domain_noun(&spread.topology_key),
                holds.saturating_add(spread.max_skew)
            ),
        ),
        Limit::Request(request) => (
            request.span,
            format!(
                "at {} {} each, the nodes hold {} even with no other workload",
                quantity::show(request.amount),
                request.resource,
                words::counted(capacity as usize, "pod")
            ),
        ),
        Limit::Disk(mount) => (
            mount.source.span,
            "this ReadWriteOnce disk is attached to one node, and no two replicas may share a node"
                .to_owned(),
        ),
        Limit::Claim(mount) => (
            mount.source.span,
            "this claim is ReadWriteOncePod, so only one pod may use it".to_owned(),
        ),
    }
}

pub fn how_to_free(port: &HostPort) -> &'static str {
    if port.is_from_host_network {
        "turn `hostNetwork` off"
    } else {
        "remove `hostPort`"
    }
}

/// The kind of limit, once for each replica that it leaves Pending.
pub fn causes(limit: &Limit<'_, '_>, pending: u32) -> Vec<&'static str> {
    /// Past this, one more is no news.
    const MAX_COUNTED: u32 = 20;
    let field = match limit {
        Limit::AntiAffinity(_) => "podAntiAffinity",
        Limit::Spread(..) | Limit::Skew { .. } => "topologySpreadConstraints",
        Limit::HostPort(_) => "hostPort",
        Limit::Request(_) => "requests",
        Limit::Claim(_) | Limit::Disk(_) => "volumes",
    };
    vec![field; pending.min(MAX_COUNTED) as usize]
}
