//! The arguments of `terraform-aws-modules/eks/aws` and its submodules.

use super::addons::read_addon;
use super::auto_mode::read_auto_mode;
use super::fargate::{read_profile, read_profiles};
use super::pools::{
    NODE_GROUP_LABEL, add_user_data, derive_capacity_type, derive_machines, note_launch_template,
    self_managed_pool,
};
use crate::base::secrets::without_literals;
use crate::facts::Reader;
use crate::facts::effect::Spelling;
use crate::facts::gaps::UNKNOWN_GROUPS;
use crate::facts::pools::building::{
    add_kubelet_labels, add_taints, add_to_cluster, add_unlisted_nodes, set_name_label,
};
use crate::kube::{ClusterId, Provisioner};
use crate::syntax::{Map, Value};
use crate::tools::karpenter;

#[derive(Clone, Copy, PartialEq)]
enum GroupKind {
    Managed,
    /// Of version 17 and before, which names its groups in another way.
    OldManaged,
    SelfManaged,
}

/// Each argument that holds groups, and the one that holds their defaults.
const GROUP_ARGUMENTS: [(&str, &str, GroupKind); 3] = [
    (
        "eks_managed_node_groups",
        "eks_managed_node_group_defaults",
        GroupKind::Managed,
    ),
    ("node_groups", "node_groups_defaults", GroupKind::OldManaged),
    (
        "self_managed_node_groups",
        "self_managed_node_group_defaults",
        GroupKind::SelfManaged,
    ),
];

pub fn read_eks_module(reader: &mut Reader<'_>, module: &Value, cluster: &Option<ClusterId>) {
    if module.field("create|create_eks").and_then(Value::as_bool) == Some(false) {
        return;
    }
    for (argument, defaults, kind) in GROUP_ARGUMENTS {
        let Some(groups) = module.get(argument) else {
            continue;
        };
        // Old versions take a list, which is not read.
        if let Some(unknown) = groups.rest().or(groups.items().first()) {
            let gap = UNKNOWN_GROUPS
                .with(argument)
                .with(without_literals(unknown.raw().unwrap_or_default()));
            reader.add_gap(unknown.span, cluster, gap);
        }
        for entry in groups.entries().iter().chain(groups.templated()) {
            let mut group = Map::default();
            if let Some(subnets) = module.get("subnet_ids") {
                group.extend(&Value::record(
                    subnets.span,
                    [("subnet_ids", subnets.clone())],
                ));
            }
            if let Some(defaults) = module.get(defaults) {
                group.extend(defaults);
            }
            if entry.value.rest().is_some() {
                // What is unknown may replace any default.
                group.entries.clear();
            }
            group.extend(&without_nulls(&entry.value));
            let key = Value::string(entry.key_span, entry.key.clone());
            read_group(
                reader,
                &Value::map(entry.value.span, group),
                &key,
                kind,
                cluster,
            );
        }
    }
    let compute = module.field("compute_config|cluster_compute_config");
    let auto_mode =
        compute.filter(|config| config.field("enabled").and_then(Value::as_bool) != Some(false));
    read_auto_mode(
        reader,
        auto_mode,
        auto_mode.and_then(|config| config.field("node_pools")),
        cluster,
    );
    read_profiles(reader, module.get("fargate_profiles"), cluster);
    add_unlisted_nodes(
        reader,
        module.field("remote_network_config|cluster_remote_network_config"),
        cluster,
        "a remote network",
    );
    read_addons(reader, module.field("addons|cluster_addons"));
    let workers = module.field("worker_groups|worker_groups_launch_template");
    add_unlisted_nodes(reader, workers, cluster, "`worker_groups`");
}

/// A field that a variable's type has made null is not set.
fn without_nulls(group: &Value) -> Value {
    let mut fields = Map::default();
    fields.extend(group);
    fields.entries.retain(|entry| !entry.value.is_null());
    Value::map(group.span, fields)
}

/// A map from the name of each add-on to its settings.
pub fn read_addons(reader: &mut Reader<'_>, addons: Option<&Value>) {
    for entry in addons.map(Value::entries).unwrap_or_default() {
        read_addon(
            reader,
            Some(&Value::string(entry.key_span, entry.key.clone())),
            &entry.value,
        );
    }
}

/// `submodule` is what follows `//modules/` in the source.
pub fn read_eks_submodule(
    reader: &mut Reader<'_>,
    submodule: &str,
    body: &Value,
    name: &Value,
    cluster: &Option<ClusterId>,
) {
    match submodule {
        "eks-managed-node-group" => read_group(reader, body, name, GroupKind::Managed, cluster),
        "self-managed-node-group" => {
            read_group(reader, body, name, GroupKind::SelfManaged, cluster)
        }
        "karpenter" => karpenter::note_installed(reader, name.span, cluster),
        "fargate-profile" => read_profile(reader, body, cluster),
        "hybrid-node-role" => add_unlisted_nodes(reader, Some(name), cluster, "a remote network"),
        _ => {}
    }
}

fn read_group(
    reader: &mut Reader<'_>,
    group: &Value,
    key: &Value,
    kind: GroupKind,
    cluster: &Option<ClusterId>,
) {
    let is_off = |flag| group.get(flag).and_then(Value::as_bool) == Some(false);
    if is_off("create") {
        return;
    }
    let name = group.get("name").unwrap_or(key);
    let mut pool = self_managed_pool(if name.coerced().is_some() { name } else { key });
    pool.count = group
        .field("max_size|max_capacity")
        .map_or(Some(3), Value::as_count);
    if kind != GroupKind::SelfManaged {
        let uses_prefix = group
            .get("use_name_prefix")
            .map_or(Some(true), Value::as_bool);
        pool.has_generated_name =
            kind == GroupKind::Managed && uses_prefix == Some(true) && name.coerced().is_some();
        pool.provisioner = Some(Provisioner::Eks);
        add_kubelet_labels(&mut pool, group.field("labels|k8s_labels"));
        derive_capacity_type(&mut pool, group.get("capacity_type"));
        set_name_label(
            &mut pool,
            NODE_GROUP_LABEL,
            is_off("use_name_prefix").then_some(name),
        );
        add_taints(
            reader,
            &mut pool,
            group.get("taints").map(as_list).as_ref(),
            Spelling::Upper,
        );
    }
    // Only version 17 and before read this key.
    let read = if kind == GroupKind::Managed {
        group.without("kubelet_extra_args")
    } else {
        group.clone()
    };
    add_user_data(reader, &mut pool, &read);
    let is_given = |name| {
        group
            .entry(name)
            .is_some_and(|entry| !entry.value.is_empty())
    };
    let has_template = is_given("launch_template_id")
        || (is_off("create_launch_template") && is_given("launch_template_name"));
    if has_template || is_given("user_data_template_path") {
        note_launch_template(&mut pool);
    }
    derive_machines(&mut pool, &without_overridden_type(group), has_template);
    add_to_cluster(reader, pool, cluster);
}

/// In the map form of `taints`, the outer keys are only handles.
fn as_list(taints: &Value) -> Value {
    if !taints.is_map() {
        return taints.clone();
    }
    Value::list(taints.span, taints.children().chain(taints.rest()).cloned())
}

/// A mixed instances policy or instance requirements replace the group's own instance type.
fn without_overridden_type(group: &Value) -> Value {
    let mut fields = Map::default();
    fields.extend(group);
    if let Some(policy) = group.field("mixed_instances_policy|instance_requirements") {
        fields.extend(&Value::record(
            policy.span,
            [("instance_types", Value::unknown(policy.span, ""))],
        ));
    }
    Value::map(group.span, fields)
}
