//! The most pods of some workloads that the nodes can hold, in whatever order they arrive.
//!
//! Every count is an upper bound. `None` means that it is unknown, or at least `enough`.

use foldhash::HashSet;

use super::admission::Pod;
use super::classes::{Class, fixed_size};
use super::cluster::Cluster;
use super::daemon_shares::DaemonShares;
use super::peers::meets_own_term;
use crate::kube::{Fit, PodAffinityTerm, Pool, ResourceRequest, keys};

/// Nodes or zones that hold one pod each.
#[derive(Default)]
pub(super) struct Domains<'s, 'a> {
    pub classes: Vec<&'s Class<'a>>,
    /// The first member of each class that is counted.
    seen: HashSet<*const Pool>,
    values: HashSet<&'a str>,
    nodes: u32,
}

impl Domains<'_, '_> {
    pub fn count(&self) -> u32 {
        self.nodes.max(self.values.len() as u32)
    }
}

impl<'a> Cluster<'a> {
    /// The classes that the pod does or may run on.
    pub fn usable<'s>(&'s self, pod: &Pod<'a>) -> impl Iterator<Item = &'s Class<'a>> {
        self.candidates(pod)
            .filter(move |class| self.judge(pod, class.sample()).fit() != Fit::No)
    }

    /// Adds the domains of these classes under a topology key.
    pub(super) fn add_domains<'s>(
        &self,
        mut domains: Domains<'s, 'a>,
        classes: impl Iterator<Item = &'s Class<'a>>,
        key: &str,
        enough: u32,
    ) -> Option<Domains<'s, 'a>> {
        for class in classes {
            let pool = class.sample();
            if !domains.seen.insert(pool) {
                continue;
            }
            domains.classes.push(class);
            if key == keys::HOSTNAME && self.labels.has(pool, key) == Fit::Yes {
                domains.nodes = domains.nodes.saturating_add(fixed_size(class)?);
            } else if class.can_grow && pool.is_node {
                // Karpenter may make the next node in another zone.
                return None;
            } else {
                domains.values.extend(self.labels.values(pool, key)?);
            }
            if domains.count() >= enough {
                return None;
            }
        }
        Some(domains)
    }

    pub(super) fn usable_domains(&self, pod: &Pod<'a>, key: &str, enough: u32) -> Option<u32> {
        let domains = self.add_domains(Domains::default(), self.usable(pod), key, enough)?;
        Some(domains.count())
    }

    /// Whether a node of the class holds only one replica, of whatever revision.
    pub(super) fn is_alone_on(&self, pod: &Pod<'a>, class: &Class<'a>) -> bool {
        let keeps_apart = |term: &PodAffinityTerm| {
            !term.has_label_keys
                && meets_own_term(pod, term) == Fit::Yes
                && self.labels.has(class.sample(), &term.topology_key) == Fit::Yes
        };
        let placement = pod.placement;
        !placement.host_ports.is_empty() || placement.anti_affinities.iter().any(keeps_apart)
    }

    /// How many replicas the class holds, of whatever revisions.
    pub(super) fn capacity_on(&self, pod: &Pod<'a>, class: &Class<'a>, enough: u32) -> Option<u32> {
        let nodes = fixed_size(class)?;
        if self.is_alone_on(pod, class) {
            return Some(nodes);
        }
        Some(by_requests(pod, class, enough, &self.shares)?.0)
    }

    /// How many replicas fit by their own requests, and the request that limits the first node.
    pub(super) fn capacity_by_requests<'p>(
        &self,
        pod: &'p Pod<'a>,
        enough: u32,
    ) -> Option<(u32, &'p ResourceRequest)> {
        let mut capacity = 0_u32;
        let mut scarcest = None;
        if pod.requests.is_empty() || !self.has_class_of_fixed_size {
            return None;
        }
        for class in self.usable(pod) {
            let (more, request) = by_requests(pod, class, enough - capacity, &self.shares)?;
            scarcest.get_or_insert(request);
            capacity += more;
        }
        Some((capacity, scarcest?))
    }
}

fn by_requests<'p>(
    pod: &'p Pod<'_>,
    class: &Class<'_>,
    enough: u32,
    shares: &DaemonShares<'_>,
) -> Option<(u32, &'p ResourceRequest)> {
    fixed_size(class)?;
    let mut capacity = 0_u32;
    // The nodes of one class may differ in size.
    for pool in &class.members {
        let (each, _) = replicas_on_a_node(pod, pool, shares)?;
        capacity = capacity.saturating_add(each.saturating_mul(pool.size()?));
        if capacity >= enough {
            return None;
        }
    }
    Some((capacity, replicas_on_a_node(pod, class.sample(), shares)?.1))
}

fn replicas_on_a_node<'p>(
    pod: &'p Pod<'_>,
    pool: &Pool,
    shares: &DaemonShares<'_>,
) -> Option<(u32, &'p ResourceRequest)> {
    let limits = pod.requests.iter().filter_map(|request| {
        let count = shares
            .left_for(pod, pool, &request.resource)?
            .checked_div(request.amount)?;
        Some((u32::try_from(count).unwrap_or(u32::MAX), request))
    });
    limits.min_by_key(|(count, _)| *count)
}
