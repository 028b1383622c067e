//! What is known about well-known keys, from `rules/keys.yaml`.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;

use super::platform::{Platform, Provisioner};
use crate::base::words::{self, matches_any};

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const OS: &str = "kubernetes.io/os";
pub const ARCH: &str = "kubernetes.io/arch";
pub const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
pub const REGION: &str = "topology.kubernetes.io/region";
pub const COMPUTE_CLASS: &str = "cloud.google.com/compute-class";
pub const COMPUTE_TYPE: &str = "eks.amazonaws.com/compute-type";
pub const NODE_POOL: &str = "karpenter.sh/nodepool";
pub const GPU: &str = "nvidia.com/gpu";
pub const MASTER: &str = "node-role.kubernetes.io/master";
pub const ROLE_PREFIX: &str = "node-role.kubernetes.io/";
pub const CONTROL_PLANE: &str = "node-role.kubernetes.io/control-plane";

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct KeyTable {
    transient_taints: Vec<String>,
    shared_taints: Vec<String>,
    added_pod_labels: Vec<String>,
    platform_labels: Vec<String>,
    labels_of_users: Vec<String>,
    labels_of_every_node: Vec<String>,
    labels_of_few_nodes: Vec<String>,
    node_group_keys: Vec<String>,
    group_name_labels: Vec<String>,
    labels_of_one_node: Vec<String>,
    auto_provisioned_nodes: Vec<String>,
    autoscaler_groups: Vec<String>,
    pool_name_labels: HashMap<String, Provisioner>,
    labels_of_platforms: HashMap<Platform, Vec<String>>,
    labels_of_provisioners: HashMap<Provisioner, Vec<String>>,
    well_known_labels: Vec<String>,
    well_known_taints: Vec<String>,
    fault_words: Vec<String>,
    hardware_words: Vec<String>,
    closed_values: HashMap<String, Vec<String>>,
    aliases: HashMap<String, String>,
    retired: HashMap<String, String>,
}

static TABLE: LazyLock<KeyTable> = LazyLock::new(|| {
    yaml_serde::from_str(include_str!("../../rules/keys.yaml")).expect("rules/keys.yaml is valid")
});

pub fn is_transient(key: &str) -> bool {
    matches_any(&TABLE.transient_taints, key)
}

pub fn is_shared_taint(key: &str, value: &str) -> bool {
    let is_about_price_or_chip = |text: &str| {
        let text = text.to_ascii_lowercase();
        let mut words = text.split(|c: char| !c.is_alphanumeric());
        words.any(|word| {
            word.starts_with("preemptib")
                || ["spot", "spotinstance", "arm64", "amd64"].contains(&word)
        })
    };
    matches_any(&TABLE.shared_taints, key)
        || is_about_price_or_chip(key)
        || is_about_price_or_chip(value)
}

pub fn is_added_to_pods(key: &str) -> bool {
    matches_any(&TABLE.added_pod_labels, key)
}

pub fn is_platform_label(key: &str) -> bool {
    matches_any(&TABLE.platform_labels, key) && !matches_any(&TABLE.labels_of_users, key)
}

/// Whether it is a label such as the zone or the role, which says nothing by being left out.
pub fn is_set_on_every_node(key: &str) -> bool {
    matches_any(&TABLE.labels_of_every_node, key)
}

/// Whether a cloud gives this value only to the nodes that were asked to have it, as with spot.
pub fn is_mark_of_few_nodes(key: &str, value: &str) -> bool {
    matches_any(
        &TABLE.labels_of_few_nodes,
        &format!("{key}={}", value.to_ascii_lowercase()),
    )
}

/// The only platform that sets this label.
pub fn platform_of(key: &str) -> Option<Platform> {
    owner(&TABLE.labels_of_platforms, key)
}

/// The only provisioner that sets this label.
pub fn provisioner_of(key: &str) -> Option<Provisioner> {
    names_pools_of(key).or_else(|| owner(&TABLE.labels_of_provisioners, key))
}

/// Whether the labels are of two platforms, or one is Karpenter's and the other that of a managed group.
pub fn exclude_each_other(one: &str, other: &str) -> bool {
    let platforms = platform_of(one).zip(platform_of(other));
    let is_of_group = |key| {
        matches!(
            provisioner_of(key),
            Some(Provisioner::Eks | Provisioner::Eksctl)
        )
    };
    let is_of_karpenter = |key: &str| key.starts_with("karpenter.");
    platforms.is_some_and(|(one, other)| one != other)
        || (is_of_group(one) && is_of_karpenter(other))
        || (is_of_group(other) && is_of_karpenter(one))
}

/// The well-known taint that `key` is a misspelling of.
pub fn meant_taint_key(key: &str) -> Option<&'static str> {
    let known = || TABLE.well_known_taints.iter().map(String::as_str);
    words::closest(key, known())
        .filter(|_| known().all(|known| known != key) && !TABLE.retired.contains_key(key))
}

/// Whether the key says that something is wrong with a node, so that a controller sets the taint and no pool has it.
pub fn is_about_fault(key: &str) -> bool {
    matches_any(&TABLE.fault_words, &key.to_ascii_lowercase())
}

pub fn is_about_hardware(label: &str) -> bool {
    matches_any(&TABLE.hardware_words, &label.to_ascii_lowercase())
}

fn owner<T: Copy>(owners: &HashMap<T, Vec<String>>, key: &str) -> Option<T> {
    let (owner, _) = owners
        .iter()
        .find(|(_, patterns)| matches_any(patterns, key))?;
    Some(*owner)
}

pub fn is_well_known(key: &str) -> bool {
    TABLE
        .well_known_labels
        .iter()
        .any(|label| label == canonical(key))
}

/// Whether a label, an annotation or a taint with this key shows that something makes and removes such nodes.
pub fn shows_node_group(key: &str) -> bool {
    names_pools_of(key).is_some() || matches_any(&TABLE.node_group_keys, key)
}

/// The well-known label that `key` is a misspelling of.
pub fn meant_key(key: &str) -> Option<&'static str> {
    let known = &TABLE.well_known_labels;
    if !key.contains('.') || known.iter().any(|known_key| known_key == key) {
        return None;
    }
    known
        .iter()
        .map(String::as_str)
        .find(|known_key| words::is_typo(key, known_key))
}

/// The well-known topology key that this is a typo or a short form of.
pub fn meant_topology_key(key: &str) -> Option<&'static str> {
    let usual = match key.rsplit('/').next() {
        Some("hostname" | "host") => HOSTNAME,
        Some("zone") => ZONE,
        _ => return meant_key(key),
    };
    let is_shortened = !key.contains('/') || key.starts_with("kubernetes.io/");
    meant_key(key).or((is_shortened && key != usual).then_some(usual))
}

/// Every value that a platform gives this label, if there are only a few.
pub fn closed_values(key: &str) -> Option<&'static [String]> {
    TABLE.closed_values.get(canonical(key)).map(Vec::as_slice)
}

/// The one of those that `value` is a misspelling of, or another name for.
pub fn meant_value(key: &str, value: &str) -> Option<&'static str> {
    let known = closed_values(key)?;
    if known.iter().any(|allowed| allowed == value) {
        return None;
    }
    let folded = |text: &str| text.to_ascii_lowercase().replace(['-', '_'], "");
    let is_near_miss = |allowed: &&str| strsim::osa_distance(&folded(allowed), &folded(value)) <= 1;
    usual_name(key, value).or_else(|| known.iter().map(String::as_str).find(is_near_miss))
}

pub fn is_os_or_arch(key: &str) -> bool {
    matches!(canonical(key), OS | ARCH)
}

/// Go's name for an OS or an architecture, which is the only one that a node's label has, if `value` is another name for it.
pub fn usual_name(key: &str, value: &str) -> Option<&'static str> {
    if !is_os_or_arch(key) {
        return None;
    }
    let usual = match value.to_ascii_lowercase().as_str() {
        "linux" => "linux",
        "windows" => "windows",
        "amd64" | "x86_64" | "x64" => "amd64",
        "arm64" | "aarch64" => "arm64",
        _ => return None,
    };
    (usual != value).then_some(usual)
}

pub fn is_control_plane(key: &str) -> bool {
    matches!(
        key.strip_prefix(ROLE_PREFIX),
        Some("control-plane" | "controlplane" | "master" | "etcd")
    )
}

/// A taint that keeps nodes for the cluster's own pods, which are seldom among the files.
pub fn is_system_taint(key: &str) -> bool {
    is_control_plane(key)
        || matches!(
            key,
            "CriticalAddonsOnly" | "components.gke.io/gke-managed-components"
        )
}

/// Who sets this label to the name of the pool.
pub fn names_pools_of(key: &str) -> Option<Provisioner> {
    TABLE.pool_name_labels.get(key).copied()
}

/// Today's name for a label that has an old alias.
#[inline]
pub fn canonical(key: &str) -> &str {
    if matches_any(&["beta.*", "failure-domain.*"], key) {
        TABLE.aliases.get(key).map_or(key, String::as_str)
    } else {
        key
    }
}

pub fn replacement(key: &str) -> Option<&'static str> {
    TABLE
        .retired
        .get(key)
        .or_else(|| TABLE.aliases.get(key))
        .map(String::as_str)
}

/// A resource that a device plugin offers, such as `nvidia.com/gpu`.
pub fn is_extended_resource(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

/// The label among `keys` whose value is the name of the node's group.
pub fn group_name_label<'k>(keys: impl Iterator<Item = &'k str> + Clone) -> Option<&'k str> {
    let of_other_provider = || {
        TABLE
            .group_name_labels
            .iter()
            .find_map(|pattern| keys.clone().find(|key| matches_any(&[pattern], key)))
    };
    keys.clone()
        .find(|key| names_pools_of(key).is_some())
        .or_else(of_other_provider)
}

pub fn is_label_of_one_node(key: &str) -> bool {
    matches_any(&TABLE.labels_of_one_node, key)
}

pub fn is_auto_provisioned(node_name: &str) -> bool {
    matches_any(&TABLE.auto_provisioned_nodes, node_name)
}

/// Regular expressions that take the name of a pool out of that of an autoscaler's group.
pub fn autoscaler_group_patterns() -> &'static [String] {
    &TABLE.autoscaler_groups
}
