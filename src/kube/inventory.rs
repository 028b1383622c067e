//! The pools of one cluster, and what is known about the cluster itself.

use serde::{Deserialize, Serialize};
use tiny_sort::stable::sort;

use super::other_nodes::OtherNodes;
use super::platform::{Platform, Provisioner};
use super::pool::Pool;
use super::workload::{Basis, Workload};
use super::{agents, keys};
use crate::base::{Span, Str, words};

/// Tolerations and selectors that the API server adds to a pod. What is left out follows the platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Admission {
    /// A request for a GPU or another extended resource tolerates the taint of that name. On for EKS, GKE and AKS.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extended_resources: Option<bool>,
    /// A selector for arm64 tolerates the Arm taint. On for GKE.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arm_selector: Option<bool>,
    /// A Namespace's annotations add tolerations and a selector. If left out, the selector gives a maybe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace_annotations: Option<bool>,
}

#[derive(Clone, Debug, Default)]
pub struct ClusterSettings {
    pub platform: Option<Platform>,
    pub admission: Admission,
    pub startup_taints: Vec<String>,
    pub addon_labels: Vec<String>,
    pub feature_gates: Vec<String>,
}

impl ClusterSettings {
    pub const COMPARISON_GATE: &str = "TaintTolerationComparisonOperators";

    pub fn merge(&mut self, other: Self) {
        let own = self.admission;
        let new = other.admission;
        self.admission = Admission {
            extended_resources: new.extended_resources.or(own.extended_resources),
            arm_selector: new.arm_selector.or(own.arm_selector),
            namespace_annotations: new.namespace_annotations.or(own.namespace_annotations),
        };
        self.platform = other.platform.or(self.platform);
        self.startup_taints.extend(other.startup_taints);
        self.addon_labels.extend(other.addon_labels);
        self.feature_gates.extend(other.feature_gates);
    }

    /// Whether both clusters add the same to a pod.
    pub fn admits_like(&self, other: &Self) -> bool {
        self.platform == other.platform && self.admission == other.admission
    }

    pub fn is_transient(&self, key: &str) -> bool {
        keys::is_transient(key) || words::matches_any(&self.startup_taints, key)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Inventory {
    /// What findings call the cluster, where there are several.
    pub name: Option<Str>,
    pub pools: Vec<Pool>,
    pub settings: ClusterSettings,
    pub is_declared: bool,
    /// The cluster has no pools but these.
    pub is_whole: bool,
    /// Where a Fargate profile is declared.
    pub fargate: Option<Span>,
    /// Even a whole inventory is partial for a pod that these may take.
    pub other_nodes: Vec<OtherNodes>,
}

/// A start-up taint is one for the whole cluster unless some pool has its key for good. A node may be caught starting.
fn share_startup_taints(pools: &mut [Pool], settings: &mut ClusterSettings) {
    let mut keys: Vec<Str> = pools
        .iter()
        .flat_map(|pool| &pool.startup_taints)
        .filter(|taint| !settings.is_transient(&taint.key))
        .map(|taint| taint.key.clone())
        .collect();
    sort(&mut keys);
    keys.dedup();
    for key in keys {
        let is_lasting =
            |pool: &Pool| !pool.is_node && pool.taints.iter().any(|taint| taint.key == key);
        if pools.iter().any(is_lasting) {
            continue;
        }
        for pool in pools.iter_mut() {
            pool.taints.retain(|taint| taint.key != key);
        }
        settings.startup_taints.push(key.into());
    }
}

impl Inventory {
    pub fn is_whole_for(&self, workload: &Workload) -> bool {
        self.is_whole
            && !self
                .other_nodes
                .iter()
                .any(|nodes| nodes.may_take(workload))
    }

    /// Whether an assumed pod is judged here. Only of a release or an object is it likely that found pools are its own.
    pub fn judges_assumed(&self, workload: &Workload) -> bool {
        self.is_declared || (workload.basis != Basis::Data && !self.pools.is_empty())
    }

    /// Leaves out the taints that come and go.
    pub fn new(mut pools: Vec<Pool>, mut settings: ClusterSettings) -> Self {
        for pool in &mut pools {
            // Karpenter launches no node for a pod that does not tolerate `taints`, even if an agent lifts one of them later.
            let is_of_karpenter = pool.provisioner == Some(Provisioner::Karpenter) && !pool.is_node;
            let is_lasting = |key: &str| {
                is_of_karpenter
                    && agents::is_lifted_by_agent(key)
                    && !key.contains("kubernetes.io/")
                    && !words::matches_any(&settings.startup_taints, key)
            };
            let transient = pool.taints.extract_if(.., |taint| {
                settings.is_transient(&taint.key) && !is_lasting(&taint.key)
            });
            pool.startup_taints.extend(transient);
        }
        share_startup_taints(&mut pools, &mut settings);
        settings.platform = settings
            .platform
            .or_else(|| pools.iter().find_map(|pool| pool.platform));
        Self {
            pools,
            settings,
            ..Self::default()
        }
    }
}
