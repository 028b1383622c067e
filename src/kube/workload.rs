//! What a pod template says about where it may run.

use std::sync::Arc;

use super::fit::Fit;
use super::known::Known;
use super::selector::{NodeSelectorTerm, Requirement};
use super::taint::{Taint, Toleration};
use super::volume::{PodVolume, Written};
use crate::base::rule::Confidence;
use crate::base::{Span, Str, Subject};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Completeness {
    #[default]
    Whole,
    /// A patch or an example, which is never judged.
    Fragment,
    /// A placement that is known only by its shape, and that selects no nodes.
    Values { has_all_values: bool },
    /// Such a placement that selects nodes, and so suggests a pod.
    Assumed { has_all_values: bool },
}

/// What a workload is known from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Basis {
    #[default]
    Manifest,
    /// The entry of a known chart, with the values of a release. It is exact if the entry is for this address and version.
    KnownChart { is_exact: bool },
    /// What is known of the operator that makes it. It is not exact if only a chart's name shows the operator.
    Operator { is_exact: bool },
    /// The pods that ran when the inventory was written.
    Resident,
    /// The values of a release whose chart was not rendered.
    Release,
    /// An object of an unknown kind, or the data of a ConfigMap.
    Object,
    /// A selector in such an object, which may as well pick the nodes for a network or a disk.
    Selector,
    /// A file, a patch or a literal that nothing here applies, so that its cluster is not evident.
    Data,
}

impl Basis {
    /// Whether it shows all of a pod's placement.
    pub fn shows_whole_pod(self) -> bool {
        matches!(
            self,
            Self::Manifest | Self::KnownChart { .. } | Self::Operator { .. } | Self::Resident
        )
    }
    /// What a finding assumes, and how sure that leaves it.
    pub fn assumption(self) -> Option<(&'static str, Confidence)> {
        Some(match self {
            Self::Manifest => return None,
            Self::KnownChart { is_exact: true } => (
                "the chart was not read, so this pod is taken from what is known of the chart; --fetch has it rendered",
                Confidence::Likely,
            ),
            Self::KnownChart { is_exact: false } => (
                "this pod is taken from a known chart of the same name, whose address or version is another; --fetch has it rendered",
                Confidence::Guess,
            ),
            Self::Operator { is_exact: true } => (
                "no file shows this pod, so it is taken from what is known of the operator that makes it",
                Confidence::Likely,
            ),
            Self::Operator { is_exact: false } => (
                "this pod is taken from what is known of an operator whose chart has the same name",
                Confidence::Guess,
            ),
            Self::Resident => (
                "no file shows this pod, so it is taken as it ran when the inventory was written",
                Confidence::Likely,
            ),
            Self::Release => (
                "the chart was not read, so this pod is assumed from the values; --coverage says how to have it rendered",
                Confidence::Likely,
            ),
            Self::Object => (
                "this pod is assumed from the shape of the object's fields, and whatever makes it may add more",
                Confidence::Likely,
            ),
            Self::Selector => (
                "this selector is taken to be that of a pod, which is a guess",
                Confidence::Guess,
            ),
            Self::Data => (
                "this pod is assumed from the shape of these fields, and whatever reads them may add more",
                Confidence::Likely,
            ),
        })
    }
}

/// A fragment of one object that gives the pods of another their placement.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PlacementRef {
    /// It is a whole pod once an object in its namespace asks for it.
    Offers,
    Asks {
        kind: Str,
        name: Str,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Workload {
    pub subject: Arc<Subject>,
    /// Which pod, of an object that has several.
    pub part: Option<Str>,
    pub role: Completeness,
    pub basis: Basis,
    /// The namespace of its pods, where that is not the subject's.
    pub target_namespace: Option<Str>,
    /// Helm or Argo CD runs it once, around an installation.
    pub is_hook: bool,
    /// It has the host's network or a system priority, as the cluster's own components do.
    pub is_system: bool,
    /// It has the host's network and mounts the host's files, so it works on the node that it runs on.
    pub works_on_its_node: bool,
    pub placement_ref: Option<Box<PlacementRef>>,
    /// One pod for each node.
    pub is_daemon: bool,
    /// The platform runs it, because the cluster's own files ask for that.
    pub is_addon: bool,
    /// A pod that has ended, in an export.
    pub is_finished: bool,
    /// A pod that the scheduler has placed, in an export.
    pub is_live: bool,
    /// Of a kind that Kubernetes itself serves, so that no operator adds to its pod.
    pub is_built_in: bool,
    /// Another object has made it, in an export.
    pub is_owned: bool,
    /// What to do about a finding, where a controller writes the placement and no field changes it.
    pub fixed_placement_help: Option<&'static str>,
    /// The values that place it, if it is a pod of a known chart.
    pub value_paths: Option<Box<ValuePaths>>,
    /// What to type to tolerate a taint, where that is not Kubernetes' own syntax.
    pub toleration_help: Option<fn(&Taint) -> String>,
    /// How many pods it keeps running.
    pub replicas: Option<(u32, Span)>,
    pub surge_only: Option<Box<SurgeOnly>>,
    /// What it does for the nodes, if it is a known agent or controller.
    pub services: Vec<NodeAgent>,
    /// The keys of its pods' annotations that ask an agent for something.
    pub agent_annotations: Vec<Written<Str>>,
    /// Its LocalQueue of Kueue.
    pub queue: Option<Box<Known<Str>>>,
    pub images: Vec<Written<Str>>,
    pub labels: Vec<(Str, Known<Str>)>,
    pub placement: Placement,
    pub spans: PodSpans,
}

impl Workload {
    pub fn title(&self) -> String {
        let name = match self.subject.kind.as_str() {
            Self::IN_FILE => format!("the pod in {}", self.subject.name),
            _ => self.subject.to_string(),
        };
        self.part
            .as_ref()
            .map_or(name.clone(), |part| format!("{name} ({part})"))
    }

    /// In place of a kind, for the pods of a file that holds no object. They are called after the file.
    pub const IN_FILE: &str = "values";

    /// The kind and name of what a chart or an operator makes, if no manifest shows that.
    pub fn made_object(&self) -> Option<(&str, &str)> {
        self.part
            .as_ref()
            .filter(|_| self.basis.shows_whole_pod() && self.is_inferred())?
            .split_once(' ')
    }

    pub fn namespace(&self) -> Option<&Str> {
        self.target_namespace
            .as_ref()
            .or(self.subject.namespace.as_ref())
    }

    /// Whether it is known only by the tolerations in some values.
    pub fn only_tolerates(&self) -> bool {
        matches!(self.role, Completeness::Values { .. })
    }

    /// Whether no manifest or render shows it, so that reports mark it.
    pub fn is_inferred(&self) -> bool {
        self.basis != Basis::Manifest
    }

    pub fn is_assumed(&self) -> bool {
        matches!(self.role, Completeness::Assumed { .. })
    }

    pub fn has_labels(&self, selector: &[Requirement]) -> Fit {
        Fit::all(selector.iter().map(|wanted| {
            match self.labels.iter().find(|(key, _)| *key == wanted.key) {
                Some((_, Known::Unknown)) => Fit::Maybe,
                Some((_, value)) => wanted.accepts(value.as_deref()),
                None => wanted.accepts(None),
            }
        }))
    }
}

/// Where to change the placement of a chart's pod.
#[derive(Clone, Debug)]
pub struct ValuePaths {
    pub template: String,
    /// Each field of a pod spec, with the value that sets it if there is one.
    pub by_field: [(&'static str, Option<String>); 3],
    /// The tolerations that the pod has until a value sets others.
    pub replaced_tolerations: Option<serde_json::Value>,
}

impl ValuePaths {
    pub fn of(&self, field: &str) -> Option<&str> {
        self.by_field
            .iter()
            .find(|(own, _)| *own == field)?
            .1
            .as_deref()
    }
}

/// The strategy of a workload whose update stops no old pod until a new one runs.
#[derive(Clone, Debug)]
pub struct SurgeOnly {
    /// As it is written, unless it is the default.
    pub max_unavailable: Option<(Str, Span)>,
    pub max_surge: Option<Span>,
    /// Where `maxUnavailable` goes, if it is not written.
    pub insertion_point: Option<InsertionPoint>,
}

impl SurgeOnly {
    /// From the Deployment's `spec`.
    pub const PATH: [&str; 3] = ["strategy", "rollingUpdate", "maxUnavailable"];
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NodeAgent {
    /// It mounts the volumes of this CSI driver on its node.
    Driver(Str),
    /// It advertises this extended resource on its node.
    Device(Str),
    /// The start-up taint with this key stays on a node until it has run there.
    ReadiesItsNode(Str),
    /// It lifts the start-up taint with this key from every node, wherever it runs.
    ReadiesAllNodes(Str),
    /// The driver or device plugin of this name works only on a node where this runs too.
    Enables(Str),
    /// It serves the pods on its node that have this annotation.
    Annotation(Str),
    /// It is meant for every node with pods, for this purpose.
    Purpose(Str),
}

impl NodeAgent {
    /// What the entry of a chart calls this job.
    pub fn job(&self) -> &'static str {
        match self {
            Self::Driver(_) => "driver",
            Self::Device(_) => "device",
            Self::ReadiesItsNode(_) => "readies-its-node",
            Self::ReadiesAllNodes(_) => "readies-all-nodes",
            Self::Enables(_) => "enables",
            Self::Annotation(_) => "annotation",
            Self::Purpose(_) => "purpose",
        }
    }

    pub fn of_job(job: &str, name: &str) -> Option<Self> {
        let all = [
            Self::Driver,
            Self::Device,
            Self::ReadiesItsNode,
            Self::ReadiesAllNodes,
            Self::Enables,
            Self::Annotation,
            Self::Purpose,
        ];
        all.into_iter()
            .map(|agent| agent(name.into()))
            .find(|agent| agent.job() == job)
    }
    pub fn name(&self) -> &str {
        match self {
            Self::Driver(name)
            | Self::Device(name)
            | Self::ReadiesItsNode(name)
            | Self::ReadiesAllNodes(name)
            | Self::Enables(name)
            | Self::Annotation(name)
            | Self::Purpose(name) => name,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    pub key: Span,
    pub value: Span,
}

/// Where a nested field can be added: the last map on its path, after this many of the path's keys.
#[derive(Clone, Copy, Debug)]
pub struct InsertionPoint {
    pub map: Span,
    pub depth: u8,
}

/// Where findings point and fixes insert.
#[derive(Clone, Copy, Debug, Default)]
pub struct PodSpans {
    pub spec: Field,
    pub tolerations: Option<Field>,
    pub node_selector: Option<Field>,
    /// Where required node affinity goes, if the pod has none.
    pub affinity: Option<InsertionPoint>,
    /// Whether fields can be added at `spec` in YAML or JSON syntax.
    pub is_editable: bool,
}

impl PodSpans {
    pub const AFFINITY_PATH: [&str; 3] = [
        "affinity",
        "nodeAffinity",
        "requiredDuringSchedulingIgnoredDuringExecution",
    ];

    /// For a pod that has no spec of its own, only a name that stands for it.
    pub fn at(span: Span) -> Self {
        Self {
            spec: Field {
                key: span,
                value: span,
            },
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub tolerations: Vec<Toleration>,
    /// What the controller that makes the pod gives it, and no file shows.
    pub default_tolerations: Vec<Toleration>,
    pub node_selector: Vec<Requirement>,
    /// One of these must match, if there are any.
    pub required: Vec<NodeSelectorTerm>,
    pub preferred: Vec<NodeSelectorTerm>,
    pub node_name: Option<Box<Requirement>>,
    pub runtime_class: Option<Known<Str>>,
    pub requests: Vec<ResourceRequest>,
    /// Whether `requests` already holds a RuntimeClass's overhead.
    pub has_overhead: bool,
    pub affinities: Vec<PodAffinityTerm>,
    pub anti_affinities: Vec<PodAffinityTerm>,
    pub prefers_peers: bool,
    pub spreads: Vec<TopologySpreadConstraint>,
    /// Of all terms and constraints, whether required or not.
    pub peer_selectors: Vec<PeerSelector>,
    pub host_ports: Vec<HostPort>,
    pub volumes: Vec<PodVolume>,
    pub os: Option<Known<PodOs>>,
}

/// `os.name`, which the kubelet enforces and the scheduler ignores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PodOs {
    Linux,
    Windows,
}

impl Placement {
    /// Every requirement that can keep the pod off a node.
    pub fn requirements(&self) -> impl Iterator<Item = &Requirement> {
        let affinity = self.required.iter().flat_map(|term| &term.requirements);
        self.node_selector
            .iter()
            .chain(affinity)
            .chain(self.node_name.as_deref())
    }

    pub fn preferences(&self) -> impl Iterator<Item = &Requirement> {
        self.preferred.iter().flat_map(|term| &term.requirements)
    }
}

#[derive(Clone, Debug)]
pub struct ResourceRequest {
    pub resource: Str,
    /// In thousandths. A part that is unknown counts as nothing.
    pub amount: i64,
    pub span: Span,
}

/// A required pod affinity or anti-affinity.
#[derive(Clone, Debug)]
pub struct PodAffinityTerm {
    pub topology_key: Str,
    pub selector: Vec<Requirement>,
    /// It has no `labelSelector`, and so matches no pod.
    pub lacks_selector: bool,
    /// `matchLabelKeys` narrows it to the pods that share some of this pod's labels, such as those of one revision.
    pub has_label_keys: bool,
    /// Empty for the pod's own. `None` if a selector picks them.
    pub namespaces: Option<Vec<Str>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Affinity,
    AntiAffinity,
    Spread,
}

/// Which pods a term of affinity or anti-affinity, or a spread constraint, is about.
#[derive(Clone, Debug)]
pub struct PeerSelector {
    pub purpose: Purpose,
    pub is_required: bool,
    /// `None` if there is no `labelSelector`.
    pub requirements: Option<Vec<Requirement>>,
    /// `matchLabelKeys`.
    pub label_keys: Vec<(Str, Span)>,
    /// As in `PodAffinityTerm`.
    pub namespaces: Option<Vec<Str>>,
    pub topology_span: Span,
    /// The whole term or constraint.
    pub term: Span,
}

#[derive(Clone, Debug)]
pub struct HostPort {
    pub number: u16,
    pub protocol: Str,
    pub address: Str,
    pub is_from_host_network: bool,
    pub span: Span,
}

impl HostPort {
    pub const ANY_ADDRESS: &str = "0.0.0.0";

    pub fn collides_with(&self, other: &Self) -> bool {
        let shares_address = self.address == other.address
            || self.address == Self::ANY_ADDRESS
            || other.address == Self::ANY_ADDRESS;
        self.number == other.number && self.protocol == other.protocol && shares_address
    }
}

impl std::fmt::Display for HostPort {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}/{}", self.number, self.protocol)
    }
}

/// A topology spread constraint with `DoNotSchedule`.
#[derive(Clone, Debug)]
pub struct TopologySpreadConstraint {
    pub topology_key: Str,
    pub selector: Vec<Requirement>,
    /// As in `PodAffinityTerm`.
    pub has_label_keys: bool,
    pub max_skew: u32,
    pub min_domains: u32,
    pub counts_tainted: bool,
    pub counts_unselected: bool,
    pub span: Span,
    /// The whole constraint.
    pub term: Span,
}

#[derive(Clone, Debug)]
pub struct RuntimeClass {
    pub name: Str,
    pub placement: Placement,
}

/// What a namespace's annotations add to its pods.
#[derive(Clone, Debug)]
pub struct Namespace {
    pub name: Str,
    /// It has OpenShift's selector, which that platform always acts on.
    pub is_openshift_project: bool,
    pub placement: Placement,
}
