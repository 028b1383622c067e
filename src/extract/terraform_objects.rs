//! The workloads of Terraform's Kubernetes provider, and the releases of its Helm provider.

use std::sync::Arc;

use super::deployers::{DeployerKind, add_deployer};
use super::fragments::read_fragment;
use super::manifest::read_manifest;
use super::reader::Reader;
use super::substring::parse_string;
use crate::diagnostic::{SourceFile, Subject};
use crate::syntax::{Entry, Map, Node};

/// The resource type without `kubernetes_` and `_v1`, the `apiVersion` and the kind.
const WORKLOADS: [(&str, &str, &str); 8] = [
    ("deployment", "apps/v1", "Deployment"),
    ("stateful_set", "apps/v1", "StatefulSet"),
    ("daemonset", "apps/v1", "DaemonSet"),
    ("daemon_set", "apps/v1", "DaemonSet"),
    ("job", "batch/v1", "Job"),
    ("cron_job", "batch/v1", "CronJob"),
    ("pod", "v1", "Pod"),
    ("replication_controller", "v1", "ReplicationController"),
];

/// Blocks that may be repeated, and that Kubernetes names in the plural.
const PLURAL_BLOCKS: [&str; 8] = [
    "toleration",
    "container",
    "init_container",
    "node_selector_term",
    "topology_spread_constraint",
    "port",
    "volume",
    "volume_claim_template",
];
const OTHER_LISTS: [&str; 4] = [
    "node_selector_terms",
    "match_expressions",
    "match_fields",
    "preferred_during_scheduling_ignored_during_execution",
];
/// The keys in these are the user's.
const FREE_MAPS: [&str; 6] = [
    "labels",
    "annotations",
    "match_labels",
    "node_selector",
    "requests",
    "limits",
];

fn workload_of(resource_type: &str) -> Option<(&'static str, &'static str)> {
    let name = resource_type
        .strip_prefix("kubernetes_")?
        .trim_end_matches("_v1");
    let (_, api_version, kind) = WORKLOADS.iter().find(|(each, ..)| *each == name)?;
    Some((api_version, kind))
}

pub fn is_object_type(resource_type: &str) -> bool {
    resource_type == "helm_release" || workload_of(resource_type).is_some()
}

/// Whether a file is worth parsing for these.
pub fn mentions_objects(text: &str) -> bool {
    const OTHERS: [&str; 4] = [
        "eks-blueprints-addons",
        "\"argocd_application",
        "\"helm_template\"",
        "node_selector",
    ];
    OTHERS.iter().any(|word| text.contains(word))
        || text
            .split("resource \"")
            .skip(1)
            .any(|rest| is_object_type(rest.split('"').next().unwrap_or_default()))
}

/// `label` is the name of the block, as a string. `unknown_count` is what hides whether it is made at all.
pub fn read_object(
    reader: &mut Reader<'_>,
    resource_type: &str,
    body: &Node,
    label: &Node,
    unknown_count: Option<&Node>,
) {
    match workload_of(resource_type) {
        Some((api_version, kind)) => {
            read_manifest(reader, &as_manifest(body, ""), api_version, kind)
        }
        None => {
            let mut release = Map::default();
            release.extend(body);
            let count = unknown_count.map(|cause| ("count", Node::unknown(cause.span, "")));
            release.extend(&Node::record(body.span, count));
            read_release(reader, &Node::map(body.span, release), label);
        }
    }
}

/// Whether a layer of values has lost its positions. `caller` is the file in which it has its place.
pub fn is_computed(layer: &Node, caller: &SourceFile) -> bool {
    let call = caller.slice(layer.span);
    let is_filled_heredoc = call.starts_with("<<") && !call.contains('\n');
    is_filled_heredoc || call.starts_with("file(") || call.starts_with("templatefile(")
}

/// The module aws-ia/eks-blueprints-addons makes a `helm_release` of each such argument that is switched on.
pub fn read_addon_releases(reader: &mut Reader<'_>, module: &Node) {
    for Entry {
        key,
        key_span,
        value,
    } in module.entries()
    {
        let switch = module
            .entry(&format!("enable_{key}"))
            .map(|entry| entry.value.as_bool());
        if matches!(switch, None | Some(Some(false)))
            || value.entry("values").or(value.entry("set")).is_none()
        {
            continue;
        }
        let name = Node::string(*key_span, key.clone());
        let mut release = Map::default();
        // The module has values and a chart of its own, which are not at hand.
        let defaults = [
            ("name", name.clone()),
            ("reuse_values", Node::boolean(*key_span, true)),
        ];
        release.extend(&Node::record(value.span, defaults));
        release.extend(value);
        read_release(reader, &Node::map(value.span, release), &name);
    }
}

fn read_release(reader: &mut Reader<'_>, body: &Node, label: &Node) {
    let subject = Subject {
        kind: "helm_release".into(),
        name: label.raw().unwrap_or_default().into(),
        ..Subject::default()
    };
    if reader.context.is_inventory {
        reader.extracted.has_unread_objects = true;
        return;
    }
    let file = reader.file;
    reader.within(
        |context| context.subject = Some(Arc::new(subject)),
        |reader| {
            // What another file holds is checked when that file is read.
            for layer in body
                .each("values[]")
                .into_iter()
                .filter(|layer| layer.span.file == file.id && !is_computed(layer, file))
            {
                read_fragment(
                    reader,
                    &parse_string(file, layer).unwrap_or_else(|| layer.clone()),
                );
            }
            add_deployer(reader, DeployerKind::TerraformRelease, body);
        },
    );
}

/// From fields in snake case to those of Kubernetes. `name` is that of the block which `body` belongs to.
pub fn as_manifest(body: &Node, name: &str) -> Node {
    if !body.is_map() {
        return body.clone();
    }
    let mut object = Map {
        rest: body.rest().cloned(),
        ..Map::default()
    };
    for Entry {
        key,
        key_span,
        value,
    } in body.entries()
    {
        let is_plural = PLURAL_BLOCKS.contains(&key.as_str());
        let is_peer_terms = key.starts_with("required_during") && name != "node_affinity";
        let is_list = is_plural || is_peer_terms || OTHER_LISTS.contains(&key.as_str());
        let value = match value.items().first() {
            _ if FREE_MAPS.contains(&key.as_str()) && !value.is_list() => value.clone(),
            _ if is_list => value.with_children(|_, item| as_manifest(item, key)),
            Some(block) if block.is_map() => as_manifest(block, key),
            _ if value.is_map() => as_manifest(value, key),
            _ => as_number(key, value),
        };
        let plural = if is_plural { "s" } else { "" };
        object.insert(Entry {
            key: format!("{}{plural}", camel_case(key)).into(),
            key_span: *key_span,
            value,
        });
    }
    Node::map(body.span, object)
}

/// The provider takes these as strings too.
fn as_number(key: &str, value: &Node) -> Node {
    match value.as_count() {
        Some(count) if matches!(key, "replicas" | "toleration_seconds") => Node::scalar(
            value.span,
            crate::syntax::Kind::Number(count.into()),
            count.to_string(),
        ),
        _ => value.clone(),
    }
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut text = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        text.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        text.extend(letters);
    }
    text
}
