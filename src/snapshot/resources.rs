//! What is read from a cluster, and the role that allows it.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub struct Resource {
    /// Empty for the core group.
    pub group: &'static str,
    pub plural: &'static str,
    pub kind: &'static str,
}

const fn resource(group: &'static str, plural: &'static str, kind: &'static str) -> Resource {
    Resource {
        group,
        plural,
        kind,
    }
}

pub const NODES: Resource = resource("", "nodes", "Node");
pub const PODS: Resource = resource("", "pods", "Pod");
pub const CONFIG_MAPS: Resource = resource("", "configmaps", "ConfigMap");
pub const AUTOSCALER_STATUS: &str = "cluster-autoscaler-status";

pub const CONTROLLERS: [Resource; 6] = [
    resource("apps", "deployments", "Deployment"),
    resource("apps", "replicasets", "ReplicaSet"),
    resource("apps", "statefulsets", "StatefulSet"),
    resource("apps", "daemonsets", "DaemonSet"),
    resource("batch", "jobs", "Job"),
    resource("batch", "cronjobs", "CronJob"),
];

/// The objects that show a pool even when it has no node.
pub const DEFINITIONS: [Resource; 8] = [
    resource("karpenter.sh", "nodepools", "NodePool"),
    resource("karpenter.k8s.aws", "ec2nodeclasses", "EC2NodeClass"),
    resource(
        "cluster.x-k8s.io",
        "machinedeployments",
        "MachineDeployment",
    ),
    resource("cluster.x-k8s.io", "machinepools", "MachinePool"),
    resource(
        "bootstrap.cluster.x-k8s.io",
        "kubeadmconfigtemplates",
        "KubeadmConfigTemplate",
    ),
    resource("machine.openshift.io", "machinesets", "MachineSet"),
    resource(
        "autoscaling.openshift.io",
        "machineautoscalers",
        "MachineAutoscaler",
    ),
    resource("cluster.k8s.io", "machinedeployments", "MachineDeployment"),
];
pub const COMPUTE_CLASSES: Resource =
    resource("cloud.google.com", "computeclasses", "ComputeClass");

pub const KUSTOMIZATIONS: Resource = resource(
    "kustomize.toolkit.fluxcd.io",
    "kustomizations",
    "Kustomization",
);
pub const GIT_REPOSITORIES: Resource = resource(
    "source.toolkit.fluxcd.io",
    "gitrepositories",
    "GitRepository",
);
pub const APPLICATIONS: Resource = resource("argoproj.io", "applications", "Application");

impl fmt::Display for Resource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}",
            format!("{}.{}", self.plural, self.group).trim_end_matches('.')
        )
    }
}

/// A ClusterRole for all that `--live` reads.
pub fn role() -> String {
    let listed = [NODES, PODS]
        .into_iter()
        .chain(CONTROLLERS)
        .chain(DEFINITIONS)
        .chain([
            COMPUTE_CLASSES,
            KUSTOMIZATIONS,
            GIT_REPOSITORIES,
            APPLICATIONS,
        ]);
    let mut text = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: taintlint}\nrules:\n".to_owned();
    for group in listed
        .collect::<Vec<_>>()
        .chunk_by(|one, other| one.group == other.group)
    {
        let plurals: Vec<&str> = group.iter().map(|resource| resource.plural).collect();
        text += &format!(
            "  - {{verbs: [list], apiGroups: [\"{}\"], resources: [{}]}}\n",
            group[0].group,
            plurals.join(", ")
        );
    }
    text + &format!(
        "  - {{verbs: [get], apiGroups: [\"\"], resources: [configmaps], resourceNames: [{AUTOSCALER_STATUS}]}}\n"
    )
}
