//! What the DaemonSets of a pool request on each of its nodes, and so no other pod gets.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ptr;
use std::sync::Arc;

use foldhash::HashMap;

use super::admission::Pod;
use super::labels::Labels;
use super::verdict::{self, Obstacle, Verdict};
use crate::base::{SortedMap, Str};
use crate::kube::{Basis, Completeness, Fit, Pool};

/// By the address of the pool.
#[derive(Default)]
pub struct DaemonShares<'a>(
    HashMap<usize, Arc<BTreeMap<Str, i64>>>,
    PhantomData<&'a Pool>,
);

impl<'a> DaemonShares<'a> {
    /// Each of `classes` is pools that no pod can tell apart.
    pub(super) fn new(classes: &[&[&'a Pool]], pods: &[Pod<'a>], labels: &Labels<'a>) -> Self {
        let counts = |pod: &&Pod<'a>| {
            let workload = pod.workload;
            workload.subject.kind == "DaemonSet"
                && workload.role == Completeness::Whole
                && matches!(workload.basis, Basis::Manifest | Basis::Resident)
                && !workload.is_hook
                && !pod.requests.is_empty()
                && pod.placement.affinities.is_empty()
        };
        let daemons: Vec<&Pod<'a>> = pods.iter().filter(counts).collect();
        let mut shares = Self::default();
        for members in classes {
            let Some(sample) = members
                .first()
                .filter(|pool| !(pool.allocatable.is_empty() && pool.capacity.is_empty()))
            else {
                continue;
            };
            // Two DaemonSets of one name are alternatives, and the smaller counts.
            let mut least: SortedMap<(&Str, &Str), i64> = SortedMap::default();
            for daemon in daemons
                .iter()
                .filter(|daemon| verdict::judge(daemon, sample, labels).fit() == Fit::Yes)
            {
                for request in daemon.requests.iter() {
                    let amount = least
                        .entry((&request.resource, &daemon.workload.subject.name))
                        .or_insert(request.amount);
                    *amount = request.amount.min(*amount);
                }
            }
            let mut share: BTreeMap<Str, i64> = BTreeMap::new();
            for ((resource, _), amount) in least {
                let sum = share.entry(resource.clone()).or_default();
                *sum = sum.saturating_add(amount);
            }
            if !share.is_empty() {
                let share = Arc::new(share);
                shares.0.extend(
                    members
                        .iter()
                        .map(|&pool| (ptr::from_ref(pool).addr(), share.clone())),
                );
            }
        }
        shares
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn taken_on(&self, pool: &Pool, resource: &str) -> i64 {
        self.0
            .get(&ptr::from_ref(pool).addr())
            .and_then(|share| share.get(resource))
            .copied()
            .unwrap_or(0)
    }

    /// What a node with only its DaemonSets offers, if that is known.
    pub(super) fn left_on(&self, pool: &Pool, resource: &str) -> Option<i64> {
        Some(
            pool.offers(resource)?
                .saturating_sub(self.taken_on(pool, resource))
                .max(0),
        )
    }

    /// A pod that runs has had its room, and one of a system priority preempts others.
    pub(super) fn left_for(&self, pod: &Pod<'_>, pool: &Pool, resource: &str) -> Option<i64> {
        let workload = pod.workload;
        if workload.is_daemon || workload.is_live || workload.is_system {
            pool.offers(resource)
        } else {
            self.left_on(pool, resource)
        }
    }

    pub(super) fn add_to(&self, verdict: &mut Verdict<'_>, pod: &Pod<'_>, pool: &Pool) {
        for request in pod.requests.iter().filter(|_| !self.is_empty()) {
            if let Some((offered, left)) =
                pool.offers(&request.resource)
                    .zip(self.left_for(pod, pool, &request.resource))
                && request.amount <= offered
            {
                verdict.add((request.amount <= left).into(), || Obstacle::DaemonShare {
                    request: request.clone(),
                    left,
                    taken: offered - left,
                });
            }
        }
    }
}
