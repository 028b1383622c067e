//! Sends a `resource` block, or the `module` block of a module that is not at hand, to its reader.

use std::collections::BTreeSet;
use std::path::Path;

use hcl_edit::Span as _;
use hcl_edit::structure::{Block, Body};

use super::aks_module::{read_aks_module, read_verified_module};
use super::eks_module::{read_addons, read_eks_module, read_eks_submodule};
use super::gke_module::read_gke_module;
use super::remote::{ClusterModule, RemoteModule, classify};
use super::resources::{CLUSTER_TYPES, OTHER_TYPES, POOL_TYPES, may_make_nodes, read_resource};
use super::root_clusters::{ClusterReference, label_of_copy};
use crate::diagnostic::{InventoryGap, Str, UnlistedNodes};
use crate::extract::reader::Reader;
use crate::extract::terraform_objects;
use crate::inventory::building::{add_unlisted_nodes, cluster_id, flag_if_on};
use crate::model::{ClusterFamily, ClusterId};
use crate::syntax::hcl::Instances;
use crate::syntax::{Map, Node};

const POD_WORDS: [&str; 3] = ["olerations", "node_selector", "odeSelector"];

pub fn module_source(block: &Block) -> Option<&str> {
    if block.ident.as_str() != "module" {
        return None;
    }
    block.body.get_attribute("source")?.value.as_str()
}

fn remote_module(block: &Block) -> Option<RemoteModule<'_>> {
    match module_source(block) {
        Some(source) if source.starts_with('.') => None,
        Some(source) => Some(classify(block, source)),
        // OpenTofu allows a variable in the source.
        None => (block.ident.as_str() == "module").then(|| classify(block, "")),
    }
}

pub fn resource_type(block: &Block) -> Option<&str> {
    if block.ident.as_str() != "resource" {
        return None;
    }
    Some(block.labels.first()?.as_str())
}

pub fn label_of(block: &Block) -> &str {
    block.labels.last().map_or("", |label| label.as_str())
}

pub fn declares_pools(body: &Body) -> bool {
    body.blocks()
        .any(|block| declares_cluster(block) || declares_pool(block))
}

fn declares_pool(block: &Block) -> bool {
    resource_type(block).is_some_and(|name| POOL_TYPES.contains(&name))
        || matches!(
            remote_module(block),
            Some(RemoteModule::EksPart(_) | RemoteModule::GkePool)
        )
}

pub fn declares_cluster(block: &Block) -> bool {
    resource_type(block).is_some_and(|kind| CLUSTER_TYPES.contains(&kind))
        || matches!(
            remote_module(block),
            Some(
                RemoteModule::Cluster(_)
                    | RemoteModule::Wrapper(_)
                    | RemoteModule::GkeCluster
                    | RemoteModule::Autopilot
            )
        )
}

/// Whether the block is worth evaluating. Only a declared inventory claims to be whole, so only there does doubt count.
pub fn is_read(block: &Block, is_inventory: bool) -> bool {
    if let Some(kind) = resource_type(block) {
        return POOL_TYPES.contains(&kind)
            || OTHER_TYPES.contains(&kind)
            || (is_inventory && may_make_nodes(kind))
            || terraform_objects::is_object_type(kind);
    }
    match remote_module(block) {
        None | Some(RemoteModule::Harmless) => false,
        Some(RemoteModule::Unknown) => is_inventory,
        Some(_) => true,
    }
}

/// Whether the block deploys pods that no reader follows. `text` is that of its file.
pub fn hides_pods(block: &Block, text: &str) -> bool {
    let kind = block.labels.first().map_or("", |label| label.as_str());
    let has_placement = || {
        let own = block.span().and_then(|span| text.get(span));
        let lines = own.unwrap_or_default().lines().map(str::trim_start);
        let mut code = lines.filter(|line| !line.starts_with(['#', '/']));
        code.any(|line| POD_WORDS.iter().any(|word| line.contains(word)))
    };
    match block.ident.as_str() {
        "resource" => kind.starts_with("argocd_application"),
        "data" => kind == "helm_template",
        _ => remote_module(block).is_some() && !is_read(block, false) && has_placement(),
    }
}

/// `names` gathers the names by which pools refer to their clusters.
pub fn read_block(
    reader: &mut Reader<'_>,
    block: &Block,
    instances: &Instances,
    root: &Path,
    names: &mut BTreeSet<Str>,
) {
    let label = label_of(block);
    let cluster_named = |name: Option<&str>| cluster_id(ClusterFamily::Terraform, root, name);
    let pools_before = reader.extracted.pools.len();
    let mut is_elsewhere = false;
    for (at, body) in instances.bodies.iter().enumerate() {
        let name = Node::string(body.span, label);
        if let Some(kind) =
            resource_type(block).filter(|kind| terraform_objects::is_object_type(kind))
        {
            terraform_objects::read_object(reader, kind, body, &name, instances.hidden_by.as_ref());
            // A release may also install Karpenter.
            if !(reader.context.is_inventory && may_make_nodes(kind)) {
                continue;
            }
        }
        let owner = match ClusterReference::of(body, instances.keys.get(at)) {
            _ if declares_cluster(block) => Some(label_of_copy(label, instances, at)),
            Some(ClusterReference::Label(label)) => Some(label),
            Some(ClusterReference::Name(name)) if declares_pool(block) => {
                names.insert(name.clone());
                Some(name)
            }
            reference => {
                is_elsewhere |= matches!(reference, Some(ClusterReference::Elsewhere));
                None
            }
        };
        let cluster = cluster_named(owner.as_deref());
        if let Some(kind) = resource_type(block) {
            read_resource(reader, kind, body, &name, &cluster);
        } else if let Some(module) = remote_module(block) {
            read_module(reader, module, body, &name, &cluster);
        }
    }
    if reader.extracted.pools.len() > pools_before {
        note_unknown_count(reader, instances, &cluster_named(None));
        if is_elsewhere && reader.context.is_inventory {
            reader.add_gap(
                instances.bodies[0].span,
                &cluster_named(None),
                InventoryGap::ClusterElsewhere,
            );
        }
    }
}

fn read_module(
    reader: &mut Reader<'_>,
    module: RemoteModule<'_>,
    body: &Node,
    name: &Node,
    cluster: &Option<ClusterId>,
) {
    let label = name.raw().unwrap_or_default().into();
    match module {
        RemoteModule::Cluster(public) => read_cluster_module(reader, public, body, cluster),
        RemoteModule::Wrapper(public) => {
            // Its effects may be spelled as Kubernetes does, and converted inside.
            let findings_before = reader.finding_count();
            let pools_before = reader.extracted.pools.len();
            read_cluster_module(reader, public, body, cluster);
            reader.extracted.findings.truncate(findings_before);
            // It may name its pools in any way.
            for pool in &mut reader.extracted.pools[pools_before..] {
                pool.has_generated_name = false;
            }
            reader.add_gap(
                body.span,
                cluster,
                InventoryGap::WrapperModule { name: label },
            );
        }
        RemoteModule::EksPart(part) => read_eks_submodule(reader, part, body, name, cluster),
        RemoteModule::GkePool => {
            read_resource(reader, "google_container_node_pool", body, name, cluster)
        }
        RemoteModule::GkeCluster => {
            // Unlike the resource, the module removes the default pool unless it is told not to.
            let mut fields = Map::default();
            let removal = Node::boolean(body.span, true);
            fields.extend(&Node::record(
                body.span,
                [("remove_default_node_pool", removal)],
            ));
            fields.extend(body);
            read_resource(
                reader,
                "google_container_cluster",
                &Node::map(body.span, fields),
                name,
                cluster,
            )
        }
        RemoteModule::Autopilot => {
            add_unlisted_nodes(reader, Some(name), cluster, UnlistedNodes::Autopilot)
        }
        RemoteModule::EksAddons => {
            terraform_objects::read_addon_releases(reader, body);
            read_addons(reader, body.get("eks_addons"));
            if let Some(flag) = flag_if_on(body, "enable_karpenter") {
                reader.add_gap(flag.span, cluster, InventoryGap::KarpenterPools);
            }
        }
        RemoteModule::TakesPools => reader.add_gap(
            body.span,
            cluster,
            InventoryGap::UnreadModule { name: label },
        ),
        RemoteModule::Unknown => {
            let what = format!("module {label}").into();
            reader.add_gap(body.span, cluster, InventoryGap::MayMakeNodes { what });
        }
        RemoteModule::Harmless => {}
    }
}

fn read_cluster_module(
    reader: &mut Reader<'_>,
    module: ClusterModule,
    body: &Node,
    cluster: &Option<ClusterId>,
) {
    match module {
        ClusterModule::Eks => read_eks_module(reader, body, cluster),
        ClusterModule::Gke => read_gke_module(reader, body, false, cluster),
        ClusterModule::GkeUpdateVariant => read_gke_module(reader, body, true, cluster),
        ClusterModule::Aks => read_aks_module(reader, body, cluster),
        ClusterModule::VerifiedAks => read_verified_module(reader, body, cluster),
    }
}

/// A provisioner's commands are linted, but not applied to the pools.
pub fn note_provisioners(reader: &mut Reader<'_>, block: &Block, cluster: &Option<ClusterId>) {
    const COMMANDS: [[&str; 2]; 7] = [
        ["kubectl", " label no"],
        ["kubectl", " taint no"],
        ["eksctl", "nodegroup"],
        ["aws", "create-nodegroup"],
        ["gcloud", "node-pools"],
        ["az", "nodepool"],
        ["kubectl", "karpenter"],
    ];
    for provisioner in block.body.get_blocks("provisioner") {
        let span = reader.file.span(provisioner.span().unwrap_or_default());
        let text = reader.file.slice(span);
        if COMMANDS
            .iter()
            .any(|words| words.iter().all(|word| text.contains(word)))
        {
            let what = format!("the provisioner of {}", label_of(block)).into();
            reader.add_gap(span, cluster, InventoryGap::MayMakeNodes { what });
        }
    }
}

pub fn note_unknown_count(
    reader: &mut Reader<'_>,
    instances: &Instances,
    cluster: &Option<ClusterId>,
) {
    if let (Some(cause), Some(body)) = (&instances.hidden_by, instances.bodies.first()) {
        let expression = cause.raw().unwrap_or_default().into();
        reader.add_gap(
            body.span,
            cluster,
            InventoryGap::UnknownCount { expression },
        );
    }
}
