//! `rules/pools.yaml`: the names under which tools take the parts of a pool.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;

use crate::base::words;
use crate::syntax::Value;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PoolField {
    Name,
    /// Labels that are evidently those of nodes.
    NodeLabels,
    Labels,
    Taints,
    MachineType,
    MostNodes,
    Nodes,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct PoolTable {
    #[serde(borrow)]
    fields: HashMap<PoolField, Vec<&'static str>>,
    pub label_words: Vec<&'static str>,
    pub sources: Vec<SourceRow>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct SourceRow {
    /// The types of Terraform resources.
    pub resources: Vec<&'static str>,
    /// The source of a Terraform module holds one of these.
    pub modules: Vec<&'static str>,
    /// A YAML document has one of these keys at its top.
    pub documents: Vec<&'static str>,
    /// The fields that hold the pools of a cluster. Without this, the source is one pool.
    pub pools: Option<Vec<&'static str>>,
    pub control_plane: Option<ControlPlaneRow>,
    /// The label that holds the name of a pool.
    pub name_label: Option<&'static str>,
    /// Each of a pool's `tags` is a label or a taint under this prefix.
    pub tag_prefix: Option<&'static str>,
    /// The fields that may give the nodes any label or taint, in a form that is not read.
    pub scripts: Vec<&'static str>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ControlPlaneRow {
    pub pools: &'static str,
    pub taint: BTreeMap<String, String>,
    /// The switch that leaves the taint out.
    pub unless: &'static str,
}

pub static POOLS: LazyLock<PoolTable> = LazyLock::new(|| {
    yaml_serde::from_str(include_str!("../../../rules/pools.yaml"))
        .expect("rules/pools.yaml is valid")
});

impl PoolField {
    /// A field that is written out, and so not one that an unknown part of the map may hold.
    pub fn of(self, map: &Value) -> Option<&Value> {
        let named = |name: &&str| match name.strip_prefix('*') {
            Some(end) => {
                let end: String = words::folded(end).collect();
                let mut entries = map.entries().iter();
                entries
                    .find(|entry| {
                        words::folded(&entry.key)
                            .collect::<String>()
                            .ends_with(&end)
                    })
                    .map(|entry| &entry.value)
            }
            None => map
                .field(name)
                .filter(|value| map.rest().is_none_or(|rest| rest.span != value.span)),
        };
        POOLS.fields[&self]
            .iter()
            .filter(|_| map.is_map())
            .filter_map(named)
            .find(|value| !value.is_empty())
    }
}
