//! The pods of a cluster, with the indexes that do not depend on its pools. Clusters that admit alike share them.

use std::ops::Deref;

use super::admission::{ClusterObjects, Pod};
use super::class_index::keys_to_index;
use super::pod_index::PodIndex;
use super::port_index::PortIndex;
use crate::base::parallel::{self, Batch};
use crate::kube::{ClusterSettings, Workload};

/// Fewer pods are not worth a thread.
pub const PODS_PER_TASK: usize = 256;

pub struct Pods<'a> {
    all: Vec<Pod<'a>>,
    pub(super) by_label: PodIndex<'a>,
    pub(super) by_port: PortIndex,
    /// The positions of the pods that are known agents or controllers.
    pub(super) providers: Vec<usize>,
    /// The keys of the node labels for which some pod lists values.
    pub(super) selected_keys: Vec<&'a str>,
}

impl<'a> Pods<'a> {
    pub fn admit(
        workloads: &[&'a Workload],
        settings: &ClusterSettings,
        additions: &ClusterObjects<'a>,
    ) -> Self {
        let all = parallel::map(workloads, Batch::AtLeast(PODS_PER_TASK), |workload| {
            Pod::admit(workload, settings, additions)
        });
        Self {
            by_label: PodIndex::new(&all),
            by_port: PortIndex::new(&all),
            providers: (0..all.len())
                .filter(|&at| !all[at].workload.services.is_empty())
                .collect(),
            selected_keys: keys_to_index(&all),
            all,
        }
    }
}

impl<'a> Deref for Pods<'a> {
    type Target = [Pod<'a>];

    fn deref(&self) -> &Self::Target {
        &self.all
    }
}
