//! Kueue's objects, which give a queued pod the labels and tolerations of a flavor.

use super::known::Known;
use super::selector::Requirement;
use super::taint::{Taint, Toleration};
use crate::base::{Span, Str};

#[derive(Clone, Debug)]
pub enum QueueObject {
    Flavor(ResourceFlavor),
    ClusterQueue {
        name: Str,
        groups: Vec<ResourceGroup>,
    },
    LocalQueue {
        namespace: Option<Str>,
        name: Str,
        cluster_queue: Known<Str>,
    },
}

#[derive(Clone, Debug)]
pub struct ResourceFlavor {
    pub name: Str,
    pub span: Span,
    pub node_labels: Vec<Requirement>,
    /// Kueue gives the flavor only to a pod that tolerates these.
    pub node_taints: Vec<Taint>,
    pub tolerations: Vec<Toleration>,
}

/// A pod that requests one of the resources gets one of the flavors.
#[derive(Clone, Debug)]
pub struct ResourceGroup {
    pub resources: Vec<Str>,
    pub flavors: Vec<Str>,
}

/// The label that names a workload's LocalQueue.
pub const QUEUE_LABEL: &str = "kueue.x-k8s.io/queue-name";
