//! An inventory with the pods that go to it, indexed for judging.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use tiny_sort::stable::sort;

use super::admission::Pod;
use super::class_index::{ClassIndex, picked};
use super::classes::{self, Class, fixed_size};
use super::daemon_shares::DaemonShares;
use super::labels::Labels;
use super::peers::Peers;
use super::pods::Pods;
use super::port_index::{MAX_CONFLICTS, are_two_objects};
use super::verdict::{self, Obstacle, Verdict};
use crate::base::Str;
use crate::kube::{
    Completeness, Fit, Inventory, Known, NodeAgent, Operator, Pool, Requirement, Taint, Toleration,
    TolerationOperator, keys,
};

/// Taints, each with the position of a class that carries it.
type Carriers<'a> = Vec<(&'a Taint, usize)>;

pub struct Cluster<'a> {
    pub inventory: &'a Inventory,
    pub pods: Arc<Pods<'a>>,
    pub classes: Vec<Class<'a>>,
    pub labels: Labels<'a>,
    pub(super) class_index: ClassIndex<'a>,
    /// The zones in which the pools are known to have nodes.
    pub(super) zones: BTreeSet<&'a str>,
    pub(super) has_class_of_fixed_size: bool,
    pub(super) shares: DaemonShares<'a>,
    pub(super) overloads: OnceLock<Vec<Overload>>,
    /// By key, and again by key and value.
    taints: HashMap<(&'a str, Option<&'a str>), Carriers<'a>>,
    taint_keys: Vec<&'a str>,
}

/// Workloads that can run only on some bounded pools, and request more than those have.
pub struct Overload {
    /// The positions of the classes, and of the pods that can run on no others.
    pub classes: Vec<usize>,
    pub pods: Vec<usize>,
    pub resource: Str,
    pub requested: i64,
    pub left: i64,
}

impl<'a> Cluster<'a> {
    /// `pods` must have been admitted under the inventory's settings.
    pub fn new(inventory: &'a Inventory, pods: Arc<Pods<'a>>) -> Self {
        let labels = Labels::new(inventory);
        let classes = classes::group(&inventory.pools, &pods);
        // Only a declared inventory says that two workloads share a cluster.
        let shares = if inventory.is_declared {
            let members: Vec<_> = classes.iter().map(|class| &class.members[..]).collect();
            DaemonShares::new(&members, &pods, &labels)
        } else {
            DaemonShares::default()
        };
        let classes = classes::split_by_room(classes, &pods, &shares);
        let mut taints: HashMap<_, Vec<_>> = HashMap::default();
        for (position, class) in classes.iter().enumerate() {
            for taint in &class.sample().taints {
                for value in [None, Some(taint.value.as_deref().unwrap_or("<unknown>"))] {
                    taints
                        .entry((taint.key.as_str(), value))
                        .or_default()
                        .push((taint, position));
                }
            }
        }

        let mut taint_keys: Vec<&str> = taints
            .keys()
            .filter(|(_, value)| value.is_none())
            .map(|(key, _)| *key)
            .collect();
        sort(&mut taint_keys);
        Self {
            class_index: ClassIndex::new(&classes, &pods.selected_keys, &labels),
            zones: known_zones(&inventory.pools),
            has_class_of_fixed_size: classes.iter().any(|class| fixed_size(class).is_some()),
            shares,
            overloads: OnceLock::new(),
            inventory,
            pods,
            classes,
            labels,
            taints,
            taint_keys,
        }
    }

    /// Whether the pod can run on the pool, with every reason why not.
    pub fn judge(&self, pod: &Pod<'a>, pool: &'a Pool) -> Verdict<'a> {
        let mut verdict = verdict::judge(pod, pool, &self.labels);
        self.shares.add_to(&mut verdict, pod, pool);
        if pod.node_name.is_none() {
            for term in &pod.placement.affinities {
                let fit = self.peers().has_one_near(pod, term, pool);
                verdict.add(fit, || Obstacle::Peer(term));
            }
            if self.inventory.is_declared
                && !pod.workload.is_owned
                && let Some(obstacle) = self.taken_port(pod, pool)
            {
                verdict.add(Fit::Maybe, || obstacle);
            }
        }
        verdict
    }

    /// A DaemonSet that takes one of the pod's ports there. Whichever of the two comes second stays Pending.
    fn taken_port(&self, pod: &Pod<'a>, pool: &'a Pool) -> Option<Obstacle<'a>> {
        let ports = pod.placement.host_ports.iter();
        let mut daemons = ports.flat_map(|port| {
            self.pods.by_port.taking(port.number)[0]
                .iter()
                .take(MAX_CONFLICTS)
        });
        daemons.find_map(|&position| {
            let daemon = &self.pods[position];
            let (port, _) = self.pods.by_port.shared_port(pod, daemon)?;
            let is_taken = are_two_objects(pod, daemon) && self.surely_runs_on(daemon, pool);
            is_taken.then_some(Obstacle::HostPort(port, daemon.workload))
        })
    }

    /// Unless another pod is in its way.
    pub(super) fn surely_runs_on(&self, pod: &Pod<'a>, pool: &'a Pool) -> bool {
        pod.placement.affinities.is_empty()
            && verdict::judge(pod, pool, &self.labels).fit() == Fit::Yes
    }

    pub(super) fn peers(&self) -> Peers<'_, 'a> {
        Peers {
            pods: &self.pods,
            pod_index: &self.pods.by_label,
            classes: &self.classes,
            class_index: &self.class_index,
            labels: &self.labels,
        }
    }

    /// Every class that the pod's selectors may pick, and perhaps some more.
    pub fn candidates(&self, pod: &Pod<'_>) -> impl Iterator<Item = &Class<'a>> + use<'_, 'a> {
        picked(&self.classes, self.class_index.candidates(pod))
    }

    /// The classes at these positions, which are in order, that the pod's selectors may pick.
    pub fn candidates_among(&self, pod: &Pod<'_>, positions: &[usize]) -> Vec<usize> {
        let Some(mut candidates) = self.class_index.candidates(pod) else {
            return positions.to_vec();
        };
        candidates.retain(|position| positions.binary_search(position).is_ok());
        candidates
    }

    pub fn providers<'s>(&'s self, service: &NodeAgent) -> impl Iterator<Item = &'s Pod<'a>> {
        let pods = self
            .pods
            .providers
            .iter()
            .map(|&position| &self.pods[position]);
        pods.filter(move |pod| {
            pod.workload.role == Completeness::Whole && pod.workload.services.contains(service)
        })
    }

    /// The pods that a label selector does or may match, in any namespace.
    pub fn pods_matching<'s>(
        &'s self,
        selector: &'s [Requirement],
    ) -> impl Iterator<Item = (Fit, &'s Pod<'a>)> {
        self.peers().matching(selector)
    }

    /// The classes that do or may meet all of the requirements.
    pub fn classes_meeting<'s>(
        &'s self,
        requirements: &'s [Requirement],
    ) -> impl Iterator<Item = (Fit, &'s Class<'a>)> {
        let meets = |class: &Class<'a>| {
            Fit::all(
                requirements
                    .iter()
                    .map(|wanted| self.labels.meets(class.sample(), wanted, &[requirements])),
            )
        };
        picked(&self.classes, self.class_index.meeting(requirements))
            .map(move |class| (meets(class), class))
            .filter(|(fit, _)| *fit != Fit::No)
    }

    /// The verdicts on `candidates`.
    pub fn verdicts<'s>(
        &'s self,
        pod: &'s Pod<'a>,
    ) -> impl Iterator<Item = (&'s Class<'a>, Verdict<'a>)> {
        self.candidates(pod)
            .map(|class| (class, self.judge(pod, class.sample())))
    }

    /// Whether the pod's selectors surely allow a node of the pool that meets `also`, where the nodes of one pool differ.
    pub fn can_choose(&self, pod: &Pod<'a>, pool: &Pool, also: &[Requirement]) -> bool {
        let added: Vec<Requirement> = pod
            .added_selector
            .iter()
            .chain(&pod.possible_selector)
            .copied()
            .cloned()
            .collect();
        let allows = |term: &[Requirement]| {
            let beside = [&pod.placement.node_selector[..], &added, term, also];
            also.iter()
                .chain(term)
                .all(|wanted| self.labels.meets(pool, wanted, &beside) == Fit::Yes)
        };
        let terms = &pod.placement.required;
        if terms.is_empty() {
            allows(&[])
        } else {
            terms.iter().any(|term| allows(&term.requirements))
        }
    }

    pub fn can_run(&self, pod: &Pod<'a>) -> Fit {
        Fit::any(self.verdicts(pod).map(|(_, verdict)| verdict.fit()))
    }

    pub fn taints(&self) -> impl Iterator<Item = (&'a Taint, &Class<'a>)> {
        self.classes.iter().flat_map(|class| {
            class
                .sample()
                .taints
                .iter()
                .map(move |taint| (taint, class))
        })
    }

    /// Each distinct key among the taints.
    pub fn taint_keys(&self) -> &[&'a str] {
        &self.taint_keys
    }

    pub fn taints_with_key<'s>(
        &'s self,
        key: &'s str,
    ) -> impl Iterator<Item = (&'s Taint, &'s Class<'a>)> {
        let taints: &HashMap<(&str, Option<&str>), _> = &self.taints;
        taints
            .get(&(key, None))
            .into_iter()
            .flatten()
            .map(|&(taint, position)| (taint, &self.classes[position]))
    }

    pub fn has_taint_key(&self, key: &str) -> bool {
        self.taints.contains_key(&(key, None))
    }

    /// The taints that a toleration with a key does or may match.
    pub fn taints_matching<'s>(
        &'s self,
        toleration: &'s Toleration,
    ) -> impl Iterator<Item = (&'s Taint, &'s Class<'a>)> {
        let values = match toleration
            .value
            .as_deref()
            .filter(|_| toleration.operator == Known::Is(TolerationOperator::Equal))
        {
            Some(value) => vec![Some(value), Some("<unknown>")],
            None => vec![None],
        };
        let taints: &HashMap<(&str, Option<&str>), _> = &self.taints;
        let found = values
            .into_iter()
            .filter_map(|value| taints.get(&(toleration.key(), value)))
            .flatten();
        found
            .filter(|(taint, _)| toleration.tolerates(taint) != Fit::No)
            .map(|&(taint, position)| (taint, &self.classes[position]))
    }
}

fn known_zones(pools: &[Pool]) -> BTreeSet<&str> {
    let mut zones = BTreeSet::new();
    for pool in pools {
        zones.extend(pool.label(keys::ZONE));
        let listed = pool.requirements.iter().filter(|requirement| {
            requirement.key == keys::ZONE && requirement.operator == Operator::In
        });
        zones.extend(
            listed
                .flat_map(|requirement| &requirement.values)
                .map(|zone| zone.as_str()),
        );
    }
    zones
}
