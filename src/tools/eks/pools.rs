//! EKS node groups as the API has them: described by the CLI, or as objects of ACK and Crossplane.

use super::auto_mode::read_auto_mode;
use super::zones::derive_from_subnets;
use crate::base::{GapReason, Hides};
use crate::facts::effect::Spelling;
use crate::facts::pools::building::{
    add_kubelet_labels, add_taints, add_to_cluster, add_unlisted_nodes, cluster_id, flag_if_on,
    mark_taints_unknown, named_pool, pool_of_object, set_name_label,
};
use crate::facts::pools::derived::{
    derive_choice, derive_from_field, derive_from_types, derive_os,
};
use crate::facts::{Holds, Input, ObjectReader, Reader, ShapeReader};
use crate::kube::machine::aws;
use crate::kube::{ClusterFamily, ClusterId, OtherLabels, Platform, Pool, Provisioner, keys};
use crate::syntax::{Map, Value};
use crate::tools::kubelet::flags::add_kubelet_flags;

const LAUNCH_TEMPLATE: GapReason = GapReason::new(
    Hides::PartOfPool,
    "its launch template may add labels and taints",
);

const FAMILY: ClusterFamily = ClusterFamily::adding_pools("eks");

pub const INPUTS: &[Input] = &[
    Input::Object(
        Holds::Pools,
        ObjectReader {
            groups: &[
                "eks.services.k8s.aws",
                "eks.aws.crossplane.io",
                "eks.aws.upbound.io",
                "eks.aws.m.upbound.io",
            ],
            kinds: &["Nodegroup", "NodeGroup"],
            read: read_object,
        },
    ),
    Input::Shape(ShapeReader {
        words: &["odegroup"],
        matches: |_, root| described_group(root).is_some(),
        read: read_described,
    }),
];

pub const NODE_GROUP_LABEL: &str = "eks.amazonaws.com/nodegroup";

pub const CAPACITY_TYPE: &str = "eks.amazonaws.com/capacityType";

pub fn self_managed_pool(name: &Value) -> Pool {
    Pool {
        platform: Some(Platform::Eks),
        provisioner: Some(Provisioner::Eksctl),
        ..named_pool(None, name)
    }
}

pub fn read_eks_pool(reader: &mut Reader<'_>, group: &Value, fallback: &Value) -> Pool {
    let name = group.field("node_group_name");
    let mut pool = Pool {
        count: group
            .field("scaling_config.max_size")
            .and_then(Value::as_count),
        platform: Some(Platform::Eks),
        provisioner: Some(Provisioner::Eks),
        ..named_pool(name, fallback)
    };
    add_kubelet_labels(&mut pool, group.field("labels"));
    set_name_label(&mut pool, NODE_GROUP_LABEL, name);
    add_taints(
        reader,
        &mut pool,
        group.field("taints|taint"),
        Spelling::Upper,
    );
    add_user_data(reader, &mut pool, group);
    derive_capacity_type(&mut pool, group.field("capacity_type"));
    let has_template = group
        .field("launch_template")
        .is_some_and(|template| !template.is_empty());
    derive_machines(&mut pool, group, has_template);
    if has_template {
        note_launch_template(&mut pool);
    }
    pool
}

/// Whatever terraform-aws-modules and Pulumi put into a group's user data.
pub fn add_user_data(reader: &mut Reader<'_>, pool: &mut Pool, group: &Value) {
    const SCRIPTS: [&str; 10] = [
        "bootstrap_extra_args",
        "kubelet_extra_args",
        "pre_bootstrap_user_data",
        "post_bootstrap_user_data",
        "cloudinit_pre_nodeadm",
        "cloudinit_post_nodeadm",
        "pre_userdata",
        "node_user_data",
        "node_user_data_override",
        "nodeadm_extra_options",
    ];
    for name in SCRIPTS {
        add_kubelet_flags(reader, pool, group.field(name));
    }
    add_bottlerocket_map(
        pool,
        group.field("bottlerocket_settings.settings.kubernetes"),
    );
    // Pulumi takes this one encoded.
    if group
        .field("user_data")
        .is_some_and(|data| !data.is_empty())
    {
        note_launch_template(pool);
    }
}

/// Bottlerocket's `settings.kubernetes`, where it is given as a map.
pub fn add_bottlerocket_map(pool: &mut Pool, settings: Option<&Value>) {
    let Some(settings) = settings else { return };
    add_kubelet_labels(pool, settings.get("node-labels"));
    if let Some(taints) = settings.get("node-taints") {
        mark_taints_unknown(pool, taints);
    }
}

/// The user data of a launch template that is not at hand may give the kubelet any flag.
pub fn note_launch_template(pool: &mut Pool) {
    pool.other_labels = OtherLabels::Any;
    pool.has_unknown_taints = true;
    pool.gaps.push(LAUNCH_TEMPLATE);
}

pub fn derive_capacity_type(pool: &mut Pool, written: Option<&Value>) {
    match written {
        None => pool.imply_label(CAPACITY_TYPE, "ON_DEMAND"),
        Some(_) => derive_from_field(pool, CAPACITY_TYPE, written),
    }
}

/// A launch template may choose the image and the instance type that the group leaves out.
pub fn derive_machines(pool: &mut Pool, group: &Value, has_template: bool) {
    let types = group
        .field("instance_types|instance_type")
        .filter(|types| !types.is_empty());
    derive_from_types(pool, types, aws::machine);
    derive_from_field(pool, keys::ZONE, group.field("availability_zones"));
    derive_from_subnets(pool, group.field("subnet_ids"));
    let image = group.field("ami_type|operating_system|platform");
    let name = image.map(|image| image.text().unwrap_or("CUSTOM"));
    if name == Some("CUSTOM") || (image.is_none() && has_template) {
        return;
    }
    derive_os(pool, image);
    let span = image.map_or(pool.span, |image| image.span);
    match name {
        Some(name) if name.contains("ARM_64") => {
            derive_choice(pool, keys::ARCH, vec!["arm64".into()], span)
        }
        Some(name) if name.contains("x86_64") => {
            derive_choice(pool, keys::ARCH, vec!["amd64".into()], span)
        }
        None if types.is_none() => pool.imply_label(keys::ARCH, "amd64"),
        _ => {}
    }
}

pub fn read_cluster_resource(reader: &mut Reader<'_>, body: &Value, cluster: &Option<ClusterId>) {
    read_auto_mode(
        reader,
        flag_if_on(body, "compute_config.enabled"),
        body.field("compute_config.node_pools"),
        cluster,
    );
    add_unlisted_nodes(
        reader,
        body.field("remote_network_config"),
        cluster,
        "a remote network",
    );
}

fn described_group(root: &Value) -> Option<&Value> {
    root.get("nodegroup")
        .filter(|group| group.entry("nodegroupName").is_some())
}

fn read_described(reader: &mut Reader<'_>, root: &Value) {
    if let Some(group) = described_group(root) {
        let mut pool = read_eks_pool(reader, group, group);
        pool.is_excerpt = true;
        add_to_named_cluster(reader, pool, group);
    }
}

fn read_object(reader: &mut Reader<'_>, object: &Value, _: &str) {
    let Some(spec) = object.at("spec.forProvider").or(object.get("spec")) else {
        return;
    };
    let mut group = Map::default();
    group.extend(spec);
    if let Some(name) = spec.get("name") {
        group.extend(&Value::record(spec.span, [("nodeGroupName", name.clone())]));
    }
    let own = pool_of_object(object);
    let pool = read_eks_pool(
        reader,
        &Value::map(spec.span, group),
        &Value::string(own.span, own.name),
    );
    add_to_named_cluster(reader, pool, spec);
}

fn add_to_named_cluster(reader: &mut Reader<'_>, pool: Pool, group: &Value) {
    let cluster = cluster_id(
        FAMILY,
        reader.file.folder(),
        group.field_text("clusterName"),
    );
    add_to_cluster(reader, pool, &cluster);
}
