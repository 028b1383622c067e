//! A set of like nodes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::keys;
use super::known::Known;
use super::platform::{Platform, Provisioner};
use super::selector::Requirement;
use super::taint::{Effect, Taint};
use crate::base::{GapReason, Span, Str, words};

/// Which labels the nodes may have besides those listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum OtherLabels {
    None,
    #[default]
    Platform,
    Any,
}

/// Who puts a label on a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setter {
    /// The pool's provisioner, because the file lists it.
    Provisioner,
    /// The node itself, because the file lists it.
    Kubelet,
    /// It follows from other fields.
    Platform,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub setter: Setter,
    pub value: Known<Str>,
    pub span: Span,
}

/// The tool or format that names a cluster. Pools of two families, such as eksctl and Karpenter, may well share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClusterFamily {
    name: &'static str,
    /// Tools that each create a whole cluster never share one. The others add pools to a cluster that exists.
    pub creates_clusters: bool,
}

impl ClusterFamily {
    /// A command of a cloud's own tool.
    pub const COMMAND: Self = Self::adding_pools("command");
    /// Nodes as kubectl prints them.
    pub const EXPORT: Self = Self::adding_pools("export");
    /// Pools as a cloud's own tool prints them.
    pub const LISTING: Self = Self::adding_pools("listing");
    pub const NATIVE: Self = Self::adding_pools("native");
    /// Maps that look like pools, in a file of no known tool.
    pub const SHAPED: Self = Self::adding_pools("shaped");
    pub const TERRAFORM: Self = Self::creating_clusters("terraform");

    pub const fn creating_clusters(name: &'static str) -> Self {
        Self {
            name,
            creates_clusters: true,
        }
    }

    pub const fn adding_pools(name: &'static str) -> Self {
        Self {
            name,
            creates_clusters: false,
        }
    }
}

/// Tells the pools of one cluster from those of another.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClusterId {
    pub family: ClusterFamily,
    /// The file or folder within which `name` is unique.
    pub scope: PathBuf,
    pub name: Str,
}

impl ClusterId {
    /// An id with no name stands for any cluster of its family and scope.
    pub fn can_be(&self, other: &Self) -> bool {
        let names_agree = self.name == other.name || self.name.is_empty() || other.name.is_empty();
        self.family != other.family
            || (names_agree && self.scope.as_os_str() == other.scope.as_os_str())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Pool {
    pub name: Str,
    pub span: Span,
    /// One node, of this name.
    pub is_node: bool,
    /// The label with the pool's name has a generated ending after `name`.
    pub has_generated_name: bool,
    pub labels: BTreeMap<Str, Label>,
    /// The labels that differ from node to node, or that no node has.
    pub requirements: Vec<Requirement>,
    pub other_labels: OtherLabels,
    pub taints: Vec<Taint>,
    /// The taints that a new node has until it is ready. They decide no verdict.
    pub startup_taints: Vec<Taint>,
    pub has_unknown_taints: bool,
    /// The most nodes that it can have.
    pub count: Option<u32>,
    /// How many of those a dump in the same inventory lists as pools of their own.
    pub listed_nodes: u32,
    /// For a Node, the keys that show that a managed group or an autoscaler has made it, with their values.
    pub group_marks: Vec<(Str, Str)>,
    pub allocatable: BTreeMap<Str, i64>,
    /// The most that a whole machine has, of which the system keeps some.
    pub capacity: BTreeMap<Str, i64>,
    pub allocatable_span: Span,
    pub namespaces: Vec<Str>,
    pub namespaces_span: Span,
    pub platform: Option<Platform>,
    pub provisioner: Option<Provisioner>,
    pub cluster: Option<ClusterId>,
    /// Its source shows one node or one change, and so never a whole cluster.
    pub is_excerpt: bool,
    pub fault: Option<Box<PoolFault>>,
    /// What could not be evaluated.
    pub gaps: Vec<GapReason>,
}

/// Why a pool never gets a node.
#[derive(Clone, Debug)]
pub struct PoolFault {
    pub span: Span,
    pub cause: String,
    pub help: String,
    /// Only a pod that selects one of the pool's own labels waits for it in vain.
    pub needs_selector: bool,
}

impl Pool {
    pub fn new(name: &str, span: Span) -> Self {
        Self {
            name: name.into(),
            span,
            ..Self::default()
        }
    }

    pub fn is_of(&self, family: ClusterFamily) -> bool {
        self.cluster.as_ref().is_some_and(|id| id.family == family)
    }

    pub fn is_shaped(&self) -> bool {
        self.is_of(ClusterFamily::SHAPED)
    }

    /// A Node goes by the name of its group too.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let groups = self
            .labels
            .iter()
            .filter(|(key, _)| self.is_node && keys::names_pools_of(key).is_some());
        groups
            .filter_map(|(_, label)| label.value.as_deref())
            .chain([self.name.as_str()])
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key)?.value.as_deref()
    }

    /// The most nodes that it adds to the cluster.
    pub fn size(&self) -> Option<u32> {
        Some(self.count?.saturating_sub(self.listed_nodes))
    }

    pub fn set_label(&mut self, key: &str, value: Option<&str>, span: Span) {
        self.labels.insert(
            key.into(),
            Label {
                setter: Setter::Provisioner,
                value: Known::text(value),
                span,
            },
        );
    }

    /// Adds a label that the platform sets.
    pub fn imply_label(&mut self, key: &str, value: &str) {
        self.derive_label(key, value, self.span);
    }

    /// Adds a label that the platform sets because of the field at `span`.
    pub fn derive_label(&mut self, key: &str, value: &str, span: Span) {
        self.labels.entry(key.into()).or_insert(Label {
            setter: Setter::Platform,
            value: Known::Is(value.into()),
            span,
        });
    }

    pub fn mentions_label(&self, key: &str) -> bool {
        self.labels.contains_key(key)
            || self
                .requirements
                .iter()
                .any(|requirement| keys::canonical(&requirement.key) == key)
    }

    pub fn set_taint(&mut self, taint: Taint) {
        self.taints.retain(|own| !taint.replaces(own));
        self.taints.push(taint);
    }

    /// Adds a taint that the platform sets because of the field at `span`.
    pub fn imply_taint(&mut self, key: &str, value: &str, effect: Effect, span: Span) {
        let taint = Taint::new(key, value, effect, span);
        if !self.taints.iter().any(|own| taint.replaces(own)) {
            self.taints.push(taint);
        }
    }

    /// Machine controllers and the clouds put the pool's name into those of its nodes.
    pub fn has_node(&self, name: &str) -> bool {
        let is_in_cloud_name = (name.starts_with("gke-") || name.starts_with("aks-"))
            && name.contains(&format!("-{}-", self.name));
        if self.is_node {
            name == self.name
        } else {
            name.starts_with(&format!("{}-", self.name)) || is_in_cloud_name
        }
    }

    /// Whether `key` holds the pool's generated name, and that surely is not `value`.
    pub fn is_never_named(&self, key: &str, value: &str) -> bool {
        let may_be_own = value.starts_with(self.name.as_str()) && value != self.name;
        self.has_generated_name && keys::names_pools_of(key) == self.provisioner && !may_be_own
    }

    pub fn is_reserved_against(&self, namespace: &str) -> bool {
        !self.namespaces.is_empty() && !words::matches_any(&self.namespaces, namespace)
    }

    /// Whether the cluster needs it for itself, whatever the workloads among the files do.
    pub fn is_system(&self) -> bool {
        self.is_control_plane()
            || self.label("kubernetes.azure.com/mode") == Some("system")
            || self
                .taints
                .iter()
                .any(|taint| keys::is_system_taint(&taint.key))
    }

    pub fn is_control_plane(&self) -> bool {
        self.labels
            .keys()
            .chain(self.taints.iter().map(|taint| &taint.key))
            .any(|key| keys::is_control_plane(key))
    }

    /// The size of the machine, where that is all that is known of what it offers.
    pub fn machine_size(&self, resource: &str) -> Option<i64> {
        let size = *self.capacity.get(resource)?;
        (size > 0 && !self.allocatable.contains_key(resource)).then_some(size)
    }

    /// The most of a resource that an empty node offers, if that is known.
    pub fn offers(&self, resource: &str) -> Option<i64> {
        let is_complete = self.other_labels == OtherLabels::None && !self.allocatable.is_empty();
        self.allocatable
            .get(resource)
            .copied()
            .or_else(|| Some((self.capacity.get(resource)? - 1).max(0)))
            .or(is_complete.then_some(0))
    }
}
