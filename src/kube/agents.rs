//! What is known about drivers, plugins and controllers, from `rules/agents.yaml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::keys;
use super::machine::{Accelerator, aws, azure, google};
use super::pool::Pool;
use super::selector::Operator;
use super::workload::NodeAgent;
use crate::base::words;

/// Names of drivers, resources or taints, each with patterns of images.
type Images = BTreeMap<String, Vec<String>>;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct AgentTable {
    lookalikes: Vec<String>,
    zonal_provisioners: Vec<String>,
    zone_labels: Vec<String>,
    drivers: Images,
    classes: BTreeMap<String, String>,
    device_plugins: Images,
    enablers: Images,
    annotations: Images,
    purposes: BTreeMap<String, Purpose>,
    lifted_by_agents: Images,
    lifted_by_controllers: Images,
    lifted_after: BTreeMap<String, String>,
    gpu_labels: Vec<String>,
}

/// Why an agent is meant for every node.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Purpose {
    images: Vec<String>,
    pub serves: Served,
    /// What the nodes without it lose.
    pub loss: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Served {
    /// Whatever runs on them.
    Nodes,
    /// The components of the control plane too.
    EveryPod,
    Workloads,
    Volumes,
}

static TABLE: LazyLock<AgentTable> = LazyLock::new(|| {
    yaml_serde::from_str(include_str!("../../rules/agents.yaml"))
        .expect("rules/agents.yaml is valid")
});

pub fn makes_zonal_disks(provisioner: &str) -> bool {
    words::matches_any(&TABLE.zonal_provisioners, provisioner)
}

pub fn repeats_zone(key: &str) -> bool {
    words::matches_any(&TABLE.zone_labels, key)
}

pub fn driver_of_class(name: &str) -> Option<&'static str> {
    TABLE.classes.get(name).map(String::as_str)
}

pub fn purpose(name: &str) -> Option<&'static Purpose> {
    TABLE.purposes.get(name)
}

pub fn is_agent_annotation(key: &str) -> bool {
    TABLE.annotations.contains_key(key)
}

pub fn is_lifted_by_agent(key: &str) -> bool {
    TABLE.lifted_by_agents.contains_key(key)
}

/// The start-up taint that must be lifted before this one is.
pub fn lifted_after(key: &str) -> Option<&'static str> {
    TABLE.lifted_after.get(key).map(String::as_str)
}

/// A private build or a placeholder hides the image, but the container keeps its usual name.
pub fn services_of_container(name: &str, image: &str, is_daemon: bool) -> Vec<NodeAgent> {
    let names = [name, without_version(image)];
    let is_among =
        |patterns: &[String]| names.iter().any(|name| words::matches_any(patterns, name));
    if is_among(&TABLE.lookalikes) {
        return Vec::new();
    }
    let matching = |images: &'static Images| {
        let rows = images.iter();
        rows.filter(|(_, patterns)| is_among(patterns))
            .map(|(key, _)| key.as_str().into())
    };
    let mut services: Vec<_> = matching(&TABLE.lifted_by_controllers)
        .map(NodeAgent::ReadiesAllNodes)
        .collect();
    if is_daemon {
        services.extend(matching(&TABLE.drivers).map(NodeAgent::Driver));
        services.extend(matching(&TABLE.device_plugins).map(NodeAgent::Device));
        services.extend(matching(&TABLE.enablers).map(NodeAgent::Enables));
        services.extend(matching(&TABLE.annotations).map(NodeAgent::Annotation));
        let purposes = TABLE
            .purposes
            .iter()
            .filter(|(_, purpose)| is_among(&purpose.images));
        services.extend(purposes.map(|(name, _)| NodeAgent::Purpose(name.as_str().into())));
        services.extend(matching(&TABLE.lifted_by_agents).map(NodeAgent::ReadiesItsNode));
    }
    services
}

fn without_version(image: &str) -> &str {
    let name = image.split('@').next().unwrap_or(image);
    match name.rsplit_once(':') {
        Some((name, tag)) if !tag.contains('/') => name,
        _ => name,
    }
}

/// Other clouds reuse the names of AWS's families, but without the dot.
fn type_has_gpu(name: &str) -> bool {
    let machine = if name.contains('.') {
        aws::machine(name)
    } else {
        google::machine(name).or_else(|| azure::machine(name))
    };
    machine.is_some_and(|machine| machine.accelerator == Accelerator::Nvidia)
}

/// Whether every node of the pool has a GPU.
pub fn has_gpu(pool: &Pool) -> bool {
    let is_gpu = |key: &str, value: &str| {
        if keys::canonical(key) == keys::INSTANCE_TYPE {
            type_has_gpu(value)
        } else {
            value != "false" && words::matches_any(&TABLE.gpu_labels, key)
        }
    };
    let mut resources = pool.allocatable.iter();
    resources.any(|(resource, amount)| resource.ends_with("/gpu") && *amount > 0)
        || pool
            .labels
            .keys()
            .any(|key| is_gpu(key, pool.label(key).unwrap_or_default()))
        || pool.requirements.iter().any(|requirement| {
            let is_listed = requirement.operator == Operator::In && !requirement.has_unknown_values;
            is_listed
                && requirement
                    .values
                    .iter()
                    .all(|value| is_gpu(&requirement.key, value))
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kube::builder::pool;

    #[test]
    fn an_image_is_known_under_any_registry_and_version() {
        for image in [
            "nvcr.io/nvidia/k8s-device-plugin:v0.17.0",
            "mirror:5000/nvidia/k8s-device-plugin",
            "nvidia/k8s-device-plugin:1@sha256:00",
        ] {
            let gpu = NodeAgent::Device("nvidia.com/gpu".into());
            assert_eq!(services_of_container("a", image, true), [gpu]);
            assert_eq!(services_of_container("a", image, false), []);
        }
    }

    #[test]
    fn a_container_that_only_shares_an_agents_image_or_name_is_none() {
        for (name, image) in [
            (
                "gpu-feature-discovery-ctr",
                "nvcr.io/nvidia/k8s-device-plugin",
            ),
            ("amdgpu-lr-cntr", "rocm/k8s-device-plugin:labeller-latest"),
            ("cilium-pre-flight-check", "quay.io/cilium/cilium"),
            (
                "cloud-controller-manager",
                "mcr/azure-cloud-controller-manager:v1",
            ),
            (
                "vsphere-syncer",
                "gcr.io/cloud-provider-vsphere/csi/release/syncer",
            ),
        ] {
            assert_eq!(services_of_container(name, image, true), [], "{name}");
        }
    }

    #[test]
    fn every_start_up_taint_is_one_that_comes_and_goes() {
        let mut lifted = TABLE
            .lifted_by_agents
            .keys()
            .chain(TABLE.lifted_by_controllers.keys());
        assert!(lifted.all(|key| keys::is_transient(key)));
    }

    #[test]
    fn an_instance_type_tells_whether_there_is_a_gpu() {
        let of_type =
            |name| has_gpu(&pool("a").labelled(&format!("{}={name}", keys::INSTANCE_TYPE)));
        assert_eq!(
            [
                "g4dn.xlarge",
                "Standard_NC6s_v3",
                "m6g.large",
                "g6-standard-2"
            ]
            .map(of_type),
            [true, true, false, false]
        );
    }
}
