//! Workloads that can run only on bounded pools, and that do not fit there together.

use std::cmp::Reverse;

use foldhash::HashSet;
use tiny_sort::stable::sort_by_key;

use super::admission::Pod;
use super::classes::{Class, fixed_size};
use super::cluster::{Cluster, Overload};
use crate::base::{SortedMap, sorted_unique};
use crate::kube::{Completeness, Fit};

/// More sets of pools than this are not compared.
const MAX_SETS: usize = 200;

/// The verdicts that are spent on pods which may go to any class. Leaving out the other such pods only lowers a sum.
const MAX_UNPINNED_VERDICTS: usize = 200_000;

/// What the replicas of a workload request together.
pub fn total_request(pod: &Pod<'_>, resource: &str) -> i64 {
    let each = pod
        .requests
        .iter()
        .find(|request| request.resource == resource)
        .map_or(0, |request| request.amount);
    each.saturating_mul(pod.workload.replicas.map_or(0, |(count, _)| count.into()))
}

impl<'a> Cluster<'a> {
    /// The smallest set of classes comes first, and no pod is in two.
    pub fn overloads(&self) -> &[Overload] {
        self.overloads.get_or_init(|| {
            let by_classes: Vec<_> = self.pods_by_bounded_classes().into_iter().collect();
            let sets = by_classes.iter().map(|(set, _)| set);
            let mut sets: Vec<&Vec<usize>> = sets.take(MAX_SETS).collect();
            sort_by_key(&mut sets, |set| set.len());
            let mut found: Vec<Overload> = Vec::new();
            for set in sets {
                let is_within = |own: &[usize]| own.iter().all(|class| set.contains(class));
                if !found.iter().any(|earlier| is_within(&earlier.classes)) {
                    let pods = by_classes
                        .iter()
                        .filter(|(own, _)| is_within(own))
                        .flat_map(|(_, pods)| pods);
                    found.extend(self.overload(set, pods.copied().collect()));
                }
            }
            found
        })
    }

    /// Whether the inventory says how much room there is on all that the pod can use.
    pub fn knows_room_for(&self, pod: &Pod<'a>) -> bool {
        let is_known = |class: &Class<'a>| {
            pod.requests
                .iter()
                .all(|request| self.room_on(class, &request.resource).is_some())
        };
        !pod.requests.is_empty()
            && pod.workload.replicas.is_some()
            && self.inventory.is_whole_for(pod.workload)
            && self.usable(pod).all(is_known)
    }

    fn pods_by_bounded_classes(&self) -> SortedMap<Vec<usize>, Vec<usize>> {
        let mut by_classes: SortedMap<Vec<usize>, Vec<usize>> = SortedMap::default();
        if !self.inventory.is_whole || !self.has_class_of_fixed_size {
            return by_classes;
        }
        let mut unpinned = 0..MAX_UNPINNED_VERDICTS / self.classes.len().max(1);
        // Two workloads of one name are alternatives.
        let mut seen = HashSet::default();
        for (position, pod) in self.pods.iter().enumerate() {
            let workload = pod.workload;
            let stays = workload.role == Completeness::Whole
                && workload.replicas.is_some()
                && !workload.is_daemon
                && !workload.is_owned
                && !workload.is_live
                && !workload.is_finished
                && !workload.is_hook;
            if !stays
                || pod.requests.is_empty()
                || !self.inventory.is_whole_for(workload)
                || !seen.insert(workload.title())
            {
                continue;
            }
            let all = || unpinned.next().map(|_| (0..self.classes.len()).collect());
            let mut usable: Vec<usize> = self
                .class_index
                .candidates(pod)
                .or_else(all)
                .unwrap_or_default();
            usable.retain(|&at| self.judge(pod, self.classes[at].sample()).fit() != Fit::No);
            if !usable.is_empty()
                && usable
                    .iter()
                    .all(|&at| fixed_size(&self.classes[at]).is_some_and(|size| size > 0))
            {
                by_classes.entry(usable).or_default().push(position);
            }
        }
        by_classes
    }

    fn room_on(&self, class: &Class<'a>, resource: &str) -> Option<i64> {
        fixed_size(class)?;
        class.members.iter().try_fold(0_i64, |sum, pool| {
            Some(
                sum.saturating_add(
                    self.shares
                        .left_on(pool, resource)?
                        .saturating_mul(pool.size()?.into()),
                ),
            )
        })
    }

    fn overload(&self, classes: &[usize], mut pods: Vec<usize>) -> Option<Overload> {
        let requests = pods.iter().flat_map(|&at| self.pods[at].requests.iter());
        let resources = sorted_unique(requests.map(|request| &request.resource));
        let (resource, requested, left) = resources.into_iter().find_map(|resource| {
            let left = classes.iter().try_fold(0_i64, |sum, &at| {
                Some(sum.saturating_add(self.room_on(&self.classes[at], resource)?))
            })?;
            let each = || {
                pods.iter()
                    .map(|&at| total_request(&self.pods[at], resource))
            };
            let requested = each().fold(0, i64::saturating_add);
            // One that does not fit even alone has its own finding.
            (requested > left && each().all(|own| own <= left))
                .then(|| (resource.clone(), requested, left))
        })?;
        pods.retain(|&at| total_request(&self.pods[at], &resource) > 0);
        sort_by_key(&mut pods, |&at| {
            Reverse(total_request(&self.pods[at], &resource))
        });
        Some(Overload {
            classes: classes.to_vec(),
            pods,
            resource,
            requested,
            left,
        })
    }
}
