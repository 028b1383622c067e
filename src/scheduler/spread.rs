//! How many replicas a hard topology spread lets the scheduler place.

use foldhash::{HashMap, HashSet};

use super::admission::Pod;
use super::classes::{Class, fixed_size};
use super::cluster::Cluster;
use super::replicas::{Limit, Shortage};
use super::verdict::Verdict;
use crate::base::SortedMap;
use crate::kube::{Fit, TopologySpreadConstraint, keys};

impl<'a> Cluster<'a> {
    pub(super) fn spread_limit(
        &self,
        pod: &Pod<'a>,
        spread: &'a TopologySpreadConstraint,
        replicas: u32,
    ) -> Option<Shortage<'_, 'a>> {
        let key = spread.topology_key.as_str();
        let usable = self.usable_domains(pod, key, replicas.div_ceil(spread.max_skew.max(1)))?;
        if !self.counts_only_itself(pod, spread) {
            return None;
        }
        let empty = self.empty_domain(pod, spread);
        let capacities = self.capacities(pod, spread, replicas);
        let held_to = |most: u32| {
            let each = capacities
                .as_ref()?
                .values()
                .map(|domain| domain.capacity.min(most));
            Some(each.fold(0, u32::saturating_add))
        };
        if empty.is_some() || usable < spread.min_domains {
            return Some(Shortage {
                capacity: held_to(spread.max_skew)
                    .unwrap_or(usable.saturating_mul(spread.max_skew)),
                limit: Limit::Spread(spread, empty),
            });
        }
        // No domain gets more than `maxSkew` above the one with the least room.
        let counted = capacities
            .as_ref()?
            .iter()
            .filter(|(_, domain)| domain.is_counted);
        let (holds, domain) = counted
            .map(|(name, domain)| (domain.capacity, *name))
            .min()?;
        let capacity = held_to(holds.saturating_add(spread.max_skew))?;
        // Otherwise the spread takes nothing away, and another limit is the cause.
        (capacity < held_to(replicas)?).then_some(Shortage {
            capacity,
            limit: Limit::Skew {
                spread,
                domain,
                holds,
            },
        })
    }

    /// The domains that the pod can use, unless they are single nodes.
    fn capacities(
        &self,
        pod: &Pod<'a>,
        spread: &TopologySpreadConstraint,
        replicas: u32,
    ) -> Option<SortedMap<&'a str, DomainCapacity>> {
        if spread.topology_key == keys::HOSTNAME {
            return None;
        }
        let mut capacities: SortedMap<&str, DomainCapacity> = SortedMap::default();
        for class in self.usable(pod) {
            let name = self.labels.value(class.sample(), &spread.topology_key)?;
            let domain = capacities.entry(name).or_default();
            if domain.capacity < replicas {
                let more = self.capacity_on(pod, class, replicas).unwrap_or(replicas);
                domain.capacity = domain.capacity.saturating_add(more);
            }
            domain.is_counted = domain.is_counted
                || self.is_counted(pod, spread, class, &self.judge(pod, class.sample()));
        }
        Some(capacities)
    }

    /// If not, another workload's pods could fill the empty domain.
    fn counts_only_itself(&self, pod: &Pod<'a>, spread: &TopologySpreadConstraint) -> bool {
        let own = &pod.workload.subject;
        let is_neighbour = |other: &Pod<'a>| {
            let other = &other.workload.subject;
            let is_itself = own.kind == other.kind && own.name == other.name;
            let is_elsewhere = own.namespace.is_some()
                && other.namespace.is_some()
                && own.namespace != other.namespace;
            !is_itself && !is_elsewhere
        };
        let mut matching = self.peers().matching(&spread.selector);
        pod.workload.has_labels(&spread.selector) == Fit::Yes
            && !matching.any(|(_, other)| is_neighbour(other))
    }

    /// The first class that makes the scheduler count a domain in which the pod cannot run.
    fn empty_domain(&self, pod: &Pod<'a>, spread: &TopologySpreadConstraint) -> Option<&Class<'a>> {
        let key = spread.topology_key.as_str();
        let mut usable = HashSet::default();
        let mut counted = HashMap::default();
        for (position, class) in self.classes.iter().enumerate() {
            let domains = if key == keys::HOSTNAME {
                vec![Domain::NodesOf(position)]
            } else {
                let values = self.labels.values(class.sample(), key).unwrap_or_default();
                values.into_iter().map(Domain::Value).collect()
            };
            let verdict = self.judge(pod, class.sample());
            // A pool of several zones may have no node in one of them.
            if let [domain] = domains[..]
                && self.is_counted(pod, spread, class, &verdict)
            {
                counted.entry(domain).or_insert(position);
            }
            if verdict.fit() != Fit::No {
                usable.extend(domains);
            }
        }
        counted.retain(|domain, _| !usable.contains(domain));
        Some(&self.classes[counted.into_values().min()?])
    }

    /// Whether the scheduler certainly counts the class's nodes when it measures the skew.
    fn is_counted(
        &self,
        pod: &Pod<'a>,
        spread: &TopologySpreadConstraint,
        class: &Class<'a>,
        verdict: &Verdict<'a>,
    ) -> bool {
        let pool = class.sample();
        let is_tolerated = || {
            !pool.has_unknown_taints
                && pool
                    .taints
                    .iter()
                    .all(|taint| !taint.blocks() || pod.tolerates(taint) == Fit::Yes)
        };
        let has_key = |spread: &TopologySpreadConstraint| {
            self.labels.has(pool, &spread.topology_key) == Fit::Yes
        };
        (spread.counts_unselected || verdict.selection() == Fit::Yes)
            && (spread.counts_tainted || is_tolerated())
            && fixed_size(class).is_some_and(|count| count > 0)
            && pod.placement.spreads.iter().all(has_key)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Domain<'a> {
    /// Under the hostname key, the nodes of the class at this position.
    NodesOf(usize),
    Value(&'a str),
}

#[derive(Default)]
struct DomainCapacity {
    /// For the pod's replicas, but for the spread. All of them, if that is unknown.
    capacity: u32,
    is_counted: bool,
}
