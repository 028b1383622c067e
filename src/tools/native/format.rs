//! The types of `cluster-taints.yaml`, which give its schema and its printed form.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::{CollectMap, Str};
use crate::kube::{
    Admission, ClusterSettings, Inventory, OtherLabels, OtherNodes, Platform, Pool, Provisioner,
    quantity,
};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The node pools of one cluster.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct NativeInventory {
    /// The version of this format.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(range(min = 1, max = 1)))]
    version: Option<u32>,
    /// The cluster has more pools than these.
    #[serde(default, skip_serializing_if = "is_default")]
    partial: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    platform: Option<Platform>,
    #[serde(default, skip_serializing_if = "is_default")]
    admission: Admission,
    /// Keys of taints that a node loses once it is ready. A `*` at either end matches any text.
    #[serde(default, skip_serializing_if = "is_default")]
    startup_taints: Vec<String>,
    /// Keys of labels that an add-on may put on any node. A `*` at either end matches any text.
    #[serde(default, skip_serializing_if = "is_default")]
    addon_labels: Vec<String>,
    /// The feature gates that are on, such as TaintTolerationComparisonOperators.
    #[serde(default, skip_serializing_if = "is_default")]
    feature_gates: Vec<String>,
    pub pools: Vec<NativePool>,
    /// The workloads that ran in the cluster when `taintlint inventory --live` wrote this file.
    #[serde(default, skip_serializing_if = "is_default")]
    residents: Vec<NativeResident>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct NativeResident {
    pub kind: String,
    #[serde(skip_serializing_if = "is_default")]
    pub namespace: String,
    pub name: String,
    /// Which pod, of an object that has several.
    #[serde(skip_serializing_if = "is_default")]
    pub part: Option<String>,
    /// The name of its Helm release.
    #[serde(skip_serializing_if = "is_default")]
    pub release: Option<String>,
    /// The object of Flux or Argo CD that deploys it, as Kind/namespace/name or Kind/name.
    #[serde(skip_serializing_if = "is_default")]
    pub deployer: Option<String>,
    /// It has one pod on each node.
    #[serde(skip_serializing_if = "is_default")]
    pub daemon: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub replicas: Option<u64>,
    /// What one pod requests.
    #[serde(skip_serializing_if = "is_default")]
    pub requests: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    pub node_selector: BTreeMap<String, String>,
    /// Only the required node affinity.
    #[serde(skip_serializing_if = "is_default")]
    pub affinity: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub tolerations: Vec<serde_json::Value>,
    /// The `tolerations` and the `nodeSelector` among these that admission added to its template.
    #[serde(skip_serializing_if = "is_default")]
    pub added: serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct NativePool {
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, Scalar>"))]
    labels: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(with = "Vec<TaintForm>"))]
    taints: Vec<String>,
    /// The most nodes that the pool can have.
    #[serde(default, skip_serializing_if = "is_default")]
    count: Option<u32>,
    /// What one node offers, such as `cpu: 4`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, Scalar>"))]
    allocatable: BTreeMap<String, String>,
    /// What a whole machine has. A request must be smaller, since the system keeps some.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, Scalar>"))]
    capacity: BTreeMap<String, String>,
    /// The pool is reserved for these namespaces.
    #[serde(default, skip_serializing_if = "is_default")]
    namespaces: Vec<String>,
    /// The pool is one node, and this is its name.
    #[serde(default, skip_serializing_if = "is_default")]
    node: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    other_labels: OtherLabels,
    /// The nodes may have taints besides those listed.
    #[serde(default, skip_serializing_if = "is_default")]
    unknown_taints: bool,
    /// The labels that differ from node to node, or that no node has.
    #[serde(default, skip_serializing_if = "is_default")]
    requirements: Vec<NativeRequirement>,
    #[serde(default, skip_serializing_if = "is_default")]
    provisioner: Option<Provisioner>,
}

#[derive(PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct NativeRequirement {
    key: String,
    operator: String,
    #[serde(default, skip_serializing_if = "is_default")]
    values: Vec<String>,
}

#[cfg(test)]
#[derive(schemars::JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "describes the format to the schema")]
enum Scalar {
    Text(String),
    Number(f64),
    Boolean(bool),
}

#[cfg(test)]
#[derive(schemars::JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[expect(dead_code, reason = "describes the format to the schema")]
enum TaintForm {
    Text(
        #[cfg_attr(
            test,
            schemars(pattern(r"^[^:]+:(NoSchedule|PreferNoSchedule|NoExecute)$"))
        )]
        String,
    ),
    Fields {
        key: String,
        value: Option<Scalar>,
        #[cfg_attr(test, schemars(extend("enum" = ["NoSchedule", "PreferNoSchedule", "NoExecute"])))]
        effect: String,
    },
}

impl From<&Inventory> for NativeInventory {
    fn from(inventory: &Inventory) -> Self {
        let ClusterSettings {
            platform,
            admission,
            startup_taints,
            addon_labels,
            feature_gates,
        } = inventory.settings.clone();
        let pools = inventory.pools.iter().map(NativePool::from).collect();
        Self {
            version: None,
            partial: !inventory.is_whole
                || inventory
                    .other_nodes
                    .iter()
                    .any(|nodes| matches!(nodes, OtherNodes::Fargate { .. })),
            platform,
            admission,
            startup_taints,
            addon_labels,
            feature_gates,
            pools,
            residents: Vec::new(),
        }
    }
}

impl From<&Pool> for NativePool {
    fn from(pool: &Pool) -> Self {
        let requirements = pool
            .requirements
            .iter()
            .map(|requirement| NativeRequirement {
                key: requirement.key.to_string(),
                operator: requirement.operator.name().to_owned(),
                values: requirement
                    .values
                    .iter()
                    .map(ToString::to_string)
                    .chain(
                        requirement
                            .has_unknown_values
                            .then(|| "<unknown>".to_owned()),
                    )
                    .collect(),
            });
        Self {
            name: pool.name.to_string(),
            labels: pool
                .labels
                .iter()
                .map(|(key, label)| {
                    (
                        key.to_string(),
                        label.value.as_deref().unwrap_or("<unknown>").to_owned(),
                    )
                })
                .collect_map(),
            taints: pool.taints.iter().map(ToString::to_string).collect(),
            count: pool.count,
            allocatable: shown(&pool.allocatable),
            capacity: shown(&pool.capacity),
            namespaces: pool.namespaces.iter().map(ToString::to_string).collect(),
            node: pool.is_node,
            other_labels: pool.other_labels,
            unknown_taints: pool.has_unknown_taints,
            requirements: requirements.collect(),
            provisioner: pool.provisioner,
        }
    }
}

fn shown(amounts: &BTreeMap<Str, i64>) -> BTreeMap<String, String> {
    amounts
        .iter()
        .map(|(name, amount)| (name.to_string(), quantity::show(*amount)))
        .collect_map()
}
