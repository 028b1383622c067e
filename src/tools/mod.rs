//! The tools that make pools or deploy workloads: one folder each, and one line here.

use crate::deploy::{Follower, Tool};
use crate::facts::{Deployer, Kinds, ReadOptions};

pub mod hosted;
pub mod operators;

crate::base::registry::registry! {
    /// Of two readers that match the same document, the earlier one reads it.
    pub ALL: [Tool] = TOOL of {
        native,
        terraform,
        pulumi,
        eks,
        gitlab_runner,
        gke,
        aks,
        argo,
        cluster_api,
        eksctl,
        flux,
        gatekeeper,
        helm,
        helmfile,
        k3s,
        karpenter,
        kind,
        kops,
        kubeadm,
        kubectl,
        kubelet,
        kueue,
        kustomize,
        kyverno,
        machines,
        node_feature_discovery,
        rke,
        talos,
    }
}

/// The options with which `facts` reads the inputs of every tool.
pub fn read_options(kinds: Kinds) -> ReadOptions {
    ReadOptions::new(
        kinds,
        ALL.iter()
            .flat_map(|tool| tool.inputs.concat())
            .chain(hosted::inputs())
            .chain(operators::inputs()),
    )
}

pub fn followers() -> impl Iterator<Item = &'static Follower> {
    ALL.iter().flat_map(|tool| tool.followers)
}

pub fn follower_of(deployer: &Deployer) -> &'static Follower {
    let follower = followers().find(|follower| follower.kind == deployer.kind);
    follower.expect("a tool lists the follower of each deployer that it reads")
}
