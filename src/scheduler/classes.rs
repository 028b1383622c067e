//! Groups the pools that no pod can tell apart, so that thousands of nodes are judged as a few.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::admission::Pod;
use super::daemon_shares::DaemonShares;
use crate::base::{SortedMap, sorted_unique, words};
use crate::kube::{
    Effect, NODE_NAME, Operator, OtherLabels, Pool, Provisioner, Taint, agents, keys,
};

pub struct Class<'a> {
    pub members: Vec<&'a Pool>,
    /// The most nodes that the members can have together.
    pub count: Option<u32>,
    /// Karpenter makes some of the members, and adds nodes like them.
    pub can_grow: bool,
}

impl<'a> Class<'a> {
    pub fn of(pools: impl IntoIterator<Item = &'a Pool>) -> Self {
        let mut class = Self {
            members: Vec::new(),
            count: Some(0),
            can_grow: false,
        };
        for pool in pools {
            class.add(pool);
        }
        class
    }

    pub fn sample(&self) -> &'a Pool {
        self.members[0]
    }

    fn add(&mut self, pool: &'a Pool) {
        self.members.push(pool);
        let is_of_karpenter = pool.provisioner == Some(Provisioner::Karpenter)
            || pool.labels.contains_key(keys::NODE_POOL);
        // A static pool's `replicas`, or a limit on nodes, bounds even Karpenter.
        let is_bounded = !pool.is_node && pool.count.is_some_and(|count| count > 0);
        self.can_grow |= is_of_karpenter && !is_bounded;
        self.count = self
            .count
            .zip(pool.size())
            .map(|(sum, count)| sum.saturating_add(count));
    }

    pub fn names(&self) -> String {
        words::some_of(
            self.members.iter().map(|pool| &pool.name),
            self.members.len(),
        )
    }

    /// `pool web` or `nodes a, b, c and 7 more`.
    pub fn title(&self) -> String {
        let noun = if self.sample().is_node {
            "node"
        } else {
            "pool"
        };
        format!(
            "{noun}{} {}",
            if self.members.len() == 1 { "" } else { "s" },
            self.names()
        )
    }
}

/// What the pods ask about a node.
#[derive(Default)]
struct Questions<'a> {
    /// For each key, the values that some pod names.
    values: HashMap<&'a str, HashSet<&'a str>>,
    /// Keys of which every value matters.
    compared: HashSet<&'a str>,
    amounts: BTreeMap<&'a str, BTreeSet<i64>>,
}

impl<'a> Questions<'a> {
    fn add(&mut self, pod: &'a Pod<'_>) {
        let placement = pod.placement;
        let added = pod
            .added_selector
            .iter()
            .copied()
            .chain(pod.possible_selector.iter().copied());
        let terms = pod.mounts.iter().flat_map(|mount| mount.terms());
        let of_volumes = terms.flat_map(|term| &term.requirements);
        if pod.mounts.iter().any(|mount| mount.hasty_class().is_some()) {
            self.values.entry(keys::ZONE).or_default();
            self.compared.insert(keys::ZONE);
        }
        for wanted in placement
            .requirements()
            .chain(placement.preferences())
            .chain(added)
            .chain(of_volumes)
        {
            self.values
                .entry(&wanted.key)
                .or_default()
                .extend(wanted.values.iter().map(|value| value.as_str()));
            if matches!(wanted.operator, Operator::Gt | Operator::Lt) {
                self.compared.insert(&wanted.key);
            }
        }
        let peers = placement
            .affinities
            .iter()
            .chain(&placement.anti_affinities)
            .map(|term| &term.topology_key);
        for key in peers.chain(placement.spreads.iter().map(|spread| &spread.topology_key)) {
            self.values.entry(key).or_default();
            if key != keys::HOSTNAME {
                self.compared.insert(key);
            }
        }
        for request in pod.requests.iter() {
            self.amounts
                .entry(&request.resource)
                .or_default()
                .insert(request.amount);
        }
    }

    fn answers<'p>(&self, pool: &'p Pool) -> Answers<'p> {
        let listed = pool
            .labels
            .iter()
            .map(|(key, label)| (key.as_str(), label.value.as_deref().unwrap_or_default()));
        let mut labels = Vec::new();
        for (key, value) in listed.chain([(NODE_NAME, pool.name.as_str())]) {
            if let Some(named) = self.values.get(key) {
                let matters = named.contains(value) || self.compared.contains(key);
                labels.push((key, matters.then_some(value)));
            }
        }
        let mut largest_requests = Vec::new();
        for (resource, amounts) in &self.amounts {
            let largest = |offered| amounts.range(..=offered).next_back().copied();
            largest_requests.push(pool.offers(resource).map(largest));
        }
        Answers {
            other_labels: pool.other_labels,
            is_windows: pool.label(keys::OS) == Some("windows"),
            has_gpu: agents::has_gpu(pool),
            labels,
            taints: sorted_unique(pool.taints.iter().map(Taint::identity)),
            largest_requests,
        }
    }
}

/// All that the pods can learn about a node.
#[derive(PartialEq, Eq, Hash)]
struct Answers<'a> {
    other_labels: OtherLabels,
    /// Rules ask these two, even if no pod does.
    is_windows: bool,
    has_gpu: bool,
    /// The labels that are asked about, with their values where those matter.
    labels: Vec<(&'a str, Option<&'a str>)>,
    taints: Vec<(&'a str, Option<&'a str>, Effect)>,
    /// For each resource whose amount is known, the largest request that fits.
    largest_requests: Vec<Option<Option<i64>>>,
}

/// Only nodes come in thousands, and only their labels need no guessing.
fn can_share_a_class(pool: &Pool) -> bool {
    pool.is_node
        && pool.other_labels != OtherLabels::Platform
        && !pool.has_unknown_taints
        && pool.namespaces.is_empty()
        && pool.labels.values().all(|label| label.value.is_known())
}

pub(super) fn group<'a>(pools: &'a [Pool], pods: &[Pod<'_>]) -> Vec<Class<'a>> {
    if pools.iter().filter(|pool| can_share_a_class(pool)).count() < 2 {
        return pools.iter().map(|pool| Class::of([pool])).collect();
    }
    let mut questions = Questions::default();
    for pod in pods {
        questions.add(pod);
    }
    let mut classes: Vec<Class<'a>> = Vec::new();
    let mut positions = HashMap::default();
    for pool in pools {
        let mut position = classes.len();
        if can_share_a_class(pool) {
            position = *positions.entry(questions.answers(pool)).or_insert(position);
        }
        match classes.get_mut(position) {
            Some(class) => class.add(pool),
            None => classes.push(Class::of([pool])),
        }
    }
    classes
}

/// Nodes of one class may differ in which requests fit once their DaemonSets have taken a share.
pub(super) fn split_by_room<'a>(
    classes: Vec<Class<'a>>,
    pods: &[Pod<'_>],
    shares: &DaemonShares<'a>,
) -> Vec<Class<'a>> {
    if shares.is_empty() || classes.iter().all(|class| class.members.len() == 1) {
        return classes;
    }
    let mut amounts: BTreeMap<&str, BTreeSet<i64>> = BTreeMap::new();
    for request in pods.iter().flat_map(|pod| pod.requests.iter()) {
        amounts
            .entry(&request.resource)
            .or_default()
            .insert(request.amount);
    }
    let largest_requests = |pool: &Pool| -> Vec<Option<i64>> {
        let largest = |(resource, amounts): (&&str, &BTreeSet<i64>)| {
            amounts
                .range(..=shares.left_on(pool, resource)?)
                .next_back()
                .copied()
        };
        amounts.iter().map(largest).collect()
    };
    let split = |class: Class<'a>| {
        let mut parts: SortedMap<_, Vec<&Pool>> = SortedMap::default();
        for pool in class.members {
            parts.entry(largest_requests(pool)).or_default().push(pool);
        }
        parts.into_values().map(Class::of)
    };
    classes.into_iter().flat_map(split).collect()
}

/// `None` if the class may grow.
pub(super) fn fixed_size(class: &Class<'_>) -> Option<u32> {
    class.count.filter(|_| !class.can_grow)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kube::Workload;
    use crate::kube::builder::{node, pool, workload};
    use crate::scheduler::testing::admitted;

    fn titles(workload: &Workload, pools: &[Pool]) -> Vec<String> {
        group(pools, &[admitted(workload)])
            .iter()
            .map(Class::title)
            .collect()
    }

    #[test]
    fn nodes_differ_only_in_what_some_pod_asks_about() {
        let nodes = [
            node("a").labelled("size=1"),
            node("b").labelled("size=2"),
            node("c").labelled("size=3"),
        ];
        assert_eq!(titles(&workload("web"), &nodes), ["nodes a, b, c"]);
        assert_eq!(
            titles(&workload("web").selecting("size=2"), &nodes),
            ["nodes a, c", "node b"]
        );
        assert_eq!(
            titles(&workload("web").requiring(&["size>1"]), &nodes).len(),
            3
        );
    }

    #[test]
    fn sizes_differ_only_if_a_request_lies_between_them() {
        let nodes =
            [("a", "1"), ("b", "2"), ("c", "8")].map(|(name, cpu)| node(name).offering("cpu", cpu));
        assert_eq!(
            titles(&workload("web").requesting("cpu", "2"), &nodes),
            ["node a", "nodes b, c"]
        );
    }

    #[test]
    fn pools_and_differently_tainted_nodes_stay_apart() {
        let pools = [
            pool("a"),
            pool("b"),
            node("c"),
            node("d").tainted("x:NoSchedule"),
        ];
        assert_eq!(
            titles(&workload("web"), &pools),
            ["pool a", "pool b", "node c", "node d"]
        );
    }

    #[test]
    fn a_class_counts_its_nodes() {
        assert_eq!(group(&[node("a"), node("b")], &[])[0].count, Some(2));
    }
}
