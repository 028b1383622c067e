//! The format of `.taintlint.yaml`. The doc comments here are the descriptions in its schema.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::policies::PolicyConfig;
use super::texts::Texts;
use crate::base::Level;
use crate::facts::CustomRow;
use crate::kube::charts::ChartMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum FailOn {
    Error,
    #[default]
    Warning,
    Note,
    Never,
}

impl FailOn {
    pub fn includes(self, level: Level) -> bool {
        match self {
            Self::Error => level >= Level::Error,
            Self::Warning => level >= Level::Warning,
            Self::Note => true,
            Self::Never => false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum RuleLevel {
    Error,
    Warning,
    Note,
    Off,
}

/// taintlint's configuration. Paths are relative to this file.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Settings {
    /// The version of this format.
    #[cfg_attr(test, schemars(range(min = 1, max = 1)))]
    version: Option<u32>,
    /// The files or folders that describe the cluster's pools.
    pub inventory: Texts,
    /// Each declared inventory is the whole of its cluster, even if its files cannot show that.
    pub whole: bool,
    /// The cluster may have other pools than those of `inventory`.
    pub partial: bool,
    /// The URLs from which this repository is deployed, where they differ from the checkout's remotes.
    pub repository: Texts,
    /// Patterns of paths to leave out.
    pub exclude: Texts,
    /// The lowest level that makes the run fail.
    pub fail_on: Option<FailOn>,
    /// A file of accepted findings.
    pub baseline: Option<String>,
    /// A level for each rule that should not have its own.
    pub rules: BTreeMap<String, RuleLevel>,
    /// Findings to hide. An entry hides those that match all of its fields.
    pub ignore: Vec<IgnoreConfig>,
    /// Where workloads must run, or must not.
    pub policies: Vec<PolicyConfig>,
    /// The ways to render a chart. A chart that is listed here is not also rendered with its defaults.
    pub renders: Vec<RenderConfig>,
    /// The local folder of each chart that a HelmRelease or an Application names.
    pub charts: BTreeMap<String, String>,
    /// What charts that are not at hand do with their values.
    pub known_charts: Vec<ChartMap>,
    /// The local folder that stands for each other Git repository, by its URL.
    pub checkouts: BTreeMap<String, String>,
    pub clusters: Vec<ClusterConfig>,
    pub workloads: Vec<CustomRow>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct IgnoreConfig {
    pub rule: Texts,
    pub path: Texts,
    pub kind: Texts,
    /// A `*` at either end matches any text.
    pub namespace: Texts,
    /// A `*` at either end matches any text.
    pub name: Texts,
    /// For the reader.
    reason: Option<String>,
}

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct RenderConfig {
    /// What clusters and findings call this render.
    pub name: Option<String>,
    /// The chart's folder. One that ends in `/*` stands for each chart there that has the values files.
    pub chart: String,
    #[serde(skip)]
    pub is_from_pattern: bool,
    /// Values files, from the first to the last. A `*` stands for the same name as in `chart`.
    #[serde(default)]
    pub values: Texts,
    /// Each as for `helm --set`: `key=value`.
    #[serde(default)]
    pub set: Texts,
    pub namespace: Option<String>,
    pub release: Option<String>,
    pub kube_version: Option<String>,
    #[serde(default)]
    pub api_versions: Texts,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct ClusterConfig {
    pub name: String,
    /// The files or folders that describe its pools.
    pub inventory: Texts,
    /// Its inventory has all of its pools, even if the files cannot show that.
    #[serde(default)]
    pub whole: bool,
    /// It may have other pools than those of its inventory.
    #[serde(default)]
    pub partial: bool,
    /// The URLs or names by which Argo CD's destinations and helmfile's contexts call it, besides its `name`.
    #[serde(default)]
    pub aliases: Texts,
    /// Patterns of the paths that deploy to it. With neither paths nor renders, everything does.
    #[serde(default)]
    pub paths: Texts,
    /// The names of the renders that deploy to it.
    #[serde(default)]
    pub renders: Texts,
}
