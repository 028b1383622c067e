//! Whether a workload and its rivals all fit.

use std::ptr;

use tiny_sort::stable::sort_by_key;

use super::admission::Pod;
use super::capacity::Domains;
use super::classes::Class;
use super::cluster::Cluster;
use super::conflicts::Conflict;
use super::peers::meets_own_term;
use super::port_index::stays;
use crate::kube::{Fit, PodAffinityTerm, keys};

/// A pod and its rivals, which need more domains than there are.
pub struct ConflictGroup<'s, 'a> {
    pub conflicts: Vec<(&'s Pod<'a>, Conflict<'a>)>,
    pub shortfall: Shortfall<'s, 'a>,
}

impl<'a> ConflictGroup<'_, 'a> {
    pub fn cause(&self) -> Conflict<'a> {
        self.conflicts[0].1
    }
}

pub enum Shortfall<'s, 'a> {
    /// Both are DaemonSets, and run on this class.
    Everywhere(&'s Class<'a>),
    /// `free` leaves out the nodes that a DaemonSet among the rivals takes.
    Domains { needed: u32, free: u32 },
}

/// How many domains the pods of a workload that is no DaemonSet take at least.
fn demand(pod: &Pod<'_>, key: &str) -> u32 {
    let on_nodes = key == keys::HOSTNAME;
    let is_apart = |term: &PodAffinityTerm| {
        (on_nodes || term.topology_key == key) && meets_own_term(pod, term) == Fit::Yes
    };
    let takes_one_each = (on_nodes && !pod.placement.host_ports.is_empty())
        || pod.placement.anti_affinities.iter().any(is_apart);
    match pod.workload.replicas {
        Some((count, _)) if takes_one_each => count,
        _ => 1,
    }
}

impl<'a> Cluster<'a> {
    /// The rivals beside which the pod at `position` certainly leaves some pod Pending.
    pub fn conflict_group(&self, position: usize) -> Option<ConflictGroup<'_, 'a>> {
        let pod = &self.pods[position];
        if !stays(pod) {
            return None;
        }
        let mut keys: Vec<&str> = Vec::new();
        if !pod.placement.host_ports.is_empty() {
            keys.push(keys::HOSTNAME);
        }
        keys.extend(
            pod.placement
                .anti_affinities
                .iter()
                .map(|term| &*term.topology_key),
        );
        keys.dedup();
        keys.into_iter().find_map(|key| {
            let conflicts = self.conflicts(position, key);
            if pod.workload.is_daemon {
                self.conflicts_of_daemons(pod, conflicts, key)
            } else {
                self.conflicts_of_replicas(pod, conflicts, key)
            }
        })
    }

    fn surely_runs(&self, pod: &Pod<'a>, class: &Class<'a>) -> bool {
        self.surely_runs_on(pod, class.sample())
    }

    fn conflicts_of_daemons<'s>(
        &'s self,
        pod: &Pod<'a>,
        mut conflicts: Vec<(&'s Pod<'a>, Conflict<'a>)>,
        key: &str,
    ) -> Option<ConflictGroup<'s, 'a>> {
        conflicts.retain(|(other, _)| other.workload.is_daemon && key == keys::HOSTNAME);
        if conflicts.is_empty() {
            return None;
        }
        let mut classes = self
            .candidates(pod)
            .filter(|class| self.surely_runs(pod, class));
        classes.find_map(|class| {
            let conflicting = conflicts
                .iter()
                .find(|(other, _)| self.surely_runs(other, class))?;
            Some(ConflictGroup {
                conflicts: vec![*conflicting],
                shortfall: Shortfall::Everywhere(class),
            })
        })
    }

    fn conflicts_of_replicas<'s>(
        &'s self,
        pod: &'s Pod<'a>,
        conflicts: Vec<(&'s Pod<'a>, Conflict<'a>)>,
        key: &str,
    ) -> Option<ConflictGroup<'s, 'a>> {
        if conflicts.is_empty() || !self.inventory.is_whole_for(pod.workload) {
            return None;
        }
        let (mut daemons, others): (Vec<_>, Vec<_>) = conflicts
            .into_iter()
            .partition(|(other, _)| other.workload.is_daemon);
        daemons.retain(|_| key == keys::HOSTNAME);
        let demands = others.iter().map(|(other, _)| demand(other, key));
        let enough = demands.fold(demand(pod, key), u32::saturating_add);
        let is_taken = |class: &Class<'a>| {
            let mut daemons = daemons.iter();
            daemons.any(|(daemon, _)| self.surely_runs(daemon, class))
        };
        let free = |pod: &'s Pod<'a>, domains| {
            let classes = self.usable(pod).filter(|class| !is_taken(class));
            self.add_domains(domains, classes, key, enough)
        };
        let mut domains = free(pod, Domains::default())?;
        let mut needed = demand(pod, key);
        let mut members: Vec<(&Pod<'a>, Conflict<'a>)> = Vec::new();
        for (other, cause) in self.by_capacity(others, &domains, key, enough) {
            if needed > domains.count() {
                break;
            }
            let excludes_all = members
                .iter()
                .all(|(member, _)| self.conflict(other, member, key).is_some());
            // A DaemonSet takes nodes only from those that are its rivals too.
            let meets_daemons = daemons
                .iter()
                .all(|(daemon, _)| self.conflict(other, daemon, key).is_some());
            if excludes_all && meets_daemons {
                domains = free(other, domains)?;
                needed = needed.saturating_add(demand(other, key));
                members.push((other, cause));
            }
        }
        let free = domains.count();
        if needed <= free {
            return None;
        }
        daemons.retain(|(daemon, _)| {
            self.usable(pod)
                .any(|class| self.surely_runs(daemon, class))
        });
        daemons.extend(members);
        (!daemons.is_empty()).then_some(ConflictGroup {
            conflicts: daemons,
            shortfall: Shortfall::Domains { needed, free },
        })
    }

    /// The rivals that compete for these domains, starting with the one that has least room to spare.
    fn by_capacity<'s>(
        &'s self,
        conflicts: Vec<(&'s Pod<'a>, Conflict<'a>)>,
        domains: &Domains<'s, 'a>,
        key: &str,
        enough: u32,
    ) -> impl Iterator<Item = (&'s Pod<'a>, Conflict<'a>)> + use<'s, 'a> {
        let shares_domain = |one: &Class<'a>, other: &Class<'a>| {
            let values =
                |class: &Class<'a>| self.labels.values(class.sample(), key).unwrap_or_default();
            let overlap = || {
                values(one)
                    .iter()
                    .any(|value| values(other).contains(value))
            };
            ptr::eq(one, other) || (key != keys::HOSTNAME && overlap())
        };
        let mut competing = Vec::new();
        for conflicting @ (other, _) in conflicts {
            let Some(own) = self.add_domains(Domains::default(), self.usable(other), key, enough)
            else {
                continue;
            };
            let competes = own.classes.iter().any(|one| {
                let mut classes = domains.classes.iter();
                classes.any(|class| shares_domain(one, class))
            });
            // One that does not fit even alone has its own finding.
            if competes && let Some(spare) = own.count().checked_sub(demand(other, key)) {
                competing.push((spare, conflicting));
            }
        }
        sort_by_key(&mut competing, |(spare, _)| *spare);
        competing.into_iter().map(|(_, conflicting)| conflicting)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kube::builder::{inventory, node, pool, workload};
    use crate::kube::{Pool, Workload};
    use crate::scheduler::testing::cluster;

    /// For each workload, how many rivals crowd it out.
    fn crowded(workloads: &[Workload], pools: impl IntoIterator<Item = Pool>) -> Vec<usize> {
        let inventory = inventory(pools);
        let cluster = cluster(&inventory, workloads);
        (0..workloads.len())
            .map(|at| {
                cluster
                    .conflict_group(at)
                    .map_or(0, |conflict_group| conflict_group.conflicts.len())
            })
            .collect()
    }

    fn on_port(name: &str, replicas: u32) -> Workload {
        workload(name).replicated(replicas).listening(80)
    }

    #[test]
    fn three_that_fit_in_pairs_may_not_fit_together() {
        let all = [on_port("a", 1), on_port("b", 1), on_port("c", 1)];
        assert_eq!(crowded(&all, [pool("p").sized(2)]), [0, 0, 2]);
        assert_eq!(crowded(&all, [pool("p").sized(3)]), [0, 0, 0]);
        assert_eq!(crowded(&all, [pool("p")]), [0, 0, 0]);
    }

    #[test]
    fn a_rival_with_room_elsewhere_hides_no_shortage() {
        let pinned = |name| on_port(name, 1).selecting("edge=1");
        let all = [on_port("a", 1), pinned("b"), pinned("c")];
        let nodes = [node("x").labelled("edge=1"), node("y"), node("z")];
        assert_eq!(crowded(&all, nodes), [0, 0, 1]);
    }

    #[test]
    fn a_daemonset_takes_every_node_however_many_there_are() {
        let all = [on_port("a", 1), on_port("b", 1).daemon()];
        assert_eq!(crowded(&all, [pool("p")]), [1, 0]);
        let tolerant = [on_port("a", 1).tolerating("x"), on_port("b", 1).daemon()];
        let pools = [pool("p"), pool("q").tainted("x:NoSchedule")];
        assert_eq!(crowded(&tolerant, pools), [0, 0]);
    }

    #[test]
    fn anti_affinity_binds_both_sides_and_is_reported_once() {
        let shy = |name, other| {
            workload(name)
                .replicated(1)
                .away_from(other, keys::HOSTNAME)
        };
        let one_sided = [shy("a", "b"), workload("b").replicated(1)];
        assert_eq!(crowded(&one_sided, [node("x")]), [1, 0]);
        assert_eq!(
            crowded(&[shy("a", "b"), shy("b", "a")], [node("x")]),
            [0, 1]
        );
    }

    #[test]
    fn a_copy_of_the_same_object_is_no_rival() {
        let copies = [on_port("a", 1), on_port("a", 1)];
        assert_eq!(crowded(&copies, [node("x")]), [0, 0]);
    }
}
