//! What limits the replicas of one workload: anti-affinity, spread, a host port, a claim or their requests.

use super::admission::Pod;
use super::classes::Class;
use super::cluster::Cluster;
use super::peers::meets_own_term;
use super::volumes::Mount;
use crate::kube::{
    Fit, HostPort, PodAffinityTerm, ResourceRequest, TopologySpreadConstraint, keys,
};

pub enum Limit<'s, 'a> {
    AntiAffinity(&'a PodAffinityTerm),
    /// With a class that counts as a domain although the pod cannot run there, unless `minDomains` is the cause.
    Spread(&'a TopologySpreadConstraint, Option<&'s Class<'a>>),
    /// The spread holds every domain back, since this one is full at so many replicas.
    Skew {
        spread: &'a TopologySpreadConstraint,
        domain: &'a str,
        holds: u32,
    },
    HostPort(&'a HostPort),
    Request(&'s ResourceRequest),
    /// A claim that is `ReadWriteOncePod`.
    Claim(&'s Mount<'a>),
    /// A disk for one node, which replicas share that may not share a node.
    Disk(&'s Mount<'a>),
}

impl Limit<'_, '_> {
    /// Whether the pods of an old revision count against those of a new one.
    fn spans_revisions(&self) -> bool {
        match self {
            Self::AntiAffinity(term) => !term.has_label_keys,
            Self::Spread(spread, _) | Self::Skew { spread, .. } => !spread.has_label_keys,
            Self::HostPort(_) | Self::Request(_) | Self::Claim(_) | Self::Disk(_) => true,
        }
    }
}

pub struct Shortage<'s, 'a> {
    pub capacity: u32,
    pub limit: Limit<'s, 'a>,
}

impl<'a> Pod<'a> {
    /// The host port for which a DaemonSet's new pod waits, on a node whose old pod stops only afterwards.
    pub fn port_against_surge(&self) -> Option<&'a HostPort> {
        let surges = self.workload.is_daemon && self.workload.surge_only.is_some();
        self.placement.host_ports.first().filter(|_| surges)
    }
}

/// How a workload lacks room, from the least harm to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LackOfCapacity {
    /// The replicas fit, but the next update hangs.
    Update,
    /// With the other workloads that have no other pools, it requests more than those have.
    Together,
    /// The pods do not fit beside the workloads that they must avoid.
    Conflicts,
    Replicas {
        pending: u32,
        capacity: u32,
    },
}

impl<'a> Cluster<'a> {
    /// What `too-few-nodes`, `host-port-conflict` and `stuck-rollout` find for the pod at `position`.
    pub fn lack(&self, position: usize) -> Option<LackOfCapacity> {
        let pod = &self.pods[position];
        let replicas = pod.workload.replicas.map_or(0, |(count, _)| count);
        if let Some(Shortage { capacity, .. }) = self.shortage(pod, replicas) {
            return Some(LackOfCapacity::Replicas {
                pending: replicas - capacity,
                capacity,
            });
        }
        if self.inventory.is_declared && self.conflict_group(position).is_some() {
            return Some(LackOfCapacity::Conflicts);
        }
        if self
            .overloads()
            .iter()
            .any(|overload| overload.pods.contains(&position))
        {
            return Some(LackOfCapacity::Together);
        }
        pod.workload.surge_only.as_ref()?;
        let hangs = pod.port_against_surge().is_some() || self.surge_limit(pod, replicas).is_some();
        hangs.then_some(LackOfCapacity::Update)
    }

    /// The limit that leaves some of the replicas Pending, if one certainly does.
    pub fn shortage<'s>(&'s self, pod: &'s Pod<'a>, replicas: u32) -> Option<Shortage<'s, 'a>> {
        let shortages = self.shortages(pod, replicas).into_iter();
        shortages.min_by_key(|shortage| shortage.capacity)
    }

    /// The limit that lets the replicas fit, but no pod of the next revision beside them.
    pub fn surge_limit<'s>(&'s self, pod: &'s Pod<'a>, replicas: u32) -> Option<Limit<'s, 'a>> {
        let shortages = self.shortages(pod, replicas.checked_add(1)?);
        if shortages
            .iter()
            .any(|shortage| shortage.capacity < replicas)
        {
            return None;
        }
        let mut limits = shortages.into_iter().map(|shortage| shortage.limit);
        limits.find(Limit::spans_revisions)
    }

    fn shortages<'s>(&'s self, pod: &'s Pod<'a>, replicas: u32) -> Vec<Shortage<'s, 'a>> {
        let mut shortages = Vec::new();
        let mut add = |capacity: Option<u32>, limit| {
            if let Some(capacity) = capacity.filter(|capacity| (1..replicas).contains(capacity)) {
                shortages.push(Shortage { capacity, limit });
            }
        };
        if replicas < 2 || pod.node_name.is_some() {
            return Vec::new();
        }
        if let Some(mount) = pod.mounts.iter().find(|mount| mount.is_for_one_pod()) {
            add(Some(1), Limit::Claim(mount));
        }
        if let Some(mount) = pod.mounts.iter().find(|mount| mount.is_for_one_node())
            && self.usable(pod).all(|class| self.is_alone_on(pod, class))
            && self.usable(pod).next().is_some()
        {
            add(Some(1), Limit::Disk(mount));
        }
        if !self.inventory.is_whole_for(pod.workload) {
            return shortages;
        }
        for term in &pod.placement.anti_affinities {
            if meets_own_term(pod, term) == Fit::Yes {
                let capacity = self.usable_domains(pod, &term.topology_key, replicas);
                add(capacity, Limit::AntiAffinity(term));
            }
        }
        for spread in &pod.placement.spreads {
            if let Some(shortage) = self.spread_limit(pod, spread, replicas) {
                add(Some(shortage.capacity), shortage.limit);
            }
        }
        if let Some(port) = pod.placement.host_ports.first() {
            let capacity = self.usable_domains(pod, keys::HOSTNAME, replicas);
            add(capacity, Limit::HostPort(port));
        }
        if let Some((capacity, request)) = self.capacity_by_requests(pod, replicas) {
            add(Some(capacity), Limit::Request(request));
        }
        shortages
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kube::builder::{inventory, node, pool, workload};
    use crate::kube::{Pool, Workload};
    use crate::scheduler::testing::cluster;

    /// The room for five replicas of the first workload, if there is too little.
    fn capacity(workloads: &[Workload], pools: impl IntoIterator<Item = Pool>) -> Option<u32> {
        let inventory = inventory(pools);
        let cluster = cluster(&inventory, workloads);
        Some(cluster.shortage(&cluster.pods[0], 5)?.capacity)
    }

    fn racks() -> [Pool; 3] {
        [
            node("a").labelled("rack=1"),
            node("b").labelled("rack=2"),
            node("c").labelled("rack=3").tainted("x:NoSchedule"),
        ]
    }

    #[test]
    fn anti_affinity_leaves_room_for_one_replica_on_each_usable_node() {
        let web = [workload("web").away_from("web", keys::HOSTNAME)];
        assert_eq!(capacity(&web, racks()), Some(2));
        assert_eq!(capacity(&web, [pool("a").sized(4)]), Some(4));
        assert_eq!(capacity(&web, [pool("a").sized(5)]), None);
        assert_eq!(capacity(&web, [pool("a")]), None);
    }

    #[test]
    fn each_node_holds_as_many_as_its_own_size_allows() {
        let web = [workload("web").requesting("cpu", "2")];
        let sized = |name, cpu| node(name).offering("cpu", cpu);
        assert_eq!(capacity(&web, [sized("a", "3"), sized("b", "7")]), Some(4));
        assert_eq!(capacity(&web, [sized("a", "3"), sized("b", "8")]), None);
        assert_eq!(capacity(&web, [sized("a", "3"), pool("b").sized(1)]), None);
    }

    #[test]
    fn karpenter_adds_to_the_nodes_that_it_has_made() {
        let web = [workload("web").listening(80)];
        assert_eq!(capacity(&web, [node("a")]), Some(1));
        assert_eq!(
            capacity(&web, [node("a").labelled("karpenter.sh/nodepool=x")]),
            None
        );
    }

    #[test]
    fn anti_affinity_to_others_does_not_limit_the_replicas() {
        assert_eq!(
            capacity(&[workload("web").away_from("db", "rack")], racks()),
            None
        );
    }

    #[test]
    fn a_tainted_domain_holds_the_spread_back_unless_taints_are_honoured() {
        let mut web = [workload("web").spread_over("rack")];
        assert_eq!(capacity(&web, racks()), Some(2));
        web[0].placement.spreads[0].counts_tainted = false;
        assert_eq!(capacity(&web, racks()), None);
        web[0].placement.spreads[0].min_domains = 3;
        assert_eq!(capacity(&web, racks()), Some(2));
    }

    #[test]
    fn a_full_domain_holds_the_spread_back() {
        let racks = |small| {
            [
                pool("a").labelled("rack=1").sized(small),
                pool("b").labelled("rack=2").sized(9),
            ]
        };
        let web = [workload("web").spread_over("rack").listening(80)];
        assert_eq!(capacity(&web, racks(1)), Some(3));
        assert_eq!(capacity(&web, racks(2)), None);
    }

    #[test]
    fn another_workload_with_the_same_labels_may_fill_the_empty_domain() {
        let web = workload("web").spread_over("rack");
        let twin = Workload {
            labels: web.labels.clone(),
            ..workload("twin")
        };
        assert_eq!(capacity(&[web, twin], racks()), None);
    }
}
