//! Who runs a cluster, and who makes its nodes.

use serde::{Deserialize, Serialize};

/// The managed service that runs the control plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Platform {
    Eks,
    Gke,
    Aks,
}

/// What creates and replaces the pool's nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Provisioner {
    Eks,
    Eksctl,
    Karpenter,
    Gke,
    Aks,
    Kops,
    MachineController,
    ClusterApi,
    Openshift,
}
