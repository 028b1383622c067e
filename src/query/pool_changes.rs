//! How the pools of a cluster differ before and after a change.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::base::sorted_unique;
use crate::kube::{Effect, Pool, Taint};
use crate::scheduler::Cluster;

/// What people often expect of a change, and it does not do. `report` puts it into words.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    NoScheduleAdded,
    PreferNoScheduleAdded,
    LabelsChanged,
    NothingToRemove,
    TaintRemoved,
    ValueReplaced,
    /// The workloads of a removed pool fit on the others, by the sum of their requests.
    RoomLeft,
    RoomUnknown,
    /// The change brings a new platform, on which this many images can land that were not looked up.
    UnknownImages(usize),
}

/// Pools that change in the same way, judged through the first of them.
pub struct PoolChange<'p> {
    pub before: Option<&'p Pool>,
    pub after: Option<&'p Pool>,
    pub names: Vec<String>,
}

#[derive(Default)]
pub struct PoolChanges<'p> {
    pub all: Vec<PoolChange<'p>>,
    /// The names of the pools that change, sorted.
    pub names: Vec<String>,
    pub remarks: BTreeSet<Remark>,
    /// The position of the change to each node.
    by_node: HashMap<&'p str, usize>,
    /// The positions of the changes that are to no single node.
    others: Vec<usize>,
}

impl<'p> PoolChanges<'p> {
    pub fn between(old: &Cluster<'p>, new: &Cluster<'p>) -> Self {
        let (old, new) = (pools_by_name(old), pools_by_name(new));
        let mut changes = Self::default();
        let mut positions = HashMap::default();
        for &name in sorted_unique(old.keys().chain(new.keys())) {
            let (old_class, before) = old.get(name).copied().unzip();
            let (new_class, after) = new.get(name).copied().unzip();
            if let (Some(before), Some(after)) = (before, after) {
                if is_same(before, after) {
                    continue;
                }
                changes.add_remarks(before, after);
            }
            let is_node = before.is_some_and(|pool| pool.is_node);
            let position = *positions
                .entry((old_class, new_class))
                .or_insert(changes.all.len());
            if position == changes.all.len() {
                changes.all.push(PoolChange {
                    before,
                    after,
                    names: Vec::new(),
                });
                if !is_node {
                    changes.others.push(position);
                }
            }
            if is_node {
                changes.by_node.insert(name, position);
            }
            changes.all[position].names.push(name.to_owned());
            changes.names.push(name.to_owned());
        }
        changes
    }

    /// The changes that can touch a pod which runs on this node.
    pub fn at_node(&self, node: &str) -> Vec<&PoolChange<'p>> {
        let mut positions: Vec<usize> = self
            .others
            .iter()
            .chain(self.by_node.get(node))
            .copied()
            .collect();
        positions.sort_unstable();
        positions
            .into_iter()
            .map(|position| &self.all[position])
            .collect()
    }

    fn add_remarks(&mut self, before: &Pool, after: &Pool) {
        for taint in taints_only_in(after, before) {
            match taint.effect {
                Effect::NoSchedule => self.remarks.insert(Remark::NoScheduleAdded),
                Effect::PreferNoSchedule => self.remarks.insert(Remark::PreferNoScheduleAdded),
                Effect::NoExecute => false,
            };
            if before.taints.iter().any(|old| taint.replaces(old)) {
                self.remarks.insert(Remark::ValueReplaced);
            }
        }
        if !taints_only_in(before, after).is_empty() {
            self.remarks.insert(Remark::TaintRemoved);
        }
        if !has_same_labels(before, after) {
            self.remarks.insert(Remark::LabelsChanged);
        }
    }
}

/// Each with the position of its class. A pool that is scaled to zero counts as gone.
fn pools_by_name<'p>(cluster: &Cluster<'p>) -> HashMap<&'p str, (usize, &'p Pool)> {
    let mut pools = HashMap::default();
    for (position, class) in cluster.classes.iter().enumerate() {
        for &pool in class.members.iter().filter(|pool| pool.count != Some(0)) {
            pools.insert(pool.name.as_str(), (position, pool));
        }
    }
    pools
}

pub fn taints_only_in(one: &Pool, other: &Pool) -> Vec<Taint> {
    let is_shared = |taint: &Taint| {
        other
            .taints
            .iter()
            .any(|other| other.identity() == taint.identity())
    };
    one.taints
        .iter()
        .filter(|taint| !is_shared(taint))
        .cloned()
        .collect()
}

fn has_same_labels(one: &Pool, other: &Pool) -> bool {
    let [one, other] =
        [one, other].map(|pool| pool.labels.iter().map(|(key, label)| (key, &label.value)));
    one.eq(other)
}

fn is_same(one: &Pool, other: &Pool) -> bool {
    let [own, others] = [one, other].map(|pool| {
        pool.requirements
            .iter()
            .map(|requirement| (&requirement.key, requirement.operator, &requirement.values))
    });
    taints_only_in(one, other).is_empty()
        && taints_only_in(other, one).is_empty()
        && has_same_labels(one, other)
        && own.eq(others)
        && one.allocatable == other.allocatable
        && one.count == other.count
}
