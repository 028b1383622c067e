//! The table of kinds that hold pods: `rules/workloads.yaml`, and the rows from the config.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;

use crate::base::words;
use crate::syntax::Value;

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PodLayout {
    #[default]
    PodSpec,
    /// Has no `nodeSelector`.
    NoSelector,
    /// Has `nodeAffinity` beside `tolerations`, with no `affinity` around it.
    InlineAffinity,
    /// A template is a pod only if it runs something, and it inherits from the template that calls it.
    Argo,
    /// Its `nodeSelector` is a label selector, so a missing one selects no node.
    LabelSelector,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct KindRow {
    pub group: String,
    pub kinds: Vec<String>,
    /// The one `apiVersion` of a built-in kind.
    pub served: Option<String>,
    pub pods: Vec<String>,
    /// The end of those paths that may be missing. The pod then exists with no placement.
    pub optional: Option<String>,
    pub replicas: Option<String>,
    pub daemon: bool,
    /// What makes it an agent for every node that it selects, among the purposes in `rules/agents.yaml`.
    pub purpose: Option<String>,
    /// A field that may say `daemonset` or `sidecar`, or be true for the first.
    pub daemon_mode: Option<String>,
    /// Where a pod takes the fields from that it leaves out. A path that starts with `.` starts at the pod.
    pub defaults: Vec<String>,
    /// The tolerations of `defaults` are added to the pod's own, and are not replaced by them.
    pub adds_tolerations: bool,
    /// A map whose `nodeSelector` applies to all pods.
    pub shared_selector: Option<String>,
    /// Where fields come from that replace the pod's own.
    pub overrides: Vec<String>,
    /// The pod exists only if this field is set and not false.
    pub only_if: Option<String>,
    /// Another object, or the operator's settings, may give the pod tolerations where it lists none.
    pub inherits: bool,
    /// When other objects or a patch replace the pod, which makes it a fragment.
    pub replaced: Replaced,
    /// A pod that is `replaced` counts after all if another object `borrows` it.
    pub lends: bool,
    pub borrows: Option<Borrows>,
    /// Fields of the pod that are containers.
    pub containers: Vec<String>,
    /// A field of the pod with a number of GPUs, or the `name` and `quantity` of a resource.
    pub gpu: Option<String>,
    pub layout: PodLayout,
    /// Fields of a pod spec that this kind has only under another name.
    pub renamed: BTreeMap<String, String>,
    pub fragment: bool,
    /// Nothing is known about the kind but its paths.
    #[serde(skip)]
    pub is_custom: bool,
}

/// The object whose pods this one has, where it says nothing of its own.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Borrows {
    pub kind: String,
    /// The label that holds that object's name.
    pub label: String,
    /// The field that takes the place of what it would borrow.
    pub unless: String,
    /// The same, for the `apiVersion`s that older operators serve too.
    #[serde(default, rename = "unless-in")]
    pub unless_in: BTreeMap<String, String>,
}

/// When the pod is not judged, because something else replaces it. Any one of these is enough.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Replaced {
    /// One of these fields is set and not false. A last step such as `*File` is any key that ends so.
    pub with: Vec<String>,
    /// One of these fields is not set, or is false.
    pub without: Vec<String>,
    /// The object has this annotation, with another value than `disabled`.
    pub annotation: Option<String>,
}

impl Replaced {
    pub fn holds_for(&self, object: &Value) -> bool {
        let annotation = |key: &String| object.at("metadata.annotations")?.get(key);
        self.with.iter().any(|path| is_on(object, path))
            || self.without.iter().any(|path| !is_on(object, path))
            || self
                .annotation
                .as_ref()
                .and_then(annotation)
                .is_some_and(|value| value.text() != Some("disabled"))
    }
}

/// Whether the field is set and not false.
pub fn is_on(object: &Value, path: &str) -> bool {
    if let Some((map, end)) = path.split_once(".*") {
        let entries = object.at(map).map(Value::entries).unwrap_or_default();
        return entries.iter().any(|entry| entry.key.ends_with(end));
    }
    object
        .at(path)
        .is_some_and(|switch| switch.as_bool() != Some(false))
}

/// A kind of your own that holds pods.
#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct CustomRow {
    /// The part of `apiVersion` before the `/`.
    pub group: String,
    pub kind: String,
    /// The paths of the maps that hold `tolerations` and `nodeSelector`. `name[]` is each item and `*` each value.
    pub pods: Vec<String>,
    /// Whether it runs one pod on each node.
    #[serde(default)]
    pub daemon: bool,
    /// The pods exist only if the field at this path is set and not false.
    pub only_if: Option<String>,
    /// The paths of the maps from which a pod takes the fields that it leaves out.
    #[serde(default)]
    pub defaults: Vec<String>,
    /// The tolerations of `defaults` are added to a pod's own, and are not replaced by them.
    #[serde(default)]
    pub adds_tolerations: bool,
    /// The paths of the maps whose fields replace a pod's own.
    #[serde(default)]
    pub overrides: Vec<String>,
    /// Another object may give tolerations to a pod that lists none.
    #[serde(default)]
    pub inherits: bool,
    #[serde(default)]
    pub replaced: Replaced,
    /// The fields of a pod that are containers, with `resources`.
    #[serde(default)]
    pub containers: Vec<String>,
    /// The field of a pod that requests GPUs: a number of `nvidia.com/gpu`, or a map with `name` and `quantity`.
    pub gpu: Option<String>,
}

impl From<CustomRow> for KindRow {
    fn from(row: CustomRow) -> Self {
        Self {
            group: row.group,
            pods: row.pods,
            daemon: row.daemon,
            only_if: row.only_if,
            defaults: row.defaults,
            adds_tolerations: row.adds_tolerations,
            overrides: row.overrides,
            inherits: row.inherits,
            replaced: row.replaced,
            containers: row.containers,
            gpu: row.gpu,
            is_custom: true,
            ..Self::default()
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct KindTable {
    rows: Vec<KindRow>,
    built_in_groups: Vec<String>,
    look_alikes: Vec<String>,
    node_makers: Vec<String>,
}

static TABLE: LazyLock<KindTable> = LazyLock::new(|| {
    yaml_serde::from_str(include_str!("../../rules/workloads.yaml"))
        .expect("rules/workloads.yaml is valid")
});

pub struct Kinds {
    by_kind: HashMap<String, Vec<KindRow>>,
}

impl Default for Kinds {
    fn default() -> Self {
        Self::new(&[])
    }
}

impl Kinds {
    pub fn new(custom: &[CustomRow]) -> Self {
        let mut by_kind: HashMap<String, Vec<KindRow>> = HashMap::default();
        for row in &TABLE.rows {
            for kind in &row.kinds {
                let is_replaced = row.served.is_none()
                    && custom
                        .iter()
                        .any(|known| known.kind == *kind && known.group == row.group);
                if !is_replaced {
                    by_kind.entry(kind.clone()).or_default().push(row.clone());
                }
            }
        }
        for row in custom {
            by_kind
                .entry(row.kind.clone())
                .or_default()
                .push(row.clone().into());
        }
        Self { by_kind }
    }

    pub fn rows(&self, api_version: &str, kind: &str) -> Vec<&KindRow> {
        let group = group_of(api_version);
        // A custom resource's group always has a dot, so one without is a slip, as in `app/v1`.
        let is_built_in = !group.contains('.') || is_built_in_group(group);
        let rows = self.by_kind.get(kind).into_iter().flatten();
        rows.filter(|row| {
            if row.served.is_some() {
                is_built_in
            } else {
                row.group == group
            }
        })
        .collect()
    }

    /// Whether the text, which could not be parsed, names a group that has this kind. Many groups have a `Gateway`.
    pub fn has_kind_in(&self, kind: &str, text: &str) -> bool {
        let mut rows = self.by_kind.get(kind).into_iter().flatten();
        rows.any(|row| row.served.is_some() || text.contains(row.group.trim_matches('*')))
    }

    pub fn has_kind(&self, kind: &str) -> bool {
        self.by_kind.contains_key(kind)
    }
}

/// The built-in workload kind of this name, in whatever letter case.
pub fn built_in_named(name: &str) -> Option<&'static str> {
    built_in_kinds().find(|kind| kind.eq_ignore_ascii_case(name))
}

/// The built-in kind that this name is a slip for.
pub fn misspelled_built_in(name: &str) -> Option<&'static str> {
    let initial = name.get(..1)?;
    words::closest(
        name,
        built_in_kinds()
            .chain(["Node"])
            .filter(|kind| kind[..1].eq_ignore_ascii_case(initial)),
    )
}

fn built_in_kinds() -> impl Iterator<Item = &'static str> {
    let rows = TABLE.rows.iter().take_while(|row| row.served.is_some());
    rows.flat_map(|row| &row.kinds).map(String::as_str)
}

pub fn is_built_in_group(group: &str) -> bool {
    TABLE
        .built_in_groups
        .iter()
        .any(|built_in| built_in == group)
}

pub fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

pub fn may_make_nodes(kind: &str) -> bool {
    words::matches_any(&TABLE.node_makers, kind)
}

pub fn is_look_alike(group: &str) -> bool {
    words::matches_any(&TABLE.look_alikes, group)
}

/// Each path to pods, with the row that has it.
pub fn pod_paths<'r>(rows: &[&'r KindRow]) -> impl Iterator<Item = (&'r KindRow, &'r str)> {
    rows.iter()
        .flat_map(|&row| row.pods.iter().map(move |path| (row, path.as_str())))
}
