//! `cluster-taints.yaml`: its types, which give the schema and the printed form, and its reader, which keeps positions.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::building::{add_labels, named_pool};
use crate::extract::effect::Spelling;
use crate::extract::pod::expression;
use crate::extract::reader::Reader;
use crate::model::{Admission, Inventory, OtherLabels, Platform, Pool, Provisioner, Settings, quantity};
use crate::source::{Finding, Rule, paths, words};
use crate::syntax::Node;

const RULE: Rule = Rule::ParseError;
const FIELDS: [&str; 8] =
    ["version", "partial", "platform", "admission", "startup-taints", "addon-labels", "feature-gates", "pools"];
const POOL_FIELDS: [&str; 11] = [
    "name",
    "labels",
    "taints",
    "count",
    "allocatable",
    "namespaces",
    "node",
    "other-labels",
    "unknown-taints",
    "requirements",
    "provisioner",
];

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The node pools of one cluster.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct NativeInventory {
    /// The version of this format.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 1, max = 1))]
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
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct NativePool {
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "BTreeMap<String, Scalar>")]
    labels: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Vec<TaintForm>")]
    taints: Vec<String>,
    /// The most nodes that the pool can have.
    #[serde(default, skip_serializing_if = "is_default")]
    count: Option<u32>,
    /// What one node offers, such as `cpu: 4`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "BTreeMap<String, Scalar>")]
    allocatable: BTreeMap<String, String>,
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
    /// The labels that Karpenter may give a node.
    #[serde(default, skip_serializing_if = "is_default")]
    requirements: Vec<NativeRequirement>,
    #[serde(default, skip_serializing_if = "is_default")]
    provisioner: Option<Provisioner>,
}

#[derive(PartialEq, Serialize, JsonSchema)]
struct NativeRequirement {
    key: String,
    operator: String,
    #[serde(default, skip_serializing_if = "is_default")]
    values: Vec<String>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "describes the format to the schema")]
enum Scalar {
    Text(String),
    Number(f64),
    Boolean(bool),
}

#[derive(JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[expect(dead_code, reason = "describes the format to the schema")]
enum TaintForm {
    Text(#[schemars(pattern(r"^[^:]+:(NoSchedule|PreferNoSchedule|NoExecute)$"))] String),
    Fields {
        key: String,
        value: Option<Scalar>,
        #[schemars(extend("enum" = ["NoSchedule", "PreferNoSchedule", "NoExecute"]))]
        effect: String,
    },
}

impl From<&Inventory> for NativeInventory {
    fn from(inventory: &Inventory) -> Self {
        let Settings { platform, admission, startup_taints, addon_labels, feature_gates } = inventory.settings.clone();
        let pools = inventory.pools.iter().map(NativePool::from).collect();
        Self {
            version: None,
            partial: !inventory.is_whole,
            platform,
            admission,
            startup_taints,
            addon_labels,
            feature_gates,
            pools,
        }
    }
}

impl From<&Pool> for NativePool {
    fn from(pool: &Pool) -> Self {
        let requirements = pool.requirements.iter().map(|each| NativeRequirement {
            key: each.key.to_string(),
            operator: each.operator.name().to_owned(),
            values: each
                .values
                .iter()
                .map(ToString::to_string)
                .chain(each.is_open.then(|| "<unknown>".to_owned()))
                .collect(),
        });
        Self {
            name: pool.name.to_string(),
            labels: pool
                .labels
                .iter()
                .map(|(key, label)| (key.to_string(), label.value.as_deref().unwrap_or("<unknown>").to_owned()))
                .collect(),
            taints: pool.taints.iter().map(ToString::to_string).collect(),
            count: pool.count,
            allocatable: pool
                .allocatable
                .iter()
                .map(|(name, amount)| (name.to_string(), quantity::show(*amount)))
                .collect(),
            namespaces: pool.namespaces.iter().map(ToString::to_string).collect(),
            node: pool.is_node,
            other_labels: pool.other_labels,
            unknown_taints: pool.has_unknown_taints,
            requirements: requirements.collect(),
            provisioner: pool.provisioner,
        }
    }
}

impl Reader<'_> {
    pub fn is_native_inventory(&self) -> bool {
        matches!(paths::file_name(&self.file.path), "cluster-taints.yaml" | "cluster-taints.yml")
    }

    pub fn native_inventory(&mut self, root: &Node) {
        self.record(root, &FIELDS, RULE, "an inventory");
        if let Some(version) = root.get("version").filter(|version| version.as_count() != Some(1)) {
            self.report(
                Finding::new(RULE, version.span, "this taintlint reads only version 1 of the inventory")
                    .help("upgrade taintlint"),
            );
        }
        let settings = Settings {
            platform: self.typed(root, "platform"),
            admission: self.typed(root, "admission"),
            startup_taints: self.typed(root, "startup-taints"),
            addon_labels: self.typed(root, "addon-labels"),
            feature_gates: self.typed(root, "feature-gates"),
        };
        // A file that the walk found speaks only for its own pools.
        if self.context.is_inventory {
            self.harvest.settings.merge(settings);
        }
        if self.typed(root, "partial") {
            self.open_cluster(root.get("partial").unwrap_or(root).span, &None, "");
        }
        let mut names = std::collections::HashMap::new();
        for item in root.get("pools").and_then(|pools| self.list(pools, RULE, "`pools`")).unwrap_or_default() {
            let Some(pool) = self.native_pool(item) else { continue };
            if let Some(first) = names.insert(pool.name.clone(), pool.span) {
                let finding =
                    Finding::new(RULE, pool.span, format!("two pools are named {}", words::quoted(&pool.name)));
                self.report(finding.label("the second").related(first, "the first").help("give each its own name"));
            }
            self.add_pool(pool);
        }
    }

    fn native_pool(&mut self, item: &Node) -> Option<Pool> {
        self.record(item, &POOL_FIELDS, RULE, "a pool").then_some(())?;
        let Some(name) = item.get("name").filter(|name| name.raw().is_some() && !name.is_empty()) else {
            self.report(Finding::new(RULE, item.span, "this pool has no name").label("no name").help("add `name:`"));
            return None;
        };
        let mut pool = Pool {
            count: self.typed(item, "count"),
            is_node: self.typed(item, "node"),
            other_labels: self.typed(item, "other-labels"),
            has_unknown_taints: self.typed(item, "unknown-taints"),
            provisioner: self.typed(item, "provisioner"),
            namespaces: self.typed::<Vec<String>>(item, "namespaces").into_iter().map(Into::into).collect(),
            namespaces_span: item.entry("namespaces").map(|entry| entry.key_span).unwrap_or_default(),
            allocatable_span: item.entry("allocatable").map(|entry| entry.key_span).unwrap_or_default(),
            requirements: item.each("requirements[]").into_iter().map(expression).collect(),
            cluster: super::building::cluster_id("native", &self.file.path, None),
            ..named_pool(None, name)
        };
        if let Some(labels) = item.get("labels") {
            self.node_selector(labels);
            add_labels(&mut pool, Some(labels));
        }
        let mut seen = Vec::new();
        for written in
            item.get("taints").and_then(|taints| self.list(taints, Rule::InvalidTaint, "`taints`")).unwrap_or_default()
        {
            let taint = if written.is_map() {
                self.taint_object(written, Spelling::Kubernetes)
            } else {
                self.taint_string(written, Rule::InvalidTaint)
            };
            pool.has_unknown_taints |= taint.is_none();
            seen.extend(taint.filter(|taint| self.is_new_taint(taint, &seen, Rule::InvalidTaint)));
        }
        pool.taints = seen;
        for entry in item
            .get("allocatable")
            .filter(|all| self.map(all, RULE, "`allocatable`"))
            .map(Node::entries)
            .unwrap_or_default()
        {
            match entry.value.raw().and_then(quantity::parse) {
                Some(amount) => drop(pool.allocatable.insert(entry.key.clone(), amount)),
                None => self.report(
                    Finding::new(RULE, entry.value.span, "this is not a quantity")
                        .help("write one such as 4, 500m or 16Gi"),
                ),
            }
        }
        Some(pool)
    }

    fn typed<T: DeserializeOwned + Default>(&mut self, parent: &Node, key: &str) -> T {
        let Some(node) = parent.get(key) else { return T::default() };
        serde_json::from_value(node.to_json()).unwrap_or_else(|error| {
            self.report(Finding::new(RULE, node.span, format!("`{key}` is not valid")).label(error.to_string()));
            T::default()
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_reader_allows_exactly_the_fields_of_the_schema() {
        let schema = schemars::schema_for!(super::NativeInventory).to_value();
        for (properties, fields) in [
            (&schema["properties"], &super::FIELDS[..]),
            (&schema["$defs"]["NativePool"]["properties"], &super::POOL_FIELDS[..]),
        ] {
            let names: std::collections::BTreeSet<&str> =
                properties.as_object().unwrap().keys().map(String::as_str).collect();
            assert_eq!(names, fields.iter().copied().collect());
        }
    }
}
