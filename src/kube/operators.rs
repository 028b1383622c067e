//! The pods that operators make, from `rules/operators.yaml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::charts::ChartPod;

/// Where an operator's settings stand, and the pods that they place.
#[derive(Default, Deserialize)]
#[serde(
    default,
    rename_all = "kebab-case",
    deny_unknown_fields,
    bound(deserialize = "'de: 'static")
)]
pub struct OperatorSettings {
    /// The settings are the values of this chart.
    pub chart: Option<String>,
    /// Only the chart's versions between these make the pods.
    pub versions: Vec<String>,
    /// Or they are an object of one of these kinds.
    pub kinds: Vec<&'static str>,
    pub groups: Vec<&'static str>,
    /// Or the `data` of the ConfigMap with this name.
    pub config_map: Option<String>,
    /// The key of that `data` which holds them as YAML.
    pub key: Option<String>,
    /// The settings that are a text in a syntax of the operator's own.
    pub texts: BTreeMap<String, TextForm>,
    pub switches: BTreeMap<String, String>,
    pub pods: Vec<ChartPod>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TextForm {
    Yaml,
    /// Tolerations as `key=value:Effect; key:Effect`.
    Taints,
    /// A selector as `key:value; key:value`.
    Labels,
    /// Node affinity as `key=one,two; key`, or as YAML.
    Affinity,
}

static TABLE: LazyLock<Vec<OperatorSettings>> = LazyLock::new(|| {
    yaml_serde::from_str(include_str!("../../rules/operators.yaml"))
        .expect("rules/operators.yaml is valid")
});

pub fn all() -> &'static [OperatorSettings] {
    &TABLE
}
